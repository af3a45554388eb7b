//! `patter run`.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use itertools::Itertools;

use super::arguments::RunCall;
use super::ask::Asker;
use super::console::Console;
use super::errors::{bad_option, complain};
use super::load::{rejected, spare_scripts};
use super::rehearse::rehearse;
use super::run_output::RunOutput;
use super::stale_page;
use crate::app::cribs;
use crate::app::host::{self, Allowance, Disk, Stream};
use crate::base::budget::Budget;
use crate::base::wording::counted;
use crate::cards::{Face, named_stack};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::outcome::{Performance, Verdict, Viewer};
use crate::perform::{Answer, Participant, Prompt, Random, Replay, Scripted, Spectator};
use crate::prove;
use crate::render::{self, Ink, page};
use crate::script::{EntryPoint, Rejected, Script};
use crate::stack_file::{self, Format, lost_backs};

pub(super) fn run(call: &RunCall) -> Result<Verdict, Diagnostic> {
    let outputs = || call.html.iter().chain(&call.save_deck).map(AsRef::as_ref);
    spare_scripts(outputs())?;
    call.save_deck.as_deref().map(deck_format).transpose()?;
    let in_person =
        [(call.ask, "--ask"), (call.rehearse, "--rehearse")].into_iter().find(|it| it.0);
    if let Some((_, flag)) = in_person.filter(|_| call.routine.is_on_standard_input()) {
        return Err(bad_option(format!("`{flag}` needs standard input for your answers"))
            .help("give the script as a file"));
    }
    let replay = call.replay.as_deref().map(Replay::from_token).transpose()?;
    let disk = Disk::default();
    let performed = call.routine.read(&disk).and_then(|source| {
        host::supervise(
            call.limits.or(Allowance::RUN),
            in_person.is_none().then_some("states"),
            |budget| {
                let (script, entry) = call.routine.load(source, &disk, budget)?;
                outputs().try_for_each(|output| disk.spare(output)).map_err(rejected)?;
                Ok(perform(call, &script, entry, replay, budget))
            },
        )
    });
    Ok(performed.unwrap_or_else(|mut rejected| {
        stale_page::replace(call.html.as_deref(), &mut rejected);
        let Rejected { verdict, sources, diagnostics } = rejected;
        tell(call, &Performance::never_begun(verdict, diagnostics), &[], None, &sources)
    }))
}

fn perform(
    call: &RunCall,
    script: &Script,
    entry: EntryPoint,
    replay: Option<Replay>,
    budget: &Budget,
) -> Verdict {
    let sources = script.sources();
    if !call.json {
        complain(script.warnings(), sources);
        let style = Stream::Out.style();
        let title = script.title().map(|title| style.paint(Ink::Strong, render::one_line(title)));
        title.into_iter().for_each(|title| Stream::Out.print(&format!("{title}\n\n")));
    }
    // Choices after a token's last are random, so a replay needs a fixed seed to be repeatable.
    let seed = call.seed.unwrap_or_else(|| if replay.is_some() { 0 } else { fresh_seed() });
    if call.rehearse {
        return tell(call, &rehearse(script, entry, seed, budget), &[], None, sources);
    }
    let (by_chance, is_staged) = (Cell::new(false), script.staging(entry).is_some());
    let stream = if call.json { Stream::Err } else { Stream::Out };
    let console = call.ask.then(|| Console::new(Viewer::Spectator, stream, budget));
    let mut asker = console.map(|console| Asker::new(console, is_staged));
    let (mut performance, output) = loop {
        let (random, by_chance) = (Random::seeded(seed), &by_chance);
        let open = OpenChoices { asker: asker.as_mut().map(|it| it as _), random, by_chance };
        let mut output = RunOutput::new(call, sources, is_staged);
        let mut run =
            |it: &mut dyn Spectator| prove::run(script, entry.into(), it, &mut output, budget);
        let performance = match replay.clone() {
            Some(replay) => run(&mut replay.then(open)),
            None => {
                let mut spectator = Scripted::new(call.choose.clone(), open);
                let mut performance = run(&mut spectator);
                if let (Some((name, value)), Verdict::Passed) =
                    (spectator.unused().first(), performance.verdict)
                {
                    let error = unused_choice(name, value, &performance);
                    spoil(&mut performance, error);
                }
                performance
            }
        };
        if !asker.as_mut().is_some_and(Asker::retraces) {
            break (performance, output);
        }
    };
    // What was found is the method.
    if call.ask && is_staged {
        (performance.solution, performance.unjudged) = Default::default();
    }
    if output.silent && !call.json && performance.verdict == Verdict::Passed {
        Stream::Out.print(&render::draw_table(&performance.table, &[], Stream::Out.style()));
    }
    if let Err(error) = save(call, &mut performance, output.recorder, script, entry) {
        spoil(&mut performance, error);
    }
    if call.save_deck.is_some() && performance.verdict == Verdict::Passed {
        performance.diagnostics.extend(lost_backs(performance.table.deck()));
    }
    if call.json {
        performance.diagnostics.extend_from_slice(script.warnings());
    }
    tell(call, &performance, &output.said, by_chance.get().then_some(seed), sources)
}

/// Short enough to type again.
fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

/// Makes the choices that the command line leaves open.
struct OpenChoices<'a> {
    asker: Option<&'a mut dyn Participant>,
    random: Random,
    by_chance: &'a Cell<bool>,
}

impl Spectator for OpenChoices<'_> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        self.by_chance.set(true);
        self.random.answer(prompt)
    }

    fn participant(&mut self) -> Option<&mut dyn Participant> {
        Some(*self.asker.as_mut()?)
    }
}

fn spoil(performance: &mut Performance, error: Diagnostic) {
    performance.verdict = Verdict::Error;
    performance.diagnostics.insert(0, error);
}

fn unused_choice(name: &str, value: &str, performance: &Performance) -> Diagnostic {
    let made = performance
        .choices
        .iter()
        .map(|choice| &choice.name)
        .unique()
        .map(|name| format!("`{name}`"))
        .join(", ");
    let help = match made.as_str() {
        "" => "this performance made no free choice; `--set` is for constants".to_owned(),
        _ => format!("each `--choose` serves one choice, and this performance's are called {made}"),
    };
    bad_option(format!("`--choose {name}={value}` was never used")).help(help)
}

fn deck_format(path: &Path) -> Result<Format, Diagnostic> {
    Format::of(path).ok_or_else(|| {
        bad_option(format!("the name {} doesn't say how to write the deck", path.display()))
            .help("end it in .txt, .csv, .tsv, .json or .svf")
    })
}

fn save(
    call: &RunCall,
    performance: &mut Performance,
    recorder: Option<page::Recorder>,
    script: &Script,
    entry: EntryPoint,
) -> Result<(), Diagnostic> {
    if let Some((path, recorder)) = call.html.as_ref().zip(recorder) {
        let allowance = Allowance { time: Some(cribs::TIME), ..call.limits.or(Allowance::RUN) };
        let cribs = host::supervise(allowance, None, |it| cribs::for_notes(script, entry, it));
        let page = page::walkthrough(script.sources(), recorder, performance, &cribs);
        host::write_file(path, &page.to_string())?;
    }
    if let (Some(path), Verdict::Passed) = (&call.save_deck, performance.verdict) {
        let faces = performance.table.deck().iter().map(|card| card.face).collect_vec();
        let format = deck_format(path)?;
        host::write_file(path, &stack_file::write(&faces, format)?)?;
        if format == Format::StackView {
            performance.diagnostics.extend(unfit_for_stackview(&faces, path));
        }
    }
    Ok(())
}

fn unfit_for_stackview(faces: &[Face], path: &Path) -> Option<Diagnostic> {
    let pack = named_stack("standard").unwrap_or_default();
    let flaw = if let Some(stranger) = faces.iter().find(|face| !pack.contains(face)) {
        format!("holds {stranger}")
    } else if let Some(twin) = faces.iter().duplicates().next() {
        format!("holds {twin} more than once")
    } else if faces.len() < pack.len() {
        format!("has only {}", counted(faces.len(), "card"))
    } else {
        return None;
    };
    let message = format!("StackView won't load {}: the deck {flaw}", path.display());
    Some(Diagnostic::warning(Code::UnwritableFile, message).help(
        "StackView needs the 52 playing cards, once each. The file is saved, and Patter reads it",
    ))
}

fn tell(
    call: &RunCall,
    performance: &Performance,
    said: &[String],
    seed: Option<u64>,
    sources: &Sources,
) -> Verdict {
    if call.json {
        Stream::Out.print(&render::json::performance(performance, said, seed, sources));
    } else {
        let style = Stream::Err.style();
        complain(&performance.diagnostics, sources);
        Stream::Err.print(&render::afterword(performance, sources, style));
        if let Some(seed) = seed {
            let remark = format!("Random choices: `--seed {seed}` makes them again.");
            Stream::Err.print(&(style.paint(Ink::Faint, remark) + "\n"));
        }
    }
    performance.verdict
}
