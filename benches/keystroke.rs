//! From a keystroke in a script of 1,000 lines to the language server's answers, through its pipes.

#[path = "../tests/it/lsp/connection.rs"]
mod connection;

use std::process::Command;

use criterion::Criterion;
use serde_json::json;

use self::connection::Connection;

const LINES: usize = 1000;
const URI: &str = "untitled:keystroke";

/// Each case types its last letter again and again, on a line of its own above the rest, and waits
/// for one request's answer and for the diagnostics.
const CASES: [(&str, &str, &str); 3] = [
    ("whole", "take 5 to hand", "textDocument/completion"),
    ("half-typed", "deal 3 piles fa", "textDocument/completion"),
    ("all-colours", "take 5 to hand", "textDocument/semanticTokens/full"),
];

/// Ten lines with no mistake, so that every pass runs. Each copy gets its number for `#`.
const PARAGRAPH: &str = r#"function points_#(c) = if value(c) > 10 then 10 else value(c)
move gather_#(secret, place = 2) {
  deal 3 piles face up
  pickup pile_of(secret) at place
}
let chosen_# = deck[-1]
repeat 3 { gather_#(chosen_#) }
if points_#(deck[1]) < 5 { cut 7 } else { put deck[1..2] under deck }
say "Your card is the {name(chosen_#)}."
assert count(color(c) == red for c in deck) == 26
"#;

fn script() -> String {
    let copies = 0..LINES / PARAGRAPH.lines().count();
    copies.map(|copy| PARAGRAPH.replace('#', &copy.to_string())).collect()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut command = Command::new(env!("CARGO_BIN_EXE_patter"));
    command.arg("lsp");
    let mut client = Connection::to(command);
    let able = json!({ "textDocument": { "publishDiagnostics": { "versionSupport": true } } });
    client.request("initialize", json!({ "capabilities": able })).expect("the server starts");
    let mut version = 0;
    for (name, typed, method) in CASES {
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
                client.request(method, cursor.clone()).expect("the server answers");
                client.told("textDocument/publishDiagnostics", |it| it["version"] == version)
            });
        });
    }
    criterion.final_summary();
}
