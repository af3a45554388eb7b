//! What a driver may read of a machine that has stopped.

use std::ops::ControlFlow::{self, Break, Continue};

use super::counting::nth_cutting;
use super::evaluate::Intent;
use super::event::{Eval, Event, done};
use super::rule::Situation;
use super::run::Machine;
use super::value::Value;
use crate::cards::table::{PileId, Place, Slot, Table};
use crate::cards::{CardView, PileView, TableView};
use crate::compile::{Cards, Instruction, Move, Operand, Purpose};
use crate::outcome::{Round, Shown};
use crate::symbolic::{CaseSplit, Pick, Plain, Question};
use crate::syntax::tree::Pickup;

/// The answer, or what stands in its way.
fn or_event<T>(evaluated: Eval<T>) -> ControlFlow<Event, T> {
    evaluated.map_or_else(|fault| Break(fault.into()), |lookup| lookup.map_break(Event::from))
}

fn if_known<T>(evaluated: Eval<T>) -> Option<T> {
    evaluated.ok()?.continue_value()
}

impl<'a> Machine<'a> {
    pub(crate) fn instruction(&self) -> &'a Instruction {
        self.program().instruction(self.state.pc)
    }

    pub(crate) fn table(&self) -> &Table {
        &self.state.table
    }

    /// How many cards the last `deck` statement laid.
    pub(crate) fn laid(&self) -> usize {
        self.state.pack.laid
    }

    /// Whether some of those cards have a back of their own.
    pub(crate) fn has_backs(&self) -> bool {
        !self.eval().printings().is_empty()
    }

    pub(crate) fn pile_name(&self, pile: PileId) -> String {
        self.eval().pile_name(pile)
    }

    /// A value with every face looked at, or the event that looking leads to.
    pub(crate) fn settled(&self, value: &Value) -> ControlFlow<Event, Plain> {
        or_event(self.eval().plain(value))
    }

    /// The same, for telling values apart. Without twins, each open place of a sought stack has a
    /// face of its own, whichever that is, so it stands for that face.
    pub(crate) fn told_apart(&self, value: &Value) -> ControlFlow<Event, Plain> {
        or_event(self.distinguished(value))
    }

    fn distinguished(&self, value: &Value) -> Eval<Plain> {
        let (eval, pack, plan) = (self.eval(), &self.state.pack, &*self.context.inquirer.plan);
        if value.is_list() && !plan.is_empty() {
            let entries =
                eval.each_of(eval.items(value)?.bounded()?.iter(), |it| self.distinguished(&it))?;
            return done(Plain::List(ask!(entries).into()));
        }
        Ok(match (eval.plain(value)?, value.card().and_then(|card| pack.sought_place(card))) {
            // Places of two searches could turn out to have one face.
            (Break(Question::CaseSplit(_)), Some((find, place)))
                if !pack.has_twins
                    && plan.iter().filter(|it| matches!(it, Pick::Stack(_))).count() == 1 =>
            {
                Continue(Plain::OpenPlace(find, place))
            }
            // An open place could turn out to have this face.
            (Continue(Plain::Face(face)), None)
                if let Some(split) = CaseSplit::placing_face(face, plan) =>
            {
                Break(split.into())
            }
            (settled, _) => settled,
        })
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

    /// What the performer knows at the `decide` that the machine stands at, if it is all settled.
    pub(crate) fn situation(&self) -> Option<Situation> {
        let Instruction::Decide(decision) = self.instruction() else { return None };
        if_known(self.eval().situation(decision))
    }

    /// What one way of that `decide` takes.
    pub(crate) fn decided(&self, way: usize) -> Option<Value> {
        let Instruction::Decide(decision) = self.instruction() else { return None };
        self.entry(self.read(decision.list), self.context.rule.index(&self.situation()?, way))
    }

    pub(crate) fn are_equal(&self, left: &Value, right: &Value) -> ControlFlow<Event, bool> {
        or_event(self.eval().equal(left, right))
    }

    pub(crate) fn cards_of(&self, pile: &Value) -> Option<Value> {
        if_known(self.eval().kept(pile))
    }

    /// An entry of a list, such as the one that a `choose` offers.
    pub(crate) fn entry(&self, list: &Value, index: usize) -> Option<Value> {
        self.eval()
            .items(list)
            .ok()
            .filter(|items| index < items.len())
            .map(|items| items.get(index))
    }

    /// As text, and a pile by its name.
    pub(crate) fn describe(&self, value: &Value) -> String {
        match *value {
            Value::Pile(pile) => self.pile_name(pile),
            _ => if_known(self.eval().plain(value))
                .map_or_else(|| "…".to_owned(), |it| it.to_string()),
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
        self.card_views(self.places(cards).filter_map(|place| self.state.table.slot(place)))
    }

    /// Where those cards lie.
    pub(crate) fn places(&self, cards: &Cards) -> impl Iterator<Item = Place> {
        if_known(self.eval().places(cards, Intent::Look)).into_iter().flatten()
    }

    /// The cards that the shuffle or riffle at hand is about to mix, and whether each may move.
    pub(crate) fn about_to_mix(&self) -> Option<(Vec<CardView>, Vec<bool>)> {
        let Instruction::Move(action) = self.instruction() else { return None };
        let whole = |pile: Operand| self.handled(&Cards { list: pile, positions: None });
        let (cards, kept) = match **action {
            Move::Riffle(pile) => (whole(pile), &[][..]),
            Move::RiffleInto { from, into } => ([whole(from), whole(into)].concat(), &[][..]),
            Move::Shuffle { ref cards, ref keeping } => (
                self.card_views(
                    self.state.table.slots(&if_known(self.eval().packet(cards))?).ok()?,
                ),
                &keeping[..],
            ),
            _ => return None,
        };
        let is_loose = self.eval().loose_places(cards.len(), kept, &Value::Nothing).ok()?;
        Some((cards, is_loose))
    }

    /// The piles that a `deal … to` is about to deal onto.
    pub(crate) fn dealt_onto(&self, written: &[Operand]) -> Vec<PileId> {
        self.eval().destinations(written).unwrap_or_default().into_vec()
    }

    /// The sizes of the packets in one way of the `cut … into N piles` at hand.
    pub(crate) fn packets_cut(&self, way: u64) -> Option<Vec<usize>> {
        let Instruction::Move(action) = self.instruction() else { return None };
        let Move::CutPiles { pile, piles } = **action else { return None };
        let cards = self.eval().items(self.read(pile)).ok()?.len();
        nth_cutting(cards, self.read(piles).as_count().ok()?, way)
    }

    /// The order in which a `pickup` is about to gather, if the statement says.
    pub(crate) fn gathering_order(&self, how: &Pickup<Operand>) -> Option<Vec<usize>> {
        Some(self.eval().order_of_pickup(how).ok()??.into_vec())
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

    fn card_views(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<CardView> {
        slots.into_iter().filter_map(|slot| if_known(self.eval().card_view(slot))).collect()
    }

    pub(super) fn shown(&self, value: Option<Operand>) -> Eval<Shown> {
        let Some(value) = value.map(|value| self.read(value)) else {
            return done(Shown::Table(self.view()));
        };
        if let Value::Pile(pile) = *value {
            return self
                .eval()
                .pile(pile)
                .and_then(|_| done(Shown::Pile(self.pile_view(&self.state.table, pile))));
        }
        let text = ask!(self.eval().plain(value)?).to_string();
        let entries = || self.eval().items(value).into_iter().flat_map(|items| items.iter());
        let pile = |entry: Value| Some(self.pile_view(&self.state.table, entry.pile().ok()?));
        let card = |entry: Value| {
            let (_, slot) =
                self.eval().locate_card(entry.card()?, Intent::Look).continue_value()?;
            if_known(self.eval().card_view(slot))
        };
        done(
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
            for around in self.program().loops_around(frame.pc) {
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

    pub(crate) fn aside_under_way(&self) -> Option<Purpose> {
        let (depth, start) = self.aside?;
        let Instruction::Aside { purpose, target } = *self.program().instruction(start) else {
            return None;
        };
        (start..target).contains(&self.state.frames().nth(depth)?.pc).then_some(purpose)
    }

    /// Jumps past the aside that is under way.
    pub(crate) fn abandon_aside(&mut self) {
        let ((depth, start), program) = (self.aside.expect("one is under way"), self.program());
        let base = self.state.frames().nth(depth).expect("its routine is under way").base;
        self.state.callers.truncate(depth);
        self.state.top = base + program.routine(program.site(start).routine).registers as usize;
        (self.state.pc, self.state.base) = (program.instruction(start).successors(start)[0], base);
    }
}
