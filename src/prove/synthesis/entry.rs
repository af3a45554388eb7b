//! The entry points: a check, a run and a sample of a script.

use super::candidates::{Candidates, Found};
use super::matching::completed;
use super::no_answer::{no_answer, unfinished};
use super::rule_tables::rule_tables;
use crate::abstraction::Abstraction;
use crate::base::budget::Budget;
use crate::base::reductions::Reductions;
use crate::compile::{EntryPoint, Purpose};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::outcome::{Performance, Proof, Solutions, Stats, Verdict};
use crate::perform::{Audience, Performer, Spectator};
use crate::prove::case::{Case, Options};
use crate::prove::engines::{decide, list_every_claim};
use crate::prove::sample::{doubts, rehearse};
use crate::script::Script;

/// Every performance of every candidate, until there are enough solutions.
pub(crate) fn check(script: &Script, options: Options, budget: &Budget) -> Proof {
    check_with(script, options, Reductions::all(), budget)
}

/// The same, with only some of the reductions.
pub(crate) fn check_with(
    script: &Script,
    options: Options,
    reductions: Reductions,
    budget: &Budget,
) -> Proof {
    let outline = script.outline(options.entry);
    let case = Case { reductions, ..Case::new(script, options.entry, &outline, budget) };
    let proof = match outline.first_sought() {
        Some(sought) => solve(case, sought, options.solutions),
        None => with_rehearsal(case, decide(case, Abstraction::blank())),
    };
    finished(case, proof)
}

/// Performs a proved case a few times, to warn of what a proof doesn't see: a `say` or `show` that
/// fails, or an `all` with no entries.
fn with_rehearsal(case: Case, mut proof: Proof) -> Proof {
    if proof.verdict == Verdict::Proved {
        proof.diagnostics.extend(rehearse(case, proof.coverage.stopped_at_witnesses));
    }
    proof
}

/// Lists every claim, and warns of those that the verdict might be taken to vouch for.
fn finished(case: Case, proof: Proof) -> Proof {
    let mut proof = list_every_claim(case, proof);
    if let Some(sample) = &proof.sample {
        proof.diagnostics.extend(doubts(case, &sample.odds));
    }
    if case.entry == EntryPoint::MAIN && proof.verdict != Verdict::Error {
        let uncalled = case.outline.uncalled_claims(case.program(), case.script.sources());
        proof.diagnostics.extend(uncalled);
    }
    proof
}

/// Checks a script with a `find` or `decide`, the first of which is at `sought`.
fn solve(case: Case, sought: Span, most: Option<usize>) -> Proof {
    let mut candidates = Candidates::search(case, most);
    let found = candidates.found.iter().map(|found| found.solution.clone()).collect();
    let mut solutions = Some(Solutions { found, complete: !candidates.has_left_some_out });
    let proof = no_answer(&mut candidates, case, sought).unwrap_or_else(|| {
        let Found { plan, success, .. } = candidates.found.swap_remove(0);
        solutions.take_if(|_| plan.is_empty());
        prove_again(Case { plan: &plan, rule: &success.rule, ..case }, sought, &mut candidates)
    });
    Proof {
        solutions: solutions
            .filter(|_| proof.verdict != Verdict::Error && case.outline.first_find.is_some()),
        stats: Stats { engine: proof.stats.engine, ..candidates.screener.stats },
        ..proof
    }
}

/// The ordinary check of what has been found, so that no verdict rests on the game solver alone.
fn prove_again(case: Case, sought: Span, candidates: &mut Candidates) -> Proof {
    let rules = rule_tables(case, &mut candidates.screener);
    let mut proof = candidates.prove(case);
    match proof.verdict {
        Verdict::Refuted if case.refutes_only_the_best(&proof.claims) => {
            let first = proof.diagnostics.first_mut().into_iter();
            first.for_each(|error| error.notes.push("that is the best that can be had".to_owned()));
        }
        Verdict::Refuted if !rules.is_empty() => {
            debug_assert!(false, "a rule that was found is refuted");
            return unfinished(case, sought);
        }
        Verdict::Proved => {}
        _ => return proof,
    }
    let proof = Proof { rules, is_optimal: case.outline.best.is_some(), ..proof };
    with_rehearsal(Case { plan: &completed(case.plan), ..case }, proof)
}

/// One performance, with the first solution of the script's `find` and the rule of its `decide`.
pub(crate) fn run(
    script: &Script,
    entry: EntryPoint,
    spectator: &mut dyn Spectator,
    audience: &mut dyn Audience,
    budget: &Budget,
) -> Performance {
    let outline = script.outline(entry);
    let case = Case::new(script, entry, &outline, budget);
    let (mut found, mut rules) = (Found::default(), Vec::new());
    if let Some(sought) = outline.first_sought() {
        let mut candidates = Candidates::search(case, Some(1));
        // What goes wrong before anything is sought shows in the performance itself.
        let is_ordinary = |proof: &Proof| match outline.first_decide {
            Some(_) => proof.counterexample.as_ref().is_some_and(|it| it.replay.is_some()),
            None => true,
        };
        if let Some(Proof { verdict, diagnostics, .. }) = no_answer(&mut candidates, case, sought)
            .filter(|proof| candidates.has_met_a_find || !is_ordinary(proof))
        {
            return Performance::never_begun(
                if verdict == Verdict::Refuted { Verdict::Failed } else { verdict },
                diagnostics,
            );
        }
        found = candidates.found.pop().unwrap_or_default();
        let case = Case { plan: &found.plan, rule: &found.success.rule, ..case };
        rules = rule_tables(case, &mut candidates.screener);
    }
    let plan = completed(&found.plan);
    let mut performer = Performer::new(script, entry, &plan, Purpose::Audience, budget);
    performer.machine_mut().follow(&found.success.rule);
    let performance = performer.perform(spectator, audience);
    Performance { solution: (!plan.is_empty()).then_some(found.solution), rules, ..performance }
}

pub(crate) fn sample(
    script: &Script,
    entry: EntryPoint,
    samples: u64,
    seed: u64,
    budget: &Budget,
) -> Proof {
    let outline = script.outline(entry);
    let case = Case::new(script, entry, &outline, budget);
    let (sought, word, help) = match (outline.first_find, outline.first_decide) {
        (Some(find), _) => (find, "find", "put a solution in place of the `find`"),
        (_, Some(decide)) => (decide, "decide", "write the rule out with `let` and `if`"),
        _ => return finished(case, crate::prove::sample::sample(case, samples, seed)),
    };
    let error = Diagnostic::error(Code::BadOption, format!("`--sample` can't settle a `{word}`"))
        .label(sought, "this needs a proof of each candidate")
        .help(format!("leave `--sample` out, or {help}"));
    Proof { diagnostics: vec![error], ..Proof::new(Verdict::Error) }
}
