//! The optimising pass, for programs that are performed millions of times.
//!
//! The result is *speculative*: it does what the program does only for as long as nothing goes
//! wrong. It may work out a value that the program would not have, and it has fewer calls under
//! way. So whoever runs it gives each performance at most [`Optimised::STEPS`], and turns to the
//! program itself if one fails or takes more (deoptimisation: Hölzle, Chambers and Ungar, 1992).
//! Diagnostics and limits are then those of the script as it was written.

mod calls;
mod loops;
mod splicing;

pub(crate) use splicing::Optimised;

use super::program::Program;
use crate::resolve::RoutineId;

impl Program {
    /// `by_face` gives a formula's result for each playing card, where that is a number.
    pub(crate) fn optimised(&self, by_face: impl Fn(RoutineId) -> Vec<Option<i64>>) -> Optimised {
        let mut code = Optimised::of(self);
        code.look_up_formulas(by_face);
        // A function that has had its own calls put in line may be put in line in turn.
        (0..2).for_each(|_| code.inline_small_functions());
        code.turn_tail_calls_into_jumps();
        // Likewise, what is worked out from an invariant may be one.
        for _ in 0..2 {
            code.hoist_invariants();
            code.propagate_copies();
        }
        code
    }
}
