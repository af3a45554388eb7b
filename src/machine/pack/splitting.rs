//! Splitting a riffle at one place into two smaller ones.

use super::revealing::Kind;
use super::{Knowledge, Pack, Riffle};
use crate::machine::Interrupt;

/// Above the place lie so many cards of each run, and the place holds the next of one of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub(super) upper: usize,
    pub(super) lower: usize,
    pub(super) takes_upper: bool,
}

impl Split {
    /// Of each run, down to and including the place.
    pub(super) fn used(self) -> (usize, usize) {
        (self.upper + usize::from(self.takes_upper), self.lower + usize::from(!self.takes_upper))
    }
}

impl Pack {
    pub(super) fn splitting(&self, riffle: u32, splits: impl Iterator<Item = Split>) -> Interrupt {
        let Riffle { upper, lower, .. } = &self.riffles[riffle as usize];
        let fits = |split: &Split| split.used().0 <= upper.len() && split.used().1 <= lower.len();
        self.fork(Kind::Split { riffle, splits: splits.filter(fits).collect() })
    }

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

impl Riffle {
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
