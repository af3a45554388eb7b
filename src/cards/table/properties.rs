//! No move makes, loses or doubles a card, and a move that is refused changes none.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CARDS: usize = 12;

#[derive(Clone, Debug)]
enum RandomMove {
    Cut(PileId, i64),
    Take(usize, PileId, PileId),
    Deal(usize, PileId, Vec<PileId>, Option<Side>),
    DealPiles(usize, usize, PileId, Option<Side>),
    Gather(Vec<usize>),
    Peirce,
    Put(Vec<usize>, PileId, usize),
    Flip(PileId, Vec<bool>),
    Faro(PileId, PileId, bool),
    LayOut(usize, usize, PileId, PileId),
}

fn moves() -> impl Strategy<Value = RandomMove> {
    let pile = || {
        prop_oneof![
            3 => Just(PileId::DECK),
            1 => Just(PileId::Named(1)),
            2 => (1..4u32).prop_map(PileId::Numbered),
        ]
    };
    let side = || prop::option::of(any::<bool>().prop_map(Side::known));
    let some_of =
        |all: Vec<usize>| prop::sample::subsequence(all.clone(), 0..=all.len()).prop_shuffle();
    prop_oneof![
        (pile(), -6..6i64).prop_map(|(pile, count)| RandomMove::Cut(pile, count)),
        (0..6usize, pile(), pile()).prop_map(|(count, from, to)| RandomMove::Take(count, from, to)),
        (0..6usize, pile(), prop::collection::vec(pile(), 0..3), side())
            .prop_map(|(n, from, to, side)| RandomMove::Deal(n, from, to, side)),
        (0..6usize, 0..=CARDS, pile(), side())
            .prop_map(|(piles, n, from, side)| RandomMove::DealPiles(piles, n, from, side)),
        some_of(vec![1, 2, 3]).prop_map(RandomMove::Gather),
        Just(RandomMove::Peirce),
        (some_of((0..CARDS).collect()), pile(), 0..=CARDS)
            .prop_map(|(cards, pile, gap)| RandomMove::Put(cards, pile, gap)),
        (pile(), prop::collection::vec(any::<bool>(), CARDS))
            .prop_map(|(pile, chosen)| RandomMove::Flip(pile, chosen)),
        (pile(), pile(), any::<bool>())
            .prop_map(|(from, into, leads)| RandomMove::Faro(from, into, leads)),
        (0..3usize, 0..3usize, pile(), pile())
            .prop_map(|(rows, columns, from, to)| RandomMove::LayOut(rows, columns, from, to)),
    ]
}

fn lying(table: &Table) -> Vec<(Place, Slot)> {
    let places = |(pile, cards): (PileId, &Pile)| {
        cards
            .cards
            .iter()
            .enumerate()
            .map(|(index, &slot)| (Place { pile, index }, slot))
            .collect::<Vec<_>>()
    };
    table.piles().flat_map(places).collect()
}

fn make(table: &mut Table, action: &RandomMove) -> Result<(), Obstacle> {
    match *action {
        RandomMove::Cut(pile, count) => table.cut(pile, count),
        RandomMove::Take(count, from, to) => table.take(count, from, to),
        RandomMove::Deal(count, from, ref to, side) => table.deal(count, from, to, side),
        RandomMove::DealPiles(piles, count, from, side) => {
            table.deal_piles(piles, count, from, side)
        }
        RandomMove::Gather(ref order) => table.can_gather(order).map(|()| table.gather(order)),
        RandomMove::Peirce => table.gather_by_peirce(),
        RandomMove::Put(ref cards, pile, gap) => {
            let all = lying(table);
            let places: Vec<Place> = cards.iter().map(|&card| all[card].0).collect();
            let staying = table.size_of_destination(pile)
                - places.iter().filter(|place| place.pile == pile).count();
            table.put(&places, pile, gap.min(staying))
        }
        RandomMove::Flip(pile, ref chosen) => {
            let indexes = (0..table.pile(pile)?.len()).filter(|&index| chosen[index]).collect();
            table.rearrange(&Packet { pile, indexes: Some(indexes) }, flip)
        }
        RandomMove::Faro(from, into, leads) => {
            let upper = table.join(from, into)?;
            table.rearrange(&Packet::whole(into), |slots| faro(slots, upper, leads))
        }
        RandomMove::LayOut(rows, columns, from, to) => {
            table.lay_out((rows * columns, columns), from, to, None)
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(52),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_move_conserves_the_cards(actions in prop::collection::vec(moves(), 1..40)) {
        let mut table = Table::with_named_piles(2);
        table.lay(CARDS);
        for action in &actions {
            let before = lying(&table);
            if make(&mut table, action).is_err() {
                prop_assert_eq!(lying(&table), before);
            }
            let mut cards: Vec<usize> =
                lying(&table).iter().map(|(_, slot)| slot.card().index()).collect();
            cards.sort_unstable();
            prop_assert_eq!(cards, (0..CARDS).collect::<Vec<_>>());
        }
    }
}
