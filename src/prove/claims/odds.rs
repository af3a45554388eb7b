//! The answer to each `odds`, and whether what it claims is so.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::RBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::answers::{Weights, answer};
use super::tails::Tail;
use super::weights;
use crate::compile::ClaimId;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::Plain;
use crate::outcome::{Chance, Mean, Odds, Pooling};
use crate::prove::explore::{Exploration, Milestone, NodeId};
use crate::prove::query::{Attempt, Query};
use crate::syntax::tree::{OddsClaim, Relation};

/// How often a performance is expected to pass each `odds` with each value.
pub(in crate::prove) type Passes = BTreeMap<ClaimId, BTreeMap<Plain, RBig>>;

pub(super) fn passes(exploration: &Exploration) -> Attempt<Passes> {
    let outcome = |(milestone, &node): (&Milestone, &NodeId)| match milestone {
        Milestone::Odds(claim, value) => Some(((*claim, value.clone()), node)),
        _ => None,
    };
    let (outcomes, nodes): (Vec<_>, Vec<NodeId>) =
        exploration.graph.milestones.iter().filter_map(outcome).unzip();
    let mut passes = Passes::new();
    if !nodes.is_empty() {
        let weights = weights::passes(exploration.graph, &nodes, exploration.fuel)?;
        for ((claim, value), weight) in outcomes.into_iter().zip(weights) {
            passes.entry(claim).or_default().insert(value, weight);
        }
    }
    Ok(passes)
}

/// `tails` has the passes with values that `passes` leaves out, by the keys of their rows.
pub(super) fn exact_answer(
    query: Query,
    claim: ClaimId,
    passes: &Passes,
    tails: &BTreeMap<Vec<Plain>, Tail>,
) -> Attempt<Odds> {
    let keys = query.kind_of(claim).keys().len();
    let (mut weights, mut totals) = (Weights::<RBig>::new(), FxHashMap::<_, RBig>::default());
    for (outcome, passes) in passes.get(&claim).into_iter().flatten() {
        let (keys, value) = outcome.split_keys(keys);
        for row in [keys, &[]].into_iter().dedup() {
            *weights.entry(row).or_default().entry(value).or_default() += passes;
            *totals.entry(row).or_default() += passes;
        }
    }
    for (row, tail) in tails {
        weights.entry(row).or_default();
        *totals.entry(row).or_default() += &tail.moments[0];
    }
    let rows = weights.keys().copied().collect_vec();
    let pools = keys == 0 && totals.get(&[][..]).is_some_and(|total| *total > RBig::ONE);
    let mut odds =
        answer(query, claim, weights, |row, passes| Chance::Exact(passes / &totals[row]));
    for (index, row) in rows.into_iter().enumerate() {
        let own = match &mut odds.table {
            Some(table) if index > 0 => &mut table.rows[index - 1].odds,
            _ => &mut odds,
        };
        tails.get(row).map_or(Ok(()), |tail| tail.complete(own, &totals[row]))?;
    }
    Ok(Odds { pooling: pools.then(|| pooling(query, claim)), ..odds })
}

/// Whether a performance might pass a claim more than once.
pub(in crate::prove) fn may_recur(query: Query, claim: ClaimId) -> bool {
    let (program, (pc, _)) = (query.program(), query.outline.claims[&claim]);
    program.site(pc).routine != query.entry.0 || program.loops_around(pc).next().is_some()
}

pub(in crate::prove) fn pooling(query: Query, claim: ClaimId) -> Pooling {
    let statement = query.program().claims[claim as usize].span;
    let end = query.odds_claim(claim).map_or(statement.bytes().end, |it| it.span.bytes().start);
    let question = Span::new(statement.file, statement.bytes().start..end);
    let loops = query.program().loops_around(query.outline.claims[&claim].0);
    Pooling { question, loops: loops.map(|it| it.span).collect() }
}

/// The error, if the claim is false of some row.
pub(super) fn judge(claim: &OddsClaim, answer: &Odds) -> Option<Diagnostic> {
    let figure = |odds: &Odds| match &odds.mean {
        Some(Mean::Exact(mean)) => mean.clone(),
        _ => odds.chance_of_truth().map(|it| it.ratio()).unwrap_or_default(),
    };
    let allowed = Interval::of(claim);
    let rows = answer.rows().into_iter().map(|(keys, odds)| (keys, figure(odds))).collect_vec();
    let (keys, wrong) = rows.iter().find(|(_, figure)| !allowed.contains(figure))?;
    let (noun, scale, unit) =
        if answer.is_average { ("average", 1u8, "") } else { ("chance", 100, "%") };
    let rounded = format!("{:.4}", (wrong * RBig::from(scale)).to_f64().value());
    let about = format!("about {}{unit}", rounded.trim_end_matches('0').trim_end_matches('.'));
    let is_whole = answer.is_average && wrong.is_int();
    let mended = match rows.iter().map(|(_, figure)| figure).minmax().into_option()? {
        (least, most) if least != most => format!("`at least {least}` or `at most {most}`"),
        _ if is_whole => format!("`is {wrong}`"),
        _ => format!("`is {wrong}` or `{about}`"),
    };
    let about = if is_whole { String::new() } else { format!(", or {about}") };
    let row = keys.as_ref().map(|keys| format!("where {keys}, ")).unwrap_or_default();
    let label =
        if keys.is_some() { "this claims another of each row" } else { "this claims another" };
    let error = Diagnostic::error(Code::WrongOdds, format!("{row}the {noun} is {wrong}{about}"));
    Some(error.label(answer.span, label).help(format!("if the routine is right, claim {mended}")))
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
