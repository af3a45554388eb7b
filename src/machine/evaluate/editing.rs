//! Lists with an entry changed, or with some left out.

use super::evaluator::Evaluator;
use crate::compile::Operand;
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::fault;
use crate::machine::value::Value;

impl Evaluator<'_> {
    /// What `list[i][j] = entry` makes of the list. No entry is looked at.
    pub(crate) fn with_entry(
        self,
        list: &Value,
        indexes: &[Operand],
        entry: &Value,
    ) -> Eval<Value> {
        let Some((&index, inner)) = indexes.split_first() else {
            // A list may hold any lazy value but this.
            let is_arranged = matches!(entry, Value::Arranged(..));
            return if is_arranged { self.forced(entry) } else { done(entry.clone()) };
        };
        if let Value::Pile(_) = list {
            let help =
                "move cards with `put` or `swap(a, b)`; `let` makes a list of a pile's cards";
            return Err(fault(Code::WrongKind, "one card of a pile can't be set", help));
        }
        let list = ask!(self.forced(list)?);
        let items = self.items(&list)?.bounded()?;
        let position = ask!(self.forced(self.read(index))?).number()?;
        let index = self.index_of(position, items.len(), &list)?;
        let changed = ask!(self.with_entry(&items.get(index), inner, entry)?);
        self.context.spend(items.len())?;
        let mut entries: Vec<Value> = items.iter().collect();
        entries[index] = changed;
        done(Value::list(entries)?)
    }

    /// `LIST - LIST`.
    pub(super) fn difference(self, list: &Value, unwanted: &Value) -> Eval<Value> {
        let mut entries: Vec<Value> = self.items(list)?.bounded()?.iter().collect();
        for unwanted in self.items(unwanted)?.bounded()?.iter() {
            self.context.spend(entries.len())?;
            for index in 0..entries.len() {
                if ask!(self.equal(&entries[index], &unwanted)?) {
                    entries.remove(index);
                    break;
                }
            }
        }
        done(Value::list(entries)?)
    }
}
