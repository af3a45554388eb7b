//! A state to bytes. Equal bytes mean equal futures.
//!
//! The order is: where the program stands, the live variables, the cards that they hold, the piles,
//! and then the pools that any of those draw from. Cards and pools are numbered as they are met.

use std::borrow::Borrow;
use std::cell::RefCell;

use super::bytes::{pile_code, tag, token};
use super::canonical::{Canonical, CanonicalUrn};
use super::learning::Abstraction;
use super::projection::{KEY_OF_ROWS, Projection, leading_known, pile_key};
use super::unordered::without_orders;
use crate::base::tuning::Mechanisms;
use crate::base::varint::Writer;
use crate::cards::table::{CardId, Pile, Side, Slot, Table};
use crate::compile::{Pc, Program};
use crate::machine::{Arrangement, Contents, List, State, Value};
use crate::symbolic::{
    AttributeId, Joint, Knowledge, Linear, Loss, Member, Pack, Stretch, Sum, Term,
};

/// Buffers that serve state after state.
#[derive(Default)]
pub(crate) struct Encoder {
    canonical: Canonical,
    /// Of each card that a variable holds.
    held: Vec<Knowledge>,
    /// Each term that reads a hidden side, with where that side is written.
    hidden_sides: Vec<(Slot, usize)>,
    urns: Numbering,
    riffles: Numbering,
    used: Mechanisms,
}

/// Numbers pools in the order in which they are met.
#[derive(Default)]
struct Numbering {
    met: Vec<u32>,
    numbers: Vec<Option<u32>>,
}

impl Numbering {
    fn begin(&mut self, pools: usize) {
        self.met.clear();
        self.numbers.clear();
        self.numbers.resize(pools, None);
    }

    #[inline]
    fn number(&mut self, pool: u32) -> u32 {
        *self.numbers[pool as usize].get_or_insert_with(|| {
            self.met.push(pool);
            self.met.len() as u32 - 1
        })
    }
}

impl Encoder {
    /// The urns of the latest state, in the order that they will have once it is decoded.
    pub(crate) fn urns_met(&self) -> &[u32] {
        &self.urns.met
    }

    /// The reductions that have left something out of a state so far.
    pub(crate) fn reductions_used(&self) -> Mechanisms {
        self.used
    }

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
        self.urns.begin(pack.urns.len());
        self.riffles.begin(pack.riffles.len());
        let (out, outermost) = (Writer(bytes), state.outermost_pc());
        let mut encoding = Encoding { out, pack, projection, outermost, scratch: self };
        encoding.header(state);
        state.each_live_value(program, |value| encoding.value(value));
        encoding.lazy_sizes();
        encoding.held_cards();
        encoding.hidden_sides();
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
        let Table { deal, numbered, own, .. } = &state.table;
        let is_elaborate =
            state.finds > 0 || deal.is_some() || !numbered.is_empty() || !own.is_empty();
        self.out.flags([state.has_chosen, state.is_past_odds, self.pack.has_twins, is_elaborate]);
        self.out.size(self.pack.laid);
        self.out.number(self.pack.faces.map_or(0, |AttributeId(id)| id + 1));
        if is_elaborate {
            [state.finds, numbered.len(), own.len()]
                .into_iter()
                .for_each(|size| self.out.size(size));
            own.iter().for_each(|&(name, _)| self.out.number(name));
            self.out.flags(deal.map_or([false; 3], |deal| [true, deal.face_up, deal.intact]));
            deal.iter().for_each(|deal| self.out.number(pile_code(deal.source)));
        }
    }

    #[inline]
    fn value(&mut self, value: &Value) {
        match *value {
            Value::Nothing => self.out.byte(tag::NOTHING),
            Value::Bool(truth) => self.out.byte(if truth { tag::TRUE } else { tag::FALSE }),
            Value::Number(number) => self.tagged(tag::NUMBER).signed(number),
            Value::Face(face) => self.tagged(tag::FACE).number(face.code()),
            Value::Backed(face, back) => {
                self.tagged(tag::BACKED).number(face.code());
                self.out.number(back.code());
            }
            Value::Suit(suit) => self.tagged(tag::SUIT).byte(suit as u8),
            Value::Colour(colour) => self.tagged(tag::COLOUR).byte(colour as u8),
            Value::Pile(pile) => self.tagged(tag::PILE).number(pile_code(pile)),
            Value::Card(card) => self.held_card(self.pack.resolve(card)),
            Value::Text(ref text) => {
                self.tagged(tag::TEXT).size(text.len());
                self.out.0.extend_from_slice(text.as_bytes());
            }
            Value::List(ref list) if list.is_a_row(self.pack.laid) => self.row(list.underlying(0)),
            Value::List(ref list) => self.list(list, 0),
            Value::Of(term) | Value::Selected(term) => {
                self.out.byte(if let Value::Of(_) = value { tag::OF } else { tag::SELECTED });
                self.like_terms(&[term]);
            }
            Value::Sum(ref sum) => {
                self.out.byte(tag::SUM);
                self.sum(sum);
            }
            Value::Tally(ref tally) => {
                self.tagged(tag::TALLY).size(tally.counter);
                [tally.like, tally.period].into_iter().for_each(|it| self.out.signed(it));
                self.out.flags([tally.is_bounded]);
            }
            Value::Arranged(how, ref list) => {
                self.out.byte(match how {
                    Arrangement::Sorted => tag::SORTED,
                    Arrangement::Descending => tag::DESCENDING,
                    Arrangement::Distinct => tag::DISTINCT,
                });
                self.list(list, 0);
            }
            Value::Walk(ref list, taken) => {
                // Only what is left of a walk matters, where that can be written as a list.
                let dropped =
                    if matches!(list.contents(), Contents::Built(_) | Contents::Range { .. }) {
                        taken
                    } else {
                        0
                    };
                self.tagged(tag::WALK).number(taken - dropped);
                self.list(list, dropped as usize);
            }
        }
    }

    fn lazy_sizes(&mut self) {
        let Pack { stretches, facts, .. } = self.pack;
        self.out.size(stretches.len());
        for Stretch { marker, length, like } in stretches {
            self.entries([*marker, *like].map(Value::Card));
            self.sum(length);
        }
        self.out.size(facts.len());
        facts.iter().for_each(|fact| self.sum(fact));
    }

    fn sum(&mut self, Sum { linear, residue, has_grown }: &Sum) {
        self.out.flags([*has_grown, residue.is_some()]);
        self.linear(linear);
        if let Some(residue) = residue {
            self.out.signed(residue.modulus);
            self.linear(&residue.linear);
        }
    }

    fn linear(&mut self, Linear { constant, terms, joints }: &Linear) {
        self.out.size(joints.len());
        for Joint { factor, terms } in joints {
            self.out.signed(*factor);
            self.out.size(terms.len());
            terms.chunks(1).for_each(|term| self.like_terms(term));
        }
        self.out.signed(*constant);
        self.out.size(terms.len());
        let pack = self.pack;
        let side = |term: &Term| pack.follow(term.slot).side();
        let are_like = |a: &Term, b: &Term| {
            a.attribute == b.attribute && side(a) == side(b) && !side(a).is_hidden()
        };
        for like in terms.chunk_by(are_like) {
            self.out.size(like.len());
            self.like_terms(like);
        }
    }

    fn like_terms(&mut self, terms: &[Term]) {
        let (pack, slot) = (self.pack, self.pack.follow(terms[0].slot));
        self.out.number(terms[0].attribute.0);
        if slot.side().is_hidden() {
            self.scratch.hidden_sides.push((slot, self.out.0.len()));
        }
        self.out.byte(slot.side().bits());
        self.entries(terms.iter().map(|term| Value::Card(pack.resolve(term.card()))));
    }

    /// A draw from an urn of like cards is written as one of them, and so its side is no longer
    /// hidden. That can be told only once it is known which cards are held.
    fn hidden_sides(&mut self) {
        while let Some((slot, at)) = self.scratch.hidden_sides.pop() {
            let knowledge = self.pack.cards[slot.card().index()];
            let (_, found) = self.scratch.canonical.reduce(knowledge, self.pack, self.projection);
            self.out.0[at] = slot.side().given(found).bits();
        }
    }

    #[inline]
    fn tagged(&mut self, tag: u8) -> Writer<'_> {
        self.out.byte(tag);
        Writer(self.out.0)
    }

    #[inline]
    fn held_card(&mut self, card: CardId) {
        if self.meets(card) {
            return self.out.byte(tag::NEW_CARD);
        }
        let number = self.scratch.canonical.held[card.index()];
        self.tagged(tag::CARD).number(number - 1);
    }

    /// Numbers a card that a variable holds, and gives whether it is new.
    #[inline(always)]
    fn meets(&mut self, card: CardId) -> bool {
        let Encoder { canonical, held, .. } = &mut *self.scratch;
        let is_new = canonical.held[card.index()] == 0;
        if is_new {
            held.push(self.pack.cards[card.index()]);
            canonical.held[card.index()] = held.len() as u32;
        }
        is_new
    }

    fn list(&mut self, list: &List, dropped: usize) {
        match *list.contents() {
            Contents::Built(ref items) => {
                self.tagged(tag::LIST).size(items.len() - dropped);
                self.entries(&items[dropped..]);
            }
            Contents::Range { first, step } => {
                self.tagged(tag::RANGE)
                    .signed(first.wrapping_add(step.wrapping_mul(dropped as i64)));
                self.out.signed(step);
                self.out.size(list.len() - dropped);
            }
            Contents::Combinations { ref of, chosen } => {
                self.tagged(tag::COMBINATIONS).size(chosen);
                self.list(of, 0);
            }
            Contents::Permutations { ref of } => {
                self.out.byte(tag::PERMUTATIONS);
                self.list(of, 0);
            }
        }
    }

    /// Writes a [row](List::is_a_row). Each entry that the script seems to have gone past becomes
    /// the same attribute of a forgotten card, so any question about it asks for a refinement.
    fn row(&mut self, entries: &[Value]) {
        let (pack, terms) = (self.pack, entries.iter().filter_map(Value::term));
        // `reduce` must know which cards are held, which is not settled yet.
        let cards = terms.clone().map(|term| pack.knowledge(term.card()));
        let (key, passed) = match self.projection.looks_back(KEY_OF_ROWS) {
            Some((key, staying)) => {
                (key, leading_known(cards, !pack.riffles.is_empty()).saturating_sub(staying))
            }
            None => (KEY_OF_ROWS, 0),
        };
        self.tagged(tag::LIST).size(entries.len());
        for (index, term) in terms.enumerate() {
            let side = pack.follow(term.slot).side();
            if index < passed && !side.is_hidden() {
                self.tagged(tag::OF).number(term.attribute.0);
                self.out.byte(side.bits());
                self.new_cards(1);
                let loss = Loss { pile: key, at: self.outermost };
                self.scratch.held.push(Knowledge::Forgotten(loss));
            } else {
                self.value(&Value::Of(term));
            }
        }
    }

    /// A run of cards that have not been met before is written as its length.
    fn entries(&mut self, entries: impl IntoIterator<Item: Borrow<Value>>) {
        let mut new_cards = 0;
        for entry in entries {
            match *entry.borrow() {
                Value::Card(card) if self.meets(self.pack.resolve(card)) => new_cards += 1,
                _ => {
                    self.new_cards(std::mem::take(&mut new_cards));
                    self.value(entry.borrow());
                }
            }
        }
        self.new_cards(new_cards);
    }

    #[inline]
    fn new_cards(&mut self, count: usize) {
        if count > 0 {
            self.tagged(tag::NEW_CARDS).size(count);
        }
    }

    fn held_cards(&mut self) {
        // The same is known of each card in a shuffled list, so such a run is written once.
        let held = std::mem::take(&mut self.scratch.held);
        let mut run = None;
        for same in held.chunk_by(PartialEq::eq) {
            let (knowledge, _) = self.scratch.canonical.reduce(same[0], self.pack, self.projection);
            run = match run {
                Some((like, length)) if like == knowledge => Some((like, length + same.len())),
                ended => {
                    ended.into_iter().for_each(|ended| self.run(ended));
                    Some((knowledge, same.len()))
                }
            };
        }
        run.into_iter().for_each(|last| self.run(last));
        self.scratch.held = held;
    }

    fn run(&mut self, (knowledge, length): (Knowledge, usize)) {
        self.knowledge(knowledge, Side::DOWN);
        self.out.size(length);
    }

    fn table(&mut self, table: &Table) {
        table.piles().for_each(|(id, pile)| {
            let key = pile_key(table, id);
            let (size, (top, bottom)) = (pile.len(), self.projection.ends(key, pile.len()));
            let passed = if top > 0 { self.passed_cards(pile, key).min(top) } else { 0 };
            self.out
                .size(size << 2 | usize::from(passed > 0) << 1 | usize::from(pile.width.is_some()));
            pile.width.iter().for_each(|width| self.out.size(width.get()));
            if passed > 0 {
                self.out.size(passed);
            }
            if top == size {
                let (upper, lower) = pile.cards.as_slices();
                self.slots(&upper[passed.min(upper.len())..]);
                self.slots(&lower[passed.saturating_sub(upper.len())..]);
            } else if top + bottom > 0 {
                self.scratch.used |= Mechanisms::PILE_ENDS;
                let ends = pile.cards.range(passed..top).chain(pile.cards.range(size - bottom..));
                ends.for_each(|&slot| self.slot(slot));
            }
        });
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

    fn slots(&mut self, mut slots: &[Slot]) {
        while let Some(&first) = slots.first() {
            let done = if self.projection.homes {
                self.known_slots::<2>(slots)
            } else {
                self.known_slots::<1>(slots)
            };
            if done == 0 {
                self.slot(first);
            }
            slots = &slots[done.max(1)..];
        }
    }

    /// Writes some of the leading cards that are known, that nothing holds, and whose homes take
    /// one byte.
    #[inline(always)]
    fn known_slots<const WIDTH: usize>(&mut self, slots: &[Slot]) -> usize {
        let cards = &self.pack.cards[..];
        let (held, mut bytes, mut done) =
            (&self.scratch.canonical.held[..cards.len()], [[0; WIDTH]; 64], 0);
        for (slot, written) in slots.iter().zip(&mut bytes) {
            let card = slot.card().index();
            let Some((class, home)) = self
                .projection
                .class_of(cards[card])
                .filter(|&(_, home)| held[card] == 0 && (WIDTH == 1 || home < 0x80))
            else {
                break;
            };
            written[WIDTH - 1] = home as u8;
            written[0] = class << Side::BITS | slot.side().bits();
            done += 1;
        }
        self.out.0.extend_from_slice(bytes[..done].as_flattened());
        done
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
        self.tagged(token << Side::BITS | side.bits())
    }

    /// The knowledge must have been reduced.
    #[inline(always)]
    fn knowledge(&mut self, knowledge: Knowledge, side: Side) {
        match knowledge {
            Knowledge::Seen { face, .. } if !face.is_playing() => {
                self.token(token::NUMBERED, side).signed(face.offset())
            }
            Knowledge::Seen { face, .. } => _ = self.token(face.code() as u8, side),
            Knowledge::Class { faces, .. } => _ = self.token(faces.first() as u8, side),
            Knowledge::Drawn { urn } => match self.scratch.urns.number(urn) {
                0 => _ = self.token(token::DRAWN_FROM_FIRST, side),
                number => self.token(token::DRAWN, side).number(number),
            },
            Knowledge::Riffled { riffle, place } => {
                let number = self.scratch.riffles.number(riffle);
                self.token(token::RIFFLED, side).number(number);
                self.out.number(place);
            }
            Knowledge::Open { find, place } => {
                self.token(token::OPEN, side).number(find);
                self.out.number(place);
            }
            Knowledge::Forgotten(loss) => {
                self.token(token::FORGOTTEN, side);
                self.loss(loss);
            }
            Knowledge::Same(_) => unreachable!("merged references have been followed"),
        }
        if let Knowledge::Seen { home, .. } | Knowledge::Class { home, .. } = knowledge {
            self.home(home);
        }
    }

    fn loss(&mut self, Loss { pile, at }: Loss) {
        self.out.number(pile);
        self.out.number(at);
    }

    fn pools(&mut self) {
        let (mut urns, mut riffles) = (0, 0);
        loop {
            if let Some(&urn) = self.scratch.urns.met.get(urns) {
                self.urn(urn);
                urns += 1;
            } else if let Some(&riffle) = self.scratch.riffles.met.get(riffles) {
                let riffle = &self.pack.riffles[riffle as usize];
                self.out.number(riffle.depth << 1 | u32::from(riffle.is_virtual));
                for run in [&riffle.upper, &riffle.lower] {
                    self.out.size(run.len());
                    self.slots(run);
                }
                riffles += 1;
            } else {
                return;
            }
        }
    }

    fn urn(&mut self, urn: u32) {
        let CanonicalUrn { entries, depth, loss, .. } =
            self.scratch.canonical.urn(urn, self.pack, self.projection).clone();
        self.out.number(depth << 1 | u32::from(loss.is_some()));
        loss.into_iter().for_each(|loss| self.loss(loss));
        self.out.size(entries.len());
        for index in entries {
            let entry = self.scratch.canonical.entry(index);
            match entry.member {
                Member::Card(card) => self.slot(Slot::new(card, entry.side)),
                Member::Anonymous(knowledge) => self.knowledge(knowledge, entry.side),
            }
            self.out.number(entry.count);
        }
    }
}
