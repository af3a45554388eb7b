//! The files as the editor has them: an open document wins over the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lsp_types::{Location, Uri};
use rustc_hash::FxHashMap;

use super::paths::{identity, uri_of};
use super::text::Text;
use crate::app::host::{self, Allowance, Disk};
use crate::assist::Analysis;
use crate::base::limits::FILE_BYTES;
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources, Span};
use crate::script::{File, Files};

/// Only a script of many thousand lines can take this long.
const ANALYSIS: Allowance = Allowance { time: Some(Duration::from_secs(2)), mebibytes: None };

/// The open documents at one moment, by their identities.
pub(super) type Snapshot = FxHashMap<PathBuf, (Uri, Text)>;

pub(super) struct Unsaved {
    open: Snapshot,
    /// It is told of every file that is asked for, open or not.
    pub(super) disk: Disk,
}

impl Unsaved {
    pub(super) fn new(open: Snapshot) -> Self {
        Self { open, disk: Disk::default() }
    }

    pub(super) fn analyse(&self, text: &Text) -> Analysis {
        let is_too_large = text.as_str().len() > FILE_BYTES;
        let source = if is_too_large { text.replaced("").source } else { text.source.clone() };
        let mut analysis = host::within(ANALYSIS, |budget| Analysis::of(source, self, budget));
        if is_too_large {
            analysis.diagnostics = vec![host::too_large("this")];
        } else if analysis.diagnostics.iter().any(|it| it.code == Code::Undecided) {
            let error = Diagnostic::error(Code::Undecided, "this is too long to read as you type");
            analysis.diagnostics = vec![error.help("`patter check` reads all of it")];
        }
        analysis
    }

    pub(super) fn has_read(&self, file: &Path) -> bool {
        self.disk.paths().iter().any(|path| identity(path) == file)
    }

    pub(super) fn locator<'a>(&'a self, sources: &'a Sources) -> Locator<'a> {
        Locator { open: &self.open, sources, files: FxHashMap::default() }
    }
}

impl Files for Unsaved {
    fn read(&self, beside: &str, path: &str) -> io::Result<File> {
        let whole = Path::new(beside).with_file_name(path);
        self.disk.note(&whole);
        let identity = identity(&whole);
        if let Some((_, text)) = self.open.get(&identity) {
            // The mark leaves no doubt about the encoding.
            let bytes = format!("\u{feff}{}", text.as_str()).into_bytes();
            return Ok(File { name: whole.to_string_lossy().into_owned(), identity, bytes });
        }
        // A pipe or a terminal would keep the server waiting, or be its own input.
        if whole.metadata().is_ok_and(|facts| !facts.is_file() && !facts.is_dir()) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        self.disk.read(beside, path)
    }
}

/// Tells the client where spans are.
pub(super) struct Locator<'a> {
    open: &'a Snapshot,
    sources: &'a Sources,
    files: FxHashMap<FileId, (Uri, Text)>,
}

impl Locator<'_> {
    /// `None` for a text that is built in.
    pub(super) fn locate(&mut self, span: Span) -> Option<Location> {
        let source = &self.sources[span.file];
        if matches!(source.role, Role::Library | Role::Setting) {
            return None;
        }
        let (uri, text) = self.files.entry(span.file).or_insert_with(|| {
            let path = Path::new(&source.name);
            let open = self.open.get(&identity(path)).cloned();
            open.unwrap_or_else(|| (uri_of(path), Text::new(Source::clone(source))))
        });
        Some(Location { uri: uri.clone(), range: text.range(span.bytes()) })
    }
}
