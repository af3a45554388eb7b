//! A compiled script.

use std::ops::Range;
use std::sync::OnceLock;

use super::directions::Directions;
use super::instruction::{Instruction, Operand, Pc, Register, Test};
use super::liveness::Liveness;
use crate::cards::{Colour, Face, Suit};
use crate::diagnostic::Span;
use crate::resolve::{Function, RoutineId};
use crate::syntax::tree::{Comparison, OddsClaim, Statistic};

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) code: Vec<Instruction>,
    /// One for each instruction.
    pub(super) sites: Vec<Site>,
    /// The script's body first.
    pub(crate) routines: Vec<Routine>,
    pub(crate) constants: Vec<Constant>,
    /// Indexes into `constants`, each after those that it needs.
    pub(crate) constant_order: Vec<u32>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) loops: Vec<Loop>,
    pub(crate) quantifiers: Vec<Quantifier>,
    /// `deck`, then the others by name.
    pub(crate) named_piles: Vec<String>,
    /// The names that `pile` statements give.
    pub(crate) own_piles: Vec<String>,
    pub(crate) tests: Vec<TestBlock>,
    /// The variables in scope at the end of the script's body.
    pub(crate) variables: Vec<(String, Register)>,
    pub(crate) directions: Directions,
    pub(super) liveness: OnceLock<Liveness>,
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// The expression or statement that it carries out.
    pub(crate) span: Span,
    pub(crate) statement: Span,
    pub(crate) routine: RoutineId,
    pub(super) innermost_loop: Option<u32>,
    /// The name that a `choose`, `find` or `decide` declares.
    pub(crate) declares: Option<Span>,
    pub(crate) region: Option<Region>,
}

/// The code of an expression that a proof may make a table of, in place of forking in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub(crate) kind: RegionKind,
    /// The instruction that uses its value.
    pub(crate) end: Pc,
    /// Where the value goes, unless that instruction is a `Feed`.
    pub(crate) to: Register,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RegionKind {
    /// One comparison, or one call of a built-in function.
    Operation,
    /// An `if`, `and` or `or`.
    Conditional,
    /// The last filters and the item of a `count` or `sum`. What they leave out counts as 0.
    Summand,
    /// The filters of a list whose entries are those of another.
    Filter,
}

/// A function, a move, a constant's value, a test, or the script's body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) code: Range<Pc>,
    pub(crate) parameters: Register,
    pub(crate) registers: Register,
    pub(crate) is_move: bool,
    /// It, or something that it calls, may read the table.
    pub(crate) reads_the_table: bool,
}

impl Routine {
    /// Whether it is a pure function of one value.
    pub(crate) fn is_formula(&self) -> bool {
        self.parameters == 1 && !self.is_move && !self.reads_the_table
    }
}

/// Where a performance starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EntryPoint(pub(crate) RoutineId);

impl EntryPoint {
    pub(crate) const MAIN: Self = Self(0);
}

#[derive(Clone, Debug)]
pub(crate) struct TestBlock {
    pub(crate) name: String,
    pub(crate) fails: bool,
    pub(crate) span: Span,
    pub(crate) entry: EntryPoint,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Nothing,
    Number(i64),
    Bool(bool),
    Text(String),
    Face(Face),
    Suit(Suit),
    Colour(Colour),
    Faces(Vec<Face>),
    /// Of other constants.
    List(Vec<u32>),
    Range(i64, i64),
    Pile(u32),
    Computed(RoutineId),
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) span: Span,
    pub(crate) end: Pc,
    /// Holds a walk, or else the count of rounds begun.
    pub(crate) counter: Register,
    /// A `while` or a `repeat any`.
    pub(crate) open_ended: bool,
    pub(super) outer: Option<u32>,
}

/// An `all` in the script itself. One that is begun and never has an entry holds for no good
/// reason.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantifier {
    pub(crate) span: Span,
    /// The instruction that is visited whenever it is evaluated.
    pub(crate) start: Pc,
    /// The one that is visited whenever it has an entry.
    pub(crate) test: Pc,
}

#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) span: Span,
    pub(crate) kind: ClaimKind,
}

#[derive(Clone, Debug)]
pub(crate) enum ClaimKind {
    /// An `assert`, or one of the conditions that it joins with `and`.
    Assert {
        condition: Span,
        evidence: Evidence,
    },
    Order {
        actual: Operand,
        wanted: Operand,
        is_identity: bool,
    },
    /// Also `average`, which is worked out from the odds of each number.
    Odds {
        statistic: Statistic,
        is_best: bool,
        value: Span,
        keys: Vec<Span>,
        claim: Option<OddsClaim>,
    },
    /// The target, then the clues.
    Deduce {
        values: Vec<Span>,
    },
    Reach,
}

impl ClaimKind {
    pub(crate) fn is_average(&self) -> bool {
        matches!(self, Self::Odds { statistic: Statistic::Mean, .. })
    }

    /// What follows `for each`.
    pub(crate) fn keys(&self) -> &[Span] {
        if let Self::Odds { keys, .. } = self { keys } else { &[] }
    }

    pub(crate) fn is_best(&self) -> bool {
        matches!(self, Self::Odds { is_best: true, .. })
    }

    /// It is enough to know how likely each performance is.
    pub(crate) fn is_countable(&self) -> bool {
        self.is_of_one_performance() || matches!(self, Self::Odds { .. })
    }

    /// One performance is enough to judge it.
    pub(crate) fn is_of_one_performance(&self) -> bool {
        matches!(self, Self::Assert { .. } | Self::Order { .. })
    }
}

/// What is still in the registers when an `assert` has failed, to show why.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub(crate) comparison: Option<Compared>,
    pub(crate) variables: Vec<(String, Register)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Compared {
    pub(crate) how: Comparison,
    pub(crate) sides: [Comparand; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparand {
    pub(crate) span: Span,
    pub(crate) operand: Operand,
    /// The cards that the value was read from, or else the value again.
    pub(crate) cards: Operand,
}

impl Program {
    #[inline]
    pub(crate) fn instruction(&self, pc: Pc) -> &Instruction {
        &self.code[pc as usize]
    }

    #[inline]
    pub(crate) fn site(&self, pc: Pc) -> &Site {
        &self.sites[pc as usize]
    }

    #[inline]
    pub(crate) fn routine(&self, id: RoutineId) -> &Routine {
        &self.routines[id as usize]
    }

    /// The loops of its own routine around an instruction, the innermost first.
    pub(crate) fn loops_around(&self, pc: Pc) -> impl Iterator<Item = &Loop> {
        let find = |index: Option<u32>| index.map(|index| &self.loops[index as usize]);
        std::iter::successors(find(self.site(pc).innermost_loop), move |inner| find(inner.outer))
    }

    /// Moves the blame for an endless loop to the outermost `while true` around it that has no way
    /// out, if any. Both call stacks are the calls that lead to a loop, and then its head.
    pub(crate) fn outermost_endless_loop(&self, call_stack: Vec<Pc>) -> Vec<Pc> {
        let outermost = call_stack.iter().enumerate().find_map(|(depth, &pc)| {
            let head =
                self.loops_around(pc).filter_map(|around| self.head_without_exit(around)).last()?;
            Some([&call_stack[..depth], &[head]].concat())
        });
        outermost.unwrap_or(call_stack)
    }

    fn head_without_exit(&self, around: &Loop) -> Option<Pc> {
        let Instruction::Jump { target: head } = *self.instruction(around.end) else { return None };
        let [
            Instruction::Round { .. },
            Instruction::Branch { test: Test::IsTrue(Operand::Constant(condition)), .. },
            ..,
        ] = self.code[head as usize..]
        else {
            return None;
        };
        let stays = |pc: Pc| match self.instruction(pc) {
            Instruction::Return(_) => false,
            other => other.successors(pc).iter().all(|next| (head..=around.end).contains(next)),
        };
        (self.constants[condition as usize] == Constant::Bool(true)
            && (head + 2..around.end).all(stays))
        .then_some(head)
    }

    /// The registers that matter to a routine which is about to run this instruction.
    #[inline]
    pub(crate) fn live_before(&self, pc: Pc) -> impl Iterator<Item = Register> {
        self.liveness().before(pc, self.site(pc).routine)
    }

    #[inline]
    pub(crate) fn registers_read(&self, pc: Pc) -> &[Register] {
        &self.liveness().read[pc as usize]
    }

    #[inline]
    fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| {
            Liveness::of(&self.code, self.routines.iter().map(|it| (it.code.clone(), it.registers)))
        })
    }

    /// Whether an expression's instruction may read more of the table than the cards that it is
    /// given.
    pub(crate) fn reads_the_table(&self, pc: Pc) -> bool {
        use Function::*;
        let instruction = self.instruction(pc);
        let reads_it_unasked = match *instruction {
            Instruction::NumberedPile { .. } => true,
            Instruction::Call { routine, .. } => self.routine(routine).reads_the_table,
            Instruction::Look { feature, .. } => !feature.is_of_the_face(),
            Instruction::Function { function: Position, ref arguments, .. } => arguments.len() == 1,
            Instruction::Function { function, .. } => {
                matches!(function, PileOf | Holder | OnTheTable | Balance | Piles | Product)
            }
            _ => false,
        };
        reads_it_unasked
            || instruction
                .reads()
                .into_iter()
                .any(|it| matches!(it, Operand::Constant(index) if self.holds_a_pile(index)))
    }

    fn holds_a_pile(&self, constant: u32) -> bool {
        match &self.constants[constant as usize] {
            Constant::List(items) => items.iter().any(|&item| self.holds_a_pile(item)),
            other => matches!(other, Constant::Pile(_)),
        }
    }

    /// Whether an instruction lies in a `while` of its own routine.
    pub(crate) fn is_in_a_while(&self, pc: Pc) -> bool {
        let head = |around: &Loop| self.instruction(around.end).successors(around.end)[0];
        self.loops_around(pc)
            .any(|it| matches!(self.instruction(head(it)), Instruction::Round { .. }))
    }

    /// Whether a loop ends just before this instruction.
    pub(crate) fn follows_a_loop(&self, pc: Pc) -> bool {
        pc.checked_sub(1).is_some_and(|last| self.loops_around(last).any(|it| it.end == last))
    }

    /// The last instruction of its routine from which this one can still be reached.
    pub(crate) fn horizon(&self, pc: Pc) -> Pc {
        self.loops_around(pc).last().map_or(pc, |outermost| outermost.end)
    }
}
