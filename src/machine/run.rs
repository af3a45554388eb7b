//! The machine as a driver sees it: run, answer, and move it to another state.

use std::mem;
use std::ops::ControlFlow::{Break, Continue};

use fixedbitset::FixedBitSet;

use super::context::{Context, Executable, Mode};
use super::evaluate::Evaluator;
use super::event::{Event, Progress};
use super::fork::Answer;
use super::pickup_ends::PickupEnds;
use super::rule::Rule;
use super::state::State;
use super::value::Value;
use crate::base::budget::Budget;
use crate::base::fuel::Fuel;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::cards::table::{CardId, Packet, PileId};
use crate::compile::{EntryPoint, Operand, Pc, Program, Purpose, Register};
use crate::symbolic::{Counter, Knowledge, Loss, Pick, Refinement};

pub(crate) struct Machine<'a> {
    pub(crate) state: State,
    /// The asides up to this purpose are evaluated, and the others jumped over.
    pub(crate) evaluates: Purpose,
    /// The claims, mixes, `deck` statements and parts of an `all` that have been run.
    pub(crate) visited: FixedBitSet,
    /// The outermost `while` to have begun a round since this was cleared, with its depth of calls.
    pub(crate) outermost_round: Option<(usize, Pc)>,
    /// It stops with [`Event::Round`] on entering a long `for` or `repeat N`, and after each long
    /// run of rounds, so that performances can merge there.
    pub(crate) merges: bool,
    /// How many such runs there have been, whether or not it has stopped.
    pub(crate) long_runs: u64,
    pub(crate) pickup_ends: Option<PickupEnds>,
    /// The registers whose numbers may become tallies.
    pub(crate) counters: Vec<Counter>,
    pub(super) context: Context<'a>,
    /// The driver's answer to the fork at hand.
    pub(super) answer: Option<Answer>,
    /// The rounds of each kind of loop since the driver last had a say.
    pub(super) while_rounds: usize,
    pub(super) walk_rounds: usize,
    /// The latest aside, with its depth of calls.
    pub(super) aside: Option<(usize, Pc)>,
    pub(super) last_mixed: Packet,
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
            state: State::opening(
                program,
                executable.failing.unwrap_or(entry),
                executable.standard,
            ),
            evaluates: Purpose::Proof,
            visited: FixedBitSet::with_capacity(program.code.len()),
            outermost_round: None,
            merges: false,
            long_runs: 0,
            pickup_ends: None,
            counters: Vec::new(),
            context: Context::new(executable, plan, mode, budget),
            answer: None,
            while_rounds: 0,
            walk_rounds: 0,
            aside: None,
            last_mixed: Packet::whole(PileId::DECK),
        }
    }

    /// Sets what answers the `decide` statements.
    pub(crate) fn follow(&mut self, rule: &'a Rule) {
        self.context.rule = rule;
    }

    pub(crate) fn plan_mut(&mut self) -> &mut Vec<Pick> {
        self.context.inquirer.plan.to_mut()
    }

    /// Sets which reductions it may use. At first it has none.
    pub(crate) fn allow(&mut self, reductions: Mechanisms, tuning: &'a Tuning) {
        (self.context.inquirer.allowed, self.context.inquirer.tuning) = (reductions, tuning);
    }

    #[inline]
    pub(crate) fn fuel(&self) -> &Fuel<'a> {
        &self.context.inquirer.fuel
    }

    /// Runs until the driver is needed. Where it waits, its lazy values are in canonical form.
    #[inline]
    pub(crate) fn run(&mut self) -> Event {
        self.context.inquirer.defers = true;
        let event = self.until_needed(Self::execute_all).expect("only an event ends a run");
        self.context.inquirer.defers = false;
        let event = match *event {
            _ if self.context.mode == Mode::Plain => return *event,
            Event::Reveal(_) => Event::Unknown.into(),
            Event::Unknown
            | Event::Fork(_)
            | Event::Round
            | Event::Deduce(_)
            | Event::CaseSplit(_) => event,
            _ => return *event,
        };
        *self.until_needed(Self::simplify).unwrap_or(event)
    }

    /// Runs one instruction, unless the driver is needed first.
    pub(crate) fn step(&mut self) -> Option<Event> {
        self.until_needed(Self::execute_one).map(|event| *event)
    }

    /// Does some work, and takes each reveal that has one way, since no driver could add anything.
    fn until_needed(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Progress<()>,
    ) -> Option<Box<Event>> {
        loop {
            let event = match work(self) {
                Ok(Continue(())) => return None,
                Ok(Break(event)) => event,
                Err(fault) => Box::new(fault.into()),
            };
            let is_a_fork = matches!(&*event, Event::Reveal(it) if it.ways() > 1)
                || matches!(*event, Event::Unknown);
            let event = match is_a_fork.then(|| self.tabulate_region()) {
                Some(Ok(Continue(true))) => continue,
                Some(Ok(Break(other))) => other,
                _ => event,
            };

            if let Event::Refine(Refinement::Pile(loss)) = *event {
                return Some(Event::Refine(Refinement::Pile(self.widened(loss))).into());
            }
            match &*event {
                Event::Reveal(reveal) if reveal.ways() == 1 => {
                    self.state.reveal(reveal, 0);
                    match self.context.spend(self.state.references()) {
                        Ok(()) => continue,
                        Err(exhausted) => return Some(Box::new(exhausted.into())),
                    }
                }
                Event::Fork(_) | Event::Unknown | Event::Reveal(_) | Event::Round | Event::End => {
                    (self.while_rounds, self.walk_rounds) = (0, 0);
                }
                _ => {}
            }
            return Some(event);
        }
    }

    /// A question about one of the cards at the end of a pile will be followed by others, about the
    /// rest of the pile or of the cards that have been taken from it.
    fn widened(&self, loss: Loss) -> Loss {
        let (instruction, pack) = (self.instruction(), &self.state.pack);
        if instruction.reads().into_iter().any(|it| self.read(it).holds_piles()) {
            return loss.whole();
        }
        let held = self.eval().held_cards();
        held.ones().map(|card| pack.knowledge(CardId::new(card))).fold(loss, |loss, it| match it {
            Knowledge::Forgotten(other) => loss.widened_by(other),
            _ => loss,
        })
    }

    /// Answers the fork that the machine stands at.
    pub(crate) fn answer(&mut self, answer: Answer) {
        self.answer = Some(answer);
    }

    /// Goes past the `deduce` that the machine stands at.
    pub(crate) fn pass(&mut self) {
        self.state.pc += 1;
    }

    /// Makes the machine stand at the state that `restore` leaves.
    #[inline]
    pub(crate) fn resume(&mut self, restore: impl FnOnce(&mut State, &Program)) {
        restore(&mut self.state, self.context.program);
        (self.while_rounds, self.walk_rounds) = (0, 0);
    }

    /// See [`State::copy_what_is_live`].
    #[inline]
    pub(crate) fn resume_from(&mut self, state: &State) {
        self.resume(|own, program| own.copy_what_is_live(state, program));
    }

    #[inline]
    pub(crate) fn save_in(&self, state: &mut State) {
        state.copy_what_is_live(&self.state, self.context.program);
    }

    /// Makes the machine stand at a state that is not needed again.
    #[inline]
    pub(crate) fn resume_by_taking(&mut self, state: &mut State) {
        self.resume(|own, _| mem::swap(own, state));
    }

    pub(crate) fn program(&self) -> &'a Program {
        self.context.program
    }

    #[inline(always)]
    pub(crate) fn read(&self, operand: Operand) -> &Value {
        self.eval().read(operand)
    }

    #[inline(always)]
    pub(super) fn register(&mut self, register: Register) -> &mut Value {
        &mut self.state.registers[self.state.base + register as usize]
    }

    #[inline(always)]
    pub(super) fn eval(&self) -> Evaluator<'_> {
        Evaluator { state: &self.state, context: &self.context }
    }
}
