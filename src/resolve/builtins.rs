//! The names that every script knows.

use std::ops::RangeInclusive;

use crate::cards::{Colour, Face, Suit, Tongue, named_stack, named_stacks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltinValue {
    Suit(Suit),
    Colour(Colour),
    Stack(&'static [Face]),
    /// The words of an ESP pack.
    Zener,
}

/// A built-in function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Look(Feature),
    Fold(Fold),
    /// A fold of one list, or a function of two numbers.
    Extreme(Fold, Function),
    Function(Function),
    /// Private to the library: a free choice from `1..n`, weighed as an overhand shuffle's packets.
    OverhandPacket,
}

impl Builtin {
    /// It tells where or how a card lies, even if it is given no pile.
    pub(super) fn reads_the_table(self, arguments: usize) -> bool {
        match self {
            Self::Look(feature) => !feature.is_of_the_face(),
            Self::Function(Function::Position) => arguments == 1,
            other => matches!(other, Self::Function(Function::Balance | Function::PileOf)),
        }
    }
}

/// Something that a card, or each card of a list, can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Feature {
    Value,
    Suit,
    Colour,
    Name,
    NameIn(Tongue),
    IsCourt,
    FaceUp,
    FaceDown,
    Back,
    Showing,
    /// What it counts towards `balance`.
    Worth,
    /// Its place at the last `deck` statement. `order` is this of `deck`.
    Home,
}

impl Feature {
    /// All cards with one face have it alike.
    pub(crate) fn is_of_the_face(self) -> bool {
        !(self.depends_on_side() || matches!(self, Self::Back | Self::Home))
    }

    pub(crate) fn depends_on_side(self) -> bool {
        matches!(self, Self::FaceUp | Self::FaceDown | Self::Showing | Self::Worth)
    }
}

/// A function of a list that can take its entries one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    List,
    Sum,
    Min,
    Max,
    All,
    Any,
    Count,
    Same,
    Sort,
}

/// A function that the machine works out in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Position,
    Balance,
    PileOf,
    Card,
    Backed,
    /// `name(card, tongue)`.
    NameIn,
    Size,
    Distinct,
    Reversed,
    Flatten,
    Chunks,
    Combinations,
    Permutations,
    Rows,
    Columns,
    Diagonals,
    Abs,
    Gcd,
    Min,
    Max,
    Inverse,
    Digits,
    Letters,
    Chars,
    RankName,
    Period,
    /// Private to the library, whose functions can't assert.
    Fail,
    /// Private to the library: the pile that holds a card.
    Holder,
    /// Private to the library: a number or a word as the card that has it.
    AsCard,
    /// Private to the library: the very cards that a move would take this to mean.
    OnTheTable,
    Piles,
    /// The order that multiplies the pack by its first argument and adds its second.
    Product,
    /// The counts that `take any` may take from a pile.
    Portions,
    /// Its first argument, with the second in place of the entry that the others index.
    WithEntry,
}

const ZENER: &str = "zener";

type Functions = &'static [(&'static str, Builtin, RangeInclusive<usize>)];

const PRIVATE_TO_THE_LIBRARY: Functions = &[
    ("fail", Builtin::Function(Function::Fail), 1..=1),
    ("holder", Builtin::Function(Function::Holder), 1..=1),
    ("as_card", Builtin::Function(Function::AsCard), 1..=1),
    ("on_the_table", Builtin::Function(Function::OnTheTable), 1..=1),
    ("overhand_packet", Builtin::OverhandPacket, 1..=1),
];

const FUNCTIONS: Functions = &[
    ("value", Builtin::Look(Feature::Value), 1..=1),
    ("suit", Builtin::Look(Feature::Suit), 1..=1),
    ("color", Builtin::Look(Feature::Colour), 1..=1),
    ("colour", Builtin::Look(Feature::Colour), 1..=1),
    ("name", Builtin::Look(Feature::Name), 1..=2),
    ("is_court", Builtin::Look(Feature::IsCourt), 1..=1),
    ("face_up", Builtin::Look(Feature::FaceUp), 1..=1),
    ("face_down", Builtin::Look(Feature::FaceDown), 1..=1),
    ("back", Builtin::Look(Feature::Back), 1..=1),
    ("showing", Builtin::Look(Feature::Showing), 1..=1),
    ("sum", Builtin::Fold(Fold::Sum), 1..=1),
    ("all", Builtin::Fold(Fold::All), 1..=1),
    ("any", Builtin::Fold(Fold::Any), 1..=1),
    ("count", Builtin::Fold(Fold::Count), 1..=1),
    ("same", Builtin::Fold(Fold::Same), 1..=1),
    ("sort", Builtin::Fold(Fold::Sort), 1..=1),
    ("min", Builtin::Extreme(Fold::Min, Function::Min), 1..=2),
    ("max", Builtin::Extreme(Fold::Max, Function::Max), 1..=2),
    ("balance", Builtin::Function(Function::Balance), 1..=1),
    ("position", Builtin::Function(Function::Position), 1..=2),
    ("pile_of", Builtin::Function(Function::PileOf), 1..=1),
    ("card", Builtin::Function(Function::Card), 2..=2),
    ("backed", Builtin::Function(Function::Backed), 2..=2),
    ("size", Builtin::Function(Function::Size), 1..=1),
    ("distinct", Builtin::Function(Function::Distinct), 1..=1),
    ("reversed", Builtin::Function(Function::Reversed), 1..=1),
    ("flatten", Builtin::Function(Function::Flatten), 1..=1),
    ("chunks", Builtin::Function(Function::Chunks), 2..=2),
    ("combinations", Builtin::Function(Function::Combinations), 2..=2),
    ("permutations", Builtin::Function(Function::Permutations), 1..=1),
    ("rows", Builtin::Function(Function::Rows), 1..=2),
    ("columns", Builtin::Function(Function::Columns), 1..=2),
    ("diagonals", Builtin::Function(Function::Diagonals), 1..=2),
    ("abs", Builtin::Function(Function::Abs), 1..=1),
    ("gcd", Builtin::Function(Function::Gcd), 2..=2),
    ("inverse", Builtin::Function(Function::Inverse), 2..=2),
    ("digits", Builtin::Function(Function::Digits), 3..=3),
    ("letters", Builtin::Function(Function::Letters), 1..=1),
    ("chars", Builtin::Function(Function::Chars), 1..=1),
    ("rank_name", Builtin::Function(Function::RankName), 1..=1),
    ("period", Builtin::Function(Function::Period), 1..=1),
];

/// A built-in function, and how many arguments it takes.
pub(super) fn function(name: &str, in_library: bool) -> Option<(Builtin, RangeInclusive<usize>)> {
    let private = PRIVATE_TO_THE_LIBRARY.iter().filter(|_| in_library);
    FUNCTIONS
        .iter()
        .chain(private)
        .find(|(known, ..)| *known == name)
        .map(|(_, builtin, arity)| (*builtin, arity.clone()))
}

pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, ..)| *name)
}

pub(super) fn value(name: &str) -> Option<BuiltinValue> {
    let suit = Suit::ALL.into_iter().find(|suit| suit.to_string() == name);
    let colour = || Colour::ALL.into_iter().find(|colour| colour.to_string() == name);
    suit.map(BuiltinValue::Suit)
        .or_else(|| colour().map(BuiltinValue::Colour))
        .or_else(|| named_stack(name).map(BuiltinValue::Stack))
        .or_else(|| (name == ZENER).then_some(BuiltinValue::Zener))
}

pub(super) fn value_names() -> impl Iterator<Item = String> {
    let words = Suit::ALL
        .map(|suit| suit.to_string())
        .into_iter()
        .chain(Colour::ALL.map(|colour| colour.to_string()));
    words.chain(named_stacks().map(|(name, _)| name).chain([ZENER]).map(str::to_owned))
}
