//! Where a stop happened, as labels on the source.

use itertools::Itertools;

use super::fault::Fault;
use crate::base::budget::{Budget, Reason};
use crate::compile::{Pc, Program};
use crate::diagnostic::{Code, Diagnostic, FileId, Label, Role, Sources};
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
        diagnostic.help = library_help(position, program, sources).or(diagnostic.help);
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
