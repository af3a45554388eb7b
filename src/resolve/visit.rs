//! Questions about the tree that need no names looked up.

use crate::syntax::tree::{Clause, Expr, ExprKind, Statement, StatementKind, TextPart};

/// Visits the expressions directly inside another.
pub(crate) fn for_each_subexpression<'a>(expr: &'a Expr, visit: impl FnMut(&'a Expr)) {
    use ExprKind as E;
    match &expr.kind {
        E::Number(_) | E::Bool(_) | E::Card(_) | E::Name(_) | E::Deck | E::Order | E::Piles => {}
        E::NumberedPile(one) | E::Any(one) | E::Negate(one) | E::Not(one) => {
            [&**one].into_iter().for_each(visit);
        }
        E::List(many) | E::And(many) | E::Or(many) | E::Call { arguments: many, .. } => {
            many.iter().for_each(visit);
        }
        E::Compare { left, right, .. } | E::Index { list: left, index: right } => {
            [&**left, right].into_iter().for_each(visit);
        }
        E::Range { from, to, step } => {
            [&**from, to].into_iter().chain(step.as_deref()).for_each(visit);
        }
        E::If { condition, then, otherwise } => {
            [&**condition, then, otherwise].into_iter().for_each(visit);
        }
        E::Arithmetic { first, rest } => {
            [&**first].into_iter().chain(rest.iter().map(|(_, term)| term)).for_each(visit);
        }
        E::Text(parts) => {
            let values = parts.iter().filter_map(|part| match part {
                TextPart::Value(value) => Some(value),
                TextPart::Words(_) => None,
            });
            values.for_each(visit);
        }
        E::Comprehension { item, clauses } => {
            let clauses = clauses.iter().map(|(Clause::For { list: it, .. } | Clause::If(it))| it);
            clauses.chain([&**item]).for_each(visit);
        }
    }
}

/// It belongs at the top level of a file, and is no step of the performance.
pub(crate) fn is_declaration(statement: &Statement) -> bool {
    use StatementKind::{Const, Function, MoveDeclaration, Test, Use};
    matches!(
        statement.kind,
        Const { .. } | Function { .. } | MoveDeclaration { .. } | Test { .. } | Use(_)
    )
}

/// A number that is written out, with its sign.
pub(crate) fn written_number(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Negate(inner) => written_number(inner)?.checked_neg(),
        _ => None,
    }
}

/// A position that is written so counts from the bottom.
pub(crate) fn starts_with_minus(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Number(number) => *number < 0,
        ExprKind::Arithmetic { first, .. } => starts_with_minus(first),
        other => matches!(other, ExprKind::Negate(_)),
    }
}
