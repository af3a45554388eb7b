//! `:load` and `:save`.

use std::path::Path;

use super::command::bad_command;
use super::paths;
use super::performance::attempt;
use super::state::{Done, Repl};
use crate::app::classify::statements;
use crate::app::host::{self, Disk};
use crate::base::wording::counted;
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources, Span};
use crate::outcome::Verdict;
use crate::script::Rejected;

impl Repl<'_> {
    /// Loads the script that the command line names.
    pub(super) fn open(&mut self, file: &Source) -> Done {
        self.include(file)?;
        let script = self.saved_script(self.timeline.now(), &Disk::default());
        let script = script.map_err(|rejected| self.reject(rejected))?;
        let unused = |name| {
            Diagnostic::warning(
                Code::BadOption,
                format!("the script has no constant called `{name}` for `--set`"),
            )
            .help(format!("check the spelling, or declare it with `const {name} = …`"))
        };
        self.screen.complain(script.unused_settings().iter().map(unused), &Sources::default());
        Ok(())
    }

    pub(super) fn load(&mut self, path: &Path) -> Done {
        let file = host::read_script(path).map_err(|error| self.screen.refuse(error))?;
        if self.timeline.now().failed_at.is_some()
            && let Some(deed) = self.timeline.undo()
        {
            self.screen.remark(&format!("Undone: {deed}"));
        }
        self.include(&file)
    }

    fn include(&mut self, file: &Source) -> Done {
        self.screen.complain(Diagnostic::of_encoding(file, FileId::SCRIPT), &file.clone().into());
        let text = paths::rebased(
            file.text().trim_end(),
            host::folder_of(Path::new(&file.name)),
            Path::new("."),
        );
        let compiled = self
            .compile(&text)
            .map_err(|rejected| self.reject(self.in_file(rejected, &file.name)))?;
        let (name, script) = (&file.name, compiled.script());
        let (deed, first) = (format!(":load {name}"), self.timeline.now().next_line());
        let mut attempt = attempt(self.timeline.now(), &compiled, &self.screen);
        let verdict = attempt.performance.verdict;
        if matches!(verdict, Verdict::Failed | Verdict::Error)
            && let Some(next) = attempt.next.take()
        {
            self.screen.complain(attempt.performance.diagnostics, script.sources());
            let line = next.failed_at.unwrap_or(first);
            let place = match (line + 1).checked_sub(first) {
                Some(own @ 1..) if first > 1 => {
                    format!("its line {own}, which is line {line} here")
                }
                _ => format!("line {line}"),
            };
            self.screen.remark(&format!(
                "{name} failed at {place}. The cards lie as they did at that step: look at any \
                 value, then `:undo`, or mend the script and `:load` it again."
            ));
            self.timeline.advance(&deed, next);
            return Err(verdict);
        }
        let next = self.conclude(attempt, script).inspect_err(|_| {
            self.screen
                .remark(&format!("{name} is not loaded. Its first line is line {first} above."));
        })?;
        let questions =
            if self.has_new_question(script) { " `:check` answers its questions." } else { "" };
        let last = next.next_line() - 1;
        self.screen.remark(&format!("Loaded {name} as lines {first} to {last}.{questions}"));
        self.timeline.advance(&deed, next);
        Ok(())
    }

    /// Points each mistake at the line of the file in which it must be mended.
    fn in_file(&self, mut rejected: Rejected, name: &str) -> Rejected {
        let start = self.timeline.now().transcript.bytes;
        let source =
            Source::new(name, Role::Script, &rejected.sources[FileId::SCRIPT].text()[start..]);
        let file = rejected.sources.add(source);
        for label in rejected.diagnostics.iter_mut().flat_map(|diagnostic| &mut diagnostic.labels) {
            let bytes = label.span.bytes();
            if label.span.file == FileId::SCRIPT && bytes.start >= start {
                label.span = Span::new(file, bytes.start - start..bytes.end - start);
            }
        }
        rejected
    }

    pub(super) fn save(&mut self, path: &Path) -> Done {
        let name = path.display();
        let text = self.timeline.now().transcript.text();
        if statements(&text).is_some_and(|statements| statements.is_empty()) {
            return Err(self
                .screen
                .refuse(bad_command("there are no entries to save").help("make a move first")));
        }
        // Loading shows which files the entries read. They are saved even if one has gone wrong.
        let disk = Disk::default();
        let _ = self.saved_script(self.timeline.now(), &disk);
        disk.spare(path).map_err(|error| self.screen.refuse(error))?;
        if path.is_file() && !self.input.confirms(&format!("{name} exists. Replace it? (y/n) ")) {
            let error = Diagnostic::error(
                Code::UnwritableFile,
                format!("{name} exists, and was left as it is"),
            );
            return Err(self
                .screen
                .refuse(error.help("choose another name, or answer `y` to replace it")));
        }
        let draft = self.timeline.now();
        let text = paths::rebased(&text, Path::new("."), host::folder_of(path));
        host::write_file(path, &text).map_err(|error| self.screen.refuse(error))?;
        self.screen.remark(&format!("Saved {} to {name}.", counted(draft.next_line() - 1, "line")));
        if path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("trick")) {
            self.screen.remark("`patter test` looks only for names that end in `.trick`.");
        }
        if !self.settings.is_empty() {
            self.screen
                .remark("The values of `--set` are not in it, so give them again when you run it.");
        }
        if let Some(line) = draft.failed_at {
            self.screen.remark(&format!("With the same choices it will fail at line {line}."));
        } else if draft.prelude.has_cards_left_over() {
            self.screen.remark("It will fail at its end, until its `pile` is left empty.");
        }
        Ok(())
    }
}
