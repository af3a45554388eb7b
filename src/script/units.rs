//! Parsing a script and every file that it uses.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::files::{self, Files};
use super::library::LIBRARY;
use crate::base::budget::Budget;
use crate::base::limits;
use crate::diagnostic::{Code, Diagnostic, FileId, Label, Role, Sources, Span};
use crate::resolve::Unit;
use crate::syntax;
use crate::syntax::tree::{Quoted, StatementKind, Tree};

/// A shorter file is read in a moment, so it is read to its end whatever the budget says. Then a
/// halt comes at a line that can be shown.
const LONG_BYTES: usize = 100_000;

/// Gives the script first, and whether any file is long. Only the script may have syntax mistakes.
/// The script is parsed here, unless its `tree` is given. Each file that was not Unicode adds a
/// warning to `encodings`.
pub(super) fn gather(
    sources: &mut Sources,
    tree: Option<Tree>,
    files: &dyn Files,
    budget: &Budget,
    encodings: &mut Vec<Diagnostic>,
) -> Result<(Vec<Unit>, bool), Vec<Diagnostic>> {
    let mut gathering = Gathering {
        sources,
        files,
        budget,
        encodings,
        has_long_file: false,
        units: Vec::new(),
        known: IndexMap::new(),
        open: Vec::new(),
    };
    if let Err(errors) = gathering.add(FileId::SCRIPT, tree) {
        let own = gathering.units.swap_remove(0).tree.mistakes;
        return Err(if own.is_empty() { errors } else { own });
    }
    Ok((gathering.units, gathering.has_long_file))
}

struct Gathering<'a> {
    sources: &'a mut Sources,
    files: &'a dyn Files,
    budget: &'a Budget,
    encodings: &'a mut Vec<Diagnostic>,
    has_long_file: bool,
    units: Vec<Unit>,
    known: IndexMap<PathBuf, usize>,
    /// The files that are being read, each with the `use` that asked for it.
    open: Vec<(PathBuf, Span)>,
}

impl Gathering<'_> {
    fn add(&mut self, file: FileId, tree: Option<Tree>) -> Result<usize, Vec<Diagnostic>> {
        let source = &self.sources[file];
        let warning = Vec::from_iter(Diagnostic::of_encoding(source, file));
        self.encodings.extend(self.at_the_script(warning));
        self.has_long_file |= source.text().len() > LONG_BYTES;
        let budget = if self.has_long_file { self.budget } else { &Budget::default() };
        let tree = tree.unwrap_or_else(|| syntax::read(source, file, budget));
        if file != FileId::SCRIPT && !tree.mistakes.is_empty() {
            return Err(tree.mistakes);
        }
        let used = |kind: &StatementKind| {
            if let StatementKind::Use(path) = kind { Some(path.clone()) } else { None }
        };
        let paths: Vec<Quoted> =
            tree.statements.iter().filter_map(|statement| used(&statement.kind)).collect();
        // The library's own files can be tested like any script.
        let in_library = LIBRARY.has_file(source);
        let index = self.units.len();
        self.units.push(Unit { tree, uses: Vec::new(), in_library });
        for path in &paths {
            let unit = self.used(path)?;
            self.units[index].uses.push(unit);
        }
        Ok(index)
    }

    fn used(&mut self, path: &Quoted) -> Result<usize, Vec<Diagnostic>> {
        let file = files::read(path, self.sources, self.files)
            .map_err(|error| self.at_the_script(vec![error]))?;
        if self.open.iter().any(|(open, _)| *open == file.identity) {
            let error = Diagnostic::error(Code::UseCycle, format!("\"{}\" uses itself", path.text))
                .label(path.span, "this closes the circle")
                .help("move what the files share into one that uses neither");
            return Err(self.at_the_script(vec![error]));
        }
        if self.open.len() >= limits::NESTING {
            let error = Diagnostic::error(
                Code::TooLarge,
                format!("files use one another more than {} deep", limits::NESTING),
            );
            return Err(self.at_the_script(vec![
                error.label(path.span, "here").help("let the script use them directly"),
            ]));
        }
        if let Some(&known) = self.known.get(&file.identity) {
            return Ok(known);
        }
        let id = self.sources.add(file.source(Role::Used));
        self.open.push((file.identity.clone(), path.span));
        let unit = self.add(id, None).map_err(|errors| self.at_the_script(errors))?;
        self.open.pop();
        self.known.insert(file.identity, unit);
        Ok(unit)
    }

    /// Puts the script's own `use` first in errors that lie in another file.
    fn at_the_script(&self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if let Some(&(_, span)) = self.open.first() {
            for error in errors
                .iter_mut()
                .filter(|error| error.span().is_none_or(|first| first.file != FileId::SCRIPT))
            {
                error.labels.insert(0, Label { span, text: "in this file".to_owned() });
            }
        }
        errors
    }
}
