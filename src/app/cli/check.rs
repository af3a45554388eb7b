//! `patter check`.

use std::path::Path;
use std::time::{Duration, Instant};

use super::arguments::CheckCall;
use super::errors::{bad_option, complain};
use super::load::{rejected, spare_scripts};
use super::watch::watch;
use crate::app::host::{self, Allowance, Disk, Stream};
use crate::base::budget::Budget;
use crate::base::tuning::Tuning;
use crate::diagnostic::{Diagnostic, Sources};
use crate::outcome::{Performance, Proof, Verdict};
use crate::perform::{Random, Replay};
use crate::render::page;
use crate::script::{EntryPoint, Rejected, Script};
use crate::{prove, render};

pub(super) fn check(call: &CheckCall) -> Result<Verdict, Diagnostic> {
    spare_scripts(outputs(call))?;
    if call.csv.is_some() && call.csv == call.html {
        return Err(bad_option("`--csv` and `--html` name the same file")
            .help("give each a file of its own"));
    }
    if !call.watch {
        return Ok(check_once(call, &Disk::default()));
    }
    if call.routine.is_on_standard_input() {
        return Err(bad_option("standard input can't be watched")
            .help("save the script, and give its file"));
    }
    watch(call.routine.script.as_slice(), |disk| check_once(call, disk))
}

fn outputs(call: &CheckCall) -> impl Iterator<Item = &Path> {
    call.html.iter().chain(&call.csv).map(AsRef::as_ref)
}

fn check_once(call: &CheckCall, disk: &Disk) -> Verdict {
    let unit = if call.sample.is_some() { "performances" } else { "states" };
    let start = Instant::now();
    let checked = call.routine.read(disk).and_then(|source| {
        host::supervise_reading(disk, call.limits.or(Allowance::CHECK), Some(unit), |budget| {
            let (script, entry) = call.routine.load(source, disk, budget)?;
            outputs(call).try_for_each(|output| disk.spare(output)).map_err(rejected)?;
            Ok((prove(call, &script, entry, budget), script, entry))
        })
    });
    let elapsed = start.elapsed();
    match checked {
        _ if disk.is_outdated() => Verdict::Undecided,
        Ok((proof, script, entry)) => {
            let page = call.html.iter().map(|path| write_page(call, path, &script, entry, &proof));
            // An error leaves no figures, and those of an earlier check are worth more.
            let csv = call.csv.iter().filter(|_| proof.verdict != Verdict::Error);
            let csv =
                csv.map(|it| host::write_file(it, &render::spreadsheet(&proof, script.sources())));
            let unwritten = page.chain(csv).filter_map(Result::err).collect();
            tell(call, proof, unwritten, script.sources(), elapsed)
        }
        Err(mut rejected) => {
            super::stale_page::replace(call.html.as_deref(), &mut rejected);
            let Rejected { verdict, sources, diagnostics } = rejected;
            tell(call, Proof { diagnostics, ..Proof::new(verdict) }, Vec::new(), &sources, elapsed)
        }
    }
}

fn prove(call: &CheckCall, script: &Script, entry: EntryPoint, budget: &Budget) -> Proof {
    let tuning = Tuning::USUAL.without(call.without.iter().copied().collect());
    let options = prove::Options { entry, solutions: call.solutions, tuning };
    let mut proof = match call.sample {
        Some(samples) => prove::sample(script, options, samples, call.seed, budget),
        None => prove::check(script, options, budget),
    };
    proof.diagnostics.extend_from_slice(script.warnings());
    script.with_staging(entry, proof)
}

fn tell(
    call: &CheckCall,
    mut proof: Proof,
    unwritten: Vec<Diagnostic>,
    sources: &Sources,
    elapsed: Duration,
) -> Verdict {
    let verdict = if unwritten.is_empty() { proof.verdict } else { Verdict::Error };
    if call.json {
        proof.diagnostics.splice(..0, unwritten);
        proof.verdict = verdict;
        Stream::Out.print(&if call.stats {
            render::json::proof_with_stats(&proof, sources, elapsed)
        } else {
            render::json::proof(&proof, sources)
        });
    } else {
        let style = Stream::Out.style();
        complain(&proof.diagnostics, sources);
        Stream::Out.print(&render::proof(&proof, sources, style));
        Stream::Out.print(&render::replays(
            &proof,
            sources,
            |token| call.routine.replay_command(token),
            style,
        ));
        if call.stats {
            Stream::Out.print(&render::stats(&proof, elapsed));
        }
        complain(&unwritten, sources);
    }
    verdict
}

fn write_page(
    call: &CheckCall,
    path: &Path,
    script: &Script,
    entry: EntryPoint,
    proof: &Proof,
) -> Result<(), Diagnostic> {
    let page = host::supervise(call.limits.or(Allowance::CHECK), None, |budget| {
        page::verdict(script.sources(), proof, |token, recorder| match Replay::from_token(token) {
            Ok(replay) => prove::run(
                script,
                entry.into(),
                &mut replay.then(Random::seeded(0)),
                recorder,
                budget,
            ),
            Err(error) => Performance::never_begun(Verdict::Error, vec![error]),
        })
    });
    host::write_file(path, &page.to_string())
}
