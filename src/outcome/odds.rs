//! The answer to an `odds` or an `average`.

use dashu_ratio::RBig;

use super::Column;
use crate::base::wording::listed;
use crate::diagnostic::Span;

/// Of the normal distribution, for 95%.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Debug, Default)]
pub(crate) struct Odds {
    pub(crate) span: Span,
    /// Each possible value as text, in the values' own order.
    pub(crate) outcomes: Vec<(String, Chance)>,
    /// Where there are endlessly many numbers, the chance of all that are past the last outcome.
    pub(crate) rest: Option<RBig>,
    /// If there are outcomes, and all are numbers. It takes in the `rest`.
    pub(crate) mean: Option<Mean>,
    /// Where there are endlessly many numbers, so that the outcomes don't tell it.
    pub(crate) variance: Option<RBig>,
    /// The statement is an `average`, which asks for the mean alone.
    pub(crate) is_average: bool,
    /// Of a statement with `for each`. The figures above pool its rows.
    pub(crate) table: Option<OddsTable>,
    /// Of one without, which some performance is known to pass more than once.
    pub(crate) pooling: Option<Pooling>,
}

#[derive(Clone, Debug)]
pub(crate) struct OddsTable {
    /// The source text of the value that is asked about.
    pub(crate) subject: String,
    pub(crate) keys: Vec<Column>,
    /// In the order of the keys' values.
    pub(crate) rows: Vec<OddsRow>,
}

#[derive(Clone, Debug)]
pub(crate) struct OddsRow {
    /// For each key, an index into its values.
    pub(crate) keys: Vec<usize>,
    /// The answer given those values.
    pub(crate) odds: Odds,
}

/// What it takes to suggest a `for each`.
#[derive(Clone, Debug)]
pub(crate) struct Pooling {
    /// The statement, without what it claims.
    pub(crate) question: Span,
    /// The heads of the loops around it, the innermost first.
    pub(crate) loops: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mean {
    Exact(RBig),
    /// With its 95% interval.
    Sampled(f64, [f64; 2]),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Chance {
    Exact(RBig),
    /// `trials` is how many independent tries the passes are worth, since those of one performance
    /// may hang together.
    Sampled {
        hits: u64,
        passes: u64,
        trials: u64,
    },
}

impl Odds {
    /// The outcomes, and then the rest as one more.
    pub(crate) fn with_rest(&self) -> Vec<(String, Chance)> {
        let last = self.outcomes.last().map_or("", |(value, _)| value);
        let rest = self.rest.clone().map(|rest| (format!("over {last}"), Chance::Exact(rest)));
        self.outcomes.iter().cloned().chain(rest).collect()
    }

    pub(crate) fn is_sampled(&self) -> bool {
        matches!(self.outcomes[..], [(_, Chance::Sampled { .. }), ..])
    }

    /// If the value is a condition, the chance that it holds.
    pub(crate) fn chance_of_truth(&self) -> Option<Chance> {
        let is_a_truth = |(value, _): &(String, Chance)| value == "true" || value == "false";
        let last = self.outcomes.last().filter(|_| self.outcomes.iter().all(is_a_truth))?;
        Some(match *last {
            (ref value, ref chance) if value == "true" => chance.clone(),
            (_, Chance::Exact(_)) => Chance::Exact(RBig::ZERO),
            (_, Chance::Sampled { passes, trials, .. }) => {
                Chance::Sampled { hits: 0, passes, trials }
            }
        })
    }

    /// The standard deviation, if the outcomes are numbers.
    pub(crate) fn deviation(&self) -> Option<f64> {
        self.mean.as_ref().filter(|_| self.variance.is_some() || self.rest.is_none())?;
        self.variance
            .as_ref()
            .map(|it| it.to_f64().value().sqrt())
            .or_else(|| deviation(&self.outcomes))
    }

    /// What a claim speaks of: each row of a table with its keys in words, or else the whole.
    pub(crate) fn rows(&self) -> Vec<(Option<String>, &Self)> {
        let Some(table) = &self.table else { return vec![(None, self)] };
        table.rows.iter().map(|row| (Some(table.in_words(row)), &row.odds)).collect()
    }
}

impl OddsTable {
    pub(crate) fn values_of(&self, row: &OddsRow) -> impl Iterator<Item = &str> {
        self.keys.iter().zip(&row.keys).map(|(key, &index)| key.value(index))
    }

    /// "`n` is 2 and `suit(c)` is hearts".
    fn in_words(&self, row: &OddsRow) -> String {
        let keys = self.keys.iter().zip(self.values_of(row));
        listed(keys.map(|(key, value)| format!("`{}` is {value}", key.words)), "and")
    }
}

impl Mean {
    /// Of outcomes that are numbers. `None` if there are none.
    pub(crate) fn of(outcomes: &[(String, Chance)]) -> Option<Self> {
        let shares = numbers(outcomes).map(|(number, chance)| RBig::from(number) * chance.ratio());
        let mean = shares.fold(RBig::ZERO, |sum, share| sum + share);
        let trials = |(_, chance): &(String, Chance)| match *chance {
            Chance::Exact(_) => None,
            Chance::Sampled { trials, .. } => Some(trials),
        };
        let Some(trials) = outcomes.iter().map(trials).min()? else {
            return Some(Self::Exact(mean));
        };
        let reach = Z * deviation(outcomes)? / (trials.saturating_sub(1).max(1) as f64).sqrt();
        let mean = mean.to_f64().value();
        Some(Self::Sampled(mean, [mean - reach, mean + reach]))
    }

    pub(crate) fn decimal(&self) -> f64 {
        match self {
            Self::Exact(mean) => mean.to_f64().value(),
            Self::Sampled(mean, _) => *mean,
        }
    }
}

impl Chance {
    pub(crate) fn ratio(&self) -> RBig {
        match self {
            Self::Exact(ratio) => ratio.clone(),
            Self::Sampled { hits, passes, .. } => RBig::from(*hits) / RBig::from(*passes.max(&1)),
        }
    }

    pub(crate) fn decimal(&self) -> f64 {
        self.ratio().to_f64().value()
    }

    /// Of a sample, Wilson's score interval at 95%.
    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        let Self::Sampled { hits, passes, trials } = *self else { return None };
        let (all, worth) = (trials as f64, trials as f64 / passes as f64);
        let (yes, no) = (hits as f64 * worth, (passes - hits) as f64 * worth);
        let centre = (yes + Z * Z / 2.0) / (all + Z * Z);
        let reach = Z * (yes * no / all + Z * Z / 4.0).sqrt() / (all + Z * Z);
        Some([
            if hits == 0 { 0.0 } else { centre - reach },
            if hits == passes { 1.0 } else { centre + reach },
        ])
    }
}

fn numbers(outcomes: &[(String, Chance)]) -> impl Iterator<Item = (i64, &Chance)> {
    outcomes.iter().filter_map(|(value, chance)| Some((value.parse().ok()?, chance)))
}

fn deviation(outcomes: &[(String, Chance)]) -> Option<f64> {
    // Counted from the first, large numbers that lie close together keep their differences.
    let first = i128::from(numbers(outcomes).next()?.0);
    let points: Vec<_> = numbers(outcomes)
        .map(|(number, chance)| ((i128::from(number) - first) as f64, chance.decimal()))
        .collect();
    let mean: f64 = points.iter().map(|(number, chance)| number * chance).sum();
    Some(points.iter().map(|(number, chance)| (number - mean).powi(2) * chance).sum::<f64>().sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_agree_with_known_values() {
        let interval = |hits, passes, trials| {
            Chance::Sampled { hits, passes, trials }
                .interval()
                .unwrap()
                .map(|it| format!("{it:.4}"))
        };
        assert_eq!(interval(500, 1000, 100), ["0.4038", "0.5962"]);
        assert_eq!(interval(10, 10, 10), ["0.7225", "1.0000"]);
    }

    #[test]
    fn a_deviation_loses_no_digits() {
        let half = Chance::Exact(RBig::ONE / RBig::from(2));
        let outcomes = [i64::MAX - 3, i64::MAX].map(|it| (it.to_string(), half.clone())).to_vec();
        let odds = Odds { mean: Mean::of(&outcomes), outcomes, ..Odds::default() };
        assert_eq!(odds.deviation(), Some(1.5));
    }
}
