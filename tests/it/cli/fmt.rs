use std::fs;

use crate::support::Folder;

const UNTIDY: &str = "# Voilà, très bien\nDEAL  3 piles;pickup\n";
const TIDY: &str = "# Voilà, très bien\ndeal 3 piles; pickup\n";

#[test]
fn the_scripts_under_a_folder_are_formatted_and_check_only_tells() {
    let folder = Folder::new().with("a/one.trick", UNTIDY).with("two.trick", TIDY);
    let folder = folder.with("notes.txt", UNTIDY);
    let checked = folder.patter(&["fmt", "--check"]);
    assert_eq!((checked.status, checked.stdout.lines().count()), (1, 1));
    assert!(checked.stdout.contains("one.trick"), "{checked:?}");
    assert_eq!(folder.read("a/one.trick"), UNTIDY);

    assert_eq!(folder.patter(&["fmt"]).status, 0);
    assert_eq!([folder.read("a/one.trick"), folder.read("notes.txt")], [TIDY, UNTIDY]);
    assert_eq!(folder.patter(&["fmt", "--check"]).status, 0);
}

#[test]
fn standard_input_is_printed_whether_or_not_it_changes() {
    let folder = Folder::new();
    for (text, status) in [(UNTIDY, 1), (TIDY, 0)] {
        assert_eq!(folder.patter_with_input(&["fmt", "-"], text).stdout, TIDY);
        let checked = folder.patter_with_input(&["fmt", "--check", "-"], text);
        assert_eq!((checked.status, &*checked.stdout), (status, ""));
    }
    let broken = folder.patter_with_input(&["fmt", "-"], "cut (");
    assert_eq!((broken.status, &*broken.stdout), (2, ""));
}

#[test]
fn the_encoding_and_the_line_ends_are_kept() {
    fn marked(text: &str) -> String {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    }
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r").into(),
        |text| marked(text).into(),
        |text| marked(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| marked(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
    ];
    for stored in ways {
        let folder = Folder::new().with("my.trick", stored(UNTIDY));
        assert_eq!(folder.patter(&["fmt", "my.trick"]).status, 0);
        assert_eq!(fs::read(folder.path("my.trick")).unwrap(), stored(TIDY));
    }
}

#[test]
fn a_file_that_would_lose_something_is_left_and_the_others_are_formatted() {
    let (mistaken, damaged) = (b"cut  1\ndeal into 3 piles\n", b"\xef\xbb\xbfcut  1 # \xff\n");
    for (bytes, why) in [(&mistaken[..], "write `deal 3 piles`"), (damaged, "its encoding")] {
        let folder = Folder::new().with("a.trick", bytes).with("b.trick", UNTIDY);
        let output = folder.patter(&["fmt"]);
        assert!(output.status == 2 && output.stderr.contains(why), "{output:?}");
        assert_eq!(fs::read(folder.path("a.trick")).unwrap(), bytes);
        assert_eq!(folder.read("b.trick"), TIDY);
    }
}
