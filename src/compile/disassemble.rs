//! A listing of the bytecode for developers: each routine, and under each statement's source line
//! its instructions, as `address  result = operation operands -> jump target`.

use itertools::Itertools;

use super::instruction::{Instruction, Move, Operand, Pc, Test};
use super::program::{Constant, Program, Routine};
use crate::diagnostic::{Sources, Span};
use crate::syntax::tree::{Pickup, Spot};

pub(crate) fn disassemble(program: &Program, sources: &Sources) -> String {
    let listing = Listing { program, sources };
    program.routines.iter().map(|routine| listing.routine(routine)).join("\n")
}

struct Listing<'a> {
    program: &'a Program,
    sources: &'a Sources,
}

impl Listing<'_> {
    fn routine(&self, routine: &Routine) -> String {
        let Routine { name, parameters, registers, .. } = routine;
        let name = match routine.span {
            span if span == Span::default() => "the script",
            span if name.is_empty() => self.sources.text(span),
            _ => name,
        };
        let formula = if routine.is_formula() { ", a formula" } else { "" };
        let mut text =
            format!("{name} (parameters {parameters}, registers {registers}{formula})\n");
        let statement_at = |&pc: &Pc| self.program.site(pc).statement;
        for (statement, code) in &routine.code.clone().chunk_by(statement_at) {
            if let Some(line) = self.sources.text(statement).lines().next() {
                let file = &self.sources[statement.file].name;
                text += &format!("  ; {file}:{}  {line}\n", self.sources.line(statement));
            }
            text.extend(code.map(|pc| format!("{pc:6}  {}\n", self.instruction(pc))));
        }
        text
    }

    fn instruction(&self, pc: Pc) -> String {
        let instruction = self.program.instruction(pc);
        let operands = instruction.reads().into_iter().map(|it| self.operand(it)).join(", ");
        let targets = match instruction {
            Instruction::Either { branches, .. } => Some(branches.iter().join(", ")),
            other => other.clone().target_mut().map(|target| target.to_string()),
        };
        let parts = [
            instruction.overwrites().map(|to| format!("r{to} =")),
            Some(self.operation(instruction)),
            Some(operands).filter(|operands| !operands.is_empty()),
            targets.map(|targets| format!("-> {targets}")),
        ];
        parts.into_iter().flatten().join(" ")
    }

    /// An instruction's name, with those of its fields that are not operands.
    fn operation(&self, instruction: &Instruction) -> String {
        use Instruction as I;
        let detail = match instruction {
            I::Move(action) => return move_name(action),
            I::Arithmetic { how, .. } => return variant(how),
            I::Function { function, .. } => return format!("{function:?}"),
            I::Call { routine, .. } => self.program.routine(*routine).name.clone(),
            I::Branch { test, when, .. } => {
                let test =
                    if let Test::Compare { how, .. } = test { variant(how) } else { variant(test) };
                format!("{} {test}", if *when { "if" } else { "unless" })
            }
            I::Compare { how, .. } => variant(how),
            I::Look { feature, .. } => variant(feature),
            I::Walk { walking, .. } => format!("{walking:?}"),
            I::Fold { fold, .. } | I::Feed { fold, .. } | I::Finish { fold, .. } => variant(fold),
            I::Round { counter } | I::Again { counter, .. } => format!("r{counter}"),
            I::Refute { claim, message } => format!("r{claim}, r{message}"),
            I::OpenPile { name, .. } => self.program.own_piles[*name as usize].clone(),
            I::Claim(claim) | I::Reach(claim) | I::Odds { claim, .. } | I::Deduce { claim, .. } => {
                format!("#{claim}")
            }
            I::Aside { purpose, .. } => variant(purpose),
            _ => return variant(instruction),
        };
        format!("{}({detail})", variant(instruction))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Register(register) => format!("r{register}"),
            Operand::Constant(index) => self.constant(index),
        }
    }

    fn constant(&self, index: u32) -> String {
        match &self.program.constants[index as usize] {
            Constant::Number(number) => number.to_string(),
            Constant::Bool(truth) => truth.to_string(),
            Constant::Text(text) => format!("{text:?}"),
            Constant::Face(face) => face.to_string(),
            Constant::Suit(suit) => suit.to_string(),
            Constant::Colour(colour) => colour.to_string(),
            Constant::Faces(faces) => format!("[{}]", faces.iter().join(", ")),
            Constant::List(items) => {
                format!("[{}]", items.iter().map(|&item| self.constant(item)).join(", "))
            }
            Constant::Range(first, last) => format!("{first}..{last}"),
            Constant::Pile(pile) => self.program.named_piles[*pile as usize].clone(),
            Constant::Computed(routine) => self.program.routine(*routine).name.clone(),
            Constant::Nothing => "nothing".to_owned(),
        }
    }
}

fn move_name(action: &Move) -> String {
    match action {
        Move::Rearrange { how, .. } => format!("{how:?}"),
        Move::Pickup(Pickup::InOrder) | Move::Put { spot: Spot::On, .. } => variant(action),
        Move::Pickup(how) => format!("Pickup({})", variant(how)),
        Move::Put { spot, .. } => format!("Put({})", variant(spot)),
        Move::DealTo { share, .. } => format!("DealTo({})", variant(share)),
        Move::FaroInto { weave, .. } => format!("FaroInto({weave:?})"),
        _ => variant(action),
    }
}

/// The name of an enum's variant, so that the listing can be looked up in `instruction.rs`.
fn variant(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
