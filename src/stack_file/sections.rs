//! Stacks under headings in one text: `Opener` on a line of its own, or `Opener: 4C 2H`.

use itertools::Itertools;

use super::list::split_name;
use super::names::{Named, is_called};
use super::piece::Piece;
use super::prose::{Likeness, likeness, without_remark};
use super::spelling::tokens;
use super::table::Heading;

/// Each heading that has cards under it, with the text up to the next. Remarks are headings only
/// where one of them is `wanted`, or the file has no others.
pub(super) fn find<'a>(whole: Piece<'a>, wanted: Option<&str>) -> Vec<Named<'a, Piece<'a>>> {
    let plain = split(whole, heading);
    let depth = |line: Piece| line.text.bytes().take_while(|&byte| byte == b'#').count();
    let remarks = whole.lines().filter(|&line| depth(line) > 0);
    let found = wanted.and_then(|name| remarks.find_or_first(|&line| is_called(line, name)));
    match found.zip(wanted).filter(|&(line, name)| plain.is_empty() || is_called(line, name)) {
        Some((found, _)) => split(whole, |line, _| {
            let is_remark = without_remark(line).text.is_empty();
            (is_remark && (1..=depth(found)).contains(&depth(line))).then(|| (line, line.end()))
        }),
        None => plain,
    }
}

/// A heading's name, and the rest of its line.
type Opening<'a> = Option<(Piece<'a>, Piece<'a>)>;

/// `above` is the text since the last heading.
fn heading<'a>(line: Piece<'a>, above: Option<&str>) -> Opening<'a> {
    let line = without_remark(line).trim();
    let likeness = tokens(line).next().map(|_| likeness(line))?;
    // A spreadsheet's row may begin with its name, unless it lies under a heading.
    let is_row = likeness == Likeness::Cards && above.is_none_or(|text| !text.starts_with('\n'));
    let first_cell = line.text.split([',', ';', '\t']).next().filter(|cell| !cell.is_empty())?;
    let is_header = Heading::of(first_cell).is_some_and(|heading| heading != Heading::Stack);
    let is_alone = (likeness == Likeness::Prose && above != Some("") && !is_header)
        || (line.text.starts_with('[') && split_name(line, &[']']).is_some());
    let ends: &[char] = if is_row { &[':', '=', ',', ';', '\t'] } else { &[':'] };
    split_name(line, ends).or(is_alone.then(|| (line, line.end())))
}

fn split<'a>(
    whole: Piece<'a>,
    heading: impl Fn(Piece<'a>, Option<&str>) -> Opening<'a>,
) -> Vec<Named<'a, Piece<'a>>> {
    let mut sections: Vec<Named<Piece>> = Vec::new();
    for line in whole.lines() {
        if let Some((name, rest)) = heading(line, sections.last().map(|(_, body)| body.text)) {
            sections.push((vec![name], rest));
        } else if let Some((_, body)) = sections.last_mut() {
            *body = body.through(line);
        }
    }
    let has_card = |line| tokens(without_remark(line)).any(|(_, word)| word.is_card());
    sections.into_iter().filter(|(_, body)| body.lines().any(has_card)).collect()
}
