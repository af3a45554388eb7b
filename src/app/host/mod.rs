//! The operating system: files, the terminal, threads, the clock and signals.

mod cap;
mod disk;
mod files;
mod interrupt;
mod progress;
mod read;
mod supervisor;
mod terminal;
mod workers;
mod write;

pub(crate) use disk::{Disk, Version};
pub(crate) use files::{cause, folder_of, has_script_ending};
pub(crate) use interrupt::was_interrupted;
pub(crate) use read::{ScriptFile, read_script, read_standard_input, too_large, unreadable};
pub(crate) use supervisor::{supervise, supervise_reading, within, within_reading};
pub(crate) use terminal::Stream;
pub(crate) use workers::on_workers;
pub(crate) use write::{append, write_file};

pub(crate) use super::allowance::Allowance;
