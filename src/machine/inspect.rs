//! What a driver may read of a machine that has stopped.

use super::evaluate::Intent;
use super::{CaseSplit, Event, Interrupt, Machine, Plain, Value};
use crate::cards::table::{PileId, Slot, Table};
use crate::cards::{CardView, PileView, TableView};
use crate::compile::{Cards, Feature, Instruction, Operand, Purpose};
use crate::outcome::{Round, Shown};
use crate::syntax::tree::Pickup;

impl<'a> Machine<'a> {
    pub(crate) fn instruction(&self) -> &'a Instruction {
        self.program.instruction(self.state.pc)
    }

    /// That one, and those that are written after it.
    pub(crate) fn instructions_ahead(&self) -> &'a [Instruction] {
        &self.program.code[self.state.pc as usize..]
    }

    pub(crate) fn table(&self) -> &Table {
        &self.state.table
    }

    /// How many cards the last `deck` statement laid.
    pub(crate) fn laid(&self) -> usize {
        self.state.pack.laid()
    }

    pub(crate) fn pile_name(&self, pile: PileId) -> String {
        match pile {
            PileId::Named(index) => self.program.named_piles[index as usize].clone(),
            PileId::Numbered(number) => format!("pile[{number}]"),
            PileId::Own(index) => {
                let own = self.state.table.own.get(index as usize);
                own.map_or_else(
                    || "pile".to_owned(),
                    |&(name, _)| self.program.own_piles[name as usize].clone(),
                )
            }
        }
    }

    /// A value with every face looked at, or the event that looking leads to.
    pub(crate) fn settled(&self, value: &Value) -> Result<Plain, Event> {
        self.plain(value).map_err(|interrupt| *interrupt)
    }

    /// The same, for telling values apart. Without twins, each open place of a sought stack has a face of its own,
    /// whichever that is, so it stands for that face.
    pub(crate) fn told_apart(&self, value: &Value) -> Result<Plain, Event> {
        let pack = &self.state.pack;
        let open_place = match *value {
            Value::List(_) | Value::Pile(_) if !self.plan.is_empty() => {
                let entries = self
                    .items(value)
                    .and_then(|items| items.bounded())
                    .map_err(|interrupt| *interrupt)?
                    .iter();
                return entries
                    .map(|entry| self.told_apart(&entry))
                    .collect::<Result<_, _>>()
                    .map(Plain::List);
            }
            Value::Card(card) => pack.sought_place(card),
            _ => None,
        };
        match (self.settled(value), open_place) {
            (Err(Event::CaseSplit(_)), Some((find, place))) if !pack.has_twins() => {
                Ok(Plain::OpenPlace(find, place))
            }
            // An open place could turn out to have this face.
            (Ok(Plain::Face(face)), None)
                if let Some(split) = CaseSplit::placing_face(face, self.plan) =>
            {
                Err(Event::CaseSplit(split.into()))
            }
            (settled, _) => settled,
        }
    }

    /// The target and the clues of the `deduce` that the machine stands at.
    pub(crate) fn deduced_values(&self) -> impl Iterator<Item = &Value> {
        let values = if let Instruction::Deduce { values, .. } = self.instruction() {
            &values[..]
        } else {
            &[]
        };
        values.iter().map(|&value| self.read(value))
    }

    pub(crate) fn are_equal(&self, left: &Value, right: &Value) -> Result<bool, Event> {
        self.equal(left, right).map_err(|interrupt| *interrupt)
    }

    pub(crate) fn feature(&self, feature: Feature, of: &Value) -> Option<Value> {
        self.look(feature, of).ok()
    }

    pub(crate) fn cards_of(&self, pile: &Value) -> Option<Value> {
        self.kept(pile).ok()
    }

    /// An entry of a list, such as the one that a `choose` offers.
    pub(crate) fn entry(&self, list: &Value, index: usize) -> Option<Value> {
        self.items(list).ok().filter(|items| index < items.len()).map(|items| items.get(index))
    }

    /// As text, and a pile by its name.
    pub(crate) fn describe(&self, value: &Value) -> String {
        match *value {
            Value::Pile(pile) => self.pile_name(pile),
            _ => self.plain(value).map_or_else(|_| "…".to_owned(), |plain| plain.to_string()),
        }
    }

    /// The same, with only the start of a long list.
    pub(crate) fn summary(&self, value: &Value) -> String {
        const LONG: usize = 200;
        match value {
            Value::List(list) if list.entries() > LONG => {
                let start: Vec<String> =
                    (0..list.len().min(3)).map(|index| self.summary(&list.get(index))).collect();
                format!("[{}, …] ({} entries)", start.join(", "), list.len())
            }
            short => self.describe(short),
        }
    }

    /// The `home` of each card of the table that a value holds.
    pub(crate) fn homes_in(&self, value: &Value) -> Vec<usize> {
        let mut homes = Vec::new();
        value.each_card(&mut |card| homes.extend(self.state.pack.known_home(card)));
        homes
    }

    /// The cards that a move is about to handle.
    pub(crate) fn handled(&self, cards: &Cards) -> Vec<CardView> {
        let places = self.places(cards, Intent::Look).unwrap_or_default();
        self.card_views(places.into_iter().filter_map(|place| self.state.table.slot(place)))
    }

    /// Where those cards lie in their piles.
    pub(crate) fn handled_indexes(&self, cards: &Cards) -> Vec<usize> {
        self.places(cards, Intent::Look)
            .unwrap_or_default()
            .iter()
            .map(|place| place.index)
            .collect()
    }

    /// The piles that a `deal … to` is about to deal onto.
    pub(crate) fn dealt_onto(&self, written: &[Operand]) -> Vec<PileId> {
        self.destinations(written).unwrap_or_default().into_vec()
    }

    /// The order in which a `pickup` is about to gather, if the statement says.
    pub(crate) fn gathering_order(&self, how: &Pickup<Operand>) -> Option<Vec<usize>> {
        Some(self.order_of_pickup(how).ok()??.into_vec())
    }

    /// The cards of the shuffle or riffle that has just been done.
    pub(crate) fn mixed_cards(&self) -> Vec<CardView> {
        self.card_views(self.state.table.slots(&self.last_mixed).unwrap_or_default())
    }

    pub(crate) fn view(&self) -> TableView {
        self.view_of(&self.state.table)
    }

    /// A picture of a table that holds this machine's cards.
    pub(crate) fn view_of(&self, table: &Table) -> TableView {
        let is_shown = |id: PileId, size: usize| {
            size > 0 || id == PileId::DECK || matches!(id, PileId::Numbered(_))
        };
        let mut piles: Vec<PileView> = Vec::new();
        for (id, _) in table.piles().filter(|&(id, pile)| is_shown(id, pile.len())) {
            let mut view = self.pile_view(table, id);
            if let PileId::Own(depth) = id
                && piles.iter().any(|other| other.name == view.name)
            {
                view.name = format!("{} ({})", view.name, depth + 1);
            }
            piles.push(view);
        }
        TableView { piles }
    }

    pub(crate) fn pile_view(&self, table: &Table, id: PileId) -> PileView {
        let pile = table.pile(id).ok();
        PileView {
            name: self.pile_name(id),
            number: if let PileId::Numbered(number) = id { Some(number as usize) } else { None },
            cards: self.card_views(pile.into_iter().flat_map(|pile| pile.cards.iter().copied())),
            width: pile.and_then(|pile| pile.width).map(usize::from),
        }
    }

    pub(super) fn card_views(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<CardView> {
        slots.into_iter().filter_map(|slot| self.card_view(slot).ok()).collect()
    }

    pub(super) fn card_view(&self, slot: Slot) -> Result<CardView, Interrupt> {
        Ok(CardView {
            home: self.home(slot.card())?,
            face: self.face(slot.card())?,
            face_up: self.is_face_up(slot)?,
        })
    }

    pub(super) fn shown(&self, value: Option<Operand>) -> Result<Shown, Interrupt> {
        let Some(value) = value.map(|value| self.read(value)) else {
            return Ok(Shown::Table(self.view()));
        };
        if let Value::Pile(pile) = *value {
            return self.pile(pile).map(|_| Shown::Pile(self.pile_view(&self.state.table, pile)));
        }
        let text = self.plain(value)?.to_string();
        let entries = || self.items(value).into_iter().flat_map(|items| items.iter());
        let pile = |entry: Value| Some(self.pile_view(&self.state.table, entry.pile().ok()?));
        let card = |entry: Value| match entry {
            Value::Card(card) => self.card_view(self.locate_card(card, Intent::Look).ok()?.1).ok(),
            _ => None,
        };
        Ok(
            match (
                entries().map(pile).collect::<Option<Vec<_>>>(),
                entries().map(card).collect::<Option<Vec<_>>>(),
            ) {
                (Some(piles), _) if !piles.is_empty() => Shown::Table(TableView { piles }),
                (_, Some(cards)) if !cards.is_empty() => {
                    Shown::Pile(PileView { name: String::new(), number: None, cards, width: None })
                }
                _ => Shown::Value(text),
            },
        )
    }

    /// The loops under way, the outermost first.
    pub(crate) fn rounds(&self) -> Vec<Round> {
        let mut rounds = Vec::new();
        for frame in self.state.frames().rev() {
            for around in self.program.loops_around(frame.pc) {
                let number = match self.state.registers[frame.base + around.counter as usize] {
                    Value::Walk(_, taken) => taken.into(),
                    Value::Number(begun) => begun as u64,
                    _ => 0,
                };
                rounds.extend((number > 0).then_some(Round { span: around.span, number }));
            }
        }
        rounds.reverse();
        rounds
    }

    /// The value of a variable of the outermost routine, if it has been given one.
    pub(crate) fn outermost_variable(&self, register: u32) -> Option<&Value> {
        self.state
            .registers
            .get(register as usize)
            .filter(|value| !matches!(value, Value::Nothing | Value::Walk(..)))
    }

    /// Jumps past the aside that is under way, if there is one and its purpose allows. Gives whether it did.
    pub(crate) fn abandon_aside(&mut self, may: impl Fn(Purpose) -> bool) -> bool {
        let Some((depth, start)) = self.aside else { return false };
        let (&Instruction::Aside { purpose, target }, Some(frame)) =
            (self.program.instruction(start), self.state.frames().nth(depth))
        else {
            return false;
        };
        let is_abandoned = (start..target).contains(&frame.pc) && may(purpose);
        if is_abandoned {
            let size = self.program.routine(self.program.site(start).routine).registers as usize;
            self.state.callers.truncate(depth);
            self.state.top = frame.base + size;
            (self.state.pc, self.state.base) = (target, frame.base);
        }
        is_abandoned
    }
}
