//! The answer to each `odds`, and whether what it claims is so.

use std::ops::AddAssign;

use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::weights;
use crate::compile::ClaimId;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::Plain;
use crate::prove::explore::{Exploration, Milestone, NodeId};
use crate::prove::query::Attempt;
use crate::syntax::tree::{OddsClaim, Relation};

/// Each possible value with its chance, in the values' order.
pub(in crate::prove) type Distribution = Vec<(Plain, RBig)>;

pub(super) fn distributions(
    exploration: &Exploration,
) -> Attempt<FxHashMap<ClaimId, Distribution>> {
    let outcome = |(milestone, &node): (&Milestone, &NodeId)| match milestone {
        Milestone::Odds(claim, value) => Some(((*claim, value.clone()), node)),
        Milestone::Reach(_) | Milestone::Failure => None,
    };
    let (outcomes, nodes): (Vec<_>, Vec<NodeId>) =
        exploration.graph.milestones.iter().filter_map(outcome).sorted().unzip();
    if nodes.is_empty() {
        return Ok(FxHashMap::default());
    }
    let passes =
        outcomes.into_iter().zip(weights::passes(exploration.graph, &nodes, exploration.fuel)?);
    let by_claim = passes.map(|((claim, value), passes)| (claim, (value, passes))).into_group_map();
    Ok(by_claim.into_iter().map(|(claim, passes)| (claim, normalised(passes))).collect())
}

/// Turns how often a performance is expected to pass each value into that value's chance.
pub(in crate::prove) fn normalised(
    passes: impl IntoIterator<Item = (Plain, RBig)>,
) -> Distribution {
    let mut distribution = Vec::from_iter(passes);
    let total = distribution.iter().fold(RBig::ZERO, |total, (_, passes)| total + passes);
    distribution.iter_mut().for_each(|(_, passes)| *passes /= &total);
    distribution
}

/// Values that are written alike, as `1` and `"1"` are, make one outcome.
pub(in crate::prove) fn by_text<'a, T: Default + AddAssign>(
    shares: impl Iterator<Item = (&'a Plain, T)>,
) -> IndexMap<String, T> {
    let mut outcomes = IndexMap::<String, T>::new();
    shares.for_each(|(value, share)| *outcomes.entry(value.to_string()).or_default() += share);
    outcomes
}

/// The error, if the claim is false.
pub(super) fn judge(
    claim: &OddsClaim,
    distribution: &Distribution,
    statement: Span,
) -> Option<Diagnostic> {
    let is_true = |(value, _): &&(Plain, RBig)| *value == Plain::Bool(true);
    let chance = distribution.iter().find(is_true).map_or(RBig::ZERO, |(_, chance)| chance.clone());
    (!Interval::of(claim).contains(&chance)).then(|| {
        let percentage = format!("{:.4}", (&chance * RBig::from(100u8)).to_f64().value());
        let percentage = percentage.trim_end_matches('0').trim_end_matches('.');
        Diagnostic::error(
            Code::WrongOdds,
            format!("the chance is {chance}, or about {percentage}%"),
        )
        .label(statement, "this claims another")
        .help(format!("if the routine is right, claim `is {chance}` or `about {percentage}%`"))
    })
}

/// The chances or means that a claim allows.
pub(in crate::prove) struct Interval {
    pub(in crate::prove) least: Option<RBig>,
    pub(in crate::prove) most: Option<RBig>,
    /// `most` itself is left out, since it would be rounded up.
    pub(in crate::prove) is_open: bool,
}

impl Interval {
    pub(in crate::prove) fn of(claim: &OddsClaim) -> Self {
        let claimed = RBig::from_parts(claim.numerator.clone(), claim.denominator.clone());
        let half_a_step = RBig::from_parts(1.into(), &claim.denominator * UBig::from(2u8));
        let (least, most) = match claim.relation {
            Relation::Is => (Some(claimed.clone()), Some(claimed)),
            Relation::AtLeast => (Some(claimed), None),
            Relation::AtMost => (None, Some(claimed)),
            Relation::About => (Some(&claimed - &half_a_step), Some(claimed + half_a_step)),
        };
        Self { least, most, is_open: claim.relation == Relation::About }
    }

    pub(super) fn contains(&self, figure: &RBig) -> bool {
        self.least.as_ref().is_none_or(|least| figure >= least)
            && self
                .most
                .as_ref()
                .is_none_or(|most| figure < most || figure == most && !self.is_open)
    }
}
