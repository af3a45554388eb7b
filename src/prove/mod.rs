//! Every performance: the states that a routine can reach, as a graph, and what that graph shows.

mod assessment;
mod batch;
mod concrete;
mod coverage;
mod crew;
mod crib;
mod deduce;
mod endless;
mod explanation;
mod generous;
mod graph;
mod odds;
mod queue;
mod route;
mod sampler;
mod search;
mod stepper;
pub(crate) mod synthesis;
mod weights;
mod worker;

use std::cell::OnceCell;

pub(crate) use generous::prove_generously;
pub(crate) use synthesis::{check, run, sample};

use self::assessment::Assessment;
use self::search::{Ending, Exploration, Thoroughness};
use crate::abstraction::Abstraction;
use crate::base::budget::Budget;
use crate::compile::{EntryPoint, Outline, Pc, Program};
use crate::machine::{CaseSplit, Machine, Mode, Pick, Refinement, Wanted};
use crate::outcome::Proof;
use crate::script::Script;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) entry: EntryPoint,
    /// How many solutions of `find` to list at most.
    pub(crate) solutions: Option<usize>,
}

/// A routine, with an answer to each of its `find`s so far.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub(crate) script: &'a Script,
    pub(crate) entry: EntryPoint,
    pub(crate) outline: &'a Outline,
    pub(crate) plan: &'a [Pick],
    pub(crate) budget: &'a Budget,
}

impl<'a> Case<'a> {
    fn program(self) -> &'a Program {
        self.script.program()
    }

    pub(crate) fn machine(self, mode: Mode) -> Machine<'a> {
        Machine::new(self.script.executable(), self.entry, self.plan, mode, self.budget)
    }
}

/// Why a piece of work can't be finished.
#[derive(Debug)]
enum Setback {
    Halted,
    /// Each with where the routine's body stood.
    Forgot(Vec<(Refinement, Pc)>),
}

/// The verdict on a candidate of `find`, without the work of explaining it.
#[derive(Debug)]
pub(crate) enum Screening {
    Holds,
    /// `got_to` is where the routine's body stood.
    Broken {
        is_error: bool,
        got_to: Pc,
    },
    Wants(Wanted),
    Undecided(CaseSplit),
    Halted,
}

/// Checks a case whose plan is complete.
pub(crate) fn prove(case: Case, abstraction: &mut Abstraction) -> Proof {
    const WAYS_BEFORE_THE_SHORT_CUT: u64 = 300_000;
    let short_cut = OnceCell::new();
    learning(case, abstraction, |abstraction| {
        let goes_on = |ways| {
            ways < WAYS_BEFORE_THE_SHORT_CUT
                || short_cut.get_or_init(|| prove_generously(case)).is_none()
        };
        let exploration =
            Exploration::of(case, abstraction, Thoroughness::ShortestFailure, goes_on)?;
        if let Some(Some(proof)) = short_cut.get() {
            return Ok(proof.clone());
        }
        match Assessment::of(&exploration) {
            Ok(assessment) => exploration.explain(assessment),
            Err(Setback::Halted) => Ok(exploration.undecided()),
            Err(forgot) => Err(forgot),
        }
    })
    .unwrap_or_else(|| explanation::undecided(case, None))
}

pub(crate) fn screen(case: Case, abstraction: &mut Abstraction) -> Screening {
    learning(case, abstraction, |abstraction| {
        let mut exploration =
            Exploration::of(case, abstraction, Thoroughness::AnyFailure, |_| true)?;
        if let Some(wanted) = exploration.tally.wanted.take() {
            return Ok(Screening::Wants(wanted));
        }
        let assessment = Assessment::of(&exploration)?;
        let (is_error, got_to) = exploration.tally.trouble.unwrap_or((false, Pc::MAX));
        Ok(
            match (
                assessment.flaw,
                assessment.split.or(exploration.tally.split.map(|(_, split)| split)),
            ) {
                (Some(_), _) => Screening::Broken { is_error, got_to },
                (None, Some(split)) => Screening::Undecided(split),
                (None, None) if exploration.ending == Ending::Halted => Screening::Halted,
                (None, None) => Screening::Holds,
            },
        )
    })
    .unwrap_or(Screening::Halted)
}

/// Makes an attempt again and again, remembering more each time, until it asks for nothing that was forgotten.
fn learning<T>(
    case: Case,
    abstraction: &mut Abstraction,
    mut attempt: impl FnMut(&Abstraction) -> Result<T, Setback>,
) -> Option<T> {
    loop {
        match attempt(abstraction) {
            Ok(result) => return Some(result),
            Err(Setback::Halted) => return None,
            Err(Setback::Forgot(refinements)) => abstraction.learn(case.program(), refinements),
        }
    }
}
