//! The built-in functions that are neither features nor folds.

use dashu_base::Gcd;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::evaluator::Evaluator;
use super::finding::Intent;
use super::selection::literal_face;
use crate::base::wording::{counted, listed, quoted};
use crate::cards::table::PileId;
use crate::cards::{Face, Tongue, order, rank_name};
use crate::compile::{Feature, Function};
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{Fallible, Fault, fault, impossible, overflow};
use crate::machine::value::{Arrangement, Items, List, Value, wrong_kind};
use crate::symbolic::Plain;

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn function(self, function: Function, arguments: &[&Value]) -> Eval<Value> {
        use Function::*;
        self.context.spend(1)?;
        if !arguments.iter().any(|argument| argument.is_lazy()) || function == Size {
            return self.function_of_known(function, arguments);
        }
        if let (Reversed, Value::Arranged(Arrangement::Sorted, entries)) = (function, arguments[0])
        {
            return done(Value::Arranged(Arrangement::Descending, entries.clone()));
        }
        let force = |argument: &&Value| match function {
            // These pass entries on, or ask of them no more than they must.
            Position | Distinct | Reversed | Flatten | Combinations | Permutations => {
                self.forced(argument)
            }
            Chunks | Rows | Columns | Diagonals | Balance => self.forced(argument),
            _ => self.forced_deeply(argument),
        };
        let forced = ask!(self.each_of(arguments, force)?);
        self.function_of_known(function, &forced.iter().collect::<SmallVec<[_; 3]>>())
    }

    fn function_of_known(self, function: Function, arguments: &[&Value]) -> Eval<Value> {
        let number = |index: usize| arguments[index].number();
        let items = || self.items(arguments[0])?.bounded();
        let place = || {
            Ok::<_, Box<Fault>>(self.locate(arguments[0], Intent::Look)?.map_continue(|it| it.0))
        };
        done(match function {
            Function::Position if arguments.len() == 1 => Value::count(ask!(place()?).index + 1),
            Function::Position
                if let &Value::Card(card) = arguments[0]
                    && self.inquirer().is_analysing() =>
            {
                position(ask!(self.place_in(&Value::Face(ask!(self.face(card))), arguments[1])?))?
            }
            Function::Position => position(ask!(self.place_in(arguments[0], arguments[1])?))?,
            Function::PileOf => self.number_of(ask!(place()?).pile)?,
            Function::Holder => Value::Pile(ask!(place()?).pile),
            Function::AsCard => match *arguments[0] {
                Value::Card(card) => Value::Card(card),
                ref literal => Value::Face(literal_face(literal)?),
            },
            Function::OnTheTable => {
                let places = ask!(self.places_of(arguments[0], None, Intent::Look)?);
                let slots = places.into_iter().filter_map(|place| self.state.table.slot(place));
                Value::list(slots.map(|slot| Value::Card(slot.card())))?
            }
            Function::Card => card(number(0)?, arguments[1])?,
            Function::Backed => return self.backed(arguments[0], arguments[1]),
            Function::NameIn => {
                return self.look(Feature::NameIn(tongue(arguments[1])?), arguments[0]);
            }
            Function::Size
                if let Value::Pile(pile) = *arguments[0]
                    && self.has_a_lazy_size(pile) =>
            {
                ask!(self.inquirer().size_of(self.pack(), self.pile(pile)?)).into()
            }
            Function::Size => Value::count(ask!(self.size(arguments[0])?)),
            Function::Distinct => return self.arrange(Arrangement::Distinct, items()?),
            Function::Reversed => Value::list(items()?.iter().rev())?,
            Function::Flatten => {
                Value::List(ask!(items().and_then(|_| self.flattened(arguments[0]))?))
            }
            Function::Combinations | Function::Permutations => {
                let of = items()?.to_list();
                Value::List(List::picks(of, arguments.get(1).map(|it| it.as_count()).transpose()?)?)
            }
            Function::Chunks | Function::Rows | Function::Columns | Function::Diagonals => {
                self.lines(function, arguments[0], arguments.get(1).copied())?
            }
            Function::Balance => {
                let worths = ask!(items().and_then(|_| self.look(Feature::Worth, arguments[0]))?);
                return self.total_of_leaves(&worths);
            }
            Function::Min => Value::Number(number(0)?.min(number(1)?)),
            Function::Max => Value::Number(number(0)?.max(number(1)?)),
            Function::Abs => Value::Number(number(0)?.checked_abs().ok_or_else(overflow)?),
            Function::Gcd => gcd(number(0)?, number(1)?)?,
            Function::Inverse => inverse(number(0)?, number(1)?)?,
            Function::Digits => digits(number(0)?, number(1)?, arguments[2].as_count()?)?,
            Function::Letters => letters(ask!(self.plain(arguments[0])?), arguments[0])?,
            Function::Chars => match arguments[0] {
                Value::Text(text) => chars(text)?,
                other => return Err(wrong_kind("a string", other)),
            },
            Function::RankName => Value::text(
                rank_name(number(0)?).ok_or_else(|| no_such_rank(arguments[0]))?.to_owned(),
            )?,
            Function::Period => period(items()?)?,
            Function::Fail => {
                let message = ask!(self.plain(arguments[0])?).to_string();
                return Err(impossible(message, "look at the values that it is given"));
            }
            Function::Piles => {
                let numbers = 1..=self.state.table.numbered.len() as u32;
                Value::list(numbers.map(|number| Value::Pile(PileId::Numbered(number))))?
            }
            Function::Product => product(number(0)?, number(1)?, self.pack().laid)?,
            Function::Portions => self.portions(arguments[0].pile()?)?,
            Function::WithEntry => unreachable!("it takes lazy values, so it is not applied"),
        })
    }

    fn portions(self, pile: PileId) -> Fallible<Value> {
        match self.pile(pile)?.len() {
            size @ ..2 => Err(fault(
                Code::TooFewCards,
                format!(
                    "`{}` holds {}, too few to part",
                    self.pile_name(pile),
                    counted(size, "card")
                ),
                "`any` takes one card or more, and leaves one or more",
            )),
            size => Ok(Value::List(List::counting(1, 1, size - 1))),
        }
    }

    fn number_of(self, pile: PileId) -> Fallible<Value> {
        match pile {
            PileId::Numbered(number) => Ok(Value::Number(number.into())),
            other => Err(fault(
                Code::NoSuchCard,
                format!("the card is in `{}`, not in a numbered pile", self.pile_name(other)),
                "`pile_of` tells which pile of a `deal N piles` holds a card",
            )),
        }
    }
}

fn tongue(code: &Value) -> Fallible<Tongue> {
    let Value::Text(code) = code else { return Err(wrong_kind("a string", code)) };
    Tongue::from_code(code).ok_or_else(|| {
        let codes = listed(Tongue::ALL.map(|tongue| quoted(tongue.code())), "or");
        impossible(format!("cards have no names in {}", quoted(code)), format!("write {codes}"))
    })
}

fn letters(plain: Plain, spelled: &Value) -> Fallible<Value> {
    let words = match plain {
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

fn position(index: Option<usize>) -> Fallible<Value> {
    index.map(|index| Value::count(index + 1)).ok_or_else(|| {
        fault(
            Code::NoSuchCard,
            "what is looked for is not in the list",
            "ask first whether it is: `if x in list`",
        )
    })
}

fn card(value: i64, suit: &Value) -> Fallible<Value> {
    let &Value::Suit(suit) = suit else { return Err(wrong_kind("a suit", suit)) };
    Face::playing(value, suit).map(Value::Face).ok_or_else(|| no_such_rank(&Value::Number(value)))
}

fn no_such_rank(value: &Value) -> Box<Fault> {
    let value = value.number().unwrap_or_default();
    impossible(
        format!("no playing card has the value {value}"),
        "values run from 1 to 13, and `wrap(v, 13)` brings any number there",
    )
}

/// Equal characters share one string.
fn chars(text: &str) -> Fallible<Value> {
    let mut known = FxHashMap::default();
    let shared = |sign: char| {
        known.entry(sign).or_insert_with(|| Value::Text(String::from(sign).into())).clone()
    };
    Value::list(text.chars().map(shared))
}

fn gcd(a: i64, b: i64) -> Fallible<Value> {
    let divisor = if a == 0 && b == 0 { 0 } else { a.unsigned_abs().gcd(b.unsigned_abs()) };
    i64::try_from(divisor).map(Value::Number).map_err(|_| overflow())
}

fn inverse(factor: i64, size: i64) -> Fallible<Value> {
    order::inverse(factor, size).map(Value::Number).ok_or_else(|| {
        impossible(
            format!("{factor} has no inverse modulo {size}"),
            "the size must be 1 or more, and share no factor with the number",
        )
    })
}

fn digits(number: i64, base: i64, width: usize) -> Fallible<Value> {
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

fn period(order: Items) -> Fallible<Value> {
    let places = order
        .iter()
        .map(|place| Ok(usize::try_from(place.number()?).unwrap_or(0)))
        .collect::<Fallible<Vec<_>>>()?;
    let period = order::period(&places).ok_or_else(|| {
        let message = format!("this is no order of the numbers 1 to {}", places.len());
        impossible(message, "`period(order)` needs every card back in `deck`")
    })?;
    i64::try_from(period).map(Value::Number).map_err(|_| overflow())
}

/// Place i holds `factor`·i + `added` modulo the size, with 0 meaning the last.
fn product(factor: i64, added: i64, size: usize) -> Fallible<Value> {
    let modulus = size.max(1) as i64;
    let (factor, added) = (factor.rem_euclid(modulus), added.rem_euclid(modulus));
    Value::list(
        (1..=size as i64)
            .map(|place| Value::Number((factor * place + added - 1).rem_euclid(modulus) + 1)),
    )
}
