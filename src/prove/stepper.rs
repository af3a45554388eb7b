//! Taking every way of the fork that a machine stands at, each as far as the next fork.

use std::ops::Range;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use crate::base::budget::Budget;
use crate::compile::{Instruction, Pc};
use crate::machine::{Event, Fork, Machine, Probability, Reveal, State, Ways};
use crate::outcome::ChoiceKind;

/// One way from a fork.
#[derive(Clone, Debug)]
pub(super) struct Leg {
    /// How many choices it makes.
    pub(super) choices: u32,
    /// `None` unless the stepper weighs.
    pub(super) chance: Option<Probability>,
}

/// The forks that have been met, each with its number of ways if that has always been the same.
pub(super) type Forks = FxHashMap<Pc, (ChoiceKind, Option<u64>)>;

/// Is told of each milestone on a leg, and then of the event that ends it.
pub(super) trait Visit: FnMut(&Machine, &Leg, Event) {}

impl<F: FnMut(&Machine, &Leg, Event)> Visit for F {}

pub(super) struct Stepper<'a> {
    pub(super) machine: Machine<'a>,
    pub(super) weighs: bool,
    /// Takes both choices in one leg where a machine [`repeats_either`].
    pub(super) runs_on: bool,
    /// See [`State::reveal_and_put_back`].
    pub(super) puts_back: bool,
    pub(super) forks: Forks,
    budget: &'a Budget,
    /// The states at the forks that are being taken.
    saved: [State; 2],
}

impl<'a> Stepper<'a> {
    pub(super) fn new(machine: Machine<'a>, budget: &'a Budget) -> Self {
        Self {
            machine,
            weighs: false,
            runs_on: false,
            puts_back: false,
            forks: Forks::default(),
            budget,
            saved: Default::default(),
        }
    }

    /// Runs from the start of the routine to its first fork.
    pub(super) fn begin(&mut self, visit: &mut impl Visit) {
        self.follow(&self.certain(), visit);
    }

    /// Of a choice, takes only the given ways, and gives how many there are.
    pub(super) fn each_way(&mut self, ways: Range<u64>, visit: &mut impl Visit) -> Option<u64> {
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

    fn certain(&self) -> Leg {
        Leg { choices: 0, chance: self.weighs.then_some(Probability::CERTAIN) }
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
            let leg = Leg {
                choices: earlier_choices + u32::from(fork.is_choice()),
                chance: self.weighs.then(|| chance(fork, way)),
            };
            if self.budget.exhausted().is_some() {
                return visit(&self.machine, &leg, Event::Exhausted);
            }
            self.return_to_fork(level, way, &ways);
            self.machine.answer(fork.way(way));
            match self.either_within(way) {
                // There are no odds after a `repeat any`, so the chance of its round can be left out.
                Some(either) => self.choose(either, 0..u64::MAX, leg.choices, visit),
                None => self.follow(&leg, visit),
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
            if self.budget.exhausted().is_some() {
                return visit(&self.machine, &self.certain(), Event::Exhausted);
            }
            self.return_to_fork(0, way, &ways);
            let chance = self.weighs.then(|| self.machine.state.chance_of(reveal, way as usize));
            let take = if self.puts_back { State::reveal_and_put_back } else { State::reveal };
            take(&mut self.machine.state, reveal, way as usize);
            self.follow(&Leg { choices: 0, chance }, visit);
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

    fn follow(&mut self, leg: &Leg, visit: &mut impl Visit) {
        loop {
            let event = self.machine.run();
            let goes_on = is_milestone(&event);
            visit(&self.machine, leg, event);
            if !goes_on {
                return;
            }
        }
    }
}

/// Whether the machine stands at a `repeat any` whose round opens with an `either`. No other way leads to that
/// second fork, so storing it could merge nothing.
pub(super) fn repeats_either(machine: &Machine) -> bool {
    matches!(
        machine.instructions_ahead(),
        [Instruction::Again { .. }, Instruction::Either { .. }, ..]
    )
}

fn is_milestone(event: &Event) -> bool {
    matches!(event, Event::Odds(..) | Event::Reach(_))
}

/// Whether the machine waits here for a way to be taken, so that its state is a node.
pub(super) fn is_pause(event: &Event) -> bool {
    matches!(
        event,
        Event::Fork(_) | Event::Unknown | Event::Reveal(_) | Event::Round | Event::Deduce(_)
    )
}

fn chance(fork: Fork, way: u64) -> Probability {
    match fork.ways {
        Ways::BinomialCut(cards) => Probability::of_cut(cards, way as usize),
        _ => Probability::new(UBig::ONE, fork.listed_ways().into()),
    }
}
