//! The client's end of the protocol. The keystroke benchmark uses it too.

use std::collections::VecDeque;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::Value;

pub(crate) struct Connection {
    pub(crate) server: Child,
    output: BufReader<ChildStdout>,
    /// Read while something else was awaited.
    passed: VecDeque<Message>,
    requests: i32,
}

impl Connection {
    pub(crate) fn to(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self { server, output, passed: VecDeque::new(), requests: 0 }
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    /// Gives the request's number.
    pub(crate) fn begin(&mut self, method: &str, params: Value) -> i32 {
        self.requests += 1;
        self.send(Request::new(self.requests.into(), method.to_owned(), params).into());
        self.requests
    }

    pub(crate) fn response(&mut self, request: i32) -> Result<Value, ResponseError> {
        self.first(|message| match message {
            Message::Response(it) if it.id == request.into() => Some(it.response_result.clone()),
            _ => None,
        })
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let request = self.begin(method, params);
        self.response(request)
    }

    /// The parameters of the server's first such notification or request that is wanted.
    pub(crate) fn told(&mut self, sought: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.first(|message| match message {
            Message::Notification(Notification { method, params })
            | Message::Request(Request { method, params, .. }) => {
                (method == sought && is_wanted(params)).then(|| params.clone())
            }
            Message::Response(_) => None,
        })
    }

    fn first<T>(&mut self, pick: impl Fn(&Message) -> Option<T>) -> T {
        for index in 0.. {
            if index == self.passed.len() {
                let message = Message::read(&mut self.output).unwrap();
                self.passed.push_back(message.expect("the server has ended"));
            }
            if let Some(picked) = pick(&self.passed[index]) {
                self.passed.remove(index);
                return picked;
            }
        }
        unreachable!("the loop has no end")
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
