//! From the words of a call to a command, or to what is wrong with them.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::{CommandFactory, Parser};
use itertools::Itertools;

use super::arguments::{Arguments, Command, Settings};
use super::errors::bad_option;
use crate::app::host::Stream;
use crate::diagnostic::Diagnostic;
use crate::manual;

/// `None` once a call for help or for the version has been answered.
pub(super) fn parse(mut words: Vec<OsString>) -> Result<Option<Command>, Diagnostic> {
    if words.get(1).is_some_and(|first| begins_a_run(first)) {
        words.insert(1, "run".into());
    }
    match Arguments::try_parse_from(words) {
        Ok(Arguments { command }) => {
            Ok(command.or(Some(Command::Repl { script: None, settings: Settings::default() })))
        }
        Err(error) if error.use_stderr() => Err(explain(&error)),
        Err(help) => {
            let help = help.render();
            Stream::Out.print(&if Stream::Out.style().colour {
                help.ansi().to_string()
            } else {
                help.to_string()
            });
            Ok(None)
        }
    }
}

/// Whether `patter WORD` means `patter run WORD`. A bare unknown word is likelier a typing error.
fn begins_a_run(word: &OsStr) -> bool {
    let text = word.to_string_lossy();
    let like_a_script = text.starts_with('-')
        || text.contains(['.', '/', '\\'])
        || Path::new(word).is_file()
        || manual::examples().any(|example| example.name == text);
    like_a_script
        && !["help", "-h", "--help", "-V", "--version"].contains(&&*text)
        && Arguments::command().find_subcommand(word).is_none()
}

/// clap's complaint in the form that every other error has.
fn explain(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let (message, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
    let message = message.trim_start_matches("error: ").lines().map(str::trim).join(" ");
    let tips = rest
        .lines()
        .filter_map(|line| line.trim().strip_prefix("tip: "))
        .filter(|tip| !tip.contains("'-- "));
    let mut help = tips.chain(["add `--help` to see what can be given, with examples"]);
    bad_option(message).help(help.join("\n"))
}
