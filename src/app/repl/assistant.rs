//! Gives the line editor what `assist` knows: colours, completion, hints, and when to go on to
//! another line.

use std::borrow::Cow;

use itertools::Itertools;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};
use textwrap::core::display_width;

use super::command::{ColonCommand, USAGES, Usage, has_colon};
use super::draft::Draft;
use super::vocabulary::Vocabulary;
use crate::app::host::Stream;
use crate::assist::{self, Completions, Help, Highlight, Kind, Setting};
use crate::cards::Colour;
use crate::render::{Ink, Style};
use crate::syntax;

pub(super) struct Assistant {
    vocabulary: Vocabulary,
}

impl Helper for Assistant {}

impl Assistant {
    pub(super) fn new(draft: &Draft) -> Self {
        Self { vocabulary: Vocabulary::of(draft) }
    }
}

fn command_in(line: &str) -> Option<ColonCommand> {
    let (name, _) = line.trim_start().strip_prefix(':')?.split_once(' ')?;
    Usage::of(name).map(|usage| usage.command)
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        if matches!(command_in(typed), Some(ColonCommand::Load | ColonCommand::Save)) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let own = self.vocabulary.names().map(|name| Help::bare(name, Kind::Variable));
        let Completions { begun, candidates } = assist::completions(typed, own, Setting::Prompt);
        let before = &typed[..cursor - begun.len()];
        let pair = |word: &str| Pair { display: word.to_owned(), replacement: word.to_owned() };
        // At the start of a line in a block, Tab can only mean to indent.
        if begun.is_empty() && before.trim_end_matches(' ').ends_with('\n') {
            return Ok((cursor, vec![pair("  ")]));
        }
        let words = match (before.trim(), command_in(before)) {
            (":", _) => USAGES.iter().map(|usage| usage.name).collect_vec(),
            (_, Some(ColonCommand::Help)) => {
                Help::built_in().iter().map(|it| &*it.name).chain(self.vocabulary.names()).collect()
            }
            _ => candidates.iter().map(|candidate| &*candidate.name).collect(),
        };
        let begun = syntax::fold_name(begun);
        let words = words.into_iter().filter(|word| word.starts_with(&begun));
        Ok((before.len(), words.sorted().dedup().map(pair).collect()))
    }
}

/// A hint to read, which no key inserts.
pub(super) struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Reminder;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        let style = Stream::Out.style();
        // Without colour, a hint would pass for something typed.
        let is_wanted = style.colour && cursor == line.len();
        is_wanted.then(|| reminder(line, &self.vocabulary, style.width)).flatten()
    }
}

/// The form of whatever is being typed, cut to what is left of the line.
fn reminder(typed: &str, vocabulary: &Vocabulary, width: usize) -> Option<Reminder> {
    const GAP: &str = "   ";
    const PROMPT: usize = "1000> ".len();
    const SHORTEST: usize = 12;
    let line = typed.rsplit('\n').next()?;
    let room = width
        .checked_sub(PROMPT + display_width(line) + GAP.len())
        .filter(|&room| room >= SHORTEST)?;
    let mut text = if let Some(command) = typed.trim_start().strip_prefix(':') {
        Usage::of(command.trim_end()).map(|it| format!("{}: {}", it.form(), it.summary))?
    } else if line.trim().is_empty() && syntax::is_unfinished(typed) {
        "the entry goes on until it is complete; Ctrl-C drops it".to_owned()
    } else {
        assist::signature(typed, |name| vocabulary.help_on(name, Kind::is_called))?
            .forms
            .join("  ·  ")
    };
    if text.chars().count() > room {
        text = text.chars().take(room - 1).chain(['…']).collect();
    }
    Some(Reminder(format!("{GAP}{text}")))
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if has_colon(line) { line.into() } else { highlighted(line, Stream::Out.style()).into() }
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        Stream::Out.style().paint(Ink::Strong, prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Stream::Out.style().paint(Ink::Faint, hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let code = context.input().lines().filter(|line| !has_colon(line)).join("\n");
        Ok(if syntax::is_unfinished(&code) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

pub(super) fn highlighted(text: &str, style: Style) -> String {
    let (mut painted, mut done) = (String::new(), 0);
    for (bytes, highlight) in assist::highlights(text, |_| None) {
        let ink = match highlight {
            Highlight::Comment => Ink::Faint,
            Highlight::Keyword => Ink::Accent,
            Highlight::Number => Ink::Doubtful,
            Highlight::Card(Some(Colour::Red)) => Ink::RedCard,
            Highlight::Card(_) => Ink::Strong,
            Highlight::Text => Ink::Good,
            Highlight::Stray => Ink::Bad,
            Highlight::Name { .. } => continue,
        };
        painted += &text[done..bytes.start];
        painted += &style.paint(ink, &text[bytes.clone()]);
        done = bytes.end;
    }
    painted + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_never_wraps() {
        let vocabulary = Vocabulary::of(&Draft::default());
        for width in 20..100 {
            let hint = reminder("deal 3", &vocabulary, width);
            let hint = hint.map_or(0, |hint| display_width(hint.display()));
            assert!("999> deal 3".len() + hint < width, "{width}");
        }
    }
}
