//! Carries out a command that begins with a colon.

use super::command::ColonCommand;
use super::draft::Draft;
use super::state::{Done, Repl};
use super::timeline::Timeline;
use super::{help, paths};
use crate::render::one_line;

impl Repl<'_> {
    pub(super) fn obey(&mut self, command: ColonCommand, argument: &str) -> Done {
        match command {
            ColonCommand::Help => help::help(argument, self.timeline.now(), &self.screen),
            ColonCommand::Undo => {
                self.travel(Timeline::undo, "Undone", "There is nothing to undo.")
            }
            ColonCommand::Redo => {
                self.travel(Timeline::redo, "Done again", "There is nothing to redo.")
            }
            ColonCommand::Reset => self.reset(),
            ColonCommand::Check => self.check(),
            ColonCommand::Explain => self.explain(),
            ColonCommand::Follow => self.follow(argument),
            ColonCommand::Load => self.load(&paths::typed(argument)),
            ColonCommand::Save => self.save(&paths::typed(argument)),
            ColonCommand::Quit => Ok(()),
        }
    }

    fn travel(
        &mut self,
        step: fn(&mut Timeline) -> Option<String>,
        done: &str,
        at_the_end: &str,
    ) -> Done {
        let before = self.timeline.now().table().clone();
        match step(&mut self.timeline) {
            Some(deed) => self.screen.remark(&format!("{done}: {}", one_line(&deed))),
            None => self.screen.remark(at_the_end),
        }
        if *self.timeline.now().table() != before {
            self.screen.draw(self.timeline.now().table());
        }
        Ok(())
    }

    fn reset(&mut self) -> Done {
        self.timeline.advance(":reset", Draft::blank());
        self.screen.remark("A new deck, and no entries. `:undo` brings them back.");
        self.screen.draw(self.timeline.now().table());
        Ok(())
    }
}
