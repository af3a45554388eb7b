//! Chance. A seed must give the same performance for good, so the generator and every use of it are
//! fixed here.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Prompt, Spectator};
use crate::diagnostic::Diagnostic;
use crate::machine::{Answer, Probability, Ways};

#[derive(Clone, Debug)]
pub(crate) struct Random(ChaCha8Rng);

/// A point in a seed's numbers from which a performance can be given again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bookmark {
    stream: u64,
    word: u64,
}

impl Random {
    pub(crate) fn seeded(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// One of a seed's independent streams.
    pub(crate) fn stream(mut self, stream: u64) -> Self {
        self.0.set_stream(stream);
        self
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        Bookmark { stream: self.0.get_stream(), word: self.0.get_word_pos() as u64 }
    }

    pub(crate) fn at(self, Bookmark { stream, word }: Bookmark) -> Self {
        let mut random = self.stream(stream);
        random.0.set_word_pos(word.into());
        random
    }

    pub(crate) fn pick(&mut self, ways: Ways) -> Answer {
        match ways {
            Ways::Even(ways) => Answer::Way(self.below(ways)),
            Ways::Orders(count) => Answer::Order(self.order(count as u32)),
            Ways::Interleavings { upper, lower } => {
                Answer::Order(self.interleaving(upper as u32, (upper + lower) as u32))
            }

            Ways::OverhandPacket(cards) => {
                let is_unbroken = |_: &usize| self.small_below(Probability::GAPS_TO_A_BREAK) > 0;
                Answer::Way((1..cards).take_while(is_unbroken).count() as u64)
            }
            Ways::Riffles(cards) => {
                let upper = self.heads(cards);
                Answer::Order(self.interleaving(upper, cards as u32))
            }
        }
    }

    fn below(&mut self, bound: u64) -> u64 {
        if let Ok(bound) = u32::try_from(bound) {
            return self.small_below(bound).into();
        }
        let mask = u64::MAX >> (bound - 1).leading_zeros();
        std::iter::repeat_with(|| self.0.next_u64() & mask)
            .find(|&number| number < bound)
            .unwrap_or(0)
    }

    /// Lemire's method: unbiased, and almost never a division.
    #[inline]
    fn small_below(&mut self, bound: u32) -> u32 {
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// Fisher and Yates, from the bottom up.
    fn order(&mut self, count: u32) -> Vec<u32> {
        let mut order: Vec<u32> = (0..count).collect();
        for last in (1..count).rev() {
            order.swap(last as usize, self.small_below(last + 1) as usize);
        }
        order
    }

    fn heads(&mut self, tosses: usize) -> u32 {
        (0..tosses).map(|_| self.small_below(2)).sum()
    }

    /// Each card falls from a part in proportion to what is left of it.
    fn interleaving(&mut self, upper: u32, count: u32) -> Vec<u32> {
        let mut parts = [0..upper, upper..count];
        let next = |left: u32| {
            let is_lower = self.small_below(left) as usize >= parts[0].len();
            parts[usize::from(is_lower)].next()
        };
        (1..=count).rev().filter_map(next).collect()
    }
}

impl Spectator for Random {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        Ok(self.pick(prompt.fork.ways))
    }
}
