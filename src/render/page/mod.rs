//! The walkthrough: one self-contained HTML page of a performance or a verdict.
//!
//! The templates write every word, and each table as numbers in an attribute. The page's script only draws and moves
//! the cards, so nothing that a routine says is ever read as markup or code.

mod artwork;
mod document;
mod findings;
mod fold;
mod listing;
mod moment;
mod picture;
mod problem;
mod recorder;
mod reel;
mod room;
#[cfg(test)]
mod tests;

pub(crate) use recorder::Recorder;

use crate::base::wording::counted;
use crate::diagnostic::Sources;
use crate::outcome::{LookAlikes, Performance, Proof, Witness};
use document::Document;
use findings::Findings;
use moment::{Kind, Moment};
use reel::Reel;
use room::{STEP_BYTES, clip};

/// The performances that one page steps through.
const MOST_REELS: usize = 8;

/// The page of one performance.
pub(crate) fn walkthrough(
    sources: &Sources,
    recorder: Recorder,
    performance: &Performance,
) -> String {
    let reel = reel_of("The performance", recorder, performance, sources);
    let findings = Findings::of_performance(performance, sources);
    Document::new(sources, None, findings, vec![reel]).to_string()
}

/// The page of a verdict. `replay` gives the performance that a token stands for.
pub(crate) fn verdict(
    sources: &Sources,
    proof: &Proof,
    mut replay: impl FnMut(&str, &mut Recorder) -> Performance,
) -> String {
    let share = STEP_BYTES / (proof.witnesses.len() + 2).min(MOST_REELS);
    let mut reels = Vec::new();
    if let Some(counterexample) = &proof.counterexample {
        if let Some(token) = &counterexample.replay {
            let mut recorder = Recorder::within(share);
            let performance = replay(token, &mut recorder);
            reels.push(reel_of("The performance that goes wrong", recorder, &performance, sources));
        } else if let Some(look_alikes) = &counterexample.look_alikes {
            let LookAlikes { target, pair, .. } = &**look_alikes;
            for (title, one) in ["One performance", "Its look-alike"].into_iter().zip(pair) {
                let mut recorder = Recorder::within(share).until(
                    counterexample.span,
                    one.choices.len(),
                    Some(one.table.clone()),
                );
                replay(&one.replay, &mut recorder);
                let words = format!(
                    "Here {} is {}, and the clues are the same in both",
                    clip(target),
                    one.target
                );
                recorder.end_with(
                    Moment::new(Kind::Failure, Some(counterexample.span), &words),
                    &one.table,
                    &[],
                );
                reels.push(Reel::new(title, recorder, sources));
            }
        }
    }
    for witness @ Witness { span, choices, .. } in
        proof.witnesses.iter().take(MOST_REELS - reels.len())
    {
        let mut recorder = Recorder::within(share).until(*span, choices.len(), None);
        replay(&witness.replay, &mut recorder);
        let words = format!("Reached with {}", counted(choices.len(), "choice"));
        recorder.record(Moment::new(Kind::Goal, Some(*span), &words).detail(sources.text(*span)));
        reels.push(Reel::new(
            &format!("The way to line {}", sources.line(*span)),
            recorder,
            sources,
        ));
    }
    Document::new(sources, Some(proof), Findings::of_proof(proof, sources), reels).to_string()
}

fn reel_of(
    title: &str,
    mut recorder: Recorder,
    performance: &Performance,
    sources: &Sources,
) -> Reel {
    if let Some(error) = performance.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        let failure = Moment::new(Kind::Failure, error.span(), &problem::sentence(&error.message));
        match &error.scene {
            Some(scene) => recorder.end_with(failure, &scene.table, &scene.marked),
            None => recorder.end_with(failure, &performance.table, &[]),
        }
    }
    Reel::new(title, recorder, sources)
}
