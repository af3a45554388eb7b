//! Physical moves: their operands are worked out and every question asked before a card is touched.

mod gathering;
mod laying;
mod mixing;
mod selection;
mod stacking;

use smallvec::SmallVec;

pub(super) use selection::numbered_face;

use super::evaluate::Intent;
use super::fault::{fault, no_such_place, wrong_kind};
use super::{Interrupt, Machine, Value};
use crate::base::wording::counted;
use crate::cards::table::{self, Obstacle, Packet, PileId, Side, Table};
use crate::compile::{Cards, Move, Operand};
use crate::diagnostic::Code;
use crate::outcome::ChoiceKind;
use crate::syntax::tree::{self, Rearrangement, Share, Spot, Weave};

fn side(written: Option<tree::Side>) -> Option<Side> {
    written.map(|side| Side::known(side == tree::Side::Up))
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn make_move(&mut self, action: &Move) -> Result<(), Interrupt> {
        match *action {
            Move::Cut { pile, count } => self.cut(self.read(pile).pile()?, count),
            Move::DealPiles { piles, each, from, side: written } => {
                let (piles, from) = (self.count(piles)?, self.read(from).pile()?);
                let count =
                    self.cards_to_deal(each.map_or(Share::EveryCard, Share::Each), from, piles)?;
                self.on_table(|table| table.deal_piles(piles, count, from, side(written)))
            }
            Move::DealTo { share, from, ref to, side: written } => {
                let (from, to) = (self.read(from).pile()?, self.destinations(to)?);
                let count = self.cards_to_deal(share, from, to.len())?;
                self.on_table(|table| table.deal(count, from, &to, side(written)))
            }
            Move::Pickup(ref how) => self.pickup(how),
            Move::Take { count, from, to } => {
                let (count, from, to) =
                    (self.count(count)?, self.read(from).pile()?, self.read(to).pile()?);
                self.on_table(|table| table.take(count, from, to))
            }
            Move::Put { ref cards, pile, spot } => self.put(cards, pile, spot),
            Move::Rearrange { how, ref cards } => {
                let packet = self.packet(cards)?;
                self.on_table(|table| table.rearrange(&packet, |slots| rearrange(how, slots)))
            }
            Move::FlipEach(ref cards) => {
                self.places(cards, Intent::Look)?
                    .into_iter()
                    .for_each(|place| self.state.table.turn_over(place));
                Ok(())
            }
            Move::FaroInto { weave, from, into } => {
                let (from, into) = (self.read(from).pile()?, self.read(into).pile()?);
                let upper = self.on_table(|table| table.join(from, into))?;
                self.on_table(|table| {
                    table.rearrange(&Packet::whole(into), |slots| {
                        table::faro(slots, upper, weave == Weave::Out)
                    })
                })
            }
            Move::Layout { rows, columns, from, to, side: written } => {
                let (rows, columns) = (self.count(rows)?, self.count(columns)?);
                let (from, to) = (self.read(from).pile()?, self.read(to).pile()?);
                self.on_table(|table| {
                    table.lay_out((rows.saturating_mul(columns), columns), from, to, side(written))
                })
            }
            Move::Shuffle { ref cards, ref keeping } => self.shuffle(cards, keeping),
            Move::Riffle(pile) => self.riffle(self.read(pile).pile()?),
            Move::RiffleInto { from, into } => {
                self.riffle_into(self.read(from).pile()?, self.read(into).pile()?)
            }
        }
    }

    #[inline]
    fn on_table<T>(
        &mut self,
        action: impl FnOnce(&mut Table) -> Result<T, Obstacle>,
    ) -> Result<T, Interrupt> {
        action(&mut self.state.table).map_err(|obstacle| self.obstacle(obstacle))
    }

    fn cut(&mut self, pile: PileId, count: Option<Operand>) -> Result<(), Interrupt> {
        let count = match (count, self.pile(pile)?.len()) {
            (Some(count), _) => self.read(count).number()?,
            (None, size) => {
                self.one_of(ChoiceKind::Cut, size.saturating_sub(1).max(1))? as i64
                    + i64::from(size > 1)
            }
        };
        self.on_table(|table| table.cut(pile, count))
    }

    fn cards_to_deal(
        &self,
        share: Share<Operand>,
        from: PileId,
        piles: usize,
    ) -> Result<usize, Interrupt> {
        Ok(match share {
            Share::EveryCard => self.pile(from)?.len(),
            Share::InAll(count) => self.count(count)?,
            Share::Each(count) => self.count(count)?.saturating_mul(piles),
        })
    }

    /// Piles, or lists of piles such as `piles`.
    pub(super) fn destinations(
        &self,
        written: &[Operand],
    ) -> Result<SmallVec<[PileId; 4]>, Interrupt> {
        let mut piles = SmallVec::new();
        for &destination in written {
            match self.read(destination) {
                whole @ Value::List(list) => {
                    for entry in self.items(whole)?.bounded()?.iter() {
                        piles.push(
                            entry
                                .pile()
                                .map_err(|_| wrong_kind("a pile", &Value::List(list.clone())))?,
                        );
                    }
                }
                single => piles.push(single.pile()?),
            }
        }
        Ok(piles)
    }

    fn put(&mut self, cards: &Cards, pile: Operand, spot: Spot<Operand>) -> Result<(), Interrupt> {
        let (places, pile) = (self.places(cards, Intent::Lift)?, self.read(pile).pile()?);
        let staying = self.state.table.size_of_destination(pile)
            - places.iter().filter(|place| place.pile == pile).count();
        let gap = match spot {
            Spot::On => 0,
            Spot::Under => staying,
            Spot::At(position) => {
                let position = self.read(position).number()?;
                self.index_of(position, staying + 1, &Value::Nothing).map_err(|_| {
                    let whole = format!(
                        "`{}` holds {}",
                        self.pile_name(pile),
                        counted(staying, "other card")
                    );
                    no_such_place(position, staying + 1, &whole)
                })?
            }
            Spot::Anywhere => self.one_of(ChoiceKind::Put, staying + 1)?,
        };
        self.on_table(|table| table.put(&places, pile, gap))
    }

    pub(super) fn close_pile(&mut self) -> Result<(), Interrupt> {
        let pile = PileId::Own(self.state.table.own.len() as u32 - 1);
        self.state.table.close_own_pile().map_err(|_| {
            let (name, left) =
                (self.pile_name(pile), counted(self.state.table.size_of_destination(pile), "card"));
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
