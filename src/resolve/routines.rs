//! The worklist of routines: the user's are all walked, and the library's once they are named.

use itertools::Itertools;

use super::declarations::{Declaration, Origin, declared_name};
use super::lints;
use super::report::MOST_DIAGNOSTICS;
use super::resolution::{Body, Definition, Routine, RoutineId};
use super::resolver::{Cursor, FreeName, Resolver};
use super::scope::VariableKind;
use super::visit::is_declaration;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Block, Expr, ExprKind, Name, Parameter, StatementKind};

impl<'a> Resolver<'a> {
    pub(super) fn routines(&mut self) {
        let script = Body::Script(&self.input.units[0].tree.statements);
        self.enqueue(Routine::new(None, Span::default(), &[], script), Origin::Unit(0));
        for (index, unit) in self.input.units.iter().enumerate() {
            for statement in &unit.tree.statements {
                let is_own_test =
                    index == 0 && matches!(statement.kind, StatementKind::Test { .. });
                if is_own_test || declared_name(statement).is_some() {
                    self.routine_of(Declaration { origin: Origin::Unit(index), statement });
                }
            }
        }
        while let Some((id, origin)) = self.unvisited.pop_front()
            && self.input.budget.spend(1).is_none()
        {
            let Routine { span, parameters, body, .. } = self.resolution.routines[id as usize];
            self.cursor = Cursor::new(id, origin, span);
            self.parameters(parameters);
            match body {
                Body::Script(statements) => self.script(statements),
                Body::Test { block, .. } | Body::Move(block) => self.block(block),
                Body::Constant(value) => self.operand(value, span),
                Body::Function(value) => self.expression(value),
                Body::Words(_) => {}
            }
        }
    }

    fn enqueue(&mut self, routine: Routine<'a>, origin: Origin) -> RoutineId {
        let id = self.resolution.routines.len() as RoutineId;
        self.resolution.routines.push(routine);
        self.unvisited.push_back((id, origin));
        id
    }

    pub(super) fn routine_of(&mut self, declaration: Declaration<'a>) -> RoutineId {
        let Declaration { origin, statement } = declaration;
        if let Some(&known) = self.routine_ids.get(&statement.span) {
            return known;
        }
        let (parameters, body): (&[Parameter], _) = match &statement.kind {
            StatementKind::Const { name, value } => (&[], self.constant_body(name, value, origin)),
            StatementKind::Function { parameters, body, .. } => (parameters, Body::Function(body)),
            StatementKind::MoveDeclaration { parameters, body, .. } => {
                (parameters, Body::Move(body))
            }
            StatementKind::Test { name, fails, body } => {
                (&[], Body::Test { title: &name.text, fails: *fails, block: body })
            }
            _ => unreachable!("only declarations become routines"),
        };
        let name = declared_name(statement).map(|(_, name)| name);
        let id = self.enqueue(Routine::new(name, statement.span, parameters, body), origin);
        self.routine_ids.insert(statement.span, id);
        id
    }

    fn constant_body(&mut self, name: &Name, value: &'a Expr, origin: Origin) -> Body<'a> {
        let setting = self.input.settings.get(&name.text).filter(|_| origin != Origin::Library);
        let Some(setting) = setting else { return Body::Constant(value) };
        // The shell eats quotes, so words stand for themselves where the script has a string.
        let is_unquoted =
            matches!(value.kind, ExprKind::Text(_)) && !setting.text.starts_with(['"', '“']);
        match &setting.parsed {
            _ if is_unquoted => {}
            Ok(value) => return Body::Constant(value),
            Err(errors) => self.diagnostics.extend_from_slice(errors),
        }
        Body::Words(&setting.text)
    }

    fn script(&mut self, statements: &'a Block) {
        statements.iter().filter(|it| !is_declaration(it)).for_each(|it| self.statement(it));
        self.resolution.final_variables =
            self.cursor.scope.visible().unique_by(|name| name.span).collect();
    }

    fn parameters(&mut self, parameters: &'a [Parameter]) {
        for (position, Parameter { name, default }) in parameters.iter().enumerate() {
            if self.variable(&name.text).is_some() {
                let message = format!("two parameters are called `{}`", name.text);
                self.diagnostics.push(
                    Diagnostic::error(Code::WrongArguments, message)
                        .label(name.span, "the second")
                        .help("give each a name of its own"),
                );
            }
            if let Some(default) = default {
                self.argument(self.cursor.routine, position, default, default.span);
            }
            self.declare(name, VariableKind::Parameter(position));
        }
    }

    /// Once every routine has been walked, gives each free name its meaning or its error.
    pub(super) fn free_names(&mut self) {
        let piles = std::mem::take(&mut self.pile_graph).piles();
        for FreeName { name, routine, reader, otherwise } in std::mem::take(&mut self.free) {
            let routine = &mut self.resolution.routines[routine as usize];
            if let Some(pile) = piles.get_index_of(&*name.text) {
                routine.references.insert(name.span, Definition::Pile(pile as u32));
                routine.note_table_read(reader);
            } else if let Some(definition) = otherwise {
                routine.references.insert(name.span, definition);
                self.mentions
                    .entry(&name.text)
                    .and_modify(|it| it.count = it.count.saturating_sub(1));
            }
        }
        // What is left are the piles, and the names that have a use with no meaning.
        self.mentions.retain(|_, mentions| mentions.count > 0);
        let unknown = self.mentions.iter().filter(|(name, _)| !piles.contains(*name));
        let errors = unknown.map(|(name, mentions)| self.unknown_value(name, mentions, &piles));
        let errors = errors.take(MOST_DIAGNOSTICS).collect_vec();
        self.diagnostics.extend(errors);
        self.diagnostics.extend(lints::similar_piles(&piles, &self.mentions));
        self.diagnostics.extend(lints::ends_as_piles(&self.mentions));
        self.resolution.piles = piles;
    }
}
