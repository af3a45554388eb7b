//! The `scripts` folder as it was when the binary was built.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
const LIBRARY_FOLDER: &str = "library";

/// A routine of the repertoire.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Example {
    /// The file's name without its ending, which no other example shares.
    pub(crate) name: &'static str,
    pub(crate) folder: &'static str,
    /// The comment on its first line.
    pub(crate) summary: &'static str,
    pub(crate) text: &'static str,
}

/// The name and the text of each file of the library.
pub(crate) fn library_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = SCRIPTS.get_dir(LIBRARY_FOLDER).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().to_str()?, script_text(file)?)))
}

/// Every routine, folder by folder.
pub(crate) fn examples() -> impl Iterator<Item = Example> {
    SCRIPTS
        .dirs()
        .filter(|folder| folder.path() != Path::new(LIBRARY_FOLDER))
        .flat_map(Dir::files)
        .filter_map(example)
}

fn example(file: &'static File) -> Option<Example> {
    let text = script_text(file)?;
    Some(Example {
        name: file.path().file_stem()?.to_str()?,
        folder: file.path().parent()?.to_str()?,
        summary: text.lines().next()?.trim_start_matches('#').trim(),
        text,
    })
}

fn script_text(file: &'static File) -> Option<&'static str> {
    file.contents_utf8().filter(|_| file.path().extension().is_some_and(|ending| ending == "trick"))
}
