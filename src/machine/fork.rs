//! Free choices.

use super::value::nth_order;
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
    /// Only that cut, from 0 cards to all; the interleaving is left unknown.
    BinomialCut(usize),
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
        match self.ways {
            Ways::Even(ways) => ways,
            Ways::BinomialCut(cards) => cards as u64 + 1,
            Ways::OverhandPacket(cards) => cards as u64,
            Ways::Orders(_) | Ways::Interleavings { .. } | Ways::Riffles(_) => u64::MAX,
        }
    }

    /// How many ways there are, if a spectator picks one by its number.
    pub(crate) fn numbered_ways(self) -> Option<u64> {
        matches!(self.ways, Ways::Even(_) | Ways::OverhandPacket(_)).then(|| self.listed_ways())
    }

    /// One of the listed ways.
    #[inline]
    pub(crate) fn way(self, way: u64) -> Answer {
        match self.ways {
            Ways::Orders(count) => {
                Answer::Order(nth_order(count, way).into_iter().map(|from| from as u32).collect())
            }
            _ => Answer::Way(way),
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
            Ways::Even(_) | Ways::BinomialCut(_) | Ways::OverhandPacket(_) => false,
        }
    }
}
