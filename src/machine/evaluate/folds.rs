//! `sum`, `all`, `sort` and their like, one entry at a time. A total that has had no entry is `Nothing`.

use std::mem;

use itertools::Itertools;

use super::arithmetic;
use crate::compile::{Feature, Fold, Operand, Register, Walking};
use crate::diagnostic::Code;
use crate::machine::fault::{fault, impossible};
use crate::machine::pack::Question;
use crate::machine::value::{Contents, Items, List};
use crate::machine::{Interrupt, Machine, Value};
use crate::syntax::tree::Arithmetic;

impl Machine<'_> {
    /// A list's entries as they are now, in any order that `walking` allows.
    pub(in crate::machine) fn entries_to_walk(
        &mut self,
        list: Operand,
        walking: Walking,
    ) -> Result<List, Interrupt> {
        let list = self.items(self.read(list))?.to_list();
        // To add up all but one card of a shuffled pack, it is enough to look at that one.
        if let Walking::AskingEach(feature) = walking
            && let Some(missing) = self.state.pack.missing_draw(&list)
        {
            self.ask(missing, Question::Feature(feature))?;
        }
        Ok(self.state.pack.unmixed(list, walking, &self.state.table))
    }

    /// Folds what is left of a walk. At a question it keeps its progress, so that it goes on from there.
    pub(in crate::machine) fn fold(
        &mut self,
        total: Register,
        fold: Fold,
        feature: Option<Feature>,
        walk: Register,
    ) -> Result<(), Interrupt> {
        let Value::Walk(list, mut taken) = mem::take(self.register(walk)) else {
            unreachable!("a fold starts its walk first")
        };
        let mut so_far = mem::take(self.register(total));
        let outcome = self.fold_rest(&mut so_far, fold, feature, &list, &mut taken);
        if outcome.is_err() && matches!(fold, Fold::Sort | Fold::Variety) {
            // Performances that saw the same entries in another order are now the same.
            so_far = self.sorted(&so_far, fold).map_or(so_far, Value::List);
        }
        *self.register(total) = so_far;
        *self.register(walk) = Value::Walk(list, taken);
        outcome
    }

    #[inline(never)]
    fn fold_rest(
        &self,
        total: &mut Value,
        fold: Fold,
        feature: Option<Feature>,
        list: &List,
        taken: &mut u32,
    ) -> Result<(), Interrupt> {
        Items::List(list).bounded()?;
        while (*taken as usize) < list.len() {
            // Sides are counted without making a value of each.
            if let (
                Fold::Count,
                Some(Feature::FaceUp),
                Value::Number(count),
                Contents::Built(cards),
            ) = (fold, feature, &mut *total, list.contents())
            {
                for card in &cards[*taken as usize..] {
                    *count += i64::from(self.lies_face_up(card)?);
                    *taken += 1;
                }
                break;
            }
            let entry = match (feature, list.contents()) {
                (Some(feature), Contents::Built(entries)) => {
                    self.look(feature, &entries[*taken as usize])?
                }
                (Some(feature), _) => self.look(feature, &list.get(*taken as usize))?,
                (None, _) => list.get(*taken as usize),
            };
            if self.absorb(total, fold, entry)? {
                break;
            }
            *taken += 1;
        }
        Ok(())
    }

    /// Gives whether the result is settled.
    pub(in crate::machine) fn feed(
        &mut self,
        total: Register,
        fold: Fold,
        entry: Operand,
    ) -> Result<bool, Interrupt> {
        let mut so_far = mem::take(self.register(total));
        let is_settled = self.absorb(&mut so_far, fold, self.read(entry).clone());
        *self.register(total) = so_far;
        is_settled
    }

    #[inline(always)]
    fn absorb(&self, total: &mut Value, fold: Fold, entry: Value) -> Result<bool, Interrupt> {
        match (fold, &mut *total) {
            (Fold::Sum, Value::Number(sum)) => {
                *sum = arithmetic(Arithmetic::Add, *sum, entry.number()?)?
            }
            (Fold::Min, Value::Number(least)) => *least = entry.number()?.min(*least),
            (Fold::Max, Value::Number(greatest)) => *greatest = entry.number()?.max(*greatest),
            (Fold::Sum | Fold::Min | Fold::Max, _) => *total = Value::Number(entry.number()?),
            (Fold::Count, Value::Number(count)) => *count += i64::from(entry.truth()?),
            (Fold::Count, _) => *total = Value::Number(entry.truth()?.into()),
            (Fold::All | Fold::Any, _) if entry.truth()? == (fold == Fold::Any) => {
                *total = entry;
                return Ok(true);
            }
            (Fold::All | Fold::Any, _) | (Fold::Same, Value::Bool(_)) => {}
            (Fold::Same, Value::List(first)) => {
                if !self.equal(&first.get(0), &entry)? {
                    *total = Value::Bool(false);
                }
            }
            (Fold::Same | Fold::List | Fold::Sort | Fold::Variety, _) => {
                self.collect(total, fold, entry)?
            }
        }
        Ok(false)
    }

    fn collect(&self, total: &mut Value, fold: Fold, entry: Value) -> Result<(), Interrupt> {
        if matches!(fold, Fold::Sort | Fold::Variety) && entry.touches_table() {
            self.plain(&entry)?;
        }
        match total {
            Value::List(list) => list.push(entry),
            _ => Value::list([entry]).map(|list| *total = list),
        }
    }

    pub(in crate::machine) fn finish(
        &mut self,
        fold: Fold,
        total: Register,
    ) -> Result<Value, Interrupt> {
        let total = self.read(Operand::Register(total));
        Ok(match (fold, total) {
            (Fold::Sort, _) => Value::List(self.sorted(total, fold)?),
            (Fold::Variety, _) => Value::count(self.sorted(total, fold)?.len()),
            (Fold::Same, _) => Value::Bool(!matches!(total, Value::Bool(false))),
            (Fold::List, Value::Nothing) => Value::list([])?,
            (Fold::Sum | Fold::Count, Value::Nothing) => Value::Number(0),
            (Fold::All | Fold::Any, Value::Nothing) => Value::Bool(fold == Fold::All),
            (Fold::Min | Fold::Max, Value::Nothing) => {
                return Err(impossible(
                    "an empty list has no least or greatest entry",
                    "make sure that it has one; `size(…)` tells",
                ));
            }
            _ => total.clone(),
        })
    }

    /// The entries so far in order, and for `Variety` without repeats.
    fn sorted(&self, total: &Value, fold: Fold) -> Result<List, Interrupt> {
        let Value::List(list) = total else { return List::of([]) };
        let entries = list.underlying(0);
        let mut keys = self.each_of(entries.iter(), |entry| Ok((self.plain(entry)?, entry)))?;
        let differs = |(a, b): &(&(_, &Value), &(_, &Value))| {
            mem::discriminant(&a.0) != mem::discriminant(&b.0)
        };
        if let Some(((_, a), (_, b))) =
            keys.iter().tuple_windows().find(differs).filter(|_| fold == Fold::Sort)
        {
            let message = format!("{} and {} can't be sorted together", a.kind(), b.kind());
            return Err(fault(
                Code::WrongKind,
                message,
                "sort a list of numbers, or a list of cards",
            ));
        }
        keys.sort_by(|a, b| a.0.cmp(&b.0));
        if fold == Fold::Variety {
            keys.dedup_by(|a, b| a.0 == b.0);
        }
        Ok(List::already_bounded(keys.into_iter().map(|(_, entry)| entry.clone()).collect()))
    }
}
