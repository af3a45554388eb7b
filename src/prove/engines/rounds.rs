//! Finding out what the rounds of each loop do to the cards, by running them on known ones.
//!
//! The survey follows every free choice, but takes two states for the same if they differ only in
//! where the cards lie. That leaves few. Whenever two ways meet within a loop, the difference
//! between their tables is a rearrangement that the loop can make. What is found is only a guess,
//! since a round may do otherwise with other cards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::twist::{self, Rearrangement};
use crate::abstraction::{Abstraction, Encoder, LoopInvariant};
use crate::cards::table::{PileId, Slot, Table};
use crate::compile::{Pc, Program};
use crate::machine::{Answer, Event, Fork, Machine, Mode, State, Ways};
use crate::prove::case::{Case, STEPS_PER_WORK, Work};
use crate::prove::explore::work_of;

/// The survey stops after so much, and makes do with what it has found.
const MOST_WORK: Work = 30_000;
/// The survey takes no more of one fork's ways.
const MOST_WAYS: u64 = 256;
/// `twist` takes time that is cubic in the number of cards.
const MOST_CARDS: usize = 512;

/// The calls that lead to a loop, and then its last instruction.
type LoopId = Vec<Pc>;
/// A fork's position, and the shape of the table there.
type Site = (Vec<Pc>, Vec<(PileId, usize)>);

pub(super) struct Survey<'a> {
    machine: Machine<'a>,
    /// Forgets all faces, so that states which differ only in where the cards lie have one key.
    blind: Abstraction,
    encoder: Encoder,
    nodes: IndexMap<Vec<u8>, Node, FxBuildHasher>,
    /// The nodes whose ways are yet to be taken, keyed by how many came to their site before them.
    /// So neither a wide choice nor a long loop uses up all the work.
    pending: BinaryHeap<Reverse<(usize, usize)>>,
    visits: FxHashMap<Site, usize>,
    /// The first fork of each loop, which counts as where its rounds begin.
    beginnings: FxHashMap<LoopId, Vec<Pc>>,
    /// The rearrangements of the loop that begins at each site, or `None` if it mixes.
    loops: IndexMap<Site, Option<IndexSet<Rearrangement, FxBuildHasher>>, FxBuildHasher>,
    steps: u64,
    ways_work: Work,
}

/// A performance that stands at a free choice.
#[derive(Clone)]
struct Node {
    state: State,
    fork: Fork,
    round: Option<Round>,
}

/// The round that is under way.
#[derive(Clone)]
struct Round {
    of: LoopId,
    /// An index into `loops`.
    site: usize,
    /// The table when it began.
    slots: Vec<Slot>,
}

/// Some real performance fails or is unfinished, so there is no proof to look for.
pub(super) struct Hopeless;

impl<'a> Survey<'a> {
    pub(super) fn new(case: Case<'a>) -> Self {
        let (encoder, nodes, pending, visits, beginnings, loops) = Default::default();
        Self {
            machine: case.machine(Mode::Plain),
            blind: Abstraction::blank(),
            encoder,
            nodes,
            pending,
            visits,
            beginnings,
            loops,
            steps: 0,
            ways_work: 0,
        }
    }

    pub(super) fn work(&self) -> Work {
        self.ways_work + self.steps / STEPS_PER_WORK
    }

    /// Goes on for about so much work, and gives whether it has finished.
    pub(super) fn advance(&mut self, work: Work) -> Result<bool, Hopeless> {
        let enough = self.work().saturating_add(work).min(MOST_WORK);
        if self.steps == 0 {
            self.follow(None)?;
        }
        while self.work() < enough
            && let Some(Reverse((_, index))) = self.pending.pop()
        {
            let Node { state, fork, round } = self.nodes[index].clone();
            for way in 0..fork.listed_ways().min(MOST_WAYS) {
                self.machine.resume_from(&state);
                self.machine.answer(fork.way(way));
                self.follow(round.as_ref())?;
            }
        }
        Ok(self.pending.is_empty() || self.work() >= MOST_WORK)
    }

    /// The guessed invariants, less those in which no two places share a bag.
    pub(super) fn invariants(&self) -> Vec<LoopInvariant> {
        let invariant = |((position, shape), moves): (&Site, &Option<IndexSet<_, _>>)| {
            let size = shape.iter().map(|(_, size)| size).sum();
            let places = twist::solve(size, moves.as_ref()?.iter())?;
            let has_a_bag = places.iter().enumerate().any(|(place, &(bag, _))| bag < place);
            has_a_bag.then(|| LoopInvariant {
                position: position.clone(),
                shape: shape.clone(),
                places,
            })
        };
        self.loops.iter().filter_map(invariant).collect()
    }

    /// Runs to the next free choice. A mix leaves the cards as they are, which is one of its ways.
    fn follow(&mut self, round: Option<&Round>) -> Result<(), Hopeless> {
        while self.work() < MOST_WORK {
            self.steps += 1;
            match self.machine.step() {
                _ if self.machine.laid() > MOST_CARDS => return Err(Hopeless),
                None | Some(Event::Round) => {}
                Some(Event::End) => break,
                Some(Event::Fork(fork)) if fork.is_choice() => {
                    self.arrive(fork, round);
                    break;
                }
                Some(Event::Fork(fork)) => {
                    let here = loop_under_way(&self.machine.state, self.machine.program());
                    if let Some(round) = round.filter(|round| here.as_ref() == Some(&round.of)) {
                        self.loops[round.site] = None;
                        break;
                    }
                    self.machine.answer(unmixed(fork));
                }
                Some(_) => return Err(Hopeless),
            }
        }
        Ok(())
    }

    /// Stores the state at a choice. If it ends a round, or meets a state of another way through
    /// the round, records the rearrangement between the two.
    fn arrive(&mut self, fork: Fork, round: Option<&Round>) {
        let (state, program) = (&self.machine.state, self.machine.program());
        let here = loop_under_way(state, program);
        let site: Site =
            (state.position().collect(), LoopInvariant::shape_of(&state.table).collect());
        let round = round.filter(|round| here.as_ref() == Some(&round.of));
        let new_round = here.and_then(|of| {
            let beginning = self.beginnings.entry(of.clone()).or_insert_with(|| site.0.clone());
            (*beginning == site.0).then(|| {
                let entry = self.loops.entry(site.clone());
                let site = entry.index();
                entry.or_insert_with(|| Some(IndexSet::default()));
                Round { of, site, slots: slots(&state.table).collect() }
            })
        });

        let mut key = Vec::new();
        self.encoder.encode(state, program, &self.blind, &mut key);
        self.ways_work += 2 + work_of(&key);
        let met = self.nodes.get(&key);
        let other = match (&new_round, met) {
            (Some(new), _) => Some((new, &state.table)),
            (None, Some(met)) => met.round.as_ref().map(|round| (round, &met.state.table)),
            (None, None) => None,
        };
        if let (Some(round), Some((other, other_table))) = (round, other)
            && round.site == other.site
            && let Some(moves) = &mut self.loops[round.site]
        {
            moves.extend(difference(round.origins(&state.table), other.origins(other_table)));
        }
        if met.is_none() {
            let visits = self.visits.entry(site).or_default();
            self.pending.push(Reverse((*visits, self.nodes.len())));
            *visits += 1;
            let round = new_round.or_else(|| round.cloned());
            self.nodes.insert(key, Node { state: state.clone(), fork, round });
        }
    }
}

impl Round {
    /// For each place, where its card lay when the round began, and whether it has been turned
    /// since. `None` if other cards have been laid.
    fn origins(&self, table: &Table) -> Option<Vec<(usize, bool)>> {
        let mut by_card = vec![None; self.slots.len()];
        for (place, slot) in self.slots.iter().enumerate() {
            *by_card.get_mut(slot.card().index())? = Some((place, slot.side()));
        }
        let origin = |slot: Slot| {
            let (place, side) = (*by_card.get(slot.card().index())?)?;
            Some((place, side != slot.side()))
        };
        slots(table).map(origin).collect::<Option<Vec<_>>>().filter(|it| it.len() == by_card.len())
    }
}

/// The rearrangement before a round that makes one way of it end as the other does.
fn difference(
    one: Option<Vec<(usize, bool)>>,
    other: Option<Vec<(usize, bool)>>,
) -> Option<Rearrangement> {
    let (one, other) = (one?, other?);
    let mut moved = vec![(0, false); one.len()];
    for ((old, is_turned), (new, is_other_turned)) in one.into_iter().zip(other) {
        moved[old] = (new, is_turned != is_other_turned);
    }
    Some(moved.into())
}

pub(super) fn slots(table: &Table) -> impl Iterator<Item = Slot> {
    table.piles().flat_map(|(_, pile)| pile.cards.iter().copied())
}

/// The outermost `while` or `repeat any` under way, or else the outermost loop of any kind.
fn loop_under_way(state: &State, program: &Program) -> Option<LoopId> {
    let loops = state.position().enumerate().flat_map(|(depth, pc)| {
        program.loops_around(pc).map(move |around| (!around.open_ended, depth, Reverse(around.end)))
    });
    let (_, depth, Reverse(end)) = loops.min()?;
    Some(state.position().take(depth).chain([end]).collect())
}

fn unmixed(fork: Fork) -> Answer {
    let cards = match fork.ways {
        Ways::Orders(cards) | Ways::Riffles(cards) => cards,
        Ways::Interleavings { upper, lower } => upper + lower,
        _ => return fork.way(0),
    };
    Answer::Order((0..cards as u32).collect())
}
