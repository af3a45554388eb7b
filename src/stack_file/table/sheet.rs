//! The rows under their header, and the cards in them once the layout is known.

use super::column::Column;
use super::heading::Heading;
use crate::cards::Face;
use crate::diagnostic::Diagnostic;
use crate::stack_file::listing::CardList;
use crate::stack_file::numbering;
use crate::stack_file::piece::{ListedCard, Piece};
use crate::stack_file::spelling::Meaning;

/// No table has more columns; a wider row is a list.
pub(crate) const WIDEST: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub(crate) column: usize,
    pub(crate) at: Piece<'a>,
    pub(crate) meaning: Meaning,
}

impl Cell<'_> {
    /// Among ranks, "As" is the ace of three tongues and not the Ace of Spades.
    pub(super) fn is_ace(self) -> bool {
        ["as", "ás"].contains(&self.at.text.trim_matches('"').to_lowercase().as_str())
    }
}

/// The filled cells, in the order of their columns. There is at least one.
pub(crate) type Row<'a> = Vec<Cell<'a>>;

/// Which columns hold the cards and which their positions. A long stack may be set in several
/// groups of columns, side by side.
pub(crate) struct Layout {
    pub(super) cards: Vec<Pair>,
    /// One for each group, or none at all.
    pub(crate) positions: Vec<usize>,
    /// Likewise.
    pub(super) copies: Vec<usize>,
}

/// The column of the rank and that of the suit, which are the same where it holds whole cards.
pub(super) type Pair = [usize; 2];

impl Layout {
    pub(crate) fn is_one_column(&self) -> bool {
        matches!(self.cards[..], [[rank, suit]] if rank == suit)
    }

    pub(crate) fn has_cards_in(&self, column: usize) -> bool {
        self.cards.as_flattened().contains(&column)
    }

    pub(crate) fn uses(&self, column: usize) -> bool {
        self.has_cards_in(column)
            || self.positions.contains(&column)
            || self.copies.contains(&column)
    }
}

pub(crate) struct Sheet<'a> {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Row<'a>>,
}

impl<'a> Sheet<'a> {
    /// `header` has the columns with a name, and what each name means if that is known.
    pub(crate) fn new(header: &[(usize, Option<Heading>)], rows: Vec<Row<'a>>) -> Self {
        let mut columns: Vec<Column> = (0..WIDEST).map(|_| Column::default()).collect();
        rows.iter().flatten().for_each(|cell| columns[cell.column].meanings.push(cell.meaning));
        // A line that leaves a column of cards unnamed is a title with a comma in it.
        let is_named = |index: usize| header.iter().any(|&(column, _)| column == index);
        if (0..WIDEST).all(|index| is_named(index) || !columns[index].holds_cards()) {
            for &(index, heading) in header {
                (columns[index].is_headed, columns[index].heading) = (true, heading);
            }
        }
        Self { columns, rows }
    }

    pub(crate) fn has_header(&self) -> bool {
        self.columns.iter().any(|column| column.is_headed)
    }

    pub(super) fn cards(&self, layout: &Layout) -> Result<CardList<'a>, Diagnostic> {
        let mut listing = CardList::default();
        for row in &self.rows {
            for (group, &cards) in layout.cards.iter().enumerate() {
                let position = layout.positions.get(group).map(|&column| cell(row, column));
                let mut entry = entry(row, cards)?;
                let copies = layout.copies.get(group).and_then(|&column| cell(row, column));
                if let Some((entry, copies)) = entry.as_mut().zip(copies) {
                    entry.copies = number_of_copies(copies)?;
                }
                match (entry, position) {
                    (Some(entry), None) => listing.entries.push(entry),
                    (entry, Some(Some(Cell { at, meaning, .. }))) => {
                        let number = meaning.number().ok_or_else(|| numbering::no_position(at))?;
                        listing.positions.push((number, at));
                        listing.entries.push(entry.ok_or_else(|| numbering::vacant(at))?);
                    }
                    (Some(entry), Some(None)) => return Err(numbering::unnumbered(entry.at)),
                    (None, Some(None)) => {}
                    (None, None) => return Err(no_card_in(row[0].at)),
                }
            }
        }
        Ok(listing)
    }

    pub(super) fn top(&self, column: usize) -> Option<Piece<'a>> {
        self.rows.iter().find_map(|row| cell(row, column)).map(|cell| cell.at)
    }

    pub(super) fn faces(&self, cards: Pair) -> Vec<Option<Face>> {
        self.rows.iter().map(|row| Some(entry(row, cards).ok()??.face)).collect()
    }
}

fn number_of_copies(Cell { at, meaning, .. }: Cell) -> Result<usize, Diagnostic> {
    let with_sign = || at.text.trim_matches(['"', ' ', 'x', 'X', '×']).parse().ok();
    meaning.number().or_else(with_sign).and_then(|it| it.try_into().ok()).ok_or_else(|| {
        let help = "write a whole number, or head the column `Note` if it counts something else";
        at.error(format!("{} is not a number of copies", at.quoted()), "under this heading", help)
    })
}

pub(crate) fn no_card_in(row: Piece) -> Diagnostic {
    row.error("a row of the stack has no card", "this row", "fill in the card, or take the row out")
}

pub(super) fn cell<'a>(row: &Row<'a>, column: usize) -> Option<Cell<'a>> {
    row.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| row[index])
}

pub(super) fn entry<'a>(row: &Row<'a>, cards: Pair) -> Result<Option<ListedCard<'a>>, Diagnostic> {
    let [rank, suit] = cards.map(|column| cell(row, column));
    let Some(Cell { at, meaning, .. }) = rank.or(suit) else { return Ok(None) };
    let face = match rank.zip(suit) {
        _ if cards[0] == cards[1] || meaning == Meaning::Card(Face::JOKER) => meaning.face(at)?,
        Some((rank, suit)) => joined(rank, suit)?,
        None => return Err(meaning.no_card(at)),
    };
    Ok(Some(ListedCard::new(face, at)))
}

fn joined(rank: Cell, suit: Cell) -> Result<Face, Diagnostic> {
    let misfit = |at: Piece, kind: &str, examples: &str| {
        let message = format!("{} is not a {kind}", at.quoted());
        let help = format!("write a {kind} as {examples}");
        at.error(message, &format!("a {kind} belongs here"), &help)
    };
    let Meaning::Suit(named) = suit.meaning else {
        return Err(misfit(suit.at, "suit", "`C`, `♣` or `Clubs`"));
    };
    let value = if rank.is_ace() { Meaning::Rank(1) } else { rank.meaning };
    value.of_suit(named).ok_or_else(|| misfit(rank.at, "rank", "`Q`, `Queen` or `12`"))
}
