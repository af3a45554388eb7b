//! The state of the walk over the tree.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{Declaration, Declarations, Namespace, Origin};
use super::input::Input;
use super::piles::{Mentions, PileGraph};
use super::resolution::{Definition, Resolution, Routine, RoutineId};
use super::scope::{Scope, Variable, VariableKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{Name, StackFile, StatementKind};

pub(super) struct Resolver<'a> {
    pub(super) input: Input<'a>,
    pub(super) declarations: Declarations<'a>,
    pub(super) resolution: Resolution<'a>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) cursor: Cursor<'a>,
    /// The routine of each declaration that has one so far.
    pub(super) routine_ids: FxHashMap<Span, RoutineId>,
    pub(super) unvisited: VecDeque<(RoutineId, Origin)>,
    pub(super) free: Vec<FreeName<'a>>,
    pub(super) mentions: IndexMap<&'a str, Mentions<'a>>,
    pub(super) pile_graph: PileGraph<'a>,
    /// Every name that a local variable has had.
    pub(super) variable_names: FxHashSet<&'a str>,
    /// The paths after `deck from`.
    pub(super) stack_files: Vec<&'a StackFile>,
}

/// Where the walk is.
pub(super) struct Cursor<'a> {
    pub(super) routine: RoutineId,
    pub(super) origin: Origin,
    pub(super) statement: Span,
    pub(super) statement_kind: Option<&'a StatementKind>,
    pub(super) scope: Scope<'a>,
    pub(super) in_loop: bool,
    /// How many `{ … }` are open, the routine's own among them.
    pub(super) blocks: usize,
    /// The routine's `best`, once that has been passed.
    pub(super) best: Option<Span>,
    /// An error has been reported for the code around, so those within it are not.
    pub(super) is_quiet: bool,
}

/// One use of a name that nothing declares, whose meaning waits until the piles are known.
pub(super) struct FreeName<'a> {
    pub(super) name: &'a Name,
    pub(super) routine: RoutineId,
    /// The expression that reads it.
    pub(super) reader: Span,
    /// What it means if no pile has this name.
    pub(super) otherwise: Option<Definition>,
}

impl Cursor<'_> {
    pub(super) fn new(routine: RoutineId, origin: Origin, statement: Span) -> Self {
        let (statement_kind, scope, in_loop, blocks, best, is_quiet) = Default::default();
        Self { routine, origin, statement, statement_kind, scope, in_loop, blocks, best, is_quiet }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        let mut diagnostics = Vec::new();
        let declarations = Declarations::collect(input, &mut diagnostics);
        let settings = input.settings.keys().map(String::as_str);
        let resolution = Resolution {
            declared_names: declarations.own_names().collect(),
            unused_settings: settings.filter(|name| !declarations.has_constant(name)).collect(),
            ..Resolution::default()
        };
        Self {
            input,
            declarations,
            resolution,
            diagnostics,
            cursor: Cursor::new(0, Origin::Unit(0), Span::default()),
            routine_ids: FxHashMap::default(),
            unvisited: VecDeque::new(),
            free: Vec::new(),
            mentions: IndexMap::new(),
            pile_graph: PileGraph::with_piles(input.piles),
            variable_names: FxHashSet::default(),
            stack_files: Vec::new(),
        }
    }

    pub(super) fn routine(&mut self) -> &mut Routine<'a> {
        &mut self.resolution.routines[self.cursor.routine as usize]
    }

    pub(super) fn record(&mut self, name: &Name, definition: Definition) {
        self.routine().references.insert(name.span, definition);
    }

    pub(super) fn variable(&self, name: &str) -> Option<Variable<'a>> {
        self.cursor.scope.get(name)
    }

    pub(super) fn declaration(&self, space: Namespace, name: &'a Name) -> Option<Declaration<'a>> {
        self.declarations.find(space, &name.text, self.cursor.origin, self.cursor.statement)
    }

    pub(super) fn declare(&mut self, name: &'a Name, kind: VariableKind) {
        self.cursor.scope.declare(Variable { name, kind });
        self.record(name, Definition::Variable(name.span));
        if !matches!(kind, VariableKind::Parameter(_)) {
            self.variable_names.insert(&name.text);
        }
    }

    /// The variables that `inside` declares end with it.
    pub(super) fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let depth = self.cursor.scope.depth();
        inside(self);
        self.cursor.scope.truncate(depth);
    }

    /// Records the references in code that is wrong as a whole, and reports nothing more of it.
    pub(super) fn quietly(&mut self, inside: impl FnOnce(&mut Self)) {
        let reported = self.diagnostics.len();
        let was_quiet = std::mem::replace(&mut self.cursor.is_quiet, true);
        inside(self);
        self.cursor.is_quiet = was_quiet;
        self.diagnostics.truncate(reported);
    }
}
