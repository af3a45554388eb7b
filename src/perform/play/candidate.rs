//! One of the performances that fit all that the spectator has let on.

use std::collections::VecDeque;

use crate::compile::{Cue, Function, Instruction, Pc};
use crate::diagnostic::Span;
use crate::machine::{Answer, Fork, Plain};
use crate::outcome::{Happening, Moment, MomentKind, SightKind, Step, Viewer};
use crate::perform::audience::Audience;
use crate::perform::performer::{Conclusion, Pause, Performer, Suspended};
use crate::perform::question::Way;
use crate::perform::viewpoint::Viewpoint;

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) performance: Suspended,
    pub(super) viewpoint: Viewpoint,
    /// The ways that it takes the spectator to have thought of, in order.
    pub(super) thoughts: Vec<Way>,
    /// What the audience has yet to be told, if it turns out to be this one.
    pub(super) happenings: Vec<Happening>,
    coming: VecDeque<Next>,
    /// To the choice that it stands at.
    answer: Option<(Fork, Answer)>,
}

/// The next thing that concerns the spectator.
#[derive(Clone)]
pub(super) enum Next {
    Moment(Moment),
    /// A note of something that takes no look at a hidden card.
    Reflection(Moment),
    Ask(Ask),
    Choice(Fork, Pc),
    End(Conclusion),
}

#[derive(Clone)]
pub(super) struct Ask {
    pub(super) span: Span,
    pub(super) answer: Plain,
    /// Whether that is the number of a pile.
    pub(super) is_of_a_pile: bool,
}

impl Next {
    /// Whether the spectator could not tell them apart.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Moment(one), Self::Moment(other)) => one == other,
            (Self::Ask(one), Self::Ask(other)) => one.span == other.span,
            (Self::Choice(_, one), Self::Choice(_, other)) => one == other,
            (Self::Reflection(_), Self::Reflection(_)) | (Self::End(_), Self::End(_)) => true,
            _ => false,
        }
    }
}

impl Candidate {
    pub(super) fn new(performer: &Performer, viewpoint: Viewpoint) -> Self {
        let (thoughts, happenings, coming, answer) = Default::default();
        Self { performance: performer.suspended(), viewpoint, thoughts, happenings, coming, answer }
    }

    /// It must have been advanced.
    pub(super) fn next(&self) -> &Next {
        &self.coming[0]
    }

    pub(super) fn pass(&mut self) {
        self.coming.pop_front();
    }

    pub(super) fn choose(&mut self, answer: Answer) {
        if let Some(Next::Choice(fork, _)) = self.coming.pop_front() {
            self.answer = Some((fork, answer));
        }
    }

    /// Lets the performer stand where this candidate does, for a while.
    pub(super) fn resumed<T>(
        &mut self,
        performer: &mut Performer,
        work: impl FnOnce(&mut Performer, &mut Self) -> T,
    ) -> T {
        performer.exchange(&mut self.performance);
        let result = work(performer, self);
        performer.exchange(&mut self.performance);
        result
    }

    /// Performs until something is next.
    pub(super) fn advance(&mut self, performer: &mut Performer, keeps_steps: bool) {
        self.resumed(performer, |performer, this| {
            if let Some((fork, answer)) = this.answer.take() {
                performer.take(fork, answer);
            }
            while this.coming.is_empty() {
                let mut noticed = Noticed(Vec::new());
                let pause = performer.proceed(&mut noticed);
                noticed.0.into_iter().for_each(|it| this.notice(it, performer, keeps_steps));
                this.coming.extend(pause.map(|pause| match pause {
                    Pause::Choice(fork) => Next::Choice(fork, performer.machine().state.pc),
                    Pause::End(conclusion) => Next::End(conclusion),
                }));
            }
        });
    }

    fn notice(&mut self, happening: Happening, performer: &Performer, keeps_steps: bool) {
        let before = self.viewpoint.appearance.table();
        for moment in self.viewpoint.notice(&happening) {
            let is_a_reflection = || match &happening {
                Happening::Step(Step { sight: Some(sight), .. })
                    if sight.kind == SightKind::Noted =>
                {
                    moment.table == before
                        && !(sight.cards.cards.is_empty() && reads_a_pile(performer))
                }
                _ => false,
            };
            self.coming.extend(match moment.kind {
                MomentKind::Answer => ask(performer).map(Next::Ask),
                MomentKind::Sight if is_a_reflection() => Some(Next::Reflection(moment)),
                // The spectator knows what they chose.
                MomentKind::Thought | MomentKind::Choice => None,
                _ => Some(Next::Moment(moment)),
            });
        }
        match happening {
            Happening::Step(step) if !keeps_steps => {
                self.happenings.extend(step.sight.and_then(|sight| sight.in_public(step.span)));
            }
            other => self.happenings.push(other),
        }
    }
}

/// The code of the statement that has just been done, from its end back.
fn last_statement<'a>(performer: &Performer<'a>) -> impl Iterator<Item = (Pc, &'a Instruction)> {
    let (program, last) = (performer.machine().program(), performer.machine().state.pc - 1);
    let is_in = move |&pc: &Pc| program.site(pc).statement == program.site(last).statement;
    (0..=last).rev().take_while(is_in).map(|pc| (pc, program.instruction(pc)))
}

fn reads_a_pile(performer: &Performer) -> bool {
    last_statement(performer).any(|(pc, instruction)| {
        matches!(instruction, Instruction::Index { .. } | Instruction::Slice { .. })
            && performer.machine().program().reads_the_table(pc)
    })
}

fn ask(performer: &Performer) -> Option<Ask> {
    let Cue::Learn { value, .. } = performer.last_cue()? else { return None };
    let machine = performer.machine();
    let is_a_result =
        |it: &&Instruction| it.overwrites().is_some() && !matches!(it, Instruction::Keep { .. });
    let source = last_statement(performer).map(|(_, instruction)| instruction).find(is_a_result);
    let answer = machine.settled(machine.read(value)).continue_value()?;
    let is_of_a_pile =
        matches!(source, Some(Instruction::Function { function: Function::PileOf, .. }))
            && answer.number().is_some();
    Some(Ask { span: performer.just_done(), answer, is_of_a_pile })
}

struct Noticed(Vec<Happening>);

impl Audience for Noticed {
    fn wants_steps(&self) -> bool {
        true
    }

    fn viewer(&self) -> Viewer {
        Viewer::Spectator
    }

    fn notice(&mut self, happening: Happening) {
        self.0.push(happening);
    }
}
