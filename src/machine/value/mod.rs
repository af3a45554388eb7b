//! The values of the language.

mod kinds;
mod list;
mod parts;
mod repr;

pub(super) use kinds::wrong_kind;
pub(super) use list::Items;
pub(crate) use repr::{Arrangement, Contents, List, Value};
