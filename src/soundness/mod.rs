//! Proofs held against plain enumeration, on small random scripts.
//!
//! `PATTER_SOUNDNESS=COUNT` or `COUNT@FIRST_SEED` sets how many are tried.

mod audit;
mod chances;
mod claims;
mod diagram;
mod engines;
mod generator;
mod judge;
mod listing;
mod loading;
mod merging;
mod optimising;
mod oracle;
mod properties;
mod regressions;
mod rewording;
mod rules;
mod solutions;
mod waiting;
