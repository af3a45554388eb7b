//! What a `find` has found.

use crate::cards::Face;

#[derive(Clone, Debug, Default)]
pub(crate) struct Solutions {
    pub(crate) found: Vec<Solution>,
    /// Whether every candidate was tried, so that there are no others.
    pub(crate) complete: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Solution {
    /// Each `find`'s name, or `stack`, with its value as text. No name stands twice.
    pub(crate) values: Vec<(String, String)>,
    /// One for each `find stack`.
    pub(crate) stacks: Vec<SoughtStack>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SoughtStack {
    /// Its name among the solution's values.
    pub(crate) name: String,
    pub(crate) faces: Vec<Face>,
    /// The places, from 1, whose cards may be exchanged at will.
    pub(crate) free: Vec<usize>,
}
