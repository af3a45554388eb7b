//! Expressions: each is an operand at once, or else code that leaves its value in a register.

use super::compiler::Compiler;
use super::instruction::{End, Instruction, Operand, Positions, Register};
use super::program::{Constant, RegionKind};
use crate::cards::ZENER_WORDS;
use crate::resolve::{
    BuiltinValue, Definition, Feature, Fold, Function, starts_with_minus, written_number,
};
use crate::syntax::tree::{Arithmetic, Expr, ExprKind, Name, TextPart};

impl<'a> Compiler<'a> {
    /// Where the value will be. A register that this takes is held to the end of the scope.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Operand {
        if let Some(ready) = self.ready(expr) {
            return ready;
        }
        let to = self.frame.fresh();
        self.evaluate(expr, to);
        Operand::Register(to)
    }

    pub(super) fn operands(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Box<[Operand]> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }

    pub(super) fn optional(&mut self, expr: Option<&'a Expr>) -> Option<Operand> {
        expr.map(|expr| self.operand(expr))
    }

    /// Emits code that leaves the value in `to`, which it writes only when it has read all else.
    pub(super) fn evaluate(&mut self, expr: &'a Expr, to: Register) {
        self.scoped(|this| {
            let start = this.here();
            match this.last_instruction(expr, to) {
                Some(last @ (Instruction::Compare { .. } | Instruction::Function { .. })) => {
                    let operation = this.emit(expr.span, last);
                    this.mark_region(operation, RegionKind::Operation, to);
                }
                Some(last) => _ = this.emit(expr.span, last),
                None => this.mark_region(start, RegionKind::Conditional, to),
            }
        });
    }

    /// The value of an expression that takes no code.
    fn ready(&mut self, expr: &'a Expr) -> Option<Operand> {
        let constant = match &expr.kind {
            _ if let Some(operand) = self.available(expr) => return Some(operand),
            ExprKind::Name(name) => match self.definition(name)? {
                Definition::Variable(_) => {
                    let register = self.variable(name);
                    self.frame.mentioned.push((&name.text, register));
                    return Some(Operand::Register(register));
                }
                Definition::Constant(routine) => Constant::Computed(routine),
                Definition::BuiltinValue(BuiltinValue::Zener) => {
                    let words = ZENER_WORDS.map(|word| self.intern(Constant::Text(word.into())));
                    Constant::List(words.repeat(ZENER_WORDS.len()))
                }
                _ => self.literal(expr)?,
            },
            ExprKind::Deck => Constant::Pile(0),
            ExprKind::Range { from, to, step: None } => {
                let small =
                    |end| written_number(end).filter(|&number| i32::try_from(number).is_ok());
                Constant::Range(small(from)?, small(to)?)
            }
            ExprKind::List(items) => {
                let items: Vec<_> =
                    items.iter().map(|it| self.literal(it)).collect::<Option<_>>()?;
                Constant::List(items.into_iter().map(|item| self.intern(item)).collect())
            }
            _ => self.literal(expr)?,
        };
        Some(self.constant(constant))
    }

    /// A value that is written out, or the name of a pile or a built-in value.
    fn literal(&self, expr: &Expr) -> Option<Constant> {
        Some(match &expr.kind {
            ExprKind::Name(name) => match self.definition(name)? {
                Definition::Pile(pile) => Constant::Pile(pile),
                Definition::BuiltinValue(BuiltinValue::Suit(suit)) => Constant::Suit(suit),
                Definition::BuiltinValue(BuiltinValue::Colour(colour)) => Constant::Colour(colour),
                Definition::BuiltinValue(BuiltinValue::Stack(all)) => Constant::Faces(all.to_vec()),
                _ => return None,
            },
            ExprKind::Text(parts) => match &parts[..] {
                [] => Constant::Text(String::new()),
                [TextPart::Words(words)] => Constant::Text(words.clone()),
                _ => return None,
            },
            ExprKind::Bool(truth) => Constant::Bool(*truth),
            ExprKind::Card(face) => Constant::Face(*face),
            _ => Constant::Number(written_number(expr)?),
        })
    }

    pub(super) fn variable(&self, name: &Name) -> Register {
        match self.definition(name) {
            Some(Definition::Variable(definition)) => self.frame.variables[&definition],
            _ => unreachable!("`{}` was resolved to a variable", name.text),
        }
    }

    /// Emits an expression's code, except for a last instruction that writes `to`.
    fn last_instruction(&mut self, expr: &'a Expr, to: Register) -> Option<Instruction> {
        if let Some(from) = self.ready(expr) {
            return Some(Instruction::Copy { to, from });
        }
        Some(match &expr.kind {
            ExprKind::Order => Instruction::Look { to, feature: Feature::Home, of: self.deck() },
            ExprKind::Piles => {
                Instruction::Function { to, function: Function::Piles, arguments: Box::default() }
            }
            ExprKind::NumberedPile(number) => {
                Instruction::NumberedPile { to, number: self.operand(number) }
            }
            ExprKind::Negate(inner) => {
                let (left, right) = (self.constant(Constant::Number(0)), self.operand(inner));
                Instruction::Arithmetic { to, how: Arithmetic::Subtract, left, right }
            }
            ExprKind::List(items) => Instruction::List { to, items: self.operands(items) },
            ExprKind::Text(parts) => Instruction::Text {
                to,
                parts: parts.iter().map(|part| self.text_part(part)).collect(),
            },
            ExprKind::Range { from, to: last, step } => Instruction::Range {
                to,
                first: self.operand(from),
                last: self.operand(last),
                step: self.optional(step.as_deref()),
            },
            // One card is asked for its starting place, and not the whole pack.
            ExprKind::Index { list, index } if list.kind == ExprKind::Order => {
                let (cards, deck) = (self.frame.fresh(), self.deck());
                let index = self.index(deck, index, cards);
                self.emit(expr.span, index);
                Instruction::Look { to, feature: Feature::Home, of: Operand::Register(cards) }
            }
            ExprKind::Index { list, index } => {
                let list = self.operand(list);
                self.index(list, index, to)
            }
            ExprKind::Arithmetic { first, rest } => return self.arithmetic(first, rest, to),
            ExprKind::Call { name, arguments } => self.call(name, arguments, Some(to)),
            ExprKind::Comprehension { .. } => self.fold(Fold::List, expr, to),
            ExprKind::Not(inner) => {
                let from = self.operand(inner);
                self.emit(inner.span, Instruction::Not { to, from });
                return None;
            }
            &ExprKind::Compare { how, ref left, ref right } => {
                let operands = [left, right].map(|side| self.operand(side));
                let (how, [left, right]) = self.steady_side_first(how, [left, right], operands);
                Instruction::Compare { to, how, left, right }
            }
            ExprKind::If { condition, then, otherwise } => {
                self.either_way(condition, |this, holds| {
                    this.evaluate(if holds { then } else { otherwise }, to)
                });
                return None;
            }
            _ => {
                self.either_way(expr, |this, holds| this.set(expr.span, to, Constant::Bool(holds)));
                return None;
            }
        })
    }

    fn index(&mut self, list: Operand, index: &'a Expr, to: Register) -> Instruction {
        match self.positions(index) {
            Positions::Listed(index) => Instruction::Index { to, list, index },
            range => Instruction::Slice { to, list, positions: Box::new(range) },
        }
    }

    fn either_way(&mut self, condition: &'a Expr, mut way: impl FnMut(&mut Self, bool)) {
        let is_false = self.branch(condition, false);
        way(self, true);
        let done = self.jump(condition.span);
        self.land(is_false);
        way(self, false);
        self.land([done]);
    }

    fn text_part(&mut self, part: &'a TextPart) -> Operand {
        match part {
            TextPart::Words(words) => self.constant(Constant::Text(words.clone())),
            TextPart::Value(value) => self.operand(value),
        }
    }

    fn arithmetic(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Arithmetic, Expr)],
        to: Register,
    ) -> Option<Instruction> {
        let ((how, last), earlier) = rest.split_last()?;
        let mut left = self.operand(first);
        if !earlier.is_empty() {
            let so_far = self.frame.fresh();
            for (how, operand) in earlier {
                let right = self.scoped(|this| this.operand(operand));
                self.emit(
                    first.span.through(operand.span),
                    Instruction::Arithmetic { to: so_far, how: *how, left, right },
                );
                left = Operand::Register(so_far);
            }
        }
        Some(Instruction::Arithmetic { to, how: *how, left, right: self.operand(last) })
    }

    pub(super) fn positions(&mut self, index: &'a Expr) -> Positions {
        let ExprKind::Range { from, to, step } = &index.kind else {
            return Positions::Listed(self.operand(index));
        };
        let [first, last] = [from, to]
            .map(|end| End { position: self.operand(end), from_bottom: starts_with_minus(end) });
        Positions::Range { first, last, step: self.optional(step.as_deref()) }
    }
}

/// Whether a value might be a pile or hold one, so that keeping it means copying cards.
pub(super) fn may_hold_piles(expr: &Expr) -> bool {
    let joins = |how: &Arithmetic| matches!(how, Arithmetic::Add | Arithmetic::Subtract);
    match &expr.kind {
        ExprKind::Number(_)
        | ExprKind::Bool(_)
        | ExprKind::Card(_)
        | ExprKind::Text(_)
        | ExprKind::Order => false,
        ExprKind::Negate(_) | ExprKind::Range { .. } | ExprKind::Compare { .. } => false,
        ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_) => false,
        ExprKind::Arithmetic { first, .. } if written_number(first).is_some() => false,
        ExprKind::Arithmetic { rest, .. }
            if rest.iter().any(|(how, term)| joins(how) && written_number(term).is_some()) =>
        {
            false
        }
        ExprKind::Arithmetic { rest, .. } => {
            rest.iter().all(|(how, _)| joins(how) || *how == Arithmetic::Multiply)
        }
        _ => true,
    }
}
