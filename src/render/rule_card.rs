//! A rule as a person would learn it: without the clues that don't matter, with rows that agree
//! joined, with two clues as a grid, and with the decisions that go by the same clues side by side.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::chance::percentage;
use super::columns::NEVER;
use super::joining::{Group, joined};
use super::mean::rounded;
use crate::base::wording::ordinal;
use crate::outcome::{Chance, Column, Crib, CribAnswer, Prospect, RuleRow, RuleTable};

const MOST_COLUMNS: usize = 13;
const HOPELESS: &str = "can't win";

/// With no clue to heed, it has one row.
pub(super) struct RuleCard {
    /// The titles of the columns that are looked up.
    pub(super) clues: Vec<String>,
    /// The titles of the columns that are read off.
    pub(super) targets: Vec<String>,
    pub(super) rows: Vec<(Vec<String>, Vec<String>)>,
    /// So many rows at the end of a list can't win.
    pub(super) hopeless: usize,
    /// What a grid decides, which its titles don't say. `None` for a list.
    pub(super) subject: Option<String>,
}

/// The answers by the values of some clues.
struct Lookup<'a> {
    clues: Vec<&'a Column>,
    answers: BTreeMap<Vec<usize>, (Answer, Vec<&'a Prospect>)>,
    is_for_an_average: bool,
}

/// Rows are joined only if they agree in this.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Answer {
    /// One for each `decide`.
    decisions: Vec<String>,
    /// Whether it wins, where that is certain.
    wins: Option<bool>,
}

/// The rules that make one card, for each card. Clues that are written alike may be seen at
/// different moments, and what a row is worth would then differ.
pub(super) fn side_by_side(rules: &[RuleTable]) -> Vec<Vec<&RuleTable>> {
    let agree = |one: &RuleTable, other: &RuleTable| {
        let rows = one.rows.iter().merge_join_by(&other.rows, |a, b| a.values.cmp(&b.values));
        let value = |row: &RuleRow| row.prospect.as_ref().map(|it| it.value.clone());
        !one.clues.is_empty()
            && one.clues == other.clues
            && rows.filter_map(|it| it.both()).all(|(one, other)| value(one) == value(other))
    };
    let mut cards = Vec::<Vec<&RuleTable>>::new();
    for rule in rules {
        match cards.iter_mut().find(|card| card.iter().all(|other| agree(rule, other))) {
            Some(card) => card.push(rule),
            None => cards.push(vec![rule]),
        }
    }
    cards
}

impl RuleCard {
    /// Of rules that stand side by side. A grid may take so many characters.
    pub(super) fn of(rules: &[&RuleTable], width: usize) -> Self {
        let by_position = |row: &RuleRow| format!("the {} in the list", ordinal(row.position));
        let by_entry = |row: &RuleRow| row.entry.clone().unwrap_or_else(|| by_position(row));
        let simplest = |&rule: &&RuleTable| {
            let ways = [
                rule.rows.iter().map(by_entry).collect(),
                rule.rows.iter().map(by_position).collect(),
            ];
            let clues =
                |way: &Vec<String>| Lookup::of(&[rule], std::slice::from_ref(way)).clues.len();
            ways.into_iter().min_by_key(clues).unwrap_or_default()
        };
        let lookup = Lookup::of(rules, &rules.iter().map(simplest).collect_vec());
        let is_shared = |name: &str| rules.iter().filter(|it| it.name == name).count() > 1;
        let name = |(rule, number): (&&RuleTable, usize)| match is_shared(&rule.name) {
            true => format!("{} ({})", rule.name, ordinal(number)),
            false => rule.name.clone(),
        };
        let names = rules.iter().zip(1..).map(name).collect_vec();
        let grid = lookup.grid(&names).filter(|grid| grid.width() <= width);
        grid.unwrap_or_else(|| lookup.list(names))
    }

    pub(super) fn of_crib(crib: &Crib) -> Self {
        let rows = crib.rows.iter().map(|row| {
            let (CribAnswer::Value(answer) | CribAnswer::Clue(answer)) = &row.answer;
            (row.values.clone(), vec![answer.clone()])
        });
        let (clues, targets) = (crib.clues.clone(), vec![crib.target.clone()]);
        Self { clues, targets, rows: rows.collect(), hopeless: 0, subject: None }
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
    /// By as few clues as will do. `decisions` has the words for each row of each rule.
    fn of(rules: &[&'a RuleTable], decisions: &[Vec<String>]) -> Self {
        let RuleTable { ref clues, is_for_an_average, .. } = *rules[0];
        let mut answers = BTreeMap::new();
        for (place, (rule, decisions)) in rules.iter().zip(decisions).enumerate() {
            for (row, decision) in rule.rows.iter().zip(decisions) {
                let (answer, _) = answers.entry(row.values.clone()).or_insert_with(|| {
                    let chance = row.prospect.as_ref().filter(|_| !is_for_an_average);
                    let wins = chance.filter(|it| it.value.is_int()).map(|it| it.value.is_one());
                    let decisions = vec![NEVER.to_owned(); rules.len()];
                    (Answer { decisions, wins }, Vec::from_iter(&row.prospect))
                });
                answer.decisions[place].clone_from(decision);
            }
        }
        let whole = Self { clues: clues.iter().collect(), answers, is_for_an_average };
        // The clue with the most values is the one to be rid of.
        let clues = clues.iter().sorted_by_key(|clue| clue.values.len()).rev();
        clues.fold(whole, |lookup, clue| lookup.without(clue).unwrap_or(lookup))
    }

    /// `None` if the clue matters.
    fn without(&self, clue: &Column) -> Option<Self> {
        let place = self.clues.iter().position(|&own| std::ptr::eq(own, clue))?;
        let mut shorter = Self { clues: self.clues.clone(), answers: BTreeMap::new(), ..*self };
        shorter.clues.remove(place);
        for (values, (answer, prospects)) in &self.answers {
            let others = [&values[..place], &values[place + 1..]].concat();
            let (usual, all) =
                shorter.answers.entry(others).or_insert_with(|| (answer.clone(), Vec::new()));
            if usual != answer {
                return None;
            }
            all.extend(prospects);
        }
        Some(shorter)
    }

    /// What joined rows are worth together, exactly if that is short, and rounded.
    fn worth<'p>(
        &self,
        rows: impl Iterator<Item = &'p Vec<&'p Prospect>>,
    ) -> Option<(String, String)> {
        const LONGEST_FRACTION: usize = 16;
        let (sum, uses) = rows.flatten().fold((RBig::ZERO, RBig::ZERO), |(sum, uses), it| {
            (sum + &it.value * &it.uses, uses + &it.uses)
        });
        let value = (!uses.is_zero()).then(|| sum / uses)?;
        let exact =
            Some(value.to_string()).filter(|it| !value.is_int() && it.len() <= LONGEST_FRACTION);
        let rounded = match self.is_for_an_average {
            true => rounded(value.to_f64().value()),
            false if value.is_zero() => HOPELESS.to_owned(),
            false => percentage(&Chance::Exact(value)),
        };
        Some((exact.map(|it| format!(" ({it})")).unwrap_or_default(), rounded))
    }

    /// Joins the values of the last clue.
    fn list(&self, mut targets: Vec<String>) -> RuleCard {
        let clues = self.clues.iter().map(|clue| clue.words.clone()).collect();
        let Some((last, earlier)) = self.clues.split_last() else {
            let rows = self.answers.values().map(|(it, _)| (Vec::new(), it.decisions.clone()));
            return RuleCard { clues, targets, rows: rows.collect(), hopeless: 0, subject: None };
        };
        let has_prospects = self.answers.values().any(|(_, prospects)| !prospects.is_empty());
        let noun = if self.is_for_an_average { "average" } else { "chance" };
        targets.extend(has_prospects.then(|| noun.to_owned()));
        let (mut rows, mut hopeless, place) = (Vec::new(), Vec::new(), earlier.len());
        for (before, own) in &self.answers.iter().chunk_by(|(values, _)| &values[..place]) {
            let before = before.iter().zip(earlier).map(|(&it, clue)| clue.values[it].clone());
            let own = own.collect_vec();
            for group in joined(own.iter().map(|(it, (answer, _))| (last.value(it[place]), answer)))
            {
                let members = group.members().map(|it| own[it].1).collect_vec();
                let worth = self.worth(members.iter().map(|(_, prospects)| prospects));
                let worth =
                    has_prospects.then(|| worth.map(|(exact, it)| it + &exact).unwrap_or_default());
                let Answer { decisions, wins } = members[0].0.clone();
                let row = (
                    before.clone().chain([group.words]).collect(),
                    decisions.into_iter().chain(worth).collect(),
                );
                if wins == Some(false) { &mut hopeless } else { &mut rows }.push(row);
            }
        }
        RuleCard {
            clues,
            targets,
            hopeless: hopeless.len(),
            rows: [rows, hopeless].concat(),
            subject: None,
        }
    }

    /// The clue with fewer values runs across. `None` if most of the grid would be empty.
    fn grid(&self, names: &[String]) -> Option<RuleCard> {
        let used =
            |place: usize| self.answers.keys().map(|it| it[place]).sorted().dedup().collect_vec();
        let mut axes = (0..self.clues.len()).map(|place| (place, used(place))).collect_vec();
        axes.sort_by_key(|(_, values)| std::cmp::Reverse(values.len()));
        let [(first, down), (second, across)] = &axes[..] else { return None };
        if down.len() * across.len() > 3 * self.answers.len() {
            return None;
        }
        let cell = |row: usize, column: usize| {
            let (row, column) = (down[row], across[column]);
            self.answers.get(&if *first == 0 { [row, column] } else { [column, row] }[..])
        };
        let answer = |row, column| cell(row, column).map(|(answer, _)| answer);
        let (first, second) = (self.clues[*first], self.clues[*second]);
        let column = |column| (0..down.len()).map(|row| answer(row, column)).collect_vec();
        let columns =
            joined(across.iter().enumerate().map(|(at, &it)| (second.value(it), column(at))));
        let row = |row| (0..across.len()).map(|column| answer(row, column)).collect_vec();
        let rows = joined(down.iter().enumerate().map(|(at, &it)| (first.value(it), row(at))));
        let words = |rows: &Group, columns: &Group| {
            let cells = rows.members().cartesian_product(columns.members());
            let cells = cells.filter_map(|(row, column)| cell(row, column)).collect_vec();
            let Some((answer, _)) = cells.first() else { return NEVER.to_owned() };
            let worth = self.worth(cells.iter().map(|(_, prospects)| prospects));
            answer.decisions.join(" / ")
                + &worth.map(|(_, it)| format!(" ({it})")).unwrap_or_default()
        };
        let row = |rows: &Group| {
            (vec![rows.words.clone()], columns.iter().map(|it| words(rows, it)).collect())
        };
        (columns.len() <= MOST_COLUMNS).then(|| RuleCard {
            clues: vec![format!("{} ↓  {} →", first.words, second.words)],
            targets: columns.iter().map(|group| group.words.clone()).collect(),
            rows: rows.iter().map(row).collect(),
            hopeless: 0,
            subject: Some(names.join(" / ")),
        })
    }
}
