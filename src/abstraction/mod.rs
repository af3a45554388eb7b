//! States as bytes, with everything left out that the rest of the script can't tell.
//!
//! What a script can tell is learned, not guessed. A proof begins by remembering nothing about any card. A card
//! that is asked for something it has forgotten stops the machine with a [`Refinement`], and the proof begins again,
//! remembering that too. So a proof that gets to its end has never relied on anything forgotten.

mod bytes;
mod canonical;
mod decode;
mod encode;
mod projection;
mod unordered;

use indexmap::IndexMap;
use itertools::Itertools;

pub(crate) use decode::position_in;
pub(crate) use encode::Encoder;
use projection::{Projection, pile_key};

use crate::compile::{Pc, Program};
use crate::machine::pack::{FaceSet, Loss, Refinement};

/// What a proof remembers, at each stage of the routine.
#[derive(Clone, Debug)]
pub(crate) struct Abstraction {
    /// Each need, and the last instruction of the routine's body from which it can arise.
    refinements: IndexMap<Refinement, Pc>,
    /// By rising horizon, what is remembered up to it.
    projections: Vec<(Pc, Projection)>,
    lessons: usize,
    /// It doesn't remember which cards have been drawn, and so allows performances that can't happen.
    pub(crate) puts_back: bool,
}

/// After so many fresh starts, every face and order is remembered and no need expires.
/// After the second figure, everything is remembered.
const PATIENCE: [usize; 2] = [30, 80];

impl Abstraction {
    pub(crate) fn blank() -> Self {
        Self {
            refinements: IndexMap::new(),
            projections: vec![(Pc::MAX, Projection::of([]))],
            lessons: 0,
            puts_back: false,
        }
    }

    pub(crate) fn total() -> Self {
        Self {
            projections: vec![(Pc::MAX, Projection::of([&Refinement::Everything]))],
            ..Self::blank()
        }
    }

    /// Begins with every pile remembered but for its order. A check of so few cards as a test has seldom gets there.
    #[cfg(test)]
    pub(crate) fn without_orders(program: &Program) -> Self {
        let keys = (program.named_piles.len() + 1 + program.own_piles.len()) as u32
            * projection::KEYS_OF_A_PILE;
        let refinements: IndexMap<_, _> =
            (0..keys).map(|pile| (Refinement::Pile(Loss { pile, at: 0 }), Pc::MAX)).collect();
        Self {
            projections: vec![(Pc::MAX, Projection::of(refinements.keys()))],
            refinements,
            ..Self::blank()
        }
    }

    pub(crate) fn is_total(&self) -> bool {
        self.refinements.contains_key(&Refinement::Everything)
    }

    pub(crate) fn forgets_an_order(&self) -> bool {
        self.projections.iter().any(|(_, projection)| !projection.unordered.is_empty())
    }

    /// Takes in needs, each with where the routine's body stood when it arose.
    pub(crate) fn learn(
        &mut self,
        program: &Program,
        refinements: impl IntoIterator<Item = (Refinement, Pc)>,
    ) {
        self.lessons += 1;
        let mut is_news = false;
        for (refinement, pc) in refinements {
            let (refinement, horizon) = match refinement {
                Refinement::Pile(loss) => {
                    (Refinement::Pile(Loss { at: 0, ..loss }), program.horizon(loss.at))
                }
                Refinement::EveryOrder => (refinement, Pc::MAX),
                other => (other, program.horizon(pc)),
            };
            let horizon = if self.lessons > PATIENCE[0] { Pc::MAX } else { horizon };
            if self.refinements.get(&refinement).is_none_or(|&known| known < horizon) {
                self.refinements.insert(refinement, horizon);
                is_news = true;
            }
        }
        if self.lessons > PATIENCE[0] {
            self.refinements.insert(
                Refinement::Apart(
                    FaceSet::playing_faces().map(|face| FaceSet::of([face])).collect(),
                ),
                Pc::MAX,
            );
            self.refinements.insert(Refinement::EveryOrder, Pc::MAX);
        }
        if self.lessons > PATIENCE[1] || !is_news {
            self.refinements.insert(Refinement::Everything, Pc::MAX);
        }
        let before_a_start =
            self.refinements.keys().filter_map(|refinement| refinement.start().checked_sub(1));
        let horizons = self
            .refinements
            .values()
            .copied()
            .chain(before_a_start)
            .chain([Pc::MAX])
            .sorted()
            .dedup();
        let projection_until = |horizon| {
            let arising = self
                .refinements
                .iter()
                .filter(|&(refinement, &until)| (refinement.start()..=until).contains(&horizon));
            Projection::of(arising.map(|(refinement, _)| refinement))
        };
        self.projections = horizons.map(|horizon| (horizon, projection_until(horizon))).collect();
    }

    #[inline]
    fn projection_at(&self, outermost: Pc) -> &Projection {
        &self.projections[self.projections.partition_point(|&(horizon, _)| horizon < outermost)].1
    }
}
