use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

fn formatted(text: &str) -> String {
    format(&source(text)).unwrap_or_else(|mistakes| panic!("{mistakes:?}\n{text}"))
}

fn comments(text: &str) -> Vec<&str> {
    tree_of(text).comments.iter().map(|comment| text[comment.bytes()].trim_end()).collect()
}

fn cards(text: &str) -> Vec<&str> {
    let cards = tokens(text).into_iter().filter(|(_, kind)| *kind == TokenKind::Card);
    cards.map(|(bytes, _)| &text[bytes]).collect()
}

/// The same meaning, comments and cards, and no change the second time.
fn assert_faithful(text: &str) {
    let once = formatted(text);
    assert_eq!(shape(&once), shape(text), "{text}\nbecame\n{once}");
    assert_eq!(comments(&once), comments(text), "{text}\nbecame\n{once}");
    assert_eq!(cards(&once), cards(text));
    assert_eq!(formatted(&once), once, "{text}");
    assert!(once.lines().all(|line| line == line.trim_end()), "{once:?}");
}

/// Each case is a text, a line `-->`, and what it becomes.
#[test]
fn the_style_is_as_shown() {
    for case in include_str!("formatted.txt").split("====\n") {
        let (before, after) = case.split_once("-->\n").unwrap();
        assert_eq!(formatted(before), after);
        assert_faithful(before);
    }
}

#[test]
fn every_form_is_in_the_style() {
    assert_eq!(formatted(EVERY_FORM), EVERY_FORM);
}

#[test]
fn the_ends_of_a_file_are_tidied() {
    assert_eq!(formatted(""), "");
    assert_eq!(formatted("\n ;\n"), "");
    assert_eq!(formatted("# only"), "# only\n");
    assert_eq!(formatted("\u{feff}\n\n\tcut\u{a0}1  "), "\u{feff}cut 1\n");
}

#[test]
fn a_mistake_is_told_and_nothing_is_formatted() {
    assert_eq!(format(&source("cut 1\ndeal into 3 piles")).unwrap_err()[0].code, Code::Syntax);
}

const VALUES: &[&str] = &[
    "let xs = [1, -2, 30, 4, 5, -60]",
    "deck [as Kh 10♥ t♡, joker 2c]",
    "say if a then if b then 1 else 2 else f(x, [y], (z + 1) * -2)",
    "say \"# {a+ 1} ; \" + “b”",
    "assert all(x not in ys for x in xs[2..-1] if x − 1 > 0), \"a message to fill a line\"",
    "cut any - 1",
    "cut any -3..3",
    "pickup (peirce)",
    "flip",
];
const GAPS: &[&str] = &["", " ", "  \t", "\n", "\n\n\n", " # one\n", "\n#two \n", ";", " ;\n"];

fn statements() -> impl Strategy<Value = String> {
    let known = EVERY_FORM.lines().chain(VALUES.iter().copied());
    select(known.collect_vec()).prop_map(str::to_owned).prop_recursive(3, 12, 4, |inner| {
        let joint = select(&["\n", "; ", "; ", "\n\n"][..]);
        let block = (prop::collection::vec(inner, 0..4), joint).prop_map(|(it, by)| it.join(by));
        (block.clone(), block, 0..4).prop_map(|(one, other, kind)| match kind {
            0 => format!("repeat 2 {{ {one} }}"),
            1 => format!("if a {{ {one} }} else if b {{ }} else {{ {other} }}"),
            2 => format!("either {{ {one} }} or {{ {other} }}"),
            _ => format!("{one}; {other}"),
        })
    })
}

/// A script with other gaps put between its tokens, wherever it can then still be read.
fn untidy() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), select(GAPS), any::<bool>()), 0..12);
    (statements(), edits).prop_map(|(mut text, edits)| {
        for (place, gap, shouts) in edits {
            let tokens = tokens(&text);
            let ends = [0].into_iter().chain(tokens.iter().map(|(bytes, _)| bytes.end));
            let last = std::iter::once(text.len()..text.len());
            let next = tokens.iter().map(|(bytes, _)| bytes.clone()).chain(last);
            let (end, next) = ends.zip(next).nth(place.index(tokens.len() + 1)).unwrap();
            let word =
                if shouts { text[next.clone()].to_uppercase() } else { text[next.clone()].into() };
            let edited = [&text[..end], gap, &word, &text[next.end..]].concat();
            if parsed(&edited).is_ok() {
                text = edited;
            }
        }
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_meaning_changes_no_comment_is_lost_and_once_is_enough(text in untidy()) {
        assert_faithful(&text);
    }
}
