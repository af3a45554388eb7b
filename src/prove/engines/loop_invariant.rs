//! This engine suits no case yet.

use super::engine::Engine;
use super::over_approximation::OverApproximation;
use crate::prove::case::Case;

pub(super) fn engine(case: Case<'_>) -> Box<dyn Engine + '_> {
    Box::new(OverApproximation::new("loop-invariant", case, |_| None))
}
