//! The editor's requests, put to `assist`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::offsets::Offsets;
use super::routine::{Routine, adapt};
use crate::assist::{Analysis, Completions, Highlight, Kind, Paragraph};
use crate::base::budget::Budget;
use crate::cards::Colour;
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::render::page;
use crate::syntax;

/// More mistakes than this help nobody, and make the editor slow.
const MOST_DIAGNOSTICS: usize = 200;

fn analysed(routine: &Routine, budget: &Budget) -> (Analysis, Offsets) {
    let analysis = Analysis::of(routine.source().into(), routine, budget);
    let offsets = Offsets::of(analysis.text());
    (analysis, offsets)
}

pub(super) fn analyse(routine: &Routine, budget: &Budget) -> Value {
    let (analysis, offsets) = analysed(routine, budget);
    let tokens = analysis.highlights().map(|(bytes, it)| (offsets.units(bytes), class(it)));
    let script = &analysis.sources[FileId::SCRIPT];
    json!({
        "heading": page::Heading::of(script),
        "tokens": tokens.collect_vec(),
        "mistakes": mistakes(analysis.diagnostics.clone(), &analysis.sources, &offsets),
    })
}

fn class(highlight: Highlight) -> &'static str {
    match highlight {
        Highlight::Comment => "comment",
        Highlight::Keyword => "keyword",
        Highlight::Number => "number",
        Highlight::Card(Some(Colour::Red)) => "red-card",
        Highlight::Card(_) => "black-card",
        Highlight::Text => "string",
        Highlight::Stray => "stray",
        Highlight::Name { kind, .. } => kind_name(kind),
    }
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Statement | Kind::Keyword => "keyword",
        Kind::Move | Kind::Function => "function",
        Kind::Stack | Kind::Constant => "constant",
        Kind::Variable | Kind::Parameter => "variable",
        Kind::Pile => "pile",
    }
}

/// One that lies in another file stands at the script's start, under that file's name.
pub(super) fn mistakes(
    mut diagnostics: Vec<Diagnostic>,
    sources: &Sources,
    offsets: &Offsets,
) -> Vec<Value> {
    diagnostics.truncate(MOST_DIAGNOSTICS);
    adapt(&mut diagnostics);
    let mistake = |it: &Diagnostic| {
        let own = it.labels.iter().find(|label| label.span.file == FileId::SCRIPT);
        let labels = it.labels.iter().filter_map(|label| match label.span.file {
            FileId::SCRIPT if Some(label) == own => Some(label.text.clone()),
            FileId::SCRIPT => None,
            file => {
                let (name, line) = (&sources[file].name, sources.line(label.span));
                Some(format!("{name}, line {line}: {}", label.text))
            }
        });
        let notes = labels.chain(it.notes.iter().cloned()).chain(it.help.clone());
        let fix = it.fix.as_ref().filter(|fix| fix.span.file == FileId::SCRIPT);
        json!({
            "range": offsets.units(own.map_or(0..0, |label| label.span.bytes())),
            "severity": if it.is_error() { "error" } else { "warning" },
            "message": it.message,
            "notes": notes.filter(|note| !note.is_empty()).collect_vec(),
            "fix": fix.map(|fix| {
                json!({ "range": offsets.units(fix.span.bytes()), "texts": fix.replacements })
            }),
        })
    };
    diagnostics.iter().map(mistake).collect()
}

pub(super) fn complete(routine: &Routine, cursor: usize, budget: &Budget) -> Value {
    let (analysis, offsets) = analysed(routine, budget);
    let cursor = offsets.byte(cursor);
    let Completions { begun, candidates } = analysis.completions(cursor);
    let options = candidates.iter().map(|help| {
        json!({ "name": help.name, "kind": kind_name(help.kind), "help": paragraphs(help.page()) })
    });
    json!({ "from": offsets.unit(cursor - begun.len()), "options": options.collect_vec() })
}

pub(super) fn signature(routine: &Routine, cursor: usize, budget: &Budget) -> Value {
    let (analysis, offsets) = analysed(routine, budget);
    let signature = analysis.signature(offsets.byte(cursor));
    json!(signature.map(|it| json!({ "forms": it.forms, "summary": it.help.summary })))
}

pub(super) fn hover(routine: &Routine, cursor: usize, budget: &Budget) -> Value {
    let (analysis, offsets) = analysed(routine, budget);
    json!(analysis.hover(offsets.byte(cursor)).and_then(|hover| {
        Some(json!({ "range": offsets.units(hover.bytes), "help": paragraphs(hover.help?.page()) }))
    }))
}

fn paragraphs(paragraphs: Vec<Paragraph>) -> Vec<Value> {
    let paragraph = |paragraph| match paragraph {
        Paragraph::Prose(text) => json!({ "text": text, "isCode": false }),
        Paragraph::Code(text) | Paragraph::Verbatim(text) => {
            json!({ "text": text, "isCode": true })
        }
    };
    paragraphs.into_iter().map(paragraph).collect()
}

/// Null if the script has a mistake.
pub(super) fn format(routine: &Routine) -> Value {
    json!(syntax::format(&routine.source()).ok())
}
