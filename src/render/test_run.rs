//! What `patter test` tells.

use std::time::Duration;

use super::{Ink, Style, one_line};
use crate::outcome::Verdict;

/// How one script's body, or one test block, fared.
#[derive(Clone, Debug)]
pub(crate) struct TestResult {
    pub(crate) file: String,
    pub(crate) line: usize,
    /// `None` for the body.
    pub(crate) name: Option<String>,
    /// Whether it is meant to be refuted.
    pub(crate) fails: bool,
    pub(crate) verdict: Verdict,
    /// It is a search, and left some performances untried.
    pub(crate) stopped_at_witnesses: bool,
    /// Why it did not pass, in a line and in full. Empty if it passed.
    pub(crate) message: String,
    pub(crate) details: Details,
    pub(crate) time: Duration,
}

/// One account of a failure, laid out twice, so that a report doesn't depend on the window.
#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    on_screen: String,
    pub(super) in_reports: String,
}

impl Details {
    pub(crate) fn new(screen: Style, render: impl Fn(Style) -> String) -> Self {
        Self { on_screen: render(screen), in_reports: render(Style::PLAIN) }
    }
}

impl TestResult {
    /// Of a script's body.
    pub(crate) fn new(file: String, verdict: Verdict) -> Self {
        let (message, details) = Default::default();
        Self {
            file,
            line: 1,
            name: None,
            fails: false,
            verdict,
            stopped_at_witnesses: false,
            message,
            details,
            time: Duration::ZERO,
        }
    }

    pub(crate) fn passed(&self) -> bool {
        self.verdict == if self.fails { Verdict::Refuted } else { Verdict::Proved }
    }

    /// The verdict on the test itself, which is `Proved` if it passed and `Refuted` if it failed.
    pub(super) fn standing(&self) -> Verdict {
        match self.verdict {
            _ if self.passed() => Verdict::Proved,
            Verdict::Error | Verdict::Undecided => self.verdict,
            _ => Verdict::Refuted,
        }
    }

    /// A body goes by the name of its file.
    pub(super) fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.file)
    }

    fn title(&self) -> String {
        match &self.name {
            Some(name) => format!("{}:{} {}", one_line(&self.file), self.line, one_line(name)),
            None => one_line(&self.file),
        }
    }
}

pub(crate) fn overall_verdict(results: &[TestResult]) -> Verdict {
    let worst_first = [Verdict::Error, Verdict::Refuted, Verdict::Undecided];
    let occurs = |verdict: &Verdict| results.iter().any(|result| result.standing() == *verdict);
    worst_first.into_iter().find(occurs).unwrap_or(Verdict::Proved)
}

pub(crate) fn test_line(result: &TestResult, style: Style) -> String {
    let word = match result.standing() {
        Verdict::Proved => "ok",
        Verdict::Error => "ERROR",
        Verdict::Undecided => "UNDECIDED",
        _ => "FAILED",
    };
    let remark = match result.passed() {
        true if result.fails => " (refuted, as it should be)",
        true if result.stopped_at_witnesses => " (a search: some performances were not tried)",
        _ => "",
    };
    let remark = if remark.is_empty() { String::new() } else { style.paint(Ink::Faint, remark) };
    format!(
        "{} {}{remark}\n",
        style.paint(Ink::of(result.standing()), format_args!("{word:<6}")),
        result.title()
    )
}

/// The failures in full, and the count.
pub(crate) fn test_summary(results: &[TestResult], style: Style) -> String {
    let failures: Vec<_> = results.iter().filter(|result| !result.passed()).collect();
    let in_full = failures.iter().map(|result| {
        let title = style.paint(Ink::Strong, format_args!("── {} ──", result.title()));
        format!("\n{title}\n{}\n", result.details.on_screen.trim_end())
    });
    let count = format!("{} passed, {} failed", results.len() - failures.len(), failures.len());
    format!(
        "{}\n{}\n",
        in_full.collect::<String>(),
        style.paint(Ink::of(overall_verdict(results)), count)
    )
}
