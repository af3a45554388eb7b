//! Performing an entry, answering its questions, and letting it stand.

use super::compose::{Compiled, Meaning};
use super::draft::Draft;
use super::performance::{Attempt, attempt};
use super::state::{Done, Repl};
use crate::app::classify::is_only_comments;
use crate::app::host::{self, Allowance, Disk};
use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::outcome::{Performance, Proof, Verdict};
use crate::script::{EntryPoint, Rejected, Script};
use crate::{prove, render};

impl Repl<'_> {
    pub(super) fn enter(&mut self, entry: &str) -> Done {
        if is_only_comments(entry) {
            self.timeline.now_mut().transcript.push(&format!("{entry}\n"));
            return Ok(());
        }
        match self.read(entry).map_err(|rejected| self.reject(rejected))? {
            Meaning::Statements(compiled) if self.timeline.now().failed_at.is_none() => {
                let (next, script) = (self.watch(&compiled)?, compiled.script());
                self.answer(script, &next)?;
                let draft = self.timeline.now();
                if script.tests().iter().any(|test| !draft.holds(test.span)) {
                    self.screen.remark("The test is kept for `:save`. Only `patter test` runs it.");
                }
                let deed = &script.sources()[FileId::SCRIPT].text()[draft.transcript.bytes..];
                self.timeline.advance(deed.trim(), next);
                Ok(())
            }
            Meaning::Statements(compiled) | Meaning::Value(compiled) => {
                self.watch(&compiled).map(drop)
            }
        }
    }

    /// Shows what is new in the performance, and gives the routine with the entry.
    fn watch(&self, compiled: &Compiled) -> Done<Draft> {
        self.may_perform(compiled)?;
        self.conclude(attempt(self.timeline.now(), compiled, &self.screen), compiled.script())
    }

    pub(super) fn conclude(&self, attempt: Attempt, script: &Script) -> Done<Draft> {
        self.passed(attempt.performance, script)?;
        let next = attempt.next.expect("a performance that has passed has begun");
        if **next.table() != *attempt.drawn.as_ref().unwrap_or(self.timeline.now().table()) {
            self.screen.draw(next.table());
        }
        Ok(next)
    }

    /// No script could reach a table that lies beyond a failure.
    pub(super) fn may_perform(&self, compiled: &Compiled) -> Done {
        let Some(line) = self.timeline.now().failed_at else { return Ok(()) };
        if compiled.entry.only_looks && !compiled.is_whole {
            return Ok(());
        }
        let message =
            format!("the script failed at line {line}, and nothing after that can happen");
        let help = "look at any value, then `:undo`, or mend the script and `:load` it again";
        Err(self.screen.refuse(Diagnostic::error(Code::Misplaced, message).help(help)))
    }

    pub(super) fn passed(&self, performance: Performance, script: &Script) -> Done {
        if performance.diagnostics.is_empty() {
            return Ok(());
        }
        self.screen.complain(performance.diagnostics, script.sources());
        Err(self.dropped(performance.verdict))
    }

    /// Judges the new claims that speak of every performance, and lists the solutions of `find`
    /// and the rules of `decide` when they may differ.
    fn answer(&self, script: &Script, next: &Draft) -> Done {
        let draft = self.timeline.now();
        let is_new = |span| !draft.claims.contains(&span);
        let reopens_the_search = next.has_sought()
            && (next.solution != draft.solution
                || next.rules != draft.rules
                || next.claims.size() != draft.claims.size());
        if !reopens_the_search && !self.has_new_question(script) {
            return Ok(());
        }
        let script = &self.script_to_ask(next).map_err(|it| self.reject(it))?;
        let mut proof = prove(script, next);
        proof
            .diagnostics
            .retain(|diagnostic| diagnostic.is_error() || diagnostic.span().is_none_or(is_new));
        proof.odds.retain(|odds| is_new(odds.span));
        proof.cribs.retain(|crib| is_new(crib.span));
        proof.witnesses.retain(|witness| is_new(witness.span));
        proof.solutions.take_if(|_| !reopens_the_search);
        proof.rules.retain(|_| reopens_the_search);
        self.pronounce(proof, script).map_err(|verdict| self.dropped(verdict))
    }

    pub(super) fn has_new_question(&self, script: &Script) -> bool {
        script.outline(EntryPoint::MAIN).claims.iter().any(|(&claim, (_, span))| {
            let kind = &script.program().claims[claim as usize].kind;
            !kind.is_of_one_performance() && !self.timeline.now().claims.contains(span)
        })
    }

    pub(super) fn check(&self) -> Done {
        let draft = self.timeline.now();
        if is_only_comments(&draft.transcript.text()) {
            self.screen.remark("There are no entries to check.");
            return Ok(());
        }
        let script = self.saved_script(draft, &Disk::default()).map_err(|it| self.reject(it))?;
        self.pronounce(prove(&script, draft), &script)
    }

    fn pronounce(&self, mut proof: Proof, script: &Script) -> Done {
        self.screen.complain(proof.diagnostics.drain(..), script.sources());
        self.screen.print(|style| render::proof(&proof, script.sources(), style));
        if proof.verdict == Verdict::Proved { Ok(()) } else { Err(proof.verdict) }
    }

    pub(super) fn explain(&self) -> Done {
        self.watch(&self.compile("explain").map_err(|rejected| self.reject(rejected))?).map(drop)
    }

    pub(super) fn reject(
        &self,
        Rejected { verdict, sources, mut diagnostics }: Rejected,
    ) -> Verdict {
        let draft = self.timeline.now();
        diagnostics.retain(|diagnostic| diagnostic.is_error() || draft.is_news(diagnostic));
        for error in diagnostics
            .iter_mut()
            .filter(|error| error.span().is_some_and(|span| draft.holds(span)))
        {
            error.notes.push(
                "this earlier entry was fine until now, so look at the new one, or `:undo`"
                    .to_owned(),
            );
        }
        self.screen.complain(diagnostics, &sources);
        verdict
    }

    /// The screen may show cards half moved, so say that they are not.
    fn dropped(&self, verdict: Verdict) -> Verdict {
        self.screen.remark("Nothing has changed.");
        verdict
    }
}

fn prove(script: &Script, draft: &Draft) -> Proof {
    if let Some(error) = draft.lack_of_room() {
        return Proof { diagnostics: vec![error], ..Proof::new(Verdict::Undecided) };
    }
    host::supervise(Allowance::CHECK, Some("states"), |budget| {
        let proof = prove::check(script, prove::Options::default(), budget);
        script.with_staging(EntryPoint::MAIN, proof)
    })
}
