//! The files that commands write.

use crate::support::Folder;

#[test]
fn no_output_replaces_a_file_that_is_read() {
    let files = [
        ("main.txt", "use \"moves.txt\""),
        ("moves.txt", "move stack { deck from \"st.txt\" }"),
        ("st.txt", "AS KH"),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    for (name, text) in files {
        for (command, flag) in [
            ("run", "--html"),
            ("run", "--save-deck"),
            ("check", "--html"),
            ("check", "--csv"),
            ("test", "--junit"),
        ] {
            let output = folder.patter(&[command, "main.txt", flag, &format!("./{name}")]);
            assert!(output.stderr.contains("would destroy it"), "{output:?}");
            assert_eq!((output.status, &*folder.read(name)), (2, text));
        }
    }
}

#[test]
fn a_deck_that_stackview_cannot_load_is_saved_with_a_warning() {
    for (script, flaw) in [
        ("deck mnemonica", ""),
        ("take 1 to hand", "has only 51 cards"),
        ("deck standard + [joker]", "holds joker"),
        ("deck 52", "holds 1"),
        ("deck standard[1..51] + [AH]", "holds AH more than once"),
    ] {
        let folder = Folder::new();
        let output = folder.patter(&["run", "-e", script, "--save-deck", "x.svf"]);
        assert!(output.stderr.to_lowercase().contains(&flaw.to_lowercase()), "{output:?}");
        assert_eq!((output.status, output.stderr.is_empty()), (0, flaw.is_empty()));
        assert!(folder.path("x.svf").exists());
    }
}

#[test]
fn junit_names_the_file_and_is_the_same_in_any_window() {
    let folder = Folder::new().with("a.trick", "\ntest \"t\" { assert deck[1] == KH }");
    let failure_at = |columns| {
        let mut command = folder.command(&["test", "--junit", "out.xml"]);
        command.env("COLUMNS", columns).env("CLICOLOR_FORCE", "1").output().unwrap();
        let xml = folder.read("out.xml");
        assert!(xml.contains("file=\"a.trick\" line=\"2\""), "{xml}");
        xml[xml.find("<failure").unwrap()..].to_owned()
    };
    assert_eq!(failure_at("30"), failure_at("200"));
}

#[test]
fn a_report_spares_the_files_of_a_script_that_the_filter_skips() {
    let folder = Folder::new()
        .with("stacked.trick", "deck from \"st.txt\"")
        .with("st.txt", "AS KH")
        .with("other.trick", "test \"wanted\" { assert true }");
    let output = folder.patter(&["test", ".", "--filter", "wanted", "--junit", "st.txt"]);
    assert!(output.stderr.contains("would destroy it"), "{output:?}");
    assert_eq!((output.status, &*folder.read("st.txt")), (2, "AS KH"));
}

#[test]
fn a_call_that_goes_wrong_leaves_no_passing_report() {
    let folder = Folder::new().with("a.trick", "assert true").with("st.txt", "AS KH");
    for wrong in [&["missing.trick"][..], &["--filter", "nothing"], &["--set", "n=1"]] {
        assert_eq!(folder.patter(&["test", "--junit", "r.xml"]).status, 0);
        assert_eq!(folder.patter(&[&["test", "--junit", "r.xml"], wrong].concat()).status, 2);
        assert!(folder.read("r.xml").contains("errors=\"1\""), "{wrong:?}");
    }
    folder.patter(&["test", "missing.trick", "--junit", "st.txt"]);
    assert_eq!(folder.read("st.txt"), "AS KH");
}

#[test]
fn a_file_that_is_read_is_spared_under_its_other_names() {
    let folder = Folder::new().with("my.trick", "cut 1");
    std::fs::hard_link(folder.path("my.trick"), folder.path("page.html")).unwrap();
    assert_eq!(folder.patter(&["run", "my.trick", "--html", "page.html"]).status, 2);
    assert_eq!(folder.read("my.trick"), "cut 1");
}
