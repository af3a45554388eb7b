//! Bytes back to a state, in the order in which they were encoded.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{iter, mem};

use itertools::Itertools;
use smallvec::SmallVec;

use super::bytes::{pile_from, tag, token};
use super::learning::Abstraction;
use super::projection::{Projection, key_of_place, pile_key};
use crate::base::varint::Reader;
use crate::cards::table::{CardId, Deal, Pile, PileId, Side, Slot, Table};
use crate::cards::{Colour, Face, Suit};
use crate::compile::{Pc, Program, Register};
use crate::machine::{Arrangement, Caller, List, Machine, Reward, State, Tally, Value};
use crate::symbolic::{
    AttributeId, Joint, Knowledge, Linear, Loss, Member, NO_HOME, Pack, Residue, Stretch, Sum,
    Term, UrnEntry,
};

/// Where each routine under way stands in an encoded state, the outermost first.
pub(crate) fn call_stack_in(bytes: &[u8]) -> impl Iterator<Item = Pc> {
    let mut input = Reader(bytes);
    (0..=input.size()).map(move |_| input.index())
}

impl Abstraction {
    /// Makes a machine stand at a state that was encoded with this abstraction.
    pub(crate) fn decode(&self, bytes: &[u8], machine: &mut Machine) {
        machine.resume(|state, program| {
            let mut input = Reader(bytes);
            state.read_call_stack(&mut input, program);
            state.read_header(&mut input);
            let (outermost, running) =
                (state.outermost_pc(), Caller { pc: state.pc, base: state.base });
            let (projection, pack) = (self.projection_at(outermost), &mut state.pack);
            pack.cards.clear();
            let mut decoding = Decoding {
                input,
                projection,
                outermost,
                pack,
                held: 0,
                urns: 0,
                riffles: 0,
                tallies: 0,
            };
            State::each_live_register(&state.callers, running, program, |index| {
                state.registers[index] = decoding.value()
            });
            decoding.lazy_sizes();
            decoding.held_cards();
            decoding.table(&mut state.table);
            decoding.pools();
            debug_assert_eq!(state.pack.broken_invariant(&state.table), None);
        });
    }
}

impl State {
    fn read_call_stack(&mut self, input: &mut Reader, program: &Program) {
        let size_of_frame = |pc: Pc| program.routine(program.site(pc).routine).registers as usize;
        self.callers.clear();
        self.base = 0;
        for _ in 0..input.size() {
            let pc = input.index();
            self.callers.push(Caller { pc, base: self.base });
            self.base += size_of_frame(pc);
        }
        self.pc = input.index();
        self.top = self.base;
        self.make_room(size_of_frame(self.pc) as Register);
        self.clear_inner_registers();
    }

    fn read_header(&mut self, input: &mut Reader) {
        let is_elaborate;
        [self.has_chosen, self.is_past_odds, self.pack.has_twins, is_elaborate] = input.flags();
        self.pack.laid = input.size();
        self.pack.faces = input.index().checked_sub(1).map(AttributeId);
        let (numbered, own);
        [self.finds, numbered, own] = [(); 3].map(|()| if is_elaborate { input.size() } else { 0 });
        self.table.numbered.resize_with(numbered, Pile::default);
        self.table.own.resize_with(own, Default::default);
        self.table.own.iter_mut().for_each(|(name, _)| *name = input.index());
        let [is_dealt, face_up, intact] = if is_elaborate { input.flags() } else { [false; 3] };
        self.table.deal =
            is_dealt.then(|| Deal { source: pile_from(input.index()), face_up, intact });
    }
}

struct Decoding<'a> {
    input: Reader<'a>,
    projection: &'a Projection,
    outermost: Pc,
    pack: &'a mut Pack,
    /// How many of each have been met. The held cards get the first references.
    held: usize,
    urns: usize,
    riffles: usize,
    tallies: usize,
}

impl Decoding<'_> {
    #[inline]
    fn value(&mut self) -> Value {
        match self.input.byte() {
            tag::NOTHING => Value::Nothing,
            tag::FALSE => Value::Bool(false),
            tag::TRUE => Value::Bool(true),
            tag::NUMBER => Value::Number(self.input.signed()),
            tag::FACE => Value::Face(Face::from_code(self.input.index())),
            tag::BACKED => Value::Backed(
                Face::from_code(self.input.index()),
                Face::from_code(self.input.index()),
            ),
            tag::SUIT => Value::Suit(Suit::ALL[self.input.byte() as usize]),
            tag::COLOUR => Value::Colour(Colour::ALL[self.input.byte() as usize]),
            tag::PILE => Value::Pile(pile_from(self.input.index())),
            tag::CARD => Value::Card(CardId::new(self.input.size())),
            tag::NEW_CARD => {
                self.held += 1;
                Value::Card(CardId::new(self.held - 1))
            }
            tag::TEXT => {
                let length = self.input.size();
                Value::Text(Arc::new(
                    String::from_utf8_lossy(self.input.bytes(length)).into_owned(),
                ))
            }
            tag::WALK => {
                let (taken, tag) = (self.input.index(), self.input.byte());
                Value::Walk(self.list(tag), taken)
            }
            tag::OF => Value::Of(self.term()),
            tag::SELECTED => Value::Selected(self.term()),
            tag::SUM => Value::Sum(Arc::new(self.sum())),
            tag::TALLY => {
                let reward = Reward { source: Some(self.tallies), scale: 1, offset: 0 };
                self.tallies += 1;
                let (counter, like, period) =
                    (self.input.size(), self.input.signed(), self.input.signed());
                let [is_bounded] = self.input.flags();
                Value::Tally(
                    Tally { counter, like, period, is_bounded, reward, addend: None }.into(),
                )
            }
            how @ (tag::SORTED | tag::DESCENDING | tag::DISTINCT) => {
                let how = match how {
                    tag::SORTED => Arrangement::Sorted,
                    tag::DESCENDING => Arrangement::Descending,
                    _ => Arrangement::Distinct,
                };
                let tag = self.input.byte();
                Value::Arranged(how, self.list(tag))
            }
            list => Value::List(self.list(list)),
        }
    }

    fn lazy_sizes(&mut self) {
        let stretch = |this: &mut Self| {
            let cards = this.entries(2);
            let [marker, like] = [0, 1].map(|at| cards[at].card().expect("cards were written"));
            Stretch { marker, like, length: this.sum() }
        };
        self.pack.stretches = (0..self.input.size()).map(|_| stretch(self)).collect();
        self.pack.facts = (0..self.input.size()).map(|_| self.sum()).collect();
    }

    fn sum(&mut self) -> Sum {
        let ([has_grown, has_residue], linear) = (self.input.flags(), self.linear());
        let residue =
            has_residue.then(|| Residue { modulus: self.input.signed(), linear: self.linear() });
        Sum { linear, residue, has_grown }
    }

    fn term(&mut self) -> Term {
        self.like_terms(1).next().expect("one term was written")
    }

    fn linear(&mut self) -> Linear {
        let joint = |this: &mut Self| Joint {
            factor: this.input.signed(),
            terms: (0..this.input.size()).map(|_| this.term()).collect(),
        };
        let joints = (0..self.input.size()).map(|_| joint(self)).collect();
        let (constant, size) = (self.input.signed(), self.input.size());
        let mut terms = Vec::with_capacity(size);
        while terms.len() < size {
            let like = self.input.size();
            terms.extend(self.like_terms(like));
        }
        Linear { constant, terms, joints }
    }

    fn like_terms(&mut self, count: usize) -> impl Iterator<Item = Term> + use<> {
        let (attribute, side) =
            (AttributeId(self.input.index()), Side::from_bits(self.input.byte()));
        let cards = self.entries(count).into_iter().filter_map(|entry| entry.card());
        cards.map(move |card| Term { slot: Slot::new(card, side), attribute })
    }

    fn list(&mut self, tag: u8) -> List {
        let arrangements = match tag {
            tag::LIST => {
                let size = self.input.size();
                return List::already_bounded(self.entries(size));
            }
            tag::RANGE => {
                return List::counting(self.input.signed(), self.input.signed(), self.input.size());
            }
            tag::COMBINATIONS => {
                let (chosen, tag) = (self.input.size(), self.input.byte());
                List::combinations(self.list(tag), chosen)
            }
            _ => {
                let tag = self.input.byte();
                List::permutations(self.list(tag))
            }
        };
        arrangements.expect("the list was within the limits when it was encoded")
    }

    fn entries(&mut self, size: usize) -> SmallVec<[Value; 5]> {
        let mut entries = SmallVec::with_capacity(size);
        while entries.len() < size {
            if self.input.0[0] == tag::NEW_CARDS {
                self.input.byte();
                let first = self.held;
                self.held += self.input.size();
                entries.extend((first..self.held).map(|card| Value::Card(CardId::new(card))));
            } else {
                entries.push(self.value());
            }
        }
        entries
    }

    fn held_cards(&mut self) {
        while self.pack.cards.len() < self.held {
            let token = self.input.byte() >> Side::BITS;
            let knowledge = self.knowledge(token);
            self.pack.cards.extend(iter::repeat_n(knowledge, self.input.size()));
        }
    }

    fn table(&mut self, table: &mut Table) {
        self.pile(table, PileId::DECK);
        (1..=table.numbered.len() as u32)
            .for_each(|number| self.pile(table, PileId::Numbered(number)));
        (1..table.named.len() as u32).for_each(|index| self.pile(table, PileId::Named(index)));
        (0..table.own.len() as u32).for_each(|index| self.pile(table, PileId::Own(index)));
    }

    fn pile(&mut self, table: &mut Table, id: PileId) {
        let (key, pile) = (pile_key(table, id), table.pile_mut(id));
        let header = self.input.size();
        let size = header >> 2;
        pile.width = if header & 1 == 1 { NonZeroUsize::new(self.input.size()) } else { None };
        let (projection, passed) =
            (self.projection, if header & 2 == 0 { 0 } else { self.input.size() });
        let (top, bottom) = projection.ends(key, size);
        pile.refill(|cards| {
            self.forgotten(
                (0..passed).map(|_| projection.looks_back(key).map_or(key, |it| it.0)),
                cards,
            );
            self.slots(top, cards);
            self.forgotten((top..size - bottom).map(|index| key_of_place(key, index, size)), cards);
            self.slots(size, cards);
        });
    }

    /// Adds a slot for each key. Those with one key share a card.
    #[inline]
    fn forgotten(&mut self, keys: impl Iterator<Item = u32>, slots: &mut Vec<Slot>) {
        for (count, pile) in keys.dedup_with_count() {
            let card = self.pack.add(Knowledge::Forgotten(Loss { pile, at: self.outermost }));
            slots.extend(iter::repeat_n(Slot::new(card, Side::HIDDEN), count));
        }
    }

    /// Reads cards until there are `size`.
    fn slots(&mut self, size: usize, slots: &mut Vec<Slot>) {
        while slots.len() < size {
            match self.projection.homes {
                false => self.known_slots::<1>(size - slots.len(), slots),
                true => self.known_slots::<2>(size - slots.len(), slots),
            }
            if slots.len() < size {
                slots.push(match self.member() {
                    (Member::Card(card), side) => Slot::new(card, side),
                    (Member::Anonymous(knowledge), side) => {
                        Slot::new(self.pack.add(knowledge), side)
                    }
                });
            }
        }
    }

    /// Reads the leading cards that are a class and at most one byte of home.
    #[inline(always)]
    fn known_slots<const WIDTH: usize>(&mut self, most: usize, slots: &mut Vec<Slot>) {
        let (input, cards, projection) =
            (self.input.0.as_chunks::<WIDTH>().0, &mut self.pack.cards, self.projection);
        let class = |card: &[u8; WIDTH]| card[0] >> Side::BITS;
        let home = |card: &[u8; WIDTH]| card.get(1).map_or(NO_HOME, |&home| home.into());
        let is_known = |card: &&[u8; WIDTH]| class(card) <= token::LAST_CLASS && home(card) < 0x80;
        let (ahead, first) = (&input[..most.min(input.len()).min(64)], cards.len());
        let Some(top) = ahead.first().filter(is_known) else { return };
        // Mostly all are of one class, which can be told without a branch.
        const CLASS_AND_LONG_HOME: u16 = u16::from_le_bytes([0xff << Side::BITS, 0x80]);
        let bits = |card: &[u8; WIDTH]| {
            u16::from_le_bytes([card[0], *card.get(1).unwrap_or(&0)]) & CLASS_AND_LONG_HOME
        };
        let known = match projection.of_class(class(top), NO_HOME) {
            Knowledge::Class { faces, .. }
                if ahead.iter().fold(0, |differing, card| differing | bits(card) ^ bits(top))
                    == 0 =>
            {
                cards.extend(ahead.iter().map(|card| Knowledge::Class { faces, home: home(card) }));
                ahead
            }
            _ => {
                cards.extend(
                    ahead
                        .iter()
                        .take_while(is_known)
                        .map(|card| projection.of_class(class(card), home(card))),
                );
                &ahead[..cards.len() - first]
            }
        };
        slots.extend(
            known.iter().enumerate().map(|(index, card)| {
                Slot::new(CardId::new(first + index), Side::from_bits(card[0]))
            }),
        );
        self.input.bytes(known.len() * WIDTH);
    }

    #[inline(always)]
    fn member(&mut self) -> (Member, Side) {
        let byte = self.input.byte();
        let member = match byte >> Side::BITS {
            token::HELD => Member::Card(CardId::new(self.input.size())),
            token => Member::Anonymous(self.knowledge(token)),
        };
        (member, Side::from_bits(byte))
    }

    #[inline(always)]
    fn knowledge(&mut self, token: u8) -> Knowledge {
        match token {
            ..=token::LAST_CLASS => self.projection.of_class(token, self.home()),
            token::NUMBERED => {
                Knowledge::Seen { face: Face::at_offset(self.input.signed()), home: self.home() }
            }
            token::DRAWN_FROM_FIRST => Knowledge::Drawn { urn: met(0, &mut self.urns) },
            token::DRAWN => Knowledge::Drawn { urn: met(self.input.index(), &mut self.urns) },
            token::RIFFLED => Knowledge::Riffled {
                riffle: met(self.input.index(), &mut self.riffles),
                place: self.input.index(),
            },
            token::OPEN => Knowledge::Open { find: self.input.index(), place: self.input.index() },
            _ => Knowledge::Forgotten(self.loss()),
        }
    }

    fn loss(&mut self) -> Loss {
        Loss { pile: self.input.index(), at: self.input.index() }
    }

    #[inline]
    fn home(&mut self) -> u32 {
        if self.projection.homes { self.input.index() } else { NO_HOME }
    }

    fn pools(&mut self) {
        let (mut urns, mut riffles) = (0, 0);
        while urns < self.urns || riffles < self.riffles {
            if urns < self.urns {
                self.urn(urns);
                urns += 1;
            } else {
                self.riffle(riffles);
                riffles += 1;
            }
        }
        self.pack.urns.truncate(urns);
        self.pack.riffles.truncate(riffles);
    }

    fn urn(&mut self, index: usize) {
        let mut urn = reused(&mut self.pack.urns, index);
        let header = self.input.index();
        (urn.depth, urn.loss) = (header >> 1, (header & 1 == 1).then(|| self.loss()));
        urn.entries.clear();
        for _ in 0..self.input.size() {
            let (member, side) = match self.member() {
                (Member::Anonymous(place @ Knowledge::Riffled { .. }), side) => {
                    (Member::Card(self.pack.add(place)), side)
                }
                other => other,
            };
            urn.entries.push(UrnEntry { member, side, count: self.input.index() });
        }
        self.pack.urns[index] = urn;
    }

    fn riffle(&mut self, index: usize) {
        let mut riffle = reused(&mut self.pack.riffles, index);
        let header = self.input.index();
        (riffle.depth, riffle.is_virtual) = (header >> 1, header & 1 == 1);
        for run in [&mut riffle.upper, &mut riffle.lower] {
            let size = self.input.size();
            run.clear();
            self.slots(size, run);
        }
        self.pack.riffles[index] = riffle;
    }
}

#[inline]
fn met(pool: u32, count: &mut usize) -> u32 {
    *count = (*count).max(pool as usize + 1);
    pool
}

/// Takes the pool at an index for the sake of its buffers.
fn reused<T: Default>(pools: &mut Vec<T>, index: usize) -> T {
    if pools.len() <= index {
        pools.push(T::default());
    }
    mem::take(&mut pools[index])
}
