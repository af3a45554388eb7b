//! From the arguments that name a script to the script, and back to a command that replays it.

use std::path::{MAIN_SEPARATOR, Path};

use itertools::Itertools;

use super::arguments::ScriptArgs;
use super::errors::bad_option;
use crate::app::host::{self, Disk, has_script_ending};
use crate::base::budget::Budget;
use crate::base::wording::{closest, listed};
use crate::diagnostic::{Diagnostic, Role, Source, Sources};
use crate::manual;
use crate::outcome::Verdict;
use crate::script::{self, EntryPoint, Rejected, Script};

impl ScriptArgs {
    pub(super) fn is_on_standard_input(&self) -> bool {
        self.script.as_deref() == Some(Path::new("-"))
    }

    pub(super) fn read(&self, disk: &Disk) -> Result<Source, Rejected> {
        match &self.script {
            None => Ok(Source::new("-e", Role::Script, self.text.as_deref().unwrap_or_default())),
            Some(_) if self.is_on_standard_input() => {
                disk.note(Path::new("/dev/stdin"));
                host::read_standard_input()
            }
            Some(path) => {
                disk.note(path);
                host::read_script(path).map_err(|error| offer_example(error, path))
            }
        }
        .map_err(rejected)
    }

    /// The script, and the part of it that is meant.
    pub(super) fn load(
        &self,
        source: Source,
        disk: &Disk,
        budget: &Budget,
    ) -> Result<(Script, EntryPoint), Rejected> {
        let script = script::load(source, &self.settings.values, disk, budget)?;
        if let Some(name) = script.unused_settings().first() {
            return Err(rejected(unused_setting(name, "the script has no constant")));
        }
        let entry = self
            .test
            .as_ref()
            .map_or(Ok(EntryPoint::MAIN), |name| test_entry(&script, name))
            .map_err(rejected)?;
        Ok((script, entry))
    }

    pub(super) fn replay_command(&self, token: &str) -> String {
        let mut words = vec!["patter".to_owned(), "run".to_owned()];
        words.extend(self.script.iter().map(|path| match path.to_string_lossy() {
            name if name.starts_with('-') && name != "-" => format!(".{MAIN_SEPARATOR}{name}"),
            name => name.into_owned(),
        }));
        let mut flag = |flag: &str, value: &str| words.extend([flag.to_owned(), value.to_owned()]);
        self.text.iter().for_each(|text| flag("-e", text));
        self.settings
            .values
            .iter()
            .for_each(|(name, value)| flag("--set", &format!("{name}={value}")));
        self.test.iter().for_each(|name| flag("--test", name));
        flag("--replay", token);
        let shell = shlex::Quoter::new().allow_nul(true);
        words.iter().map(|word| shell.quote(word).unwrap_or(word.into())).join(" ")
    }
}

pub(super) fn rejected(error: Diagnostic) -> Rejected {
    Rejected { verdict: Verdict::Error, sources: Sources::default(), diagnostics: vec![error] }
}

pub(super) fn unused_setting(name: &str, why: &str) -> Diagnostic {
    bad_option(format!("`--set` has nothing to set: {why} called `{name}`"))
        .help(format!("check the spelling, or declare it with `const {name} = …`"))
}

/// A slip such as `--html my.trick` must not cost anyone a routine.
pub(super) fn spare_scripts<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Diagnostic> {
    let is_script = |file: &Path| file.is_file() && has_script_ending(file);
    match outputs.into_iter().find(|path| path.canonicalize().is_ok_and(|file| is_script(&file))) {
        Some(path) => Err(bad_option(format!(
            "{} is a script, and writing there would destroy it",
            path.display()
        ))
        .help("name another file to write")),
        None => Ok(()),
    }
}

fn test_entry(script: &Script, name: &str) -> Result<EntryPoint, Diagnostic> {
    let tests = script.tests();
    let names = script.distinct_test_names();
    names.get_index_of(name).map(|index| tests[index].entry).ok_or_else(|| {
        let names = names.iter().map(String::as_str);
        let help = match closest(name, names.clone()) {
            Some(near) => format!("did you mean \"{near}\"?"),
            None if tests.is_empty() => "it has no `test` block, so leave `--test` out".to_owned(),
            None => format!("it has {}", listed(names.map(|name| format!("\"{name}\"")), "and")),
        };
        bad_option(format!("the script has no test called \"{name}\"")).help(help)
    })
}

fn offer_example(error: Diagnostic, path: &Path) -> Diagnostic {
    match manual::examples().find(|example| path == Path::new(example.name)) {
        Some(example) if !path.exists() && !path.with_extension("trick").exists() => {
            error.help(format!(
                "to copy the built-in routine, use `patter examples {0} > {0}.trick`",
                example.name
            ))
        }
        _ => error,
    }
}
