//! What a routine demands of a sought stack, as a decision diagram.
//!
//! The machine runs with every place open. A question about a place is a test, with a child for
//! each answer. A choice demands all its ways, and an `assert` both its own visit and the rest of
//! the routine without it. Equal states are one node, so a line that must add up to 34 has a node
//! for each total so far. Whatever else the machine meets is taken to hold.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::abstraction::{Abstraction, Encoder};
use crate::base::fuel::{Exhausted, Fuel};
use crate::compile::{Instruction, Pc};
use crate::machine::{CaseSplit, Event, Machine, Mode, PartialStack, Pick, Rule};
use crate::prove::query::Query;
use crate::symbolic::Members;

pub(super) type DemandId = usize;

pub(super) const HOLDS: DemandId = 0;
pub(super) const FAILS: DemandId = 1;

pub(super) enum Demand {
    Unexpanded,
    All(Box<[DemandId]>),
    /// A place, and the child for each member that may lie there.
    Test(usize, Box<[DemandId]>),
}

/// Where a node lies: the first node of its visit, and how many tests below that.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub(super) visit: DemandId,
    pub(super) depth: u64,
}

/// The state of the machine at a node.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Resumption {
    key: Vec<u8>,
    /// The answers that the instruction at hand has had, and that the state does not yet show.
    answers: Vec<(usize, Members)>,
    /// Where the visit ends, with the depth of calls. `None` outside any claim.
    end: Option<(usize, Pc)>,
}

pub(super) struct Constraints<'a> {
    query: Query<'a>,
    fuel: &'a Fuel<'a>,
    machine: Machine<'a>,
    abstraction: Abstraction,
    encoder: Encoder,
    /// The sought stack, which comes last in the plan, with every place open.
    pub(super) stack: PartialStack,
    ways_left: u64,
    /// By node. Those of [`HOLDS`] and [`FAILS`] mean nothing.
    points: IndexSet<Resumption, FxBuildHasher>,
    pub(super) nodes: Vec<(Demand, Origin)>,
    /// The nodes that have been expanded, oldest first.
    pub(super) expanded: Vec<DemandId>,
}

impl<'a> Constraints<'a> {
    /// The plan has the answers to the earlier `find`s.
    pub(super) fn new(
        query: Query<'a>,
        plan: &[Pick],
        stack: PartialStack,
        fuel: &'a Fuel,
    ) -> Self {
        let mut machine = Query { rule: Rule::PARTIAL, ..query }.machine(Mode::Lazy);
        *machine.plan_mut() = [plan, &[Pick::Stack(stack.clone())]].concat();
        Self {
            query,
            fuel,
            machine,
            abstraction: Abstraction::total(),
            encoder: Encoder::default(),
            stack,
            ways_left: query.tuning.constrained_ways,
            points: [None, Some((0, 0))]
                .map(|end| Resumption { end, ..Resumption::default() })
                .into_iter()
                .collect(),
            nodes: Vec::from([HOLDS, FAILS].map(|_| (Demand::All([].into()), Origin::default()))),
            expanded: Vec::new(),
        }
    }

    /// Must be called first, and only once.
    pub(super) fn root(&mut self) -> Result<DemandId, Exhausted> {
        self.follow(&Resumption::default(), Origin::default())
    }

    pub(super) fn expand(&mut self, id: DemandId) -> Result<(), Exhausted> {
        let (point, origin, before) =
            (self.points[id].clone(), self.nodes[id].1, self.machine.fuel().spent());
        self.stand_at(&point)?;
        self.nodes[id].0 = if let Some(end) = self.end_of_claim().filter(|_| point.end.is_none()) {
            let visit =
                Resumption { end: Some((self.machine.state.callers.len(), end)), ..point.clone() };
            let own = self.follow(&visit, Origin { visit: id, depth: 0 })?;
            self.stand_at(&point)?;
            self.machine.state.pc = end;
            Demand::All([own, self.follow(&point, origin)?].into())
        } else {
            match self.machine.step() {
                Some(Event::CaseSplit(split)) => self.test(&point, &split, origin)?,
                Some(Event::Fork(fork)) => {
                    let ways = fork.listed_ways().min(self.ways_left);
                    self.ways_left -= ways;
                    let way = |way| {
                        self.stand_at(&point)?;
                        self.machine.answer(fork.way(way));
                        self.follow(&point, origin)
                    };
                    Demand::All((0..ways).map(way).try_collect()?)
                }
                _ => Demand::All([self.follow(&point, origin)?].into()),
            }
        };
        self.expanded.push(id);
        self.fuel.charge(self.machine.fuel().spent() - before);
        Ok(())
    }

    /// A split that tries one member in many places becomes a chain of tests, one for each.
    fn test(
        &mut self,
        point: &Resumption,
        split: &CaseSplit,
        origin: Origin,
    ) -> Result<Demand, Exhausted> {
        let (Some(&(place, _)), Some(Pick::Stack(stack))) =
            (split.branches.first(), self.machine.plan_mut().last())
        else {
            return Ok(Demand::All([FAILS].into()));
        };
        let mut answers =
            split.branches.iter().filter(|it| it.0 == place).map(|it| it.1.clone()).collect_vec();
        let others: Members = stack
            .candidates(place)
            .filter(|it| !answers.iter().any(|own| own.contains(it)))
            .collect();
        answers.extend(Some(others).filter(|it| !it.is_empty()));
        let (mut children, mut point) = (vec![FAILS; self.stack.members.len()], point.clone());
        for members in answers {
            point.answers.push((place, members.clone()));
            self.stand_at(&point)?;
            let child = self.follow(&point, Origin { depth: origin.depth + 1, ..origin })?;
            members.iter().for_each(|&member| children[member] = child);
            point.answers.pop();
        }
        Ok(Demand::Test(place, children.into()))
    }

    fn stand_at(&mut self, Resumption { key, answers, .. }: &Resumption) -> Result<(), Exhausted> {
        let mut stack = self.stack.clone();
        answers.iter().for_each(|(place, members)| stack.restrict(*place, members));
        self.machine.plan_mut().pop();
        self.machine.plan_mut().push(Pick::Stack(stack));
        self.abstraction.decode(key, &mut self.machine);
        self.fuel.spend(64 + 2 * key.len())
    }

    /// Where the claim ends, if the machine stands at the start of one.
    fn end_of_claim(&self) -> Option<Pc> {
        let is_claim = matches!(self.machine.instruction(), Instruction::Claim(_));
        is_claim.then(|| self.query.program().statement_around(self.machine.state.pc).end)
    }

    /// Runs the machine from a point, as far as the next node.
    fn follow(&mut self, from: &Resumption, origin: Origin) -> Result<DemandId, Exhausted> {
        let own = self.machine.plan_mut().len() - 1;
        loop {
            let state = &self.machine.state;
            match *self.machine.instruction() {
                _ if from.end == Some((state.callers.len(), state.pc)) => return Ok(HOLDS),
                Instruction::Claim(claim) if from.end.is_none() => match self.end_of_claim() {
                    Some(end) if !self.query.kind_of(claim).is_of_one_performance() => {
                        self.machine.state.pc = end
                    }
                    _ => break,
                },
                _ => match self.machine.step() {
                    None => {}
                    Some(Event::CaseSplit(split)) if split.find == own => {
                        self.machine.run();
                        break;
                    }
                    Some(Event::Fork(fork)) if fork.is_choice() => break,
                    Some(Event::Round) if self.ways_left > 0 => {
                        self.ways_left -= 1;
                        break;
                    }
                    Some(Event::Exhausted) => return Err(Exhausted),
                    Some(Event::Fault(fault)) if !fault.is_error() => return Ok(FAILS),
                    other => {
                        return Ok(if let Some(Event::Refuted) = other { FAILS } else { HOLDS });
                    }
                },
            }
        }
        let mut key = Vec::with_capacity(from.key.len());
        self.encoder.encode(&self.machine.state, self.query.program(), &self.abstraction, &mut key);
        let answers = if key == from.key { from.answers.clone() } else { Vec::new() };
        let (id, is_new) = self.points.insert_full(Resumption { key, answers, end: from.end });
        self.nodes.extend(is_new.then_some((Demand::Unexpanded, origin)));
        Ok(id)
    }
}
