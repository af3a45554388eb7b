//! The passes, in their order.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{Files, Stacks};
use super::library::LIBRARY;
use super::loaded::{Rejected, Script};
use super::units;
use crate::base::budget::Budget;
use crate::compile::{self, EntryPoint, Outline, Program};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources};
use crate::machine::{Executable, blame, halted};
use crate::outcome::Verdict;
use crate::resolve::{self, Input, Setting};
use crate::syntax::tree::Tree;
use crate::syntax::{self, fold_name};

struct Compiled {
    program: Program,
    warnings: Vec<Diagnostic>,
    declared_names: Vec<String>,
    unused_settings: Vec<String>,
}

pub(crate) fn load(
    source: Source,
    settings: &[(String, String)],
    files: &dyn Files,
    budget: &Budget,
) -> Result<Script, Rejected> {
    let mut sources = LIBRARY.sources_with(source);
    let Compiled { program, mut warnings, declared_names, unused_settings } =
        match translate(&mut sources, settings, files, budget) {
            Ok(Some(compiled)) => compiled,
            Ok(None) => {
                let error = halted(budget).note("the script had not yet been read to its end");
                let diagnostics = vec![error];
                return Err(Rejected { verdict: Verdict::Undecided, sources, diagnostics });
            }
            Err(diagnostics) => {
                return Err(Rejected { verdict: Verdict::Error, sources, diagnostics });
            }
        };
    warnings.extend(Outline::of(&program, &sources, EntryPoint::MAIN).needless_deduce(&program));
    warnings.extend(tests_named_twice(&program));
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

fn tests_named_twice(program: &Program) -> impl Iterator<Item = Diagnostic> {
    let mut latest = FxHashMap::default();
    program.tests.iter().filter_map(move |test| {
        let earlier = latest.insert(&test.name, test.span)?;
        let message = format!("two tests are called \"{}\"", test.name);
        let warning = Diagnostic::warning(Code::DeclaredTwice, message);
        let warning = warning.label(test.span, "this one").label(earlier, "and this one");
        Some(warning.help("rename one, so that reports and `--test` can tell them apart"))
    })
}

/// Parses, resolves and compiles. Gives `None` if the budget runs out first.
fn translate(
    sources: &mut Sources,
    settings: &[(String, String)],
    files: &dyn Files,
    budget: &Budget,
) -> Result<Option<Compiled>, Vec<Diagnostic>> {
    let unlimited = Budget::default();
    let (units, has_long_file) = units::gather(sources, files, budget)?;
    let budget = if has_long_file { budget } else { &unlimited };
    let settings = parse_settings(settings, sources);
    let mut stacks = Stacks::default();
    let input = Input { units: &units, library: &LIBRARY.units, settings: &settings, budget };
    let (resolution, mut diagnostics) =
        resolve::resolve(input, |path| stacks.read(path, sources, files));
    let (script, is_halted) = (&units[0].tree, budget.exhausted().is_some());
    if !script.mistakes.is_empty() {
        let names =
            if is_halted { Vec::new() } else { surely_unknown(diagnostics, script, sources) };
        return Err([script.mistakes.clone(), names].concat());
    } else if is_halted {
        return Ok(None);
    } else if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(diagnostics);
    }
    diagnostics.append(&mut stacks.warnings);
    Ok(compile::compile(&resolution, budget).map(|program| Compiled {
        program,
        warnings: diagnostics,
        declared_names: resolution.declared_names.iter().copied().map(str::to_owned).collect(),
        unused_settings: resolution.unused_settings.iter().copied().map(str::to_owned).collect(),
    }))
}

fn parse_settings(
    settings: &[(String, String)],
    sources: &mut Sources,
) -> IndexMap<String, Setting> {
    let parse = |(name, text): &(String, String)| {
        let file = sources.add(Source::new(format!("--set {name}"), Role::Setting, text));
        let wrong_option = |error| Diagnostic { code: Code::BadOption, ..error };
        let parsed = syntax::parse_expression(&sources[file], file)
            .map_err(|errors| errors.into_iter().map(wrong_option).collect());
        (fold_name(name), Setting { text: text.clone(), parsed })
    };
    settings.iter().map(parse).collect()
}

/// Of the diagnostics for a script with syntax mistakes, the unknown names that mending those can't
/// explain. A statement that could not be read may have declared any of its words.
fn surely_unknown(
    mut errors: Vec<Diagnostic>,
    script: &Tree,
    sources: &Sources,
) -> Vec<Diagnostic> {
    /// A statement with one of these may make names that it doesn't mention.
    const MAKING_NAMES: [&str; 6] = ["use", "import", "include", "move", "layout", "lay"];
    let skipped = script.skipped.iter().flat_map(|statement| &statement.words);
    let skipped: FxHashSet<&str> = skipped.map(String::as_str).collect();
    // An unclosed bracket or a limit leaves in doubt where the statements begin and end.
    let is_local = |mistake: &Diagnostic| matches!(mistake.code, Code::Syntax | Code::ReservedName);
    if !script.mistakes.iter().all(is_local) || MAKING_NAMES.iter().any(|it| skipped.contains(it)) {
        return Vec::new();
    }
    errors.retain(|error| {
        error.code == Code::UnknownName
            && error.labels.iter().all(|label| label.span.file == FileId::SCRIPT)
            && error.span().is_some_and(|name| !skipped.contains(&*fold_name(sources.text(name))))
    });
    errors
}
