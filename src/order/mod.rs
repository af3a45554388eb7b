//! The order of a pack as mathematics.
