//! Random performances on the plain machine. They can refute a routine, but never prove it.

mod batches;
mod estimate;
mod record;
mod sampler;

pub(super) use batches::sample;
pub(super) use estimate::doubts;
pub(super) use sampler::{SampleEnd, Sampler};
