//! The operands of physical moves.

use super::compiler::Compiler;
use super::instruction::{Cards, Move, Operand};
use super::program::Constant;
use crate::resolve::GRID;
use crate::syntax::tree::{self, Expr, ExprKind, Pickup, Share, Spot};

impl<'a> Compiler<'a> {
    pub(super) fn physical_move(&mut self, action: &'a tree::Move) -> Move {
        use tree::Move as Written;
        match action {
            Written::Cut { pile, count } => {
                Move::Cut { pile: self.source(pile), count: self.optional(count.as_ref()) }
            }
            Written::DealPiles { piles, each, from, side } => Move::DealPiles {
                piles: self.operand(piles),
                each: self.optional(each.as_ref()),
                from: self.source(from),
                side: *side,
            },
            Written::DealTo { share, from, to, side } => Move::DealTo {
                share: self.share(share),
                from: self.source(from),
                to: to.iter().map(|pile| self.operand(pile)).collect(),
                side: *side,
            },
            Written::Pickup(how) => Move::Pickup(self.pickup(how)),
            Written::Take { count, from, to } => Move::Take {
                count: self.operand(count),
                from: self.source(from),
                to: self.operand(to),
            },
            Written::Put { cards, pile, spot } => Move::Put {
                cards: self.cards(Some(cards)),
                pile: self.operand(pile),
                spot: self.spot(spot),
            },
            Written::Rearrange { how, cards } => {
                Move::Rearrange { how: *how, cards: self.cards(cards.as_ref()) }
            }
            Written::FlipEach(cards) => Move::FlipEach(self.cards(Some(cards))),
            Written::FaroInto { weave, from, into } => {
                Move::FaroInto { weave: *weave, from: self.operand(from), into: self.operand(into) }
            }
            Written::Layout { rows, columns, from, to, side } => Move::Layout {
                rows: self.operand(rows),
                columns: self.operand(columns),
                from: self.source(from),
                to: match to {
                    Some(pile) => self.operand(pile),
                    None => self.grid(),
                },
                side: *side,
            },
            Written::Shuffle { cards, keeping } => Move::Shuffle {
                cards: self.cards(cards.as_ref()),
                keeping: keeping.iter().map(|places| self.positions(places)).collect(),
            },
            Written::Riffle(pile) => Move::Riffle(self.source(pile)),
            Written::RiffleInto { from, into } => {
                Move::RiffleInto { from: self.operand(from), into: self.operand(into) }
            }
        }
    }

    pub(super) fn cards(&mut self, cards: Option<&'a Expr>) -> Cards {
        match cards {
            None => Cards { list: self.deck(), positions: None },
            Some(Expr { kind: ExprKind::Index { list, index }, .. }) => {
                Cards { list: self.operand(list), positions: Some(self.positions(index)) }
            }
            Some(other) => Cards { list: self.operand(other), positions: None },
        }
    }

    fn source(&mut self, pile: &'a Option<Expr>) -> Operand {
        self.optional(pile.as_ref()).unwrap_or_else(|| self.deck())
    }

    /// The pile of a `layout` that names none.
    fn grid(&mut self) -> Operand {
        if let Some(variable) = self.resolution.grid_variables.get(&self.frame.statement) {
            return Operand::Register(self.frame.variables[variable]);
        }
        let pile = self.resolution.piles.get_index_of(GRID).expect("a `layout` makes this pile");
        self.constant(Constant::Pile(pile as u32))
    }

    fn share(&mut self, share: &'a Share<Expr>) -> Share<Operand> {
        match share {
            Share::EveryCard => Share::EveryCard,
            Share::Each(count) => Share::Each(self.operand(count)),
            Share::InAll(count) => Share::InAll(self.operand(count)),
        }
    }

    fn pickup(&mut self, how: &'a Pickup<Expr>) -> Pickup<Operand> {
        match how {
            Pickup::InOrder => Pickup::InOrder,
            Pickup::Reversed => Pickup::Reversed,
            Pickup::Peirce => Pickup::Peirce,
            Pickup::AnyOrder => Pickup::AnyOrder,
            Pickup::Listed(piles) => Pickup::Listed(self.operands(piles).into()),
            Pickup::At { pile, place } => {
                Pickup::At { pile: self.operand(pile), place: self.operand(place) }
            }
        }
    }

    fn spot(&mut self, spot: &'a Spot<Expr>) -> Spot<Operand> {
        match spot {
            Spot::On => Spot::On,
            Spot::Under => Spot::Under,
            Spot::Anywhere => Spot::Anywhere,
            Spot::At(position) => Spot::At(self.operand(position)),
        }
    }
}
