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
use crate::machine::{Answer, Event, Fork, Machine, Mode, PickupEnds, Plain, Refinement, State};
use crate::perform::{Prompt, Random, Spectator};
use crate::prove::explore::{Exploration, Stepper, Transition, clues, is_pause, readings};
use crate::prove::query::{Attempt, Query, Stop};

/// Where a path is to lead.
pub(in crate::prove) enum Destination<'a> {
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
    /// How the options of a `pickup` are numbered, if not as usual.
    pub(in crate::prove) pickup_ends: Option<PickupEnds>,
}

impl From<Random> for Path {
    fn from(random: Random) -> Self {
        Self { rest: Some(random), ..Self::default() }
    }
}

impl Spectator for Path {
    fn answer(&mut self, prompt @ Prompt { fork, .. }: &Prompt) -> Result<Answer, Diagnostic> {
        let order = |option| self.pickup_ends?.order(prompt.piles_to_order()?, option as usize);
        let way =
            |option| order(option).map_or_else(|| fork.way(option), |it| Answer::gathering(&it));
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

impl Route<'_> {
    pub(super) fn path(&self, destination: &Destination) -> Attempt<Path> {
        let Exploration { query, abstraction, .. } = *self.exploration;
        let orders = match query.outline.mixes.then(|| mix_orders(self, destination)) {
            // A route through bags may be too hard to follow with real cards.
            Some(Err(Stop::GaveUp(_) | Stop::Bug(_))) if abstraction.forgets_an_order() => {
                Err(Stop::Refine(vec![(Refinement::EveryOrder, 0)]))
            }
            orders => orders.unwrap_or(Ok(Vec::new())),
        };
        let (options, orders) = (self.options.clone().into(), orders?.into());
        Ok(Path { options, orders, rest: None, pickup_ends: abstraction.pickup_ends })
    }
}

fn mix_orders(route: &Route, destination: &Destination) -> Attempt<Vec<Vec<u32>>> {
    let Exploration { query, abstraction, .. } = *route.exploration;
    let (budget, outer, mut work) = (Budget::default(), query.budget, 0);
    let query = Query { budget: &budget, ..query };
    let stages = route.keys.iter().zip(1..).map(|(key, stage)| (&**key, stage)).collect();
    let mut walk = RouteWalk {
        query,
        route,
        destination,
        stages,
        total: &Abstraction::total(),
        encoder: Encoder::default(),
        seen: FxHashSet::default(),
        waiting: BTreeMap::new(),
        arrived: None,
    };
    let mut stepper = Stepper::new(query, abstraction, Mode::Traced);
    stepper.begin(&mut |machine: &Machine, _: &Transition, event| walk.note(machine, &event, 0, 0));
    for _ in 0..query.tuning.most_detours + route.keys.len() {
        if let Some(state) = walk.arrived {
            return Ok(state.pack.into_mix_orders());
        }
        let ((stage, _), (choices, mut state)) =
            walk.waiting.pop_last().ok_or(Stop::Bug("no real cards fit a route"))?;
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
    total: &'a Abstraction,
    route: &'a Route<'a>,
    destination: &'a Destination<'a>,
    /// How far along the route each of its states is.
    stages: FxHashMap<&'a [u8], usize>,
    encoder: Encoder,
    /// Keys with their numbers of choices and of reveals. A reveal that is needed to get on may
    /// leave the key as it was, since the proof had seen through that pool.
    seen: FxHashSet<(usize, usize, Vec<u8>)>,
    /// By the stage that they have got to and then by age, states with their numbers of choices.
    waiting: BTreeMap<(usize, usize), (usize, State)>,
    arrived: Option<State>,
}

impl RouteWalk<'_> {
    fn note(&mut self, machine: &Machine, event: &Event, stage: usize, choices: usize) {
        if self.arrived.is_some() {
            return;
        }
        let key = is_pause(event).then(|| self.key(machine, self.route.exploration.abstraction));
        let own_stage = key.as_deref().and_then(|key| self.stages.get(key).copied());
        let has_arrived = match (self.destination, event) {
            _ if choices < self.route.options.len() => false,
            (Destination::Failure, Event::Fault(_) | Event::Refuted) => true,
            (Destination::End, Event::End) => true,
            (Destination::Error, Event::Fault(fault)) => fault.is_error(),
            (Destination::Reach(wanted), Event::Reach(claim))
            | (Destination::Deduce(wanted, _), Event::Deduce(claim)) => wanted == claim,
            (Destination::LastState, _) => own_stage == Some(self.route.keys.len()),
            _ => false,
        };
        self.arrived = has_arrived.then(|| self.on_arrival(&machine.state)).flatten();
        let Some(key) = key else { return };
        // What the proof forgot doesn't matter on the route, but elsewhere it may.
        let key = if own_stage.is_some() {
            key
        } else {
            [vec![0xff], self.key(machine, self.total)].concat()
        };
        if self.seen.insert((choices, machine.state.pack.reveals_since_mixing(), key)) {
            let rank = (own_stage.unwrap_or(stage), self.seen.len());
            self.waiting.insert(rank, (choices, machine.state.clone()));
        }
    }

    fn key(&mut self, machine: &Machine, abstraction: &Abstraction) -> Vec<u8> {
        let mut key = Vec::new();
        self.encoder.encode(&machine.state, self.query.program(), abstraction, &mut key);
        key
    }

    /// At a `deduce`, the unknown cards must still be decided so that it shows the wanted values.
    fn on_arrival(&self, state: &State) -> Option<State> {
        let Destination::Deduce(_, values) = self.destination else { return Some(state.clone()) };
        let (mut machine, fuel) = (self.query.machine(Mode::Traced), Fuel::new(self.query.budget));
        machine.resume_from(state);
        let shows = readings(&mut machine, &fuel, |it| clues::are(it, values))
            .any(|it| matches!(it, Ok(true)));
        shows.then_some(machine.state)
    }
}
