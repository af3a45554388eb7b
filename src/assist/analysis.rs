//! All that is known of a script without running it.

use std::cmp::Reverse;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::completion::{Completions, Setting, completions};
use super::extents::{Extent, Extents, Part};
use super::help::{Help, Kind};
use super::highlight::{Highlight, highlights};
use super::index::{Index, Mention, Origin, Symbol};
use super::signature::{Signature, signature};
use crate::base::budget::Budget;
use crate::diagnostic::{Diagnostic, FileId, Source, Sources, Span};
use crate::script::{self, Environment, File, Files};
use crate::syntax::fold_name;
use crate::syntax::tree::Skipped;

#[derive(Debug)]
pub(crate) struct Analysis {
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(super) index: Index,
    pub(super) extents: Extents,
    unread: Vec<Skipped>,
    /// A used file could not be read, or the budget ran out, so some names have no meaning.
    is_partial: bool,
}

/// An entry of a script's outline.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Heading {
    pub(crate) title: String,
    /// `None` for a test.
    pub(crate) kind: Option<Kind>,
    /// How a function or move is called.
    pub(crate) form: Option<String>,
    pub(crate) name: Range<usize>,
    pub(crate) whole: Range<usize>,
}

impl Analysis {
    pub(crate) fn of(source: Arc<Source>, files: &dyn Files, budget: &Budget) -> Self {
        let examine = |files| {
            let mut names = None;
            let environment = Environment { settings: &[], files, budget };
            let (sources, diagnostics) =
                script::examine(source.clone(), environment, &mut |tree, resolution, sources| {
                    let extents = Extents::of(tree, source.text());
                    let index = Index::of(resolution, &extents, sources);
                    names = Some((index, extents, tree.skipped.clone()));
                });
            (sources, diagnostics, names)
        };
        let (sources, diagnostics, names) = examine(files);
        let is_partial = names.is_none() || budget.exhausted().is_some();
        // The script's own names still mean something without the files that it uses.
        let (index, extents, unread) = names.or_else(|| examine(&EmptyFiles).2).unwrap_or_default();
        Self { sources, diagnostics, index, extents, unread, is_partial }
    }

    pub(crate) fn text(&self) -> &str {
        self.sources[FileId::SCRIPT].text()
    }

    /// Whether the script can be run.
    pub(crate) fn is_sound(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The lines above the first mistake, unless that is in another file.
    pub(crate) fn sound_lines(&self) -> &str {
        let errors = self.diagnostics.iter().filter(|it| it.is_error());
        let start = |span: Span| if span.file == FileId::SCRIPT { span.bytes().start } else { 0 };
        let Some(first) = errors.map(|error| error.span().map_or(0, start)).min() else {
            return self.text();
        };
        &self.text()[..self.text()[..first].rfind('\n').map_or(0, |end| end + 1)]
    }

    /// Where the statement begins that may go on at this byte. Of a very long one, only a part.
    pub(super) fn statement_start(&self, byte: usize) -> usize {
        const MOST_BYTES: usize = 4000;
        let read = self.extents.latest(byte).map(|extent| extent.whole.start);
        let unread = self.unread.iter().map(|it| it.span.bytes().start).rfind(|&it| it <= byte);
        let start = read.max(unread).unwrap_or(0);
        if byte - start <= MOST_BYTES {
            return start;
        }
        let nearest = self.text().ceil_char_boundary(byte - MOST_BYTES);
        nearest + self.text()[nearest..byte].find('\n').unwrap_or(0)
    }

    fn typed(&self, cursor: usize) -> &str {
        &self.text()[self.statement_start(cursor)..cursor]
    }

    /// The script's own names that can be seen from this byte, the nearest first.
    fn visible(&self, byte: usize) -> impl Iterator<Item = (usize, &Symbol)> {
        let routine_start = self.extents.routine_start(byte);
        let is_seen = |scope: &Range<usize>| scope.contains(&byte) && scope.start > routine_start;
        let declared_before = |symbol: &Symbol| match symbol.origin {
            Origin::Declared(name) if name.file == FileId::SCRIPT => {
                Some(name.bytes().start).filter(|&start| start <= byte)
            }
            _ => None,
        };
        let symbols = self.index.symbols.iter().enumerate();
        symbols
            .filter(|(_, it)| it.origin != Origin::BuiltIn && it.scope.as_ref().is_none_or(is_seen))
            .sorted_by_key(|(_, it)| Reverse((it.is_local(), declared_before(it))))
    }

    pub(crate) fn completions(&self, cursor: usize) -> Completions<'_> {
        const MOST: usize = 5000;
        // Half a name after `to` is a pile already, and should not be offered as itself.
        let begun = self.index.at(cursor).map(|mention| mention.symbol);
        let begun = begun.filter(|&symbol| self.mentions_of(symbol).count() == 1);
        let is_begun = |id, it: &Symbol| Some(id) == begun && it.origin == Origin::Implied;
        let own = self.visible(cursor).filter(|&(id, symbol)| !is_begun(id, symbol)).take(MOST);
        completions(self.typed(cursor), own.map(|(_, it)| it.help(&self.sources)), Setting::Script)
    }

    pub(crate) fn signature(&self, cursor: usize) -> Option<Signature> {
        signature(self.typed(cursor), |name| self.help_on(name, cursor, Kind::is_called))
    }

    /// On a name of the script's own, of a wanted kind, as it is seen from this byte.
    pub(crate) fn help_on(
        &self,
        name: &str,
        byte: usize,
        wanted: fn(Kind) -> bool,
    ) -> Option<Help> {
        let (name, mut visible) = (fold_name(name), self.visible(byte));
        let (_, symbol) = visible.find(|(_, it)| wanted(it.kind) && fold_name(&it.name) == name)?;
        Some(symbol.help(&self.sources))
    }

    /// The fewest whole lines that hold what is written in these bytes, and cut no statement in
    /// two. `None` if a mistake leaves in doubt where the statements end.
    pub(crate) fn passage(&self, bytes: Range<usize>) -> Option<Range<usize>> {
        let text = self.text();
        let chosen = text.get(bytes.clone()).filter(|_| self.is_whole())?;
        let lines = |bytes: Range<usize>| {
            let start = text[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
            start..text[bytes.end..].find('\n').map_or(text.len(), |end| bytes.end + end + 1)
        };
        let written = bytes.end - chosen.trim_start().len()..bytes.start + chosen.trim_end().len();
        let mut passage = lines(Some(written).filter(|it| !it.is_empty()).unwrap_or(bytes));
        loop {
            let outermost = |byte| self.extents.around(byte).last().map(|it| it.whole.clone());
            let start = outermost(passage.start).map_or(passage.start, |it| it.start);
            let last = passage.end - usize::from(text[passage.clone()].ends_with('\n'));
            let wider = lines(start..outermost(last).map_or(last, |it| it.end));
            if wider == passage {
                return Some(passage).filter(|it| !text[it.clone()].trim().is_empty());
            }
            passage = wider;
        }
    }

    /// Whether every statement has been read.
    fn is_whole(&self) -> bool {
        self.unread.is_empty() && self.extents.top_level().next().is_some()
    }

    /// Of an enormous script, only the beginning.
    pub(crate) fn highlights(&self) -> impl Iterator<Item = (Range<usize>, Highlight)> {
        const MOST_BYTES: usize = 500_000;
        highlights(&self.text()[..self.text().floor_char_boundary(MOST_BYTES)], |bytes| {
            let mention = self.index.within(bytes.clone()).first()?;
            let &Symbol { kind, origin, .. } = self.symbol(mention.symbol);
            let is_declared_here = origin == Origin::Declared(mention.span);
            Some(Highlight::Name { kind, is_built_in: origin == Origin::BuiltIn, is_declared_here })
        })
    }

    /// The declarations, tests and variables of the script's top level.
    pub(crate) fn outline(&self) -> impl Iterator<Item = Heading> {
        self.extents.top_level().filter_map(|Extent { head, whole, part, .. }| {
            let (title, kind, form, name) = match part {
                Part::Test(title, name) => (title.clone(), None, None, *name),
                Part::Declaration | Part::Binding(..) => {
                    let mention = self.index.within(head.bytes()).first()?;
                    let symbol = self.symbol(mention.symbol);
                    let form = symbol.form().map(str::to_owned);
                    (symbol.name.clone(), Some(symbol.kind), form, mention.span)
                }
                _ => return None,
            };
            Some(Heading { title, kind, form, name: name.bytes(), whole: whole.clone() })
        })
    }

    /// The name that the cursor is in, or beside.
    pub(crate) fn mention_at(&self, cursor: usize) -> Option<Mention> {
        self.index.at(cursor)
    }

    /// The path that the cursor is in, as it is written.
    pub(crate) fn file_at(&self, cursor: usize) -> Option<&str> {
        match &self.extents.around(cursor).next()?.part {
            Part::File { path, .. } if path.span.bytes().contains(&cursor) => Some(&path.text),
            _ => None,
        }
    }

    pub(crate) fn symbol(&self, symbol: usize) -> &Symbol {
        &self.index.symbols[symbol]
    }

    /// Those in the files that it uses too.
    pub(crate) fn mentions(&self) -> &[Mention] {
        &self.index.mentions
    }

    pub(crate) fn mentions_of(&self, symbol: usize) -> impl Iterator<Item = Span> {
        self.mentions().iter().filter(move |it| it.symbol == symbol).map(|it| it.span)
    }

    /// For a pile, its first mention. What is built in has none.
    pub(crate) fn definition(&self, symbol: usize) -> Option<Span> {
        match self.symbol(symbol).origin {
            Origin::BuiltIn => None,
            Origin::Declared(name) => Some(name),
            Origin::Implied => self.mentions_of(symbol).next(),
        }
    }

    /// Whether a mistake may keep a mention of such a symbol out of the index.
    pub(crate) fn may_hide(&self, symbol: &Symbol) -> bool {
        let name = fold_name(&symbol.name);
        self.is_partial && (!symbol.is_local() || self.mentions().is_empty())
            || self.unread.iter().any(|statement| statement.words.contains(&name))
    }

    /// Whether the two differ at most in how their names are spelled. After a rename, that shows
    /// that no name has come to mean something else.
    pub(crate) fn binds_like(&self, other: &Self) -> bool {
        let shape = |it: &Self| {
            let symbols = it.index.symbols.iter().map(|symbol| symbol.kind).collect_vec();
            let mentions = it.mentions().iter().map(|mention| mention.symbol).collect_vec();
            (symbols, mentions, it.unread.len(), it.is_partial)
        };
        shape(self) == shape(other)
    }

    /// Whether a named card is the same piece of pasteboard in both, if they bind alike.
    pub(crate) fn searches_like(&self, other: &Self) -> bool {
        self.index.search_order == other.index.search_order
    }
}

struct EmptyFiles;

impl Files for EmptyFiles {
    fn read(&self, _: &str, path: &str) -> io::Result<File> {
        Ok(File { name: path.to_owned(), identity: path.into(), bytes: Vec::new() })
    }
}
