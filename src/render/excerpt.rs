//! The lines that a diagnostic points at, made safe for miette.
//!
//! Given a whole file, miette prints long lines in full or panics on them, counts columns in bytes,
//! passes control characters on, and knows only one file. So it gets these few lines, cleaned, as
//! if they were the source.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use textwrap::core::display_width;

use super::Style;
use super::text::{clipped, one_line, visible};
use crate::diagnostic::{Label, Source, Sources};

const MOST_LABELS: usize = 12;
/// Labels this many lines apart share a frame.
const NEAR: usize = 3;
/// The columns that line numbers and the frame take.
const FRAME: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Excerpt {
    text: String,
    frames: Vec<Frame>,
    pub(super) labels: Vec<LabeledSpan>,
}

/// Lines that follow one another in one file.
#[derive(Debug)]
struct Frame {
    title: String,
    first_line: usize,
    /// In the excerpt's text.
    bytes: Range<usize>,
}

impl Excerpt {
    pub(super) fn new(labels: &[Label], sources: &Sources, style: Style) -> Self {
        let by_place = labels
            .iter()
            .take(MOST_LABELS)
            .enumerate()
            .sorted_by_key(|(_, label)| label.span)
            .collect_vec();
        let groups = by_place.chunk_by(|(_, one), (_, next)| {
            one.span.file == next.span.file
                && sources.line(next.span) - sources.line(one.span) <= NEAR
        });
        let mut excerpt = Self::default();
        let with_foremost =
            groups.filter_map(|group| Some((group.iter().map(|(rank, _)| *rank).min()?, group)));
        for (foremost, group) in with_foremost.sorted_by_key(|(foremost, _)| *foremost) {
            let span = labels[foremost].span;
            let source = &sources[span.file];
            let title = format!(
                "{}:{}:{}",
                one_line(&source.name),
                sources.line(span),
                sources.column(span)
            );
            excerpt.add_frame(
                title,
                &group.iter().map(|(_, label)| *label).collect_vec(),
                source,
                style,
            );
        }
        excerpt
    }

    fn add_frame(&mut self, title: String, labels: &[&Label], source: &Source, style: Style) {
        let text = source.text();
        let first = labels[0].span.bytes().start;
        let frame_start = self.text.len();
        let mut start = text[..first].rfind('\n').map_or(0, |at| at + 1);
        let mut rest = labels;
        while !rest.is_empty() {
            let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
            let (here, later) =
                rest.split_at(rest.partition_point(|label| label.span.bytes().start <= end));
            // A label on a whole block marks only the block's first line.
            let within = |label: &Label| {
                label.span.bytes().start - start..label.span.bytes().end.min(end) - start
            };
            let marks = here.iter().map(|label| (within(label), label.text.as_str())).collect_vec();
            self.add_line(&text[start..end], &marks, style.narrowed(FRAME));
            (start, rest) = (end + 1, later);
        }
        self.frames.push(Frame {
            title,
            first_line: source.line(first),
            bytes: frame_start..self.text.len(),
        });
    }

    fn add_line(&mut self, line: &str, marks: &[(Range<usize>, &str)], style: Style) {
        let edges = marks.iter().flat_map(|(bytes, _)| [bytes.start, bytes.end]).collect_vec();
        let (shown, places) = shorten(line, &edges, style.width.max(40));
        let place =
            |edge: usize| places[places.partition_point(|(original, _)| *original < edge)].1;
        for (bytes, text) in marks {
            let (start, end) = (place(bytes.start), place(bytes.end));
            let middle = (display_width(&shown[..start]) + display_width(&shown[..end])) / 2;
            let room =
                Style { width: style.narrowed(middle + "--> ".len()).width.max(30), ..style };
            let text =
                (!text.is_empty()).then(|| textwrap::fill(&clipped(text, 300), room.wrapping()));
            self.labels.push(LabeledSpan::new(text, self.text.len() + start, end - start));
        }
        self.text += &shown;
        self.text.push('\n');
    }
}

/// The `room` characters of a line that lie nearest to the edges of its labels, with `…` for the
/// others. Also gives, for each of them and for the line's end, its byte in the line and in the
/// result.
fn shorten(line: &str, edges: &[usize], room: usize) -> (String, Vec<(usize, usize)>) {
    let around = |&edge: &usize| {
        let before = line[..edge].char_indices().rev().take(room).enumerate();
        let after = line[edge..]
            .char_indices()
            .map(move |(at, sign)| (edge + at, sign))
            .take(room)
            .enumerate();
        before.chain(after)
    };
    let edges = if edges.is_empty() { &[0] } else { edges };
    let nearest: BTreeSet<_> =
        edges.iter().flat_map(around).sorted().map(|(_, at)| at).unique().take(room).collect();
    let mut shown = String::new();
    let mut places = Vec::new();
    let mut next = 0;
    for (at, sign) in nearest {
        if at > next {
            shown.push('…');
        }
        places.push((at, shown.len()));
        shown.push(visible(sign));
        next = at + sign.len_utf8();
    }
    places.push((line.len(), shown.len()));
    if next < line.len() {
        shown.push('…');
    }
    (shown, places)
}

impl SourceCode for Excerpt {
    /// Gives the whole frame. Refusing a span that lies across two frames is what keeps them apart.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |frame: &&Frame| {
            frame.bytes.start <= span.offset() && span.offset() + span.len() < frame.bytes.end
        };
        let Frame { title, first_line, bytes } =
            self.frames.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let text = &self.text[bytes.clone()];
        let (data, span, lines) = (text.as_bytes(), bytes.clone().into(), text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(
            title.clone(),
            data,
            span,
            first_line - 1,
            0,
            lines,
        )))
    }
}
