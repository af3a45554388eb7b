//! The check that follows every edit: the status, and what stands beside each claim and test.

use itertools::Itertools;
use serde_json::{Value, json};

use super::counterexample::Counterexample;
use super::editing::mistakes;
use super::offsets::Offsets;
use super::routine::Routine;
use crate::assist::Verdicts;
use crate::base::budget::Budget;
use crate::diagnostic::Sources;
use crate::outcome::{Proof, Verdict};
use crate::prove::{self};
use crate::render;
use crate::script::{EntryPoint, TestBlock};

const BEST_FIRST: [Verdict; 4] =
    [Verdict::Proved, Verdict::Undecided, Verdict::Refuted, Verdict::Error];

/// How the body or one test fared. A test that fails as it should counts as proved.
struct Status<'a> {
    verdict: Verdict,
    meaning: String,
    test: Option<&'a str>,
}

pub(super) fn judge(routine: &Routine, budget: &Budget) -> Value {
    let script = match routine.load(budget) {
        Ok(script) => script,
        Err(rejected) => {
            let error = rejected.diagnostics.iter().find(|it| it.is_error());
            return json!({
                "verdict": rejected.verdict.name(),
                "meaning": error.map_or("", |error| &error.message),
                "remarks": [], "mistakes": [], "tests": [], "counterexamples": [],
            });
        }
    };
    let (sources, names) = (script.sources(), script.distinct_test_names());
    let check = |entry| script.with_staging(entry, prove::check(&script, entry.into(), budget));

    let proof = check(EntryPoint::MAIN);
    let mut worst = Status::of_body(&proof, sources);
    let mut counterexamples = Vec::from_iter(Counterexample::of(&proof, None));
    let mut verdicts = Verdicts::of(&script, None, proof);
    for (index, (test, name)) in script.tests().iter().zip(&names).enumerate() {
        let proof = check(test.entry);
        let status = Status::of_test(&proof, test, name, sources);
        counterexamples.extend(Counterexample::of(&proof, Some(index)));
        let mut own = Verdicts::of(&script, Some(test), proof);
        if test.fails && status.verdict == Verdict::Proved {
            // The test has passed, so nothing in it is a failure.
            own.remarks.retain(|_, remark| !remark.words.starts_with(['✗', '?']));
        }
        verdicts.merge(own);
        if status.rank() > worst.rank() {
            worst = status;
        }
    }
    let lines = verdicts.remarks.iter().map(|(&span, it)| (sources.line(span), &it.words));
    json!({
        "verdict": worst.verdict.name(),
        "meaning": worst.meaning,
        "test": worst.test,
        "remarks": lines.into_group_map().into_iter().collect_vec(),
        "mistakes": mistakes(verdicts.diagnostics, sources, &Offsets::of(&routine.text)),
        "counterexamples": counterexamples,
        "tests": names.iter().collect_vec(),
    })
}

impl<'a> Status<'a> {
    fn of_body(proof: &Proof, sources: &Sources) -> Self {
        let sentence = render::verdict_sentence(proof, sources);
        let meaning = match (proof.verdict, proof.diagnostics.first()) {
            (Verdict::Error, Some(error)) => &error.message,
            (Verdict::Undecided, _) => "there is no quick answer. Check gives it more time.",
            _ => sentence.split_once(": ").map_or(&*sentence, |(_, rest)| rest),
        };
        Self { verdict: proof.verdict, meaning: meaning.to_owned(), test: None }
    }

    fn of_test(proof: &Proof, test: &TestBlock, name: &'a str, sources: &Sources) -> Self {
        let Self { verdict, meaning, .. } = Self::of_body(proof, sources);
        let (verdict, meaning) = match (verdict, test.fails) {
            (Verdict::Refuted, true) => (Verdict::Proved, meaning),
            (Verdict::Proved, true) => {
                (Verdict::Refuted, "nothing goes wrong, though it is marked `fails`.".to_owned())
            }
            _ => (verdict, meaning),
        };
        Self { verdict, meaning: format!("in the test “{name}”, {meaning}"), test: Some(name) }
    }

    fn rank(&self) -> Option<usize> {
        BEST_FIRST.iter().position(|&verdict| verdict == self.verdict)
    }
}
