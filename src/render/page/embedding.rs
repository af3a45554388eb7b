//! The parts of the page that the playground shows within its own.

use std::sync::Arc;

use askama::Template;
use serde::{Serialize, Serializer};

use super::artwork::designs;
use super::picture::Picture;
use super::recorder::Recorder;
use super::step::RecordedStep;
use crate::cards::TableView;
use crate::diagnostic::Span;

#[derive(Template)]
#[template(path = "artwork.html", config = "src/render/page/askama.toml")]
struct Artwork;

/// A step as spectators see and hear it.
#[derive(Serialize)]
pub(crate) struct PublicStep {
    pub(crate) number: u64,
    pub(crate) kind: &'static str,
    pub(crate) words: String,
    #[serde(skip)]
    pub(crate) span: Option<Span>,
    untraceable: bool,
    deck: u64,
    #[serde(serialize_with = "shared")]
    picture: Arc<Picture>,
}

fn shared<S: Serializer>(picture: &Arc<Picture>, serializer: S) -> Result<S::Ok, S::Error> {
    Picture::serialize(picture, serializer)
}

/// The drawings that the cards of every table refer to.
pub(crate) fn artwork() -> String {
    Artwork.to_string()
}

pub(crate) fn picture(table: &TableView, marked: &[usize]) -> impl Serialize {
    Picture::new(table, marked)
}

pub(crate) fn public_steps(recorder: Recorder) -> Vec<PublicStep> {
    let public = |step: RecordedStep| PublicStep {
        number: step.number,
        kind: step.kind.name(),
        words: step.public_words.unwrap_or(step.words),
        span: step.span,
        untraceable: step.is_untraceable,
        deck: step.deck,
        picture: step.picture,
    };
    recorder.finish().into_iter().map(public).collect()
}
