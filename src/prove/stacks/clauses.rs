//! The constraints as clauses, as far as they have been unfolded.
//!
//! There is a variable for "this place holds this member", and one for "this node must hold". The
//! root must; so must all the children of an `All` that must, and the one that a `Test` leads to.
//! The nodes that are not yet unfolded are free, so if the clauses can't hold, there is no stack.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::constraints::{Constraints, Demand, DemandId, FAILS};
use crate::base::fuel::{Exhausted, Fuel, Steps};
use crate::prove::cnf::{Cnf, Lit};

pub(super) struct Clauses<'a> {
    cnf: Cnf<'a>,
    /// By place and member.
    holds: Vec<Vec<Lit>>,
    /// Whether a place holds one of several members.
    holds_one_of: FxHashMap<(usize, Vec<usize>), Lit>,
    /// By node.
    must_hold: Vec<Lit>,
    /// How many of the expanded nodes have their clauses.
    taught: usize,
}

impl<'a> Clauses<'a> {
    pub(super) fn new(size: usize, fuel: &'a Fuel) -> Self {
        let mut cnf = Cnf::new(fuel);
        let holds = (0..size).map(|_| (0..size).map(|_| cnf.fresh()).collect_vec()).collect_vec();
        let columns = (0..size).map(|member| holds.iter().map(|row| row[member]).collect_vec());
        for line in columns.chain(holds.iter().cloned()) {
            cnf.at_most_one(line.iter().copied());
            cnf.add(line);
        }
        Self { cnf, holds, holds_one_of: FxHashMap::default(), must_hold: Vec::new(), taught: 0 }
    }

    /// The member at each place of a stack that is not yet ruled out, or `None` if all are.
    pub(super) fn propose(
        &mut self,
        constraints: &Constraints,
        root: DemandId,
        steps: Steps,
    ) -> Result<Option<Vec<usize>>, Exhausted> {
        self.must_hold.resize_with(constraints.nodes.len(), || self.cnf.fresh());
        self.cnf.add([self.must_hold[root]]);
        self.cnf.add([!self.must_hold[FAILS]]);
        for &id in &constraints.expanded[self.taught..] {
            self.teach(!self.must_hold[id], &constraints.nodes[id].0);
        }
        self.taught = constraints.expanded.len();
        let member = |cnf: &Cnf, row: &Vec<Lit>| row.iter().position(|&it| cnf.holds(it));
        let is_satisfied = self.cnf.solve(steps)?;
        Ok(is_satisfied
            .then(|| self.holds.iter().filter_map(|row| member(&self.cnf, row)).collect()))
    }

    fn teach(&mut self, is_spared: Lit, node: &Demand) {
        match *node {
            Demand::Unexpanded => {}
            Demand::All(ref children) => {
                children.iter().for_each(|&it| self.cnf.add([is_spared, self.must_hold[it]]))
            }
            Demand::Test(place, ref children) => {
                let mut viable = vec![is_spared];
                for (&child, members) in
                    children.iter().zip(0..).into_group_map().into_iter().sorted()
                {
                    let answer = self.one_of(place, members);
                    self.cnf.add([is_spared, !answer, self.must_hold[child]]);
                    viable.extend((child != FAILS).then_some(answer));
                }
                self.cnf.add(viable);
            }
        }
    }

    fn one_of(&mut self, place: usize, members: Vec<usize>) -> Lit {
        let (row, cnf) = (&self.holds[place], &mut self.cnf);
        if let [only] = members[..] {
            return row[only];
        }
        *self.holds_one_of.entry((place, members)).or_insert_with_key(|(_, members)| {
            let some = cnf.fresh();
            members.iter().for_each(|&member| cnf.add([!row[member], some]));
            cnf.add(members.iter().map(|&member| row[member]).chain([!some]));
            some
        })
    }
}
