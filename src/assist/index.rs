//! The names of a script and of the files that it uses, each with all its mentions.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;

use super::extents::{Extent, Extents, Part};
use super::help::{Help, Kind};
use crate::diagnostic::{FileId, Role, Sources, Span};
use crate::render::one_line;
use crate::resolve::{Body, BuiltinValue, Definition, Resolution, Routine};
use crate::syntax::fold_name;
use crate::syntax::tree::Parameter;

#[derive(Debug)]
pub(crate) struct Symbol {
    /// As it is first written.
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
    /// The statement that declares it.
    statement: Option<Span>,
    /// How a function or move is called.
    form: Option<String>,
    /// Where a variable can be seen. Any other name can be seen everywhere.
    pub(super) scope: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn,
    /// At this name.
    Declared(Span),
    /// A pile, which is there because cards go to it.
    Implied,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mention {
    pub(crate) span: Span,
    /// An index into the symbols.
    pub(crate) symbol: usize,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    pub(super) symbols: Vec<Symbol>,
    /// In the order of the files and their texts.
    pub(super) mentions: Vec<Mention>,
    /// Each pile's turn to be searched for a named card, which goes by its name. Empty where no
    /// card has a twin, so that any order finds the same one.
    pub(super) search_order: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Declared(Span),
    Named(Kind, String),
}

impl Index {
    pub(super) fn of(resolution: &Resolution, extents: &Extents, sources: &Sources) -> Self {
        let is_own = |routine: &&Routine| sources[routine.span.file].role != Role::Library;
        let (mut symbols, mut mentions) = (IndexMap::new(), Vec::new());
        for routine in resolution.routines.iter().filter(is_own) {
            let declared = routine.name.map(|name| (name.span, Meaning::Routine(routine)));
            let meant = |definition| Meaning::of(definition, routine, resolution);
            let used = routine.references.iter().map(|(&span, &it)| (span, meant(it)));
            for (span, meaning) in declared.into_iter().chain(used) {
                let entry = symbols.entry(meaning.key(span, sources));
                mentions.push(Mention { span, symbol: entry.index() });
                entry.or_insert_with(|| meaning.symbol(span, extents, sources));
            }
        }
        mentions.sort_unstable_by_key(|mention| mention.span);
        // A `layout` makes a pile without a mention of it.
        for &pile in resolution.piles.iter().skip(1) {
            let entry = symbols.entry(Key::Named(Kind::Pile, pile.to_owned()));
            entry.or_insert_with(|| Symbol::new(pile, Kind::Pile, Origin::Implied));
        }
        let named = symbols.keys().filter_map(|key| match key {
            Key::Named(Kind::Pile, name) => Some(name.as_str()),
            _ => None,
        });
        let piles = named.chain(resolution.own_piles.iter().copied()).collect_vec();
        let sorted = piles.iter().sorted().collect_vec();
        let turns = piles.iter().map(|pile| sorted.partition_point(|other| *other < pile));
        let search_order = if resolution.may_have_twins() { turns.collect() } else { Vec::new() };
        Self { symbols: symbols.into_values().collect(), mentions, search_order }
    }

    /// The mention in the script that holds this byte, or ends at it.
    pub(super) fn at(&self, byte: usize) -> Option<Mention> {
        self.within(byte..byte + 1)
            .first()
            .copied()
            .or_else(|| self.within(byte.checked_sub(1)?..byte).first().copied())
    }

    /// The mentions in the script that share a byte with these.
    pub(super) fn within(&self, bytes: Range<usize>) -> &[Mention] {
        let count = |is_before: &dyn Fn(Range<usize>) -> bool| {
            self.mentions
                .partition_point(|it| it.span.file == FileId::SCRIPT && is_before(it.span.bytes()))
        };
        &self.mentions[count(&|it| it.end <= bytes.start)..count(&|it| it.start < bytes.end)]
    }
}

/// A [`Definition`], with the routines that it refers to.
#[derive(Clone, Copy)]
enum Meaning<'a> {
    Routine(&'a Routine<'a>),
    /// With the routine that it belongs to.
    Variable(Span, &'a Routine<'a>),
    Undeclared(Kind, Origin),
}

impl<'a> Meaning<'a> {
    fn of(definition: Definition, within: &'a Routine, resolution: &'a Resolution) -> Self {
        let built_in = |kind| Self::Undeclared(kind, Origin::BuiltIn);
        match definition {
            Definition::Variable(name) => Self::Variable(name, within),
            Definition::Constant(id) | Definition::Function(id) | Definition::Move(id) => {
                Self::Routine(&resolution.routines[id as usize])
            }
            Definition::Pile(_) => Self::Undeclared(Kind::Pile, Origin::Implied),
            Definition::BuiltinValue(BuiltinValue::Suit(_) | BuiltinValue::Colour(_)) => {
                built_in(Kind::Constant)
            }
            Definition::BuiltinValue(_) => built_in(Kind::Stack),
            Definition::BuiltinFunction(_) => built_in(Kind::Function),
        }
    }

    fn key(self, mention: Span, sources: &Sources) -> Key {
        match self {
            Self::Routine(routine) => Key::Declared(routine.span),
            Self::Variable(name, _) => Key::Declared(name),
            Self::Undeclared(kind, _) => Key::Named(kind, fold_name(sources.text(mention))),
        }
    }

    fn symbol(self, mention: Span, extents: &Extents, sources: &Sources) -> Symbol {
        match self {
            Self::Routine(routine) => Symbol::of_routine(routine, mention, sources),
            Self::Variable(name, routine) => Symbol::of_variable(name, routine, extents, sources),
            Self::Undeclared(kind, origin) => Symbol::new(sources.text(mention), kind, origin),
        }
    }
}

impl Symbol {
    fn new(name: &str, kind: Kind, origin: Origin) -> Self {
        Self { name: name.to_owned(), kind, origin, statement: None, form: None, scope: None }
    }

    fn of_routine(routine: &Routine, mention: Span, sources: &Sources) -> Self {
        let kind = match routine.body {
            Body::Move(_) => Kind::Move,
            Body::Function(_) => Kind::Function,
            _ => Kind::Constant,
        };
        let declared = routine.name.map_or(mention, |name| name.span);
        let name = sources.text(declared);
        if sources[declared.file].role == Role::Library {
            return Self::new(name, kind, Origin::BuiltIn);
        }
        let written = |Parameter { name, default }: &Parameter| {
            let last = default.as_ref().map_or(name.span, |default| default.span);
            one_line(sources.text(name.span.through(last)))
        };
        let form = || format!("{name}({})", routine.parameters.iter().map(written).join(", "));
        Self {
            statement: Some(routine.span),
            form: kind.is_called().then(form),
            ..Self::new(name, kind, Origin::Declared(declared))
        }
    }

    fn of_variable(name: Span, routine: &Routine, extents: &Extents, sources: &Sources) -> Self {
        let in_script = name.file == FileId::SCRIPT;
        let extent = extents.around(name.bytes().start).next().filter(|_| in_script);
        let is_parameter =
            routine.parameters.binary_search_by_key(&name, |it| it.name.span).is_ok();
        let (kind, scope) =
            match extent {
                Some(&Extent {
                    part: Part::Binding(bound, kind), ref whole, block_end, ..
                }) if bound == name => (kind, whole.end + 1..block_end + 1),
                _ => (
                    if is_parameter { Kind::Parameter } else { Kind::Variable },
                    extent.map_or(0..0, |extent| extent.whole.start + 1..extent.whole.end + 1),
                ),
            };
        Self {
            statement: extent.map(|extent| extent.head),
            scope: Some(scope),
            ..Self::new(sources.text(name), kind, Origin::Declared(name))
        }
    }

    /// No other file can mention it.
    pub(crate) fn is_local(&self) -> bool {
        self.scope.is_some()
    }

    pub(super) fn form(&self) -> Option<&str> {
        self.form.as_deref()
    }

    pub(super) fn help(&self, sources: &Sources) -> Help {
        let bare = Help::bare(&self.name, self.kind);
        match self.origin {
            Origin::BuiltIn => Help::on(&self.name, |it| it == self.kind).map_or(bare, Help::clone),
            Origin::Implied => {
                Help { summary: "A pile. It is empty until cards get there.".to_owned(), ..bare }
            }
            Origin::Declared(_) => Help {
                forms: self.form.iter().cloned().collect(),
                declaration: self.statement.map(|it| quoted(it, sources)).unwrap_or_default(),
                ..bare
            },
        }
    }
}

/// The beginning of a statement, under the comment that stands directly above it.
fn quoted(statement: Span, sources: &Sources) -> String {
    const MOST_LINES: usize = 12;
    const MOST_BYTES: usize = 1000;
    let before =
        sources[statement.file].text()[..statement.bytes().start].trim_end_matches([' ', '\t']);
    let above = before.strip_suffix('\n').unwrap_or_default().rsplit('\n').map(str::trim);
    let comment = above.take_while(|line| line.starts_with('#')).take(MOST_LINES).collect_vec();
    let text = sources.text(statement);
    let shown = &text[..text.floor_char_boundary(MOST_BYTES)];
    let rest = (shown.len() < text.len()).then_some("…");
    comment.into_iter().rev().chain([shown]).chain(rest).join("\n")
}
