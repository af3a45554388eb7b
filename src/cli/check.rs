//! `patter check`.

use std::path::Path;

use super::arguments::CheckCall;
use super::routine::spare_scripts;
use super::watch::watch;
use super::{bad_option, complain};
use crate::diagnostic::{Diagnostic, Sources};
use crate::halt::Halt;
use crate::host::{self, Budget, Disk, Stream};
use crate::outcome::{Performance, Proof, Verdict};
use crate::page;
use crate::perform::{Random, Replay};
use crate::script::{Entry, Rejected, Script};
use crate::{check, report, solve};

pub(super) fn check(call: &CheckCall) -> Result<Verdict, Diagnostic> {
    spare_scripts(call.html.as_deref(), call.routine.script.as_deref())?;
    if !call.watch {
        return Ok(check_once(call, &Disk::default()));
    }
    if call.routine.is_on_standard_input() {
        return Err(bad_option("standard input can't be watched").help("save the script, and give its file"));
    }
    watch(call.routine.script.as_slice(), |disk| check_once(call, disk))
}

fn check_once(call: &CheckCall, disk: &Disk) -> Verdict {
    let unit = if call.sample.is_some() { "performances" } else { "states" };
    let checked = call.routine.read().and_then(|source| {
        host::supervise(call.limits.or(Budget::CHECK), Some(unit), |halt| {
            let (script, entry) = call.routine.load(source, disk, halt)?;
            Ok((prove(call, &script, entry, halt), script, entry))
        })
    });
    match checked {
        Ok((proof, script, entry)) => {
            let written = call.html.as_ref().map_or(Ok(()), |path| write_page(call, path, &script, entry, &proof));
            tell(call, proof, written.err(), script.sources())
        }
        Err(Rejected { verdict, sources, diagnostics }) => {
            tell(call, Proof { diagnostics, ..Proof::new(verdict) }, None, &sources)
        }
    }
}

fn prove(call: &CheckCall, script: &Script, entry: Entry, halt: &Halt) -> Proof {
    let mut proof = match call.sample {
        Some(samples) => solve::sample(script, entry, samples, call.seed, halt),
        None => solve::check(script, check::Options { entry, solutions: call.solutions }, halt),
    };
    proof.diagnostics.extend_from_slice(script.warnings());
    proof
}

fn tell(call: &CheckCall, mut proof: Proof, unwritten: Option<Diagnostic>, sources: &Sources) -> Verdict {
    let verdict = if unwritten.is_some() { Verdict::Error } else { proof.verdict };
    if call.json {
        proof.diagnostics.splice(..0, unwritten);
        Stream::Out.print(&report::json::proof(&Proof { verdict, ..proof }, sources));
    } else {
        let style = Stream::Out.style();
        complain(&proof.diagnostics, sources);
        Stream::Out.print(&report::proof(&proof, sources, style));
        Stream::Out.print(&report::replays(&proof, sources, |token| call.routine.replay_command(token), style));
        complain(&unwritten, sources);
    }
    verdict
}

fn write_page(call: &CheckCall, path: &Path, script: &Script, entry: Entry, proof: &Proof) -> Result<(), Diagnostic> {
    let page = host::supervise(call.limits.or(Budget::CHECK), None, |halt| {
        page::verdict(script.sources(), proof, |token, recorder| match Replay::from_token(token) {
            Ok(replay) => solve::run(script, entry, &mut replay.then(Random::seeded(0)), recorder, halt),
            Err(error) => Performance::never_begun(Verdict::Error, vec![error]),
        })
    });
    host::write_file(path, &page)
}
