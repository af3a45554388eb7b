//! `--watch`: doing the same again whenever a file that matters is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::load::has_script_ending;
use crate::app::host::{self, Disk, Stream};
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::Verdict;
use crate::render::Ink;

/// Editors save in several steps, so a change counts once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(50);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Repeats `work` until Ctrl-C, and gives its last verdict. `paths` are scripts, or folders of
/// them.
pub(super) fn watch(
    paths: &[PathBuf],
    work: impl Fn(&Disk) -> Verdict,
) -> Result<Verdict, Diagnostic> {
    let mut file_watcher = FileWatcher::new().map_err(|error| unwatchable(&error))?;
    for path in paths {
        file_watcher.add(path).map_err(|error| unwatchable(&error))?;
    }
    loop {
        if Stream::Out.is_terminal() && Stream::Out.style().colour {
            Stream::Out.print(CLEAR_SCREEN);
        }
        let disk = Disk::default();
        let verdict = work(&disk);
        for path in disk.into_paths().iter().filter(|path| !path.is_dir()) {
            // This fails for a missing folder, which the work has already reported.
            let _ = file_watcher.add(path);
        }
        if !host::was_interrupted() {
            let remark =
                Stream::Err.style().paint(Ink::Faint, "Watching for changes; Ctrl-C stops.");
            Stream::Err.print(&format!("\n{remark}\n"));
        }
        if !file_watcher.sees_a_change() {
            return Ok(verdict);
        }
    }
}

fn unwatchable(error: &notify::Error) -> Diagnostic {
    Diagnostic::error(Code::UnreadableFile, format!("the files can't be watched: {error}"))
        .help("check the path, or leave `--watch` out")
}

struct FileWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Watched with all that is in them.
    trees: Vec<PathBuf>,
    files: BTreeSet<PathBuf>,
}

impl FileWatcher {
    fn new() -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        Ok(Self {
            watcher: notify::recommended_watcher(sender)?,
            events,
            trees: Vec::new(),
            files: BTreeSet::new(),
        })
    }

    fn add(&mut self, path: &Path) -> notify::Result<()> {
        if path.is_dir() {
            let tree = path.canonicalize()?;
            self.watcher.watch(&tree, RecursiveMode::Recursive)?;
            self.trees.push(tree);
            return Ok(());
        }
        let as_named =
            host::folder_of(path).canonicalize()?.join(path.file_name().unwrap_or_default());
        for file in path.canonicalize().into_iter().chain([as_named]) {
            // Many editors save by putting a new file in the old one's place, which only its folder
            // notices.
            if self.files.insert(file.clone())
                && !self.trees.iter().any(|tree| file.starts_with(tree))
            {
                self.watcher.watch(host::folder_of(&file), RecursiveMode::NonRecursive)?;
            }
        }
        Ok(())
    }

    /// Waits, and gives `false` on Ctrl-C.
    fn sees_a_change(&self) -> bool {
        let mut changed = false;
        while !host::was_interrupted() {
            match self.events.recv_timeout(QUIET) {
                Ok(Ok(event)) if self.matters(&event) => changed = true,
                Ok(_) => {}
                Err(_) if changed => return true,
                Err(_) => {}
            }
        }
        false
    }

    fn matters(&self, event: &Event) -> bool {
        let found_by_search = |path: &Path| {
            let mut within = self.trees.iter().filter_map(|tree| path.strip_prefix(tree).ok());
            let hidden =
                |within: &Path| within.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
            (has_script_ending(path) || path.is_dir()) && within.any(|within| !hidden(within))
        };
        !event.kind.is_access()
            && event.paths.iter().any(|path| self.files.contains(path) || found_by_search(path))
    }
}
