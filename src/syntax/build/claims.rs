//! Claims and questions: `assert`, `deduce`, `odds` and `average`.

use dashu_int::{IBig, UBig};

use super::{Builder, Built, Parts};
use crate::base::limits::CHANCE_DIGITS;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::tree::{OddsClaim, Order, Question, Relation, StatementKind, Statistic};

impl Builder {
    pub(super) fn assertion(&mut self, parts: &mut Parts) -> Built<StatementKind> {
        Ok(StatementKind::Assert {
            condition: self.value(parts)?,
            message: self.optional_value(parts)?,
        })
    }

    pub(super) fn order_assertion(&mut self, parts: &mut Parts) -> Built<StatementKind> {
        parts.accept(Rule::ORDER);
        let first = parts.required();
        let order = match first.as_rule() {
            Rule::IDENTITY => Order::Identity,
            Rule::REVERSED => Order::Reversed,
            Rule::TIMES => Order::Times {
                factor: self.value(parts)?,
                plus: self.value_after(Rule::PLUS, parts)?,
            },
            _ => Order::Listed(self.expression(first)?),
        };
        Ok(StatementKind::AssertOrder {
            order: Box::new(order),
            message: self.optional_value(parts)?,
        })
    }

    pub(super) fn deduce(&mut self, parts: &mut Parts) -> Built<StatementKind> {
        let target = self.value(parts)?;
        parts.accept(Rule::FROM);
        Ok(StatementKind::Deduce { target, clues: self.values(parts)? })
    }

    /// An `odds` or an `average`, from its first word on.
    pub(super) fn odds(&mut self, pair: Pair, is_best: bool) -> Built<StatementKind> {
        let is_average = pair.as_rule() == Rule::average;
        let parts = &mut Parts::after_word(pair);
        let statistic = if is_average { Statistic::Mean } else { Statistic::Chances };
        let (value, given) = (self.value(parts)?, self.value_after(Rule::GIVEN, parts)?);
        let mut keys = Vec::new();
        if parts.accept(Rule::FOR) && parts.accept(Rule::EACH) {
            while let Some(key) = self.optional_value(parts)? {
                keys.push(key);
            }
        }
        let claim = parts.next().map(|claim| self.odds_claim(claim)).transpose()?;
        let question = Question { statistic, is_best, value, given, keys, claim };
        Ok(StatementKind::Odds(Box::new(question)))
    }

    fn odds_claim(&self, pair: Pair) -> Built<OddsClaim> {
        let (span, is_chance) = (self.head_span(&pair), pair.as_rule() == Rule::odds_claim);
        let mut parts = Parts::of(pair);
        parts.accept(Rule::AT);
        let relation = match parts.required().as_rule() {
            Rule::IS => Relation::Is,
            Rule::LEAST => Relation::AtLeast,
            Rule::MOST => Relation::AtMost,
            _ => Relation::About,
        };
        let sign = if parts.accept(Rule::negative) { IBig::NEG_ONE } else { IBig::ONE };
        let figure = parts.required();
        let (numerator, denominator) =
            if is_chance { self.chance(figure)? } else { self.mean(figure)? };
        Ok(OddsClaim { relation, numerator: sign * numerator, denominator, span })
    }

    fn chance(&self, pair: Pair) -> Built<(UBig, UBig)> {
        let span = self.head_span(&pair);
        let (numerator, denominator) = self.figure(pair, "chance", "33.3%")?;
        let fault = if denominator.is_zero() {
            "this divides by zero"
        } else if numerator > denominator {
            "this is more than certain"
        } else {
            return Ok((numerator, denominator));
        };
        let error =
            Diagnostic::error(Code::Syntax, "a chance lies between 0 and 1").label(span, fault);
        Err(error.help("write a fraction such as `1/13`, or a percentage such as `85%`").into())
    }

    fn mean(&self, pair: Pair) -> Built<(UBig, UBig)> {
        let span = self.head_span(&pair);
        let (numerator, denominator) = self.figure(pair, "average", "8.65")?;
        if denominator.is_zero() {
            let error = Diagnostic::error(Code::Syntax, "this average is no number")
                .label(span, "this divides by zero");
            return Err(error.help("write a fraction such as `53/5`, or `about 10.6`").into());
        }
        Ok((numerator, denominator))
    }

    /// A fraction, a decimal or a percentage, unreduced.
    fn figure(&self, pair: Pair, noun: &str, rounded: &str) -> Built<(UBig, UBig)> {
        let span = self.head_span(&pair);
        if span.bytes().len() > CHANCE_DIGITS {
            let message = format!("this {noun} has over {CHANCE_DIGITS} digits");
            let error = Diagnostic::error(Code::TooLarge, message).label(span, "too long");
            return Err(error.help(format!("round it, as in `about {rounded}`")).into());
        }
        let decimal = |text: &str, shift: usize| {
            let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
            (digits(&[whole, decimals].concat()), UBig::from(10_u8).pow(decimals.len() + shift))
        };
        let mut parts = Parts::of(pair.clone()).map(|part| part.as_str());
        Ok(match (pair.as_rule(), parts.next()) {
            (Rule::percentage, Some(hundredths)) => decimal(hundredths, 2),
            (_, Some(above)) => (digits(above), parts.next().map_or(UBig::ONE, digits)),
            (_, None) => decimal(pair.as_str(), 0),
        })
    }
}

fn digits(text: &str) -> UBig {
    text.parse().expect("the grammar allows only digits")
}
