//! The table after one statement, in one performance.

use std::ops::Range;

use super::help::Paragraph;
use crate::base::budget::Budget;
use crate::compile::{Pc, Program};
use crate::diagnostic::{FileId, Span};
use crate::machine::Machine;
use crate::outcome::{Happening, Performance, Verdict};
use crate::perform::{Audience, Random};
use crate::prove;
use crate::render::{self, Style};
use crate::script::{EntryPoint, Script, TestBlock};

/// How many performances are tried for one that comes to the statement.
const SEEDS: u64 = 200;
const STYLE: Style = Style { colour: false, width: 90 };

/// Performs the script's body, or else a test, until it has first been through these bytes. The
/// seeds count from 0, so the table after one move is the table before the next.
pub(crate) fn table_after(
    script: &Script,
    statement: &Range<usize>,
    budget: &Budget,
) -> Vec<Paragraph> {
    let mut obstacle = None;
    for test in [None].into_iter().chain(script.tests().iter().map(Some)) {
        let entry = test.map_or(EntryPoint::MAIN, |test| test.entry);
        if !script.outline(entry).instructions.iter().any(|&(_, span)| holds(statement, span)) {
            continue;
        }
        for seed in 0..SEEDS {
            let mut watch = Watch { program: script.program(), statement, depth: None };
            let performance =
                prove::run(script, entry, &mut Random::seeded(seed), &mut watch, budget);
            if budget.exhausted().is_some() {
                return vec![prose("The performance takes too long to show the table here.")];
            } else if watch.depth.is_some() {
                return picture(&performance, script, test, seed);
            }
            obstacle = obstacle.or(failure(&performance, script));
            if performance.choices.is_empty() {
                break;
            }
        }
    }
    let unreached = prose("No performance that was tried gets here, so there is no table to show.");
    [unreached].into_iter().chain(obstacle).collect()
}

fn holds(statement: &Range<usize>, span: Span) -> bool {
    span.file == FileId::SCRIPT
        && !span.bytes().is_empty()
        && statement.contains(&span.bytes().start)
}

fn prose(text: &str) -> Paragraph {
    Paragraph::Prose(text.to_owned())
}

fn picture(
    performance: &Performance,
    script: &Script,
    test: Option<&TestBlock>,
    seed: u64,
) -> Vec<Paragraph> {
    let mut title = match performance.verdict {
        Verdict::Passed => "**The table after this**".to_owned(),
        _ => "**This goes wrong.** The table then".to_owned(),
    };
    if let Some(test) = test {
        title += &format!(", in the test at line {}", script.sources().line(test.span));
    }
    let mut text = render::draw_table(&performance.table, &[], STYLE);
    if !performance.choices.is_empty() {
        title += &format!(", in one performance (`--seed {seed}`)");
        text += &STYLE.hang("After ", &render::brief::choices(&performance.choices));
    }
    let picture = [Paragraph::Prose(title + ":"), Paragraph::Verbatim(text)];
    picture.into_iter().chain(failure(performance, script)).collect()
}

fn failure(performance: &Performance, script: &Script) -> Option<Paragraph> {
    let error = performance.diagnostics.first()?;
    let line = script.sources().line(error.span()?);
    Some(Paragraph::Verbatim(format!("Line {line}: {}", render::one_line(&error.message))))
}

/// Ends a performance once it has entered a statement and left it again.
struct Watch<'a> {
    program: &'a Program,
    statement: &'a Range<usize>,
    /// How many calls were under way when it was entered.
    depth: Option<usize>,
}

impl Audience for Watch<'_> {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, _: Happening) {}

    fn wants_instructions(&self) -> bool {
        true
    }

    fn has_seen_enough(&mut self, machine: &Machine) -> bool {
        let is_inside = |pc: Pc| holds(self.statement, self.program.site(pc).statement);
        let mut position = machine.state.position();
        if let Some(depth) = self.depth {
            return !position.nth(depth).is_some_and(is_inside);
        }
        if position.next_back().is_some_and(is_inside) {
            self.depth = Some(position.count());
        }
        false
    }
}
