//! The driver of one performance: it runs the machine to its next event, and handles that.

use indexmap::IndexSet;

use super::decision::decided;
use super::snapshots::Snapshots;
use super::speech::{spoken, spoken_text};
use super::steps::Draft;
use super::{Audience, LoopWatch, Prompt, Spectator, endless_loop, evidence, replay, sights};
use crate::base::budget::Budget;
use crate::cards::Actor;
use crate::cards::table::PileId;
use crate::compile::{Cue, EntryPoint, Instruction, Pc, Purpose};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Scene, Span};
use crate::machine::{Answer, Event, Fork, Machine, Mode, Pick, State, blame, halted};
use crate::outcome::{Choice, Happening, Performance, Round, Verdict};
use crate::script::Script;

/// Gives a performance on the plain machine, where every card is known.
pub(crate) struct Performer<'a> {
    script: &'a Script,
    pub(super) budget: &'a Budget,
    entry: EntryPoint,
    machine: Machine<'a>,
    /// The audience is told of each decision, which the machine makes without stopping.
    tells_decisions: bool,
    /// The patter is put into words, whether or not the audience wants steps.
    speaks: bool,
    progress: Progress,
}

/// What a performer keeps of the performance so far, besides the machine's state.
#[derive(Clone, Default)]
struct Progress {
    has_begun: bool,
    watch: LoopWatch,
    answers: Vec<Answer>,
    choices: Vec<Choice>,
    /// For each choice of an `either`, the branch taken.
    branches: Vec<Option<Span>>,
    /// The choice whose answer the next instruction takes.
    pending: Option<(Fork, Choice)>,
    /// The step of the library move that is under way.
    library_move: Option<Draft>,
    snapshots: Snapshots,
    /// What the audience is to be told of the next secret step.
    cover: Option<String>,
    /// The latest string to be put together, and how it is said.
    last_text: (String, String),
}

/// A performance that is laid aside, for the performer to take up again.
#[derive(Clone)]
pub(super) struct Suspended(State, Progress);

/// Why a performance can't go on by itself.
pub(super) enum Pause {
    Choice(Fork),
    End(Conclusion),
}

/// How a performance has ended.
pub(super) type Conclusion = (Verdict, Option<Diagnostic>);

impl<'a> Performer<'a> {
    /// `evaluates` says which code that only produces output is run, and which is skipped.
    pub(crate) fn new(
        script: &'a Script,
        entry: EntryPoint,
        plan: &'a [Pick],
        evaluates: Purpose,
        budget: &'a Budget,
    ) -> Self {
        let mut machine = Machine::new(script.executable(), entry, plan, Mode::Plain, budget);
        machine.evaluates = evaluates;
        let has_audience = evaluates == Purpose::Audience;
        Self {
            script,
            budget,
            entry,
            machine,
            tells_decisions: has_audience && script.outline(entry).first_decide.is_some(),
            speaks: has_audience && script.staging(entry).is_some(),
            progress: Progress::default(),
        }
    }

    /// Ends early, as passed, at an event that `is_far_enough`.
    pub(crate) fn perform_until(
        &mut self,
        spectator: &mut dyn Spectator,
        audience: &mut dyn Audience,
        is_far_enough: &dyn Fn(&Self, &Event) -> bool,
    ) -> Performance {
        let conclusion = loop {
            let pause = match self.advance(audience) {
                Some(event) if is_far_enough(self, &event) => break (Verdict::Passed, None),
                Some(event) => self.handle(event, spectator.skips_failing_patter(), audience),
                None => None,
            };
            match pause {
                Some(Pause::Choice(fork)) => match spectator.answer(&self.prompt(fork)) {
                    Ok(answer) => self.take(fork, answer),
                    Err(error) => break Self::stopped_by(error),
                },
                Some(Pause::End(conclusion)) => break conclusion,
                None => {}
            }
        };
        self.conclude(conclusion, audience)
    }

    /// Runs one instruction, for an audience that wants steps.
    pub(super) fn proceed(&mut self, audience: &mut dyn Audience) -> Option<Pause> {
        let event = self.advance(audience)?;
        self.handle(event, false, audience)
    }

    pub(super) fn suspended(&self) -> Suspended {
        Suspended(self.machine.state.clone(), self.progress.clone())
    }

    /// Takes up another performance, and leaves this one in its place.
    pub(super) fn exchange(&mut self, Suspended(state, progress): &mut Suspended) {
        std::mem::swap(&mut self.machine.state, state);
        std::mem::swap(&mut self.progress, progress);
    }

    pub(super) fn stopped_by(error: Diagnostic) -> Conclusion {
        let is_undecided = error.code == Code::Undecided;
        (if is_undecided { Verdict::Undecided } else { Verdict::Error }, Some(error))
    }

    pub(super) fn conclude(
        &mut self,
        (verdict, error): Conclusion,
        audience: &mut dyn Audience,
    ) -> Performance {
        audience.notice_the_end(&self.machine);
        Performance {
            verdict,
            diagnostics: error.into_iter().collect(),
            table: self.machine.view(),
            choices: std::mem::take(&mut self.progress.choices),
            replay: replay::token(
                &self.progress.answers,
                self.machine.aside_under_way() == Some(Purpose::Audience),
            ),
            unjudged: self.unjudged(),
            solution: None,
            rules: Vec::new(),
            variables: self.variables(),
            staging: self.script.staging(self.entry).cloned(),
        }
    }

    pub(crate) fn machine(&self) -> &Machine<'a> {
        &self.machine
    }

    /// For giving it a rule, or beginning elsewhere than at the top.
    pub(crate) fn machine_mut(&mut self) -> &mut Machine<'a> {
        &mut self.machine
    }

    pub(crate) fn answers(&self) -> &[Answer] {
        &self.progress.answers
    }

    /// For each choice, the source of the branch that it took, if it is that of an `either`.
    pub(crate) fn branches(&self) -> &[Option<Span>] {
        &self.progress.branches
    }

    pub(super) fn is_staged(&self) -> bool {
        self.script.staging(self.entry).is_some()
    }

    fn opens_with_a_deck(&self) -> bool {
        self.script.outline(self.entry).opening_deck(self.script.program()).is_some()
    }

    fn advance(&mut self, audience: &mut dyn Audience) -> Option<Event> {
        let wants_steps = audience.wants_steps();
        let has_begun = std::mem::replace(&mut self.progress.has_begun, true);
        if !has_begun && wants_steps && !self.opens_with_a_deck() {
            self.tell(Draft::of_new_deck(), audience);
        }
        if audience.wants_instructions() {
            if audience.has_seen_enough(&self.machine) {
                return Some(Event::End);
            }
        } else if !(wants_steps || self.tells_decisions || self.speaks)
            && self.progress.pending.is_none()
        {
            return Some(self.machine.run());
        }
        let is_output = matches!(
            self.machine.instruction(),
            Instruction::Say(_) | Instruction::Show(_) | Instruction::Explain
        );
        let decided = self.tells_decisions.then(|| decided(&self.machine, self.script)).flatten();
        if wants_steps && (is_output || self.progress.pending.is_some() || decided.is_some()) {
            audience.notice(Happening::Within(self.own_rounds().collect()));
        }
        let answer = self.progress.pending.as_ref().and(self.progress.answers.last());
        let staging = self.script.staging(self.entry);
        let draft = (wants_steps && self.progress.library_move.is_none())
            .then(|| Draft::of_move(&self.machine, answer, self.script, staging, audience.viewer()))
            .flatten();
        if wants_steps || self.speaks {
            self.put_into_words();
        }
        if let Some(event) = self.machine.step() {
            return Some(event);
        }
        decided.into_iter().for_each(|decided| audience.notice(Happening::Decided(decided)));
        if let Some((fork, mut choice)) = self.progress.pending.take() {
            if !fork.is_choice() {
                choice.value = evidence::card_list(&self.machine.mixed_cards());
            }
            audience.notice(Happening::Chose(choice.clone()));
            self.progress.choices.push(choice);
        }
        match draft.or(self.progress.library_move.take())? {
            draft if draft.goes_on(&self.machine) => self.progress.library_move = Some(draft),
            draft => self.tell(draft, audience),
        }
        None
    }

    /// A string has lost its cards and lists by the time that it is said, so they are worded as it
    /// is put together.
    fn put_into_words(&mut self) {
        let machine = &self.machine;
        let plain = |&part| machine.settled(machine.read(part)).continue_value();
        let words = match machine.instruction() {
            Instruction::Text { parts, .. } => {
                let parts = || parts.iter().filter_map(plain);
                (parts().map(|part| part.to_string()).collect(), spoken_text(parts()))
            }
            Instruction::Say(text) if let Some(said) = plain(text) => {
                (said.to_string(), spoken(&said))
            }
            _ => return,
        };
        if words.0 != words.1 {
            self.progress.last_text = words;
        }
    }

    fn spoken(&self, text: &str) -> String {
        let (latest, words) = &self.progress.last_text;
        if text == latest { words.clone() } else { text.to_owned() }
    }

    fn tell(&mut self, draft: Draft, audience: &mut dyn Audience) {
        let Progress { cover, snapshots, .. } = &mut self.progress;
        for step in draft.finish(cover.take(), &self.machine, snapshots, audience.viewer()) {
            if !audience.wants_steps() || self.budget.exhausted().is_some() {
                break;
            }
            audience.notice(Happening::Step(step));
        }
    }

    fn here(&self) -> Span {
        self.script.own_statement(self.machine.state.call_stack())
    }

    /// The calls under way, and the instruction that has just been completed.
    pub(super) fn last_position(&self) -> impl Iterator<Item = Pc> {
        let mut position: Vec<Pc> = self.machine.state.call_stack().collect();
        position.last_mut().into_iter().for_each(|pc| *pc -= 1);
        position.into_iter()
    }

    pub(super) fn just_done(&self) -> Span {
        self.script.own_statement(self.last_position())
    }

    fn last_actor(&self) -> Actor {
        self.script.program().directions.actor(self.last_position())
    }

    pub(super) fn last_cue(&self) -> Option<Cue> {
        self.script.program().directions.cue(self.machine.state.pc - 1)
    }

    fn own_rounds(&self) -> impl Iterator<Item = Round> {
        let is_own = |round: &Round| self.script.sources()[round.span.file].role != Role::Library;
        self.machine.rounds().into_iter().filter(is_own)
    }

    /// Within a secret, the outer cover stands, or the silence.
    fn begin_secret(&mut self, cover: String) {
        self.progress.library_move.iter_mut().for_each(Draft::make_secret);
        if !self.last_actor().is_hidden_from_the_audience() {
            self.progress.cover = Some(cover);
        }
    }

    fn let_see(&mut self, cue: Cue, audience: &mut dyn Audience) {
        let statement = self.script.program().site(self.machine.state.pc - 1).statement;
        let is_in_the_library = self.script.sources()[statement.file].role == Role::Library;
        if is_in_the_library && !self.is_staged() {
            return;
        }
        let by = (self.just_done(), self.last_actor());
        let seen = sights::seen(cue, by, &self.machine, self.script);
        match &mut self.progress.library_move {
            Some(draft) => draft.add(seen),
            None if audience.wants_steps() => {
                let (table, _) = self.progress.snapshots.take(self.machine.table(), &self.machine);
                self.tell(Draft::of_sight(seen, &table, audience.viewer()), audience)
            }
            None => seen.sight.in_public(seen.span).into_iter().for_each(|it| audience.notice(it)),
        }
    }

    fn handle(
        &mut self,
        event: Event,
        skips_patter: bool,
        audience: &mut dyn Audience,
    ) -> Option<Pause> {
        let end = |verdict, error| Some(Pause::End((verdict, error)));
        match event {
            Event::End => return end(Verdict::Passed, None),
            Event::Exhausted => {
                let error = self.located(halted(self.budget), "it had got this far");
                return end(Verdict::Undecided, Some(error));
            }
            // An error in a false claim's message must not hide that the claim is false.
            Event::Fault(_)
                if self
                    .machine
                    .aside_under_way()
                    .is_some_and(|it| skips_patter || it == Purpose::Message) =>
            {
                self.machine.abandon_aside()
            }
            Event::Fault(fault) if fault.is_error() => {
                return end(Verdict::Error, Some(self.located((*fault).into(), "here")));
            }
            Event::Fault(fault) => return self.failure((*fault).into(), Vec::new()),
            Event::Refuted => {
                let (error, marked) = evidence::refutation(&self.machine, self.script);
                return self.failure(error, marked);
            }
            Event::Round => {
                let position =
                    self.progress.watch.repeats(&mut self.machine, self.script.program())?;
                let scene = Scene { table: self.machine.view(), marked: Vec::new() };
                let error = endless_loop(&position, self.script);
                return end(
                    Verdict::Failed,
                    Some(Diagnostic { scene: Some(scene.into()), ..error }),
                );
            }
            Event::Fork(fork) => return Some(Pause::Choice(fork)),
            Event::Deduce(_) => {
                if audience.wants_steps() {
                    audience.notice(Happening::Reached(self.here()));
                }
                self.machine.pass();
            }
            Event::Reach(_) if audience.wants_steps() => {
                audience.notice(Happening::Reached(self.just_done()))
            }
            Event::Odds(..) | Event::Tallied(..) | Event::Reach(_) => {}
            Event::Say(cover) if self.last_cue().is_some() => {
                self.begin_secret(self.spoken(&cover))
            }
            Event::Show(_) if let Some(cue) = self.last_cue() => self.let_see(cue, audience),
            Event::Say(text) => {
                let (span, spoken) = (self.just_done(), self.spoken(&text));
                audience.notice(Happening::Said { span, text, spoken })
            }
            Event::Show(shown) => {
                audience.notice(Happening::Shown { span: self.just_done(), shown: *shown })
            }
            Event::Explain => {
                let deck = self.machine.pile_view(self.machine.table(), PileId::DECK);
                audience.notice(Happening::Explained {
                    span: self.just_done(),
                    deck,
                    laid: self.machine.laid(),
                });
            }
            Event::Unknown
            | Event::Reveal(_)
            | Event::Refine(_)
            | Event::Find(_)
            | Event::CaseSplit(_)
            | Event::MissingRow => {
                unreachable!("a performance has a complete plan, and knows every card")
            }
        }
        None
    }

    pub(super) fn prompt(&self, fork: Fork) -> Prompt<'_> {
        Prompt::new(fork, &self.machine, self.script, self.budget)
    }

    /// Answers the choice at hand.
    pub(super) fn take(&mut self, fork: Fork, answer: Answer) {
        let prompt = self.prompt(fork);
        let (branch, choice) = (prompt.branch(&answer), prompt.into_choice(&answer));
        self.progress.branches.push(branch);
        self.progress.pending = Some((fork, choice));
        self.progress.answers.push(answer.clone());
        self.progress.watch = LoopWatch::default();
        self.machine.answer(answer);
    }

    fn failure(&self, error: Diagnostic, marked: Vec<usize>) -> Option<Pause> {
        let scene = Some(Box::new(Scene { table: self.machine.view(), marked }));
        let error = Diagnostic { scene, ..self.located(error, "this can't be done") };
        Some(Pause::End((Verdict::Failed, Some(error))))
    }

    fn located(&self, error: Diagnostic, here: &str) -> Diagnostic {
        const MOST_LOOPS: usize = 4;
        let (position, sources): (Vec<Pc>, _) =
            (self.machine.state.call_stack().collect(), self.script.sources());
        let error = blame(error, here, &position, self.script.program(), sources);
        self.own_rounds().take(MOST_LOOPS).fold(error, |error, round| {
            let file = round.span.file;
            let of_file = if file == FileId::SCRIPT {
                String::new()
            } else {
                format!(" of {}", sources[file].name)
            };
            error.note(format!(
                "in round {} of the loop at line {}{of_file}",
                round.number,
                sources.line(round.span)
            ))
        })
    }

    fn unjudged(&self) -> Vec<Span> {
        let (outline, claims) = (self.script.outline(self.entry), &self.script.program().claims);
        let passed = outline.claims.iter().filter(|&(&claim, &(pc, _))| {
            self.machine.visited.contains(pc as usize)
                && !claims[claim as usize].kind.is_of_one_performance()
        });
        passed.map(|(_, &(_, span))| span).collect::<IndexSet<_>>().into_iter().collect()
    }

    fn variables(&self) -> Vec<(String, String)> {
        let variables =
            self.script.program().variables.iter().filter(|_| self.entry == EntryPoint::MAIN);
        let value = |register| {
            self.machine.outermost_variable(register).map(|value| self.machine.summary(value))
        };
        variables.filter_map(|(name, register)| Some((name.clone(), value(*register)?))).collect()
    }
}
