//! Every `odds`, `average` and table of a check as one CSV file, with a figure to each line.

use indexmap::IndexSet;
use itertools::Itertools;

use super::text::printable;
use crate::diagnostic::Sources;
use crate::outcome::{Chance, Mean, Odds, OddsTable, Proof};

const BEFORE_THE_KEYS: [&str; 2] = ["line", "question"];
const AFTER_THE_KEYS: [&str; 6] = ["figure", "value", "exact", "decimal", "low", "high"];

/// The cells after the keys.
type Figure = [String; AFTER_THE_KEYS.len()];

pub(crate) fn spreadsheet(proof: &Proof, sources: &Sources) -> String {
    let answers = proof.odds_and_estimates();
    let tables = answers.iter().filter_map(|odds| odds.table.as_ref());
    let keys: IndexSet<_> = tables.flat_map(|it| &it.keys).map(|key| &*key.words).collect();
    let titles = keys.iter().map(|key| text(&format!("for each {key}")));
    let titles = BEFORE_THE_KEYS.map(String::from).into_iter().chain(titles);
    let mut lines = vec![titles.chain(AFTER_THE_KEYS.map(String::from)).collect_vec()];
    for odds in answers {
        let question = [sources.line(odds.span).to_string(), text(sources.text(odds.span))];
        let rows = match &odds.table {
            Some(table) => rows(table, &keys),
            None => vec![(vec![String::new(); keys.len()], odds)],
        };
        for (values, row) in rows {
            lines.extend(figures(row).map(|figure| [&question[..], &values, &figure].concat()));
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    lines.iter().try_for_each(|line| writer.write_record(line)).expect("all lines are as long");
    let bytes = writer.into_inner().expect("memory takes any bytes");
    // Without this mark, Excel misreads every letter that is not English.
    let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}{}", String::from_utf8_lossy(&bytes))
}

/// Each with a cell for every key of the whole file.
fn rows<'a>(table: &'a OddsTable, keys: &IndexSet<&str>) -> Vec<(Vec<String>, &'a Odds)> {
    let rows = table.rows.iter().map(|row| {
        let mut cells = vec![String::new(); keys.len()];
        for (key, value) in table.keys.iter().zip(table.values_of(row)) {
            cells[keys.get_index_of(&*key.words).expect("all keys are listed")] = text(value);
        }
        (cells, &row.odds)
    });
    rows.collect()
}

fn figures(odds: &Odds) -> impl Iterator<Item = Figure> {
    let outcomes = if odds.is_average { Vec::new() } else { odds.with_rest() };
    let chances = outcomes.into_iter().map(|(value, chance)| {
        let exact = if let Chance::Exact(it) = &chance { it.to_string() } else { String::new() };
        figure("chance", &value, &exact, chance.decimal(), chance.interval())
    });
    let mean = odds.mean.as_ref().map(|mean| match *mean {
        Mean::Exact(ref exact) => figure("average", "", &exact.to_string(), mean.decimal(), None),
        Mean::Sampled(mean, interval) => figure("average", "", "", mean, Some(interval)),
    });
    let deviation = odds.deviation().map(|it| figure("standard deviation", "", "", it, None));
    chances.chain(mean).chain(deviation)
}

fn figure(name: &str, value: &str, exact: &str, decimal: f64, ends: Option<[f64; 2]>) -> Figure {
    let [low, high] = ends.map(|ends| ends.map(|end| end.to_string())).unwrap_or_default();
    [name.to_owned(), text(value), text(exact), decimal.to_string(), low, high]
}

/// With an apostrophe before whatever a spreadsheet might take for a formula or a date, or would
/// round.
fn text(cell: &str) -> String {
    const MOST_DIGITS: usize = 15;
    let is_a_number = cell.parse::<i64>().is_ok_and(|it| it.to_string() == cell);
    let is_a_card = cell
        .strip_suffix(['C', 'D', 'H', 'S'])
        .is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()));
    let is_safe = match cell.chars().next() {
        _ if is_a_number => cell.len() <= MOST_DIGITS,
        Some(first) => first.is_alphabetic() || first == '[' || is_a_card,
        None => true,
    };
    format!("{}{}", if is_safe { "" } else { "'" }, printable(cell))
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn only_words_cards_lists_and_small_numbers_stand_bare() {
        for bare in ["", "-12", "hearts", "10S", "[1, 2]"] {
            assert_eq!(text(bare), bare);
        }
        for marked in
            ["1/13", "-1/2", "=1+1", "+1", "@A1", " =A1", "007", "3-4", "1234567890123456"]
        {
            assert_eq!(text(marked), format!("'{marked}"));
        }
    }
}
