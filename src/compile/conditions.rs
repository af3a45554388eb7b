//! Conditions become jumps, so `and` and `or` stop early.

use super::compiler::{Compiler, LATER};
use super::frame::Jumps;
use super::instruction::{Instruction, Operand, Test};
use super::program::{Comparand, Compared};
use crate::syntax::tree::{Expr, ExprKind};

impl<'a> Compiler<'a> {
    /// Emits jumps that are taken if the condition comes out as `when`.
    pub(super) fn branch(&mut self, condition: &'a Expr, when: bool) -> Jumps {
        match &condition.kind {
            ExprKind::Not(inner) => self.branch(inner, !when),
            ExprKind::And(parts) => self.until_one_is(false, parts, when),
            ExprKind::Or(parts) => self.until_one_is(true, parts, when),
            _ => self.scoped(|this| {
                let (test, _) = this.test(condition);
                vec![this.emit(condition.span, Instruction::Branch { test, when, target: LATER })]
            }),
        }
    }

    fn until_one_is(&mut self, decisive: bool, parts: &'a [Expr], when: bool) -> Jumps {
        let Some((last, earlier)) = parts.split_last() else { return Jumps::new() };
        let mut decided: Jumps =
            earlier.iter().flat_map(|part| self.branch(part, decisive)).collect();
        let mut taken = self.branch(last, when);
        if when == decisive {
            taken.append(&mut decided);
        }
        self.land(decided);
        taken
    }

    pub(super) fn test(&mut self, condition: &'a Expr) -> (Test, Option<Compared>) {
        let ExprKind::Compare { how, ref left, ref right } = condition.kind else {
            return (Test::IsTrue(self.operand(condition)), None);
        };
        let sides = [left, right].map(|side| self.comparand(side));
        let test = Test::Compare { how, left: sides[0].operand, right: sides[1].operand };
        (test, Some(Compared { how, sides }))
    }

    /// Keeps the cards whose feature is compared, so that a false claim can point at them.
    fn comparand(&mut self, side: &'a Expr) -> Comparand {
        let look = self.look(side).filter(|_| self.available(side).is_none());
        let Some((feature, of)) = look.filter(|(it, _)| it.is_of_the_face()) else {
            let operand = self.operand(side);
            let cards = if side.kind == ExprKind::Order { self.deck() } else { operand };
            return Comparand { span: side.span, operand, cards };
        };
        let (cards, to) = (self.operand(of), self.frame.fresh());
        self.emit(side.span, Instruction::Look { to, feature, of: cards });
        Comparand { span: side.span, operand: Operand::Register(to), cards }
    }
}
