//! The walkthrough: one self-contained HTML page of a performance or a verdict.
//!
//! The templates write every word, and each table as numbers in an attribute. The page's script
//! only draws and moves the cards, so nothing that a routine says is ever read as markup or code.

mod artwork;
mod chart;
mod document;
#[cfg(feature = "playground")]
mod embedding;
mod findings;
mod fold;
mod heading;
mod listing;
mod notes;
mod picture;
mod plot;
mod problem;
mod public;
mod quota;
mod recorder;
mod step;
mod step_list;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use document::Document;
#[cfg(feature = "cli")]
pub(crate) use document::SIGNATURE;
use findings::Results;
use quota::STEP_BYTES;
pub(crate) use recorder::Recorder;
use step::{RecordedStep, StepKind};
use step_list::StepList;
use text::clip;
#[cfg(feature = "playground")]
pub(crate) use {
    embedding::{artwork, picture},
    heading::Heading,
    public::PublicStep,
};

use crate::base::wording::counted;
use crate::diagnostic::Sources;
use crate::outcome::{Crib, LookAlikes, Performance, Proof, Witness};

/// The performances that one page steps through.
const MOST_STEP_LISTS: usize = 8;

/// The page of one performance. That of a staged routine prints as its notes, with these cribs.
pub(crate) fn walkthrough(
    sources: &Sources,
    recorder: Recorder,
    performance: &Performance,
    cribs: &[Crib],
) -> Document {
    let list = step_list_of("The performance", recorder, performance, sources);
    let findings = Results::of_performance(performance, cribs, sources);
    Document::new(sources, None, findings, vec![list])
}

/// The page of a verdict. `replay` gives the performance that a token stands for.
pub(crate) fn verdict(
    sources: &Sources,
    proof: &Proof,
    mut replay: impl FnMut(&str, &mut Recorder) -> Performance,
) -> Document {
    let share = STEP_BYTES / (proof.witnesses.len() + 2).min(MOST_STEP_LISTS);
    let mut step_lists = Vec::new();
    if let Some(counterexample) = &proof.counterexample {
        if let Some(token) = &counterexample.replay {
            let mut recorder = Recorder::within(share);
            let performance = replay(token, &mut recorder);
            step_lists.push(step_list_of(
                "The performance that goes wrong",
                recorder,
                &performance,
                sources,
            ));
        } else if let Some(look_alikes) = &counterexample.look_alikes {
            let LookAlikes { target, pair, .. } = &**look_alikes;
            for (title, one) in ["One performance", "Its look-alike"].into_iter().zip(pair) {
                let Some(token) = &one.replay else { continue };
                let mut recorder = Recorder::within(share).until(
                    counterexample.span,
                    one.choices.len(),
                    Some(one.table.clone()),
                );
                replay(token, &mut recorder);
                let words = format!(
                    "Here {} is {}, and the clues are the same in both",
                    clip(target),
                    one.target
                );
                recorder.fail(
                    RecordedStep::new(StepKind::Failure, Some(counterexample.span), &words),
                    &one.table,
                    &[],
                );
                step_lists.push(StepList::new(title, recorder, false, sources));
            }
        }
    }
    for witness @ Witness { span, choices, .. } in
        proof.witnesses.iter().take(MOST_STEP_LISTS - step_lists.len())
    {
        let mut recorder = Recorder::within(share).until(*span, choices.len(), None);
        replay(&witness.replay, &mut recorder);
        let words = format!("Reached with {}", counted(choices.len(), "choice"));
        recorder.end(
            RecordedStep::new(StepKind::Goal, Some(*span), &words).detail(sources.text(*span)),
        );
        step_lists.push(StepList::new(
            &format!("The way to line {}", sources.line(*span)),
            recorder,
            false,
            sources,
        ));
    }
    Document::new(sources, Some(proof), Results::of_proof(proof, sources), step_lists)
}

fn step_list_of(
    title: &str,
    mut recorder: Recorder,
    performance: &Performance,
    sources: &Sources,
) -> StepList {
    if let Some(error) = performance.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        let failure =
            RecordedStep::new(StepKind::Failure, error.span(), &problem::sentence(&error.message));
        match &error.scene {
            Some(scene) => recorder.fail(failure, &scene.table, &scene.marked),
            None => recorder.fail(failure, &performance.table, &[]),
        }
    }
    StepList::new(title, recorder, performance.staging.is_some(), sources)
}
