//! Performing an entry. Where the earlier ones are performed again, their choices are replayed, and
//! only new output is shown.

use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use rpds::Vector;

use super::compose::Compiled;
use super::draft::Draft;
use super::screen::Screen;
use crate::app::host::{self, Allowance};
use crate::base::wording::counted;
use crate::cards::TableView;
use crate::compile::Purpose;
use crate::diagnostic::{Diagnostic, FileId};
use crate::machine::Machine;
use crate::outcome::{ChoiceKind, Decided, Happening, Performance, Shown, Verdict};
use crate::perform::{Answer, Audience, Performer, Prompt, Random, Spectator};
use crate::prove;
use crate::script::{EntryPoint, Prelude};

const MOST_CHOICES_TOLD: usize = 20;

/// Also gives all the choices of the routine, old and new.
pub(super) fn perform(
    draft: &Draft,
    compiled: &Compiled,
    audience: &mut dyn Audience,
) -> (Performance, Vector<Answer>) {
    if let Some(error) = draft.lack_of_room() {
        return (Performance::never_begun(Verdict::Undecided, vec![error]), Vector::new());
    }
    let mut spectator = LenientReplay {
        recorded: &draft.answers,
        made: if compiled.is_whole { Vector::new() } else { draft.answers.clone() },
        random: Random::seeded(RandomState::new().hash_one(())),
    };
    let script = compiled.script();
    let performance = host::supervise(Allowance::RUN, Some("states"), |budget| {
        if compiled.is_whole {
            return prove::run(script, EntryPoint::MAIN.into(), &mut spectator, audience, budget);
        }
        let mut performer =
            Performer::new(script, EntryPoint::MAIN, &[], Purpose::Audience, budget);
        compiled.entry.prepare(performer.machine_mut());
        let performance = performer.perform(&mut spectator, audience);
        Performance { solution: draft.solution.clone(), rules: draft.rules.to_vec(), ..performance }
    });
    (performance, spectator.made)
}

/// Unlike a replay, it lets a `say` fail, and it chooses afresh where a new solution of `find` has
/// taken a way away.
struct LenientReplay<'a> {
    recorded: &'a Vector<Answer>,
    made: Vector<Answer>,
    random: Random,
}

impl Spectator for LenientReplay<'_> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        let recorded = self.recorded.get(self.made.len()).filter(|it| prompt.fork.allows(it));
        let answer = recorded.cloned().map_or_else(|| self.random.answer(prompt), Ok)?;
        self.made.push_back_mut(answer.clone());
        Ok(answer)
    }
}

/// What performing an entry came to.
pub(super) struct Attempt {
    pub(super) performance: Performance,
    /// The routine with the entry, as far as that got. `None` if it never began.
    pub(super) next: Option<Draft>,
    /// The table as the entry itself last drew it.
    pub(super) drawn: Option<TableView>,
}

/// Performs an entry before the user's eyes.
pub(super) fn attempt(draft: &Draft, compiled: &Compiled, screen: &Screen) -> Attempt {
    let script = compiled.script();
    let warnings = script.warnings().iter().filter(|warning| draft.is_news(warning));
    screen.complain(warnings.cloned(), script.sources());
    let mut output = NewOutput::new(draft, compiled, screen);
    let (mut performance, answers) = perform(draft, compiled, &mut output);
    output.finish(&performance);
    let next = output.end.map(|(prelude, line)| {
        let mut next = Draft {
            prelude,
            disk: compiled.disk.clone(),
            answers,
            happenings: output.happenings,
            view: Rc::new(std::mem::take(&mut performance.table)).into(),
            solution: performance.solution.clone(),
            rules: performance.rules.as_slice().into(),
            decisions: output.decisions,
            failed_at: (!performance.diagnostics.is_empty()).then_some(line),
            ..draft.clone()
        };
        next.transcript.push(&script.sources()[FileId::SCRIPT].text()[draft.transcript.bytes..]);
        let variables = performance.variables.iter().map(|(name, _)| name);
        for name in variables.chain(script.pile_names()).chain(script.declared_names()) {
            next.names.insert_mut(name.clone());
        }
        for &(_, span) in script.outline(EntryPoint::MAIN).claims.values() {
            next.claims.insert_mut(span);
        }
        next
    });
    Attempt { performance, next, drawn: output.drawn }
}

/// Puts on the screen what the routine has not shown yet.
struct NewOutput<'a> {
    draft: &'a Draft,
    compiled: &'a Compiled,
    screen: &'a Screen,
    happenings: usize,
    /// The table as the screen last had it.
    drawn: Option<TableView>,
    /// What the entry came to, and the line at which it stopped.
    end: Option<(Prelude, usize)>,
    choices: usize,
    decisions: Vector<Decided>,
    /// Under `find` or `decide`, what is new isn't known until the end: another solution or another
    /// decision makes it another performance.
    held: Vec<Happening>,
}

impl<'a> NewOutput<'a> {
    fn new(draft: &'a Draft, compiled: &'a Compiled, screen: &'a Screen) -> Self {
        let happenings = if compiled.is_whole { 0 } else { draft.happenings };
        let decisions = if compiled.is_whole { Vector::new() } else { draft.decisions.clone() };
        let (drawn, end, choices, held) = Default::default();
        Self { draft, compiled, screen, happenings, drawn, end, choices, decisions, held }
    }

    fn finish(&mut self, performance: &Performance) {
        let earlier = &self.draft.decisions;
        let change = if performance.solution != self.draft.solution {
            Some("`find` has a new first solution")
        } else {
            let decides_alike = self.decisions.iter().take(earlier.len()).eq(earlier);
            (!decides_alike).then_some("`decide` has a new rule")
        };
        let seen = if change.is_some() { 0 } else { self.draft.happenings };
        if let Some(change) = change.filter(|_| !self.held.is_empty() && self.draft.happenings > 0)
        {
            self.screen
                .remark(&format!("{change}, so the routine is performed again from the top."));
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
        if let Happening::Chose(_) | Happening::Decided(_) = &happening {
            // The drawing says how the cards fell.
            let is_mixing = matches!(&happening, Happening::Chose(choice)
                if matches!(choice.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle));
            self.choices += usize::from(!is_mixing);
            if is_mixing || self.choices > MOST_CHOICES_TOLD {
                return;
            }
        }
        self.screen.tell(&happening, self.compiled.script().sources());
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
        if let Happening::Decided(decided) = &happening {
            self.decisions.push_back_mut(decided.clone());
        }
        if self.compiled.is_whole && self.draft.has_sought() {
            self.held.push(happening);
        } else if self.happenings > self.draft.happenings {
            self.tell(happening);
        }
    }

    fn notice_the_end(&mut self, machine: &Machine) {
        let script = self.compiled.script();
        let line = script.sources().line(script.own_statement(machine.state.call_stack()));
        self.end = self.compiled.entry.outcome(machine).map(|prelude| (prelude, line));
    }
}
