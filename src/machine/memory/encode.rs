//! A state to bytes. Equal bytes mean equal futures.
//!
//! The order is: where the program stands, the live variables, the cards that they hold, the piles, and then
//! the pools that any of those draw from. Cards and pools are numbered as they are met.

use super::bytes::{Writer, tag, token};
use super::jumble::jumbled;
use super::tidy::{Tidy, TidyUrn};
use super::{Lapse, Lens, Memory, pile_key};
use crate::compile::Program;
use crate::machine::pack::{Member, Nature, Pack};
use crate::machine::value::{Contents, List};
use crate::machine::{State, Value};
use crate::table::{CardId, Pile, Side, Slot, Table};

/// Buffers that serve state after state.
#[derive(Default)]
pub(crate) struct Encoder {
    tidy: Tidy,
    held: Vec<CardId>,
    urns: Numbering,
    riffles: Numbering,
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
    /// Adds a state to `bytes`.
    pub(crate) fn encode(&mut self, state: &State, program: &Program, memory: &Memory, bytes: &mut Vec<u8>) {
        let lens = memory.lens_at(state.outermost_pc());
        let jumbled = if lens.unordered.is_empty() { None } else { jumbled(state, lens) };
        let (table, pack) = jumbled.as_ref().map_or((&state.table, &state.pack), |(table, pack)| (table, pack));
        self.tidy.begin(pack);
        self.held.clear();
        self.urns.begin(pack.urns.len());
        self.riffles.begin(pack.riffles.len());
        let mut encoding = Encoding { out: Writer(bytes), pack, lens, scratch: self };
        encoding.header(state);
        state.each_live_value(program, |value| encoding.value(value));
        encoding.held_cards();
        encoding.table(table);
        encoding.pools();
    }
}

struct Encoding<'a> {
    out: Writer<'a>,
    pack: &'a Pack,
    lens: &'a Lens,
    scratch: &'a mut Encoder,
}

impl Encoding<'_> {
    fn header(&mut self, state: &State) {
        self.out.size(state.callers.len());
        state.position().for_each(|pc| self.out.number(pc));
        let Table { deal, numbered, own, .. } = &state.table;
        let is_elaborate = state.finds > 0 || deal.is_some() || !numbered.is_empty() || !own.is_empty();
        self.out.flags([state.has_chosen, state.is_past_odds, self.pack.has_twins, is_elaborate]);
        self.out.size(self.pack.laid);
        if is_elaborate {
            [state.finds, numbered.len(), own.len()].into_iter().for_each(|size| self.out.size(size));
            own.iter().for_each(|&(name, _)| self.out.number(name));
            self.out.flags(deal.map_or([false; 3], |deal| [true, deal.face_up, deal.intact]));
            deal.iter().for_each(|deal| self.out.pile(deal.source));
        }
    }

    #[inline]
    fn value(&mut self, value: &Value) {
        match *value {
            Value::Nothing => self.out.byte(tag::NOTHING),
            Value::Bool(truth) => self.out.byte(if truth { tag::TRUE } else { tag::FALSE }),
            Value::Number(number) => self.tagged(tag::NUMBER).signed(number),
            Value::Face(face) => self.tagged(tag::FACE).number(face.code()),
            Value::Suit(suit) => self.tagged(tag::SUIT).byte(suit as u8),
            Value::Colour(colour) => self.tagged(tag::COLOUR).byte(colour as u8),
            Value::Pile(pile) => self.tagged(tag::PILE).pile(pile),
            Value::Card(card) => self.held_card(self.pack.resolve(card)),
            Value::Text(ref text) => {
                self.tagged(tag::TEXT).size(text.len());
                self.out.0.extend_from_slice(text.as_bytes());
            }
            Value::List(ref list) => self.list(list, 0),
            Value::Walk(ref list, taken) => {
                // Only what is left of a walk matters, where that can be written as a list.
                let dropped =
                    if matches!(list.contents(), Contents::Built(_) | Contents::Range { .. }) { taken } else { 0 };
                self.tagged(tag::WALK).number(taken - dropped);
                self.list(list, dropped as usize);
            }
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
        let number = self.scratch.tidy.held[card.index()];
        self.tagged(tag::CARD).number(number - 1);
    }

    /// Numbers a card that a variable holds, and gives whether it is new.
    #[inline(always)]
    fn meets(&mut self, card: CardId) -> bool {
        let Encoder { tidy, held, .. } = &mut *self.scratch;
        let is_new = tidy.held[card.index()] == 0;
        if is_new {
            held.push(card);
            tidy.held[card.index()] = held.len() as u32;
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
                self.tagged(tag::RANGE).signed(first.wrapping_add(step.wrapping_mul(dropped as i64)));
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

    /// A run of cards that have not been met before is written as its length.
    fn entries(&mut self, entries: &[Value]) {
        let mut new_cards = 0;
        for entry in entries {
            match *entry {
                Value::Card(card) if self.meets(self.pack.resolve(card)) => new_cards += 1,
                _ => {
                    self.new_cards(std::mem::take(&mut new_cards));
                    self.value(entry);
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
        // A list of shuffled cards is one nature over and over, so each run is written once.
        let held = std::mem::take(&mut self.scratch.held);
        let mut run = None;
        let pack = self.pack;
        for same in held.chunk_by(|a, b| pack.cards[a.index()] == pack.cards[b.index()]) {
            let (nature, _) = self.scratch.tidy.reduce(self.pack.cards[same[0].index()], self.pack, self.lens);
            run = match run {
                Some((like, length)) if like == nature => Some((like, length + same.len())),
                ended => {
                    ended.into_iter().for_each(|ended| self.run(ended));
                    Some((nature, same.len()))
                }
            };
        }
        run.into_iter().for_each(|last| self.run(last));
        self.scratch.held = held;
    }

    fn run(&mut self, (nature, length): (Nature, usize)) {
        self.nature(nature, Side::DOWN);
        self.out.size(length);
    }

    fn table(&mut self, table: &Table) {
        table.piles().for_each(|(id, pile)| {
            let key = pile_key(table, id);
            let passed = if self.lens.keeps(key) { self.passed_cards(pile, key) } else { 0 };
            self.out.size(pile.len() << 2 | usize::from(passed > 0) << 1 | usize::from(pile.width.is_some()));
            pile.width.iter().for_each(|width| self.out.size(width.get()));
            if passed > 0 {
                self.out.size(passed);
            }
            if self.lens.keeps(key) {
                let (upper, lower) = pile.cards.as_slices();
                self.slots(&upper[passed.min(upper.len())..]);
                self.slots(&lower[passed.saturating_sub(upper.len())..]);
            }
        });
    }

    /// How many cards at the top of a pile are forgotten because the script seems to have gone past them.
    #[inline]
    fn passed_cards(&mut self, pile: &Pile, key: u32) -> usize {
        let Some((_, staying)) = self.pack.has_pools().then(|| self.lens.looks_back(key)).flatten() else { return 0 };
        let mut nature =
            |slot: &Slot| self.scratch.tidy.reduce(self.pack.cards[slot.card().index()], self.pack, self.lens).0;
        // A draw from another urn than the bottom card's has mostly been looked at, if only in part.
        let bottom = pile.cards.back().map(&mut nature).filter(|bottom| matches!(bottom, Nature::Drawn { .. }));
        let is_unknown = |slot: &Slot| match nature(slot) {
            drawn @ Nature::Drawn { .. } => bottom.is_none_or(|bottom| bottom == drawn),
            other => matches!(other, Nature::Riffled { .. }),
        };
        pile.cards.iter().position(is_unknown).map_or(0, |known| known.saturating_sub(staying))
    }

    fn slots(&mut self, mut slots: &[Slot]) {
        while let Some(&first) = slots.first() {
            let done = if self.lens.homes { self.known_slots::<2>(slots) } else { self.known_slots::<1>(slots) };
            if done == 0 {
                self.slot(first);
            }
            slots = &slots[done.max(1)..];
        }
    }

    /// Writes some of the leading cards that are known, that nothing holds, and whose homes take one byte.
    #[inline(always)]
    fn known_slots<const WIDTH: usize>(&mut self, slots: &[Slot]) -> usize {
        let cards = &self.pack.cards[..];
        let (held, mut bytes, mut done) = (&self.scratch.tidy.held[..cards.len()], [[0; WIDTH]; 64], 0);
        for (slot, written) in slots.iter().zip(&mut bytes) {
            let card = slot.card().index();
            let Some((class, home)) =
                self.lens.class_of(cards[card]).filter(|&(_, home)| held[card] == 0 && (WIDTH == 1 || home < 0x80))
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
        if self.lens.homes {
            self.out.number(home);
        }
    }

    #[inline(never)]
    fn slot(&mut self, slot: Slot) {
        let card = slot.card().index();
        let (nature, found) = self.scratch.tidy.reduce(self.pack.cards[card], self.pack, self.lens);
        let side = slot.side().given(found);
        match self.scratch.tidy.held[card] {
            0 => self.nature(nature, side),
            number => self.token(token::HELD, side).number(number - 1),
        }
    }

    #[inline]
    fn token(&mut self, token: u8, side: Side) -> Writer<'_> {
        self.tagged(token << Side::BITS | side.bits())
    }

    /// Writes a nature that has been reduced.
    #[inline(always)]
    fn nature(&mut self, nature: Nature, side: Side) {
        match nature {
            Nature::Seen { face, .. } if face.is_numbered() => self.token(token::NUMBERED, side).signed(face.value()),
            Nature::Seen { face, .. } => _ = self.token(face.code() as u8, side),
            Nature::Blurred { faces, .. } => _ = self.token(faces.first() as u8, side),
            Nature::Drawn { urn } => match self.scratch.urns.number(urn) {
                0 => _ = self.token(token::DRAWN_FROM_FIRST, side),
                number => self.token(token::DRAWN, side).number(number),
            },
            Nature::Riffled { riffle, place } => {
                let number = self.scratch.riffles.number(riffle);
                self.token(token::RIFFLED, side).number(number);
                self.out.number(place);
            }
            Nature::Open { find, place } => {
                self.token(token::OPEN, side).number(find);
                self.out.number(place);
            }
            Nature::Forgotten(lapse) => {
                self.token(token::FORGOTTEN, side);
                self.lapse(lapse);
            }
            Nature::Same { .. } => unreachable!("merged references have been followed"),
        }
        if let Nature::Seen { home, .. } | Nature::Blurred { home, .. } = nature {
            self.home(home);
        }
    }

    fn lapse(&mut self, Lapse { pile, at }: Lapse) {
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
                self.out.number(riffle.depth);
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
        let TidyUrn { entries, depth, lapse, .. } = self.scratch.tidy.urn(urn, self.pack, self.lens).clone();
        self.out.number(depth << 1 | u32::from(lapse.is_some()));
        lapse.into_iter().for_each(|lapse| self.lapse(lapse));
        self.out.size(entries.len());
        for index in entries {
            let entry = self.scratch.tidy.entry(index);
            match entry.member {
                Member::Card(card) => self.slot(Slot::new(card, entry.side)),
                Member::Like(nature) => self.nature(nature, entry.side),
            }
            self.out.number(entry.count);
        }
    }
}
