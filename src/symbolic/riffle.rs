//! A riffle whose interleaving is unknown, and how it splits at one place.
//!
//! Riffle A♠ 2♠ into A♥ 2♥ and ask for the second card. It is the 2♠ under the A♠, the A♥ under
//! the A♠, and so on: four ways. Given one, the cards above and the cards below are two smaller
//! riffles, independent and uniform. So a way's probability is a ratio of binomials.

use super::pack::{Knowledge, Pack, Riffle};
use super::probability::{Probability, binomial};

/// Above the place lie so many cards of each run, and the place holds the next of one of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    upper: usize,
    lower: usize,
    takes_upper: bool,
}

impl Split {
    /// Of each run, down to and including the place.
    fn used(self) -> (usize, usize) {
        (self.upper + usize::from(self.takes_upper), self.lower + usize::from(!self.takes_upper))
    }
}

impl Riffle {
    /// The ways in which a place can be filled.
    pub(super) fn splits_at(&self, place: usize) -> Vec<Split> {
        let both = |upper| {
            [true, false].map(|takes_upper| Split { upper, lower: place - upper, takes_upper })
        };
        (0..=place).flat_map(both).filter(|&split| self.fits(split)).collect()
    }

    /// The places to which one of its members can go.
    pub(super) fn splits_of(&self, member: usize) -> Vec<Split> {
        let split = |others: usize| match member.checked_sub(self.upper.len()) {
            None => Split { upper: member, lower: others, takes_upper: true },
            Some(index) => Split { upper: others, lower: index, takes_upper: false },
        };
        (0..=self.len()).map(split).filter(|&split| self.fits(split)).collect()
    }

    fn fits(&self, split: Split) -> bool {
        split.used().0 <= self.upper.len() && split.used().1 <= self.lower.len()
    }

    pub(super) fn probability(&self, split: Split) -> Probability {
        let interleavings = |upper, lower| binomial(upper + lower, upper);
        let ((upper, lower), used) = ((self.upper.len(), self.lower.len()), split.used());
        let (above, below) = (
            interleavings(split.upper, split.lower),
            interleavings(upper - used.0, lower - used.1),
        );
        Probability::new(above * below, interleavings(upper, lower))
    }

    /// What lies at a place. With one run empty, nothing is unknown.
    fn place(&self, id: u32, place: u32) -> Knowledge {
        let slot = match (self.upper.is_empty(), self.lower.is_empty()) {
            (false, false) => return Knowledge::Riffled { riffle: id, place },
            (true, _) => self.lower[place as usize],
            (false, true) => self.upper[place as usize],
        };
        Knowledge::Same { card: slot.card(), side: slot.side() }
    }

    fn drop_if_settled(&mut self) {
        if self.upper.is_empty() || self.lower.is_empty() {
            self.upper.clear();
            self.lower.clear();
        }
    }
}

impl Pack {
    /// Divides a riffle into the one above a place, the card there, and the one below.
    pub(super) fn split(&mut self, id: u32, split: Split) {
        let below = &mut self.riffles[id as usize];
        let mut above = Riffle {
            upper: below.upper.drain(..split.used().0).collect(),
            lower: below.lower.drain(..split.used().1).collect(),
            depth: below.depth,
        };
        let there = if split.takes_upper { above.upper.pop() } else { above.lower.pop() };
        let (here, above_id) = ((split.upper + split.lower) as u32, self.riffles.len() as u32);
        self.riffles.push(above);
        for knowledge in &mut self.cards {
            *knowledge = match *knowledge {
                Knowledge::Riffled { riffle, place } if riffle == id && place < here => {
                    self.riffles[above_id as usize].place(above_id, place)
                }
                Knowledge::Riffled { riffle, place } if riffle == id && place > here => {
                    self.riffles[id as usize].place(id, place - here - 1)
                }
                Knowledge::Riffled { riffle, .. }
                    if riffle == id
                        && let Some(slot) = there =>
                {
                    Knowledge::Same { card: slot.card(), side: slot.side() }
                }
                other => other,
            };
        }
        [id, above_id].into_iter().for_each(|id| self.riffles[id as usize].drop_if_settled());
    }
}
