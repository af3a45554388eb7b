//! The main loop.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use lsp_types::{self as lsp, LspNotificationMethod as Notice, LspRequestMethod as Method};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::background::Job;
use super::client::{self, Client, Refusal, Reply};
use super::document::Check;
use super::features::capabilities;
use super::workspace::Workspace;
use crate::app::host::Stream;
use crate::assist::Verdicts;
use crate::diagnostic::Sources;

/// How often a long check's verdicts are passed on, and the disk is looked at.
const TICK: Duration = Duration::from_millis(500);

enum Event {
    Message(Message),
    InputEnded,
    /// From the check with this number.
    Judged(u64, Verdicts, Sources),
    Checked(u64),
}

struct Server {
    workspace: Workspace,
    events: Sender<Event>,
    stage: Stage,
    /// Numbers the checks, and the requests to the client.
    count: u64,
    /// Requests for verdicts that are not in yet.
    waiting: Vec<(RequestId, lsp::InlayHintParams)>,
    hovers: FxHashMap<RequestId, Job>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

/// Serves one client. Tells whether that took its leave as the protocol asks.
pub(crate) fn serve() -> bool {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        Stream::Err.print("This is for an editor to start. Ctrl-D leaves.\n");
    }
    let (events, inbox) = mpsc::channel();
    let input = events.clone();
    thread::spawn(move || {
        let mut events = client::messages().map(Event::Message).chain([Event::InputEnded]);
        events.try_for_each(|event| input.send(event).ok())
    });
    let mut server = Server::new(events);
    let mut next_tick = Instant::now() + TICK;
    loop {
        let first = inbox.recv_timeout(next_tick.saturating_duration_since(Instant::now())).ok();
        if first.into_iter().chain(inbox.try_iter()).try_for_each(|it| server.handle(it)).is_break()
        {
            server.settle();
            return server.stage == Stage::ShutDown;
        }
        if Instant::now() >= next_tick {
            server.tick();
            next_tick = Instant::now() + TICK;
        }
        server.catch_up();
    }
}

impl Server {
    fn new(events: Sender<Event>) -> Self {
        Self {
            workspace: Workspace::new(Client::new(&Value::Null)),
            events,
            stage: Stage::Starting,
            count: 0,
            waiting: Vec::new(),
            hovers: FxHashMap::default(),
        }
    }

    fn handle(&mut self, event: Event) -> ControlFlow<()> {
        match event {
            Event::Message(Message::Request(request)) => {
                let id = request.id.clone();
                self.request(request)
                    .unwrap_or_else(|refusal| client::reply(id, Err::<(), _>(refusal)));
            }
            Event::Message(Message::Notification(it)) if it.method == "exit" => return Break(()),
            Event::Message(Message::Notification(it)) if self.stage == Stage::Serving => {
                self.notification(it).unwrap_or_else(|Refusal(_, why)| client::log(&why));
            }
            Event::Message(_) => {}
            Event::InputEnded => return Break(()),
            Event::Judged(number, verdicts, sources) => {
                if let Some(check) = self.check(number) {
                    check.verdicts.merge(verdicts);
                    (check.sources, check.has_news) = (sources, true);
                }
            }
            Event::Checked(number) => {
                if let Some(check) = self.check(number) {
                    check.job = None;
                    self.tell_news();
                }
            }
        }
        Continue(())
    }

    fn request(&mut self, Request { id, method, params }: Request) -> Reply<()> {
        let invalid = |why: &str| Err(Refusal(ErrorCode::InvalidRequest, why.to_owned()));
        match (self.stage, Method::from(&*method)) {
            (Stage::Starting, Method::Initialize) => {
                (self.workspace.client, self.stage) = (Client::new(&params), Stage::Serving);
                let server = json!({ "name": "patter", "version": env!("CARGO_PKG_VERSION") });
                let capabilities = capabilities(&self.workspace.client);
                client::reply(
                    id,
                    Ok(json!({ "capabilities": capabilities, "serverInfo": server })),
                );
                Ok(())
            }
            (Stage::Starting, _) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned()))
            }
            (Stage::ShutDown, _) => invalid("the server has been shut down"),
            (Stage::Serving, Method::Initialize) => invalid("the server is initialized already"),
            (Stage::Serving, Method::Shutdown) => {
                self.settle();
                self.stage = Stage::ShutDown;
                client::reply(id, Ok(()));
                Ok(())
            }
            (Stage::Serving, method) => self.question(id, method, params),
        }
    }

    fn question(&mut self, id: RequestId, method: Method, params: Value) -> Reply<()> {
        self.workspace.look_at_the_disk();
        let answer = match method {
            Method::TextDocumentCodeAction => self.ask(Workspace::quick_fixes, params),
            Method::TextDocumentCompletion => self.ask(Workspace::completion, params),
            Method::TextDocumentDefinition => self.ask(Workspace::definition, params),
            Method::TextDocumentDocumentHighlight => self.ask(Workspace::occurrences, params),
            Method::TextDocumentDocumentSymbol => self.ask(Workspace::outline, params),
            Method::TextDocumentFormatting => self.ask(Workspace::formatting, params),
            Method::TextDocumentPrepareRename => self.ask(Workspace::prepare_rename, params),
            Method::TextDocumentRangeFormatting => self.ask(Workspace::range_formatting, params),
            Method::TextDocumentReferences => self.ask(Workspace::references, params),
            Method::TextDocumentRename => self.ask(Workspace::rename, params),
            Method::TextDocumentSemanticTokensFull => self.ask(Workspace::semantic_tokens, params),
            Method::TextDocumentSignatureHelp => self.ask(Workspace::signature, params),
            Method::TextDocumentHover => {
                let job = self.workspace.hover(id.clone(), parsed(params)?)?;
                self.hovers.extend(job.map(|job| (id, job)));
                return Ok(());
            }
            Method::TextDocumentInlayHint => {
                self.waiting.push((id, parsed(params)?));
                self.answer_waiting(false);
                return Ok(());
            }
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        };
        client::reply(id, answer);
        Ok(())
    }

    fn ask<P: DeserializeOwned, T: Serialize>(
        &self,
        feature: fn(&Workspace, P) -> Reply<T>,
        params: Value,
    ) -> Reply<Value> {
        feature(&self.workspace, parsed(params)?).map(|answer| json!(answer))
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> Reply<()> {
        match Notice::from(&*method) {
            Notice::TextDocumentDidOpen => {
                self.workspace
                    .open(parsed::<lsp::DidOpenTextDocumentParams>(params)?.text_document);
            }
            Notice::TextDocumentDidChange => {
                let uri: lsp::Uri = parsed(params["textDocument"]["uri"].clone())?;
                // With an edit missing, any edit of ours could land in the wrong place.
                let edits = parsed(params).inspect_err(|_| self.workspace.close(&uri))?;
                self.workspace.edit(edits);
            }
            Notice::TextDocumentDidClose => {
                let uri = parsed::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.workspace.close(&uri);
                let cleared =
                    lsp::PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() };
                client::notify::<lsp::PublishDiagnosticsNotification>(cleared);
            }
            Notice::CancelRequest => {
                let id: RequestId = parsed(params["id"].clone())?;
                self.hovers.remove(&id);
                for (id, _) in self.waiting.extract_if(.., |(waiting, _)| *waiting == id) {
                    client::reply(id, Err::<(), _>(Refusal::cancelled()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Shows the mistakes of each document that has changed, and begins to check it.
    fn catch_up(&mut self) {
        for index in 0..self.workspace.documents.len() {
            let document = &self.workspace.documents[index];
            if document.check.is_some() {
                continue;
            }
            self.workspace.publish(document);
            self.count += 1;
            let (number, events) = (self.count, self.events.clone());
            let (analysed, time) =
                (self.workspace.analysed(document), self.workspace.client.check_time);
            let is_wanted = analysed.analysis.is_sound() && !time.is_zero();
            let job = is_wanted.then(|| {
                Job::spawn(document.text.clone(), analysed.files.clone(), move |task| {
                    task.check(time, |found, sources| {
                        _ = events.send(Event::Judged(number, found, sources.clone()))
                    });
                    let _ = events.send(Event::Checked(number));
                })
            });
            let (verdicts, sources) = Default::default();
            self.workspace.documents[index].check =
                Some(Check { number, job: job.flatten(), verdicts, sources, has_news: true });
        }
        self.answer_waiting(false);
    }

    fn check(&mut self, number: u64) -> Option<&mut Check> {
        let mut checks = self.workspace.documents.values_mut().filter_map(|it| it.check.as_mut());
        checks.find(|check| check.number == number)
    }

    fn tick(&mut self) {
        self.hovers.retain(|_, job| !job.is_finished());
        self.workspace.look_at_the_disk();
        self.answer_waiting(self.workspace.client.refreshes_hints);
        self.tell_news();
    }

    fn tell_news(&mut self) {
        let mut has_any = false;
        for index in 0..self.workspace.documents.len() {
            let Some(check) = &mut self.workspace.documents[index].check else { continue };
            let (has_news, has_failed) =
                (std::mem::take(&mut check.has_news), !check.verdicts.diagnostics.is_empty());
            has_any |= has_news;
            if has_news && has_failed {
                self.workspace.publish(&self.workspace.documents[index]);
            }
        }
        if has_any && self.workspace.client.refreshes_hints {
            self.count += 1;
            let id = format!("refresh {}", self.count).into();
            client::send(Request::new(id, Method::WorkspaceInlayHintRefresh.to_string(), ()));
        }
    }

    /// A client that can't be told to ask again is kept waiting until the check is over. The others
    /// wait only until the next tick, which spares them a flicker where the check is quick.
    fn answer_waiting(&mut self, is_due: bool) {
        let workspace = &self.workspace;
        let is_ready = |(_, params): &mut (_, lsp::InlayHintParams)| {
            is_due
                || !workspace
                    .document(&params.text_document.uri)
                    .is_ok_and(|it| it.is_being_checked())
        };
        for (id, params) in self.waiting.extract_if(.., is_ready) {
            client::reply(id, workspace.inlay_hints(&params));
        }
    }

    /// Leaves nothing unanswered, and no work running.
    fn settle(&mut self) {
        self.catch_up();
        self.answer_waiting(true);
        self.workspace.documents.clear();
        self.hovers.drain().for_each(|(_, job)| job.finish());
    }
}

fn parsed<T: DeserializeOwned>(params: Value) -> Reply<T> {
    serde_json::from_value(params).map_err(|it| Refusal(ErrorCode::InvalidParams, it.to_string()))
}
