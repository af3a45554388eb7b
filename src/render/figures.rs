//! A table of odds as a person would read it: figures along some axes, as a list or as a grid.
//!
//! A condition has one figure in each row, and so has an average. Any other value is one more axis.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;

use super::chance::{percentage, range};
use super::text::{clipped, one_line};
use crate::outcome::{Chance, Column, Mean, Odds, OddsTable};

pub(super) struct Figures {
    pub(super) measure: Measure,
    pub(super) axes: Vec<Column>,
    /// Each with an index into the values of each axis, in the order of those.
    pub(super) entries: Vec<(Vec<usize>, Figure)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// The chance that a condition holds.
    Truth,
    Mean,
    /// The chance of each value, which is the last axis.
    Outcomes,
}

pub(super) struct Figure {
    /// A fraction, or a sample's interval. Empty if it would say no more than `rounded`.
    pub(super) exact: String,
    pub(super) rounded: String,
    /// `None` for a figure that only sums up those before it, and has no bar.
    pub(super) size: Option<f64>,
    /// That of a mean.
    pub(super) deviation: Option<f64>,
}

/// The values of one axis across, and those of the others down.
pub(super) struct Grid<'a> {
    /// One for each axis that runs down. The last names the axis across as well.
    pub(super) corner: Vec<String>,
    pub(super) across: &'a [String],
    pub(super) rows: Vec<(Vec<&'a str>, Vec<Option<&'a Figure>>)>,
}

impl Figures {
    pub(super) fn of(odds: &Odds, table: &OddsTable) -> Self {
        let measure = match odds.chance_of_truth() {
            _ if odds.is_average => Measure::Mean,
            Some(_) => Measure::Truth,
            None => Measure::Outcomes,
        };
        let (mut axes, mut entries) = (table.keys.clone(), Vec::new());
        if measure != Measure::Outcomes {
            let figure = |odds: &Odds| match odds.chance_of_truth() {
                Some(chance) => Some(Figure::of_chance(&chance)),
                None => Figure::of_mean(odds),
            };
            let rows =
                table.rows.iter().filter_map(|it| Some((it.keys.clone(), figure(&it.odds)?)));
            return Self { measure, axes, entries: rows.collect() };
        }
        let all = [odds].into_iter().chain(table.rows.iter().map(|row| &row.odds));
        let mut values: IndexSet<_> = all.flat_map(|it| &it.outcomes).map(|it| &*it.0).collect();
        let listed = values.clone();
        let has_a_spread = table.rows.iter().any(|row| row.odds.outcomes.len() > 1);
        for row in &table.rows {
            let own = &row.odds;
            let chances = own.outcomes.iter().map(|(value, it)| (&**value, Figure::of_chance(it)));
            let rest = own.rest.clone().map(|it| Figure::of_chance(&Chance::Exact(it)));
            let rest = rest.map(|rest| ("more", Figure { size: None, ..rest }));
            // Another row may list values that are in the rest of this one.
            let last = own.rest.as_ref().and(own.outcomes.last());
            let later =
                last.and_then(|it| listed.get_index_of(&*it.0)).map_or(listed.len(), |it| it + 1);
            let unlisted =
                listed[later..].iter().map(|&value| (value, Figure::summary("…".to_owned())));
            let chances = chances.chain(unlisted);
            let mean = Figure::of_mean(own).filter(|_| odds.mean.is_some() && has_a_spread);
            let deviation =
                mean.as_ref().and_then(|it| it.deviation).map(four_places).map(Figure::summary);
            let mean = mean.map(|mean| ("average", Figure { size: None, deviation: None, ..mean }));
            let summary = rest.into_iter().chain(mean).chain(deviation.map(|it| ("deviation", it)));
            for (value, figure) in chances.chain(summary) {
                entries.push(([&row.keys[..], &[values.insert_full(value).0]].concat(), figure));
            }
        }
        let values = values.into_iter().map(str::to_owned).collect();
        axes.push(Column { words: table.subject.clone(), values });
        Self { measure, axes, entries }
    }

    /// Of a question without `for each`.
    #[cfg(any(feature = "cli", feature = "playground"))]
    pub(super) fn of_outcomes(odds: &Odds) -> Self {
        let values = odds.outcomes.iter().map(|(value, _)| value.clone()).collect();
        let chances = odds.outcomes.iter().map(|(_, chance)| Figure::of_chance(chance));
        Self {
            measure: Measure::Outcomes,
            axes: vec![Column { words: "outcome".to_owned(), values }],
            entries: chances.enumerate().map(|(index, figure)| (vec![index], figure)).collect(),
        }
    }

    pub(super) fn values_at<'a>(&'a self, place: &[usize]) -> impl Iterator<Item = &'a str> {
        self.axes.iter().zip(place).map(|(axis, &index)| axis.value(index))
    }

    /// The ways to lay them out, the most natural first. A grid that would be mostly empty is none.
    pub(super) fn grids(&self) -> impl Iterator<Item = Grid<'_>> {
        const MOST_COLUMNS: usize = 120;
        const SPARSEST: usize = 4;
        let axes = if self.axes.len() > 1 { 0..self.axes.len() } else { 0..0 };
        let narrow = axes.rev().filter(|&axis| self.axes[axis].values.len() <= MOST_COLUMNS);
        let grids = narrow.map(|across| self.grid(across));
        grids.filter(|grid| grid.rows.len() * grid.across.len() <= SPARSEST * self.entries.len())
    }

    fn grid(&self, across: usize) -> Grid<'_> {
        const LONGEST_TITLE: usize = 24;
        let title = |axis: &Column| clipped(&one_line(&axis.words), LONGEST_TITLE);
        let (mut down, columns) = (self.axes.iter().collect_vec(), &self.axes[across]);
        down.remove(across);
        let mut corner = down.iter().map(|axis| title(axis)).collect_vec();
        corner[down.len() - 1] += &format!(" ↓  {} →", title(columns));
        let mut rows = BTreeMap::<Vec<usize>, Vec<_>>::new();
        for (place, figure) in &self.entries {
            let row = rows.entry([&place[..across], &place[across + 1..]].concat());
            row.or_insert_with(|| vec![None; columns.values.len()])[place[across]] = Some(figure);
        }
        let values = |row: Vec<usize>| down.iter().zip(row).map(|(&it, at)| it.value(at)).collect();
        let rows = rows.into_iter().map(|(row, cells)| (values(row), cells)).collect();
        Grid { corner, across: &columns.values, rows }
    }
}

impl Figure {
    pub(super) fn of_chance(chance: &Chance) -> Self {
        let fraction = || Some(chance.ratio()).filter(|it| !it.is_int()).map(|it| it.to_string());
        let exact = range(chance).or_else(fraction).unwrap_or_default();
        Self { exact, rounded: percentage(chance), size: Some(chance.decimal()), deviation: None }
    }

    fn of_mean(odds: &Odds) -> Option<Self> {
        let mean = odds.mean.as_ref()?;
        let (exact, rounded) = match mean {
            Mean::Exact(whole) if whole.is_int() => (String::new(), whole.to_string()),
            Mean::Exact(fraction) => (fraction.to_string(), four_places(mean.decimal())),
            Mean::Sampled(mean, ends) => (ends.map(four_places).join(" to "), four_places(*mean)),
        };
        Some(Self { exact, rounded, size: Some(mean.decimal()), deviation: odds.deviation() })
    }

    fn summary(rounded: String) -> Self {
        Self { exact: String::new(), rounded, size: None, deviation: None }
    }
}

pub(super) fn four_places(number: f64) -> String {
    format!("{number:.4}")
}
