//! Who does it, and who sees it. That is kept in a table beside the code, for performances to
//! read, so a proof meets nothing but `let`s and asides.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::instruction::{Operand, Pc};
use crate::cards::Actor;
use crate::diagnostic::Span;
use crate::syntax::tree::Learning;

#[derive(Clone, Debug, Default)]
pub(crate) struct Directions {
    /// In the order in which they begin.
    pub(super) stages: Vec<Stage>,
    /// While the code grows, the innermost stage that is open.
    pub(super) open: Option<usize>,
    /// The `Say` and `Show` instructions that stand for something else.
    pub(super) cues: FxHashMap<Pc, Cue>,
}

/// The code of a `spectator` or `secretly` statement.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub(super) code: Range<Pc>,
    pub(super) actor: Actor,
    pub(super) outer: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cue {
    /// What is said is the cover of the stage that follows.
    Cover,
    Learn {
        how: Learning,
        name: Span,
        value: Operand,
    },
    Display(Operand),
}

impl Directions {
    pub(crate) fn cue(&self, pc: Pc) -> Option<Cue> {
        self.cues.get(&pc).copied()
    }

    /// Who acts at the end of these calls, the outermost first.
    pub(crate) fn actor(&self, position: impl Iterator<Item = Pc>) -> Actor {
        position.flat_map(|pc| self.actors_around(pc)).fold(Actor::default(), Actor::then)
    }

    fn actors_around(&self, pc: Pc) -> impl Iterator<Item = Actor> {
        let latest = self.stages.partition_point(|stage| stage.code.start <= pc).checked_sub(1);
        let around = std::iter::successors(latest, |&index| self.stages[index].outer)
            .map(|index| &self.stages[index])
            .filter(|stage| stage.code.contains(&pc));
        Vec::from_iter(around.map(|stage| stage.actor)).into_iter().rev()
    }
}
