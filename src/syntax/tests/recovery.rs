use itertools::Itertools;

use super::*;
use crate::base::budget::Reason;

#[test]
fn the_statements_around_a_mistake_are_kept() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("cut 1\ncut the deck\nflip", "cut 1; flip", &["cut the deck"]),
        ("move m { if a { cut @; flip } }; m", "move m { if a { flip } }; m", &["cut @"]),
        (
            "if a { @ } else if b { flip }\nelse { cut 1 }",
            "if a {} else if b { flip } else { cut 1 }",
            &["@"],
        ),
        ("either { @ } or { flip } or { }", "either {} or { flip } or {}", &["@"]),
        ("move m(a b) { cut @; say a }\nflip", "flip", &["move m(a b) { cut @; say a }"]),
        ("if a {}\nif @ {} else { flip }", "if a {}", &["if @ {}", "else { flip }"]),
        ("if a { flip }\nelse if @ { }", "if a { flip }", &["else if @ { }"]),
        ("if a {\nflip\nelse {\ncut 1\n}", "if a { flip } else { cut 1 }", &[]),
        ("repeat 2 {\nflip", "repeat 2 { flip }", &[]),
        ("flip\nrepeat 3\ncut 1\n}\ncut 2", "flip; cut 2", &["repeat 3\ncut 1\n}"]),
        ("let x = size(deck\nsay x", "say x", &["let x = size(deck"]),
    ];
    for &(text, kept, skipped) in cases {
        let tree = tree_of(text);
        assert!(!tree.mistakes.is_empty(), "{text}");
        assert_eq!(shape_of(&tree.statements), shape(kept), "{text}");
        assert_eq!(tree.skipped.iter().map(|it| &text[it.span.bytes()]).collect_vec(), skipped);
    }
}

#[test]
fn every_form_is_recovered_as_it_is_read() {
    let recovered = tree_of(&format!("@\n{EVERY_FORM}"));
    assert_eq!(recovered.statements, parsed(&format!(" \n{EVERY_FORM}")).unwrap());
}

#[test]
fn a_skipped_statement_keeps_its_words() {
    assert_eq!(tree_of("let Top = top @ \"a {b}\" # c").skipped[0].words, ["let", "top", "b"]);
    let flood = tree_of(&("@\n".repeat(30) + "let late = 1"));
    assert_eq!(flood.skipped.last().unwrap().words, ["let", "late"]);
}

#[test]
fn comments_are_kept_aside() {
    let text = "# a\nsay \"#{f(“#”)}\" # b # c\nsay “#”\ncut @ # d\nsay [1, #e\n2] #";
    let comments = tree_of(text).comments.iter().map(|span| &text[span.bytes()]).collect_vec();
    assert_eq!(comments, ["# a", "# b # c", "# d", "#e", "#"]);
}

#[test]
fn an_exhausted_budget_ends_the_reading() {
    let budget = Budget::default();
    budget.exhaust(Reason::Interrupted);
    let tree = read(&source("cut 1\ncut @"), FileId::SCRIPT, &budget);
    assert!(tree.statements.is_empty() && tree.mistakes.is_empty());
}
