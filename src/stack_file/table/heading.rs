//! What a column's name, or a JSON key, says that it holds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    Position,
    /// The place in the stack, or else which stack a card is in.
    Stack,
    /// The position, unless a column says so more plainly.
    Count,
    /// A row's number: the position only if no other column could be.
    Row,
    Card,
    Rank,
    /// The rank, unless a column says so more plainly.
    Value,
    Suit,
    /// How many of the card there are.
    Copies,
    /// The copies, unless it counts the rows or stands beside their positions.
    Tally,
    /// Never part of the stack, whatever it holds.
    Note,
}

const NAMES: [(Heading, &str); 13] = [
    (Heading::Position, "position pos place order stackposition stacknumber stackno"),
    (Heading::Stack, "stack stackid stackindex stackorder stackpos stackname sortorder"),
    (Heading::Count, "number num no nr n index idx seq sequence cardnumber posición posizione"),
    (Heading::Row, "id row rowid rownumber cardid"),
    (Heading::Card, "card cards playingcard cardname"),
    (Heading::Rank, "rank cardrank"),
    (Heading::Value, "value cardvalue facevalue pip pips"),
    (Heading::Suit, "suit cardsuit"),
    (Heading::Copies, "copies quantity qty amount times howmany numberofcopies multiplicity"),
    (Heading::Copies, "copias cantidad quantité exemplaires anzahl menge quantità quantidade"),
    (Heading::Tally, "count cardcount"),
    (Heading::Note, "note notes comment comments remark remarks mnemonic"),
    (Heading::Note, "next nextcard previous previouscard prev mate"),
];

impl Heading {
    pub(crate) fn of(name: &str) -> Option<Self> {
        let letters = name.replace(|sign: char| !sign.is_alphanumeric(), "").to_lowercase();
        let known = NAMES.iter().find(|(_, names)| names.split(' ').any(|name| name == letters));
        match letters.as_str() {
            "stack" if name.contains(['#', '№']) => Some(Self::Position),
            "" if name.contains(['#', '№']) => Some(Self::Count),
            other if other.ends_with("position") && known.is_none() => Some(Self::Count),
            _ => known.map(|(heading, _)| *heading),
        }
    }
}
