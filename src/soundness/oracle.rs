//! What is true of a script, read off the list of its performances. Nothing comes from `prove`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap};

use dashu_ratio::RBig;
use itertools::Itertools;

use super::chances::{Chances, chances, rows};
use super::listing::{End, Listing, Pass, Unlisted};
use crate::compile::{ClaimId, ClaimKind, EntryPoint};
use crate::machine::{Pick, Plain, Rule};
use crate::outcome::Verdict;
use crate::script::Script;
use crate::syntax::tree::{OddsClaim, Relation};

/// How many more ways may be listed.
#[derive(Clone, Copy)]
pub(super) struct Allowance(pub(super) usize);

impl Allowance {
    pub(super) fn spend(&mut self, ways: usize) -> Option<()> {
        self.0.checked_sub(ways).map(|left| self.0 = left)
    }
}

/// The number of options and then the options, which is how counterexamples are ordered.
pub(super) type OptionOrder = (usize, Vec<u64>);

/// The truth for one answer to each `find`, and one rule.
pub(super) struct Truth {
    /// The text of each answer.
    pub(super) found: Vec<String>,
    pub(super) rule: Rule,
    pub(super) listing: Listing,
    /// The first options that can go wrong, and each verdict and line that some mix then leads to.
    pub(super) failure: Option<(OptionOrder, Vec<(Verdict, usize)>)>,
    /// The forks after which no performance ends.
    pub(super) doomed: Vec<usize>,
    pub(super) chances: Chances,
    pub(super) witnesses: BTreeMap<ClaimId, OptionOrder>,
    /// The targets, each followed by its clues.
    pub(super) clues: BTreeMap<ClaimId, BTreeSet<Vec<Plain>>>,
    pub(super) false_claims: Vec<ClaimId>,
}

/// One truth for each candidate, in the order of the options, unless there are too many ways.
pub(super) fn truths(script: &Script, mut allowance: Allowance) -> Option<Vec<Truth>> {
    let (mut truths, mut plans) =
        (Vec::new(), vec![(Vec::<Pick>::new(), Rule::default(), Vec::new())]);
    let mut sums = Allowance(allowance.0 * 4);
    while let Some((plan, rule, found)) = plans.pop() {
        allowance.spend(5)?;
        match Listing::of(script, &plan, &rule, &mut allowance) {
            Ok(listing) => truths.push(Truth::of(script, listing, rule, found, &mut sums)?),
            Err(Unlisted::TooLarge) => return None,
            Err(Unlisted::Decides(situation, ways)) => {
                plans.extend((0..ways as usize).rev().map(|position| {
                    let mut rule = rule.clone();
                    rule.rows.insert(situation.clone(), position);
                    (plan.clone(), rule, found.clone())
                }))
            }
            Err(Unlisted::Wants(picks)) => {
                let with = |(pick, text)| {
                    ([&plan[..], &[pick]].concat(), rule.clone(), [&found[..], &[text]].concat())
                };
                plans.extend(picks.into_iter().rev().map(with));
            }
        }
    }
    Some(truths)
}

/// The values that the target of each `deduce` takes.
pub(super) fn targets_by_line(
    script: &Script,
    mut allowance: Allowance,
) -> Option<HashMap<usize, Vec<String>>> {
    let clues = clues(&Listing::of(script, &[], Rule::EMPTY, &mut allowance).ok()?);
    let line = |claim: ClaimId| script.sources().line(script.program().claims[claim as usize].span);
    let targets = |seen: BTreeSet<Vec<Plain>>| {
        seen.iter().map(|values| values[0].to_string()).dedup().collect()
    };
    Some(clues.into_iter().map(|(claim, seen)| (line(claim), targets(seen))).collect())
}

impl Truth {
    fn of(
        script: &Script,
        listing: Listing,
        rule: Rule,
        found: Vec<String>,
        allowance: &mut Allowance,
    ) -> Option<Self> {
        let (mut failures, mut witnesses) = (Vec::new(), BTreeMap::new());
        for (order, passes, end) in ways_in_order(&listing) {
            for pass in passes {
                if let Pass::Reach(claim) = pass {
                    witnesses.entry(*claim).or_insert_with(|| order.clone());
                }
            }
            if let End::Badly(verdict, line) = end {
                failures.push((order, (verdict, line)));
            }
        }
        let first = failures.into_iter().min_set_by(|a, b| a.0.cmp(&b.0));
        let failure = first
            .first()
            .map(|(order, _)| (order.clone(), first.iter().map(|it| it.1).unique().collect()));
        let doomed = doomed(&listing);
        let chances = if failure.is_none() && doomed.is_empty() {
            chances(&listing, allowance)?
        } else {
            Chances::new()
        };
        let clues = clues(&listing);
        let truth = Self {
            found,
            rule,
            listing,
            failure,
            doomed,
            chances,
            witnesses,
            clues,
            false_claims: Vec::new(),
        };
        let claims = script.outline(EntryPoint::MAIN).claims.into_keys();
        let false_claims = claims.filter(|&claim| !truth.bears_out(script, claim)).collect();
        Some(Self { false_claims, ..truth })
    }

    pub(super) fn holds(&self) -> bool {
        self.failure.is_none() && self.doomed.is_empty() && self.false_claims.is_empty()
    }

    pub(super) fn meets_an_error(&self) -> bool {
        self.listing.ways().any(|way| matches!(way.end, End::Badly(Verdict::Error, _)))
    }

    fn bears_out(&self, script: &Script, claim: ClaimId) -> bool {
        match &script.program().claims[claim as usize].kind {
            ClaimKind::Reach => self.witnesses.contains_key(&claim),
            ClaimKind::Deduce { .. } => {
                self.clues.get(&claim).into_iter().flatten().map(|values| &values[1..]).all_unique()
            }
            kind @ ClaimKind::Odds { claim: Some(claimed), keys, .. } => {
                let figure = |row: BTreeMap<&Plain, RBig>| match kind.is_average() {
                    true => mean(&row).unwrap(),
                    false => row.get(&Plain::Bool(true)).cloned().unwrap_or_default(),
                };
                self.chances.get(&claim).is_some_and(|outcomes| {
                    let mut rows = rows(outcomes, keys.len(), keys.len()).into_values();
                    rows.all(|row| is_as_claimed(figure(row), claimed))
                })
            }
            _ => true,
        }
    }
}

/// If the values are numbers.
pub(super) fn mean(row: &BTreeMap<&Plain, RBig>) -> Option<RBig> {
    row.iter()
        .try_fold(RBig::ZERO, |sum, (it, chance)| Some(sum + chance * RBig::from(it.number()?)))
}

fn is_as_claimed(chance: RBig, claim: &OddsClaim) -> bool {
    let (scaled, claimed) = (chance * &claim.denominator, RBig::from(claim.numerator.clone()));
    match claim.relation {
        Relation::Is => scaled == claimed,
        Relation::AtLeast => scaled >= claimed,
        Relation::AtMost => scaled <= claimed,
        Relation::About => RBig::from((scaled + RBig::ONE / RBig::from(2)).floor()) == claimed,
    }
}

/// Every way, with the first options that take it, in their order: Dijkstra's method.
fn ways_in_order(listing: &Listing) -> Vec<(OptionOrder, &[Pass], End)> {
    let (mut ways, mut is_done) = (Vec::new(), vec![false; listing.forks.len()]);
    let mut waiting = BinaryHeap::from([Reverse((OptionOrder::default(), 0))]);
    while let Some(Reverse(((_, options), fork))) = waiting.pop() {
        if std::mem::replace(&mut is_done[fork], true) {
            continue;
        }
        for way in &listing.forks[fork] {
            let options = [&options, way.option.as_slice()].concat();
            let order = (options.len(), options);
            if let End::Fork(next) = way.end {
                waiting.push(Reverse((order.clone(), next)));
            }
            ways.push((order, &way.passes[..], way.end));
        }
    }
    ways.sort_by(|a, b| a.0.cmp(&b.0));
    ways
}

fn doomed(listing: &Listing) -> Vec<usize> {
    let mut can_end = vec![false; listing.forks.len()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (fork, ways) in listing.forks.iter().enumerate().rev() {
            if !can_end[fork]
                && ways.iter().any(|way| !matches!(way.end, End::Fork(next) if !can_end[next]))
            {
                (can_end[fork], has_changed) = (true, true);
            }
        }
    }
    can_end.into_iter().positions(|can_end| !can_end).collect()
}

fn clues(listing: &Listing) -> BTreeMap<ClaimId, BTreeSet<Vec<Plain>>> {
    let mut clues = BTreeMap::<_, BTreeSet<_>>::new();
    for pass in listing.ways().flat_map(|way| &way.passes) {
        if let Pass::Deduce(claim, values) = pass {
            clues.entry(*claim).or_default().insert(values.clone());
        }
    }
    clues
}
