//! `find`: the performer's own choices come from the plan.

use crate::cards::CardView;
use crate::cards::table::{CardId, Side, Slot};
use crate::compile::{Cards, Operand};
use crate::diagnostic::Code;
use crate::machine::fault::fault;
use crate::machine::{CaseSplit, Event, Interrupt, Machine, PartialStack, Pick, Value, Wanted};

impl Machine<'_> {
    pub(in crate::machine) fn find_entry(&mut self, list: Operand) -> Result<Value, Interrupt> {
        self.in_time_to_find()?;
        let items = self.items(self.read(list))?;
        let Some(&Pick::Entry(index)) = self.plan.get(self.state.finds) else {
            return Err(Event::Find(Wanted::Entry { ways: items.len() }.into()).into());
        };
        let found = items.get(index);
        self.state.finds += 1;
        Ok(found)
    }

    pub(in crate::machine) fn find_stack(&mut self, cards: &Cards) -> Result<(), Interrupt> {
        self.in_time_to_find()?;
        let (find, packet) = (self.state.finds, self.packet(cards)?);
        let members =
            self.state.table.slots(&packet).map_err(|obstacle| self.obstacle(obstacle))?;
        let views = members
            .iter()
            .map(|&slot| self.card_view(slot))
            .collect::<Result<Vec<CardView>, _>>()?;
        let Some(Pick::Stack(stack)) = self.plan.get(find) else {
            return Err(Event::Find(Wanted::Stack(PartialStack::open(views)).into()).into());
        };

        // A card that a variable holds keeps its identity, so it needs its place now.
        let held = self.held_cards();
        if let Some(member) = (0..members.len()).find(|&member| {
            held.contains(members[member].card().index()) && !stack.is_placed(member)
        }) {
            return Err(Event::CaseSplit(CaseSplit::placing(member, find, stack).into()).into());
        }

        let common_side = views
            .iter()
            .all(|view| view.face_up == views[0].face_up)
            .then(|| Side::known(views.first().is_some_and(|view| view.face_up)));
        let mut spare = (0..members.len())
            .filter(|&member| !stack.is_placed(member))
            .map(|member| members[member].card());
        let pack = &mut self.state.pack;
        let mut card_for = |place: usize| match stack.member_at(place) {
            Some(member) => {
                Some(Slot::new(members[member].card(), Side::known(views[member].face_up)))
            }
            None => spare
                .next()
                .map(|card| pack.leave_open(card, find, place))
                .map(|card| Slot::new(card, common_side.unwrap_or(Side::HIDDEN))),
        };
        let stacked: Vec<Slot> = (0..members.len()).filter_map(&mut card_for).collect();
        self.state.finds += 1;
        self.on_table(|table| table.rearrange(&packet, |slots| slots.copy_from_slice(&stacked)))
    }

    fn in_time_to_find(&self) -> Result<(), Interrupt> {
        if self.state.has_chosen {
            let help = "the performer decides in advance: move the `find` before every `choose`, `either`, shuffle and free cut";
            return Err(fault(Code::LateFind, "this `find` comes after a free choice", help));
        }
        Ok(())
    }

    /// How many cards in the variables are places of a sought stack about which nothing is decided.
    pub(crate) fn open_places_held(&self) -> usize {
        let is_open = |(find, place): (usize, usize)| matches!(&self.plan[find], Pick::Stack(stack) if stack.is_open(place));
        self.held_cards()
            .ones()
            .filter_map(|card| self.state.pack.sought_place(CardId::new(card)))
            .filter(|&place| is_open(place))
            .count()
    }
}
