//! Names to slots, and the tree to a flat program.

mod builtins;
mod calls;
mod claims;
mod conditions;
mod constants;
mod declarations;
mod disassemble;
mod emitter;
mod expressions;
mod flow;
mod instruction;
mod lints;
mod liveness;
mod moves;
mod names;
mod outline;
mod piles;
mod program;
mod recall;
mod scope;
mod statements;

use indexmap::IndexMap;

pub(crate) use disassemble::disassemble;
pub(crate) use instruction::{
    Cards, ClaimId, End, Feature, Fold, Function, Instruction, Move, Operand, Pc, Positions,
    Purpose, Register, RoutineId, Test, Walking,
};
pub(crate) use outline::Outline;
pub(crate) use program::{
    ClaimKind, Comparand, Compared, Constant, EntryPoint, Evidence, Program, TestBlock,
};

use crate::base::budget::Budget;
use crate::cards::Face;
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::{Block, Expr, Quoted};

/// More errors than this are no help to anyone.
const MOST_ERRORS: usize = 20;

/// One parsed file.
#[derive(Debug)]
pub(crate) struct Unit {
    pub(crate) statements: Block,
    /// The units that it names with `use`.
    pub(crate) uses: Vec<usize>,
    /// It belongs to the library, and sees the library's private names.
    pub(crate) in_library: bool,
}

/// The value of a `--set`.
#[derive(Debug)]
pub(crate) struct Setting {
    pub(crate) text: String,
    pub(crate) parsed: Result<Expr, Vec<Diagnostic>>,
}

pub(crate) struct Input<'a> {
    /// The script first, then the files that it uses.
    pub(crate) units: &'a [Unit],
    pub(crate) library: &'a [Unit],
    pub(crate) settings: &'a IndexMap<String, Setting>,
    /// Reads the file of a `deck from`.
    pub(crate) read_stack: &'a mut dyn FnMut(&Quoted) -> Result<Vec<Face>, Diagnostic>,
    pub(crate) budget: Option<&'a Budget>,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) program: Program,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The constants, functions and moves of the script and the files that it uses.
    pub(crate) declared_names: Vec<String>,
    pub(crate) unused_settings: Vec<String>,
}

struct Compiler<'a> {
    input: Input<'a>,
    declarations: declarations::Declarations<'a>,
    emitter: emitter::Emitter,
    scope: scope::Scope<'a>,
    piles: piles::PileFinder,
    diagnostics: Vec<Diagnostic>,
}

impl Compiler<'_> {
    fn is_halted(&self) -> bool {
        self.input.budget.and_then(Budget::exhausted).is_some()
    }
}

/// Once halted, it fails without a diagnostic.
pub(crate) fn compile(input: Input<'_>) -> Result<Compiled, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let mut compiler = Compiler {
        declarations: declarations::Declarations::collect(
            input.units,
            input.library,
            &mut diagnostics,
        ),
        input,
        emitter: emitter::Emitter::default(),
        scope: scope::Scope::default(),
        piles: piles::PileFinder::default(),
        diagnostics,
    };
    compiler.routines();
    if compiler.is_halted() {
        return Err(Vec::new());
    }
    compiler.settle_undeclared_names();
    compiler.order_constants();

    let Compiler { input, declarations, emitter, mut diagnostics, .. } = compiler;
    diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span()));
    diagnostics.dedup();
    diagnostics.truncate(MOST_ERRORS);
    diagnostics.iter_mut().for_each(|diagnostic| names::lead_with_use(diagnostic, input.units));
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(diagnostics);
    }
    Ok(Compiled {
        program: emitter.program,
        warnings: diagnostics,
        declared_names: declarations.names().map(str::to_owned).collect(),
        unused_settings: input
            .settings
            .keys()
            .filter(|name| !declarations.has_constant(name))
            .cloned()
            .collect(),
    })
}
