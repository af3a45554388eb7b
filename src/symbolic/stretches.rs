//! Piles whose sizes are lazy sums: symbolic execution, with linear facts as the path condition.
//!
//! `deal 14 - value(deck[1]) to heap` would fork 13 ways, and a pack's worth of such heaps 10¹²
//! ways. Instead, a run of draws that nobody has looked at becomes one slot, a *stretch*, whose
//! length is a sum: the heap gets the top card and a stretch of 13 − v, and the deck keeps a
//! stretch of 38 + v. Where bounds and earlier facts can't settle a comparison, the caller takes
//! both sides and notes each as a fact. Some of those paths are impossible, so this can only prove.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::inquirer::Inquirer;
use super::pack::{Knowledge, Pack};
use super::question::{Lookup, Question};
use super::refinement::Loss;
use super::sum::Sum;
use crate::cards::table::{CardId, Pile, Side, Slot};

/// Why a step on lazy sizes can't be taken yet.
pub(crate) enum Obstruction {
    /// It depends on whether this sum is negative.
    Sign(Sum),
    Question(Question),
    /// It needs more than is kept of a stretch, or it would fail.
    Unsupported,
}

pub(crate) type Attempt<T> = ControlFlow<Obstruction, T>;

#[derive(Clone)]
struct Stretch {
    length: Arc<Sum>,
    /// Its cards are draws of this urn that nothing else refers to. Without one it is opaque: it
    /// can be moved and counted, but never read.
    urn: Option<u32>,
}

/// The stretches of one state, and what is assumed on the way to it.
#[derive(Clone, Default)]
pub(crate) struct Stretches {
    /// By the reference in the stretch's slot, which to the pack is a forgotten card.
    by_slot: FxHashMap<CardId, Stretch>,
    /// The sums that are assumed not to be negative. There may be some without any stretch.
    path_condition: Vec<Arc<Sum>>,
}

impl Stretches {
    pub(crate) fn has_no_stretch(&self) -> bool {
        self.by_slot.is_empty()
    }

    /// Whether the machine's state means what it would without this.
    pub(crate) fn adds_nothing(&self) -> bool {
        self.has_no_stretch() && self.path_condition.is_empty()
    }

    pub(crate) fn are_in(&self, pile: &Pile) -> bool {
        pile.cards.iter().any(|slot| self.by_slot.contains_key(&slot.card()))
    }

    pub(crate) fn assume(&mut self, not_negative: Sum) {
        self.path_condition.push(not_negative.into());
    }
}

/// The operations on lazy sizes. Each leaves the state meaning what it did, so it can be retried.
pub(crate) struct Sizer<'a> {
    pub(crate) stretches: &'a mut Stretches,
    pub(crate) inquirer: &'a Inquirer<'a>,
    pub(crate) pack: &'a mut Pack,
}

impl Sizer<'_> {
    pub(crate) fn size<'s>(&self, slots: impl IntoIterator<Item = &'s Slot>) -> Attempt<Sum> {
        let mut size = Sum::from(0);
        for slot in slots {
            match self.stretches.by_slot.get(&slot.card()) {
                Some(stretch) => self.inquirer.add(self.pack, &mut size, &stretch.length),
                None => size.linear.constant += 1,
            }
        }
        answered(self.inquirer.simplified(self.pack, &size))
    }

    /// Whether `left` is at least `right`.
    pub(crate) fn is_at_least(&self, left: &Sum, right: &Sum) -> Attempt<bool> {
        let difference = self.minus(left, right)?;
        let range = answered(self.inquirer.range_of(self.pack, &difference.linear))?;
        if *range.start() >= 0 || *range.end() < 0 {
            return Continue(*range.start() >= 0);
        }
        // A sum that is at least some fact is not negative either.
        let opposite = self.opposite(&difference)?;
        for fact in self.stretches.path_condition.iter().rev() {
            for (sum, answer) in [(&difference, true), (&opposite, false)] {
                let slack = self.minus(sum, fact)?.linear;
                if *answered(self.inquirer.range_of(self.pack, &slack))?.start() >= 0 {
                    return Continue(answer);
                }
            }
        }
        Break(Obstruction::Sign(difference))
    }

    /// The sum that is negative just when this one is not.
    pub(crate) fn opposite(&self, sum: &Sum) -> Attempt<Sum> {
        self.minus(&Sum::from(-1), sum)
    }

    /// How many slots hold the top `count` cards, once a stretch has been divided there.
    /// `held` are the cards that variables refer to.
    pub(crate) fn divide(
        &mut self,
        pile: &mut Pile,
        count: &Sum,
        held: FixedBitSet,
    ) -> Attempt<usize> {
        required(self.is_at_least(count, &Sum::from(0))?)?;
        if count.constant().is_none() {
            self.join_slots(pile, held)?;
        }
        let mut left = count.clone();
        for (index, slot) in pile.cards.clone().into_iter().enumerate() {
            let Some(Stretch { length, urn }) = self.stretches.by_slot.get(&slot.card()).cloned()
            else {
                if !self.is_at_least(&left, &Sum::from(1))? {
                    return Continue(index);
                }
                left.linear.constant -= 1;
                continue;
            };
            if self.is_at_least(&length, &left)? {
                let rest =
                    answered(self.inquirer.simplified(self.pack, &self.minus(&length, &left)?))?;
                self.stretches.by_slot.remove(&slot.card());
                pile.cards[index] = self.stretch(rest, urn, slot.side());
                pile.cards.insert(index, self.stretch(left, urn, slot.side()));
                return Continue(index + 1);
            }
            left = self.minus(&left, &length)?;
        }
        required(!self.is_at_least(&left, &Sum::from(1))?)?;
        Continue(pile.len())
    }

    /// Makes each of the top so many cards, or if negative the bottom ones, a slot of its own.
    pub(crate) fn expose(&mut self, pile: &mut Pile, cards: i64) -> Attempt<()> {
        let mut done = 0;
        while done < cards.unsigned_abs() as usize {
            required(done < pile.len())?;
            let index = if cards > 0 { done } else { pile.len() - 1 - done };
            let slot = pile.cards[index];
            match self.stretches.by_slot.get(&slot.card()).cloned() {
                None => done += 1,
                Some(Stretch { length, urn }) if self.is_at_least(&length, &Sum::from(1))? => {
                    let Some(urn) = urn.filter(|&urn| self.has_a_draw_left(urn)) else {
                        return Break(Obstruction::Unsupported);
                    };
                    let length = self.minus(&length, &Sum::from(1))?.into();
                    self.stretches.by_slot.insert(slot.card(), Stretch { length, urn: Some(urn) });
                    let draw = Slot::new(self.pack.add(Knowledge::Drawn { urn }), slot.side());
                    pile.cards.insert(index + usize::from(cards < 0), draw);
                }
                Some(_) => _ = pile.cards.remove(index),
            }
        }
        Continue(())
    }

    /// Keeps only the size of a pile.
    pub(crate) fn make_opaque(&mut self, pile: &mut Pile) -> Attempt<()> {
        let size = self.size(&pile.cards)?;
        pile.cards.drain(..).for_each(|slot| _ = self.stretches.by_slot.remove(&slot.card()));
        pile.cards.push_back(self.stretch(size, None, Side::HIDDEN));
        Continue(())
    }

    /// A lazy count would be compared with every slot in turn, so the fewer there are the better.
    fn join_slots(&mut self, pile: &mut Pile, mut held: FixedBitSet) -> Attempt<()> {
        let Stretches { by_slot, path_condition } = &*self.stretches;
        let is_a_stretch = |slot: &&Slot| by_slot.contains_key(&slot.card());
        let is_heaped_up = pile.cards.iter().filter(is_a_stretch).count() > 2;
        if is_heaped_up {
            return self.make_opaque(pile);
        }
        let sums = by_slot.values().map(|stretch| &stretch.length).chain(path_condition);
        held.extend(
            sums.flat_map(|sum| sum.terms()).map(|it| self.pack.resolve(it.card()).index()),
        );
        let loose_urn = |slot: &Slot| match self.pack.knowledge(slot.card()) {
            Knowledge::Drawn { urn } if !held.contains(slot.card().index()) => {
                Some((urn, slot.side()))
            }
            _ => None,
        };
        let slots = pile.cards.drain(..).map(|slot| (loose_urn(&slot), slot)).collect_vec();
        for run in slots.chunk_by(|a, b| a.0.is_some() && a.0 == b.0) {
            let joined = run[0].0.filter(|_| run.len() > 1).map(|(urn, side)| {
                run.iter().for_each(|(_, it)| self.pack.cards[it.card().index()] = UNREADABLE);
                self.stretch(Sum::from(run.len() as i64), Some(urn), side)
            });
            pile.cards.push_back(joined.unwrap_or(run[0].1));
        }
        Continue(())
    }

    fn stretch(&mut self, length: Sum, urn: Option<u32>, side: Side) -> Slot {
        let (card, length) = (self.pack.add(UNREADABLE), Arc::new(length));
        self.stretches.path_condition.extend(length.constant().is_none().then(|| length.clone()));
        self.stretches.by_slot.insert(card, Stretch { length, urn });
        Slot::new(card, side)
    }

    /// Only an impossible path can use an urn up.
    fn has_a_draw_left(&self, urn: u32) -> bool {
        let draws = self.pack.cards.iter().filter(|&&it| it == Knowledge::Drawn { urn }).count();
        draws < self.pack.urns[urn as usize].total() as usize
    }

    fn minus(&self, left: &Sum, right: &Sum) -> Attempt<Sum> {
        let negated = self.inquirer.scaled(right, -1).filter(|it| self.inquirer.can_add(left, it));
        let (Some(negated), None) = (negated, &left.residue) else {
            return Break(Obstruction::Unsupported);
        };
        let mut difference = left.clone();
        self.inquirer.add(self.pack, &mut difference, &negated);
        Continue(difference)
    }
}

/// Whatever asks about such a card gets a refinement, which ends the attempt.
const UNREADABLE: Knowledge = Knowledge::Forgotten(Loss { pile: 0, at: 0 });

fn answered<T>(lookup: Lookup<T>) -> Attempt<T> {
    lookup.map_break(Obstruction::Question)
}

pub(crate) fn required(holds: bool) -> Attempt<()> {
    if holds { Continue(()) } else { Break(Obstruction::Unsupported) }
}
