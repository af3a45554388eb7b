//! Rows and columns, whether from a spreadsheet or from JSON objects.

mod cell;
mod column;
mod heading;
mod infer;
mod layout;
mod sheet;

pub(super) use cell::{Cell, Row};
pub(super) use heading::Heading;
pub(super) use layout::Layout;
pub(super) use sheet::{Sheet, WIDEST, no_card_in};
