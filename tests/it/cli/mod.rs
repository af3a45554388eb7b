//! The commands, as people and programs use them.

mod calls;
mod check;
mod run;
#[cfg(unix)]
mod terminal;
mod test;

/// Goes on until it is stopped, and needs ever more memory to check.
const ENDLESS: &str = "let n = 0; repeat any { choose k in 1..1000; n = n * 7 mod 1000000007 + k }; assert n >= 0";
