//! Conditions become jumps, so `and` and `or` stop early.

use itertools::Itertools;

use super::compiler::{Compiler, LATER};
use super::frame::Jumps;
use super::instruction::{Instruction, Operand, Test};
use super::program::{Comparand, Compared};
use crate::syntax::tree::{Comparison, Expr, ExprKind};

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
        let (asked, [left, right]) =
            self.steady_side_first(how, [left, right], sides.map(|it| it.operand));
        let test = Test::Compare { how: asked, left, right };
        (test, Some(Compared { how, sides }))
    }

    /// Of two unknown cards, a proof asks the first for its whole value, and the second only for
    /// the outcome. So the first should be the one that is the same in each round of a loop.
    pub(super) fn steady_side_first(
        &self,
        how: Comparison,
        sides: [&'a Expr; 2],
        [left, right]: [Operand; 2],
    ) -> (Comparison, [Operand; 2]) {
        let mirrored = match how {
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Greater => Comparison::Less,
            Comparison::AtLeast => Comparison::AtMost,
            Comparison::Equal | Comparison::NotEqual => how,
            Comparison::In | Comparison::NotIn => return (how, [left, right]),
        };
        let varies =
            |side| self.frame.walked.is_some_and(|entry| self.needs(side, entry).is_some());
        let are_like = sides
            .map(|side| self.look(side).map(|it| it.0))
            .into_iter()
            .all_equal_value()
            .is_ok_and(|it| it.is_some());
        if are_like && sides.map(varies) == [true, false] {
            (mirrored, [right, left])
        } else {
            (how, [left, right])
        }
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
