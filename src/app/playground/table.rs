//! The table after a line, and after the moves that are tried there.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::counterexample::{Counterexample, Stop, start_of};
use super::insertion::Insertion;
use super::routine::{Routine, trouble};
use super::tried::Tried;
use crate::assist::{Preview, preview};
use crate::base::budget::Budget;
use crate::cards::TableView;
use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::outcome::Verdict;
use crate::perform::as_in_a_book;
use crate::render::{self, Style, page};
use crate::script::Rejected;

const STYLE: Style = Style { colour: false, width: 60 };

#[derive(Deserialize)]
pub(super) struct Order {
    /// From 1.
    line: usize,
    tried: Vec<String>,
    seed: u64,
    counterexamples: Vec<Counterexample>,
}

pub(super) fn table(routine: &Routine, order: &Order, budget: &Budget) -> Value {
    table_after(routine, order, budget)
        .unwrap_or_else(|error| json!({ "trouble": error.map(trouble) }))
}

fn table_after(
    routine: &Routine,
    order: &Order,
    budget: &Budget,
) -> Result<Value, Option<Diagnostic>> {
    let entries = Tried::of(&order.tried, routine);
    let tried = entries.concat();
    let script = routine.load(budget).map_err(first_error)?;
    let bare = Insertion::under(order.line, routine, budget).map_err(first_error)?;
    let insertion = with_tried(&bare, &tried, routine, budget).map_err(first_error)?;

    let follow = |it: &Counterexample| {
        it.follow(&script, order.line..=bare.line, [&bare, &insertion], budget)
    };
    let refuting = order.counterexamples.iter().find_map(follow);
    let is_counterexample = refuting.is_some();
    let stop = refuting.map_or_else(|| by_chance(&insertion, order.seed, budget), Ok)?;

    let Stop { performance, is_reached, .. } = &stop;
    let error = performance.diagnostics.iter().find(|it| it.is_error());
    let scene = error.and_then(|error| error.scene.as_deref());
    let (table, marked): (&TableView, &[usize]) =
        scene.map_or((&performance.table, &[]), |scene| (&scene.table, &scene.marked));
    let mut spans = error.iter().flat_map(|error| &error.labels).map(|label| label.span);
    let line = match spans.find(|span| span.file == FileId::SCRIPT).filter(|_| !is_reached) {
        Some(span) if is_counterexample => script.sources().line(span),
        Some(span) => insertion.line_as_written(span),
        None => bare.line,
    };
    let is_expected =
        performance.verdict == Verdict::Failed && tried.is_empty() && bare.is_meant_to_fail();
    let error = error.cloned().map(|error| match error {
        _ if is_expected => {
            Diagnostic::error(error.code, format!("as this test expects, {}", error.message))
        }
        _ if is_counterexample && !is_reached && !tried.is_empty() => {
            error.help("the performance ends here, so try your move on an earlier line")
        }
        _ => error,
    });
    let latest = tried.len() - entries.last().map_or(0, Vec::len)..tried.len();
    Ok(json!({
        "line": line,
        "picture": page::picture(table, marked),
        "choices": as_in_a_book(&render::brief::choices(&performance.choices)),
        "isCounterexample": is_counterexample,
        "latest": latest.map(|at| answer(&tried[at], at, &insertion, &stop)).collect_vec(),
        "trouble": error.map(trouble),
    }))
}

/// An unknown word may be a misspelt move as well as a misspelt name.
fn with_tried(
    bare: &Insertion,
    tried: &[Tried],
    routine: &Routine,
    budget: &Budget,
) -> Result<Insertion, Rejected> {
    let has_fix = |it: &Rejected| it.diagnostics.iter().any(|error| error.fix.is_some());
    bare.with(tried, routine, budget).map_err(|rejected| {
        let moves = tried.iter().map(|it| Tried { only_looks: false, ..it.clone() }).collect_vec();
        let as_moves = || bare.with(&moves, routine, budget).err().filter(has_fix);
        (!has_fix(&rejected)).then(as_moves).flatten().unwrap_or(rejected)
    })
}

fn by_chance(insertion: &Insertion, seed: u64, budget: &Budget) -> Result<Stop, Diagnostic> {
    let why = match preview(&insertion.script, &insertion.bytes(), seed, budget) {
        Some(Preview { performance, is_reached, output, .. }) => {
            return Ok(Stop { performance, is_reached, output });
        }
        None if budget.exhausted().is_some() => {
            "the performance takes too long to show the table here"
        }
        None => "no performance that was tried gets here",
    };
    Err(Diagnostic::error(Code::Undecided, why))
}

/// What came of the statement with this index.
fn answer(tried: &Tried, index: usize, insertion: &Insertion, stop: &Stop) -> Value {
    let bytes = insertion.starts[index]..insertion.starts[index + 1];
    let own = stop.output.iter().filter(|it| start_of(it).is_some_and(|at| bytes.contains(&at)));
    let output = match stop.performance.unjudged.iter().any(|it| bytes.contains(&it.bytes().start))
    {
        true => "This asks about every performance. Keep it, and Check answers.".to_owned(),
        false => {
            own.map(|it| render::happening(it, insertion.script.sources(), &[], STYLE)).join("")
        }
    };
    json!({ "text": tried.text, "onlyLooks": tried.only_looks, "output": output })
}

fn first_error(rejected: Rejected) -> Option<Diagnostic> {
    rejected.diagnostics.into_iter().find(Diagnostic::is_error)
}
