use std::mem;

use crate::compile::{Operand, Register};
use crate::diagnostic::Code;
use crate::machine::fault::{fault, impossible, overflow, wrong_kind};
use crate::machine::value::List;
use crate::machine::{Interrupt, Machine, Value};
use crate::syntax::tree::Arithmetic;

#[inline(always)]
pub(in crate::machine) fn arithmetic(
    how: Arithmetic,
    left: i64,
    right: i64,
) -> Result<i64, Interrupt> {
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
fn undivided(divisor: i64) -> Interrupt {
    if divisor == 0 {
        impossible("nothing can be divided by zero", "guard it, as in `if n == 0 then … else …`")
    } else {
        overflow()
    }
}

fn power(base: i64, exponent: i64) -> Result<i64, Interrupt> {
    if exponent < 0 {
        return Err(impossible(
            format!("{base} ^ {exponent} is no whole number"),
            "a power must be 0 or more",
        ));
    }
    // Past 64 only the bases 0, 1 and -1 have a result, and it depends on nothing but the exponent's parity.
    base.checked_pow(exponent.min(64 + exponent % 2) as u32).ok_or_else(overflow)
}

impl Machine<'_> {
    /// Arithmetic on anything but two numbers.
    pub(in crate::machine) fn join_or_repeat(
        &mut self,
        to: Register,
        how: Arithmetic,
        left: Operand,
        right: Operand,
    ) -> Result<Value, Interrupt> {
        self.may_go_on()?;
        match (how, self.read(left), self.read(right)) {
            (Arithmetic::Add, Value::Text(left), Value::Text(right)) => {
                Value::text(format!("{left}{right}"))
            }
            (Arithmetic::Add, Value::List(_) | Value::Pile(_), Value::List(_) | Value::Pile(_)) => {
                self.join(to, left, right)
            }
            (Arithmetic::Multiply, list @ (Value::List(_) | Value::Pile(_)), Value::Number(_)) => {
                let (list, times) = (self.items(list)?, self.count(right)?);
                let length = list.len().saturating_mul(times);
                List::try_of((0..length).map(|index| Ok(list.get(index % list.len()))))
                    .map(Value::List)
            }
            (Arithmetic::Add, left @ Value::Text(_), right)
            | (Arithmetic::Add, left, right @ Value::Text(_)) => Err(fault(
                Code::WrongKind,
                format!("{} and {} can't be joined", left.kind(), right.kind()),
                "put a value into a string with braces: \"card {n}\"",
            )),
            (Arithmetic::Add, Value::List(_), other) => Err(wrong_kind("a list", other)),
            (_, Value::Number(_), other) | (_, other, _) => Err(wrong_kind("a number", other)),
        }
    }

    fn join(&mut self, to: Register, left: Operand, right: Operand) -> Result<Value, Interrupt> {
        let (mut joined, added) =
            (self.items(self.read(left))?.to_list(), self.items(self.read(right))?.to_list());
        List::can_hold(joined.entries().saturating_add(added.entries()))?;
        if left == Operand::Register(to) {
            // Letting go of the old value lets `xs = xs + [x]` grow in place.
            mem::take(self.register(to));
        }
        (0..added.len()).try_for_each(|index| joined.push(added.get(index)))?;
        Ok(Value::List(joined))
    }
}
