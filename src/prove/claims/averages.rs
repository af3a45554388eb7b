//! Means, worked out from the chance of each number, and whether what an `average` claims is so.

use dashu_ratio::RBig;

use super::odds::Interval;
use crate::compile::ClaimKind;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::Plain;
use crate::outcome::{Chance, Mean, Odds};
use crate::syntax::tree::OddsClaim;

/// The answer to an `odds` or an `average`. `values` are what its outcomes stand for, in order.
pub(in crate::prove) fn answer<'a>(
    kind: &ClaimKind,
    span: Span,
    values: impl Iterator<Item = &'a Plain>,
    outcomes: Vec<(String, Chance)>,
) -> Odds {
    let numbers: Option<Vec<i64>> = values.map(Plain::number).collect();
    let mean = numbers.and_then(|numbers| mean(&numbers, &outcomes));
    Odds { span, outcomes, rest: None, mean, is_average: kind.is_average() }
}

fn mean(numbers: &[i64], outcomes: &[(String, Chance)]) -> Option<Mean> {
    /// Of the normal distribution, for 95%.
    const Z: f64 = 1.959_963_984_540_054;
    let expected = |of: &dyn Fn(RBig) -> RBig| {
        let weighed = numbers.iter().zip(outcomes);
        weighed.fold(RBig::ZERO, |sum, (&number, (_, it))| sum + of(number.into()) * it.ratio())
    };
    let mean = expected(&|number| number);
    let trials = |(_, chance): &(String, Chance)| match *chance {
        Chance::Exact(_) => None,
        Chance::Sampled { trials, .. } => Some(trials),
    };
    let Some(trials) = outcomes.iter().map(trials).min()? else { return Some(Mean::Exact(mean)) };
    let variance = expected(&|number| (number - &mean).sqr()).to_f64().value();
    let reach = Z * (variance / trials.saturating_sub(1).max(1) as f64).sqrt();
    let mean = mean.to_f64().value();
    Some(Mean::Sampled(mean, [mean - reach, mean + reach]))
}

/// The error, if the claim is false.
pub(super) fn judge(claim: &OddsClaim, answer: &Odds) -> Option<Diagnostic> {
    let Some(Mean::Exact(mean)) = &answer.mean else { return None };
    (!Interval::of(claim).contains(mean)).then(|| {
        let rounded = format!("{:.4}", mean.to_f64().value());
        let rounded = rounded.trim_end_matches('0').trim_end_matches('.');
        let (message, mended) = match mean.is_int() {
            true => (format!("the average is {mean}"), format!("`is {mean}`")),
            false => (
                format!("the average is {mean}, or about {rounded}"),
                format!("`is {mean}` or `about {rounded}`"),
            ),
        };
        Diagnostic::error(Code::WrongOdds, message)
            .label(answer.span, "this claims another")
            .help(format!("if the routine is right, claim {mended}"))
    })
}
