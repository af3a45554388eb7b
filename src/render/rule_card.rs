//! A rule as a person would learn it: without the clues that don't matter, with rows that agree
//! joined, and with two clues as a grid.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use itertools::Itertools;

use crate::base::wording::ordinal;
use crate::outcome::{Column, RuleRow, RuleTable};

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
    clues: Vec<&'a Column>,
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
    fn without(&self, clue: &Column) -> Option<Self> {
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
        let mut rows = Vec::new();
        if let Some((last, earlier)) = self.clues.split_last() {
            let place = earlier.len();
            for (before, answers) in &self.answers.iter().chunk_by(|(values, _)| &values[..place]) {
                let before = before.iter().zip(earlier).map(|(&it, clue)| clue.values[it].clone());
                let answers = answers.map(|(values, answer)| (last.value(values[place]), answer));
                for (values, answer) in joined(answers) {
                    rows.push((before.clone().chain([values]).collect(), vec![answer.clone()]));
                }
            }
        } else {
            rows.push((Vec::new(), self.answers.values().cloned().collect()));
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
        let columns = joined((0..across.values.len()).map(|it| (across.value(it), column(it))));
        let row = |row: usize| columns.iter().map(|(_, cells)| cells[row].to_owned()).collect_vec();
        let rows = joined((0..down.values.len()).map(|it| (down.value(it), row(it)))).into_iter();
        (columns.len() <= MOST_COLUMNS).then(|| RuleCard {
            clues: vec![format!("{} ↓  {} →", down.words, across.words)],
            targets: columns.iter().map(|(values, _)| values.clone()).collect(),
            rows: rows.map(|(values, cells)| (vec![values], cells)).collect(),
            subject: Some(name.to_owned()),
        })
    }
}

/// Groups the values that have one answer, in the order of each group's first. Each group comes as
/// its values in words.
fn joined<'a, A: Clone + Eq + Hash>(
    answers: impl Iterator<Item = (&'a str, A)>,
) -> Vec<(String, A)> {
    let (values, answers): (Vec<_>, Vec<_>) = answers.unzip();
    let (mut groups, mut latest) = (Vec::<(Vec<usize>, A)>::new(), HashMap::<A, usize>::new());
    for (index, answer) in answers.into_iter().enumerate() {
        let has_room = |&&group: &&usize| {
            let members = [&groups[group].0[..], &[index]].concat();
            in_words(&values, &members).chars().count() <= LONGEST_JOINED
        };
        match latest.get(&answer).filter(has_room) {
            Some(&group) => groups[group].0.push(index),
            None => {
                latest.insert(answer.clone(), groups.len());
                groups.push((vec![index], answer));
            }
        }
    }
    groups.into_iter().map(|(members, answer)| (in_words(&values, &members), answer)).collect()
}

/// "1 to 9, 12", "clubs, spades", "[1, 2]; [1, 3]". A run may pass over numbers that never occur.
fn in_words(values: &[&str], members: &[usize]) -> String {
    let is_number = |index: usize| values[index].parse::<i64>().is_ok();
    let joint = if members.iter().any(|&it| values[it].contains(',')) { "; " } else { ", " };
    let runs = members.chunk_by(|&one, &next| one + 1 == next && is_number(one) && is_number(next));
    let words = |run: &[usize]| match *run {
        [first, _, .., last] => format!("{} to {}", values[first], values[last]),
        _ => run.iter().map(|&it| values[it]).join(joint),
    };
    runs.map(words).join(joint)
}
