//! Figures over a number, as curves or columns. Every place is a percentage of the plot's width or
//! height, so the page can stretch a plot without shrinking its labels.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::quota::Quota;
use crate::outcome::Column;
use crate::render::figures::{Figures, Measure};
use crate::render::text::{clipped, one_line};

/// More can't be told apart.
const MOST_CURVES: usize = 13;
const MOST_DOTS: usize = 40;
const MOST_POINTS: usize = 5000;
const POINT_BYTES: usize = 30;
const LONGEST_LABEL: usize = 60;

pub(super) struct Plot {
    pub(super) across: Axis,
    pub(super) up: Axis,
    /// What tells the curves apart, if there are several.
    pub(super) legend: Option<String>,
    pub(super) curves: Vec<Curve>,
}

pub(super) struct Axis {
    pub(super) title: String,
    /// Each from the left, or from the bottom.
    pub(super) ticks: Vec<(f64, String)>,
}

pub(super) struct Curve {
    pub(super) name: String,
    /// SVG paths, of which some are empty.
    pub(super) line: String,
    pub(super) dots: String,
    pub(super) columns: String,
}

impl Plot {
    /// `None` unless the figures run over a number, and make few enough curves.
    pub(super) fn of(quota: &mut Quota, figures: &Figures) -> Option<Self> {
        let Series { across, legend, points } = Series::of(figures)?;
        let count = points.values().map(Vec::len).sum::<usize>();
        if count > MOST_POINTS || !quota.spend(count * POINT_BYTES) {
            return None;
        }
        let are_columns = figures.measure == Measure::Outcomes && legend.is_none();
        let (left, right) = points.values().flatten().map(|it| it.0).minmax().into_option()?;
        let (low, high) = points.values().flatten().map(|it| it.1).minmax().into_option()?;
        let margin = if are_columns { 0.5 } else { (right - left) / 40.0 };
        let x = Scale::new(left - margin, right + margin, 1.0);
        let y = Scale::new(low.min(0.0), high.max(0.0), 0.0).rounded_outward();
        let mut label = |words: &str| quota.text(&clipped(&one_line(words), LONGEST_LABEL));
        let curve = |(&index, points): (&usize, &Vec<(f64, f64)>)| {
            let name = legend.map(|it| label(it.value(index))).unwrap_or_default();
            let places = points.iter().map(|&(at, size)| (x.place(at), 100.0 - y.place(size)));
            match are_columns {
                true => Curve::of_columns(places, x.place(left + 1.0) - x.place(left)),
                false => Curve::through(name, &places.collect_vec()),
            }
        };
        let curves = points.iter().map(curve).collect();
        let up = match figures.measure {
            Measure::Mean => Axis { title: "average".to_owned(), ticks: y.ticks(1.0, "") },
            _ => Axis { title: "chance".to_owned(), ticks: y.ticks(100.0, "%") },
        };
        let across = Axis { title: label(&across.words), ticks: x.ticks(1.0, "") };
        Some(Self { across, up, legend: legend.map(|it| label(&it.words)), curves })
    }
}

impl Axis {
    /// In characters.
    pub(super) fn widest_tick(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0)
    }
}

impl Curve {
    fn through(name: String, places: &[(f64, f64)]) -> Self {
        let points = || places.iter().map(|(x, y)| format!("{x:.2} {y:.2}"));
        // A line of no length with round ends is a dot that stretching leaves round.
        let dots = points().filter(|_| places.len() <= MOST_DOTS).map(|it| format!("M{it}h0"));
        let line = format!("M{}", points().join("L"));
        Self { name, line, dots: dots.collect(), columns: String::new() }
    }

    fn of_columns(places: impl Iterator<Item = (f64, f64)>, room: f64) -> Self {
        let width = (0.8 * room).max(0.3);
        let column =
            |(x, y): (f64, f64)| format!("M{:.2} 100V{y:.2}h{width:.2}V100", x - width / 2.0);
        let (name, line, dots) = Default::default();
        Self { name, line, dots, columns: places.map(column).collect() }
    }
}

/// The figures as points, along the axis with the most numbers.
struct Series<'a> {
    across: &'a Column,
    legend: Option<&'a Column>,
    /// By the index of the legend's value.
    points: BTreeMap<usize, Vec<(f64, f64)>>,
}

impl<'a> Series<'a> {
    fn of(figures: &'a Figures) -> Option<Self> {
        let sizes = figures.entries.iter().filter_map(|(at, it)| Some((&at[..], it.size?)));
        let sizes: BTreeMap<&[usize], f64> = sizes.collect();
        let used = |axis: usize| sizes.keys().map(|it| it[axis]).sorted().dedup().collect_vec();
        let numbers = |axis: usize| -> Option<Vec<(usize, f64)>> {
            let number = |index| figures.axes[axis].value(index).parse::<i32>().ok();
            used(axis).into_iter().map(|it| Some((it, number(it)?.into()))).collect()
        };
        let axes = (0..figures.axes.len()).filter(|_| figures.axes.len() <= 2);
        let axes = axes.filter_map(|axis| Some((axis, numbers(axis)?)));
        let (axis, numbers) = axes.max_by_key(|it| it.1.len()).filter(|it| it.1.len() > 1)?;
        let other = (figures.axes.len() == 2).then(|| 1 - axis);
        let curves = Some(other.map_or(vec![0], used)).filter(|it| it.len() <= MOST_CURVES)?;
        // A value that never occurs has no chance, but a row that never occurs has no figure.
        let absent = (figures.measure == Measure::Outcomes).then_some(0.0);
        let point = |curve: usize, &(index, number): &(usize, f64)| {
            let mut place = vec![curve; figures.axes.len()];
            place[axis] = index;
            Some((number, sizes.get(&place[..]).copied().or(absent)?))
        };
        let points = |curve| (curve, numbers.iter().filter_map(|it| point(curve, it)).collect());
        Some(Self {
            across: &figures.axes[axis],
            legend: other.map(|other| &figures.axes[other]),
            points: curves.into_iter().map(points).collect(),
        })
    }
}

/// A range of numbers, with a round step between its ticks.
struct Scale {
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    fn new(low: f64, high: f64, least_step: f64) -> Self {
        let high = if high > low { high } else { low + 1.0 };
        // As many as fit side by side on a phone.
        let most_steps = match (least_step, low.abs().max(high.abs())) {
            (0.0, _) => 6.0,
            (_, ..100.0) => 11.0,
            (_, ..10_000.0) => 6.0,
            _ => 3.0,
        };
        let rough = ((high - low) / most_steps).max(least_step);
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= rough).unwrap_or(10.0);
        Self { low, high, step: step * power }
    }

    fn rounded_outward(self) -> Self {
        let Self { low, high, step } = self;
        Self { low: (low / step).floor() * step, high: (high / step).ceil() * step, step }
    }

    fn place(&self, number: f64) -> f64 {
        100.0 * (number - self.low) / (self.high - self.low)
    }

    /// Labelled with `factor` times their numbers.
    fn ticks(&self, factor: f64, unit: &str) -> Vec<(f64, String)> {
        const SLACK: f64 = 1e-6;
        let decimals = (-(self.step * factor).log10() - SLACK).ceil() as usize;
        let first = (self.low / self.step - SLACK).ceil() as i64;
        let last = (self.high / self.step + SLACK).floor() as i64;
        let tick = |it: f64| (self.place(it), format!("{:.decimals$}{unit}", it * factor));
        (first..=last).map(|count| tick(count as f64 * self.step)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_cover_the_figures() {
        let labels = |low, high, factor| {
            let ticks = Scale::new(low, high, 0.0).rounded_outward().ticks(factor, "");
            ticks.into_iter().map(|(_, label)| label).join(" ")
        };
        assert_eq!(labels(0.0, 0.8879, 100.0), "0 20 40 60 80 100");
        assert_eq!(labels(0.0, 0.3, 100.0), "0 5 10 15 20 25 30");
        assert_eq!(labels(0.0, 0.00021, 100.0), "0.000 0.005 0.010 0.015 0.020 0.025");
        assert_eq!(labels(-0.7, 1.2, 1.0), "-1.0 -0.5 0.0 0.5 1.0 1.5");
        assert_eq!(labels(0.0, 0.0, 100.0), "0 20 40 60 80 100");
    }
}
