//! Piles whose sizes are lazy sums, with a path condition as in symbolic execution (King, 1976).
//!
//! `deal 14 - value(deck[1]) to heap` would fork 13 ways, and a pack's worth of such heaps 10¹²
//! ways. Instead, a run of draws that nobody has looked at becomes one slot, a [`Stretch`], whose
//! length is a sum: the heap gets the top card and a stretch of 13 − v, and the deck keeps a
//! stretch of 38 + v. Where bounds and earlier facts can't settle a comparison, the search takes
//! both sides and notes each as a fact. Some of those paths are impossible, so this can only prove.
//!
//! Each operation leaves the state meaning what it did, so it can be tried again after a question.

use std::ops::ControlFlow::{Break, Continue};

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::inquirer::Inquirer;
use super::pack::{Knowledge, Member, Pack, Stretch};
use super::question::Lookup;
use super::refinement::{Loss, Refinement};
use super::reveal::Reveal;
use super::sum::Sum;
use crate::cards::table::{CardId, Pile, Side, Slot};

impl Pack {
    #[inline]
    pub(crate) fn has_stretches(&self) -> bool {
        !self.stretches.is_empty()
    }

    pub(crate) fn has_a_stretch_in(&self, pile: &Pile) -> bool {
        pile.cards.iter().any(|&slot| self.stretch_at(slot).is_some())
    }

    fn stretch_at(&self, slot: Slot) -> Option<&Stretch> {
        self.stretches.iter().find(|stretch| stretch.marker == slot.card())
    }

    fn add_stretch(&mut self, length: Sum, specimen: CardId, side: Side) -> Slot {
        let marker = self.add(Knowledge::Forgotten(Loss::FOR_GOOD));
        self.stretches.push(Stretch { marker, length, specimen });
        Slot::new(marker, side)
    }

    /// Its length stays a fact, since no length is negative.
    fn remove_stretch(&mut self, slot: Slot) {
        let removed = self.stretches.extract_if(.., |it| it.marker == slot.card());
        self.facts.extend(removed.map(|it| it.length).filter(|it| it.constant().is_none()));
    }

    /// One more card of a stretch. Only an impossible path can use up its urn.
    fn draw_from_a_stretch(&mut self, specimen: CardId, side: Side) -> Lookup<Slot> {
        let knowledge = self.knowledge(specimen);
        if let Knowledge::Drawn { urn } = knowledge {
            let entries = self.urns.iter().flat_map(|urn| &urn.entries);
            let nested = entries.filter(|it| it.member == Member::Anonymous(knowledge));
            let named = self.cards.iter().filter(|&&it| it == knowledge).count() as u32;
            // One of those that are named is `specimen` itself, which lies nowhere.
            require(
                named + nested.map(|it| it.count).sum::<u32>() <= self.urns[urn as usize].total(),
            )?;
        }
        Continue(Slot::new(self.add(knowledge), side))
    }

    /// Makes a stretch of each run of like draws that nothing refers to. A lazy count is compared
    /// with every slot in turn, so the fewer there are the better.
    fn join_draws(&mut self, pile: &mut Pile, held: &FixedBitSet) {
        let is_loose = |slot: &Slot| {
            let is_plain = !held.contains(slot.card().index()) && !slot.side().is_hidden();
            self.urn_of(slot.card()).filter(|_| is_plain).map(|urn| (urn, slot.side()))
        };
        let slots = pile.cards.drain(..).map(|slot| (is_loose(&slot), slot)).collect_vec();
        for run in slots.chunk_by(|a, b| a.0.is_some() && a.0 == b.0) {
            let first = run[0].1;
            for (_, slot) in &run[1..] {
                self.cards[slot.card().index()] = Knowledge::Forgotten(Loss::FOR_GOOD);
            }
            pile.cards.push_back(match run.len() {
                1 => first,
                length => self.add_stretch((length as i64).into(), first.card(), first.side()),
            });
        }
    }
}

impl Inquirer<'_> {
    pub(crate) fn size_of(&self, pack: &Pack, pile: &Pile) -> Lookup<Sum> {
        let mut size = Sum::from(0);
        for &slot in &pile.cards {
            match pack.stretch_at(slot) {
                Some(stretch) => self.add(pack, &mut size, &stretch.length),
                None => size.linear.constant += 1,
            }
        }
        self.simplified(pack, &size)
    }

    /// Whether `left` is at least `right`. If nothing settles that, it forks on the answer alone.
    pub(crate) fn is_at_least(&self, pack: &Pack, left: &Sum, right: &Sum) -> Lookup<bool> {
        let difference = self.minus(pack, left, right)?;
        let range_of = |it: &Sum| self.range_of(pack, it.linear.constant, &it.linear.terms);
        let range = range_of(&difference)?;
        if *range.start() >= 0 || *range.end() < 0 {
            return Continue(*range.start() >= 0);
        }
        // This one is negative just when the difference is not.
        let opposite = self.minus(pack, &Sum::from(-1), &difference)?;
        let lengths = pack.stretches.iter().map(|stretch| &stretch.length);
        for fact in pack.facts.iter().rev().chain(lengths.rev()) {
            for (sum, answer) in [(&difference, true), (&opposite, false)] {
                if *range_of(&self.minus(pack, sum, fact)?)?.start() >= 0 {
                    return Continue(answer);
                }
            }
        }
        Break(Reveal::Fact([difference, opposite]).into())
    }

    /// How many slots hold the top `count` cards, once a stretch has been divided there.
    pub(crate) fn divide(
        &self,
        pack: &mut Pack,
        pile: &mut Pile,
        count: &Sum,
        held: &FixedBitSet,
    ) -> Lookup<usize> {
        require(self.is_at_least(pack, count, &Sum::from(0))?)?;
        if count.constant().is_none() {
            pack.join_draws(pile, held);
        }
        // The count could end in any of many stretches, and each would be a fork.
        if pile.cards.iter().filter_map(|&slot| pack.stretch_at(slot)).count() > 2 {
            self.keep_only_the_size(pack, pile)?;
        }
        let mut left = count.clone();
        for (index, slot) in pile.cards.clone().into_iter().enumerate() {
            let Some(Stretch { length, specimen, .. }) = pack.stretch_at(slot).cloned() else {
                if !self.is_at_least(pack, &left, &Sum::from(1))? {
                    return Continue(index);
                }
                left.linear.constant -= 1;
                continue;
            };
            if self.is_at_least(pack, &length, &left)? {
                let rest = self.minus(pack, &length, &left)?;
                pack.stretches.retain(|it| it.marker != slot.card());
                pile.cards[index] = pack.add_stretch(rest, specimen, slot.side());
                pile.cards.insert(index, pack.add_stretch(left, specimen, slot.side()));
                return Continue(index + 1);
            }
            left = self.minus(pack, &left, &length)?;
        }
        require(!self.is_at_least(pack, &left, &Sum::from(1))?)?;
        Continue(pile.len())
    }

    /// Gives each of the top so many cards, or if negative the bottom ones, a slot of its own.
    pub(crate) fn expose(&self, pack: &mut Pack, pile: &mut Pile, cards: i64) -> Lookup<()> {
        let mut done = 0;
        while done < pile.len() && (done as u64) < cards.unsigned_abs() {
            let index = if cards > 0 { done } else { pile.len() - 1 - done };
            let slot = pile.cards[index];
            let Some(Stretch { length, specimen, .. }) = pack.stretch_at(slot).cloned() else {
                done += 1;
                continue;
            };
            if self.is_at_least(pack, &length, &Sum::from(1))? {
                let (rest, card) = (
                    self.minus(pack, &length, &Sum::from(1))?,
                    pack.draw_from_a_stretch(specimen, slot.side())?,
                );
                pack.stretches.retain(|it| it.marker != slot.card());
                pile.cards[index] = pack.add_stretch(rest, specimen, slot.side());
                pile.cards.insert(index + usize::from(cards < 0), card);
            } else {
                pack.remove_stretch(slot);
                pile.cards.remove(index);
            }
        }
        Continue(())
    }

    /// Makes a pile one stretch that can be moved and counted, but never read.
    pub(crate) fn keep_only_the_size(&self, pack: &mut Pack, pile: &mut Pile) -> Lookup<()> {
        let (size, specimen) =
            (self.size_of(pack, pile)?, pack.add(Knowledge::Forgotten(Loss::FOR_GOOD)));
        pile.cards.drain(..).for_each(|slot| pack.remove_stretch(slot));
        pile.cards.push_back(pack.add_stretch(size, specimen, Side::HIDDEN));
        Continue(())
    }

    fn minus(&self, pack: &Pack, left: &Sum, right: &Sum) -> Lookup<Sum> {
        let negated = self.scaled(right, -1).filter(|it| self.can_add(left, it));
        let (Some(negated), None) = (negated, &left.residue) else { return give_up() };
        let mut difference = left.clone();
        self.add(pack, &mut difference, &negated);
        self.simplified(pack, &difference)
    }
}

/// No abstraction can grant this, so it ends the search.
fn give_up<T>() -> Lookup<T> {
    Break(Refinement::Pile(Loss::FOR_GOOD).into())
}

fn require(holds: bool) -> Lookup<()> {
    if holds { Continue(()) } else { give_up() }
}
