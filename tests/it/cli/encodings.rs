//! Files that are not Unicode, on each path that reads one.

use std::fs;

use crate::support::Folder;

/// UTF-8, but for one quotation mark from Windows-1252.
const STRAY: &[u8] = b"# \xe2\x99\xa0\r\n# Juan\x92s\r\n";
const WARNING: &str = "was read as windows-1252, since line 2 has a byte that is not UTF-8";

fn stray(text: &str) -> Vec<u8> {
    [STRAY, text.as_bytes()].concat()
}

#[test]
fn every_reader_says_what_a_file_was_read_as_and_where() {
    let folder = Folder::new()
        .with("my.trick", stray("const n = 1"))
        .with("broken.trick", stray("say A♠"))
        .with("my.txt", stray("4C"))
        .with("broken.txt", stray("4♣"));
    for (call, input, status) in [
        (&["run", "my.trick"][..], "", 0),
        (&["check", "my.trick"], "", 0),
        (&["test", "my.trick"], "", 0),
        (&["fmt", "my.trick"], "", 0),
        (&["repl", "my.trick"], "", 0),
        (&["repl"], ":load my.trick", 0),
        (&["repl"], "use \"my.trick\"\nsay n\nsay n", 0),
        (&["run", "-e", "use \"my.trick\""], "", 0),
        (&["run", "-e", "deck from \"my.txt\""], "", 0),
        (&["run", "broken.trick"], "", 2),
        (&["fmt", "broken.trick"], "", 2),
        (&["run", "-e", "use \"broken.trick\""], "", 2),
        (&["run", "-e", "deck from \"broken.txt\""], "", 2),
    ] {
        let output = folder.patter_with_input(call, input);
        assert_eq!(
            (output.status, output.stderr.matches(WARNING).count()),
            (status, 1),
            "{output:?}"
        );
        assert!(output.stderr.contains(":2:7]"), "{output:?}");
    }
    for call in [&["run", "-"][..], &["repl"]] {
        let input = fs::File::open(folder.path("my.trick")).unwrap();
        let output = folder.command(call).stdin(input).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(WARNING), "{output:?}");
    }
}

#[test]
fn a_bad_byte_after_a_byte_order_mark_is_told_too() {
    let folder = Folder::new().with("my.trick", [b"\xef\xbb\xbf", STRAY].concat());
    let warning = &folder.patter(&["check", "my.trick", "--json"]).json()["diagnostics"][0];
    assert_eq!((&warning["code"], &warning["column"]), (&"not-unicode".into(), &7.into()));
}

#[test]
fn formatting_cuts_no_letter_in_half() {
    let folder = Folder::new().with("my.trick", stray("cut  1  # voilà \r\n"));
    assert_eq!(folder.patter(&["fmt"]).status, 0);
    assert_eq!(fs::read(folder.path("my.trick")).unwrap(), stray("cut 1  # voilà\r\n"));

    let folder = Folder::new().with("my.trick", stray("let voilà = 1"));
    assert_eq!(folder.patter(&["fmt"]).status, 2);
    assert_eq!(fs::read(folder.path("my.trick")).unwrap(), stray("let voilà = 1"));

    let comment = "# a space that is text\u{a0}\u{3000}\n";
    assert_eq!(folder.patter_with_input(&["fmt", "-"], comment).stdout, comment);
}
