use std::path::Path;

use itertools::Itertools;

use crate::cards::Face;
use crate::diagnostic::Diagnostic;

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

pub(crate) fn write(faces: &[Face], format: Format) -> Result<String, Diagnostic> {
    let numbered = |separator| (1..).zip(faces).map(|(place, face)| format!("{place}{separator}{face}\n")).join("");
    Ok(match format {
        Format::Text => faces.iter().map(|face| format!("{face}\n")).collect(),
        Format::Csv => format!("Position,Card\n{}", numbered(',')),
        Format::Tsv => format!("Position\tCard\n{}", numbered('\t')),
        Format::Json => format!("[{}]\n", faces.iter().map(|face| format!("\"{face}\"")).join(", ")),
        Format::StackView => numbered('\n'),
    })
}
