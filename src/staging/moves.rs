//! Physical moves: what the performer needs for them, and what they hide or show.

use super::checker::{Checker, Deed};
use super::knowledge::{Cause, Knowledge, Pile, Piles};
use super::state::Table;
use crate::resolve::GRID;
use crate::syntax::tree::{Expr, ExprKind, Move, Pickup, Share, Spot};

/// A move, as far as it bears on what the performer knows.
#[derive(Default)]
pub(super) struct Handling {
    /// The piles that it surely takes hold of.
    pub(super) touched: Piles,
    /// Those that it may bring cards to from elsewhere.
    pub(super) filled: Piles,
    /// No card can be followed through it.
    pub(super) mixes: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn physical_move(&mut self, action: &'a Move) {
        let (cards, to, numbers): (Option<&Expr>, &[Expr], Vec<&Expr>) = parts(action);
        numbers.into_iter().for_each(|number| _ = self.operand(number));
        let (source, touched) = self.handled(cards, 0);
        let mut handling = Handling { touched, ..Handling::default() };
        for pile in to {
            let (pile, touched) = self.handled(Some(pile), usize::MAX);
            // Cards that only change places within a pile don't fill it.
            if touched.len() != 1 || touched != handling.touched || !is_of_one_pile(cards) {
                handling.filled.extend(pile.piles);
            }
            handling.touched.extend(touched);
        }
        match action {
            Move::CutPiles { piles, .. } | Move::DealPiles { piles, .. } => {
                let is_free = matches!(piles.kind, ExprKind::Any(_));
                let count = self.read(piles).or(self.free_choice().filter(|_| is_free));
                let is_hidden = self.frame.actor.is_hidden_from_the_performer();
                self.state.table.pile_count = count.or(self.condition()).filter(|_| is_hidden);
                self.state.table.gathering = source.piles;
                handling.filled = Pile::numbered(None);
                handling.touched.extend(Pile::numbered(None));
            }
            Move::Pickup(_) => {
                let onto = Knowledge::pile(self.state.table.gathering.clone());
                handling.touched = Pile::numbered(None);
                handling.touched.extend(onto.certain_pile());
                handling.filled = onto.piles;
            }
            Move::Layout { to: None, .. } => {
                let grid = self.grid();
                handling.touched.extend(grid.certain_pile());
                handling.filled = grid.piles;
            }
            Move::Shuffle { .. } | Move::Riffle(_) | Move::RiffleInto { .. } => {
                handling.mixes = true;
            }
            _ => {}
        }
        self.handle(handling);
    }

    /// The cards that were read before it are named by their faces from now on.
    pub(super) fn new_deck(&mut self, cards: Option<&'a Expr>) {
        cards.into_iter().for_each(|cards| _ = self.operand(cards));
        let is_hidden = self.frame.actor.is_hidden_from_the_performer();
        self.state.table =
            Table { pile_count: self.condition().filter(|_| is_hidden), ..Table::default() };
        self.handle(Handling { filled: [Pile::DECK].into(), mixes: true, ..Handling::default() });
    }

    pub(super) fn find_stack(&mut self, cards: Option<&'a Expr>) {
        let (_, touched) = self.handled(cards, 0);
        self.handle(Handling { touched, ..Handling::default() });
    }

    pub(super) fn handle(&mut self, Handling { touched, filled, mixes }: Handling) {
        let (actor, statement) = (self.frame.actor, self.frame.statement);
        if !actor.is_spectator {
            self.require_known_condition();
        }
        if actor.is_hidden_from_the_audience() {
            self.record(Deed::SecretMove);
        }
        let table = &mut self.state.table;
        if actor.is_hidden_from_the_performer() {
            table.hidden.extend(filled.into_iter().map(|pile| (pile, Cause::Filled.at(statement))));
            table.unseen = Some(Cause::Unseen.at(statement));
        } else {
            table.hidden.retain(|pile, _| !touched.contains(pile));
        }
        if mixes || actor.is_hidden_from_the_performer() {
            self.state.lose_tracked_cards(Cause::Lost.at(statement));
        }
    }

    /// A value that a move uses.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Knowledge {
        let value = self.value(expr);
        if !self.frame.actor.is_spectator {
            self.require(expr, value.secret);
        }
        value
    }

    /// Cards or a pile, which are `deck` if left out, and the piles that they surely lie in. If
    /// they are known cards, the performer has to look for what the statement has in this place.
    pub(super) fn handled(&mut self, cards: Option<&'a Expr>, place: usize) -> (Knowledge, Piles) {
        let Some(cards) = cards else {
            return (Knowledge::pile([Pile::DECK]), [Pile::DECK].into());
        };
        let value = self.operand(cards);
        if value == Knowledge::default() {
            self.staging.named_cards.insert((self.frame.statement, place));
        }
        (value, self.holders(cards))
    }

    fn holders(&mut self, cards: &'a Expr) -> Piles {
        match &cards.kind {
            ExprKind::Piles => Pile::numbered(None),
            ExprKind::List(parts) => parts.iter().flat_map(|part| self.holders(part)).collect(),
            ExprKind::Index { list, .. } => self.value(list).certain_pile().into_iter().collect(),
            _ => self.value(cards).certain_pile().into_iter().collect(),
        }
    }

    /// The pile of a `layout` that names none.
    fn grid(&self) -> Knowledge {
        match self.resolution.grid_variables.get(&self.frame.statement) {
            Some(&defined) => self.variable(defined),
            None => {
                let index = self.resolution.piles.get_index_of(GRID);
                Knowledge::pile(index.map(|index| Pile::Named(index as u32)))
            }
        }
    }
}

fn is_of_one_pile(cards: Option<&Expr>) -> bool {
    cards.is_none_or(|cards| !matches!(cards.kind, ExprKind::List(_)))
}

/// The cards or the pile that a move takes hold of, where it puts them, and its other values.
fn parts(action: &Move) -> (Option<&Expr>, &[Expr], Vec<&Expr>) {
    use std::slice::from_ref as one;
    match action {
        Move::Cut { pile, count } => (pile.as_ref(), &[], count.iter().collect()),
        Move::CutPiles { pile, piles } => (pile.as_ref(), &[], vec![piles]),
        Move::DealPiles { piles, each, from, .. } => {
            (from.as_ref(), &[], [piles].into_iter().chain(each).collect())
        }
        Move::DealTo { share: Share::InAll(count) | Share::Each(count), from, to, .. } => {
            (from.as_ref(), to, vec![count])
        }
        Move::DealTo { from, to, .. } => (from.as_ref(), to, Vec::new()),
        Move::Pickup(Pickup::Listed(piles)) => (None, &[], piles.iter().collect()),
        Move::Pickup(Pickup::At { pile, place }) => (None, &[], vec![pile, place]),
        Move::Pickup(_) => (None, &[], Vec::new()),
        Move::Take { count, from, to } => (from.as_ref(), one(to), vec![count]),
        Move::Put { cards, pile, spot: Spot::At(place) } => (Some(cards), one(pile), vec![place]),
        Move::Put { cards: from, pile: into, .. }
        | Move::FaroInto { from, into, .. }
        | Move::RiffleInto { from, into } => (Some(from), one(into), Vec::new()),
        Move::Rearrange { cards, .. } | Move::Riffle(cards) => (cards.as_ref(), &[], Vec::new()),
        Move::FlipEach(cards) => (Some(cards), &[], Vec::new()),
        Move::Layout { rows, columns, from, to, .. } => {
            (from.as_ref(), to.as_slice(), vec![rows, columns])
        }
        Move::Shuffle { cards, keeping } => (cards.as_ref(), &[], keeping.iter().collect()),
    }
}
