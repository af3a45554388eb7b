//! Bidirectional search for the cheapest *word* (sequence of permutations) from one order to
//! another.
//!
//! An order that lies twenty faros away is one among a million, searched forwards. But only a
//! thousand lie within ten faros of the start, and as many within ten of the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// For each place, the place that its card comes from.
pub(super) type Order = Box<[u8]>;

/// A permutation, and what it costs, which is at least 1.
pub(super) type Move = (Order, u32);

pub(super) struct Meeting {
    forwards: Half,
    backwards: Half,
    /// The cost of the cheapest word so far.
    best: Option<u32>,
    /// How many moves have been made.
    pub(super) ways: u64,
}

/// Dijkstra's search from one end.
struct Half {
    moves: Vec<Move>,
    costs: IndexMap<Order, u32, FxBuildHasher>,
    /// Each with its cost when it was queued, and its index in `costs`.
    pending: BinaryHeap<Reverse<(u32, u32)>>,
}

pub(super) enum Status {
    Searching,
    /// With the cost of the cheapest word.
    Met(u32),
    OutOfReach,
}

impl Meeting {
    /// The search starts from the identity.
    pub(super) fn new(size: usize, moves: Vec<Move>, goals: Vec<Order>) -> Self {
        let start: Order = (0..size).map(|place| place as u8).collect();
        let inverses = moves.iter().map(|(order, cost)| (inverse(order), *cost)).collect();
        Self {
            best: goals.contains(&start).then_some(0),
            forwards: Half::new(moves, vec![start]),
            backwards: Half::new(inverses, goals),
            ways: 0,
        }
    }

    pub(super) fn states(&self) -> usize {
        self.forwards.costs.len() + self.backwards.costs.len()
    }

    /// Makes every move from one more order, at the end that has fewer.
    pub(super) fn step(&mut self) -> Status {
        let radii = self.forwards.radius().zip(self.backwards.radius());
        match (self.best, radii) {
            (Some(best), _) if radii.is_none_or(|(one, other)| best <= one + other) => {
                return Status::Met(best);
            }
            (_, None) => return Status::OutOfReach,
            _ => {}
        }
        let (near, far) = match self.forwards.costs.len() <= self.backwards.costs.len() {
            true => (&mut self.forwards, &self.backwards),
            false => (&mut self.backwards, &self.forwards),
        };
        self.ways += near.moves.len() as u64;
        self.best = self.best.into_iter().chain(near.expand(far)).min();
        Status::Searching
    }

    /// The indexes of the moves of the first word, in dictionary order, that has the least cost.
    ///
    /// Once the ends have met, one of them has the true cost of each order on any cheapest word.
    pub(super) fn first_word(&self, cost: u32) -> Option<Vec<usize>> {
        let Self { forwards, backwards, .. } = self;
        let left = |order: &Order| backwards.costs.get(order).copied();
        let mut tried = FxHashSet::default();
        // Each order on the way, with the cost of getting there, and how many moves it has tried.
        let mut way = vec![(forwards.costs.get_index(0)?.0.clone(), 0, 0)];
        loop {
            let (order, spent, next) = way.last_mut()?;
            if *spent == cost && left(order) == Some(0) {
                way.pop();
                return Some(way.into_iter().map(|(.., next)| next - 1).collect());
            }
            let Some((permutation, price)) = forwards.moves.get(*next) else {
                way.pop();
                continue;
            };
            *next += 1;
            let (order, spent) = (permuted(order, permutation), *spent + price);
            let may_be_on_the_way = match left(&order) {
                Some(left) if spent + left == cost => true,
                _ => spent < cost && forwards.costs.get(&order) == Some(&spent),
            };
            if may_be_on_the_way && tried.insert((order.clone(), spent)) {
                way.push((order, spent, 0));
            }
        }
    }
}

impl Half {
    fn new(moves: Vec<Move>, ends: Vec<Order>) -> Self {
        let costs: IndexMap<_, _, _> = ends.into_iter().map(|end| (end, 0)).collect();
        let pending = (0..costs.len() as u32).map(|index| Reverse((0, index))).collect();
        Self { moves, costs, pending }
    }

    /// Every order that costs no more than this has its true cost. `None` if all have.
    fn radius(&self) -> Option<u32> {
        self.pending.peek().map(|&Reverse((cost, _))| cost)
    }

    /// Gives the cost of the cheapest whole word that this completes.
    fn expand(&mut self, other: &Self) -> Option<u32> {
        let Reverse((spent, index)) = self.pending.pop()?;
        let (from, _) = self.costs.get_index(index as usize).filter(|&(_, &it)| it == spent)?;
        let (from, mut best) = (from.clone(), None);
        for (permutation, price) in &self.moves {
            let (entry, cost) = (self.costs.entry(permuted(&from, permutation)), spent + price);
            if matches!(&entry, Entry::Occupied(known) if *known.get() <= cost) {
                continue;
            }
            best =
                other.costs.get(entry.key()).map(|left| cost + left).into_iter().chain(best).min();
            self.pending.push(Reverse((cost, entry.index() as u32)));
            entry.insert_entry(cost);
        }
        best
    }
}

fn permuted(order: &[u8], permutation: &[u8]) -> Order {
    permutation.iter().map(|&from| order[usize::from(from)]).collect()
}

fn inverse(permutation: &[u8]) -> Order {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().enumerate().for_each(|(to, &from)| inverse[usize::from(from)] = to as u8);
    inverse.into()
}
