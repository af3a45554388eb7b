//! Play and Rehearse, in which the visitor takes part. The performance is given from the top after
//! every reply, with the same seed, and goes on as far as the next question.

use std::collections::VecDeque;
use std::slice;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::routine::Routine;
use crate::app::cribs;
use crate::base::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::Moment;
use crate::perform::{
    Answer, Complaint, Form, Nobody, Participant, Prompt, Question, Random, Rehearsal, Reply,
    Score, Spectator,
};
use crate::prove;
use crate::render::page::PublicStep;
use crate::script::EntryPoint;

/// Of the moments between two questions, the last so many are shown.
const MOST_MOMENTS: usize = 400;

#[derive(Deserialize)]
pub(super) struct Order {
    seed: u64,
    replies: Vec<Given>,
    /// Whether the visitor is the performer.
    rehearses: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Given {
    Way(usize),
    Typed(String),
    Pass,
}

pub(super) fn play(routine: &Routine, order: &Order, budget: &Budget) -> Value {
    let script = match routine.load(budget) {
        Ok(script) => script,
        Err(rejected) => return json!({ "steps": [], "verdict": rejected.verdict.name() }),
    };
    let (entry, mut random) = (EntryPoint::MAIN, Random::seeded(order.seed));
    let mut visitor = Visitor { replies: order.replies.iter(), moments: [].into(), question: None };
    let (performance, Score { right, asked }) = if order.rehearses {
        let mut rehearsal = Rehearsal::new(&script, entry, &mut visitor);
        (prove::run(&script, entry.into(), &mut random, &mut rehearsal, budget), rehearsal.score)
    } else {
        let mut spectator = InPerson { visitor: &mut visitor, random };
        (prove::run(&script, entry.into(), &mut spectator, &mut Nobody, budget), Score::default())
    };
    json!({
        "steps": visitor.moments.iter().map(PublicStep::of).collect_vec(),
        "question": visitor.question.as_ref().map(question),
        "verdict": performance.verdict.name(),
        "replay": performance.replay,
        "isStaged": performance.staging.is_some(),
        "hasCribs": cribs::exist(&script, entry),
        "score": [right, asked],
    })
}

fn question(question: &Question) -> Value {
    let ways = question.ways.iter();
    let ways = ways.map(|it| json!({ "words": it.words, "parts": it.parts, "cards": it.cards }));
    json!({
        "step": PublicStep::of(&question.moment),
        "form": match question.form {
            Form::Ways => json!("ways"),
            Form::Number => json!("number"),
            Form::Text => json!("text"),
            Form::Order(piles) => json!(piles),
        },
        "ways": ways.collect_vec(),
        "complaint": question.complaint.map(Complaint::in_words),
    })
}

struct Visitor<'a> {
    /// Those that are yet to be used.
    replies: slice::Iter<'a, Given>,
    /// Since the last reply.
    moments: VecDeque<Moment>,
    question: Option<Question>,
}

impl Participant for Visitor<'_> {
    fn see(&mut self, moment: Moment) {
        self.moments.push_back(moment);
        self.moments.drain(..self.moments.len().saturating_sub(MOST_MOMENTS));
    }

    fn reply(&mut self, question: &Question) -> Result<Reply, Diagnostic> {
        let Some(given) = self.replies.next() else {
            self.question = Some(question.clone());
            return Err(Diagnostic::error(Code::Undecided, "the visitor has yet to reply"));
        };
        self.moments.clear();
        Ok(match given {
            Given::Way(index) => Reply::Way(*index),
            Given::Typed(text) => Reply::Typed(text.clone()),
            Given::Pass => Reply::Pass,
        })
    }
}

struct InPerson<'a> {
    visitor: &'a mut dyn Participant,
    random: Random,
}

impl Spectator for InPerson<'_> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        self.random.answer(prompt)
    }

    fn participant(&mut self) -> Option<&mut dyn Participant> {
        Some(self.visitor)
    }
}
