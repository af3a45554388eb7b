//! A performance whose performer is a person. They see what a performer would, and must supply
//! each value that the script works out for them to say or act on. Their replies change nothing.

mod provenance;
mod quiz;

use std::ops::Range;

use itertools::Itertools;

use self::provenance::{Effort, Provenance, Taint, controlled, is_an_act};
use self::quiz::next_quiz;
use super::Audience;
use super::question::{Complaint, Form, Participant, Question, Reply, Way};
use super::speech::{gist, label, spoken};
use super::viewpoint::Viewpoint;
use crate::compile::{Decision, EntryPoint, Instruction, Pc};
use crate::diagnostic::{Diagnostic, FileId, Role, Span};
use crate::machine::{Machine, Plain};
use crate::outcome::{Happening, MomentKind, Viewer};
use crate::script::Script;

/// Of a `decide` or an `if`. With more, the answer is typed or not asked for.
const MOST_WAYS: usize = 60;
const NO_ACT: &str = "Nothing";

/// The audience of one performance, which it ends early if the participant gives up.
pub(crate) struct Rehearsal<'a> {
    script: &'a Script,
    participant: &'a mut dyn Participant,
    viewpoint: Viewpoint,
    provenance: Provenance,
    /// The `if` whose first act is yet to come.
    dilemma: Option<Dilemma>,
    pub(crate) score: Score,
    /// Why the participant gave no reply.
    pub(crate) interruption: Option<Diagnostic>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub(crate) right: u64,
    pub(crate) asked: u64,
}

/// Acts of which a worked condition picks one.
struct Dilemma {
    depth: usize,
    code: Range<Pc>,
    condition: Taint,
}

impl<'a> Rehearsal<'a> {
    pub(crate) fn new(
        script: &'a Script,
        entry: EntryPoint,
        participant: &'a mut dyn Participant,
    ) -> Self {
        let viewpoint = Viewpoint::new(Viewer::Performer, script.staging(entry).is_some());
        let (provenance, dilemma, score, interruption) = Default::default();
        Self { script, participant, viewpoint, provenance, dilemma, score, interruption }
    }

    fn examine(&mut self, machine: &Machine) -> Result<(), Diagnostic> {
        let (program, pc) = (machine.program(), machine.state.pc);
        let statement = program.site(pc).statement;
        let is_in_the_library =
            |pc| self.script.sources()[program.site(pc).statement.file].role == Role::Library;
        if machine.state.call_stack().any(is_in_the_library) {
            return Ok(());
        }
        self.settle_dilemma(machine)?;
        if program.directions.actor(machine.state.call_stack()).is_spectator {
            return Ok(());
        }
        match machine.instruction() {
            Instruction::Decide(decision) => return self.decide(decision, machine),
            &Instruction::Branch { test, .. } => {
                let condition = self.provenance.of_test(test, machine).through(statement);
                let is_an_if = self.script.sources().text(statement).starts_with("if");
                if is_an_if && condition.effort == Effort::Worked {
                    let (depth, code) = (machine.state.callers.len(), controlled(program, pc));
                    self.dilemma.get_or_insert(Dilemma { depth, code, condition });
                }
            }
            _ => {}
        }
        let is_worked = |this: &Self, it| this.provenance.of(it, machine).effort == Effort::Worked;
        while let Some((operand, words)) =
            next_quiz(machine, self.script, &|it| is_worked(self, it))
        {
            let working = self.provenance.of(operand, machine).through(statement).working;
            self.provenance.give(operand, machine);
            if let Some(answer) = machine.settled(machine.read(operand)).continue_value() {
                let moment = self.viewpoint.moment(MomentKind::Answer, words);
                self.ask(Question::about(&answer, moment, statement), &answer, &working)?;
            }
        }
        Ok(())
    }

    fn decide(&mut self, decision: &Decision, machine: &Machine) -> Result<(), Diagnostic> {
        let plain = |value| machine.settled(&value).continue_value();
        let Some(answer) = machine.decided(0).and_then(plain) else { return Ok(()) };
        let site = machine.program().site(machine.state.pc);
        let name = site.declares.map(|it| self.script.sources().text(it).replace('_', " "));
        let words = format!("Decide: {}?", name.unwrap_or_default());
        let moment = self.viewpoint.moment(MomentKind::Answer, words);
        let mut question = Question::about(&answer, moment, site.statement);
        let entries =
            (0..=MOST_WAYS).map_while(|it| machine.entry(machine.read(decision.list), it));
        let ways = entries.filter_map(plain).map(|it| Way::worded(label(&it))).collect_vec();
        if ways.len() <= MOST_WAYS {
            (question.form, question.ways) = (Form::Ways, ways);
        }
        self.ask(question, &answer, &[site.statement])
    }

    /// Asks which act comes first, once the machine has come to one or passed them all.
    fn settle_dilemma(&mut self, machine: &Machine) -> Result<(), Diagnostic> {
        let (program, depth, pc) =
            (machine.program(), machine.state.callers.len(), machine.state.pc);
        let act_of = |pc: Pc| {
            let statement = program.site(pc).statement;
            let own = (pc..program.code.len() as Pc)
                .take_while(|&it| program.site(it).statement == statement);
            { own }.any(|it| is_an_act(program, it)).then(|| self.script.sources().text(statement))
        };
        let is_settled = |it: &mut Dilemma| {
            depth < it.depth
                || depth == it.depth && (!it.code.contains(&pc) || act_of(pc).is_some())
        };
        let Some(Dilemma { depth: own, code, condition }) = self.dilemma.take_if(is_settled) else {
            return Ok(());
        };
        let answer = act_of(pc).filter(|_| depth == own && code.contains(&pc)).unwrap_or(NO_ACT);
        let acts = code.filter_map(act_of).unique().collect_vec();
        if !(1..MOST_WAYS).contains(&acts.len()) {
            return Ok(());
        }
        let ways = acts.into_iter().chain([NO_ACT]).map(|act| Way::worded(act.to_owned()));
        let moment = self.viewpoint.moment(MomentKind::Answer, "What do you do now?".to_owned());
        let question = Question::among(ways.collect(), moment, program.site(pc).statement);
        self.ask(question, &Plain::Text(answer.to_owned().into()), &condition.working)
    }

    fn ask(
        &mut self,
        mut question: Question,
        answer: &Plain,
        working: &[Span],
    ) -> Result<(), Diagnostic> {
        let meant = loop {
            match self.participant.reply(&question)? {
                Reply::Pass => break None,
                reply if let Some(meant) = question.answer_meant(&reply) => break Some(meant),
                _ => question.complaint = Some(Complaint::NoSuchWay),
            }
        };
        let is_right = meant == Some(gist(&label(answer)));
        self.score.asked += 1;
        self.score.right += u64::from(is_right);
        let answer = if let Plain::Bool(_) = answer { label(answer) } else { spoken(answer) };
        let (kind, words) = match is_right {
            true => (MomentKind::Right, format!("Right: {answer}")),
            false => {
                let own = working.iter().filter(|statement| statement.file == FileId::SCRIPT);
                let lines =
                    own.map(|&statement| format!("\n{}", self.script.sources().text(statement)));
                (MomentKind::Slip, format!("The answer is: {answer}{}", lines.collect::<String>()))
            }
        };
        self.participant.see(self.viewpoint.moment(kind, words));
        Ok(())
    }
}

impl Audience for Rehearsal<'_> {
    fn wants_steps(&self) -> bool {
        true
    }

    fn viewer(&self) -> Viewer {
        Viewer::Performer
    }

    fn notice(&mut self, happening: Happening) {
        self.viewpoint.notice(&happening).for_each(|moment| self.participant.see(moment));
    }

    fn wants_instructions(&self) -> bool {
        true
    }

    fn has_seen_enough(&mut self, machine: &Machine) -> bool {
        self.provenance.arrive(machine);
        self.interruption = self.examine(machine).err();
        self.provenance.follow(machine);
        self.interruption.is_some()
    }
}
