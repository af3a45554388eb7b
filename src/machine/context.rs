//! All that a machine needs besides its state. Running changes none of it, apart from caches.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fault::{Fallible, exhausted};
use super::rule::Rule;
use super::value::Value;
use crate::base::budget::Budget;
use crate::cards::table::{CardId, Place, Side};
use crate::cards::{Face, Printing};
use crate::compile::{EntryPoint, Feature, Function, Pc, Program, RoutineId};
use crate::symbolic::{AttributeId, Attributes, Inquirer, Pick, Plain, Tabulated};
use crate::syntax::tree::{Arithmetic, Comparison};

/// What becomes of a shuffle or a riffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// It is a fork like any other, and every card is always known. This defines the language.
    Plain,
    /// It makes unknown cards, which are looked at only as far as the script asks.
    Lazy,
    /// As `Lazy`, and it keeps a record from which real orders can be made.
    Traced,
}

/// A program with its constants worked out.
#[derive(Debug)]
pub(crate) struct Executable {
    pub(crate) program: Program,
    pub(super) constants: Vec<Value>,
    /// A constant that fails, by a division by zero say. Every performance begins there, and fails.
    pub(super) failing: Option<EntryPoint>,
    pub(super) attributes: Attributes,
    /// The attribute of the faces that every performance starts with.
    pub(super) standard: AttributeId,
}

pub(super) struct Context<'a> {
    pub(super) executable: &'a Executable,
    pub(super) program: &'a Program,
    pub(super) constants: &'a [Value],
    pub(super) mode: Mode,
    pub(super) inquirer: Inquirer<'a>,
    pub(super) rule: &'a Rule,
    pub(super) last_found: RefCell<LastFound>,
    /// By the instruction at which a region has been met, or a call made.
    pub(super) feeding_back: RefCell<FxHashMap<Pc, bool>>,
    memo: RefCell<FxHashMap<Recipe, Tabulated>>,
}

/// Where cards were last found. Every answer is checked before use, so no move has to update it.
#[derive(Default)]
pub(super) struct LastFound {
    pub(super) places: Vec<Option<Place>>,
    pub(super) faces: FxHashMap<Face, CardId>,
}

/// An operation on values, which changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Not,
    /// 1 for true and 0 for false.
    Count,
    Index,
    /// The operands, written one after another.
    Text,
    Function(Function),
}

impl Operation {
    /// Whether it reads nothing but its so many operands. `position(card)` reads the table too.
    pub(super) fn is_pure(self, operands: usize) -> bool {
        use Function::*;
        match self {
            Self::Function(Position) => operands == 2,
            Self::Function(function) => matches!(
                function,
                Card | AsCard | NameIn | Abs | Gcd | Min | Max | Inverse | Letters | RankName
            ),
            _ => true,
        }
    }
}

/// How an attribute is made.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Recipe {
    /// With the attribute of the pack's faces.
    Feature(Feature, AttributeId),
    Homes(usize),
    /// The faces of these cards.
    Faces(Box<[Printing]>),
    /// With the attribute of its argument.
    Formula(RoutineId, AttributeId),
    Operation(Operation, SmallVec<[Argument; 2]>),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Argument {
    Known(Plain),
    Lazy(AttributeId, Side),
}

impl<'a> Context<'a> {
    pub(super) fn new(
        executable: &'a Executable,
        plan: &'a [Pick],
        mode: Mode,
        budget: &'a Budget,
    ) -> Self {
        Self {
            executable,
            program: &executable.program,
            constants: &executable.constants,
            mode,
            inquirer: Inquirer::new(&executable.attributes, plan, budget),
            rule: Rule::EMPTY,
            last_found: RefCell::default(),
            feeding_back: RefCell::default(),
            memo: RefCell::default(),
        }
    }

    #[inline]
    pub(super) fn spend(&self, work: usize) -> Fallible<()> {
        self.inquirer.fuel.spend(work).map_err(|_| exhausted())
    }

    pub(super) fn attribute_of_faces(&self, cards: &[Printing]) -> Option<AttributeId> {
        let make = || {
            let faces: Vec<Face> = cards.iter().map(|card| card.face).collect();
            let printings = if cards.iter().any(|card| card.back.is_some()) { cards } else { &[] };
            self.executable.attributes.faces(&faces, printings).into()
        };
        self.memoised(Recipe::Faces(cards.into()), make).values
    }

    /// The result is kept under the recipe alone, so `make` must not read the state.
    pub(super) fn memoised(&self, recipe: Recipe, make: impl FnOnce() -> Tabulated) -> Tabulated {
        const MOST_RECIPES: usize = 1 << 16;
        if let Some(&tabulated) = self.memo.borrow().get(&recipe) {
            return tabulated;
        }
        let tabulated = self.inquirer.fuel.uncounted(make);
        let mut memo = self.memo.borrow_mut();
        if memo.len() == MOST_RECIPES {
            memo.clear();
        }
        memo.insert(recipe, tabulated);
        tabulated
    }
}
