//! Whether an entry is a statement or a value, however broken it is.

use std::ops::Range;

use itertools::Itertools;

use crate::assist::{Help, Kind, words};
use crate::base::budget::Budget;
use crate::diagnostic::{FileId, Role, Source};
use crate::syntax::tree::{Block, Statement, StatementKind};
use crate::syntax::{self, TokenKind, tokens};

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
    tokens(text).into_iter().next().is_some_and(|(bytes, kind)| {
        matches!(kind, TokenKind::Number | TokenKind::Card | TokenKind::Text)
            || ["(", "["].contains(&&text[bytes])
    })
}

pub(super) fn declared_moves(text: &str) -> impl Iterator<Item = String> {
    words(text).tuple_windows().filter_map(|(word, name)| (word == "move").then_some(name))
}

/// Whether it is a value rather than a statement, if these are the moves of one's own.
pub(super) fn is_value(text: &str, moves: &[String]) -> bool {
    let acts = |kind| matches!(kind, Kind::Statement | Kind::Move);
    match statements(text).as_deref() {
        None => is_expression(text),
        Some([Statement { kind: StatementKind::Call { name, .. }, .. }]) => {
            !moves.contains(&name.text) && Help::on(&name.text, acts).is_none()
        }
        Some(_) => looks_into_the_deck(text),
    }
}

/// Between the semicolons that are in no block.
#[cfg(feature = "playground")]
pub(super) fn parts(entry: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let ends = separators(entry).into_iter().filter(move |sign| {
        depth += i32::from(&entry[sign.clone()] == "{") - i32::from(&entry[sign.clone()] == "}");
        depth == 0 && &entry[sign.clone()] == ";"
    });
    let ends = itertools::chain!(Some(0..0), ends, Some(entry.len()..entry.len()));
    let parts = ends.tuple_windows().map(|(one, next)| entry[one.end..next.start].trim());
    parts.filter(|part| !is_only_comments(part))
}

/// Among other statements too, and within a block, `deck[1]` must not lay a deck of one card.
pub(super) fn with_looks_shown(statement: &str) -> String {
    let mut text = statement.to_owned();
    let ends = itertools::chain!(Some(0..0), separators(statement), Some(text.len()..text.len()));
    for (next, one) in ends.rev().tuple_windows() {
        let inner = statement[one.end..next.start].trim_start();
        if looks_into_the_deck(inner) {
            text.insert_str(next.start - inner.len(), "show ");
        }
    }
    text
}

/// Each `;` and each brace of a block. A value in a string has braces too, and more text after it.
fn separators(text: &str) -> Vec<Range<usize>> {
    let (tokens, mut signs) = (tokens(text), Vec::new());
    for (at, (bytes, _)) in tokens.iter().enumerate().filter(|(_, it)| it.1 != TokenKind::Text) {
        let is_before_text = tokens.get(at + 1).is_some_and(|next| next.1 == TokenKind::Text);
        match &text[bytes.clone()] {
            "}" if is_before_text => _ = signs.pop(),
            ";" | "{" | "}" => signs.push(bytes.clone()),
            _ => {}
        }
    }
    signs
}
