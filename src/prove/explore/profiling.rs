//! Choosing the loops at whose heads performances merge.
//!
//! States are stored at forks, so performances that become alike inside a long loop with no fork
//! each finish it alone. In Bulgarian solitaire, the heaps 4, 2 and 3, 2, 1 are both 3, 2, 1 after
//! one round, and only one of them need play on. Storing states at a loop's head sees to
//! that, and is sound for any choice of heads: it only adds nodes with one way out. But in most
//! loops no two performances meet, and it would fill the memory for nothing.
//!
//! So as the search grows, a few of the ways that wait are profiled with a stop at every head. For
//! each head this counts the steps of the ways that come to a state met before, less the cost of
//! the stops up to there. That is hopeful, since among all the ways they would meet much sooner.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::frontier::Frontier;
use super::graph::START;
use super::stepper::{Stepper, Transition, is_at_a_head};

use crate::abstraction::{Abstraction, Encoder};
use crate::base::tuning::Mechanisms;
use crate::compile::Pc;
use crate::machine::{Event, Machine};
use crate::prove::query::Query;

/// The factor by which a search grows from one profile to the next.
const GROWTH: u64 = 4;
/// One way in so many is profiled, up to a limit.
const ONE_IN: u64 = 32;
const MOST_WAYS: u64 = 1024;
/// What a profile may cost for each of its ways.
const STEPS_PER_WAY: u64 = 1024;
/// A long way is cut short, so that there are at least so many to compare.
const FEWEST_WAYS: u64 = 8;

/// Says when one attempt of a search had better begin again, and merge at one more head.
#[derive(Default)]
pub(super) struct MergeAdvisor {
    next_profile: u64,
}

impl MergeAdvisor {
    /// A head that saves enough of the work, and repays a restart on the ways that wait.
    pub(super) fn advise(
        &mut self,
        query: Query,
        abstraction: &Abstraction,
        Frontier { graph, queue, sightings, ways_taken, .. }: &Frontier,
    ) -> Option<Pc> {
        let heads = &query.outline.loop_heads;
        let size = ways_taken + queue.ways_waiting(query.tuning.first_profile);
        if size < self.next_profile.max(query.tuning.first_profile)
            || heads.len() == abstraction.merges_at.len()
            || !query.reductions.contains(Mechanisms::LOOP_MERGING)
        {
            return None;
        }
        self.next_profile = size * GROWTH;

        if query.tuning.least_saving == 0 {
            return heads.iter().copied().find(|head| !abstraction.merges_at.contains(head));
        }
        let wanted = (size / ONE_IN).clamp(1, MOST_WAYS);
        let mut profile = Profile::new(query, abstraction, wanted);
        for (node, ways) in queue.upcoming().filter(|&(node, _)| node != START) {
            profile.take(graph.key(node), ways);
            if profile.ways >= wanted || profile.is_spent() {
                break;
            }
        }
        let (head, gain) = profile.best()?;
        let gain_ahead = (gain / profile.ways.max(1)).saturating_mul(queue.ways_waiting(u64::MAX));
        (100 * gain >= query.tuning.least_saving * profile.cost && gain_ahead > sightings.steps)
            .then_some(head)
    }
}

/// A state at the head of a loop.
struct HeadState {
    head: Pc,
    key: Vec<u8>,
}

impl HeadState {
    /// Of writing it, looking it up and reading it.
    fn cost(&self) -> u64 {
        2 * (32 + self.key.len() as u64)
    }
}

/// What merging at one head would have done for the ways of a profile.
#[derive(Default)]
struct Account {
    saved: u64,
    spent: u64,
    /// A stop forgot something that was needed later, so states that look alike may not be.
    is_in_doubt: bool,
}

struct Profile<'a> {
    stepper: Stepper<'a>,
    abstraction: &'a Abstraction,
    encoder: Encoder,
    /// Hashes will do, since a collision can only lead to poor advice.
    seen: FxHashSet<u64>,
    accounts: BTreeMap<Pc, Account>,
    wanted: u64,
    /// The ways that it has taken, of those wanted.
    ways: u64,
    /// Of those ways, as the search takes them now.
    cost: u64,
    /// Of all the stops that were made.
    overhead: u64,
}

impl<'a> Profile<'a> {
    fn new(query: Query<'a>, abstraction: &'a Abstraction, wanted: u64) -> Self {
        Self {
            stepper: Stepper::searching(query, &query.outline.loop_heads),
            abstraction,
            encoder: Encoder::default(),
            seen: FxHashSet::default(),
            accounts: BTreeMap::new(),
            wanted,
            ways: 0,
            cost: 0,
            overhead: 0,
        }
    }

    fn longest_way(&self) -> u64 {
        self.wanted * STEPS_PER_WAY / FEWEST_WAYS
    }

    fn is_spent(&self) -> bool {
        self.cost + self.overhead >= self.wanted * STEPS_PER_WAY
    }

    /// Follows ways of a stored state until there are enough.
    fn take(&mut self, key: &[u8], ways: Range<u64>) {
        let ways = ways.start..ways.end.min(ways.start + self.wanted - self.ways);
        let before = self.stepper.ways_taken;
        let (stops, _) = self.run(key, ways);
        let taken = (self.stepper.ways_taken - before).max(1);
        for stop in stops {
            if !self.is_spent() {
                self.follow(stop);
            }
        }
        self.ways += taken;
        self.cost += taken * key.len() as u64;
    }

    /// Goes from stop to stop as far as the next state that the search would store.
    fn follow(&mut self, first: HeadState) {
        let began = self.cost;
        let limit = self.cost + self.overhead + self.longest_way();
        // For each head passed, the cost so far at its first stop, if it has shown a state met
        // before.
        let mut merged = BTreeMap::<Pc, Option<u64>>::new();
        let (mut next, mut lacks_something) = (Some(first), false);
        while let Some(stop) = next.filter(|_| self.cost + self.overhead < limit) {
            let is_new = self.seen.insert(FxBuildHasher.hash_one(&stop.key));
            if let since @ None = merged.entry(stop.head).or_default() {
                self.accounts.entry(stop.head).or_default().spent += stop.cost();
                *since = (!is_new).then_some(began);
            }
            self.overhead += stop.cost();
            let (mut stops, asks_to_refine) = self.run(&stop.key, 0..0);
            (next, lacks_something) = (stops.pop(), asks_to_refine);
        }
        for (head, since) in merged {
            let account = self.accounts.entry(head).or_default();
            account.saved += since.map_or(0, |since| self.cost - since);
            account.is_in_doubt |= lacks_something;
        }
    }

    /// Gives the stops that the search doesn't make yet, and whether a refinement was asked for.
    fn run(&mut self, key: &[u8], ways: Range<u64>) -> (Vec<HeadState>, bool) {
        let longest = self.longest_way();
        let Self { stepper, abstraction, encoder, .. } = self;
        let (mut stops, mut asks_to_refine) = (Vec::new(), false);
        let before = stepper.machine.fuel().spent();
        stepper.machine.fuel().allow(longest);
        stepper.stand_at(key, abstraction);
        stepper.each_way(ways, &mut |machine: &Machine, _: &Transition, event| {
            let head = machine.state.pc();
            match event {
                Event::Round if is_at_a_head(machine) && !abstraction.merges_at.contains(&head) => {
                    let mut key = Vec::new();
                    encoder.encode(&machine.state, machine.program(), abstraction, &mut key);
                    stops.push(HeadState { head, key });
                }
                Event::Refine(_) => asks_to_refine = true,
                _ => {}
            }
        });
        self.cost += stepper.machine.fuel().spent() - before;
        (stops, asks_to_refine)
    }

    /// The head that gains the most, with its gain.
    fn best(&self) -> Option<(Pc, u64)> {
        let sure = self.accounts.iter().filter(|(_, account)| !account.is_in_doubt);
        sure.filter_map(|(&head, account)| Some((head, account.saved.checked_sub(account.spent)?)))
            .max_by_key(|&(_, gain)| gain)
    }
}
