//! The parts of a book's entry for a staged routine.

use itertools::Itertools;

use super::heading::paragraphs;
use super::problem::sentence;
use super::step::RecordedStep;
use super::text::clip;
use crate::diagnostic::Source;
use crate::outcome::MomentKind;

/// How many steps come before the audience sees or hears anything.
pub(super) fn set_up_length(recording: &[RecordedStep]) -> usize {
    let is_unseen = |it: &&RecordedStep| it.public.iter().all(|it| it.kind == MomentKind::Opening);
    recording.iter().take_while(is_unseen).count()
}

/// The author's own, if the opening comment has one. Otherwise what the audience sees and hears,
/// with the moves of each loop's first round only.
pub(super) fn effect(recording: &[RecordedStep], script: &Source) -> String {
    let told = |step: &RecordedStep| {
        let public = step.public.as_ref().filter(|it| !it.words.is_empty())?;
        match public.kind {
            MomentKind::Patter => Some(format!("“{}”", public.words)),
            _ if step.rounds.iter().any(|round| round.number > 1) => None,
            _ => Some(format!("{}.", public.words.trim_end_matches('.'))),
        }
    };
    let own = paragraphs(script).iter().find_map(|it| Some(sentence(it.strip_prefix("Effect: ")?)));
    clip(&own.unwrap_or_else(|| recording.iter().filter_map(told).unique().join(" ")))
}
