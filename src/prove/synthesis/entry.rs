//! The entry points: a check, a run and a sample of a script.

use super::candidates::{Candidates, Plan};
use super::{matching, solution};
use crate::abstraction::Abstraction;
use crate::base::budget::Budget;
use crate::base::reductions::Reductions;
use crate::compile::{EntryPoint, Purpose};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::halted;
use crate::outcome::{Counterexample, Performance, Proof, Solutions, Stats, Verdict};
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
    let proof = match outline.first_find {
        Some(find) => solve(case, find, options.solutions),
        None => with_rehearsal(case, decide(case, Abstraction::blank())),
    };
    finished(case, proof)
}

/// Adds the warnings of a rehearsal to a proof of this very case.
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

fn solve(case: Case, find: Span, most: Option<usize>) -> Proof {
    let mut candidates = Candidates::search(case, most);
    let found = candidates.solutions.iter().map(|plan| solution::describe(case, plan)).collect();
    let solutions = Some(Solutions { found, complete: candidates.is_exhausted });
    let proof = match no_answer(&mut candidates, case, find) {
        Some(proof) => {
            Proof { solutions: solutions.filter(|_| proof.verdict != Verdict::Error), ..proof }
        }
        None => {
            let plan = candidates.solutions.first().cloned().unwrap_or_default();
            let solutions = solutions.filter(|_| !plan.is_empty());
            let proof = Proof { solutions, ..candidates.prove(case, &plan) };
            with_rehearsal(Case { plan: &matching::completed(&plan), ..case }, proof)
        }
    };
    Proof { stats: Stats { engine: proof.stats.engine, ..candidates.stats }, ..proof }
}

/// One performance, of the first solution if the script has a `find`.
pub(crate) fn run(
    script: &Script,
    entry: EntryPoint,
    spectator: &mut dyn Spectator,
    audience: &mut dyn Audience,
    budget: &Budget,
) -> Performance {
    let outline = script.outline(entry);
    let case = Case::new(script, entry, &outline, budget);
    let mut plan = Plan::new();
    if let Some(find) = outline.first_find {
        let mut candidates = Candidates::search(case, Some(1));
        if let Some(Proof { verdict, diagnostics, .. }) =
            no_answer(&mut candidates, case, find).filter(|_| candidates.has_met_a_find)
        {
            return Performance::never_begun(
                if verdict == Verdict::Refuted { Verdict::Failed } else { verdict },
                diagnostics,
            );
        }
        plan = candidates.solutions.pop().unwrap_or_default();
    }
    let solution = (!plan.is_empty()).then(|| solution::describe(case, &plan));
    let performance =
        Performer::new(script, entry, &matching::completed(&plan), Purpose::Audience, budget)
            .perform(spectator, audience);
    Performance { solution, ..performance }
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
    let Some(find) = outline.first_find else {
        return finished(case, crate::prove::sample::sample(case, samples, seed));
    };
    let error = Diagnostic::error(Code::BadOption, "`--sample` can't settle a `find`")
        .label(find, "this needs a proof of each candidate")
        .help("leave `--sample` out, or put a solution in place of the `find`");
    Proof { diagnostics: vec![error], ..Proof::new(Verdict::Error) }
}

/// What to tell if the search has no solution to stand on.
fn no_answer(candidates: &mut Candidates, case: Case, find: Span) -> Option<Proof> {
    if let Some(proof) = candidates.error.take() {
        return Some(proof);
    }
    if candidates.is_halted {
        let error = halted(case.budget).label(find, "not every candidate has been tried");
        return Some(Proof { diagnostics: vec![error], ..Proof::new(Verdict::Undecided) });
    }
    if !candidates.solutions.is_empty() {
        return None;
    }
    let mut error = Diagnostic::error(Code::NoSolution, "nothing makes every claim hold")
        .label(find, "no candidate works")
        .help("widen the search, or ask for less");
    let mut furthest = Proof::new(Verdict::Refuted);
    if let Some((_, plan)) = candidates.furthest.take() {
        furthest = candidates.prove(case, &plan);
        // Screening stops at any failure, so only now can it show that an error comes first.
        if !candidates.has_met_a_find || furthest.verdict == Verdict::Error {
            return Some(furthest);
        }
        let values = solution::describe(case, &plan)
            .values
            .into_iter()
            .map(|(name, value)| format!("{name} = {value}"));
        error = error.note(format!(
            "the candidate that got furthest is {}; what broke it follows",
            values.collect::<Vec<_>>().join(", ")
        ));
    }
    let (choices, shortest) = furthest
        .counterexample
        .map_or((Vec::new(), true), |example| (example.choices, example.shortest));
    // The claims can't all hold, but of several each might with a candidate of its own.
    let is_only_claim =
        case.outline.claims.keys().filter(|&&it| !case.is_question(it)).count() == 1;
    let mut claims = furthest.claims;
    claims.retain(|claim| is_only_claim && claim.verdict == Verdict::Refuted);
    Some(Proof {
        diagnostics: [error].into_iter().chain(furthest.diagnostics.into_iter().take(1)).collect(),
        counterexample: Some(Counterexample {
            span: find,
            choices,
            replay: None,
            look_alikes: None,
            shortest,
        }),
        claims,
        stats: furthest.stats,
        ..Proof::new(Verdict::Refuted)
    })
}
