//! Symbolic execution of routines that deal by the values of unseen cards, such as the heaps that
//! are counted up to thirteen. [`Stretches`] tells how sizes stay lazy.
//!
//! The search is depth-first, and every path must come to the routine's end. Some paths are
//! impossible, so a failure means nothing, and the engine then gives up.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashSet;

use super::engine::{Engine, Share, Shared, TurnResult};
use crate::abstraction::{Abstraction, Encoder};
use crate::base::reductions::Reductions;
use crate::compile::Instruction;
use crate::machine::{Event, Fork, Machine, Mode, Reveal, State, Ways};
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, STEPS_PER_WORK, Work};
use crate::prove::claims::coverage;
use crate::prove::explore::Forks;
use crate::symbolic::{Obstruction, Question, Stretches, Sum};

const MOST_WORK: Work = 4_000_000;
/// A path that forks more often is probably going round a loop.
const DEEPEST: usize = 1024;
/// A path may take so many steps before it makes its first stretch.
const STEPS_TO_A_STRETCH: u64 = 20_000;

pub(super) struct LazySizes<'a> {
    case: Case<'a>,
    search: Option<Box<PathSearch<'a>>>,
    stats: Stats,
}

struct PathSearch<'a> {
    machine: Machine<'a>,
    stretches: Stretches,
    /// The forks on the path at hand that have ways left.
    open: Vec<OpenFork>,
    /// The states at the forks that come before any stretch or assumption, which may be met many
    /// times.
    seen: FxHashSet<Vec<u8>>,
    forks: Forks,
    steps: u64,
    ways: u64,
    has_stretched: bool,
    is_finished: bool,
}

struct OpenFork {
    state: State,
    stretches: Stretches,
    branching: Branching,
    taken: u64,
}

enum Branching {
    Choice(Fork),
    Reveal(Reveal),
    Sign([Sum; 2]),
}

impl<'a> LazySizes<'a> {
    pub(super) fn new(case: Case<'a>) -> Self {
        Self { case, search: None, stats: Stats::default() }
    }

    /// `None` where it gives up.
    fn search(&mut self, work: Work, shared: &Shared) -> Option<TurnResult> {
        let (case, claims) = (self.case, &self.case.outline.claims);
        let suits = case.outline.shuffles
            && has_a_varying_count(case)
            && case.reductions.contains(Reductions::LAZY_SIZES)
            && claims.keys().all(|&claim| case.kind_of(claim).is_of_one_performance());
        let search = self.search.get_or_insert_with(|| PathSearch::new(case).into());
        let advanced = suits.then(|| search.advance(search.steps + work * STEPS_PER_WORK));
        self.stats.ways = search.ways;
        self.stats.work = search.steps / STEPS_PER_WORK;
        advanced.flatten().filter(|()| self.stats.work < MOST_WORK)?;
        let visited = &search.machine.visited;
        if !search.is_finished || shared.awaits_a_warning(case, visited) {
            return Some(TurnResult::NeedsMoreWork);
        }
        self.stats.reductions = search.machine.reductions_used() | Reductions::LAZY_SIZES;
        let coverage = coverage(case, visited, &search.forks);
        // The exact search gives the warning for a claim that is never reached.
        let are_reached = claims.values().all(|&(pc, _)| visited.contains(pc as usize));
        are_reached.then(|| TurnResult::Holds(Proof { coverage, ..Proof::new(Verdict::Proved) }))
    }
}

/// Only such a `take` or `deal` can make a stretch.
fn has_a_varying_count(case: Case) -> bool {
    case.outline.instructions.iter().any(|&(pc, _)| match case.program().instruction(pc) {
        Instruction::Move(action) => action.has_a_varying_count(),
        _ => false,
    })
}

impl Engine for LazySizes<'_> {
    fn name(&self) -> &'static str {
        "lazy-sizes"
    }

    fn advance(&mut self, work: Work, shared: &mut Shared) -> TurnResult {
        self.search(work, shared).unwrap_or_else(|| {
            self.search = None;
            TurnResult::GivesUp
        })
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    /// It fails on its first path for most routines that it doesn't suit.
    fn share(&self) -> Share {
        Share::most_if(
            self.search.as_ref().is_some_and(|search| search.has_stretched && !search.is_finished),
        )
    }
}

impl<'a> PathSearch<'a> {
    fn new(case: Case<'a>) -> Self {
        let (stretches, open, seen, forks, steps, ways, has_stretched, is_finished) =
            Default::default();
        // That reduction counts slots, and a stretch is one slot for many draws.
        let reductions = case.reductions - Reductions::FIRST_TWINS;
        let machine = Case { reductions, ..case }.machine(Mode::Lazy);
        Self { machine, stretches, open, seen, forks, steps, ways, has_stretched, is_finished }
    }

    fn advance(&mut self, until: u64) -> Option<()> {
        while self.steps < until && !self.is_finished {
            self.steps += 1;
            self.has_stretched |= !self.stretches.has_no_stretch();
            let branching = match self.machine.step_with(&mut self.stretches) {
                Continue(None | Some(Event::Round)) => continue,
                Continue(Some(Event::End)) if self.has_stretched => None,
                Continue(Some(Event::Fork(fork))) => {
                    self.is_new_at(fork).then_some(Branching::Choice(fork))
                }
                Continue(Some(Event::Reveal(reveal)))
                | Break(Obstruction::Question(Question::Reveal(reveal))) => {
                    Some(Branching::Reveal(reveal))
                }
                Break(Obstruction::Sign(sum)) => Some(Branching::Sign(
                    self.machine.signs_of(sum, &mut self.stretches).continue_value()?,
                )),
                _ => return None,
            };
            if let Some(branching) = branching {
                let (state, stretches) = (self.machine.state.clone(), self.stretches.clone());
                self.open.push(OpenFork { state, stretches, branching, taken: 0 });
            }
            self.take_next_way();
            if self.open.len() > DEEPEST {
                return None;
            }
        }
        (self.has_stretched || self.steps < STEPS_TO_A_STRETCH).then_some(())
    }

    /// Within an open-ended loop a state that comes again may be a cycle, which proves nothing.
    fn is_new_at(&mut self, fork: Fork) -> bool {
        let (state, program) = (&self.machine.state, self.machine.program());
        let listed = if let Ways::Even(ways) = fork.ways { Some(ways) } else { None };
        let (_, usual) = self.forks.entry(state.pc()).or_insert((fork.kind, listed));
        *usual = usual.filter(|_| *usual == listed);
        let mut loops = state.position().flat_map(|pc| program.loops_around(pc));
        if !self.stretches.adds_nothing() || loops.any(|around| around.open_ended) {
            return true;
        }
        let mut key = Vec::new();
        Encoder::default().encode(state, program, &Abstraction::total(), &mut key);
        self.seen.insert(key)
    }

    fn take_next_way(&mut self) {
        let ways = |fork: &OpenFork| match &fork.branching {
            Branching::Choice(fork) => fork.listed_ways(),
            Branching::Reveal(reveal) => reveal.ways() as u64,
            Branching::Sign(_) => 2,
        };
        while self.open.pop_if(|fork| fork.taken == ways(fork)).is_some() {}
        let Some(OpenFork { state, stretches, branching, taken }) = self.open.last_mut() else {
            self.is_finished = true;
            return;
        };
        self.machine.resume_from(state);
        self.stretches.clone_from(stretches);
        match branching {
            Branching::Choice(fork) => self.machine.answer(fork.way(*taken)),
            Branching::Reveal(reveal) => self.machine.state.reveal(reveal, *taken as usize),
            Branching::Sign(facts) => self.stretches.assume(facts[*taken as usize].clone()),
        }
        (*taken, self.ways) = (*taken + 1, self.ways + 1);
        // Its urns have an entry for every card, so a large pack makes each way costly.
        self.steps += STEPS_PER_WORK * (1 + self.machine.laid() as u64 / 64);
    }
}
