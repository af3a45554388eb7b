//! The program as it grows, and the means of adding to it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::frame::Frame;
use super::instruction::{ClaimId, Instruction, Operand, Pc, Register};
use super::program::{Claim, ClaimKind, Constant, Program, Region, RegionKind, Site};
use crate::base::budget::Budget;
use crate::diagnostic::Span;
use crate::resolve::{Definition, Resolution};
use crate::syntax::tree::Name;

/// The target of a forward jump until it is landed.
pub(super) const LATER: Pc = Pc::MAX;

pub(super) struct Compiler<'a> {
    pub(super) resolution: &'a Resolution<'a>,
    pub(super) budget: &'a Budget,
    pub(super) program: Program,
    pub(super) frame: Frame<'a>,
    pub(super) innermost_loop: Option<u32>,
    pub(super) own_pile_names: IndexSet<&'a str>,
    constants: IndexSet<Constant, FxBuildHasher>,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(resolution: &'a Resolution<'a>, budget: &'a Budget) -> Self {
        Self {
            resolution,
            budget,
            program: Program::default(),
            frame: Frame::default(),
            innermost_loop: None,
            own_pile_names: IndexSet::new(),
            constants: IndexSet::default(),
        }
    }

    pub(super) fn finish(self) -> Program {
        let Self { resolution, constants, own_pile_names, .. } = self;
        // A literal needs only literals before it. A `const` that nothing names is left out.
        let literals =
            (0..constants.len()).filter(|&at| !matches!(constants[at], Constant::Computed(_)));
        let computed = resolution.constant_order.iter().map(|&id| Constant::Computed(id));
        let computed = computed.filter_map(|constant| constants.get_index_of(&constant));
        Program {
            constant_order: literals.chain(computed).map(|at| at as u32).collect(),
            constants: constants.into_iter().collect(),
            named_piles: resolution.piles.iter().copied().map(str::to_owned).collect(),
            own_piles: own_pile_names.into_iter().map(str::to_owned).collect(),
            ..self.program
        }
    }

    /// Every name has one, but for the word of a built-in statement that looks like a call.
    pub(super) fn definition(&self, name: &Name) -> Option<Definition> {
        self.resolution.routines[self.frame.routine as usize].definition(name)
    }

    pub(super) fn here(&self) -> Pc {
        self.program.code.len() as Pc
    }

    pub(super) fn emit(&mut self, span: Span, instruction: Instruction) -> Pc {
        self.emit_declaring(span, None, instruction)
    }

    pub(super) fn emit_declaring(
        &mut self,
        span: Span,
        declares: Option<Span>,
        instruction: Instruction,
    ) -> Pc {
        let (Frame { statement, routine, .. }, innermost_loop) = (&self.frame, self.innermost_loop);
        let site = Site {
            span,
            statement: *statement,
            routine: *routine,
            innermost_loop,
            declares,
            region: None,
        };
        self.program.sites.push(site);
        self.program.code.push(instruction);
        self.here() - 1
    }

    pub(super) fn jump(&mut self, span: Span) -> Pc {
        self.emit(span, Instruction::Jump { target: LATER })
    }

    /// Makes a region of the code from `start` to here, apart from any loops in it. A summand or a
    /// filter takes in the regions within it.
    pub(super) fn mark_region(&mut self, start: Pc, kind: RegionKind, to: Register) {
        let region = Region { kind, end: self.here(), to };
        let sites = self.program.sites[start as usize..].iter_mut();
        for site in sites.filter(|site| site.innermost_loop == self.innermost_loop) {
            site.region.take_if(|_| matches!(kind, RegionKind::Summand | RegionKind::Filter));
            site.region.get_or_insert(region);
        }
    }

    /// Makes these jumps go to the next instruction.
    pub(super) fn land(&mut self, jumps: impl IntoIterator<Item = Pc>) {
        let here = self.here();
        for pc in jumps {
            *self.program.code[pc as usize].target_mut().expect("only a jump is landed") = here;
        }
    }

    pub(super) fn intern(&mut self, constant: Constant) -> u32 {
        self.constants.insert_full(constant).0 as u32
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Operand {
        Operand::Constant(self.intern(constant))
    }

    pub(super) fn deck(&mut self) -> Operand {
        self.constant(Constant::Pile(0))
    }

    pub(super) fn set(&mut self, span: Span, to: Register, constant: Constant) {
        let from = self.constant(constant);
        self.emit(span, Instruction::Copy { to, from });
    }

    pub(super) fn add_claim(&mut self, kind: ClaimKind) -> ClaimId {
        self.program.claims.push(Claim { span: self.frame.statement, kind });
        self.program.claims.len() as ClaimId - 1
    }

    /// The variables, registers and own piles that `inside` takes end with it.
    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let in_use = self.frame.in_use;
        let own_piles = self.frame.own_piles.len();
        let result = inside(self);
        self.close_own_piles(own_piles);
        self.frame.own_piles.truncate(own_piles);
        self.frame.in_use = in_use;
        result
    }

    /// Closes all but the first `kept` own piles, each reported at its `pile` statement.
    pub(super) fn close_own_piles(&mut self, kept: usize) {
        let statement = self.frame.statement;
        for index in (kept..self.frame.own_piles.len()).rev() {
            self.frame.statement = self.frame.own_piles[index];
            self.emit(self.frame.statement, Instruction::ClosePile);
        }
        self.frame.statement = statement;
    }
}
