//! From lazy values to known ones.

use super::evaluator::Evaluator;
use crate::machine::event::{Eval, done};
use crate::machine::value::Value;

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
        value.map_parts(Value::is_lazy, &mut |lazy| self.forced(lazy))
    }

    /// The same value in canonical form, with all that is settled put in. This never forks.
    pub(crate) fn simplified(self, value: &Value) -> Eval<Value> {
        let (inquirer, pack) = (self.inquirer(), self.pack());
        if matches!(value, Value::List(list) if list.is_a_row(pack.laid)) {
            return done(value.clone());
        }
        value.map_parts(Value::is_lazy, &mut |lazy| {
            done(match lazy {
                Value::Of(term) => match ask!(inquirer.settled(pack, *term)) {
                    Some(value) => value.into(),
                    None => lazy.clone(),
                },
                Value::Sum(sum) => ask!(inquirer.simplified(pack, sum)).into(),
                Value::Arranged(how, list) => {
                    let entries = list.map_parts(0, Value::is_lazy, &mut |it| self.simplified(it));
                    Value::Arranged(*how, ask!(entries?))
                }
                other => other.clone(),
            })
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
