//! `find`, as a search around the other drivers: each candidate gets a check of its own, and none ever merge.

mod candidates;
mod matching;
mod solution;

use self::candidates::{Candidates, Plan};
use crate::abstraction::Abstraction;
use crate::base::budget::Budget;
use crate::compile::{EntryPoint, Instruction, Outline, Purpose};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::halted;
use crate::outcome::{Counterexample, Performance, Proof, Solutions, Verdict};
use crate::perform::{Audience, Performer, Spectator};
use crate::prove::{self, Case, Options};
use crate::script::Script;

/// Every performance of every candidate, until there are enough solutions.
pub(crate) fn check(script: &Script, options: Options, budget: &Budget) -> Proof {
    let outline = script.outline(options.entry);
    let case = Case { script, entry: options.entry, outline: &outline, plan: &[], budget };
    let Some(find) = first_find(script, &outline) else {
        return prove::prove(case, &mut Abstraction::blank());
    };
    let mut candidates = Candidates::search(case, options.solutions);
    let found = candidates.solutions.iter().map(|plan| solution::describe(case, plan)).collect();
    let solutions = Some(Solutions { found, complete: candidates.is_exhausted });
    match (no_answer(&mut candidates, case, find), candidates.solutions.first()) {
        (Some(proof), _) => {
            Proof { solutions: solutions.filter(|_| proof.verdict != Verdict::Error), ..proof }
        }
        (None, Some(plan)) if !plan.is_empty() => {
            Proof { solutions, ..prove(case, plan, &mut candidates.abstraction) }
        }
        (None, _) => prove::prove(case, &mut candidates.abstraction),
    }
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
    let case = Case { script, entry, outline: &outline, plan: &[], budget };
    let mut plan = Plan::new();
    if let Some(find) = first_find(script, &outline) {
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
    let Some(find) = first_find(script, &outline) else {
        return prove::sampler::sample(
            Case { script, entry, outline: &outline, plan: &[], budget },
            samples,
            seed,
        );
    };
    let error = Diagnostic::error(Code::BadOption, "`--sample` can't settle a `find`")
        .label(find, "this needs a proof of each candidate")
        .help("leave `--sample` out, or put a solution in place of the `find`");
    Proof { diagnostics: vec![error], ..Proof::new(Verdict::Error) }
}

fn first_find(script: &Script, outline: &Outline) -> Option<Span> {
    outline.find(script.program(), |instruction| {
        matches!(instruction, Instruction::Find { .. } | Instruction::FindStack(_))
    })
}

fn prove(case: Case, plan: &Plan, abstraction: &mut Abstraction) -> Proof {
    prove::prove(Case { plan: &matching::completed(plan), ..case }, abstraction)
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
        furthest = prove(case, &plan, &mut candidates.abstraction);
        // Screening stops at any trouble, so only now can it show that an error comes first.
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
    let choices =
        furthest.counterexample.map(|counterexample| counterexample.choices).unwrap_or_default();
    Some(Proof {
        diagnostics: [error].into_iter().chain(furthest.diagnostics.into_iter().take(1)).collect(),
        counterexample: Some(Counterexample {
            span: find,
            choices,
            replay: None,
            look_alikes: None,
        }),
        ..Proof::new(Verdict::Refuted)
    })
}
