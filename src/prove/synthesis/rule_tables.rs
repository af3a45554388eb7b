//! A rule in the script's own words.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Continue};

use itertools::Itertools;

use crate::base::fuel::Fuel;
use crate::compile::Instruction;
use crate::machine::{Event, Machine, Mode, Otherwise, Situation, Value};
use crate::outcome::{ChoiceKind, Column, RuleRow, RuleTable};
use crate::perform::choice_name;
use crate::prove::portfolio::Solver;
use crate::prove::query::{Attempt, Goal, Query, Stop};
use crate::prove::stacks::completed;

use crate::prove::explore::{Exploration, Readings, Search, Stepper, Termination};
use crate::prove::game::decision_at;

/// What a row's position stands for, as far as its performances have been seen.
enum RowEntry {
    Always(String),
    Varies,
}

type Entries = BTreeMap<Situation, RowEntry>;

/// One for each `decide` that a performance reaches, in the script's order.
pub(super) fn rule_tables(query: Query, solver: &mut Solver, fuel: &Fuel) -> Vec<RuleTable> {
    if query.rule.rows.is_empty() {
        return Vec::new();
    }
    let entries = entries(Query { plan: &completed(query.plan), ..query }, solver, fuel);
    let statements = query.rule.rows.iter().chunk_by(|(situation, _)| situation.decide);
    let tables =
        statements.into_iter().map(|(_, rows)| table(&rows.collect_vec(), &entries, query));
    tables.sorted_by_key(|table| table.span).collect()
}

fn table(rows: &[(&Situation, &usize)], entries: &Entries, query: Query) -> RuleTable {
    let pc = rows[0].0.decide;
    let Instruction::Decide(decision) = query.program().instruction(pc) else {
        unreachable!("a rule's rows are of `decide` statements")
    };
    let words = decision.words.iter().map(|&words| query.script.sources().text(words));
    let (clues, values) =
        Column::index(words, &rows.iter().map(|(it, _)| &it.clues[..]).collect_vec());
    let row = |(&(situation, index), values): (&(&Situation, &usize), _)| RuleRow {
        values,
        position: index + 1,
        entry: match entries.get(situation) {
            Some(RowEntry::Always(text)) => Some(text.clone()),
            _ => None,
        },
    };
    RuleTable {
        span: query.outline.statement_of(pc),
        name: choice_name(ChoiceKind::Decide, pc, query.script),
        clues,
        rows: rows.iter().zip(values).map(row).collect(),
    }
}

/// Searches under the rule, with a stop at each decision. Where that has forgotten the cards that
/// are decided on, it gets a little work in which to remember them. If the exact search can't get
/// through the routine, the rule is told by its positions alone.
fn entries(query: Query, solver: &mut Solver, fuel: &Fuel) -> Entries {
    let query = Query { rule: &query.rule.with(Otherwise::Fork), goal: Goal::Verdict, ..query };
    let (mut search, explaining) =
        (Search::new(query, solver.abstraction.clone()), query.tuning.explaining);
    let mut within = |steps, may_refine| {
        fuel.within(steps, |fuel| search.finish(fuel, |it| read(it, may_refine))).ok()
    };
    let entries = within(explaining + fuel.spent() / 2, false).unwrap_or_default();
    let varies = entries.values().any(|entry| matches!(entry, RowEntry::Varies));
    let entries = varies.then(|| within(explaining / 2, true)).flatten().unwrap_or(entries);
    solver.stats += search.stats();
    entries
}

/// The entry that each row picks from its list. Unless it `may_refine`, one that the abstraction
/// has forgotten counts as varying.
fn read(exploration: &Exploration, may_refine: bool) -> Attempt<Entries> {
    let Exploration { query, graph, fuel, termination: Termination::Complete, .. } = *exploration
    else {
        return Err(Stop::Exhausted);
    };
    let (mut entries, mut stepper) = (Entries::new(), Stepper::new(query, Mode::Lazy));
    for node in graph.nodes() {
        let Some((situation, _)) = decision_at(exploration, &mut stepper, node) else { continue };
        let mut entry = entries.remove(&situation);
        let mut readings = Readings::new(&mut stepper.machine, fuel, |it| decided(it));
        while !matches!(entry, Some(RowEntry::Varies))
            && let Some(reading) = readings.next()
        {
            entry = Some(match (reading, entry) {
                (Err(stop @ Stop::Refine(_)), _) if may_refine => return Err(stop),
                (Err(Stop::Exhausted), _) => return Err(Stop::Exhausted),
                (Ok(Some(text)), None) => RowEntry::Always(text),
                (Ok(Some(text)), Some(RowEntry::Always(usual))) if text == usual => {
                    RowEntry::Always(text)
                }
                _ => RowEntry::Varies,
            });
        }
        entries.extend(entry.map(|entry| (situation, entry)));
    }
    Ok(entries)
}

fn decided(machine: &Machine) -> ControlFlow<Event, Option<String>> {
    Continue(match machine.decided(0) {
        Some(pile @ Value::Pile(_)) => Some(machine.describe(&pile)),
        // A face alone would not say which of two packs is meant, so the rule gives its position.
        Some(value) if !(value.holds_cards() && machine.has_backs()) => {
            Some(machine.settled(&value)?.to_string())
        }
        _ => None,
    })
}
