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

/// Sends an edit of the first line, whose text is written as JSON has it.
fn edit_first_line(editor: &mut Editor, [start, end]: [u32; 2], escaped: &str) {
    let [start, end] = [start, end].map(|at| json!({ "line": 0, "character": at }));
    let params = json!({
        "textDocument": { "uri": editor.uri(MINE), "version": 9 },
        "contentChanges": [{ "range": { "start": start, "end": end }, "text": "TEXT" }],
    });
    let message = json!({ "method": "textDocument/didChange", "params": params });
    let message = message.to_string().replace("TEXT", escaped);
    let input = editor.connection.server.stdin.as_mut().unwrap();
    write!(input, "Content-Length: {}\r\n\r\n{message}", message.len()).unwrap();
}

#[test]
fn half_a_surrogate_pair_moves_no_edit_and_is_not_written_over() {
    let mut editor = Editor::new();
    let edits = |editor: &mut Editor| {
        let edits = editor.ask("formatting", MINE, "");
        let each = edits.as_array().unwrap().iter();
        each.map(|it| json!([it["range"]["start"], it["newText"]])).collect::<Value>()
    };
    editor.open(MINE, "cut  1\n");
    edit_first_line(&mut editor, [0, 0], r"# \ud83c\udccf \\ud83c \ud83c\n");
    assert_eq!(edits(&mut editor), json!([[{ "line": 1, "character": 0 }, "cut 1\n"]]));

    editor.open(MINE, "say \"🃏\";cut 1\n");
    edit_first_line(&mut editor, [6, 7], r"\udca1");
    assert_eq!(edits(&mut editor), json!([[{ "line": 0, "character": 7 }, "\"; cut 1\n"]]));
}

#[test]
fn a_script_is_not_edited_once_a_change_to_it_could_not_be_read() {
    let mut editor = Editor::new();
    editor.open(MINE, "cut  1");
    let change = json!({ "textDocument": { "uri": editor.uri(MINE) }, "contentChanges": 1 });
    editor.connection.notify("textDocument/didChange", change);
    assert!(editor.connection.request("textDocument/formatting", editor.at(MINE, "")).is_err());
}

#[test]
fn a_client_gets_only_what_it_says_that_it_supports() {
    let tokens = json!({ "tokenTypes": ["number"], "tokenModifiers": [] });
    let folder = Folder::new().with("moves.trick", "move m { cut totl }");
    let mut editor =
        Editor::within(folder, json!({ "textDocument": { "semanticTokens": tokens } }));
    assert_eq!(editor.capabilities["renameProvider"], true);
    assert_eq!(editor.capabilities["codeActionProvider"], false);
    editor.open(MINE, "use \"moves.trick\"\nconst total = 1\nduck(totl)");
    let mistakes = json!(editor.diagnostics(MINE, &["unknown-name"])).to_string();
    assert!(!mistakes.contains("relatedInformation"), "{mistakes}");
    assert_eq!(editor.ask("codeAction", MINE, "totl"), json!([]));
    assert_eq!(editor.ask("hover", MINE, "duck")["contents"]["kind"], "plaintext");
    assert_eq!(editor.ask("documentSymbol", MINE, "")[0]["location"]["uri"], *editor.uri(MINE));
    let signature = &editor.ask("signatureHelp", MINE, "duck(|")["signatures"][0];
    assert!(signature["parameters"][0]["label"] == "n" && signature["documentation"].is_string());
    let items = editor.ask("completion", MINE, "duck(|");
    assert!(items.as_array().unwrap().iter().all(|item| item["kind"].as_u64() <= Some(18)));
    assert_eq!(editor.ask("semanticTokens/full", MINE, "")["data"], json!([1, 14, 1, 2, 0]));
}
