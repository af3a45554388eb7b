//! `patter run --ask`, in which the user is the spectator.

use super::console::Console;
use super::errors::bad_option;
use crate::diagnostic::{Code, Diagnostic};
use crate::outcome::{ChoiceKind, Moment, MomentKind};
use crate::perform::{Complaint, Participant, Prompt, Question, Reply};
use crate::render::{one_line, ways_in_words};

/// Takes back the last answer.
const BACK: &str = "back";

pub(super) struct Asker<'a> {
    console: Console<'a>,
    /// If not, `say` and `show` are printed as in any run, and no moment is told.
    is_staged: bool,
    /// An answer is taken back by performing again with those before it, in silence.
    replies: Vec<Reply>,
    replied: usize,
    is_retracing: bool,
    wants_to_retrace: bool,
    /// The latest patter, and the latest moment of any kind.
    patter: Option<Moment>,
    latest: Option<Moment>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(console: Console<'a>, is_staged: bool) -> Self {
        if !is_staged {
            console.remark("This routine isn't staged, so you are shown what its author is.");
        }
        let (replies, replied, is_retracing, wants_to_retrace, patter, latest) = Default::default();
        Self {
            console,
            is_staged,
            replies,
            replied,
            is_retracing,
            wants_to_retrace,
            patter,
            latest,
        }
    }

    /// Ends a performance, and says whether to give it again from the top.
    pub(super) fn retraces(&mut self) -> bool {
        (self.replied, self.is_retracing) = (0, std::mem::take(&mut self.wants_to_retrace));
        if let Some(last) = self.latest.take().filter(|_| !self.is_retracing) {
            self.console.draw(&last);
        }
        self.is_retracing
    }

    fn complain(&mut self, complaint: Complaint, question: &Question) -> Result<(), Diagnostic> {
        self.replied -= 1;
        let advice = match (complaint, self.replies.pop()) {
            // Going on would give the next answer in the pipe to the wrong question.
            (Complaint::NoSuchWay, Some(Reply::Typed(text))) if self.console.is_piped() => {
                return Err(bad_option(format!("`{}` is not one of the ways", one_line(&text)))
                    .label(question.span, "")
                    .help(format!("answer {}", ways_in_words(question))));
            }
            (Complaint::NoSuchWay, _) => "Try again, or press Enter to pass.".to_owned(),
            (Complaint::FitsNone, _) => format!("`{BACK}` takes back the answer before."),
        };
        self.console.remark(&format!("{} {advice}", complaint.in_words()));
        Ok(())
    }
}

impl Participant for Asker<'_> {
    fn see(&mut self, moment: Moment) {
        if !self.is_staged {
            return;
        } else if !self.is_retracing {
            self.console.tell(&moment);
        }
        if moment.kind == MomentKind::Patter {
            self.patter = Some(moment.clone());
        }
        self.latest = Some(moment);
    }

    fn reply(&mut self, question: &Question) -> Result<Reply, Diagnostic> {
        question.complaint.map(|complaint| self.complain(complaint, question)).transpose()?;
        if self.replied == self.replies.len() {
            if let (true, Some(patter)) = (std::mem::take(&mut self.is_retracing), &self.patter) {
                self.console.tell(patter);
            }
            if self.is_staged {
                self.console.draw(&question.moment);
            }
            let reply = self.console.ask(question)?;
            let is_back = matches!(&reply, Reply::Typed(text) if text.eq_ignore_ascii_case(BACK));
            if self.is_staged && is_back && question.way_meant(&reply).is_none() {
                self.replies.pop();
                self.wants_to_retrace = true;
                return Err(Diagnostic::error(Code::Undecided, "an answer was taken back"));
            }
            self.replies.push(reply);
        }
        self.replied += 1;
        Ok(self.replies[self.replied - 1].clone())
    }

    /// Programs pipe answers to routines that aren't staged, and count on which are asked for.
    fn makes(&self, prompt: &Prompt) -> bool {
        use ChoiceKind::{Choose, Cut, Deal, Either, Take};
        match self.is_staged {
            true => prompt.ways() != Some(1),
            false => matches!(prompt.kind, Choose | Either | Cut | Take | Deal),
        }
    }
}
