//! The files that scripts name, found on the disk.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use super::read::read_limited;
use crate::script::{File, Files};

/// Remembers every path that it was asked for, even in vain.
#[derive(Debug, Default)]
pub(crate) struct Disk {
    asked: Mutex<Vec<PathBuf>>,
}

impl Disk {
    pub(crate) fn into_paths(self) -> Vec<PathBuf> {
        self.asked.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Disk {
    fn read(&self, beside: &str, path: &str) -> io::Result<File> {
        let path = Path::new(beside).with_file_name(path);
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).push(path.clone());
        let bytes = read_limited(fs::File::open(&path)?)?;
        Ok(File {
            name: path.to_string_lossy().into_owned(),
            identity: path.canonicalize().unwrap_or(path),
            bytes,
        })
    }
}
