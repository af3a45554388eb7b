//! What the entries of a growing script have declared and done, as far as a later entry can tell.
//!
//! The collections are persistent, so a prelude is cheap to copy, and to keep for an undo.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rpds::{HashTrieMap, HashTrieSet, Vector};
use rustc_hash::FxHashMap;

use crate::diagnostic::{FileId, Role, Sources, Span};
use crate::machine::{Snapshot, Value};
use crate::resolve::{Body, Definition, GRID, Resolution, Routine};
use crate::staging::Resumption;
use crate::syntax::tree::{Block, Expr, ExprKind, Name, Statement, StatementKind};
use crate::syntax::{self, fold_name};

#[derive(Clone, Default)]
pub(crate) struct Prelude {
    /// The script's own constants, functions and moves, by their statements.
    declarations: HashTrieMap<Span, Declaration>,
    /// Which of them each name means now.
    latest: HashTrieMap<(Namespace, String), Span>,
    uses: Vector<Statement>,
    /// The names that have been taken for anything but a variable.
    mentioned: HashTrieSet<String>,
    /// The constants that have been worked out, by their statements. Copies share it.
    pub(super) constants: Rc<RefCell<FxHashMap<Span, Value>>>,
    pub(super) variables: HashTrieMap<String, (Variable, Value)>,
    /// `None` before the first entry.
    pub(super) snapshot: Option<Rc<Snapshot>>,
    /// The pack may have been shuffled or stacked.
    pub(super) is_arranged: bool,
    pub(super) has_find: bool,
    /// `None` unless the routine is staged.
    pub(super) staging: Option<Resumption>,
}

struct Declaration {
    statement: Statement,
    /// The script's own declarations that it names.
    needs: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Values,
    Routines,
}

/// One of the script's top level.
#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: Name,
    pub(super) is_own_pile: bool,
}

impl Prelude {
    pub(crate) fn move_names(&self) -> impl Iterator<Item = String> {
        let is_move = |span| {
            matches!(self.declarations[span].statement.kind, StatementKind::MoveDeclaration { .. })
        };
        self.latest.iter().filter(move |(_, span)| is_move(*span)).map(|(key, _)| key.1.clone())
    }

    /// A `pile` statement outside any block still holds cards, which a script may not end with.
    pub(crate) fn has_cards_left_over(&self) -> bool {
        self.snapshot.as_ref().is_some_and(|snapshot| snapshot.has_cards_in_own_piles())
    }

    pub(super) fn only_the_cards(&self) -> Self {
        Self { snapshot: self.snapshot.clone(), ..Self::default() }
    }

    /// Besides `deck`.
    pub(super) fn piles(&self) -> &[String] {
        self.snapshot.as_ref().map_or(&[], |snapshot| &snapshot.named_piles[1..])
    }

    /// The statements to put before an entry so that its names mean what they do in the whole
    /// script. Each variable gets a stub, whose span is that of its name.
    pub(super) fn statements_for(&self, entry: &str, with_all_variables: bool) -> Block {
        let words = entry.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        let mut names: BTreeSet<String> = words.chain([GRID]).map(fold_name).collect();
        let declarations = self.needed_by(&names).into_iter();
        let declarations = declarations.map(|span| &self.declarations[&span].statement);
        if with_all_variables {
            names.extend(self.variables.keys().cloned());
        }
        let stubs = names.iter().filter_map(|name| Some(self.variables.get(name)?.0.stub()));
        self.uses.iter().chain(declarations).cloned().chain(stubs).collect()
    }

    fn needed_by(&self, names: &BTreeSet<String>) -> BTreeSet<Span> {
        let keys = itertools::iproduct!([Namespace::Values, Namespace::Routines], names);
        let named = keys.filter_map(|(space, name)| self.latest.get(&(space, name.clone())));
        let (mut pending, mut needed) = (Vec::from_iter(named), BTreeSet::new());
        while let Some(span) = pending.pop() {
            if needed.insert(*span) {
                pending.extend(&self.declarations[span].needs);
            }
        }
        needed
    }

    /// Whether an earlier entry may mean something else now. The first declaration of a name holds
    /// for the lines above it too, and so does a `use` or a pile.
    pub(super) fn is_changed_by(&self, entry: &[Statement], resolution: &Resolution) -> bool {
        let has_use = entry.iter().any(is_use);
        let is_new = |routine: &&Routine| match routine.span.file {
            FileId::SCRIPT => key(routine).is_some_and(|key| !self.latest.contains_key(&key)),
            _ => {
                has_use
                    && routine.name.is_some_and(|it| resolution.declared_names.contains(&*it.text))
            }
        };
        let mut declared = resolution.routines.iter().filter(is_new).filter_map(|it| it.name);
        // A statement's word, and the `any` of `take any`, are resolved only if they are declared.
        let is_taken = |name: &Name| {
            self.mentioned.contains(&name.text)
                || name.text == "any"
                || syntax::forms().iter().any(|form| form.word == name.text)
        };
        let is_new_pile = |pile: &&&str| !self.piles().iter().any(|known| known == **pile);
        let mut piles = resolution.piles.iter().skip(1).filter(is_new_pile);
        declared.any(is_taken) || piles.any(|pile| self.mentioned.contains(*pile))
    }

    /// Takes in the declarations of an entry.
    pub(super) fn declare(
        &mut self,
        entry: &[Statement],
        resolution: &Resolution,
        sources: &Sources,
    ) {
        for statement in entry.iter().filter(|it| is_use(it)) {
            self.uses.push_back_mut(statement.clone());
            self.constants = Rc::default();
        }
        let routines = &resolution.routines;
        for routine in routines.iter().filter(|it| sources[it.span.file].role != Role::Library) {
            let mut needs = Vec::new();
            for (&name, &definition) in &routine.references {
                match definition {
                    Definition::Variable(_) => continue,
                    Definition::Constant(id) | Definition::Function(id) | Definition::Move(id) => {
                        needs.push(routines[id as usize].span);
                    }
                    _ => {}
                }
                self.mentioned.insert_mut(fold_name(sources.text(name)));
            }
            needs.retain(|span| span.file == FileId::SCRIPT);
            if let (Ok(index), Some(key)) =
                (entry.binary_search_by_key(&routine.span, |it| it.span), key(routine))
            {
                let statement = entry[index].clone();
                // An entry that was undone may have stood in the very same place.
                self.constants.borrow_mut().remove(&routine.span);
                self.declarations.insert_mut(routine.span, Declaration { statement, needs });
                self.latest.insert_mut(key, routine.span);
            }
        }
    }
}

impl Variable {
    fn stub(&self) -> Statement {
        let (name, span) = (self.name.clone(), self.name.span);
        let kind = if self.is_own_pile {
            StatementKind::OwnPile(name)
        } else {
            StatementKind::Let { name, value: Expr { kind: ExprKind::Number(0), span } }
        };
        Statement { kind, span }
    }
}

fn is_use(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Use(_))
}

fn key(routine: &Routine) -> Option<(Namespace, String)> {
    let is_value = matches!(routine.body, Body::Constant(_) | Body::Words(_));
    let namespace = if is_value { Namespace::Values } else { Namespace::Routines };
    Some((namespace, routine.name?.text.clone()))
}
