//! Holding every part of a proof against the truth.

use std::collections::HashMap;

use itertools::Itertools;

use super::chances::rows;
use super::listing::{Pass, Way};
use super::oracle::{Truth, mean};
use crate::base::budget::Budget;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::compile::{ClaimId, ClaimKind, EntryPoint, Outline};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::{Answer, Plain};
use crate::outcome::{
    Chance, Crib, CribAnswer, LookAlikes, Mean, Performance, Proof, Verdict, Witness,
};
use crate::perform::{Nobody, Prompt, Replay, Spectator};
use crate::prove;
use crate::script::Script;

/// What is wrong with a proof.
pub(super) type Agreement = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($complaint:tt)*) => {
        if !$condition {
            return Err(format!($($complaint)*));
        }
    };
}
pub(super) use require;

/// A proof, and what it is of.
#[derive(Clone, Copy)]
pub(super) struct Checked<'a> {
    pub(super) script: &'a Script,
    pub(super) tuning: &'a Tuning,
    pub(super) proof: &'a Proof,
}

struct Audit<'a> {
    tuning: &'a Tuning,
    script: &'a Script,
    outline: Outline,
    proof: &'a Proof,
    truth: &'a Truth,
}

/// Audits the proof of a script without `find`, or of its first solution.
pub(super) fn audit(checked: Checked, truth: &Truth) -> Agreement {
    let audit = Audit::of(checked, truth);
    if truth.failure.is_some() {
        audit.failure()
    } else if !truth.doomed.is_empty() {
        audit.endless_loop()
    } else {
        audit.claims()
    }
}

/// Audits a check without the exact search. It may have no answer, or a failure that is not the
/// first, or doubt that a claim is reached, but it is never wrong.
pub(super) fn audit_partial(checked: Checked, truth: &Truth) -> Agreement {
    let audit = Audit::of(checked, truth);
    match checked.proof.verdict {
        Verdict::Proved => {
            require!(truth.holds(), "it proves what is false");
            audit.answers().and(audit.warnings())
        }
        Verdict::Refuted | Verdict::Error => audit_refutation(checked, truth),
        _ => Ok(()),
    }
}

/// Audits a refutation that needn't be the first in the order of counterexamples.
fn audit_refutation(checked: Checked, truth: &Truth) -> Agreement {
    let audit = Audit::of(checked, truth);
    let proof = checked.proof;
    require!(!truth.holds(), "it refutes what is true");
    require!(proof.verdict != Verdict::Error || truth.meets_an_error(), "there is no error");
    let Some(example) = &proof.counterexample else { return Ok(()) };
    if let (Some(pair), Some(claim)) = (&example.look_alikes, audit.claim_at(example.span)) {
        audit.look_alikes(claim, pair)?;
    }
    let Some(token) = &example.replay else { return Ok(()) };
    let (performance, options, _) = audit.replay(token)?;
    let replayed = (performance.verdict, audit.line_of(&performance.diagnostics));
    let told = (Verdict::Failed, audit.line_of(&proof.diagnostics));
    require!(replayed == told, "the token leads to {replayed:?}");
    let fewest = truth.failure.as_ref().map(|((choices, _), _)| *choices);
    require!(!example.shortest || fewest == Some(options.len()), "it is not the shortest");
    Ok(())
}

impl<'a> Audit<'a> {
    fn of(Checked { script, tuning, proof }: Checked<'a>, truth: &'a Truth) -> Self {
        Self { script, tuning, outline: script.outline(EntryPoint::MAIN), proof, truth }
    }

    fn failure(&self) -> Agreement {
        let Some(((_, first), ends)) = &self.truth.failure else { return Ok(()) };
        let told = (self.proof.verdict, self.line_of(&self.proof.diagnostics));
        require!(
            ends.contains(&told),
            "it tells {told:?}, but the first failure is {ends:?} after {first:?}"
        );
        if self.proof.verdict == Verdict::Error {
            return Ok(());
        }
        let counterexample =
            self.proof.counterexample.as_ref().ok_or("there is no counterexample")?;
        let (performance, options, _) =
            self.replay(counterexample.replay.as_ref().ok_or("there is no token")?)?;
        require!(
            options == *first,
            "the counterexample takes {options:?}, but {first:?} comes first"
        );
        require!(counterexample.shortest, "the counterexample is not known to be the shortest");
        require!(performance.choices == counterexample.choices, "the token makes other choices");
        let replayed = (performance.verdict, self.line_of(&performance.diagnostics));
        require!(replayed == (Verdict::Failed, told.1), "the token leads to {replayed:?}");
        Ok(())
    }

    fn endless_loop(&self) -> Agreement {
        let is_told =
            self.proof.diagnostics.first().is_some_and(|error| error.code == Code::EndlessLoop);
        require!(is_told && self.proof.verdict == Verdict::Refuted, "a loop never ends");
        let line = self.line_of(&self.proof.diagnostics);
        let is_endless =
            self.truth.doomed.iter().any(|&fork| self.truth.listing.loops[fork].contains(&line));
        require!(is_endless, "the loop at line {line} always can end");
        Ok(())
    }

    fn claims(&self) -> Agreement {
        let Self { proof, truth, .. } = self;
        let verdict = if truth.holds() { Verdict::Proved } else { Verdict::Refuted };
        require!(proof.verdict == verdict, "the verdict should be {verdict:?}");
        if let Some(&claim) = truth.false_claims.first() {
            let counterexample =
                proof.counterexample.as_ref().ok_or("there is no counterexample")?;
            require!(
                self.claim_at(counterexample.span) == Some(claim),
                "the first false claim is another"
            );
            if let ClaimKind::Deduce { .. } = self.kind(claim) {
                self.look_alikes(
                    claim,
                    counterexample.look_alikes.as_ref().ok_or("there are no look-alikes")?,
                )?;
            }
        }
        self.answers().and(self.warnings())
    }

    fn answers(&self) -> Agreement {
        let Self { proof, truth, .. } = self;
        let deduced = truth.clues.keys().filter(|claim| !truth.false_claims.contains(claim));
        require!(proof.cribs.len() == deduced.count(), "each true `deduce` should have a crib");
        proof.cribs.iter().try_for_each(|crib| self.crib(crib))?;
        self.odds().and(self.witnesses())
    }

    /// An over-approximation may doubt a claim that is reached.
    fn warnings(&self) -> Agreement {
        let warnings =
            self.proof.diagnostics.iter().filter(|warning| warning.code == Code::NeverReached);
        let warned: HashMap<_, _> = warnings
            .filter_map(|it| Some((self.claim_at(it.span()?)?, it.message.contains("may"))))
            .collect();
        for claim in
            self.outline.claims.keys().filter(|&&claim| self.kind(claim).is_of_one_performance())
        {
            let is_reached = self.truth.listing.claims_reached.contains(claim);
            require!(
                warned.get(claim).map_or(is_reached, |&is_a_doubt| is_a_doubt || !is_reached),
                "a claim gets a warning just if it is never reached"
            );
        }
        Ok(())
    }

    fn odds(&self) -> Agreement {
        let told = self.proof.odds.iter().filter(|odds| !odds.outcomes.is_empty());
        let told = told.map(|odds| (self.claim_at(odds.span), odds)).sorted_by_key(|it| it.0);
        let told = told.collect_vec();
        let reached = self.truth.chances.keys().map(|&claim| Some(claim));
        // Without the exact search, the slice of one false claim may be all that is judged.
        if self.proof.verdict == Verdict::Refuted
            && !self.tuning.allows(Mechanisms::EXACT)
            && told.len() < reached.len()
        {
            return Ok(());
        }
        require!(told.iter().map(|it| it.0).eq(reached), "each `odds` that is reached has odds");
        for ((_, odds), (&claim, outcomes)) in told.iter().zip(&self.truth.chances) {
            let keys = self.kind(claim).keys().len();
            let table = odds.table.iter().flat_map(|table| {
                table.rows.iter().map(|row| (table.values_of(row).join("|"), &row.odds))
            });
            let told = [(String::new(), *odds)].into_iter().chain(table);
            let told = told.map(|(keys, it)| (keys, it.outcomes.clone(), it.mean.clone()));
            let exact = [0, keys].into_iter().dedup().flat_map(|used| rows(outcomes, keys, used));
            let exact = exact.map(|(keys, row)| {
                let chances =
                    row.iter().map(|(it, own)| (it.to_string(), Chance::Exact(own.clone())));
                (keys.iter().join("|"), chances.collect_vec(), mean(&row).map(Mean::Exact))
            });
            let (told, exact) = (told.collect_vec(), exact.collect_vec());
            require!(told == exact, "the odds are {exact:?}, not {told:?}");
        }
        Ok(())
    }

    fn witnesses(&self) -> Agreement {
        require!(
            self.proof.witnesses.len() == self.truth.witnesses.len(),
            "each true `reach` should have a witness"
        );
        for Witness { span, choices, replay, .. } in &self.proof.witnesses {
            let claim = self.claim_at(*span).ok_or("a witness has no claim")?;
            let (performance, options, last) = self.replay(replay)?;
            let first = self.truth.witnesses.get(&claim).map(|(_, options)| options);
            require!(
                first == Some(&options),
                "the witness takes {options:?}, but {first:?} comes first"
            );
            require!(performance.choices == *choices, "the token makes other choices");
            require!(
                last.iter().any(|way| way.passes.contains(&Pass::Reach(claim))),
                "the witness doesn't get there"
            );
        }
        Ok(())
    }

    fn crib(&self, crib: &Crib) -> Agreement {
        let claim = self.claim_at(crib.span).ok_or("a crib has no claim")?;
        let ClaimKind::Deduce { values: spans } = self.kind(claim) else {
            return Err("a crib is astray".into());
        };
        let mut unused = crib.rows.iter().collect_vec();
        for values in self.truth.clues.get(&claim).into_iter().flatten() {
            let clue = |name: &String| {
                let mut clues = spans.iter().zip(values).skip(1);
                clues
                    .find(|(span, _)| self.script.sources().text(**span) == name)
                    .map(|(_, value)| value.to_string())
            };
            let shown: Vec<String> = crib.clues.iter().filter_map(clue).collect();
            let answers =
                crib.rows.iter().filter(|row| row.values == shown).map(|row| match &row.answer {
                    CribAnswer::Value(value) => Some(value.clone()),
                    CribAnswer::Clue(name) => clue(name),
                });
            require!(
                answers.eq([Some(values[0].to_string())]),
                "{crib:?} is wrong about {values:?}"
            );
            unused.retain(|row| row.values != shown);
        }
        require!(unused.is_empty(), "no performance needs {unused:?}");
        Ok(())
    }

    fn look_alikes(
        &self,
        claim: ClaimId,
        LookAlikes { clues, pair, .. }: &LookAlikes,
    ) -> Agreement {
        require!(pair[0].target != pair[1].target, "the look-alikes have one target");
        for look_alike in pair {
            let told = [&look_alike.target].into_iter().chain(clues.iter().map(|(_, value)| value));
            let told = told.cloned();
            let shows_it = |pass: &Pass| {
                matches!(pass, Pass::Deduce(at, values)
                    if *at == claim && values.iter().map(Plain::to_string).eq(told.clone()))
            };
            let (_, _, last) =
                self.replay(look_alike.replay.as_ref().ok_or("there is no token")?)?;
            require!(
                last.iter().flat_map(|way| &way.passes).any(shows_it),
                "{look_alike:?} shows something else"
            );
        }
        Ok(())
    }

    /// What `run` makes of a token, with its options and the ways that follow its last answer.
    fn replay(&self, token: &str) -> Result<(Performance, Vec<u64>, Vec<&Way>), String> {
        let replay = Replay::from_token(token).map_err(|error| error.message)?;
        let mut recorder =
            RecordingSpectator { spectator: replay.then(Silence), answers: Vec::new() };
        let performance = prove::run(
            self.script,
            prove::Options { tuning: *self.tuning, ..Default::default() },
            &mut recorder,
            &mut Nobody,
            &Budget::default(),
        );
        let (options, last) =
            self.truth.listing.follow(&recorder.answers).ok_or("the token is no performance")?;
        Ok((performance, options, last))
    }

    fn kind(&self, claim: ClaimId) -> &ClaimKind {
        &self.script.program().claims[claim as usize].kind
    }

    fn claim_at(&self, span: Span) -> Option<ClaimId> {
        let line = |span| self.script.sources().line(span);
        self.outline
            .claims
            .iter()
            .find(|(_, (_, own))| line(*own) == line(span))
            .map(|(&claim, _)| claim)
    }

    fn line_of(&self, diagnostics: &[Diagnostic]) -> usize {
        diagnostics
            .first()
            .and_then(Diagnostic::span)
            .map_or(0, |span| self.script.sources().line(span))
    }
}

/// Writes down a spectator's answers.
struct RecordingSpectator<S> {
    spectator: S,
    answers: Vec<Answer>,
}

impl<S: Spectator> Spectator for RecordingSpectator<S> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        self.spectator.answer(prompt).inspect(|answer| self.answers.push(answer.clone()))
    }

    fn skips_failing_patter(&self) -> bool {
        self.spectator.skips_failing_patter()
    }
}

struct Silence;

impl Spectator for Silence {
    fn answer(&mut self, _: &Prompt) -> Result<Answer, Diagnostic> {
        Err(Diagnostic::error(Code::Undecided, "the token ends here"))
    }
}
