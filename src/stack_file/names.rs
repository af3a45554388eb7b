//! Picks one of the stacks that a file keeps under names.

use itertools::Itertools;

use super::piece::Piece;
use crate::base::wording::listed;
use crate::diagnostic::Diagnostic;

/// A message names no more stacks than this.
pub(super) const LISTED: usize = 20;

/// A stack with all the names that lead to it.
pub(super) type Named<'a, T> = (Vec<Piece<'a>>, T);

pub(super) fn is_called(name: Piece, wanted: &str) -> bool {
    bare(name.text).to_lowercase() == bare(wanted).to_lowercase()
}

/// Without JSON's escapes or a heading's marks.
fn bare(name: &str) -> String {
    let name = serde_json::from_str(name).unwrap_or_else(|_| name.to_owned());
    name.trim_matches(|sign: char| sign.is_whitespace() || "#[]:*=\",;".contains(sign)).to_owned()
}

/// The one stack that is `wanted`, or the only one.
pub(super) fn choose<T: Clone>(
    stacks: &[Named<T>],
    wanted: Option<&str>,
    whole: Piece,
) -> Result<T, Diagnostic> {
    let called = |name: Option<&str>| {
        let is_it = |own: &Piece| name.is_some_and(|name| is_called(*own, name));
        stacks.iter().filter(|(names, _)| name.is_none() || names.iter().any(is_it)).collect_vec()
    };
    let message = match (wanted, &called(wanted)[..]) {
        (_, [(_, only)]) => return Ok(only.clone()),
        (None, _) => "the file holds several stacks".to_owned(),
        (Some(name), []) => format!("the file has no stack named {name:?}"),
        (Some(name), _) => format!("the file has several stacks named {name:?}"),
    };
    let is_own = |name: &&Piece| called(Some(name.text)).len() == 1;
    let names = stacks.iter().take(LISTED).map(|(names, _)| names);
    let names = names.filter_map(|names| names.iter().find(is_own).or(names.last())).collect_vec();
    let Some(&&last) = names.last() else {
        return Err(whole.slice(0..0).error(message, "no names here", "leave out `with name`"));
    };
    let shown = |name: &&Piece| format!("{:?}", format!("{:.60}", bare(name.text)));
    let more = (stacks.len() > LISTED).then(|| "more".to_owned());
    let all = listed(names.iter().map(shown).chain(more), "and");
    let help = format!("choose one, as in `with name {}` after the file's name", shown(&&last));
    Err(last.error(format!("{message}: it has {all}"), "one of the names", &help))
}
