//! The optimising pass changes no sample: the same seed gives the same performances.

use super::audit::require;
use super::generator::Generator;
use super::loading::{limited_budget, try_to_load};
use super::properties::{hold_for_each_seed, mechanisms_used};
use crate::base::tuning::{Mechanisms, Tuning};
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::{Options, sample};

#[test]
fn an_optimised_program_gives_the_same_sample() {
    hold_for_each_seed(Mechanisms::OPTIMISING, |seed| {
        let mut generator = Generator::seeded(seed);
        let (calling, allowance) =
            (generator.lines_of("$many_calls").join("\n"), generator.allowance());
        let mut proofs = Vec::new();
        for text in generator.script(allowance).into_iter().chain([calling]) {
            let script = try_to_load(&text)?;
            let [optimised, plain] = [Tuning::USUAL, Tuning::USUAL.without(Mechanisms::OPTIMISING)]
                .map(|tuning| {
                    let options = Options { tuning, ..Options::default() };
                    sample(&script, options, 20, seed, &limited_budget(5_000_000))
                });
            let told =
                |proof: &Proof| format!("{:?}", Proof { stats: Stats::default(), ..proof.clone() });
            // A loop may go on for ever, and never come to a state twice.
            let is_endless = plain.verdict == Verdict::Undecided;
            require!(is_endless || told(&optimised) == told(&plain), "the samples differ:\n{text}");
            proofs.push(optimised);
        }
        Ok(mechanisms_used(&proofs[proofs.len() - 1..]))
    });
}
