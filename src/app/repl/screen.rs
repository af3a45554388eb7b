//! All that the REPL prints, with the followed cards marked.

use crate::app::host::Stream;
use crate::cards::{CardView, Face, PileView, TableView};
use crate::diagnostic::{Diagnostic, Sources};
use crate::outcome::{Happening, Shown, Verdict};
use crate::render::{self, Ink, Style, printable};

#[derive(Default)]
pub(super) struct Screen {
    pub(super) followed: Vec<Followed>,
}

pub(super) struct Followed {
    pub(super) face: Face,
    /// Which of several cards with that face are meant. Empty for all.
    pub(super) homes: Vec<usize>,
}

impl Followed {
    fn is(&self, card: &CardView) -> bool {
        self.face == card.face && (self.homes.is_empty() || self.homes.contains(&card.home))
    }
}

impl Screen {
    /// The style is asked for each time, since the window may have been resized.
    pub(super) fn print(&self, render: impl FnOnce(Style) -> String) {
        Stream::Out.print(&render(Stream::Out.style()));
    }

    pub(super) fn remark(&self, text: &str) {
        self.print(|style| style.hang("", &style.paint(Ink::Faint, printable(text))));
    }

    pub(super) fn draw(&self, table: &TableView) {
        self.print(|style| render::draw_table(table, &self.marked(&table.piles), style));
    }

    pub(super) fn tell(&self, happening: &Happening, sources: &Sources) {
        let marked = match happening {
            Happening::Shown { shown: Shown::Table(table), .. } => self.marked(&table.piles),
            Happening::Shown { shown: Shown::Pile(pile), .. } => self.marked([pile]),
            _ => Vec::new(),
        };
        self.print(|style| render::happening(happening, sources, &marked, style));
    }

    pub(super) fn complain(
        &self,
        diagnostics: impl IntoIterator<Item = Diagnostic>,
        sources: &Sources,
    ) {
        let mut diagnostics = Vec::from_iter(diagnostics);
        for scene in diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.scene.as_mut()) {
            scene.marked.extend(self.marked(&scene.table.piles));
        }
        Stream::Err.print(&render::diagnostics(&diagnostics, sources, Stream::Err.style()));
    }

    /// Tells an error that points into no script.
    pub(super) fn refuse(&self, error: Diagnostic) -> Verdict {
        self.complain([error], &Sources::default());
        Verdict::Error
    }

    /// The `home` of each followed card among these piles.
    pub(super) fn marked<'a>(&self, piles: impl IntoIterator<Item = &'a PileView>) -> Vec<usize> {
        let cards = piles.into_iter().flat_map(|pile| &pile.cards);
        cards
            .filter(|card| self.followed.iter().any(|it| it.is(card)))
            .map(|card| card.home)
            .collect()
    }
}
