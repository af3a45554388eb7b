//! Free choices.

use super::counting::{binomial, factorial, nth_combination, nth_order};
use crate::outcome::ChoiceKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fork {
    pub(crate) kind: ChoiceKind,
    pub(crate) ways: Ways,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ways {
    /// So many, equally likely.
    Even(u64),
    /// Every order of so many things.
    Orders(usize),
    /// Every interleaving of the top `upper` cards with the `lower` ones beneath them.
    Interleavings { upper: usize, lower: usize },
    /// A binomial cut of so many cards, and then any interleaving.
    Riffles(usize),
    /// The size, from 1, of an overhand shuffle's next packet, where so many cards are left.
    OverhandPacket(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// From 0.
    Way(u64),
    /// For each place, from 0, the place that its card or pile comes from.
    Order(Vec<u32>),
}

impl Fork {
    /// How many ways a proof must take. Orders beyond counting are more than any proof gets
    /// through.
    pub(crate) fn listed_ways(self) -> u64 {
        let ways = match self.ways {
            Ways::Even(ways) => Some(ways),
            Ways::OverhandPacket(cards) => Some(cards as u64),
            Ways::Orders(count) => factorial(count),
            Ways::Interleavings { upper, lower } => binomial(upper + lower, upper),
            Ways::Riffles(cards) => 1_u64.checked_shl(cards as u32),
        };
        ways.unwrap_or(u64::MAX)
    }

    /// How many ways there are, if a spectator picks one by its number.
    pub(crate) fn numbered_ways(self) -> Option<u64> {
        matches!(self.ways, Ways::Even(_) | Ways::OverhandPacket(_)).then(|| self.listed_ways())
    }

    /// One of the listed ways.
    #[inline]
    pub(crate) fn way(self, way: u64) -> Answer {
        match self.ways {
            Ways::Even(_) | Ways::OverhandPacket(_) => Answer::Way(way),
            Ways::Orders(count) => {
                Answer::Order(nth_order(count, way).into_iter().map(|from| from as u32).collect())
            }
            Ways::Interleavings { upper, lower } => {
                let (cards, total) = (upper + lower, self.listed_ways());
                interleaving(cards, &nth_combination(cards, upper, total, way))
            }
            // Each bit says from which part one place is filled.
            Ways::Riffles(cards) => {
                let is_upper = |&place: &usize| way.checked_shr(place as u32).unwrap_or(0) & 1 == 0;
                interleaving(cards, &Vec::from_iter((0..cards).filter(is_upper)))
            }
        }
    }

    /// Whether it counts when counterexamples are compared.
    pub(crate) fn is_choice(self) -> bool {
        !matches!(self.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle)
    }

    /// Whether an answer from outside is one of the ways.
    pub(crate) fn allows(self, answer: &Answer) -> bool {
        let order = match answer {
            Answer::Way(way) => return self.numbered_ways().is_some_and(|ways| *way < ways),
            Answer::Order(order) => order,
        };
        let interleaves = |upper: usize| {
            let part =
                |is_upper| order.iter().filter(move |&&from| ((from as usize) < upper) == is_upper);
            part(true).is_sorted() && part(false).is_sorted()
        };
        let is_order_of = |count: usize| {
            let mut sorted = order.clone();
            sorted.sort_unstable();
            sorted.into_iter().eq(0..count as u32)
        };
        match self.ways {
            Ways::Orders(count) => is_order_of(count),
            Ways::Interleavings { upper, lower } => {
                is_order_of(upper + lower) && interleaves(upper)
            }
            Ways::Riffles(cards) => {
                let first_of_the_lower =
                    order.iter().zip(0..).find(|&(&from, place)| from != place);
                is_order_of(cards)
                    && first_of_the_lower.is_none_or(|(&from, _)| interleaves(from as usize))
            }
            Ways::Even(_) | Ways::OverhandPacket(_) => false,
        }
    }
}

/// The top cards go to these places, and the others to the rest.
fn interleaving(cards: usize, upper_places: &[usize]) -> Answer {
    let mut order = Vec::from_iter(upper_places.len() as u32..cards as u32);
    upper_places.iter().zip(0..).for_each(|(&place, card)| order.insert(place, card));
    Answer::Order(order)
}
