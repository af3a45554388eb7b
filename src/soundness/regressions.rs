//! Scripts that a proof once got wrong, or that aim at a corner which random ones seldom reach.

use super::judge::{Trial, judge};
use super::loading::load;
use super::oracle::{Allowance, truths};
use crate::base::budget::Budget;
use crate::outcome::Verdict;
use crate::prove::{self, Options};

fn agrees(text: &str) {
    let script = load(&text.replace("; ", "\n"));
    let truths = truths(&script, Allowance(100_000)).expect("the script is small");
    assert_eq!(judge(&script, &truths, &Trial::all()).err(), None);
}

#[test]
fn the_first_twin_is_taken_for_the_top_card_only_where_that_hides_nothing() {
    for (before, after) in [
        ("shuffle", "assert deck[1] != AS"),
        ("shuffle", "odds deck[1] == AS"),
        ("shuffle; let c = deck[1]", "assert c == AS"),
        ("shuffle; flip each deck[2]", "assert not face_up(hand[1])"),
        ("shuffle; put KH into deck at 2", "assert deck[1] == KH"),
        ("shuffle; take 2 to rest", "assert hand[1] != AS or size(rest) == 2"),
    ] {
        agrees(&format!("deck [AS AS 2C 3D KH]; {before}; put AS on hand; {after}"));
    }
}

#[test]
fn an_open_place_of_a_stack_may_turn_out_to_be_a_literal() {
    agrees(
        "deck [AS 2S 3S]; find stack; choose k in 1..2; \
         deduce k from if k == 1 then AS else deck[1]",
    );
    agrees(
        "deck [AS 2S 3S]; find stack; choose k in 1..2; \
         deduce if k == 1 then 2S else deck[1] from 0",
    );
}

#[test]
fn real_orders_are_found_for_mixes_within_mixes() {
    agrees("deck [AH 3S 2H]; shuffle; shuffle deck[1..3]; assert color(deck) != [red, red, black]");
    agrees(
        "deck 4; flip deck[1..2]; shuffle; put 4 on discard; shuffle; \
         reach face_up(deck) == [true, true, false]",
    );
}

#[test]
fn a_deduce_does_not_hide_an_endless_loop() {
    agrees("deck 3; while true {; deduce deck[1] from deck[2]; }");
}

#[test]
fn a_choice_too_wide_for_one_batch_keeps_its_odds() {
    agrees("deck 3; choose k in 1..9000; cut k mod 3; odds deck[1] given k mod 7 == 0");
}

#[test]
fn a_failure_found_by_chance_gives_way_to_the_earliest() {
    agrees(
        "deck 3; choose x in 1..250; choose y in 1..250; if x > 200 {; choose z in 1..2; \
         assert x + z < y; }",
    );
}

#[test]
fn riffling_a_few_cards_again_and_again_takes_few_states() {
    let script = load("deck 5; while value(deck[1]) != 5 { riffle }; assert sum(order) == 15");
    let budget = Budget::default();
    assert_eq!(prove::check(&script, Options::default(), &budget).verdict, Verdict::Proved);
    assert!(budget.progress() < 40_000, "{}", budget.progress());
}

#[test]
fn an_endless_loop_is_told_with_only_the_choices_that_lead_into_it() {
    let script = load("deck 4; choose n in 1..2; while n == 2 { either { cut 1 } or { flip } }");
    let choices = prove::check(&script, Options::default(), &Budget::default())
        .counterexample
        .unwrap()
        .choices;
    assert_eq!(
        Vec::from_iter(choices.iter().map(|choice| (&*choice.name, &*choice.value))),
        [("n", "2")]
    );
}

#[test]
fn combinations_of_a_shuffled_pack_are_not_its_cards() {
    agrees("deck 3; shuffle; assert size(sort(combinations(deck, 0))) == 3");
    agrees("deck 3; shuffle; assert size(sort(combinations(deck, 4))) == 3");
}

#[test]
fn a_card_in_a_pool_lies_as_all_its_draws_do() {
    agrees("deck 4; let c = deck[1]; flip c; shuffle; flip; assert not face_up(c)");
    agrees("deck 4; let c = deck[1]; flip c; shuffle; flip deck[1..3]; odds face_up(c)");
    agrees(
        "deck 4; take 2 to hand; flip hand; riffle hand into deck; flip deck[1]; \
         odds sort([c for c in deck if face_up(c)])",
    );
}

#[test]
fn no_way_out_of_a_loop_needs_a_card_twice() {
    agrees(
        "deck [AS 2S]; shuffle; let first = value(deck[1]); \
         while value(deck[2]) != first {; cut 0; }",
    );
}

#[test]
fn the_cards_of_a_forgotten_pile_do_not_share_a_side() {
    let deal = "deck 5; repeat any {; }; deal 2 piles face down; flip pile[2]; pickup";
    agrees(&format!("{deal}; assert face_up(deck) != [false, false, false, true, true]"));
}

#[test]
fn a_riffle_that_a_shuffle_has_undone_holds_no_cards() {
    let riffle = "take 1 to hand; riffle hand into deck";
    agrees(&format!(
        "deck [2D 3S 2H]; {riffle}; shuffle; {riffle}; put 3S on hand; reach value(deck[-1]) == 2"
    ));
}

#[test]
fn an_error_of_every_candidate_outranks_a_later_failure() {
    agrees(
        "deck 4; let a = deck[1]; find f in 1..3; either {; riffle; } or {; cut 9; }; \
         if deck[2] != a {; cut a; }",
    );
}

#[test]
fn equal_piles_are_sorted_in_the_order_of_the_shuffle() {
    let start = "deck [AS AH]; take 0 to a; take 0 to b; shuffle";
    let end = "take 1 to p; assert size(b) == 1";
    for sorted in [
        "if color(c) == red then a else b for c in deck",
        "p for c in deck for p in if color(c) == red then [a] else [b]",
    ] {
        agrees(&format!("{start}; choose p in sort([{sorted}])[1..1]; {end}"));
    }
}

#[test]
fn a_draw_that_lies_in_another_shuffle_is_not_taken_for_forgotten() {
    let mixed_apart =
        "deck 6; shuffle deck[1..5]; put deck[-2..-1] on hand; shuffle hand; choose k in 1..2";
    agrees(&format!("{mixed_apart}; odds [sum(value(deck)), value(hand[k])]"));
}

#[test]
fn a_value_that_fails_has_no_stand_in() {
    agrees("deck 4; shuffle; odds 6 / (value(deck[1]) - 2) mod 2");
    agrees("deck 4; shuffle; let n = value(deck[1]); cut n mod 2; odds n");
}

#[test]
fn a_lazy_face_is_looked_for_where_it_lies_now() {
    let start = "deck [AH 2H AS 2S]; shuffle deck[3..4]; let c = card(value(deck[3]), hearts)";
    agrees(&format!("{start}; let p = position(c); cut 2; odds [p, position(c)]"));
    let moved = "deal 2 piles; let p = pile_of(c); pickup; cut 1; deal 2 piles";
    agrees(&format!("{start}; {moved}; odds [p, pile_of(c)]"));
}

#[test]
fn paths_that_assume_different_sizes_do_not_merge() {
    agrees(
        "deck [AS 2S AH 2H AC 2C 3S]; take 2 to k; shuffle; take 2 to hand; \
         let v = count(value(c) > 1 for c in hand); take v from k to h; put h on k; \
         choose x in 1..2; deal value(deck[1]) - 1 to table; assert v >= 1",
    );
}

#[test]
fn a_path_through_a_diagram_may_draw_from_a_second_deck() {
    agrees(
        "deck [AS 2S 2H AH 3C]; take 2 to hand; shuffle hand; \
         take value(hand[-1]) to discard; let n = size(discard); \
         deck [AS 2S 2H AH 3C]; shuffle; deal value(deck[1]) to discard; \
         assert n != 1 or size(deck) != 3",
    );
}

#[test]
fn no_table_is_made_of_an_expression_that_divides_a_heap() {
    agrees(
        "deck [AS AH AC 2S 2H]; shuffle; for k in value(deck[1])..2 {; take 1 to hand; }; \
         assert (if size(hand) > 0 then size(hand) - value(hand[1]) else 0) != 0",
    );
    agrees(
        "deck [AS AH 2S 2H 3C]; shuffle; deal value(deck[1]) to discard; let n = position(AS); \
         assert [size(deck), n] != [3, 2]",
    );
}

#[test]
fn a_path_through_a_diagram_may_shuffle_again() {
    agrees(
        "deck [AH AC KD]; flip each deck[1]; shuffle keeping -2; shuffle; assert order identity",
    );
    agrees(
        "deck [AC, 2S, KD]; shuffle deck[-3..-1]; \
         if same(color(deck[2..-1])) or hearts in suit(deck[1..2]) {; flip deck[1..2]; shuffle; }; \
         assert face_up(deck) != [true, true, false]",
    );
}

#[test]
fn a_sample_gives_up_at_a_clue_in_an_open_place() {
    agrees("deck 4; find stack deck[-3..-1]; deduce deck from deck[2]");
}

#[test]
fn a_false_claim_of_the_best_hides_no_other() {
    agrees(
        "deck [AH KD AH]; let b = deck[-1]; riffle; decide d in deck[1..2] from value(deck[-1]); \
         choose k in 1..2; deduce k from if k == 1 then d else b; best average position(d) is 7",
    );
}

#[test]
fn the_listing_tells_apart_packs_that_differ_only_in_their_backs() {
    agrees(
        "deck [backed(AS, KH)] + backed([AS, joker], \"blue\"); shuffle; deck reversed(deck); \
         take 1 to hand; cut anywhere; odds sort(back(deck))",
    );
}
