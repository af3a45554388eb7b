//! The REPL. Its entries add up to a script, and the table on the screen is always one that this
//! script can reach.
//!
//! An entry is compiled by itself, and goes on from the cards and variables that the last one left.
//! Only one that may change what went before, such as any move after a `find`, has the whole script
//! performed again, with the choices already made.

mod assistant;
mod command;
mod compose;
mod dispatch;
mod draft;
mod editor;
mod enter;
mod files;
mod follow;
mod help;
mod history;
mod input;
mod paths;
mod performance;
mod pipe;
mod screen;
mod state;
mod timeline;
mod transcript;
mod vocabulary;

use std::path::Path;

use self::command::ColonCommand;
use self::draft::Draft;
use self::input::EntryReader;
use self::screen::Screen;
use self::state::Repl;
use self::timeline::Timeline;
use crate::app::host;
use crate::outcome::Verdict;

/// Runs until the input ends. Of piped input, the verdict is that of the worst entry.
pub(crate) fn start(script: Option<&Path>, settings: &[(String, String)]) -> Verdict {
    let screen = Screen::default();
    let script = match script.map(host::read_script).transpose() {
        Ok(script) => script,
        Err(error) => return screen.refuse(error),
    };
    let mut repl = Repl {
        settings,
        input: EntryReader::open(),
        screen,
        timeline: Timeline::new(Draft::blank()),
    };
    if repl.input.is_typed() {
        repl.screen.remark(help::GREETING);
    }
    let mut failures = Vec::from_iter(script.and_then(|script| repl.open(&script).err()));
    while let Some(entry) = repl.input.next(repl.timeline.now()) {
        let done = match ColonCommand::parse(&entry, repl.timeline.now()) {
            None => repl.enter(&entry),
            Some(Ok((ColonCommand::Quit, _))) => break,
            Some(Ok((command, argument))) => repl.obey(command, argument),
            Some(Err(error)) => Err(repl.screen.refuse(error)),
        };
        failures.extend(done.err().filter(|_| !repl.input.is_typed()));
    }
    let by_rank = [Verdict::Error, Verdict::Failed, Verdict::Refuted, Verdict::Undecided];
    by_rank.into_iter().find(|verdict| failures.contains(verdict)).unwrap_or(Verdict::Passed)
}
