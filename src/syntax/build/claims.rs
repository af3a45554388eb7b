//! Claims and questions: `assert`, `deduce` and `odds`.

use dashu_int::UBig;

use super::{Builder, Built, Parts};
use crate::base::limits::CHANCE_DIGITS;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::tree::{OddsClaim, Order, Relation, StatementKind};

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

    pub(super) fn odds(&mut self, parts: &mut Parts) -> Built<StatementKind> {
        Ok(StatementKind::Odds {
            value: self.value(parts)?,
            given: self.value_after(Rule::GIVEN, parts)?,
            claim: parts.next().map(|claim| self.odds_claim(claim).map(Box::new)).transpose()?,
        })
    }

    fn odds_claim(&self, pair: Pair) -> Built<OddsClaim> {
        let span = self.head_span(&pair);
        let mut parts = Parts::of(pair);
        parts.accept(Rule::AT);
        let relation = match parts.required().as_rule() {
            Rule::IS => Relation::Is,
            Rule::LEAST => Relation::AtLeast,
            Rule::MOST => Relation::AtMost,
            _ => Relation::About,
        };
        let (numerator, denominator) = self.chance(parts.required())?;
        Ok(OddsClaim { relation, numerator, denominator, span })
    }

    fn chance(&self, pair: Pair) -> Built<(UBig, UBig)> {
        let span = self.head_span(&pair);
        if span.bytes().len() > CHANCE_DIGITS {
            let error = Diagnostic::error(
                Code::TooLarge,
                format!("this chance has over {CHANCE_DIGITS} digits"),
            );
            return Err(error.label(span, "too long").help("round it, as in `about 33.3%`").into());
        }
        let is_percentage = pair.as_rule() == Rule::percentage;
        let mut parts = Parts::of(pair);
        let first = parts.required().as_str();
        let (numerator, denominator) = if is_percentage {
            let (whole, decimals) = first.split_once('.').unwrap_or((first, ""));
            (digits(&[whole, decimals].concat()), UBig::from(10_u8).pow(decimals.len() + 2))
        } else {
            (digits(first), parts.next().map_or(UBig::ONE, |below| digits(below.as_str())))
        };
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
}

fn digits(text: &str) -> UBig {
    text.parse().expect("the grammar allows only digits")
}
