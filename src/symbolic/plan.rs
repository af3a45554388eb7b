//! The performer's own choices, made in advance: the answers to `find`.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::{Either, Itertools};

use crate::cards::{CardView, Face};

/// The answer to one `find`.
#[derive(Clone, Debug)]
pub(crate) enum Pick {
    /// An index into the list, from 0.
    Entry(usize),
    Stack(PartialStack),
}

/// What a `find` has to choose from.
#[derive(Clone, Debug)]
pub(crate) enum Wanted {
    Entry { ways: usize },
    Stack(PartialStack),
}

/// A sought stack, decided only as far as the routine has asked.
#[derive(Clone, Debug)]
pub(crate) struct PartialStack {
    /// The cards to be rearranged, as they lay.
    pub(crate) members: Arc<[CardView]>,
    /// For each place, its one member or those that it may hold; `None` if nothing has been asked.
    /// A search copies millions of stacks, so one member is kept with no shared list.
    allowed: Vec<Option<Either<usize, Members>>>,
    /// The members that some place is certain to hold.
    placed: FixedBitSet,
}

/// Indexes into a stack's members.
pub(crate) type Members = Arc<[usize]>;

/// A question for the search: each branch restricts one place of a sought stack to some members.
#[derive(Clone, Debug)]
pub(crate) struct CaseSplit {
    /// The index of the stack in the plan.
    pub(crate) find: usize,
    pub(crate) branches: Vec<(usize, Members)>,
}

impl Pick {
    pub(crate) fn is_complete(&self) -> bool {
        match self {
            Self::Entry(_) => true,
            Self::Stack(stack) => stack.placed.is_full(),
        }
    }

    /// Whether all the stacks that it stands for look the same.
    pub(crate) fn is_determined(&self) -> bool {
        let Self::Stack(stack) = self else { return true };
        let printing = |member: usize| stack.members[member].printing();
        (0..stack.members.len()).all(|place| stack.candidates(place).map(printing).all_equal())
    }
}

impl CaseSplit {
    /// The split on which place a member goes to.
    pub(crate) fn placing(member: usize, find: usize, stack: &PartialStack) -> Self {
        let places =
            (0..stack.members.len()).filter(|&place| stack.candidates(place).contains(&member));
        Self { find, branches: places.map(|place| (place, [member].into())).collect() }
    }

    /// The same for the one member with a face, if it has no place yet.
    pub(crate) fn placing_face(face: Face, plan: &[Pick]) -> Option<Self> {
        plan.iter().enumerate().find_map(|(find, pick)| {
            let Pick::Stack(stack) = pick else { return None };
            let member =
                stack.members.iter().positions(|card| card.face == face).exactly_one().ok()?;
            (!stack.is_placed(member)).then(|| Self::placing(member, find, stack))
        })
    }
}

impl PartialStack {
    pub(crate) fn open(members: Vec<CardView>) -> Self {
        Self {
            allowed: vec![None; members.len()],
            placed: FixedBitSet::with_capacity(members.len()),
            members: members.into(),
        }
    }

    pub(crate) fn is_open(&self, place: usize) -> bool {
        self.allowed[place].is_none()
    }

    /// The member that a place is certain to hold.
    pub(crate) fn member_at(&self, place: usize) -> Option<usize> {
        if let Some(Either::Left(member)) = self.allowed[place] { Some(member) } else { None }
    }

    pub(crate) fn is_placed(&self, member: usize) -> bool {
        self.placed.contains(member)
    }

    /// The members that a place may hold.
    pub(crate) fn candidates(&self, place: usize) -> impl Iterator<Item = usize> {
        let allowed = match &self.allowed[place] {
            Some(Either::Right(allowed)) => Either::Left(allowed.iter().copied()),
            &Some(Either::Left(member)) => Either::Right(member..member + 1),
            None => Either::Right(0..self.members.len()),
        };
        let is_certain = self.member_at(place).is_some();
        allowed.filter(move |&member| is_certain || !self.is_placed(member))
    }

    pub(crate) fn restrict(&mut self, place: usize, members: &[usize]) {
        self.allowed[place] = Some(match *members {
            [only] => Either::Left(only),
            _ => Either::Right(members.into()),
        });
        self.placed.extend(self.member_at(place));
    }
}
