//! The history's file, in rustyline's format. Rustyline would rewrite a full file in place for each
//! entry, and lose the rest when a write fails. So it only reads the file, and here that grows by
//! whole entries or is replaced whole.

use std::borrow::Cow;
use std::fs::{self, OpenOptions};
use std::path::PathBuf;
use std::{env, io};

use directories::ProjectDirs;
use itertools::Itertools;

use super::screen::Screen;
use crate::app::host;

pub(super) const ENTRIES: usize = 10_000;
/// Without this first line, a file has no escapes.
const HEADER: &str = "#V2\n";

pub(super) struct History(pub(super) PathBuf);

impl History {
    pub(super) fn find() -> Option<Self> {
        let usual = || Some(ProjectDirs::from("", "", "patter")?.data_dir().join("history"));
        env::var_os("PATTER_HISTORY").map(PathBuf::from).or_else(usual).map(Self)
    }

    /// Leaves the header and the latest entries. The editor would stop reading at a byte that is no
    /// UTF-8, so each gets a mark in its place, and the file as it was is kept beside.
    pub(super) fn tidy(&self) -> Option<()> {
        let bytes = fs::read(&self.0).ok().filter(|bytes| !bytes.is_empty())?;
        let text = String::from_utf8_lossy(&bytes);
        if let Cow::Owned(_) = text {
            let copy = self.0.with_added_extension("damaged");
            fs::copy(&self.0, &copy).ok()?;
            Screen::default().remark(&format!(
                "The history held bytes that are no text, which now show as \u{fffd}. The old file \
                 is {}.",
                copy.display()
            ));
        }
        let mut lines = text.lines().peekable();
        let lines = match lines.next_if_eq(&HEADER.trim_end()) {
            Some(_) => lines.map(|line| format!("{line}\n")).collect_vec(),
            None => lines.map(line_for).collect(),
        };
        let tidy = HEADER.to_owned() + &lines[lines.len().saturating_sub(ENTRIES)..].concat();
        (tidy.as_bytes() != bytes).then(|| host::write_file(&self.0, &tidy).ok())?
    }

    /// Appending at once keeps the entries of two REPLs, and those of one that is killed.
    pub(super) fn add(&self, entry: &str) -> io::Result<()> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        fs::create_dir_all(host::folder_of(&self.0))?;
        let file = options.create(true).write(true).open(&self.0)?;
        file.lock()?;
        let header = if file.metadata()?.len() == 0 { HEADER } else { "" };
        host::append(&file, (header.to_owned() + &line_for(entry)).as_bytes())
    }
}

fn line_for(entry: &str) -> String {
    entry.replace('\\', r"\\").replace('\n', r"\n") + "\n"
}

#[cfg(test)]
mod tests {
    use rustyline::history::{FileHistory, History as _};

    use super::*;

    #[test]
    fn a_full_file_only_grows_until_it_is_next_opened() {
        let folder = tempfile::tempdir().unwrap();
        let history = History(folder.path().join("history"));
        let full = HEADER.to_owned() + &(0..ENTRIES).map(|n| format!("cut {n}\n")).join("");
        fs::write(&history.0, &full).unwrap();
        history.add("flip").unwrap();
        assert_eq!(fs::read_to_string(&history.0).unwrap(), full.clone() + "flip\n");
        history.tidy();
        assert_eq!(fs::read_to_string(&history.0).unwrap(), full.replace("cut 0\n", "") + "flip\n");
    }

    #[test]
    fn the_editor_reads_back_what_was_added_to_any_file() {
        let (old, new) = (r#"say "\n""#, "repeat 2 {\n  say \"\\\\n\"\n}");
        for stored in [format!("{HEADER}{}", line_for(old).trim_end()), format!("{old}\r\n")] {
            let folder = tempfile::tempdir().unwrap();
            let history = History(folder.path().join("history"));
            fs::write(&history.0, stored).unwrap();
            history.tidy();
            history.add(new).unwrap();
            let mut read = FileHistory::new();
            read.load(&history.0).unwrap();
            assert_eq!(read.iter().collect_vec(), [old, new]);
        }
    }
}
