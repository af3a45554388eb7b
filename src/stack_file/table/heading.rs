/// What a column's name, or a JSON key, says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::stack_file) enum Heading {
    Position,
    /// The position, unless a column says so more plainly.
    Count,
    Card,
    Rank,
    /// The rank, unless a column says so more plainly.
    Value,
    Suit,
    /// Never part of the stack, whatever it holds.
    Note,
}

impl Heading {
    pub(in crate::stack_file) fn of(name: &str) -> Option<Self> {
        let letters: String = name
            .chars()
            .filter(|sign| sign.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect();
        Some(match letters.as_str() {
            "position" | "pos" | "place" | "order" | "stackposition" | "stacknumber"
            | "stackno" => Self::Position,
            "number" | "num" | "no" | "nr" | "n" | "index" | "idx" | "seq" | "sequence"
            | "cardnumber" => Self::Count,
            "card" | "cards" | "playingcard" | "cardname" => Self::Card,
            "rank" | "cardrank" => Self::Rank,
            "value" | "cardvalue" | "facevalue" | "pip" | "pips" => Self::Value,
            "suit" | "cardsuit" => Self::Suit,
            "note" | "notes" | "comment" | "comments" | "remark" | "remarks" | "mnemonic" => {
                Self::Note
            }
            "next" | "nextcard" | "previous" | "previouscard" | "prev" | "mate" => Self::Note,
            "stack" if name.contains(['#', '№']) => Self::Position,
            "" if name.contains(['#', '№']) => Self::Count,
            other if other.ends_with("position") => Self::Count,
            _ => return None,
        })
    }
}
