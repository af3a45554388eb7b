//! From counts to chances, with the performance as the unit.
//!
//! An `odds` in a loop is passed many times in one performance, and those passes hang together:
//! after `deck 2; shuffle`, a hundred looks at the top card are one toss of a coin. So an estimate
//! carries its *effective sample size*, the number of independent trials that it is worth.

use std::ops::AddAssign;

use dashu_ratio::RBig;

use crate::compile::ClaimKind;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::outcome::{Chance, Odds};
use crate::prove::claims::Interval;
use crate::prove::query::Query;
use crate::syntax::tree::OddsClaim;

/// Sums over performances, each of which had some hits among its passes of an `odds`.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    hits: u64,
    hits_squared: u128,
    hits_by_passes: u128,
}

impl Moments {
    pub(super) fn of_one(hits: u64, passes: u64) -> Self {
        let wide = u128::from(hits);
        Self { hits, hits_squared: wide * wide, hits_by_passes: wide * u128::from(passes) }
    }

    pub(super) fn has_hits(self) -> bool {
        self.hits > 0
    }

    /// Whether some performance had more hits than one.
    pub(super) fn has_several_in_one(self) -> bool {
        self.hits_squared > u128::from(self.hits)
    }

    /// `passes` are the moments of an outcome that every pass hits.
    pub(super) fn chance(self, passes: Self) -> Chance {
        let (all, squares) = (passes.hits as f64, passes.hits_squared as f64);
        let share = self.hits as f64 / all;
        // Kish's size takes the passes of a performance to agree. The variance of the ratio gives
        // a smaller one where the longer performances are also the ones that hit.
        let spread = self.hits_squared as f64 - 2.0 * share * self.hits_by_passes as f64
            + share * share * squares;
        let by_variance = if spread > 0.0 { share * (1.0 - share) / spread } else { f64::MAX };
        let is_mixed = 0 < self.hits && self.hits < passes.hits;
        let trials =
            all * all * if is_mixed { by_variance.min(1.0 / squares) } else { 1.0 / squares };
        Chance::Sampled {
            hits: self.hits,
            passes: passes.hits,
            trials: trials.round().max(1.0) as u64,
        }
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.hits_squared += other.hits_squared;
        self.hits_by_passes += other.hits_by_passes;
    }
}

/// A warning for each claim of `odds` that its estimate plainly contradicts. There is one estimate
/// for each `odds` of the query, in their order.
pub(in crate::prove) fn doubts(query: Query, estimates: &[Odds]) -> Vec<Diagnostic> {
    let claims = query.outline.claims.keys().filter_map(|&claim| match query.kind_of(claim) {
        // One rare and huge value can move a mean, so no sample rules one out.
        kind @ ClaimKind::Odds { claim, .. } => Some(claim.as_ref().filter(|_| !kind.is_average())),
        _ => None,
    });
    let doubt = |(claim, odds): (Option<&OddsClaim>, &Odds)| {
        odds.rows().into_iter().find_map(|(keys, row)| {
            let Chance::Sampled { hits, passes, trials } = row.chance_of_truth()? else {
                return None;
            };
            let is_belied = is_belied(claim?, hits as f64 / passes as f64, trials);
            is_belied.then(|| doubtful(odds.span, keys, hits, passes))
        })
    };
    claims.zip(estimates).filter_map(doubt).collect()
}

/// Whether, by Chernoff's bound, a true claim would give such a sample less than once in 10⁹.
fn is_belied(claim: &OddsClaim, share: f64, trials: u64) -> bool {
    let Interval { least, most, .. } = Interval::of(claim);
    let float = |end: Option<RBig>, open: f64| end.map_or(open, |end| end.to_f64().value());
    let nearest = share.clamp(float(least, 0.0), float(most, 1.0));
    let term = |seen: f64, chance: f64| if seen > 0.0 { seen * (seen / chance).ln() } else { 0.0 };
    trials as f64 * (term(share, nearest) + term(1.0 - share, 1.0 - nearest)) > 1e9f64.ln()
}

fn doubtful(span: Span, keys: Option<String>, hits: u64, passes: u64) -> Diagnostic {
    let percentage = 100.0 * hits as f64 / passes as f64;
    let row = keys.map(|keys| format!("where {keys}, ")).unwrap_or_default();
    Diagnostic::warning(Code::DoubtfulOdds, "the random performances contradict this claim")
        .label(span, format!("{row}it came true {hits} times in {passes}, or {percentage:.2}%"))
        .help("look at the claim and the routine again; only a full check gives the exact chance")
}
