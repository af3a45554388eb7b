//! What expressions mean. The [`Evaluator`] only reads the state, so a question leaves nothing to
//! undo.
//!
//! Each operation is written once, for known values. `lifting` extends it to lazy ones.

mod arithmetic;
mod backs;
mod compare;
mod editing;
mod evaluator;
mod fast_paths;
mod features;
mod finding;
mod folds;
mod forcing;
mod functions;
mod grids;
mod lifting;
mod ordering;
mod positions;
mod selection;

pub(super) use arithmetic::arithmetic;
pub(super) use evaluator::Evaluator;
pub(super) use fast_paths::compare_numbers;
pub(super) use finding::Intent;
pub(super) use selection::numbered_face;
