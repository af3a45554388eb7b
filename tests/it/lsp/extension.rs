//! The VS Code extension's grammar for highlighting knows the words that the parser does.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::project;

fn read(path: &str) -> String {
    fs::read_to_string(project().join(path)).unwrap()
}

/// Those that are written `^"word"`, but for the letters of cards.
fn pest_words(text: &str) -> BTreeSet<String> {
    let words = text.split("^\"").skip(1).filter_map(|rest| rest.split('"').next());
    words.filter(|word| word.len() > 1).map(str::to_owned).collect()
}

/// Those that a pattern lists as `(one|other)`, or `(one)`.
fn listed_words(pattern: &Value) -> BTreeSet<String> {
    let own = pattern["match"].as_str().or(pattern["begin"].as_str()).unwrap_or_default();
    let is_word = |it: &&str| it.len() > 1 && it.bytes().all(|byte| byte.is_ascii_lowercase());
    let own = own.split(['(', '|', ')']).filter(is_word).map(str::to_owned);
    let inner = pattern["patterns"].as_array().into_iter().flatten().flat_map(listed_words);
    own.chain(inner).collect()
}

#[test]
fn the_grammar_for_highlighting_has_the_words_of_the_parser_and_no_others() {
    let grammar = read("editors/vscode/patter.tmLanguage.json");
    let grammar: Value = serde_json::from_str(&grammar).unwrap();
    let rules = grammar["repository"].as_object().unwrap();
    let pest = read("grammar/words.pest");
    let listed: BTreeSet<_> = rules.values().flat_map(listed_words).collect();
    assert_eq!(listed, pest_words(&pest));

    let reserved = pest.split("\nreserved = ").nth(1).unwrap().split("\n\n").next().unwrap();
    assert_eq!(listed_words(&rules["reserved"]), pest_words(reserved));
}
