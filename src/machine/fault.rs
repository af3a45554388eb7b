//! Why a performance can't go on, in a magician's words.

use std::fmt::Display;

use dashu_base::Gcd;

use super::{Interrupt, Machine, Value};
use crate::base::limits;
use crate::base::wording::counted;
use crate::cards::table::Obstacle;
use crate::diagnostic::Code;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) help: String,
}

impl Fault {
    /// The script is wrong, as opposed to a performance that can't go on.
    pub(crate) fn is_error(&self) -> bool {
        matches!(self.code, Code::WrongKind | Code::TooLarge | Code::NoOdds | Code::LateFind)
    }
}

#[cold]
pub(super) fn fault(code: Code, message: impl Into<String>, help: impl Into<String>) -> Interrupt {
    Fault { code, message: message.into(), help: help.into() }.into()
}

#[cold]
pub(super) fn impossible(message: impl Into<String>, help: impl Into<String>) -> Interrupt {
    fault(Code::ImpossibleValue, message, help)
}

#[cold]
pub(super) fn too_large(what: &str, limit: impl Display, unit: &str) -> Interrupt {
    fault(
        Code::TooLarge,
        format!("{what} is too large"),
        format!("Patter allows {limit} {unit}; use fewer"),
    )
}

#[cold]
pub(super) fn overflow() -> Interrupt {
    impossible(
        "the result is too large a number",
        "whole numbers go up to 9223372036854775807; `mod` keeps them small",
    )
}

/// A position at which something was to end up, among `places` that `whole` has for it.
#[cold]
pub(super) fn no_such_place(position: i64, places: usize, whole: &str) -> Interrupt {
    fault(
        Code::NoSuchPosition,
        format!("there is no position {position}: {whole}"),
        format!("it can go in at 1 to {places} from the top, or -1 to -{places} from the bottom"),
    )
}

#[cold]
pub(super) fn wrong_kind(wanted: &str, found: &Value) -> Interrupt {
    let help = match (wanted, found) {
        ("a number", Value::Card(_) | Value::Face(_)) => {
            "`value(…)` gives a card's number, and `position(…)` its place"
        }
        ("a number", Value::Pile(_) | Value::List(_)) => {
            "`size(…)` gives the number of entries, and `…[1]` the first"
        }
        ("a pile", Value::List(_)) => {
            "`let` keeps a copy of a pile's cards; name the pile itself, or move cards with `put`"
        }
        ("a pile", Value::Number(_)) => "a numbered pile is written `pile[2]`",
        ("a card", Value::Number(_)) => "the card at a place is written `deck[3]`",
        ("a card", Value::Pile(_) | Value::List(_)) => "its top card is `…[1]`",
        ("a list", Value::Number(_)) => "the numbers up to n are written `1..n`",
        ("a list", Value::Text(_)) => {
            "`chars(…)` lists a string's characters, and `letters(…)` counts its letters"
        }
        ("a list", Value::Suit(_) | Value::Colour(_)) => {
            "ask of a card like this: `suit(c) == hearts`, `color(c) == red`"
        }
        ("a list", _) => "square brackets make a list: `[…, …]`",
        ("true or false", Value::List(_)) => {
            "`all(…)` or `any(…)` makes one answer of a list of them"
        }
        ("true or false", _) => "compare it with something, as in `… == 3`",
        _ => "nothing converts by itself; `show` tells what a value is",
    };
    fault(Code::WrongKind, format!("{wanted} is needed here, but this is {}", found.kind()), help)
}

impl Machine<'_> {
    #[cold]
    pub(super) fn obstacle(&self, obstacle: Obstacle) -> Interrupt {
        let cannot = |message: String, help: &str| fault(Code::ImpossibleMove, message, help);
        match obstacle {
            Obstacle::TooManyPiles => too_large("the number of piles", limits::CARDS, "piles"),
            Obstacle::NoSuchPile { number, piles } => fault(
                Code::NoSuchPosition,
                format!(
                    "there is no pile[{number}]: the table has {}",
                    counted(piles, "numbered pile")
                ),
                "piles are numbered from 1, and `deal N piles` makes them",
            ),
            Obstacle::TooFewCards { pile, wanted, held } => fault(
                Code::TooFewCards,
                format!(
                    "this takes {}, but `{}` holds {held}",
                    counted(wanted, "card"),
                    self.pile_name(pile)
                ),
                format!(
                    "take fewer, or put more there first; `size({})` tells how many it holds",
                    self.pile_name(pile)
                ),
            ),
            Obstacle::SourceIsDestination(pile) => cannot(
                format!("cards can't go from `{0}` to `{0}`", self.pile_name(pile)),
                "send them to another pile first; without `from`, cards come from `deck`",
            ),
            Obstacle::NowhereToDeal => {
                cannot("there is no pile to deal to".to_owned(), "deal to one pile or more")
            }
            Obstacle::NotEmpty(pile) => cannot(
                format!("`{}` must be empty, but it still holds cards", self.pile_name(pile)),
                "gather them first, with `pickup` or `put … on deck`",
            ),
            Obstacle::PileNamedTwice(number) => {
                cannot(format!("pile {number} is named twice"), "name each pile once")
            }
            Obstacle::PileLeftOut(number) => cannot(
                format!("pile {number} holds cards, but is left out"),
                "name every pile that holds cards",
            ),
            Obstacle::DealDisturbed => cannot(
                "Peirce's rule needs the piles just as a deal left them".to_owned(),
                "let `pickup peirce` follow `deal N piles` with no move of those piles between",
            ),
            Obstacle::SharedFactor { cards, piles } => cannot(
                format!(
                    "Peirce's rule can't gather {} from {piles} piles: both are multiples of {}",
                    counted(cards, "card"),
                    cards.gcd(piles)
                ),
                &format!(
                    "deal a number of piles that shares no factor with {cards}, such as {}; or begin with `deck peirce`, \
                     whose 53 cards suit 2 to 52 piles",
                    (piles..)
                        .find(|&other| cards.gcd(other) == 1 || cards == 0)
                        .filter(|_| cards > 0)
                        .unwrap_or(1)
                ),
            ),
        }
    }
}
