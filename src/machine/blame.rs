//! Where a stop happened, as labels on the source.

use itertools::Itertools;

use super::fault::{Fault, mismatch};
use crate::base::budget::{Budget, Reason};
use crate::compile::{Pc, Program};
use crate::diagnostic::{Code, Diagnostic, FileId, Label, Role, Sources, Span};
use crate::manual;

impl From<Fault> for Diagnostic {
    fn from(Fault { code, message, help }: Fault) -> Self {
        Self::error(code, message).help(help)
    }
}

pub(crate) fn halted(budget: &Budget) -> Diagnostic {
    let error = |message: String| Diagnostic::error(Code::Undecided, message);
    match budget.exhausted() {
        Some(Reason::OutOfTime(limit)) => {
            error(format!("time ran out after {} s", limit.as_secs_f64()))
                .help("`--timeout SECONDS` allows more")
        }
        Some(Reason::OutOfMemory { mebibytes }) => {
            error(format!("memory ran out at {mebibytes} MiB")).help("`--memory MIB` allows more")
        }
        Some(Reason::NearTheCap { mebibytes }) => {
            error(format!("memory ran out near the system's cap of {mebibytes} MiB"))
                .help("raise the cap, as with `ulimit -v`")
        }
        Some(Reason::Interrupted) | None => {
            error("this was interrupted".to_owned()).help("let it run to its end")
        }
    }
}

/// Labels the calls that were under way, the innermost in the script itself first. If the
/// diagnostic has no label for the innermost instruction yet, it gets one: `here`, unless its code
/// has words of its own.
pub(crate) fn blame(
    mut diagnostic: Diagnostic,
    here: &str,
    position: &[Pc],
    program: &Program,
    sources: &Sources,
) -> Diagnostic {
    const MOST_CALLS: usize = 5;
    let Some(&innermost) = position.last() else { return diagnostic };
    if diagnostic.labels.is_empty() {
        let remark = remark_on(diagnostic.code).unwrap_or(here);
        diagnostic = diagnostic.label(program.site(innermost).span, remark);
    }
    if !matches!(diagnostic.code, Code::TooLarge | Code::Undecided) {
        let site = program.site(innermost);
        diagnostic.help = library_help(position, program, sources)
            .or_else(|| help_in_context(&diagnostic.message, site.span, site.statement, sources))
            .or(diagnostic.help);
    }
    let calls = position.iter().tuple_windows().map(|(&call, &inside)| {
        let name = &program.routine(program.site(inside).routine).name;
        Label { span: program.site(call).span, text: format!("in this call of `{name}`") }
    });
    let calls: Vec<Label> = calls.collect();
    let own = calls.iter().rev().find(|call| call.span.file == FileId::SCRIPT);
    let shown = calls
        .iter()
        .rev()
        .unique_by(|call| call.span)
        .take(MOST_CALLS)
        .chain(own)
        .unique_by(|call| call.span);
    let labelled: Vec<_> = diagnostic.labels.iter().map(|label| label.span).collect();
    diagnostic.labels.extend(shown.filter(|call| !labelled.contains(&call.span)).cloned());
    diagnostic.labels.retain(|label| sources[label.span.file].role != Role::Library);
    if let Some(first) =
        diagnostic.labels.iter().position(|label| label.span.file == FileId::SCRIPT)
    {
        diagnostic.labels[..=first].rotate_right(1);
    }
    diagnostic
}

fn remark_on(code: Code) -> Option<&'static str> {
    Some(match code {
        Code::WrongKind => "the wrong kind of value",
        Code::TooLarge => "this goes past the limit",
        Code::NoOdds => "this has no answer",
        Code::LateFind => "too late to decide",
        Code::PileLeftOver => "this pile must end empty",
        _ => return None,
    })
}

/// For a value of the wrong kind, where the words around it show what was meant.
fn help_in_context(message: &str, at: Span, statement: Span, sources: &Sources) -> Option<String> {
    let (text, bytes) = (sources[at.file].text(), at.bytes());
    let is_mismatch = |wanted, found| message == mismatch(wanted, found);
    let is_end_of_range = text[..bytes.start].trim_end().ends_with("..")
        || text[bytes.end..].trim_start().starts_with("..");
    let word = sources.text(statement).split(|sign: char| !sign.is_alphanumeric()).next()?;
    let is_count = at == statement && is_mismatch("a number", "a card");
    let help = match &*word.to_lowercase() {
        "cut" if is_count => {
            "`cut` takes a number of cards, and `cut_to(…)` brings a card to the top"
        }
        "take" | "deal" if is_count => {
            "this takes a number of cards; one card is moved with `put … on PILE`"
        }
        _ if is_end_of_range
            && (is_mismatch("a number", "a list") || is_mismatch("a list", "a number")) =>
        {
            "`+`, `-` and `*` are worked out before `..`, so put the range in brackets, as in \
             `(1..13) - [6]`"
        }
        _ => return None,
    };
    Some(help.to_owned())
}

/// How to call the library's move or function that is under way. Advice on its insides would be of
/// no use.
fn library_help(position: &[Pc], program: &Program, sources: &Sources) -> Option<String> {
    let inside = position
        .iter()
        .map(|&pc| program.site(pc))
        .find(|site| sources[site.span.file].role == Role::Library)?;
    let topic = manual::topic(&program.routine(inside.routine).name)?;
    Some(format!("`{}`: {}", topic.forms.join("` or `"), topic.summary))
}
