//! `assert`, `deduce`, `odds`, `average` and `reach`.

use itertools::Itertools;

use super::compiler::{Compiler, LATER};
use super::frame::Jumps;
use super::instruction::{ClaimId, Instruction, Operand, Purpose, Register, Test, Walking};
use super::program::{ClaimKind, Constant, Evidence};
use crate::diagnostic::Span;
use crate::resolve::{Builtin, Feature, Fold, Function};
use crate::syntax::tree::{Comparison, Expr, ExprKind, Order, Question, Statistic};

impl<'a> Compiler<'a> {
    /// Notes that the statement is reached, whatever becomes of it.
    fn claim(&mut self, kind: ClaimKind) -> ClaimId {
        let claim = self.add_claim(kind);
        self.emit(self.frame.statement, Instruction::Claim(claim));
        claim
    }

    pub(super) fn assertion(&mut self, condition: &'a Expr, message: Option<&'a Expr>) {
        self.claim(ClaimKind::Assert { condition: condition.span, evidence: Evidence::default() });
        self.refutable(message, |this, refuted| this.require(condition, refuted));
    }

    /// Emits `conditions` and the code for their failure. They are given a register for the number
    /// of the false claim, and give the jumps that they take once they have set it.
    fn refutable(
        &mut self,
        message: Option<&'a Expr>,
        conditions: impl FnOnce(&mut Self, Register) -> Jumps,
    ) {
        let (span, claim, text) = (self.frame.statement, self.frame.fresh(), self.frame.fresh());
        let refuted = conditions(self, claim);
        let holds = self.jump(span);
        self.land(refuted);
        self.set(span, text, Constant::Nothing);
        if let Some(message) = message {
            self.frame.reserve_used_registers();
            self.aside(Purpose::Message, |this| this.evaluate(message, text));
        }
        self.emit(span, Instruction::Refute { claim, message: text });
        self.land([holds]);
    }

    /// Splits `and` and `all(… for …)` into claims of their own, so that a failure can show the
    /// part that is false.
    fn require(&mut self, condition: &'a Expr, refuted: Register) -> Jumps {
        if let ExprKind::And(parts) = &condition.kind {
            return parts.iter().flat_map(|part| self.require(part, refuted)).collect();
        }
        if let Some((Builtin::Fold(Fold::All), list)) = self.builtin_call(condition)
            && let ExprKind::Comprehension { item, clauses } = &list.kind
        {
            let require = &mut |this: &mut Self| this.require(item, refuted);
            return self.folding(Fold::All, list, clauses, Walking::InOrder, require);
        }
        self.scoped(|this| {
            this.frame.mentioned.clear();
            // The variables of a `for` inside the condition lie above these, and are gone by then.
            let outer_registers = this.frame.in_use;
            let (test, comparison) = this.test(condition);
            let variables = this.frame.mentioned.iter().unique();
            let variables = variables.filter(|&&(_, register)| register < outer_registers);
            let variables =
                variables.map(|&(name, register)| (name.to_owned(), register)).collect();
            let claim = this.add_claim(ClaimKind::Assert {
                condition: condition.span,
                evidence: Evidence { comparison, variables },
            });
            this.unless(test, condition.span, claim, refuted)
        })
    }

    fn unless(&mut self, test: Test, span: Span, claim: ClaimId, refuted: Register) -> Jumps {
        let holds = self.emit(span, Instruction::Branch { test, when: true, target: LATER });
        self.set(span, refuted, Constant::Number(claim.into()));
        let is_false = self.jump(span);
        self.land([holds]);
        vec![is_false]
    }

    pub(super) fn order_assertion(&mut self, order: &'a Order, message: Option<&'a Expr>) {
        let span = self.frame.statement;
        // The claim is added once its operands are known, and no expression adds another meanwhile.
        self.emit(span, Instruction::Claim(self.program.claims.len() as ClaimId));
        let [zero, one, minus_one] =
            [0, 1, -1].map(|number| self.constant(Constant::Number(number)));
        let wanted = match order {
            Order::Identity => self.product([one, zero]),
            Order::Reversed => self.product([minus_one, one]),
            Order::Times { factor, plus } => {
                let terms = [self.operand(factor), self.optional(plus.as_ref()).unwrap_or(zero)];
                self.product(terms)
            }
            Order::Listed(list) => self.operand(list),
        };
        let (to, of) = (self.frame.fresh(), self.deck());
        self.emit(span, Instruction::Look { to, feature: Feature::Home, of });
        let actual = Operand::Register(to);
        let claim = self.add_claim(ClaimKind::Order {
            actual,
            wanted,
            is_identity: *order == Order::Identity,
        });
        let test = Test::Compare { how: Comparison::Equal, left: actual, right: wanted };
        self.refutable(message, |this, refuted| this.unless(test, span, claim, refuted));
    }

    fn product(&mut self, terms: [Operand; 2]) -> Operand {
        let to = self.frame.fresh();
        self.emit(
            self.frame.statement,
            Instruction::Function { to, function: Function::Product, arguments: terms.into() },
        );
        Operand::Register(to)
    }

    pub(super) fn deduce(&mut self, target: &'a Expr, clues: &'a [Expr]) {
        let all = || [target].into_iter().chain(clues);
        let claim =
            self.claim(ClaimKind::Deduce { values: all().map(|value| value.span).collect() });
        let values = self.operands(all());
        self.emit(self.frame.statement, Instruction::Deduce { claim, values });
    }

    /// A table is one `odds` of a list: its keys, and then its value.
    pub(super) fn odds(&mut self, question: &'a Question) {
        let &Question { statistic, is_best, ref value, ref given, ref keys, ref claim } = question;
        let is_of_a_condition = (is_best || claim.is_some()) && statistic == Statistic::Chances;
        let claim = self.claim(ClaimKind::Odds {
            statistic,
            is_best,
            value: value.span,
            keys: keys.iter().map(|key| key.span).collect(),
            claim: claim.clone(),
        });
        let skipped = given.as_ref().map(|given| self.branch(given, false)).unwrap_or_default();
        let mut operand = self.operand(value);
        if is_of_a_condition {
            // Only a condition has one chance, and a branch is what insists on a condition.
            let either_way = self.emit(
                value.span,
                Instruction::Branch { test: Test::IsTrue(operand), when: true, target: LATER },
            );
            self.land([either_way]);
        }
        if !keys.is_empty() {
            let items = self.operands(keys).into_iter().chain([operand]).collect();
            let to = self.frame.fresh();
            self.emit(value.span, Instruction::List { to, items });
            operand = Operand::Register(to);
        }
        self.emit(value.span, Instruction::Odds { claim, value: operand });
        self.land(skipped);
    }

    pub(super) fn reach(&mut self, condition: &'a Expr) {
        let claim = self.claim(ClaimKind::Reach);
        let is_false = self.branch(condition, false);
        self.emit(self.frame.statement, Instruction::Reach(claim));
        self.land(is_false);
    }
}
