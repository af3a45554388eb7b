//! Concretization: from a route through unknown cards to a performance with real ones.
//!
//! The route is walked again with nothing forgotten and every mix recorded. A state is on the route
//! if it encodes to one of the route's own, and such states are tried first.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::route::Route;
use crate::abstraction::{Abstraction, Encoder};
use crate::base::budget::Budget;
use crate::base::fuel::Fuel;
use crate::compile::ClaimId;
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::Fork;
use crate::machine::{Answer, Event, Machine, Mode, PickupEnds, Plain, Refinement, State};
use crate::perform::{Prompt, Random, Spectator};
use crate::prove::explore::{Exploration, Readings, Stepper, Transition, clues, is_pause};
use crate::prove::query::{Attempt, Query, Stop};

/// Where a path is to lead.
pub(super) enum Destination<'a> {
    /// A failure, or an error.
    Failure,
    Error,
    End,
    Reach(ClaimId),
    /// The route's last state.
    LastState,
    /// A `deduce` with this target and these clues.
    Deduce(ClaimId, &'a [Plain]),
}

/// A spectator who takes these options, and mixes into these orders.
#[derive(Default)]
pub(in crate::prove) struct Path {
    pub(in crate::prove) options: VecDeque<u64>,
    pub(in crate::prove) orders: VecDeque<Vec<u32>>,
    /// Makes any further choices. Without it there are none, and further mixes move no card.
    pub(in crate::prove) rest: Option<Random>,
    /// How the options of a `pickup` of more than so many piles are numbered, if not as usual.
    pub(in crate::prove) pickups: Option<(PickupEnds, usize)>,
}

impl From<Random> for Path {
    fn from(random: Random) -> Self {
        Self { rest: Some(random), ..Self::default() }
    }
}

impl Spectator for Path {
    fn answer(&mut self, Prompt { fork, .. }: &Prompt) -> Result<Answer, Diagnostic> {
        let piles = fork.piles().unwrap_or(0);
        let pickups = self.pickups.filter(|&(_, listed)| piles > listed);
        let way =
            |option: u64| match pickups.and_then(|(ends, _)| ends.order(piles, option as usize)) {
                Some(order) => Answer::gathering(&order),
                None => fork.way(option),
            };
        let answer = match fork.is_choice() {
            true => self.options.pop_front().map(way),
            false => self.orders.pop_front().map(Answer::Order),
        };
        let answer = answer.or_else(|| match &mut self.rest {
            Some(random) => Some(random.pick(fork.ways)),
            None => (!fork.is_choice()).then(|| fork.way(0)),
        });
        answer
            .filter(|answer| fork.allows(answer))
            .ok_or_else(|| Diagnostic::error(Code::Undecided, "the path ends here"))
    }
}

pub(super) fn path_along(
    exploration: &Exploration,
    route: &Route,
    destination: &Destination,
) -> Attempt<Path> {
    let Exploration { query, abstraction, .. } = *exploration;
    let orders =
        match query.outline.mixes.then(|| mix_orders(query, abstraction, route, destination)) {
            // A route through bags may be too hard to follow with real cards.
            Some(Err(Stop::GaveUp(_) | Stop::Bug(_))) if abstraction.forgets_an_order() => {
                Err(Stop::Refine(vec![(Refinement::EveryOrder, 0)]))
            }
            orders => orders.unwrap_or(Ok(Vec::new())),
        };
    Ok(Path {
        options: route.options.iter().copied().collect(),
        orders: orders?.into(),
        rest: None,
        pickups: query.pickup_ends.zip(Some(query.tuning.piles_listed)),
    })
}

fn mix_orders(
    query: Query,
    abstraction: &Abstraction,
    route: &Route,
    destination: &Destination,
) -> Attempt<Vec<Vec<u32>>> {
    let (budget, outer, mut work) = (Budget::default(), query.budget, 0);
    let query = Query { budget: &budget, ..query };
    let stages = route.keys.iter().zip(1..).map(|(key, stage)| (&**key, stage)).collect();
    let mut walk = RouteWalk {
        query,
        abstraction,
        route,
        destination,
        stages,
        total: &Abstraction::total(),
        encoder: Encoder::default(),
        seen: FxHashSet::default(),
        waiting: BTreeMap::new(),
        arrived: None,
    };
    let mut stepper = Stepper::new(query, Mode::Traced);
    stepper.begin(&mut |machine: &Machine, _: &Transition, event| walk.note(machine, &event, 0, 0));
    for _ in 0..query.tuning.most_detours + route.keys.len() {
        if let Some(state) = walk.arrived {
            return Ok(state.pack.into_mix_orders());
        }
        let (stage, choices, mut state) =
            walk.furthest().ok_or(Stop::Bug("no real cards fit a route"))?;
        work += 32 * state.references() as u64;
        if outer.spend(state.references()).is_some() && work > query.tuning.overdraft {
            return Err(Stop::Exhausted);
        }
        stepper.machine.resume_by_taking(&mut state);
        let option = route.options.get(choices).map_or(0..0, |&option| option..option + 1);
        let wanted = |fork: Fork| if fork.is_choice() { option } else { 0..u64::MAX };
        stepper.each_way(wanted, &mut |machine: &Machine, transition: &Transition, event| {
            walk.note(machine, &event, stage, choices + usize::from(transition.is_choice));
        });
    }
    Err(Stop::GaveUp("real cards for its route are too hard to find"))
}

struct RouteWalk<'a> {
    query: Query<'a>,
    abstraction: &'a Abstraction,
    total: &'a Abstraction,
    route: &'a Route,
    destination: &'a Destination<'a>,
    /// How far along the route each of its states is.
    stages: FxHashMap<&'a [u8], usize>,
    encoder: Encoder,
    /// Keys with their numbers of choices and of reveals. A reveal that is needed to get on may
    /// leave the key as it was, since the proof had seen through that pool.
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
                (Destination::Failure, Event::Fault(_) | Event::Refuted)
                | (Destination::End, Event::End) => Some(machine.state.clone()),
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
        self.encoder.encode(&machine.state, self.query.program(), abstraction, &mut key);
        key
    }

    /// The state at a `deduce`, with its unknown cards decided so that it shows these values.
    fn showing(&self, state: &State, values: &[Plain]) -> Option<State> {
        let (mut machine, fuel) = (self.query.machine(Mode::Traced), Fuel::new(self.query.budget));
        machine.resume_from(state);
        let mut readings = Readings::new(&mut machine, &fuel, |it| clues::are(it, values));
        readings.any(|it| matches!(it, Ok(true))).then_some(machine.state)
    }
}
