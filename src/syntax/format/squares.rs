//! Cards or numbers that are listed in rows of one length stand in columns, as on the table:
//!
//! ```text
//! [9C  9H 6S
//!  8H 10C 6D]
//! ```

use unicode_width::UnicodeWidthStr;

use super::concrete::{Gap, Part, Role, Token};

/// Pads the entries of each such list in a statement.
pub(super) fn align(parts: &mut [Part]) {
    let mut list: Option<Rows> = None;
    for part in parts {
        let Part::Token(token) = part else { continue };
        match (token.role, &mut list) {
            (Role::OpenList, _) => list = Some(Rows::default()),
            (Role::Literal | Role::Minus, Some(rows)) => rows.add(token),
            (Role::Comma | Role::Comment, _) => {}
            (Role::Close, _) => list.take().into_iter().for_each(Rows::pad),
            _ => list = None,
        }
    }
}

#[derive(Default)]
struct Rows<'t, 'a> {
    /// The first token of each entry, and the entry's width.
    rows: Vec<Vec<(&'t mut Token<'a>, usize)>>,
    follows_sign: bool,
}

impl<'t, 'a> Rows<'t, 'a> {
    fn add(&mut self, token: &'t mut Token<'a>) {
        let (width, is_signed) =
            (token.text.width(), self.follows_sign && token.gap == Gap::Nothing);
        self.follows_sign = token.role == Role::Minus;
        match self.rows.last_mut() {
            Some(row) if is_signed => row.last_mut().into_iter().for_each(|entry| entry.1 += width),
            Some(row) if !token.gap.breaks() => row.push((token, width)),
            _ => self.rows.push(vec![(token, width)]),
        }
    }

    fn pad(self) {
        let [first, middle @ .., last] = &self.rows[..] else { return };
        let length = first.len();
        if length < 2 || last.len() > length || middle.iter().any(|row| row.len() != length) {
            return;
        }
        let mut columns = vec![0; length];
        for (column, (_, width)) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            columns[column] = columns[column].max(*width);
        }
        for (column, (token, width)) in self.rows.into_iter().flat_map(|row| (0..).zip(row)) {
            token.text = (" ".repeat(columns[column] - width) + &token.text).into();
        }
    }
}
