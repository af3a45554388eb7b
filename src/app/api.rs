//! The Rust API. Whatever is public here must work for good, so there is little of it.

use std::fmt;
use std::time::Duration;

use super::allowance::Allowance;
use super::platform;
use crate::base::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Role, Source, Sources};
use crate::outcome::{Happening, Proof, Verdict};
use crate::perform::{Audience, Random};
use crate::prove;
use crate::render::{self, Style};
use crate::script::{self, EntryPoint, Rejected};

const STYLE: Style = Style { colour: false, width: 80 };

/// A routine that is ready to be performed or proved.
#[derive(Debug)]
pub struct Script(script::Script);

/// How much a piece of work may take before its verdict is [`Verdict::Undecided`].
///
/// The default is that of `patter check`: 60 seconds and 2048 MiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// On the clock.
    pub time: Option<Duration>,
    /// The resident memory of the whole process, in MiB.
    pub memory: Option<u64>,
}

/// What came of compiling, performing or proving. Its [`Display`](fmt::Display) is for people, and
/// may change.
#[derive(Clone, Debug)]
pub struct Report {
    verdict: Verdict,
    text: String,
    json: String,
}

/// Reads a routine. Files that it names are looked for in the current folder.
///
/// # Errors
///
/// The mistakes in the text, or in a file that it names.
pub fn compile(text: &str, limits: Limits) -> Result<Script, Report> {
    let source = Source::new("script", Role::Script, text);
    let loaded = limits.apply(|budget| script::load(source, &[], &platform::files(), budget))?;
    loaded.map(Script).map_err(|Rejected { verdict, sources, diagnostics }| {
        Report::of_proof(&Proof { diagnostics, ..Proof::new(verdict) }, &sources)
    })
}

impl Script {
    /// Gives one performance, as `patter run --seed` does.
    pub fn run(&self, seed: u64, limits: Limits) -> Report {
        let (script, sources, mut said) = (&self.0, self.0.sources(), Transcript::default());
        let outcome = limits.apply(|budget| {
            prove::run(
                script,
                EntryPoint::MAIN.into(),
                &mut Random::seeded(seed),
                &mut said,
                budget,
            )
        });
        outcome.map_or_else(std::convert::identity, |mut performance| {
            performance.diagnostics.extend_from_slice(script.warnings());
            let patter = said.0.iter().map(|line| format!("{}\n", render::printable(line)));
            Report {
                verdict: performance.verdict,
                text: patter
                    .chain([render::diagnostics(&performance.diagnostics, sources, STYLE)])
                    .collect(),
                json: render::json::performance(&performance, &said.0, Some(seed), sources),
            }
        })
    }

    /// Covers every performance, as `patter check` does.
    pub fn check(&self, limits: Limits) -> Report {
        let outcome = limits.apply(|budget| {
            let proof = prove::check(&self.0, prove::Options::default(), budget);
            self.0.with_staging(EntryPoint::MAIN, proof)
        });
        outcome.map_or_else(std::convert::identity, |mut proof| {
            proof.diagnostics.extend_from_slice(self.0.warnings());
            Report::of_proof(&proof, self.0.sources())
        })
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Allowance::CHECK.time, memory: Allowance::CHECK.mebibytes }
    }
}

impl Limits {
    fn apply<T: Send>(self, work: impl FnOnce(&Budget) -> T + Send) -> Result<T, Report> {
        let allowance = Allowance { time: self.time, mebibytes: self.memory };
        platform::limited(allowance, work).map_err(|reason| {
            let error = Diagnostic::error(Code::Undecided, reason);
            Report::of_proof(
                &Proof { diagnostics: vec![error], ..Proof::new(Verdict::Undecided) },
                &Sources::default(),
            )
        })
    }
}

impl Report {
    /// How it ended.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Everything else, as the object that the command prints with `--json`.
    pub fn json(&self) -> &str {
        &self.json
    }

    fn of_proof(proof: &Proof, sources: &Sources) -> Self {
        Self {
            verdict: proof.verdict,
            text: render::diagnostics(&proof.diagnostics, sources, STYLE)
                + &render::proof(proof, sources, STYLE),
            json: render::json::proof(proof, sources),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Report {}

/// Keeps the lines that are said.
#[derive(Default)]
struct Transcript(Vec<String>);

impl Audience for Transcript {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, happening: Happening) {
        if let Happening::Said { text, .. } = happening {
            self.0.push(text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_performed_and_proved() {
        let script = compile("cut anywhere; assert size(deck) == 52", Limits::default()).unwrap();
        assert_eq!(script.run(1, Limits::default()).verdict(), Verdict::Passed);
        assert_eq!(script.check(Limits::default()).verdict(), Verdict::Proved);
    }

    #[test]
    fn a_text_may_begin_with_the_mark_that_its_file_had() {
        assert!(compile("\u{feff}cut 1", Limits::default()).is_ok());
    }

    #[test]
    fn work_without_an_end_is_stopped() {
        let text = "let n = 0; while n >= 0 { n = n + 1 }; say n";
        let script = compile(text, Limits::default()).unwrap();
        let limits = Limits { time: Some(Duration::from_millis(1)), memory: None };
        assert_eq!(script.run(1, limits).verdict(), Verdict::Undecided);
        assert_eq!(script.check(limits).verdict(), Verdict::Undecided);
    }
}
