//! A depth-first search through the answers to `find`, in the order of the options.

use std::cmp::Ordering;
use std::iter;

use dashu_ratio::RBig;

use super::rule_search::screen;
use super::screening::Screening;
use super::solution::describe;
use crate::base::fuel::Fuel;
use crate::base::tuning::Mechanisms;
use crate::compile::Pc;
use crate::machine::{CaseSplit, Pick, Rule, Situation, Wanted};
use crate::outcome::{Proof, Solution, Verdict};
use crate::prove::game::Solved;
use crate::prove::portfolio::Solver;
use crate::prove::query::{Need, Query, Stop};
use crate::prove::stacks::{StackSearch, assignment, completed};

pub(super) type Plan = Vec<Pick>;

const SOLUTIONS_BY_DEFAULT: usize = 20;

#[derive(Clone, Default)]
struct Candidate {
    plan: Plan,
    /// The rows that the search has branched on.
    rule: Rule,
    /// An upper bound on the `best` of every candidate that extends this one.
    ceiling: Option<RBig>,
}

/// The untried siblings at one depth of the search.
type Level<'a> = Box<dyn Iterator<Item = Candidate> + 'a>;

/// A candidate that holds.
#[derive(Default)]
pub(super) struct Found {
    pub(super) plan: Plan,
    pub(super) solution: Solution,
    pub(super) solved: Solved,
}

pub(super) struct Candidates<'f> {
    /// If there is a `best`, only those that give it its greatest value so far.
    pub(super) found: Vec<Found>,
    /// Of the broken ones, the first with the most places decided and then the latest failure.
    pub(super) furthest: Option<((usize, Pc), Plan)>,
    /// Why the search has stopped short: it is undecided, or some candidate has met an error.
    pub(super) stopped: Option<Proof>,
    pub(super) solver: Solver,
    pub(super) fuel: &'f Fuel<'f>,
    pub(super) has_met_a_find: bool,
    pub(super) has_met_a_stack: bool,
    /// There may be solutions besides those found.
    pub(super) has_left_some_out: bool,
    /// How many solutions are wanted, if not the default.
    most: Option<usize>,
}

impl<'f> Candidates<'f> {
    pub(super) fn search(query: Query, most: Option<usize>, fuel: &'f Fuel) -> Self {
        let mut search = Self {
            found: Vec::new(),
            furthest: None,
            stopped: None,
            solver: Solver::new(query),
            fuel,
            has_met_a_find: false,
            has_met_a_stack: false,
            has_left_some_out: false,
            most: query.outline.first_find.map_or(Some(1), |_| most),
        };
        let is_a_chance = query.outline.best.is_some_and(|best| !query.kind_of(best).is_average());
        let root = Candidate { ceiling: is_a_chance.then_some(RBig::ONE), ..Candidate::default() };
        search.go_through(root, query);
        search.solver.stats.reductions |= fuel.used();
        if fuel.check().is_err() {
            search.stopped.get_or_insert_with(|| Stop::Exhausted.proof(query));
        }
        search.has_left_some_out |= search.stopped.is_some();
        if let (Some(first), None) = (search.found.first_mut(), &search.stopped) {
            search.stopped = first.solved.simplify(fuel).err().map(|stop| stop.proof(query));
        }
        search
    }

    /// The full check of a candidate, with its open places filled in.
    pub(super) fn prove(&mut self, query: Query) -> Proof {
        self.solver.check(Query { plan: &completed(query.plan), ..query }, self.fuel)
    }

    fn go_through<'q>(&mut self, root: Candidate, query: Query<'q>)
    where
        'f: 'q,
    {
        let mut levels: Vec<Level> = vec![Box::new(iter::once(root))];
        while let Some(level) = levels.last_mut() {
            // To learn whether there is another stack may take as long as the first did.
            let only_ties = query.outline.best.is_none();
            if self.stopped.is_some() || only_ties && self.has_enough() && self.seeks_a_stack() {
                return self.has_left_some_out = true;
            }
            let Some(candidate) = level.next() else {
                levels.pop();
                continue;
            };
            if only_ties && self.has_enough() {
                return self.has_left_some_out = true;
            }
            let at_best =
                candidate.ceiling.as_ref().zip(self.best_value()).map(|(it, best)| it.cmp(best));
            match at_best {
                Some(Ordering::Less) => {}
                Some(Ordering::Equal) if self.has_enough() => self.has_left_some_out = true,
                _ if only_ties && self.repeats(&candidate, query) => {}
                _ => levels.extend(self.try_out(candidate, query)),
            }
        }
    }

    fn best_value(&self) -> Option<&RBig> {
        self.found.first()?.solved.value.as_ref()
    }

    fn seeks_a_stack(&self) -> bool {
        self.found.first().is_some_and(|found| !found.solution.stacks.is_empty())
    }

    fn has_enough(&self) -> bool {
        let usual = if self.seeks_a_stack() { 1 } else { SOLUTIONS_BY_DEFAULT };
        self.found.len() >= self.most.unwrap_or(usual).max(1)
    }

    /// Whether its plan is a solution already, under another rule.
    fn repeats(&self, Candidate { plan, rule, .. }: &Candidate, query: Query) -> bool {
        !rule.rows.is_empty() && {
            let solution = describe(Query { plan, rule, ..query });
            self.found.iter().any(|found| found.solution == solution)
        }
    }

    /// Screens a candidate. If it leaves something open, gives the candidates that extend it.
    fn try_out<'q>(&mut self, mut candidate: Candidate, whole: Query<'q>) -> Option<Level<'q>>
    where
        'f: 'q,
    {
        let query = Query { plan: &candidate.plan, rule: &candidate.rule, ..whole };
        let least = self.best_value().cloned();
        match screen(&mut self.solver, query, least.as_ref(), self.fuel) {
            Screening::Holds(solved) => self.keep(candidate, solved, whole),
            Screening::Stopped(proof) => self.stopped = Some(*proof),
            Screening::Needs(Need::Place { split, ceiling }) => {
                candidate.ceiling = ceiling.or(candidate.ceiling);
                return Some(candidate.with_each_branch(split));
            }
            Screening::Branches(row, ways) => return Some(candidate.with_each_position(row, ways)),
            Screening::Needs(Need::Row) => unreachable!("screening finds the rows of a rule"),
            Screening::Needs(Need::Find(wanted)) => {
                self.has_met_a_find = true;
                self.has_met_a_stack |= matches!(wanted, Wanted::Stack(_));
                return Some(candidate.with_each_pick(wanted, whole, self.fuel));
            }
            Screening::Broken { is_error, got_to } => {
                if is_error {
                    self.stopped =
                        Some(self.prove(query)).filter(|it| it.verdict == Verdict::Error);
                }
                let progress = (decided_places(&candidate.plan), got_to);
                if self.furthest.as_ref().is_none_or(|(best, _)| progress > *best) {
                    self.furthest = Some((progress, candidate.plan));
                }
            }
        }
        None
    }

    fn keep(&mut self, candidate: Candidate, mut solved: Solved, query: Query) {
        match solved.value.as_ref().cmp(&self.best_value()) {
            Ordering::Less => return,
            Ordering::Equal if self.repeats(&candidate, query) => return,
            Ordering::Equal if self.has_enough() => return self.has_left_some_out = true,
            Ordering::Equal => {}
            Ordering::Greater => (self.found, self.has_left_some_out) = (Vec::new(), false),
        }
        self.has_left_some_out |= !candidate.plan.iter().all(Pick::is_determined);
        // Only the first solution's rule is reported.
        solved.game.take_if(|_| !self.found.is_empty());
        let solution = describe(Query { plan: &candidate.plan, rule: &solved.rule, ..query });
        self.found.push(Found { plan: candidate.plan, solution, solved });
    }
}

impl Candidate {
    fn with_each_pick<'q>(self, wanted: Wanted, query: Query<'q>, fuel: &'q Fuel) -> Level<'q> {
        let picks: Box<dyn Iterator<Item = Pick>> = match wanted {
            Wanted::Entry { ways } => Box::new((0..ways).map(Pick::Entry)),
            Wanted::Stack(stack) if fuel.uses(Mechanisms::CONSTRAINTS, query.reductions) => {
                let mut search = StackSearch::new(query, &self.plan, stack, fuel);
                Box::new(iter::from_fn(move || search.next().ok()?.map(Pick::Stack)))
            }
            Wanted::Stack(stack) => Box::new(iter::once(Pick::Stack(stack))),
        };
        Box::new(
            picks
                .map(move |pick| Self { plan: [&self.plan[..], &[pick]].concat(), ..self.clone() }),
        )
    }

    /// One candidate for each branch of the split that some real stack fits.
    fn with_each_branch(self, CaseSplit { find, branches }: CaseSplit) -> Level<'static> {
        Box::new(branches.into_iter().filter_map(move |(place, members)| {
            let mut candidate = self.clone();
            let Pick::Stack(stack) = &mut candidate.plan[find] else { return None };
            stack.restrict(place, &members);
            assignment(stack).is_some().then_some(candidate)
        }))
    }

    fn with_each_position(self, situation: Situation, positions: usize) -> Level<'static> {
        Box::new((0..positions).map(move |position| {
            let mut candidate = self.clone();
            candidate.rule.rows.insert(situation.clone(), position);
            candidate
        }))
    }
}

fn decided_places(plan: &Plan) -> usize {
    let decided = |pick: &Pick| match pick {
        Pick::Entry(_) => 1,
        Pick::Stack(stack) => {
            (0..stack.members.len()).filter(|&place| !stack.is_open(place)).count()
        }
    };
    plan.iter().map(decided).sum()
}
