//! The entry points: a check, a run and a sample of a script.

use itertools::Itertools;

use super::candidates::{Candidates, Found};
use super::no_answer::no_answer;
use super::rule_tables::rule_tables;
use crate::base::budget::Budget;
use crate::base::fuel::Fuel;
use crate::base::tuning::Tuning;
use crate::compile::{EntryPoint, Purpose};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::halted;
use crate::outcome::{Performance, Proof, Solutions, Verdict};
use crate::perform::{Audience, Performer, Spectator};
use crate::prove::game::Solved;
use crate::prove::portfolio::Solver;
use crate::prove::query::{Query, Stop};
use crate::prove::sample::doubts;
use crate::prove::stacks::completed;
use crate::prove::verdict::list_every_claim;
use crate::script::Script;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) entry: EntryPoint,
    /// How many solutions of `find` to list at most.
    pub(crate) solutions: Option<usize>,
    pub(crate) tuning: Tuning,
}

impl From<EntryPoint> for Options {
    fn from(entry: EntryPoint) -> Self {
        Self { entry, ..Self::default() }
    }
}

/// Every performance of every candidate, until there are enough solutions.
pub(crate) fn check(script: &Script, options: Options, budget: &Budget) -> Proof {
    let (outline, fuel) = (script.outline(options.entry), Fuel::new(budget));
    let query = Query::new(script, options.entry, &outline, &options.tuning, budget);
    let proof = match outline.first_sought() {
        Some(sought) => seek(query, sought, options.solutions, &fuel),
        None => {
            let mut solver = Solver::new(query);
            let proof = solver.check(query, &fuel);
            Proof { stats: solver.stats, ..proof }
        }
    };
    finished(query, proof)
}

/// Lists every claim, and warns of those that the verdict might be taken to vouch for.
fn finished(query: Query, mut proof: Proof) -> Proof {
    list_every_claim(query, &mut proof);
    if let Some(sample) = &proof.sample {
        proof.diagnostics.extend(doubts(query, &sample.odds));
    }
    if query.entry == EntryPoint::MAIN && proof.verdict != Verdict::Error {
        let uncalled = query.outline.uncalled_claims(query.program(), query.script.sources());
        proof.diagnostics.extend(uncalled);
    }
    proof
}

/// Checks a script with a `find` or `decide`, the first of which is at `sought`.
fn seek(query: Query, sought: Span, most: Option<usize>, fuel: &Fuel) -> Proof {
    let mut candidates = Candidates::search(query, most, fuel);
    let found = candidates.found.iter().map(|found| found.solution.clone()).collect_vec();
    let complete = !candidates.has_left_some_out;
    let mut solutions = Some(Solutions { found, complete });
    let proof = no_answer(&mut candidates, query, sought).unwrap_or_else(|| {
        let Found { plan, solved, .. } = candidates.found.swap_remove(0);
        solutions.take_if(|_| plan.is_empty());
        prove_again(Query { plan: &plan, rule: &solved.rule, ..query }, &mut candidates)
    });
    let proof = with_the_best_so_far(proof, query, &candidates);
    Proof {
        solutions: solutions
            .filter(|_| proof.verdict != Verdict::Error && query.outline.first_find.is_some()),
        stats: candidates.solver.stats,
        ..proof
    }
}

/// Adds to an undecided search what it had found, if that is more than its solutions tell.
fn with_the_best_so_far(mut proof: Proof, query: Query, candidates: &Candidates) -> Proof {
    let first = candidates.found.first().filter(|_| proof.verdict == Verdict::Undecided);
    if let Some(Found { plan, solved: Solved { rule, value: Some(value), .. }, .. }) = first {
        let note = format!("the best so far, which is shown, gives {value}; another may do better");
        proof.diagnostics[0].notes.push(note);
        let query = Query { plan, rule, budget: &Budget::default(), ..query };
        let tables = |fuel: &Fuel| rule_tables(query, &mut Solver::new(query), fuel);
        proof.rules = Fuel::new(query.budget).within(query.tuning.overdraft, tables);
    }
    proof
}

/// The ordinary check of what has been found, so that no verdict rests on the game solver alone.
fn prove_again(query: Query, candidates: &mut Candidates) -> Proof {
    let mut proof = candidates.prove(query);
    let refuted = proof.claims.iter().filter(|it| it.verdict == Verdict::Refuted);
    let refuted = refuted.map(|it| it.claim).collect_vec();
    if query.outline.best.is_some_and(|best| refuted == [best]) {
        proof.diagnostics[0].notes.push("that is the best that can be had".to_owned());
    } else if !refuted.is_empty() && !query.rule.rows.is_empty() {
        return Stop::Bug("a rule that was found is refuted").proof(query);
    } else if proof.verdict != Verdict::Proved {
        return proof;
    }
    let rules = rule_tables(query, &mut candidates.solver, candidates.fuel);
    Proof { rules, is_optimal: query.outline.best.is_some(), ..proof }
}

/// One performance, with the first solution of the script's `find` and the rule of its `decide`.
pub(crate) fn run(
    script: &Script,
    options: Options,
    spectator: &mut dyn Spectator,
    audience: &mut dyn Audience,
    budget: &Budget,
) -> Performance {
    let Options { entry, ref tuning, .. } = options;
    let outline = script.outline(entry);
    let query = Query::new(script, entry, &outline, tuning, budget);
    let (mut found, mut rules) = (Found::default(), Vec::new());
    if let Some(sought) = outline.first_sought() {
        let fuel = Fuel::new(budget);
        let mut candidates = Candidates::search(query, Some(1), &fuel);
        // What goes wrong before anything is sought shows in the performance itself.
        let is_ordinary = |proof: &Proof| match outline.first_decide {
            Some(_) => proof.counterexample.as_ref().is_some_and(|it| it.replay.is_some()),
            None => true,
        };
        if let Some(Proof { verdict, diagnostics, .. }) = no_answer(&mut candidates, query, sought)
            .filter(|proof| candidates.has_met_a_find || !is_ordinary(proof))
        {
            return Performance::never_begun(
                if verdict == Verdict::Refuted { Verdict::Failed } else { verdict },
                diagnostics,
            );
        }
        found = candidates.found.pop().unwrap_or_default();
        let query = Query { plan: &found.plan, rule: &found.solved.rule, ..query };
        rules = rule_tables(query, &mut candidates.solver, &fuel);
    }
    let plan = completed(&found.plan);
    let mut performer = Performer::new(script, entry, &plan, Purpose::Audience, budget);
    performer.machine_mut().follow(&found.solved.rule);
    let performance = performer.perform(spectator, audience);
    Performance { solution: (!plan.is_empty()).then_some(found.solution), rules, ..performance }
}

pub(crate) fn sample(
    script: &Script,
    options: Options,
    samples: u64,
    seed: u64,
    budget: &Budget,
) -> Proof {
    let Options { entry, ref tuning, .. } = options;
    let outline = script.outline(entry);
    let query = Query::new(script, entry, &outline, tuning, budget);
    let (sought, word, help) = match (outline.first_find, outline.first_decide) {
        (Some(find), _) => (find, "find", "put a solution in place of the `find`"),
        (_, Some(decide)) => (decide, "decide", "write the rule out with `let` and `if`"),
        _ => {
            return finished(
                query,
                match crate::prove::sample::sample(query, samples, seed) {
                    Err(Stop::Exhausted) => Proof::stopped(Verdict::Undecided, halted(budget)),
                    sampled => sampled.unwrap_or_else(|bug| bug.proof(query)),
                },
            );
        }
    };
    let error = Diagnostic::error(Code::BadOption, format!("`--sample` can't settle a `{word}`"))
        .label(sought, "this needs a proof of each candidate")
        .help(format!("leave `--sample` out, or {help}"));
    Proof::stopped(Verdict::Error, error)
}
