//! A depth-first search for partly decided stacks that meet every constraint.
//!
//! It always takes the test with the fewest viable answers, for the weight of its constraint, and
//! each dead end adds to that weight (Boussemart and others, 2004). Until it has found a stack, it
//! restarts now and then. The SAT solver then shows that there is none, or says what to try first.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::clauses::Clauses;
use super::constraints::{Constraints, Demand, DemandId, FAILS, HOLDS};
use super::matching::assignment;
use crate::base::fuel::{Exhausted, Fuel, Steps};
use crate::base::tuning::Mechanisms;
use crate::machine::{PartialStack, Pick};
use crate::prove::query::Query;

/// The solver's variables grow as the square of the cards.
const MOST_CARDS_IN_CLAUSES: usize = 256;

/// Yields disjoint partial stacks that cover all that may work.
pub(in crate::prove) struct StackSearch<'a> {
    query: Query<'a>,
    fuel: &'a Fuel<'a>,
    constraints: Constraints<'a>,
    clauses: Option<Clauses<'a>>,
    root: Option<DemandId>,
    /// The untried branches, the next one last.
    branches: Vec<Branch>,
    /// By visit, how many dead ends it has caused.
    weights: FxHashMap<DemandId, u64>,
    /// By node, the latest branch to have passed it.
    stamps: Vec<u64>,
    taken: u64,
    /// The member to try first at each place.
    proposal: Vec<usize>,
    /// How many dead ends are left before the next restart, and how many there were after the last.
    patience: (u64, u64),
    restarts: u64,
    restarted_at: Steps,
}

struct Branch {
    stack: PartialStack,
    /// Some place is restricted to several members, so there may be no matching.
    is_loose: bool,
    /// The nodes that must hold.
    goals: SmallVec<[DemandId; 16]>,
}

impl<'a> StackSearch<'a> {
    pub(in crate::prove) fn new(
        query: Query<'a>,
        plan: &[Pick],
        stack: PartialStack,
        fuel: &'a Fuel,
    ) -> Self {
        Self {
            query,
            fuel,
            proposal: (0..stack.members.len()).collect(),
            constraints: Constraints::new(query, plan, stack, fuel),
            clauses: None,
            root: None,
            branches: Vec::new(),
            weights: FxHashMap::default(),
            stamps: Vec::new(),
            taken: 0,
            patience: (query.tuning.first_dead_ends, query.tuning.first_dead_ends),
            restarts: 0,
            restarted_at: fuel.spent(),
        }
    }

    pub(in crate::prove) fn next(&mut self) -> Result<Option<PartialStack>, Exhausted> {
        if self.root.is_none() {
            self.root = Some(self.constraints.root()?);
            self.begin();
        }
        while let Some(mut branch) = self.branches.pop() {
            self.fuel.spend(self.proposal.len() * (2 + branch.goals.len()))?;
            if branch.is_loose && assignment(&branch.stack).is_none() {
                self.note_dead_end(None)?;
            } else if let Some(broken) = self.propagate(&mut branch)? {
                self.note_dead_end(Some(broken))?;
            } else if branch.goals.is_empty() {
                self.patience.0 = u64::MAX;
                return Ok(Some(branch.stack));
            } else {
                self.divide(&branch)?;
            }
        }
        Ok(None)
    }

    fn begin(&mut self) {
        let (stack, goals) = (self.constraints.stack.clone(), self.root.into_iter().collect());
        self.branches = vec![Branch { stack, is_loose: false, goals }];
    }

    fn note_dead_end(&mut self, node: Option<DemandId>) -> Result<(), Exhausted> {
        let visit = node.map(|node| self.constraints.nodes[node].1.visit);
        visit.into_iter().for_each(|visit| *self.weights.entry(visit).or_default() += 1);
        self.patience.0 -= 1;
        if self.patience.0 > 0 || self.branches.is_empty() {
            return Ok(());
        }
        let (size, patience) = (self.proposal.len(), self.patience.1 + self.patience.1.div_ceil(2));
        (self.patience, self.restarts) = ((patience, patience), self.restarts + 1);
        self.begin();
        if let Some(root) = self.root.filter(|_| size <= MOST_CARDS_IN_CLAUSES)
            && self.fuel.uses(Mechanisms::CLAUSES, self.query.reductions)
        {
            let clauses = self.clauses.get_or_insert_with(|| Clauses::new(size, self.fuel));
            match clauses.propose(&self.constraints, root, self.fuel.spent() - self.restarted_at) {
                Ok(Some(proposal)) => self.proposal = proposal,
                Ok(None) => self.branches.clear(),
                Err(Exhausted) => self.fuel.check()?,
            }
        }
        self.restarted_at = self.fuel.spent();
        Ok(())
    }

    /// Follows the goals down to the tests that the stack leaves open. Gives a node that fails.
    fn propagate(
        &mut self,
        Branch { stack, goals, .. }: &mut Branch,
    ) -> Result<Option<DemandId>, Exhausted> {
        let mut pending = goals.drain(..).rev().map(|goal| (goal, goal)).collect_vec();
        self.taken += 1;
        while let Some((id, parent)) = pending.pop() {
            self.stamps.resize(self.constraints.nodes.len(), 0);
            if id == FAILS {
                return Ok(Some(parent));
            } else if std::mem::replace(&mut self.stamps[id], self.taken) == self.taken {
                continue;
            } else if let Demand::Unexpanded = self.constraints.nodes[id].0 {
                self.constraints.expand(id)?;
            }
            match self.constraints.nodes[id].0 {
                Demand::Test(place, ref children) => {
                    match stack.candidates(place).map(|it| children[it]).all_equal_value() {
                        Ok(child) => pending.push((child, id)),
                        Err(_) => goals.push(id),
                    }
                }
                Demand::All(ref children) => {
                    pending.extend(children.iter().rev().map(|&it| (it, id)))
                }
                Demand::Unexpanded => unreachable!("it has just been expanded"),
            }
        }
        Ok(None)
    }

    /// Makes a branch for each viable answer to the most urgent test.
    fn divide(&mut self, Branch { stack, is_loose, goals }: &Branch) -> Result<(), Exhausted> {
        let mut best = None::<(f64, DemandId, usize, SmallVec<[DemandId; 16]>)>;
        for &id in goals {
            let (Demand::Test(place, children), origin) = &self.constraints.nodes[id] else {
                continue;
            };
            let mut viable = SmallVec::<[DemandId; 16]>::new();
            for child in stack.candidates(*place).map(|member| children[member]) {
                if self.is_viable(child, stack) && !viable.contains(&child) {
                    viable.push(child);
                }
            }
            // A visit that has been begun is better finished.
            let weight = (1 + self.weights.get(&origin.visit).unwrap_or(&0)) * (1 + origin.depth);
            let score = viable.len().saturating_sub(1) as f64 / weight as f64;
            if viable.is_empty() {
                return self.note_dead_end(Some(id));
            } else if best.as_ref().is_none_or(|(least, ..)| score < *least) {
                best = Some((score, id, *place, viable));
            }
        }
        let Some((_, id, place, mut viable)) = best else { return Ok(()) };
        let Demand::Test(_, children) = &self.constraints.nodes[id].0 else { return Ok(()) };
        // The second descent takes the first members, which makes a hand of cards that are alike.
        if self.restarts != 1 {
            viable.sort_by_key(|&child| child != children[self.proposal[place]]);
        }
        for &child in viable.iter().rev() {
            let (mut stack, members) =
                (stack.clone(), stack.candidates(place).filter(|&it| children[it] == child));
            stack.restrict(place, &members.collect::<SmallVec<[_; 16]>>());
            let is_loose = *is_loose || stack.member_at(place).is_none();
            self.branches.push(Branch { stack, is_loose, goals: goals.clone() });
        }
        Ok(())
    }

    /// False if the places that are decided already lead from this node to a failure.
    fn is_viable(&self, mut id: DemandId, stack: &PartialStack) -> bool {
        while id != HOLDS
            && let Demand::Test(place, children) = &self.constraints.nodes[id].0
            && let Some(member) = stack.member_at(*place)
        {
            id = children[member];
        }
        id != FAILS
    }
}
