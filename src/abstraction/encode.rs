//! A state to bytes. Equal bytes mean equal futures.
//!
//! The order is: where the program stands, the live variables, the cards that they hold, the piles,
//! and then the pools that any of those draw from. Cards and pools are numbered as they are met.

use std::cell::RefCell;
use std::mem;
use std::sync::Arc;

use super::bytes::{self as token, Header, Variable};
use super::canonical::{Canonical, CanonicalUrn};
use super::learning::Abstraction;
use super::projection::{KEY_OF_ROWS, Projection, leading_known, pile_key};
use super::unordered::without_orders;
use crate::base::tuning::Mechanisms;
use crate::base::varint::Writer;
use crate::cards::table::{CardId, Pile, Side, Slot, Table};
use crate::compile::{Pc, Program};
use crate::machine::{List, State, Value};
use crate::symbolic::{Knowledge, Loss, Member, Pack};

/// Buffers that serve state after state.
#[derive(Default)]
pub(crate) struct Encoder {
    canonical: Canonical,
    /// Of each card that a variable holds.
    held: Vec<Knowledge>,
    /// Each with whether it reads a hidden side.
    variables: Vec<(Variable, bool)>,
    /// Those of the latest state, in the order that they will have once it is decoded.
    pub(crate) urns: Vec<u32>,
    riffles: Vec<u32>,
    /// The reductions that have left something out of a state so far.
    pub(crate) used: Mechanisms,
}

/// Pools are numbered in the order in which they are met. Draws mostly come from the latest.
fn number_among(met: &mut Vec<u32>, pool: u32) -> u32 {
    let known = met.iter().rposition(|&it| it == pool);
    known.unwrap_or_else(|| {
        met.push(pool);
        met.len() - 1
    }) as u32
}

impl Encoder {
    /// Adds a state to `bytes`.
    pub(crate) fn encode(
        &mut self,
        state: &State,
        program: &Program,
        abstraction: &Abstraction,
        bytes: &mut Vec<u8>,
    ) {
        let projection = abstraction.projection_at(state.outermost_pc());
        let without_orders = match &abstraction.bagging {
            Some(bagging) => bagging.apply(state, program, projection, &mut self.used),
            None if projection.unordered.is_empty() => None,
            None => without_orders(state, projection).inspect(|_| self.used |= Mechanisms::BAGS),
        };
        let (table, pack) = without_orders
            .as_ref()
            .map_or((&state.table, &state.pack), |(table, pack)| (table, pack));
        self.canonical.begin(pack);
        self.held.clear();
        self.urns.clear();
        self.riffles.clear();
        let (out, outermost) = (Writer(bytes), state.outermost_pc());
        let mut encoding = Encoding { out, pack, projection, outermost, scratch: self };
        encoding.header(state);
        state.live_values(program).for_each(|value| encoding.note(value));
        encoding.note_lazy_sizes();
        encoding.variables();
        encoding.held_cards();
        encoding.table(table);
        encoding.pools();
    }
}

struct Encoding<'a> {
    out: Writer<'a>,
    pack: &'a Pack,
    projection: &'a Projection,
    outermost: Pc,
    scratch: &'a mut Encoder,
}

impl Encoding<'_> {
    fn header(&mut self, state: &State) {
        self.out.size(state.callers.len());
        state.call_stack().for_each(|pc| self.out.number(pc));
        let (State { table, .. }, pack) = (state, self.pack);
        self.out.put(&Header {
            phase: state.phase,
            has_twins: pack.has_twins,
            laid: pack.laid,
            faces: pack.faces,
            numbered_piles: table.numbered.len(),
            own_piles: table.own.iter().map(|&(name, _)| name).collect(),
            deal: table.deal,
            stretches: pack.stretches.len(),
            facts: pack.facts.len(),
        });
    }

    /// Numbers the cards of a value, and keeps it until all the held cards are known.
    #[inline]
    fn note(&mut self, value: &Value) {
        match *value {
            Value::List(ref list) if list.holds_cards() && list.is_built() => {
                self.note_list(list, None)
            }
            Value::Walk(ref list, taken) if list.is_built() => self.note_list(list, Some(taken)),
            // Only what is left of a walk matters.
            Value::Walk(ref list, taken) if let Some(rest) = list.range_from(taken as usize) => {
                self.scratch.variables.push((Variable::Other(Value::Walk(rest, 0)), false))
            }
            _ if value.holds_cards() => self.note_renamed(value, None),
            _ => self.scratch.variables.push((Variable::Other(value.copied()), false)),
        }
    }

    /// Of a [row](List::is_a_row), each entry that the script seems to have gone past gets a
    /// forgotten card, so that a question about it asks for a refinement.
    fn note_list(&mut self, list: &List, taken: Option<u32>) {
        let (pack, entries) = (self.pack, list.underlying(taken.unwrap_or(0) as usize));
        let (first, size, is_a_walk) = (self.scratch.held.len(), entries.len(), taken.is_some());
        let is_next = |(entry, number): (&Value, usize)| {
            entry.card().is_some_and(|card| self.number(pack.resolve(card)) == number)
        };
        if size > 0 && entries.iter().zip(first..).all(is_next) {
            return self
                .scratch
                .variables
                .push((Variable::Cards { first, size, is_a_walk }, false));
        }
        self.scratch.variables.push((Variable::List { size, is_a_walk }, false));
        let mut passed = 0;
        if !is_a_walk
            && list.is_a_row(pack.laid)
            && let Some((pile, staying)) = self.projection.looks_back(KEY_OF_ROWS)
        {
            let cards = entries.iter().filter_map(Value::term).map(|it| pack.knowledge(it.card()));
            passed = leading_known(cards, !pack.riffles.is_empty()).saturating_sub(staying);
            let loss = Loss { pile, at: self.outermost };
            entries[..passed].iter().for_each(|entry| self.note_renamed(entry, Some(loss)));
        }
        entries[passed..].iter().for_each(|entry| self.note(entry));
    }

    fn note_renamed(&mut self, value: &Value, loss: Option<Loss>) {
        let mut has_a_hidden_side = false;
        let value = value.renamed(&mut |slot| {
            let slot = self.pack.follow(slot);
            has_a_hidden_side |= slot.side().is_hidden();
            let number = match loss {
                Some(loss) if !slot.side().is_hidden() => self.hold(Knowledge::Forgotten(loss)),
                _ => self.number(slot.card()),
            };
            Slot::new(CardId::new(number), slot.side())
        });
        self.scratch.variables.push((Variable::Other(value), has_a_hidden_side));
    }

    fn note_lazy_sizes(&mut self) {
        let Pack { stretches, facts, .. } = self.pack;
        for card in stretches.iter().flat_map(|it| [it.marker, it.specimen]) {
            self.note(&Value::Card(card));
        }
        for sum in stretches.iter().map(|it| &it.length).chain(facts) {
            self.note(&Value::Sum(Arc::new(sum.clone())));
        }
    }

    /// Of a card that a variable holds.
    #[inline]
    fn number(&mut self, card: CardId) -> usize {
        if self.scratch.canonical.held[card.index()] == 0 {
            let number = self.hold(self.pack.cards[card.index()]);
            self.scratch.canonical.held[card.index()] = number as u32 + 1;
        }
        self.scratch.canonical.held[card.index()] as usize - 1
    }

    #[inline]
    fn hold(&mut self, knowledge: Knowledge) -> usize {
        self.scratch.held.push(knowledge);
        self.scratch.held.len() - 1
    }

    fn variables(&mut self) {
        let Encoder { variables, canonical, held, .. } = &mut *self.scratch;
        for (mut variable, has_a_hidden_side) in variables.drain(..) {
            // A draw from an urn of like cards is written as one of them, whose side is known.
            if has_a_hidden_side && let Variable::Other(value) = &mut variable {
                *value = value.renamed(&mut |slot| {
                    let (_, found) =
                        canonical.reduce(held[slot.card().index()], self.pack, self.projection);
                    Slot::new(slot.card(), slot.side().given(found))
                });
            }
            self.out.put(&variable);
        }
    }

    /// The same is known of each card in a shuffled list, so such a run is written once.
    fn held_cards(&mut self) {
        let mut held = mem::take(&mut self.scratch.held);
        for same in held.chunk_by_mut(|one, other| one == other) {
            same.fill(self.scratch.canonical.reduce(same[0], self.pack, self.projection).0);
        }
        self.out.size(held.len());
        for same in held.chunk_by(PartialEq::eq) {
            self.knowledge(same[0], Side::DOWN);
            self.out.size(same.len());
        }
        self.scratch.held = held;
    }

    fn table(&mut self, table: &Table) {
        for (id, pile) in table.piles() {
            let key = pile_key(table, id);
            let (size, (top, bottom)) = (pile.len(), self.projection.ends(key, pile.len()));
            let passed = if top > 0 { self.passed_cards(pile, key).min(top) } else { 0 };
            self.out.put(&(size, passed, pile.width));
            if top + bottom > 0 && top < size {
                self.scratch.used |= Mechanisms::PILE_ENDS;
            }
            self.slots(pile.cards.range(passed..top).chain(pile.cards.range(size - bottom..)));
        }
    }

    /// How many cards at the top of a pile are forgotten because the script seems to have gone past
    /// them.
    #[inline]
    fn passed_cards(&mut self, pile: &Pile, key: u32) -> usize {
        let Some((_, staying)) =
            self.pack.has_pools().then(|| self.projection.looks_back(key)).flatten()
        else {
            return 0;
        };
        let Self { pack, projection, scratch, .. } = self;
        let canonical = RefCell::new(&mut scratch.canonical);
        let knowledge = |slot: &Slot| {
            canonical.borrow_mut().reduce(pack.cards[slot.card().index()], pack, projection).0
        };
        leading_known(pile.cards.iter().map(knowledge), !pack.riffles.is_empty())
            .saturating_sub(staying)
    }

    #[inline]
    fn slots<'s>(&mut self, slots: impl IntoIterator<Item = &'s Slot>) {
        slots.into_iter().for_each(|&slot| {
            // Most cards are known, and held by nothing.
            let card = slot.card().index();
            match self.projection.class_of(self.pack.cards[card]) {
                Some((class, home)) if self.scratch.canonical.held[card] == 0 => {
                    self.token(class, slot.side());
                    self.home(home);
                }
                _ => self.slot(slot),
            }
        });
    }

    #[inline(always)]
    fn home(&mut self, home: u32) {
        if self.projection.homes {
            self.out.number(home);
        }
    }

    #[inline(never)]
    fn slot(&mut self, slot: Slot) {
        let card = slot.card().index();
        let (knowledge, found) =
            self.scratch.canonical.reduce(self.pack.cards[card], self.pack, self.projection);
        let side = slot.side().given(found);
        match self.scratch.canonical.held[card] {
            // Which part of its pile it was forgotten from would only tell states apart.
            0 if let Knowledge::Forgotten(loss) = knowledge => {
                self.knowledge(Knowledge::Forgotten(loss.whole()), side)
            }
            0 => self.knowledge(knowledge, side),
            number => self.token(token::HELD, side).number(number - 1),
        }
    }

    #[inline]
    fn token(&mut self, token: u8, side: Side) -> Writer<'_> {
        self.out.byte(token << Side::BITS | side.bits());
        Writer(self.out.0)
    }

    /// The knowledge must have been reduced.
    #[inline(always)]
    fn knowledge(&mut self, mut knowledge: Knowledge, side: Side) {
        match &mut knowledge {
            Knowledge::Drawn { urn } => *urn = number_among(&mut self.scratch.urns, *urn),
            Knowledge::Riffled { riffle, .. } => {
                *riffle = number_among(&mut self.scratch.riffles, *riffle)
            }
            _ => {}
        }
        match knowledge {
            Knowledge::Seen { face, .. } if !face.is_playing() => {
                self.token(token::NUMBERED, side).put(&face.offset())
            }
            Knowledge::Seen { face, .. } => _ = self.token(face.code() as u8, side),
            Knowledge::Class { faces, .. } => _ = self.token(faces.first() as u8, side),
            Knowledge::Drawn { urn: 0 } => _ = self.token(token::DRAWN_FROM_FIRST, side),
            Knowledge::Riffled { riffle, place } => {
                self.token(token::RIFFLED, side).number(riffle);
                self.out.number(place);
            }
            other => self.token(token::OTHER, side).put(&other),
        }
        if let Knowledge::Seen { home, .. } | Knowledge::Class { home, .. } = knowledge {
            self.home(home);
        }
    }

    fn pools(&mut self) {
        let (mut urns, mut riffles) = (0, 0);
        loop {
            if let Some(&urn) = self.scratch.urns.get(urns) {
                self.urn(urn);
                urns += 1;
            } else if let Some(&riffle) = self.scratch.riffles.get(riffles) {
                let riffle = &self.pack.riffles[riffle as usize];
                self.out.put(&(
                    riffle.depth,
                    riffle.is_virtual,
                    riffle.upper.len(),
                    riffle.lower.len(),
                ));
                self.slots(riffle.upper.iter().chain(&riffle.lower));
                riffles += 1;
            } else {
                return;
            }
        }
    }

    fn urn(&mut self, urn: u32) {
        let CanonicalUrn { entries, depth, loss, .. } =
            self.scratch.canonical.urn(urn, self.pack, self.projection).clone();
        self.out.put(&(depth, loss, entries.len()));
        for index in entries {
            let entry = self.scratch.canonical.entries[index];
            match entry.member {
                Member::Card(card) => self.slot(Slot::new(card, entry.side)),
                Member::Anonymous(knowledge) => self.knowledge(knowledge, entry.side),
            }
            self.out.number(entry.count);
        }
    }
}
