//! Cutting, dealing, putting and the other moves that mix nothing.

use crate::base::wording::counted;
use crate::cards::table::{self, Packet, PileId, Side};
use crate::compile::{Cards, Move, Operand};
use crate::diagnostic::Code;
use crate::machine::counting::{binomial, nth_cutting};
use crate::machine::evaluate::Intent;
use crate::machine::event::{Progress, done};
use crate::machine::fault::{Fallible, fault, no_such_place, too_large};
use crate::machine::fork::Ways;
use crate::machine::run::Machine;
use crate::machine::state::State;
use crate::machine::value::Value;
use crate::outcome::ChoiceKind;
use crate::syntax::tree::{self, Rearrangement, Share, Spot, Weave};

pub(super) fn side(written: Option<tree::Side>) -> Option<Side> {
    written.map(|side| Side::known(side == tree::Side::Up))
}

impl Machine<'_> {
    #[inline(never)]
    pub(in crate::machine) fn make(&mut self, action: &Move) -> Progress<()> {
        let eval = self.eval();
        if let Some(transfer) = eval.lazy_transfer(action) {
            return self.transfer(action, transfer);
        }
        let (count, pile) = (|it| eval.read(it).as_count(), |it| eval.read(it).pile());
        match *action {
            Move::Cut { pile: cut, count } => return self.cut(pile(cut)?, count),
            Move::CutPiles { pile: cut, piles } => {
                return self.cut_piles(pile(cut)?, count(piles)?);
            }
            Move::DealPiles { piles, each, from, side: written } => {
                let (piles, from) = (count(piles)?, pile(from)?);
                let count =
                    self.cards_to_deal(each.map_or(Share::EveryCard, Share::Each), from, piles)?;
                self.on_table(|table| table.deal_piles(piles, count, from, side(written)))?;
            }
            Move::DealTo { share, from, ref to, side: written } => {
                let (from, to) = (pile(from)?, eval.destinations(to)?);
                let count = self.cards_to_deal(share, from, to.len())?;
                self.on_table(|table| table.deal(count, from, &to, side(written)))?;
            }
            Move::Pickup(ref how) => return self.pickup(how),
            Move::Take { count: taken, from, to } => {
                let (count, from, to) = (count(taken)?, pile(from)?, pile(to)?);
                self.on_table(|table| table.take(count, from, to))?;
            }
            Move::Put { ref cards, pile, spot } => return self.put(cards, pile, spot),
            Move::Rearrange { how, ref cards } => {
                let packet = ask!(eval.packet(cards)?);
                self.on_table(|table| table.rearrange(&packet, |slots| rearrange(how, slots)))?;
            }
            Move::FlipEach(ref cards) if let Some(turned) = eval.turnable_in_riffles(cards) => {
                let State { pack, table, .. } = &mut self.state;
                turned
                    .into_iter()
                    .for_each(|(riffle, card)| pack.turn_over_in(riffle, card, table));
            }
            Move::FlipEach(ref cards) => {
                let places = ask!(eval.places(cards, Intent::Look)?);
                places.into_iter().for_each(|place| self.state.table.turn_over(place));
            }
            Move::FaroInto { weave, from, into } => {
                let (from, into) = (pile(from)?, pile(into)?);
                let upper = self.on_table(|table| table.join(from, into))?;
                let weave = |slots: &mut [_]| table::faro(slots, upper, weave == Weave::Out);
                self.on_table(|table| table.rearrange(&Packet::whole(into), weave))?;
            }
            Move::Layout { rows, columns, from, to, side: written } => {
                let (rows, columns, from, to) =
                    (count(rows)?, count(columns)?, pile(from)?, pile(to)?);
                let size = (rows.saturating_mul(columns), columns);
                self.on_table(|table| table.lay_out(size, from, to, side(written)))?;
            }
            Move::Shuffle { ref cards, ref keeping } => return self.shuffle(cards, keeping),
            Move::Riffle(riffled) => return self.riffle(pile(riffled)?),
            Move::RiffleInto { from, into } => return self.riffle_into(pile(from)?, pile(into)?),
        }
        done(())
    }

    fn cut(&mut self, pile: PileId, count: Option<Operand>) -> Progress<()> {
        let count = match (count, self.eval().pile(pile)?.len()) {
            (Some(count), _) => self.read(count).number()?,
            (None, size) => {
                let way = ask!(self.one_of(ChoiceKind::Cut, size.saturating_sub(1).max(1)));
                way as i64 + i64::from(size > 1)
            }
        };
        done(self.on_table(|table| table.cut(pile, count))?)
    }

    fn cut_piles(&mut self, pile: PileId, piles: usize) -> Progress<()> {
        if piles == 0 {
            let message = "cards can't be cut into no piles";
            return Err(fault(Code::ImpossibleMove, message, "cut into one pile or more"));
        }
        self.on_table(|table| table.can_make_piles(piles, piles, pile))?;
        let cards = self.eval().pile(pile)?.len();
        let too_many = || too_large("the number of ways to cut so many piles", i64::MAX, "ways");
        let ways = binomial(cards - 1, piles - 1).ok_or_else(too_many)?;
        let way = ask!(self.way(ChoiceKind::Cut, Ways::Even(ways)));
        let sizes = nth_cutting(cards, piles, way).ok_or_else(too_many)?;
        self.state.table.cut_piles(&sizes, pile);
        done(())
    }

    fn cards_to_deal(&self, share: Share<Operand>, from: PileId, piles: usize) -> Fallible<usize> {
        Ok(match share {
            Share::EveryCard => self.eval().pile(from)?.len(),
            Share::InAll(count) => self.read(count).as_count()?,
            Share::Each(count) => self.read(count).as_count()?.saturating_mul(piles),
        })
    }

    fn put(&mut self, cards: &Cards, pile: Operand, spot: Spot<Operand>) -> Progress<()> {
        ask!(self.eval().strip_out(cards));
        let (places, pile) =
            (ask!(self.eval().places(cards, Intent::Lift)?), self.read(pile).pile()?);
        let staying = self.state.table.size_of_destination(pile)
            - places.iter().filter(|place| place.pile == pile).count();
        let gap = match spot {
            Spot::On => 0,
            Spot::Under => staying,
            Spot::At(position) => {
                let position = self.read(position).number()?;
                self.eval().index_of(position, staying + 1, &Value::Nothing).map_err(|_| {
                    let whole = format!(
                        "`{}` holds {}",
                        self.eval().pile_name(pile),
                        counted(staying, "other card")
                    );
                    no_such_place(position, staying + 1, &whole)
                })?
            }
            Spot::Anywhere => ask!(self.one_of(ChoiceKind::Put, staying + 1)),
        };
        done(self.on_table(|table| table.put(&places, pile, gap))?)
    }

    pub(in crate::machine) fn close_pile(&mut self) -> Fallible<()> {
        let pile = PileId::Own(self.state.table.own.len() as u32 - 1);
        self.state.table.close_own_pile().map_err(|_| {
            let (name, left) = (
                self.eval().pile_name(pile),
                counted(self.state.table.size_of_destination(pile), "card"),
            );
            let help = format!("put them somewhere before the block ends: `put {name} on deck`");
            fault(
                Code::PileLeftOver,
                format!("`{name}` still holds {left} when its block ends"),
                help,
            )
        })
    }
}

#[inline]
fn rearrange(how: Rearrangement, slots: &mut [table::Slot]) {
    match how {
        Rearrangement::Flip => table::flip(slots),
        Rearrangement::Reverse => slots.reverse(),
        Rearrangement::Faro(Weave::Out) => table::faro(slots, slots.len().div_ceil(2), true),
        Rearrangement::Faro(Weave::In) => table::faro(slots, slots.len() / 2, false),
    }
}
