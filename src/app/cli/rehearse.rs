//! `patter run --rehearse`, in which the user is the performer, for as long as they answer.

use std::cell::LazyCell;

use super::console::Console;
use crate::app::cribs;
use crate::app::host::{self, Allowance, Stream};
use crate::base::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::{Moment, MomentKind, Performance, Verdict, Viewer};
use crate::perform::{Participant, Question, Random, Rehearsal, Reply, Score};
use crate::prove;
use crate::render::{Ink, brief};
use crate::script::{EntryPoint, Script};

/// So many performances in a row that ask nothing end the rehearsal.
const MOST_IDLE: u32 = 20;

/// Gives the last performance, which has passed unless the routine is at fault.
pub(super) fn rehearse(
    script: &Script,
    entry: EntryPoint,
    seed: u64,
    budget: &Budget,
) -> Performance {
    let cribs = LazyCell::new(|| cribs_in_words(script, entry));
    let console = Console::new(Viewer::Performer, Stream::Out, budget);
    console.remark("You are the performer. An empty line gives up on a question, and Ctrl-D ends.");
    let mut student = Student { console, cribs: &|| cribs.clone() };
    let (mut random, mut total, mut idle) = (Random::seeded(seed), Score::default(), 0);
    loop {
        let mut rehearsal = Rehearsal::new(script, entry, &mut student);
        let mut performance = prove::run(script, entry.into(), &mut random, &mut rehearsal, budget);
        let Rehearsal { score, interruption, .. } = rehearsal;
        total = Score { right: total.right + score.right, asked: total.asked + score.asked };
        idle = if score.asked == 0 { idle + 1 } else { 0 };
        let is_over = interruption.is_some() || performance.verdict != Verdict::Passed;
        if total.asked == 0 && !is_over {
            student.console.remark("The performer had nothing to work out.");
        } else if total.asked > 0 && (score.asked > 0 || is_over) {
            let words = format!("Score: {} of {}", total.right, total.asked);
            Stream::Out.print(&format!("{}\n\n", Stream::Out.style().paint(Ink::Strong, words)));
        }
        if is_over || total.asked == 0 || idle == MOST_IDLE {
            if interruption.is_some_and(|it| it.code == Code::Undecided) {
                performance.verdict = Verdict::Undecided;
            }
            return Performance { unjudged: Vec::new(), solution: None, ..performance };
        }
    }
}

fn cribs_in_words(script: &Script, entry: EntryPoint) -> String {
    let allowance = Allowance { time: Some(cribs::TIME), ..Allowance::RUN };
    let proof = host::supervise(allowance, None, |it| cribs::work_out(script, entry, it));
    let spans = proof.rules.iter().map(|it| it.span).chain(proof.cribs.iter().map(|it| it.span));
    let words = |span| brief::answer(&proof, span, script.sources(), Stream::Out.style());
    spans.filter_map(words).map(|(_, in_full)| in_full).collect()
}

struct Student<'a> {
    console: Console<'a>,
    cribs: &'a dyn Fn() -> String,
}

impl Participant for Student<'_> {
    fn see(&mut self, moment: Moment) {
        self.console.tell(&moment);
        if moment.kind == MomentKind::Slip {
            Stream::Out.print(&(self.cribs)());
        }
    }

    fn reply(&mut self, question: &Question) -> Result<Reply, Diagnostic> {
        match question.complaint {
            // The next line of a pipe is meant for the next question.
            Some(_) if self.console.is_piped() => return Ok(Reply::Pass),
            Some(complaint) => self.console.remark(complaint.in_words()),
            None => self.console.draw(&question.moment),
        }
        self.console.ask(question)
    }
}
