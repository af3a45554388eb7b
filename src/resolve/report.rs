//! Which of the diagnostics are shown, and in what order.

use super::input::{Unit, visible_units};
use crate::diagnostic::{Diagnostic, FileId, Label};
use crate::syntax::tree::StatementKind;

/// More than this are no help to anyone.
pub(super) const MOST_DIAGNOSTICS: usize = 20;

pub(super) fn arrange(mut diagnostics: Vec<Diagnostic>, units: &[Unit]) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span()));
    diagnostics.dedup();
    diagnostics.truncate(MOST_DIAGNOSTICS);
    diagnostics.iter_mut().for_each(|diagnostic| lead_with_use(diagnostic, units));
    diagnostics
}

/// Puts the script's own `use` first in a diagnostic that lies in another file.
fn lead_with_use(diagnostic: &mut Diagnostic, units: &[Unit]) {
    let file = diagnostic.span().map(|span| span.file);
    let Some(file) = file.filter(|&file| file != FileId::SCRIPT) else { return };
    let paths = units[0].tree.statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Use(path) => Some(path.span),
        _ => None,
    });
    let is_that_file = |unit: usize| {
        units[unit].tree.statements.first().is_some_and(|statement| statement.span.file == file)
    };
    let leads_there = |used: usize| visible_units(used, units).into_iter().any(is_that_file);
    if let Some((span, _)) = paths.zip(&units[0].uses).find(|&(_, &used)| leads_there(used)) {
        diagnostic.labels.insert(0, Label { span, text: "in this file".to_owned() });
    }
}
