//! The files that a piece of work reads, and whether they have changed since.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use indexmap::IndexMap;

use super::read::read_limited;
use crate::diagnostic::{Code, Diagnostic};
use crate::script::{File, Files};

/// Remembers every path that it was asked for, even in vain, with the file that was there.
#[derive(Debug, Default)]
pub(crate) struct Disk {
    asked: Mutex<IndexMap<PathBuf, Option<Version>>>,
    is_outdated: AtomicBool,
}

/// Differs after a save, and when a link or a folder on the way leads to another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    file: PathBuf,
    length: u64,
    times: [Option<SystemTime>; 2],
}

impl Version {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let facts = path.metadata().ok().filter(fs::Metadata::is_file)?;
        let times = [facts.created().ok(), facts.modified().ok()];
        Some(Self { file: path.canonicalize().ok()?, length: facts.len(), times })
    }
}

impl Disk {
    /// Call this before reading, so that a save in between counts as a change.
    pub(crate) fn note(&self, path: &Path) {
        self.asked().entry(path.to_owned()).or_insert_with(|| Version::of(path));
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.asked().keys().cloned().collect()
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.asked().iter().any(|(path, version)| Version::of(path) != *version)
    }

    /// Halts the work that is supervised with this disk. Its results are of no more use.
    pub(crate) fn mark_outdated(&self) {
        self.is_outdated.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_outdated(&self) -> bool {
        self.is_outdated.load(Ordering::Relaxed)
    }

    /// Refuses an output that would replace a file that has been read, under whatever name.
    pub(crate) fn spare(&self, output: &Path) -> Result<(), Diagnostic> {
        if !output.is_file()
            || self
                .asked()
                .values()
                .flatten()
                .all(|read| !same_file::is_same_file(&read.file, output).unwrap_or(false))
        {
            return Ok(());
        }
        let message =
            format!("the routine reads {}, and writing there would destroy it", output.display());
        Err(Diagnostic::error(Code::BadOption, message).help("name another file to write"))
    }

    fn asked(&self) -> MutexGuard<'_, IndexMap<PathBuf, Option<Version>>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Disk {
    fn read(&self, beside: &str, path: &str) -> io::Result<File> {
        let path = Path::new(beside).with_file_name(path);
        self.note(&path);
        let bytes = read_limited(fs::File::open(&path)?)?;
        Ok(File {
            name: path.to_string_lossy().into_owned(),
            identity: path.canonicalize().unwrap_or(path),
            bytes,
        })
    }
}
