//! The diagram by itself on a full pack, where plain enumeration can't follow.

use super::loading::{limited_budget, load};
use crate::base::tuning::{Mechanisms, Tuning};
use crate::outcome::{Proof, Verdict};
use crate::prove::{self, Options};

fn check(lines: &str) -> Proof {
    let tuning =
        Tuning { mechanisms: Mechanisms::DIAGRAM | Mechanisms::REDUCTIONS, ..Tuning::USUAL };
    prove::check(
        &load(&lines.replace("; ", "\n")),
        Options { tuning, ..Options::default() },
        &limited_budget(100_000_000),
    )
}

fn has_verdict(expected: Verdict, lines: &str) {
    assert_eq!(check(lines).verdict, expected);
}

#[test]
fn draws_that_commute_are_taken_class_by_class() {
    let clocking = "shuffle; take 1 to pocket; let clock = 0; for c in deck {; \
        clock = clock + value(c); if clock >= 13 { clock = clock - 13 }; }";
    let claim = "assert value(pocket[1]) == 13 - clock";
    has_verdict(Verdict::Proved, &format!("{clocking}; {claim}"));
    has_verdict(Verdict::Refuted, &format!("{clocking}; odds clock == 0 is 1/12"));
}

#[test]
fn a_symmetric_run_is_moved_to_the_end() {
    // No king among twenty cards, and then a king: C(31, 3) of the C(52, 4) places for the kings.
    let text = "shuffle; let most = 0; for c in deck[1..20] {; \
        if value(c) > most { most = value(c) }; }; \
        odds most < 13 and value(deck[21]) == 13 is 4495/270725";
    has_verdict(Verdict::Proved, text);
}

#[test]
fn classes_are_pooled_where_nothing_later_tells_them_apart() {
    // Just one card beats all before it if the first is a king.
    let text = "shuffle; let most = 0; let records = 0; for c in deck {; \
        if value(c) > most {; most = value(c); records = records + 1; }; }; \
        odds records == 1 is 1/13";
    has_verdict(Verdict::Proved, text);
}

#[test]
fn layers_that_single_out_one_class_are_brought_together() {
    let text = "shuffle; odds all(value(deck[i]) != wrap(i, 13) for i in 1..52) about 1.623273%";
    has_verdict(Verdict::Proved, text);
}

#[test]
fn a_pack_is_matched_against_its_own_earlier_order() {
    let text =
        "let first = deck; shuffle; odds all(deck[i] != first[i] for i in 1..52) about 36.787944%";
    has_verdict(Verdict::Proved, text);
}

#[test]
fn one_of_two_packs_is_taken_in_order() {
    let text = "deck (1..20) * 2; take 20 to other; shuffle; shuffle other; \
        odds count(deck[i] == other[i] for i in 1..20) == 0 about 36.787944%";
    has_verdict(Verdict::Proved, text);
}

#[test]
fn a_rare_total_is_found() {
    let text = "shuffle; let total = 0; for c in deck[1..20] {; total = total + value(c); \
        if total > 70 { total = 70 }; }";
    has_verdict(Verdict::Refuted, &format!("{text}; assert total > 60"));
    has_verdict(Verdict::Proved, &format!("{text}; assert total >= 60"));
}

#[test]
fn a_rare_order_is_found() {
    let rising = "shuffle; let last = 0; let rises = true; for c in deck[1..24] {; \
        if value(c) < last { rises = false }; last = value(c); }; assert not rises";
    has_verdict(Verdict::Refuted, rising);
    let alternating = "shuffle; let total = 0; for i in 1..20 {; let v = value(deck[i]); \
        total = min(45, total + (if i mod 2 == 0 then v else 14 - v)); }; assert total > 36";
    has_verdict(Verdict::Refuted, alternating);
}

#[test]
fn it_soon_gives_up_on_what_it_cannot_count() {
    for text in ["riffle\nodds deck[1]", "shuffle\nrepeat any { cut 1 }\nassert size(deck) == 52"] {
        let diagram = *check(text).stats.of_engine(Mechanisms::DIAGRAM);
        assert!(diagram.reason.is_some() && diagram.steps < 10_000, "{diagram:?}");
    }
}
