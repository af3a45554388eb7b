//! What can be told of a text from its words alone, however broken it is.

use crate::diagnostic::{FileId, Role, Source};
use crate::syntax::tree::Block;
use crate::syntax::{self, TokenKind};

/// Every token but the comments, in lower case.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let code = syntax::tokens(text).into_iter().filter(|(_, kind)| *kind != TokenKind::Comment);
    code.map(|(bytes, _)| syntax::fold_name(&text[bytes]))
}

pub(super) fn first_word(text: &str) -> String {
    words(text).next().unwrap_or_default()
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    words(text).any(|word| word == name)
}

pub(super) fn is_only_comments(text: &str) -> bool {
    words(text).next().is_none()
}

pub(super) fn statements(text: &str) -> Option<Block> {
    syntax::parse(&Source::new("", Role::Script, text), FileId::SCRIPT).ok()
}

pub(super) fn is_expression(text: &str) -> bool {
    syntax::parse_expression(&Source::new("", Role::Script, text), FileId::SCRIPT).is_ok()
}
