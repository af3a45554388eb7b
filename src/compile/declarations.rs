//! Constants, functions and moves: who can see which, and turning each into a routine.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::emitter::LATER;
use super::instruction::{Instruction, RoutineId};
use super::program::{Constant, EntryPoint, Routine, TestBlock};
use super::scope::Scope;
use super::{Compiler, Unit};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::manual;
use crate::syntax::tree::{Expr, ExprKind, Name, Parameter, Statement, StatementKind};

/// The file that some code stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Unit(usize),
    Library,
}

impl Default for Home {
    fn default() -> Self {
        Self::Unit(0)
    }
}

/// Values have one set of names, functions and moves another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Values,
    Routines,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Declared<'a> {
    pub(super) home: Home,
    pub(super) statement: &'a Statement,
}

type Names<'a> = IndexMap<(Namespace, &'a str), Vec<&'a Statement>>;

pub(super) struct Declarations<'a> {
    units: Vec<Names<'a>>,
    /// For each unit, itself and then those that it uses, however indirectly.
    sight: Vec<IndexSet<usize>>,
    library: Names<'a>,
    /// Every name that a variable has had.
    pub(super) variables: FxHashSet<&'a str>,
    routines: FxHashMap<Span, RoutineId>,
    waiting: VecDeque<(RoutineId, Declared<'a>)>,
}

fn declared_name(statement: &Statement) -> Option<(Namespace, &Name)> {
    match &statement.kind {
        StatementKind::Const { name, .. } => Some((Namespace::Values, name)),
        StatementKind::Function { name, .. } | StatementKind::MoveDeclaration { name, .. } => {
            Some((Namespace::Routines, name))
        }
        _ => None,
    }
}

fn names_in<'a>(
    statements: impl Iterator<Item = &'a Statement>,
    warnings: &mut Vec<Diagnostic>,
) -> Names<'a> {
    let mut names = Names::new();
    for statement in statements {
        let Some((namespace, name)) = declared_name(statement) else { continue };
        let earlier = names.entry((namespace, &name.text)).or_default();
        if let Some((_, first)) = earlier.last().and_then(|first| declared_name(first)) {
            warnings.push(
                Diagnostic::warning(
                    Code::DeclaredTwice,
                    format!("`{}` is declared twice", name.text),
                )
                .label(name.span, "the lines from here on mean this one")
                .label(first.span, "the lines before mean this one")
                .help("rename one of them, or remove it"),
            );
        }
        earlier.push(statement);
    }
    names
}

impl<'a> Declarations<'a> {
    pub(super) fn collect(
        units: &'a [Unit],
        library: &'a [Unit],
        warnings: &mut Vec<Diagnostic>,
    ) -> Self {
        let sight_of = |unit: usize| {
            let mut sight = IndexSet::from([unit]);
            let mut next = 0;
            while let Some(&seen) = sight.get_index(next) {
                sight.extend(units[seen].uses.iter().rev());
                next += 1;
            }
            sight
        };
        Self {
            units: units.iter().map(|unit| names_in(unit.statements.iter(), warnings)).collect(),
            sight: (0..units.len()).map(sight_of).collect(),
            library: names_in(library.iter().flat_map(|unit| &unit.statements), warnings),
            variables: FxHashSet::default(),
            routines: FxHashMap::default(),
            waiting: VecDeque::new(),
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.units.iter().flat_map(IndexMap::keys).map(|&(_, name)| name).unique()
    }

    pub(super) fn names_of(&self, namespace: Namespace) -> impl Iterator<Item = &'a str> {
        let public = self.library.keys().filter(|(_, name)| manual::is_library_name(name));
        let all = self.units.iter().flat_map(IndexMap::keys).chain(public);
        all.filter(move |(found, _)| *found == namespace).map(|&(_, name)| name)
    }

    pub(super) fn has_constant(&self, name: &str) -> bool {
        self.units.iter().any(|names| names.contains_key(&(Namespace::Values, name)))
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn in_library(&self) -> bool {
        match self.scope.home {
            Home::Unit(unit) => self.input.units[unit].in_library,
            Home::Library => true,
        }
    }

    /// What a name means in the current statement: in this file, else a used one, else the library.
    pub(super) fn declared(&self, namespace: Namespace, name: &'a str) -> Option<Declared<'a>> {
        let Declarations { units, sight, library, .. } = &self.declarations;
        if let Home::Unit(own) = self.scope.home {
            for &unit in &sight[own] {
                let Some(versions) = units[unit].get(&(namespace, name)) else { continue };
                // A function may call itself, but a constant that is declared again may use its old value.
                let here = self.scope.statement.bytes().start
                    + usize::from(namespace == Namespace::Routines);
                let in_force = versions
                    .partition_point(|version| unit != own || version.span.bytes().start < here);
                return Some(Declared {
                    home: Home::Unit(unit),
                    statement: versions[in_force.saturating_sub(1)],
                });
            }
        }
        let statement = library.get(&(namespace, name))?[0];
        (self.in_library() || manual::is_library_name(name))
            .then_some(Declared { home: Home::Library, statement })
    }

    /// A declaration's routine. Those of the library are compiled only if something asks for them.
    pub(super) fn routine_of(&mut self, declared: Declared<'a>) -> RoutineId {
        let span = declared.statement.span;
        *self.declarations.routines.entry(span).or_insert_with(|| {
            let routines = &mut self.emitter.program.routines;
            let name = declared_name(declared.statement)
                .map(|(_, name)| name.text.clone())
                .unwrap_or_default();
            let is_constant = matches!(declared.statement.kind, StatementKind::Const { .. });
            routines.push(Routine { name, span, is_constant, ..Routine::default() });
            self.declarations.waiting.push_back((routines.len() as RoutineId - 1, declared));
            routines.len() as RoutineId - 1
        })
    }

    /// Compiles the script's body, its tests, and every declaration.
    pub(super) fn routines(&mut self) {
        self.emitter.program.routines.push(Routine::default());
        for (index, unit) in self.input.units.iter().enumerate() {
            for statement in &unit.statements {
                let declared = Declared { home: Home::Unit(index), statement };
                if let (StatementKind::Test { name, fails, .. }, 0) = (&statement.kind, index) {
                    let entry = EntryPoint(self.routine_of(declared));
                    let test = TestBlock {
                        name: name.text.clone(),
                        fails: *fails,
                        span: statement.span,
                        entry,
                    };
                    self.emitter.program.tests.push(test);
                } else if declared_name(statement).is_some() {
                    self.routine_of(declared);
                }
            }
        }
        self.routine(Scope::default(), Self::script_body);
        while !self.is_halted()
            && let Some((id, Declared { home, statement })) = self.declarations.waiting.pop_front()
        {
            self.routine(Scope::new(home, id, statement.span), |this| this.declaration(statement));
        }
    }

    fn routine(&mut self, scope: Scope<'a>, body: impl FnOnce(&mut Self)) {
        self.scope = scope;
        let start = self.here();
        body(self);
        let code = start..self.here();
        let routine = &mut self.emitter.program.routines[self.scope.routine as usize];
        routine.is_move = self.scope.is_move;
        (routine.code, routine.parameters, routine.registers) =
            (code, self.scope.parameters, self.scope.registers);
    }

    fn script_body(&mut self) {
        let is_declaration = |statement: &Statement| {
            declared_name(statement).is_some()
                || matches!(statement.kind, StatementKind::Test { .. } | StatementKind::Use(_))
        };
        self.scoped(|this| {
            for statement in
                this.input.units[0].statements.iter().filter(|statement| !is_declaration(statement))
            {
                this.statement(statement);
            }
            let variables =
                this.scope.visible().unique().map(|(name, register)| (name.to_owned(), register));
            this.emitter.program.variables = variables.collect();
        });
        self.emit(self.scope.statement, Instruction::End);
    }

    fn declaration(&mut self, statement: &'a Statement) {
        let last = match &statement.kind {
            StatementKind::Const { name, value } => {
                Instruction::Return(Some(self.constant_value(name, value)))
            }
            StatementKind::Function { parameters, body, .. } => {
                self.parameters(parameters);
                return self.result(body);
            }
            StatementKind::MoveDeclaration { parameters, body, .. } => {
                self.scope.is_move = true;
                self.parameters(parameters);
                self.block(body);
                Instruction::Return(None)
            }
            StatementKind::Test { body, .. } => {
                self.block(body);
                Instruction::End
            }
            _ => unreachable!("only declarations become routines"),
        };
        self.emit(statement.span, last);
    }

    /// Returns a function's value, from each branch of an `if` directly.
    fn result(&mut self, value: &'a Expr) {
        if let ExprKind::If { condition, then, otherwise } = &value.kind {
            return self.recalling(condition, |this, is_false| {
                this.result(then);
                this.land(is_false);
                this.result(otherwise);
            });
        }
        let operand = self.scoped(|this| this.operand(value));
        self.emit(value.span, Instruction::Return(Some(operand)));
    }

    fn constant_value(&mut self, name: &Name, value: &'a Expr) -> super::Operand {
        let Some(setting) =
            self.input.settings.get(&name.text).filter(|_| self.scope.home != Home::Library)
        else {
            return self.operand(value);
        };
        // The shell eats quotes, so words stand for themselves where the script has a string.
        let is_bare_text =
            matches!(value.kind, ExprKind::Text(_)) && !setting.text.starts_with(['"', '“']);
        match &setting.parsed {
            _ if is_bare_text => self.constant(Constant::Text(setting.text.clone())),
            Ok(value) => self.operand(value),
            Err(errors) => {
                self.diagnostics.extend_from_slice(errors);
                self.constant(Constant::Nothing)
            }
        }
    }

    fn parameters(&mut self, parameters: &'a [Parameter]) {
        let registers: Vec<_> = parameters.iter().map(|_| self.scope.fresh()).collect();
        self.scope.parameters = self.scope.registers;
        for (Parameter { name, default }, parameter) in parameters.iter().zip(registers) {
            if self.scope.variable(&name.text).is_some() {
                let error = Diagnostic::error(
                    Code::WrongArguments,
                    format!("two parameters are called `{}`", name.text),
                );
                self.diagnostics
                    .push(error.label(name.span, "the second").help("give each a name of its own"));
            }
            if let Some(default) = default {
                let given =
                    self.emit(default.span, Instruction::Given { parameter, target: LATER });
                let from = self.scoped(|this| this.operand(default));
                self.note_argument((self.scope.routine, parameter), default, from);
                self.emit(default.span, Instruction::Copy { to: parameter, from });
                self.land([given]);
            }
            self.scope.declare(&name.text, parameter);
        }
    }
}
