//! The commands, which begin with a colon.

use super::draft::Draft;
use crate::base::wording::closest;
use crate::diagnostic::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColonCommand {
    Check,
    Explain,
    Follow,
    Undo,
    Redo,
    Reset,
    Save,
    Load,
    Help,
    Quit,
}

pub(super) struct Usage {
    pub(super) command: ColonCommand,
    pub(super) name: &'static str,
    /// Written as in a statement's form.
    argument: &'static str,
    pub(super) summary: &'static str,
}

const fn usage(
    command: ColonCommand,
    name: &'static str,
    argument: &'static str,
    summary: &'static str,
) -> Usage {
    Usage { command, name, argument, summary }
}

pub(super) const USAGES: &[Usage] = &[
    usage(
        ColonCommand::Check,
        "check",
        "",
        "prove the entries so far, for every choice and shuffle",
    ),
    usage(ColonCommand::Explain, "explain", "", "describe the deck's order as mathematics"),
    usage(
        ColonCommand::Follow,
        "follow",
        "⟨CARD⟩",
        "mark a card in every drawing; with no card, stop marking",
    ),
    usage(ColonCommand::Undo, "undo", "", "take back the last entry"),
    usage(ColonCommand::Redo, "redo", "", "bring back what was undone"),
    usage(ColonCommand::Reset, "reset", "", "start again with a new deck"),
    usage(ColonCommand::Save, "save", "FILE", "write the entries as a script"),
    usage(ColonCommand::Load, "load", "FILE", "perform a script, as the next entry"),
    usage(
        ColonCommand::Help,
        "help",
        "⟨NAME⟩",
        "explain a statement, move or function, with an example",
    ),
    usage(ColonCommand::Quit, "quit", "", "leave, as Ctrl-D does"),
];

impl Usage {
    pub(super) fn of(name: &str) -> Option<&'static Self> {
        let name = match name {
            "?" => "help",
            _ if name.eq_ignore_ascii_case("exit") => "quit",
            _ => name,
        };
        USAGES.iter().find(|usage| usage.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn form(&self) -> String {
        format!(":{} {}", self.name, self.argument).trim_end().to_owned()
    }

    fn accept<'a>(&self, argument: &'a str) -> Result<(ColonCommand, &'a str), Diagnostic> {
        let complaint = match (self.argument, argument) {
            ("", "") => return Ok((self.command, argument)),
            ("", _) => "takes nothing after it",
            ("FILE", "") => "needs the name of a file",
            _ => return Ok((self.command, argument)),
        };
        Err(bad_command(format!("`:{}` {complaint}", self.name))
            .help(format!("write `{}`", self.form())))
    }
}

impl ColonCommand {
    /// The command and its argument, or `None` if the entry is not meant as one.
    pub(super) fn parse<'a>(
        entry: &'a str,
        draft: &Draft,
    ) -> Option<Result<(Self, &'a str), Diagnostic>> {
        let entry = entry.trim();
        let (word, argument) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
        let argument = argument.trim();
        let Some(name) = word.strip_prefix(':') else {
            let usage = Usage::of(word).filter(|_| !draft.names.contains(&word.to_lowercase()))?;
            let needs_no_colon =
                usage.command == Self::Help || usage.command == Self::Quit && argument.is_empty();
            return needs_no_colon.then_some(Ok((usage.command, argument)));
        };
        Some(Usage::of(name).ok_or_else(|| unknown(name)).and_then(|usage| usage.accept(argument)))
    }
}

pub(super) fn has_colon(entry: &str) -> bool {
    entry.trim_start().starts_with(':')
}

fn unknown(name: &str) -> Diagnostic {
    let names = || USAGES.iter().map(|usage| usage.name);
    let begun = || names().find(|whole| !name.is_empty() && whole.starts_with(name));
    bad_command(format!("there is no command called `:{name}`")).help(
        match closest(name, names()).or_else(begun) {
            Some(meant) => format!("did you mean `:{meant}`?"),
            None => "`:help` lists the commands. A statement needs no colon".to_owned(),
        },
    )
}

pub(super) fn bad_command(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadOption, message)
}
