//! A seed gives the same performance for good. No value here may ever change.

use itertools::Itertools;

use crate::support::patter;

#[test]
fn each_kind_of_choice_keeps_its_seeded_performance() {
    let pinned = [
        ("choose n in 1..1000; cut n mod 52", "10S 9S 8S 7S 6S 5S 4S 3S 2S AS AH 2H"),
        ("choose n in 1..9000000000000000000; cut n mod 52", "9D 8D 7D 6D 5D 4D 3D 2D AD KS QS JS"),
        (
            "repeat 8 { either { cut 1 } or { cut 2 } or { cut 3 } }",
            "8C 9C 10C JC QC KC KD QD JD 10D 9D 8D",
        ),
        ("repeat 3 { cut anywhere }", "5S 4S 3S 2S AS AH 2H 3H 4H 5H 6H 7H"),
        ("repeat 3 { put deck[1] into deck anywhere }", "4H 5H 6H 7H 8H 9H 10H JH QH KH AC 2C"),
        ("deal 5 piles; pickup any order", "4S 9S AD 6D JD JC 6C AC 9H 4H 5S 10S"),
        ("deal 22 piles; pickup any order", "8S 10C AH 7D JH 4S KD 5H 9D 9H 8D 10H"),
        ("deck 12; shuffle", "2 6 7 10 1 3 5 11 8 4 12 9"),
        ("deck 12; shuffle keeping 1..3, -1", "1 2 3 5 4 10 7 8 6 11 9 12"),
        ("deck 12; riffle", "7 8 9 1 2 3 10 11 12 4 5 6"),
        ("deck 12; take 5 to hand; riffle hand into deck", "6 7 1 8 9 10 2 3 11 4 5 12"),
        ("repeat 3 { repeat any { cut 1 } }", "6H 7H 8H 9H 10H JH QH KH AC 2C 3C 4C"),
    ];
    for (script, top) in pinned {
        let answer = patter(&["run", "-e", script, "--seed", "2026", "--json"]).json();
        let deck = answer["piles"]["deck"].as_array().unwrap();
        assert_eq!(
            deck.iter().take(12).map(|card| card.as_str().unwrap()).join(" "),
            top,
            "{script}"
        );
    }
}

#[test]
fn a_sample_is_the_same_on_any_number_of_threads() {
    for threads in ["1", "3"] {
        let script = "shuffle; odds color(deck[1])";
        let answer =
            patter(&["check", "-e", script, "--sample", "5000", "--threads", threads, "--json"])
                .json();
        assert_eq!(answer["odds"][0]["outcomes"]["red"], "0.505");
    }
}

#[test]
fn a_proof_is_the_same_on_any_number_of_threads() {
    let script = "deck 7; repeat any { either { cut 1 } or { reverse deck[1..2] } }; \
     assert value(deck) != 7..1 by -1";
    let answers = ["1", "3"]
        .map(|threads| patter(&["check", "-e", script, "--threads", threads, "--json"]).json());
    assert_eq!(answers[0]["verdict"], "refuted");
    assert_eq!(answers[0], answers[1]);
}

#[test]
fn each_sample_counts_what_comes_before_its_first_choice() {
    for setup in ["let top = deck[1]; cut 5", "let top = deck[1]; cut 5; odds top"] {
        let script = format!("{setup}; choose n in 1..4; cut n; odds position(top) + n");
        let said = patter(&["check", "--sample", "3000", "-e", &script]).stdout;
        assert!(said.contains("48  3,000 times"), "{said}");
        assert_eq!(said.matches("3,000 times").count(), script.matches("odds").count(), "{said}");
    }
}
