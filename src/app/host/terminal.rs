//! Standard output and standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::{env, process};

use anstream::{AutoStream, ColorChoice};

use super::{cause, progress};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::render::{self, Style};

/// What a shell reports of a program whose reader went away.
const ENDED_BY_CLOSED_PIPE: i32 = 141;
const ENDED_BY_ERROR: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    /// For results.
    Out,
    /// For diagnostics and remarks.
    Err,
}

impl Stream {
    pub(super) fn named(path: &Path) -> Option<Self> {
        match path.to_str()? {
            "/dev/stdout" | "/dev/fd/1" => Some(Self::Out),
            "/dev/stderr" | "/dev/fd/2" => Some(Self::Err),
            _ => None,
        }
    }

    pub(crate) fn is_terminal(self) -> bool {
        match self {
            Self::Out => io::stdout().is_terminal(),
            Self::Err => io::stderr().is_terminal(),
        }
    }

    /// As things are now: a window may change its width.
    pub(crate) fn style(self) -> Style {
        let (choice, size) = match self {
            Self::Out => {
                (AutoStream::choice(&io::stdout()), terminal_size::terminal_size_of(io::stdout()))
            }
            Self::Err => {
                (AutoStream::choice(&io::stderr()), terminal_size::terminal_size_of(io::stderr()))
            }
        };
        let width = size
            .map(|(width, _)| usize::from(width.0))
            .or_else(|| env::var("COLUMNS").ok()?.parse().ok());
        Style {
            colour: choice != ColorChoice::Never,
            width: width.unwrap_or(Style::PLAIN.width).clamp(20, 1000),
        }
    }

    pub(crate) fn print(self, text: &str) {
        self.print_bytes(text.as_bytes());
    }

    /// Ends the process if results can't be delivered: quietly where the reader has left, or else
    /// with an error.
    pub(crate) fn print_bytes(self, bytes: &[u8]) {
        let written = progress::aside(|| match self {
            Self::Out => deliver(AutoStream::always(io::stdout().lock()), bytes),
            Self::Err => deliver(AutoStream::always(io::stderr().lock()), bytes),
        });
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                process::exit(ENDED_BY_CLOSED_PIPE)
            }
            Err(error) if self == Self::Out => {
                let message = format!("the results can't be written: {}", cause(&error));
                let error = Diagnostic::error(Code::UnwritableFile, message)
                    .help("send them somewhere else");
                Self::Err.print(&render::diagnostic(
                    &error,
                    &Sources::default(),
                    Self::Err.style(),
                ));
                process::exit(ENDED_BY_ERROR);
            }
            _ => {}
        }
    }
}

fn deliver(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes)?;
    stream.flush()
}
