//! `shuffle` and `riffle`: a fork for a performance, unknown cards for a proof.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::base::tuning::Mechanisms;
use crate::cards::table::{Obstacle, Packet, PileId, Slot};
use crate::compile::{Cards, Positions};
use crate::machine::context::Mode;
use crate::machine::event::{Progress, done};
use crate::machine::fault::Fallible;
use crate::machine::fork::{Answer, Ways};
use crate::machine::run::Machine;
use crate::machine::value::Value;
use crate::outcome::ChoiceKind;
use crate::symbolic::Pack;

/// A traced state is never put in canonical form, so it only needs to be kept from overflowing the
/// stack.
const DEEPEST_TRACED: u32 = 2000;

impl Machine<'_> {
    pub(super) fn shuffle(&mut self, cards: &Cards, keeping: &[Positions]) -> Progress<()> {
        let all = ask!(self.eval().packet(cards)?);
        if all.indexes.is_none() && self.eval().has_a_lazy_size(all.pile) {
            return self.shuffle_stretches(all.pile);
        }
        let loose = if keeping.is_empty() { all.clone() } else { self.without(&all, keeping)? };
        if !self.context.inquirer.uses(Mechanisms::URNS) {
            let count = self.size_of(&loose)?;
            let answer = ask!(self.fork(ChoiceKind::Shuffle, Ways::Orders(count)));
            self.last_mixed = all;
            return self.put_in_order(&loose, &answer);
        }
        ask!(self.force_before_mixing(&loose)?);
        if self.context.mode == Mode::Traced {
            let (slots, held) =
                (self.on_table(|table| table.slots(&loose))?, self.eval().held_cards());
            self.state.pack.settle_before_shuffling(&slots, &held, &mut self.state.table);
        }
        ask!(self.limit_nesting(&loose)?);
        self.mix(&loose, |pack, slots| pack.pool(slots, None, None))
    }

    pub(super) fn riffle(&mut self, pile: PileId) -> Progress<()> {
        let (packet, size) = (Packet::whole(pile), self.eval().pile(pile)?.len());
        if !self.context.inquirer.uses(Mechanisms::RIFFLES) {
            let answer = ask!(self.fork(ChoiceKind::Riffle, Ways::Riffles(size)));
            self.last_mixed = packet.clone();
            return self.put_in_order(&packet, &answer);
        }
        ask!(self.ready_to_riffle(&[pile], true)?);
        self.mix(&packet, |pack, slots| pack.pool(slots, Some(size), None))
    }

    pub(super) fn riffle_into(&mut self, from: PileId, into: PileId) -> Progress<()> {
        if from == into {
            return Err(self.eval().obstacle(Obstacle::SourceIsDestination(from)));
        }
        let (packet, upper, lower) = (
            Packet::whole(into),
            self.eval().pile(from)?.len(),
            self.state.table.size_of_destination(into),
        );
        if !self.context.inquirer.uses(Mechanisms::RIFFLES) {
            let answer = ask!(self.fork(ChoiceKind::Riffle, Ways::Interleavings { upper, lower }));
            self.on_table(|table| table.join(from, into))?;
            self.last_mixed = packet.clone();
            return self.put_in_order(&packet, &answer);
        }
        let both = [from, into];
        ask!(self.ready_to_riffle(if lower > 0 { &both } else { &both[..1] }, false)?);
        self.on_table(|table| table.join(from, into))?;
        self.mix(&packet, |pack, slots| {
            if upper > 0 && lower > 0 {
                pack.pool(slots, Some(upper), None);
            }
        })
    }

    fn size_of(&self, packet: &Packet) -> Fallible<usize> {
        Ok(packet.indexes.as_ref().map_or(self.eval().pile(packet.pile)?.len(), SmallVec::len))
    }

    fn without(&self, packet: &Packet, kept: &[Positions]) -> Fallible<Packet> {
        let size = self.size_of(packet)?;
        let holder =
            if packet.indexes.is_none() { Value::Pile(packet.pile) } else { Value::Nothing };
        let is_loose = self.eval().loose_places(size, kept, &holder)?;
        let index_in_pile =
            |index: usize| packet.indexes.as_ref().map_or(index, |indexes| indexes[index]);
        Ok(Packet {
            pile: packet.pile,
            indexes: Some((0..size).filter(|&index| is_loose[index]).map(index_in_pile).collect()),
        })
    }

    fn put_in_order(&mut self, packet: &Packet, answer: &Answer) -> Progress<()> {
        let Answer::Order(order) = answer else {
            unreachable!("a driver answers a mix with an order")
        };
        self.mix(packet, |_, slots| {
            let before: SmallVec<[Slot; 64]> = SmallVec::from_slice(slots);
            slots.iter_mut().zip(order).for_each(|(slot, &from)| *slot = before[from as usize]);
        })
    }

    /// A lazy value would tie its card to the new pool, and be far harder to force later.
    fn force_before_mixing(&mut self, packet: &Packet) -> Progress<()> {
        if self.state.lazy_registers(self.program()).is_empty() {
            return done(());
        }
        let slots = self.on_table(|table| table.slots(packet))?;
        let mut is_mixed = FixedBitSet::with_capacity(self.state.references());
        is_mixed.extend(slots.iter().map(|slot| slot.card().index()));
        self.force_variables(|eval, value| {
            let mut is_tied = false;
            let mut note = |card| is_tied |= is_mixed[eval.pack().resolve(card).index()];
            value.each_part(&Value::is_lazy, &mut |lazy| lazy.each_card(&mut note));
            is_tied
        })
    }

    /// Keeps pools from lying too deep within one another.
    pub(super) fn limit_nesting(&mut self, packet: &Packet) -> Progress<()> {
        let slots = self.on_table(|table| table.slots(packet))?;
        self.context.spend(slots.len())?;
        let (pack, tuning) = (&self.state.pack, self.context.inquirer.tuning);
        let mut loops =
            self.state.call_stack().flat_map(|pc| self.context.program.loops_around(pc));
        let in_open_loop = loops.any(|around| around.open_ended);
        for card in slots.iter().map(|slot| slot.card()) {
            let deepest = match self.context.mode {
                _ if in_open_loop
                    && slots.len() <= tuning.few_cards
                    && pack.knowledge(card).riffle().is_some() =>
                {
                    0
                }
                _ if in_open_loop => tuning.deepest_mix_in_a_loop,
                Mode::Traced => DEEPEST_TRACED,
                _ => tuning.deepest_mix,
            };
            ask!(self.context.inquirer.flatten(pack, card, deepest));
        }
        done(())
    }

    /// Asks what must be known before these piles are riffled. An earlier riffle of their cards is
    /// lumped, if it can be.
    fn ready_to_riffle(&mut self, piles: &[PileId], is_uncut: bool) -> Progress<()> {
        let (packets, mut slots) = (piles.iter().copied().map(Packet::whole), Vec::new());
        for packet in packets.clone() {
            ask!(self.force_before_mixing(&packet)?);
            slots.extend(self.on_table(|table| table.slots(&packet))?);
        }
        let (inquirer, pack) = (&self.context.inquirer, &self.state.pack);
        let earlier = if inquirer.may_lump(slots.len()) {
            pack.riffles_behind(&slots, inquirer.tuning)
        } else {
            Vec::new()
        };
        let is_traced = self.context.mode == Mode::Traced;
        if !(earlier.is_empty() || is_traced) {
            ask!(inquirer.lump(pack, &self.eval().held_cards()));
        }
        for packet in packets {
            ask!(self.limit_nesting(&packet)?);
        }
        // Nested cuts multiply. But where the cut is known, nesting may cost less than a state.
        let is_worth_a_fork = || {
            is_traced || is_uncut || self.state.pack.may_lump_once_stored(&self.eval().held_cards())
        };
        if earlier.is_empty() || !is_worth_a_fork() {
            return done(());
        }
        // The last way lets the riffles nest. A proof forks even though it has no other, because
        // only a state that has been stored shows which cards are alike.
        let lumpings = if is_traced {
            self.state.pack.traced_lumpings(&earlier, self.context.inquirer.tuning)
        } else {
            Vec::new()
        };
        let way = ask!(self.one_of(ChoiceKind::Riffle, lumpings.len() + 1));
        if let Some(lumping) = lumpings.get(way) {
            self.state.pack.lump_as_traced(lumping, &mut self.state.table);
        }
        done(())
    }

    fn mix(&mut self, packet: &Packet, mix: impl FnOnce(&mut Pack, &mut [Slot])) -> Progress<()> {
        self.state.phase.has_chosen = true;
        self.visited.insert(self.state.pc as usize);

        let (pack, is_traced) = (&mut self.state.pack, self.context.mode == Mode::Traced);
        let mixed =
            self.state.table.rearrange(packet, |slots| pack.record_mix(slots, is_traced, mix));
        done(mixed.map_err(|obstacle| self.eval().obstacle(obstacle))?)
    }
}
