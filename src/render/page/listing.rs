//! The script as the page shows it: whole, or else the lines around its steps.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::quota::{LISTING_BYTES, Quota};
use super::text::{split, weight};
use crate::diagnostic::{FileId, Source, Sources, Span};
use crate::syntax::{TokenKind, tokens};

const MOST_LINES: usize = 2000;
const LONGEST_LINE: usize = 400;
const LINE_BYTES: usize = 140;
/// The lines kept before and after one that a step points to.
const CONTEXT: usize = 3;

/// A statement's line in the script, and its ends there in UTF-16 units, as a browser counts.
pub(super) struct SourceRange {
    pub(super) line: usize,
    pub(super) from: usize,
    pub(super) to: usize,
}

impl SourceRange {
    pub(super) fn of(span: Span, sources: &Sources) -> Option<Self> {
        let units = |text: &str| {
            text.encode_utf16()
                .take(2 * LONGEST_LINE)
                .take_while(|&unit| unit != u16::from(b'\n'))
                .count()
        };
        (span.file == FileId::SCRIPT).then(|| {
            let before = &sources[span.file].text()[..span.bytes().start];
            let from = units(before.rsplit_once('\n').map_or(before, |(_, start)| start));
            Self { line: sources.line(span), from, to: from + units(sources.text(span)) }
        })
    }
}

pub(super) struct SourceListing {
    pub(super) lines: Vec<SourceLine>,
    /// The lines left out after the last.
    pub(super) left_out: usize,
}

pub(super) struct SourceLine {
    pub(super) number: usize,
    /// The lines left out before it.
    pub(super) left_out: usize,
    /// Its text, in pieces that each have a class or none.
    pub(super) pieces: Vec<(Option<&'static str>, String)>,
    pub(super) clipped: bool,
}

impl SourceListing {
    /// `cited` are the lines that matter, the most important first.
    pub(super) fn new(script: &Source, cited: &[usize]) -> Self {
        let count = script.text().lines().count();
        let around = cited.iter().flat_map(|line| line.saturating_sub(CONTEXT)..=line + CONTEXT);
        let wanted: Vec<usize> = cited
            .iter()
            .copied()
            .chain(around)
            .chain(1..=count)
            .unique()
            .take(MOST_LINES)
            .collect();
        let mut texts: BTreeMap<usize, Option<&str>> =
            wanted.iter().map(|&number| (number, None)).collect();
        for (number, text) in (1..).zip(script.text().lines()) {
            texts.entry(number).and_modify(|slot| *slot = Some(text));
        }

        let mut quota = Quota(LISTING_BYTES);
        let mut lines: Vec<SourceLine> = (wanted.iter())
            .filter_map(|number| Some(SourceLine::new(*number, texts[number]?)))
            .take_while(|line| quota.spend(line.weight()))
            .sorted_by_key(|line| line.number)
            .collect();
        let mut previous = 0;
        for line in &mut lines {
            line.left_out = line.number - previous - 1;
            previous = line.number;
        }
        Self { lines, left_out: count - previous }
    }
}

impl SourceLine {
    fn new(number: usize, text: &str) -> Self {
        let (text, rest) = split(text, LONGEST_LINE);
        let mut pieces = Vec::new();
        let mut done = 0;
        for (bytes, class) in
            tokens(&text).into_iter().filter_map(|(bytes, kind)| Some((bytes, class(kind)?)))
        {
            pieces.push((None, text[done..bytes.start].to_owned()));
            done = bytes.end;
            pieces.push((Some(class), text[bytes].to_owned()));
        }
        pieces.push((None, text[done..].to_owned()));
        Self { number, left_out: 0, pieces, clipped: !rest.is_empty() }
    }

    fn weight(&self) -> usize {
        LINE_BYTES + self.pieces.iter().map(|(_, text)| weight(text)).sum::<usize>()
    }
}

fn class(kind: TokenKind) -> Option<&'static str> {
    match kind {
        TokenKind::Comment => Some("comment"),
        TokenKind::Keyword => Some("keyword"),
        TokenKind::Text => Some("string"),
        TokenKind::Number | TokenKind::Card => Some("literal"),
        TokenKind::Name | TokenKind::Symbol | TokenKind::Stray => None,
    }
}
