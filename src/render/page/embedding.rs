//! The parts of the page that the playground shows within its own.

use askama::Template;
use serde::Serialize;

use super::artwork::designs;
use super::picture::Picture;
use crate::cards::TableView;

#[derive(Template)]
#[template(path = "artwork.html", config = "src/render/page/askama.toml")]
struct Artwork;

/// The drawings that the cards of every table refer to.
pub(crate) fn artwork() -> String {
    Artwork.to_string()
}

pub(crate) fn picture(table: &TableView, marked: &[usize]) -> impl Serialize {
    Picture::new(table, marked)
}
