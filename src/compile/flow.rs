//! What each instruction reads and writes, and where it can go next, when a proof runs it.

use smallvec::{SmallVec, smallvec};

use super::instruction::{Cards, Instruction, Move, Operand, Pc, Positions, Register, Test};
use crate::syntax::tree::{Pickup, Share, Spot};

pub(crate) type Operands = SmallVec<[Operand; 4]>;

impl Instruction {
    pub(crate) fn reads(&self) -> Operands {
        use Operand::Register;
        match *self {
            Self::Copy { from: one, .. }
            | Self::Keep { from: one, .. }
            | Self::Not { from: one, .. }
            | Self::Fold { list: one, .. }
            | Self::Look { of: one, .. }
            | Self::LookUp { card: one, .. }
            | Self::NumberedPile { number: one, .. }
            | Self::Branch { test: Test::IsTrue(one), .. }
            | Self::Walk { list: one, .. }
            | Self::Rounds { count: one, .. }
            | Self::Deck(one)
            | Self::Choose { list: one, .. }
            | Self::Find { list: one, .. }
            | Self::Odds { value: one, .. }
            | Self::Say(one) => smallvec![one],
            Self::Arithmetic { left, right, .. }
            | Self::Index { list: left, index: right, .. }
            | Self::Branch { test: Test::Compare { left, right, .. }, .. }
            | Self::Compare { left, right, .. } => {
                smallvec![left, right]
            }
            Self::List { items: ref many, .. }
            | Self::Text { parts: ref many, .. }
            | Self::Function { arguments: ref many, .. }
            | Self::Call { arguments: ref many, .. }
            | Self::Deduce { values: ref many, .. } => many[..].into(),
            Self::Return(optional) | Self::Show(optional) => optional.into_iter().collect(),
            Self::Given { parameter: one, .. }
            | Self::Next { walk: one, .. }
            | Self::Finish { total: one, .. } => {
                smallvec![Register(one)]
            }
            Self::Range { first, last, step, .. } => {
                [first, last].into_iter().chain(step).collect()
            }
            Self::Slice { list, ref positions, .. } => {
                Cards { list, positions: Some(**positions) }.reads().collect()
            }
            Self::Feed { total, entry, .. } => smallvec![Register(total), entry],
            Self::Move(ref action) => action.reads(),
            Self::FindStack(ref cards) => cards.reads().collect(),
            Self::Decide(ref decision) => {
                [decision.list].into_iter().chain(decision.clues.iter().copied()).collect()
            }
            Self::Jump { .. }
            | Self::End
            | Self::Round { .. }
            | Self::OpenPile { .. }
            | Self::ClosePile
            | Self::Either { .. }
            | Self::Again { .. }
            | Self::Claim(_)
            | Self::Refute { .. }
            | Self::Reach(_)
            | Self::Visit
            | Self::Accelerated { .. }
            | Self::Aside { .. }
            | Self::Explain => smallvec![],
        }
    }

    /// The register whose old value is lost.
    pub(crate) fn overwrites(&self) -> Option<Register> {
        match *self {
            Self::Copy { to, .. }
            | Self::Keep { to, .. }
            | Self::Arithmetic { to, .. }
            | Self::Compare { to, .. }
            | Self::Not { to, .. }
            | Self::Fold { to, .. }
            | Self::Range { to, .. }
            | Self::List { to, .. }
            | Self::Text { to, .. }
            | Self::Index { to, .. }
            | Self::Slice { to, .. }
            | Self::Look { to, .. }
            | Self::LookUp { to, .. }
            | Self::Function { to, .. }
            | Self::NumberedPile { to, .. }
            | Self::Walk { to, .. }
            | Self::Rounds { to, .. }
            | Self::Next { to, .. }
            | Self::Finish { to, .. }
            | Self::OpenPile { to, .. }
            | Self::Choose { to, .. }
            | Self::Find { to, .. } => Some(to),
            Self::Decide(ref decision) => Some(decision.to),
            Self::Call { to, .. } => to,
            _ => None,
        }
    }

    pub(crate) fn successors(&self, pc: Pc) -> SmallVec<[Pc; 2]> {
        match *self {
            Self::Return(_) | Self::End | Self::Refute { .. } => smallvec![],
            Self::Jump { target } | Self::Aside { target, .. } => smallvec![target],
            Self::Either { ref branches, .. } => branches[..].into(),
            Self::Branch { target, .. }
            | Self::Given { target, .. }
            | Self::LookUp { target, .. }
            | Self::Accelerated { target }
            | Self::Next { target, .. }
            | Self::Feed { target, .. }
            | Self::Again { target, .. } => smallvec![pc + 1, target],
            _ => smallvec![pc + 1],
        }
    }

    pub(super) fn target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Self::Jump { target }
            | Self::Aside { target, .. }
            | Self::Branch { target, .. }
            | Self::Given { target, .. }
            | Self::LookUp { target, .. }
            | Self::Accelerated { target }
            | Self::Next { target, .. }
            | Self::Feed { target, .. }
            | Self::Again { target, .. } => Some(target),
            _ => None,
        }
    }
}

impl Move {
    fn reads(&self) -> Operands {
        match *self {
            Self::Cut { pile, count } => [pile].into_iter().chain(count).collect(),
            Self::CutPiles { pile, piles } => smallvec![pile, piles],
            Self::DealPiles { piles, each, from, .. } => {
                [piles, from].into_iter().chain(each).collect()
            }
            Self::DealTo { share, from, ref to, .. } => {
                let count = match share {
                    Share::EveryCard => None,
                    Share::InAll(count) | Share::Each(count) => Some(count),
                };
                to.iter().copied().chain([from]).chain(count).collect()
            }
            Self::Pickup(Pickup::Listed(ref piles)) => piles[..].into(),
            Self::Pickup(Pickup::At { pile, place }) => smallvec![pile, place],
            Self::Pickup(_) => smallvec![],
            Self::Take { count, from, to } => smallvec![count, from, to],
            Self::Put { cards, pile, spot: Spot::At(place) } => {
                cards.reads().chain([pile, place]).collect()
            }
            Self::Put { cards, pile, .. } => cards.reads().chain([pile]).collect(),
            Self::Rearrange { cards, .. } | Self::FlipEach(cards) => cards.reads().collect(),
            Self::FaroInto { from, into, .. } | Self::RiffleInto { from, into } => {
                smallvec![from, into]
            }
            Self::Layout { rows, columns, from, to, .. } => smallvec![rows, columns, from, to],
            Self::Shuffle { cards, ref keeping } => {
                cards.reads().chain(keeping.iter().copied().flat_map(Positions::reads)).collect()
            }
            Self::Riffle(pile) => smallvec![pile],
        }
    }
}

impl Cards {
    fn reads(self) -> impl Iterator<Item = Operand> {
        self.positions.into_iter().flat_map(Positions::reads).chain([self.list])
    }
}

impl Positions {
    fn reads(self) -> Operands {
        match self {
            Self::Listed(positions) => smallvec![positions],
            Self::Range { first, last, step } => {
                [first.position, last.position].into_iter().chain(step).collect()
            }
        }
    }
}
