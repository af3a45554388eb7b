//! The tests of one script: its body, and each of its `test` blocks.

use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::{ScriptArgs, Settings, TestCall};
use super::load::rejected;
use crate::app::host::{self, Allowance, Disk, Stream};
use crate::base::budget::{Budget, Reason};
use crate::diagnostic::FileId;
use crate::outcome::{Proof, Verdict};
use crate::prove;
use crate::render::{self, TestResult};
use crate::script::{self, EntryPoint, Rejected, Script, TestBlock};
use crate::syntax::fold_name;

#[derive(Debug, Default)]
pub(super) struct ScriptTests {
    pub(super) results: Vec<TestResult>,
    /// As text, and apart from those among a failure's details.
    pub(super) warnings: String,
    pub(super) unused_settings: Vec<String>,
    pub(super) ran_out_of_memory: bool,
    /// Whether Ctrl-C kept some test from starting.
    pub(super) cut_short: bool,
}

impl ScriptTests {
    pub(super) fn of(path: &Path, call: &TestCall, disk: &Disk) -> Self {
        let mut tested = Self { cut_short: host::was_interrupted(), ..Self::default() };
        if tested.cut_short {
            return tested;
        }
        let source = host::read_script(path);
        // A script that can't hold a wanted test isn't loaded, so that its mistakes don't fail the
        // others.
        if source.as_ref().is_ok_and(|source| {
            !call.wants(&source.name) && !call.wants(&source.text().replace('\\', ""))
        }) {
            return tested;
        }
        let loaded = source.map_err(rejected).and_then(|source| {
            tested.supervised(call, |budget| {
                script::load(source, &call.settings.values, disk, budget)
            })
        });
        match loaded {
            Ok(script) => tested.test_all(&script, path, call),
            Err(Rejected { verdict, sources, diagnostics }) => tested.results.push(TestResult {
                message: diagnostics.first().map(|error| error.message.clone()).unwrap_or_default(),
                details: render::diagnostics(&diagnostics, &sources, Stream::Out.style()),
                ..TestResult::new(path.to_string_lossy().into_owned(), verdict)
            }),
        }
        tested
    }

    fn supervised<T>(&mut self, call: &TestCall, work: impl FnOnce(&Budget) -> T) -> T {
        host::supervise(call.limits.or(Allowance::CHECK), None, |budget| {
            let result = work(budget);
            self.ran_out_of_memory |= matches!(
                budget.exhausted(),
                Some(Reason::OutOfMemory { .. } | Reason::NearTheCap { .. })
            );
            result
        })
    }

    fn test_all(&mut self, script: &Script, path: &Path, call: &TestCall) {
        self.unused_settings = script.unused_settings().to_vec();
        let wanted = |block: &Option<&TestBlock>| {
            call.wants(&path.to_string_lossy())
                || block.is_some_and(|block| call.wants(&block.name))
        };
        let mut warnings = Vec::new();
        for block in std::iter::once(None).chain(script.tests().iter().map(Some)).filter(wanted) {
            if host::was_interrupted() {
                self.cut_short = true;
                break;
            }
            let options = prove::Options {
                entry: block.map_or(EntryPoint::MAIN, |block| block.entry),
                solutions: None,
            };
            let start = Instant::now();
            let proof = self.supervised(call, |budget| prove::check(script, options, budget));
            let test = block.map(|block| block.name.clone());
            let routine = ScriptArgs {
                script: Some(path.to_owned()),
                text: None,
                settings: used(call, script),
                test,
            };
            let result = result(&proof, script, block, &routine, start.elapsed());
            if result.passed() {
                warnings.extend(
                    proof.diagnostics.into_iter().filter(|diagnostic| !diagnostic.is_error()),
                );
            }
            self.results.push(result);
        }
        if !self.results.is_empty() {
            let warnings = script.warnings().iter().chain(&warnings);
            self.warnings = render::diagnostics(warnings, script.sources(), Stream::Err.style());
        }
    }
}

impl TestCall {
    fn wants(&self, text: &str) -> bool {
        self.filter
            .as_ref()
            .is_none_or(|filter| text.to_lowercase().contains(&filter.to_lowercase()))
    }
}

/// The settings that a replay of this script would accept.
fn used(call: &TestCall, script: &Script) -> Settings {
    let mut settings = call.settings.clone();
    settings.values.retain(|(name, _)| !script.unused_settings().contains(&fold_name(name)));
    settings
}

fn result(
    proof: &Proof,
    script: &Script,
    block: Option<&TestBlock>,
    routine: &ScriptArgs,
    time: Duration,
) -> TestResult {
    let (sources, style) = (script.sources(), Stream::Out.style());
    let mut result = TestResult {
        line: block.map_or(1, |block| sources.line(block.span)),
        name: routine.test.clone(),
        fails: block.is_some_and(|block| block.fails),
        time,
        ..TestResult::new(sources[FileId::SCRIPT].name.clone(), proof.verdict)
    };
    if result.passed() {
        return result;
    }
    if proof.verdict == Verdict::Proved {
        result.message = "This test is marked `fails`, but nothing in it goes wrong.".to_owned();
        result.details = format!("{}\n", result.message);
    } else if let Some(error) = proof.diagnostics.first() {
        result.message = error.message.clone();
    }
    result.details += &render::diagnostics(&proof.diagnostics, sources, style);
    result.details += &render::proof(proof, sources, style);
    result.details +=
        &render::replays(proof, sources, |token| routine.replay_command(token), style);
    result
}
