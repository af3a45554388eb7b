//! The passes, in their order.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{Files, Stacks};
use super::library::LIBRARY;
use super::loaded::{Rejected, Script};
use super::units;
use crate::base::budget::Budget;
use crate::compile::{self, EntryPoint, Outline, Program, RoutineId};
use crate::diagnostic::{Code, Diagnostic, FileId, Role, Source, Sources, Span};
use crate::machine::{Executable, Value, blame, halted};
use crate::outcome::{Staging, Verdict};
use crate::resolve::{self, Input, Resolution, Setting};
use crate::staging;
use crate::syntax::tree::Tree;
use crate::syntax::{self, fold_name};

/// What loading needs besides the text.
#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    pub(crate) settings: &'a [(String, String)],
    pub(crate) files: &'a dyn Files,
    pub(crate) budget: &'a Budget,
}

/// What is known of a script before its text is read.
#[derive(Default)]
pub(super) struct Given<'a> {
    /// Stands for the text, which is then not parsed.
    pub(super) tree: Option<Tree>,
    pub(super) piles: &'a [String],
    pub(super) observer: Option<&'a mut Observer<'a>>,
}

/// Is shown a script's tree and its resolution, whatever mistakes they have.
type Observer<'a> = dyn FnMut(&Tree, &Resolution, &Sources) + 'a;

/// A script whose constants are yet to be worked out.
pub(super) struct Compiled {
    pub(super) sources: Sources,
    pub(super) program: Program,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) staged: FxHashMap<RoutineId, Staging>,
    title: Option<String>,
    declared_names: Vec<String>,
    unused_settings: Vec<String>,
}

pub(crate) fn load(
    source: Source,
    settings: &[(String, String)],
    files: &dyn Files,
    budget: &Budget,
) -> Result<Script, Rejected> {
    let environment = Environment { settings, files, budget };
    let (compiled, ()) = translate(source.into(), Given::default(), environment, |_, _, _| ())?;
    compiled.link(|_| None, budget)
}

/// Finds the mistakes and warnings that need nothing to be run. The observer is shown nothing if a
/// used file is missing, or can't be parsed.
pub(crate) fn examine<'a>(
    source: Arc<Source>,
    environment: Environment,
    observer: &'a mut Observer<'a>,
) -> (Sources, Vec<Diagnostic>) {
    let given = Given { observer: Some(observer), ..Given::default() };
    match translate(source, given, environment, |_, _, _| ()) {
        Ok((compiled, ())) => (compiled.sources, compiled.warnings),
        Err(rejected) => (rejected.sources, rejected.diagnostics),
    }
}

/// Parses, resolves, checks and compiles. `inspect` may look at the tree and its resolution.
pub(super) fn translate<T>(
    source: Arc<Source>,
    Given { tree, piles, observer }: Given,
    Environment { settings, files, budget }: Environment,
    inspect: impl FnOnce(&Tree, &Resolution, &Sources) -> T,
) -> Result<(Compiled, T), Rejected> {
    let mut sources = LIBRARY.sources_with(source);
    let mistaken = |sources, errors, encodings| {
        let diagnostics = [errors, encodings].concat();
        Rejected { verdict: Verdict::Error, sources, diagnostics }
    };
    let unfinished = |sources| {
        let error = halted(budget).note("the script had not yet been read to its end");
        Rejected { verdict: Verdict::Undecided, sources, diagnostics: vec![error] }
    };
    let mut encodings = Vec::new();
    let gathered = units::gather(&mut sources, tree, files, budget, &mut encodings);
    let (units, has_long_file) = match gathered {
        Ok(gathered) => gathered,
        Err(errors) => return Err(mistaken(sources, errors, encodings)),
    };
    let settings = parse_settings(settings, &mut sources);
    let mut stacks = Stacks::default();
    let read_stack = |path: &_| stacks.read(path, &mut sources, files, budget);
    let unlimited = Budget::default();
    let budget = if has_long_file { budget } else { &unlimited };
    let input =
        Input { units: &units, library: &LIBRARY.declarations, settings: &settings, piles, budget };
    let (resolution, mut diagnostics) = resolve::resolve(input, read_stack);
    encodings.append(&mut stacks.encodings);
    let (script, is_halted) = (&units[0].tree, stacks.is_halted || budget.exhausted().is_some());
    if let Some(observe) = observer {
        observe(script, &resolution, &sources);
    }
    if !script.mistakes.is_empty() {
        let names =
            if is_halted { Vec::new() } else { surely_unknown(diagnostics, script, &sources) };
        return Err(mistaken(sources, [script.mistakes.clone(), names].concat(), encodings));
    } else if is_halted {
        return Err(unfinished(sources));
    } else if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(mistaken(sources, diagnostics, encodings));
    }
    let staged = staging::check(&resolution, &sources, budget);
    let Some(program) = compile::compile(&resolution, budget) else {
        return Err(unfinished(sources));
    };
    let staged = match staged {
        Ok(staged) => staged,
        Err(errors) => return Err(mistaken(sources, [errors, diagnostics].concat(), encodings)),
    };
    diagnostics.extend(encodings.into_iter().chain(stacks.warnings));
    diagnostics.extend(Outline::of(&program, &sources, EntryPoint::MAIN).needless_deduce(&program));
    diagnostics.extend(tests_named_twice(&program));
    let inspected = inspect(script, &resolution, &sources);
    let compiled = Compiled {
        sources,
        program,
        warnings: diagnostics,
        staged,
        title: resolution.title.map(str::to_owned),
        declared_names: resolution.declared_names.iter().copied().map(str::to_owned).collect(),
        unused_settings: resolution.unused_settings.iter().copied().map(str::to_owned).collect(),
    };
    Ok((compiled, inspected))
}

impl Compiled {
    /// Works out the constants, but for those that are `known` by their statements.
    pub(super) fn link(
        self,
        known: impl Fn(Span) -> Option<Value>,
        budget: &Budget,
    ) -> Result<Script, Rejected> {
        let Self { sources, program, warnings, staged, title, declared_names, unused_settings } =
            self;
        match Executable::with_known_constants(program, known, budget) {
            Ok(executable) => Ok(Script {
                sources,
                executable,
                warnings,
                staged,
                title,
                declared_names,
                unused_settings,
            }),
            Err((program, (fault, position))) => {
                let (verdict, error) = match fault {
                    Some(fault) => (Verdict::Error, Diagnostic::from(*fault)),
                    None => (Verdict::Undecided, halted(budget)),
                };
                let here = "while this constant was worked out";
                let error = blame(error, here, &position, &program, &sources);
                let encodings = warnings.into_iter().filter(|it| it.code == Code::NotUnicode);
                let diagnostics = [error].into_iter().chain(encodings).collect();
                Err(Rejected { verdict, sources, diagnostics })
            }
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
