//! Rows and columns, whether from a spreadsheet or from JSON objects.

mod column;
mod doubts;
mod heading;
mod infer;
mod parts;
mod sheet;

pub(super) use heading::Heading;
pub(super) use sheet::{Cell, Layout, Row, Sheet, WIDEST, no_card_in};
