//! A depth-first search through the answers to `find`, in the order of the options.

use std::cmp::Ordering;
use std::iter;

use dashu_ratio::RBig;

use super::matching::{self, completed};
use super::screened::{OpenRow, Screening, Success};
use super::screening::Screener;
use super::solution::describe;
use crate::compile::Pc;
use crate::machine::{CaseSplit, Pick, Rule, Wanted};
use crate::outcome::{Proof, Solution, Verdict};
use crate::prove::case::Case;
use crate::prove::engines::decide;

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
type Level = Box<dyn Iterator<Item = Candidate>>;

/// A candidate that holds.
#[derive(Default)]
pub(super) struct Found {
    pub(super) plan: Plan,
    pub(super) solution: Solution,
    pub(super) success: Success,
}

pub(super) struct Candidates {
    /// If there is a `best`, only those that give it its greatest value so far.
    pub(super) found: Vec<Found>,
    /// Of the broken ones, the first with the most places decided and then the latest failure.
    pub(super) furthest: Option<((usize, Pc), Plan)>,
    /// An error in the script, which ends the search whichever candidate met it.
    pub(super) error: Option<Proof>,
    pub(super) screener: Screener,
    pub(super) has_met_a_find: bool,
    /// There may be solutions besides those found.
    pub(super) has_left_some_out: bool,
    pub(super) is_halted: bool,
    /// How many solutions are wanted, if not the default.
    most: Option<usize>,
}

impl Candidates {
    pub(super) fn search(case: Case, most: Option<usize>) -> Self {
        let (found, furthest, error, has_met_a_find, has_left_some_out, is_halted) =
            Default::default();
        let mut search = Self {
            found,
            furthest,
            error,
            screener: Screener::new(),
            has_met_a_find,
            has_left_some_out,
            is_halted,
            most: case.outline.first_find.map_or(Some(1), |_| most),
        };
        let is_a_chance = case.outline.best.is_some_and(|best| !case.kind_of(best).is_average());
        let root = Candidate { ceiling: is_a_chance.then_some(RBig::ONE), ..Candidate::default() };
        search.go_through(root, case);
        search.has_left_some_out |= search.is_halted;
        if let Some(Found { success, .. }) = search.found.first_mut().filter(|_| !search.is_halted)
            && let Some(game) = success.game.take()
        {
            match game.simplified(case.budget) {
                Ok(simpler) => success.rule = simpler.rule(),
                Err(_) => search.is_halted = true,
            }
        }
        search
    }

    /// The full check of a candidate, with its open places filled in.
    pub(super) fn prove(&mut self, case: Case) -> Proof {
        let Screener { abstraction, stats } = &mut self.screener;
        let proof = decide(Case { plan: &completed(case.plan), ..case }, abstraction.clone());
        *stats = *stats + proof.stats;
        proof
    }

    fn go_through(&mut self, root: Candidate, case: Case) {
        let mut levels: Vec<Level> = vec![Box::new(iter::once(root))];
        while let Some(level) = levels.last_mut() {
            let Some(candidate) = level.next() else {
                levels.pop();
                continue;
            };
            let only_ties = case.outline.best.is_none();
            if self.error.is_some() || self.is_halted || only_ties && self.has_enough() {
                return self.has_left_some_out = true;
            }
            let at_best =
                candidate.ceiling.as_ref().zip(self.best_value()).map(|(it, best)| it.cmp(best));
            match at_best {
                Some(Ordering::Less) => {}
                Some(Ordering::Equal) if self.has_enough() => self.has_left_some_out = true,
                _ if only_ties && self.repeats(&candidate, case) => {}
                _ => levels.extend(self.try_out(candidate, case)),
            }
        }
    }

    fn best_value(&self) -> Option<&RBig> {
        self.found.first()?.success.value.as_ref()
    }

    fn has_enough(&self) -> bool {
        let seeks_a_stack = self.found.iter().any(|found| !found.solution.stacks.is_empty());
        let usual = if seeks_a_stack { 1 } else { SOLUTIONS_BY_DEFAULT };
        self.found.len() >= self.most.unwrap_or(usual).max(1)
    }

    /// Whether its plan is a solution already, under another rule.
    fn repeats(&self, Candidate { plan, rule, .. }: &Candidate, case: Case) -> bool {
        !rule.rows.is_empty() && {
            let solution = describe(Case { plan, rule, ..case });
            self.found.iter().any(|found| found.solution == solution)
        }
    }

    /// Screens a candidate. If it leaves something open, gives the candidates that extend it.
    fn try_out(&mut self, mut candidate: Candidate, whole: Case) -> Option<Level> {
        let case = Case { plan: &candidate.plan, rule: &candidate.rule, ..whole };
        let least = self.best_value().cloned();
        match self.screener.screen(case, least.as_ref()) {
            Screening::Holds(success) => self.keep(candidate, success, whole),
            Screening::Halted => self.is_halted = true,
            Screening::Wrong(error) => {
                self.error = Some(Proof { diagnostics: vec![error], ..Proof::new(Verdict::Error) })
            }
            Screening::Undecided { split, ceiling } => {
                candidate.ceiling = ceiling.or(candidate.ceiling);
                return Some(candidate.with_each_branch(split));
            }
            Screening::Branches(row) => return Some(candidate.with_each_position(row)),
            Screening::Wants(wanted) => {
                self.has_met_a_find = true;
                return Some(candidate.with_each_pick(wanted));
            }
            Screening::Broken { is_error, got_to } => {
                if is_error {
                    self.error = Some(self.prove(case)).filter(|it| it.verdict == Verdict::Error);
                }
                let progress = (decided_places(&candidate.plan), got_to);
                if self.furthest.as_ref().is_none_or(|(best, _)| progress > *best) {
                    self.furthest = Some((progress, candidate.plan));
                }
            }
        }
        None
    }

    fn keep(&mut self, candidate: Candidate, mut success: Success, case: Case) {
        match success.value.as_ref().cmp(&self.best_value()) {
            Ordering::Less => return,
            Ordering::Equal if self.repeats(&candidate, case) => return,
            Ordering::Equal if self.has_enough() => return self.has_left_some_out = true,
            Ordering::Equal => {}
            Ordering::Greater => (self.found, self.has_left_some_out) = (Vec::new(), false),
        }
        // Only the first solution's rule is reported.
        success.game.take_if(|_| !self.found.is_empty());
        let solution = describe(Case { plan: &candidate.plan, rule: &success.rule, ..case });
        self.found.push(Found { plan: candidate.plan, solution, success });
    }
}

impl Candidate {
    fn with_each_pick(self, wanted: Wanted) -> Level {
        let with = move |pick| {
            let mut candidate = self.clone();
            candidate.plan.push(pick);
            candidate
        };
        match wanted {
            Wanted::Entry { ways } => Box::new((0..ways).map(Pick::Entry).map(with)),
            Wanted::Stack(stack) => Box::new(iter::once(with(Pick::Stack(stack)))),
        }
    }

    /// One candidate for each branch of the split that some real stack fits.
    fn with_each_branch(self, CaseSplit { find, branches }: CaseSplit) -> Level {
        Box::new(branches.into_iter().filter_map(move |(place, members)| {
            let mut candidate = self.clone();
            let Pick::Stack(stack) = &mut candidate.plan[find] else { return None };
            stack.restrict(place, members);
            matching::assignment(stack).is_some().then_some(candidate)
        }))
    }

    fn with_each_position(self, OpenRow { situation, positions }: OpenRow) -> Level {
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
