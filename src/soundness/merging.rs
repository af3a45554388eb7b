//! Where a search chooses to merge at a loop, and where it doesn't.

use super::loading::{ample_budget, load};
use crate::base::tuning::{Mechanisms, Tuning};
use crate::outcome::{Proof, Verdict};
use crate::prove::{Options, check};

const HALVING: &str =
    "choose start in 1..1500; let n = start; repeat 40 { n = max([n / 2 + k for k in 0..3]) }";

/// The check of a script, and its check with no merging at loops.
fn with_and_without(text: &str) -> [Proof; 2] {
    let script = load(&text.replace("; ", "\n"));
    [Tuning::USUAL, Tuning::USUAL.without(Mechanisms::LOOP_MERGING)]
        .map(|tuning| check(&script, Options { tuning, ..Options::default() }, &ample_budget()))
}

fn merges(proof: &Proof) -> bool {
    proof.stats.reductions.contains(Mechanisms::LOOP_MERGING)
}

#[test]
fn performances_that_become_alike_merge_and_keep_their_odds() {
    let [with, without] = with_and_without(&format!("{HALVING}; odds n == 5 is 1/300"));
    assert_eq!([merges(&with), merges(&without)], [true, false]);
    assert_eq!([with.verdict, without.verdict], [Verdict::Proved; 2]);
}

#[test]
fn the_first_counterexample_is_found_through_a_merge() {
    let [with, _] = with_and_without(&format!(
        "{}; assert n == 6",
        HALVING.replace("= start", "= 1501 - start")
    ));
    assert!(merges(&with));
    assert_eq!(with.counterexample.unwrap().choices[0].value, "1496");
}

#[test]
fn performances_merge_before_the_first_round() {
    let [with, without] = with_and_without(
        "choose a in 1..1500; let n = a mod 2; repeat 1 { n = sum(n + k for k in 1..60) }; odds n",
    );
    assert_eq!([merges(&with), merges(&without)], [true, false]);
    assert_eq!(with.odds[0].outcomes, without.odds[0].outcomes);
}

#[test]
fn merging_is_dropped_where_performances_stay_apart() {
    let script =
        load("choose start in 1..1500\nlet n = start\nrepeat 2000 { n = n + 3 }\nassert n > 0");
    let tuning = Tuning { states_before_dropping: 2000, ..Tuning::USUAL };
    let proof = check(&script, Options { tuning, ..Options::default() }, &ample_budget());
    assert_eq!((proof.verdict, merges(&proof)), (Verdict::Proved, true));
    assert!(proof.stats.states < 20_000, "{} of 90,000 were stored", proof.stats.states);
}
