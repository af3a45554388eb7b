//! A builder that runs the real binary in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_patter");

pub(crate) fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A file as version 0.1.0 stored it.
pub(crate) fn stored(name: &str) -> Vec<u8> {
    fs::read(project().join("tests/stored/0.1.0").join(name)).unwrap()
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn patter(&self, arguments: &[&str]) -> Output {
        self.patter_with_input(arguments, "")
    }

    /// The call, unaffected by the settings of whoever runs the tests. Libraries read more of them
    /// than Patter does (`CI` turns colour on), so all are dropped but the one that Windows needs.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.0.path());
        command.env_clear().envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        command.env("PATTER_HISTORY", self.path("history"));
        command
    }

    pub(crate) fn patter_with_input(&self, arguments: &[&str], input: &str) -> Output {
        let output = assert_cmd::Command::from_std(self.command(arguments))
            .write_stdin(input)
            .output()
            .unwrap();
        Output {
            status: output.status.code().expect("patter was killed"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub(crate) fn patter(arguments: &[&str]) -> Output {
    Folder::new().patter(arguments)
}
