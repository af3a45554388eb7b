//! The life of the server, and input that must not end it.

use std::io::Write;

use serde_json::{Value, json};

use super::connection::Connection;
use super::editor::{Editor, each};
use crate::support::Folder;

const MINE: &str = "my.trick";
const QUESTIONS: [&str; 11] = [
    "codeAction",
    "completion",
    "definition",
    "documentHighlight",
    "documentSymbol",
    "formatting",
    "hover",
    "rangeFormatting",
    "references",
    "semanticTokens/full",
    "signatureHelp",
];

#[test]
fn requests_are_answered_between_initialize_and_shutdown() {
    let folder = Folder::new();
    let mut client = Connection::to(folder.command(&["lsp", "--stdio"]));
    let mut code = |method, params| client.request(method, params).err().map(|error| error.code);
    assert_eq!(code("textDocument/hover", json!({})), Some(-32002));
    assert_eq!(code("initialize", json!({ "capabilities": {} })), None);
    assert_eq!(code("textDocument/unheardOf", json!({})), Some(-32601));
    assert_eq!(code("textDocument/hover", json!({ "position": 3 })), Some(-32602));
    assert_eq!(code("shutdown", Value::Null), None);
    assert_eq!(code("textDocument/hover", json!({})), Some(-32600));
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
    assert_eq!(folder.patter(&["lsp"]).status, 1);
}

#[test]
fn a_message_that_makes_no_sense_is_passed_over() {
    let mut editor = Editor::new();
    let input = editor.connection.server.stdin.as_mut().unwrap();
    input.write_all(b"Content-Length: 5\r\n\r\n{\"id\"").unwrap();
    editor.connection.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    editor.connection.notify("$/unheardOf", Value::Null);
    editor.open(MINE, "const n = 1");
    assert_eq!(each(&editor.ask("documentSymbol", MINE, ""), "name"), ["n"]);
}

#[test]
fn a_script_is_served_at_each_letter_as_it_is_typed() {
    let mut editor = Editor::new();
    let text = "move m(p) { if top(p) == A♠ { say \"🃏 {p[1]}\" } }\nm(deck)";
    for (end, _) in text.char_indices() {
        editor.open(MINE, &text[..end]);
        for method in QUESTIONS {
            let params = editor.at(MINE, &format!("{}|", &text[..end]));
            let answer = editor.connection.request(&format!("textDocument/{method}"), params);
            assert!(answer.is_ok(), "{method} after {}: {answer:?}", &text[..end]);
        }
    }
}

#[test]
fn an_enormous_script_is_refused_and_the_next_is_served() {
    let mut editor = Editor::new();
    for text in ["(".repeat(10_000), "if true {\n".repeat(300), " ".repeat(17 << 20)] {
        editor.open(MINE, &text);
        editor.diagnostics(MINE, &["too-large"]);
        assert_eq!(editor.ask("inlayHint", MINE, ""), json!([]));
    }
    editor.open(MINE, "assert true");
    assert_eq!(each(&editor.ask("inlayHint", MINE, ""), "label"), ["✓ proved"]);
}
