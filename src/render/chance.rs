//! A chance as a fraction, a percentage, a bar, and for a sample an interval.

use dashu_ratio::RBig;

use crate::outcome::Chance;

pub(crate) fn decimal(chance: &Chance) -> f64 {
    chance.ratio().to_f64().value()
}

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

/// A bar that is `full` columns long for a certainty, and never empty.
pub(super) fn bar(chance: &Chance, full: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((decimal(chance) * (8 * full) as f64) as usize).max(1);
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

/// Wilson's score interval at 95%, for passes that are worth so many independent trials.
pub(super) fn interval(hits: u64, passes: u64, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let (all, worth) = (trials as f64, trials as f64 / passes as f64);
    let (yes, no) = (hits as f64 * worth, (passes - hits) as f64 * worth);
    let centre = (yes + Z * Z / 2.0) / (all + Z * Z);
    let reach = Z * (yes * no / all + Z * Z / 4.0).sqrt() / (all + Z * Z);
    [
        if hits == 0 { 0.0 } else { centre - reach },
        if hits == passes { 1.0 } else { centre + reach },
    ]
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

    #[test]
    fn intervals_agree_with_known_values() {
        assert_eq!(interval(500, 1000, 100).map(|end| format!("{end:.4}")), ["0.4038", "0.5962"]);
        assert_eq!(interval(10, 10, 10).map(|end| format!("{end:.4}")), ["0.7225", "1.0000"]);
    }
}
