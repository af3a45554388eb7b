//! Operations on lazy values, which ask nothing where they can.
//!
//! An operation on one card's attribute and known values makes a new attribute, by running the
//! ordinary operation on each possible value. Adding, subtracting, multiplying by a number and
//! `mod` make sums. Anything else forces its operands.
//!
//! Failure is never lazy: if the operation would fail for a card that this one may be, the
//! script forks on that at once.

use std::borrow::Cow;
use std::ops::ControlFlow::Continue;

use smallvec::SmallVec;

use super::evaluator::Evaluator;
use crate::base::tuning::Mechanisms;
use crate::cards::table::{Side, Slot};
use crate::compile::Operand;
use crate::machine::context::{Argument, Operation, Recipe};
use crate::machine::event::{Eval, done};
use crate::machine::value::Value;
use crate::resolve::Function;
use crate::symbolic::{Lookup, Plain, Sum, Tabulated, Term};
use crate::syntax::tree::Arithmetic;

type Values = SmallVec<[Value; 3]>;

impl Evaluator<'_> {
    /// An instruction's operation, whose result goes to a register.
    pub(crate) fn operate(self, operation: Operation, operands: &[Operand]) -> Eval<Value> {
        let face;
        let mut values: SmallVec<[&Value; 3]> = operands.iter().map(|&it| self.read(it)).collect();
        // `position(c, mnemonica)` and `"{c}"` need an unknown card only for its face.
        let by_face = match (operation, operands) {
            (Operation::Function(Function::Position), [_, Operand::Constant(_)]) => {
                Some((0, values[1]))
            }
            (Operation::Text, _) => {
                values.iter().position(|it| it.card().is_some()).zip(Some(&Value::Nothing))
            }
            _ => None,
        };
        face =
            by_face.and_then(|(at, other)| Some((at, self.lazy_face(values[at].card()?, other)?)));
        if let Some((at, face)) = &face {
            values[*at] = face;
        }
        let is_steady = operands.iter().zip(&values).all(|(operand, value)| {
            matches!(operand, Operand::Constant(_)) || matches!(value, Value::Of(_))
        });
        if is_steady {
            self.apply_steadily(operation, &values)
        } else {
            self.apply(operation, &values)
        }
    }

    /// For an operation that is *steady*: it groups the faces alike each time that it runs. That is
    /// a heuristic, which changes the number of states and never an answer.
    ///
    /// `value(c) mod 2` is, so the card is asked just for the result. `min(value(c), left)` groups
    /// them anew as `left` changes. Such groups would overlap, and make more states than the values
    /// themselves, so the card is asked for its value.
    pub(super) fn apply_steadily(self, operation: Operation, operands: &[&Value]) -> Eval<Value> {
        if operands.iter().any(|operand| matches!(operand, Value::Of(_)))
            && let Some(lazy) = ask!(self.tabulated(operation, operands))
        {
            return done(lazy);
        }
        self.apply(operation, operands)
    }

    pub(super) fn apply(self, operation: Operation, operands: &[&Value]) -> Eval<Value> {
        if !operands.iter().any(|operand| matches!(operand, Value::Of(_) | Value::Sum(_))) {
            return self.strictly(operation, operands);
        }
        if let (Operation::Arithmetic(how), &[left, right]) = (operation, operands)
            && self.inquirer().allowed.contains(Mechanisms::LAZY_VALUES)
            && let Some(sum) = self.lazy_sum(how, left, right)
        {
            return done(sum.into());
        }
        let force = |operand: &&Value| match operand {
            Value::Of(_) | Value::Sum(_) => self.forced(operand),
            _ => done((*operand).clone()),
        };
        let forced = ask!(self.each_of(operands, force)?);
        self.strictly(operation, &forced.iter().collect::<SmallVec<[_; 3]>>())
    }

    /// The operation, on operands that are neither attributes nor sums.
    fn strictly(self, operation: Operation, operands: &[&Value]) -> Eval<Value> {
        match operation {
            Operation::Arithmetic(how) => self.arithmetic(how, operands[0], operands[1]),
            Operation::Compare(how) => {
                done(Value::Bool(ask!(self.test(how, operands[0], operands[1])?)))
            }
            Operation::Not => done(Value::Bool(!operands[0].truth()?)),
            Operation::Count => done(Value::Number(operands[0].truth()?.into())),
            Operation::Index => self.index(operands[0], operands[1]),
            Operation::Text => self.joined(operands),
            Operation::Function(function) => self.function(function, operands),
        }
    }

    /// `None` unless the operands are known values and attributes of one card, and the operation
    /// gives that card a single value.
    pub(super) fn tabulated(
        self,
        operation: Operation,
        operands: &[&Value],
    ) -> Lookup<Option<Value>> {
        if !operation.is_pure(operands.len()) {
            return Continue(None);
        }
        let (inquirer, mut terms) = (self.inquirer(), SmallVec::<[Term; 2]>::new());
        let argument = |operand: &&Value| match **operand {
            Value::Of(term) => {
                let term = inquirer.followed(self.pack(), term);
                terms.push(term);
                Some(Argument::Lazy(term.attribute, term.slot.side()))
            }
            _ if operand.touches_table() => None,
            _ => self.known(operand).map(Argument::Known),
        };
        let Some(arguments) = operands.iter().map(argument).collect() else {
            return Continue(None);
        };
        let attribute = |term: Term| inquirer.attributes.get(term.attribute);
        let slot = match terms[..] {
            [only] => only.slot,
            [one, other]
                if one.card() == other.card()
                    && attribute(one).shares_domain_with(attribute(other)) =>
            {
                Slot::new(one.card(), Side::HIDDEN)
            }
            _ => return Continue(None),
        };
        let result = |values: &[&Plain]| {
            let mut values = values.iter();
            let filled = |&operand: &&Value| match operand {
                Value::Of(_) => values.next().map(|&value| value.into()),
                known => Some(known.clone()),
            };
            let operands: Values = operands.iter().map(filled).collect::<Option<_>>()?;
            let result = self.strictly(operation, &operands.iter().collect::<SmallVec<[_; 3]>>());
            result.ok()?.continue_value()?.scalar()
        };
        let sides = |term: Term| (term.attribute, term.slot.side());
        let tabulated =
            self.context.memoised(Recipe::Operation(operation, arguments), || match terms[..] {
                [one, other] => {
                    inquirer.attributes.zip([one, other].map(sides), |a, b| result(&[a, b]))
                }
                _ => inquirer.attributes.map(terms[0].attribute, |value| result(&[value])),
            });
        self.attribute_of(slot, tabulated)
    }

    /// What an attribute gives for a card, lazily if that is not yet known. `None` if it has no
    /// value for this card, which may take a fork to find out.
    #[inline]
    pub(crate) fn attribute_of(self, slot: Slot, tabulated: Tabulated) -> Lookup<Option<Value>> {
        let (inquirer, pack) = (self.inquirer(), self.pack());
        let Some(values) = tabulated.values else { return Continue(None) };
        if let Some(gaps) = tabulated.gaps
            && *inquirer.value(pack, inquirer.term(slot, gaps))? == Plain::Bool(true)
        {
            return Continue(None);
        }
        let term = inquirer.term(slot, values);
        Continue(Some(match inquirer.at_a_glance(pack, term) {
            Some(value) => value.into(),
            None if inquirer.uses(Mechanisms::LAZY_VALUES) => Value::Of(term),
            None => inquirer.value(pack, term)?.into(),
        }))
    }

    /// A short value as it is, if that takes no question.
    pub(super) fn known(self, value: &Value) -> Option<Plain> {
        match value {
            &Value::Card(card) => self.pack().seen(card).map(Plain::Face),
            Value::List(list) if list.entries() <= self.inquirer().tuning.largest_domain => (0
                ..list.len())
                .map(|at| self.known(&list.get(at)))
                .collect::<Option<_>>()
                .map(Plain::List),
            other => other.scalar(),
        }
    }

    pub(crate) fn as_sum(self, value: &Value) -> Option<Cow<'_, Sum>> {
        match value {
            &Value::Number(number) => Some(Cow::Owned(number.into())),
            &Value::Of(term) => self.inquirer().sum_of(term).map(Cow::Owned),
            Value::Sum(sum) => Some(Cow::Borrowed(sum)),
            _ => None,
        }
    }

    pub(super) fn lazy_sum(self, how: Arithmetic, left: &Value, right: &Value) -> Option<Sum> {
        let (inquirer, left, right) = (self.inquirer(), self.as_sum(left)?, self.as_sum(right)?);
        let added = match (how, left.constant(), right.constant()) {
            (Arithmetic::Add, ..) => right,
            (Arithmetic::Subtract, ..) => Cow::Owned(inquirer.scaled(&right, -1)?),
            (Arithmetic::Multiply, Some(factor), _) => return inquirer.scaled(&right, factor),
            (Arithmetic::Multiply, _, Some(factor)) => return inquirer.scaled(&left, factor),
            (Arithmetic::Modulo, _, Some(modulus)) => return inquirer.modulo(&left, modulus),
            _ => return None,
        };
        let mut sum = Some(left).filter(|left| inquirer.can_add(left, &added))?.into_owned();
        inquirer.add(self.pack(), &mut sum, &added);
        Some(sum)
    }
}
