//! A diagnostic for people: the message, the lines concerned, the facts, the cards as they lay, and
//! the way out.

use std::fmt::Display;

use itertools::Itertools;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeCharacters, ThemeStyles,
};

use super::excerpt::Excerpt;
use super::text::{abridged, clipped, many};
use super::{Ink, Style, draw_table};
use crate::diagnostic::{Diagnostic, Severity, Sources};

/// Characters of a message, a note or a help text.
const LONGEST: usize = 1000;

pub(crate) fn diagnostic(diagnostic: &Diagnostic, sources: &Sources, style: Style) -> String {
    let remark =
        |ink, lead: &str, text: &str| style.hang(&style.paint(ink, lead), &clipped(text, LONGEST));
    let notes = &diagnostic.notes;
    let note = |text: &str| remark(Ink::Faint, "  note: ", text);
    let mut text = framed(diagnostic, sources, style);
    text.extend(abridged(
        notes.len(),
        |_| false,
        |at| note(&notes[at]),
        |gap| note(&format!("{} more", gap.len())),
    ));
    if let Some(scene) = &diagnostic.scene {
        text +=
            &textwrap::indent(&draw_table(&scene.table, &scene.marked, style.narrowed(2)), "  ");
    }
    text.extend(diagnostic.help.as_ref().map(|help| remark(Ink::Accent, "  help: ", help)));
    text
}

/// The first few diagnostics, each followed by an empty line.
pub(crate) fn diagnostics<'a>(
    all: impl IntoIterator<Item = &'a Diagnostic>,
    sources: &Sources,
    style: Style,
) -> String {
    const MOST: usize = 20;
    let mut all = all.into_iter();
    let shown = all.by_ref().take(MOST).map(|one| diagnostic(one, sources, style) + "\n").join("");
    match all.count() {
        0 => shown,
        rest => format!("{shown}… and {}.\n\n", many(rest as u64, "more message")),
    }
}

fn framed(diagnostic: &Diagnostic, sources: &Sources, style: Style) -> String {
    let styles = if style.colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
    let wrapping = style.wrapping();
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme {
        characters: ThemeCharacters::unicode(),
        styles,
    })
    .with_width(style.width)
    .with_word_separator(wrapping.word_separator)
    .with_word_splitter(wrapping.word_splitter)
    .with_break_words(wrapping.break_words)
    .without_primary_span_start();
    let framed = Framed { diagnostic, excerpt: Excerpt::new(&diagnostic.labels, sources, style) };
    let mut text = String::new();
    match handler.render_report(&mut text, &framed) {
        // The code belongs with the message, so the empty line between them goes.
        Ok(()) => text.replacen("\n\n", "\n", 1),
        Err(_) => format!("{framed}\n"),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", clipped(&diagnostic.message, LONGEST))]
struct Framed<'a> {
    diagnostic: &'a Diagnostic,
    excerpt: Excerpt,
}

pub(super) fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

impl miette::Diagnostic for Framed<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(format!(
            "{}[{}]",
            severity_name(self.diagnostic.severity),
            self.diagnostic.code.name()
        )))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.diagnostic.is_error() {
            miette::Severity::Error
        } else {
            miette::Severity::Warning
        })
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labels.iter().cloned()))
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::diagnostic::{Code, Role, Source, Span};

    fn render(labels: &[(&str, Range<usize>)]) -> String {
        let mut sources = Sources::default();
        let mut error = Diagnostic::error(Code::Syntax, "wrong");
        for (number, (text, bytes)) in labels.iter().enumerate() {
            let file = sources.add(Source::new(format!("{number}.trick"), Role::Script, text));
            error = error.label(Span::new(file, bytes.clone()), "here");
        }
        diagnostic(
            &error.note("a fact").help("a way out"),
            &sources,
            Style { colour: false, width: 60 },
        )
    }

    #[test]
    fn each_file_has_a_frame_and_columns_count_characters() {
        let files = [("cut 1\nsay \"♠\u{1b}\" x\n", 17..18), ("move m {\n  cut 1\n}", 0..18)];
        insta::assert_snapshot!(render(&files), @r#"
        error[syntax]
          × wrong
           ╭─[0.trick:2:10]
         2 │ say "♠␛" x
           ·          ┬
           ·          ╰── here
           ╰────
           ╭─[1.trick:1:1]
         1 │ move m {
           · ────┬───
           ·     ╰── here
           ╰────
          note: a fact
          help: a way out
        "#);
    }

    #[test]
    fn a_mistake_at_the_end_of_a_huge_line_is_shown_briefly() {
        let line = "♠ ".repeat(250_000) + "oops";
        let text = render(&[(&line, line.len() - 4..line.len())]);
        assert!(
            text.contains("0.trick:1:500001") && text.contains("│ …") && text.contains("♠ oops\n"),
            "{text}"
        );
        assert!(text.len() < 1000);
    }

    #[test]
    fn every_span_keeps_its_label() {
        for text in ["", "\n", "a♠\n\n\tb", "é\n"] {
            let edges = (0..=text.len()).filter(|&at| text.is_char_boundary(at));
            for ends in edges.combinations_with_replacement(2) {
                let shown = render(&[(text, ends[0]..ends[1])]);
                assert_eq!(shown.matches("here").count(), 1, "{text:?} {ends:?}\n{shown}");
            }
        }
    }
}
