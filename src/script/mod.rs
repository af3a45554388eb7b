//! From a text to a script that is ready to perform: parsing, the files that it names, and compiling.

mod files;
mod salvage;
mod units;

use std::sync::LazyLock;

use indexmap::IndexMap;

pub(crate) use files::{File, Files};

use crate::base::budget::Budget;
use crate::compile::{self, Compiled, Input, Outline, Pc, Program, Setting, Unit};
pub(crate) use crate::compile::{EntryPoint, TestBlock};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources, Span};
use crate::machine::{Executable, blame, halted};
use crate::manual;
use crate::outcome::Verdict;
use crate::syntax;

#[derive(Debug)]
pub(crate) struct Script {
    sources: Sources,
    executable: Executable,
    warnings: Vec<Diagnostic>,
    declared_names: Vec<String>,
    unused_settings: Vec<String>,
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

    pub(crate) fn tests(&self) -> &[TestBlock] {
        &self.program().tests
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

/// The library's texts follow the script's among the sources, so it needs parsing only once.
static LIBRARY: LazyLock<(Vec<Source>, Vec<Unit>)> = LazyLock::new(|| {
    let texts: Vec<Source> = manual::library_files()
        .map(|(name, text)| Source::new(name, Role::Library, text))
        .collect();
    let mut sources = Sources::default();
    sources.add(Source::new("", Role::Script, ""));
    let parse = |text: &Source| {
        syntax::parse(text, sources.add(text.clone())).expect("the library is well formed")
    };
    let units = texts
        .iter()
        .map(parse)
        .map(|statements| Unit { statements, uses: Vec::new(), in_library: true })
        .collect();
    (texts, units)
});

pub(crate) fn load(
    source: Source,
    settings: &[(String, String)],
    files: &dyn Files,
    budget: &Budget,
) -> Result<Script, Rejected> {
    let mut sources = with_library(source);
    let Compiled { program, mut warnings, declared_names, unused_settings } =
        match compile(&mut sources, settings, files, budget) {
            Ok(compiled) => compiled,
            Err(diagnostics) if diagnostics.is_empty() => {
                let error = halted(budget).note("the script had not yet been read to its end");
                return Err(Rejected {
                    verdict: Verdict::Undecided,
                    sources,
                    diagnostics: vec![error],
                });
            }
            Err(mut diagnostics) => {
                diagnostics.extend(salvage::unknown_names(&diagnostics, &sources, files, budget));
                return Err(Rejected { verdict: Verdict::Error, sources, diagnostics });
            }
        };
    warnings.extend(Outline::of(&program, &sources, EntryPoint::MAIN).needless_deduce(&program));
    match Executable::new(program, budget) {
        Ok(executable) => {
            Ok(Script { sources, executable, warnings, declared_names, unused_settings })
        }
        Err((program, (fault, position))) => {
            let (verdict, error) = match fault {
                Some(fault) => (Verdict::Error, Diagnostic::from(*fault)),
                None => (Verdict::Undecided, halted(budget)),
            };
            let error =
                blame(error, "while this constant was worked out", &position, &program, &sources);
            Err(Rejected { verdict, sources, diagnostics: vec![error] })
        }
    }
}

fn with_library(script: Source) -> Sources {
    let mut sources = Sources::default();
    std::iter::once(script)
        .chain(LIBRARY.0.iter().cloned())
        .for_each(|source| _ = sources.add(source));
    sources
}

fn compile(
    sources: &mut Sources,
    settings: &[(String, String)],
    files: &dyn Files,
    budget: &Budget,
) -> Result<Compiled, Vec<Diagnostic>> {
    let (units, budget) = units::gather(sources, files, budget)?;
    let mut setting = |(name, text): &(String, String)| {
        let file = sources.add(Source::new(format!("--set {name}"), Role::Setting, text));
        let wrong_option = |error| Diagnostic { code: Code::BadOption, ..error };
        let parsed = syntax::parse_expression(&sources[file], file)
            .map_err(|errors| errors.into_iter().map(wrong_option).collect());
        (syntax::fold_name(name), Setting { text: text.clone(), parsed })
    };
    let settings: IndexMap<String, Setting> = settings.iter().map(&mut setting).collect();
    let mut stacks = files::Stacks::default();
    let read_stack = &mut |path: &_| stacks.read(path, sources, files);
    let input =
        Input { units: &units, library: &LIBRARY.1, settings: &settings, read_stack, budget };
    let mut compiled = compile::compile(input)?;
    compiled.warnings.append(&mut stacks.warnings);
    Ok(compiled)
}
