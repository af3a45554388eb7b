//! A script with the files that lie beside it, all in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Role, Source};
use crate::script::{self, File, Files, Rejected, Script};

#[derive(Default, Deserialize)]
pub(super) struct Routine {
    pub(super) name: String,
    pub(super) text: String,
    /// Each text by its file's name.
    pub(super) files: BTreeMap<String, String>,
    /// The names of those that have been read.
    #[serde(skip)]
    read: RefCell<BTreeSet<String>>,
}

impl Routine {
    pub(super) fn source(&self) -> Source {
        Source::new(&self.name, Role::Script, &self.text)
    }

    pub(super) fn load(&self, budget: &Budget) -> Result<Script, Rejected> {
        self.load_as(&self.text, budget)
    }

    /// Those that loading reads, however far it gets.
    pub(super) fn files_in_use(&self, budget: &Budget) -> BTreeSet<String> {
        _ = self.load(budget);
        self.read.take()
    }

    /// With another text in place of the script's.
    pub(super) fn load_as(&self, text: &str, budget: &Budget) -> Result<Script, Rejected> {
        script::load(Source::new(&self.name, Role::Script, text), &[], self, budget)
    }
}

impl Files for Routine {
    /// A browser tells a file's name but not its folder, so a path counts by its last part.
    fn read(&self, _: &str, path: &str) -> io::Result<File> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let text = self.files.get(name).ok_or(io::ErrorKind::NotFound)?;
        self.read.borrow_mut().insert(name.to_owned());
        Ok(File { name: name.to_owned(), identity: name.into(), bytes: text.clone().into() })
    }
}

/// A diagnostic in brief, for where there is no script to point into.
pub(super) fn trouble(mut diagnostic: Diagnostic) -> Value {
    adapt(std::slice::from_mut(&mut diagnostic));
    json!({ "message": diagnostic.message, "notes": Vec::from_iter(diagnostic.help) })
}

/// Leaves out the advice that only the command line can follow.
pub(super) fn adapt(diagnostics: &mut [Diagnostic]) {
    let is_usable = |advice: &str| !advice.contains("`--") && !advice.contains("`patter ");
    for diagnostic in diagnostics {
        diagnostic.message = diagnostic.message.replace("`--sample`", "a sample");
        diagnostic.notes.retain(|note| !note.starts_with("`--"));
        diagnostic.help = match diagnostic.code {
            Code::UnreadableFile => {
                Some("choose File, then Open, to put it beside the script".into())
            }
            _ => (diagnostic.help.as_ref())
                .map(|help| help.split("; ").filter(|advice| is_usable(advice)).join("; "))
                .filter(|help| !help.is_empty()),
        };
    }
}
