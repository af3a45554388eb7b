//! A plan in the script's own words.

use itertools::Itertools;

use crate::base::budget::Budget;
use crate::compile::{Instruction, Operand};
use crate::machine::{Event, Mode, Pick};
use crate::outcome::{ChoiceKind, Solution, SoughtStack};
use crate::perform::choice_name;
use crate::prove::query::Query;
use crate::prove::stacks::{arrangement, completed};

/// Runs the routine as far as its last `find`, before which there is no fork, to see what each
/// stood for.
pub(super) fn describe(query: Query) -> Solution {
    let (plan, complete, budget) = (query.plan, completed(query.plan), Budget::default());
    let mut machine = Query { plan: &complete, budget: &budget, ..query }.machine(Mode::Plain);
    let (mut solution, mut picks) = (Solution::default(), plan.iter().peekable());
    while let Some(&pick) = picks.peek() {
        let (pc, instruction) = (machine.state.pc, machine.instruction());
        match (machine.step(), instruction, pick) {
            (None, &Instruction::Find { to, .. }, _) => {
                let value = machine.describe(machine.read(Operand::Register(to)));
                solution.values.push((
                    unused(&choice_name(ChoiceKind::Choose, pc, query.script), &solution),
                    value,
                ));
                picks.next();
            }
            (None, Instruction::FindStack(_), Pick::Stack(stack)) => {
                let cards: Vec<_> = arrangement(stack)
                    .into_iter()
                    .map(|member| stack.members[member].printing())
                    .collect();
                let (name, free) = (
                    unused("stack", &solution),
                    (1..=cards.len()).filter(|place| stack.is_open(place - 1)).collect(),
                );
                solution.values.push((
                    name.clone(),
                    format!("[{}]", cards.iter().map(|card| card.as_entry()).join(", ")),
                ));
                solution.stacks.push(SoughtStack { name, cards, free });
                picks.next();
            }
            (Some(Event::Deduce(_)), ..) => machine.pass(),
            (None | Some(Event::Odds(..) | Event::Reach(_) | Event::Round), ..) => {}
            _ => break,
        }
    }
    solution
}

/// The name, numbered if it is taken, since a `find` in a loop gives its name more than once.
fn unused(name: &str, solution: &Solution) -> String {
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
    names.find(|name| solution.values.iter().all(|(used, _)| used != name)).unwrap_or_default()
}
