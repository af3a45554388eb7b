//! Limits, the budget and small helpers. Nothing here knows of cards or scripts.

#[macro_use]
mod reuse;

pub(crate) mod budget;
pub(crate) mod encoding;
pub(crate) mod fuel;
pub(crate) mod limits;
pub(crate) mod line_end;
pub(crate) mod room;
pub(crate) mod tuning;
pub(crate) mod varint;
pub(crate) mod wording;
