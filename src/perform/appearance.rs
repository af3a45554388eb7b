//! How the table looks to one person, who misses some of what is done to it.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cards::{CardView, Face, PileView, Printing, TableView};
use crate::outcome::Step;

/// More cards than this are not pointed out, or named one by one.
pub(super) const MOST_MARKED: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Appearance {
    /// Whether a face-down card keeps its face, for someone who may peek.
    keeps_faces: bool,
    real: Arc<TableView>,
    /// By each card's `home`. They are counted from 1.
    aliases: FxHashMap<usize, usize>,
    last_alias: usize,
    /// The names of the piles that were begun unseen, and have not been touched openly.
    out_of_sight: FxHashSet<String>,
    /// By `home`. A pile is drawn spread, but in the hands it hides all but its top card.
    disguises: FxHashMap<usize, Disguise>,
    /// The homes of the cards that have been looked at since the last move, and of the latest.
    shown: FxHashSet<usize>,
    marked: Vec<usize>,
    /// Cards that are shown under cover, and so apart from where they lie.
    held: Vec<CardView>,
    seen: Arc<TableView>,
}

/// How a buried card is taken to lie.
#[derive(Clone, Copy)]
struct Disguise {
    is_turned: bool,
    back: Option<Face>,
}

impl Appearance {
    pub(super) fn new(keeps_faces: bool) -> Self {
        Self { keeps_faces, ..Self::default() }
    }

    /// The table as a [`Moment`](crate::outcome::Moment) has it.
    pub(super) fn table(&self) -> Arc<TableView> {
        Arc::clone(&self.seen)
    }

    pub(super) fn marked(&self) -> Vec<usize> {
        self.aliases_of(&self.marked)
    }

    pub(super) fn aliases_of(&self, homes: &[usize]) -> Vec<usize> {
        homes.iter().filter_map(|home| self.aliases.get(home).copied()).collect()
    }

    /// Takes in a step that the person watches, or else misses.
    pub(super) fn follow(&mut self, step: &Step, is_missed: bool) {
        if !step.new_deck && step.table == self.real && self.held.is_empty() {
            return;
        }
        let has_a_stranger = || cards(&step.table).any(|it| !self.aliases.contains_key(&it.home));
        if step.new_deck || step.is_untraceable || is_missed || has_a_stranger() {
            self.alias_by_place(&step.table);
        }
        let mut before = std::mem::replace(&mut self.real, step.table.clone());
        if step.new_deck {
            (before, self.disguises) = Default::default();
        }
        self.hide_new_piles(&before, step, is_missed);
        if is_missed && !step.actor.is_spectator {
            self.disguise(&before);
        }
        self.expose(&before, step.deals && !is_missed);
        (self.shown, self.marked, self.held) = Default::default();
        self.redraw();
    }

    /// Points cards out, and brings their piles into sight.
    pub(super) fn mark(&mut self, homes: &[usize]) {
        self.marked = if homes.len() <= MOST_MARKED { homes.to_vec() } else { Vec::new() };
        self.bring_out(homes);
    }

    pub(super) fn bring_out(&mut self, homes: &[usize]) {
        let homes: FxHashSet<_> = homes.iter().collect();
        for pile in &self.real.piles {
            if pile.cards.iter().any(|card| homes.contains(&card.home)) {
                self.out_of_sight.remove(&pile.name);
            }
        }
        self.redraw();
    }

    /// Shows their faces where they lie, until the next move.
    pub(super) fn show(&mut self, homes: &[usize]) {
        self.shown.extend(homes);
        self.mark(homes);
    }

    pub(super) fn hold(&mut self, cards: &[CardView]) {
        let apart = |(card, home): (&CardView, _)| CardView { face_up: true, home, ..*card };
        self.held = cards.iter().zip(self.last_alias + 1..).map(apart).collect();
        self.marked.clear();
        self.redraw();
    }

    /// Each alias stays at its height above the table, so cards seem to leave from the top.
    fn alias_by_place(&mut self, table: &TableView) {
        fn places(table: &TableView) -> impl Iterator<Item = ((&str, usize), usize)> {
            table.piles.iter().flat_map(|pile| {
                let heights = pile.cards.iter().rev().enumerate();
                heights.map(|(height, card)| ((&*pile.name, height), card.home))
            })
        }
        let old = || places(&self.real).map(|(place, home)| (place, self.aliases[&home]));
        let (staying, homes): (FxHashMap<_, _>, FxHashMap<_, _>) =
            (old().collect(), places(table).collect());
        let freed = old().filter(|(place, _)| !homes.contains_key(place)).map(|(_, alias)| alias);
        let mut spare = freed.chain(self.last_alias + 1..);
        let alias =
            |(place, home)| Some((home, staying.get(&place).copied().or_else(|| spare.next())?));
        let aliases: FxHashMap<_, _> = places(table).filter_map(alias).collect();
        drop(spare);
        self.last_alias = aliases.values().copied().fold(self.last_alias, usize::max);
        self.aliases = aliases;
    }

    fn hide_new_piles(&mut self, before: &TableView, step: &Step, is_missed: bool) {
        let earlier: FxHashMap<_, _> =
            before.piles.iter().map(|it| (&it.name, &it.cards)).collect();
        self.out_of_sight.retain(|name| earlier.contains_key(name));
        for pile in self.real.piles.iter().skip(1) {
            let earlier = earlier.get(&pile.name).map_or(&[][..], |cards| cards);
            // Piles and grids that the performer has dealt lie there for all to see.
            let is_laid_out = pile.number.is_some() || pile.width.is_some();
            let is_open = !is_missed || step.deals && is_laid_out && !step.actor.is_spectator;
            if pile.cards.is_empty() || (is_open || step.is_a_false_deal) && pile.cards != earlier {
                self.out_of_sight.remove(&pile.name);
            } else if earlier.is_empty() {
                self.out_of_sight.insert(pile.name.clone());
            }
        }
    }

    /// Cards that were turned unseen, and the few strangers in a pack that was set up unseen.
    fn disguise(&mut self, before: &TableView) {
        let was_up: FxHashMap<_, _> = cards(before).map(|card| (card.home, card.face_up)).collect();
        let backs = cards(&self.real).counts_by(|card| card.back);
        let usual = backs.into_iter().find(|&(_, count)| 4 * count >= 3 * self.aliases.len());
        for card in cards(&self.real) {
            let (is_turned, back) = match was_up.get(&card.home) {
                Some(&was_up) => (was_up != card.face_up, card.back),
                None => (false, usual.map_or(card.back, |(back, _)| back)),
            };
            if is_turned || back != card.back {
                let honest = Disguise { is_turned: false, back };
                self.disguises.entry(card.home).or_insert(honest).is_turned ^= is_turned;
            }
        }
    }

    /// No disguise survives on top of a pile, in a grid, or through a deal.
    fn expose(&mut self, before: &TableView, were_dealt: bool) {
        if self.disguises.is_empty() {
            return;
        }
        let piles = before.piles.iter();
        let pile_of: FxHashMap<_, _> =
            piles.flat_map(|it| it.cards.iter().map(move |card| (card.home, &it.name))).collect();
        for pile in &self.real.piles {
            for (index, card) in pile.cards.iter().enumerate() {
                let was_dealt = were_dealt && pile_of.get(&card.home) != Some(&&pile.name);
                let is_bare = index == 0 || pile.width.is_some() || was_dealt;
                if is_bare && !self.out_of_sight.contains(&pile.name) {
                    self.disguises.remove(&card.home);
                }
            }
        }
    }

    fn redraw(&mut self) {
        let backs: FxHashSet<_> = cards(&self.real).filter_map(|card| card.back).collect();
        let (blank, plain) = (Face::worded(""), Face::worded(Printing::PLAIN_BACK));
        let blank = blank.expect("an empty word fits a card");
        // A word that is the back of some card is a back on either side, as on a double-backer.
        let one_side = |card: CardView| match if card.face_up { Some(card.face) } else { card.back }
        {
            Some(face) if !face.is_word() || !(backs.contains(&face) || Some(face) == plain) => {
                CardView { face, back: None, face_up: true, ..card }
            }
            back => {
                let face = if self.keeps_faces && !card.face_up { card.face } else { blank };
                CardView { face, back: back.filter(|_| back != plain), face_up: false, ..card }
            }
        };
        let as_it_lies = |card: &CardView, top: &CardView| {
            let (face_up, back) = match self.disguises.get(&card.home) {
                _ if self.shown.contains(&card.home) => (true, card.back),
                // Only in a face-up pile is a hidden face taken to show.
                Some(&Disguise { is_turned: true, back }) => (!card.face_up && top.face_up, back),
                Some(disguise) => (card.face_up, disguise.back),
                None => (card.face_up, card.back),
            };
            one_side(CardView { face_up, back, home: self.aliases[&card.home], ..*card })
        };
        let in_sight = self.real.piles.iter().filter(|it| !self.out_of_sight.contains(&it.name));
        let piles = in_sight.map(|pile| PileView {
            name: pile.name.replace('_', " "),
            cards: pile.cards.iter().map(|card| as_it_lies(card, &pile.cards[0])).collect(),
            ..*pile
        });
        let held = (!self.held.is_empty()).then(|| PileView {
            name: String::new(),
            number: None,
            cards: self.held.iter().copied().map(one_side).collect(),
            width: None,
        });
        let seen = TableView { piles: piles.chain(held).collect() };
        if seen != *self.seen {
            self.seen = Arc::new(seen);
        }
    }
}

pub(super) fn cards(table: &TableView) -> impl Iterator<Item = &CardView> {
    table.piles.iter().flat_map(|pile| &pile.cards)
}
