//! `patter disassemble`.

use super::arguments::ScriptArgs;
use super::errors::complain;
use crate::app::host::{self, Allowance, Disk, Stream};
use crate::outcome::Verdict;
use crate::render;

pub(super) fn disassemble(routine: &ScriptArgs) -> Verdict {
    let disk = Disk::default();
    let loaded = routine.read(&disk).and_then(|source| {
        let load = |budget: &_| routine.load(source, &disk, budget);
        host::supervise(Allowance::CHECK, None, load)
    });
    match loaded {
        Ok((script, _)) => {
            Stream::Out.print(&render::printable(&script.disassembly()));
            Verdict::Passed
        }
        Err(rejected) => {
            complain(&rejected.diagnostics, &rejected.sources);
            rejected.verdict
        }
    }
}
