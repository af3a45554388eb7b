//! What a verdict says, and the warnings that keep it from misleading.

use itertools::Itertools;
use serde_json::Value;

use crate::support::patter;

fn report(options: &[&str], script: &str) -> Value {
    patter(&[&["check", "--json", "-e", script], options].concat()).json()
}

fn warnings(options: &[&str], script: &str) -> Vec<String> {
    let report = report(options, script);
    assert_eq!(
        report["verdict"],
        if options.is_empty() { "proved" } else { "sampled" },
        "{script}"
    );
    let diagnostics = report["diagnostics"].as_array().unwrap();
    diagnostics.iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
}

/// What a call prints, on one line.
fn said(arguments: &[&str]) -> String {
    patter(arguments).stdout.split_whitespace().join(" ")
}

#[test]
fn only_what_always_holds_is_said_of_every_performance() {
    for (script, words) in [
        ("reach deck[1] == named", "the goal can be reached in at least one way. Every move can"),
        ("reach deck[1] == named; assert true", "in at least one way. The other claim holds for"),
        ("odds deck[1] == named is 1/52", "the odds are as claimed. Every move can be done for"),
    ] {
        let said = said(&["check", "-e", &format!("choose named in deck; {script}")]);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn an_all_is_warned_of_however_its_list_comes_to_be_empty() {
    for script in [
        "shuffle; assert all(face_up(c) for c in deck if value(c) > 13 and false)",
        "shuffle; take 0 to hand; assert size(deck) == 52 and all(face_up(hand))",
        "function reds(cards) = all(color(c) == red for c in cards)\n\
         take 0 to hand; assert reds(hand)",
        "choose n in 1..500; if n == 77 { assert all(k > 0 for k in n..1) }",
        "take 0 to hand; assert all(a == b for a in deck for b in hand)",
        "find k in 1..2; assert all(n > k for n in k..0)",
    ] {
        assert_eq!(warnings(&[], script), ["empty-all"], "{script}");
    }
}

#[test]
fn an_all_that_seldom_has_an_entry_is_ordinary() {
    for script in [
        "choose n in 1..5000; assert all(k > 0 for k in 5000..n)",
        "shuffle; assert all(value(c) == 1 for c in deck[1..1] if c == AS)",
        "choose n in 0..900; take n / 900 to hand; flip hand; assert all(face_up(hand))",
    ] {
        assert_eq!(warnings(&[], script), [""; 0], "{script}");
    }
}

#[test]
fn a_move_is_uncalled_unless_the_routine_or_a_test_comes_to_it() {
    let moves = "move inner { assert true }\nmove outer { inner }\n";
    assert_eq!(warnings(&[], &format!("{moves}cut 1")), ["never-reached"]);
    assert_eq!(warnings(&[], &format!("{moves}outer")), [""; 0]);
    assert_eq!(warnings(&[], &format!("{moves}test \"it\" {{ outer }}")), [""; 0]);
}

#[test]
fn failing_patter_refutes_with_a_token_that_shows_it() {
    for script in [
        "shuffle; choose n in 1..2; show deck[30 * n]",
        "find k in 1..2; assert k == 2; say 1 / (k - 2)",
        "say deck[53]; choose n in 1..2; reach n == 1; cut anywhere",
    ] {
        let report = report(&[], script);
        assert_eq!(report["verdict"], "refuted", "{script}");
        let token = report["counterexample"]["replay"].as_str().unwrap();
        let replayed = patter(&["run", "--json", "--replay", token, "-e", script]).json();
        assert_eq!(replayed["diagnostics"][0]["code"], report["diagnostics"][0]["code"]);
    }
}

#[test]
fn a_sample_doubts_only_the_odds_that_it_contradicts() {
    for (claim, is_doubted) in [
        ("is 1/13", false),
        ("about 8%", false),
        ("at most 50%", false),
        ("at least 7.7%", false),
        ("is 0", true),
        ("about 50%", true),
        ("at most 1%", true),
        ("at least 50%", true),
    ] {
        let script = format!("shuffle; odds deck[1]; odds value(deck[1]) == 1 {claim}");
        let warnings = warnings(&["--sample", "1000", "--seed", "1"], &script);
        assert_eq!(warnings == ["doubtful-odds"], is_doubted, "{claim}");
    }
}

#[test]
fn a_sample_names_the_claims_that_it_has_not_judged() {
    let script = "assert true\nreach false\nodds true is 1\nodds 1\nif false { assert false }";
    let said = said(&["check", "--sample", "10", "-e", script]);
    assert!(said.contains("The claims at lines 2, 3 and 5 are not judged"), "{said}");
    assert!(!said.contains("nothing went wrong"), "{said}");
}

#[test]
fn looking_again_at_the_same_card_does_not_narrow_an_interval() {
    let [once, often] = [1, 100].map(|looks| {
        let script = format!("deck 2; shuffle; repeat {looks} {{ odds value(deck[1]) == 1 }}");
        let report = report(&["--sample", "200", "--seed", "1"], &script);
        let ends = report["odds"][0]["intervals"]["true"].as_array().unwrap().iter();
        ends.map(|end| format!("{:.9}", end.as_str().unwrap().parse::<f64>().unwrap())).join(" ")
    });
    assert_eq!(once, often);
}

#[test]
fn a_riffle_tells_where_the_cut_fell() {
    let script = "deck 4; riffle; assert order != [3, 1, 4, 2]";
    let said = said(&["check", "-e", script]);
    assert!(said.contains("cut off 2 cards and riffle to [3, 1, 4, 2]"), "{said}");
}

#[test]
fn a_crib_gives_a_plain_answer_as_a_value() {
    let report = report(&[], "deck 4; choose first in 1..3; deduce 6 - first from first");
    let rows = report["cribs"][0]["rows"].as_array().unwrap();
    assert_eq!(rows.iter().map(|row| &row["answer"]).collect_vec(), ["5", "4", "3"]);
}
