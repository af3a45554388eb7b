//! `sum`, `all`, `min` and their like: of a whole list, or entry by entry as a `for` makes them.
//!
//! A total that has had no entry is `Nothing`.

use std::sync::Arc;

use super::arithmetic::arithmetic;
use super::evaluator::Evaluator;
use crate::compile::{Fold, Walking};
use crate::machine::context::Operation;
use crate::machine::event::{Eval, done};
use crate::machine::fault::impossible;
use crate::machine::value::{Arrangement, List, Value};
use crate::symbolic::Extreme;
use crate::syntax::tree::{Arithmetic, Comparison};

impl Evaluator<'_> {
    /// A list's entries as they are now, in any order that `walking` allows.
    pub(crate) fn entries_to_walk(self, list: &Value, walking: Walking) -> Eval<List> {
        if let Value::Arranged(how, entries) = list {
            if *how == Arrangement::Distinct && walking != Walking::InOrder {
                return self.arranged(*how, &List::of(ask!(self.in_any_order(entries)?))?);
            }
            return self.arranged(*how, entries);
        }
        let items = self.items(list)?;
        let members = if walking < Walking::AnyOrder {
            ask!(self.as_pool_members(items, None))
        } else {
            None
        };
        // To seek each member for the sake of its side would be worse than going through the draws.
        let has_sides = |cards: &List| {
            let sides = self.pack().sides(&self.state.table);
            let has_side =
                |it: &Value| matches!(it, Value::Card(card) if sides[card.index()].is_some());
            cards.underlying(0).iter().all(has_side)
        };
        let members = members.filter(|cards| walking != Walking::AskingSides || has_sides(cards));
        done(members.unwrap_or_else(|| items.to_list()))
    }

    pub(crate) fn fold(self, fold: Fold, list: &Value) -> Eval<Value> {
        let items = self.items(list)?.bounded()?;
        if fold == Fold::Sort {
            return self.arrange(Arrangement::Sorted, items);
        }
        if list.is_lazy() && self.are_of_one_kind(items.iter()) {
            let entries: Vec<Value> = items.iter().collect();
            match (fold, self.of_the_same_kind(&entries[0])) {
                (Fold::Any, Value::Bool(_)) => {
                    return done(Value::Bool(ask!(self.any_is(true, &entries)?)));
                }
                (Fold::All, Value::Bool(_)) => {
                    return done(Value::Bool(!ask!(self.any_is(false, &entries)?)));
                }
                (Fold::Same, _) => {
                    let one = ask!(self.some_entry(&entries)?);
                    let are_equal =
                        self.each_of(&entries, |it| self.compare(Comparison::Equal, it, &one))?;
                    return done(Value::Bool(!ask!(self.any_is(false, &ask!(are_equal))?)));
                }
                _ => {}
            }
        }
        let mut total = Value::Nothing;
        for (index, entry) in items.iter().enumerate() {
            self.spend_on_entry(index)?;
            if ask!(self.feed(&mut total, fold, &entry)?) {
                break;
            }
        }
        self.finish(fold, &total)
    }

    /// Gives whether the result is settled. At a question, `total` is as it was.
    #[inline]
    pub(crate) fn feed(self, total: &mut Value, fold: Fold, entry: &Value) -> Eval<bool> {
        match (fold, &mut *total, entry) {
            (Fold::Sum, Value::Number(sum), &Value::Number(number)) => {
                *sum = arithmetic(Arithmetic::Add, *sum, number)?;
            }
            (Fold::Count, Value::Number(count), &Value::Bool(truth)) => *count += i64::from(truth),
            (Fold::Min, Value::Number(least), &Value::Number(number)) => {
                *least = number.min(*least)
            }
            (Fold::Max, Value::Number(most), &Value::Number(number)) => *most = number.max(*most),
            (Fold::Sum, ..) => ask!(self.add_to(total, entry)?),
            (Fold::Count, ..) => {
                let counted = ask!(self.apply_steadily(Operation::Count, &[entry])?);
                ask!(self.add_to(total, &counted)?);
            }
            (Fold::Min | Fold::Max, Value::Nothing, Value::Number(_)) => *total = entry.clone(),
            // From the first lazy entry on, the candidates are kept in a list.
            (Fold::Min | Fold::Max, ..) => {
                self.of_the_same_kind(entry).number().or_else(|_| entry.number())?;
                if let Value::Number(_) = total {
                    *total = Value::list([total.clone()])?;
                }
                total.push(entry.clone())?;
            }
            (Fold::All | Fold::Any, ..) => {
                if ask!(self.truth(entry)?) == (fold == Fold::Any) {
                    *total = Value::Bool(fold == Fold::Any);
                    return done(true);
                }
            }
            (Fold::Same, Value::Bool(_), _) => {}
            (Fold::Same, Value::List(first), _) => {
                if !ask!(self.equal(&first.get(0), entry)?) {
                    *total = Value::Bool(false);
                }
            }
            (Fold::Same | Fold::List | Fold::Sort, ..) => total.push(entry.clone())?,
        }
        done(false)
    }

    fn add_to(self, total: &mut Value, entry: &Value) -> Eval<()> {
        self.of_the_same_kind(entry).number().or_else(|_| entry.number())?;
        match (&mut *total, self.as_sum(entry)) {
            (Value::Nothing, _) => *total = entry.clone(),
            (Value::Sum(sum), Some(added)) if self.inquirer().can_add(sum, &added) => {
                self.inquirer().add(self.pack(), Arc::make_mut(sum), &added);
            }
            _ => {
                let add = Operation::Arithmetic(Arithmetic::Add);
                *total = ask!(self.apply(add, &[total, entry])?);
            }
        }
        done(())
    }

    pub(crate) fn finish(self, fold: Fold, total: &Value) -> Eval<Value> {
        done(match (fold, total) {
            (Fold::List | Fold::Sort, Value::Nothing) => Value::list([])?,
            (Fold::Sort, _) => return self.arrange(Arrangement::Sorted, self.items(total)?),
            (Fold::Same, _) => Value::Bool(!matches!(total, Value::Bool(false))),
            (Fold::Sum | Fold::Count, Value::Nothing) => Value::Number(0),
            (Fold::All | Fold::Any, Value::Nothing) => Value::Bool(fold == Fold::All),
            (Fold::Min, Value::List(list)) => {
                ask!(self.sorted_end(list, 1, Extreme::Least)?).remove(0)
            }
            (Fold::Max, Value::List(list)) => {
                ask!(self.sorted_end(list, 1, Extreme::Greatest)?).remove(0)
            }
            (Fold::Min | Fold::Max, Value::Nothing) => {
                return Err(impossible(
                    "an empty list has no least or greatest entry",
                    "make sure that it has one; `size(…)` tells",
                ));
            }
            _ => total.clone(),
        })
    }

    /// What a card, or all the cards of nested lists, count towards `balance`.
    pub(super) fn total_of_leaves(self, worths: &Value) -> Eval<Value> {
        let mut total = Value::Number(0);
        ask!(self.each_leaf(worths, &mut |worth| self.add_to(&mut total, &worth))?);
        done(total)
    }
}
