//! Definitions, references and renaming.
//!
//! A script's analysis covers the files that it uses, but not those that use it. They are found by
//! searching the workspace: two scripts mean the same by a name if they share a mention of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use lsp_types as lsp;
use walkdir::{DirEntry, WalkDir};

use super::client::{Refusal, Reply};
use super::document::Document;
use super::paths::{identity, path_of, uri_of};
use super::text::Text;
use super::unsaved::Unsaved;
use super::workspace::Workspace;
use crate::app::host;
use crate::assist::{Analysis, Mention, Origin, Symbol};
use crate::diagnostic::{Source, Span};
use crate::syntax::{self, fold_name};

/// A search of the workspace ends after this many files and folders.
const MOST_ENTRIES: usize = 100_000;

/// A script that may mention a name.
struct Candidate {
    file: PathBuf,
    text: Text,
    files: Unsaved,
    analysis: Analysis,
}

/// The mentions of a symbol in one file.
struct Mentions {
    text: Text,
    /// Where each begins and ends.
    bytes: BTreeSet<(usize, usize)>,
}

/// By the files' identities.
type Found = BTreeMap<PathBuf, Mentions>;

impl Workspace {
    pub(super) fn definition(
        &self,
        params: lsp::DefinitionParams,
    ) -> Reply<Option<lsp::DefinitionResponse>> {
        let (document, analysed, cursor) = self.cursor(&params.text_document_position_params)?;
        let analysis = &analysed.analysis;
        let declared = analysis.mention_at(cursor).and_then(|it| analysis.definition(it.symbol));
        let named_file = || {
            let path =
                Path::new(&document.text.source.name).with_file_name(analysis.file_at(cursor)?);
            let open = self.document(&uri_of(&path)).ok().map(|document| document.uri.clone());
            let uri = open.or_else(|| path.is_file().then(|| uri_of(&path)))?;
            Some(lsp::Location { uri, range: lsp::Range::default() })
        };
        let location = declared.and_then(|it| analysed.files.locator(&analysis.sources).locate(it));
        Ok(location.or_else(named_file).map(|it| lsp::Definition::Location(it).into()))
    }

    pub(super) fn occurrences(
        &self,
        params: lsp::DocumentHighlightParams,
    ) -> Reply<Option<Vec<lsp::DocumentHighlight>>> {
        let (document, analysed, cursor) = self.cursor(&params.text_document_position_params)?;
        Ok(analysed.analysis.mention_at(cursor).map(|Mention { span, symbol }| {
            let spans = analysed.analysis.mentions_of(symbol).filter(|it| it.file == span.file);
            let ranges = spans.map(|span| document.text.range(span.bytes()));
            ranges.map(|range| lsp::DocumentHighlight { range, kind: None }).collect()
        }))
    }

    pub(super) fn references(
        &self,
        params: lsp::ReferenceParams,
    ) -> Reply<Option<Vec<lsp::Location>>> {
        let (document, analysed, cursor) = self.cursor(&params.text_document_position_params)?;
        let analysis = &analysed.analysis;
        let Some(Mention { symbol, .. }) = analysis.mention_at(cursor) else { return Ok(None) };
        let mut found = gather(analysis, symbol, &self.candidates(document, analysis, symbol));
        if let Origin::Declared(name) = analysis.symbol(symbol).origin
            && !params.context.include_declaration
            && let Some(mentions) = found.get_mut(&file_of(&analysis.sources[name.file]))
        {
            mentions.bytes.remove(&ends(name));
        }
        let locations = found.iter().flat_map(|(file, mentions)| {
            let uri = self.uri(file, &mentions.text);
            mentions.ranges().map(move |range| lsp::Location { uri: uri.clone(), range })
        });
        Ok(Some(locations.collect()))
    }

    pub(super) fn prepare_rename(
        &self,
        params: lsp::PrepareRenameParams,
    ) -> Reply<Option<lsp::PrepareRenameResult>> {
        let (document, analysed, cursor) = self.cursor(&params.text_document_position_params)?;
        Ok(Some(document.text.range(renamed(&analysed.analysis, cursor)?.span.bytes()).into()))
    }

    /// Makes the edit on copies first, and refuses it if any name then means something else.
    pub(super) fn rename(&self, params: lsp::RenameParams) -> Reply<Option<lsp::WorkspaceEdit>> {
        let (document, analysed, cursor) = self.cursor(&params.text_document_position_params)?;
        let (analysis, new) = (&analysed.analysis, params.new_name.trim());
        let symbol = renamed(analysis, cursor)?.symbol;
        if !syntax::is_name(new) {
            return Err(Refusal::because(format!(
                "`{new}` can't be a name. A name is letters, digits and `_`, begins with no digit, \
                 and is neither a card nor a reserved word."
            )));
        }
        let candidates = self.candidates(document, analysis, symbol);
        let found = gather(analysis, symbol, &candidates);
        let mut edited = self.snapshot();
        for (file, mentions) in &found {
            // The editor may read other letters there, and count other columns.
            if mentions.text.source.not_unicode.is_some() {
                let name = file.file_name().unwrap_or_default().display();
                return Err(Refusal::because(format!("Save {name} as UTF-8 first.")));
            }
            edited.insert(file.clone(), (self.uri(file, &mentions.text), mentions.renamed(new)));
        }
        for script in candidates.iter().filter(|it| it.reads_any(&found)) {
            let text = edited.get(&script.file).map_or(&script.text, |(_, text)| text);
            script.survives(
                analysis.symbol(symbol),
                new,
                &Unsaved::new(edited.clone()).analyse(text),
            )?;
        }
        let changes = found.iter().map(|(file, mentions)| {
            let edit = |range| lsp::TextEdit { range, new_text: new.to_owned() };
            (self.uri(file, &mentions.text), mentions.ranges().map(edit).collect())
        });
        Ok(Some(lsp::WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() }))
    }

    fn uri(&self, file: &Path, text: &Text) -> lsp::Uri {
        let open = self.documents.values().find(|document| document.identity == file);
        open.map_or_else(|| uri_of(text.source.name.as_ref()), |document| document.uri.clone())
    }

    /// The document, and unless the symbol is its own affair, each script that has the word in it.
    fn candidates(
        &self,
        document: &Document,
        analysis: &Analysis,
        symbol: usize,
    ) -> Vec<Candidate> {
        let (open, sought) = (self.snapshot(), analysis.symbol(symbol));
        let mut paths = vec![PathBuf::from(&document.text.source.name)];
        if !sought.is_local() && sought.origin != Origin::BuiltIn {
            let used = analysis.mentions().iter().map(|mention| mention.span.file).dedup();
            paths.extend(used.map(|file| PathBuf::from(&analysis.sources[file].name)));
            paths.extend(self.documents.values().map(|it| PathBuf::from(&it.text.source.name)));
            paths.extend(self.folders_around(document).iter().flat_map(|it| scripts_under(it)));
        }
        let word = fold_name(&sought.name);
        let candidate = |path: PathBuf| {
            let file = identity(&path);
            let saved = || host::read_script(&path).ok().map(Text::new);
            let text = open.get(&file).map(|(_, text)| text.clone()).or_else(saved)?;
            fold_name(text.as_str()).contains(&word).then(|| {
                let files = Unsaved::new(open.clone());
                Candidate { analysis: files.analyse(&text), file, text, files }
            })
        };
        paths.into_iter().unique_by(|path| identity(path)).filter_map(candidate).collect()
    }

    /// The client's folders, and the document's own if it lies outside them.
    fn folders_around(&self, document: &Document) -> Vec<PathBuf> {
        let folders = &self.client.folders;
        let own =
            path_of(&document.uri).filter(|path| !folders.iter().any(|it| path.starts_with(it)));
        folders.iter().cloned().chain(own.map(|path| host::folder_of(&path).to_owned())).collect()
    }
}

fn scripts_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_searched = |entry: &DirEntry| entry.depth() == 0 || !entry.is_hidden();
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_searched).take(MOST_ENTRIES);
    let paths = entries.flatten().map(DirEntry::into_path);
    paths.filter(|path| host::has_script_ending(path) && path.is_file())
}

fn renamed(analysis: &Analysis, cursor: usize) -> Reply<Mention> {
    let mention = analysis.mention_at(cursor);
    let own = mention.filter(|it| analysis.symbol(it.symbol).origin != Origin::BuiltIn);
    own.ok_or_else(|| Refusal::because("Only a script's own names can be renamed."))
}

/// The symbol's mentions in this script, and in all that share one with it, however indirectly.
fn gather(analysis: &Analysis, symbol: usize, candidates: &[Candidate]) -> Found {
    let mut found = Found::new();
    add(&mut found, analysis, symbol);
    loop {
        let mut has_grown = false;
        for Candidate { analysis, .. } in candidates {
            let by_file = analysis.mentions().chunk_by(|one, next| one.span.file == next.span.file);
            let shared = by_file.flat_map(|mentions| {
                let known = found.get(&file_of(&analysis.sources[mentions[0].span.file]));
                mentions.iter().filter(move |it| {
                    known.is_some_and(|known| known.bytes.contains(&ends(it.span)))
                })
            });
            for symbol in shared.map(|mention| mention.symbol).unique().collect_vec() {
                has_grown |= add(&mut found, analysis, symbol);
            }
        }
        if !has_grown {
            return found;
        }
    }
}

/// Tells whether any mention is new.
fn add(found: &mut Found, analysis: &Analysis, symbol: usize) -> bool {
    let mut has_grown = false;
    for (file, spans) in &analysis.mentions_of(symbol).chunk_by(|span| span.file) {
        let source = &analysis.sources[file];
        let empty = || Mentions { text: Text::new(source.clone()), bytes: BTreeSet::new() };
        let known = found.entry(file_of(source)).or_insert_with(empty);
        spans.for_each(|span| has_grown |= known.bytes.insert(ends(span)));
    }
    has_grown
}

fn file_of(source: &Source) -> PathBuf {
    identity(source.name.as_ref())
}

fn ends(span: Span) -> (usize, usize) {
    (span.bytes().start, span.bytes().end)
}

impl Mentions {
    fn ranges(&self) -> impl Iterator<Item = lsp::Range> {
        self.bytes.iter().map(|&(start, end)| self.text.range(start..end))
    }

    fn renamed(&self, name: &str) -> Text {
        let (old, mut new, mut done) = (self.text.as_str(), String::new(), 0);
        for &(start, end) in &self.bytes {
            new.extend([&old[done..start], name]);
            done = end;
        }
        self.text.replaced(&(new + &old[done..]))
    }
}

impl Candidate {
    fn reads_any(&self, found: &Found) -> bool {
        found.keys().any(|file| *file == self.file || self.files.has_read(file))
    }

    fn survives(&self, symbol: &Symbol, new: &str, after: &Analysis) -> Reply<()> {
        let (old, name) = (&symbol.name, self.file.file_name().unwrap_or_default().display());
        if self.analysis.may_hide(symbol) {
            Err(Refusal::because(format!("A mistake in {name} may hide a `{old}`. Mend it first.")))
        } else if !self.analysis.binds_like(after) {
            Err(Refusal::because(format!(
                "Calling `{old}` `{new}` would change what {name} means. Choose another name."
            )))
        } else if !self.analysis.searches_like(after) {
            Err(Refusal::because(format!(
                "A named card is sought in the piles in the order of their names, and {name} may \
                 have a card twice. Calling `{old}` `{new}` changes that order, so another card \
                 could be found. Choose a name that keeps the pile's place in the alphabet."
            )))
        } else {
            Ok(())
        }
    }
}
