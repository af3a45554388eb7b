//! The entry points of the fuzzers in `.ci/fuzz`. Only `cargo fuzz` builds them.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::app::host::{self, Allowance};
use crate::base::budget::Budget;
use crate::base::encoding;
use crate::cards::Face;
use crate::diagnostic::{Diagnostic, Role, Source, Sources};
use crate::outcome::{Happening, Verdict};
use crate::perform::{Audience, Random};
use crate::prove;
use crate::render::{self, Style};
use crate::script::{self, EntryPoint, File, Files, Script};
use crate::stack_file::{self, Format};

const ALLOWANCE: Allowance = Allowance { time: Some(Duration::from_millis(50)), mebibytes: None };
const STYLE: Style = Style { colour: false, width: 80 };
const STACK_NAMES: [&str; 6] =
    ["stack", "stack.txt", "stack.csv", "stack.tsv", "stack.json", "stack.svf"];

/// Loads a script, performs it once and checks it. Whatever follows a form feed is the file that it
/// names.
pub fn script(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\x0c');
    let source =
        Source::new("script", Role::Script, &encoding::decode(parts.next().unwrap_or_default()));
    let files = OneFile(parts.next().unwrap_or_default());
    let work = || match host::within(ALLOWANCE, |budget| script::load(source, &[], &files, budget))
    {
        Ok(script) => perform_and_check(&script),
        Err(rejected) => tell(&rejected.diagnostics, &rejected.sources),
    };
    host::on_workers(Some(1), work).expect("a thread can be started");
}

fn perform_and_check(script: &Script) {
    let sources = script.sources();
    let run = |budget: &Budget| {
        prove::run(
            script,
            EntryPoint::MAIN.into(),
            &mut Random::seeded(1),
            &mut PrintableCheck(sources),
            budget,
        )
    };
    let performance = host::within(ALLOWANCE, run);
    let proof =
        host::within(ALLOWANCE, |budget| prove::check(script, prove::Options::default(), budget));
    for diagnostics in [script.warnings(), &performance.diagnostics, &proof.diagnostics] {
        tell(diagnostics, sources);
    }
    assert_printable(&render::afterword(&performance, sources, STYLE));
    assert_printable(&render::proof(&proof, sources, STYLE));
    render::json::proof(&proof, sources);
    assert!(
        proof.verdict != Verdict::Proved || !proof.diagnostics.iter().any(Diagnostic::is_error)
    );
}

/// Reads the bytes under every file ending. A stack that is found must read back from each form
/// that it is saved in.
pub fn stack_file(bytes: &[u8]) {
    let text = encoding::decode(bytes);
    let mut stacks: Vec<_> =
        STACK_NAMES.iter().filter_map(|name| read_stack(name, &text)).collect();
    stacks.dedup();
    for faces in stacks {
        for name in STACK_NAMES {
            if let Some(Ok(saved)) =
                Format::of(Path::new(name)).map(|format| stack_file::write(&faces, format))
            {
                assert_eq!(read_stack(name, &saved).as_ref(), Some(&faces), "saved as {name}");
            }
        }
    }
}

fn read_stack(name: &str, text: &str) -> Option<Vec<Face>> {
    let mut sources = Sources::default();
    let file = sources.add(Source::new(name, Role::Stack, text));
    let stack = stack_file::read_named(&sources[file], file, None, &Budget::default())
        .map_err(|error| tell(&[error], &sources))
        .ok()?;
    tell(&stack.warnings, &sources);
    Some(stack.faces)
}

fn tell(diagnostics: &[Diagnostic], sources: &Sources) {
    assert_printable(&render::diagnostics(diagnostics, sources, STYLE));
}

fn assert_printable(text: &str) {
    assert!(
        !text.contains(|sign: char| sign.is_control() && !matches!(sign, '\n' | '\t')),
        "{text:?}"
    );
}

/// The same bytes under any name.
struct OneFile<'a>(&'a [u8]);

impl Files for OneFile<'_> {
    fn read(&self, _: &str, path: &str) -> io::Result<File> {
        Ok(File { name: path.to_owned(), identity: path.into(), bytes: self.0.to_vec() })
    }
}

struct PrintableCheck<'a>(&'a Sources);

impl Audience for PrintableCheck<'_> {
    fn wants_steps(&self) -> bool {
        false
    }

    fn notice(&mut self, happening: Happening) {
        assert_printable(&render::happening(&happening, self.0, &[], STYLE));
    }
}
