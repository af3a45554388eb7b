//! An editor with some open scripts, in a folder of its own.

use std::collections::HashMap;
use std::fs;

use lsp_server::ResponseError;
use serde_json::{Value, json};

use super::connection::Connection;
use crate::support::Folder;

pub(super) struct Editor {
    pub(super) connection: Connection,
    pub(super) folder: Folder,
    pub(super) capabilities: Value,
    texts: HashMap<String, String>,
    version: i32,
}

impl Editor {
    pub(super) fn new() -> Self {
        Self::within(Folder::new(), Self::modern())
    }

    pub(super) fn modern() -> Value {
        let parameters = json!({ "parameterInformation": { "labelOffsetSupport": true } });
        json!({ "textDocument": {
            "codeAction": { "codeActionLiteralSupport": {} },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "hover": { "contentFormat": ["markdown"] },
            "publishDiagnostics": { "relatedInformation": true },
            "signatureHelp": { "signatureInformation": parameters },
        } })
    }

    /// No check runs out of time, however slow the machine.
    pub(super) fn within(folder: Folder, capabilities: Value) -> Self {
        let connection = Connection::to(folder.command(&["lsp"]));
        let mut editor = Self {
            connection,
            folder,
            capabilities: Value::Null,
            texts: HashMap::new(),
            version: 0,
        };
        let options = json!({ "checkSeconds": 100_000 });
        let params = json!({
            "rootUri": editor.uri(""),
            "capabilities": capabilities,
            "initializationOptions": options,
        });
        let mut answer = editor.connection.request("initialize", params).unwrap();
        editor.capabilities = answer["capabilities"].take();
        editor.connection.notify("initialized", json!({}));
        editor
    }

    pub(super) fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).to_str().unwrap().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/').replace(':', "%3A"))
    }

    pub(super) fn open(&mut self, name: &str, text: &str) {
        self.version += 1;
        self.texts.insert(name.to_owned(), text.to_owned());
        let item = json!({
            "uri": self.uri(name), "languageId": "patter", "version": self.version, "text": text,
        });
        self.connection.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub(super) fn close(&mut self, name: &str) {
        self.texts.remove(name);
        let params = json!({ "textDocument": { "uri": self.uri(name) } });
        self.connection.notify("textDocument/didClose", params);
    }

    /// Types `new` over the first `old`.
    pub(super) fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.texts.get_mut(name).unwrap();
        let start = text.find(old).unwrap();
        let range =
            json!({ "start": position(text, start), "end": position(text, start + old.len()) });
        text.replace_range(start..start + old.len(), new);
        self.version += 1;
        let params = json!({
            "textDocument": { "uri": self.uri(name), "version": self.version },
            "contentChanges": [{ "range": range, "text": new }],
        });
        self.connection.notify("textDocument/didChange", params);
    }

    /// Waits until the script has diagnostics with just these codes, and gives them.
    pub(super) fn diagnostics(&mut self, name: &str, codes: &[&str]) -> Vec<Value> {
        let uri = self.uri(name);
        let all = |params: &Value| params["diagnostics"].as_array().unwrap().clone();
        all(&self.connection.told("textDocument/publishDiagnostics", |params| {
            params["uri"] == *uri && all(params).iter().map(|it| &it["code"]).eq(codes)
        }))
    }

    /// The parameters of a request about the first place that reads like this. A `|` in it marks
    /// the cursor.
    pub(super) fn at(&self, name: &str, marked: &str) -> Value {
        let text = &self.texts[name];
        let byte = text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap_or(0);
        let position = position(text, byte);
        json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": { "line": 1_000_000, "character": 0 } },
            "context": {
                "diagnostics": [], "includeDeclaration": true,
                "triggerKind": 1, "isRetrigger": false,
            },
            "options": { "tabSize": 8, "insertSpaces": false },
        })
    }

    pub(super) fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.connection.request(&format!("textDocument/{method}"), self.at(name, marked)).unwrap()
    }

    pub(super) fn rename(
        &mut self,
        name: &str,
        marked: &str,
        new: &str,
    ) -> Result<Value, ResponseError> {
        let mut params = self.at(name, marked);
        params["newName"] = new.into();
        self.connection.request("textDocument/rename", params)
    }

    fn text(&self, name: &str) -> String {
        let saved = || fs::read_to_string(self.folder.path(name)).unwrap();
        self.texts.get(name).cloned().unwrap_or_else(saved)
    }

    pub(super) fn covered(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[byte(&text, &range["start"])..byte(&text, &range["end"])].to_owned()
    }

    /// The script as it would be after these edits.
    pub(super) fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.text(name);
        for edit in edits.as_array().unwrap().iter().rev() {
            let bytes = byte(&text, &edit["range"]["start"])..byte(&text, &edit["range"]["end"]);
            text.replace_range(bytes, edit["newText"].as_str().unwrap());
        }
        text
    }
}

fn position(text: &str, byte: usize) -> Value {
    let (before, line) = (&text[..byte], text[..byte].rsplit('\n').next().unwrap());
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

fn byte(text: &str, sought: &Value) -> usize {
    (0..=text.len()).find(|&at| text.is_char_boundary(at) && position(text, at) == *sought).unwrap()
}

/// One field of each object in a list.
pub(super) fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap()).collect()
}
