//! Calls of functions and moves, and folds of lists.

use super::compiler::{Compiler, LATER};
use super::frame::Jumps;
use super::instruction::{Instruction, Pc, Register, Walking};
use super::program::{Constant, Quantifier, RegionKind};
use crate::diagnostic::{FileId, Span};
use crate::outcome::ChoiceKind;
use crate::resolve::{Builtin, Definition, Feature, Fold, Function, for_each_subexpression};
use crate::syntax::tree::{Clause, Expr, ExprKind, Name};

impl<'a> Compiler<'a> {
    /// The two parts of an expression that calls a built-in function with one argument.
    pub(super) fn builtin_call(&self, expr: &'a Expr) -> Option<(Builtin, &'a Expr)> {
        let ExprKind::Call { name, arguments } = &expr.kind else { return None };
        match (self.definition(name)?, &arguments[..]) {
            (Definition::BuiltinFunction(builtin), [argument]) => Some((builtin, argument)),
            _ => None,
        }
    }

    /// The two parts of `value(…)`, `suit(…)` and their like.
    pub(super) fn look(&self, expr: &'a Expr) -> Option<(Feature, &'a Expr)> {
        match self.builtin_call(expr)? {
            (Builtin::Look(feature), of) => Some((feature, of)),
            _ => None,
        }
    }

    /// Whether an expression calls a built-in function whose value can't be a pile or hold one.
    pub(super) fn is_call_without_piles(&self, expr: &Expr) -> bool {
        let ExprKind::Call { name, arguments } = &expr.kind else { return false };
        let Some(Definition::BuiltinFunction(builtin)) = self.definition(name) else {
            return false;
        };
        matches!(
            (builtin, arguments.len()),
            (Builtin::Look(_) | Builtin::Function(Function::Size), _) | (Builtin::Extreme(..), 2)
        )
    }

    /// Emits the arguments, and gives the instruction that makes the call.
    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &'a [Expr],
        to: Option<Register>,
    ) -> Instruction {
        match (self.definition(name), to) {
            (Some(Definition::Function(routine) | Definition::Move(routine)), _) => {
                Instruction::Call { to, routine, arguments: self.operands(arguments) }
            }
            (Some(Definition::BuiltinFunction(builtin)), Some(to)) => {
                self.builtin(builtin, arguments, to)
            }
            _ => unreachable!("any other call is an error"),
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], to: Register) -> Instruction {
        let first = &arguments[0];
        match builtin {
            Builtin::Look(Feature::Name) if arguments.len() == 2 => {
                self.builtin(Builtin::Function(Function::NameIn), arguments, to)
            }
            Builtin::Look(feature) => Instruction::Look { to, feature, of: self.operand(first) },
            Builtin::Fold(fold) | Builtin::Extreme(fold, _) if arguments.len() == 1 => {
                self.fold(fold, first, to)
            }
            Builtin::Function(function) | Builtin::Extreme(_, function) => {
                Instruction::Function { to, function, arguments: self.operands(arguments) }
            }
            Builtin::OverhandPacket => {
                Instruction::Choose { to, kind: ChoiceKind::Overhand, list: self.operand(first) }
            }
            Builtin::Fold(_) => unreachable!("a fold takes one list"),
        }
    }

    /// A list made by `for` is folded as it is made.
    pub(super) fn fold(&mut self, fold: Fold, list: &'a Expr, to: Register) -> Instruction {
        let ExprKind::Comprehension { item, clauses } = &list.kind else {
            let operand = self.operand(list);
            if let Some(start) = self.visit(fold, list) {
                self.program.quantifiers.push(Quantifier {
                    span: list.span,
                    start,
                    test: start + 1,
                });
            }
            return Instruction::Fold { to, fold, list: operand };
        };
        let total = self.frame.fresh();
        let filters = clauses.iter().rev().take_while(|it| matches!(it, Clause::If(_))).count();
        let (outer, filters) = clauses.split_at(clauses.len() - filters);
        let kind = match (fold, outer) {
            (Fold::Count | Fold::Sum, _) => Some(RegionKind::Summand),
            (Fold::List | Fold::Sort, [.., Clause::For { name, .. }])
                if self.is_variable(item, name.span) =>
            {
                Some(RegionKind::Filter)
            }
            _ => None,
        };
        self.set(list.span, total, Constant::Nothing);
        let walking = self.walking(fold, item, clauses).unwrap_or(Walking::InOrder);
        let settled =
            self.folding(
                fold,
                list,
                if kind.is_some() { outer } else { clauses },
                walking,
                &mut |this| {
                    let start = this.here();
                    this.clauses(if kind.is_some() { filters } else { &[] }, walking, &mut |this| {
                        let entry = this.operand(item);
                        kind.into_iter().for_each(|kind| this.mark_region(start, kind, total));
                        vec![this.emit(
                            item.span,
                            Instruction::Feed { total, fold, entry, target: LATER },
                        )]
                    })
                },
            );
        self.land(settled);
        Instruction::Finish { to, fold, total }
    }

    /// As [`Self::clauses`], for the loops of a fold of this list.
    pub(super) fn folding(
        &mut self,
        fold: Fold,
        list: &Expr,
        clauses: &'a [Clause],
        walking: Walking,
        feed: &mut dyn FnMut(&mut Self) -> Jumps,
    ) -> Jumps {
        let start = self.visit(fold, list);
        self.clauses(clauses, walking, &mut |this| {
            if let Some((start, test)) = start.zip(this.visit(fold, list)) {
                this.program.quantifiers.push(Quantifier { span: list.span, start, test });
            }
            feed(this)
        })
    }

    fn visit(&mut self, fold: Fold, list: &Expr) -> Option<Pc> {
        let is_watched = fold == Fold::All && list.span.file == FileId::SCRIPT;
        is_watched.then(|| self.emit(list.span, Instruction::Visit))
    }

    /// What the outermost loop of `fold(item for entry in …)` needs of its list. It may take the
    /// entries in any order if the fold is commutative and nothing asks where an entry lies.
    fn walking(&self, fold: Fold, item: &'a Expr, clauses: &'a [Clause]) -> Option<Walking> {
        let [Clause::For { name, .. }, inner @ ..] = clauses else { return None };
        let is_entry = self.is_variable(item, name.span);
        let is_commutative = match fold {
            Fold::Count | Fold::Min | Fold::Max => true,
            // Larger numbers could overflow in one order and not in another.
            Fold::Sum => self.is_small(item),
            // Equal entries keep their order, which shows if they are two piles of the same cards.
            Fold::Sort => {
                self.is_small(item)
                    || is_entry && inner.iter().all(|clause| matches!(clause, Clause::If(_)))
            }
            _ => false,
        };
        let of_item =
            if is_entry { Some(Walking::AskingFaces) } else { self.needs(item, name.span) };
        let inner = inner.iter().map(|(Clause::For { list: it, .. } | Clause::If(it))| it);
        inner.map(|it| self.needs(it, name.span)).fold(of_item, Ord::max).filter(|_| is_commutative)
    }

    /// Whether the expression gives a feature of a card, a count or a size.
    fn is_small(&self, expr: &'a Expr) -> bool {
        self.look(expr).is_some()
            || matches!(
                self.builtin_call(expr),
                Some((Builtin::Fold(Fold::Count) | Builtin::Function(Function::Size), _))
            )
    }

    /// The most that an expression asks of a loop's variable, if it uses it.
    pub(super) fn needs(&self, expr: &'a Expr, entry: Span) -> Option<Walking> {
        match self.look(expr) {
            Some((feature, of)) if self.is_variable(of, entry) => Some(Walking::asking(feature)),
            _ if self.is_variable(expr, entry) => Some(Walking::AnyOrder),
            _ => {
                let mut most = None;
                for_each_subexpression(expr, |inner| most = most.max(self.needs(inner, entry)));
                most
            }
        }
    }

    fn is_variable(&self, expr: &Expr, definition: Span) -> bool {
        matches!(&expr.kind, ExprKind::Name(name)
            if self.definition(name) == Some(Definition::Variable(definition)))
    }
}
