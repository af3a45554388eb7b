//! Performing the routine again after a new entry: old choices are replayed, and only new output is
//! shown.

use std::hash::{BuildHasher, RandomState};

use super::draft::Draft;
use super::screen::Screen;
use crate::base::wording::counted;
use crate::cards::TableView;
use crate::diagnostic::{Diagnostic, Sources};
use crate::outcome::{ChoiceKind, Happening, Performance, Shown};
use crate::perform::{Answer, Audience, Prompt, Random, Replay, Spectator};

const MOST_CHOICES_TOLD: usize = 20;

/// Makes the routine's choices again, and new ones at random.
pub(super) fn spectator(draft: &Draft) -> impl Spectator {
    let random = || Random::seeded(RandomState::new().hash_one(()));
    LenientReplay {
        recorded: Replay::from_token(&draft.replay).unwrap_or_default().then(random()),
        spare: random(),
    }
}

/// Unlike a replay, it lets a `say` fail, and it chooses afresh where a new solution of `find` has
/// taken a way away.
struct LenientReplay<S> {
    recorded: S,
    spare: Random,
}

impl<S: Spectator> Spectator for LenientReplay<S> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        self.recorded.answer(prompt).or_else(|_| self.spare.answer(prompt))
    }
}

/// Puts on the screen what the routine has not shown yet.
pub(super) struct NewOutput<'a> {
    draft: &'a Draft,
    screen: &'a Screen,
    sources: &'a Sources,
    pub(super) happenings: usize,
    /// The table as the screen last had it.
    pub(super) drawn: Option<TableView>,
    choices: usize,
    /// Under `find`, what is new isn't known until the end: another solution makes it another
    /// performance.
    held: Vec<Happening>,
}

impl<'a> NewOutput<'a> {
    pub(super) fn new(draft: &'a Draft, screen: &'a Screen, sources: &'a Sources) -> Self {
        Self { draft, screen, sources, happenings: 0, drawn: None, choices: 0, held: Vec::new() }
    }

    pub(super) fn finish(&mut self, performance: &Performance) {
        let seen =
            if performance.solution == self.draft.solution { self.draft.happenings } else { 0 };
        if self.held.len() > seen && seen < self.draft.happenings {
            self.screen.remark(
                "`find` has a new first solution, so the routine is performed again from the top.",
            );
        }
        std::mem::take(&mut self.held)
            .into_iter()
            .skip(seen)
            .for_each(|happening| self.tell(happening));
        if self.choices > MOST_CHOICES_TOLD {
            self.screen.remark(&format!(
                "… and {}.",
                counted(self.choices - MOST_CHOICES_TOLD, "more choice")
            ));
        }
    }

    fn tell(&mut self, happening: Happening) {
        if let Happening::Chose(choice) = &happening {
            // The drawing says how the cards fell.
            let is_mixing = matches!(choice.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle);
            self.choices += usize::from(!is_mixing);
            if is_mixing || self.choices > MOST_CHOICES_TOLD {
                return;
            }
        }
        self.screen.tell(&happening, self.sources);
        if let Happening::Shown { shown: Shown::Table(table), .. } = happening {
            self.drawn = Some(table);
        }
    }
}

impl Audience for NewOutput<'_> {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, happening: Happening) {
        self.happenings += 1;
        if self.draft.solution.is_some() {
            self.held.push(happening);
        } else if self.happenings > self.draft.happenings {
            self.tell(happening);
        }
    }
}

/// Keeps the last thing said.
#[derive(Default)]
pub(super) struct LastSaid(pub(super) String);

impl Audience for LastSaid {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, happening: Happening) {
        if let Happening::Said { text, .. } = happening {
            self.0 = text;
        }
    }
}
