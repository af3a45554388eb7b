//! The variables that are visible at one point of a routine.

use rustc_hash::FxHashMap;

use crate::syntax::tree::Name;

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub(super) name: &'a Name,
    pub(super) kind: VariableKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VariableKind {
    Local,
    /// With its position, from 0.
    Parameter(usize),
    OwnPile,
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// The variables of each name. The last shadows the others.
    by_name: FxHashMap<&'a str, Vec<Variable<'a>>>,
    declared: Vec<&'a str>,
}

impl<'a> Scope<'a> {
    pub(super) fn declare(&mut self, variable: Variable<'a>) {
        self.by_name.entry(&variable.name.text).or_default().push(variable);
        self.declared.push(&variable.name.text);
    }

    pub(super) fn get(&self, name: &str) -> Option<Variable<'a>> {
        self.by_name.get(name)?.last().copied()
    }

    /// In the order of declaration. A name that shadows another comes twice.
    pub(super) fn visible(&self) -> impl Iterator<Item = &'a Name> {
        self.declared.iter().filter_map(|name| Some(self.get(name)?.name))
    }

    pub(super) fn depth(&self) -> usize {
        self.declared.len()
    }

    /// Ends the variables that were declared since the scope had this depth.
    pub(super) fn truncate(&mut self, depth: usize) {
        for name in self.declared.drain(depth..) {
            self.by_name.entry(name).or_default().pop();
        }
    }
}
