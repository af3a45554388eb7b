//! Joining the values of a clue that have one answer: "1 to 9, 12".

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use itertools::Itertools;

/// Values are joined until they take so many characters.
const LONGEST_JOINED: usize = 36;

pub(super) struct Group {
    pub(super) words: String,
    /// Of indexes into the values.
    runs: Vec<Range<usize>>,
}

impl Group {
    pub(super) fn members(&self) -> impl Iterator<Item = usize> + Clone {
        self.runs.iter().cloned().flatten()
    }

    /// "1 to 9, 12", "clubs, spades", "[1, 2]; [1, 3]". A run may skip numbers that never occur.
    fn of(values: &[&str], runs: Vec<Range<usize>>) -> Self {
        let joint = if runs.iter().any(|it| values[it.start].contains(',')) { "; " } else { ", " };
        let words = |run: &Range<usize>| match &values[run.clone()] {
            [first, _, .., last] => format!("{first} to {last}"),
            few => few.join(joint),
        };
        Self { words: runs.iter().map(words).join(joint), runs }
    }

    fn with(&self, values: &[&str], index: usize) -> Self {
        let is_number = |index: usize| values[index].parse::<i64>().is_ok();
        let mut runs = self.runs.clone();
        match runs.last_mut() {
            Some(run) if run.end == index && is_number(index - 1) && is_number(index) => {
                run.end += 1
            }
            _ => runs.push(index..index + 1),
        }
        Self::of(values, runs)
    }
}

/// In the order of each group's first value.
pub(super) fn joined<'a, A: Eq + Hash>(answers: impl Iterator<Item = (&'a str, A)>) -> Vec<Group> {
    let (values, answers): (Vec<_>, Vec<_>) = answers.unzip();
    let (mut groups, mut latest) = (Vec::<Group>::new(), HashMap::<A, usize>::new());
    for (index, answer) in answers.into_iter().enumerate() {
        let grown = latest.get(&answer).map(|&at| (at, groups[at].with(&values, index)));
        match grown.filter(|(_, group)| group.words.chars().count() <= LONGEST_JOINED) {
            Some((at, group)) => groups[at] = group,
            None => {
                latest.insert(answer, groups.len());
                groups.push(Group::of(&values, Vec::new()).with(&values, index));
            }
        }
    }
    groups
}
