//! Guessing which cards a pass through the pack is done with.
//!
//! After `shuffle`, a loop that flips each red card has 2⁴⁰ states by the fortieth card. With the
//! cards that it has passed in one bag, only the number of reds is left to tell states apart.
//!
//! While its pass goes on, such a bag is *open*, and takes in each card that is looked at. After
//! that it is *closed*, and the next pass reads it as it would a shuffled pack.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::cards::table::{Pile, Place, Slot, Table};
use crate::compile::Program;
use crate::machine::State;
use crate::symbolic::{Knowledge, Loss, Pack};

/// No refinement restores these bags' orders, so their [`Loss`] is put to another use. Its `pile`
/// says whether the bag is open, and then `at` is the number of the pass that fills it.
const OPEN: u32 = 0;
const CLOSED: Loss = Loss { pile: 1, at: u32::MAX };

/// Places whose cards are to go into a bag.
pub(super) struct Passed {
    pub(super) places: Vec<Place>,
    pub(super) loss: Loss,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unread,
    /// It has been looked at, if only in part, and is in no bag yet.
    Read,
    InOpenBag,
    /// Its bag is open, but the pass is over.
    LeftOpen,
}

impl Passed {
    pub(super) fn whole(table: &Table) -> Self {
        let places = table
            .piles()
            .flat_map(|(pile, cards)| (0..cards.len()).map(move |index| Place { pile, index }));
        Self { places: places.collect(), loss: CLOSED }
    }

    pub(super) fn runs(state: &State, program: &Program) -> Vec<Self> {
        if !state.pack.has_pools() {
            return Vec::new();
        }
        let mut current = Pass::of(state, program);
        // A loop within another is a pass of its own if it has read whole piles.
        if program.follows_a_loop(state.pc) {
            let pass = current.number.take();
            let is_half_read = |(_, pile): (_, &Pile)| {
                let has = |status| pile.cards.iter().any(|&slot| current.status(slot) == status);
                has(Status::Unread) && (has(Status::LeftOpen) || has(Status::Read))
            };
            current.number = pass.filter(|_| state.table.piles().any(is_half_read));
        }
        let statuses = |(id, pile): (_, &Pile)| {
            (id, pile.cards.iter().map(|&slot| current.status(slot)).collect_vec())
        };
        let piles = state.table.piles().map(statuses).collect_vec();
        let goes_on = piles.iter().any(|(_, statuses)| statuses.contains(&Status::Unread));
        let open = current.number.filter(|_| goes_on).map(|at| Loss { pile: OPEN, at });

        let mut runs = Vec::new();
        for &(pile, ref statuses) in &piles {
            let is_unread = |index: usize| statuses.get(index) == Some(&Status::Unread);
            // The script may not be done with the card that it looked at last.
            let is_latest = |index: usize| {
                statuses[index] == Status::Read
                    && (is_unread(index + 1) || index.checked_sub(1).is_some_and(is_unread))
            };
            let chunks = (0..statuses.len()).chunk_by(|&index| is_unread(index));
            for (_, run) in chunks.into_iter().filter(|&(is_unread, _)| !is_unread) {
                let mut places = run.map(|index| Place { pile, index }).collect_vec();
                let is_over = places.iter().any(|it| statuses[it.index] == Status::LeftOpen);
                places.retain(|it| is_over || !is_latest(it.index));
                let loss = if is_over { Some(CLOSED) } else { open };
                runs.extend(loss.map(|loss| Self { places, loss }));
            }
        }
        runs
    }
}

/// The pass through the pack that a state is in.
struct Pass<'a> {
    pack: &'a Pack,
    /// A number for the outermost loop under way and the calls that lead to it.
    number: Option<u32>,
    /// The urns that other urns draw from. A question about a draw makes these.
    inner_urns: FixedBitSet,
    held: FixedBitSet,
}

impl<'a> Pass<'a> {
    fn of(state: &'a State, program: &Program) -> Self {
        let pack = &state.pack;
        let mut inner_urns = FixedBitSet::with_capacity(pack.urns.len());
        for entry in pack.urns.iter().flat_map(|urn| &urn.entries) {
            if let Knowledge::Drawn { urn } = pack.knowledge_of(entry.member) {
                inner_urns.insert(urn as usize);
            }
        }
        let held = state.held_cards(program);
        let pass = state.call_stack().enumerate().find_map(|(depth, pc)| {
            let end = program.loops_around(pc).last()?.end;
            Some(state.call_stack().take(depth).fold(end, u32::wrapping_add))
        });
        Self { pack, number: pass, inner_urns, held }
    }

    fn status(&self, slot: Slot) -> Status {
        let urn = match self.pack.knowledge(slot.card()) {
            Knowledge::Drawn { urn } if !self.inner_urns.contains(urn as usize) => urn,
            Knowledge::Riffled { .. } => return Status::Unread,
            _ => return Status::Read,
        };
        let urn = &self.pack.urns[urn as usize];
        let mut members = urn.entries.iter().map(|entry| self.pack.knowledge_of(entry.member));
        match urn.loss {
            // If a variable holds a draw, a new pass of the same loop has begun to read the bag.
            Some(Loss { pile: OPEN, at })
                if Some(at) == self.number && !self.held.contains(slot.card().index()) =>
            {
                Status::InOpenBag
            }
            Some(Loss { pile: OPEN, .. }) => Status::LeftOpen,
            // The last cards of a pass are read without a fork once all that are left answer alike.
            _ if self.number.is_none() && members.all_equal() => Status::Read,
            _ => Status::Unread,
        }
    }
}
