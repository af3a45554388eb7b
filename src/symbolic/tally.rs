//! A count that has grown past what a state keeps of it.

use dashu_base::Gcd;
use serde::{Deserialize, Serialize};

/// A tally's steps and factors are smaller, so it overflows only after about a million million
/// rounds. No proof heeds that.
pub(crate) const LARGEST_STEP: u64 = 1 << 23;

/// The number `representative + k × period`, for some `k` that isn't known.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// Its index among the machine's counters.
    pub(crate) counter: usize,
    pub(crate) representative: i64,
    pub(crate) period: i64,
    /// `k` is not negative.
    pub(crate) is_bounded: bool,
    #[serde(skip)]
    pub(crate) reward: Reward,
    /// The second reward, if this is the sum of two tallies. No state keeps such a sum.
    #[serde(skip)]
    pub(crate) addend: Option<Reward>,
}

/// A tally is `scale` times the one with the index `source` in the last stored state, plus
/// `offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reward {
    pub(crate) source: Option<usize>,
    pub(crate) scale: i64,
    pub(crate) offset: i64,
}

impl Tally {
    /// The least that it can be.
    pub(crate) fn least(&self) -> Option<i64> {
        (self.is_bounded && self.period >= 0).then_some(self.representative)
    }

    /// `scale` times this, plus `offset`. `None` if that is too large to stay a tally.
    pub(crate) fn mapped(mut self, scale: i64, offset: i64) -> Option<Self> {
        let map = |number: i64, offset| number.checked_mul(scale)?.checked_add(offset);
        (self.representative, self.period) =
            (map(self.representative, offset)?, map(self.period, 0)?);
        for (own, offset) in
            [(&mut self.reward, offset)].into_iter().chain(self.addend.as_mut().zip(Some(0)))
        {
            (own.scale, own.offset) = (map(own.scale, 0)?, map(own.offset, offset)?);
            if own.scale.unsigned_abs().max(own.offset.unsigned_abs()) >= LARGEST_STEP {
                return None;
            }
        }
        (self.period.unsigned_abs() < LARGEST_STEP).then_some(self)
    }

    /// `None` if either is a sum already, or this one is a multiple of 0.
    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let is_bounded = self.least().and(other.least()).is_some();
        let period = (self.period != 0)
            .then(|| self.period.unsigned_abs().gcd(other.period.unsigned_abs()))?;
        let (representative, addend) =
            (self.representative.checked_add(other.representative)?, Some(other.reward));
        let sum = Self { representative, period: period as i64, is_bounded, addend, ..self };
        self.addend.or(other.addend).is_none().then_some(sum)
    }

    /// Whether every number that it can be lies on the same side of this one.
    pub(crate) fn is_past(&self, number: i64) -> bool {
        self.is_bounded && self.representative.cmp(&number) as i64 * self.period.signum() > 0
    }
}
