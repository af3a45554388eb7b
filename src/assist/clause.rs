//! The statement that a text ends in, told from its words alone.

use super::help::{Help, Kind};
use crate::syntax::{self, Ending, TokenKind};

/// Every token but the comments, in lower case.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    let code = syntax::tokens(text).into_iter().filter(|(_, kind)| *kind != TokenKind::Comment);
    code.map(|(bytes, _)| syntax::fold_name(&text[bytes]))
}

pub(crate) fn first_word(text: &str) -> String {
    words(text).next().unwrap_or_default()
}

pub(super) struct Clause {
    /// Without the `else` or `or` that ties it to a block.
    pub(super) words: Vec<String>,
    pub(super) ending: Ending,
}

impl Clause {
    pub(super) fn ending(text: &str) -> Self {
        let ending = syntax::ending(text);
        let words = words(&text[ending.statement..]);
        Self { words: words.skip_while(|word| word == "else" || word == "or").collect(), ending }
    }

    pub(super) fn statement(&self) -> Option<&'static Help> {
        let is_assignment = self.words.get(1).is_some_and(|second| second == "=");
        Help::on(self.words.first().filter(|_| !is_assignment)?, |kind| kind == Kind::Statement)
    }
}

/// The letters that a text ends in.
pub(super) fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_letter).len()..]
}

/// An accent may be a character of its own.
fn is_letter(sign: char) -> bool {
    sign.is_alphanumeric() || sign == '_' || unicode_normalization::char::is_combining_mark(sign)
}
