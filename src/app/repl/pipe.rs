//! Standard input that is no terminal.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::{self, Receiver, SendError, SyncSender};
use std::thread;
use std::time::Duration;

use crate::base::encoding::StreamDecoder;
use crate::base::limits::FILE_BYTES;

/// The writer may be a program that waits for an answer before it writes more.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Pipe(Receiver<String>);

impl Pipe {
    pub(super) fn open() -> Self {
        const LINES_AHEAD: usize = 256;
        let (sender, receiver) = mpsc::sync_channel(LINES_AHEAD);
        thread::spawn(move || send_lines(&sender));
        Self(receiver)
    }

    pub(super) fn line(&self) -> Option<String> {
        self.0.recv().ok()
    }

    pub(super) fn line_if_ready(&self) -> Option<String> {
        self.0.recv_timeout(PATIENCE).ok()
    }
}

fn send_lines(sender: &SyncSender<String>) -> Result<(), SendError<String>> {
    // With room for a whole script, a file that is redirected is decoded as if it had been named.
    let mut input = BufReader::with_capacity(FILE_BYTES, io::stdin());
    let (mut decoder, mut line) = (StreamDecoder::default(), String::new());
    loop {
        let piece = match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            piece => piece.unwrap_or_default(),
        };
        for part in decoder.decode(piece).split_inclusive('\n') {
            line += part;
            if line.ends_with('\n') || line.len() > FILE_BYTES {
                sender.send(std::mem::take(&mut line))?;
            }
        }
        match piece.len() {
            0 => return sender.send(line),
            length => input.consume(length),
        }
    }
}
