//! Finding the scripts under some paths.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::errors::bad_option;
use crate::app::host::{self, has_script_ending};
use crate::base::wording::listed;
use crate::diagnostic::Diagnostic;

/// Each script once, in the order of the paths and then of the names.
pub(super) fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths {
        if path.metadata().map_err(|error| host::unreadable(path, &error))?.is_dir() {
            search(path, &mut found)?;
        } else {
            found.push(path.clone());
        }
    }
    if found.is_empty() {
        let place = |path: &PathBuf| {
            if path == "." { "this folder".to_owned() } else { path.display().to_string() }
        };
        return Err(bad_option(format!(
            "there is no script under {}",
            listed(paths.iter().map(place), "or")
        ))
        .help("a script's name ends in .trick, and hidden folders are passed over"));
    }
    Ok(found
        .into_iter()
        .unique_by(|path| path.canonicalize().unwrap_or_else(|_| path.clone()))
        .collect())
}

fn search(folder: &Path, found: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            host::unreadable(&path, &error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))
        })?;
        let path = entry.path();
        if has_script_ending(path) && !path.is_dir() {
            found.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(())
}
