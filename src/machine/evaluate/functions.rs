//! The built-in functions that are neither features nor folds.

use dashu_base::Gcd;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Intent;
use crate::cards::order;
use crate::cards::table::PileId;
use crate::cards::{Face, rank_name};
use crate::compile::{Cards, Function, Operand};
use crate::diagnostic::Code;
use crate::machine::fault::{fault, impossible, overflow, wrong_kind};
use crate::machine::moves::numbered_face;
use crate::machine::value::{Items, List};
use crate::machine::{Interrupt, Machine, Plain, Value};

impl Machine<'_> {
    /// The few functions of tight loops.
    #[inline(always)]
    pub(in crate::machine) fn numeric(
        &self,
        function: Function,
        arguments: &[Operand],
    ) -> Option<Result<i64, Interrupt>> {
        let number = |index: usize| self.read(arguments[index]).number();
        Some(match function {
            Function::Size => self.items(self.read(arguments[0])).map(|items| items.len() as i64),
            Function::Min => number(0).and_then(|first| Ok(first.min(number(1)?))),
            Function::Max => number(0).and_then(|first| Ok(first.max(number(1)?))),
            _ => return None,
        })
    }

    #[inline(never)]
    pub(in crate::machine) fn function(
        &self,
        function: Function,
        arguments: &[Operand],
    ) -> Result<Value, Interrupt> {
        self.may_go_on()?;
        let value = |index: usize| self.read(arguments[index]);
        let number = |index: usize| value(index).number();
        let items = || self.items(value(0))?.bounded();
        match function {
            Function::Position if arguments.len() == 1 => {
                Ok(Value::count(self.locate(value(0), Intent::Look)?.0.index + 1))
            }
            Function::Position => position(self.place_in(value(0), value(1))?),
            Function::PositionBy(feature) => {
                position(self.place_by(feature, value(0), value(1))?)
            }
            Function::PileOf => self.pile_of(value(0)),
            Function::Holder => Ok(Value::Pile(self.locate(value(0), Intent::Look)?.0.pile)),
            Function::AsCard => match *value(0) {
                Value::Number(number) => numbered_face(number).map(Value::Face),
                ref other => Ok(other.clone()),
            },
            Function::OnTheTable => {
                let places =
                    self.places(&Cards { list: arguments[0], positions: None }, Intent::Look)?;
                Value::list(
                    places.into_iter().filter_map(|place| {
                        Some(Value::Card(self.state.table.slot(place)?.card()))
                    }),
                )
            }
            Function::Card => card(number(0)?, value(1)),
            Function::Distinct => self.distinct(items()?),
            Function::Reversed => Value::list(items()?.iter().rev()),
            Function::Flatten => items().and_then(|_| self.flattened(value(0))).map(Value::List),
            Function::Combinations => {
                List::combinations(items()?.to_list(), self.count(arguments[1])?).map(Value::List)
            }
            Function::Permutations => List::permutations(items()?.to_list()).map(Value::List),
            Function::Chunks | Function::Rows | Function::Columns | Function::Diagonals => {
                self.lines(function, value(0), arguments.get(1).copied())
            }
            Function::Abs => number(0)?.checked_abs().map(Value::Number).ok_or_else(overflow),
            Function::Gcd => gcd(number(0)?, number(1)?),
            Function::Inverse => inverse(number(0)?, number(1)?),
            Function::Digits => digits(number(0)?, number(1)?, self.count(arguments[2])?),
            Function::Letters => self.letters(value(0)),
            Function::Chars => match value(0) {
                Value::Text(text) => chars(text),
                other => Err(wrong_kind("a string", other)),
            },
            Function::RankName => {
                Value::text(rank_name(number(0)?).ok_or_else(|| no_such_rank(value(0)))?.to_owned())
            }
            Function::Period => period(items()?),
            Function::Fail => Err(impossible(
                self.plain(value(0))?.to_string(),
                "look at the values that it is given",
            )),
            Function::Piles => Value::list(
                (1..=self.state.table.numbered.len() as u32)
                    .map(|number| Value::Pile(PileId::Numbered(number))),
            ),

            Function::Product => product(number(0)?, number(1)?, self.state.pack.laid()),
            Function::Size | Function::Min | Function::Max => {
                unreachable!("`numeric` has worked these out")
            }
        }
    }

    fn pile_of(&self, card: &Value) -> Result<Value, Interrupt> {
        match self.locate(card, Intent::Look)?.0.pile {
            PileId::Numbered(number) => Ok(Value::Number(number.into())),
            other => Err(fault(
                Code::NoSuchCard,
                format!("the card is in `{}`, not in a numbered pile", self.pile_name(other)),
                "`pile_of` tells which pile of a `deal N piles` holds a card",
            )),
        }
    }

    fn distinct(&self, items: Items) -> Result<Value, Interrupt> {
        // Cards can be told apart without looking at them, which a shuffled pack needs.
        if items.iter().all(|entry| matches!(entry, Value::Card(_)))
            && self.state.pack.has_unknowns()
        {
            let mut kept = Value::list([])?;
            for card in items.iter() {
                if let (None, Value::List(kept)) = (self.place_in(&card, &kept)?, &mut kept) {
                    kept.push(card)?;
                }
            }
            return Ok(kept);
        }
        let mut seen = FxHashSet::default();
        let firsts = items.iter().map(|entry| {
            self.may_go_on()?;
            Ok(seen.insert(self.plain(&entry)?).then_some(entry))
        });
        List::try_of(firsts.filter_map(Result::transpose)).map(Value::List)
    }

    fn letters(&self, spelled: &Value) -> Result<Value, Interrupt> {
        let words = match self.plain(spelled)? {
            Plain::Face(face) => face.name(),
            words @ (Plain::Text(_) | Plain::Suit(_) | Plain::Colour(_)) => words.to_string(),
            _ => return Err(wrong_kind("a string, a suit, a colour or a card", spelled)),
        };
        if let Some(digit) = words.chars().find(|sign| sign.is_numeric()) {
            return Err(impossible(
                format!("the digit {digit} can't be spelled"),
                "write it as a word; `rank_name(7)` is \"Seven\"",
            ));
        }
        Ok(Value::count(words.chars().filter(|sign| sign.is_alphabetic()).count()))
    }
}

fn position(index: Option<usize>) -> Result<Value, Interrupt> {
    index.map(|index| Value::count(index + 1)).ok_or_else(|| {
        fault(
            Code::NoSuchCard,
            "what is looked for is not in the list",
            "ask first whether it is: `if x in list`",
        )
    })
}

fn card(value: i64, suit: &Value) -> Result<Value, Interrupt> {
    let &Value::Suit(suit) = suit else { return Err(wrong_kind("a suit", suit)) };
    Face::playing(value, suit).map(Value::Face).ok_or_else(|| no_such_rank(&Value::Number(value)))
}

fn no_such_rank(value: &Value) -> Interrupt {
    let value = value.number().unwrap_or_default();
    impossible(
        format!("no playing card has the value {value}"),
        "values run from 1 to 13, and `wrap(v, 13)` brings any number there",
    )
}

/// Equal characters share one string.
fn chars(text: &str) -> Result<Value, Interrupt> {
    let mut known = FxHashMap::default();
    let shared = |sign: char| {
        known.entry(sign).or_insert_with(|| Value::Text(String::from(sign).into())).clone()
    };
    Value::list(text.chars().map(shared))
}

fn gcd(a: i64, b: i64) -> Result<Value, Interrupt> {
    let divisor = if a == 0 && b == 0 { 0 } else { a.unsigned_abs().gcd(b.unsigned_abs()) };
    i64::try_from(divisor).map(Value::Number).map_err(|_| overflow())
}

fn inverse(factor: i64, size: i64) -> Result<Value, Interrupt> {
    order::inverse(factor, size).map(Value::Number).ok_or_else(|| {
        impossible(
            format!("{factor} has no inverse modulo {size}"),
            "the size must be 1 or more, and share no factor with the number",
        )
    })
}

fn digits(number: i64, base: i64, width: usize) -> Result<Value, Interrupt> {
    if number < 0 || base < 2 {
        return Err(impossible(
            format!("{number} has no digits in base {base}"),
            "the number must be 0 or more, and the base 2 or more",
        ));
    }
    let shifted = |places: usize| {
        u32::try_from(places)
            .ok()
            .and_then(|places| base.checked_pow(places))
            .map_or(0, |unit| number / unit)
    };
    if shifted(width) != 0 {
        return Err(impossible(
            format!("{number} needs more than {width} digits in base {base}"),
            "ask for a greater width",
        ));
    }
    Value::list((0..width).rev().map(|place| Value::Number(shifted(place) % base)))
}

fn period(order: Items) -> Result<Value, Interrupt> {
    let places = order
        .iter()
        .map(|place| Ok(usize::try_from(place.number()?).unwrap_or(0)))
        .collect::<Result<Vec<_>, Interrupt>>()?;
    let period = order::period(&places).ok_or_else(|| {
        let message = format!("this is no order of the numbers 1 to {}", places.len());
        impossible(message, "`period(order)` needs every card back in `deck`")
    })?;
    i64::try_from(period).map(Value::Number).map_err(|_| overflow())
}

/// Place i holds `factor`·i + `added` modulo the size, with 0 meaning the last.
fn product(factor: i64, added: i64, size: usize) -> Result<Value, Interrupt> {
    let modulus = size.max(1) as i64;
    let (factor, added) = (factor.rem_euclid(modulus), added.rem_euclid(modulus));
    Value::list(
        (1..=size as i64)
            .map(|place| Value::Number((factor * place + added - 1).rem_euclid(modulus) + 1)),
    )
}
