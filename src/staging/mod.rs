//! The check that the performer acts only on what they know: an information-flow analysis of each
//! body or test that has a spectator.
//!
//! It is an abstract interpretation of the resolved tree. In place of each value it keeps the
//! performer's [`knowledge`] of it, and in place of the table which sizes are hidden. Branches are
//! joined, a loop is repeated until that changes nothing, and the script's own moves and functions
//! are followed once for each context in which they are called. Code that runs or not according to
//! a secret is under a secret *condition*, which taints what it assigns (an implicit flow).
//!
//! What it guarantees is non-interference: performances that look alike to the performer call for
//! the same acts. `tests/interference.rs` holds it to that.

mod calls;
mod checker;
mod expressions;
mod knowledge;
mod library;
mod moves;
mod report;
#[cfg(feature = "cli")]
mod resumption;
mod state;
mod statements;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::checker::Checker;
#[cfg(feature = "cli")]
pub(crate) use self::resumption::Resumption;
use self::state::State;
use crate::base::budget::Budget;
use crate::diagnostic::{Diagnostic, Sources};
use crate::outcome::Staging;
use crate::resolve::{Body, Resolution, RoutineId};

/// What each staged body or test asks of the performer. The resolution must have had no error.
/// Once the budget is exhausted, the answer means nothing.
pub(crate) fn check(
    resolution: &Resolution,
    sources: &Sources,
    budget: &Budget,
) -> Result<FxHashMap<RoutineId, Staging>, Vec<Diagnostic>> {
    let (mut staged, mut errors) = (FxHashMap::default(), report::Errors::default());
    if resolution.routines.iter().all(|routine| !routine.has_spectator) {
        return Ok(staged);
    }
    for (routine, id) in resolution.routines.iter().zip(0..) {
        if let Body::Script(body) | Body::Test { block: body, .. } = routine.body
            && is_staged(resolution, id)
        {
            let mut checker = Checker::new(resolution, sources, budget, &mut errors);
            checker.entry(id, &State::default(), body);
            staged.insert(id, checker.staging);
        }
    }
    errors.finish().map(|()| staged)
}

pub(crate) fn is_staged(resolution: &Resolution, id: RoutineId) -> bool {
    let has_spectator = |id: RoutineId| resolution.routines[id as usize].has_spectator;
    has_spectator(id) || resolution.needed_by(id).into_iter().any(has_spectator)
}
