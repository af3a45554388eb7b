//! Text to a tree with spans.

pub(crate) mod tree;
