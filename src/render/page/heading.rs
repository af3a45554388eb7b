//! What a script is called, and what its opening comment says.

use itertools::Itertools;
use serde::Serialize;

use super::problem::{file_name, sentence};
use super::text::clip;
use crate::diagnostic::{FileId, Source};
use crate::syntax::tree::StatementKind;
use crate::syntax::{read_statement, tokens};

#[derive(Serialize)]
pub(crate) struct Heading {
    /// Its `title`, or else its file's name.
    pub(super) title: String,
    /// The same for the audience, to whom a file's name may give the method away.
    pub(super) billing: String,
    pub(super) introduction: String,
}

impl Heading {
    /// The script need not load.
    pub(crate) fn of(script: &Source) -> Self {
        let given = given_title(script);
        let of_the_file = match file_name(&script.name).rsplit_once('.') {
            Some((stem, _)) if !stem.is_empty() => clip(&sentence(&stem.replace(['-', '_'], " "))),
            _ => "A card routine".to_owned(),
        };
        Self {
            title: given.clone().unwrap_or(of_the_file),
            billing: given.unwrap_or_else(|| "A card trick".to_owned()),
            introduction: clip(&paragraphs(script).into_iter().next().unwrap_or_default()),
        }
    }
}

fn given_title(script: &Source) -> Option<String> {
    let words = tokens(script.text()).into_iter().map(|(bytes, _)| bytes);
    let mut titles = words.filter(|it| script.text()[it.clone()].eq_ignore_ascii_case("title"));
    titles.find_map(|word| match read_statement(script, FileId::SCRIPT, word.start)?.kind {
        StatementKind::Title(title) => Some(clip(&title.text)),
        _ => None,
    })
}

/// Of the opening comment. A comment with no space after its `#` is for a program, as `#!` is.
pub(super) fn paragraphs(script: &Source) -> Vec<String> {
    let comments = script.text().lines().map_while(|line| line.strip_prefix('#')).collect_vec();
    let text = |lines: &[&str]| lines.iter().filter_map(|line| line.strip_prefix(' ')).join(" ");
    comments.split(|line| line.trim().is_empty()).map(text).collect()
}
