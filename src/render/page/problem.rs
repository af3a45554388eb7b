//! An error or a warning, as the page tells it.

use super::picture::Picture;
use super::quota::{Quota, Truncated};
use crate::diagnostic::{Diagnostic, FileId, Label, Sources};

pub(super) struct Problem {
    pub(super) is_error: bool,
    pub(super) message: String,
    pub(super) labels: Truncated<Pointer>,
    pub(super) notes: Truncated<String>,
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
        quota: &mut Quota,
    ) -> Self {
        let scene = diagnostic.scene.as_ref().filter(|_| pictured);
        Self {
            is_error: diagnostic.is_error(),
            message: quota.text(&sentence(&diagnostic.message)),
            help: diagnostic.help.as_ref().map(|help| quota.text(&sentence(help))),
            picture: scene.map(|scene| quota.picture(&scene.table, &scene.marked)),
            labels: quota
                .fit(&diagnostic.labels, |quota, label| Pointer::new(label, sources, quota)),
            notes: quota.fit(&diagnostic.notes, |quota, note| quota.text(note)),
        }
    }
}

impl Pointer {
    fn new(Label { span, text }: &Label, sources: &Sources, quota: &mut Quota) -> Self {
        let line = sources.line(*span);
        let place = match span.file {
            FileId::SCRIPT => format!("Line {line}"),
            file => format!("{}, line {line}", file_name(&sources[file].name)),
        };
        let code = sources.text(*span).lines().next().unwrap_or_default();
        Self { place: quota.text(&place), code: quota.text(code), text: quota.text(text) }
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
