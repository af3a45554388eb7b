//! A mean and a standard deviation in words.

use dashu_ratio::RBig;

use crate::outcome::{Mean, Odds};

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

/// A sentence, unless there is only one number.
pub(super) fn deviation_in_words(odds: &Odds) -> Option<String> {
    let deviation = odds.deviation().filter(|&it| it > 0.0)?;
    let is_exact =
        matches!(odds.mean, Some(Mean::Exact(_))) && rounded(deviation).parse() == Ok(deviation);
    let about = if is_exact { "" } else { "about " };
    Some(format!("The standard deviation is {about}{}.", rounded(deviation)))
}

/// To four places at most.
pub(super) fn rounded(number: f64) -> String {
    format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
