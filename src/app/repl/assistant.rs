//! What the editor does while someone types: colours, completion, hints, and going on to another
//! line.

use std::borrow::Cow;

use itertools::Itertools;
use rpds::RedBlackTreeSet;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::command::{ColonCommand, USAGES, Usage, has_colon};
use super::draft::Draft;
use super::hint::{self, Reminder};
use super::words::{VALUES, first_word};
use crate::app::host::Stream;
use crate::cards::{Colour, Face};
use crate::manual::{self, TopicKind};
use crate::render::{Ink, Style};
use crate::syntax::{self, TokenKind};

pub(super) struct Assistant {
    names: RedBlackTreeSet<String>,
}

impl Helper for Assistant {}

impl Assistant {
    pub(super) fn new(draft: &Draft) -> Self {
        Self { names: draft.names.clone() }
    }

    /// The words that may follow this text.
    fn vocabulary(&self, before: &str) -> Vec<&str> {
        let topics = manual::topics().iter();
        match (before.trim(), command_in(before)) {
            (":", _) => return USAGES.iter().map(|usage| usage.name).collect(),
            (_, Some(ColonCommand::Help)) => return topics.map(|topic| topic.name).collect(),
            _ => {}
        }
        let statement = first_word(hint::clause(before));
        let topics =
            topics.filter(|topic| topic.kind != TopicKind::Statement || statement.is_empty());
        let forms = syntax::forms()
            .iter()
            .filter(|form| form.word == statement)
            .flat_map(|form| form.forms);
        let options = forms.flat_map(|form| hint::fixed_words(form).skip(1));
        let own = self.names.iter().map(String::as_str);
        own.chain(topics.map(|topic| topic.name))
            .chain(options)
            .chain(VALUES.iter().copied())
            .collect()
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
        let before = typed.trim_end_matches(|sign: char| sign.is_alphanumeric() || sign == '_');
        let begun = syntax::fold_name(&typed[before.len()..]);
        let pair = |word: &str| Pair { display: word.to_owned(), replacement: word.to_owned() };
        // At the start of a line in a block, Tab can only mean to indent.
        if begun.is_empty() && before.trim_end_matches(' ').ends_with('\n') {
            return Ok((cursor, vec![pair("  ")]));
        }
        let words = self.vocabulary(before).into_iter().filter(|word| word.starts_with(&begun));
        Ok((before.len(), words.sorted().dedup().map(pair).collect()))
    }
}

impl Hinter for Assistant {
    type Hint = Reminder;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        let style = Stream::Out.style();
        // Without colour, a hint would pass for something typed.
        (style.colour && cursor == line.len()).then(|| hint::reminder(line, style.width)).flatten()
    }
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
    for (bytes, kind) in syntax::tokens(text) {
        let token = &text[bytes.clone()];
        let ink = match kind {
            TokenKind::Comment => Ink::Faint,
            TokenKind::Keyword => Ink::Accent,
            TokenKind::Number => Ink::Doubtful,
            TokenKind::Card if Face::parse(token).and_then(Face::colour) == Some(Colour::Red) => {
                Ink::RedCard
            }
            TokenKind::Card => Ink::Strong,
            TokenKind::Text => Ink::Good,
            TokenKind::Stray => Ink::Bad,
            TokenKind::Name | TokenKind::Symbol => continue,
        };
        painted += &text[done..bytes.start];
        painted += &style.paint(ink, token);
        done = bytes.end;
    }
    painted + &text[done..]
}
