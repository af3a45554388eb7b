//! Warnings for what is allowed, but is probably not what was meant.

use indexmap::IndexSet;

use super::Compiler;
use super::instruction::Instruction;
use super::outline::Outline;
use super::program::Program;
use crate::base::wording::{closest, counted};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Arithmetic, Expr, ExprKind};

/// A number that is written out, with its sign.
pub(super) fn written_number(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Negate(inner) => written_number(inner)?.checked_neg(),
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn warn_of_backward_range(&mut self, span: Span, first: &Expr, last: &Expr) {
        if let (Some(first), Some(last)) = (written_number(first), written_number(last))
            && first > last
        {
            self.diagnostics.push(
                Diagnostic::warning(Code::BackwardRange, format!("`{first}..{last}` is empty"))
                    .label(span, "a range counts upward")
                    .help(format!("to count down, write `{first}..{last} by -1`")),
            );
        }
    }

    pub(super) fn warn_of_uneven_deal(&mut self, count: &Expr, piles: usize) {
        if let Some(cards) =
            written_number(count).filter(|&cards| cards > 0 && cards % piles as i64 != 0)
        {
            let message =
                format!("{} can't be shared evenly among {piles} piles", counted(cards, "card"));
            self.diagnostics.push(
                Diagnostic::warning(Code::UnevenDeal, message)
                    .label(count.span, format!("this is {cards} in all"))
                    .help(format!("for {cards} to every pile, write `deal {cards} each to …`")),
            );
        }
    }

    /// For the moves that leave a single card as it is.
    pub(super) fn warn_of_a_count(&mut self, cards: Option<&Expr>) {
        let Some((count, span)) =
            cards.and_then(|cards| Some((written_number(cards)?, cards.span)))
        else {
            return;
        };
        let (cards, times) = (format!("`deck[1..{count}]`"), format!("`repeat {count} {{ … }}`"));
        self.diagnostics.push(
            Diagnostic::warning(
                Code::OneCard,
                format!("this moves nothing, since `{count}` is one card"),
            )
            .label(span, "the card with this number")
            .help(format!(
                "the top {count} cards are {cards}, and {times} does a move {count} times"
            )),
        );
    }

    pub(super) fn warn_of_a_dash(&mut self, index: &Expr) {
        if let ExprKind::Arithmetic { first, rest } = &index.kind
            && let [(Arithmetic::Subtract, last)] = &rest[..]
            && let (Some(first @ 1..), Some(last)) = (written_number(first), written_number(last))
            && first < last
        {
            self.diagnostics.push(
                Diagnostic::warning(
                    Code::OneCard,
                    format!("`{first}-{last}` is the one position {}", first - last),
                )
                .label(index.span, "this subtracts")
                .help(format!("for the positions from {first} to {last}, write `{first}..{last}`")),
            );
        }
    }

    pub(super) fn warn_of_ends_as_piles(&mut self) {
        for (end, spot) in [("top", "on"), ("bottom", "under")] {
            if let Some(mentions) = self
                .piles
                .mentions
                .get(end)
                .filter(|mentions| mentions.count == mentions.as_destination)
            {
                self.diagnostics.push(
                    Diagnostic::warning(
                        Code::SimilarPile,
                        format!("`{end}` is a pile of its own, and nothing reads it"),
                    )
                    .label(mentions.first, "this makes a new pile")
                    .help(format!("for the {end} of the deck, write `put … {spot} deck`")),
                );
            }
        }
    }

    pub(super) fn warn_of_similar_piles(&mut self, piles: &IndexSet<String>) {
        const MOST_COMPARED: usize = 200;
        let count = |name: &str| {
            self.piles.mentions.get(name).map_or(usize::MAX, |mentions| mentions.count)
        };
        // Names that differ only in their digits, like `hand1` and `hand2`, are meant to differ.
        let stem = |name: &str| name.replace(|sign: char| sign.is_numeric(), "");
        for name in piles.iter().take(MOST_COMPARED).filter(|name| count(name) == 1) {
            let mentions = &self.piles.mentions[name];
            let is_established = |other: &&String| {
                count(other) > 1 || self.piles.mentions[*other].first < mentions.first
            };
            let others =
                piles.iter().take(MOST_COMPARED).filter(is_established).chain(&mentions.neighbours);
            let meant =
                closest(name, others.map(String::as_str)).filter(|meant| stem(meant) != stem(name));
            let Some(meant) = meant else { continue };
            self.diagnostics.push(
                Diagnostic::warning(
                    Code::SimilarPile,
                    format!("the pile `{name}` is named only once"),
                )
                .label(mentions.first, "this makes a new pile")
                .help(format!("did you mean `{meant}`?")),
            );
        }
    }
}

impl Outline {
    /// A `deduce` on a new deck holds for a poor reason: the performer knows where every card is.
    pub(crate) fn needless_deduce(&self, program: &Program) -> Option<Diagnostic> {
        let deduce =
            self.find(program, |instruction| matches!(instruction, Instruction::Deduce { .. }))?;
        let stacks = |instruction: &Instruction| {
            matches!(instruction, Instruction::Deck(_) | Instruction::FindStack(_))
        };
        (!self.mixes && self.find(program, stacks).is_none()).then(|| {
            Diagnostic::warning(Code::NothingToDeduce, "nobody has shuffled or stacked this pack")
                .label(deduce, "this may rely on the order of a new deck")
                .help("begin with `shuffle`, or with `deck standard` if that order is part of the method")
        })
    }
}
