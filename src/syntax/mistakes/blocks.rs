//! Mistakes between segments: a brace without its partner, an `else` without its `if`.

use super::partial::{Head, PartialTree};
use super::segment::Segment;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::forms::form_of;
use crate::syntax::lexer::{Bracket, Effect, Token};
use crate::syntax::passage::Passage;
use crate::syntax::tree::Statement;

const IF_FORM: &str = "the form is `if … { … } else { … }`";
const EITHER_FORM: &str = "the form is `either { … } or { … }`";

#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockKind {
    If,
    Either,
    Or,
    Other,
    /// Its head has a mistake, so anything may follow.
    Unknown,
}

impl BlockKind {
    fn takes(self, link: Token) -> bool {
        link.is("else") && self == Self::If
            || link.is("or") && matches!(self, Self::Either | Self::Or)
    }
}

#[derive(Clone, Copy)]
struct BlockHead<'a> {
    kind: BlockKind,
    first: Token<'a>,
    brace: Token<'a>,
}

pub(super) struct Blocks<'a> {
    script: Passage<'a>,
    pub(super) tree: PartialTree,
    open: Vec<BlockHead<'a>>,
    /// The block that the last segment closed, and whether nothing but spaces has come since.
    closed: Option<(BlockHead<'a>, bool)>,
    /// Blocks whose `}` is indented less than their head, and so may be meant for an outer one.
    suspects: Vec<BlockHead<'a>>,
    /// A mistake has lost a brace, so the rest can't be expected to pair up.
    in_doubt: bool,
    /// After a stray brace or an open bracket, the rest of its line is not judged.
    quiet_until: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(script: Passage<'a>) -> Self {
        Self {
            script,
            tree: PartialTree::default(),
            open: Vec::new(),
            closed: None,
            suspects: Vec::new(),
            in_doubt: false,
            quiet_until: 0,
        }
    }

    /// Takes in the next segment, as it parsed alone, and gives what to report.
    pub(super) fn follow(
        &mut self,
        segment: &Segment<'a>,
        parsed: Result<Option<Statement>, Box<Diagnostic>>,
    ) -> Vec<Diagnostic> {
        let (statement, within) = match parsed {
            Ok(statement) => (statement, None),
            Err(mistake) => (None, Some(*mistake)),
        };
        let lead = segment.link.or(segment.first);
        let awaited = self.missing_or(segment);
        let unclosed = segment
            .link
            .filter(|_| segment.has_linked_block())
            .and_then(|link| self.missing_brace(link));
        let misplaced = lead
            .filter(|_| !self.is_quiet(segment))
            .and_then(|lead| self.misplaced(segment, lead, within.is_some()));
        let mistake = misplaced.or(within);
        let is_wrong = mistake.is_some() || self.is_quiet(segment);
        if let Some(lead) = lead {
            self.closed = None;
            let head = match (segment.link, statement) {
                (Some(_), next) if !is_wrong => Head::Link(next),
                (None, Some(statement)) if !is_wrong => Head::Statement(statement),
                _ => Head::Unreadable,
            };
            match head {
                head if segment.opens_block() => self.tree.open(head, lead.start),
                Head::Statement(statement) => self.tree.push(statement),
                _ => self.tree.skip(lead.start..segment.end),
            }
        }
        if is_wrong {
            self.allow_for(segment);
        }
        let stray = segment.ending.and_then(|ending| self.end(segment, ending, is_wrong));
        [awaited, unclosed, mistake, stray].into_iter().flatten().collect()
    }

    /// Whether nothing before this byte bears on the statements that follow it.
    pub(super) fn is_at_rest(&self, at: usize) -> bool {
        self.open.is_empty() && self.closed.is_none() && at >= self.quiet_until
    }

    pub(super) fn is_quiet(&self, segment: &Segment) -> bool {
        segment.link.or(segment.first).is_some_and(|lead| lead.start < self.quiet_until)
    }

    /// Keeps a wrong segment from causing more reports: it may lack its `{`, have one that opens no
    /// block, or hide a brace in a broken string.
    fn allow_for(&mut self, segment: &Segment) {
        let opens_block = segment.opens_block();
        let wants_block = segment.link.is_some()
            || segment
                .first
                .and_then(|first| form_of(first.text))
                .is_some_and(|form| form.has_block());
        if let Some(ending) =
            segment.ending.filter(|_| opens_block && !wants_block || segment.is_unclosed)
        {
            self.pass_over_line(ending);
        }
        let count = |brace| segment.text().matches(brace).count();
        self.in_doubt |= opens_block != wants_block || !opens_block && count('{') != count('}');
    }

    fn pass_over_line(&mut self, from: Token) {
        if from.start >= self.quiet_until {
            let rest = &self.script.text[from.start..];
            self.quiet_until = from.start + rest.find('\n').unwrap_or(rest.len());
        }
    }

    /// What is still missing at the end of the script.
    pub(super) fn unfinished(&self) -> Option<Diagnostic> {
        let Some(&innermost) = self.open.last().filter(|_| !self.in_doubt) else {
            return self.closed.and_then(|(block, _)| self.lone_either(block));
        };
        let block = self
            .suspects
            .iter()
            .find(|block| block.brace.start > innermost.brace.start)
            .unwrap_or(&innermost);
        let error = Diagnostic::error(Code::Unclosed, "this block is never closed");
        let error = error.label(self.span(block.brace), "this `{` has no `}`");
        Some(error.help("add a `}` after the block's last statement"))
    }

    /// An `else` or `or` within the very block that it should follow.
    fn missing_brace(&mut self, link: Token) -> Option<Diagnostic> {
        let is_loose = self.closed.is_none() && !self.in_doubt;
        let block = self.open.pop_if(|block| is_loose && block.kind.takes(link))?;
        self.closed = Some((block, true));
        self.tree.close(link.start);
        let error =
            Diagnostic::error(Code::Unclosed, format!("a `}}` is missing before `{}`", link.text));
        let error = error.label(self.span(link), "the block must end before this");
        Some(
            error
                .label(self.span(block.brace), "it begins here")
                .help(format!("write `}} {} {{`", link.text)),
        )
    }

    fn missing_or(&mut self, segment: &Segment) -> Option<Diagnostic> {
        let is_blank =
            segment.first.is_none() && segment.ending.is_none_or(|ending| ending.is("\n"));
        if is_blank || segment.link.is_some() {
            return None;
        }
        let (block, _) = self.closed.take_if(|(block, _)| block.kind == BlockKind::Either)?;
        self.lone_either(block)
    }

    fn lone_either(&self, block: BlockHead) -> Option<Diagnostic> {
        (block.kind == BlockKind::Either && !self.in_doubt).then(|| {
            let error = self.error(
                "`either` needs a second branch",
                block.first,
                "no `or` follows its block",
            );
            error.help(format!("{EITHER_FORM}, and a branch may be empty"))
        })
    }

    fn misplaced(
        &self,
        segment: &Segment,
        lead: Token,
        is_wrong_within: bool,
    ) -> Option<Diagnostic> {
        if let Some(link) = segment.link {
            return self.wrong_link(segment, link);
        }
        if lead.is("{") && !self.in_doubt {
            let error = self.error(
                "this block belongs to no statement",
                lead,
                "nothing comes before this `{`",
            );
            return Some(error.help(
                "a `{` stands on the same line as its `if`, `repeat`, `while`, `for` or `move`",
            ));
        }
        let is_crowded =
            matches!(self.closed, Some((block, true)) if block.kind != BlockKind::Unknown);
        (is_crowded && !is_wrong_within).then(|| {
            let error = self.error(
                "a statement follows a `}` on its line",
                lead,
                "this is a new statement",
            );
            error.help("begin a new line after the `}`, or put a `;` there")
        })
    }

    fn wrong_link(&self, segment: &Segment, link: Token) -> Option<Diagnostic> {
        let before = self.closed.map(|(block, _)| block.kind);
        let fits = self.in_doubt
            || before.is_some_and(|kind| kind == BlockKind::Unknown || kind.takes(link));
        let (message, label, help) = match (link.is("else"), fits, segment.has_linked_block()) {
            (_, true, true) => return None,
            (true, true, false) => {
                ("`else` needs a block in braces", "a `{` must follow this", IF_FORM)
            }
            (false, true, false) => {
                ("`or` needs a block in braces", "a `{` must follow this", EITHER_FORM)
            }
            (true, false, _) if matches!(before, Some(BlockKind::Either | BlockKind::Or)) => {
                ("the branches of `either` are joined by `or`", "this should be `or`", EITHER_FORM)
            }
            (true, false, _) => (
                "this `else` belongs to no `if`",
                "it must come straight after the `}` of an `if`",
                IF_FORM,
            ),
            (false, false, true) => (
                "this `or` belongs to no `either`",
                "it must come straight after the `}` of an `either`",
                EITHER_FORM,
            ),
            (false, false, false) => (
                "a line can't begin with `or`",
                "the statement above has ended",
                "move the `or` to the end of the line above",
            ),
        };
        Some(self.error(message, link, label).help(help))
    }

    fn end(
        &mut self,
        segment: &Segment<'a>,
        ending: Token<'a>,
        is_wrong: bool,
    ) -> Option<Diagnostic> {
        match ending.effect {
            Effect::Opens(Bracket::Block) => self.open(segment, ending, is_wrong),
            Effect::Closes(Bracket::Block) => return self.close(ending).filter(|_| !is_wrong),
            Effect::BreaksLine => self.closed = self.closed.map(|(block, _)| (block, false)),
            _ => self.closed = None,
        }
        None
    }

    fn open(&mut self, segment: &Segment<'a>, brace: Token<'a>, is_wrong: bool) {
        let first = segment.first.unwrap_or(brace);
        let kind = match segment.link {
            _ if is_wrong => BlockKind::Unknown,
            _ if first.is("if") => BlockKind::If,
            _ if first.is("either") => BlockKind::Either,
            Some(link) if link.is("or") => BlockKind::Or,
            _ => BlockKind::Other,
        };
        self.open.push(BlockHead { kind, first, brace });
    }

    fn close(&mut self, brace: Token) -> Option<Diagnostic> {
        self.closed = self.open.pop().map(|block| (block, true));
        let Some((block, _)) = self.closed else {
            self.tree.skip_stray(brace.start..brace.end());
            let is_news = !self.in_doubt && brace.start >= self.quiet_until;
            self.pass_over_line(brace);
            let error = self.error("this `}` closes no block", brace, "no `{` is open here");
            return is_news.then(|| error.help("remove it, or add the `{` that it belongs to"));
        };
        self.tree.close(brace.end());
        let before = self.script.text[..brace.start].trim_end_matches(is_indent);
        if before.ends_with('\n') && self.indentation(brace) < self.indentation(block.first) {
            self.suspects.push(block);
        }
        None
    }

    fn indentation(&self, token: Token) -> usize {
        let line = self.script.text[..token.start].rsplit('\n').next().unwrap_or_default();
        line.chars().take_while(|&sign| is_indent(sign)).count()
    }

    fn error(&self, message: &str, token: Token, label: &str) -> Diagnostic {
        Diagnostic::error(Code::Syntax, message).label(self.span(token), label)
    }

    fn span(&self, token: Token) -> Span {
        self.script.span(token.start..token.end())
    }
}

fn is_indent(sign: char) -> bool {
    sign.is_whitespace() && sign != '\n'
}
