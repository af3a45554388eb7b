//! Calls of functions and moves, and the loops behind folds and lists made by `for`.

use std::ops::RangeInclusive;

use super::Compiler;
use super::builtins::{self, Builtin};
use super::declarations::{Declared, Namespace};
use super::emitter::{Jumps, LATER};
use super::instruction::{Feature, Fold, Function, Instruction, Operand, Register, Test, Walking};
use super::program::Constant;
use crate::base::wording::counted;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::manual;
use crate::syntax::tree::{Clause, Expr, ExprKind, Name, StatementKind};

impl<'a> Compiler<'a> {
    pub(super) fn declared_move(&self, name: &'a Name) -> Option<Declared<'a>> {
        let declared = self.declared(Namespace::Routines, &name.text)?;
        matches!(declared.statement.kind, StatementKind::MoveDeclaration { .. }).then_some(declared)
    }

    /// The argument of an expression that calls a built-in function of one argument.
    pub(super) fn builtin_call(&self, expr: &'a Expr) -> Option<(Builtin, &'a Expr)> {
        let ExprKind::Call { name, arguments } = &expr.kind else { return None };
        let ([argument], None) = (&arguments[..], self.declared(Namespace::Routines, &name.text))
        else {
            return None;
        };
        Some((builtins::function(&name.text, false)?.0, argument))
    }

    /// The two parts of `value(…)`, `suit(…)` and their like.
    pub(super) fn look(&self, expr: &'a Expr) -> Option<(Feature, &'a Expr)> {
        match self.builtin_call(expr)? {
            (Builtin::Look(feature), of) => Some((feature, of)),
            _ => None,
        }
    }

    pub(super) fn function_call(
        &mut self,
        span: Span,
        name: &'a Name,
        arguments: &'a [Expr],
        to: Register,
    ) -> Option<Instruction> {
        if self.declared_move(name).is_some() {
            self.diagnostics.push(
                Diagnostic::error(
                    Code::Misplaced,
                    format!("the move `{}` can't be part of an expression", name.text),
                )
                .label(span, "this moves cards")
                .help(format!("call it first and keep its value: `let result = {}(…)`", name.text)),
            );
        }
        if let Some(declared) = self.declared(Namespace::Routines, &name.text) {
            return self.call(span, declared, arguments, Some(to));
        }
        let Some((builtin, arity)) = builtins::function(&name.text, self.in_library()) else {
            self.unknown_function(name);
            self.operands(arguments);
            return None;
        };
        self.count_arguments(span, name, arguments.len(), arity, None)
            .then(|| self.builtin(builtin, arguments, to))
    }

    pub(super) fn call(
        &mut self,
        span: Span,
        declared: Declared<'a>,
        arguments: &'a [Expr],
        to: Option<Register>,
    ) -> Option<Instruction> {
        let (StatementKind::Function { name, parameters, .. }
        | StatementKind::MoveDeclaration { name, parameters, .. }) = &declared.statement.kind
        else {
            return None;
        };
        let needed = parameters
            .iter()
            .rposition(|parameter| parameter.default.is_none())
            .map_or(0, |last| last + 1);
        self.count_arguments(
            span,
            name,
            arguments.len(),
            needed..=parameters.len(),
            Some(declared),
        );
        let (routine, operands) = (self.routine_of(declared), self.operands(arguments));
        for ((argument, &operand), parameter) in arguments.iter().zip(&operands).zip(0..) {
            self.note_argument((routine, parameter), argument, operand);
        }
        Some(Instruction::Call { to, routine, arguments: operands })
    }

    fn count_arguments(
        &mut self,
        span: Span,
        name: &Name,
        given: usize,
        arity: RangeInclusive<usize>,
        declared: Option<Declared>,
    ) -> bool {
        if arity.contains(&given) {
            return true;
        }
        let most = counted(arity.end(), "value");
        let wanted = match arity.end() - arity.start() {
            0 => most,
            1 => format!("{} or {most}", arity.start()),
            _ => format!("{} to {most}", arity.start()),
        };
        let error =
            Diagnostic::error(Code::WrongArguments, format!("`{}` takes {wanted}", name.text))
                .label(span, format!("it is given {given} here"));
        let own = declared.filter(|declared| declared.home != super::declarations::Home::Library);
        self.diagnostics.push(match (own, manual::topic(&name.text)) {
            (None, Some(topic)) => error.help(format!("write `{}`", topic.forms.join("` or `"))),
            _ => error
                .label(name.span, "declared here")
                .help("give a value for each parameter that has no default"),
        });
        false
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], to: Register) -> Instruction {
        let first = &arguments[0];
        match builtin {
            Builtin::Look(feature) => Instruction::Look { to, feature, of: self.operand(first) },
            Builtin::Balance => self.fold(Fold::Sum, Some(Feature::Worth), first, to),
            Builtin::Fold(fold) | Builtin::Extreme(fold, _) if arguments.len() == 1 => {
                match self.look(first) {
                    Some((feature, list)) => self.fold(fold, Some(feature), list, to),
                    None => self.fold(fold, None, first, to),
                }
            }
            Builtin::Function(Function::Size)
                if let Some((Builtin::Function(Function::Distinct), inner)) =
                    self.builtin_call(first)
                    && let Some((feature, list)) = self.look(inner) =>
            {
                self.fold(Fold::Variety, Some(feature), list, to)
            }
            Builtin::Function(Function::Position)
                if let Some((feature, list)) =
                    arguments.get(1).and_then(|list| self.feature_of_a_face(list)) =>
            {
                let arguments = [first, list].map(|argument| self.operand(argument)).into();
                Instruction::Function { to, function: Function::PositionBy(feature), arguments }
            }
            Builtin::Function(function) | Builtin::Extreme(_, function) => {
                Instruction::Function { to, function, arguments: self.operands(arguments) }
            }
            Builtin::Fold(_) => unreachable!("a fold takes one list"),
        }
    }

    /// Folds a list, or a feature of its entries. A list made by `for` is folded as it is made.
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        feature: Option<Feature>,
        list: &'a Expr,
        to: Register,
    ) -> Instruction {
        let (ExprKind::Comprehension { item, clauses }, None) = (&list.kind, feature) else {
            return self.fold_entries(fold, feature, list, None, to);
        };
        let total = self.scope.fresh();
        self.set(list.span, total, Constant::Nothing);
        let settled = self.clauses(clauses, &mut |this| {
            let entry = this.operand(item);
            vec![this.emit(item.span, Instruction::Feed { total, fold, entry, target: LATER })]
        });
        let is_blind_to_order = match fold {
            Fold::Count | Fold::Min | Fold::Max => true,
            // Larger numbers could overflow in one order and not in another.
            Fold::Sum => self.look(item).is_some(),
            // Equal entries keep their order, which shows if they are two piles with the same cards.
            Fold::Sort => self.look(item).is_some() || is_the_entry_itself(item, clauses),
            _ => false,
        };
        if is_blind_to_order {
            self.free_the_order();
        }
        self.land(settled);
        Instruction::Finish { to, fold, total }
    }

    /// `wanted` is what the result will only be compared with.
    pub(super) fn fold_entries(
        &mut self,
        fold: Fold,
        feature: Option<Feature>,
        list: &'a Expr,
        wanted: Option<Operand>,
        to: Register,
    ) -> Instruction {
        let (total, from, walk) = (self.scope.fresh(), self.operand(list), self.scope.fresh());
        let walking = match (fold, feature) {
            (_, Some(Feature::Value)) => Walking::AskingEach(Feature::Value),
            (_, Some(feature)) => feature.walking(),
            // A sift may settle the matter at the first card.
            (Fold::Sort, None) if wanted.is_some() => Walking::AskingFaces,
            (Fold::Sort, None) => Walking::AskingEach(Feature::Name),
            (_, None) => Walking::InOrder,
        };
        self.emit(list.span, Instruction::Walk { to: walk, list: from, walking });
        if let Some(wanted) = wanted {
            self.emit(list.span, Instruction::Sift { walk, feature, wanted });
        }
        self.set(list.span, total, Constant::Nothing);
        self.emit(list.span, Instruction::Fold { total, fold, feature, walk });
        Instruction::Finish { to, fold, total }
    }

    /// Lets the loop that has just been emitted take its entries in any order, unless it may ask where one lies.
    fn free_the_order(&mut self) {
        let code = &mut self.emitter.program.code;
        let Some(&Instruction::Jump { target: head }) = code.last() else { return };
        let ([.., Instruction::Walk { walking, .. }], [Instruction::Next { to, .. }, body @ ..]) =
            code.split_at_mut(head as usize)
        else {
            return;
        };
        let needs = |reader: &Instruction| match *reader {
            Instruction::Look { feature, .. } => feature.walking(),
            Instruction::Branch { test: Test::Compare { feature: Some(_), .. }, .. }
            | Instruction::Feed { .. } => Walking::AskingFaces,
            _ => Walking::InOrder,
        };
        let readers =
            body.iter().filter(|instruction| instruction.reads().contains(&Operand::Register(*to)));
        *walking = readers.map(needs).max().unwrap_or(Walking::InOrder);
    }

    /// Emits `innermost` inside the loops and filters of `for … if … for …`. Gives its jumps, which leave them all.
    pub(super) fn clauses(
        &mut self,
        clauses: &'a [Clause],
        innermost: &mut dyn FnMut(&mut Self) -> Jumps,
    ) -> Jumps {
        self.scoped(|this| match clauses.split_first() {
            None => innermost(this),
            Some((Clause::If(condition), rest)) => {
                let skipped = this.branch(condition, false);
                let leaving = this.clauses(rest, innermost);
                this.land(skipped);
                leaving
            }
            Some((Clause::For { name, list }, rest)) => {
                let mut leaving = Jumps::new();
                this.walk(name.span.through(list.span), name, list, |this| {
                    leaving = this.clauses(rest, innermost);
                    Jumps::new()
                });
                leaving
            }
        })
    }

    /// Emits a loop over a list. `body` gives the jumps that leave it early.
    pub(super) fn walk(
        &mut self,
        span: Span,
        name: &'a Name,
        list: &'a Expr,
        body: impl FnOnce(&mut Self) -> Jumps,
    ) {
        let (walk, entry) = (self.scope.fresh(), self.scope.fresh());
        let from = self.scoped(|this| this.operand(list));
        self.emit(list.span, Instruction::Walk { to: walk, list: from, walking: Walking::InOrder });
        self.declare(name, entry);
        self.looping(span, walk, false, |this| {
            let exhausted = this.emit(span, Instruction::Next { to: entry, walk, target: LATER });
            let mut exits = body(this);
            exits.push(exhausted);
            exits
        });
    }
}

/// As in `c for c in deck if …`.
fn is_the_entry_itself(item: &Expr, clauses: &[Clause]) -> bool {
    let (ExprKind::Name(own), [Clause::For { name, .. }, filters @ ..]) = (&item.kind, clauses)
    else {
        return false;
    };
    own.text == name.text && filters.iter().all(|clause| matches!(clause, Clause::If(_)))
}
