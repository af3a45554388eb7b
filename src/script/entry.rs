//! Incremental compilation: the last entry of a growing script, as a program of its own.
//!
//! The program holds the entry, the declarations that it needs, and a stub for each variable that
//! it names. It begins after the stubs, with the cards and values that the [`Prelude`] has kept.
//! After `const n = 2`, `let top = deck[1]` and `shuffle`, the entry `say top` is compiled as
//!
//! ```text
//! let top = 0
//! say top
//! ```
//!
//! and begins at the `say` with `AH` in `top`. Every span is that of the whole text, so messages
//! are the same as if all of it had been compiled.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::load::{Compiled, Environment, Given, translate};
use super::loaded::{Rejected, Script};
use super::prelude::{Prelude, Variable};
use crate::cards::TableView;
use crate::compile::{EntryPoint, Instruction, Outline, Pc, Program, Register};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources, Span};
use crate::machine::{Machine, Mode, Value};
use crate::outcome::Staging;
use crate::resolve::Resolution;
use crate::staging::{self, Resumption};
use crate::syntax::tree::{Block, Statement, StatementKind, Tree};
use crate::syntax::{self, fold_name};

pub(crate) struct Entry {
    pub(crate) script: Script,
    /// It does nothing but `show`, `explain` or `say`.
    pub(crate) only_looks: bool,
    /// It can't go on from the prelude: it may change what an earlier entry means, or which
    /// solution of `find` or rule of `decide` comes first. Or only the whole can tell whether
    /// the performer knows enough for it.
    pub(crate) needs_the_whole: bool,
    start: Pc,
    /// The variables that it takes over, each with the register of its stub.
    carried: Vec<(Register, Variable)>,
    /// Those in scope at its end.
    left: Vec<(Register, Variable)>,
    /// With its declarations, but still the cards and variables from before it.
    prelude: Prelude,
}

/// What the tree and the resolution tell of an entry.
struct Reading {
    prelude: Prelude,
    only_looks: bool,
    needs_the_whole: bool,
    /// Of the entry alone, if the routine is staged.
    staging: Option<Staging>,
    stubs: FxHashMap<Span, Variable>,
    variables: FxHashMap<String, Variable>,
    /// The `pile` statements outside any block.
    open_piles: FxHashSet<Span>,
}

impl Entry {
    /// All of a text as one entry, which begins with a new deck.
    pub(crate) fn whole(source: Arc<Source>, environment: Environment) -> Result<Self, Rejected> {
        let (compiled, reading) = read(&Prelude::default(), source, 0, None, environment)?;
        Self::new(compiled, reading, 0, environment)
    }

    /// The text from byte `start` on. `None` if that has a mistake, which only the whole can
    /// explain well. The error is that of a constant.
    pub(crate) fn after(
        prelude: &Prelude,
        source: &Arc<Source>,
        start: usize,
        environment: Environment,
    ) -> Option<Result<Self, Rejected>> {
        let attempt = |with_all_variables| {
            let mut block = prelude.statements_for(&source.text()[start..], with_all_variables);
            block.extend(syntax::read_from(source, FileId::SCRIPT, start)?);
            read(prelude, source.clone(), start, Some(block), environment).ok()
        };
        let (mut compiled, mut reading) = attempt(false)?;
        if reading.stubs.len() < prelude.variables.size()
            && touches_all_variables(&compiled.program, prelude)
        {
            (compiled, reading) = attempt(true)?;
        }
        let Compiled { sources, warnings, program, .. } = &mut compiled;
        warnings.retain(|warning| !is_answered_by(prelude, warning, sources));
        for name in prelude.snapshot.iter().flat_map(|snapshot| &snapshot.own_piles) {
            if !program.own_piles.contains(name) {
                program.own_piles.push(name.clone());
            }
        }
        Some(Self::new(compiled, reading, start, environment))
    }

    fn new(
        mut compiled: Compiled,
        reading: Reading,
        start: usize,
        environment: Environment,
    ) -> Result<Self, Rejected> {
        let Reading {
            mut prelude,
            only_looks,
            needs_the_whole,
            staging,
            stubs,
            variables,
            open_piles,
        } = reading;
        compiled.staged.extend(staging.map(|staging| (EntryPoint::MAIN.0, staging)));
        let program = &mut compiled.program;
        // The script has not ended, so its piles stay open.
        for pc in program.routine(EntryPoint::MAIN.0).code.clone() {
            if matches!(program.instruction(pc), Instruction::ClosePile)
                && open_piles.contains(&program.site(pc).statement)
            {
                program.code[pc as usize] = Instruction::End;
            }
        }
        let stub_at = |pc| {
            let register = program.instruction(pc).overwrites()?;
            Some((register, stubs.get(&program.site(pc).statement)?.clone()))
        };
        let carried: Vec<_> = (0..).map_while(stub_at).collect();
        let left = program.variables.iter().map(|(name, at)| (*at, variables[name].clone()));
        let left = left.collect();

        let outline = Outline::of(program, &compiled.sources, EntryPoint::MAIN);
        let has = |wanted: fn(&Instruction) -> bool| outline.find(program, wanted).is_some();
        prelude.has_find |= outline.first_sought().is_some() || outline.best.is_some();
        prelude.is_arranged |= outline.mixes
            || has(|it| matches!(it, Instruction::Deck(_) | Instruction::FindStack(_)));

        let known = |span| prelude.constants.borrow().get(&span).cloned();
        let script = compiled.link(known, environment.budget)?;
        let values = script.executable().constant_values();
        let standing = values.filter(|(span, _)| !is_within(*span, start));
        prelude.constants.borrow_mut().extend(standing.map(|(span, value)| (span, value.clone())));
        let needs_the_whole = needs_the_whole || prelude.has_find && !only_looks;
        let start = carried.len() as Pc;
        Ok(Self { script, only_looks, needs_the_whole, start, carried, left, prelude })
    }

    /// The table as a prelude has left it. This reads no file, so it can't fail.
    pub(crate) fn table_after(prelude: &Prelude, environment: Environment) -> TableView {
        let cards = prelude.only_the_cards();
        let source = Arc::new(Source::new("", Role::Script, ""));
        let entry = Self::after(&cards, &source, 0, environment).and_then(Result::ok);
        let entry = entry.expect("an empty entry is well formed");
        let (executable, budget) = (entry.script.executable(), environment.budget);
        let mut machine = Machine::new(executable, EntryPoint::MAIN, &[], Mode::Plain, budget);
        entry.prepare(&mut machine);
        machine.view()
    }

    /// Makes a new machine stand at the entry's first statement.
    pub(crate) fn prepare(&self, machine: &mut Machine) {
        let Some(snapshot) = &self.prelude.snapshot else { return };
        let value = |(register, variable): &(Register, Variable)| -> (Register, Value) {
            (*register, self.prelude.variables[&variable.name.text].1.clone())
        };
        machine.restore(snapshot, self.start, &Vec::from_iter(self.carried.iter().map(value)));
    }

    /// What the entry has come to where the machine has stopped. `None` if it never began.
    pub(crate) fn outcome(&self, machine: &Machine) -> Option<Prelude> {
        let (program, pc) = (self.script.program(), machine.state.outermost_pc());
        let site = Some(program.site(pc)).filter(|site| site.routine == EntryPoint::MAIN.0)?;
        let has_ended = matches!(program.instruction(pc), Instruction::End);
        let mut prelude = self.prelude.clone();
        prelude.snapshot = Some(Rc::new(machine.snapshot(self.prelude.snapshot.as_deref())));
        for (register, variable) in self.carried.iter().chain(&self.left) {
            if (has_ended || variable.name.span < site.statement)
                && let Some(value) = machine.outermost_variable(*register)
            {
                let name = variable.name.text.clone();
                prelude.variables.insert_mut(name, (variable.clone(), value.clone()));
            }
        }
        Some(prelude)
    }
}

fn read(
    before: &Prelude,
    source: Arc<Source>,
    start: usize,
    statements: Option<Block>,
    environment: Environment,
) -> Result<(Compiled, Reading), Rejected> {
    let tree = statements.map(|statements| Tree { statements, ..Tree::default() });
    let inspect = |tree: &Tree, resolution: &Resolution, sources: &Sources| {
        let all = &tree.statements;
        let (earlier, entry) = all.split_at(all.partition_point(|it| !is_within(it.span, start)));
        let mut prelude = before.clone();
        prelude.declare(entry, resolution, sources);
        let own_piles: FxHashMap<Span, Span> = all.iter().flat_map(own_piles).collect();
        let variables = resolution.final_variables.iter().map(|&name| {
            let is_own_pile = own_piles.contains_key(&name.span);
            (name.text.clone(), Variable { name: name.clone(), is_own_pile })
        });
        let stubs = earlier.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Let { name, .. } | StatementKind::OwnPile(name) => {
                Some((name.span, before.variables[&name.text].0.clone()))
            }
            _ => None,
        });
        let stubs: FxHashMap<Span, Variable> = stubs.collect();
        let is_staged =
            before.staging.is_some() || staging::is_staged(resolution, EntryPoint::MAIN.0);
        let has_new_pile = !resolution.piles.iter().skip(1).eq(before.piles());
        let resumption = match start {
            0 => is_staged.then(Resumption::default),
            _ => before.staging.clone().filter(|_| !has_new_pile),
        };
        let (named, budget) = (stubs.keys().copied(), environment.budget);
        let resumed =
            resumption.and_then(|it| it.after(resolution, earlier.len(), named, sources, budget));
        let staging;
        (prelude.staging, staging) = resumed.unzip();
        Reading {
            prelude,
            only_looks: entry.iter().all(|it| only_looks(&it.kind, resolution)),
            needs_the_whole: is_staged && staging.is_none()
                || start > 0 && before.is_changed_by(entry, resolution),
            staging,
            stubs,
            variables: variables.collect(),
            open_piles: own_piles.values().copied().collect(),
        }
    };
    translate(source, Given { tree, piles: before.piles(), observer: None }, environment, inspect)
}

fn is_within(span: Span, entry_start: usize) -> bool {
    span.file == FileId::SCRIPT && span.bytes().start >= entry_start
}

/// The spans of the name and of the whole of each `pile` statement that outlasts this one.
fn own_piles(statement: &Statement) -> Vec<(Span, Span)> {
    match &statement.kind {
        StatementKind::OwnPile(name) => vec![(name.span, statement.span)],
        StatementKind::Staged { body, .. } => body.iter().flat_map(own_piles).collect(),
        _ => Vec::new(),
    }
}

fn only_looks(statement: &StatementKind, resolution: &Resolution) -> bool {
    match statement {
        StatementKind::Say(_) | StatementKind::Show(_) | StatementKind::Explain => true,
        StatementKind::Call { name, otherwise: Some(built_in), .. } => {
            resolution.routines[0].definition(name).is_none() && only_looks(built_in, resolution)
        }
        _ => false,
    }
}

/// A new deck turns the cards in every variable into literals, and a new pile renumbers the piles.
fn touches_all_variables(program: &Program, prelude: &Prelude) -> bool {
    program.named_piles[1..] != *prelude.piles()
        || program.code.iter().any(|it| matches!(it, Instruction::Deck(_)))
}

/// Whether a lint arose only because the earlier entries were out of sight.
fn is_answered_by(prelude: &Prelude, warning: &Diagnostic, sources: &Sources) -> bool {
    match (warning.code, warning.span()) {
        (Code::SimilarPile, Some(name)) => prelude.piles().contains(&fold_name(sources.text(name))),
        (Code::NothingToDeduce, _) => prelude.is_arranged,
        _ => false,
    }
}
