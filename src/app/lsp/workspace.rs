//! The open documents.

use std::path::Path;

use indexmap::IndexMap;
use lsp_server::ErrorCode;
use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, TextDocumentPositionParams, Uri};

use super::client::{Client, Refusal, Reply};
use super::document::{Analysed, Document};
use super::paths::{identity, path_of};
use super::unsaved::{Snapshot, Unsaved};

pub(super) struct Workspace {
    pub(super) client: Client,
    pub(super) documents: IndexMap<Uri, Document>,
}

impl Workspace {
    pub(super) fn new(client: Client) -> Self {
        Self { client, documents: IndexMap::new() }
    }

    pub(super) fn open(&mut self, item: TextDocumentItem) {
        let document = Document::open(item);
        self.forget_readers_of(&document.identity);
        self.documents.insert(document.uri.clone(), document);
    }

    pub(super) fn edit(&mut self, edits: DidChangeTextDocumentParams) {
        let uri = &edits.text_document.text_document_identifier.uri;
        let Some(document) = self.documents.get_mut(uri) else { return };
        document.version = edits.text_document.version;
        edits.content_changes.into_iter().for_each(|change| document.edit(change));
        document.forget();
        let file = document.identity.clone();
        self.forget_readers_of(&file);
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        if let Some(closed) = self.documents.shift_remove(uri) {
            self.forget_readers_of(&closed.identity);
        }
    }

    fn forget_readers_of(&mut self, file: &Path) {
        self.forget_where(|files| files.has_read(file));
    }

    /// Notices the files that other programs have changed.
    pub(super) fn look_at_the_disk(&mut self) {
        self.forget_where(|files| files.disk.has_changed());
    }

    fn forget_where(&mut self, is_outdated: impl Fn(&Unsaved) -> bool) {
        for document in self.documents.values_mut() {
            if document.analysed.get().is_some_and(|analysed| is_outdated(&analysed.files)) {
                document.forget();
            }
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let entry = |it: &Document| (it.identity.clone(), (it.uri.clone(), it.text.clone()));
        self.documents.values().map(entry).collect()
    }

    /// An address may be spelled in more ways than one.
    pub(super) fn document(&self, uri: &Uri) -> Reply<&Document> {
        let same_file = || {
            let file = identity(&path_of(uri)?);
            self.documents.values().find(|document| document.identity == file)
        };
        let unopened = || Refusal(ErrorCode::InvalidParams, format!("{uri} is not open"));
        self.documents.get(uri).or_else(same_file).ok_or_else(unopened)
    }

    pub(super) fn analysed<'a>(&self, document: &'a Document) -> &'a Analysed {
        document.analysed.get_or_init(|| {
            let files = Unsaved::new(self.snapshot());
            Analysed { analysis: files.analyse(&document.text), files: files.into() }
        })
    }

    /// The document and the byte that a request is about.
    pub(super) fn cursor(
        &self,
        at: &TextDocumentPositionParams,
    ) -> Reply<(&Document, &Analysed, usize)> {
        let document = self.document(&at.text_document.uri)?;
        let analysed = self.analysed(document);
        // Of a text that is too large, nothing is analysed.
        Ok((
            document,
            analysed,
            document.text.byte(at.position).min(analysed.analysis.text().len()),
        ))
    }
}
