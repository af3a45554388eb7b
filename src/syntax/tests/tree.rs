use itertools::Itertools;

use super::*;
use crate::syntax::tree::{ExprKind, StatementKind};

const RESERVED: &[&str] = &[
    "and", "anywhere", "at", "by", "deck", "each", "else", "face", "false", "for", "from", "given",
    "if", "in", "into", "is", "keeping", "mod", "not", "of", "on", "or", "order", "pile", "piles",
    "then", "to", "true", "under", "with",
];

#[test]
fn every_form_makes_its_tree() {
    let plain = |text| shape(text).replace("Expr { kind: ", "{ ").replace("Name { text: ", "{ ");
    insta::assert_snapshot!(
        EVERY_FORM.lines().map(|text| format!("{text}\n    {}", plain(text))).join("\n")
    );
}

#[test]
fn every_statement_has_its_forms_listed() {
    let words = EVERY_FORM.split(|sign: char| !sign.is_alphabetic()).collect_vec();
    assert!(forms().iter().all(|form| words.contains(&form.word)));
    for line in EVERY_FORM.lines() {
        let is_named = matches!(
            parsed(line).unwrap()[0].kind,
            StatementKind::Assign { .. } | StatementKind::Call { .. }
        );
        assert!(is_named || forms().iter().any(|form| line.starts_with(form.word)), "{line}");
    }
}

#[test]
fn operators_bind_in_their_order() {
    for (text, grouped) in [
        ("a or b and not c == d", "a or (b and (not (c == d)))"),
        ("not a and b", "(not a) and b"),
        ("x in 1..n + 1 by k * 2", "x in (1..(n + 1) by (k * 2))"),
        ("a + b * -c ^ d", "a + (b * (-(c ^ d)))"),
        ("-a * b", "(-a) * b"),
        ("a ^ b ^ c * d", "(a ^ (b ^ c)) * d"),
        ("a ^ -b ^ c", "a ^ (-(b ^ c))"),
        ("-xs[1][2]", "-((xs[1])[2])"),
        ("1 + if a then b else c or d", "1 + (if a then b else (c or d))"),
    ] {
        assert_same(&format!("say {text}"), &format!("say {grouped}"));
    }
}

#[test]
fn the_least_number_can_be_written() {
    let value = parse_expression(&source("-9223372036854775808"), FileId::SCRIPT).unwrap();
    assert_eq!(value.kind, ExprKind::Number(i64::MIN));
    assert_eq!(mistakes_in("say 9223372036854775808")[0].code, Code::TooLarge);
}

#[test]
fn only_reserved_words_are_refused_as_names() {
    let listed = forms()
        .iter()
        .flat_map(|form| form.forms)
        .flat_map(|form| form.split(|sign: char| !sign.is_lowercase()));
    for word in listed.filter(|word| !word.is_empty()).chain(RESERVED.iter().copied()) {
        let text = format!(
            "let {word} = 1; {word} = {word} + 1; move {word}({word}) {{ {word}({word}) }}"
        );
        let code = parsed(&text).err().map(|mistakes| mistakes[0].code);
        assert_eq!(code, RESERVED.contains(&word).then_some(Code::ReservedName), "{word}");
    }
}

#[test]
fn a_listed_word_wins_only_where_its_form_fits() {
    assert_ne!(shape("pickup reversed"), shape("pickup (reversed)"));
    assert_same("pickup reversed(xs)", "pickup (reversed(xs))");
    assert_same("repeat any(xs) { }", "repeat (any(xs)) { }");
    assert_same("assert order reversed(xs)", "assert order (reversed(xs))");
    assert_same("assert order times times plus plus", "assert order times (times) plus (plus)");
    assert_same("assert order[1] == 2", "assert (order[1] == 2)");
    assert_same("odds about about 5%", "odds (about) about 5%");
    assert!(shape("find stack in xs").contains("Find {"));
}

#[test]
fn spans_leave_out_blocks_and_comments() {
    let text = "cut 1 # one\n  while (a) > 1  { }\neither { } or { }\nodds x is 1 ;move m(p) { }";
    let spans =
        parsed(text).unwrap().iter().map(|statement| &text[statement.span.bytes()]).collect_vec();
    assert_eq!(spans, ["cut 1", "while (a) > 1", "either", "odds x is 1", "move m(p)"]);
}
