//! A performance whose spectator is the visitor. It is given from the top after every answer, with
//! the same seed, and goes on as far as the next choice that is open.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::routine::Routine;
use crate::base::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::outcome::{ChoiceKind, Verdict};
use crate::perform::{Answer, Prompt, Random, Spectator};
use crate::prove;
use crate::render::page::{self, PublicStep, Recorder};
use crate::script::{EntryPoint, Script};

/// With more ways than this, the visitor types one.
const MOST_WAYS: u64 = 400;
/// Each branch of an `either` that is named costs a performance.
const MOST_NAMED_BRANCHES: usize = 8;

#[derive(Deserialize)]
pub(super) struct Order {
    seed: u64,
    answers: Vec<Given>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Given {
    Way(u64),
    Typed(String),
    Chance,
}

#[derive(Serialize)]
struct Question {
    #[serde(skip)]
    span: Span,
    words: &'static str,
    /// `choose`'s variable.
    name: Option<String>,
    /// Empty if they can't be listed.
    ways: Vec<Way>,
    /// Of `pickup any order`: how many piles there are to put in order.
    piles: Option<usize>,
    /// What may be typed.
    example: String,
    /// How many answers were used on the way here. The next one, if given, is no way.
    answered: usize,
}

#[derive(Serialize)]
struct Way {
    words: String,
    /// The cards on the table that it picks. If it has any, its words are not for the audience.
    homes: Vec<usize>,
    #[serde(skip)]
    branch: Option<Span>,
}

struct Progress {
    steps: Vec<PublicStep>,
    question: Option<Question>,
    verdict: Verdict,
}

pub(super) fn play(routine: &Routine, order: &Order, budget: &Budget) -> Value {
    let script = match routine.load(budget) {
        Ok(script) => script,
        Err(rejected) => return json!({ "steps": [], "verdict": rejected.verdict.name() }),
    };
    let perform = |answers: &[Given]| perform(&script, order.seed, answers, budget);
    let Progress { steps, mut question, verdict } = perform(&order.answers);
    if let Some(Question { ways, answered, .. }) = &mut question {
        let done = steps.last().map_or(0, |step| step.number);
        for (number, way) in (0..).zip(ways).take(MOST_NAMED_BRANCHES) {
            let Some(branch) = way.branch else { continue };
            let answers = [&order.answers[..*answered], &[Given::Way(number)]].concat();
            if let Some(words) = branch_in_words(&perform(&answers), done, branch) {
                way.words = words;
            }
        }
    }
    json!({ "steps": steps, "question": question, "verdict": verdict.name() })
}

fn perform(script: &Script, seed: u64, answers: &[Given], budget: &Budget) -> Progress {
    let random = Random::seeded(seed);
    let mut visitor = Visitor { script, answers, answered: 0, random, question: None };
    let mut recorder = Recorder::default();
    let performance = prove::run(script, EntryPoint::MAIN, &mut visitor, &mut recorder, budget);
    let steps = page::public_steps(recorder);
    Progress { steps, question: visitor.question, verdict: performance.verdict }
}

/// What the audience sees a branch do after so many steps, which tells more than its code.
/// `None` if it does nothing, or depends on a `choose`.
fn branch_in_words(progress: &Progress, done: u64, branch: Span) -> Option<String> {
    let is_inside = |span: Span| branch.bytes().contains(&span.bytes().start);
    let moves = progress.steps.iter().filter(|step| step.number > done && step.kind == "move");
    let moves = moves.take_while(|step| step.span.is_some_and(is_inside));
    let question = progress.question.as_ref().filter(|question| is_inside(question.span));
    if question.is_some_and(|question| question.name.is_some()) {
        return None;
    }
    let mut words = moves.map(|step| &*step.words).chain(question.map(|it| it.words));
    Some(words.join(". ")).filter(|words| !words.is_empty())
}

struct Visitor<'a> {
    script: &'a Script,
    answers: &'a [Given],
    answered: usize,
    random: Random,
    question: Option<Question>,
}

impl Spectator for Visitor<'_> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        let Some(words) = instruction(prompt).filter(|_| prompt.ways() != Some(1)) else {
            return self.random.answer(prompt);
        };
        let answer = match self.answers.get(self.answered) {
            Some(Given::Way(way)) => Some(Answer::Way(*way)).filter(|it| prompt.fork.allows(it)),
            Some(Given::Typed(text)) => prompt.answer_for(text)?,
            Some(Given::Chance) => Some(self.random.answer(prompt)?),
            None => None,
        };
        let Some(answer) = answer else {
            self.question = Some(self.ask(words, prompt));
            return Err(Diagnostic::error(Code::Undecided, "the spectator has yet to choose"));
        };
        self.answered += 1;
        Ok(answer)
    }
}

impl Visitor<'_> {
    fn ask(&self, words: &'static str, prompt: &Prompt) -> Question {
        let way = |number| {
            let answer = Answer::Way(number);
            let branch = prompt.branch(&answer);
            let words = match (prompt.kind, branch) {
                (_, Some(branch)) => self.script.sources().text(branch).to_owned(),
                (ChoiceKind::Either, None) => "Leave the cards as they are".to_owned(),
                (ChoiceKind::Repeat, _) if number == 0 => "No, that’s enough".to_owned(),
                (ChoiceKind::Repeat, _) => "Yes".to_owned(),
                _ => page::as_in_a_book(&prompt.describe(number)),
            };
            Way { words, homes: prompt.homes(&answer), branch }
        };
        let listed = prompt.ways().filter(|&ways| ways <= MOST_WAYS && !is_packets(prompt));
        Question {
            span: prompt.span,
            words,
            name: Some(prompt.name.clone()).filter(|_| prompt.kind == ChoiceKind::Choose),
            ways: (0..listed.unwrap_or(0)).map(way).collect(),
            piles: prompt.piles_to_order(),
            example: (prompt.ways().map(|ways| prompt.describe(ways / 2)))
                .map_or_else(String::new, |example| page::as_in_a_book(&example)),
            answered: self.answered,
        }
    }
}

/// `None` for what no hand controls, such as the fall of a shuffle.
fn instruction(prompt: &Prompt) -> Option<&'static str> {
    Some(match prompt.kind {
        ChoiceKind::Choose => "Make your choice",
        ChoiceKind::Either => "Do one of these",
        ChoiceKind::Repeat => "Will you carry on?",
        ChoiceKind::Cut if is_packets(prompt) => "Cut off packets of any sizes",
        ChoiceKind::Cut => "Cut off as many cards as you like",
        ChoiceKind::Take => "Take as many cards as you like",
        ChoiceKind::Deal => "Deal as many cards as you like",
        ChoiceKind::Put => "Put it back at any place, counted from the top",
        ChoiceKind::Pickup => "Gather the piles in any order, the top one first",
        ChoiceKind::Shuffle | ChoiceKind::Riffle | ChoiceKind::Overhand | ChoiceKind::Decide => {
            return None;
        }
    })
}

/// Whether it is that of `cut into N piles`, whose ways are lists.
fn is_packets(prompt: &Prompt) -> bool {
    prompt.kind == ChoiceKind::Cut && prompt.describe(0).starts_with('[')
}
