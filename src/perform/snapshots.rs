//! The table after each step. Only the piles that the step changed are read again.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cards::table::{Pile, Table};
use crate::cards::{PileView, TableView};
use crate::machine::Machine;

/// It serves one pack, so a new deck needs a new one.
#[derive(Clone, Default)]
pub(super) struct Snapshots {
    /// It is changed in place, unless an audience has kept it.
    latest: Arc<TableView>,
    /// What its first piles were read from: `deck` and the numbered ones.
    leading: Vec<Pile>,
}

impl Snapshots {
    /// Gives a view of the table, and the indexes of its piles that differ from the last view's.
    pub(super) fn take(
        &mut self,
        table: &Table,
        machine: &Machine,
    ) -> (Arc<TableView>, Vec<usize>) {
        let leading = 1 + table.numbered.len();
        let is_known = |at: usize, pile: &Pile| {
            self.leading.get(at).is_some_and(|it| it.cards == pile.cards && it.width == pile.width)
        };
        let piles = table.piles().take(leading).enumerate();
        let fresh = piles.filter(|&(at, (_, pile))| !is_known(at, pile)).collect_vec();

        let others = other_piles(table, machine);
        let before = self.latest.piles[self.leading.len()..].iter();
        let before: FxHashMap<_, _> = before.map(|pile| (&pile.name, pile)).collect();
        let of_others = others.iter().positions(|pile| before.get(&pile.name) != Some(&pile));
        let changed = fresh.iter().map(|&(at, _)| at).chain(of_others.map(|at| leading + at));
        let changed = changed.collect_vec();

        if !changed.is_empty() || leading + others.len() != self.latest.piles.len() {
            let views = &mut Arc::make_mut(&mut self.latest).piles;
            self.leading.truncate(leading);
            views.truncate(self.leading.len());
            for (at, (id, pile)) in fresh {
                set(&mut self.leading, at, pile.clone());
                set(views, at, machine.pile_view(table, id));
            }
            views.extend(others);
        }
        debug_assert_eq!(*self.latest, machine.view_of(table));
        (self.latest.clone(), changed)
    }
}

/// Those that come and go with their cards, and so keep no index.
fn other_piles(table: &Table, machine: &Machine) -> Vec<PileView> {
    let mut rest = Table { named: table.named.clone(), own: table.own.clone(), ..Table::default() };
    rest.named[0].cards.clear();
    machine.view_of(&rest).piles.split_off(1)
}

fn set<T>(list: &mut Vec<T>, at: usize, entry: T) {
    match list.get_mut(at) {
        Some(old) => *old = entry,
        None => list.push(entry),
    }
}
