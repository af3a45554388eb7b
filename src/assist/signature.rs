//! The form of whatever is being typed.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use super::clause::Clause;
use super::help::{Help, Kind, fixed_words};
use crate::syntax;

pub(crate) struct Signature {
    pub(crate) help: Cow<'static, Help>,
    /// Those of its forms that fit the words so far best.
    pub(crate) forms: Vec<String>,
    /// Within a call, which argument is being typed, from 0.
    pub(crate) argument: Option<usize>,
    /// Worth showing unasked: only the first word is typed, of a statement that has options.
    pub(crate) is_timely: bool,
}

/// Of the innermost open call, or else of the statement. `own` finds a script's function or move.
pub(crate) fn signature(typed: &str, own: impl Fn(&str) -> Option<Help>) -> Option<Signature> {
    let clause = Clause::ending(typed);
    if clause.ending.is_prose {
        return None;
    }
    let called = |name: &str| {
        own(name).map(Cow::Owned).or_else(|| Help::on(name, Kind::is_called).map(Cow::Borrowed))
    };
    let call = clause.ending.call.as_ref().and_then(|(name, argument)| {
        Some((called(&syntax::fold_name(&typed[name.clone()]))?, *argument))
    });
    if let Some((help, argument)) = call {
        let (forms, argument) = (help.forms.clone(), Some(argument));
        return Some(Signature { forms, help, argument, is_timely: false });
    }
    let help = clause.statement().map(Cow::Borrowed).or_else(|| called(clause.words.first()?))?;
    let is_typed = |fixed: &&str| clause.words.iter().any(|word| word == fixed);
    let fit = |form: &String| fixed_words(form).filter(is_typed).unique().count();
    let forms = help.forms.iter().cloned().max_set_by_key(fit);
    let is_timely =
        clause.words.len() == 1 && help.kind == Kind::Statement && help.options().next().is_some();
    Some(Signature { forms, help, argument: None, is_timely })
}

impl Signature {
    /// Where each parameter stands in one of the forms.
    pub(crate) fn parameters(&self, form: &str) -> Vec<Range<usize>> {
        let (mut parameters, mut depth, mut open) = (Vec::new(), 0, None::<Range<usize>>);
        for (bytes, _) in syntax::tokens(form).into_iter().filter(|_| self.argument.is_some()) {
            let token = &form[bytes.clone()];
            match (depth, token) {
                (0, _) => {}
                (1, "," | ")") => parameters.extend(open.take()),
                _ => open.get_or_insert(bytes.clone()).end = bytes.end,
            }
            depth += i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
        }
        parameters
    }
}
