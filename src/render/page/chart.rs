//! The answer to an `odds` or an `average`, for a page: in words, as a plot and as figures.

use itertools::Itertools;

use super::plot::Plot;
use super::quota::{Quota, Truncated};
use crate::diagnostic::Sources;
use crate::outcome::{Chance, Odds, OddsTable};
use crate::render::chance::range;
use crate::render::figures::{Figure, Figures, Grid, Measure, four_places};
use crate::render::mean::{deviation_in_words, mean_in_words};
use crate::render::pooling::how_to_part;
use crate::render::{grouped, percentage};

/// An exact figure that is longer gets a line of its own under its bar, or none in a table.
const LONGEST_FIGURE: usize = 24;
/// More rows than this are drawn as a plot if they can be, and folded away under it.
const MOST_OPEN_ROWS: usize = 16;
/// As many as fit across a sheet of paper.
const MOST_COLUMNS: usize = 13;

#[derive(Default)]
pub(super) struct Chart {
    pub(super) statement: String,
    pub(super) is_average: bool,
    /// Of a plain question about numbers.
    pub(super) mean: Option<String>,
    pub(super) deviation: Option<String>,
    pub(super) plot: Option<Plot>,
    /// Whether the bars or the grid wait under the plot until they are asked for.
    pub(super) is_folded: bool,
    /// Over the bars of a table.
    pub(super) titles: Option<Titles>,
    pub(super) bars: Truncated<Bar>,
    /// A grid, in parts that lie one under another.
    pub(super) grid: Truncated<GridPart>,
    /// In which backticks set off code.
    pub(super) notes: Vec<String>,
}

pub(super) struct Titles {
    pub(super) keys: String,
    pub(super) measure: &'static str,
}

pub(super) struct Bar {
    pub(super) value: String,
    /// As percentages of the room. A bar below zero ends where the others start.
    pub(super) start: f64,
    pub(super) length: f64,
    pub(super) rounded: String,
    /// A fraction, or a sample's interval.
    pub(super) exact: String,
    /// That of a mean.
    pub(super) deviation: Option<String>,
}

pub(super) struct GridPart {
    pub(super) corner: String,
    pub(super) across: Vec<String>,
    pub(super) rows: Truncated<(String, Vec<Cell>)>,
}

#[derive(Default)]
pub(super) struct Cell {
    pub(super) rounded: String,
    pub(super) exact: String,
    /// As a percentage of the grid's greatest figure.
    pub(super) shade: u8,
}

impl Chart {
    pub(super) fn new(quota: &mut Quota, odds: &Odds, sources: &Sources) -> Self {
        let statement = quota.text(sources.text(odds.span));
        let mut chart = Self { statement, is_average: odds.is_average, ..Self::default() };
        match &odds.table {
            Some(table) => chart.add_table(quota, odds, table),
            None => chart.add_outcomes(quota, odds),
        }
        if let Some(pooling) = &odds.pooling {
            let (advice, line) = how_to_part(pooling, sources);
            chart.notes.push(quota.text(&format!("{advice} `{line}`")));
        }
        chart
    }

    fn add_outcomes(&mut self, quota: &mut Quota, odds: &Odds) {
        let outcomes = odds.with_rest();
        let mean = odds.mean.as_ref().filter(|_| odds.is_average || outcomes.len() > 1);
        self.mean = mean.map(|mean| quota.text(&mean_in_words(mean)));
        self.deviation = deviation_in_words(odds);
        if odds.is_average && outcomes.len() < 2 {
            return;
        }
        if odds.is_average || outcomes.len() > MOST_OPEN_ROWS {
            self.plot = Plot::of(quota, &Figures::of_outcomes(odds));
        }
        self.is_folded = odds.is_average || self.plot.is_some();
        let greatest = outcomes.iter().map(|it| it.1.decimal()).fold(f64::MIN_POSITIVE, f64::max);
        self.bars = quota.fit(&outcomes, |quota, (value, chance)| Bar {
            value: quota.text(value),
            start: 0.0,
            length: 100.0 * chance.decimal() / greatest,
            rounded: percentage(chance),
            exact: quota.text(&in_full(chance)),
            deviation: None,
        });
    }

    fn add_table(&mut self, quota: &mut Quota, odds: &Odds, table: &OddsTable) {
        let figures = Figures::of(odds, table);
        let all = || figures.entries.iter().map(|(_, figure)| figure);
        let sizes = all().filter_map(|figure| figure.size).chain([0.0]);
        let (least, most) = sizes.minmax().into_option().unwrap_or_default();
        let share = |size: f64| 100.0 * size / (most - least).max(f64::MIN_POSITIVE);
        let are_short = all().all(|figure| figure.exact.len() <= LONGEST_FIGURE);
        let exact = |it: &Figure| if are_short { it.exact.clone() } else { String::new() };

        self.plot = Plot::of(quota, &figures);
        let rows = if let Some(grid) = figures.grids().min_by_key(|grid| grid.across.len()) {
            self.grid = parts(quota, &grid, |figure| Cell {
                rounded: figure.rounded.clone(),
                exact: exact(figure),
                shade: figure.size.map_or(0, |size| share(size - least) as u8),
            });
            grid.rows.len()
        } else {
            let keys = quota.text(&figures.axes.iter().map(|axis| &axis.words).join(", "));
            let measure = if figures.measure == Measure::Mean { "average" } else { "chance" };
            self.titles = (!figures.entries.is_empty()).then_some(Titles { keys, measure });
            let has_a_spread = all().any(|figure| figure.deviation > Some(0.0));
            self.bars = quota.fit(&figures.entries, |quota, (place, figure)| {
                let size = figure.size.unwrap_or(0.0);
                Bar {
                    value: quota.text(&figures.values_at(place).join(", ")),
                    start: share(size.min(0.0) - least),
                    length: share(size.abs()),
                    rounded: figure.rounded.clone(),
                    exact: exact(figure),
                    deviation: has_a_spread
                        .then(|| figure.deviation.map(four_places).unwrap_or_default()),
                }
            });
            figures.entries.len()
        };
        self.is_folded = self.plot.is_some() && rows > MOST_OPEN_ROWS;
        let note = match (odds.is_sampled(), are_short) {
            (true, true) => "These are estimates; the ranges are 95% intervals.",
            (true, false) => "These are estimates; the spreadsheet has their intervals.",
            (false, false) => "The spreadsheet has the exact fractions.",
            (false, true) => return,
        };
        self.notes.push(note.to_owned());
    }

    pub(super) fn has_deviations(&self) -> bool {
        self.bars.kept.iter().any(|bar| bar.deviation.is_some())
    }
}

impl Bar {
    pub(super) fn has_long_figure(&self) -> bool {
        self.exact.len() > LONGEST_FIGURE
    }
}

fn parts(quota: &mut Quota, grid: &Grid, cell: impl Fn(&Figure) -> Cell) -> Truncated<GridPart> {
    const CELL_BYTES: usize = 100;
    let columns = (0..grid.across.len()).collect_vec();
    let each = columns.len().div_ceil(columns.len().div_ceil(MOST_COLUMNS).max(1)).max(1);
    quota.fit(&columns.chunks(each).collect_vec(), |quota, columns| GridPart {
        corner: quota.text(&grid.corner.join(", ")),
        across: columns.iter().map(|&column| quota.text(&grid.across[column])).collect(),
        rows: quota.fit(&grid.rows, |quota, (values, figures)| {
            quota.spend(columns.len() * CELL_BYTES);
            let cells = columns.iter().map(|&it| figures[it].map(&cell).unwrap_or_default());
            (quota.text(&values.join(", ")), cells.collect())
        }),
    })
}

fn in_full(chance: &Chance) -> String {
    match (chance, range(chance)) {
        (&Chance::Sampled { hits, passes, .. }, Some(range)) => {
            format!("{} of {} (95% interval: {range})", grouped(hits), grouped(passes))
        }
        _ => chance.ratio().to_string(),
    }
}
