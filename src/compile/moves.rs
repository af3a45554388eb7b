//! The operands of physical moves.

use super::compiler::Compiler;
use super::instruction::{Cards, Instruction, Move, Operand};
use super::program::Constant;
use crate::outcome::ChoiceKind;
use crate::resolve::{Function, GRID};
use crate::syntax::tree::{self, Expr, ExprKind, Pickup, Share, Spot};

impl<'a> Compiler<'a> {
    pub(super) fn physical_move(&mut self, action: &'a tree::Move) -> Move {
        use tree::Move as Written;
        match action {
            Written::Cut { pile, count } => Move::Cut {
                pile: self.source(pile),
                count: count.as_ref().map(|count| self.count(count, ChoiceKind::Cut)),
            },
            Written::CutPiles { pile, piles } => {
                Move::CutPiles { pile: self.source(pile), piles: self.operand(piles) }
            }
            Written::DealPiles { piles, each, from, side } => Move::DealPiles {
                piles: self.count(piles, ChoiceKind::Deal),
                each: each.as_ref().map(|each| self.count(each, ChoiceKind::Deal)),
                from: self.source(from),
                side: *side,
            },
            Written::DealTo { share, from, to, side } => Move::DealTo {
                share: self.share(share, from),
                from: self.source(from),
                to: to.iter().map(|pile| self.operand(pile)).collect(),
                side: *side,
            },
            Written::Pickup(how) => Move::Pickup(self.pickup(how)),
            Written::Take { count, from, to } => Move::Take {
                count: self.count_off(count, from, ChoiceKind::Take),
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

    /// A number, or the spectator's choice from `any LIST`.
    fn count(&mut self, count: &'a Expr, kind: ChoiceKind) -> Operand {
        let ExprKind::Any(list) = &count.kind else { return self.operand(count) };
        let (list, to) = (self.operand(list), self.frame.fresh());
        self.emit(count.span, Instruction::Choose { to, kind, list });
        Operand::Register(to)
    }

    /// The same, or for a bare `any` some of the source's cards but not all.
    fn count_off(&mut self, count: &'a Expr, from: &'a Option<Expr>, kind: ChoiceKind) -> Operand {
        if !matches!(&count.kind, ExprKind::Name(any) if self.definition(any).is_none()) {
            return self.count(count, kind);
        }
        let (arguments, to) = ([self.source(from)].into(), self.frame.fresh());
        self.emit(
            count.span,
            Instruction::Function { to, function: Function::Portions, arguments },
        );
        self.emit(count.span, Instruction::Choose { to, kind, list: Operand::Register(to) });
        Operand::Register(to)
    }

    /// The pile of a `layout` that names none.
    fn grid(&mut self) -> Operand {
        if let Some(variable) = self.resolution.grid_variables.get(&self.frame.statement) {
            return Operand::Register(self.frame.variables[variable]);
        }
        let pile = self.resolution.piles.get_index_of(GRID).expect("a `layout` makes this pile");
        self.constant(Constant::Pile(pile as u32))
    }

    fn share(&mut self, share: &'a Share<Expr>, from: &'a Option<Expr>) -> Share<Operand> {
        match share {
            Share::EveryCard => Share::EveryCard,
            Share::Each(count) => Share::Each(self.count(count, ChoiceKind::Deal)),
            Share::InAll(count) => Share::InAll(self.count_off(count, from, ChoiceKind::Deal)),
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
            Spot::At(position) => Spot::At(self.count(position, ChoiceKind::Put)),
        }
    }
}
