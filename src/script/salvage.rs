//! The unknown names of a script that doesn't parse, so that one go reports both kinds of mistake.

use rustc_hash::FxHashSet;

use super::{Files, compile};
use crate::base::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources};
use crate::syntax::{self, fold_name};

/// A longer script isn't worth reading twice.
const LONGEST_BYTES: usize = 100_000;

/// Compiles the script with its mistaken lines blanked. A name that those mention may have been made there.
pub(super) fn unknown_names(
    mistakes: &[Diagnostic],
    sources: &Sources,
    files: &dyn Files,
    budget: &Budget,
) -> Vec<Diagnostic> {
    let script = &sources[FileId::SCRIPT];
    if script.text().len() > LONGEST_BYTES
        || mistakes.iter().any(|mistake| !matches!(mistake.code, Code::Syntax | Code::ReservedName))
    {
        return Vec::new();
    }
    let mistaken: FxHashSet<usize> =
        mistakes.iter().filter_map(Diagnostic::span).map(|span| sources.line(span)).collect();
    let (mut sound, mut mentioned) = (String::new(), FxHashSet::default());
    for (line, number) in script.text().split('\n').zip(1..) {
        if mistaken.contains(&number) {
            mentioned
                .extend(syntax::tokens(line).into_iter().map(|(bytes, _)| fold_name(&line[bytes])));
            sound += &" ".repeat(line.len());
        } else {
            sound += line;
        }
        sound.push('\n');
    }
    // These lines may have brought in any names, or made the piles that a move's parameters stand for.
    if ["use", "import", "include", "move", "layout", "lay"]
        .into_iter()
        .any(|word| mentioned.contains(word))
    {
        return Vec::new();
    }
    let mut salvaged = super::with_library(Source::new(&script.name, Role::Script, &sound));
    let errors = compile(&mut salvaged, &[], files, budget).err().unwrap_or_default();
    let stands = |error: &Diagnostic| {
        error.code == Code::UnknownName
            && error.labels.iter().all(|label| label.span.file == FileId::SCRIPT)
            && error.span().is_some_and(|name| !mentioned.contains(&fold_name(salvaged.text(name))))
    };
    errors.into_iter().filter(stands).collect()
}
