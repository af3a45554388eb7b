//! What name resolution finds out.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::builtins::{Builtin, BuiltinValue};
use crate::cards::Face;
use crate::diagnostic::Span;
use crate::syntax::tree::{Block, Expr, ExprKind, Name, Parameter};

/// An index into the routines.
pub(crate) type RoutineId = u32;

/// Where a `layout` that names no pile lays its cards.
pub(crate) const GRID: &str = "grid";

#[derive(Debug, Default)]
pub(crate) struct Resolution<'a> {
    /// The script's body, then the tests and declarations of the user's files in their order, then
    /// as much of the library as those can reach.
    pub(crate) routines: Vec<Routine<'a>>,
    /// The constants, each after those that it needs.
    pub(crate) constant_order: Vec<RoutineId>,
    /// `deck`, then the others by name.
    pub(crate) piles: IndexSet<&'a str>,
    /// The name in each `pile` statement.
    pub(crate) own_piles: Vec<&'a str>,
    /// The variables in scope at the end of the script's body.
    pub(crate) final_variables: Vec<&'a Name>,
    /// The `layout` statements whose [`GRID`] is a variable, each with its definition.
    pub(crate) grid_variables: FxHashMap<Span, Span>,
    /// The cards of each `deck from`, by the span of its path.
    pub(crate) stacks: FxHashMap<Span, Vec<Face>>,
    /// The constants, functions and moves of the user's files.
    pub(crate) declared_names: IndexSet<&'a str>,
    /// The first that the script gives outside its tests.
    pub(crate) title: Option<&'a str>,
    /// The `--set` names that no constant has.
    pub(crate) unused_settings: Vec<&'a str>,
}

/// A function, a move, a constant's value, a test, or the script's body.
#[derive(Debug)]
pub(crate) struct Routine<'a> {
    /// Tests and the script's body have none.
    pub(crate) name: Option<&'a Name>,
    /// Of the statement that declares it.
    pub(crate) span: Span,
    pub(crate) parameters: &'a [Parameter],
    pub(crate) body: Body<'a>,
    /// The meaning of each name in it. Where a variable is declared, it refers to itself.
    pub(crate) references: IndexMap<Span, Definition, FxBuildHasher>,
    /// An expression that reads the table, in it or in a routine that it needs.
    pub(crate) table_read: Option<Span>,
    /// The value of each `deck` statement in it.
    pub(crate) decks: Vec<&'a Expr>,
    /// It has a `spectator` statement of its own.
    pub(crate) has_spectator: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Body<'a> {
    Script(&'a Block),
    Test {
        title: &'a str,
        fails: bool,
        block: &'a Block,
    },
    /// Its value in the script, or else the one that `--set` gives it.
    Constant(&'a Expr),
    /// A constant that `--set` gives words without quotes.
    Words(&'a str),
    Function(&'a Expr),
    Move(&'a Block),
}

/// What a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    /// The span of the name in its `let`, `choose`, `find`, `for`, `pile` or list of parameters.
    Variable(Span),
    Constant(RoutineId),
    Function(RoutineId),
    Move(RoutineId),
    /// An index into the piles.
    Pile(u32),
    BuiltinValue(BuiltinValue),
    BuiltinFunction(Builtin),
}

impl Resolution<'_> {
    /// The functions and moves that a routine calls, however indirectly.
    pub(crate) fn needed_by(&self, routine: RoutineId) -> FxHashSet<RoutineId> {
        let (mut needed, mut pending) = (FxHashSet::default(), vec![routine]);
        while let Some(caller) = pending.pop() {
            for definition in self.routines[caller as usize].references.values() {
                if let Definition::Function(id) | Definition::Move(id) = *definition {
                    pending.extend(needed.insert(id).then_some(id));
                }
            }
        }
        needed
    }

    /// Whether two cards on the table could have one face, as far as the text shows.
    pub(crate) fn may_have_twins(&self) -> bool {
        let has_no_twins = |routine: &Routine, deck: &Expr| match &deck.kind {
            ExprKind::Number(_) => true,
            ExprKind::Name(name) => match routine.definition(name) {
                Some(Definition::BuiltinValue(BuiltinValue::Stack(it))) => it.iter().all_unique(),
                _ => false,
            },
            ExprKind::List(entries) => {
                let face =
                    |it: &Expr| if let ExprKind::Card(face) = it.kind { Some(face) } else { None };
                let faces = entries.iter().map(face).collect::<Option<Vec<_>>>();
                faces.is_some_and(|faces| faces.iter().all_unique())
            }
            _ => false,
        };
        self.stacks.values().any(|faces| !faces.iter().all_unique())
            || self.routines.iter().any(|it| !it.decks.iter().all(|deck| has_no_twins(it, deck)))
    }
}

impl<'a> Routine<'a> {
    pub(super) fn new(
        name: Option<&'a Name>,
        span: Span,
        parameters: &'a [Parameter],
        body: Body<'a>,
    ) -> Self {
        let (references, table_read, decks, has_spectator) = Default::default();
        Self { name, span, parameters, body, references, table_read, decks, has_spectator }
    }

    pub(crate) fn definition(&self, name: &Name) -> Option<Definition> {
        self.references.get(&name.span).copied()
    }

    /// Keeps the read that is evaluated first: the one that ends first, and of those the innermost.
    pub(super) fn note_table_read(&mut self, read: Span) {
        let reads = self.table_read.into_iter().chain([read]);
        self.table_read = reads.min_by_key(|read| (read.bytes().end, read.bytes().len()));
    }
}
