//! A rule in the script's own words.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Continue};

use itertools::Itertools;

use crate::base::fuel::Fuel;
use crate::compile::{Instruction, Pc};
use crate::machine::{Event, Machine, Mode, Otherwise, Situation, Value};
use crate::outcome::{ChoiceKind, Column, Prospect, RuleRow, RuleTable};
use crate::perform::choice_name;
use crate::prove::explore::{Exploration, Search, Termination, readings};
use crate::prove::game::{decision_at, prospects};
use crate::prove::portfolio::Solver;
use crate::prove::query::{Attempt, Goal, Query, Stop};
use crate::prove::stacks::completed;

/// What each row's position stands for, or `None` if that varies.
type Entries = BTreeMap<Situation, Option<String>>;
type Prospects = BTreeMap<Situation, Prospect>;

/// One for each `decide` that a performance reaches, in the script's order.
pub(super) fn rule_tables(query: Query, solver: &mut Solver, fuel: &Fuel) -> Vec<RuleTable> {
    if query.rule.rows.is_empty() {
        return Vec::new();
    }
    let (entries, mut prospects) =
        explained(Query { plan: &completed(query.plan), ..query }, solver, fuel);
    let is_for_an_average = query.outline.best.is_some_and(|it| query.kind_of(it).is_average());
    let (mut tables, rows) = (Vec::new(), query.rule.rows.iter());
    for (words, rows) in rows.into_group_map_by(|(it, _)| clues_of(it.decide, query)) {
        let values = rows.iter().map(|(it, _)| &it.clues[..]).collect_vec();
        let (clues, values) = Column::index(words.into_iter(), &values);
        let mut row = |((situation, index), values)| RuleRow {
            values,
            position: index + 1,
            entry: entries.get(situation).cloned().flatten(),
            prospect: prospects.remove(situation),
        };
        for (pc, rows) in &rows.into_iter().zip(values).chunk_by(|((it, _), _)| it.decide) {
            let (span, clues) = (query.outline.statement_of(pc), clues.clone());
            let name = choice_name(ChoiceKind::Decide, pc, query.script);
            let rows = rows.map(&mut row).collect();
            tables.push((pc, RuleTable { span, name, clues, rows, is_for_an_average }));
        }
    }
    tables.sort_by_key(|(pc, table)| (table.span, *pc));
    tables.into_iter().map(|(_, table)| table).collect()
}

fn clues_of<'a>(decide: Pc, query: Query<'a>) -> Vec<&'a str> {
    let Instruction::Decide(decision) = query.program().instruction(decide) else {
        unreachable!("a rule's rows are of `decide` statements")
    };
    decision.words.iter().map(|&words| query.script.sources().text(words)).collect()
}

/// Searches under the rule, with a stop at each decision. Where that has forgotten the cards that
/// are decided on, it gets a little work in which to remember them. If the exact search can't get
/// through the routine, the rule is told by its positions alone.
fn explained(query: Query, solver: &mut Solver, fuel: &Fuel) -> (Entries, Prospects) {
    let query = Query { rule: &query.rule.with(Otherwise::Fork), goal: Goal::Verdict, ..query };
    let (mut search, explaining) =
        (Search::new(query, solver.abstraction.clone()), query.tuning.explaining);
    let allowance = explaining + fuel.spent() / 2;
    let entries = fuel.within(allowance, |fuel| search.finish(fuel, |it| read(it, false))).ok();
    let prospects = entries
        .as_ref()
        .and_then(|_| fuel.within(allowance, |fuel| search.finish(fuel, prospects)).ok());
    let mut entries = entries.unwrap_or_default();
    if entries.values().any(Option::is_none) {
        let refined = fuel.within(explaining / 2, |fuel| search.finish(fuel, |it| read(it, true)));
        entries = refined.unwrap_or(entries);
    }
    solver.stats += search.stats();
    (entries, prospects.unwrap_or_default())
}

/// The entry that each row picks from its list. Unless it `may_refine`, one that the abstraction
/// has forgotten counts as varying.
fn read(exploration: &Exploration, may_refine: bool) -> Attempt<Entries> {
    let Exploration { query, graph, fuel, termination: Termination::Complete, .. } = *exploration
    else {
        return Err(Stop::Exhausted);
    };
    let (mut entries, mut machine) = (Entries::new(), query.machine(Mode::Lazy));
    for node in graph.nodes() {
        let Some((situation, _)) = decision_at(exploration, &mut machine, node) else { continue };
        if entries.get(&situation) == Some(&None) {
            continue;
        }
        for reading in readings(&mut machine, fuel, |it| decided(it)) {
            let text = match reading {
                Err(stop @ Stop::Refine(_)) if may_refine => return Err(stop),
                Err(Stop::Exhausted) => return Err(Stop::Exhausted),
                other => other.ok().flatten(),
            };
            let usual = entries.entry(situation.clone()).or_insert_with(|| text.clone());
            if text.is_none() || *usual != text {
                *usual = None;
                break;
            }
        }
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
