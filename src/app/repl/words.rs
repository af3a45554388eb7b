//! What can be told of a text from its words alone, however broken it is.

use itertools::Itertools;

use crate::base::budget::Budget;
use crate::diagnostic::{FileId, Role, Source};
use crate::manual::{self, Topic, TopicKind};
use crate::syntax::tree::{Block, Statement, StatementKind};
use crate::syntax::{self, TokenKind};

/// The values that have no topic in the manual.
pub(super) const VALUES: &[&str] = &[
    "deck", "pile", "piles", "order", "clubs", "diamonds", "hearts", "spades", "red", "black",
    "joker", "true", "false",
];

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
    let source = Source::new("", Role::Script, text);
    let tree = syntax::read(&source, FileId::SCRIPT, &Budget::default());
    tree.mistakes.is_empty().then_some(tree.statements)
}

pub(super) fn is_expression(text: &str) -> bool {
    syntax::parse_expression(&Source::new("", Role::Script, text), FileId::SCRIPT).is_ok()
}

/// As a statement, `deck[1]` would lay a deck of one card.
pub(super) fn looks_into_the_deck(text: &str) -> bool {
    text.trim_start().to_lowercase().starts_with("deck[") && is_expression(text)
}

/// Whether it begins as no statement does.
pub(super) fn begins_with_a_value(text: &str) -> bool {
    syntax::tokens(text).into_iter().next().is_some_and(|(bytes, kind)| {
        matches!(kind, TokenKind::Number | TokenKind::Card | TokenKind::Text)
            || ["(", "["].contains(&&text[bytes])
    })
}

pub(super) fn declared_moves(text: &str) -> impl Iterator<Item = String> {
    words(text).tuple_windows().filter_map(|(word, name)| (word == "move").then_some(name))
}

/// Whether it is a value rather than a statement, if these are the moves of one's own.
pub(super) fn is_value(text: &str, moves: &[String]) -> bool {
    let acts = |topic: &Topic| matches!(topic.kind, TopicKind::Statement | TopicKind::Move);
    match statements(text).as_deref() {
        None => is_expression(text),
        Some([Statement { kind: StatementKind::Call { name, .. }, .. }]) => {
            !moves.contains(&name.text) && !manual::topic(&name.text).is_some_and(acts)
        }
        Some(_) => looks_into_the_deck(text),
    }
}
