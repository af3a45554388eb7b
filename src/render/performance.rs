//! The output of one performance, as text.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::choices::{choices, chooser, grounds, in_words};
use super::findings::solution;
use super::{Ink, Style, draw_pile, draw_table, one_line, printable};
use crate::base::wording::listed;
use crate::cards::{PileView, TableView, order};
use crate::diagnostic::{Sources, Span};
use crate::outcome::{Decided, Happening, Performance, Shown, Step, Verdict};

/// `marked` holds the `home` of each card to point out.
pub(crate) fn happening(
    happening: &Happening,
    sources: &Sources,
    marked: &[usize],
    style: Style,
) -> String {
    match happening {
        Happening::Said { text, .. } | Happening::Shown { shown: Shown::Value(text), .. } => {
            format!("{}\n", printable(text))
        }
        Happening::Shown { shown: Shown::Table(table), .. } => draw_table(table, marked, style),
        Happening::Shown { shown: Shown::Pile(pile), .. } => draw_pile(pile, marked, style),
        Happening::Explained { deck, laid, .. } => order::explain(deck, *laid)
            .iter()
            .map(|line| style.hang("", &printable(line)))
            .collect(),
        Happening::Chose(choice) => {
            let words = chooser(choice).map(|who| format!("{who} ")).unwrap_or_default();
            style.hang(&style.paint(Ink::Accent, "? "), &(words + &in_words(choice)))
        }
        Happening::Decided(decided @ Decided { name, value, .. }) => {
            let (name, value, why) = (one_line(name), one_line(value), grounds(decided));
            style.hang(
                &style.paint(Ink::Accent, "! "),
                &format!("The rule gives {name} = {value}{why}"),
            )
        }
        Happening::Reached(_) | Happening::Within(_) => String::new(),
        Happening::Step(done) => step(done, sources, marked, style),
    }
}

fn step(step: &Step, sources: &Sources, marked: &[usize], style: Style) -> String {
    let line = (!step.span.bytes().is_empty()).then(|| format!("line {}", sources.line(step.span)));
    let rounds = step.rounds.iter().map(|round| format!("round {}", round.number));
    let place = line.into_iter().chain(rounds).join(", ");
    let mut title = style.paint(Ink::Strong, one_line(&step.words));
    if !place.is_empty() {
        title += &style.paint(Ink::Faint, format_args!(" ({place})"));
    }
    let told =
        step.cover.as_ref().map(|cover| format!("The audience is told: {}", one_line(cover)));
    let told = told.map(|it| style.hang("  ", &style.paint(Ink::Faint, it))).unwrap_or_default();
    let seen = step.sight.iter().flat_map(|sight| &sight.cards.cards).map(|card| card.home);
    let marked = marked.iter().copied().chain(seen).collect_vec();
    let table = textwrap::indent(&table_after(step, &marked, style.narrowed(2)), "  ");
    format!("{}{told}{table}\n", style.hang(&style.paint(Ink::Accent, "» "), &title))
}

/// Of a large table, only the piles that have changed or that hold a marked card.
fn table_after(Step { table, changed, .. }: &Step, marked: &[usize], style: Style) -> String {
    /// In cards or in piles. Two packs are drawn whole.
    const LARGE: usize = 110;
    let (piles, size) = (&table.piles, |pile: &PileView| pile.cards.len());
    if piles.len() <= LARGE && piles.iter().map(size).sum::<usize>() <= LARGE {
        return draw_table(table, marked, style);
    }
    let homes: FxHashSet<_> = marked.iter().collect();
    let is_marked = |pile: &PileView| pile.cards.iter().any(|card| homes.contains(&card.home));
    let holders = (!marked.is_empty()).then(|| piles.iter().positions(is_marked));
    let drawn = holders.into_iter().flatten().merge(changed.iter().copied()).dedup().collect_vec();
    let part = TableView { piles: drawn.iter().map(|&at| piles[at].clone()).collect() };
    let is_left_out = |at| size(&piles[at]) > 0 && drawn.binary_search(&at).is_err();
    let rest = (0..piles.len()).any(is_left_out).then(|| {
        let which = if drawn.is_empty() { "The cards" } else { "The other piles" };
        style.hang("", &style.paint(Ink::Faint, format_args!("{which} lie as before.")))
    });
    draw_table(&part, marked, style) + &rest.unwrap_or_default()
}

/// What is left to say when a performance is over: what `find` stood for, the way to a failure, the
/// open questions.
pub(crate) fn afterword(performance: &Performance, sources: &Sources, style: Style) -> String {
    let mut text = String::new();
    if let Some(found) = &performance.solution {
        text += &format!("This was the first solution of `find`:\n{}", solution(found, style));
    }
    if performance.verdict == Verdict::Failed && !performance.choices.is_empty() {
        text += &format!(
            "The choices that led there:\n{}",
            choices(&performance.choices, sources, style)
        );
    }
    text + &unjudged(&performance.unjudged, sources, style)
}

fn unjudged(spans: &[Span], sources: &Sources, style: Style) -> String {
    const MOST: usize = 5;
    let mut lines = spans
        .iter()
        .map(|&span| sources.line(span))
        .sorted()
        .dedup()
        .map(|n| n.to_string())
        .collect_vec();
    let (these, speak, them) = match lines.len() {
        0 => return String::new(),
        1 => ("Line", "asks", "it"),
        _ => ("Lines", "ask", "them"),
    };
    if lines.len() > MOST {
        lines.splice(MOST - 1.., ["others".to_owned()]);
    }
    let lines = listed(lines, "and");
    style.hang(
        "",
        &format!(
            "{these} {lines} {speak} about every performance, so `run` \
             leaves {them} to `patter check`."
        ),
    )
}
