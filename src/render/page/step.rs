//! One step of a performance, as it is recorded for the page.

use std::sync::Arc;

use super::picture::Picture;
use super::public::PublicStep;
use super::text::{clip, weight};
use crate::diagnostic::Span;
use crate::outcome::Round;

/// The markup around a step, and around a loop that it opens.
const STEP_BYTES: usize = 400;
const LOOP_BYTES: usize = 250;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StepKind {
    SetUp,
    Move,
    Choice,
    Patter,
    Aside,
    Failure,
    Goal,
}

impl StepKind {
    /// As the style and the script know it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::SetUp => "set-up",
            Self::Move => "move",
            Self::Choice => "choice",
            Self::Patter => "patter",
            Self::Aside => "aside",
            Self::Failure => "failure",
            Self::Goal => "goal",
        }
    }
}

/// One step of a walkthrough.
pub(super) struct RecordedStep {
    /// Its place in the whole performance, the steps left out counted. The set-up has 0.
    pub(super) number: u64,
    pub(super) kind: StepKind,
    pub(super) span: Option<Span>,
    pub(super) words: String,
    /// What the audience sees of it, if anything.
    pub(super) public: Option<PublicStep>,
    pub(super) detail: Option<String>,
    /// Shared with the step before, if no card has moved.
    pub(super) picture: Arc<Picture>,
    /// How many decks were laid before this one. Cards of different decks are different cards.
    pub(super) deck: u64,
    pub(super) rounds: Vec<Round>,
}

impl RecordedStep {
    pub(super) fn new(kind: StepKind, span: Option<Span>, words: &str) -> Self {
        let (number, public, detail, picture, deck, rounds) = Default::default();
        Self { number, kind, span, words: clip(words), public, detail, picture, deck, rounds }
    }

    pub(super) fn detail(self, detail: &str) -> Self {
        Self { detail: Some(clip(detail)), ..self }
    }

    pub(super) fn weight(&self) -> usize {
        let text: usize = self.detail.iter().chain([&self.words]).map(|text| weight(text)).sum();
        let public = self.public.as_ref().map_or(0, PublicStep::weight);
        STEP_BYTES + LOOP_BYTES * self.rounds.len() + text + self.picture.weight() + public
    }
}
