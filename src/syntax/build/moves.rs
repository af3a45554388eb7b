//! The moves of cards on the table.

use super::{Builder, Built, Parts};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::{Expr, Move, Pickup, Rearrangement, Share, Side, Spot, Weave};

impl Builder {
    pub(super) fn table_move(&mut self, rule: Rule, parts: &mut Parts) -> Built<Move> {
        match rule {
            Rule::cut => self.cut(parts),
            Rule::cut_piles => Ok(Move::CutPiles {
                pile: self.optional_value(parts)?,
                piles: self.value_past_word(parts)?,
            }),
            Rule::deal_piles => self.deal_piles(parts),
            Rule::deal_to => self.deal_to(parts),
            Rule::pickup => self.pickup(parts).map(Move::Pickup),
            Rule::take => self.take(parts),
            Rule::put => self.put(parts),
            Rule::flip => self.rearrange(Rearrangement::Flip, parts),
            Rule::reverse => self.rearrange(Rearrangement::Reverse, parts),
            Rule::flip_each => self.value_past_word(parts).map(Move::FlipEach),
            Rule::faro => self.faro(parts),
            Rule::layout => self.layout(parts),
            Rule::shuffle => self.shuffle(parts),
            Rule::riffle => self.riffle(parts),
            _ => unreachable!("{rule:?} is not a statement"),
        }
    }

    fn cut(&mut self, parts: &mut Parts) -> Built<Move> {
        let first = self.optional_value(parts)?;
        Ok(match parts.next() {
            Some(_) => Move::Cut { pile: first, count: self.optional_value(parts)? },
            None => Move::Cut { pile: None, count: first },
        })
    }

    fn deal_piles(&mut self, parts: &mut Parts) -> Built<Move> {
        let piles = self.value(parts)?;
        parts.accept(Rule::PILES);
        let each = self.value_after(Rule::OF, parts)?;
        Ok(Move::DealPiles {
            piles,
            each,
            from: self.value_after(Rule::FROM, parts)?,
            side: side(parts),
        })
    }

    fn deal_to(&mut self, parts: &mut Parts) -> Built<Move> {
        let share = match self.optional_value(parts)? {
            Some(count) if parts.accept(Rule::EACH) => Share::Each(count),
            Some(count) => Share::InAll(count),
            None => Share::EveryCard,
        };
        let from = self.value_after(Rule::FROM, parts)?;
        parts.accept(Rule::TO);
        Ok(Move::DealTo { share, from, to: self.values(parts)?, side: side(parts) })
    }

    fn pickup(&mut self, parts: &mut Parts) -> Built<Pickup<Expr>> {
        Ok(match parts.upcoming() {
            None => Pickup::InOrder,
            Some(Rule::REVERSED) => Pickup::Reversed,
            Some(Rule::PEIRCE) => Pickup::Peirce,
            Some(Rule::ANY_WORD) => Pickup::AnyOrder,
            Some(_) => {
                let mut piles = self.values(parts)?;
                match self.value_after(Rule::AT, parts)? {
                    Some(place) => Pickup::At { pile: piles.remove(0), place },
                    None => Pickup::Listed(piles),
                }
            }
        })
    }

    fn take(&mut self, parts: &mut Parts) -> Built<Move> {
        let count = self.value(parts)?;
        Ok(Move::Take {
            count,
            from: self.value_after(Rule::FROM, parts)?,
            to: self.value_past_word(parts)?,
        })
    }

    fn put(&mut self, parts: &mut Parts) -> Built<Move> {
        let cards = self.value(parts)?;
        let word = parts.required().as_rule();
        let pile = self.value(parts)?;
        let spot = match word {
            Rule::ON => Spot::On,
            Rule::UNDER => Spot::Under,
            _ => self.value_after(Rule::AT, parts)?.map_or(Spot::Anywhere, Spot::At),
        };
        Ok(Move::Put { cards, pile, spot })
    }

    fn rearrange(&mut self, how: Rearrangement, parts: &mut Parts) -> Built<Move> {
        Ok(Move::Rearrange { how, cards: self.optional_value(parts)? })
    }

    fn faro(&mut self, parts: &mut Parts) -> Built<Move> {
        let weave = if parts.required().as_rule() == Rule::OUT { Weave::Out } else { Weave::In };
        Ok(match (self.optional_value(parts)?, self.value_after(Rule::INTO, parts)?) {
            (Some(from), Some(into)) => Move::FaroInto { weave, from, into },
            (cards, _) => Move::Rearrange { how: Rearrangement::Faro(weave), cards },
        })
    }

    fn layout(&mut self, parts: &mut Parts) -> Built<Move> {
        Ok(Move::Layout {
            rows: self.value(parts)?,
            columns: self.value_past_word(parts)?,
            from: self.value_after(Rule::FROM, parts)?,
            to: self.value_after(Rule::TO, parts)?,
            side: side(parts),
        })
    }

    fn shuffle(&mut self, parts: &mut Parts) -> Built<Move> {
        let cards = self.optional_value(parts)?;
        parts.accept(Rule::KEEPING);
        Ok(Move::Shuffle { cards, keeping: self.values(parts)? })
    }

    fn riffle(&mut self, parts: &mut Parts) -> Built<Move> {
        Ok(match (self.optional_value(parts)?, self.value_after(Rule::INTO, parts)?) {
            (Some(from), Some(into)) => Move::RiffleInto { from, into },
            (pile, _) => Move::Riffle(pile),
        })
    }
}

fn side(parts: &mut Parts) -> Option<Side> {
    parts.accept(Rule::FACE).then(|| if parts.accept(Rule::UP) { Side::Up } else { Side::Down })
}
