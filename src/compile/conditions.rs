//! Conditions become jumps, so `and` and `or` stop early.

use super::compiler::{Compiler, LATER};
use super::frame::Jumps;
use super::instruction::{Instruction, Operand, Test};
use super::program::{Comparand, Compared};
use crate::resolve::{Builtin, Feature, Fold};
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
        if let Some(sides) = self.sorted_sides(how, left, right) {
            let test = Test::Compare {
                how,
                feature: None,
                left: sides[0].operand,
                right: sides[1].operand,
            };
            return (test, Some(Compared { how, sides }));
        }
        if matches!(how, Comparison::In | Comparison::NotIn) && self.is_searched(left, right) {
            let sides @ [wanted, list] =
                [self.comparand(left, false), self.comparand(right, right.kind != ExprKind::Order)];
            let is_in = how == Comparison::In;
            let test = Test::Among {
                is_in,
                wanted: wanted.operand,
                feature: list.feature,
                list: list.operand,
            };
            return (test, Some(Compared { how, sides }));
        }
        // The comparison can ask for one side's feature. The right is read last, and preferred.
        let mirror = mirrored(how).filter(|_| self.feature_of_a_face(right).is_some());
        let sides =
            [self.comparand(left, mirror.is_none()), self.comparand(right, mirror.is_some())];
        let (asked, other) =
            if mirror.is_some() { (sides[1], sides[0]) } else { (sides[0], sides[1]) };
        let test = Test::Compare {
            how: mirror.unwrap_or(how),
            feature: asked.feature,
            left: asked.operand,
            right: other.operand,
        };
        (test, Some(Compared { how, sides }))
    }

    /// `1 in value(hand)` and `c in deck` search the right side; `value(c) in [1, 2]` puts one
    /// question to the left.
    fn is_searched(&self, left: &'a Expr, right: &'a Expr) -> bool {
        let is_written_out = matches!(right.kind, ExprKind::List(_) | ExprKind::Range { .. });
        self.feature_of_a_face(right).is_some()
            || !(is_written_out || self.feature_of_a_face(left).is_some())
    }

    /// Where `sort(…)` is tested for equality, the other side is worked out first, so that a proof
    /// can skip the sort at the first card that the other side lacks.
    fn sorted_sides(
        &mut self,
        how: Comparison,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Option<[Comparand; 2]> {
        let sorted = |(side, other): (&'a Expr, &'a Expr)| {
            let (Builtin::Fold(Fold::Sort), list) = self.builtin_call(side)? else { return None };
            let (feature, list) =
                self.look(list).map_or((None, list), |(feature, list)| (Some(feature), list));
            let is_of_the_table =
                !matches!(list.kind, ExprKind::List(_) | ExprKind::Comprehension { .. });
            is_of_the_table.then_some((side, other, feature, list))
        };
        let (side, other, feature, list) = [(left, right), (right, left)]
            .into_iter()
            .find_map(sorted)
            .filter(|_| matches!(how, Comparison::Equal | Comparison::NotEqual))?;
        let (other, to) = (self.comparand(other, false), self.frame.fresh());
        self.scoped(|this| {
            let finish = this.fold_entries(Fold::Sort, feature, list, Some(other.operand), to);
            this.emit(side.span, finish);
        });
        let own = Comparand { span: side.span, operand: Operand::Register(to), feature: None };
        Some(if side.span == left.span { [own, other] } else { [other, own] })
    }

    fn comparand(&mut self, side: &'a Expr, leave_feature: bool) -> Comparand {
        if leave_feature && side.kind == ExprKind::Order {
            return Comparand {
                span: side.span,
                operand: self.deck(),
                feature: Some(Feature::Home),
            };
        }
        let (feature, evaluated) = match self.feature_of_a_face(side).filter(|_| leave_feature) {
            Some((feature, card)) => (Some(feature), card),
            None => (None, side),
        };
        Comparand { span: side.span, operand: self.operand(evaluated), feature }
    }

    pub(super) fn feature_of_a_face(&self, expr: &'a Expr) -> Option<(Feature, &'a Expr)> {
        self.look(expr).filter(|&(feature, _)| feature.is_of_the_face())
    }
}

/// The comparison that says the same with its sides exchanged.
fn mirrored(how: Comparison) -> Option<Comparison> {
    Some(match how {
        Comparison::Equal | Comparison::NotEqual => how,
        Comparison::Less => Comparison::Greater,
        Comparison::Greater => Comparison::Less,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::AtLeast => Comparison::AtMost,
        Comparison::In | Comparison::NotIn => return None,
    })
}
