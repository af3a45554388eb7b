//! What an entry means: statements that lengthen the routine, or a value to look at.

use super::Repl;
use super::command::{Usage, has_colon};
use super::words::{begins_with_a_value, first_word, is_expression, looks_into_the_deck, mentions, statements, words};
use crate::diagnostic::{Code, Diagnostic, FileId, closest};
use crate::host::{self, Budget, Disk};
use crate::manual::{self, TopicKind};
use crate::outcome::Verdict;
use crate::script::{self, Rejected, Script};
use crate::syntax::{self, tree::StatementKind};

/// The routine so far with the entry at its end.
pub(super) enum Reading {
    Statements(Script),
    Value(Script),
}

impl Repl<'_> {
    pub(super) fn read(&mut self, entry: &str) -> Result<Reading, Rejected> {
        let as_value = |repl: &Self| repl.compile(&format!("show {}", entry.trim_start())).map(Reading::Value);
        if looks_into_the_deck(entry) || begins_with_a_value(entry) {
            return as_value(self);
        }
        let mut rejected = match self.compile(entry) {
            Ok(script) => return Ok(Reading::Statements(script)),
            Err(rejected) => rejected,
        };
        let other = match is_expression(entry).then(|| as_value(self)) {
            Some(Ok(value)) => return Ok(value),
            Some(Err(other)) => Some(other),
            None => None,
        };
        if let Some(script) = self.with_later_entries(entry, &rejected) {
            return Ok(Reading::Statements(script));
        }
        if let Some(usage) = Usage::of(&first_word(entry)).filter(|usage| manual::topic(usage.name).is_none()) {
            rejected.diagnostics[0].help = Some(format!("a command begins with a colon: `{}`", usage.form()));
            return Err(rejected);
        }
        let is_likelier =
            |other: &Rejected| other.diagnostics.len() <= rejected.diagnostics.len() && self.seems_a_value(entry);
        Err(other.filter(is_likelier).unwrap_or(rejected))
    }

    pub(super) fn compile(&self, entry: &str) -> Result<Script, Rejected> {
        let source = self.timeline.now().with(entry);
        let script =
            host::supervise(Budget::RUN, None, |halt| script::load(source, self.settings, &Disk::default(), halt))?;
        match self.hidden_name(&script) {
            Some(error) => {
                Err(Rejected { verdict: Verdict::Error, sources: script.sources().clone(), diagnostics: vec![error] })
            }
            None => Ok(script),
        }
    }

    /// Which mistake to tell, of an entry that is neither a good statement nor a good value.
    fn seems_a_value(&self, entry: &str) -> bool {
        let word = first_word(entry);
        if words(entry).count() == 1 {
            return closest(&word, self.timeline.now().names.iter().map(String::as_str)).is_some();
        }
        ["deck", "pile", "if"].contains(&&*word) || syntax::forms().iter().all(|form| form.word != word)
    }

    /// A script may use a move, a constant or a pile above the line that makes it. Such an entry takes along the
    /// ones that are waiting, as far as it needs them.
    fn with_later_entries(&mut self, entry: &str, rejected: &Rejected) -> Option<Script> {
        const MOST_TRIES: usize = 50;
        let mut wanted = unknown_name(rejected)?;
        let (mut text, mut taken) = (entry.to_owned(), 0);
        for _ in 0..MOST_TRIES {
            loop {
                let later = self.input.waiting(taken).filter(|later| !has_colon(later))?;
                (text, taken) = (text + "\n" + later, taken + 1);
                if mentions(later, &wanted) || first_word(later) == "use" {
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

    /// A script's own name hides a built-in one in every line, which would rewrite what has been performed.
    fn hidden_name(&self, script: &Script) -> Option<Diagnostic> {
        let routine = self.timeline.now();
        let hides = |name: &String| {
            manual::topic(name).is_some() && !routine.names.contains(name) && mentions(&routine.text, name)
        };
        let suspects: Vec<_> = script.declared_names().iter().filter(|name| hides(name)).collect();
        suspects.first()?;
        let name = statements(script.sources()[FileId::SCRIPT].text())?.into_iter().find_map(|statement| {
            let (name, is_value) = match statement.kind {
                StatementKind::Const { name, .. } => (name, true),
                StatementKind::Function { name, .. } | StatementKind::MoveDeclaration { name, .. } => (name, false),
                _ => return None,
            };
            let is_stack = manual::topic(&name.text)?.kind == TopicKind::Stack;
            (suspects.contains(&&name.text) && is_value == is_stack).then_some(name)
        })?;
        let error = Diagnostic::error(Code::Misplaced, format!("an earlier entry uses Patter's own `{}`", name.text));
        let help = format!("call yours `my_{}`, or `:undo` as far as that entry", name.text);
        Some(error.label(name.span, "this would change what that entry did").help(help))
    }
}

fn unknown_name(rejected: &Rejected) -> Option<String> {
    let error = rejected.diagnostics.first().filter(|error| error.code == Code::UnknownName)?;
    Some(syntax::fold_name(rejected.sources.text(error.span()?)))
}
