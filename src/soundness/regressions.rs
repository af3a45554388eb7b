//! Scripts that a proof once got wrong, or that aim at a corner which random ones seldom reach.

use super::oracle::{Budget, truths};
use super::{judge, load};

fn agrees(text: &str) {
    let script = load(&text.replace("; ", "\n"));
    let truths = truths(&script, Budget(100_000)).expect("the script is small");
    assert_eq!(judge(&script, &truths).err(), None);
}

#[test]
fn an_open_place_of_a_stack_may_turn_out_to_be_a_literal() {
    agrees("deck [AS 2S 3S]; find stack; choose k in 1..2; deduce k from if k == 1 then AS else deck[1]");
    agrees("deck [AS 2S 3S]; find stack; choose k in 1..2; deduce if k == 1 then 2S else deck[1] from 0");
}

#[test]
fn real_orders_are_found_for_mixes_within_mixes() {
    agrees("deck [AH 3S 2H]; shuffle; shuffle deck[1..3]; assert color(deck) != [red, red, black]");
    agrees("deck 4; flip deck[1..2]; shuffle; put 4 on discard; shuffle; reach face_up(deck) == [true, true, false]");
}
