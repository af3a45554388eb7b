//! Small packs whose odds can be worked out on paper.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use dashu_ratio::RBig;

use super::sum::Linear;
use super::*;
use crate::base::budget::Budget;
use crate::base::tuning::Mechanisms;
use crate::cards::Face;
use crate::cards::table::{Packet, PileId, Table};

struct Bench {
    attributes: Attributes,
    pack: Pack,
    table: Table,
    value: AttributeId,
}

impl Bench {
    /// These cards, shuffled, or with `upper` riffled.
    fn mixed(cards: &str, upper: Option<usize>) -> Self {
        Self::pooled(cards, upper, None)
    }

    fn pooled(cards: &str, upper: Option<usize>, loss: Option<Loss>) -> Self {
        let faces: Vec<_> = cards.split(' ').map(|card| Face::parse(card).unwrap()).collect();
        let (attributes, mut pack) = (Attributes::default(), Pack::default());
        let (mut table, identity) = (Table::with_named_piles(1), attributes.faces(&faces, &[]));
        table.lay(faces.len());
        pack.lay(&faces, Some(identity));
        let deck = Packet::whole(PileId::DECK);
        table.rearrange(&deck, |slots| pack.pool(slots, upper, loss)).unwrap();
        let value = attributes.map(identity, |face| match face {
            Plain::Face(face) => Some(Plain::Number(face.value())),
            _ => None,
        });
        Self { value: value.values.unwrap(), attributes, pack, table }
    }

    /// The values of the top cards.
    fn top(&self, count: usize) -> Vec<Term> {
        let slots = self.table.named[0].cards.iter().take(count);
        slots.map(|&slot| Term { slot, attribute: self.value }).collect()
    }

    fn inquirer<'a>(&'a self, budget: &'a Budget) -> Inquirer<'a> {
        let mut inquirer = Inquirer::new(&self.attributes, &[], budget);
        inquirer.allowed = Mechanisms::REDUCTIONS;
        inquirer
    }

    fn sum_of_top(&self, count: usize) -> Sum {
        Linear { terms: self.top(count), ..Linear::default() }.into()
    }

    /// Takes every way of every reveal. Gives the odds of each answer, and the number of leaves.
    fn odds<T: Ord + ToString>(
        &self,
        look: impl Fn(&Inquirer, &Pack) -> Lookup<T>,
    ) -> (String, usize) {
        let budget = Budget::default();
        let inquirer = self.inquirer(&budget);
        let (mut odds, mut leaves) = (BTreeMap::<T, RBig>::new(), 0);
        let mut pending = vec![(self.pack.clone(), self.table.clone(), RBig::ONE)];
        while let Some((pack, table, chance)) = pending.pop() {
            match look(&inquirer, &pack) {
                Continue(answer) => {
                    *odds.entry(answer).or_default() += chance;
                    leaves += 1;
                }
                Break(Question::Reveal(reveal)) => {
                    for way in 0..reveal.ways() {
                        let chance = &chance * reveal.probability(way, &pack).fraction();
                        let (mut pack, mut table) = (pack.clone(), table.clone());
                        reveal.apply(way, &mut pack, &mut table);
                        pending.push((pack, table, chance));
                    }
                }
                Break(other) => panic!("nothing is forgotten or sought, but it asks {other:?}"),
            }
        }
        let told = odds.iter().map(|(answer, chance)| format!("{}: {chance}", answer.to_string()));
        (told.collect::<Vec<_>>().join(", "), leaves)
    }
}

#[test]
fn a_draw_forks_once_for_each_answer() {
    let bench = Bench::mixed("AS AH AC 2S", None);
    let odds = bench.odds(|it, pack| it.value(pack, bench.top(1)[0]).map_continue(Plain::clone));
    assert_eq!(odds, ("1: 3/4, 2: 1/4".to_owned(), 2));
}

#[test]
fn a_later_question_is_conditioned_on_an_earlier_one() {
    let (bench, spade) = (Bench::mixed("AS AH 2S 2H", None), Face::parse("AS").unwrap());
    let top = bench.top(2);
    let (odds, _) = bench.odds(|it, pack| {
        let first = it.value(pack, top[0])?;
        Continue(format!("{first} {}", it.has_face(pack, top[1].card(), spade)?))
    });
    assert_eq!(odds, "1 false: 5/12, 1 true: 1/12, 2 false: 1/3, 2 true: 1/6");
}

#[test]
fn a_place_in_a_riffle_has_the_odds_of_its_interleavings() {
    let bench = Bench::mixed("AS 2S 3S 4S", Some(2));
    let (odds, _) =
        bench.odds(|it, pack| it.value(pack, bench.top(2)[1]).map_continue(Plain::clone));
    assert_eq!(odds, "1: 1/3, 2: 1/6, 3: 1/3, 4: 1/6");
}

#[test]
fn a_whole_pool_adds_up_without_a_fork() {
    for upper in [None, Some(2)] {
        let bench = Bench::mixed("AS 2S 3S 4S KS", upper);
        let odds = bench.odds(|it, pack| it.total(pack, &bench.sum_of_top(5)));
        assert_eq!(odds, ("23: 1".to_owned(), 1));
    }
}

#[test]
fn a_hand_forks_on_counts_and_not_on_orders() {
    let bench = Bench::mixed("AS AH AC AD 2S 2H 2C 2D", None);
    let odds = bench.odds(|it, pack| it.total(pack, &bench.sum_of_top(4)));
    assert_eq!(odds, ("4: 1/70, 5: 8/35, 6: 18/35, 7: 8/35, 8: 1/70".to_owned(), 5));
}

#[test]
fn bounds_settle_a_comparison_without_a_fork() {
    let bench = Bench::mixed("AS AH 2S 5S KS", None);
    let at_least = |least| {
        let judge = move |range: std::ops::RangeInclusive<i64>| {
            (*range.start() >= least || *range.end() < least).then_some(*range.start() >= least)
        };
        bench.odds(|it, pack| it.decide(pack, &bench.sum_of_top(3).linear, judge))
    };
    assert_eq!(at_least(4), ("true: 1".to_owned(), 1));
    assert_eq!(at_least(5).0, "false: 1/10, true: 9/10");
}

#[test]
fn the_lowest_card_of_a_hand_leaves_the_others_unknown() {
    let bench = Bench::mixed("AS 2S 3S 4S 5S 6S", None);
    let odds = bench.odds(|it, pack| {
        let settled = it.extremes(pack, &bench.top(3), &[], (1, Extreme::Least))?;
        Continue(settled.into_iter().map(|(_, value)| value.clone()).min().unwrap())
    });
    assert_eq!(odds, ("1: 1/2, 2: 3/10, 3: 3/20, 4: 1/20".to_owned(), 4));
}

#[test]
fn a_bag_adds_up_but_will_not_say_what_is_on_top() {
    let loss = Loss { pile: 0, at: 7 };
    let bench = Bench::pooled("AS 2S 3S", None, Some(loss));
    assert_eq!(bench.odds(|it, pack| it.total(pack, &bench.sum_of_top(3))).0, "6: 1");
    let budget = Budget::default();
    let inquirer = bench.inquirer(&budget);
    let asked = inquirer.value(&bench.pack, bench.top(1)[0]);
    assert!(matches!(asked, Break(Question::Refine(it)) if *it == Refinement::Order(loss)));
}

#[test]
fn a_table_tells_where_it_is_undefined() {
    let bench = Bench::mixed("AS 2S 3S", None);
    let table = bench
        .attributes
        .map(bench.value, |it| 6i64.checked_div(it.number()? - 2).map(Plain::Number));
    let gap = Term { attribute: table.gaps.unwrap(), ..bench.top(1)[0] };
    let (odds, _) = bench.odds(|it, pack| it.value(pack, gap).map_continue(Plain::clone));
    assert_eq!(odds, "false: 2/3, true: 1/3");
}
