//! Concretization: from a route through unknown cards to a performance with real ones.
//!
//! The route is walked again with nothing forgotten and every mix recorded. A state is on the route
//! if it encodes to one of the route's own, and such states are tried first.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::{FxHashMap, FxHashSet};

use super::route::Route;
use crate::abstraction::{Abstraction, Encoder};
use crate::base::budget::Budget;
use crate::compile::ClaimId;
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::{Answer, Event, Machine, Mode, Plain, State};
use crate::perform::{Prompt, Spectator};
use crate::prove::case::Case;
use crate::prove::explore::clues::{self, RevealStack};
use crate::prove::explore::{Stepper, Transition, is_pause};

/// How many states off the route are tried before giving up.
const MOST_DETOURS: usize = 200_000;
/// A route is followed even when the budget is spent, if that handles no more than so many cards.
const CARDS_ON_CREDIT: usize = 200_000;

pub(super) enum Destination<'a> {
    /// Or an error.
    Failure,
    Error,
    Reach(ClaimId),
    /// The route's last state.
    LastState,
    /// A `deduce` with this target and these clues.
    Deduce(ClaimId, &'a [Plain]),
}

/// A spectator who takes a route's options, and mixes as it needs.
pub(super) struct RouteSpectator {
    options: VecDeque<u64>,
    orders: VecDeque<Vec<u32>>,
}

impl RouteSpectator {
    pub(super) fn answers(&self) -> usize {
        self.options.len() + self.orders.len()
    }
}

impl Spectator for RouteSpectator {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        let answer = match prompt.fork.is_choice() {
            true => self.options.pop_front().map(|option| prompt.fork.way(option)),
            false => self.orders.pop_front().map(Answer::Order),
        };
        answer
            .filter(|answer| prompt.fork.allows(answer))
            .ok_or_else(|| Diagnostic::error(Code::Undecided, "the route ends here"))
    }
}

pub(super) fn route_spectator(
    case: Case,
    abstraction: &Abstraction,
    route: &Route,
    destination: &Destination,
) -> Option<RouteSpectator> {
    let orders = if case.outline.mixes {
        mix_orders(case, abstraction, route, destination)?
    } else {
        Vec::new()
    };
    Some(RouteSpectator { options: route.options.iter().copied().collect(), orders: orders.into() })
}

fn mix_orders(
    case: Case,
    abstraction: &Abstraction,
    route: &Route,
    destination: &Destination,
) -> Option<Vec<Vec<u32>>> {
    let (budget, outer, mut work) = (Budget::default(), case.budget, 0);
    let case = Case { budget: &budget, ..case };
    let stages = route.keys.iter().zip(1..).map(|(key, stage)| (&**key, stage)).collect();
    let (encoder, seen, waiting) = Default::default();
    let mut walk = RouteWalk {
        case,
        abstraction,
        route,
        destination,
        stages,
        total: &Abstraction::total(),
        encoder,
        seen,
        waiting,
        arrived: None,
    };
    let mut stepper = Stepper::new(case, Mode::Traced);
    stepper.begin(&mut |machine: &Machine, _: &Transition, event| walk.note(machine, &event, 0, 0));
    for _ in 0..MOST_DETOURS + route.keys.len() {
        if let Some(state) = walk.arrived {
            return Some(state.pack.into_mix_orders());
        }
        let (stage, choices, mut state) = walk.furthest()?;
        work += state.references();
        if outer.spend(state.references()).is_some() && work > CARDS_ON_CREDIT {
            return None;
        }
        stepper.machine.resume_by_taking(&mut state);
        let option = route.options.get(choices).map_or(0..0, |&option| option..option + 1);
        stepper.each_way(option, &mut |machine: &Machine, transition: &Transition, event| {
            walk.note(machine, &event, stage, choices + transition.choices as usize);
        });
    }
    None
}

struct RouteWalk<'a> {
    case: Case<'a>,
    abstraction: &'a Abstraction,
    total: &'a Abstraction,
    route: &'a Route,
    destination: &'a Destination<'a>,
    /// How far along the route each of its states is.
    stages: FxHashMap<&'a [u8], usize>,
    encoder: Encoder,
    /// Keys with their numbers of choices and of looks. A proof sees through pools that are here
    /// still whole, so a look that is needed to get on may leave the key as it was.
    seen: FxHashSet<(usize, usize, Vec<u8>)>,
    /// By the stage that they have got to, states with their numbers of choices.
    waiting: BTreeMap<usize, Vec<(usize, State)>>,
    arrived: Option<State>,
}

impl RouteWalk<'_> {
    fn furthest(&mut self) -> Option<(usize, usize, State)> {
        let mut furthest = self.waiting.last_entry()?;
        let (stage, (choices, state)) = (*furthest.key(), furthest.get_mut().pop()?);
        if furthest.get().is_empty() {
            furthest.remove();
        }
        Some((stage, choices, state))
    }

    fn note(&mut self, machine: &Machine, event: &Event, stage: usize, choices: usize) {
        if self.arrived.is_some() {
            return;
        }
        let key = is_pause(event).then(|| self.key(machine, self.abstraction));
        let own_stage = key.as_deref().and_then(|key| self.stages.get(key).copied());
        if choices == self.route.options.len() {
            self.arrived = match (self.destination, event) {
                (Destination::Failure, Event::Fault(_) | Event::Refuted) => {
                    Some(machine.state.clone())
                }
                (Destination::Error, Event::Fault(fault)) if fault.is_error() => {
                    Some(machine.state.clone())
                }
                (Destination::Reach(wanted), Event::Reach(claim)) if wanted == claim => {
                    Some(machine.state.clone())
                }
                (Destination::LastState, _) if own_stage == Some(self.route.keys.len()) => {
                    Some(machine.state.clone())
                }
                (Destination::Deduce(wanted, values), Event::Deduce(claim)) if wanted == claim => {
                    self.showing(&machine.state, values)
                }
                _ => None,
            };
        }
        let Some(key) = key else { return };
        // What the proof forgot doesn't matter on the route, but elsewhere it may.
        let key = if own_stage.is_some() {
            key
        } else {
            [vec![0xff], self.key(machine, self.total)].concat()
        };
        if self.seen.insert((choices, machine.state.pack.reveals_since_mixing(), key)) {
            self.waiting
                .entry(own_stage.unwrap_or(stage))
                .or_default()
                .push((choices, machine.state.clone()));
        }
    }

    fn key(&mut self, machine: &Machine, abstraction: &Abstraction) -> Vec<u8> {
        let mut key = Vec::new();
        self.encoder.encode(&machine.state, self.case.program(), abstraction, &mut key);
        key
    }

    /// The state at a `deduce`, with its unknown cards decided so that it shows these values.
    fn showing(&self, state: &State, values: &[Plain]) -> Option<State> {
        let (mut machine, mut ways) = (self.case.machine(Mode::Traced), RevealStack::default());
        machine.resume_from(state);
        loop {
            match clues::are(&machine, values) {
                Continue(true) => return Some(machine.state),
                Break(Event::Reveal(reveal)) => ways.push(&machine, reveal),
                Continue(false) | Break(_) => {}
            }
            if !ways.take_next(&mut machine) {
                return None;
            }
        }
    }
}
