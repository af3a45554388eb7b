//! Bidirectional breadth-first search (Pohl, 1971) through a graph whose edges permute the cards.
//!
//! An order that lies twenty faros away is one among a million, searched forwards. But only a
//! thousand lie within ten faros of the start, and as many within ten of the goal.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A node of the graph, and the card at each place.
pub(super) type Configuration = (usize, Box<[u8]>);

/// For each node, an edge for each option: the next node, and for each place the one that its card
/// comes from. `None` is an option that ends the routine.
pub(super) type Edges = Vec<Vec<Option<Configuration>>>;

pub(super) struct Bidirectional {
    forwards: Half,
    backwards: Half,
    /// The length of the shortest path so far.
    best: Option<u32>,
}

/// The search from one end.
struct Half {
    edges: Edges,
    /// In the order of their distances, which is that in which they are expanded.
    distances: IndexMap<Configuration, u32, FxBuildHasher>,
    expanded: usize,
}

pub(super) enum Meeting {
    /// It has made so many moves.
    Searching(usize),
    /// The options of the first of the shortest paths, and where that ends.
    Met(Vec<u64>, Configuration),
    OutOfReach,
}

impl Bidirectional {
    pub(super) fn new(edges: Edges, start: Configuration, goals: Vec<Configuration>) -> Self {
        let mut reversed: Edges = vec![Vec::new(); edges.len()];
        for (from, own) in edges.iter().enumerate() {
            for (to, permutation) in own.iter().flatten() {
                reversed[*to].push(Some((from, inverse(permutation))));
            }
        }
        Self {
            best: goals.contains(&start).then_some(0),
            forwards: Half::new(edges, vec![start]),
            backwards: Half::new(reversed, goals),
        }
    }

    pub(super) fn states(&self) -> usize {
        self.forwards.distances.len() + self.backwards.distances.len()
    }

    /// Makes every move from one more configuration, at the end that has fewer.
    pub(super) fn expand(&mut self) -> Meeting {
        let radii = self.forwards.radius().zip(self.backwards.radius());
        match (self.best, radii) {
            (Some(best), _) if radii.is_none_or(|(one, other)| best <= one + other) => {
                return self.first_path(best);
            }
            (_, None) => return Meeting::OutOfReach,
            _ => {}
        }
        let (near, far) = match self.forwards.distances.len() <= self.backwards.distances.len() {
            true => (&mut self.forwards, &self.backwards),
            false => (&mut self.backwards, &self.forwards),
        };
        let (from, &distance) = near.distances.get_index(near.expanded).expect("it has a radius");
        let (node, order) = from.clone();
        near.expanded += 1;
        for edge in near.edges[node].iter().flatten() {
            let next = moved(&order, edge);
            let whole = far.distances.get(&next).map(|left| distance + 1 + left);
            self.best = self.best.into_iter().chain(whole).min();
            near.distances.entry(next).or_insert(distance + 1);
        }
        Meeting::Searching(near.edges[node].len())
    }

    /// Once the ends have met, one of them has the true distance of each configuration on any
    /// shortest path. So a depth-first search in the order of the options seldom strays.
    fn first_path(&self, length: u32) -> Meeting {
        let Self { forwards, backwards, .. } = self;
        let mut tried = FxHashSet::default();
        // Each configuration on the way, with how many of its options have been tried.
        let mut path = Vec::from_iter(forwards.distances.keys().take(1).map(|it| (it.clone(), 0)));
        loop {
            let done = path.len() as u32;
            let (here, next) = path.last_mut().expect("the ends have met");
            if done > length {
                let end = here.clone();
                return Meeting::Met(
                    path[..length as usize].iter().map(|it| it.1 as u64 - 1).collect(),
                    end,
                );
            }
            let Some(edge) = forwards.edges[here.0].get(*next) else {
                path.pop();
                continue;
            };
            *next += 1;
            let may_be_on_the_way = |it: &Configuration| {
                backwards.distances.get(it) == Some(&(length - done))
                    || done < length && forwards.distances.get(it) == Some(&done)
            };
            let there = edge.as_ref().map(|edge| moved(&here.1, edge)).filter(may_be_on_the_way);
            path.extend(there.filter(|it| tried.insert(it.clone())).map(|it| (it, 0)));
        }
    }
}

impl Half {
    fn new(edges: Edges, ends: Vec<Configuration>) -> Self {
        Self { edges, distances: ends.into_iter().map(|end| (end, 0)).collect(), expanded: 0 }
    }

    /// Every configuration that is no further than this has been found. `None` if all have.
    fn radius(&self) -> Option<u32> {
        self.distances.get_index(self.expanded).map(|(_, &distance)| distance)
    }
}

pub(super) fn moved(order: &[u8], (to, permutation): &Configuration) -> Configuration {
    (*to, permutation.iter().map(|&from| order[usize::from(from)]).collect())
}

fn inverse(permutation: &[u8]) -> Box<[u8]> {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().enumerate().for_each(|(to, &from)| inverse[usize::from(from)] = to as u8);
    inverse.into()
}
