//! The sizes past which Patter refuses, so that no input exhausts the stack or the memory.

/// Bytes in a script or a stack file.
pub(crate) const FILE_BYTES: usize = 16 << 20;
/// Blocks, brackets and operators within one another, and lists within lists.
pub(crate) const NESTING: usize = 200;
/// Cards on the table, and numbered piles.
pub(crate) const CARDS: usize = 1_000_000;
/// Entries of a built list, nested ones counted, and characters of a string.
pub(crate) const ENTRIES: usize = 10_000_000;
/// Calls within one another.
pub(crate) const CALLS: usize = 10_000;
/// Statements in a file.
pub(crate) const STATEMENTS: usize = 2_000_000;
/// Words and signs in a statement with its blocks. Pest holds some 130 bytes for each, and this
/// leaves room to list the largest deck, with commas.
pub(crate) const STATEMENT_TOKENS: usize = 2_500_000;
/// Digits in a claimed chance: far more than any needs, and few enough to multiply at once.
pub(crate) const CHANCE_DIGITS: usize = 10_000;
