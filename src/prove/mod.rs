//! Deciding a routine's claims for every performance.
//!
//! The method is counterexample-guided abstraction refinement (CEGAR) over an explicit-state
//! search. *Explicit-state search:* run the routine to a fork, store its state, take each way from
//! there to the next fork, and so on until no new state appears. *Abstraction:* a stored state
//! leaves out all that the script has not been seen to need, so that many performances share it.
//! *Refinement:* if the script asks for something that was left out, the search begins again and
//! keeps that too. A search that gets to its end has therefore relied on nothing that it forgot.
//!
//! Take `cut anywhere; choose k in 1..2; assert color(deck[k]) == red`. At first no face is kept,
//! so all 51 cuts lead to one state. The `assert` asks for a colour, and the search begins again
//! with colours kept. Now the cuts differ, and one of them leads to a failure.
//!
//! Each part uses only those before it:
//!
//! - `query`, `slices`: what is being checked, and its pieces.
//! - `parallel`, `graphs`, `cnf`: threads, graph algorithms and a SAT solver.
//! - `explore`: the search with its refinement loop, which builds a graph of states.
//! - `claims`: what a graph shows of each claim.
//! - `witness`: from a path in the graph to a performance with real cards.
//! - `sample`: random performances.
//! - `game`: the best rule for `decide`, from a graph in which each decision is a fork.
//! - `stacks`: the stacks that no `assert` rules out, for `find stack`.
//! - `engines`: the ways of deciding a query.
//! - `parts`, `portfolio`: `solve`, in which engines take turns on a query and on its slices.
//! - `verdict`: `solve` for a routine, and then for its patter or its other claims.
//! - `synthesis`: `find` and `decide`, as a search around all that, and the entry points.

mod claims;
mod cnf;
mod engines;
mod explore;
mod game;
mod graphs;
mod parallel;
mod parts;
mod portfolio;
mod query;
mod sample;
mod slices;
mod stacks;
mod synthesis;
mod verdict;
mod witness;

pub(crate) use synthesis::{Options, check, run, sample};
