//! Taking every way of the fork that a machine stands at, each as far as the next fork.

use std::ops::Range;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::log::InstructionLog;
use crate::abstraction::Abstraction;
use crate::base::budget::Budget;
use crate::compile::{Instruction, Pc};
use crate::machine::{Event, Fork, Machine, Mode, Probability, Reveal, State, Ways};
use crate::outcome::ChoiceKind;
use crate::prove::case::Case;

/// One way from a fork.
#[derive(Clone, Debug)]
pub(in crate::prove) struct Transition {
    /// How many choices it makes.
    pub(in crate::prove) choices: u32,
    /// `None` unless the stepper weighs.
    pub(super) chance: Option<Probability>,
}

/// The forks that have been met, each with its number of ways if that has always been the same.
pub(in crate::prove) type Forks = FxHashMap<Pc, (ChoiceKind, Option<u64>)>;

/// Is told of each milestone on a transition, and then of the event that ends it.
pub(in crate::prove) trait Visit: FnMut(&Machine, &Transition, Event) {}

impl<F: FnMut(&Machine, &Transition, Event)> Visit for F {}

pub(in crate::prove) struct Stepper<'a> {
    pub(in crate::prove) machine: Machine<'a>,
    pub(super) weighs: bool,
    /// Takes both choices in one transition where a machine [`repeats_either`].
    pub(super) runs_on: bool,
    /// See [`State::reveal_and_put_back`].
    pub(super) puts_back: bool,
    pub(super) forks: Forks,
    pub(super) ways_taken: u64,
    pub(super) reveals_taken: u64,
    /// If there is a limit, the instructions that it may still run. It is halted after the last.
    pub(super) steps_left: Option<u64>,
    /// Kept only under such a limit.
    pub(super) log: InstructionLog,
    budget: &'a Budget,
    /// The states at the forks that are being taken.
    saved: [State; 2],
}

impl<'a> Stepper<'a> {
    pub(in crate::prove) fn new(case: Case<'a>, mode: Mode) -> Self {
        Self {
            machine: case.machine(mode),
            weighs: false,
            runs_on: false,
            puts_back: false,
            forks: Forks::default(),
            ways_taken: 0,
            reveals_taken: 0,
            steps_left: None,
            log: InstructionLog::default(),
            budget: case.budget,
            saved: Default::default(),
        }
    }

    /// One that takes the ways as a search with this abstraction does.
    pub(super) fn searching(case: Case<'a>, abstraction: &Abstraction) -> Self {
        let mut stepper = Self {
            weighs: case.weighs(),
            runs_on: true,
            puts_back: abstraction.puts_back,
            ..Self::new(case, Mode::Lazy)
        };
        abstraction.set_modes(&mut stepper.machine);
        stepper
    }

    /// Makes the machine stand at a stored state.
    #[inline]
    pub(in crate::prove) fn stand_at(&mut self, key: &[u8], abstraction: &Abstraction) {
        abstraction.decode(key, &mut self.machine);
    }

    /// Runs from the start of the routine to its first fork.
    pub(in crate::prove) fn begin(&mut self, visit: &mut impl Visit) {
        self.follow(&self.certain(), visit);
    }

    /// Of a choice, takes only the given ways, and gives how many there are.
    pub(in crate::prove) fn each_way(
        &mut self,
        ways: Range<u64>,
        visit: &mut impl Visit,
    ) -> Option<u64> {
        let certain = self.certain();
        match self.machine.step() {
            Some(Event::Fork(fork)) if fork.is_choice() => {
                self.choose(fork, ways, 0, visit);
                return Some(fork.listed_ways());
            }
            Some(Event::Fork(fork)) => self.choose(fork, 0..u64::MAX, 0, visit),
            Some(Event::Reveal(reveal)) => self.reveal(&reveal, visit),
            Some(Event::Deduce(_)) => {
                self.machine.pass();
                self.follow(&certain, visit);
            }
            Some(event) if !is_milestone(&event) => visit(&self.machine, &certain, event),
            milestone => {
                milestone.into_iter().for_each(|event| visit(&self.machine, &certain, event));
                self.follow(&certain, visit);
            }
        }
        None
    }

    fn certain(&self) -> Transition {
        Transition { choices: 0, chance: self.weighs.then_some(Probability::CERTAIN) }
    }

    fn choose(
        &mut self,
        fork: Fork,
        ways: Range<u64>,
        earlier_choices: u32,
        visit: &mut impl Visit,
    ) {
        let listed = if let Ways::Even(ways) = fork.ways { Some(ways) } else { None };
        let (_, usual) = self.forks.entry(self.machine.state.pc()).or_insert((fork.kind, listed));
        *usual = usual.filter(|_| *usual == listed);

        let (ways, level) =
            (ways.start..ways.end.min(fork.listed_ways()), earlier_choices as usize);
        for way in ways.clone() {
            let transition = Transition {
                choices: earlier_choices + u32::from(fork.is_choice()),
                chance: self.weighs.then(|| chance(fork, way)),
            };
            if self.is_halted() {
                return visit(&self.machine, &transition, Event::Exhausted);
            }
            self.return_to_fork(level, way, &ways);
            self.machine.answer(fork.way(way));
            match self.either_within(way) {
                // There are no odds after a `repeat any`, so its own chance can be left out.
                Some(either) => self.choose(either, 0..u64::MAX, transition.choices, visit),
                None => self.follow(&transition, visit),
            }
        }
    }

    fn either_within(&mut self, way: u64) -> Option<Fork> {
        if !(self.runs_on && way == 1 && repeats_either(&self.machine)) {
            return None;
        }
        self.machine.step();
        let Instruction::Either { branches, .. } = self.machine.instruction() else { return None };
        Some(Fork { kind: ChoiceKind::Either, ways: Ways::Even(branches.len() as u64) })
    }

    fn reveal(&mut self, reveal: &Reveal, visit: &mut impl Visit) {
        let ways = 0..reveal.ways() as u64;
        for way in ways.clone() {
            if self.is_halted() {
                return visit(&self.machine, &self.certain(), Event::Exhausted);
            }
            self.return_to_fork(0, way, &ways);
            let chance =
                self.weighs.then(|| reveal.probability(way as usize, &self.machine.state.pack));
            self.reveals_taken += 1;
            let take = if self.puts_back { State::reveal_and_put_back } else { State::reveal };
            take(&mut self.machine.state, reveal, way as usize);
            self.follow(&Transition { choices: 0, chance }, visit);
        }
    }

    #[inline]
    fn return_to_fork(&mut self, level: usize, way: u64, ways: &Range<u64>) {
        let saved = &mut self.saved[level];
        match (way == ways.start, way + 1 == ways.end) {
            (true, true) => {}
            (true, false) => self.machine.save_proof_in(saved),
            (false, false) => self.machine.resume_proof_from(saved),
            (false, true) => self.machine.resume_by_taking(saved),
        }
    }

    fn follow(&mut self, transition: &Transition, visit: &mut impl Visit) {
        self.ways_taken += 1;
        loop {
            let event = match self.steps_left {
                None => self.machine.run(),
                Some(_) => self.run_within_limit(),
            };
            let goes_on = is_milestone(&event);
            visit(&self.machine, transition, event);
            if !goes_on {
                return;
            }
        }
    }

    #[cold]
    fn run_within_limit(&mut self) -> Event {
        while let Some(left @ 1..) = &mut self.steps_left {
            *left -= 1;
            self.log.note(&self.machine);
            if let Some(event) = self.machine.step() {
                return self.machine.wait_at(event);
            }
        }
        Event::Exhausted
    }

    /// Pays for one more way, which copies and encodes a state.
    #[inline]
    fn is_halted(&self) -> bool {
        self.budget.spend(self.machine.laid()).is_some() || self.steps_left == Some(0)
    }
}

/// Whether the machine stands at a `repeat any` whose round opens with an `either`. No other way
/// leads to that second fork, so storing it could merge nothing.
pub(super) fn repeats_either(machine: &Machine) -> bool {
    matches!(
        machine.instructions_ahead(),
        [Instruction::Again { .. }, Instruction::Either { .. }, ..]
    )
}

/// Whether the machine stands at the head of a `for` or a `repeat N`.
pub(super) fn is_at_a_head(machine: &Machine) -> bool {
    matches!(machine.instruction(), Instruction::Next { .. })
}

fn is_milestone(event: &Event) -> bool {
    matches!(event, Event::Odds(..) | Event::Reach(_))
}

/// Whether the machine waits here for a way to be taken, so that its state is a node.
pub(in crate::prove) fn is_pause(event: &Event) -> bool {
    matches!(
        event,
        Event::Fork(_) | Event::Unknown | Event::Reveal(_) | Event::Round | Event::Deduce(_)
    )
}

fn chance(fork: Fork, way: u64) -> Probability {
    match fork.ways {
        Ways::OverhandPacket(cards) => Probability::of_overhand_packet(cards, way as usize + 1),
        Ways::BinomialCut(cards) => Probability::of_cut(cards, way as usize),
        _ => Probability::new(UBig::ONE, fork.listed_ways().into()),
    }
}
