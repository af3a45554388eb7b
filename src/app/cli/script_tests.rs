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
use crate::render::{self, Details, TestResult};
use crate::script::{Batches, EntryPoint, Environment, Rejected, Script, TestBlock};
use crate::syntax::fold_name;

#[derive(Debug, Default)]
pub(super) struct ScriptTests {
    pub(super) results: Vec<TestResult>,
    /// As text, and apart from those among a failure's details.
    pub(super) warnings: String,
    pub(super) unused_settings: Vec<String>,
    pub(super) ran_out_of_memory: bool,
    /// Whether Ctrl-C or a save kept some test from starting.
    pub(super) cut_short: bool,
}

impl ScriptTests {
    pub(super) fn of(path: &Path, call: &TestCall, disk: &Disk) -> Self {
        let mut tested = Self { cut_short: must_stop(disk), ..Self::default() };
        if tested.cut_short {
            return tested;
        }
        disk.note(path);
        let source = host::read_script(path);
        // A script that can't hold a wanted test must not fail the others with its mistakes. It is
        // loaded only if a report is to be written, which must spare the files that it reads.
        let is_unwanted = source.as_ref().is_ok_and(|source| {
            !call.wants(&source.name) && !call.wants(&source.text().replace('\\', ""))
        });
        if is_unwanted && call.junit.is_none() {
            return tested;
        }
        let loaded = source.map_err(rejected).and_then(|source| {
            tested.supervised(call, disk, |budget| {
                Batches::load(source, call.environment(disk, budget))
            })
        });
        match loaded {
            _ if is_unwanted => {}
            Ok(batches) => tested.test_all(&batches, path, call, disk),
            Err(Rejected { verdict, sources, diagnostics }) => tested.results.push(TestResult {
                message: diagnostics.first().map(|error| error.message.clone()).unwrap_or_default(),
                details: Details::new(Stream::Out.style(), |style| {
                    render::diagnostics(&diagnostics, &sources, style)
                }),
                ..TestResult::new(path.to_string_lossy().into_owned(), verdict)
            }),
        }
        tested
    }

    fn supervised<T>(
        &mut self,
        call: &TestCall,
        disk: &Disk,
        work: impl FnOnce(&Budget) -> T,
    ) -> T {
        host::supervise_reading(disk, call.limits.or(Allowance::CHECK), None, |budget| {
            let result = work(budget);
            self.ran_out_of_memory |= matches!(
                budget.exhausted(),
                Some(Reason::OutOfMemory { .. } | Reason::NearTheCap { .. })
            );
            result
        })
    }

    fn test_all(&mut self, batches: &Batches, path: &Path, call: &TestCall, disk: &Disk) {
        let script = &batches.whole;
        self.unused_settings = script.unused_settings().to_vec();
        let wanted = |(_, block, _): &(_, Option<&TestBlock>, _)| {
            call.wants(&path.to_string_lossy())
                || block.is_some_and(|block| call.wants(&block.name))
        };
        let mut warnings = Vec::new();
        let blocks = script.tests().iter().zip(script.distinct_test_names()).enumerate();
        let blocks =
            blocks.map(|(at, (block, name))| (Some(at / Batches::SIZE), Some(block), Some(name)));
        let (mut number, mut batch) = (None, None);
        for (own, block, test) in std::iter::once((None, None, None)).chain(blocks).filter(wanted) {
            if must_stop(disk) {
                self.cut_short = true;
                break;
            }
            if std::mem::replace(&mut number, own) != own {
                batch = self.supervised(call, disk, |budget| {
                    batches.get(own?, call.environment(disk, budget))
                });
            }
            let in_batch = batch.as_ref().zip(block).and_then(|(batch, block)| {
                Some((batch, batch.tests().iter().find(|it| it.span == block.span)?.entry))
            });
            let (checked, entry) =
                in_batch.unwrap_or((script, block.map_or(EntryPoint::MAIN, |it| it.entry)));
            let (options, start) = (entry.into(), Instant::now());
            let proof =
                self.supervised(call, disk, |budget| prove::check(checked, options, budget));
            let routine = ScriptArgs {
                script: Some(path.to_owned()),
                text: None,
                settings: used(call, script),
                test,
            };
            let result = result(&proof, checked, block, &routine, start.elapsed());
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

fn must_stop(disk: &Disk) -> bool {
    host::was_interrupted() || disk.is_outdated()
}

impl TestCall {
    fn environment<'a>(&'a self, files: &'a Disk, budget: &'a Budget) -> Environment<'a> {
        Environment { settings: &self.settings.values, files, budget }
    }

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
    let sources = script.sources();
    let mut result = TestResult {
        line: block.map_or(1, |block| sources.line(block.span)),
        name: block.map(|block| block.name.clone()),
        fails: block.is_some_and(|block| block.fails),
        stopped_at_witnesses: proof.coverage.stopped_at_witnesses,
        time,
        ..TestResult::new(sources[FileId::SCRIPT].name.clone(), proof.verdict)
    };
    if result.passed() {
        return result;
    }
    let mut lead = String::new();
    if proof.verdict == Verdict::Proved {
        result.message = "This test is marked `fails`, but nothing in it goes wrong.".to_owned();
        lead = format!("{}\n", result.message);
    } else if let Some(error) = proof.diagnostics.first() {
        result.message = error.message.clone();
    }
    result.details = Details::new(Stream::Out.style(), |style| {
        lead.clone()
            + &render::diagnostics(&proof.diagnostics, sources, style)
            + &render::proof(proof, sources, style)
            + &render::replays(proof, sources, |token| routine.replay_command(token), style)
    });
    result
}
