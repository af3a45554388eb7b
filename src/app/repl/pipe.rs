//! Standard input that is no terminal.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::base::encoding;
use crate::base::limits::FILE_BYTES;

/// The writer may be a program that waits for an answer before it writes more.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Pipe(Receiver<String>);

impl Pipe {
    pub(super) fn open() -> Self {
        const LINES_AHEAD: usize = 256;
        let (sender, receiver) = mpsc::sync_channel(LINES_AHEAD);
        thread::spawn(move || std::iter::from_fn(read_line).try_for_each(|line| sender.send(line)));
        Self(receiver)
    }

    pub(super) fn line(&self) -> Option<String> {
        self.0.recv().ok()
    }

    pub(super) fn line_if_ready(&self) -> Option<String> {
        self.0.recv_timeout(PATIENCE).ok()
    }
}

fn read_line() -> Option<String> {
    let mut bytes = Vec::new();
    let mut input = io::stdin().lock().take(FILE_BYTES as u64 + 1);
    let length = input.read_until(b'\n', &mut bytes).ok()?;
    // UTF-16 can't be cut at a byte, and it comes from a file, not from a program that waits for
    // answers.
    if encoding::is_utf16(&bytes) {
        input.read_to_end(&mut bytes).ok()?;
    }
    (length > 0).then(|| encoding::decode(&bytes))
}
