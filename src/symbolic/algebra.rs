//! Arithmetic on lazy sums.
//!
//! Overflow is a failure, and a failure can't be put off. So a sum stays lazy only while it is too
//! small to overflow whatever the cards are. Past that these functions give `None`, and the
//! caller forces the operands.

use std::ops::ControlFlow::Continue;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::attribute::{AttributeId, Tabulated};
use super::inquirer::{Derivation, Inquirer};
use super::pack::Pack;
use super::plain::Plain;
use super::question::Lookup;
use super::sum::{Joint, Linear, Residue, Sum, Term};
use crate::cards::table::{Side, Slot};

const LARGEST_TERM: u64 = 1 << 31;
const MOST_TERMS: usize = 1 << 24;
const LARGEST_CONSTANT: u64 = 1 << 60;

impl Joint {
    /// The limit on its factor, and on the numbers in its attribute.
    pub(crate) const LARGEST: u64 = 1 << 15;
}

impl Inquirer<'_> {
    /// Puts in the values of a joint's first terms, as far as they are settled. Gives its own value
    /// if they all are.
    pub(super) fn narrow(&self, pack: &Pack, joint: &mut Joint) -> Lookup<Option<i64>> {
        while let Some(value) = self.settled(pack, joint.terms[0])? {
            let Plain::List(row) = value else {
                return Continue(value.number().map(|it| it * joint.factor));
            };
            let (rows, next) = (joint.terms.remove(0).attribute, joint.terms[0]);
            let index = self.attributes.get(rows).values().partition_point(|it| it < value);
            let entry = |at: &Plain| row.get(at.number()? as usize).cloned();
            let make = || Some(self.attributes.map(next.attribute, entry));
            let attribute = self.derive(Derivation::Row(rows, index, next.attribute), make);
            joint.terms[0] =
                self.term(next.slot, attribute.expect("a row has an entry for each class"));
        }
        Continue(None)
    }

    /// A sum of just this term, if its values are small numbers.
    pub(crate) fn sum_of(&self, term: Term) -> Option<Sum> {
        let is_small =
            |value: Option<&Plain>| value.and_then(Plain::number).and_then(small).is_some();
        let values = self.attributes.get(term.attribute).values();
        (is_small(values.first()) && is_small(values.last()))
            .then(|| Linear { terms: vec![term], ..Linear::default() }.into())
    }

    pub(crate) fn can_add(&self, sum: &Sum, added: &Sum) -> bool {
        let fits = |it: &Sum| it.linear.constant.unsigned_abs() <= LARGEST_CONSTANT;
        let terms = sum.linear.terms.len() + sum.linear.joints.len() + added.terms().count();
        fits(sum)
            && fits(added)
            && terms <= MOST_TERMS
            && (sum.residue.is_none() || added.residue.is_none())
    }

    /// Requires [`Self::can_add`].
    pub(crate) fn add(&self, pack: &Pack, sum: &mut Sum, added: &Sum) {
        sum.linear.constant += added.linear.constant;
        sum.linear.terms.extend_from_slice(&added.linear.terms);
        sum.linear.joints.extend_from_slice(&added.linear.joints);
        sum.residue = sum.residue.take().or_else(|| added.residue.clone());
        sum.has_grown |= added.has_grown;
        if sum.linear.terms.len() > 2 * pack.references() {
            sum.has_grown |= self.merge_terms(pack, &mut sum.linear.terms);
        }
    }

    pub(crate) fn scaled(&self, sum: &Sum, factor: i64) -> Option<Sum> {
        let constant = sum.linear.constant.checked_mul(factor).filter(|_| sum.residue.is_none())?;
        let scaled = |term: &Term| {
            let derivation = Derivation::Scaled(term.attribute, factor);
            self.derived_term(*term, derivation, |number| number.checked_mul(factor))
        };
        let terms = sum.linear.terms.iter().map(scaled).collect::<Option<_>>()?;
        let joint = |it: &Joint| {
            let factor =
                it.factor.checked_mul(factor).filter(|it| it.unsigned_abs() <= Joint::LARGEST)?;
            Some(Joint { factor, terms: it.terms.clone() })
        };
        let joints = sum.linear.joints.iter().map(joint).collect::<Option<_>>()?;
        (constant.unsigned_abs() <= LARGEST_CONSTANT).then_some(Sum {
            linear: Linear { constant, terms, joints },
            residue: None,
            ..*sum
        })
    }

    pub(crate) fn modulo(&self, sum: &Sum, modulus: i64) -> Option<Sum> {
        small(modulus).filter(|&modulus| modulus > 0 && sum.linear.joints.is_empty())?;
        let mut linear = match &sum.residue {
            Some(inner) => Some(inner).filter(|inner| inner.modulus == modulus)?.linear.clone(),
            None => Linear::default(),
        };
        linear.constant = (linear.constant + sum.linear.constant.rem_euclid(modulus)) % modulus;
        for &term in &sum.linear.terms {
            linear.terms.push(self.reduced(term, modulus)?);
        }
        let residue =
            Some(Residue { linear, modulus }).filter(|it| it.linear.terms.len() <= MOST_TERMS)?;
        Some(Sum { linear: Linear::default(), residue: Some(residue), ..*sum })
    }

    fn reduced(&self, term: Term, modulus: i64) -> Option<Term> {
        let derivation = Derivation::Modulo(term.attribute, modulus);
        self.derived_term(term, derivation, |number| Some(number.rem_euclid(modulus)))
    }

    /// Adds the terms on each card into one, where it can. Gives whether any were merged.
    pub(super) fn merge_terms(&self, pack: &Pack, terms: &mut Vec<Term>) -> bool {
        let (mut by_card, mut apart) = (IndexMap::<_, Term, FxBuildHasher>::default(), Vec::new());
        let before = terms.len();
        for term in terms.drain(..).map(|term| self.followed(pack, term)) {
            let merge = |earlier: &mut Term| match self.added(*earlier, term) {
                Some(merged) => *earlier = merged,
                None => apart.push(term),
            };
            by_card.entry(term.card()).and_modify(merge).or_insert(term);
        }
        terms.extend(by_card.into_values().chain(apart));
        terms.len() < before
    }

    fn added(&self, left: Term, right: Term) -> Option<Term> {
        let operands = [left, right].map(|term| (term.attribute, term.slot.side()));
        let [one, other] = operands.map(|(attribute, _)| self.attributes.get(attribute));
        let add = |a: &Plain, b: &Plain| small(a.number()? + b.number()?).map(Plain::Number);
        let make = || one.shares_domain_with(other).then(|| self.attributes.zip(operands, add));
        let attribute = self.derive(Derivation::Added(operands), make)?;
        Some(self.term(Slot::new(left.card(), Side::HIDDEN), attribute))
    }

    fn derived_term(
        &self,
        term: Term,
        derivation: Derivation,
        function: impl Fn(i64) -> Option<i64>,
    ) -> Option<Term> {
        let cell = |value: &Plain| small(function(value.number()?)?).map(Plain::Number);
        let attribute =
            self.derive(derivation, || Some(self.attributes.map(term.attribute, cell)))?;
        Some(self.term(term.slot, attribute))
    }

    /// `None` unless the new attribute is defined for every card.
    fn derive(
        &self,
        derivation: Derivation,
        make: impl FnOnce() -> Option<Tabulated>,
    ) -> Option<AttributeId> {
        let total = || make().filter(|tabulated| tabulated.gaps.is_none())?.values;
        *self.derived.borrow_mut().entry(derivation).or_insert_with(total)
    }
}

fn small(number: i64) -> Option<i64> {
    (number.unsigned_abs() <= LARGEST_TERM).then_some(number)
}
