//! What both doors need of the computer: its files, its terminal, its threads, its clock and its signals.

mod cap;
mod disk;
mod interrupt;
mod progress;
mod read;
mod supervisor;
mod terminal;
mod workers;
mod write;

use std::io;
use std::path::Path;

pub(crate) use super::allowance::Allowance;
pub(crate) use disk::Disk;
pub(crate) use interrupt::was_interrupted;
pub(crate) use read::{read_script, read_standard_input, unreadable};
pub(crate) use supervisor::{supervise, within};
pub(crate) use terminal::Stream;
pub(crate) use workers::on_workers;
pub(crate) use write::write_file;

/// Why a file could not be read or written, without the system's error number.
pub(crate) fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// The folder that holds a file, which for a bare name is the current one.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
