//! The formats that a deck is saved in.

use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::base::limits::FILE_BYTES;
use crate::cards::{CardView, Face};
use crate::diagnostic::{Code, Diagnostic};

/// The one key of a JSON object that is a card with a word. A bare word may be a misprinted card.
pub(super) const WORD_CARD: &str = "word card";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Csv,
    Tsv,
    Json,
    StackView,
}

impl Format {
    /// The format that a file's extension stands for.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" => Some(Self::Text),
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "json" => Some(Self::Json),
            "svf" => Some(Self::StackView),
            _ => None,
        }
    }
}

/// The text of a file that reads back as these cards.
pub(crate) fn write(faces: &[Face], format: Format) -> Result<String, Diagnostic> {
    let refusal =
        |why: &str, help: &str| Err(Diagnostic::error(Code::UnwritableFile, why).help(help));
    if faces.is_empty() {
        return refusal(
            "the deck is empty, so there is no stack to save",
            "gather the cards onto `deck` at the end",
        );
    }
    if format != Format::Json && faces.iter().any(|face| face.is_word()) {
        let why = "only a `.json` stack file can hold cards with words";
        return refusal(why, "save the deck under a name that ends in `.json`");
    }
    if !faces.iter().map(|face| face.is_numbered()).all_equal() {
        let why = "a stack file can't mix numbered cards with other cards: a number \
                   would pass for a position";
        return refusal(why, "`say deck` prints the cards as a list for a `deck` statement");
    }
    let rows = |between, end| {
        (1..).zip(faces).map(|(place, face)| format!("{place}{between}{face}{end}")).join("")
    };
    let entry = |face: &Face| match face.word() {
        Some(word) => json!({ WORD_CARD: *word }),
        None => face.to_string().into(),
    };
    let text = match format {
        Format::Text => faces.iter().map(|face| format!("{face}\n")).collect(),
        Format::Csv => format!("Position,Card\n{}", rows(",", "\n")),
        Format::Tsv => format!("Position\tCard\n{}", rows("\t", "\n")),
        Format::Json => format!("{}\n", Value::from_iter(faces.iter().map(entry))),
        // StackView is a Windows program.
        Format::StackView => rows("\r\n", "\r\n"),
    };
    if text.len() > FILE_BYTES {
        return refusal(
            "the saved deck would be too large to read back",
            "save it as `.txt`, the shortest form",
        );
    }
    Ok(text)
}

/// A stack file has only faces.
pub(crate) fn lost_backs(deck: &[CardView]) -> Option<Diagnostic> {
    deck.iter().any(|card| card.back.is_some()).then(|| {
        Diagnostic::warning(Code::UnwritableFile, "the saved deck has the faces, but not the backs")
            .help("after `deck from`, `deck backed(deck, \"red\")` gives the cards a back again")
    })
}
