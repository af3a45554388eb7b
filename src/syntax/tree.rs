//! A script as it was written, before any name is looked up.

use crate::cards::{Actor, Face};
use crate::diagnostic::{Diagnostic, Span};

/// All that could be read of a file. Each list is in the order of the text.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(crate) statements: Block,
    /// Each from its `#` to the end of its line.
    pub(crate) comments: Vec<Span>,
    pub(crate) mistakes: Vec<Diagnostic>,
    pub(crate) skipped: Vec<Skipped>,
}

/// A statement that could not be read, at any depth. It includes its block, if it has one.
#[derive(Clone, Debug)]
pub(crate) struct Skipped {
    pub(crate) span: Span,
    /// Folded, each once. The statement may have declared any of them.
    pub(crate) words: Vec<String>,
}

pub(crate) type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    /// In lower case.
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// A string without `{…}` in it: a file's path, a test's name or a title.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quoted {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    /// Of a statement with a block, only the head: `while size(deck) > 1`, `either`.
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StatementKind {
    Const {
        name: Name,
        value: Expr,
    },
    Function {
        name: Name,
        parameters: Vec<Parameter>,
        body: Expr,
    },
    MoveDeclaration {
        name: Name,
        parameters: Vec<Parameter>,
        body: Block,
    },
    Use(Quoted),
    Test {
        name: Quoted,
        fails: bool,
        body: Block,
    },

    Let {
        name: Name,
        value: Expr,
    },
    /// With indexes, of one entry: `xs[i] = …`.
    Assign {
        name: Name,
        indexes: Vec<Expr>,
        value: Expr,
    },
    OwnPile(Name),
    /// `WORD` or `WORD(…)`. Where the same text is also a built-in statement (`flip`, `cut(3)`),
    /// `otherwise` holds that reading, for scripts with no move of this name.
    Call {
        name: Name,
        arguments: Vec<Expr>,
        otherwise: Option<Box<StatementKind>>,
    },
    /// `if`, then each `else if`.
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    Repeat {
        count: Expr,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    For {
        name: Name,
        list: Expr,
        body: Block,
    },
    Break,
    Return(Option<Expr>),

    Deck(Expr),
    DeckFrom(StackFile),
    Move(Box<Move>),

    Choose {
        name: Name,
        list: Expr,
    },
    Either(Vec<Block>),
    RepeatAny(Block),
    Find {
        name: Name,
        list: Expr,
    },
    FindStack(Option<Expr>),
    Decide {
        name: Name,
        list: Expr,
        clues: Vec<Expr>,
    },

    Assert {
        condition: Expr,
        message: Option<Expr>,
    },
    AssertOrder {
        order: Box<Order>,
        message: Option<Expr>,
    },
    Deduce {
        target: Expr,
        clues: Vec<Expr>,
    },
    /// Also `average`.
    Odds(Box<Question>),
    Reach(Expr),

    /// `spectator …` or `secretly …`. Its body opens no scope.
    Staged {
        actor: Actor,
        cover: Option<Expr>,
        body: Block,
        has_braces: bool,
    },
    /// A `let` by which somebody comes to know the value.
    Learn {
        how: Learning,
        name: Name,
        value: Expr,
    },
    Display(Expr),
    Title(Quoted),

    Say(Expr),
    Show(Option<Expr>),
    Explain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Learning {
    Note,
    Ask,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StackFile {
    pub(crate) path: Quoted,
    /// Which of the file's stacks is meant.
    pub(crate) name: Option<Quoted>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) default: Option<Expr>,
}

/// A physical move. A pile or a list of cards that is left out is `deck`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Move {
    /// Without a count, `anywhere`.
    Cut {
        pile: Option<Expr>,
        count: Option<Expr>,
    },
    CutPiles {
        pile: Option<Expr>,
        piles: Expr,
    },
    DealPiles {
        piles: Expr,
        each: Option<Expr>,
        from: Option<Expr>,
        side: Option<Side>,
    },
    /// `to piles` is the one destination [`ExprKind::Piles`].
    DealTo {
        share: Share<Expr>,
        from: Option<Expr>,
        to: Vec<Expr>,
        side: Option<Side>,
    },
    Pickup(Pickup<Expr>),
    Take {
        count: Expr,
        from: Option<Expr>,
        to: Expr,
    },
    Put {
        cards: Expr,
        pile: Expr,
        spot: Spot<Expr>,
    },
    /// `flip`, `reverse`, and `faro` of one packet.
    Rearrange {
        how: Rearrangement,
        cards: Option<Expr>,
    },
    FlipEach(Expr),
    FaroInto {
        weave: Weave,
        from: Expr,
        into: Expr,
    },
    Layout {
        rows: Expr,
        columns: Expr,
        from: Option<Expr>,
        to: Option<Expr>,
        side: Option<Side>,
    },
    Shuffle {
        cards: Option<Expr>,
        keeping: Vec<Expr>,
    },
    Riffle(Option<Expr>),
    RiffleInto {
        from: Expr,
        into: Expr,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Down,
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weave {
    Out,
    In,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rearrangement {
    Flip,
    Reverse,
    Faro(Weave),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Share<T> {
    EveryCard,
    InAll(T),
    Each(T),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pickup<T> {
    InOrder,
    Reversed,
    /// `2, 1, 3`, or one expression that is a list.
    Listed(Vec<T>),
    At {
        pile: T,
        place: T,
    },
    Peirce,
    AnyOrder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot<T> {
    On,
    Under,
    At(T),
    Anywhere,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    Identity,
    Reversed,
    Times { factor: Expr, plus: Option<Expr> },
    Listed(Expr),
}

/// An `odds` or an `average`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub(crate) statistic: Statistic,
    /// The statement begins with `best`.
    pub(crate) is_best: bool,
    pub(crate) value: Expr,
    pub(crate) given: Option<Expr>,
    /// What follows `for each`.
    pub(crate) keys: Vec<Expr>,
    pub(crate) claim: Option<OddsClaim>,
}

/// What is asked of a value over all performances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Statistic {
    /// `odds`.
    Chances,
    /// `average`.
    Mean,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OddsClaim {
    pub(crate) relation: Relation,
    /// As written: `33.3%` is 333 over 1000, and `1` is 1 over 1. A chance lies between 0 and 1.
    pub(crate) numerator: dashu_int::IBig,
    pub(crate) denominator: dashu_int::UBig,
    /// `at least 85%`.
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Is,
    AtLeast,
    AtMost,
    About,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    /// Includes the parentheses around it, if any.
    pub(crate) span: Span,
}

/// The parser keeps every tree within [`crate::base::limits::NESTING`], so walking one can recurse.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    Number(i64),
    Bool(bool),
    Card(Face),
    Text(Vec<TextPart>),
    List(Vec<Expr>),
    Name(Name),
    Deck,
    Order,
    Piles,
    /// `pile[N]`.
    NumberedPile(Box<Expr>),
    /// `any LIST`, which stands only as a move's count or position.
    Any(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Two or more operands.
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// Worked from left to right: `a + b - c` is one chain, so a long sum is not a deep tree.
    Arithmetic {
        first: Box<Expr>,
        rest: Vec<(Arithmetic, Expr)>,
    },
    Compare {
        how: Comparison,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Range {
        from: Box<Expr>,
        to: Box<Expr>,
        step: Option<Box<Expr>>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Index {
        list: Box<Expr>,
        index: Box<Expr>,
    },
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    /// The first clause is always a `for`.
    Comprehension {
        item: Box<Expr>,
        clauses: Vec<Clause>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextPart {
    Words(String),
    Value(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clause {
    For { name: Name, list: Expr },
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}
