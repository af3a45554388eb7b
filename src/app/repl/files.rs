//! `:load` and `:save`.

use std::path::Path;

use super::command::bad_command;
use super::paths;
use super::state::{Done, Repl};
use super::words::statements;
use crate::app::host;
use crate::base::wording::counted;
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources, Span};
use crate::script::Rejected;

impl Repl<'_> {
    /// Loads the script that the command line names.
    pub(super) fn open(&mut self, file: &Source) -> Done {
        self.include(file)?;
        let script = self.compile("").map_err(|rejected| self.reject(rejected))?;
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
        self.include(&host::read_script(path).map_err(|error| self.screen.refuse(error))?)
    }

    fn include(&mut self, file: &Source) -> Done {
        let text = paths::rebased(
            file.text().trim_end(),
            host::folder_of(Path::new(&file.name)),
            Path::new("."),
        );
        let script = self
            .compile(&text)
            .map_err(|rejected| self.reject(self.in_file(rejected, &file.name)))?;
        let first = self.timeline.now().next_line();
        let next = self.watch(&script).inspect_err(|_| {
            let name = &file.name;
            self.screen.remark(&format!(
                "{name} is not loaded. Its first line is line {first} above, and \
                 `patter run --trace` shows each step."
            ));
        })?;
        let questions =
            if self.has_new_question(&script) { " `:check` answers its questions." } else { "" };
        self.screen.remark(&format!(
            "Loaded {} as lines {first} to {}.{questions}",
            file.name,
            next.next_line() - 1
        ));
        self.timeline.advance(&format!(":load {}", file.name), next);
        Ok(())
    }

    /// Points each mistake at the line of the file in which it must be mended.
    fn in_file(&self, mut rejected: Rejected, name: &str) -> Rejected {
        let start = self.timeline.now().text.len();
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
        if statements(&self.timeline.now().text).is_some_and(|statements| statements.is_empty()) {
            return Err(self
                .screen
                .refuse(bad_command("there are no entries to save").help("make a move first")));
        }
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
        let text = paths::rebased(&draft.text, Path::new("."), host::folder_of(path));
        host::write_file(path, &text).map_err(|error| self.screen.refuse(error))?;
        self.screen.remark(&format!("Saved {} to {name}.", counted(draft.next_line() - 1, "line")));
        if path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("trick")) {
            self.screen.remark("`patter test` looks only for names that end in `.trick`.");
        }
        if !self.settings.is_empty() {
            self.screen
                .remark("The values of `--set` are not in it, so give them again when you run it.");
        }
        if draft.has_cards_left_over {
            self.screen.remark("It will fail at its end, until its `pile` is left empty.");
        }
        Ok(())
    }
}
