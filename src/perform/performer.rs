//! The driver of one performance: it runs the machine to its next event, and handles that.

use indexmap::IndexSet;

use super::decision::decided;
use super::steps::Draft;
use super::{Audience, LoopWatch, Prompt, Spectator, endless_loop, evidence, replay, sights};
use crate::base::budget::Budget;
use crate::cards::Actor;
use crate::cards::table::PileId;
use crate::compile::{Cue, EntryPoint, Instruction, Pc, Purpose};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Scene, Span};
use crate::machine::{Answer, Event, Fork, Machine, Mode, Pick, blame, halted};
use crate::outcome::{Choice, Happening, Performance, Round, Verdict};
use crate::script::Script;

/// Gives a performance on the plain machine, where every card is known.
pub(crate) struct Performer<'a> {
    script: &'a Script,
    budget: &'a Budget,
    entry: EntryPoint,
    machine: Machine<'a>,
    watch: LoopWatch,
    answers: Vec<Answer>,
    choices: Vec<Choice>,
    /// For each choice of an `either`, the branch taken.
    branches: Vec<Option<Span>>,
    /// The choice whose answer the next instruction takes.
    pending: Option<(Fork, Choice)>,
    /// The audience is told of each decision, which the machine makes without stopping.
    tells_decisions: bool,
    /// The step of the library move that is under way.
    library_move: Option<Draft>,
    /// What the audience is to be told of the next secret step.
    cover: Option<String>,
}

/// How a performance has ended.
type Conclusion = (Verdict, Option<Diagnostic>);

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
        let watch = LoopWatch::default();
        Self {
            script,
            budget,
            entry,
            machine,
            watch,
            answers: Vec::new(),
            choices: Vec::new(),
            branches: Vec::new(),
            pending: None,
            tells_decisions: evaluates == Purpose::Audience
                && script.outline(entry).first_decide.is_some(),
            library_move: None,
            cover: None,
        }
    }

    pub(crate) fn perform(
        &mut self,
        spectator: &mut dyn Spectator,
        audience: &mut dyn Audience,
    ) -> Performance {
        self.perform_until(spectator, audience, &|_, _| false)
    }

    /// Ends early, as passed, at an event that `is_far_enough`.
    pub(crate) fn perform_until(
        &mut self,
        spectator: &mut dyn Spectator,
        audience: &mut dyn Audience,
        is_far_enough: &dyn Fn(&Self, &Event) -> bool,
    ) -> Performance {
        if audience.wants_steps() && !self.opens_with_a_deck() {
            self.tell(Draft::of_new_deck(), audience);
        }
        let (verdict, error) = loop {
            let ending = match self.advance(audience) {
                Some(event) if is_far_enough(self, &event) => Some((Verdict::Passed, None)),
                Some(event) => self.handle(event, spectator, audience),
                None => None,
            };
            if let Some(ending) = ending {
                break ending;
            }
        };
        audience.notice_the_end(&self.machine);
        Performance {
            verdict,
            diagnostics: error.into_iter().collect(),
            table: self.machine.view(),
            choices: std::mem::take(&mut self.choices),
            replay: replay::token(
                &self.answers,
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
        &self.answers
    }

    /// For each choice, the source of the branch that it took, if it is that of an `either`.
    pub(crate) fn branches(&self) -> &[Option<Span>] {
        &self.branches
    }

    fn opens_with_a_deck(&self) -> bool {
        self.script.outline(self.entry).opening_deck(self.script.program()).is_some()
    }

    fn advance(&mut self, audience: &mut dyn Audience) -> Option<Event> {
        let wants_steps = audience.wants_steps();
        if audience.wants_instructions() {
            if audience.has_seen_enough(&self.machine) {
                return Some(Event::End);
            }
        } else if !wants_steps && !self.tells_decisions && self.pending.is_none() {
            return Some(self.machine.run());
        }
        let is_output = matches!(
            self.machine.instruction(),
            Instruction::Say(_) | Instruction::Show(_) | Instruction::Explain
        );
        let decided = self.tells_decisions.then(|| decided(&self.machine, self.script)).flatten();
        if wants_steps && (is_output || self.pending.is_some() || decided.is_some()) {
            audience.notice(Happening::Within(self.own_rounds().collect()));
        }
        let answer = self.pending.as_ref().and(self.answers.last());
        let staging = self.script.staging(self.entry);
        let draft = (wants_steps && self.library_move.is_none())
            .then(|| Draft::of_move(&self.machine, answer, self.script, staging))
            .flatten();
        if let Some(event) = self.machine.step() {
            return Some(event);
        }
        decided.into_iter().for_each(|decided| audience.notice(Happening::Decided(decided)));
        if let Some((fork, mut choice)) = self.pending.take() {
            if !fork.is_choice() {
                choice.value = evidence::card_list(&self.machine.mixed_cards());
            }
            audience.notice(Happening::Chose(choice.clone()));
            self.choices.push(choice);
        }
        match draft.or(self.library_move.take())? {
            draft if draft.goes_on(&self.machine) => self.library_move = Some(draft),
            draft => self.tell(draft, audience),
        }
        None
    }

    fn tell(&mut self, draft: Draft, audience: &mut dyn Audience) {
        for step in draft.finish(self.cover.take(), &self.machine) {
            if !audience.wants_steps() || self.budget.exhausted().is_some() {
                break;
            }
            audience.notice(Happening::Step(step));
        }
    }

    fn here(&self) -> Span {
        self.script.own_statement(self.machine.state.position())
    }

    /// The calls under way, and the instruction that has just been completed.
    fn last_position(&self) -> impl Iterator<Item = Pc> {
        let mut position: Vec<Pc> = self.machine.state.position().collect();
        position.last_mut().into_iter().for_each(|pc| *pc -= 1);
        position.into_iter()
    }

    fn just_done(&self) -> Span {
        self.script.own_statement(self.last_position())
    }

    fn last_actor(&self) -> Actor {
        self.script.program().directions.actor(self.last_position())
    }

    fn last_cue(&self) -> Option<Cue> {
        self.script.program().directions.cue(self.machine.state.pc() - 1)
    }

    fn own_rounds(&self) -> impl Iterator<Item = Round> {
        let is_own = |round: &Round| self.script.sources()[round.span.file].role != Role::Library;
        self.machine.rounds().into_iter().filter(is_own)
    }

    /// Within a secret, the outer cover stands, or the silence.
    fn begin_secret(&mut self, cover: String) {
        self.library_move.iter_mut().for_each(Draft::make_secret);
        if !self.last_actor().is_hidden_from_the_audience() {
            self.cover = Some(cover);
        }
    }

    fn let_see(&mut self, cue: Cue, audience: &mut dyn Audience) {
        let statement = self.script.program().site(self.machine.state.pc() - 1).statement;
        let is_in_the_library = self.script.sources()[statement.file].role == Role::Library;
        if is_in_the_library && self.script.staging(self.entry).is_none() {
            return;
        }
        let by = (self.just_done(), self.last_actor());
        let seen = sights::seen(cue, by, &self.machine, self.script);
        match &mut self.library_move {
            Some(draft) => draft.add(seen),
            None if audience.wants_steps() => {
                self.tell(Draft::of_sight(seen, &self.machine), audience)
            }
            None => seen.sight.in_public(seen.span).into_iter().for_each(|it| audience.notice(it)),
        }
    }

    fn handle(
        &mut self,
        event: Event,
        spectator: &mut dyn Spectator,
        audience: &mut dyn Audience,
    ) -> Option<Conclusion> {
        let skips_patter = spectator.skips_failing_patter();
        match event {
            Event::End => return Some((Verdict::Passed, None)),
            Event::Exhausted => {
                return Some((
                    Verdict::Undecided,
                    Some(self.located(halted(self.budget), "it had got this far")),
                ));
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
                return Some((Verdict::Error, Some(self.located((*fault).into(), "here"))));
            }
            Event::Fault(fault) => return self.failure((*fault).into(), Vec::new()),
            Event::Refuted => {
                let (error, marked) = evidence::refutation(&self.machine, self.script);
                return self.failure(error, marked);
            }
            Event::Round => {
                let position = self.watch.repeats(&mut self.machine, self.script.program())?;
                let scene = Scene { table: self.machine.view(), marked: Vec::new() };
                return Some((
                    Verdict::Failed,
                    Some(Diagnostic {
                        scene: Some(scene.into()),
                        ..endless_loop(&position, self.script)
                    }),
                ));
            }
            Event::Fork(fork) => return self.choose(fork, spectator),
            Event::Deduce(_) => {
                if audience.wants_steps() {
                    audience.notice(Happening::Reached(self.here()));
                }
                self.machine.pass();
            }
            Event::Reach(_) if audience.wants_steps() => {
                audience.notice(Happening::Reached(self.just_done()))
            }
            Event::Odds(..) | Event::Reach(_) => {}
            Event::Say(cover) if self.last_cue().is_some() => self.begin_secret(cover),
            Event::Show(_) if let Some(cue) = self.last_cue() => self.let_see(cue, audience),
            Event::Say(text) => audience.notice(Happening::Said { span: self.just_done(), text }),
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

    fn choose(&mut self, fork: Fork, spectator: &mut dyn Spectator) -> Option<Conclusion> {
        let prompt = Prompt::new(fork, &self.machine, self.script, self.budget);
        let answer = match spectator.answer(&prompt) {
            Ok(answer) => answer,
            Err(it) if it.code == Code::Undecided => return Some((Verdict::Undecided, Some(it))),
            Err(error) => return Some((Verdict::Error, Some(error))),
        };
        self.branches.push(prompt.branch(&answer));
        self.pending = Some((fork, prompt.into_choice(&answer)));
        self.answers.push(answer.clone());
        self.machine.answer(answer);
        self.watch = LoopWatch::default();
        None
    }

    fn failure(&self, error: Diagnostic, marked: Vec<usize>) -> Option<Conclusion> {
        let scene = Some(Box::new(Scene { table: self.machine.view(), marked }));
        Some((
            Verdict::Failed,
            Some(Diagnostic { scene, ..self.located(error, "this can't be done") }),
        ))
    }

    fn located(&self, error: Diagnostic, here: &str) -> Diagnostic {
        const MOST_LOOPS: usize = 4;
        let (position, sources): (Vec<Pc>, _) =
            (self.machine.state.position().collect(), self.script.sources());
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
