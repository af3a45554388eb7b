//! What an entry means: statements that lengthen the routine, or a value to look at.

use itertools::Itertools;

use super::command::{Usage, has_colon};
use super::state::Repl;
use super::words::{
    VALUES, begins_with_a_value, first_word, is_expression, looks_into_the_deck, mentions, words,
};
use crate::app::host::{self, Allowance, Disk};
use crate::base::wording::closest;
use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::manual::{self, TopicKind};
use crate::outcome::Verdict;
use crate::script::{self, Rejected, Script};
use crate::syntax::{self, TokenKind};

/// The routine so far with the entry at its end.
pub(super) enum CompiledEntry {
    Statements(Script),
    Value(Script),
}

impl Repl<'_> {
    pub(super) fn read(&mut self, entry: &str) -> Result<CompiledEntry, Rejected> {
        let as_value = |repl: &Self| {
            repl.compile(&format!("show {}", entry.trim_start())).map(CompiledEntry::Value)
        };
        if looks_into_the_deck(entry) {
            return as_value(self);
        }
        let mut rejected = match self.compile(entry) {
            Ok(script) => return Ok(CompiledEntry::Statements(script)),
            Err(rejected) => rejected,
        };
        let other =
            match (is_expression(entry) || begins_with_a_value(entry)).then(|| as_value(self)) {
                Some(Ok(value)) if is_expression(entry) => return Ok(value),
                other => other.and_then(Result::err),
            };
        if let Some(script) = self.with_later_entries(entry, &rejected) {
            return Ok(CompiledEntry::Statements(script));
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

    pub(super) fn compile(&self, entry: &str) -> Result<Script, Rejected> {
        let source = self.timeline.now().with(entry);
        let script = host::supervise(Allowance::RUN, None, |budget| {
            script::load(source, self.settings, &Disk::default(), budget)
        })?;
        match self.hidden_name(&script) {
            Some(error) => Err(Rejected {
                verdict: Verdict::Error,
                sources: script.sources().clone(),
                diagnostics: vec![error],
            }),
            None => Ok(script),
        }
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
    fn with_later_entries(&mut self, entry: &str, rejected: &Rejected) -> Option<Script> {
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
                Ok(script) => {
                    self.input.skip(taken);
                    return Some(script);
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
        let (start, text) = (draft.text.len(), script.sources()[FileId::SCRIPT].text());
        let tokens =
            syntax::tokens(&text[start..]).into_iter().filter(|(_, kind)| *kind != TokenKind::Text);
        let places = tokens.map(|(bytes, _)| start + bytes.start..start + bytes.end);
        let named = places.map(|bytes| (syntax::fold_name(&text[bytes.clone()]), bytes));
        let (_, (name, bytes)) = named.tuple_windows().find(|((before, _), (name, _))| {
            let kind = manual::topic(name).map(|topic| topic.kind);
            let is_value = kind == Some(TopicKind::Stack) || VALUES.contains(&name.as_str());
            let hides = match before.as_str() {
                "function" | "move" => kind.is_some() && !is_value,
                "const" => is_value,
                _ => is_value && name != "deck" && script.pile_names().contains(name),
            };
            hides && !draft.names.contains(name) && mentions(&draft.text, name)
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
