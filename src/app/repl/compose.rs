//! What an entry means: statements that lengthen the routine, or a value to look at.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::command::{Usage, has_colon};
use super::draft::Draft;
use super::state::Repl;
use crate::app::classify::{
    begins_with_a_value, is_expression, looks_into_the_deck, mentions, with_looks_shown,
};
use crate::app::host::{self, Allowance, Disk};
use crate::assist::{Help, Kind, first_word, words};
use crate::base::wording::closest;
use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::manual;
use crate::outcome::Verdict;
use crate::script::{self, Entry, Environment, Rejected, Script};
use crate::syntax::{self, TokenKind};

pub(super) struct Compiled {
    pub(super) entry: Entry,
    /// It holds the earlier entries too, and is performed from the top.
    pub(super) is_whole: bool,
    pub(super) disk: Rc<Disk>,
}

impl Compiled {
    pub(super) fn script(&self) -> &Script {
        &self.entry.script
    }
}

pub(super) enum Meaning {
    Statements(Compiled),
    Value(Compiled),
}

impl Repl<'_> {
    pub(super) fn read(&mut self, entry: &str) -> Result<Meaning, Rejected> {
        let shown = format!("show {}", entry.trim_start());
        let as_value = |repl: &Self| repl.compile(&shown).map(Meaning::Value);
        if looks_into_the_deck(entry) {
            return as_value(self);
        }
        let entry = &with_looks_shown(entry);
        if let Some(statements) = self.compile_if_right(entry) {
            return statements.map(Meaning::Statements);
        } else if is_expression(entry)
            && let Some(value) = self.compile_if_right(&shown)
        {
            return value.map(Meaning::Value);
        }
        let mut rejected = match self.compile_whole(entry) {
            Ok(compiled) => return Ok(Meaning::Statements(compiled)),
            Err(rejected) => rejected,
        };
        let other =
            match (is_expression(entry) || begins_with_a_value(entry)).then(|| as_value(self)) {
                Some(Ok(value)) if is_expression(entry) => return Ok(value),
                other => other.and_then(Result::err),
            };
        if let Some(compiled) = self.with_later_entries(entry, &rejected) {
            return Ok(Meaning::Statements(compiled));
        }
        if let Some(usage) =
            Usage::of(&first_word(entry)).filter(|usage| manual::topic(usage.name).is_none())
        {
            rejected.diagnostics[0].help =
                Some(format!("a command begins with a colon: `{}`", usage.form()));
            return Err(rejected);
        }
        let is_likelier = |other: &Rejected| {
            other.diagnostics.len() <= rejected.diagnostics.len() && self.seems_a_value(entry)
        };
        Err(other.filter(is_likelier).unwrap_or(rejected))
    }

    pub(super) fn compile(&self, entry: &str) -> Result<Compiled, Rejected> {
        self.compile_if_right(entry).unwrap_or_else(|| self.compile_whole(entry))
    }

    /// Compiles the entry by itself if that will do. `None` leaves a mistake unexplained.
    fn compile_if_right(&self, text: &str) -> Option<Result<Compiled, Rejected>> {
        let draft = self.timeline.now();
        let (source, disk) = (draft.transcript.with(text), draft.disk.clone());
        let entry = self.in_environment(&disk, |environment| {
            Entry::after(&draft.prelude, &source, draft.transcript.bytes, environment)
        })?;
        let is_stale = || draft.failed_at.is_none() && disk.has_changed();
        Some(match entry {
            Ok(entry) if entry.needs_the_whole || is_stale() => self.compile_whole(text),
            entry => entry.map(|entry| Compiled { entry, is_whole: false, disk }),
        })
    }

    fn compile_whole(&self, text: &str) -> Result<Compiled, Rejected> {
        let (source, disk) = (self.timeline.now().transcript.with(text), Rc::default());
        let entry = self.in_environment(&disk, |environment| Entry::whole(source, environment))?;
        match self.hidden_name(&entry.script) {
            Some(error) => Err(Rejected {
                verdict: Verdict::Error,
                sources: entry.script.sources().clone(),
                diagnostics: vec![error],
            }),
            None => Ok(Compiled { entry, is_whole: true, disk }),
        }
    }

    /// The entries as `:save` would write them, and as a script that ends with them.
    pub(super) fn saved_script(&self, draft: &Draft, disk: &Disk) -> Result<Script, Rejected> {
        let source = Arc::unwrap_or_clone(draft.transcript.with(""));
        self.in_environment(disk, |it| script::load(source, it.settings, it.files, it.budget))
    }

    /// The same for the routine with a new entry, less the questions that have no bearing on it.
    pub(super) fn script_to_ask(&self, next: &Draft) -> Result<Script, Rejected> {
        let start = if next.has_sought() { 0 } else { self.timeline.now().transcript.bytes };
        let source = next.transcript.with("");
        self.in_environment(&Disk::default(), |it| script::load_asking_from(start, source, it))
    }

    fn in_environment<T>(&self, files: &Disk, work: impl FnOnce(Environment) -> T) -> T {
        host::supervise(Allowance::RUN, None, |budget| {
            work(Environment { settings: self.settings, files, budget })
        })
    }

    /// Which mistake to tell, of an entry that is neither a good statement nor a good value.
    fn seems_a_value(&self, entry: &str) -> bool {
        let word = first_word(entry);
        if words(entry).count() == 1 {
            return closest(&word, self.timeline.now().names.iter().map(String::as_str)).is_some();
        }
        ["deck", "pile", "if"].contains(&&*word)
            || syntax::forms().iter().all(|form| form.word != word)
    }

    /// A script may use a move, a constant or a pile above the line that makes it. Such an entry
    /// takes along the ones that are waiting, as far as it needs them.
    fn with_later_entries(&mut self, entry: &str, rejected: &Rejected) -> Option<Compiled> {
        const MOST_TRIES: usize = 50;
        let mut wanted = unknown_name(rejected)?;
        let (mut text, mut taken) = (entry.to_owned(), 0);
        for _ in 0..MOST_TRIES {
            loop {
                let later = self.input.waiting(taken).filter(|later| !has_colon(later))?;
                (text, taken) = (text + "\n" + later, taken + 1);
                if words(later).skip(1).any(|word| word == wanted) || first_word(later) == "use" {
                    break;
                }
            }
            match self.compile(&text) {
                Ok(compiled) => {
                    self.input.skip(taken);
                    return Some(compiled);
                }
                Err(rejected) => wanted = unknown_name(&rejected)?,
            }
        }
        None
    }

    /// A script's own name hides a built-in one in every line, which would rewrite what has been
    /// performed.
    fn hidden_name(&self, script: &Script) -> Option<Diagnostic> {
        let draft = self.timeline.now();
        let (start, text) = (draft.transcript.bytes, script.sources()[FileId::SCRIPT].text());
        let tokens =
            syntax::tokens(&text[start..]).into_iter().filter(|(_, kind)| *kind != TokenKind::Text);
        let places = tokens.map(|(bytes, _)| start + bytes.start..start + bytes.end);
        let named = places.map(|bytes| (syntax::fold_name(&text[bytes.clone()]), bytes));
        let (_, (name, bytes)) = named.tuple_windows().find(|((before, _), (name, _))| {
            let is_value = Help::on(name, Kind::is_value).is_some();
            let hides = match before.as_str() {
                "function" | "move" => {
                    Help::on(name, |kind| kind != Kind::Keyword).is_some() && !is_value
                }
                "const" => is_value,
                _ => is_value && name != "deck" && script.pile_names().contains(name),
            };
            hides && !draft.names.contains(name) && mentions(&text[..start], name)
        })?;
        Some(
            Diagnostic::error(
                Code::Misplaced,
                format!("an earlier entry uses Patter's own `{name}`"),
            )
            .label(
                Span::new(FileId::SCRIPT, bytes),
                "giving it a new meaning would change what that entry did",
            )
            .help(format!("call yours `my_{name}`, or `:undo` as far as that entry")),
        )
    }
}

fn unknown_name(rejected: &Rejected) -> Option<String> {
    let error = rejected.diagnostics.first().filter(|error| error.code == Code::UnknownName)?;
    Some(syntax::fold_name(rejected.sources.text(error.span()?)))
}
