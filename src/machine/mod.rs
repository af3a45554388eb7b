//! The one evaluator. It runs a state until something needs a driver: a fork, a claim, output, or the end.

mod blame;
mod calls;
mod constants;
mod evaluate;
mod event;
mod execute;
mod fault;
mod fork;
mod formula;
mod inspect;
mod moves;
pub(crate) mod pack;
mod plan;
#[cfg(test)]
mod portrait;
pub(crate) mod state;
pub(crate) mod value;

use std::cell::{Cell, RefCell};

use fixedbitset::FixedBitSet;

pub(crate) use blame::{blame, halted};
pub(crate) use constants::Executable;
pub(crate) use event::Event;
use event::Interrupt;
pub(crate) use fault::Fault;
pub(crate) use fork::{Answer, Fork, Ways};
pub(crate) use pack::{Probability, Refinement, Reveal};
pub(crate) use plan::{CaseSplit, PartialStack, Pick, Wanted};
pub(crate) use state::State;
pub(crate) use value::{Plain, Value};

use crate::base::budget::Budget;
use crate::base::reductions::Reductions;
use crate::cards::table::{Packet, PileId};
use crate::compile::{EntryPoint, Operand, Pc, Program, Purpose, Register};

/// What becomes of a shuffle or a riffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// It is a fork like any other, and every card is always known.
    Plain,
    /// It makes unknown cards, which are looked at only as far as the script asks.
    Lazy,
    /// As `Lazy`, and it keeps a record from which real orders can be made.
    Traced,
}

pub(crate) struct Machine<'a> {
    pub(crate) state: State,
    /// The asides up to this purpose are evaluated, and the others jumped over.
    pub(crate) evaluates: Purpose,
    /// The claims, mixes and `deck` statements that have been run.
    pub(crate) visited: FixedBitSet,
    /// The outermost `while` to have begun a round since this was cleared, with its depth of calls.
    pub(crate) outermost_round: Option<(usize, Pc)>,
    /// The reductions that it may use.
    pub(crate) reductions: Reductions,
    used: Cell<Reductions>,
    executable: &'a Executable,
    program: &'a Program,
    constants: &'a [Value],
    plan: &'a [Pick],
    budget: &'a Budget,
    mode: Mode,
    answer: Option<Answer>,
    /// Within [`Self::run`].
    is_running: bool,
    /// Rounds of `while` since the driver last had a say.
    rounds: usize,
    /// The latest aside, with its depth of calls.
    aside: Option<(usize, Pc)>,
    last_mixed: Packet,
    finder: RefCell<evaluate::Finder>,
}

impl<'a> Machine<'a> {
    /// A machine at the start of a performance. `plan` answers the `find` statements.
    pub(crate) fn new(
        executable: &'a Executable,
        entry: EntryPoint,
        plan: &'a [Pick],
        mode: Mode,
        budget: &'a Budget,
    ) -> Self {
        let program = &executable.program;
        Self {
            state: State::opening(program, executable.failing.unwrap_or(entry)),
            evaluates: Purpose::Proof,
            visited: FixedBitSet::with_capacity(program.code.len()),
            outermost_round: None,
            reductions: if mode == Mode::Plain { Reductions::empty() } else { Reductions::all() },
            used: Cell::default(),
            executable,
            program,
            constants: &executable.constants,
            plan,
            budget,
            mode,
            answer: None,
            is_running: false,
            rounds: 0,
            aside: None,
            last_mixed: Packet::whole(PileId::DECK),
            finder: RefCell::default(),
        }
    }

    /// Runs until the driver is needed.
    pub(crate) fn run(&mut self) -> Event {
        self.is_running = true;
        loop {
            let Err(interrupt) = self.execute_all();
            if let Some(event) = self.pass_on(*interrupt) {
                self.is_running = false;
                return event;
            }
        }
    }

    /// Runs one instruction, unless the driver is needed first.
    pub(crate) fn step(&mut self) -> Option<Event> {
        loop {
            let interrupt = self.execute_one().err()?;
            if let Some(event) = self.pass_on(*interrupt) {
                return Some(event);
            }
        }
    }

    /// Answers the fork that the machine stands at.
    pub(crate) fn answer(&mut self, answer: Answer) {
        self.answer = Some(answer);
    }

    /// Goes past the `deduce` that the machine stands at.
    pub(crate) fn pass(&mut self) {
        self.state.pc += 1;
    }

    /// Settles a question that has only one answer, since no driver could add anything.
    fn pass_on(&mut self, event: Event) -> Option<Event> {
        match &event {
            Event::Reveal(reveal) if reveal.ways() == 1 => {
                self.state.reveal(reveal, 0);
                return None;
            }
            Event::Fork(_) | Event::Unknown | Event::Reveal(_) | Event::Round | Event::End => {
                self.rounds = 0
            }
            _ => {}
        }
        Some(event)
    }

    /// Those of its reductions that have come into play.
    pub(crate) fn reductions_used(&self) -> Reductions {
        self.used.get() & self.reductions
    }

    pub(crate) fn program(&self) -> &'a Program {
        self.program
    }

    pub(crate) fn forget_rounds(&mut self) {
        self.rounds = 0;
    }

    /// Makes the machine stand somewhere else.
    #[inline]
    pub(crate) fn resume_from(&mut self, state: &State) {
        self.state.clone_from(state);
        self.rounds = 0;
    }

    /// The same, for a proof. See [`State::copy_what_is_live`].
    #[inline]
    pub(crate) fn resume_proof_from(&mut self, state: &State) {
        self.state.copy_what_is_live(state, self.program);
        self.rounds = 0;
    }

    #[inline]
    pub(crate) fn save_proof_in(&self, state: &mut State) {
        state.copy_what_is_live(&self.state, self.program);
    }

    /// Makes the machine stand at a state that is not needed again.
    #[inline]
    pub(crate) fn resume_by_taking(&mut self, state: &mut State) {
        std::mem::swap(&mut self.state, state);
        self.rounds = 0;
    }

    #[inline(always)]
    pub(crate) fn read(&self, operand: Operand) -> &Value {
        match operand {
            Operand::Register(register) => {
                &self.state.registers[self.state.base + register as usize]
            }
            Operand::Constant(index) => &self.constants[index as usize],
        }
    }

    #[inline(always)]
    fn register(&mut self, register: Register) -> &mut Value {
        &mut self.state.registers[self.state.base + register as usize]
    }

    #[inline]
    fn may_go_on(&self) -> Result<(), Interrupt> {
        if self.budget.exhausted().is_some() { Err(Event::Exhausted.into()) } else { Ok(()) }
    }
}
