//! The cards as one program has left them, for another program to go on from.

use std::rc::Rc;

use super::run::Machine;
use super::state::State;
use super::value::Value;
use crate::cards::Printing;
use crate::cards::table::{Pile, PileId, Slot};
use crate::compile::{Pc, Register};
use crate::symbolic::Knowledge;

/// Of a plain performance. A program numbers its piles as it likes, so they go by their names.
#[derive(Debug)]
pub(crate) struct Snapshot {
    /// Without registers or calls, and without these three, which later snapshots may share.
    state: State,
    cards: Rc<[Knowledge]>,
    deck: Rc<[Slot]>,
    /// The cards by their homes, if any has a back of its own.
    printings: Rc<[Printing]>,
    pub(crate) named_piles: Vec<String>,
    pub(crate) own_piles: Vec<String>,
}

impl Snapshot {
    pub(crate) fn has_cards_in_own_piles(&self) -> bool {
        self.state.table.own.iter().any(|(_, pile)| pile.len() > 0)
    }
}

impl Machine<'_> {
    pub(crate) fn snapshot(&self, earlier: Option<&Snapshot>) -> Snapshot {
        let State { ref table, ref pack, phase, .. } = self.state;
        let (mut table, mut pack) = (table.clone(), pack.clone());
        let deck = Vec::from(std::mem::take(&mut table.named[0].cards));
        let cards = std::mem::take(&mut pack.cards);
        // An attribute belongs to one program, and a plain performance needs only the backs.
        pack.faces = None;
        let state = State { table, pack, phase, ..State::default() };
        let program = self.program();
        Snapshot {
            state,
            cards: shared(&cards, earlier.map(|it| &it.cards)),
            deck: shared(&deck, earlier.map(|it| &it.deck)),
            printings: shared(self.eval().printings(), earlier.map(|it| &it.printings)),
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
        state.pack.cards = from.cards.to_vec();
        state.table.named[0].cards = from.deck.to_vec().into();
        if !from.printings.is_empty() {
            state.pack.faces = self.context.attribute_of_faces(&from.printings);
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
            // `choose p in [left, right]` leaves a pile itself in a variable.
            state.registers[*register as usize] = value.with_parts(Value::holds_piles, |pile| {
                pile.pile().map_or(Value::Nothing, |pile| Value::Pile(renumbered(pile, &named)))
            });
        }
        self.state = state;
    }
}

fn shared<T: Clone + PartialEq>(now: &[T], earlier: Option<&Rc<[T]>>) -> Rc<[T]> {
    earlier.filter(|earlier| earlier[..] == *now).map_or_else(|| now.into(), Rc::clone)
}

/// For each of the old names, its index among the new.
fn renumbering(old: &[String], new: &[String]) -> Vec<u32> {
    let index = |name| new.iter().position(|it| it == name).expect("no pile is dropped") as u32;
    old.iter().map(index).collect()
}

fn renumbered(pile: PileId, named: &[u32]) -> PileId {
    if let PileId::Named(index) = pile { PileId::Named(named[index as usize]) } else { pile }
}
