//! The engines at work together, on routines that are too large to list.

use super::loading::{limited_budget, load};
use crate::outcome::Verdict::{Proved, Refuted, Undecided};
use crate::outcome::{Proof, Verdict};
use crate::prove::{self, Options};

/// An `odds` that needs every order of the pack.
const HARD: &str = "odds period(order) == 42 at most 1%";

fn check(text: &str) -> Proof {
    prove::check(&load(&text.replace("; ", "\n")), Options::default(), &limited_budget(3_000_000))
}

fn verdicts(proof: &Proof) -> Vec<Verdict> {
    proof.claims.iter().map(|claim| claim.verdict).collect()
}

#[test]
fn a_likely_failure_is_found_however_large_the_search() {
    let proof = check("repeat 7 { riffle }; assert deck[1] != AH");
    assert_eq!((proof.verdict, verdicts(&proof)), (Refuted, vec![Refuted]));
    assert!(proof.counterexample.unwrap().shortest);
}

#[test]
fn a_failure_is_not_called_the_shortest_while_a_shorter_one_may_be_left() {
    let proof =
        check("deck 13; shuffle; let p = period(order); choose k in 1..2; assert p * k == 0");
    assert_eq!((proof.verdict, proof.is_complete()), (Refuted, false));
    assert!(!proof.counterexample.unwrap().shortest);
}

#[test]
fn a_hard_claim_hides_no_other() {
    let proof = check(&format!("deck 13; shuffle; assert size(deck) == 13; odds deck[1]; {HARD}"));
    assert_eq!((proof.verdict, verdicts(&proof)), (Undecided, vec![Proved, Undecided]));
    assert_eq!(proof.odds.len(), 1);
    assert!(proof.sample.is_some());
}

#[test]
fn a_hard_claim_hides_no_false_odds() {
    let proof = check(&format!("deck 13; shuffle; {HARD}; odds value(deck[1]) == 1 is 1/2"));
    assert_eq!((proof.verdict, verdicts(&proof)), (Refuted, vec![Undecided, Refuted]));
}

#[test]
fn the_claims_after_a_false_one_are_judged_without_it() {
    let proof = check("choose n in 1..3; assert n < 2; assert n < 3; assert n < 4; reach n == 3");
    assert_eq!(verdicts(&proof), [Refuted, Refuted, Proved, Proved]);
    assert!(proof.is_complete());
}

#[test]
fn no_claim_is_proved_where_a_move_fails() {
    let proof = check("choose n in 1..60; take n to hand; assert n < 55");
    assert_eq!((proof.verdict, verdicts(&proof)), (Refuted, vec![Undecided]));
}

#[test]
fn a_refutation_does_not_wait_for_a_slow_claim() {
    let script = load("assert false\nlet n = 0\nrepeat 1000000000 { n = 1 - n }\nassert n == 0");
    let budget = limited_budget(50_000_000);
    let proof = prove::check(&script, Options::default(), &budget);
    assert_eq!((verdicts(&proof), proof.is_complete()), (vec![Refuted, Undecided], false));
    assert_eq!(budget.exhausted(), None);
}

#[test]
fn witnesses_are_counted_against_the_budget() {
    let proof = check(&format!("choose k in 1..2{}", "; reach k == 2".repeat(1000)));
    assert_eq!(proof.verdict, Undecided);
}
