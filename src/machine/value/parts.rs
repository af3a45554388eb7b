//! Going through the *parts* of a value: the entries of its lists, however deep, that can still be
//! read. A value that is no list, or a lazy list, is its own only part.
//!
//! `is_wanted` must hold of a list if it does of any part. The other lists are not entered.

use std::iter;
use std::sync::Arc;

use super::repr::{List, Value};
use crate::cards::table::{CardId, Side, Slot};
use crate::machine::event::{Eval, done};

impl Value {
    pub(crate) fn each_part(
        &self,
        is_wanted: &impl Fn(&Self) -> bool,
        visit: &mut impl FnMut(&Self),
    ) {
        let entries = match self {
            _ if !is_wanted(self) => return,
            Self::List(list) => list.underlying(0),
            Self::Walk(list, taken) => list.underlying(*taken as usize),
            part => return visit(part),
        };
        entries.iter().for_each(|entry| entry.each_part(is_wanted, visit));
    }

    pub(in crate::machine) fn map_parts(
        &self,
        is_wanted: fn(&Self) -> bool,
        change: &mut dyn FnMut(&Self) -> Eval<Self>,
    ) -> Eval<Self> {
        done(match self {
            _ if !is_wanted(self) => self.clone(),
            Self::List(list) => Self::List(ask!(list.map_parts(0, is_wanted, change)?)),
            Self::Walk(list, taken) => {
                Self::Walk(ask!(list.map_parts(*taken as usize, is_wanted, change)?), *taken)
            }
            part => return change(part),
        })
    }

    /// The same, where each part is replaced by one of its own size.
    pub(crate) fn with_parts(
        &self,
        is_wanted: fn(&Self) -> bool,
        mut change: impl FnMut(&Self) -> Self,
    ) -> Self {
        let changed = self.map_parts(is_wanted, &mut |part| done(change(part)));
        changed.ok().and_then(|it| it.continue_value()).expect("it is no larger than it was")
    }

    /// Visits each card of the table that it holds.
    pub(crate) fn each_card(&self, visit: &mut dyn FnMut(CardId)) {
        self.each_part(&Self::holds_cards, &mut |part| match part {
            Self::Card(card) => visit(*card),
            Self::Of(term) | Self::Selected(term) => visit(term.card()),
            Self::Sum(sum) => sum.terms().for_each(|term| visit(term.card())),
            Self::Arranged(_, list) => list.underlying(0).iter().for_each(|it| it.each_card(visit)),
            _ => unreachable!("no other part holds a card"),
        });
    }

    /// The same value, of other cards. Each comes with the side that the value has read.
    pub(crate) fn renamed(&self, rename: &mut dyn FnMut(Slot) -> Slot) -> Self {
        self.with_parts(Self::holds_cards, |part| {
            let mut part = part.clone();
            match &mut part {
                Self::Card(card) => *card = rename(Slot::new(*card, Side::DOWN)).card(),
                Self::Of(term) | Self::Selected(term) => term.slot = rename(term.slot),
                Self::Sum(sum) => {
                    Arc::make_mut(sum).terms_mut().for_each(|it| it.slot = rename(it.slot))
                }
                Self::Arranged(_, list) => {
                    *list = List::bounded(list.underlying(0).iter().map(|it| it.renamed(rename)))
                }
                _ => unreachable!("no other part holds a card"),
            }
            part
        })
    }

    pub(crate) fn holds_a_grown_sum(&self) -> bool {
        let mut holds = false;
        self.each_part(&Self::is_lazy, &mut |part| match part {
            Self::Sum(sum) => holds |= sum.has_grown || !sum.linear.joints.is_empty(),
            Self::Arranged(_, list) => {
                holds |= list.underlying(0).iter().any(Self::holds_a_grown_sum)
            }
            _ => {}
        });
        holds
    }
}

impl List {
    /// The entries that a loop has `taken` will not be read again, and are left blank.
    pub(in crate::machine) fn map_parts(
        &self,
        taken: usize,
        is_wanted: fn(&Value) -> bool,
        change: &mut dyn FnMut(&Value) -> Eval<Value>,
    ) -> Eval<Self> {
        let mut stored =
            Self::of(iter::repeat_n(Value::Nothing, if self.is_built() { taken } else { 0 }))?;
        for entry in self.underlying(taken) {
            stored.push(ask!(entry.map_parts(is_wanted, change)?))?;
        }
        done(self.over(stored)?)
    }
}
