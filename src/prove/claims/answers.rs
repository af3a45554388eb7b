//! From the weight of each value to the answer of an `odds` or an `average`, exact or sampled.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::compile::{ClaimId, ClaimKind};
use crate::machine::Plain;
use crate::outcome::{Chance, Column, Mean, Odds, OddsRow, OddsTable};
use crate::prove::query::Query;

/// By the values of the keys, and then by the statement's own. Those under no keys pool all rows.
pub(in crate::prove) type Weights<'a, T> = BTreeMap<&'a [Plain], BTreeMap<&'a Plain, T>>;

/// `chance` is given a row's keys, and the weight of one of its values.
pub(in crate::prove) fn answer<T: Default + AddAssign>(
    query: Query,
    claim: ClaimId,
    mut weights: Weights<T>,
    chance: impl Fn(&[Plain], T) -> Chance,
) -> Odds {
    let (kind, (_, span)) = (query.kind_of(claim), query.outline.claims[&claim]);
    let odds = |keys: &[Plain], weights: BTreeMap<&Plain, T>| {
        let are_numbers = weights.keys().all(|value| value.number().is_some());
        // Values that are written alike, as `1` and `"1"` are, make one outcome.
        let mut by_text = IndexMap::<String, T>::new();
        for (value, weight) in weights {
            *by_text.entry(value.to_string()).or_default() += weight;
        }
        let outcomes = by_text.into_iter().map(|(text, it)| (text, chance(keys, it))).collect_vec();
        let mean = are_numbers.then(|| Mean::of(&outcomes)).flatten();
        Odds { span, outcomes, mean, is_average: kind.is_average(), ..Odds::default() }
    };
    let pooled = odds(&[], weights.remove(&[][..]).unwrap_or_default());
    let ClaimKind::Odds { value, keys, .. } = kind else { return pooled };
    let text = |&span| query.script.sources().text(span);
    let (keys, indexes) =
        Column::index(keys.iter().map(text), &weights.keys().copied().collect_vec());
    let row = |(keys, (values, weights))| OddsRow { keys, odds: odds(values, weights) };
    let rows = indexes.into_iter().zip(weights).map(row).collect();
    let table =
        (!keys.is_empty()).then(|| OddsTable { subject: text(value).to_owned(), keys, rows });
    Odds { table, ..pooled }
}
