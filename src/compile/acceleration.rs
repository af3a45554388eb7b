//! Loop acceleration (Boigelot and Wolper, 1994): a loop that deals one card a round is one deal.
//!
//! A heap that is counted out card by card, to a number that nobody has seen, would fork at each
//! round. So such a loop is compiled twice. `lazy-sizes` runs the closed form, in which the number
//! of rounds is a sum, and all else runs the loop as it is written.

use super::compiler::{Compiler, LATER};
use super::frame::Jumps;
use super::instruction::{Instruction, Move, Operand, Register, Test};
use super::program::Constant;
use crate::resolve::{Builtin, Definition, Function, written_number};
use crate::syntax::tree::{
    self, Arithmetic, Block, Comparison, Expr, ExprKind, Name, Share, Side, StatementKind,
};

/// A loop's body that moves one card, and adds numbers to variables.
struct Round<'a> {
    from: Option<&'a Expr>,
    to: &'a Expr,
    side: Option<Side>,
    counters: Vec<(&'a Name, i64)>,
}

/// The number of rounds: `high - low + extra`.
struct Trips<'a> {
    high: &'a Expr,
    low: Option<&'a Expr>,
    extra: i64,
    /// A negative number means no rounds, as opposed to a fault or no end.
    is_clamped: bool,
}

impl<'a> Compiler<'a> {
    /// Emits the closed form of a statement, if it has one, and gives the jumps past the loop.
    pub(super) fn accelerate(&mut self, statement: &'a StatementKind) -> Jumps {
        let Some((round, trips)) = self.counted_deal(statement) else { return Jumps::new() };
        let (span, count) = (self.frame.statement, self.frame.fresh());
        let mut to_the_loop = vec![self.emit(span, Instruction::Accelerated { target: LATER })];
        let (high, low) = (self.operand(trips.high), self.optional(trips.low));
        let [zero, extra] = [0, trips.extra].map(|it| self.constant(Constant::Number(it)));
        self.compute(count, high, Arithmetic::Subtract, low.unwrap_or(zero));
        let count = self.compute(count, Operand::Register(count), Arithmetic::Add, extra);
        let mut branch = |how| {
            let test = Test::Compare { how, left: count, right: zero };
            self.emit(span, Instruction::Branch { test, when: true, target: LATER })
        };
        to_the_loop.extend((!trips.is_clamped).then(|| branch(Comparison::Less)));
        let no_rounds = branch(Comparison::AtMost);

        let from = self.optional(round.from).unwrap_or_else(|| self.deck());
        let to = self.operand(round.to);
        // This fails for a list of piles, among which one deal would go round.
        self.emit(span, Instruction::Move(Move::Take { count: zero, from, to }.into()));
        let (share, to) = (Share::InAll(count), vec![to]);
        self.emit(
            span,
            Instruction::Move(Move::DealTo { share, from, to, side: round.side }.into()),
        );
        for (name, step) in round.counters {
            let (counter, step, spare) =
                (self.variable(name), self.constant(Constant::Number(step)), self.frame.fresh());
            let added = self.compute(spare, count, Arithmetic::Multiply, step);
            self.compute(counter, Operand::Register(counter), Arithmetic::Add, added);
        }
        let done = self.jump(span);
        self.land(to_the_loop);
        vec![no_rounds, done]
    }

    fn compute(&mut self, to: Register, left: Operand, how: Arithmetic, right: Operand) -> Operand {
        self.emit(self.frame.statement, Instruction::Arithmetic { to, how, left, right });
        Operand::Register(to)
    }

    fn counted_deal(&self, statement: &'a StatementKind) -> Option<(Round<'a>, Trips<'a>)> {
        let (round, trips, own) = match statement {
            StatementKind::Repeat { count, body } => (
                self.round(body)?,
                Trips { high: count, low: None, extra: 0, is_clamped: false },
                None,
            ),
            StatementKind::For { name, list, body } => {
                let ExprKind::Range { from, to, step: None } = &list.kind else { return None };
                let trips = Trips { high: to, low: Some(from), extra: 1, is_clamped: true };
                (self.round(body)?, trips, Some(name))
            }
            StatementKind::While { condition, body } => {
                let round = self.round(body)?;
                let trips = self.trips_while(condition, &round)?;
                (round, trips, None)
            }
            _ => return None,
        };
        let mut piles = round.from.into_iter().chain([round.to]);
        let is_lazy = written_number(trips.high).is_none()
            || trips.low.is_some_and(|it| written_number(it).is_none());
        (is_lazy && piles.all(|it| self.is_invariant(it, &round, own))).then_some((round, trips))
    }

    fn round(&self, body: &'a Block) -> Option<Round<'a>> {
        let (mut deal, mut counters) = (None, Vec::new());
        for statement in body {
            let (count, from, to, side) = match &statement.kind {
                StatementKind::Assign { name, indexes, value } if indexes.is_empty() => {
                    let ExprKind::Arithmetic { first, rest } = &value.kind else { return None };
                    let step = match &rest[..] {
                        [(Arithmetic::Add, step)] => written_number(step)?,
                        [(Arithmetic::Subtract, step)] => written_number(step)?.checked_neg()?,
                        _ => return None,
                    };
                    let is_new = counters.iter().all(|&(other, _)| !self.names(first, other));
                    counters.push((self.names(first, name) && is_new).then_some((name, step))?);
                    continue;
                }
                StatementKind::Move(action) => match &**action {
                    tree::Move::DealTo { share: Share::InAll(count), from, to, side }
                        if to.len() == 1 =>
                    {
                        (count, from, &to[0], *side)
                    }
                    tree::Move::Take { count, from, to } => (count, from, to, None),
                    _ => return None,
                },
                _ => return None,
            };
            if written_number(count) != Some(1) || deal.replace((from.as_ref(), to, side)).is_some()
            {
                return None;
            }
        }
        deal.map(|(from, to, side)| Round { from, to, side, counters })
    }

    /// The two sides of the comparison must come one nearer in each round.
    fn trips_while(&self, condition: &'a Expr, round: &Round) -> Option<Trips<'a>> {
        let ExprKind::Compare { how, ref left, ref right } = condition.kind else { return None };
        let gain = self.step(left, round)?.checked_sub(self.step(right, round)?)?;
        let (high, low) = match (how, gain) {
            (Comparison::Less | Comparison::AtMost | Comparison::NotEqual, 1) => (right, left),
            (Comparison::Greater | Comparison::AtLeast | Comparison::NotEqual, -1) => (left, right),
            _ => return None,
        };
        let extra = matches!(how, Comparison::AtMost | Comparison::AtLeast).into();
        Some(Trips { high, low: Some(low), extra, is_clamped: how != Comparison::NotEqual })
    }

    /// What a round adds to an expression.
    fn step(&self, expr: &'a Expr, round: &Round) -> Option<i64> {
        let is_source = |pile: &Expr| {
            round.from.map_or(pile.kind == ExprKind::Deck, |it| self.is_same(it, pile))
        };
        match (&expr.kind, self.builtin_call(expr)) {
            _ if self.is_invariant(expr, round, None) => Some(0),
            (_, Some((Builtin::Function(Function::Size), pile))) => {
                self.is_same(pile, round.to).then_some(1).or(is_source(pile).then_some(-1))
            }
            (ExprKind::Arithmetic { first, rest }, _) => {
                rest.iter().try_fold(self.step(first, round)?, |step, (how, term)| match how {
                    Arithmetic::Add => step.checked_add(self.step(term, round)?),
                    Arithmetic::Subtract => step.checked_sub(self.step(term, round)?),
                    _ => None,
                })
            }
            _ => round.counters.iter().find(|(name, _)| self.names(expr, name)).map(|it| it.1),
        }
    }

    /// Whether it is the same in every round. `own` is the loop's variable.
    fn is_invariant(&self, expr: &'a Expr, round: &Round, own: Option<&Name>) -> bool {
        let holds = |inner| self.is_invariant(inner, round, own);
        match &expr.kind {
            ExprKind::Number(_) | ExprKind::Deck => true,
            ExprKind::Name(name) => {
                own.is_none_or(|own| self.definition(name) != Some(Definition::Variable(own.span)))
                    && !round.counters.iter().any(|(counter, _)| self.names(expr, counter))
            }
            ExprKind::NumberedPile(number) => holds(number),
            ExprKind::Arithmetic { first, rest } => {
                holds(first) && rest.iter().all(|it| holds(&it.1))
            }
            _ => self.look(expr).is_some_and(|(feature, of)| feature.is_of_the_face() && holds(of)),
        }
    }

    fn names(&self, expr: &Expr, variable: &Name) -> bool {
        matches!(&expr.kind, ExprKind::Name(it) if self.definition(it) == self.definition(variable))
    }
}
