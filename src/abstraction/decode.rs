//! Bytes back to a state, in the order in which they were encoded.

use std::sync::Arc;
use std::{iter, mem};

use itertools::Itertools;

use super::bytes::{self as token, Header, Variable};
use super::learning::Abstraction;
use super::projection::{Projection, key_of_place, pile_key};
use crate::base::varint::Reader;
use crate::cards::Face;
use crate::cards::table::{CardId, Pile, PileId, Side, Slot, Table};
use crate::compile::{Pc, Program, Register};
use crate::machine::{Caller, List, Machine, Reward, State, Tally, Value};
use crate::symbolic::{Knowledge, Loss, Member, NO_HOME, Pack, Stretch, UrnEntry};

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
            let header = input.take();
            state.take_on(&header);
            let (outermost, running) =
                (state.outermost_pc(), Caller { pc: state.pc, base: state.base });
            let (projection, pack) = (self.projection_at(outermost), &mut state.pack);
            let mut decoding =
                Decoding { input, projection, outermost, pack, urns: 0, riffles: 0, tallies: 0 };
            State::live_in(&state.callers, running, program)
                .for_each(|it| state.registers[it] = decoding.value());
            decoding.lazy_sizes(&header);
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

    fn take_on(&mut self, header: &Header) {
        let Self { table, pack, .. } = self;
        (pack.has_twins, pack.laid, pack.faces) = (header.has_twins, header.laid, header.faces);
        (self.phase, table.deal) = (header.phase, header.deal);
        table.numbered.resize_with(header.numbered_piles, Pile::default);
        table.own.resize_with(header.own_piles.len(), Default::default);
        table.own.iter_mut().zip(&header.own_piles).for_each(|((own, _), &name)| *own = name);
    }
}

struct Decoding<'a> {
    input: Reader<'a>,
    projection: &'a Projection,
    outermost: Pc,
    pack: &'a mut Pack,
    /// How many of each have been met.
    urns: usize,
    riffles: usize,
    tallies: usize,
}

impl Decoding<'_> {
    fn value(&mut self) -> Value {
        let (list, is_a_walk) = match self.input.take() {
            Variable::Cards { first, size, is_a_walk } => {
                (List::bounded((first..first + size).map(CardId::new).map(Value::Card)), is_a_walk)
            }
            Variable::List { size, is_a_walk } => {
                (List::bounded((0..size).map(|_| self.value())), is_a_walk)
            }
            Variable::Other(Value::Tally(tally)) => {
                let reward = Reward { source: Some(self.tallies), scale: 1, offset: 0 };
                self.tallies += 1;
                return Value::Tally(Tally { reward, ..*tally }.into());
            }
            Variable::Other(value) => return value,
        };
        if is_a_walk { Value::Walk(list, 0) } else { Value::List(list) }
    }

    fn lazy_sizes(&mut self, &Header { stretches, facts, .. }: &Header) {
        let cards = (0..2 * stretches).filter_map(|_| self.value().card()).tuples().collect_vec();
        let mut sum = || match self.value() {
            Value::Sum(sum) => Arc::unwrap_or_clone(sum),
            _ => unreachable!("a sum was written"),
        };
        let stretch = |(marker, specimen)| Stretch { marker, specimen, length: sum() };
        (self.pack.stretches, self.pack.facts) = (
            cards.into_iter().map(stretch).collect(),
            iter::repeat_with(sum).take(facts).collect(),
        );
    }

    /// They get the first references.
    fn held_cards(&mut self) {
        self.pack.cards.clear();
        let held = self.input.size();
        while self.pack.cards.len() < held {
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
        let (size, passed, width): (usize, usize, _) = self.input.take();
        let projection = self.projection;
        let (top, bottom) = projection.ends(key, size);
        pile.width = width;
        pile.refill(|cards| {
            let key_of_passed = |_| projection.looks_back(key).map_or(key, |it| it.0);
            self.forgotten((0..passed).map(key_of_passed), cards);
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
        slots.resize_with(size, || match self.member() {
            (Member::Card(card), side) => Slot::new(card, side),
            (Member::Anonymous(knowledge), side) => Slot::new(self.pack.add(knowledge), side),
        });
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
        let knowledge = match token {
            ..=token::LAST_CLASS => return self.projection.of_class(token, self.home()),
            token::NUMBERED => {
                Knowledge::Seen { face: Face::at_offset(self.input.take()), home: self.home() }
            }
            token::DRAWN_FROM_FIRST => Knowledge::Drawn { urn: 0 },
            token::RIFFLED => {
                Knowledge::Riffled { riffle: self.input.index(), place: self.input.index() }
            }
            _ => self.input.take(),
        };
        match knowledge {
            Knowledge::Drawn { urn } => self.urns = self.urns.max(urn as usize + 1),
            Knowledge::Riffled { riffle, .. } => {
                self.riffles = self.riffles.max(riffle as usize + 1)
            }
            _ => {}
        }
        knowledge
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
        (urn.depth, urn.loss) = self.input.take();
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
        (riffle.depth, riffle.is_virtual) = self.input.take();
        let sizes: [usize; 2] = self.input.take();
        for (run, size) in [&mut riffle.upper, &mut riffle.lower].into_iter().zip(sizes) {
            run.clear();
            self.slots(size, run);
        }
        self.pack.riffles[index] = riffle;
    }
}

/// Takes the pool at an index for the sake of its buffers.
fn reused<T: Default>(pools: &mut Vec<T>, index: usize) -> T {
    if pools.len() <= index {
        pools.push(T::default());
    }
    mem::take(&mut pools[index])
}
