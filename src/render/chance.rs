//! A chance as a fraction, a percentage, a bar, and for a sample an interval.

use dashu_ratio::RBig;

use crate::outcome::Chance;

/// "7.69%". Only the impossible is 0% and only the certain is 100%.
pub(crate) fn percentage(chance: &Chance) -> String {
    let ratio = chance.ratio();
    let hundredths = u32::try_from((&ratio * RBig::from(10_000)).round()).unwrap_or(0);
    match hundredths {
        _ if ratio.is_zero() => "0%".to_owned(),
        _ if ratio.is_one() => "100%".to_owned(),
        0 => "<0.01%".to_owned(),
        10_000 => ">99.99%".to_owned(),
        _ => format!("{}.{:02}%", hundredths / 100, hundredths % 100),
    }
}

/// A bar that is `full` columns long for a share of 1, and empty only for none.
pub(super) fn bar(share: f64, full: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((share * (8 * full) as f64) as usize).max(usize::from(share > 0.0));
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

/// Of a sample, its interval: "7.21% to 8.18%".
pub(super) fn range(chance: &Chance) -> Option<String> {
    let [low, high] = chance.interval()?.map(|end| end * 10_000.0);
    Some(format!("{:.2}% to {:.2}%", low.floor() / 100.0, high.ceil() / 100.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_makes_a_certainty() {
        let shown = [(0, 5), (1, 30_000), (1, 13), (1, 20_000), (29_999, 30_000), (5, 5)]
            .map(|(ways, of)| percentage(&Chance::Exact(RBig::from(ways) / RBig::from(of))));
        assert_eq!(shown, ["0%", "<0.01%", "7.69%", "0.01%", ">99.99%", "100%"]);
    }
}
