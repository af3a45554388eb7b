//! Indexes and slices.

use smallvec::SmallVec;

use super::evaluator::Evaluator;
use crate::base::wording::counted;
use crate::compile::{End, Operand, Positions};
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::{Fallible, Fault, fault};
use crate::machine::value::{Arrangement, List, Value};
use crate::symbolic::Extreme;

/// From 0.
pub(crate) type Indexes = SmallVec<[usize; 16]>;

impl Evaluator<'_> {
    #[inline]
    pub(super) fn index(self, list: &Value, index: &Value) -> Eval<Value> {
        if let (&Value::Number(position), true) = (index, list.is_list()) {
            let items = self.items(list)?;
            return done(items.get(self.index_of(position, items.len(), list)?));
        }
        let (size, index) = (ask!(self.size(list)?), ask!(self.forced_deeply(index)?));
        let selected = ask!(self.selected(list, &self.listed_indexes(&index, size, list)?)?);
        done(if let Value::Number(_) = index { selected.get(0) } else { Value::List(selected) })
    }

    pub(crate) fn slice(self, list: &Value, positions: &Positions) -> Eval<Value> {
        if let Positions::Listed(index) = *positions {
            return self.index(list, self.read(index));
        }
        let indexes = self.indexes(positions, ask!(self.size(list)?), list)?;
        done(Value::List(ask!(self.selected(list, &indexes)?)))
    }

    pub(super) fn size(self, list: &Value) -> Eval<usize> {
        match list {
            Value::Arranged(how, entries) => self.size_of_arranged(*how, entries),
            _ => done(self.items(list)?.len()),
        }
    }

    fn selected(self, list: &Value, indexes: &[usize]) -> Eval<List> {
        // Entries near one end of a sorted list don't depend on the others.
        if let Value::Arranged(how, entries) = list
            && *how != Arrangement::Distinct
            && let Some(last) = entries.len().checked_sub(1)
        {
            let front =
                if *how == Arrangement::Sorted { Extreme::Least } else { Extreme::Greatest };
            let inward = |from, at: usize| if from == front { at } else { last - at };
            let depth = |from| indexes.iter().map(|&at| inward(from, at) + 1).max().unwrap_or(0);
            let from = std::cmp::min_by_key(Extreme::Least, Extreme::Greatest, |&from| depth(from));
            let end = ask!(self.sorted_end(entries, depth(from), from)?);
            return done(List::of(indexes.iter().map(|&at| end[inward(from, at)].clone()))?);
        }
        let list = ask!(self.forced(list)?);
        let items = self.items(&list)?;
        done(List::try_of(indexes.iter().map(|&index| Ok(items.get(index))))?)
    }

    /// What some positions select of `size` entries. `list` is named if one is out of reach.
    pub(crate) fn indexes(
        self,
        positions: &Positions,
        size: usize,
        list: &Value,
    ) -> Fallible<Indexes> {
        let (first, last, step) = match *positions {
            Positions::Listed(listed) => return self.listed_indexes(self.read(listed), size, list),
            Positions::Range { first, last, step } => (first, last, step),
        };
        let from_top = |end: End| {
            let written = self.read(end.position).number()?;
            Fallible::Ok(if end.from_bottom {
                written.saturating_add(size as i64).saturating_add(1)
            } else {
                written
            })
        };
        let (start, stop, step) = (from_top(first)?, from_top(last)?, self.step_of(step)?);
        let length = List::range_length(start, stop, step)?;
        let position = |index: usize| start.wrapping_add(step.wrapping_mul(index as i64));
        for (end, index) in
            [(first, 0), (last, length.saturating_sub(1))].into_iter().filter(|_| length > 0)
        {
            // An end that is counted from the bottom must not wrap round a second time.
            if end.from_bottom && position(index) < 1 {
                return Err(self.no_such_position(self.read(end.position).number()?, size, list));
            }
            self.index_of(position(index), size, list)?;
        }
        List::can_hold(length)?;
        if start > 0 && position(length.saturating_sub(1)) > 0 {
            return Ok((0..length).map(|index| position(index) as usize - 1).collect());
        }
        (0..length).map(|index| self.index_of(position(index), size, list)).collect()
    }

    pub(crate) fn step_of(self, step: Option<Operand>) -> Fallible<i64> {
        step.map_or(Ok(1), |step| self.read(step).number())
    }

    fn listed_indexes(self, positions: &Value, size: usize, list: &Value) -> Fallible<Indexes> {
        let index = |position: &Value| self.index_of(position.number()?, size, list);
        match positions {
            Value::List(_) => {
                self.items(positions)?.bounded()?.iter().map(|position| index(&position)).collect()
            }
            single => Ok(Indexes::from_elem(index(single)?, 1)),
        }
    }

    /// Positions count from 1 at the top, or from -1 at the bottom.
    #[inline]
    pub(crate) fn index_of(self, position: i64, size: usize, list: &Value) -> Fallible<usize> {
        let index = if position < 0 { position.wrapping_add(size as i64) } else { position - 1 };
        usize::try_from(index)
            .ok()
            .filter(|&index| index < size)
            .ok_or_else(|| self.no_such_position(position, size, list))
    }

    #[cold]
    fn no_such_position(self, position: i64, size: usize, list: &Value) -> Box<Fault> {
        let holder = match *list {
            Value::Pile(pile) => format!(
                "`{}` holds {}",
                self.pile_name(pile),
                counted(self.state.table.size_of_destination(pile), "card")
            ),
            Value::Nothing => format!("the packet holds {}", counted(size, "card")),
            _ if size == 1 => "the list has 1 entry".to_owned(),
            _ => format!("the list has {size} entries"),
        };
        let help = match (position, size) {
            (0, _) => {
                "positions count from 1: the top card is `deck[1]`, and the bottom one `deck[-1]`"
                    .to_owned()
            }
            (_, 0) => "make sure that something is there first; `size(…)` tells".to_owned(),
            _ => format!(
                "here the positions are 1 to {size} from the top, or -1 to -{size} from the bottom"
            ),
        };
        fault(Code::NoSuchPosition, format!("there is no position {position}: {holder}"), help)
    }
}
