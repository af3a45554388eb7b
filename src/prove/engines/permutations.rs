//! Reading what the choices of a routine do to the cards, by running them on known ones.
//!
//! The survey follows every free choice, but takes two states for the same if they differ only in
//! where the cards lie. That leaves a small graph, with a permutation on each edge. For
//! `repeat any { either { faro in } or { faro out } }` it has two nodes.
//!
//! Each edge is read with one order of the cards, and might do otherwise with another. So it is
//! only a guess, until whoever relies on it has shown that it looks at no card.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::engine::Turn;
use crate::abstraction::{Abstraction, Encoder, LoopInvariant};
use crate::cards::table::{CardId, PileId, Side, Slot, Table};
use crate::compile::Pc;
use crate::machine::{Event, Fork, Machine, Mode, State};
use crate::prove::explore::{Visits, run_to_a_fork};
use crate::prove::query::{Attempt, Query, Stop, require};

/// For each place on the table, the place that its card came from, and whether it was turned over.
pub(super) type Permutation = Box<[(usize, bool)]>;

/// A fork's call stack, and the piles that hold cards there with their sizes.
pub(super) type ForkSite = (Vec<Pc>, Vec<(PileId, usize)>);

/// Whether states are told apart by which places are face up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    Ignored,
    Kept,
}

/// A free choice, with the first state that came to it.
pub(super) struct ChoiceNode {
    pub(super) state: State,
    pub(super) fork: Fork,
    /// One for each way, unless the survey has stopped short.
    pub(super) ways: Vec<Passage>,
}

/// From one choice to the next, or to the end.
pub(super) struct Passage {
    /// The index of the next choice. There is no permutation if another number of cards was laid.
    pub(super) to: Option<(usize, Option<Permutation>)>,
    pub(super) mixes: bool,
    pub(super) passes_a_reach: bool,
}

pub(super) struct Survey<'a> {
    query: Query<'a>,
    sides: Sides,
    most_ways: u64,
    machine: Machine<'a>,
    encoder: Encoder,
    total: Abstraction,
    /// The first is the routine's first choice.
    pub(super) nodes: IndexMap<Vec<u8>, ChoiceNode, FxBuildHasher>,
    /// The nodes whose ways are yet to be taken, keyed by how many came to their site before them.
    /// So neither a wide choice nor a long loop uses up all the work.
    pending: BinaryHeap<Reverse<(usize, usize)>>,
    arrivals: FxHashMap<ForkSite, usize>,
    visits: Visits,
}

impl<'a> Survey<'a> {
    pub(super) fn new(query: Query<'a>, sides: Sides, most_ways: u64) -> Self {
        let machine = query.machine(Mode::Plain);
        machine.fuel().allow(query.tuning.survey);
        Self {
            query,
            sides,
            most_ways,
            machine,
            encoder: Encoder::default(),
            total: Abstraction::total(),
            nodes: IndexMap::default(),
            pending: BinaryHeap::new(),
            arrivals: FxHashMap::default(),
            visits: Visits::default(),
        }
    }

    /// Gives whether it is over, because it is complete or has used up its own allowance.
    pub(super) fn advance(&mut self, turn: Turn) -> Attempt<bool> {
        let before = self.machine.fuel().spent();
        let surveyed = self.survey(before.saturating_add(turn.left()));
        turn.fuel.charge(self.machine.fuel().spent() - before);
        if let Err(Stop::Exhausted) = surveyed { Ok(true) } else { surveyed }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.nodes.values().all(|node| node.ways.len() as u64 == node.fork.listed_ways())
    }

    pub(super) fn visits(&self) -> Visits {
        Visits { instructions: self.machine.visited.clone(), ..self.visits.clone() }
    }

    fn survey(&mut self, until: u64) -> Attempt<bool> {
        if self.nodes.is_empty() {
            require(!self.follow(&[])?.passes_a_reach, "no choice comes before the goal")?;
        }
        while self.machine.fuel().spent() < until
            && let Some(Reverse((_, index))) = self.pending.pop()
        {
            let ChoiceNode { ref state, fork, .. } = self.nodes[index];
            let (state, before) = (state.clone(), slots(&state.table).collect_vec());
            for way in 0..fork.listed_ways().min(self.most_ways) {
                self.machine.resume_from(&state);
                self.machine.answer(fork.way(way));
                let passage = self.follow(&before)?;
                self.nodes[index].ways.push(passage);
            }
        }
        Ok(self.pending.is_empty())
    }

    /// Runs to the next free choice. A mix leaves the cards as they are, which is one of its ways.
    fn follow(&mut self, before: &[Slot]) -> Attempt<Passage> {
        let mut passage = Passage { to: None, mixes: false, passes_a_reach: false };
        loop {
            self.machine.fuel().spend(64 + 4 * self.machine.laid())?;
            let passed = |_: &Machine, it| passage.passes_a_reach |= matches!(it, Event::Reach(_));
            match run_to_a_fork(&mut self.machine, passed) {
                Event::End => return Ok(passage),
                Event::Fork(fork) if fork.is_choice() => {
                    let is_small = self.machine.laid() <= self.query.tuning.surveyed_cards;
                    require(is_small, "there are too many cards")?;
                    let moved = permutation(before, &self.machine.state.table);
                    return Ok(Passage { to: Some((self.arrive(fork), moved)), ..passage });
                }
                Event::Fork(mix) => {
                    passage.mixes = true;
                    self.machine.answer(mix.way(0));
                }
                Event::Fault(_) | Event::Refuted => {
                    return Err(Stop::GaveUp("a performance fails"));
                }
                other => return Err(Stop::at(other, &self.machine)),
            }
        }
    }

    fn arrive(&mut self, fork: Fork) -> usize {
        let (state, mut key) = (&self.machine.state, Vec::new());
        let mut sorted = state.clone();
        let places = sorted.table.piles_mut().flat_map(|pile| &mut pile.cards);
        for (index, slot) in places.enumerate() {
            let side = if self.sides == Sides::Kept { slot.side() } else { Side::DOWN };
            *slot = Slot::new(CardId::new(index), side);
        }
        self.encoder.encode(&sorted, self.query.program(), &self.total, &mut key);
        let entry = self.nodes.entry(key);
        let index = entry.index();
        entry.or_insert_with(|| {
            let earlier = self.arrivals.entry(site(state)).or_default();
            self.pending.push(Reverse((*earlier, index)));
            *earlier += 1;
            self.visits.note_fork(state.pc, fork);
            ChoiceNode { state: state.clone(), fork, ways: Vec::new() }
        });
        index
    }
}

pub(super) fn site(state: &State) -> ForkSite {
    (state.call_stack().collect(), LoopInvariant::shape_of(&state.table).collect())
}

pub(super) fn slots(table: &Table) -> impl Iterator<Item = Slot> {
    table.piles().flat_map(|(_, pile)| pile.cards.iter().copied())
}

/// `None` unless the table has the same cards as before.
pub(super) fn permutation(before: &[Slot], table: &Table) -> Option<Permutation> {
    let places: FxHashMap<_, _> = before.iter().map(|slot| slot.card()).zip(0..).collect();
    let origin = |slot: Slot| {
        let place: usize = *places.get(&slot.card())?;
        Some((place, before[place].side() != slot.side()))
    };
    slots(table).map(origin).collect::<Option<Permutation>>().filter(|it| it.len() == before.len())
}
