//! Replay tokens: the answers of one performance, as a word that can be pasted.

use std::collections::VecDeque;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::{Participant, Prompt, Spectator};
use crate::base::varint::{Reader, Writer};
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::Answer;

/// Keeps a token from being empty, or from looking like a flag.
const PREFIX: char = 'r';
/// Stands in its place if the performance ended at a `say` or `show` that failed.
const PATTER_PREFIX: char = 'p';

pub(super) fn token(answers: &[Answer], ends_in_patter: bool) -> String {
    let mut bytes = Vec::new();
    let mut out = Writer(&mut bytes);
    for answer in answers {
        match answer {
            Answer::Way(way) => out.number(way << 1),
            Answer::Order(order) => {
                out.size(order.len() << 1 | 1);
                order.iter().for_each(|&from| out.number(from));
            }
        }
    }
    let prefix = if ends_in_patter { PATTER_PREFIX } else { PREFIX };
    format!("{prefix}{}", URL_SAFE_NO_PAD.encode(bytes))
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Replay {
    answers: VecDeque<Answer>,
    ends_in_patter: bool,
}

impl Replay {
    pub(crate) fn from_token(token: &str) -> Result<Self, Diagnostic> {
        let bytes = token
            .trim()
            .strip_prefix([PREFIX, PATTER_PREFIX])
            .and_then(|text| URL_SAFE_NO_PAD.decode(text).ok());
        let ends_in_patter = token.trim().starts_with(PATTER_PREFIX);
        bytes
            .and_then(|bytes| answers(&bytes))
            .map(|answers| Self { answers, ends_in_patter })
            .ok_or_else(|| {
                Diagnostic::error(Code::BadOption, "this is no replay token")
                    .help("copy the whole token that `patter check` printed")
            })
    }

    /// Leaves the choices after the token's last to another spectator.
    pub(crate) fn then<S: Spectator>(self, next: S) -> Continued<S> {
        Continued { replay: self, next }
    }
}

fn answers(bytes: &[u8]) -> Option<VecDeque<Answer>> {
    let mut numbers = Reader::numbers(bytes)?.into_iter();
    let mut answers = VecDeque::new();
    while let Some(number) = numbers.next() {
        answers.push_back(match number & 1 {
            0 => Answer::Way(number >> 1),
            _ => Answer::Order(
                (0..number >> 1)
                    .map(|_| u32::try_from(numbers.next()?).ok())
                    .collect::<Option<_>>()?,
            ),
        });
    }
    Some(answers)
}

pub(crate) struct Continued<S> {
    replay: Replay,
    next: S,
}

impl<S: Spectator> Spectator for Continued<S> {
    fn answer(&mut self, prompt: &Prompt) -> Result<Answer, Diagnostic> {
        match self.replay.answers.pop_front() {
            None => self.next.answer(prompt),
            Some(answer) if prompt.fork.allows(&answer) => Ok(answer),
            Some(_) => {
                Err(Diagnostic::error(Code::BadOption, "the replay token doesn't fit this script")
                    .label(prompt.span, "it has no way for this choice")
                    .help(
                        "a token is good for the script, the `--set` values and the version that \
                 made it; `check` again for a new one",
                    ))
            }
        }
    }

    fn skips_failing_patter(&self) -> bool {
        !self.replay.ends_in_patter
    }

    fn participant(&mut self) -> Option<&mut dyn Participant> {
        self.next.participant()
    }

    fn has_answer_for(&self, _: &Prompt) -> bool {
        !self.replay.answers.is_empty()
    }
}
