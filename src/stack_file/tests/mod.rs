//! Small files in every form, each with the cards that it must give or the words that must be
//! blamed.

mod json;
mod limits;
mod lists;
mod saving;
mod spellings;
mod suspects;
mod tables;

use itertools::Itertools;

use super::*;
use crate::cards::{Face, named_stack};
use crate::diagnostic::Role;

/// After a space, `name` has the name of the stack that is wanted.
fn stack(name: &str, text: &str) -> Result<Stack, Diagnostic> {
    let (name, wanted) = name.split_once(' ').map_or((name, None), |(a, b)| (a, Some(b)));
    read_named(&Source::new(name, Role::Stack, text), FileId::SCRIPT, wanted, &Budget::default())
}

fn mnemonica() -> &'static [Face] {
    named_stack("mnemonica").unwrap()
}

/// The cards, then each warning; or the error, and the text under its first label.
fn outcome(name: &str, text: &str) -> String {
    match stack(name, text) {
        Ok(stack) => {
            let cards = if stack.faces == mnemonica() {
                "mnemonica".to_owned()
            } else {
                stack.faces.iter().join(" ")
            };
            [cards]
                .into_iter()
                .chain(stack.warnings.into_iter().map(|warning| warning.message))
                .join(" ! ")
        }
        Err(error) => format!("{} @ {}", error.message, &text[error.span().unwrap().bytes()]),
    }
}

#[track_caller]
fn all_give(name: &str, expected: &str, texts: &[&str]) {
    each_gives(name, &texts.iter().map(|&text| (text, expected)).collect_vec());
}

#[track_caller]
fn each_gives(name: &str, cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|(text, expected)| (text, outcome(name, text), expected));
    let wrong = outcomes.filter(|(_, actual, expected)| actual != *expected).collect_vec();
    assert!(wrong.is_empty(), "file, outcome and expectation: {wrong:#?}");
}

const THREE: &str = "4C 10H AS";
