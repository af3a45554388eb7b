//! The constants, functions and moves of each file, and which of them a statement can see.

use indexmap::{IndexMap, IndexSet};

use super::input::{Deferred, Input, visible_units};
use super::lints;
use crate::diagnostic::{Diagnostic, Span};
use crate::manual;
use crate::syntax::tree::{Name, Statement, StatementKind};

/// The file that some code stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Unit(usize),
    Library,
}

/// Values have one set of names, functions and moves another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Values,
    Routines,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Declaration<'a> {
    pub(super) origin: Origin,
    pub(super) statement: &'a Statement,
}

impl Declaration<'_> {
    pub(super) fn is_move(self) -> bool {
        matches!(self.statement.kind, StatementKind::MoveDeclaration { .. })
    }
}

/// The declarations of each name, in the order of the text.
type Names<'a> = IndexMap<(Namespace, &'a str), Vec<&'a Statement>>;

pub(super) struct Declarations<'a> {
    input: Input<'a>,
    units: Vec<Names<'a>>,
    /// For each unit, those in which it looks for a name, in that order.
    search_paths: Vec<IndexSet<usize>>,
    library: IndexMap<(Namespace, &'a str), &'a Deferred>,
}

impl<'a> Declarations<'a> {
    pub(super) fn collect(input: Input<'a>, warnings: &mut Vec<Diagnostic>) -> Self {
        let Input { units, library, .. } = input;
        Self {
            input,
            units: units.iter().map(|unit| names_in(&unit.tree.statements, warnings)).collect(),
            search_paths: (0..units.len()).map(|unit| visible_units(unit, units)).collect(),
            library: library.iter().map(|it| ((namespace_of(it), &*it.name), it)).collect(),
        }
    }

    /// What a name means in a statement: a declaration of its file, a used one or the library.
    pub(super) fn find(
        &self,
        namespace: Namespace,
        name: &'a str,
        origin: Origin,
        statement: Span,
    ) -> Option<Declaration<'a>> {
        if let Origin::Unit(own) = origin {
            for &unit in &self.search_paths[own] {
                let Some(versions) = self.units[unit].get(&(namespace, name)) else { continue };
                // A function may call itself, but a constant declared again may use its old value.
                let here = statement.bytes().start + usize::from(namespace == Namespace::Routines);
                let earlier = versions
                    .partition_point(|version| unit != own || version.span.bytes().start < here);
                let statement = versions[earlier.saturating_sub(1)];
                return Some(Declaration { origin: Origin::Unit(unit), statement });
            }
        }
        let deferred = self.library.get(&(namespace, name))?;
        (self.sees_private_names(origin) || manual::is_library_name(name))
            .then(|| Declaration { origin: Origin::Library, statement: &deferred.statement })
    }

    pub(super) fn sees_private_names(&self, origin: Origin) -> bool {
        match origin {
            Origin::Unit(unit) => self.input.units[unit].in_library,
            Origin::Library => true,
        }
    }

    /// Those of the user's files.
    pub(super) fn own_names(&self) -> impl Iterator<Item = &'a str> {
        self.units.iter().flat_map(IndexMap::keys).map(|&(_, name)| name)
    }

    /// Those of the user's files, and the library's public ones.
    pub(super) fn names_in(&self, namespace: Namespace) -> impl Iterator<Item = &'a str> {
        let public = self.library.keys().filter(|(_, name)| manual::is_library_name(name));
        let all = self.units.iter().flat_map(IndexMap::keys).chain(public);
        all.filter(move |(found, _)| *found == namespace).map(|&(_, name)| name)
    }

    pub(super) fn has_constant(&self, name: &str) -> bool {
        self.units.iter().any(|names| names.contains_key(&(Namespace::Values, name)))
    }
}

pub(super) fn declared_name(statement: &Statement) -> Option<(Namespace, &Name)> {
    match &statement.kind {
        StatementKind::Const { name, .. } => Some((Namespace::Values, name)),
        StatementKind::Function { name, .. } | StatementKind::MoveDeclaration { name, .. } => {
            Some((Namespace::Routines, name))
        }
        _ => None,
    }
}

fn namespace_of(deferred: &Deferred) -> Namespace {
    if deferred.is_constant { Namespace::Values } else { Namespace::Routines }
}

fn names_in<'a>(statements: &'a [Statement], warnings: &mut Vec<Diagnostic>) -> Names<'a> {
    let mut names = Names::new();
    for statement in statements {
        let Some((namespace, name)) = declared_name(statement) else { continue };
        let versions = names.entry((namespace, &name.text)).or_default();
        if let Some((_, earlier)) = versions.last().and_then(|earlier| declared_name(earlier)) {
            warnings.push(lints::declared_twice(earlier, name));
        }
        versions.push(statement);
    }
    names
}
