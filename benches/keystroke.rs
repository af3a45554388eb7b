//! From a keystroke in a script of 1,000 lines to the language server's answers, through its pipes.

#[path = "../tests/it/lsp/connection.rs"]
mod connection;

use std::fs;
use std::process::Command;

use criterion::Criterion;
use serde_json::json;
use walkdir::WalkDir;

use self::connection::Connection;

const LINES: usize = 1000;
const URI: &str = "untitled:keystroke";

/// Each case types its last letter again and again, on a line of its own above the rest.
const TYPED: [(&str, &str); 2] = [("whole", "take 5 to hand"), ("half-typed", "deal 3 piles fa")];

/// Whole routines of the repertoire, without their comments and empty lines.
fn script() -> String {
    let entries = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts")).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.expect("scripts/ is there").into_path());
    let mut lines = Vec::new();
    for path in paths.filter(|it| it.is_file() && !it.iter().any(|part| part == "library")) {
        let text = fs::read_to_string(path).expect("a script is text");
        let code = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.extend(code.map(str::to_owned));
        if lines.len() >= LINES {
            return lines.join("\n");
        }
    }
    panic!("the repertoire has fewer than {LINES} lines of code");
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut command = Command::new(env!("CARGO_BIN_EXE_patter"));
    command.arg("lsp");
    let mut client = Connection::to(command);
    client.request("initialize", json!({ "capabilities": {} })).expect("the server starts");
    let mut version = 0;
    for (name, typed) in TYPED {
        let text = format!("{typed}\n{}", script());
        let item = json!({ "uri": URI, "languageId": "patter", "version": version, "text": text });
        client.notify("textDocument/didOpen", json!({ "textDocument": item }));
        let [start, end] = [1, 0].map(|back| json!({ "line": 0, "character": typed.len() - back }));
        let edit =
            json!({ "range": { "start": start, "end": end }, "text": typed[typed.len() - 1..] });
        let cursor = json!({ "textDocument": { "uri": URI }, "position": end });
        criterion.bench_function(&format!("keystroke/{name}"), |bencher| {
            bencher.iter(|| {
                version += 1;
                let document = json!({ "uri": URI, "version": version });
                let change = json!({ "textDocument": document, "contentChanges": [edit] });
                client.notify("textDocument/didChange", change);
                for method in ["textDocument/completion", "textDocument/semanticTokens/full"] {
                    client.request(method, cursor.clone()).expect("the server answers");
                }
                client.told("textDocument/publishDiagnostics", |it| it["version"] == version)
            });
        });
    }
    criterion.final_summary();
}
