//! How much time and memory a piece of work may take.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Allowance {
    pub(crate) time: Option<Duration>,
    /// Of the whole process.
    pub(crate) mebibytes: Option<u64>,
}

impl Allowance {
    pub(crate) const SECONDS: u64 = 60;
    pub(crate) const MEBIBYTES: u64 = 2048;

    /// What a check gets unless it is told otherwise.
    pub(crate) const CHECK: Self =
        Self { time: Some(Duration::from_secs(Self::SECONDS)), ..Self::RUN };
    /// One performance may take as long as it likes.
    pub(crate) const RUN: Self = Self { time: None, mebibytes: Some(Self::MEBIBYTES) };
    pub(crate) const UNLIMITED: Self = Self { time: None, mebibytes: None };
}
