//! The verdict on each claim and each test, in a few words to stand beside it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::base::budget::Budget;
use crate::compile::{Instruction, Outline};
use crate::diagnostic::{Code, Diagnostic, FileId, Span};
use crate::outcome::{Proof, Verdict};
use crate::prove::{self};
use crate::render::{self, Style, brief};
use crate::script::{EntryPoint, Script, TestBlock};

const STYLE: Style = Style { colour: false, width: 80 };
const EXPECTED_FAILURE: &str = "✓ fails, as a test expects";

#[derive(Debug, Default)]
pub(crate) struct Verdicts {
    /// By the statement that each is about.
    pub(crate) remarks: BTreeMap<Span, Remark>,
    /// What the checks found wrong.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct Remark {
    pub(crate) words: String,
    /// As `patter check` tells it. It may be empty.
    pub(crate) details: String,
    /// A claim in a move may be judged many times. What is meant to hold speaks before what is
    /// meant to fail, and then the worst verdict does.
    rank: (bool, Standing),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Unreached,
    Proved,
    Undecided,
    Refuted,
}

impl Verdicts {
    /// From the check of a test, or else of the script's body.
    pub(crate) fn of(script: &Script, test: Option<&TestBlock>, proof: Proof) -> Self {
        let entry = test.map_or(EntryPoint::MAIN, |test| test.entry);
        let must_fail = test.is_some_and(|test| test.fails);
        let outline = &script.outline(entry);
        let mut report =
            Report { script, outline, proof: &proof, must_fail, remarks: BTreeMap::new() };
        report.questions();
        report.claims();
        report.failure();
        test.into_iter().for_each(|test| report.test(test));
        let remarks = report.remarks;
        Self { remarks, diagnostics: diagnostics(proof, test) }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        for (span, remark) in other.remarks {
            match self.remarks.entry(span) {
                Entry::Occupied(known) if known.get().rank >= remark.rank => {}
                entry => _ = entry.insert_entry(remark),
            }
        }
        for diagnostic in other.diagnostics {
            let key = |it: &Diagnostic| (it.code, it.span());
            if !self.diagnostics.iter().any(|known| key(known) == key(&diagnostic)) {
                self.diagnostics.push(diagnostic);
            }
        }
    }
}

/// Checks a test, or else the script's body.
pub(crate) fn judge(script: &Script, test: Option<&TestBlock>, budget: &Budget) -> Verdicts {
    let entry = test.map_or(EntryPoint::MAIN, |test| test.entry);
    let proof = prove::check(script, entry.into(), budget);
    Verdicts::of(script, test, script.with_staging(entry, proof))
}

fn diagnostics(mut proof: Proof, test: Option<&TestBlock>) -> Vec<Diagnostic> {
    let choices = proof.counterexample.as_ref().map(|example| &example.choices[..]);
    if let (Some(error), Some(choices @ [_, ..])) = (proof.diagnostics.first_mut(), choices) {
        error.notes.push(format!("after {}", brief::choices(choices)));
    }
    proof.diagnostics.retain(|diagnostic| diagnostic.code != Code::Undecided);
    match (test.filter(|test| test.fails), proof.verdict) {
        (Some(_), Verdict::Refuted) => Vec::new(),
        (Some(test), Verdict::Proved) => {
            let message = "this test is marked `fails`, but nothing in it goes wrong";
            let error = Diagnostic::error(Code::FalseClaim, message).label(test.span, "");
            vec![error.help("take `fails` away, or add the claim that should be false")]
        }
        _ => proof.diagnostics,
    }
}

struct Report<'a> {
    script: &'a Script,
    outline: &'a Outline,
    proof: &'a Proof,
    must_fail: bool,
    remarks: BTreeMap<Span, Remark>,
}

impl Report<'_> {
    /// Takes the place of any earlier remark on the statement.
    fn add(&mut self, span: Span, standing: Standing, words: String, details: String) {
        if span.file == FileId::SCRIPT {
            self.remarks.insert(span, Remark { words, details, rank: (!self.must_fail, standing) });
        }
    }

    fn in_full(&self) -> String {
        render::proof(self.proof, self.script.sources(), STYLE)
    }

    fn answer(&self, span: Span) -> Option<(String, String)> {
        brief::answer(self.proof, span, self.script.sources(), STYLE)
    }

    /// The statements that ask for something: `odds`, `average`, `find` and `decide`.
    fn questions(&mut self) {
        let mut is_first_find = true;
        for &(pc, span) in &self.outline.instructions {
            let answer = match self.script.program().instruction(pc) {
                Instruction::Odds { .. } | Instruction::Decide(_) => self.answer(span),
                Instruction::Find { .. } | Instruction::FindStack(_)
                    if std::mem::take(&mut is_first_find) =>
                {
                    brief::solutions(self.proof, STYLE)
                }
                _ => continue,
            };
            match answer {
                // Without the arrow, a number would seem to be the end of the line.
                Some((words, all)) => self.add(span, Standing::Proved, format!("→ {words}"), all),
                None => self.unsettled(span),
            }
        }
    }

    fn claims(&mut self) {
        for claim in &self.proof.claims {
            let span = claim.span;
            let is_unreached =
                |it: &Diagnostic| it.code == Code::NeverReached && it.span() == Some(span);
            let (standing, word) = match claim.verdict {
                Verdict::Refuted if self.must_fail => (Standing::Refuted, EXPECTED_FAILURE),
                Verdict::Refuted => (Standing::Refuted, "✗ refuted"),
                _ if self.proof.diagnostics.iter().any(is_unreached) => {
                    (Standing::Unreached, "? never reached")
                }
                Verdict::Proved => (Standing::Proved, "✓ proved"),
                _ => {
                    self.unsettled(span);
                    continue;
                }
            };
            // A call of a used move stands for all the claims in it.
            if self.remarks.get(&span).is_none_or(|known| known.rank.1 <= standing) {
                let (answer, details) = self.answer(span).unzip();
                self.add(span, standing, told(word, answer), details.unwrap_or_default());
            }
        }
    }

    fn unsettled(&mut self, span: Span) {
        if self.remarks.get(&span).is_some_and(|known| known.rank.1 == Standing::Refuted) {
            return;
        }
        let (words, details) = match self.proof.verdict {
            Verdict::Undecided => {
                let (estimate, details) = self.answer(span).unzip();
                let details = details.unwrap_or_default() + "`patter check` gives it more time.";
                (told("? undecided", estimate), details)
            }
            Verdict::Proved => {
                return self.add(
                    span,
                    Standing::Unreached,
                    "? never reached".into(),
                    String::new(),
                );
            }
            _ => ("? not judged".to_owned(), "The routine goes wrong elsewhere.".to_owned()),
        };
        self.add(span, Standing::Undecided, words, details);
    }

    /// The choices that break the routine, beside the claim or the move where it breaks.
    fn failure(&mut self) {
        let Some(example) = &self.proof.counterexample else { return };
        let holds = |it: &Span| it.bytes().contains(&example.span.bytes().start);
        let statements = self.outline.instructions.iter().map(|&(_, statement)| statement);
        let span = statements.filter(holds).max().unwrap_or(example.span);
        let is_claim = self.proof.claims.iter().any(|claim| claim.span == span);
        let word = match is_claim {
            _ if self.must_fail => EXPECTED_FAILURE,
            true => "✗ refuted",
            false => "✗ fails",
        };
        let why = self.why().or_else(|| Some(self.answer(span)?.0));
        self.add(span, Standing::Refuted, told(word, why), self.in_full());
    }

    fn why(&self) -> Option<String> {
        let example = self.proof.counterexample.as_ref()?;
        let code = self.proof.diagnostics.first().map(|error| error.code);
        match (&example.look_alikes, &example.choices[..]) {
            _ if code == Some(Code::NoSolution) => Some("no solution".to_owned()),
            _ if code == Some(Code::NoRule) => Some("no rule".to_owned()),
            (Some(alike), _) => Some(brief::look_alikes(alike)),
            (None, []) => None,
            (None, choices) => Some(brief::choices(choices)),
        }
    }

    fn test(&mut self, test: &TestBlock) {
        let (standing, word) = match (self.proof.verdict, test.fails) {
            (Verdict::Proved, false) => (Standing::Proved, "✓ proved"),
            (Verdict::Proved, true) => (Standing::Refuted, "✗ proved, but meant to fail"),
            (Verdict::Refuted, true) => (Standing::Proved, "✓ fails, as it should"),
            (Verdict::Refuted, false) => (Standing::Refuted, "✗ refuted"),
            (Verdict::Undecided, _) => (Standing::Undecided, "? undecided"),
            _ => (Standing::Refuted, "✗ error"),
        };
        self.add(test.span, standing, told(word, self.why()), self.in_full());
    }
}

fn told(word: &str, more: Option<String>) -> String {
    more.map_or_else(|| word.to_owned(), |more| format!("{word}: {more}"))
}
