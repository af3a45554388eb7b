//! The library, the examples and the help that are built into the binary.
