//! Files that are no stack files, known by their extension or by a line.

use std::path::Path;

use super::piece::Piece;
use super::prose::without_remark;
use crate::diagnostic::Diagnostic;

/// What a file may be, with the way out.
const KINDS: [(&str, &str); 4] = [
    ("a bridge deal in PBN", "hands have no order: list the cards as they lie, as `4C 2H 7D`"),
    ("a StackView session", "play it in StackView, and save the deck as an `.svf` file"),
    ("a program's source code", "copy the list of cards alone into a `.txt` file"),
    ("a document", "save it as text or CSV"),
];

/// The extensions of each kind, and what one of its lines holds.
const MARKS: [(&str, &[&str]); KINDS.len()] = [
    ("pbn", &["[Deal \"", "[Dealer \"", "% PBN"]),
    ("svs", &["SetStack(", "InFaro", "OutFaro", "CutSpecific", "CutRandom"]),
    ("c cpp cs go h java js jsx kt php py r rb rs swift ts tsx", &["= [", "=[", "= {", "const "]),
    ("doc docx html numbers ods odt pdf rtf xls xlsx", &[]),
];

/// Says what a file that couldn't be read seems to be, if that is known.
pub(super) fn explain(error: Diagnostic, whole: Piece, path: &Path) -> Diagnostic {
    let extension = path.extension().unwrap_or_default();
    let lines = whole.lines().take(100).map(without_remark).collect::<Vec<_>>();
    let known = MARKS.iter().position(|(extensions, marks)| {
        extensions.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
            || marks.iter().any(|mark| lines.iter().any(|line| line.text.contains(mark)))
    });
    let Some((kind, help)) = known.map(|index| KINDS[index]) else { return error };
    let message = format!("this seems to be {kind}, and not a stack file");
    whole.slice(0..0).error(message, "this file", help).note(error.message)
}
