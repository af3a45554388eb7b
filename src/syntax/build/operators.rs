//! Precedence climbing: the flat row `a + b * c` that the grammar matched becomes `a + (b * c)`.

use super::{Builder, Built, Parts};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::tree::{Arithmetic, Comparison, Expr, ExprKind};

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Any,
    Or,
    And,
    Not,
    Comparison,
    /// Only a range takes a `by`, so one that is met at this level is astray.
    Step,
    Range,
    Sum,
    Product,
    Sign,
    Power,
}

impl Precedence {
    fn of_next(row: &Parts) -> Option<Self> {
        Some(match row.upcoming()? {
            Rule::OR => Self::Or,
            Rule::AND => Self::And,
            Rule::BY => Self::Step,
            Rule::through => Self::Range,
            Rule::add | Rule::subtract => Self::Sum,
            Rule::multiply | Rule::divide | Rule::MOD => Self::Product,
            Rule::power => Self::Power,
            _ => Self::Comparison,
        })
    }
}

impl Builder {
    pub(in crate::syntax) fn expression(&mut self, pair: Pair) -> Built<Expr> {
        self.tighter_than(Precedence::Any, &mut Parts::of(pair))
    }

    /// Takes from the row an operand and every operator that binds more tightly than `floor`.
    fn tighter_than(&mut self, floor: Precedence, row: &mut Parts) -> Built<Expr> {
        let deepest_outside = std::mem::replace(&mut self.deepest, self.depth);
        let first = row.required();
        let mut left = if first.as_rule() == Rule::term {
            self.term(first)
        } else {
            self.prefixed(first, floor, row)
        }?;
        while let Some(level) = Precedence::of_next(row).filter(|&level| level > floor) {
            left = self.joined(left, level, row)?;
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(left)
    }

    fn right_side(
        &mut self,
        operator: Span,
        floor: Precedence,
        row: &mut Parts,
    ) -> Built<Box<Expr>> {
        self.nested(operator, |builder| builder.tighter_than(floor, row)).map(Box::new)
    }

    fn prefixed(&mut self, prefix: Pair, floor: Precedence, row: &mut Parts) -> Built<Expr> {
        let span = self.span(&prefix);
        let (level, kind): (_, fn(_) -> _) = match prefix.as_rule() {
            Rule::condition => return self.conditional(prefix, row),
            Rule::NOT if floor > Precedence::Not => return Err(loose_not(span)),
            Rule::NOT => (Precedence::Not, ExprKind::Not),
            _ => match self.least_number(span, row) {
                Some(least) => return Ok(least),
                None => (Precedence::Sign, ExprKind::Negate),
            },
        };
        self.right_side(span, level, row)
            .map(|operand| Expr { span: span.through(operand.span), kind: kind(operand) })
    }

    /// The one number whose digits are too large without their minus sign.
    fn least_number(&self, sign: Span, row: &mut Parts) -> Option<Expr> {
        let mut rest = row.clone();
        let digits =
            rest.next().filter(|digits| digits.as_str().parse() == Ok(i64::MIN.unsigned_abs()))?;
        (rest.upcoming() != Some(Rule::power)).then(|| {
            *row = rest;
            Expr { kind: ExprKind::Number(i64::MIN), span: sign.through(self.span(&digits)) }
        })
    }

    fn conditional(&mut self, pair: Pair, row: &mut Parts) -> Built<Expr> {
        let mut parts = Parts::of(pair);
        let word = self.span(&parts.required());
        let condition = self.right_side(word, Precedence::Any, &mut Parts::of(parts.required()))?;
        parts.accept(Rule::THEN);
        let then = self.right_side(word, Precedence::Any, &mut Parts::of(parts.required()))?;
        let otherwise = self.right_side(word, Precedence::Any, row)?;
        Ok(Expr {
            span: word.through(otherwise.span),
            kind: ExprKind::If { condition, then, otherwise },
        })
    }

    /// Joins `left` to what follows it, by the operators of one level.
    fn joined(&mut self, left: Expr, level: Precedence, row: &mut Parts) -> Built<Expr> {
        self.enclose(left.span)?;
        let join = match level {
            Precedence::Or | Precedence::And => Self::logic,
            Precedence::Comparison => Self::comparison,
            Precedence::Step | Precedence::Range => Self::range,
            _ => Self::arithmetic,
        };
        join(self, left, level, row)
    }

    fn logic(&mut self, first: Expr, level: Precedence, row: &mut Parts) -> Built<Expr> {
        let mut span = first.span;
        let mut operands = vec![first];
        while Precedence::of_next(row) == Some(level) {
            let operand = self.right_side(self.span(&row.required()), level, row)?;
            span = span.through(operand.span);
            operands.push(*operand);
        }
        Ok(Expr {
            kind: if level == Precedence::Or {
                ExprKind::Or(operands)
            } else {
                ExprKind::And(operands)
            },
            span,
        })
    }

    fn arithmetic(&mut self, first: Expr, level: Precedence, row: &mut Parts) -> Built<Expr> {
        // The right side of a `^` takes every later `^` with it.
        let floor = level.min(Precedence::Sign);
        let mut span = first.span;
        let mut rest = Vec::with_capacity(1);
        while Precedence::of_next(row) == Some(level) {
            let operator = row.required();
            let operand = self.right_side(self.span(&operator), floor, row)?;
            span = span.through(operand.span);
            rest.push((arithmetic_of(operator.as_rule()), *operand));
        }
        Ok(Expr { kind: ExprKind::Arithmetic { first: Box::new(first), rest }, span })
    }

    fn comparison(&mut self, left: Expr, level: Precedence, row: &mut Parts) -> Built<Expr> {
        let operator = row.required();
        let right = self.right_side(self.span(&operator), level, row)?;
        if Precedence::of_next(row) == Some(level) {
            return Err(chained_comparison(self.span(&operator), self.span(&row.required())));
        }
        let span = left.span.through(right.span);
        Ok(Expr {
            kind: ExprKind::Compare {
                how: comparison_of(operator.as_rule()),
                left: Box::new(left),
                right,
            },
            span,
        })
    }

    fn range(&mut self, from: Expr, level: Precedence, row: &mut Parts) -> Built<Expr> {
        let operator = self.span(&row.required());
        if level == Precedence::Step {
            return Err(bad_range("`by` belongs after a range", operator));
        }
        let to = self.right_side(operator, level, row)?;
        let step =
            row.accept(Rule::BY).then(|| self.right_side(operator, level, row)).transpose()?;
        if let Some(third) = row.optional(Rule::through) {
            return Err(bad_range("a range has only two ends", self.span(&third)));
        }
        let span = from.span.through(step.as_ref().unwrap_or(&to).span);
        Ok(Expr { kind: ExprKind::Range { from: Box::new(from), to, step }, span })
    }
}

fn arithmetic_of(rule: Rule) -> Arithmetic {
    match rule {
        Rule::add => Arithmetic::Add,
        Rule::subtract => Arithmetic::Subtract,
        Rule::multiply => Arithmetic::Multiply,
        Rule::divide => Arithmetic::Divide,
        Rule::MOD => Arithmetic::Modulo,
        _ => Arithmetic::Power,
    }
}

fn comparison_of(rule: Rule) -> Comparison {
    match rule {
        Rule::equal => Comparison::Equal,
        Rule::unequal => Comparison::NotEqual,
        Rule::less => Comparison::Less,
        Rule::at_most => Comparison::AtMost,
        Rule::greater => Comparison::Greater,
        Rule::at_least => Comparison::AtLeast,
        Rule::IN => Comparison::In,
        _ => Comparison::NotIn,
    }
}

fn loose_not(word: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::Syntax, "this `not` needs parentheses")
        .label(word, "it follows an operator");
    error.help("put them around `not` and what it denies: `a == (not b)`").into()
}

fn chained_comparison(first: Span, second: Span) -> Box<Diagnostic> {
    Diagnostic::error(Code::Syntax, "comparisons can't be chained")
        .label(second, "a second comparison")
        .label(first, "the first")
        .help("join two comparisons with `and`, as in `1 <= n and n <= 13`, or write `n in 1..13`")
        .into()
}

fn bad_range(message: &str, operator: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::Syntax, message).label(operator, "this doesn't fit here");
    error.help("a range is written `1..9`, or with a step, `1..9 by 2`").into()
}
