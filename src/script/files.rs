//! The files that a script names.

use std::io;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::base::budget::Budget;
use crate::base::encoding::Decoded;
use crate::base::limits;
use crate::cards::Face;
use crate::diagnostic::{Code, Diagnostic, Label, Role, Source, Sources};
use crate::stack_file;
use crate::syntax::tree::{Quoted, StackFile};

/// Where `use` and `deck from` get their files.
pub(crate) trait Files {
    /// `beside` is the name of the source that asks.
    fn read(&self, beside: &str, path: &str) -> io::Result<File>;
}

#[derive(Debug)]
pub(crate) struct File {
    pub(crate) name: String,
    /// The same however the file is reached.
    pub(crate) identity: PathBuf,
    /// Of a file that is too large, just enough to tell.
    pub(crate) bytes: Vec<u8>,
}

impl File {
    pub(super) fn source(&self, role: Role) -> Source {
        Source::decoded(&self.name, role, &Decoded::of(&self.bytes))
    }
}

pub(super) fn read(
    path: &Quoted,
    sources: &Sources,
    files: &dyn Files,
) -> Result<File, Diagnostic> {
    let file = files.read(&sources[path.span.file].name, &path.text).map_err(|error| {
        let why = match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".to_owned(),
            other => other.to_string(),
        };
        Diagnostic::error(Code::UnreadableFile, format!("\"{}\" can't be read", path.text))
            .label(path.span, why)
            .help("a file is looked for in the folder of the script that names it")
    })?;
    if file.bytes.len() > limits::FILE_BYTES {
        return Err(Diagnostic::error(Code::TooLarge, format!("\"{}\" is too large", path.text))
            .label(path.span, "this file")
            .help(format!("Patter reads files of up to {} MiB", limits::FILE_BYTES >> 20)));
    }
    Ok(file)
}

/// Reads each stack file once.
#[derive(Default)]
pub(super) struct Stacks {
    read: FxHashMap<(PathBuf, Option<String>), Result<Vec<Face>, Diagnostic>>,
    pub(super) warnings: Vec<Diagnostic>,
    /// Kept apart, since they may explain an error.
    pub(super) encodings: Vec<Diagnostic>,
    /// The budget ran out, so what has been read means nothing.
    pub(super) is_halted: bool,
}

impl Stacks {
    pub(super) fn read(
        &mut self,
        StackFile { path, name }: &StackFile,
        sources: &mut Sources,
        files: &dyn Files,
        budget: &Budget,
    ) -> Result<Vec<Face>, Diagnostic> {
        if self.is_halted {
            return Ok(Vec::new());
        }
        let file = read(path, sources, files)?;
        let at_the_script = |mut diagnostic: Diagnostic| {
            diagnostic.labels.insert(0, Label { span: path.span, text: "read here".to_owned() });
            diagnostic
        };
        let name = name.as_ref().map(|name| &*name.text);
        let faces = self
            .read
            .entry((file.identity.clone(), name.map(str::to_owned)))
            .or_insert_with(|| {
                let id = sources.add(file.source(Role::Stack));
                self.encodings.extend(Diagnostic::of_encoding(&sources[id], id).map(at_the_script));
                let stack = stack_file::read_named(&sources[id], id, name, budget);
                self.is_halted = budget.exhausted().is_some();
                let stack = stack.map_err(at_the_script)?;
                self.warnings.extend(stack.warnings.into_iter().map(at_the_script));
                Ok(stack.faces)
            });
        faces.clone()
    }
}
