//! Which undeclared names are piles: destinations, and names passed to a parameter that gets cards.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{Home, Namespace};
use super::instruction::{Instruction, Operand, Pc, Register, RoutineId};
use super::program::Constant;
use super::{Compiler, MOST_ERRORS, builtins};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Expr, ExprKind, Name, StatementKind};

/// Something that a move may send cards to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Receiver {
    Name(String),
    Parameter(RoutineId, Register),
}

#[derive(Default)]
pub(super) struct PileFinder {
    destinations: Vec<Receiver>,
    /// What each parameter is given.
    arguments: FxHashMap<Receiver, Vec<Receiver>>,
    pub(super) mentions: IndexMap<String, Mentions>,
    /// The names of blocks' own piles.
    own: IndexSet<String>,
    /// Each `let x = NAME` that calls a move, unless a pile turns out to have that name.
    bare_calls: Vec<(Pc, String, RoutineId)>,
}

pub(super) struct Mentions {
    pub(super) first: Span,
    pub(super) count: usize,
    pub(super) as_destination: usize,
    /// The variables that it could have been a slip for.
    pub(super) neighbours: Vec<String>,
}

impl PileFinder {
    /// Own piles' names are numbered apart from the named piles, which aren't all known until the end.
    pub(super) fn own_name(&mut self, name: &str) -> u32 {
        self.own.insert_full(name.to_owned()).0 as u32
    }

    fn piles(&mut self) -> FxHashSet<String> {
        let named = |receiver: &Receiver| match receiver {
            Receiver::Name(name) => Some(name.clone()),
            Receiver::Parameter(..) => None,
        };
        let mut piles: FxHashSet<String> = self.destinations.iter().filter_map(named).collect();
        while let Some(receiver) = self.destinations.pop() {
            let arguments = self.arguments.remove(&receiver).unwrap_or_default();
            piles.extend(
                arguments.iter().filter_map(named).filter(|name| builtins::value(name).is_none()),
            );
            self.destinations.extend(arguments);
        }
        piles
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn undeclared(&mut self, name: &str, span: Span) -> Operand {
        const NEIGHBOURS: usize = 100;
        let in_library = self.scope.home == Home::Library;
        if !in_library {
            let neighbours =
                || self.scope.visible().take(NEIGHBOURS).map(|(name, _)| name.to_owned()).collect();
            let mentions = self.piles.mentions.entry(name.to_owned());
            let mentions = mentions.or_insert_with(|| Mentions {
                first: span,
                count: 0,
                as_destination: 0,
                neighbours: neighbours(),
            });
            mentions.first = mentions.first.min(span);
            mentions.count += 1;
        }
        self.constant(Constant::Undeclared { name: name.to_owned(), in_library })
    }

    pub(super) fn deck(&mut self) -> Operand {
        self.constant(Constant::Pile(0))
    }

    /// The pile of a `layout` that names none.
    pub(super) fn grid(&mut self) -> Operand {
        if let Some(register) = self.scope.variable("grid") {
            return Operand::Register(register);
        }
        self.piles.destinations.push(Receiver::Name("grid".to_owned()));
        self.constant(Constant::Undeclared { name: "grid".to_owned(), in_library: false })
    }

    pub(super) fn destination(&mut self, pile: &'a Expr) -> Operand {
        if let ExprKind::Name(name) = &pile.kind
            && self.scope.variable(&name.text).is_none()
            && let Some(constant) = self.declared(Namespace::Values, &name.text)
        {
            self.diagnostics.push(
                Diagnostic::error(
                    Code::WrongKind,
                    format!("`{}` is a constant, so no cards can go there", name.text),
                )
                .label(name.span, "a pile is needed here")
                .label(constant.statement.span, "declared here")
                .help("give the pile a name of its own"),
            );
        }
        let operand = self.operand(pile);
        let receiver = self.receiver(pile, operand);
        if let Some(Receiver::Name(name)) = &receiver
            && let Some(mentions) = self.piles.mentions.get_mut(name)
        {
            mentions.as_destination += usize::from(self.scope.home != Home::Library);
        }
        self.piles.destinations.extend(receiver);
        operand
    }

    pub(super) fn note_argument(
        &mut self,
        (routine, parameter): (RoutineId, Register),
        argument: &Expr,
        operand: Operand,
    ) {
        if let Some(receiver) = self.receiver(argument, operand) {
            self.piles
                .arguments
                .entry(Receiver::Parameter(routine, parameter))
                .or_default()
                .push(receiver);
        }
    }

    /// For the `Keep` of a name that has just been emitted.
    pub(super) fn note_bare_call(&mut self, name: &'a Name) {
        let is_a_value = self.scope.variable(&name.text).is_some()
            || self.declared(Namespace::Values, &name.text).is_some()
            || builtins::value(&name.text).is_some();
        if let Some(declared) = self.declared_move(name).filter(|_| !is_a_value)
            && let StatementKind::MoveDeclaration { parameters, .. } = &declared.statement.kind
            && parameters.iter().all(|parameter| parameter.default.is_some())
        {
            let routine = self.routine_of(declared);
            self.piles.bare_calls.push((self.here() - 1, name.text.clone(), routine));
        }
    }

    fn settle_bare_calls(&mut self, piles: &IndexSet<String>) {
        for (pc, name, routine) in
            self.piles.bare_calls.drain(..).filter(|(_, name, _)| !piles.contains(name))
        {
            let keep = &mut self.emitter.program.code[pc as usize];
            *keep = Instruction::Call { to: keep.overwrites(), routine, arguments: Box::default() };
            self.piles.mentions.entry(name).and_modify(|mentions| mentions.count -= 1);
        }
        self.piles.mentions.retain(|_, mentions| mentions.count > 0);
    }

    fn receiver(&self, written: &Expr, operand: Operand) -> Option<Receiver> {
        let ExprKind::Name(name) = &written.kind else { return None };
        match operand {
            Operand::Register(register) => (register < self.scope.parameters)
                .then_some(Receiver::Parameter(self.scope.routine, register)),
            Operand::Constant(index) => {
                let constant = &self.emitter.program.constants[index as usize];
                matches!(constant, Constant::Undeclared { .. })
                    .then(|| Receiver::Name(name.text.clone()))
            }
        }
    }

    /// Makes each undeclared name a pile, a built-in value, or an error.
    pub(super) fn settle_undeclared_names(&mut self) {
        let mut piles: IndexSet<String> = self.piles.piles().into_iter().collect();
        piles.sort_unstable();
        piles.shift_insert(0, "deck".to_owned());
        self.settle_bare_calls(&piles);
        for constant in &mut self.emitter.program.constants {
            if let Constant::Undeclared { name, in_library } = constant {
                let pile = piles
                    .get_index_of(name)
                    .filter(|_| !*in_library)
                    .map(|index| Constant::Pile(index as u32));
                *constant = pile.or_else(|| builtins::value(name)).unwrap_or(Constant::Nothing);
            }
        }
        let is_unknown = |name: &str| !piles.contains(name) && builtins::value(name).is_none();
        let unknown =
            self.piles.mentions.iter().filter(|(name, _)| is_unknown(name)).take(MOST_ERRORS);
        let errors: Vec<_> =
            unknown.map(|(name, mentions)| self.unknown_value(name, mentions, &piles)).collect();
        self.diagnostics.extend(errors);
        self.warn_of_similar_piles(&piles);
        self.warn_of_ends_as_piles();
        self.emitter.program.named_piles = piles.into_iter().collect();
        self.emitter.program.own_piles = self.piles.own.drain(..).collect();
    }
}
