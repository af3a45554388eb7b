//! Standard input that is no terminal.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::{self, Receiver, SendError, SyncSender};
use std::thread;
use std::time::Duration;

use super::screen::Screen;
use crate::base::encoding::{Decoded, StreamDecoder};
use crate::base::limits::FILE_BYTES;
use crate::diagnostic::{Diagnostic, Sources};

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
    let (mut lines_sent, mut has_warned) = (0, false);
    loop {
        let piece = match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            piece => piece.unwrap_or_default(),
        };
        let Decoded { text, not_unicode } = decoder.decode(piece);
        if let Some(fact) = not_unicode.filter(|_| !has_warned) {
            let number = lines_sent + text[..fact.at].matches('\n').count() + 1;
            let warning = Diagnostic::not_unicode(fact, "<stdin>", number);
            Screen::default().complain([warning], &Sources::default());
            has_warned = true;
        }
        for part in text.split_inclusive('\n') {
            line += part;
            if line.ends_with('\n') || line.len() > FILE_BYTES {
                sender.send(std::mem::take(&mut line))?;
                lines_sent += 1;
            }
        }
        match piece.len() {
            0 => return sender.send(line),
            length => input.consume(length),
        }
    }
}
