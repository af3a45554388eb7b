//! Scripts from text, and a budget for checking them.

use std::io;

use crate::base::budget::{Budget, Reason};
use crate::diagnostic::{Role, Source};
use crate::script::{self, File, Files, Script};

pub(super) fn load(text: &str) -> Script {
    try_to_load(text).unwrap_or_else(|error| panic!("{error}:\n{text}"))
}

pub(super) fn try_to_load(text: &str) -> Result<Script, String> {
    script::load(Source::new("random", Role::Script, text), &[], &NoFiles, &Budget::default())
        .map_err(|rejected| format!("{:?}", rejected.diagnostics[0]))
}

/// A check that would never end is halted, so that its script can be reported.
pub(super) fn ample_budget() -> Budget {
    limited_budget(300_000_000)
}

pub(super) fn limited_budget(units: u64) -> Budget {
    Budget::metered(move |spent| (spent > units).then_some(Reason::Interrupted))
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: &str) -> io::Result<File> {
        Err(io::ErrorKind::NotFound.into())
    }
}
