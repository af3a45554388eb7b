//! Indexes and slices.

use smallvec::SmallVec;

use crate::base::wording::counted;
use crate::cards::table::CardId;
use crate::compile::{End, Operand, Positions};
use crate::diagnostic::Code;
use crate::machine::fault::fault;
use crate::machine::value::List;
use crate::machine::{Interrupt, Machine, Value};

/// From 0.
pub(in crate::machine) type Indexes = SmallVec<[usize; 16]>;

impl Machine<'_> {
    /// The commonest index: a position from the top of a pile that has it.
    #[inline(always)]
    pub(in crate::machine) fn card_at(&self, list: &Value, index: &Value) -> Option<CardId> {
        let (&Value::Pile(pile), &Value::Number(position @ 1..)) = (list, index) else {
            return None;
        };
        Some(self.state.table.pile(pile).ok()?.cards.get(position as usize - 1)?.card())
    }

    #[inline]
    pub(in crate::machine) fn index(
        &self,
        list: &Value,
        index: &Value,
    ) -> Result<Value, Interrupt> {
        let items = self.items(list)?;
        match *index {
            Value::Number(position) => Ok(items.get(self.index_of(position, items.len(), list)?)),
            _ => self.selected(list, &self.listed_indexes(index, items.len(), list)?),
        }
    }

    pub(in crate::machine) fn slice(
        &self,
        list: &Value,
        positions: &Positions,
    ) -> Result<Value, Interrupt> {
        self.selected(list, &self.indexes(positions, self.items(list)?.len(), list)?)
    }

    pub(in crate::machine) fn selected(
        &self,
        list: &Value,
        indexes: &[usize],
    ) -> Result<Value, Interrupt> {
        let items = self.items(list)?;
        List::try_of(indexes.iter().map(|&index| Ok(items.get(index)))).map(Value::List)
    }

    /// What some positions select of `size` entries. `list` is named if one is out of reach.
    pub(in crate::machine) fn indexes(
        &self,
        positions: &Positions,
        size: usize,
        list: &Value,
    ) -> Result<Indexes, Interrupt> {
        let (first, last, step) = match *positions {
            Positions::Listed(listed) => return self.listed_indexes(self.read(listed), size, list),
            Positions::Range { first, last, step } => (first, last, step),
        };
        let from_top = |end: End| {
            let written = self.read(end.position).number()?;
            Ok::<_, Interrupt>(if end.from_bottom {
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

    pub(in crate::machine) fn step_of(&self, step: Option<Operand>) -> Result<i64, Interrupt> {
        step.map_or(Ok(1), |step| self.read(step).number())
    }

    fn listed_indexes(
        &self,
        positions: &Value,
        size: usize,
        list: &Value,
    ) -> Result<Indexes, Interrupt> {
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
    pub(in crate::machine) fn index_of(
        &self,
        position: i64,
        size: usize,
        list: &Value,
    ) -> Result<usize, Interrupt> {
        let index = if position < 0 { position.wrapping_add(size as i64) } else { position - 1 };
        usize::try_from(index)
            .ok()
            .filter(|&index| index < size)
            .ok_or_else(|| self.no_such_position(position, size, list))
    }

    #[cold]
    fn no_such_position(&self, position: i64, size: usize, list: &Value) -> Interrupt {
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
