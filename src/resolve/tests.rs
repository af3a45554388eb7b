use indexmap::IndexMap;
use itertools::Itertools;

use super::{Definition, Input, Unit, resolve};
use crate::base::budget::Budget;
use crate::diagnostic::{FileId, Role, Source, Span};
use crate::syntax;

/// Each use of a name, in the order of the text, with what it means.
fn references(text: &str) -> Vec<String> {
    let (source, budget) = (Source::new("test", Role::Script, text), Budget::default());
    let tree = syntax::read(&source, FileId::SCRIPT, &budget);
    let units = [Unit { tree, uses: Vec::new(), in_library: false }];
    let input = Input {
        units: &units,
        library: &[],
        piles: &[],
        settings: &IndexMap::new(),
        budget: &budget,
    };
    let (resolution, _) = resolve(input, |_| Ok(Vec::new()));
    let line = |span: Span| source.line(span.bytes().start);
    let describe = |(span, definition): (&Span, &Definition)| {
        let meaning = match *definition {
            Definition::Variable(declared) if declared == *span => return None,
            Definition::Variable(declared) => format!("variable of line {}", line(declared)),
            Definition::Constant(id) | Definition::Function(id) | Definition::Move(id) => {
                format!("declaration of line {}", line(resolution.routines[id as usize].span))
            }
            Definition::Pile(_) => "pile".to_owned(),
            Definition::BuiltinValue(_) | Definition::BuiltinFunction(_) => "built in".to_owned(),
        };
        Some(format!("{}: {meaning}", &text[span.bytes()]))
    };
    let all = resolution.routines.iter().flat_map(|routine| &routine.references);
    all.sorted_by_key(|&(span, _)| span).filter_map(describe).collect()
}

#[test]
fn a_name_means_the_nearest_declaration_before_it() {
    assert_eq!(
        references("const n = 1\nconst n = n\nlet n = n\nfor n in [n] { cut n }\ncut n"),
        [
            "n: declaration of line 1",
            "n: declaration of line 2",
            "n: variable of line 3",
            "n: variable of line 4",
            "n: variable of line 3",
        ]
    );
}

#[test]
fn a_name_passed_to_a_destination_is_a_pile_even_on_earlier_lines() {
    assert_eq!(
        references("say [pocket, red]"),
        ["red: built in"],
        "nothing has made `pocket` a pile"
    );
    assert_eq!(
        references("say pocket\nmove steal(where) { take 1 to where }\nsteal(pocket)"),
        [
            "pocket: pile",
            "where: variable of line 2",
            "steal: declaration of line 2",
            "pocket: pile"
        ]
    );
}

#[test]
fn a_pile_comes_before_a_move_of_the_same_name() {
    let script = "move hand { return 1 }\nlet x = hand";
    assert_eq!(references(script), ["hand: declaration of line 1"]);
    assert_eq!(references(&format!("{script}\ntake 1 to hand")), ["hand: pile"; 2]);
}

#[test]
fn references_survive_mistakes() {
    assert_eq!(
        references("let key = 1\ncut 3 4 5\nshufle(key)\nsay size(key, nothing)"),
        ["key: variable of line 1", "size: built in", "key: variable of line 1"]
    );
}
