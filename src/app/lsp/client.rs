//! The other end: what it can do, and messages to and from it.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use lsp_types::{LogMessageNotification, LogMessageParams, MarkupContent, MarkupKind, MessageType};
use serde::Serialize;
use serde_json::{Value, json};

use super::paths::path_of;
use crate::app::host::Stream;
use crate::assist::Paragraph;

const CHECK_TIME: Duration = Duration::from_secs(3);

/// What the client said of itself at the start.
pub(super) struct Client {
    pub(super) folders: Vec<PathBuf>,
    /// Those for text documents.
    capabilities: Value,
    /// It can be told to ask for the inlay hints again.
    pub(super) refreshes_hints: bool,
    /// For the script's body, and for each test. Zero turns the checks off.
    pub(super) check_time: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Markup {
    Markdown,
    Plain,
}

/// Why a request has no answer.
pub(super) struct Refusal(pub(super) ErrorCode, pub(super) String);

pub(super) type Reply<T> = Result<T, Refusal>;

impl Client {
    pub(super) fn new(initialize: &Value) -> Self {
        let at = |pointer| initialize.pointer(pointer).unwrap_or(&Value::Null);
        let folders = at("/workspaceFolders").as_array().into_iter().flatten();
        let folders = folders.map(|folder| &folder["uri"]).chain([at("/rootUri")]);
        let seconds = at("/initializationOptions/checkSeconds").as_f64();
        Self {
            folders: folders.filter_map(|uri| path_of(&uri.as_str()?.into())).unique().collect(),
            capabilities: at("/capabilities/textDocument").clone(),
            refreshes_hints: at("/capabilities/workspace/inlayHint/refreshSupport") == true,
            check_time: seconds
                .and_then(|it| Duration::try_from_secs_f64(it).ok())
                .unwrap_or(CHECK_TIME),
        }
    }

    fn capability(&self, pointer: &str) -> &Value {
        self.capabilities.pointer(pointer).unwrap_or(&Value::Null)
    }

    /// What a client doesn't mention, it can't do.
    pub(super) fn supports(&self, pointer: &str) -> bool {
        !matches!(self.capability(pointer), Value::Null | Value::Bool(false))
    }

    /// Whether a list has this entry, if the client gave the list.
    pub(super) fn lists(&self, pointer: &str, entry: impl Serialize) -> Option<bool> {
        Some(self.capability(pointer).as_array()?.contains(&json!(entry)))
    }

    /// The first of a list of formats.
    pub(super) fn markup(&self, pointer: &str) -> Markup {
        if self.capability(pointer)[0] == "markdown" { Markup::Markdown } else { Markup::Plain }
    }

    pub(super) fn hover_markup(&self) -> Markup {
        self.markup("/hover/contentFormat")
    }
}

impl Markup {
    pub(super) fn of(self, paragraphs: &[Paragraph]) -> MarkupContent {
        let mut texts = paragraphs.iter().map(|paragraph| match (self, paragraph) {
            (Self::Markdown, Paragraph::Prose(text)) => text.clone(),
            (Self::Markdown, Paragraph::Code(text)) => fenced("patter", text),
            (Self::Markdown, Paragraph::Verbatim(text)) => fenced("text", text),
            (
                Self::Plain,
                Paragraph::Prose(text) | Paragraph::Code(text) | Paragraph::Verbatim(text),
            ) => text.trim_end().to_owned(),
        });
        let kind = if self == Self::Plain { MarkupKind::PlainText } else { MarkupKind::Markdown };
        MarkupContent { kind, value: texts.join("\n\n") }
    }
}

/// The fence is longer than any in the text, which so stays text.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|sign| sign != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// The client's messages, until it goes away. One that can't be read is passed over.
pub(super) fn messages() -> impl Iterator<Item = Message> {
    let mut input = io::stdin().lock();
    std::iter::from_fn(move || next_content(&mut input)).filter_map(|content| {
        let json = without_lone_surrogates(&String::from_utf8_lossy(&content));
        serde_json::from_str(&json).inspect_err(|error| log(&error.to_string())).ok()
    })
}

/// `Message::read` would drop an edit that is not quite Unicode, and the texts would drift apart.
fn next_content(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    for line in input.by_ref().split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).trim().to_lowercase();
        if let Some((_, digits)) = line.split_once("content-length:") {
            length = digits.trim().parse().ok();
        } else if line.is_empty() && length.is_some() {
            break;
        }
    }
    let mut content = Vec::new();
    input.take(length?).read_to_end(&mut content).ok().map(|_| content)
}

/// Editors count in UTF-16, and may hold half of a pair. U+FFFD is one unit too, so it moves
/// no column.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(start) = rest.find('\\') {
        mended += &rest[..start];
        rest = &rest[start..];
        let (length, stand_in) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
            (Some(0xd800..0xe000), _) => (6, Some("\u{fffd}")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        mended += stand_in.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    mended + rest
}

/// Any thread may send, since each message is printed whole.
pub(super) fn send(message: impl Into<Message>) {
    let mut bytes = Vec::new();
    message.into().write(&mut bytes).expect("a message can be written to memory");
    Stream::Out.print_bytes(&bytes);
}

pub(super) fn notify<N: lsp_types::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.to_string(), params));
}

pub(super) fn reply(id: RequestId, reply: Reply<impl Serialize>) {
    send(match reply {
        Ok(result) => Response::new_ok(id, result),
        Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
    });
}

pub(super) fn log(trouble: &str) {
    let message = format!("A message was passed over: {trouble:.300}");
    notify::<LogMessageNotification>(LogMessageParams { kind: MessageType::Warning, message });
}

impl Refusal {
    /// Editors show the words to the user.
    pub(super) fn because(words: impl Into<String>) -> Self {
        Self(ErrorCode::RequestFailed, words.into())
    }

    pub(super) fn cancelled() -> Self {
        Self(ErrorCode::RequestCanceled, "the request was cancelled".to_owned())
    }
}
