//! `+`, `-`, `*`, `/`, `mod` and `^`.

use super::evaluator::Evaluator;
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{Fallible, Fault, fault, impossible, overflow};
use crate::machine::value::{List, Value, wrong_kind};
use crate::syntax::tree::Arithmetic;

#[inline(always)]
pub(crate) fn arithmetic(how: Arithmetic, left: i64, right: i64) -> Fallible<i64> {
    match how {
        Arithmetic::Add => left.checked_add(right).ok_or_else(overflow),
        Arithmetic::Subtract => left.checked_sub(right).ok_or_else(overflow),
        Arithmetic::Multiply => left.checked_mul(right).ok_or_else(overflow),
        Arithmetic::Divide => left
            .checked_div(right)
            .map(|rounded| rounded - i64::from(rounds_up(left, right)))
            .ok_or_else(|| undivided(right)),
        Arithmetic::Modulo if right == 0 => Err(undivided(right)),
        Arithmetic::Modulo => {
            Ok(left.wrapping_rem(right) + if rounds_up(left, right) { right } else { 0 })
        }
        Arithmetic::Power => power(left, right),
    }
}

/// Whether Rust's division, which rounds towards zero, went up.
#[inline]
fn rounds_up(left: i64, right: i64) -> bool {
    (left < 0) != (right < 0) && left.wrapping_rem(right) != 0
}

#[cold]
fn undivided(divisor: i64) -> Box<Fault> {
    if divisor == 0 {
        impossible("nothing can be divided by zero", "guard it, as in `if n == 0 then … else …`")
    } else {
        overflow()
    }
}

fn power(base: i64, exponent: i64) -> Fallible<i64> {
    if exponent < 0 {
        return Err(impossible(
            format!("{base} ^ {exponent} is no whole number"),
            "a power must be 0 or more",
        ));
    }
    // Past 64 only the bases 0, 1 and -1 have a result, and it depends on nothing but the
    // exponent's parity.
    base.checked_pow(exponent.min(64 + exponent % 2) as u32).ok_or_else(overflow)
}

impl Evaluator<'_> {
    pub(super) fn arithmetic(self, how: Arithmetic, left: &Value, right: &Value) -> Eval<Value> {
        self.context.spend(1)?;
        done(match (how, left, right) {
            (_, &Value::Number(left), &Value::Number(right)) => {
                Value::Number(arithmetic(how, left, right)?)
            }
            (_, Value::Arranged(..), _) | (_, _, Value::Arranged(..)) => {
                return self.arithmetic(how, &ask!(self.forced(left)?), &ask!(self.forced(right)?));
            }
            (Arithmetic::Add, Value::Text(left), Value::Text(right)) => {
                self.context.spend((left.len() + right.len()) / 8)?;
                Value::text(format!("{left}{right}"))?
            }
            (Arithmetic::Add, ..) if left.is_list() && right.is_list() => {
                let (joined, added) = self.to_join(left, right)?;
                self.context.spend(joined.len() / 8)?;
                Value::List(joined.followed_by(&added)?)
            }
            (Arithmetic::Subtract, ..) if left.is_list() && right.is_list() => {
                return self.difference(left, right);
            }
            (Arithmetic::Multiply, _, Value::Number(_)) if left.is_list() => {
                let (list, times) = (self.items(left)?, right.as_count()?);
                let entry =
                    |index| self.spend_on_entry(index).map(|()| list.get(index % list.len()));
                Value::List(List::try_of((0..list.len().saturating_mul(times)).map(entry))?)
            }
            (Arithmetic::Add, Value::Text(_), _) | (Arithmetic::Add, _, Value::Text(_)) => {
                return Err(fault(
                    Code::WrongKind,
                    format!("{} and {} can't be joined", left.kind(), right.kind()),
                    "put a value into a string with braces: \"card {n}\"",
                ));
            }
            (Arithmetic::Add, Value::List(_), other) => return Err(wrong_kind("a list", other)),
            (Arithmetic::Subtract, _, other) if left.is_list() && other.number().is_err() => {
                return Err(wrong_kind("a list", other));
            }
            (_, Value::Number(_), other) | (_, other, _) => {
                return Err(wrong_kind("a number", other));
            }
        })
    }

    /// Two lists that are small enough to be joined.
    pub(crate) fn to_join(self, left: &Value, right: &Value) -> Fallible<(List, List)> {
        let (left, right) = (self.items(left)?.to_list(), self.items(right)?.to_list());
        List::can_hold(left.entries().saturating_add(right.entries()))?;
        self.context.spend(right.len())?;
        Ok((left, right))
    }
}
