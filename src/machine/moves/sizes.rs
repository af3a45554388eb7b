//! Piles with a [`Stretch`](crate::symbolic::Stretch) in them, whose size is lazy.
//!
//! A stretch fills one slot. That is right for whatever moves a whole pile, or puts cards on top
//! of it. For any other instruction the cards that it needs are first given slots of their own.

use std::mem;

use super::handling::side;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{Pile, PileId};
use crate::compile::{Cards, Function, Instruction, Move, Operand, Positions};
use crate::machine::evaluate::Evaluator;
use crate::machine::event::{Event, Progress, done, stop};
use crate::machine::run::Machine;
use crate::machine::value::Value;
use crate::symbolic::{Inquirer, Lookup, Pack, Sum};
use crate::syntax::tree::{Pickup, Rearrangement, Share, Spot};

/// As many cards as a pile can hold.
const ALL: i64 = i64::MAX;

impl Evaluator<'_> {
    /// The count, source and destination of a `take` or `deal` that is to leave sizes lazy.
    #[inline]
    pub(in crate::machine) fn lazy_transfer(self, action: &Move) -> Option<(Sum, PileId, PileId)> {
        let is_allowed = self.inquirer().allowed.contains(Mechanisms::LAZY_SIZES);
        let (count, from, to) = is_allowed.then(|| action.transfer())??;
        let (Value::Pile(from), Value::Pile(to)) = (self.read(from), self.read(to)) else {
            return None;
        };
        let count = self.as_sum(self.read(count)).filter(|sum| sum.residue.is_none())?;
        let is_lazy = count.constant().is_none() || self.has_a_lazy_size(*from);
        (is_lazy && self.inquirer().uses(Mechanisms::LAZY_SIZES))
            .then(|| (count.into_owned(), *from, *to))
    }

    pub(in crate::machine) fn has_a_lazy_size(self, pile: PileId) -> bool {
        self.pack().has_stretches()
            && self.state.table.pile(pile).is_ok_and(|it| self.pack().has_a_stretch_in(it))
    }
}

impl Machine<'_> {
    pub(super) fn transfer(
        &mut self,
        action: &Move,
        (count, from, to): (Sum, PileId, PileId),
    ) -> Progress<()> {
        let held = self.eval().held_cards();
        let slots =
            ask!(self.on_pile(from, |it, pack, pile| it.divide(pack, pile, &count, &held))?);
        done(self.on_table(|table| match *action {
            Move::DealTo { side: written, .. } => table.deal(slots, from, &[to], side(written)),
            _ => table.take(slots, from, to),
        })?)
    }

    /// A shuffle of a pile whose size is lazy keeps that size, and nothing else.
    pub(super) fn shuffle_stretches(&mut self, pile: PileId) -> Progress<()> {
        self.visited.insert(self.state.pc as usize);
        self.on_pile(pile, |it, pack, pile| it.keep_only_the_size(pack, pile))
    }

    /// Gives a slot of its own to each card that an instruction may read or count.
    #[cold]
    pub(in crate::machine) fn expose_operands(
        &mut self,
        instruction: &Instruction,
    ) -> Progress<()> {
        let eval = self.eval();
        let piles = || eval.state.table.piles().map(|(id, _)| id).collect();
        let is_one_pile = |to: &[Operand]| matches!(*to, [it] if eval.read(it).pile().is_ok());
        match *instruction {
            Instruction::Move(ref action) => match **action {
                Move::Take { .. } => done(()),
                Move::DealTo { share: Share::EveryCard, ref to, .. } if is_one_pile(to) => done(()),
                Move::DealTo { from, .. } => self.expose(from, None),
                Move::Put { cards, spot: Spot::On | Spot::Under, .. }
                | Move::Rearrange { how: Rearrangement::Flip | Rearrangement::Reverse, cards }
                | Move::FlipEach(cards) => match cards.positions {
                    None => done(()),
                    Some(Positions::Listed(index)) => self.expose(cards.list, Some(index)),
                    Some(Positions::Range { .. }) => self.expose(cards.list, None),
                },
                Move::Shuffle { cards: Cards { list, positions: None }, ref keeping }
                    if keeping.is_empty() && eval.read(list).pile().is_ok() =>
                {
                    done(())
                }
                // Which piles it turns over depends on the sides of stretches that may be empty.
                Move::Pickup(ref how)
                    if matches!(how, Pickup::Peirce)
                        || eval.state.table.deal.is_some_and(|deal| deal.face_up) =>
                {
                    self.expose_piles(piles(), ALL)
                }
                Move::Pickup(_) => done(()),
                _ => self.expose_all(instruction),
            },
            Instruction::Index { list, index, .. } => self.expose(list, Some(index)),
            Instruction::Function { function: Function::Position, ref arguments, .. }
                if arguments.len() == 1 =>
            {
                self.expose_piles(piles(), ALL)
            }
            Instruction::Function { function: Function::Size, .. } | Instruction::List { .. } => {
                done(())
            }
            Instruction::Walk { list, .. } | Instruction::Choose { list, .. }
                if eval.read(list).pile().is_err() =>
            {
                done(())
            }
            _ => self.expose_all(instruction),
        }
    }

    fn expose_all(&mut self, instruction: &Instruction) -> Progress<()> {
        for operand in instruction.reads() {
            ask!(self.expose(operand, None)?);
        }
        done(())
    }

    /// In the piles that an operand is or holds, as far as a position if that is a number.
    fn expose(&mut self, list: Operand, position: Option<Operand>) -> Progress<()> {
        let (list, mut piles) = (self.read(list), Vec::new());
        list.each_part(&Value::holds_piles, &mut |pile| piles.extend(pile.pile()));
        let depth = position.filter(|_| list.pile().is_ok()).map(|it| self.read(it).number());
        self.expose_piles(piles, depth.and_then(Result::ok).unwrap_or(ALL))
    }

    fn expose_piles(&mut self, piles: Vec<PileId>, depth: i64) -> Progress<()> {
        for pile in piles {
            if self.eval().has_a_lazy_size(pile) {
                ask!(self.on_pile(pile, |it, pack, pile| it.expose(pack, pile, depth))?);
            }
        }
        done(())
    }

    fn on_pile<T>(
        &mut self,
        id: PileId,
        action: impl FnOnce(&Inquirer, &mut Pack, &mut Pile) -> Lookup<T>,
    ) -> Progress<T> {
        // What holds in one case of an analysis must not be written into the state.
        if self.context.inquirer.is_analysing() {
            return stop(Event::Unknown);
        }
        self.eval().pile(id)?;
        let mut pile = mem::take(self.state.table.pile_mut(id));
        let result = action(&self.context.inquirer, &mut self.state.pack, &mut pile);
        *self.state.table.pile_mut(id) = pile;
        done(ask!(result))
    }
}
