//! `sort` and `distinct`, and the other questions about a list that are blind to its order.
//!
//! `sort(hand)` of unknown cards asks nothing: it gives a lazy list. Its first entry then takes
//! only the lowest card, its size nothing, and the whole of it which cards the hand holds, but
//! never in what order they were dealt.

use std::mem;
use std::ops::ControlFlow::Continue;

use indexmap::IndexSet;
use itertools::{Either, Itertools};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::evaluator::Evaluator;
use crate::base::tuning::Mechanisms;
use crate::cards::Face;
use crate::cards::table::CardId;
use crate::diagnostic::Code;
use crate::machine::event::{Eval, done};
use crate::machine::fault::fault;
use crate::machine::value::{Arrangement, Items, List, Value};
use crate::symbolic::{Extreme, Lookup, Plain, Term};
use crate::syntax::tree::Comparison;

/// A set of terms, as bits, and a constant.
type SubsetSum = (u64, i64);

impl Evaluator<'_> {
    /// `sort` or `distinct`, put off if it would look at unknown cards and can't fail.
    pub(super) fn arrange(self, how: Arrangement, items: Items) -> Eval<Value> {
        let is_unknown = |entry: Value| match entry {
            Value::Card(card) => how == Arrangement::Sorted && self.pack().is_undecided(card),
            other => other.is_lazy(),
        };
        if how == Arrangement::Sorted
            && let Some(sorted) = self.fast_sort(items)
        {
            return done(Value::List(sorted));
        }
        let list = items.to_list();
        let is_put_off = list.holds_cards()
            && items.iter().any(is_unknown)
            && self.are_of_one_kind(items.iter())
            && self.inquirer().uses(Mechanisms::LAZY_VALUES);
        if is_put_off {
            let entries = List::of(items.iter())?;
            return done(Value::Arranged(how, entries));
        }
        done(Value::List(ask!(self.arranged(how, &list)?)))
    }

    pub(super) fn arranged(self, how: Arrangement, list: &List) -> Eval<List> {
        match how {
            Arrangement::Sorted | Arrangement::Descending => {
                let mut sorted = ask!(self.sorted(ask!(self.in_any_order(list)?))?);
                if how == Arrangement::Descending {
                    sorted.reverse();
                }
                done(List::of(sorted)?)
            }
            Arrangement::Distinct => self.distinct(Items::List(list)),
        }
    }

    pub(super) fn size_of_arranged(self, how: Arrangement, list: &List) -> Eval<usize> {
        if how != Arrangement::Distinct {
            return done(list.len());
        }
        let values = self.each_of(ask!(self.in_any_order(list)?), |entry| self.plain(&entry))?;
        done(ask!(values).into_iter().sorted_unstable().dedup().count())
    }

    /// The first or the last so many entries of the sorted list, from the outside in.
    pub(super) fn sorted_end(self, list: &List, count: usize, from: Extreme) -> Eval<Vec<Value>> {
        let entries = match ask!(self.as_terms(list)?) {
            Some((terms, known)) => {
                let settled =
                    ask!(self.inquirer().extremes(self.pack(), &terms, &known, (count, from)));
                entries_of(list, settled, &known)
            }
            None => Items::List(list).iter().collect(),
        };
        let mut sorted = ask!(self.sorted(entries)?);
        if from == Extreme::Greatest {
            sorted.reverse();
        }
        sorted.truncate(count);
        done(sorted)
    }

    /// Whether some entry is not among those wanted, which takes far less than sorting.
    pub(super) fn cannot_sort_into(self, list: &List, wanted: &Value) -> Eval<bool> {
        let Some(wanted @ Plain::List(_)) = self.known(wanted) else { return done(false) };
        let (entries, wanted) = (Items::List(list).iter(), Value::from(&wanted));
        if !self.are_of_one_kind(entries.clone().chain(self.items(&wanted)?.iter())) {
            return done(false);
        }
        let are_wanted =
            self.each_of(entries, |entry| self.compare(Comparison::In, &entry, &wanted))?;
        self.any_is(false, &ask!(are_wanted))
    }

    /// Whether one of these truths, some of them lazy, is the wanted one.
    pub(super) fn any_is(self, wanted: bool, truths: &[Value]) -> Eval<bool> {
        let is_found = truths.iter().any(|it| matches!(*it, Value::Bool(truth) if truth == wanted));
        let terms = truths.iter().filter_map(Value::term).collect_vec();
        done(is_found || ask!(self.inquirer().any_is(self.pack(), &terms, &Plain::Bool(wanted))))
    }

    /// The value of whichever entry is the cheapest to find out.
    pub(super) fn some_entry(self, entries: &[Value]) -> Eval<Value> {
        match entries.iter().find(|entry| entry.term().is_none()) {
            Some(entry) => self.forced(entry),
            None => {
                let terms = entries.iter().filter_map(Value::term).collect_vec();
                done(ask!(self.inquirer().some_value(self.pack(), &terms)).into())
            }
        }
    }

    /// The same cards in some order, with each complete set of a pool's draws replaced by the
    /// pool's members. `None` if there is no such set. The pool of the `spared` card stays as it
    /// is.
    pub(super) fn as_pool_members(
        self,
        items: Items,
        spared: Option<CardId>,
    ) -> Lookup<Option<List>> {
        let Some(terms) = self.as_faces(items) else { return Continue(None) };
        let members = self.inquirer().through_pools(self.pack(), &terms, spared)?;
        let cards = members.iter().map(|it| Value::Card(it.card()));
        Continue((members != terms).then(|| List::bounded(cards)))
    }

    /// `None` unless all are cards, and the pack has pools but no twins, whose order may matter.
    fn as_faces(self, items: Items) -> Option<Vec<Term>> {
        let face = |it: Value| Some(self.face_of(self.pack().resolve(it.card()?)));
        (self.pack().has_pools() && !self.pack().has_twins)
            .then(|| items.iter().map(face).collect())?
    }

    /// A known value of the kind that this one has or will have. The joker stands for any card.
    pub(super) fn of_the_same_kind(self, value: &Value) -> Value {
        match value {
            Value::Of(term) => (&self.inquirer().attributes.get(term.attribute).values()[0]).into(),
            Value::Sum(_) => Value::Number(0),
            Value::Card(_) | Value::Backed(..) => Value::Face(Face::JOKER),
            other => other.clone(),
        }
    }

    /// Whether all are single values of one kind, so that comparing them can't be an error.
    pub(super) fn are_of_one_kind(self, entries: impl Iterator<Item = Value>) -> bool {
        let kind = |entry| self.of_the_same_kind(&entry).scalar().map(|it| mem::discriminant(&it));
        matches!(entries.map(kind).all_equal_value(), Ok(Some(_)))
    }

    /// The entries in some order, such that sorting them gives what sorting the list would.
    pub(super) fn in_any_order(self, list: &List) -> Eval<Vec<Value>> {
        if let Some(values) = ask!(self.symmetric_sums(list)) {
            return done(values);
        }
        match ask!(self.as_terms(list)?) {
            Some((terms, known)) => {
                done(entries_of(list, ask!(self.inquirer().census(self.pack(), &terms)), &known))
            }
            None => self.each_of(Items::List(list).iter(), done),
        }
    }

    /// The unknown entries as terms, and the values of the others. `None` if there is nothing to
    /// gain, or if equal entries might have to keep their order, as twin cards do.
    fn as_terms(self, list: &List) -> Eval<Option<(Vec<Term>, Vec<Plain>)>> {
        let (entries, pack) = (Items::List(list).iter(), self.pack());
        if !(list.holds_cards() && pack.has_pools() && self.are_of_one_kind(entries.clone())) {
            return done(None);
        }
        if entries.clone().any(|it| matches!(it, Value::Card(_) | Value::Backed(..))) {
            return done(self.as_faces(Items::List(list)).map(|terms| (terms, Vec::new())));
        }
        let (terms, others): (Vec<_>, Vec<_>) =
            entries.partition_map(|entry| entry.term().map_or(Either::Right(entry), Either::Left));
        done(Some((terms, ask!(self.each_of(others, |entry| self.plain(&entry))?))))
    }

    /// The totals of all the pairs in a hand are the same, in some order, however the hand is
    /// ordered. So a list of sums that no exchange of its cards changes needs only their census.
    fn symmetric_sums(self, list: &List) -> Lookup<Option<Vec<Value>>> {
        let Some((terms, mut sums)) = self.as_subset_sums(list) else { return Continue(None) };
        // Exchanging the first two cards and rotating all of them generate every order.
        let last = terms.len() - 1;
        let exchanged = |set: u64| set & !3 | (set & 1) << 1 | set >> 1 & 1;
        let rotated = |set: u64| set >> 1 | (set & 1) << last;
        sums.sort_unstable();
        let is_kept = |moved: &dyn Fn(u64) -> u64| {
            sums.iter()
                .map(|&(set, constant)| (moved(set), constant))
                .sorted_unstable()
                .eq(sums.iter().copied())
        };
        if !(is_kept(&exchanged) && is_kept(&rotated)) {
            return Continue(None);
        }
        let values = self.inquirer().census(self.pack(), &terms)?;
        let total = |&(set, constant): &(u64, i64)| {
            let own = values.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1);
            Value::Number(constant + own.filter_map(|(_, (_, value))| value.number()).sum::<i64>())
        };
        Continue(Some(sums.iter().map(total).collect()))
    }

    /// The different terms in a list of sums, and each sum in terms of those.
    fn as_subset_sums(self, list: &List) -> Option<(Vec<Term>, Vec<SubsetSum>)> {
        let entries = Some(list).filter(|list| list.is_lazy() && list.is_built())?.underlying(0);
        entries.iter().find(|entry| matches!(entry, Value::Sum(_)))?;
        let (mut terms, mut sums) = (IndexSet::<Term, FxBuildHasher>::default(), Vec::new());
        for entry in entries {
            let (sum, mut set) = (
                self.as_sum(entry).filter(|it| it.terms().count() == it.linear.terms.len())?,
                0u64,
            );
            for &term in &sum.linear.terms {
                let bit = 1u64.checked_shl(terms.insert_full(term).0 as u32)?;
                set |= Some(bit).filter(|bit| set & bit == 0)?;
            }
            sums.push((set, sum.linear.constant));
        }
        (terms.len() > 1).then(|| (terms.into_iter().collect(), sums))
    }

    fn sorted(self, entries: Vec<Value>) -> Eval<Vec<Value>> {
        let keyed = |entry| {
            let entry = ask!(self.forced_deeply(&entry)?);
            done((ask!(self.plain(&entry)?), entry))
        };
        let mut keyed = ask!(self.each_of(entries, keyed)?);
        let differs = |(a, b): &(&(Plain, _), &(Plain, _))| !a.0.has_kind_of(&b.0);
        if let Some(((_, a), (_, b))) = keyed.iter().tuple_windows().find(differs) {
            let message = format!("{} and {} can't be sorted together", a.kind(), b.kind());
            return Err(fault(
                Code::WrongKind,
                message,
                "sort a list of numbers, or a list of cards",
            ));
        }
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        done(keyed.into_iter().map(|(_, entry)| entry).collect())
    }

    fn distinct(self, items: Items) -> Eval<List> {
        // Cards can be told apart without looking at them, which a shuffled pack needs.
        let is_by_identity =
            items.iter().all(|it| it.card().is_some()) && self.pack().has_unknowns();
        let (mut kept, mut seen) = (Value::list([])?, FxHashSet::default());
        for (index, entry) in items.iter().enumerate() {
            self.spend_on_entry(index)?;
            let entry = ask!(self.forced_deeply(&entry)?);
            let is_new = match is_by_identity {
                true => ask!(self.place_in(&entry, &kept)?).is_none(),
                false => seen.insert(ask!(self.plain(&entry)?)),
            };
            if is_new {
                kept.push(entry)?;
            }
        }
        done(self.items(&kept)?.to_list())
    }
}

/// Settled terms as entries of the list that they came from: its cards, or else their values.
fn entries_of(list: &List, settled: Vec<(Term, &Plain)>, known: &[Plain]) -> Vec<Value> {
    let is_of_cards = list.get(0).card().is_some();
    let entry = |(term, value): (Term, &Plain)| match is_of_cards {
        true => Value::Card(term.card()),
        false => value.into(),
    };
    settled.into_iter().map(entry).chain(known.iter().map(Value::from)).collect()
}
