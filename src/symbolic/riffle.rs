//! A riffle whose interleaving is unknown, and how it splits at one place.
//!
//! Riffle A♠ 2♠ into A♥ 2♥ and ask for the second card. It is the 2♠ under the A♠, the A♥ under
//! the A♠, and so on: four ways. Given one, the cards above and the cards below are two smaller
//! riffles, independent and uniform. So a way's probability is a ratio of binomials.
//!
//! A riffle with all its cards in the upper run is *uncut*: where it was cut is unknown too, and
//! is the first thing to be revealed.

use dashu_int::UBig;

use super::pack::{Knowledge, Pack, Riffle};
use super::probability::{Probability, binomial};

/// For each place of a riffle, the member that lies there.
pub(super) type Order = Vec<usize>;

/// Above a gap lie so many cards of each run. The place below it may be split off too, and then
/// holds the next card of one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split {
    upper: usize,
    lower: usize,
    takes_upper: Option<bool>,
}

impl Split {
    /// How many cards of each run lie above the gap, or in the place that is split off.
    fn used(self) -> (usize, usize) {
        let takes = |is_upper| usize::from(self.takes_upper == Some(is_upper));
        (self.upper + takes(true), self.lower + takes(false))
    }
}

impl Riffle {
    pub(super) fn is_uncut(&self) -> bool {
        self.lower.is_empty()
    }

    /// The ways in which a place can be filled.
    pub(super) fn splits_at(&self, place: usize) -> Vec<Split> {
        let both = |upper| {
            [Some(true), Some(false)].map(|takes_upper| Split {
                upper,
                lower: place - upper,
                takes_upper,
            })
        };
        (0..=place).flat_map(both).filter(|&split| self.fits(split)).collect()
    }

    /// The ways in which the places above this one can be shared between the runs.
    pub(super) fn splits_above(&self, place: usize) -> Vec<Split> {
        let split = |upper| Split { upper, lower: place - upper, takes_upper: None };
        (0..=place).map(split).filter(|&split| self.fits(split)).collect()
    }

    /// The places to which one of its members can go.
    pub(super) fn splits_of(&self, member: usize) -> Vec<Split> {
        let split = |others: usize| match member.checked_sub(self.upper.len()) {
            None => Split { upper: member, lower: others, takes_upper: Some(true) },
            Some(index) => Split { upper: others, lower: index, takes_upper: Some(false) },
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

    /// That a member comes to lie at a place, which must be one that it can reach.
    pub(super) fn probability_of_move(&self, member: usize, place: usize) -> Probability {
        if !self.is_uncut() {
            let highest = member.checked_sub(self.upper.len()).unwrap_or(member);
            return self.probability(self.splits_of(member)[place - highest]);
        }
        // Each place takes from either run as a coin falls. A card of the upper run has just its
        // own forerunners from that run above it, and the coins below are free. The lower run is
        // the same, counted from the bottom.
        let last = self.len() - 1;
        let sinking = |from, to| match from <= to {
            true => binomial(to, from) << (last - to),
            false => UBig::ZERO,
        };
        let cases = sinking(member, place) + sinking(last - member, last - place);
        Probability::new(cases, UBig::ONE << self.len())
    }

    /// What lies at a place. With one run empty, nothing is unknown.
    fn place(&self, id: u32, place: u32) -> Knowledge {
        let slot = match (self.upper.is_empty(), self.lower.is_empty()) {
            (false, false) => return Knowledge::Riffled { riffle: id, place },
            (true, _) => self.lower[place as usize],
            (false, true) => self.upper[place as usize],
        };
        Knowledge::Same(slot)
    }

    fn drop_if_settled(&mut self) {
        if self.upper.is_empty() || self.lower.is_empty() {
            self.upper.clear();
            self.lower.clear();
        }
    }
}

impl Pack {
    /// Cuts an uncut riffle, so that the upper run has so many cards.
    pub(super) fn cut(&mut self, id: u32, upper: usize) {
        let riffle = &mut self.riffles[id as usize];
        riffle.lower = riffle.upper.split_off(upper);
        self.replace_places(id, |riffles, place| riffles[id as usize].place(id, place));
        self.riffles[id as usize].drop_if_settled();
    }

    pub(super) fn replace_places(&mut self, id: u32, new: impl Fn(&[Riffle], u32) -> Knowledge) {
        for knowledge in &mut self.cards {
            if let Knowledge::Riffled { riffle, place } = *knowledge
                && riffle == id
            {
                *knowledge = new(&self.riffles, place);
            }
        }
    }

    /// Lets the upper run lie above the lower.
    pub(super) fn unriffle(&mut self, id: u32) {
        let Riffle { upper, lower, .. } = &mut self.riffles[id as usize];
        upper.append(lower);
        let size = upper.len();
        self.cut(id, size);
    }

    /// Gives one riffle this order, and leaves the cards of any other as they were before it.
    pub(super) fn settle_riffles(&mut self, id: u32, order: &Order) {
        let riffle = &mut self.riffles[id as usize];
        let members = Vec::from_iter(riffle.members());
        (riffle.upper, riffle.lower) = (order.iter().map(|&it| members[it]).collect(), Vec::new());
        (0..self.riffles.len() as u32).for_each(|id| self.unriffle(id));
        self.riffles.clear();
    }

    /// Divides a riffle into the one above a place, any card that is split off, and the one below.
    pub(super) fn split(&mut self, id: u32, split: Split) {
        let below = &mut self.riffles[id as usize];
        let mut above = Riffle {
            upper: below.upper.drain(..split.used().0).collect(),
            lower: below.lower.drain(..split.used().1).collect(),
            ..*below
        };
        let there = split
            .takes_upper
            .and_then(|is_upper| if is_upper { above.upper.pop() } else { above.lower.pop() });
        let (here, above_id) = ((split.upper + split.lower) as u32, self.riffles.len() as u32);
        let below = here + u32::from(there.is_some());
        self.riffles.push(above);
        self.replace_places(id, |riffles, place| match there {
            _ if place < here => riffles[above_id as usize].place(above_id, place),
            Some(slot) if place == here => Knowledge::Same(slot),
            _ => riffles[id as usize].place(id, place - below),
        });
        [id, above_id].into_iter().for_each(|id| self.riffles[id as usize].drop_if_settled());
    }
}
