//! Performing an entry, answering its questions, and letting it stand.

use super::command::bad_command;
use super::compose::CompiledEntry;
use super::draft::Draft;
use super::rerun::{LastSaid, NewOutput, spectator};
use super::state::{Done, Repl};
use super::words::{is_only_comments, statements};
use crate::app::host::{self, Allowance};
use crate::cards::Face;
use crate::diagnostic::{Code, Diagnostic, FileId, Sources};
use crate::outcome::{Performance, Proof, Verdict};
use crate::perform::Audience;
use crate::prove;
use crate::render;
use crate::script::{EntryPoint, Rejected, Script};

impl Repl<'_> {
    pub(super) fn enter(&mut self, entry: &str) -> Done {
        if is_only_comments(entry) {
            self.timeline.now_mut().text += &format!("{entry}\n");
            return Ok(());
        }
        match self.read(entry).map_err(|rejected| self.reject(rejected))? {
            CompiledEntry::Value(script) => self.watch(&script).map(drop),
            CompiledEntry::Statements(script) => {
                let next = self.watch(&script)?;
                self.answer(&script, &next)?;
                if script.tests().iter().any(|test| !self.timeline.now().holds(test.span)) {
                    self.screen.remark("The test is kept for `:save`. Only `patter test` runs it.");
                }
                let deed = next.text[self.timeline.now().text.len()..].trim().to_owned();
                self.timeline.advance(&deed, next);
                Ok(())
            }
        }
    }

    /// Shows what is new in the performance, and gives the routine that the script would make.
    pub(super) fn watch(&self, script: &Script) -> Done<Draft> {
        let draft = self.timeline.now();
        let warnings = script.warnings().iter().filter(|warning| draft.is_news(warning));
        self.screen.complain(warnings.cloned(), script.sources());
        let mut new_output = NewOutput::new(draft, &self.screen, script.sources());
        let performance = self.perform(script, &mut new_output);
        new_output.finish(&performance);
        let next = Draft::new(script, self.passed(performance, script)?, new_output.happenings);
        if next.table != *new_output.drawn.as_ref().unwrap_or(&draft.table) {
            self.screen.draw(&next.table);
        }
        Ok(next)
    }

    fn perform(&self, script: &Script, audience: &mut dyn Audience) -> Performance {
        let mut spectator = spectator(self.timeline.now());
        host::supervise(Allowance::RUN, Some("states"), |budget| {
            prove::run(script, EntryPoint::MAIN, &mut spectator, audience, budget)
        })
    }

    fn passed(&self, performance: Performance, script: &Script) -> Done<Performance> {
        match performance.diagnostics.first() {
            Some(error) if !is_left_for_later(error, script.sources()) => {
                self.screen.complain(performance.diagnostics, script.sources());
                Err(self.dropped(performance.verdict))
            }
            _ => Ok(performance),
        }
    }

    /// Judges the new claims that speak of every performance, and lists the solutions of `find`
    /// when they may differ.
    fn answer(&self, script: &Script, next: &Draft) -> Done {
        let draft = self.timeline.now();
        let is_new = |span| !draft.claims.contains(&span);
        let reopens_find = next.solution.is_some()
            && (next.solution != draft.solution || next.claims != draft.claims);
        if !reopens_find && !self.has_new_question(script) {
            return Ok(());
        }
        let mut proof = prove(script);
        proof
            .diagnostics
            .retain(|diagnostic| diagnostic.is_error() || diagnostic.span().is_none_or(is_new));
        proof.odds.retain(|odds| is_new(odds.span));
        proof.cribs.retain(|crib| is_new(crib.span));
        proof.witnesses.retain(|witness| is_new(witness.span));
        proof.solutions.take_if(|_| !reopens_find);
        self.pronounce(proof, script).map_err(|verdict| self.dropped(verdict))
    }

    pub(super) fn has_new_question(&self, script: &Script) -> bool {
        script.outline(EntryPoint::MAIN).claims.iter().any(|(&claim, (_, span))| {
            let kind = &script.program().claims[claim as usize].kind;
            !kind.is_of_one_performance() && !self.timeline.now().claims.contains(span)
        })
    }

    pub(super) fn check(&self) -> Done {
        if is_only_comments(&self.timeline.now().text) {
            self.screen.remark("There are no entries to check.");
            return Ok(());
        }
        let script = self.compile("").map_err(|rejected| self.reject(rejected))?;
        self.pronounce(prove(&script), &script)
    }

    fn pronounce(&self, mut proof: Proof, script: &Script) -> Done {
        self.screen.complain(proof.diagnostics.drain(..), script.sources());
        self.screen.print(|style| render::proof(&proof, script.sources(), style));
        if proof.verdict == Verdict::Proved { Ok(()) } else { Err(proof.verdict) }
    }

    pub(super) fn explain(&self) -> Done {
        self.watch(&self.compile("explain").map_err(|rejected| self.reject(rejected))?).map(drop)
    }

    /// `cards` is any expression, such as `QH`, `deck[1]` or `hand`.
    pub(super) fn follow(&mut self, cards: &str) -> Done {
        if cards.is_empty() {
            self.screen.followed.clear();
            self.screen.remark("No card is marked now. `:follow QH` marks one.");
            return Ok(());
        }
        let no_card = |repl: &Self| {
            let error = bad_command(format!("`{cards}` is no card on the table"));
            repl.screen.refuse(error.help("name one, as in `:follow QH` or `:follow deck[1]`"))
        };
        let script = self.compile(&format!("say {cards}")).map_err(|_| no_card(self))?;
        let mut said = LastSaid::default();
        self.passed(self.perform(&script, &mut said), &script)?;
        let face = |word: &str| Face::parse(word).or_else(|| Face::numbered(word.parse().ok()?));
        let faces: Option<Vec<_>> =
            said.0.split(['[', ']', ',', ' ']).filter(|word| !word.is_empty()).map(face).collect();
        let table = &self.timeline.now().table;
        let is_on_the_table = |face: &Face| {
            table.piles.iter().flat_map(|pile| &pile.cards).any(|card| card.face == *face)
        };
        let faces =
            faces.filter(|faces| faces.iter().any(is_on_the_table)).ok_or_else(|| no_card(self))?;
        self.screen.followed.extend(faces);
        self.screen.draw(table);
        Ok(())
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

fn prove(script: &Script) -> Proof {
    host::supervise(Allowance::CHECK, Some("states"), |budget| {
        prove::check(script, prove::Options::default(), budget)
    })
}

/// A `pile` outside any block must be empty when the script ends, and this one has not ended.
fn is_left_for_later(error: &Diagnostic, sources: &Sources) -> bool {
    let top_level = || statements(sources[FileId::SCRIPT].text()).unwrap_or_default();
    error.code == Code::PileLeftOver
        && top_level().iter().any(|statement| Some(statement.span) == error.span())
}
