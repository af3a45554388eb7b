//! From lazy values to known ones.

use super::evaluator::Evaluator;
use crate::machine::event::{Eval, done};
use crate::machine::value::{Contents, List, Value};

impl Evaluator<'_> {
    /// A value that is not itself lazy, though its entries may be.
    #[inline]
    pub(crate) fn forced(self, value: &Value) -> Eval<Value> {
        done(match value {
            Value::Of(term) => ask!(self.inquirer().value(self.pack(), *term)).into(),
            Value::Sum(sum) => Value::Number(ask!(self.inquirer().total(self.pack(), sum))),
            Value::Arranged(how, list) => Value::List(ask!(self.arranged(*how, list)?)),
            known => known.clone(),
        })
    }

    /// A value with nothing lazy in it.
    pub(crate) fn forced_deeply(self, value: &Value) -> Eval<Value> {
        self.map_lazy(value, &|lazy| self.forced(lazy))
    }

    /// The same value in canonical form, with all that is settled put in. This never forks.
    pub(crate) fn simplified(self, value: &Value) -> Eval<Value> {
        let (inquirer, pack) = (self.inquirer(), self.pack());
        if matches!(value, Value::List(list) if list.is_a_row(pack.laid)) {
            return done(value.clone());
        }
        self.map_lazy(value, &|lazy| {
            done(match lazy {
                Value::Of(term) => match ask!(inquirer.settled(pack, *term)) {
                    Some(value) => value.into(),
                    None => lazy.clone(),
                },
                Value::Sum(sum) => ask!(inquirer.simplified(pack, sum)).into(),
                Value::Arranged(how, list) => Value::Arranged(
                    *how,
                    ask!(self.map_list(list, |entry| self.simplified(entry))?),
                ),
                other => other.clone(),
            })
        })
    }

    /// Changes each lazy value within a value.
    fn map_lazy(self, value: &Value, change: &dyn Fn(&Value) -> Eval<Value>) -> Eval<Value> {
        let within = |list| self.map_list(list, |entry| self.map_lazy(entry, change));
        done(match value {
            _ if !value.is_lazy() => value.clone(),
            Value::List(list) => Value::List(ask!(within(list)?)),
            // The entries that a loop has taken will not be read again.
            Value::Walk(list, taken) if let Contents::Built(entries) = list.contents() => {
                Value::Walk(
                    ask!(within(&List::of(entries[*taken as usize..].iter().cloned())?)?),
                    0,
                )
            }
            Value::Walk(list, taken) => Value::Walk(ask!(within(list)?), *taken),
            lazy => return change(lazy),
        })
    }

    #[inline(always)]
    pub(crate) fn truth(self, value: &Value) -> Eval<bool> {
        match value {
            &Value::Bool(truth) => done(truth),
            Value::Of(_) => done(ask!(self.forced(value)?).truth()?),
            other => done(other.truth()?),
        }
    }
}
