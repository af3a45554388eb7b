//! `find`: the performer's own choices come from the plan.

use crate::cards::table::{Side, Slot};
use crate::compile::{Cards, Operand};
use crate::diagnostic::Code;
use crate::machine::event::{Event, Progress, done, stop};
use crate::machine::fault::{Fallible, fault};
use crate::machine::run::Machine;
use crate::machine::value::Value;
use crate::symbolic::{CaseSplit, Knowledge, PartialStack, Pick, Wanted};

impl Machine<'_> {
    pub(in crate::machine) fn find_entry(&mut self, list: Operand) -> Progress<Value> {
        self.in_time_to_find()?;
        let items = self.eval().items(self.read(list))?;
        let Some(&Pick::Entry(index)) = self.context.inquirer.plan.get(self.state.phase.finds)
        else {
            return stop(Event::Find(Wanted::Entry { ways: items.len() }.into()));
        };
        let found = items.get(index);
        self.state.phase.finds += 1;
        done(found)
    }

    pub(in crate::machine) fn find_stack(&mut self, cards: &Cards) -> Progress<()> {
        self.in_time_to_find()?;
        let (find, packet) = (self.state.phase.finds, ask!(self.eval().packet(cards)?));
        let members =
            self.state.table.slots(&packet).map_err(|obstacle| self.eval().obstacle(obstacle))?;
        let eval = self.eval();
        let views = ask!(eval.each_of(&members, |&slot| eval.card_view(slot))?);
        let Some(Pick::Stack(stack)) = self.context.inquirer.plan.get(find) else {
            return stop(Event::Find(Wanted::Stack(PartialStack::open(views)).into()));
        };

        // A card that a variable holds keeps its identity, so it needs its place now.
        let held = self.eval().held_cards();
        if let Some(member) = (0..members.len()).find(|&member| {
            held.contains(members[member].card().index()) && !stack.is_placed(member)
        }) {
            return stop(Event::CaseSplit(CaseSplit::placing(member, find, stack).into()));
        }

        let common_side = views
            .iter()
            .all(|view| view.face_up == views[0].face_up)
            .then(|| Side::known(views.first().is_some_and(|view| view.face_up)));
        let mut spare = (0..members.len()).filter(|&member| !stack.is_placed(member));
        let slot_for = |place: usize| {
            let Some(member) = stack.member_at(place) else {
                let card = members[spare.next()?].card();
                self.state.pack.cards[card.index()] =
                    Knowledge::Open { find: find as u32, place: place as u32 };
                return Some(Slot::new(card, common_side.unwrap_or(Side::HIDDEN)));
            };
            Some(Slot::new(members[member].card(), Side::known(views[member].face_up)))
        };
        let stacked: Vec<Slot> = (0..members.len()).filter_map(slot_for).collect();
        self.state.phase.finds += 1;
        done(
            self.on_table(|table| {
                table.rearrange(&packet, |slots| slots.copy_from_slice(&stacked))
            })?,
        )
    }

    fn in_time_to_find(&self) -> Fallible<()> {
        if self.state.phase.has_chosen {
            let help = "the performer decides in advance: move the `find` before every \
                        `choose`, `either`, shuffle and free cut";
            return Err(fault(Code::LateFind, "this `find` comes after a free choice", help));
        }
        Ok(())
    }
}
