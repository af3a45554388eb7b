//! The table after one statement, in one performance.

use std::ops::Range;

use super::help::Paragraph;
use crate::base::budget::Budget;
use crate::cards::{PileView, TableView};
use crate::compile::{Pc, Program};
use crate::diagnostic::{FileId, Span};
use crate::machine::Machine;
use crate::outcome::{Happening, Performance, Verdict};
use crate::perform::{Audience, Random};
use crate::prove;
use crate::render::{self, Style};
use crate::script::{EntryPoint, Script, TestBlock};

/// How many performances are tried for one that comes to the statement.
const SEEDS: usize = 200;
const MOST_OUTPUT: usize = 100;
const STYLE: Style = Style { colour: false, width: 90 };

/// One performance, as far as a statement's end.
pub(crate) struct Preview<'a> {
    pub(crate) performance: Performance,
    /// If not, the performance went wrong on the way, and no other got there.
    pub(crate) is_reached: bool,
    /// The first things that the statement said and showed.
    #[cfg_attr(not(feature = "playground"), expect(dead_code))]
    pub(crate) output: Vec<Happening>,
    /// As the statement found it.
    before: TableView,
    test: Option<&'a TestBlock>,
    seed: u64,
}

/// Performs the script's body, or else a test, until it has first been through these bytes. The
/// seeds count from the one given, so the table after one move is the table before the next.
pub(crate) fn preview<'a>(
    script: &'a Script,
    statement: &Range<usize>,
    first_seed: u64,
    budget: &Budget,
) -> Option<Preview<'a>> {
    let mut first_failure = None;
    for test in [None].into_iter().chain(script.tests().iter().map(Some)) {
        let entry = test.map_or(EntryPoint::MAIN, |test| test.entry);
        if !script.outline(entry).instructions.iter().any(|&(_, span)| holds(statement, span)) {
            continue;
        }
        for seed in (first_seed..).take(SEEDS) {
            let (depth, before, output) = Default::default();
            let mut watch = Watch { program: script.program(), statement, depth, before, output };
            let performance =
                prove::run(script, entry.into(), &mut Random::seeded(seed), &mut watch, budget);
            if budget.exhausted().is_some() {
                return None;
            }
            let (is_reached, is_only) = (watch.depth.is_some(), performance.choices.is_empty());
            let Watch { before, output, .. } = watch;
            let preview = Preview { performance, is_reached, output, before, test, seed };
            if is_reached {
                return Some(preview);
            } else if !preview.performance.diagnostics.is_empty() {
                first_failure.get_or_insert(preview);
            }
            if is_only {
                break;
            }
        }
    }
    first_failure
}

/// The preview from seed 0, as text.
pub(crate) fn table_after(
    script: &Script,
    statement: &Range<usize>,
    budget: &Budget,
) -> Vec<Paragraph> {
    let unreached =
        Paragraph::prose("No performance that was tried gets here, so there is no table to show.");
    match preview(script, statement, 0, budget) {
        Some(preview) if preview.is_reached => picture(&preview, script),
        Some(Preview { performance, .. }) => {
            [unreached].into_iter().chain(failure(&performance, script)).collect()
        }
        None if budget.exhausted().is_some() => {
            vec![Paragraph::prose("The performance takes too long to show the table here.")]
        }
        None => vec![unreached],
    }
}

fn holds(statement: &Range<usize>, span: Span) -> bool {
    span.file == FileId::SCRIPT
        && !span.bytes().is_empty()
        && statement.contains(&span.bytes().start)
}

fn picture(preview: &Preview, script: &Script) -> Vec<Paragraph> {
    let Preview { performance, before, test, seed, .. } = preview;
    let mut title = match performance.verdict {
        Verdict::Passed => "**The table after this**".to_owned(),
        _ => "**This goes wrong.** The table then".to_owned(),
    };
    if let Some(test) = test {
        title += &format!(", in the test at line {}", script.sources().line(test.span));
    }
    let mut text = drawing(&performance.table, before);
    if !performance.choices.is_empty() {
        title += &format!(", in one performance (`--seed {seed}`)");
        text += &STYLE.hang("After ", &render::brief::choices(&performance.choices));
    }
    let picture = [Paragraph::Prose(title + ":"), Paragraph::Verbatim(text)];
    picture.into_iter().chain(failure(performance, script)).collect()
}

/// An editor shows only the first dozen lines, so a deck that hasn't changed comes last.
fn drawing(table: &TableView, before: &TableView) -> String {
    let is_aside = |deck: &&PileView| {
        let are_others = table.piles[1..].iter().any(|pile| !pile.cards.is_empty());
        are_others && !deck.cards.is_empty() && before.piles.first() == Some(deck)
    };
    let Some(deck) = table.piles.first().filter(is_aside) else {
        return render::draw_table(table, &[], STYLE);
    };
    let mut others = table.clone();
    others.piles[0].cards.clear();
    render::draw_table(&others, &[], STYLE) + &render::draw_pile(deck, &[], STYLE)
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
    before: TableView,
    output: Vec<Happening>,
}

impl Audience for Watch<'_> {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, happening: Happening) {
        let is_output = !matches!(happening, Happening::Chose(_));
        if is_output && self.depth.is_some() && self.output.len() < MOST_OUTPUT {
            self.output.push(happening);
        }
    }

    fn wants_instructions(&self) -> bool {
        true
    }

    fn has_seen_enough(&mut self, machine: &Machine) -> bool {
        let is_inside = |pc: Pc| holds(self.statement, self.program.site(pc).statement);
        let mut position = machine.state.call_stack();
        if let Some(depth) = self.depth {
            return !position.nth(depth).is_some_and(is_inside);
        }
        if position.next_back().is_some_and(is_inside) {
            (self.depth, self.before) = (Some(position.count()), machine.view());
        }
        false
    }
}
