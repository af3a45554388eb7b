//! What an engine is.

use fixedbitset::FixedBitSet;

use crate::outcome::{Proof, Stats};
use crate::prove::case::{Case, Work};
use crate::prove::witness::Refutation;

/// A way of deciding a case, which can be paused and resumed. Making one must cost next to
/// nothing, since most checks are over before its first turn.
pub(super) trait Engine {
    /// As `--stats` shows it.
    fn name(&self) -> &'static str;

    /// Goes on for about so much work. What it takes beyond that comes off its next turns.
    fn advance(&mut self, work: Work, shared: &mut Shared) -> TurnResult;

    /// All that it has done so far.
    fn stats(&self) -> Stats;

    /// How much of the work it should have for now.
    fn share(&self) -> Share {
        Share::Usual
    }

    /// Whether it can prove some of the claims without the others.
    fn gives_partial_proofs(&self) -> bool {
        false
    }

    /// Adds what it has found out to a proof that is refuted or undecided.
    fn add_partial_results(&self, _proof: &mut Proof) {}
}

/// An engine may ask for more than the usual share only for a fixed amount of work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Share {
    Small,
    Usual,
    /// A good part of all the work that is done.
    Large,
    /// It is likelier to finish than an exact search that has grown large.
    Most,
}

impl Share {
    pub(super) fn most_if(is_promising: bool) -> Self {
        if is_promising { Self::Most } else { Self::Usual }
    }
}

pub(super) enum TurnResult {
    /// No performance fails. The proof answers all the script's questions: its odds, cribs and
    /// witnesses. Its verdict may still be `Refuted`, if `diagram` finds claimed odds false.
    Holds(Proof),
    /// The engine may get more turns, in which to find a failure that comes earlier.
    Fails(Refutation),
    NeedsMoreWork,
    /// It gets no more turns, and should let go of its memory.
    GivesUp,
}

/// What the engines of a case tell one another.
#[derive(Default)]
pub(super) struct Shared {
    /// The least refutation so far, by fewest choices and then earliest options.
    pub(super) refutation: Option<Refutation>,
    /// The claims, by their instructions, that some real performance is known to reach.
    pub(super) reached: FixedBitSet,
    /// The work that the exact search has done. It is `None` once that has given up.
    pub(super) exact_work: Option<Work>,
}

impl Shared {
    /// Whether an over-approximation should hold back its proof a little. It may have visited a
    /// claim that no real performance reaches, and only the exact search can warn of that.
    pub(super) fn awaits_a_warning(&self, case: Case, visited: &FixedBitSet) -> bool {
        const WORK_FOR_A_WARNING: Work = 1_000_000;
        let is_in_doubt = |pc| visited.contains(pc) && !self.reached.contains(pc);
        self.exact_work.is_some_and(|work| work < WORK_FOR_A_WARNING)
            && case.budget.exhausted().is_none()
            && case.outline.claims.values().any(|&(pc, _)| is_in_doubt(pc as usize))
    }
}
