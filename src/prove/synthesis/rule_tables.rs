//! A rule in the script's own words.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::task::Poll;

use itertools::Itertools;

use super::matching::completed;
use super::screening::Screener;
use crate::compile::Instruction;
use crate::machine::{Event, Machine, Mode, Situation, Value};
use crate::outcome::{ChoiceKind, Clue, RuleRow, RuleTable};
use crate::perform::choice_name;
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};
use crate::prove::explore::clues::RevealStack;
use crate::prove::explore::{Exploration, Search, Stepper, Termination};
use crate::prove::game::decision_at;

/// The work that may go into naming entries that the proof never looked at.
const NAMING_WORK: Work = 200_000;

/// What a row's position stands for, as far as its performances have been seen.
enum Entry {
    Always(String),
    Varies,
}

type Entries = BTreeMap<Situation, Entry>;

/// One for each `decide` that a performance reaches, in the script's order.
pub(super) fn rule_tables(case: Case, screener: &mut Screener) -> Vec<RuleTable> {
    if case.rule.rows.is_empty() {
        return Vec::new();
    }
    let entries = entries(Case { plan: &completed(case.plan), ..case }, screener);
    let statements = case.rule.rows.iter().chunk_by(|(situation, _)| situation.decide);
    let tables = statements.into_iter().map(|(_, rows)| table(&rows.collect_vec(), &entries, case));
    tables.sorted_by_key(|table| table.span).collect()
}

fn table(rows: &[(&Situation, &usize)], entries: &Entries, case: Case) -> RuleTable {
    let pc = rows[0].0.decide;
    let Instruction::Decide(decision) = case.program().instruction(pc) else {
        unreachable!("a rule's rows are of `decide` statements")
    };
    let values_of = |clue: usize| rows.iter().map(move |(it, _)| &it.clues[clue]).sorted().dedup();
    let values = (0..decision.clues.len()).map(|clue| values_of(clue).collect_vec()).collect_vec();
    let row = |&(situation, index): &(&Situation, &usize)| RuleRow {
        values: (situation.clues.iter().zip(&values))
            .map(|(value, all)| all.partition_point(|&other| other < value))
            .collect(),
        position: index + 1,
        entry: match entries.get(situation) {
            Some(Entry::Always(text)) => Some(text.clone()),
            _ => None,
        },
    };
    let clues = decision.words.iter().zip(&values).map(|(&words, values)| Clue {
        words: case.script.sources().text(words).to_owned(),
        values: values.iter().map(ToString::to_string).collect(),
    });
    RuleTable {
        span: case.own_statement(pc),
        name: choice_name(ChoiceKind::Decide, pc, case.script),
        clues: clues.collect(),
        rows: rows.iter().map(row).collect(),
    }
}

/// Searches under the rule, with a stop at each decision. Where that has forgotten the cards that
/// are decided on, it gets a little work in which to remember them.
fn entries(case: Case, screener: &mut Screener) -> Entries {
    let rule = &case.rule.opened();
    let case = Case { rule, thoroughness: Thoroughness::Verdict, ..case };
    let mut search = Search::new(case, screener.abstraction.clone());
    let mut entries = match search.advance(Work::MAX, read) {
        Poll::Ready(Some((entries, _))) => entries,
        _ => Entries::new(),
    };
    let in_full = |exploration: &Exploration| match read(exploration)? {
        (entries, None) => Ok(entries),
        (_, Some(refine)) => Err(refine),
    };
    if entries.values().any(|entry| matches!(entry, Entry::Varies))
        && let Poll::Ready(Some(named)) = search.advance(NAMING_WORK, in_full)
    {
        entries = named;
    }
    screener.stats = screener.stats + search.stats();
    entries
}

/// The entry that each row picks from its list. One that the abstraction has forgotten counts as
/// varying, and comes with the refinement that would keep it.
fn read(exploration: &Exploration) -> Result<(Entries, Option<Inconclusive>), Inconclusive> {
    let Exploration { case, graph, termination: Termination::Complete, .. } = *exploration else {
        return Err(Inconclusive::Halted);
    };
    let (mut entries, mut refine) = (Entries::new(), None);
    let mut stepper = Stepper::new(case, Mode::Lazy);
    for node in graph.nodes() {
        let Some((situation, _)) = decision_at(exploration, &mut stepper, node) else { continue };
        let (machine, mut ways) = (&mut stepper.machine, RevealStack::default());
        let mut entry = entries.remove(&situation);
        while !matches!(entry, Some(Entry::Varies)) {
            case.spend(machine.laid())?;
            match (decided(machine), &entry) {
                (Continue(text), None) => entry = Some(Entry::Always(text)),
                (Continue(text), Some(Entry::Always(usual))) if text == *usual => {}
                (Break(Some(Event::Reveal(reveal))), _) => ways.push(machine, reveal),
                (Break(Some(Event::Refine(it))), _) => {
                    refine = Some(Inconclusive::Refine(vec![(it, machine.state.outermost_pc())]));
                    entry = Some(Entry::Varies);
                }
                _ => entry = Some(Entry::Varies),
            }
            if !ways.take_next(machine) {
                break;
            }
        }
        entries.extend(entry.map(|entry| (situation, entry)));
    }
    Ok((entries, refine))
}

fn decided(machine: &Machine) -> ControlFlow<Option<Event>, String> {
    match machine.decided(0) {
        Some(pile @ Value::Pile(_)) => Continue(machine.describe(&pile)),
        // A face alone would not say which of two packs is meant, so the rule gives its position.
        Some(value) if value.holds_cards() && machine.has_backs() => Break(None),
        Some(value) => machine.settled(&value).map_break(Some).map_continue(|it| it.to_string()),
        None => Break(None),
    }
}
