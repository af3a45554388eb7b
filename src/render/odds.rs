//! The answer to an `odds` or an `average`, for a terminal.

use itertools::Itertools;
use textwrap::core::display_width;

use super::chance::{bar, percentage, range};
use super::columns::{NEVER, columns, natural_width, titled};
use super::figures::{Figure, Figures, Grid, Measure, four_places};
use super::mean::{deviation_in_words, mean_in_words};
use super::pooling::how_to_part;
use super::text::{grouped, one_line, value};
use super::{Ink, Style};
use crate::diagnostic::Sources;
use crate::outcome::{Chance, Odds, OddsTable};

const LONGEST_FRACTION: usize = 32;

pub(super) fn answer(odds: &Odds, sources: &Sources, style: Style) -> String {
    let note = |text: &str| style.hang("  ", &style.paint(Ink::Faint, text));
    let mut text = match (&odds.table, &odds.mean) {
        (Some(table), _) if table.rows.is_empty() => String::new(),
        (Some(table), _) => tabulated(odds, table, style),
        (None, Some(mean)) if odds.is_average => {
            let lines = [mean_in_words(mean)].into_iter().chain(deviation_in_words(odds));
            lines.map(|line| style.hang("  ", &line)).collect()
        }
        (None, _) => outcomes(odds, style),
    };
    if odds.is_sampled() && (odds.table.is_some() || !odds.is_average) {
        text += &note("These are estimates; the ranges are 95% intervals.");
    }
    if let Some(pooling) = &odds.pooling {
        let (advice, line) = how_to_part(pooling, sources);
        text += &note(&advice);
        text += &style.hang("    ", &style.paint(Ink::Accent, line));
    }
    text
}

fn longest_bar(style: Style) -> usize {
    (style.width / 4).min(25)
}

fn outcomes(odds: &Odds, style: Style) -> String {
    let figure = |chance: &Chance| match (chance, range(chance)) {
        (Chance::Sampled { hits, .. }, Some(range)) => {
            format!("{} times ({range})", grouped(*hits))
        }
        _ => chance.ratio().to_string(),
    };
    let outcomes = odds.with_rest();
    let figures = outcomes.iter().map(|(_, chance)| figure(chance)).collect_vec();
    let beside = odds.is_sampled() || figures.iter().all(|it| it.len() <= LONGEST_FRACTION);
    let row = |((outcome, chance), figure): (&(String, Chance), &String)| {
        let mut row = vec![value(outcome)];
        row.extend(beside.then(|| figure.clone()));
        row.push(format!("{:>7}", percentage(chance)));
        let share = chance.decimal().max(f64::MIN_POSITIVE);
        row.push(style.paint(Ink::Accent, bar(share, longest_bar(style))));
        row
    };
    let mut text = columns(&outcomes.iter().zip(&figures).map(row).collect_vec(), style);
    if !beside && odds.rest.is_some() {
        text += &pointer_to_csv("exact fractions", style);
    } else if !beside {
        for ((outcome, _), figure) in outcomes.iter().zip(&figures) {
            text += &format!("  {} is exactly {figure}\n", value(outcome));
        }
    }
    if let Some(mean) = odds.mean.as_ref().filter(|_| outcomes.len() > 1) {
        let mean = format!("The average is {}.", mean_in_words(mean));
        text += &style.hang("  ", &[mean].into_iter().chain(deviation_in_words(odds)).join(" "));
    }
    text
}

/// The first grid that fits, with its exact figures if there is room for them. Failing that, the
/// narrowest in several parts, or else a list.
fn tabulated(odds: &Odds, table: &OddsTable, style: Style) -> String {
    let figures = Figures::of(odds, table);
    let longest = figures.entries.iter().map(|(_, figure)| figure.exact.len()).max().unwrap_or(0);
    let (are_short, grids) = (longest <= LONGEST_FRACTION, figures.grids().collect_vec());
    let fitting = |grid: &Grid, parts: usize, in_full: bool| {
        let columns = (0..grid.across.len()).chunks(grid.across.len().div_ceil(parts));
        let parts = columns.into_iter().map(|it| grid_lines(grid, &it.collect_vec(), in_full));
        let parts = parts.map(|lines| (natural_width(&lines) <= style.width).then_some(lines));
        Some((parts.collect::<Option<Vec<_>>>()?, in_full))
    };
    let whole = grids.iter().cartesian_product([are_short, false]);
    let whole = whole.map(|(grid, in_full)| fitting(grid, 1, in_full));
    let narrowest = grids.iter().min_by_key(|grid| grid.across.len()).into_iter();
    let parted =
        narrowest.flat_map(|it| (2..=it.across.len() / 2).map(|parts| fitting(it, parts, false)));
    let (parts, in_full) = (whole.chain(parted).flatten().next())
        .unwrap_or_else(|| (vec![list_lines(&figures, are_short, style)], are_short));
    let part =
        |mut lines: Vec<Vec<String>>| titled(lines.remove(0).into_iter(), lines.into_iter(), style);
    let mut text = parts.into_iter().map(part).join("\n");
    if !in_full && longest > 0 {
        let left_out = if odds.is_sampled() { "ranges" } else { "exact fractions" };
        text += &pointer_to_csv(left_out, style);
    }
    text
}

fn pointer_to_csv(left_out: &str, style: Style) -> String {
    let note = format!("`patter check SCRIPT --csv FILE` saves the {left_out}.");
    style.hang("  ", &style.paint(Ink::Faint, note))
}

fn grid_lines(grid: &Grid, columns: &[usize], in_full: bool) -> Vec<Vec<String>> {
    let cell = |figure: &Option<&Figure>| match figure {
        None => NEVER.to_owned(),
        Some(it) if in_full && !it.exact.is_empty() => format!("{} ({})", it.rounded, it.exact),
        Some(it) => it.rounded.clone(),
    };
    let titles =
        grid.corner.iter().cloned().chain(columns.iter().map(|&it| one_line(&grid.across[it])));
    let rows = grid.rows.iter().map(|(values, cells)| {
        values
            .iter()
            .map(|it| one_line(it))
            .chain(columns.iter().map(|&it| cell(&cells[it])))
            .collect()
    });
    let mut lines = [titles.collect_vec()].into_iter().chain(rows).collect_vec();
    for column in (grid.corner.len()..lines[0].len()).filter(|_| !in_full) {
        align_numbers(&mut lines, column);
    }
    lines
}

fn list_lines(figures: &Figures, in_full: bool, style: Style) -> Vec<Vec<String>> {
    let all = || figures.entries.iter().map(|(_, figure)| figure);
    let in_full = in_full && all().any(|figure| !figure.exact.is_empty());
    let has_a_spread = all().any(|figure| figure.deviation > Some(0.0));
    let sizes = all().filter_map(|figure| figure.size).minmax().into_option().unwrap_or_default();
    let (noun, whole) = match figures.measure {
        Measure::Mean => ("average", Some(sizes.1).filter(|&most| most > 0.0 && sizes.0 >= 0.0)),
        Measure::Truth | Measure::Outcomes => ("chance", Some(1.0)),
    };
    let mut titles = figures.axes.iter().map(|axis| one_line(&axis.words)).collect_vec();
    titles.extend(in_full.then(String::new));
    let first_number = titles.len();
    titles.push(noun.to_owned());
    titles.extend(has_a_spread.then(|| "deviation".to_owned()));
    let numbers = first_number..titles.len();
    let rows = figures.entries.iter().map(|(place, figure)| {
        let mut row = figures.values_at(place).map(value).collect_vec();
        row.extend(in_full.then(|| figure.exact.clone()));
        row.push(figure.rounded.clone());
        row.extend(has_a_spread.then(|| figure.deviation.map(four_places).unwrap_or_default()));
        let share = figure.size.zip(whole).map(|(size, whole)| size / whole);
        row.extend(share.map(|it| style.paint(Ink::Accent, bar(it, longest_bar(style)))));
        row
    });
    let mut lines = [titles].into_iter().chain(rows).collect_vec();
    numbers.for_each(|column| align_numbers(&mut lines, column));
    lines
}

/// Puts the units of a column's numbers under each other, and its title at the right.
fn align_numbers(lines: &mut [Vec<String>], column: usize) {
    let tail = |cell: &str| cell.find(['.', '%']).map_or(0, |at| cell.len() - at);
    let longest_tail = lines[1..].iter().map(|line| tail(&line[column])).max().unwrap_or(0);
    for cell in lines[1..].iter_mut().map(|line| &mut line[column]) {
        *cell += &" ".repeat(longest_tail - tail(cell));
    }
    let widest = lines.iter().map(|line| display_width(&line[column])).max().unwrap_or(0);
    for cell in lines.iter_mut().map(|line| &mut line[column]) {
        cell.insert_str(0, &" ".repeat(widest - display_width(cell)));
    }
}
