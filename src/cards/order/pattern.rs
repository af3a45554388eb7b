//! Orders that have a name, and the moves that undo them.

use std::iter::successors;

use super::permutation::{destinations, inverse};
use crate::base::wording::counted;

/// A named order of a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    size: usize,
    pub(super) shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// This many cards went to the bottom; none, if the order is unchanged.
    Cut(usize),
    /// Reversed, then cut.
    Reversed { cut: usize },
    /// Place i holds `times` × i + `plus`, and `times` × `undo` is 1, all modulo the size.
    Multiplied { times: usize, plus: usize, undo: usize },
    /// `done` faros of one kind, of which `period` restore the pack.
    Faros { faro: Faro, done: usize, period: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Faro {
    Out,
    In,
}

/// The plainest name of an order.
pub(crate) fn recognise(order: &[usize]) -> Option<Pattern> {
    patterns(order).into_iter().next()
}

/// Every name of an order that is worth telling, the plainest first.
pub(super) fn patterns(order: &[usize]) -> Vec<Pattern> {
    let Some(destinations) = destinations(order) else { return Vec::new() };
    let faros = [Faro::Out, Faro::In].into_iter().filter_map(|faro| faro.repeated(&destinations));
    let shapes: Vec<Shape> = match arithmetic(order) {
        Some(plain @ (Shape::Cut(_) | Shape::Reversed { .. })) => vec![plain],
        Some(product @ Shape::Multiplied { plus: 0, .. }) => {
            [product].into_iter().chain(faros).collect()
        }
        other => faros.chain(other).collect(),
    };
    shapes.into_iter().map(|shape| Pattern { size: order.len(), shape }).collect()
}

/// The shape of an order whose cards climb by equal steps, modulo its size.
fn arithmetic(order: &[usize]) -> Option<Shape> {
    let &[first, second, ..] = order else { return Some(Shape::Cut(0)) };
    let size = order.len();
    let step = |from: usize, to: usize| (to + size - from) % size;
    let times = step(first, second);
    if order.windows(2).any(|pair| step(pair[0], pair[1]) != times) {
        return None;
    }
    Some(match times {
        1 => Shape::Cut(first - 1),
        _ if times == size - 1 => Shape::Reversed { cut: size - first },
        _ => Shape::Multiplied {
            times,
            plus: step(times, first),
            undo: inverse(times as i64, size as i64)? as usize,
        },
    })
}

impl Faro {
    /// A faro doubles each card's place modulo an odd number. Out-faros count the places from 0,
    /// in-faros from 1.
    fn repeated(self, destinations: &[usize]) -> Option<Shape> {
        let size = destinations.len();
        let (top, modulus) = match self {
            Self::Out => (0, size.checked_sub(1)? | 1),
            Self::In => (1, size | 1),
        };
        let counted_from_top = |place: usize| (place - 1 + top) % modulus;
        let factor = counted_from_top(*destinations.get(1 - top)?);
        let moves_as_faros = |(place, &to): (usize, &usize)| {
            if place > modulus {
                return to == place;
            }
            counted_from_top(to) as u64
                == counted_from_top(place) as u64 * factor as u64 % modulus as u64
        };
        if !(1..).zip(destinations).all(moves_as_faros) {
            return None;
        }
        let powers =
            successors(Some(1), |power| Some(power * 2 % modulus).filter(|&next| next > 1));
        let done = powers.clone().position(|power| power == factor)?;
        Some(Shape::Faros { faro: self, done, period: powers.count() })
    }

    fn word(self) -> &'static str {
        match self {
            Self::Out => "out",
            Self::In => "in",
        }
    }
}

impl Pattern {
    /// Completes "this …".
    pub(crate) fn what_it_did(self) -> String {
        let size = self.size;
        match self.shape {
            Shape::Cut(0) => "left the order unchanged".to_owned(),
            Shape::Cut(cut) => format!("cut {} to the bottom", counted(cut, "card")),
            Shape::Reversed { cut: 0 } => "reversed the order".to_owned(),
            Shape::Reversed { cut } => {
                format!("reversed the order and cut {} to the bottom", counted(cut, "card"))
            }
            Shape::Multiplied { times, plus: 0, .. } => {
                format!("multiplied the order by {times} (mod {size})")
            }
            Shape::Multiplied { times, plus, .. } => {
                format!("multiplied the order by {times} and added {plus} (mod {size})")
            }
            Shape::Faros { faro, done, .. } => {
                format!("did the work of {}", counted(done, &format!("{}-faro", faro.word())))
            }
        }
    }

    /// A sentence with the moves that restore the order.
    pub(crate) fn way_back(self) -> String {
        let size = self.size;
        let reason = match self.shape {
            Shape::Cut(0) => return "there is nothing to restore".to_owned(),
            Shape::Cut(_) | Shape::Reversed { .. } => String::new(),
            Shape::Multiplied { times, undo, .. } => {
                format!("{times} × {undo} is 1 (mod {size}), so ")
            }
            Shape::Faros { faro, period, .. } => {
                format!("{period} {}-faros bring {size} cards back round, so ", faro.word())
            }
        };
        format!("{reason}`{}` restores it", self.undoing_moves())
    }

    /// The statements that restore the order, on one line.
    pub(crate) fn undoing_moves(self) -> String {
        let then_cut =
            |moves: String, cut| if cut == 0 { moves } else { format!("{moves}; cut {cut}") };
        match self.shape {
            Shape::Cut(cut) => format!("cut {}", self.size - cut),
            Shape::Reversed { cut } => then_cut("reverse".to_owned(), cut),
            Shape::Multiplied { plus, undo, .. } => then_cut(
                format!("deal {undo} piles; pickup peirce"),
                (self.size - plus) % self.size,
            ),
            Shape::Faros { faro, done, period } => undoing_faros(faro, done, period - done),
        }
    }
}

/// Completes the period with more faros if few are left, and otherwise inverts those done.
fn undoing_faros(faro: Faro, done: usize, left: usize) -> String {
    const FEW: usize = 8;
    let word = faro.word();
    let (times, statement) = if left <= done.max(FEW) {
        (left, format!("faro {word}"))
    } else {
        (done, format!("unfaro_{word}"))
    };
    if times == 1 { statement } else { format!("repeat {times} {{ {statement} }}") }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn woven(order: &[usize], faro: Faro) -> Vec<usize> {
        let (first, second) = match faro {
            Faro::Out => order.split_at(order.len().div_ceil(2)),
            Faro::In => {
                let (top, bottom) = order.split_at(order.len() / 2);
                (bottom, top)
            }
        };
        first.iter().interleave(second).copied().collect()
    }

    #[test]
    fn a_multiplication_is_undone_by_its_inverse() {
        let pattern =
            recognise(&(1..=53).map(|place| (place * 12 - 1) % 53 + 1).collect_vec()).unwrap();
        assert_eq!(pattern.what_it_did(), "multiplied the order by 12 (mod 53)");
        assert_eq!(
            pattern.way_back(),
            "12 × 31 is 1 (mod 53), so `deal 31 piles; pickup peirce` restores it"
        );
    }

    #[test]
    fn every_number_of_faros_is_counted() {
        for (size, faro) in (3..=54).cartesian_product([Faro::Out, Faro::In]) {
            let start = (1..=size).collect_vec();
            let next = |order: &Vec<usize>| Some(woven(order, faro)).filter(|next| *next != start);
            let orders = successors(Some(start.clone()), next).collect_vec();
            for (done, order) in orders.iter().enumerate() {
                let expected = Shape::Faros { faro, done, period: orders.len() };
                assert_eq!(
                    faro.repeated(&destinations(order).unwrap()),
                    Some(expected),
                    "{size} cards"
                );
            }
        }
    }

    #[test]
    fn a_jumble_has_no_name() {
        assert_eq!(recognise(&[2, 1, 3, 4, 5, 6]), None);
        assert_eq!(recognise(&[6, 4, 2, 5, 3, 1]), None);
        assert_eq!(recognise(&[2, 2]), None);
    }
}
