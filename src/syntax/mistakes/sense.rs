//! Whether a statement that parses could also be done, as far as its own words show.
//!
//! The grammar takes any value anywhere, so `cut 3 at piles` parses. It is no help to someone who
//! wrote `cut 3 piles`, since 3 is not a pile. A name may stand for anything, and always passes.

use crate::syntax::forms::form_of;
use crate::syntax::tree::{Expr, ExprKind, Move, Share, Spot, StatementKind, Statistic};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Number,
    Bool,
    Pile,
    Other,
}

pub(super) fn makes_sense(statement: &StatementKind) -> bool {
    match statement {
        StatementKind::Move(action) => can_be_done(action),
        StatementKind::Assert { condition, .. } | StatementKind::Reach(condition) => {
            may_be(Type::Bool, [condition])
        }
        StatementKind::While { condition, body } => {
            may_be(Type::Bool, [condition]) && body.iter().all(|inner| makes_sense(&inner.kind))
        }
        StatementKind::Staged { body, .. } => body.iter().all(|inner| makes_sense(&inner.kind)),
        StatementKind::Assign { indexes, .. } => may_be(Type::Number, indexes),
        StatementKind::Odds(question) if question.statistic == Statistic::Mean => {
            may_be(Type::Number, [&question.value])
        }
        StatementKind::Repeat { count, .. } => may_be(Type::Number, [count]),
        StatementKind::Call { otherwise: Some(built_in), .. } => makes_sense(built_in),
        StatementKind::Call { name, .. } => form_of(&name.text).is_none(),
        _ => true,
    }
}

fn can_be_done(action: &Move) -> bool {
    use Type::{Number, Pile};
    match action {
        Move::Cut { pile, count } => may_be(Pile, pile) && may_be(Number, count),
        Move::CutPiles { pile, piles } => may_be(Pile, pile) && may_be(Number, [piles]),
        Move::DealPiles { piles, each, from, .. } => {
            may_be(Number, [piles]) && may_be(Number, each) && may_be(Pile, from)
        }
        Move::DealTo { share, from, to, .. } => {
            let count = match share {
                Share::InAll(count) | Share::Each(count) => Some(count),
                Share::EveryCard => None,
            };
            let to = to.iter().filter(|to| to.kind != ExprKind::Piles);
            may_be(Number, count) && may_be(Pile, from) && may_be(Pile, to)
        }
        Move::Take { count, from, to } => {
            may_be(Number, [count]) && may_be(Pile, from) && may_be(Pile, [to])
        }
        Move::Put { pile, spot: Spot::At(position), .. } => {
            may_be(Pile, [pile]) && may_be(Number, [position])
        }
        Move::Put { pile, .. } => may_be(Pile, [pile]),
        Move::Layout { rows, columns, from, to, .. } => {
            may_be(Number, [rows, columns]) && may_be(Pile, from) && may_be(Pile, to)
        }
        Move::FaroInto { from, into, .. } | Move::RiffleInto { from, into } => {
            may_be(Pile, [from, into])
        }
        _ => true,
    }
}

fn may_be<'a>(wanted: Type, values: impl IntoIterator<Item = &'a Expr>) -> bool {
    values.into_iter().filter_map(type_of).all(|known| known == wanted)
}

fn type_of(value: &Expr) -> Option<Type> {
    const COUNTS: [&str; 5] = ["position", "value", "size", "sum", "count"];
    Some(match &value.kind {
        ExprKind::Number(_) | ExprKind::Negate(_) => Type::Number,
        ExprKind::Any(list) if matches!(list.kind, ExprKind::Range { .. } | ExprKind::List(_)) => {
            Type::Number
        }
        ExprKind::Any(_) => Type::Other,
        ExprKind::Call { name, .. } if COUNTS.contains(&&*name.text) => Type::Number,
        ExprKind::Arithmetic { first, .. } if type_of(first) == Some(Type::Number) => Type::Number,
        ExprKind::Not(inner) if !may_be(Type::Bool, [&**inner]) => Type::Other,
        ExprKind::Bool(_) | ExprKind::Not(_) | ExprKind::Compare { .. } => Type::Bool,
        ExprKind::And(_) | ExprKind::Or(_) => Type::Bool,
        ExprKind::Deck | ExprKind::NumberedPile(_) => Type::Pile,
        ExprKind::Index { list, .. } if list.kind == ExprKind::Deck => Type::Other,
        ExprKind::Card(_) | ExprKind::Text(_) | ExprKind::Range { .. } => Type::Other,
        ExprKind::Piles | ExprKind::Order => Type::Other,
        _ => return None,
    })
}
