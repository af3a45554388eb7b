//! Common subexpressions: `if a > b then a else …` works `a` out once. No expression moves a card,
//! so it would come out the same again.

use super::compiler::{Compiler, LATER};
use super::frame::{Jumps, Recalled};
use super::instruction::{Instruction, Operand};
use crate::resolve::{Builtin, Fold};
use crate::syntax::tree::{Expr, ExprKind};

impl<'a> Compiler<'a> {
    /// Emits the condition of an `if` expression, then `ways`, given the jumps taken if false.
    pub(super) fn recalling(&mut self, condition: &'a Expr, ways: impl FnOnce(&mut Self, Jumps)) {
        let ExprKind::Compare { left, right, .. } = &condition.kind else {
            let is_false = self.branch(condition, false);
            return ways(self, is_false);
        };
        self.scoped(|this| {
            let ((test, compared), earlier) = (this.test(condition), this.frame.recalled.len());
            for (expr, side) in [left, right]
                .into_iter()
                .zip(compared.into_iter().flat_map(|compared| compared.sides))
            {
                let recalled = Recalled { expr, value: side.operand, depth: this.frame.depth };
                // A proof may skip a sort that is only compared, and leave no true value.
                let is_true_value = side.feature.is_none()
                    && !matches!(this.builtin_call(expr), Some((Builtin::Fold(Fold::Sort), _)));
                this.frame.recalled.extend(is_true_value.then_some(recalled));
            }
            let is_false =
                this.emit(condition.span, Instruction::Branch { test, when: false, target: LATER });
            ways(this, vec![is_false]);
            this.frame.recalled.truncate(earlier);
        });
    }

    pub(super) fn recall(&self, expr: &Expr) -> Option<Operand> {
        let is_it = |recalled: &&Recalled| {
            recalled.depth == self.frame.depth && are_alike(recalled.expr, expr)
        };
        // Only the nearest few are looked at, so that a long chain of `else if` stays cheap.
        self.frame.recalled.iter().rev().take(4).find(is_it).map(|recalled| recalled.value)
    }
}

fn are_alike(one: &Expr, other: &Expr) -> bool {
    use ExprKind::{Arithmetic, Call, Deck, Index, Name, Number};
    match (&one.kind, &other.kind) {
        (Deck, Deck) => true,
        (Number(one), Number(other)) => one == other,
        (Name(one), Name(other)) => one.text == other.text,
        (Index { list, index }, Index { list: other_list, index: other_index }) => {
            are_alike(list, other_list) && are_alike(index, other_index)
        }
        (Call { name, arguments }, Call { name: other_name, arguments: others }) => {
            (&name.text, arguments.len()) == (&other_name.text, others.len())
                && arguments.iter().zip(others).all(|(one, other)| are_alike(one, other))
        }
        (Arithmetic { first, rest }, Arithmetic { first: other_first, rest: others }) => {
            are_alike(first, other_first)
                && rest.len() == others.len()
                && rest
                    .iter()
                    .zip(others)
                    .all(|(one, other)| one.0 == other.0 && are_alike(&one.1, &other.1))
        }
        _ => false,
    }
}
