//! Common subexpressions: what a function's `if` has compared is not worked out again in its
//! branches. A function changes nothing, so the value would be the same.

use super::compiler::Compiler;
use super::instruction::Operand;
use crate::syntax::tree::{Expr, ExprKind};

/// Each expression is matched against so many at most.
const MOST_AVAILABLE: usize = 8;

impl<'a> Compiler<'a> {
    /// Works out the sides of a comparison, which then stay available while `inside` runs.
    pub(super) fn with_sides_of(&mut self, condition: &'a Expr, inside: impl FnOnce(&mut Self)) {
        let outer = self.frame.available.len();
        self.scoped(|this| {
            if let ExprKind::Compare { left, right, .. } = &condition.kind
                && outer < MOST_AVAILABLE
            {
                for side in [left, right] {
                    let operand = this.operand(side);
                    this.frame.available.push((side, operand));
                }
            }
            inside(this);
        });
        self.frame.available.truncate(outer);
    }

    pub(super) fn available(&self, expr: &Expr) -> Option<Operand> {
        let mut available = self.frame.available.iter();
        available.find(|(known, _)| self.is_same(known, expr)).map(|&(_, operand)| operand)
    }

    /// It may miss that two expressions are the same.
    pub(super) fn is_same(&self, one: &Expr, other: &Expr) -> bool {
        use ExprKind::*;
        match (&one.kind, &other.kind) {
            _ if std::ptr::eq(one, other) => true,
            (Number(one), Number(other)) => one == other,
            (Deck, Deck) => true,
            (NumberedPile(one), NumberedPile(other)) => self.is_same(one, other),
            (Name(one), Name(other)) => self.definition(one) == self.definition(other),
            (Index { list, index }, Index { list: other_list, index: other_index }) => {
                self.is_same(list, other_list) && self.is_same(index, other_index)
            }
            (Call { name, arguments }, Call { name: other_name, arguments: others }) => {
                self.definition(name) == self.definition(other_name)
                    && arguments.len() == others.len()
                    && arguments.iter().zip(others).all(|(one, other)| self.is_same(one, other))
            }
            (Arithmetic { first, rest }, Arithmetic { first: other_first, rest: others }) => {
                let mut steps = rest.iter().zip(others);
                self.is_same(first, other_first)
                    && rest.len() == others.len()
                    && steps.all(|(one, other)| one.0 == other.0 && self.is_same(&one.1, &other.1))
            }
            _ => false,
        }
    }
}
