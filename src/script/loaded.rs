//! What loading a text ends in.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::{self, EntryPoint, Outline, Pc, Program, RoutineId, TestBlock};
use crate::diagnostic::{Diagnostic, FileId, Sources, Span};
use crate::machine::Executable;
use crate::outcome::{Proof, Staging, Verdict};

/// A script that is ready to perform.
#[derive(Debug)]
pub(crate) struct Script {
    pub(super) sources: Sources,
    pub(super) executable: Executable,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) staged: FxHashMap<RoutineId, Staging>,
    pub(super) title: Option<String>,
    pub(super) declared_names: Vec<String>,
    pub(super) unused_settings: Vec<String>,
}

/// Why there is no script to perform.
#[derive(Debug)]
pub(crate) struct Rejected {
    pub(crate) verdict: Verdict,
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Script {
    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// `None` for a body or test that has no spectator.
    pub(crate) fn staging(&self, entry: EntryPoint) -> Option<&Staging> {
        self.staged.get(&entry.0)
    }

    /// The proof of an entry, with what that asks of the performer.
    pub(crate) fn with_staging(&self, entry: EntryPoint, proof: Proof) -> Proof {
        Proof { staging: self.staging(entry).cloned(), ..proof }
    }

    /// The name that the audience is given.
    pub(crate) fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    pub(crate) fn tests(&self) -> &[TestBlock] {
        &self.program().tests
    }

    /// What `--test` calls each test: its name, or `NAME#2` for the second to have that name.
    pub(crate) fn distinct_test_names(&self) -> IndexSet<String> {
        let written: FxHashSet<&String> = self.tests().iter().map(|test| &test.name).collect();
        let (mut names, mut numbers) = (IndexSet::new(), FxHashMap::default());
        for TestBlock { name, .. } in self.tests() {
            if !names.insert(name.clone()) {
                let numbers = numbers.entry(name).or_insert(2..);
                let mut numbered = numbers.map(|number| format!("{name}#{number}"));
                names.extend(numbered.find(|it| !written.contains(it) && !names.contains(it)));
            }
        }
        names
    }

    pub(crate) fn unused_settings(&self) -> &[String] {
        &self.unused_settings
    }

    pub(crate) fn pile_names(&self) -> &[String] {
        &self.program().named_piles
    }

    /// Its constants, functions and moves, and those of the files that it uses.
    pub(crate) fn declared_names(&self) -> &[String] {
        &self.declared_names
    }

    pub(crate) fn executable(&self) -> &Executable {
        &self.executable
    }

    pub(crate) fn program(&self) -> &Program {
        &self.executable.program
    }

    /// The bytecode, routine by routine, under the source lines that it comes from.
    pub(crate) fn disassembly(&self) -> String {
        compile::disassemble(self.program(), &self.sources)
    }

    pub(crate) fn outline(&self, entry: EntryPoint) -> Outline {
        Outline::of(self.program(), &self.sources, entry)
    }

    /// The innermost statement under way that stands in the script itself.
    pub(crate) fn own_statement(&self, position: impl Iterator<Item = Pc>) -> Span {
        let statements = position.map(|pc| self.program().site(pc).statement);
        statements.filter(|statement| statement.file == FileId::SCRIPT).last().unwrap_or_default()
    }
}
