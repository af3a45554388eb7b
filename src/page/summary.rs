//! The verdict in a word and a few sentences.

use itertools::Itertools;

use super::room::clip;
use crate::diagnostic::{counted, listed};
use crate::outcome::{ChoiceKind, Covered, Performance, Proof, Verdict};

pub(super) struct Summary {
    /// `None` for a performance that went well, which needs no verdict.
    pub(super) verdict: Option<Verdict>,
    pub(super) sentences: Vec<String>,
}

impl Summary {
    pub(super) fn of_performance(performance: &Performance) -> Self {
        let verdict = Some(performance.verdict).filter(|verdict| *verdict != Verdict::Passed);
        Self { verdict, sentences: verdict.map(meaning).into_iter().map(str::to_owned).collect() }
    }

    pub(super) fn of_proof(proof: &Proof, witnesses_without_steps: usize) -> Self {
        let coverage = &proof.coverage;
        let mut sentences = Vec::new();
        if proof.verdict == Verdict::Proved && coverage.stopped_at_witnesses {
            sentences.push("Each goal can be reached. The search looked no further than the shortest ways.".to_owned());
        } else {
            sentences.push(meaning(proof.verdict).to_owned());
            if proof.verdict == Verdict::Proved && !coverage.choices.is_empty() {
                let choices = listed(coverage.choices.iter().map(covered).unique(), "and");
                sentences.push(clip(&format!("That covers {choices}.")));
            }
        }
        if let Some(samples) = coverage.samples {
            sentences.push(format!("The sample: {}.", counted(samples, "random performance")));
        }
        if witnesses_without_steps > 0 {
            sentences.push(format!("Left out: the steps to {}.", counted(witnesses_without_steps, "more goal")));
        }
        Self { verdict: Some(proof.verdict), sentences }
    }
}

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Proved => "Every claim holds and every move can be done, in every performance.",
        Verdict::Sampled => "Nothing went wrong in the performances that were tried. That is no proof.",
        Verdict::Refuted => "The routine does not always do what it claims.",
        Verdict::Passed => "This performance went well.",
        Verdict::Failed => "This performance goes wrong.",
        Verdict::Error => "The script has a mistake.",
        Verdict::Undecided => "Time or memory ran out before there was an answer.",
    }
}

fn covered(choice: &Covered) -> String {
    match choice.kind {
        ChoiceKind::Choose => format!("every choice of {}", choice.name),
        ChoiceKind::Either => "every branch".to_owned(),
        ChoiceKind::Repeat => "any number of rounds".to_owned(),
        ChoiceKind::Put => "every place to put the cards".to_owned(),
        ChoiceKind::Cut | ChoiceKind::Pickup | ChoiceKind::Shuffle | ChoiceKind::Riffle => {
            format!("every {}", choice.name)
        }
    }
}
