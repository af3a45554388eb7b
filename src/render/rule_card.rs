//! A rule as a person would learn it: without the clues that don't matter, with rows that agree
//! joined, and with two clues as a grid.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use itertools::Itertools;

use super::text::runs;
use crate::base::wording::ordinal;
use crate::outcome::{Clue, RuleRow, RuleTable};

/// Values are joined until they take so many characters.
const LONGEST_JOINED: usize = 36;
const MOST_COLUMNS: usize = 13;
/// In a grid, for clues that never come together.
const NEVER: &str = "·";

/// With no clue to heed, it has one row.
pub(super) struct RuleCard {
    /// The titles of the columns that are looked up.
    pub(super) clues: Vec<String>,
    /// The titles of the columns that are read off.
    pub(super) targets: Vec<String>,
    pub(super) rows: Vec<(Vec<String>, Vec<String>)>,
    /// What a grid decides, which its titles don't say. `None` for a list.
    pub(super) subject: Option<String>,
}

/// The answers by the values of some clues.
struct Lookup<'a> {
    clues: Vec<&'a Clue>,
    answers: BTreeMap<Vec<usize>, String>,
}

impl RuleCard {
    /// A grid may take so many characters.
    pub(super) fn of(table: &RuleTable, width: usize) -> Self {
        let by_position = |row: &RuleRow| format!("the {} in the list", ordinal(row.position));
        let by_entry = |row: &RuleRow| row.entry.clone().unwrap_or_else(|| by_position(row));
        let (one, other) =
            (Lookup::shortest(table, by_entry), Lookup::shortest(table, by_position));
        let lookup = std::cmp::min_by_key(one, other, |lookup| lookup.clues.len());
        lookup
            .grid(&table.name)
            .filter(|grid| grid.width() <= width)
            .unwrap_or_else(|| lookup.list(&table.name))
    }

    fn width(&self) -> usize {
        let body =
            self.rows.iter().map(|(values, answers)| values.iter().chain(answers).collect_vec());
        let lines = body.chain([self.clues.iter().chain(&self.targets).collect()]).collect_vec();
        let widest = |column: usize| lines.iter().map(|it| it[column].chars().count() + 2).max();
        (0..lines[0].len()).filter_map(widest).sum()
    }
}

impl<'a> Lookup<'a> {
    fn shortest(table: &'a RuleTable, answer: impl Fn(&RuleRow) -> String) -> Self {
        let answers = table.rows.iter().map(|row| (row.values.clone(), answer(row))).collect();
        let whole = Self { clues: table.clues.iter().collect(), answers };
        // The clue with the most values is the one to be rid of.
        let clues = table.clues.iter().sorted_by_key(|clue| clue.values.len()).rev();
        clues.fold(whole, |lookup, clue| lookup.without(clue).unwrap_or(lookup))
    }

    /// `None` if the clue matters.
    fn without(&self, clue: &Clue) -> Option<Self> {
        let place = self.clues.iter().position(|&own| std::ptr::eq(own, clue))?;
        let mut shorter = Self { clues: self.clues.clone(), answers: BTreeMap::new() };
        shorter.clues.remove(place);
        for (values, answer) in &self.answers {
            let others = [&values[..place], &values[place + 1..]].concat();
            if shorter.answers.entry(others).or_insert_with(|| answer.clone()) != answer {
                return None;
            }
        }
        Some(shorter)
    }

    /// Joins the values of the last clue.
    fn list(&self, name: &str) -> RuleCard {
        let earlier = self.clues.len().saturating_sub(1);
        let mut rows = Vec::new();
        for (before, answers) in &self.answers.iter().chunk_by(|(values, _)| &values[..earlier]) {
            let before = before.iter().zip(&self.clues).map(|(&it, clue)| clue.values[it].clone());
            let answers = answers.map(|(values, answer)| (values.last().copied(), answer));
            let Some(last) = self.clues.last() else {
                rows.extend(answers.map(|(_, answer)| (Vec::new(), vec![answer.clone()])));
                break;
            };
            for (values, answer) in
                joined(last, answers.filter_map(|(it, answer)| Some((it?, answer))))
            {
                rows.push((
                    before.clone().chain([in_words(last, &values)]).collect(),
                    vec![answer.clone()],
                ));
            }
        }
        let clues = self.clues.iter().map(|clue| clue.words.clone()).collect();
        RuleCard { clues, targets: vec![name.to_owned()], rows, subject: None }
    }

    /// The clue with fewer values runs across. `None` if most of the grid would be empty.
    fn grid(&self, name: &str) -> Option<RuleCard> {
        let &[first, second] = self.clues.as_slice() else { return None };
        if first.values.len() * second.values.len() > 3 * self.answers.len() {
            return None;
        }
        let is_turned = first.values.len() < second.values.len();
        let (down, across) = if is_turned { (second, first) } else { (first, second) };
        let cell = |row: usize, column: usize| {
            let values = if is_turned { [column, row] } else { [row, column] };
            self.answers.get(&values[..]).map_or(NEVER, String::as_str)
        };
        let column = |column| (0..down.values.len()).map(|row| cell(row, column)).collect_vec();
        let columns = joined(across, (0..across.values.len()).map(|it| (it, column(it))));
        let row = |row: usize| columns.iter().map(|(_, cells)| cells[row].to_owned()).collect_vec();
        let rows = joined(down, (0..down.values.len()).map(|it| (it, row(it)))).into_iter();
        (columns.len() <= MOST_COLUMNS).then(|| RuleCard {
            clues: vec![format!("{} ↓  {} →", down.words, across.words)],
            targets: columns.iter().map(|(values, _)| in_words(across, values)).collect(),
            rows: rows.map(|(values, cells)| (vec![in_words(down, &values)], cells)).collect(),
            subject: Some(name.to_owned()),
        })
    }
}

/// Groups the values of a clue that have one answer, in the order of each group's first.
fn joined<A: Clone + Eq + Hash>(
    clue: &Clue,
    answers: impl Iterator<Item = (usize, A)>,
) -> Vec<(Vec<usize>, A)> {
    let (mut groups, mut latest) = (Vec::<(Vec<usize>, A)>::new(), HashMap::<A, usize>::new());
    for (value, answer) in answers {
        let has_room = |&&group: &&usize| {
            in_words(clue, &[&groups[group].0[..], &[value]].concat()).chars().count()
                <= LONGEST_JOINED
        };
        match latest.get(&answer).filter(has_room) {
            Some(&group) => groups[group].0.push(value),
            None => {
                latest.insert(answer.clone(), groups.len());
                groups.push((vec![value], answer));
            }
        }
    }
    groups
}

/// "1 to 9, 12", "clubs, spades", "[1, 2]; [1, 3]".
fn in_words(clue: &Clue, values: &[usize]) -> String {
    let mut texts = values.iter().map(|&value| &clue.values[value]);
    let number = |text: &String| text.parse().ok().filter(|it: &i64| it.to_string() == *text);
    match texts.clone().map(number).collect::<Option<Vec<_>>>() {
        Some(numbers) => runs(&numbers),
        None if texts.clone().any(|text| text.contains(',')) => texts.join("; "),
        None => texts.join(", "),
    }
}
