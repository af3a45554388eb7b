//! `shuffle` and `riffle`: a fork for a performance, unknown cards for a proof.

use smallvec::SmallVec;

use crate::base::reductions::Reductions;
use crate::cards::CardView;
use crate::cards::table::{Obstacle, Packet, PileId, Slot};
use crate::compile::{Cards, Instruction, Move, Operand, Positions};
use crate::machine::{Answer, Interrupt, Machine, Mode, Value, Ways};
use crate::outcome::ChoiceKind;

/// How many mixes of unknown cards may lie within one another before the inner ones must be looked at.
/// A loop without end gets a low figure, so that its states can't go on growing.
const DEEPEST_IN_A_LOOP: u32 = 2;
const DEEPEST: u32 = 32;
/// A traced state is never tidied, so it only needs to be kept from overflowing the stack.
const DEEPEST_TRACED: u32 = 2000;
/// So few cards have fewer orders than a loop can make riffles within riffles of them.
const FEW_CARDS: usize = 8;

impl Machine<'_> {
    pub(super) fn shuffle(
        &mut self,
        cards: &Cards,
        keeping: &[Positions],
    ) -> Result<(), Interrupt> {
        let all = self.packet(cards)?;
        let loose = if keeping.is_empty() { all.clone() } else { self.without(&all, keeping)? };
        if self.mode == Mode::Plain {
            let count = self.size_of(&loose)?;
            let answer = self.fork(ChoiceKind::Shuffle, Ways::Orders(count))?;
            self.last_mixed = all;
            return self.put_in_order(&loose, &answer);
        }
        if self.mode == Mode::Traced {
            let (slots, held) = (self.on_table(|table| table.slots(&loose))?, self.held_cards());
            self.state.pack.settle_before_shuffling(&slots, &held, &mut self.state.table);
        }
        self.ready_to_mix(&loose)?;
        self.mix_lazily(&loose, None)
    }

    pub(super) fn riffle(&mut self, pile: PileId) -> Result<(), Interrupt> {
        let (packet, size) = (Packet::whole(pile), self.pile(pile)?.len());
        if self.mode == Mode::Plain {
            let answer = self.fork(ChoiceKind::Riffle, Ways::Riffles(size))?;
            self.last_mixed = packet.clone();
            return self.put_in_order(&packet, &answer);
        }
        self.ready_to_mix(&packet)?;
        let upper = self.way(ChoiceKind::Riffle, Ways::BinomialCut(size))?;
        self.mix_lazily(&packet, Some(upper))
    }

    pub(super) fn riffle_into(&mut self, from: PileId, into: PileId) -> Result<(), Interrupt> {
        if from == into {
            return Err(self.obstacle(Obstacle::SourceIsDestination(from)));
        }
        let (packet, upper, lower) = (
            Packet::whole(into),
            self.pile(from)?.len(),
            self.state.table.size_of_destination(into),
        );
        if self.mode == Mode::Plain {
            let answer = self.fork(ChoiceKind::Riffle, Ways::Interleavings { upper, lower })?;
            self.on_table(|table| table.join(from, into))?;
            self.last_mixed = packet.clone();
            return self.put_in_order(&packet, &answer);
        }
        self.ready_to_mix(&Packet::whole(from))?;
        if lower > 0 {
            self.ready_to_mix(&packet)?;
        }
        self.on_table(|table| table.join(from, into))?;
        self.mix_lazily(&packet, Some(upper))
    }

    /// The cards that the shuffle or riffle at hand is about to mix, and whether each may move.
    pub(crate) fn about_to_mix(&self) -> Option<(Vec<CardView>, Vec<bool>)> {
        let Instruction::Move(action) = self.instruction() else { return None };
        let whole = |pile: Operand| self.handled(&Cards { list: pile, positions: None });
        let (cards, kept) = match **action {
            Move::Riffle(pile) => (whole(pile), &[][..]),
            Move::RiffleInto { from, into } => ([whole(from), whole(into)].concat(), &[][..]),
            Move::Shuffle { ref cards, ref keeping } => (
                self.card_views(self.state.table.slots(&self.packet(cards).ok()?).ok()?),
                &keeping[..],
            ),
            _ => return None,
        };
        let is_loose = self.loose_places(cards.len(), kept, &Value::Nothing).ok()?;
        Some((cards, is_loose))
    }

    fn loose_places(
        &self,
        size: usize,
        kept: &[Positions],
        holder: &Value,
    ) -> Result<Vec<bool>, Interrupt> {
        let mut is_loose = vec![true; size];
        for positions in kept {
            self.indexes(positions, size, holder)?
                .into_iter()
                .for_each(|index| is_loose[index] = false);
        }
        Ok(is_loose)
    }

    fn size_of(&self, packet: &Packet) -> Result<usize, Interrupt> {
        Ok(packet.indexes.as_ref().map_or(self.pile(packet.pile)?.len(), SmallVec::len))
    }

    fn without(&self, packet: &Packet, kept: &[Positions]) -> Result<Packet, Interrupt> {
        let size = self.size_of(packet)?;
        let holder =
            if packet.indexes.is_none() { Value::Pile(packet.pile) } else { Value::Nothing };
        let is_loose = self.loose_places(size, kept, &holder)?;
        let index_in_pile =
            |index: usize| packet.indexes.as_ref().map_or(index, |indexes| indexes[index]);
        Ok(Packet {
            pile: packet.pile,
            indexes: Some((0..size).filter(|&index| is_loose[index]).map(index_in_pile).collect()),
        })
    }

    fn put_in_order(&mut self, packet: &Packet, answer: &Answer) -> Result<(), Interrupt> {
        let Answer::Order(order) = answer else {
            unreachable!("a driver answers a mix with an order")
        };
        self.on_table(|table| {
            table.rearrange(packet, |slots| {
                let before: SmallVec<[Slot; 64]> = SmallVec::from_slice(slots);
                slots.iter_mut().zip(order).for_each(|(slot, &from)| *slot = before[from as usize]);
            })
        })
    }

    fn ready_to_mix(&self, packet: &Packet) -> Result<(), Interrupt> {
        let in_open_loop = || {
            self.state
                .position()
                .any(|pc| self.program.loops_around(pc).any(|around| around.open_ended))
        };
        let deepest = match self.mode {
            _ if in_open_loop() => DEEPEST_IN_A_LOOP,
            Mode::Traced => DEEPEST_TRACED,
            _ => DEEPEST,
        };
        let slots = self.state.table.slots(packet).map_err(|obstacle| self.obstacle(obstacle))?;
        let (pack, is_listed) = (&self.state.pack, slots.len() <= FEW_CARDS && in_open_loop());
        let deepest_for = |card| if is_listed && pack.is_riffled(card) { 0 } else { deepest };
        let too_deep =
            slots.iter().find_map(|slot| pack.flattening(slot.card(), deepest_for(slot.card())));
        too_deep.map_or(Ok(()), Err)
    }

    /// A shuffle, or with the size of the upper part a riffle.
    fn mix_lazily(&mut self, packet: &Packet, upper: Option<usize>) -> Result<(), Interrupt> {
        self.state.has_chosen = true;
        let pool = if upper.is_some() { Reductions::RIFFLES } else { Reductions::URNS };
        self.used.update(|used| used | pool);
        self.visited.insert(self.state.pc as usize);
        let (pack, is_traced) = (&mut self.state.pack, self.mode == Mode::Traced);
        let mixed = self.state.table.rearrange(packet, |slots| pack.mix(slots, upper, is_traced));
        mixed.map_err(|obstacle| self.obstacle(obstacle))
    }
}
