//! Small tables of text.

use itertools::Itertools;
use textwrap::core::display_width;

use super::{Ink, Style};

const INDENT: &str = "  ";
const GUTTER: &str = "  ";
/// In a grid, for values that never come together.
pub(super) const NEVER: &str = "·";

pub(super) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(display_width(text))))
}

/// Lines up rows of printable cells. Where they don't fit, the widest columns wrap.
pub(crate) fn columns(rows: &[Vec<String>], style: Style) -> String {
    let widths = fitted_widths(rows, style);
    let mut text = String::new();
    for row in rows {
        let wrap = |(cell, &width)| textwrap::wrap(cell, Style { width, ..style }.wrapping());
        let cells = row.iter().map(String::as_str).zip(&widths).map(wrap).collect_vec();
        for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = cells.iter().map(|lines| lines.get(depth).map_or("", AsRef::as_ref));
            let line = parts.zip(&widths).map(|(part, &width)| padded(part, width)).join(GUTTER);
            text += format!("{INDENT}{line}").trim_end();
            text.push('\n');
        }
    }
    text
}

/// The same under a row of titles.
pub(super) fn titled(
    titles: impl Iterator<Item = String>,
    rows: impl Iterator<Item = Vec<String>>,
    style: Style,
) -> String {
    let titles = titles.map(|title| style.paint(Ink::Accent, title)).collect();
    columns(&std::iter::once(titles).chain(rows).collect_vec(), style)
}

/// How wide these lines are with no column wrapped.
pub(super) fn natural_width(rows: &[Vec<String>]) -> usize {
    let widths = natural_widths(rows);
    INDENT.len() + GUTTER.len() * widths.len().saturating_sub(1) + widths.iter().sum::<usize>()
}

fn natural_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let widest = |column| {
        rows.iter().filter_map(|row| row.get::<usize>(column)).map(|cell| display_width(cell)).max()
    };
    (0..).map_while(widest).collect()
}

fn fitted_widths(rows: &[Vec<String>], style: Style) -> Vec<usize> {
    const NARROWEST: usize = 12;
    let natural = natural_widths(rows);
    let room = style.narrowed(INDENT.len() + GUTTER.len() * natural.len().saturating_sub(1)).width;
    let capped = |cap: usize| natural.iter().map(move |&width| width.min(cap));
    let cap = (NARROWEST..=room).rev().find(|&cap| capped(cap).sum::<usize>() <= room);
    capped(cap.unwrap_or(NARROWEST)).collect()
}
