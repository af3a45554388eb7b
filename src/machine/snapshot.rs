//! The cards as one program has left them, for another program to go on from.

use super::run::Machine;
use super::state::State;
use super::value::{List, Value};
use crate::cards::Printing;
use crate::cards::table::{Pile, PileId};
use crate::compile::{Pc, Register};

/// Of a plain performance. A program numbers its piles as it likes, so they go by their names.
#[derive(Debug)]
pub(crate) struct Snapshot {
    /// Without registers or calls.
    state: State,
    /// The cards by their homes, if any has a back of its own.
    printings: Vec<Printing>,
    pub(crate) named_piles: Vec<String>,
    pub(crate) own_piles: Vec<String>,
}

impl Snapshot {
    pub(crate) fn has_cards_in_own_piles(&self) -> bool {
        self.state.table.own.iter().any(|(_, pile)| pile.len() > 0)
    }
}

impl Machine<'_> {
    pub(crate) fn snapshot(&self) -> Snapshot {
        let State { ref table, ref pack, finds, has_chosen, is_past_odds, .. } = self.state;
        let (table, mut pack) = (table.clone(), pack.clone());
        // That table belongs to this program, and a plain performance needs only its backs.
        pack.faces = None;
        let state = State { table, pack, finds, has_chosen, is_past_odds, ..State::default() };
        let program = self.program();
        Snapshot {
            state,
            printings: self.eval().printings().to_vec(),
            named_piles: program.named_piles.clone(),
            own_piles: program.own_piles.clone(),
        }
    }

    /// Makes a new machine stand at `pc` of the script's body, with those cards and variables. Its
    /// program must have every pile that the snapshot has.
    pub(crate) fn restore(&mut self, from: &Snapshot, pc: Pc, variables: &[(Register, Value)]) {
        // A constant that fails comes before everything else.
        if self.context.executable.failing.is_some() {
            return;
        }
        let program = self.program();
        let named = renumbering(&from.named_piles, &program.named_piles);
        let own = renumbering(&from.own_piles, &program.own_piles);
        let mut state = State { pc, ..from.state.clone() };
        if !from.printings.is_empty() {
            state.pack.faces = Some(self.context.table_of_faces(&from.printings));
        }
        let table = &mut state.table;
        let empty = vec![Pile::default(); program.named_piles.len()];
        for (pile, &index) in std::mem::replace(&mut table.named, empty).into_iter().zip(&named) {
            table.named[index as usize] = pile;
        }
        table.own.iter_mut().for_each(|(name, _)| *name = own[*name as usize]);
        table.deal.iter_mut().for_each(|deal| deal.source = renumbered(deal.source, &named));
        state.make_room(self.state.top as Register);
        for (register, value) in variables {
            state.registers[*register as usize] = with_piles_renumbered(value, &named);
        }
        self.state = state;
    }
}

/// For each of the old names, its index among the new.
fn renumbering(old: &[String], new: &[String]) -> Vec<u32> {
    let index = |name| new.iter().position(|it| it == name).expect("no pile is dropped") as u32;
    old.iter().map(index).collect()
}

fn renumbered(pile: PileId, named: &[u32]) -> PileId {
    if let PileId::Named(index) = pile { PileId::Named(named[index as usize]) } else { pile }
}

/// `choose p in [left, right]` leaves a pile itself in a variable.
fn with_piles_renumbered(value: &Value, named: &[u32]) -> Value {
    match value {
        &Value::Pile(pile) => Value::Pile(renumbered(pile, named)),
        Value::List(list) if list.holds_piles() => {
            let entries = list.underlying(0).iter().map(|it| with_piles_renumbered(it, named));
            let list = List::of(entries).and_then(|stored| list.over(stored));
            Value::List(list.expect("the list is no larger than it was"))
        }
        other => other.clone(),
    }
}
