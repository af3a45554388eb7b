//! The instructions of a flat register machine.
//!
//! An instruction writes its result last, so one that meets a question can simply be tried again.

use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::outcome::ChoiceKind;
use crate::resolve::{Feature, Fold, Function, RoutineId};
use crate::syntax::tree::{
    Arithmetic, Comparison, Pickup, Rearrangement, Share, Side, Spot, Weave,
};

/// An index into the program's code.
pub(crate) type Pc = u32;
/// An index into the running routine's registers.
pub(crate) type Register = u32;
pub(crate) type ClaimId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Register(Register),
    Constant(u32),
}

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Copy {
        to: Register,
        from: Operand,
    },
    /// A copy in which each pile becomes the list of its cards.
    Keep {
        to: Register,
        from: Operand,
    },
    Arithmetic {
        to: Register,
        how: Arithmetic,
        left: Operand,
        right: Operand,
    },
    /// A comparison as a value. Unlike a branch, it needs no answer yet.
    Compare {
        to: Register,
        how: Comparison,
        left: Operand,
        right: Operand,
    },
    Not {
        to: Register,
        from: Operand,
    },
    Range {
        to: Register,
        first: Operand,
        last: Operand,
        step: Option<Operand>,
    },
    List {
        to: Register,
        items: Box<[Operand]>,
    },
    Text {
        to: Register,
        parts: Box<[Operand]>,
    },
    /// One entry, or those that a list of positions selects.
    Index {
        to: Register,
        list: Operand,
        index: Operand,
    },
    Slice {
        to: Register,
        list: Operand,
        positions: Box<Positions>,
    },
    Look {
        to: Register,
        feature: Feature,
        of: Operand,
    },
    Function {
        to: Register,
        function: Function,
        arguments: Box<[Operand]>,
    },
    NumberedPile {
        to: Register,
        number: Operand,
    },

    Jump {
        target: Pc,
    },
    /// Jumps if the test comes out as `when`.
    Branch {
        test: Test,
        when: bool,
        target: Pc,
    },
    Call {
        to: Option<Register>,
        routine: RoutineId,
        arguments: Box<[Operand]>,
    },
    /// Jumps over the call of a formula, if the code of a playing card's face has a number here.
    /// Only the optimising pass makes it.
    LookUp {
        to: Register,
        card: Operand,
        numbers: Arc<[Option<i64>]>,
        target: Pc,
    },
    /// Jumps over a parameter's default if the caller gave a value.
    Given {
        parameter: Register,
        target: Pc,
    },
    /// Jumps to a loop, over code that does all its rounds at once for the sake of `lazy-sizes`.
    Accelerated {
        target: Pc,
    },
    Return(Option<Operand>),
    End,

    /// Starts a walk over a list as it is now.
    Walk {
        to: Register,
        list: Operand,
        walking: Walking,
    },
    /// Starts a walk of so many rounds.
    Rounds {
        to: Register,
        count: Operand,
    },
    /// Takes a walk's next entry, or jumps if there is none.
    Next {
        to: Register,
        walk: Register,
        target: Pc,
    },
    /// The head of a `while`. Its counter is for diagnostics only, and no part of the state.
    Round {
        counter: Register,
    },

    Fold {
        to: Register,
        fold: Fold,
        list: Operand,
    },
    /// Folds one entry into `total`, and jumps if the result is settled.
    Feed {
        total: Register,
        fold: Fold,
        entry: Operand,
        target: Pc,
    },
    Finish {
        to: Register,
        fold: Fold,
        total: Register,
    },

    Deck(Operand),
    OpenPile {
        to: Register,
        name: u32,
    },
    ClosePile,
    Move(Box<Move>),

    /// Also picks the count of a move that leaves it to the spectator.
    Choose {
        to: Register,
        kind: ChoiceKind,
        list: Operand,
    },
    /// With the text of each branch that isn't empty.
    Either {
        branches: Box<[Pc]>,
        words: Box<[Option<Span>]>,
    },
    /// The head of a `repeat any`; jumps to stop.
    Again {
        counter: Register,
        target: Pc,
    },
    Find {
        to: Register,
        list: Operand,
    },
    FindStack(Box<Cards>),
    Decide(Box<Decision>),

    /// Notes that a claim has been reached. The code of every claim statement begins with it.
    Claim(ClaimId),
    /// An `assert` is false. The number of the claim and its message are read for people only.
    Refute {
        claim: Register,
        message: Register,
    },
    Odds {
        claim: ClaimId,
        value: Operand,
    },
    /// The target, then the clues.
    Deduce {
        claim: ClaimId,
        values: Box<[Operand]>,
    },
    Reach(ClaimId),
    /// Does nothing but be noted as visited. See [`Quantifier`](super::program::Quantifier).
    Visit,

    /// Begins code that is only for people, which `check` jumps over.
    Aside {
        purpose: Purpose,
        target: Pc,
    },
    Say(Operand),
    Show(Option<Operand>),
    Explain,
}

/// The parts of a `decide`.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub(crate) to: Register,
    pub(crate) list: Operand,
    pub(crate) clues: Box<[Operand]>,
    /// The text of each clue.
    pub(crate) words: Box<[Span]>,
}

/// What a walk needs of its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Walking {
    /// Any order will do, and cards are asked only for their faces.
    AskingFaces,
    /// The same, and for how they lie.
    AskingSides,
    /// Any order will do, but a card is needed as the very one that lies there.
    AnyOrder,
    InOrder,
}

impl Walking {
    /// For a walk in any order whose cards are asked only for this feature.
    pub(super) fn asking(feature: Feature) -> Self {
        if feature.is_of_the_face() { Self::AskingFaces } else { Self::AskingSides }
    }
}

/// Why code is evaluated, from the most needed to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Proof,
    /// The message of a false claim.
    Message,
    Audience,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Test {
    IsTrue(Operand),
    Compare { how: Comparison, left: Operand, right: Operand },
}

/// What stands between the brackets of an index.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Positions {
    Listed(Operand),
    Range { first: End, last: End, step: Option<Operand> },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub(crate) position: Operand,
    /// It was written with a minus sign first.
    pub(crate) from_bottom: bool,
}

/// The cards that a move handles. Those named by their positions in a pile needn't be looked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cards {
    pub(crate) list: Operand,
    pub(crate) positions: Option<Positions>,
}

#[derive(Clone, Debug)]
pub(crate) enum Move {
    Cut { pile: Operand, count: Option<Operand> },
    CutPiles { pile: Operand, piles: Operand },
    DealPiles { piles: Operand, each: Option<Operand>, from: Operand, side: Option<Side> },
    DealTo { share: Share<Operand>, from: Operand, to: Vec<Operand>, side: Option<Side> },
    Pickup(Pickup<Operand>),
    Take { count: Operand, from: Operand, to: Operand },
    Put { cards: Cards, pile: Operand, spot: Spot<Operand> },
    Rearrange { how: Rearrangement, cards: Cards },
    FlipEach(Cards),
    FaroInto { weave: Weave, from: Operand, into: Operand },
    Layout { rows: Operand, columns: Operand, from: Operand, to: Operand, side: Option<Side> },
    Shuffle { cards: Cards, keeping: Vec<Positions> },
    Riffle(Operand),
    RiffleInto { from: Operand, into: Operand },
}

impl Instruction {
    /// Whether it leaves a choice to the spectator.
    pub(crate) fn is_choice(&self) -> bool {
        match self {
            Self::Move(action) => matches!(
                **action,
                Move::Cut { count: None, .. }
                    | Move::CutPiles { .. }
                    | Move::Pickup(Pickup::AnyOrder)
                    | Move::Put { spot: Spot::Anywhere, .. }
            ),
            other => {
                matches!(other, Self::Choose { .. } | Self::Either { .. } | Self::Again { .. })
            }
        }
    }
}

impl Move {
    /// The count, source and destination of a `take`, or of a `deal` with a count and one `to`.
    pub(crate) fn transfer(&self) -> Option<(Operand, Operand, Operand)> {
        match *self {
            Self::Take { count, from, to } => Some((count, from, to)),
            Self::DealTo {
                share: Share::InAll(count) | Share::Each(count), from, ref to, ..
            } => Some((count, from, *to.iter().exactly_one().ok()?)),
            _ => None,
        }
    }

    pub(crate) fn mixes(&self) -> bool {
        matches!(self, Self::Shuffle { .. } | Self::Riffle(_) | Self::RiffleInto { .. })
    }
}
