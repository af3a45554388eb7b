//! An error or a warning, as the page tells it.

use super::picture::Picture;
use super::room::{Excerpt, Room};
use crate::diagnostic::{Diagnostic, FileId, Label, Sources};

pub(super) struct Problem {
    pub(super) is_error: bool,
    pub(super) message: String,
    pub(super) labels: Excerpt<Pointer>,
    pub(super) notes: Excerpt<String>,
    pub(super) help: Option<String>,
    pub(super) picture: Option<Picture>,
}

pub(super) struct Pointer {
    pub(super) place: String,
    pub(super) code: String,
    pub(super) text: String,
}

impl Problem {
    /// `pictured` says whether to draw the cards as they lay, which a walkthrough does otherwise.
    pub(super) fn new(
        diagnostic: &Diagnostic,
        pictured: bool,
        sources: &Sources,
        room: &mut Room,
    ) -> Self {
        let scene = diagnostic.scene.as_ref().filter(|_| pictured);
        Self {
            is_error: diagnostic.is_error(),
            message: room.text(&sentence(&diagnostic.message)),
            help: diagnostic.help.as_ref().map(|help| room.text(&sentence(help))),
            picture: scene.map(|scene| room.picture(&scene.table, &scene.marked)),
            labels: room.fit(&diagnostic.labels, |room, label| Pointer::new(label, sources, room)),
            notes: room.fit(&diagnostic.notes, |room, note| room.text(note)),
        }
    }
}

impl Pointer {
    fn new(Label { span, text }: &Label, sources: &Sources, room: &mut Room) -> Self {
        let line = sources.line(*span);
        let place = match span.file {
            FileId::SCRIPT => format!("Line {line}"),
            file => format!("{}, line {line}", file_name(&sources[file].name)),
        };
        let code = sources.text(*span).lines().next().unwrap_or_default();
        Self { place: room.text(&place), code: room.text(code), text: room.text(text) }
    }
}

/// A page is for sharing, so it doesn't tell which folders its author has.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or(path)
}

/// With a capital.
pub(super) fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
