//! The command line.

mod arguments;
mod ask;
mod check;
mod console;
mod disassemble;
mod discover;
mod errors;
mod examples;
mod fmt;
mod load;
mod rehearse;
mod run;
mod run_output;
mod script_tests;
mod stale_page;
mod test;
mod usage;
mod watch;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::CommandFactory;
use errors::complain;

use crate::app::host::{self, Stream};
use crate::app::{lsp, repl};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::outcome::Verdict;
use crate::render;

/// Runs the `patter` command on the process's own arguments.
pub fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let json = words.iter().any(|word| word == "--json");
    usage::parse(words).and_then(obey_on_workers).unwrap_or_else(|error| refuse(&error, json))
}

fn obey_on_workers(command: Option<Command>) -> Result<ExitCode, Diagnostic> {
    let Some(command) = command else { return Ok(ExitCode::SUCCESS) };
    host::on_workers(command.threads(), || obey(&command)).map_err(|error| {
        Diagnostic::error(Code::TooLarge, format!("the system won't start a thread: {error}"))
            .help("close some programs, or allow this one more memory")
    })?
}

fn obey(command: &Command) -> Result<ExitCode, Diagnostic> {
    match command {
        Command::Run(call) => run::run(call).map(exit_code),
        Command::Check(call) => check::check(call).map(exit_code),
        Command::Test(call) => test::test(call).map(exit_code),
        Command::Fmt(call) => fmt::fmt(call).map(exit_code),
        Command::Lsp { .. } => Ok(if lsp::serve() { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        Command::Repl { script, settings } => {
            Ok(exit_code(repl::start(script.as_deref(), &settings.values)))
        }
        Command::Examples { name } => examples::examples(name.as_deref()).map(|text| answer(&text)),
        Command::Disassemble(routine) => Ok(exit_code(disassemble::disassemble(routine))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "patter", &mut script);
            Ok(answer(&String::from_utf8_lossy(&script)))
        }
    }
}

fn answer(text: &str) -> ExitCode {
    Stream::Out.print(text);
    ExitCode::SUCCESS
}

fn refuse(error: &Diagnostic, json: bool) -> ExitCode {
    if json {
        Stream::Out.print(&render::json::refusal(error));
    } else {
        complain([error], &Sources::default());
    }
    exit_code(Verdict::Error)
}

fn exit_code(verdict: Verdict) -> ExitCode {
    ExitCode::from(match verdict {
        Verdict::Proved | Verdict::Sampled | Verdict::Passed => 0,
        Verdict::Refuted | Verdict::Failed => 1,
        Verdict::Error => 2,
        Verdict::Undecided => 3,
    })
}
