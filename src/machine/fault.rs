//! Why a performance can't go on, in a magician's words.

use std::fmt::Display;

use dashu_base::Gcd;

use crate::base::limits;
use crate::base::wording::counted;
use crate::cards::table::{Obstacle, PileId};
use crate::diagnostic::Code;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) help: String,
}

pub(super) type Fallible<T> = Result<T, Box<Fault>>;

impl Fault {
    /// Nothing is wrong with the script, but the budget is spent.
    pub(super) fn is_exhaustion(&self) -> bool {
        self.code == Code::Undecided
    }

    /// The script is wrong, as opposed to a performance that can't go on.
    pub(crate) fn is_error(&self) -> bool {
        matches!(self.code, Code::WrongKind | Code::TooLarge | Code::NoOdds | Code::LateFind)
    }
}

#[cold]
pub(super) fn fault(code: Code, message: impl Into<String>, help: impl Into<String>) -> Box<Fault> {
    Fault { code, message: message.into(), help: help.into() }.into()
}

pub(super) fn mismatch(wanted: &str, found: &str) -> String {
    format!("{wanted} is needed here, but this is {found}")
}

#[cold]
pub(super) fn exhausted() -> Box<Fault> {
    fault(Code::Undecided, "", "")
}

#[cold]
pub(super) fn impossible(message: impl Into<String>, help: impl Into<String>) -> Box<Fault> {
    fault(Code::ImpossibleValue, message, help)
}

#[cold]
pub(super) fn too_large(what: &str, limit: impl Display, unit: &str) -> Box<Fault> {
    fault(
        Code::TooLarge,
        format!("{what} is too large"),
        format!("Patter allows {limit} {unit}; use fewer"),
    )
}

#[cold]
pub(super) fn overflow() -> Box<Fault> {
    impossible(
        "the result is too large a number",
        "whole numbers go up to 9223372036854775807; `mod` keeps them small",
    )
}

/// A position at which something was to end up, among `places` that `whole` has for it.
#[cold]
pub(super) fn no_such_place(position: i64, places: usize, whole: &str) -> Box<Fault> {
    fault(
        Code::NoSuchPosition,
        format!("there is no position {position}: {whole}"),
        format!("it can go in at 1 to {places} from the top, or -1 to -{places} from the bottom"),
    )
}

#[cold]
pub(super) fn of_obstacle(obstacle: Obstacle, name: &dyn Fn(PileId) -> String) -> Box<Fault> {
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
            format!("this takes {}, but `{}` holds {held}", counted(wanted, "card"), name(pile)),
            format!(
                "take fewer, or put more there first; `size({})` tells how many it holds",
                name(pile)
            ),
        ),
        Obstacle::SourceIsDestination(pile) => cannot(
            format!("cards can't go from `{0}` to `{0}`", name(pile)),
            "send them to another pile first; without `from`, cards come from `deck`",
        ),
        Obstacle::NowhereToDeal => {
            cannot("there is no pile to deal to".to_owned(), "deal to one pile or more")
        }
        Obstacle::NotEmpty(pile) => cannot(
            format!("`{}` must be empty, but it still holds cards", name(pile)),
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
                "deal a number of piles that shares no factor with {cards}, such as {}; \
                 or begin with `deck peirce`, whose 53 cards suit 2 to 52 piles",
                (piles..)
                    .find(|&other| cards.gcd(other) == 1 || cards == 0)
                    .filter(|_| cards > 0)
                    .unwrap_or(1)
            ),
        ),
    }
}
