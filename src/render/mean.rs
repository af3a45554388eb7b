//! A mean, in words and as JSON.

use dashu_ratio::RBig;
use serde_json::{Value, json};

use crate::outcome::Mean;

/// "53/5 = 10.6", "26/3, or about 8.6667", "about 10.5931 (95% interval: 10.54 to 10.65)".
pub(super) fn mean_in_words(mean: &Mean) -> String {
    const LONGEST_FRACTION: usize = 32;
    match mean {
        Mean::Exact(whole) if whole.is_int() => whole.to_string(),
        Mean::Exact(fraction) => {
            let (exactly, decimal) = (fraction.to_string(), rounded(fraction.to_f64().value()));
            match (fraction * RBig::from(10_000)).is_int() {
                true => format!("{exactly} = {decimal}"),
                false if exactly.len() <= LONGEST_FRACTION => {
                    format!("{exactly}, or about {decimal}")
                }
                false => format!("about {decimal}, or exactly {exactly}"),
            }
        }
        &Mean::Sampled(mean, [low, high]) => {
            format!("about {} (95% interval: {} to {})", rounded(mean), rounded(low), rounded(high))
        }
    }
}

/// To four places at most.
fn rounded(number: f64) -> String {
    format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// An entry of `averages`. The mean is null if no performance gets to its line.
pub(super) fn mean_as_json(line: usize, mean: Option<&Mean>) -> Value {
    match mean {
        None => json!({ "line": line, "mean": null }),
        Some(Mean::Exact(mean)) => json!({ "line": line, "mean": mean.to_string() }),
        Some(Mean::Sampled(mean, interval)) => json!({
            "line": line,
            "mean": mean.to_string(),
            "interval": interval.map(|end| end.to_string()),
        }),
    }
}
