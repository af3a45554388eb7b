//! How each statement is written, for help and hints.

use crate::base::wording::listed;

/// In a form, capitals stand for what the writer fills in, and a part in ⟨ ⟩ is optional.
#[derive(Debug)]
pub(crate) struct Form {
    pub(crate) word: &'static str,
    pub(crate) forms: &'static [&'static str],
}

impl Form {
    /// "the form is `cut N` or …".
    pub(crate) fn in_words(&self) -> String {
        let key = if self.forms.iter().any(|form| form.contains('⟨')) {
            ", where a part in ⟨ ⟩ is optional"
        } else {
            ""
        };
        format!(
            "the form is {}{key}",
            listed(self.forms.iter().map(|form| format!("`{form}`")), "or")
        )
    }

    /// Those that are written as they stand.
    pub(super) fn words(&self) -> impl Iterator<Item = &'static str> {
        let words = self.forms.iter().flat_map(|it| it.split(|sign: char| !sign.is_alphabetic()));
        words.filter(|word| word.starts_with(char::is_lowercase))
    }

    pub(super) fn lists(&self, word: &str) -> bool {
        self.words().any(|listed| listed.eq_ignore_ascii_case(word))
    }

    pub(super) fn has_block(&self) -> bool {
        self.forms.iter().any(|form| form.contains('{'))
    }
}

macro_rules! forms {
    ($($word:literal: $($form:literal),+;)*) => {
        &[$(Form { word: $word, forms: &[$($form),+] }),*]
    };
}

/// Every statement that begins with a word of its own.
pub(crate) fn forms() -> &'static [Form] {
    forms! {
        "deck": "deck N", "deck LIST", "deck from \"FILE\" ⟨with name \"NAME\"⟩";
        "cut": "cut N", "cut PILE at N", "cut ⟨PILE⟩ anywhere", "cut any LIST",
            "cut ⟨PILE⟩ into N piles";
        "deal": "deal N piles ⟨of M⟩ ⟨from PILE⟩ ⟨face up|down⟩",
            "deal ⟨N ⟨each⟩⟩ ⟨from PILE⟩ to PILE, … ⟨face up|down⟩";
        "pickup": "pickup ⟨reversed|peirce⟩", "pickup P, P, …", "pickup P at N", "pickup any order";
        "take": "take N ⟨from PILE⟩ to PILE", "take any ⟨LIST⟩ ⟨from PILE⟩ to PILE";
        "put": "put CARDS on|under PILE", "put CARDS into PILE at N",
            "put CARDS into PILE at any LIST", "put CARDS into PILE anywhere";
        "flip": "flip ⟨CARDS⟩", "flip each CARDS";
        "reverse": "reverse ⟨CARDS⟩";
        "faro": "faro out|in ⟨CARDS⟩", "faro out|in PILE into PILE";
        "layout": "layout ROWS by COLUMNS ⟨from PILE⟩ ⟨to PILE⟩ ⟨face up|down⟩";
        "shuffle": "shuffle ⟨CARDS⟩ ⟨keeping POSITIONS, …⟩";
        "riffle": "riffle ⟨PILE⟩", "riffle PILE into PILE";
        "choose": "choose NAME in LIST";
        "either": "either { … } or { … }";
        "assert": "assert CONDITION ⟨, \"MESSAGE\"⟩", "assert order identity|reversed|LIST",
            "assert order times K ⟨plus C⟩";
        "deduce": "deduce TARGET from CLUE, …";
        "odds": "odds VALUE ⟨given CONDITION⟩ ⟨for each KEY, …⟩",
            "odds CONDITION … is|at least|at most|about CHANCE";
        "average": "average NUMBER ⟨given CONDITION⟩ ⟨for each KEY, …⟩",
            "average NUMBER … is|at least|at most|about MEAN";
        "reach": "reach CONDITION";
        "find": "find NAME in LIST", "find stack ⟨CARDS⟩";
        "decide": "decide NAME in LIST ⟨from CLUE, …⟩";
        "best": "best odds CONDITION ⟨is|at least|at most|about CHANCE⟩",
            "best average NUMBER ⟨is|at least|at most|about MEAN⟩";
        "const": "const NAME = VALUE";
        "let": "let NAME = VALUE";
        "pile": "pile NAME";
        "if": "if CONDITION { … } ⟨else if CONDITION { … }⟩ ⟨else { … }⟩";
        "repeat": "repeat N { … }", "repeat any { … }";
        "while": "while CONDITION { … }";
        "for": "for NAME in LIST { … }";
        "break": "break";
        "function": "function NAME(PARAMETER, …) = VALUE";
        "move": "move NAME⟨(PARAMETER, …)⟩ { … }";
        "return": "return ⟨VALUE⟩";
        "use": "use \"FILE\"";
        "test": "test \"NAME\" ⟨fails⟩ { … }";
        "spectator": "spectator ⟨secretly⟩ STATEMENT", "spectator ⟨secretly⟩ { … }";
        "secretly": "secretly ⟨\"COVER\"⟩ STATEMENT", "secretly ⟨\"COVER\"⟩ { … }";
        "note": "note NAME = VALUE";
        "ask": "ask NAME = VALUE";
        "display": "display CARDS";
        "title": "title \"TEXT\"";
        "say": "say VALUE";
        "show": "show ⟨VALUE⟩";
        "explain": "explain";
    }
}

pub(super) fn form_of(word: &str) -> Option<&'static Form> {
    forms().iter().find(|form| form.word.eq_ignore_ascii_case(word))
}
