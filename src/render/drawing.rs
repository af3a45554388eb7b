//! Pictures of the table: a long pile in rows, short piles side by side, a grid as a grid.

use itertools::Itertools;
use textwrap::core::display_width;

use super::cell::Cells;
use super::columns::padded;
use super::text::{abridged, clipped, many};
use super::{Ink, Style};
use crate::cards::{CardView, PileView, TableView};

/// Piles stand side by side only up to this height, so that they fit a screen.
const TALLEST: usize = 18;

/// Draws the piles that are in use. `marked` holds the `home` of each card to point out.
pub(crate) fn draw_table(table: &TableView, marked: &[usize], style: Style) -> String {
    let Some(first) = table.piles.first() else { return String::new() };
    // `show piles` has no deck.
    let (deck, others) = table.piles.split_at(usize::from(first.number.is_none()));
    let drawing = Drawing::new(&table.piles, marked, style);
    let (numbered, named): (Vec<_>, Vec<_>) = others.iter().partition(|pile| pile.number.is_some());
    let (short, long): (Vec<_>, Vec<_>) = named.into_iter().partition(|pile| can_stand(pile));
    let in_use = |piles: &&Vec<&PileView>| piles.iter().any(|pile| !pile.cards.is_empty());
    let text: String = [deck.iter().collect(), numbered, short, long]
        .iter()
        .filter(in_use)
        .map(|piles| drawing.group(piles))
        .collect();
    if text.is_empty() { drawing.pile(first) } else { text }
}

pub(crate) fn draw_pile(pile: &PileView, marked: &[usize], style: Style) -> String {
    Drawing::new(std::slice::from_ref(pile), marked, style).pile(pile)
}

fn can_stand(pile: &PileView) -> bool {
    pile.cards.len() <= TALLEST && pile.width.is_none()
}

struct Drawing {
    cells: Cells,
    /// Of the margin that holds the positions.
    margin: usize,
    style: Style,
}

impl Drawing {
    fn new(piles: &[PileView], marked: &[usize], style: Style) -> Self {
        let longest = piles.iter().map(|pile| pile.cards.len()).max().unwrap_or(0);
        let cells = Cells::new(piles.iter().flat_map(|pile| &pile.cards), marked, style);
        Self { cells, margin: longest.to_string().len().max(3) + 1, style }
    }

    /// How many things of this width fit beside the margin.
    fn room_for(&self, width: usize) -> usize {
        (self.style.narrowed(self.margin + 1).width / width).max(1)
    }

    fn line(&self, margin: impl std::fmt::Display, content: &str) -> String {
        let margin = self.style.paint(Ink::Faint, format_args!("{margin:>0$}", self.margin));
        format!("{margin} {}\n", content.trim_end())
    }

    fn gap(&self, count: usize, noun: &str) -> String {
        self.line(
            '⋮',
            &self.style.paint(Ink::Faint, format_args!("{} not drawn", many(count as u64, noun))),
        )
    }

    fn heading<'a>(&self, name: &str, cards: impl Iterator<Item = &'a CardView>) -> String {
        let (count, up) =
            cards.fold((0, 0), |(count, up), card| (count + 1, up + u64::from(card.face_up)));
        let content = match up {
            _ if count == 0 => "empty".to_owned(),
            0 => format!("{}, face down", many(count, "card")),
            _ if up == count => format!("{}, face up", many(count, "card")),
            _ => format!("{}, {up} face up", many(count, "card")),
        };
        let name = if name.is_empty() {
            String::new()
        } else {
            self.style.paint(Ink::Strong, clipped(name, 30)) + " "
        };
        format!("{name}{}\n", self.style.paint(Ink::Faint, format_args!("({content})")))
    }

    fn group(&self, piles: &[&PileView]) -> String {
        if piles.len() > 1 && piles.iter().all(|pile| can_stand(pile)) {
            return self.side_by_side(piles);
        }
        let wanted = |index: usize| self.cells.any_marked(&piles[index].cards);
        abridged(
            piles.len(),
            wanted,
            |index| self.pile(piles[index]),
            |gap| self.gap(gap.len(), "pile"),
        )
        .concat()
    }

    fn pile(&self, pile: &PileView) -> String {
        let room = self.room_for(self.cells.width());
        let length = pile.width.filter(|width| (1..=room).contains(width));
        let length = length.unwrap_or_else(|| row_length(pile.cards.len(), room));
        let rows = pile.cards.chunks(length).collect_vec();
        let lines = abridged(
            rows.len(),
            |row| self.cells.any_marked(rows[row]),
            |row| {
                self.line(
                    row * length + 1,
                    &rows[row].iter().map(|card| self.cells.draw(card)).join(""),
                )
            },
            |gap| self.gap(gap.len() * length, "card"),
        );
        self.heading(&pile.name, pile.cards.iter()) + &lines.concat()
    }

    fn side_by_side(&self, piles: &[&PileView]) -> String {
        let title = |pile: &PileView| {
            pile.number.map_or_else(|| clipped(&pile.name, 16), |number| number.to_string())
        };
        let widest_title = piles
            .iter()
            .map(|pile| display_width(&self.cells.title(&title(pile))))
            .max()
            .unwrap_or(0);
        let width = widest_title.max(self.cells.width()) + 1;
        let band_count = piles.len().div_ceil(self.room_for(width));
        let bands = piles.chunks(piles.len().div_ceil(band_count)).collect_vec();
        let numbered = piles[0].number.is_some();
        let band = |band: &[&PileView]| {
            let titles = band
                .iter()
                .map(|pile| self.style.paint(Ink::Strong, self.cells.title(&title(pile))));
            let titles = titles.map(|title| padded(&title, width)).join("");
            self.line(if numbered { "pile" } else { "" }, &titles) + &self.standing(band, width)
        };
        let lines = abridged(
            bands.len(),
            |index| bands[index].iter().any(|pile| self.cells.any_marked(&pile.cards)),
            |index| band(bands[index]),
            |gap| self.gap(gap.len() * bands[0].len(), "pile"),
        );
        let name = many(piles.len() as u64, if numbered { "pile" } else { "named pile" });
        self.heading(&name, piles.iter().flat_map(|pile| &pile.cards)) + &lines.concat()
    }

    /// Each pile as a column, its top card uppermost.
    fn standing(&self, piles: &[&PileView], width: usize) -> String {
        let height = piles.iter().map(|pile| pile.cards.len()).max().unwrap_or(0);
        let row = |depth: usize| {
            let cards =
                piles.iter().map(|pile| pile.cards.get(depth).map(|card| self.cells.draw(card)));
            cards.map(|card| padded(&card.unwrap_or_default(), width)).join("")
        };
        (0..height).map(|depth| self.line(depth + 1, &row(depth))).collect()
    }
}

/// Rows that are easy to count along: a suit long for a whole pack, or else a round number.
fn row_length(cards: usize, room: usize) -> usize {
    match room {
        _ if cards <= room => cards.max(1),
        13.. if cards.is_multiple_of(13) || cards == 53 => 13,
        20.. => 20,
        10.. => 10,
        5.. => 5,
        _ => room,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::{Face, named_stack};

    const NARROW: Style = Style { colour: false, width: 80 };

    fn pile(
        name: &str,
        number: Option<usize>,
        cards: impl IntoIterator<Item = CardView>,
    ) -> PileView {
        PileView { name: name.to_owned(), number, cards: cards.into_iter().collect(), width: None }
    }

    fn peirce(face_up: bool) -> Vec<CardView> {
        (1..)
            .zip(named_stack("peirce").unwrap())
            .map(|(home, &face)| CardView { back: None, face, face_up, home })
            .collect()
    }

    #[test]
    fn thirty_one_piles_fit_any_width_and_lose_no_card() {
        let cards = peirce(true);
        let dealt =
            (1..=31).map(|k| pile("pile", Some(k), cards.iter().copied().skip(k - 1).step_by(31)));
        let table =
            TableView { piles: std::iter::once(pile("deck", None, [])).chain(dealt).collect() };
        for width in 30..200 {
            let drawing = draw_table(&table, &[7], Style { colour: true, width });
            assert!(
                drawing.lines().all(|line| display_width(line) <= width),
                "{width}:\n{drawing}"
            );
            assert_eq!(drawing.matches(['♣', '♦', '♥', '♠']).count(), 52);
        }
    }

    #[test]
    fn sides_and_marks_show_without_colour() {
        let mut cards = peirce(false)[7..11].to_vec();
        cards[1].face_up = true;
        cards[2].face_up = true;
        let drawing = draw_pile(&pile("hand", None, cards), &[10, 11], NARROW);
        assert_eq!(drawing, "hand (4 cards, 2 face up)\n   1 [ 8♠]   9♠   10♠* [ J♠]*\n");
    }

    #[test]
    fn a_grid_keeps_its_width() {
        let grid = PileView { width: Some(2), ..pile("grid", None, peirce(true)[..4].to_vec()) };
        assert_eq!(
            draw_pile(&grid, &[], NARROW),
            "grid (4 cards, face up)\n   1   A♠   2♠\n   3   3♠   4♠\n"
        );
    }

    #[test]
    fn a_huge_pack_shows_its_ends_and_its_marked_card() {
        let card = |home| CardView {
            back: None,
            face: Face::numbered(home as i64).unwrap(),
            face_up: false,
            home,
        };
        let drawing = draw_pile(&pile("deck", None, (1..=100_000).map(card)), &[54_321], NARROW);
        assert_eq!(drawing.lines().count(), 16);
        assert!(drawing.contains("[ 54321]*") && drawing.contains("[100000]"), "{drawing}");
    }
}
