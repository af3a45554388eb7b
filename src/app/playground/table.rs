//! The table after a line, and after the moves that are tried there.
//!
//! The tried moves are put into the script under that line, so they see its names and its cards.
//! A `show` follows them, so that there is a statement to stop at even under a comment.

use std::ops::Range;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::routine::{Routine, trouble};
use crate::app::classify::{declared_moves, is_value};
use crate::assist::{Preview, preview};
use crate::base::budget::Budget;
use crate::cards::TableView;
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::Happening;
use crate::render::{self, Style, page};
use crate::script::{Rejected, Script};

const STYLE: Style = Style { colour: false, width: 60 };
const STOP: &str = "show";
/// How far down a place is sought where a statement may stand.
const MOST_LINES_PASSED: usize = 60;

#[derive(Deserialize)]
pub(super) struct Order {
    /// From 1.
    line: usize,
    tried: Vec<String>,
    seed: u64,
}

pub(super) fn table(routine: &Routine, order: &Order, budget: &Budget) -> Value {
    let tried = statements(routine, &order.tried);
    let (line, script, inserted) = match with_insertion(routine, order.line, &tried, budget) {
        Ok(found) => found,
        Err(rejected) => {
            // An unknown word may be a misspelt move as well as a misspelt name.
            let has_fix = |it: &Rejected| it.diagnostics.iter().any(|error| error.fix.is_some());
            let as_move = (!has_fix(&rejected) && tried.last() != order.tried.last()).then(|| {
                let typed = [&tried[..tried.len() - 1], &order.tried[tried.len() - 1..]].concat();
                with_insertion(routine, order.line, &typed, budget).err().filter(has_fix)
            });
            return json!({ "trouble": first_error(as_move.flatten().unwrap_or(rejected).diagnostics) });
        }
    };
    let Some(Preview { performance, is_reached, output, .. }) =
        preview(&script, &inserted, order.seed, budget)
    else {
        let why = match budget.exhausted() {
            Some(_) => "the performance takes too long to show the table here",
            None => "no performance that was tried gets here",
        };
        return json!({ "trouble": trouble(Diagnostic::error(Code::Undecided, why)) });
    };
    let error = performance.diagnostics.first();
    let scene = error.and_then(|error| error.scene.as_deref());
    let (table, marked): (&TableView, &[usize]) =
        scene.map_or((&performance.table, &[]), |scene| (&scene.table, &scene.marked));
    let failed_at = error.and_then(Diagnostic::span).filter(|_| !is_reached);

    let latest = inserted.end - STOP.len() - tried.last().map_or(0, |last| last.len() + 1);
    let is_latest = |happening: &&Happening| match happening {
        Happening::Said { span, .. }
        | Happening::Shown { span, .. }
        | Happening::Explained { span, .. } => {
            (latest..inserted.end - STOP.len()).contains(&span.bytes().start)
        }
        _ => false,
    };
    let output = output.iter().filter(is_latest);
    let mut output = output.map(|it| render::happening(it, script.sources(), &[], STYLE));
    let has_question = performance.unjudged.iter().any(|it| it.bytes().start == latest);
    json!({
        "line": failed_at.map_or(line, |span| script.sources().line(span)),
        "picture": page::picture(table, marked),
        "choices": page::as_in_a_book(&render::brief::choices(&performance.choices)),
        "statements": tried,
        "output": output.join(""),
        "needsCheck": has_question,
        "trouble": first_error(performance.diagnostics),
    })
}

/// A value is shown, as at the REPL.
fn statements(routine: &Routine, entries: &[String]) -> Vec<String> {
    let texts = routine.files.values().chain([&routine.text]).chain(entries);
    let moves = texts.flat_map(|text| declared_moves(text)).collect_vec();
    let statement = |entry: &String| match is_value(entry, &moves) {
        true => format!("show {entry}"),
        false => entry.clone(),
    };
    entries.iter().map(statement).collect()
}

/// Gives the line that they stand under and their bytes. That is a later line than the one asked
/// for if no statement can stand there, as in the middle of a list.
fn with_insertion(
    routine: &Routine,
    line: usize,
    statements: &[String],
    budget: &Budget,
) -> Result<(usize, Script, Range<usize>), Rejected> {
    routine.load(budget)?;
    let text = &routine.text;
    let insert = |at: usize, statements: &[String]| {
        let insertion = statements.iter().map(|it| format!("\n{it}")).join("") + "\n" + STOP;
        let script = routine.load_as(&[&text[..at], &insertion, &text[at..]].concat(), budget)?;
        Ok((script, at + 1..at + insertion.len()))
    };
    let ends = (1..).zip(text.match_indices('\n').map(|(at, _)| at).chain([text.len()]));
    let last = ends.clone().last().unwrap_or_default();
    let mut near = ends.skip(line.saturating_sub(1)).take(MOST_LINES_PASSED);
    let (line, at) = near.find(|&(_, at)| insert(at, &[]).is_ok()).unwrap_or(last);
    insert(at, statements).map(|(script, inserted)| (line, script, inserted))
}

fn first_error(diagnostics: Vec<Diagnostic>) -> Option<Value> {
    diagnostics.into_iter().find(Diagnostic::is_error).map(trouble)
}
