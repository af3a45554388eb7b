//! The one loop that drives a machine for a proof: it takes every way of the fork that the machine
//! stands at, each as far as the next fork.

use std::ops::Range;

use super::visits::Visits;
use crate::abstraction::Abstraction;
use crate::machine::{Event, Fork, Machine, Mode, Probability, Reveal, State, Ways};
use crate::prove::query::Query;

/// What it takes to copy, encode and look up a state, apart from its cards.
const STEPS_PER_WAY: usize = 32;

/// One way from a fork.
#[derive(Clone, Debug)]
pub(in crate::prove) struct Transition {
    pub(in crate::prove) is_choice: bool,
    /// `None` unless the query weighs its ways.
    pub(super) chance: Option<Probability>,
}

/// Is told of each milestone on a transition, and then of the event that ends it.
pub(in crate::prove) trait Visit: FnMut(&Machine, &Transition, Event) {}
impl<F: FnMut(&Machine, &Transition, Event)> Visit for F {}

pub(in crate::prove) struct Stepper<'a> {
    pub(in crate::prove) machine: Machine<'a>,
    weighs: bool,
    forks: Visits,
    pub(super) ways_taken: u64,
    /// The state at the fork that is being taken.
    saved: State,
}

impl<'a> Stepper<'a> {
    pub(in crate::prove) fn new(query: Query<'a>, abstraction: &Abstraction, mode: Mode) -> Self {
        Self {
            machine: abstraction.configured(query.machine(mode)),
            weighs: query.weighs() && mode == Mode::Lazy,
            forks: Visits::default(),
            ways_taken: 0,
            saved: State::default(),
        }
    }

    pub(super) fn visits(&self) -> Visits {
        Visits { instructions: self.machine.visited.clone(), forks: self.forks.forks.clone() }
    }

    /// Runs from the start of the routine to its first fork.
    pub(in crate::prove) fn begin(&mut self, visit: &mut impl Visit) {
        self.follow(&self.certain(), visit);
    }

    /// Takes every way of a reveal, and those `wanted` of any other fork.
    pub(in crate::prove) fn each_way(
        &mut self,
        wanted: impl FnOnce(Fork) -> Range<u64>,
        visit: &mut impl Visit,
    ) {
        let certain = self.certain();
        match self.machine.step() {
            Some(Event::Fork(fork)) => self.choose(fork, wanted(fork), visit),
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
    }

    fn certain(&self) -> Transition {
        Transition { is_choice: false, chance: self.weighs.then_some(Probability::CERTAIN) }
    }

    fn choose(&mut self, fork: Fork, ways: Range<u64>, visit: &mut impl Visit) {
        self.forks.note_fork(self.machine.state.pc, fork);
        self.take(ways.start..ways.end.min(fork.listed_ways()), visit, |machine, way, weighs| {
            machine.answer(fork.way(way));
            Transition { is_choice: fork.is_choice(), chance: weighs.then(|| chance(fork, way)) }
        });
    }

    fn reveal(&mut self, reveal: &Reveal, visit: &mut impl Visit) {
        self.take(0..reveal.ways() as u64, visit, |machine, way, weighs| {
            let chance = weighs.then(|| reveal.probability(way as usize, &machine.state.pack));
            machine.state.reveal(reveal, way as usize);
            Transition { is_choice: false, chance }
        });
    }

    #[inline]
    fn take(
        &mut self,
        ways: Range<u64>,
        visit: &mut impl Visit,
        enter: impl Fn(&mut Machine, u64, bool) -> Transition,
    ) {
        for way in ways.clone() {
            if self.machine.fuel().spend(STEPS_PER_WAY + self.machine.laid() / 2).is_err() {
                return visit(&self.machine, &self.certain(), Event::Exhausted);
            }
            match (way == ways.start, way + 1 == ways.end) {
                (true, true) => {}
                (true, false) => self.machine.save_in(&mut self.saved),
                (false, false) => self.machine.resume_from(&self.saved),
                (false, true) => self.machine.resume_by_taking(&mut self.saved),
            }
            let transition = enter(&mut self.machine, way, self.weighs);
            self.follow(&transition, visit);
        }
    }

    #[inline]
    fn follow(&mut self, transition: &Transition, visit: &mut impl Visit) {
        self.ways_taken += 1;
        let event = run(&mut self.machine, |machine, it| visit(machine, transition, it));
        visit(&self.machine, transition, event);
    }
}

/// Runs a machine until it waits or ends. `passed` is told of each milestone on the way.
#[inline]
fn run(machine: &mut Machine, mut passed: impl FnMut(&Machine, Event)) -> Event {
    loop {
        match machine.run() {
            event if is_milestone(&event) => passed(machine, event),
            event => return event,
        }
    }
}

/// The same for a driver that stores no state in a `while`. It gives [`Event::Round`] only for a
/// loop that seems to be endless.
pub(in crate::prove) fn run_to_a_fork(
    machine: &mut Machine,
    mut passed: impl FnMut(&Machine, Event),
) -> Event {
    const MOST_PAUSES: usize = 64;
    let mut events = (0..MOST_PAUSES).map(|_| run(machine, &mut passed));
    events.find(|event| !matches!(event, Event::Round)).unwrap_or(Event::Round)
}

fn is_milestone(event: &Event) -> bool {
    matches!(event, Event::Odds(..) | Event::Tallied(..) | Event::Reach(_))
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
        _ => Probability::new(1u8, fork.listed_ways()),
    }
}
