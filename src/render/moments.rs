//! A performance as one person sees it, and the questions that they are asked, as text.

use itertools::Itertools;

use super::{Ink, Style, draw_table, one_line, printable};
use crate::cards::{PileView, TableView};
use crate::outcome::{Moment, MomentKind, Viewer};
use crate::perform::{Form, Question, Way};

/// Tells moments one after another. It draws only piles that show a face, and only when that is
/// news.
pub(crate) struct Telling {
    /// The performer may go by the piles' sizes.
    tells_sizes: bool,
    drawn: TableView,
    sizes: String,
}

impl Telling {
    pub(crate) fn new(viewer: Viewer) -> Self {
        let (drawn, sizes) = Default::default();
        Self { tells_sizes: viewer == Viewer::Performer, drawn, sizes }
    }

    pub(crate) fn moment(&mut self, moment: &Moment, style: Style) -> String {
        let words = printable(&moment.words);
        let aside = |words: &str| style.hang("  ", &style.paint(Ink::Faint, words));
        match moment.kind {
            MomentKind::Opening => String::new(),
            MomentKind::Patter => {
                self.table(moment, style) + &style.hang("", &format!("“{words}”"))
            }
            MomentKind::Move => aside(&(words.into_owned() + &self.sizes(&moment.table))),
            // The words name the cards that are marked.
            MomentKind::Sight if !moment.marked.is_empty() => {
                self.table(moment, style);
                style.hang("  ", &words)
            }
            MomentKind::Sight => style.hang("  ", &words) + &self.table(moment, style),
            MomentKind::Right => style.hang(&style.paint(Ink::Good, "✓ "), &words),
            MomentKind::Slip => style.hang(&style.paint(Ink::Bad, "✗ "), &words),
            MomentKind::Choice | MomentKind::Thought | MomentKind::Answer | MomentKind::Failure => {
                style.hang("  ", &words)
            }
        }
    }

    pub(crate) fn table(&mut self, moment: &Moment, style: Style) -> String {
        let shows_a_face = |pile: &&PileView| pile.cards.iter().any(|card| card.face_up);
        // A table is drawn with its deck first.
        let no_deck = PileView { name: String::new(), number: None, cards: vec![], width: None };
        let (deck, others) = moment.table.piles.split_first().unwrap_or((&no_deck, &[]));
        let deck = Some(deck).filter(shows_a_face).unwrap_or(&no_deck);
        let piles = [deck].into_iter().chain(others.iter().filter(shows_a_face));
        let table = TableView { piles: piles.cloned().collect() };
        let is_news = table != self.drawn && table.piles.iter().any(|pile| shows_a_face(&pile));
        self.drawn = table;
        let drawing = is_news.then(|| draw_table(&self.drawn, &moment.marked, style.narrowed(2)));
        textwrap::indent(&drawing.unwrap_or_default(), "  ")
    }

    /// " (deck: 40, hand: 12)", if they have changed.
    fn sizes(&mut self, table: &TableView) -> String {
        let piles = table.piles.iter().filter(|pile| self.tells_sizes && !pile.cards.is_empty());
        let size = |pile: &PileView| {
            let name = pile.number.map_or_else(|| one_line(&pile.name), |it| format!("pile {it}"));
            format!("{name}: {}", pile.cards.len())
        };
        let sizes = piles.map(size).join(", ");
        let is_news = std::mem::replace(&mut self.sizes, sizes) != self.sizes;
        if is_news && !self.sizes.is_empty() { format!(" ({})", self.sizes) } else { String::new() }
    }
}

/// Whether its ways are few and too long to type, and so are numbered. No way may have another's
/// number for its value.
pub(crate) fn is_a_menu(Question { form, ways, .. }: &Question) -> bool {
    let is_long = |way: &Way| way.words.chars().count() > 11;
    let is_clear = |(place, way): (i64, &Way)| way.value.parse().unwrap_or(place) == place;
    *form == Form::Ways
        && ways.len() <= 15
        && ways.iter().any(is_long)
        && (1..).zip(ways).all(is_clear)
}

pub(crate) fn question(question: &Question, style: Style) -> String {
    let (lead, words) = (style.paint(Ink::Accent, "? "), printable(&question.moment.words));
    if !is_a_menu(question) {
        return style.hang(&lead, &format!("{words} ({})", ways_in_words(question)));
    }
    let ways = (1..).zip(&question.ways);
    let ways = ways.map(|(place, way)| style.hang(&format!("  {place}. "), &one_line(&way.words)));
    style.hang(&lead, &words) + &ways.collect::<String>()
}

/// "1, 2, 3 … 51", "a number".
pub(crate) fn ways_in_words(question: &Question) -> String {
    const FEW: usize = 13;
    let ways = question.ways.iter().map(|way| one_line(&way.words)).collect_vec();
    let joint = if ways.iter().any(|way| way.contains(',')) { "; " } else { ", " };
    match (question.form, &ways[..]) {
        (Form::Number, _) => "a number".to_owned(),
        (Form::Order(piles), _) => format!("such as {}", (1..=piles).rev().join(" ")),
        (Form::Text, [example, ..]) => format!("such as {example}"),
        (Form::Text, []) => "in words".to_owned(),
        _ if is_a_menu(question) => format!("a number from 1 to {}", ways.len()),
        (Form::Ways, _) if ways.len() > FEW && joint != ", " => {
            format!("such as {}", ways[ways.len() / 3])
        }
        (Form::Ways, [.., last]) if ways.len() > FEW => {
            format!("{} … {last}", ways[..3].join(joint))
        }
        (Form::Ways, _) => ways.join(joint),
    }
}
