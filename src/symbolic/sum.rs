//! Lazy values: what a script has worked out from cards that nobody has looked at yet.
//!
//! A face never changes, so asking later gives the same answer with the same probability.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::attribute::AttributeId;
use crate::cards::table::{CardId, Slot};

/// An attribute of one card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Term {
    /// With the side that the card had when it was read; face down if that doesn't matter.
    pub(crate) slot: Slot,
    pub(crate) attribute: AttributeId,
}

/// A number plus numeric terms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Linear {
    pub(crate) constant: i64,
    pub(crate) terms: Vec<Term>,
    pub(crate) joints: Vec<Joint>,
}

/// A number that depends on a few cards, times a factor. The first term gives lists within lists,
/// and each of the others a position in them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub(crate) factor: i64,
    pub(crate) terms: SmallVec<[Term; 3]>,
}

/// `linear mod modulus`, for a positive modulus. It has no joints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Residue {
    pub(crate) linear: Linear,
    pub(crate) modulus: i64,
}

/// `linear + residue`. That is enough for a running total to stay lazy through
/// `total = (total + value(c)) mod 13`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sum {
    pub(crate) linear: Linear,
    pub(crate) residue: Option<Residue>,
    /// Some card has been counted more than once. In an open-ended loop that could go on for ever.
    pub(crate) has_grown: bool,
}

impl Term {
    pub(crate) fn card(self) -> CardId {
        self.slot.card()
    }
}

impl Sum {
    pub(crate) fn terms(&self) -> impl Iterator<Item = &Term> {
        let joint = self.linear.joints.iter().flat_map(|joint| &joint.terms);
        let residual = self.residue.iter().flat_map(|part| &part.linear.terms);
        self.linear.terms.iter().chain(joint).chain(residual)
    }

    pub(crate) fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        let joint = self.linear.joints.iter_mut().flat_map(|joint| &mut joint.terms);
        let residual = self.residue.iter_mut().flat_map(|part| &mut part.linear.terms);
        self.linear.terms.iter_mut().chain(joint).chain(residual)
    }

    /// Its value, if it has no lazy part.
    pub(crate) fn constant(&self) -> Option<i64> {
        self.terms().next().is_none().then_some(self.linear.constant)
    }
}

impl From<Linear> for Sum {
    fn from(linear: Linear) -> Self {
        Self { linear, ..Self::default() }
    }
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        Linear { constant, ..Linear::default() }.into()
    }
}
