//! What `check --stats` tells.

use std::time::Duration;

use itertools::Itertools;

use super::text::grouped;
use crate::outcome::Proof;

/// One figure a line, after an empty one.
pub(crate) fn stats(Proof { stats, .. }: &Proof, elapsed: Duration) -> String {
    let reductions = stats.reductions.names().join(", ");
    let rows = [
        ("engine", stats.engine.names().next().unwrap_or("none".to_owned())),
        ("reductions", if reductions.is_empty() { "none".to_owned() } else { reductions }),
        ("states", grouped(stats.states)),
        ("ways", grouped(stats.ways)),
        ("restarts", grouped(stats.restarts)),
        ("samples", grouped(stats.samples)),
        ("time", format!("{:.3} s", elapsed.as_secs_f64())),
    ];
    let engines = stats.by_engine().map(|(name, own)| {
        let reason =
            own.reason.map(|reason| format!(", and stopped: {reason}")).unwrap_or_default();
        format!("{name:<12}{} steps{reason}\n", grouped(own.steps))
    });
    let rows = rows.map(|(name, figure)| format!("{name:<12}{figure}\n"));
    format!("\n{}\n{}", rows.concat(), engines.format(""))
}
