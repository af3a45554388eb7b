//! The formatter. Like gofmt, it leaves the author to say where a long value breaks, and decides
//! the rest: spaces, indentation, the case of keywords, and which statements share a line.
//!
//! It works on what the grammar matched and not on the tree, which has lost the parentheses and
//! the spelling of cards. `reader` makes those matches into a `concrete` syntax tree, which holds
//! every token and comment, and `printer` lays that out.

mod concrete;
mod printer;
mod reader;
mod squares;

use crate::base::budget::Budget;

/// The text must have no mistake of syntax. Once the budget is exhausted, the rest is left out.
pub(super) fn format(text: &str, budget: &Budget) -> String {
    const BYTE_ORDER_MARK: &str = "\u{feff}";
    let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    mark.to_owned() + &printer::print(&reader::read(text, budget), budget)
}
