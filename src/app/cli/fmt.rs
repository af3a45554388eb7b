//! `patter fmt`.

use std::path::Path;

use super::arguments::FmtCall;
use super::discover;
use super::errors::{bad_option, complain};
use super::load::rejected;
use crate::app::host::{self, Allowance, ScriptFile, Stream};
use crate::base::encoding::{self, Decoded};
use crate::base::line_end::LineEnd;
use crate::base::wording::counted;
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources};
use crate::machine::halted;
use crate::outcome::Verdict;
use crate::script::Rejected;
use crate::{render, syntax};

/// One file's mistake doesn't keep the others from being formatted.
pub(super) fn fmt(call: &FmtCall) -> Result<Verdict, Diagnostic> {
    let (streams, paths): (Vec<_>, Vec<_>) = call.paths.iter().cloned().partition(|it| it == "-");
    let results = match (streams.is_empty(), paths.is_empty()) {
        (true, _) => discover::scripts(&paths)?.iter().map(|it| told(file(it, call))).collect(),
        (false, true) => vec![told(standard_input(call))],
        (false, false) => {
            return Err(bad_option("`-` can't be given together with a path")
                .help("format standard input in a call of its own"));
        }
    };
    let untidy = results.iter().filter(|&&changes| changes == Some(true)).count();
    let fails = call.check && untidy > 0;
    if fails {
        Stream::Err.print(&format!("`patter fmt` would change {}.\n", counted(untidy, "script")));
    }
    Ok(match fails {
        _ if results.contains(&None) => Verdict::Error,
        true => Verdict::Failed,
        false => Verdict::Passed,
    })
}

fn told(result: Result<bool, Rejected>) -> Option<bool> {
    result.inspect_err(|it| complain(&it.diagnostics, &it.sources)).ok()
}

/// Tells whether formatting changes the file.
fn file(path: &Path, call: &FmtCall) -> Result<bool, Rejected> {
    let script = ScriptFile::read(path).map_err(rejected)?;
    let Some(bytes) = formatted(&script)? else { return Ok(false) };
    if !call.check {
        host::write_file(path, &bytes).map_err(rejected)?;
    }
    let done = if call.check { "Not formatted:" } else { "Formatted" };
    Stream::Out.print(&format!("{done} {}\n", render::printable(&script.name)));
    Ok(true)
}

fn standard_input(call: &FmtCall) -> Result<bool, Rejected> {
    let script = ScriptFile::standard_input().map_err(rejected)?;
    let formatted = formatted(&script)?;
    if !call.check {
        Stream::Out.print_bytes(formatted.as_ref().unwrap_or(&script.bytes));
    }
    Ok(formatted.is_some())
}

/// The script's new bytes, unless it is in the style already.
fn formatted(script: &ScriptFile) -> Result<Option<Vec<u8>>, Rejected> {
    let written = Decoded::of(&script.bytes);
    let sources = Sources::from(Source::decoded(&script.name, Role::Script, &written));
    let source = &sources[FileId::SCRIPT];
    complain(&Diagnostic::of_encoding(source, FileId::SCRIPT), &sources);
    let formatted = host::within(Allowance::UNLIMITED, |budget| {
        syntax::format_within(source, budget).map_err(|mistakes| match budget.exhausted() {
            Some(_) => vec![halted(budget)],
            None => mistakes,
        })
    });
    match formatted {
        Ok(text) if text == source.text() => Ok(None),
        Ok(text) => {
            let text = LineEnd::of(&written.text).unwrap_or_default().applied_to(&text);
            let bytes = encoding::encode_like(&script.bytes, &text);
            bytes.map(Some).ok_or_else(|| rejected(unsure_encoding(&script.name)))
        }
        Err(mut diagnostics) => {
            let left = format!("nothing in {} was changed", script.name);
            diagnostics.last_mut().into_iter().for_each(|last| last.notes.push(left.clone()));
            Err(Rejected { verdict: Verdict::Error, sources, diagnostics })
        }
    }
}

fn unsure_encoding(name: &str) -> Diagnostic {
    let message = format!("{name} is left as it is, since its encoding could not be kept");
    Diagnostic::error(Code::UnwritableFile, message).help("save it as UTF-8, and try again")
}
