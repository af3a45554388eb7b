//! A depth-first search through the answers to `find`, in the order of the options.

use std::iter;

use super::matching::{self, completed};
use super::screening::{Screening, screen};
use crate::abstraction::Abstraction;
use crate::compile::Pc;
use crate::machine::{CaseSplit, Pick, Wanted};
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::Case;
use crate::prove::engines::decide;

pub(super) type Plan = Vec<Pick>;

const SOLUTIONS_BY_DEFAULT: usize = 20;

pub(super) struct Candidates {
    pub(super) solutions: Vec<Plan>,
    /// Of the broken ones, the first with the most places decided and then the latest failure.
    pub(super) furthest: Option<((usize, Pc), Plan)>,
    /// The script is wrong, whichever candidate showed it.
    pub(super) error: Option<Proof>,
    /// What the checks have learned to remember, which serves them all.
    pub(super) abstraction: Abstraction,
    pub(super) stats: Stats,
    pub(super) has_met_a_find: bool,
    pub(super) is_exhausted: bool,
    pub(super) is_halted: bool,
}

impl Candidates {
    pub(super) fn search(case: Case, most: Option<usize>) -> Self {
        let (solutions, furthest, error, has_met_a_find, is_exhausted, is_halted) =
            Default::default();
        let mut search = Self {
            solutions,
            furthest,
            error,
            abstraction: Abstraction::blank(),
            stats: Stats::default(),
            has_met_a_find,
            is_exhausted,
            is_halted,
        };
        let mut levels: Vec<Box<dyn Iterator<Item = Plan>>> =
            vec![Box::new(iter::once(Plan::new()))];
        while let Some(level) = levels.last_mut() {
            let Some(plan) = level.next() else {
                levels.pop();
                continue;
            };
            if search.error.is_some() || search.is_halted || search.has_enough(most) {
                return search;
            }
            levels.extend(search.try_out(plan, case));
        }
        search.is_exhausted = !search.is_halted;
        search
    }

    /// The full check of a candidate, with its open places filled in.
    pub(super) fn prove(&mut self, case: Case, plan: &[Pick]) -> Proof {
        let proof = decide(Case { plan: &completed(plan), ..case }, self.abstraction.clone());
        self.stats = self.stats + proof.stats;
        proof
    }

    fn has_enough(&self, most: Option<usize>) -> bool {
        let seeks_a_stack =
            self.solutions.iter().flatten().any(|pick| matches!(pick, Pick::Stack(_)));
        self.solutions.len()
            >= most.unwrap_or(if seeks_a_stack { 1 } else { SOLUTIONS_BY_DEFAULT }).max(1)
    }

    /// Gives the plans that come of this one, if it leaves something open.
    fn try_out(&mut self, plan: Plan, case: Case) -> Option<Box<dyn Iterator<Item = Plan>>> {
        match screen(Case { plan: &plan, ..case }, &mut self.abstraction, &mut self.stats) {
            Screening::Holds => self.solutions.push(plan),
            Screening::Halted => self.is_halted = true,
            Screening::Undecided(split) => return Some(Box::new(decided(plan, split))),
            Screening::Wants(wanted) => {
                self.has_met_a_find = true;
                let with = move |pick| plan.iter().cloned().chain([pick]).collect();
                return Some(match wanted {
                    Wanted::Entry { ways } => Box::new((0..ways).map(Pick::Entry).map(with)),
                    Wanted::Stack(stack) => Box::new(iter::once(with(Pick::Stack(stack)))),
                });
            }
            Screening::Broken { is_error, got_to } => {
                if is_error {
                    self.error = Some(self.prove(case, &plan))
                        .filter(|proof| proof.verdict == Verdict::Error);
                }
                let progress = (decided_places(&plan), got_to);
                if self.furthest.as_ref().is_none_or(|(best, _)| progress > *best) {
                    self.furthest = Some((progress, plan));
                }
            }
        }
        None
    }
}

/// The branches of a decision that some real stack fits.
fn decided(plan: Plan, CaseSplit { find, branches }: CaseSplit) -> impl Iterator<Item = Plan> {
    branches.into_iter().filter_map(move |(place, members)| {
        let mut plan = plan.clone();
        let Pick::Stack(stack) = &mut plan[find] else { return None };
        stack.restrict(place, members);
        matching::assignment(stack).is_some().then_some(plan)
    })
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
