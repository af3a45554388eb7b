//! Reading scripts and the files that they name.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::cause;
use crate::base::encoding::Decoded;
use crate::base::limits::FILE_BYTES;
use crate::base::wording::closest;
use crate::diagnostic::{Code, Diagnostic, Role, Source};

/// One byte more than is allowed tells that a file is too large, even one without an end.
pub(super) fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn read_script(path: &Path) -> Result<Source, Diagnostic> {
    ScriptFile::read(path).map(ScriptFile::decoded)
}

pub(crate) fn read_standard_input() -> Result<Source, Diagnostic> {
    ScriptFile::standard_input().map(ScriptFile::decoded)
}

/// A script as it is stored.
pub(crate) struct ScriptFile {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl ScriptFile {
    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::new(path, fs::File::open(path).and_then(read_limited))
    }

    pub(crate) fn standard_input() -> Result<Self, Diagnostic> {
        Self::new(Path::new("<stdin>"), read_limited(io::stdin()))
    }

    fn new(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<Self, Diagnostic> {
        let bytes = bytes.map_err(|error| unreadable(path, &error))?;
        let name = path.to_string_lossy().into_owned();
        if bytes.len() > FILE_BYTES { Err(too_large(&name)) } else { Ok(Self { name, bytes }) }
    }

    fn decoded(self) -> Source {
        Source::decoded(self.name, Role::Script, &Decoded::of(&self.bytes))
    }
}

pub(crate) fn too_large(name: &str) -> Diagnostic {
    let message =
        format!("{name} is larger than the limit of {} MiB for a script", FILE_BYTES >> 20);
    Diagnostic::error(Code::TooLarge, message).help("is this the file that you meant?")
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let help = match error.kind() {
        ErrorKind::NotFound => similar_file(path).map_or_else(
            || "check the spelling, and which folder you are in".to_owned(),
            |similar| format!("did you mean {similar}?"),
        ),
        ErrorKind::IsADirectory => {
            "name one script in it, or give the folder to `patter test`".to_owned()
        }
        _ => "check that you are allowed to read it".to_owned(),
    };
    Diagnostic::error(
        Code::UnreadableFile,
        format!("{} can't be read: {}", path.display(), cause(error)),
    )
    .help(help)
}

fn similar_file(path: &Path) -> Option<String> {
    let wanted = path.with_extension("trick");
    let wanted = wanted.file_name()?.to_str()?;
    let entries = fs::read_dir(super::folder_of(path)).ok()?;
    let names: Vec<String> =
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    let mut names =
        names.iter().map(String::as_str).filter(|name| Some(name.as_ref()) != path.file_name());
    let name = names
        .clone()
        .find(|name| name.eq_ignore_ascii_case(wanted))
        .or_else(|| closest(wanted, &mut names))?;
    Some(path.with_file_name(name).display().to_string())
}
