//! Checking one script with many tunings, and auditing each result.

use std::panic::{self, AssertUnwindSafe};

use itertools::Itertools;

use super::audit::{Agreement, Checked, audit, audit_partial, require};
use super::claims::ClaimTruths;
use super::generator::Generator;
use super::loading::{ample_budget, try_to_load};
use super::oracle::{self, Allowance, Truth};
use super::rules::audit_search;
use super::solutions::audit_solutions;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::compile::EntryPoint;
use crate::diagnostic::{Code, FileId};
use crate::outcome::{Proof, Verdict};
use crate::prove::{self, Options};
use crate::script::Script;

/// A tuning, and the names of the numbers in which it differs from the usual one.
#[derive(Clone)]
pub(super) struct Trial {
    tuning: Tuning,
    varied: Vec<&'static str>,
}

impl Trial {
    pub(super) fn new(mechanisms: Mechanisms, mut is_varied: impl FnMut() -> bool) -> Self {
        let mut varied = Vec::new();
        let tuning = Tuning::varied(|name| is_varied().then(|| varied.push(name)).is_some());
        // The bounded work after a verdict is cut short, since here it can't be in vain for long.
        Self {
            tuning: Tuning { mechanisms, without_exact: 20_000, confirming: 20_000, ..tuning },
            varied,
        }
    }

    /// The usual check comes first. Then come each engine alone, one reduction alone, all
    /// reductions but one, and any set of them.
    pub(super) fn some(generator: &mut Generator) -> Vec<Self> {
        let reductions = Mechanisms::REDUCTIONS.iter().collect_vec();
        let [one, other] = [(); 2].map(|()| reductions[generator.below(reductions.len())]);
        let any: Mechanisms = Mechanisms::all().iter().filter(|_| generator.below(4) > 0).collect();
        let engines = Mechanisms::ENGINES.map(|engine| engine | Mechanisms::REDUCTIONS);
        let sets = [one | Mechanisms::EXACT, Mechanisms::all() - other, any, Mechanisms::all()];
        let trials =
            engines.into_iter().chain(sets).map(|it| Self::new(it, || generator.below(2) == 0));
        [Self::new(Mechanisms::all(), || false)].into_iter().chain(trials).collect()
    }

    /// The same for every reduction, with no number varied and with all of them.
    pub(super) fn all() -> Vec<Self> {
        let each = Mechanisms::REDUCTIONS
            .iter()
            .flat_map(|it| [it | Mechanisms::EXACT, Mechanisms::all() - it]);
        let engines = Mechanisms::ENGINES.map(|engine| engine | Mechanisms::REDUCTIONS);
        let sets = [Mechanisms::all()].into_iter().chain(engines).chain(each);
        sets.flat_map(|set| [false, true].map(|varied| Self::new(set, || varied))).collect()
    }

    pub(super) fn check(&self, script: &Script) -> Proof {
        let options = Options { solutions: Some(1000), tuning: self.tuning, ..Options::default() };
        prove::check(script, options, &ample_budget())
    }
}

/// Gives the proof of each trial.
pub(super) fn judge(
    script: &Script,
    truths: &[Truth],
    trials: &[Trial],
) -> Result<Vec<Proof>, String> {
    let outline = script.outline(EntryPoint::MAIN);
    let is_a_game = outline.first_decide.is_some() || outline.best.is_some();
    let plain = (truths[0].found.is_empty() && !is_a_game)
        .then(|| (ClaimTruths::of(script), with_patter(script, &truths[0])));
    let audited = |trial: &Trial| {
        let proof = trial.check(script);
        // The exact search decides whatever can be listed. The other engines need not.
        let checked = Checked { script, tuning: &trial.tuning, proof: &proof };
        let must_decide = trial.tuning.allows(Mechanisms::EXACT);
        let agreement = match &plain {
            Some((claims, patter)) => {
                let truth = patter.as_ref().unwrap_or(&truths[0]);
                match must_decide {
                    true => audit(checked, truth).and(claims.audit_whole(&proof)),
                    false if proof.coverage.patter_was_sampled => {
                        audit_partial(checked, &truths[0])
                    }
                    false => audit_partial(checked, truth).and(claims.audit(&proof)),
                }
            }
            None if !must_decide && proof.verdict == Verdict::Undecided => Ok(()),
            None if is_a_game => audit_search(checked, truths),
            None => audit_solutions(checked, truths),
        };
        told(&proof, is_no_bug(&proof).and(agreement)).map(|()| proof)
    };
    let described = |trial: &Trial| {
        let result = panic::catch_unwind(AssertUnwindSafe(|| audited(trial)));
        result.unwrap_or_else(|_| Err("it panics".to_owned())).map_err(|fault| {
            let off = trial.tuning.mechanisms.complement().names().join(" ");
            format!("{fault}\nwithout: {off}\nvaried: {}", trial.varied.join(" "))
        })
    };
    trials.iter().map(described).collect()
}

/// The truth about a sound routine whose patter can fail. `show` is made into a statement that a
/// listing does not pass over.
fn with_patter(script: &Script, truth: &Truth) -> Option<Truth> {
    let text = script.sources()[FileId::SCRIPT].text();
    let evaluated = text.lines().map(|line| line.replace("show ", "let shown = ")).join("\n");
    let script = (truth.holds() && evaluated != text).then(|| try_to_load(&evaluated).ok())??;
    oracle::truths(&script, Allowance(100_000))?.pop().filter(|truth| truth.failure.is_some())
}

fn is_no_bug(proof: &Proof) -> Agreement {
    let mut codes = proof.diagnostics.iter().map(|it| it.code);
    require!(!codes.contains(&Code::Internal), "it contradicts itself");
    Ok(())
}

fn told(proof: &Proof, agreement: Agreement) -> Agreement {
    let said = proof.diagnostics.first().map_or("", |diagnostic| &diagnostic.message);
    let engine = proof.stats.engine.names().join(" ");
    agreement.map_err(|fault| format!("{fault} ({} by {engine}: {said})", proof.verdict.name()))
}
