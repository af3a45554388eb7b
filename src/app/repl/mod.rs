//! The REPL. It keeps no machine: each entry is added to the routine so far, which is performed again from the top
//! with the choices already made. So the table on the screen is always one that the saved script can reach.

mod assistant;
mod command;
mod compose;
mod editor;
mod enter;
mod files;
mod help;
mod hint;
mod input;
mod paths;
mod pipe;
mod routine;
mod screen;
mod sitting;
mod timeline;
mod words;

use std::path::Path;

use self::command::Command;
use self::input::Input;
use self::routine::Routine;
use self::screen::Screen;
use self::timeline::Timeline;
use crate::app::host;
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::Verdict;
use crate::render::one_line;

/// A failure has been told by the time that it is returned.
type Done<T = ()> = Result<T, Verdict>;

struct Repl<'a> {
    settings: &'a [(String, String)],
    input: Input,
    screen: Screen,
    timeline: Timeline<Routine>,
}

/// Runs until the input ends. Of piped input, the verdict is that of the worst entry.
pub(crate) fn start(script: Option<&Path>, settings: &[(String, String)]) -> Verdict {
    let screen = Screen::default();
    let script = match script.map(host::read_script).transpose() {
        Ok(script) => script,
        Err(error) => return screen.refuse(error),
    };
    let mut repl =
        Repl { settings, input: Input::open(), screen, timeline: Timeline::new(Routine::blank()) };
    if repl.input.is_typed() {
        repl.screen.remark(help::GREETING);
    }
    let mut failures = Vec::from_iter(script.and_then(|script| repl.open(&script).err()));
    while let Some(entry) = repl.input.next(repl.timeline.now()) {
        let done = match Command::parse(&entry, repl.timeline.now()) {
            None => repl.enter(&entry),
            Some(Ok((Command::Quit, _))) => break,
            Some(Ok((command, argument))) => repl.obey(command, argument),
            Some(Err(error)) => Err(repl.screen.refuse(error)),
        };
        failures.extend(done.err().filter(|_| !repl.input.is_typed()));
    }
    let by_rank = [Verdict::Error, Verdict::Failed, Verdict::Refuted, Verdict::Undecided];
    by_rank.into_iter().find(|verdict| failures.contains(verdict)).unwrap_or(Verdict::Passed)
}

impl Repl<'_> {
    fn obey(&mut self, command: Command, argument: &str) -> Done {
        match command {
            Command::Help => help::help(argument, &self.screen),
            Command::Undo => self.travel(Timeline::undo, "Undone", "There is nothing to undo."),
            Command::Redo => self.travel(Timeline::redo, "Done again", "There is nothing to redo."),
            Command::Reset => self.reset(),
            Command::Check => self.check(),
            Command::Explain => self.explain(),
            Command::Follow => self.follow(argument),
            Command::Load => self.load(&paths::typed(argument)),
            Command::Save => self.save(&paths::typed(argument)),
            Command::Quit => Ok(()),
        }
    }

    fn travel(
        &mut self,
        step: fn(&mut Timeline<Routine>) -> Option<String>,
        done: &str,
        at_the_end: &str,
    ) -> Done {
        let before = self.timeline.now().table.clone();
        match step(&mut self.timeline) {
            Some(deed) => self.screen.remark(&format!("{done}: {}", one_line(&deed))),
            None => self.screen.remark(at_the_end),
        }
        if self.timeline.now().table != before {
            self.screen.draw(&self.timeline.now().table);
        }
        Ok(())
    }

    fn reset(&mut self) -> Done {
        self.timeline.advance(":reset", Routine::blank());
        self.screen.remark("A new deck, and no entries. `:undo` brings them back.");
        self.screen.draw(&self.timeline.now().table);
        Ok(())
    }
}

fn bad_command(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadOption, message)
}
