//! `patter test`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::arguments::TestCall;
use super::discover;
use super::errors::{bad_option, complain};
use super::load::{spare_scripts, unused_setting};
use super::script_tests::ScriptTests;
use super::watch::watch;
use crate::app::host::{self, Allowance, Disk, Stream};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::outcome::Verdict;
use crate::render::{self, TestResult};

pub(super) fn test(call: &TestCall) -> Result<Verdict, Diagnostic> {
    spare_scripts(call.junit.as_deref())?;
    if call.watch {
        watch(&call.paths, |disk| test_once(call, disk))
    } else {
        Ok(test_once(call, &Disk::default()))
    }
}

fn test_once(call: &TestCall, disk: &Disk) -> Verdict {
    let mut results = Vec::new();
    let mut trouble = gather(call, disk, &mut results).err();
    if disk.is_outdated() {
        return Verdict::Undecided;
    }
    if let Some(path) = &call.junit {
        let written = write_junit(path, &results, trouble.as_ref(), disk);
        trouble = trouble.or(written.err());
    }
    let verdict = match (&trouble, render::overall_verdict(&results)) {
        (Some(trouble), _) if trouble.code != Code::Undecided => Verdict::Error,
        (Some(_), Verdict::Proved) => Verdict::Undecided,
        (_, verdict) => verdict,
    };
    if call.json {
        Stream::Out.print(&render::json::tests(verdict, &results, trouble.as_slice()));
    } else {
        if !results.is_empty() {
            Stream::Out.print(&render::test_summary(&results, Stream::Out.style()));
        }
        complain(&trouble, &Sources::default());
    }
    verdict
}

/// The error is whatever is amiss with the call as a whole.
fn gather(call: &TestCall, disk: &Disk, results: &mut Vec<TestResult>) -> Result<(), Diagnostic> {
    let all_tested = try_all(&discover::scripts(&call.paths)?, call, disk);
    results.extend(all_tested.iter().flat_map(|tested| tested.results.iter().cloned()));
    if disk.is_outdated() || all_tested.iter().any(|tested| tested.cut_short) {
        return Err(Diagnostic::error(Code::Undecided, "interrupted before every test had run"));
    }
    if let (Some(filter), []) = (&call.filter, results.as_slice()) {
        return Err(bad_option(format!("no test has \"{filter}\" in its name or its path"))
            .help("leave `--filter` out to see every test's name"));
    }
    let unused =
        |name: &&String| all_tested.iter().all(|tested| tested.unused_settings.contains(name));
    match all_tested[0].unused_settings.iter().find(unused) {
        Some(name) => Err(unused_setting(name, "no script has a constant")),
        None => Ok(()),
    }
}

/// Trouble with the call is an error in the report, so that an earlier run can't pass for this one.
fn write_junit(
    path: &Path,
    results: &[TestResult],
    trouble: Option<&Diagnostic>,
    disk: &Disk,
) -> Result<(), Diagnostic> {
    disk.spare(path)?;
    // After trouble, the file may be one that a script would have read, had it been loaded.
    let is_no_report = |text: String| !text.is_empty() && !text.contains("<testsuite");
    let held = || fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if trouble.is_some() && path.is_file() && held().is_ok_and(is_no_report) {
        return Ok(());
    }
    let of_the_call = trouble.map(|trouble| TestResult {
        message: trouble.message.clone(),
        ..TestResult::new("patter test".to_owned(), Verdict::Error)
    });
    let xml = render::junit(&results.iter().cloned().chain(of_the_call).collect::<Vec<_>>())
        .map_err(|error| Diagnostic::error(Code::UnwritableFile, error.to_string()))?;
    host::write_file(path, &xml)
}

/// Tries the scripts side by side, and tells of them in order.
fn try_all(paths: &[PathBuf], call: &TestCall, disk: &Disk) -> Vec<ScriptTests> {
    let all_tested: Vec<OnceLock<ScriptTests>> = paths.iter().map(|_| OnceLock::new()).collect();
    let told = Mutex::new(0);
    host::supervise(Allowance::UNLIMITED, Some(&format!("of {} scripts", paths.len())), |budget| {
        let settle = |index: usize, tested: ScriptTests| {
            all_tested[index].get_or_init(|| tested);
            budget.advance(1);
            let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
            while let Some(tested) = all_tested.get(*told).and_then(OnceLock::get) {
                if !disk.is_outdated() {
                    tell(tested, call);
                }
                *told += 1;
            }
        };
        if paths.len() > 1 && rayon::current_num_threads() > 1 {
            let next = AtomicUsize::new(0);
            // With a parallel iterator, a thread that waits within one check could start a whole
            // other script, and the first would run out of time.
            rayon::broadcast(|_| {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in indices.take_while(|&index| index < paths.len()) {
                    let tested = ScriptTests::of(&paths[index], call, disk);
                    // Memory is counted for the whole process, so it may have been a neighbour that
                    // used it up.
                    if !tested.ran_out_of_memory {
                        settle(index, tested);
                    }
                }
            });
        }
        for index in (0..paths.len()).filter(|&index| all_tested[index].get().is_none()) {
            settle(index, ScriptTests::of(&paths[index], call, disk));
        }
    });
    all_tested.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn tell(tested: &ScriptTests, call: &TestCall) {
    if !call.json {
        let style = Stream::Out.style();
        Stream::Out.print(
            &tested
                .results
                .iter()
                .map(|result| render::test_line(result, style))
                .collect::<String>(),
        );
        Stream::Err.print(&tested.warnings);
    }
}
