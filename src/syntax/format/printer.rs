//! Lays out the concrete syntax tree in lines.
//!
//! What the author put on one line is tried on one line. If that is too long, the lines are taken
//! back, and each statement and each block gets lines of its own.

use unicode_width::UnicodeWidthStr;

use super::concrete::{Block, Gap, Item, Part, Role, Statement, Token};
use crate::base::budget::Budget;

const WIDTH: usize = 120;
const INDENT: usize = 2;
/// Nothing is lined up with what lies further to the right.
const FURTHEST_COLUMN: usize = 80;
const BEFORE_COMMENT: usize = 2;

pub(super) fn print(script: &[Item], budget: &Budget) -> String {
    let mut printer = Printer { lines: Vec::new(), budget };
    printer.items(script, 0);
    let mut text = String::new();
    for lines in printer.lines.chunk_by(|one, next| one.comment.and(next.comment).is_some()) {
        let widths = lines.iter().map(|line| line.width);
        let column = widths.filter(|&width| width <= FURTHEST_COLUMN).max().unwrap_or(0);
        for line in lines {
            text += &line.code;
            if let Some(comment) = line.comment {
                text += &" ".repeat(column.saturating_sub(line.width) + BEFORE_COMMENT);
                text += comment;
            }
            text.push('\n');
        }
    }
    text
}

struct Printer<'a> {
    lines: Vec<Line<'a>>,
    budget: &'a Budget,
}

#[derive(Default)]
struct Line<'a> {
    indent: usize,
    /// With its indentation.
    code: String,
    width: usize,
    /// One that follows the code.
    comment: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blocks {
    Flat,
    Open,
}

/// Where the later lines of a statement, a bracket or an `if … then … else` begin.
#[derive(Clone, Copy)]
struct Margin {
    usual: usize,
    /// Further in while a branch of an `if` goes on.
    now: usize,
    /// For the closing bracket, or the `else`.
    closing: usize,
}

impl Margin {
    fn new(usual: usize, closing: usize) -> Self {
        Self { usual, now: usual, closing }
    }
}

impl<'a> Printer<'a> {
    fn items(&mut self, items: &'a [Item], indent: usize) {
        let shares_line = |one: &Item, next: &Item| match (one, next) {
            (Item::Statement(_), Item::Statement(next)) => !next.gap.breaks(),
            _ => false,
        };
        // No empty line follows a `{`, or the comment beside that.
        let has_remark = matches!(items, [Item::Comment(it), ..] if !it.gap.breaks() && indent > 0);
        for (index, run) in items.chunk_by(shares_line).enumerate() {
            if self.budget.exhausted().is_some() {
                return;
            }
            let is_first = index <= usize::from(has_remark);
            let gap = if is_first { run[0].gap().min(Gap::Line) } else { run[0].gap() };
            match run {
                [Item::Comment(comment)] => self.token(comment, gap, indent),
                _ if run.len() > 1 && self.fits_flat(run, gap, indent) => {}
                _ => {
                    let gaps = [gap].into_iter().chain(std::iter::repeat(Gap::Line));
                    run.iter().zip(gaps).for_each(|(item, gap)| self.alone(item, gap, indent));
                }
            }
        }
    }

    fn alone(&mut self, item: &'a Item, gap: Gap, indent: usize) {
        let Item::Statement(statement) = item else { return };
        let has_block = statement.blocks().next().is_some();
        if !(has_block && self.fits_flat(std::slice::from_ref(item), gap, indent)) {
            self.begin_line(gap, indent);
            self.statement(statement, Blocks::Open, indent);
        }
    }

    /// Prints statements with no block opened, unless they need more room than that.
    fn fits_flat(&mut self, run: &'a [Item], gap: Gap, indent: usize) -> bool {
        if !statements(run).flat_map(Statement::blocks).all(|block| block.is_flat) {
            return false;
        }
        let before = self.lines.len();
        self.begin_line(gap, indent);
        let first = self.lines.len() - 1;
        self.joined(run, indent);
        let lines = &self.lines[first..];
        let fits =
            (run.len() == 1 || lines.len() == 1) && lines.iter().all(|line| line.width <= WIDTH);
        if !fits {
            self.lines.truncate(before);
        }
        fits
    }

    fn joined(&mut self, run: &'a [Item], indent: usize) {
        for (index, statement) in statements(run).enumerate() {
            if index > 0 {
                self.write("; ");
            }
            self.statement(statement, Blocks::Flat, indent);
        }
    }

    fn statement(&mut self, statement: &'a Statement, blocks: Blocks, indent: usize) {
        let own = Margin::new(indent + INDENT, indent);
        let (mut margin, mut outer) = (own, Vec::new());
        // `None` at the start, and after a block.
        let mut previous: Option<Role> = None;
        for (index, part) in statement.parts.iter().enumerate() {
            let token = match part {
                Part::Token(token) => token,
                Part::Block(block) => {
                    match previous {
                        Some(Role::Comment) => self.begin_line(Gap::Line, indent),
                        _ => self.write(" "),
                    }
                    self.block(block, blocks, indent);
                    (margin, previous) = (Margin::new(indent, indent), None);
                    continue;
                }
            };
            let gap = match (previous, token.role) {
                _ if index == 0 => Gap::Nothing,
                (None, Role::Link) if blocks == Blocks::Open => Gap::Space,
                (Some(Role::Link), role) if role != Role::Comment => Gap::Space,
                (Some(Role::Open | Role::OpenList), _) | (_, Role::Close | Role::Link) => {
                    token.gap.min(Gap::Line)
                }
                _ => token.gap,
            };
            if gap.breaks() || token.role == Role::Comment {
                match previous {
                    Some(Role::Then | Role::Else) => margin.now = margin.usual + INDENT,
                    Some(role) if role.opens() => margin = self.hanging(),
                    _ => {}
                }
            }
            let closes = matches!(token.role, Role::Close | Role::Else);
            self.token(token, gap, if closes { margin.closing } else { margin.now });
            match token.role {
                Role::Open | Role::OpenList => {
                    outer.push(std::mem::replace(&mut margin, self.after_bracket()));
                }
                Role::If => {
                    outer.push(margin);
                    margin = Margin::new(margin.now, margin.now);
                }
                Role::Close | Role::Else => margin = outer.pop().unwrap_or(own),
                Role::Comma => margin.now = margin.usual,
                Role::Link => margin = own,
                _ => {}
            }
            previous = Some(token.role);
        }
    }

    /// For a bracket that ends its line.
    fn hanging(&self) -> Margin {
        let indent = self.lines.last().map_or(0, |line| line.indent);
        Margin::new(indent + INDENT, indent)
    }

    /// For a bracket with an entry beside it, under which the others stand.
    fn after_bracket(&self) -> Margin {
        let hanging = self.hanging();
        let column = self.lines.last().map(|line| line.width).filter(|&it| it <= FURTHEST_COLUMN);
        column.map_or(hanging, |column| Margin::new(column, hanging.closing))
    }

    fn block(&mut self, block: &'a Block, blocks: Blocks, indent: usize) {
        if block.items.is_empty() {
            self.write("{ }");
        } else if blocks == Blocks::Flat {
            self.write("{ ");
            self.joined(&block.items, indent);
            self.write(" }");
        } else {
            self.write("{");
            self.items(&block.items, indent + INDENT);
            self.begin_line(Gap::Line, indent);
            self.write("}");
        }
    }

    fn token(&mut self, token: &'a Token, gap: Gap, indent: usize) {
        match self.lines.last_mut().filter(|_| !gap.breaks()) {
            Some(line) if token.role == Role::Comment => return line.comment = Some(&token.text),
            Some(_) if gap == Gap::Space => self.write(" "),
            Some(_) => {}
            None => self.begin_line(gap, indent),
        }
        self.write(&token.text);
    }

    fn begin_line(&mut self, gap: Gap, indent: usize) {
        if gap == Gap::Paragraph {
            self.lines.push(Line::default());
        }
        self.lines.push(Line { indent, code: " ".repeat(indent), width: indent, comment: None });
    }

    fn write(&mut self, text: &str) {
        let line = self.lines.last_mut().expect("a line has been begun");
        line.code += text;
        line.width += text.width();
    }
}

fn statements<'t, 'a>(items: &'t [Item<'a>]) -> impl Iterator<Item = &'t Statement<'a>> {
    items.iter().filter_map(|item| match item {
        Item::Statement(statement) => Some(statement),
        Item::Comment(_) => None,
    })
}
