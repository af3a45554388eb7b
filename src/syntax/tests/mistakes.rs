use std::fmt::Write;

use itertools::Itertools;

use super::*;
use crate::syntax::mistakes::slip_texts;

/// One script a line.
const MISTYPED: &str = include_str!("mistyped.txt");

fn report(text: &str) -> String {
    let source = source(text);
    let mut report = format!("{text}\n");
    for mistake in mistakes_in(text) {
        writeln!(report, "    {}: {}", mistake.code.name(), mistake.message).unwrap();
        for label in mistake.labels {
            let bytes = label.span.bytes();
            writeln!(
                report,
                "      {}: «{}» {}",
                source.line(bytes.start),
                &text[bytes],
                label.text
            )
            .unwrap();
        }
        for line in mistake.notes.iter().chain(&mistake.help) {
            writeln!(report, "      {line}").unwrap();
        }
    }
    report
}

#[test]
fn what_people_mistype() {
    insta::assert_snapshot!(MISTYPED.lines().map(report).join("\n"));
}

#[test]
fn every_known_slip_is_tried() {
    let reported =
        MISTYPED.lines().flat_map(mistakes_in).map(|mistake| mistake.message).collect_vec();
    let is_tried = |message: &&str| {
        reported.iter().any(|reported| reported.starts_with(message.trim_end_matches("$0")))
    };
    let messages = slip_texts().map(|(message, _)| message);
    let untried = messages.filter(|message| !is_tried(message)).collect_vec();
    assert!(untried.is_empty(), "{untried:?}");
}

/// The pieces of code in a help text that are more than a word or a sign, with their gaps filled.
fn code_in(help: &str) -> impl Iterator<Item = String> {
    let pieces = help.split('`').skip(1).step_by(2).filter(|code| tokens(code).len() > 2);
    pieces.map(|code| code.replace(['…', '$'], "x"))
}

#[test]
fn the_code_in_the_help_of_every_slip_parses() {
    let leads = ["", "say ", "odds x ", "odds x is ", "average x ", "if x {} "];
    for code in slip_texts().flat_map(|(_, help)| code_in(help)) {
        let mut lines = leads.iter().map(|lead| format!("{lead}{code}"));
        let is_in_string = code.starts_with('{') && parsed(&format!("say \"{code}\"")).is_ok();
        assert!(is_in_string || lines.any(|line| parsed(&line).is_ok()), "{code}");
    }
}

#[test]
fn a_line_that_parses_but_could_not_be_done_is_not_suggested() {
    for (text, senseless) in [
        ("take n 26 to packet", "from 26"),
        ("deal n AS", "to AS"),
        ("cut 3 deck", "3 at deck"),
        ("put hand onto KH", "on KH"),
        ("verify size(deck)", "assert size"),
        ("check 1 < x < 5", "assert 1 <"),
    ] {
        let help = mistakes_in(text).remove(0).help.unwrap();
        assert!(!help.contains(senseless), "{text}: {help}");
    }
}

#[test]
fn mistakes_over_several_lines() {
    let scripts = [
        "deal into 3 piles\npickup\nrepeat 2 {\n  cut the deck\n  \
         if x = 1 { say \"one }\n}\nlet as = 3",
        "move sink(n) {\n  repeat n {\n    cut 1\n}\nsink(2)",
        "if x {\n  cut 1\nelse {\n  cut 2\n}",
        "if x\n{\n  cut 1\n}\nelse\n{\n  cut 2\n}",
        "repeat 3\n  cut 1\n}\npick up",
        "let x = size(deck\nshufle deck\nsay x",
        "deck [AS KH\n  4C 5D\ncut 1\nturn over",
        "let xs = [\n  deck[1]\n  deck[2]\n]",
        "let x =\ndeal 3 piles\nout faro",
        "deal 3 to a,\ncut 1",
        "let x = 1\n  + 2\nassert x\n  or y",
        "let x = if a then 1\n\n  else 2\ncut the deck",
        "let x = if a\n  then 1 else 2",
        "either { cut 1 }\ncut 2",
        "if x { cut 1 }; else { cut 2 }",
        "/* two\n   lines */\ncut 1 // one; cut {",
        "say \"{1 +\n2}\"",
    ];
    insta::assert_snapshot!(scripts.map(report).join("\n"));
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let mistakes = mistakes_in(&"cut the deck\n".repeat(1000));
    assert_eq!(mistakes.len(), 20);
    assert!(mistakes[19].notes.iter().any(|note| note.contains("more mistakes")));
}

#[test]
fn a_lone_expression_gets_the_same_help() {
    let message =
        |text| parse_expression(&source(text), FileId::SCRIPT).unwrap_err().remove(0).message;
    assert_eq!(message("7 % 2"), "a remainder is written `mod`");
    assert_eq!(message("[1, 2"), "this `[` is never closed");
    assert_eq!(message(" # nothing"), "a value is missing");
    assert_eq!(message("1; 2"), "`;` doesn't fit here");
}

#[test]
fn a_control_character_is_named_and_never_quoted() {
    assert_eq!(
        mistakes_in("cut \u{1b}[31m")[0].message,
        "an invisible character (U+001B) stands here"
    );
    for text in ["say \"\\\u{7}\"", "print \"\u{1b}\"", "coat \"\u{1b}\"", "use a\u{7}"] {
        let Diagnostic { message, help, .. } = mistakes_in(text).remove(0);
        assert!(!(message + &help.unwrap()).contains(char::is_control), "{text:?}");
    }
}
