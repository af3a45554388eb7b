//! A check or a performance, as the walkthrough page shows it.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::routine::{Routine, adapt};
use crate::app::cribs;
use crate::base::budget::Budget;
use crate::diagnostic::Sources;
use crate::outcome::{Performance, Proof, Verdict};
use crate::perform::{Random, Replay, Spectator};
use crate::prove::{self};
use crate::render::json as as_json;
use crate::render::page::{self, Document, Recorder};
use crate::script::{EntryPoint, Rejected, Script};

#[derive(Deserialize)]
pub(super) struct Check {
    test: Option<String>,
    /// Random performances to try, in place of a proof.
    samples: Option<u64>,
}

#[derive(Deserialize)]
pub(super) struct Perform {
    test: Option<String>,
    seed: u64,
    /// The token of a performance to give again.
    replay: Option<String>,
}

/// The test of that name, or else the body, and whether it is meant to fail.
fn entry(script: &Script, test: Option<&str>) -> (EntryPoint, bool) {
    let index = test.and_then(|name| script.distinct_test_names().get_index_of(name));
    let test = index.map(|index| &script.tests()[index]);
    test.map_or((EntryPoint::MAIN, false), |test| (test.entry, test.fails))
}

/// Walkthroughs get a budget of their own, since the check may have spent all of its.
pub(super) fn check(
    routine: &Routine,
    Check { test, samples }: &Check,
    budget: &Budget,
    new_budget: &dyn Fn() -> Arc<Budget>,
) -> Value {
    let script = match routine.load(budget) {
        Ok(script) => script,
        Err(rejected) => return of_rejected(rejected),
    };
    let (entry, must_fail) = entry(&script, test.as_deref());
    let mut proof = match *samples {
        Some(samples) => prove::sample(&script, entry.into(), samples, 0, budget),
        None => prove::check(&script, entry.into(), budget),
    };
    proof.diagnostics.extend_from_slice(script.warnings());
    let (proof, budget) = (script.with_staging(entry, proof), new_budget());
    of_proof(proof, must_fail, script.sources(), |token, recorder| {
        match Replay::from_token(token) {
            Ok(replay) => prove::run(
                &script,
                entry.into(),
                &mut replay.then(Random::seeded(0)),
                recorder,
                &budget,
            ),
            Err(error) => Performance::never_begun(Verdict::Error, vec![error]),
        }
    })
}

pub(super) fn perform(
    routine: &Routine,
    order: &Perform,
    budget: &Budget,
    new_budget: &dyn Fn(Duration) -> Arc<Budget>,
) -> Value {
    let script = match routine.load(budget) {
        Ok(script) => script,
        Err(rejected) => return of_rejected(rejected),
    };
    let (sources, mut recorder) = (script.sources(), Recorder::default());
    let (entry, must_fail) = entry(&script, order.test.as_deref());
    let (mut random, replay) = (Random::seeded(order.seed), order.replay.as_deref());
    let spectator: &mut dyn Spectator = match replay.map(Replay::from_token) {
        Some(Ok(replay)) => &mut replay.then(random),
        _ => &mut random,
    };
    let mut performance = prove::run(&script, entry.into(), spectator, &mut recorder, budget);
    let outcome = as_json::performance(&performance, &[], Some(order.seed), sources);
    adapt(&mut performance.diagnostics);
    let cribs = cribs::for_notes(&script, entry, &new_budget(cribs::TIME));
    let document = page::walkthrough(sources, recorder, &performance, &cribs);
    of_document(document, performance.verdict, must_fail, &outcome)
}

fn of_rejected(Rejected { verdict, sources, diagnostics }: Rejected) -> Value {
    let proof = Proof { diagnostics, ..Proof::new(verdict) };
    of_proof(proof, false, &sources, |_, _| Performance::never_begun(verdict, Vec::new()))
}

fn of_proof(
    mut proof: Proof,
    must_fail: bool,
    sources: &Sources,
    replay: impl FnMut(&str, &mut Recorder) -> Performance,
) -> Value {
    let outcome = as_json::proof(&proof, sources);
    adapt(&mut proof.diagnostics);
    of_document(page::verdict(sources, &proof, replay), proof.verdict, must_fail, &outcome)
}

/// `outcome` is what `--json` prints. CI holds it to the command's.
fn of_document(mut document: Document, verdict: Verdict, must_fail: bool, outcome: &str) -> Value {
    if must_fail {
        document.expect_failure(verdict);
    }
    let page = document.to_string();
    document.offer_any_spreadsheet();
    json!({
        "verdict": verdict.name(),
        "report": document.as_report().to_string(),
        "page": page,
        "outcome": outcome,
    })
}
