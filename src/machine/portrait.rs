//! The whole of a plain state, dead variables and all, for the enumeration that proofs are tested
//! against.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::run::Machine;
use super::state::State;
use super::value::Value;
use crate::symbolic::Knowledge;

/// Keeps all that it is fed, so that equal transcripts mean equal values.
struct Transcript(Vec<u8>);

impl Hasher for Transcript {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a transcript is compared whole")
    }
}

impl Machine<'_> {
    /// Leaves out only the count of an open loop's rounds, which no script can read.
    pub(crate) fn portrait(&self) -> Vec<u8> {
        let State { registers, table, pack, finds, has_chosen, is_past_odds, .. } = &self.state;
        let out = &mut Transcript(Vec::with_capacity(512));
        (finds, has_chosen, is_past_odds, self.state.callers.len(), pack.cards.len()).hash(out);
        let mut counters = Vec::new();
        for frame in self.state.frames() {
            frame.pc.hash(out);
            let open = self.program().loops_around(frame.pc).filter(|around| around.open_ended);
            counters.extend(open.map(|around| frame.base + around.counter as usize));
        }
        for (index, value) in registers[..self.state.top].iter().enumerate() {
            describe(if counters.contains(&index) { &Value::Nothing } else { value }, out);
        }
        for knowledge in &pack.cards {
            let Knowledge::Seen { face, home } = knowledge else {
                panic!("a plain state knows every card")
            };
            (face, home).hash(out);
        }
        table.deal.map(|deal| (deal.source, deal.face_up, deal.intact)).hash(out);
        for (id, pile) in table.piles() {
            (id, pile.width, pile.len()).hash(out);
            pile.cards.iter().for_each(|slot| (slot.card(), slot.side()).hash(out));
        }
        std::mem::take(&mut out.0)
    }
}

fn describe(value: &Value, out: &mut Transcript) {
    discriminant(value).hash(out);
    match value {
        Value::Nothing => {}
        Value::Of(_)
        | Value::Sum(_)
        | Value::Selected(_)
        | Value::Arranged(..)
        | Value::Tally(_) => {
            panic!("a plain state has no lazy value")
        }
        Value::Number(number) => number.hash(out),
        Value::Bool(truth) => truth.hash(out),
        Value::Face(face) => face.hash(out),
        Value::Backed(face, back) => (face, back).hash(out),
        Value::Card(card) => card.hash(out),
        Value::Suit(suit) => suit.hash(out),
        Value::Colour(colour) => colour.hash(out),
        Value::Pile(pile) => pile.hash(out),
        Value::Text(text) => text.hash(out),
        Value::List(list) => {
            list.len().hash(out);
            (0..list.len()).for_each(|index| describe(&list.get(index), out));
        }
        Value::Walk(list, taken) => {
            taken.hash(out);
            describe(&Value::List(list.clone()), out);
        }
    }
}
