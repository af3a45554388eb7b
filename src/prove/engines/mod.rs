//! The ways of deciding a query.
//!
//! No one method suits every routine, and which will work can't be told beforehand. So several
//! *engines* take turns. To add one, implement [`Engine`], and give it a switch and a share in
//! `base::tuning` and a line in [`start`].
//!
//! Some files serve an engine and are none themselves: `permutations` reads what the choices of a
//! routine do to the cards, `invariants` guesses bags from that, and `bidirectional` searches it.

mod abstractions;
mod bidirectional;
mod both_ends;
mod diagram;
mod engine;
mod exact;
mod invariants;
mod permutations;
mod sampling;

pub(super) use engine::{Engine, Findings, Turn, TurnEnd};

use super::query::{Attempt, Query};
use crate::abstraction::Abstraction;
use crate::base::tuning::{Mechanisms, Share};

/// The exact search begins with what has been `learned`. An engine that doesn't suit gives up here.
pub(super) fn start<'a>(
    engine: Mechanisms,
    query: Query<'a>,
    learned: Option<&Abstraction>,
) -> Attempt<(Box<dyn Engine + 'a>, Share)> {
    let tuning = query.tuning;
    let abstraction = || learned.cloned().unwrap_or_else(|| Abstraction::initial(tuning, &[]));
    Ok(match engine {
        Mechanisms::SAMPLING => (Box::new(sampling::Sampling::new(query)), tuning.sampling),
        Mechanisms::EXACT => (Box::new(exact::Exact::new(query, abstraction())), tuning.exact),
        Mechanisms::BOTH_ENDS => (Box::new(both_ends::BothEnds::new(query)?), tuning.both_ends),
        Mechanisms::ANY_ORDER => (Box::new(abstractions::any_order(query)?), tuning.any_order),
        Mechanisms::LAZY_SIZES => (Box::new(abstractions::lazy_sizes(query)?), tuning.lazy_sizes),
        Mechanisms::TALLIES => (Box::new(abstractions::tallies(query)?), tuning.tallies),
        _ => (Box::new(diagram::DiagramEngine::new(query)?), tuning.diagram),
    })
}
