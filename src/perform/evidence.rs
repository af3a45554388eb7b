//! Why an `assert` is false, read from the registers as it left them.

use std::ops::ControlFlow::Continue;

use itertools::{EitherOrBoth, Itertools};

use crate::base::wording::counted;
use crate::cards::table::PileId;
use crate::cards::{CardView, order};
use crate::compile::{ClaimKind, Comparand, Compared, Evidence, Instruction, Operand};
use crate::diagnostic::{Code, Diagnostic, Label, Role, Span};
use crate::machine::{Machine, Plain, Value};
use crate::script::Script;
use crate::syntax::tree::Comparison;

/// A value longer than this gets a line of its own.
const LABEL_WIDTH: usize = 30;

/// "[AS, KH]".
pub(super) fn card_list(cards: &[CardView]) -> String {
    format!("[{}]", cards.iter().map(|card| card.face.as_entry()).join(", "))
}

/// The error of a machine that stands at a false claim, and the `home` of each card concerned.
pub(super) fn refutation(machine: &Machine, script: &Script) -> (Diagnostic, Vec<usize>) {
    let read = |register| machine.read(Operand::Register(register));
    let &Instruction::Refute { claim, message } = machine.instruction() else {
        unreachable!("only `Refute` refutes")
    };
    let &Value::Number(claim) = read(claim) else {
        unreachable!("a false claim leaves its number")
    };
    let claim = &script.program().claims[claim as usize];
    let mut reader = EvidenceReader { machine, script, marked: Vec::new() };
    let mut error = match claim.kind {
        ClaimKind::Assert { condition, ref evidence } => {
            reader.false_condition(claim.span, condition, evidence)
        }
        ClaimKind::Order { actual, wanted, is_identity } => {
            reader.wrong_order(claim.span, [actual, wanted], is_identity)
        }
        _ => unreachable!("the other claims speak of all performances"),
    };
    if !matches!(read(message), Value::Nothing) {
        error.message = machine.describe(read(message));
    }
    if script.sources()[claim.span.file].role == Role::Library {
        error = Diagnostic::error(Code::ImpossibleMove, error.message);
    }
    (error, reader.marked)
}

struct EvidenceReader<'a> {
    machine: &'a Machine<'a>,
    script: &'a Script,
    marked: Vec<usize>,
}

impl EvidenceReader<'_> {
    fn false_condition(
        &mut self,
        statement: Span,
        condition: Span,
        evidence: &Evidence,
    ) -> Diagnostic {
        let sources = self.script.sources();
        let mut error = Diagnostic::error(Code::FalseClaim, "this claim is false").help(
            "mend the routine or the claim; `patter run --trace` shows the table after each move",
        );
        if sources.line(statement) != sources.line(condition) {
            error = error.label(
                Span::new(
                    statement.file,
                    statement.bytes().start..statement.bytes().start + "assert".len(),
                ),
                "",
            );
        }
        let labels = error.labels.len();
        if let Some(compared) = &evidence.comparison {
            error = self.both_sides(error, compared);
        }
        if error.labels.len() == labels
            || sources.line(error.labels[labels].span) != sources.line(condition)
        {
            error.labels.insert(labels, Label { span: condition, text: "false".to_owned() });
        }
        error.notes.extend(self.break_in_a_cut(condition));
        let is_a_side = |name: &str| {
            evidence
                .comparison
                .iter()
                .flat_map(|compared| compared.sides)
                .any(|side| sources.text(side.span).eq_ignore_ascii_case(name))
        };
        for (name, register) in evidence.variables.iter().filter(|(name, _)| !is_a_side(name)) {
            let value = self.machine.read(Operand::Register(*register));
            self.marked.extend(self.machine.homes_in(value));
            error = error.note(format!("{name} is {}", self.machine.summary(value)));
        }
        error
    }

    /// Where the order breaks, if the condition is a call of the library's `is_cut_of`.
    fn break_in_a_cut(&mut self, condition: Span) -> Option<String> {
        let program = self.script.program();
        let call = (0..self.machine.state.pc).rev().find_map(|pc| match program.instruction(pc) {
            Instruction::Call { routine, arguments, .. } if program.site(pc).span == condition => {
                Some((program.routine(*routine), arguments))
            }
            _ => None,
        });
        let (_, arguments) = call.filter(|(callee, _)| {
            callee.name == "is_cut_of"
                && self.script.sources()[callee.span.file].role == Role::Library
        })?;
        let [Continue(Plain::List(cards)), Continue(Plain::List(stack))] =
            [0, 1].map(|at| self.machine.settled(self.machine.read(arguments[at])))
        else {
            return None;
        };
        if cards.len() != stack.len() {
            return Some(format!("they differ in size: {} against {}", cards.len(), stack.len()));
        }
        let from = |cut: usize| stack.iter().cycle().skip(cut);
        let agreeing = |cut| cards.iter().zip(from(cut)).take_while(|(a, b)| a == b).count();
        let (index, cut) = (0..stack.len()).map(|cut| (agreeing(cut), cut)).max()?;
        let held = self.machine.cards_of(self.machine.read(arguments[0]))?;
        let beside =
            (index.saturating_sub(1)..=index).filter_map(|at| self.machine.entry(&held, at));
        self.marked.extend(beside.flat_map(|card| self.machine.homes_in(&card)));
        let (found, wanted) = (cards.get(index)?, from(cut).nth(index)?);
        Some(match index.checked_sub(1) {
            None => format!("the order breaks at place 1: {found} is not in the stack"),
            Some(before) => format!(
                "the order breaks at place {}: {} is followed by {found}, not {wanted}",
                index + 1,
                cards[before]
            ),
        })
    }

    fn both_sides(&mut self, mut error: Diagnostic, compared: &Compared) -> Diagnostic {
        let values = compared.sides.map(|side| self.value_of(side));
        for ((side, value), which) in
            compared.sides.iter().zip(&values).zip(["the left side", "the right side"])
        {
            let (written, text) =
                (self.script.sources().text(side.span), self.machine.summary(value));
            if !matches!(value, Value::List(_)) {
                self.marked.extend(self.machine.homes_in(self.machine.read(side.cards)));
            }
            if text.chars().count() > LABEL_WIDTH {
                error = error.note(format!(
                    "{} is {text}",
                    if written.len() > LABEL_WIDTH { which } else { written }
                ));
            } else if !written.trim_matches(['"', '“', '”']).eq_ignore_ascii_case(&text) {
                error = error.label(side.span, format!("this is {text}"));
            }
        }
        match self.first_difference(compared, &values).filter(|_| compared.how == Comparison::Equal)
        {
            Some(difference) => error.note(difference),
            None => error,
        }
    }

    fn value_of(&self, side: Comparand) -> Value {
        let value = self.machine.read(side.operand);
        self.machine.cards_of(value).unwrap_or_else(|| value.clone())
    }

    fn first_difference(&mut self, compared: &Compared, sides: &[Value; 2]) -> Option<String> {
        let [Continue(Plain::List(left)), Continue(Plain::List(right))] =
            sides.each_ref().map(|side| self.machine.settled(side))
        else {
            return None;
        };
        let (index, pair) = left
            .iter()
            .zip_longest(&right)
            .find_position(|pair| !matches!(pair, EitherOrBoth::Both(a, b) if a == b))?;
        let entries = compared
            .sides
            .iter()
            .filter_map(|side| self.machine.entry(self.machine.read(side.cards), index));
        self.marked.extend(entries.flat_map(|entry| self.machine.homes_in(&entry)));
        Some(match pair {
            EitherOrBoth::Both(left, right) => {
                format!("they first differ at place {}: {left} against {right}", index + 1)
            }
            _ => format!("they differ in size: {} against {}", left.len(), right.len()),
        })
    }

    fn wrong_order(
        &mut self,
        statement: Span,
        orders: [Operand; 2],
        is_identity: bool,
    ) -> Diagnostic {
        let [actual, wanted] = orders.map(|order| self.places(order));
        let message = if is_identity {
            "the pack is not in its starting order"
        } else {
            "the pack is not in that order"
        };
        let mut error = Diagnostic::error(Code::WrongOrder, message)
            .label(statement, self.first_misplaced(&actual, &wanted));
        if let Some(pattern) = order::recognise(&actual) {
            let told = format!("the moves so far {}", pattern.what_it_did());
            error = match self.last_move() {
                Some(span) => error.label(span, told),
                None => error.note(told),
            };
        }
        match order::relative(&actual, &wanted).as_deref().and_then(order::recognise) {
            Some(pattern) if is_identity => error.help(pattern.way_back()),
            Some(pattern) => {
                error.help(format!("`{}` would now give that order", pattern.undoing_moves()))
            }
            None if actual.len() < wanted.len() => {
                error.help("`order` speaks of the cards in `deck`: gather the others first")
            }
            None => error.help("`explain` describes the order as it is, and `show order` lists it"),
        }
    }

    fn places(&self, order: Operand) -> Vec<usize> {
        let Continue(Plain::List(places)) = self.machine.settled(self.machine.read(order)) else {
            return Vec::new();
        };
        places
            .iter()
            .map(|place| if let Plain::Number(place) = *place { place as usize } else { 0 })
            .collect()
    }

    fn first_misplaced(&mut self, actual: &[usize], wanted: &[usize]) -> String {
        let Some((index, (&found, &sought))) = actual
            .iter()
            .zip(wanted)
            .find_position(|(a, b)| a != b)
            .filter(|_| actual.len() == wanted.len())
        else {
            return format!(
                "`{}` holds {}, not {}",
                self.machine.pile_name(PileId::DECK),
                counted(actual.len(), "card"),
                wanted.len()
            );
        };
        self.marked.extend([found, sought]);
        let table = self.machine.view();
        let name = |home: usize| match table
            .piles
            .iter()
            .flat_map(|pile| &pile.cards)
            .find(|card| card.home == home)
        {
            Some(card) => format!("the {}", card.face.with_symbol()),
            None => format!("the card from place {}", home as i64),
        };
        format!("place {} holds {}, not {}", index + 1, name(found), name(sought))
    }

    /// The move that is written last before the claim.
    fn last_move(&self) -> Option<Span> {
        let (program, pc) = (self.script.program(), self.machine.state.pc);
        let is_action = |&pc: &u32| {
            matches!(
                program.instruction(pc),
                Instruction::Move(_) | Instruction::Deck(_) | Instruction::Call { to: None, .. }
            )
        };
        let last = (program.routine(program.site(pc).routine).code.start..pc).rfind(is_action)?;
        Some(program.site(last).statement)
            .filter(|_| !matches!(program.instruction(last), Instruction::Deck(_)))
    }
}
