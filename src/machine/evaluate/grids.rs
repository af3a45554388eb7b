//! `chunks`, `rows`, `columns` and `diagonals`.

use super::evaluator::Evaluator;
use crate::base::wording::counted;
use crate::compile::Function;
use crate::machine::fault::{Fallible, impossible};
use crate::machine::value::{List, Value};

impl Evaluator<'_> {
    pub(super) fn lines(
        self,
        function: Function,
        grid: &Value,
        width: Option<&Value>,
    ) -> Fallible<Value> {
        let items = self.items(grid)?.bounded()?;
        let (size, width) = (items.len(), self.width(grid, width)?);
        let line = |first: usize, step: usize, length: usize| {
            self.context.spend(length)?;
            Value::list(
                (first..size).step_by(step.max(1)).take(length).map(|index| items.get(index)),
            )
        };
        // Short lines are so costly that the memory would be full before the list is.
        let of_all = |lines: usize| List::can_hold(size + lines).map(|()| 0..lines);
        let lines = match function {
            Function::Columns => {
                List::try_of(of_all(width.min(size))?.map(|column| line(column, width, size)))
            }
            Function::Diagonals if width.checked_mul(width) != Some(size) && size > 0 => {
                let message =
                    format!("{} in rows of {width} make no square", counted(size, "card"));
                return Err(impossible(message, "only a square has diagonals"));
            }
            Function::Diagonals => {
                List::try_of([line(0, width + 1, width), line(width - 1, width - 1, width)])
            }
            _ => List::try_of(of_all(size.div_ceil(width))?.map(|row| line(row * width, 1, width))),
        };
        lines.map(Value::List)
    }

    fn width(self, grid: &Value, given: Option<&Value>) -> Fallible<usize> {
        let size = self.items(grid)?.len();
        match (given, grid) {
            (Some(given), _) => match given.as_count()? {
                0 => Err(impossible("a row can't be 0 wide", "use a width of 1 or more")),
                width => Ok(width),
            },
            (None, &Value::Pile(pile)) if let Some(width) = self.pile(pile)?.width => {
                Ok(width.get())
            }
            _ if size.isqrt().pow(2) == size => Ok(size.isqrt().max(1)),
            _ => Err(impossible(
                format!("{size} entries make no square"),
                "give the width too, as in `rows(cards, 4)`",
            )),
        }
    }
}
