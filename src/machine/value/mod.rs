//! The values of the language.

mod counting;
mod kinds;
mod list;
mod repr;

pub(super) use counting::{binomial, factorial, nth_combination, nth_cutting, nth_order};
pub(super) use kinds::wrong_kind;
pub(super) use list::Items;
pub(crate) use repr::{Arrangement, Contents, List, Value};
