//! Files that are no stack files, known by their extension or by a line.

use std::path::Path;

use itertools::Itertools;

use super::piece::Piece;
use super::prose::{Likeness, likeness, without_remark};
use super::spelling::{Meaning, tokens};
use crate::base::wording::quoted;
use crate::diagnostic::Diagnostic;

/// What a file may be, with the way out.
const KINDS: [(&str, &str); 4] = [
    ("a bridge deal in PBN", "hands have no order: list the cards as they lie, as `4C 2H 7D`"),
    ("a StackView session", "play it in StackView, and save the deck as an `.svf` file"),
    ("a program's source code", "copy the list of cards alone into a `.txt` file"),
    ("a document", "save it as text or CSV"),
];

/// The extensions of each kind, and what one of its lines holds.
const MARKS: [(&str, &[&str]); KINDS.len()] = [
    ("pbn", &["[Deal \"", "[Dealer \"", "% PBN"]),
    ("svs", &["SetStack(", "InFaro", "OutFaro", "CutSpecific", "CutRandom"]),
    ("c cpp cs go h java js jsx kt php py r rb rs swift ts tsx", &["= [", "=[", "= {", "const "]),
    ("doc docx html numbers ods odt pdf rtf xls xlsx", &[]),
];

/// Says what a file that couldn't be read seems to be, if that is known.
pub(super) fn explain(error: Diagnostic, whole: Piece, path: &Path) -> Diagnostic {
    let extension = path.extension().unwrap_or_default();
    let lines = whole.lines().take(100).map(without_remark).collect::<Vec<_>>();
    let known = MARKS.iter().position(|(extensions, marks)| {
        extensions.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
            || marks.iter().any(|mark| lines.iter().any(|line| line.text.contains(mark)))
    });
    let game = || Some(("the list of another game's cards", word_cards(&lines)?));
    let known = known.map(|index| (KINDS[index].0, KINDS[index].1.to_owned())).or_else(game);
    let Some((kind, help)) = known else { return error };
    let message = format!("this seems to be {kind}, and not a stack file");
    whole.slice(0..0).error(message, "this file", &help).note(error.message)
}

/// How to lay the cards, if most lines are a count and a name, as `4 Forest` or `Forest x4`.
fn word_cards(lines: &[Piece]) -> Option<String> {
    let filled = lines.iter().filter(|line| !line.text.trim().is_empty()).collect_vec();
    let count = |word: &str| word.trim_matches(['x', 'X', '×', '"']).parse::<u16>().ok();
    let entry = |line: &&Piece| {
        let (text, gaps) = (line.text.trim(), [' ', '\t', ',', ';']);
        let leading = text.split_once(gaps).and_then(|(word, name)| Some((count(word)?, name)));
        let trailing =
            || text.rsplit_once(gaps).and_then(|(name, word)| Some((count(word)?, name)));
        let (count, name) = leading.or_else(trailing)?;
        let is_name = likeness(line.part(name)) < Likeness::Doubtful && name.len() <= 100;
        let is_name = is_name && tokens(line.part(name)).any(|word| word.1 == Meaning::Other);
        is_name.then(|| format!("[{}] * {count}", quoted(name.trim_matches(['"', ' ', ',']))))
    };
    let entries = filled.iter().filter_map(entry).collect_vec();
    (entries.len() * 2 > filled.len()).then(|| {
        let deck = entries.iter().take(2).join(" + ");
        format!("cards with words are laid in the script, as in `deck {deck}`")
    })
}
