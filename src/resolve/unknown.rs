//! What to say about a name that means nothing where it stands.

use indexmap::IndexSet;

use super::builtins;
use super::declarations::{Namespace, Origin};
use super::piles::Mentions;
use super::report::MOST_DIAGNOSTICS;
use super::resolver::Resolver;
use crate::base::wording::{closest, listed};
use crate::cards::named_stacks;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Move, Name, StatementKind};
use crate::syntax::{self, Form};

/// The help for an unknown name, and the names that may have been meant.
struct Advice {
    help: String,
    guesses: Vec<String>,
}

impl Advice {
    fn guessing(names: &[&str]) -> Self {
        let quoted = names.iter().map(|name| format!("`{name}`"));
        let guesses = names.iter().map(|&name| name.to_owned()).collect();
        Self { help: format!("did you mean {}?", listed(quoted, "or")), guesses }
    }

    fn added_to(self, error: Diagnostic, name: Span) -> Diagnostic {
        error.help(self.help).fix(name, self.guesses)
    }
}

impl From<String> for Advice {
    fn from(help: String) -> Self {
        Self { help, guesses: Vec::new() }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn unknown_value(
        &self,
        name: &str,
        mentions: &Mentions,
        piles: &IndexSet<&str>,
    ) -> Diagnostic {
        let builtin: Vec<String> =
            builtins::value_names().chain(["piles".to_owned(), "order".to_owned()]).collect();
        let known = mentions
            .neighbours
            .iter()
            .chain(piles)
            .copied()
            .chain(builtin.iter().map(String::as_str));
        let known: Vec<&str> = known.chain(self.declarations.names_in(Namespace::Values)).collect();
        let advice = if mentions.is_walked_by_a_key {
            format!(
                "`for each` is no loop, and only sorts the answer into rows: put `choose {name} in \
                 …` before this line, and end it with `for each {name}`"
            )
            .into()
        } else if self.variable_names.contains(name) {
            format!(
                "a variable lasts from its `let` to the end of its block, and functions, moves \
                 and tests don't see the script's: declare `{name}` earlier, pass it as a \
                 parameter, or make it a `const`"
            )
            .into()
        } else if let Some(option) = mentions.ends.and_then(|it| option_like(name, it)) {
            Advice::guessing(&[option])
        } else if let Some(advice) = advice_on(name) {
            advice.to_owned().into()
        } else if self.routine_names().any(|routine| routine == name) {
            format!("`{name}` is a function or a move: call it with brackets, as `{name}(…)`")
                .into()
        } else if let Some(guess) = did_you_mean(name, &known) {
            guess
        } else {
            how_to_make(name, mentions.ends).into()
        };
        let error = Diagnostic::error(Code::UnknownName, format!("nothing is called `{name}`"))
            .label(mentions.first, "not a variable, a constant or a pile");
        advice.added_to(error, mentions.first)
    }

    pub(super) fn unknown_function(&mut self, name: &Name) {
        let text = &name.text;
        self.report_unknown(name, format!("there is no function called `{text}`"), |this| {
            if this.variable(text).is_some() || this.mentions.contains_key(&**text) {
                return format!("`{text}` is a value; one of its entries is written `{text}[1]`")
                    .into();
            }
            did_you_mean(text, &this.routine_names().collect::<Vec<_>>())
                .unwrap_or_else(|| format!("declare it with `function {text}(x) = …`").into())
        });
    }

    pub(super) fn unknown_move(&mut self, name: &Name) {
        let text = &name.text;
        if let Some(form) = syntax::forms().iter().find(|form| form.word == text) {
            return self.diagnostics.push(misused(form, name.span, self.cursor.statement));
        }
        self.report_unknown(
            name,
            format!("there is no statement or move called `{text}`"),
            |this| {
                if this.variable(text).is_some() {
                    return format!("`{text}` is a variable: see it with `show {text}`").into();
                }
                let statements = syntax::forms().iter().map(|form| form.word);
                let known: Vec<&str> =
                    statements.chain(this.declarations.names_in(Namespace::Routines)).collect();
                did_you_mean(text, &known)
                    .unwrap_or_else(|| format!("declare it with `move {text} {{ … }}`").into())
            },
        );
    }

    pub(super) fn cannot_assign(&mut self, name: &'a Name) {
        let text = &name.text;
        if let Some(constant) = self.declaration(Namespace::Values, name)
            && constant.origin != Origin::Library
        {
            return self.diagnostics.push(
                Diagnostic::error(
                    Code::BadConstant,
                    format!("`{text}` is a constant, and can't be changed"),
                )
                .label(name.span, "changed here")
                .label(constant.statement.span, "declared here")
                .help("declare it with `let` to make it a variable"),
            );
        }
        self.report_unknown(name, format!("there is no variable called `{text}`"), |this| {
            let known: Vec<&str> = this.cursor.scope.visible().map(|it| &*it.text).collect();
            did_you_mean(text, &known).unwrap_or_else(|| {
                format!(
                    "a new variable begins with `let`: `let {text} = …`. Cards go to a pile with \
                     `put` or `take`"
                )
                .into()
            })
        });
    }

    /// Looking for what was meant takes time, so it is not done for errors far past those shown.
    fn report_unknown(
        &mut self,
        name: &Name,
        message: String,
        advice: impl FnOnce(&Self) -> Advice,
    ) {
        if self.cursor.is_quiet {
            return;
        }
        let error = Diagnostic::error(Code::UnknownName, message).label(name.span, "unknown here");
        let error = if self.diagnostics.len() < 10 * MOST_DIAGNOSTICS {
            advice(self).added_to(error, name.span)
        } else {
            error
        };
        self.diagnostics.push(error);
    }

    fn routine_names(&self) -> impl Iterator<Item = &'a str> {
        self.declarations
            .names_in(Namespace::Routines)
            .chain(builtins::function_names().map(|name| name as &str))
    }
}

/// The word of the statement that its last name is a misspelling of.
fn option_like(name: &str, statement: &StatementKind) -> Option<&'static str> {
    let options: &[&str] = match statement {
        StatementKind::Move(action) => match **action {
            Move::Cut { .. } => &["anywhere"],
            Move::Pickup(_) => &["reversed", "peirce", "any order"],
            _ => return None,
        },
        StatementKind::AssertOrder { .. } => &["identity", "reversed"],
        _ => return None,
    };
    let begun = if name == "random" { "any" } else { name };
    closest(name, options.iter().copied()).or_else(|| {
        options.iter().copied().find(|option| begun.len() > 2 && option.starts_with(begun))
    })
}

/// What a name that resembles no other may have been meant for, by the statement that it ends.
fn how_to_make(name: &str, statement: Option<&StatementKind>) -> String {
    match statement {
        Some(StatementKind::Deck(_)) => format!(
            "the named stacks are {}; one of your own is read with `deck from \"{name}.txt\"`",
            listed(named_stacks().map(|(stack, _)| format!("`{stack}`")), "and")
        ),
        Some(StatementKind::Say(_)) => format!("words to be spoken go in quotes: `say \"{name}\"`"),
        _ => format!(
            "give it a value with `let {name} = …`, or make it a pile by moving cards there: \
             `take 5 to {name}`"
        ),
    }
}

/// A statement's word, alone or with brackets, reads as the call of a move of that name.
fn misused(form: &Form, word: Span, statement: Span) -> Diagnostic {
    let (message, remark) = if word == statement {
        (format!("this `{}` is unfinished", form.word), "more must follow on this line")
    } else {
        (
            format!("`{}` is a statement, and takes no brackets", form.word),
            "this is written like the call of a move",
        )
    };
    Diagnostic::error(Code::UnknownName, message).label(word, remark).help(form.in_words())
}

/// Offers a synonym or a near spelling, or else the known names that have `name` as a part.
fn did_you_mean(name: &str, known: &[&str]) -> Option<Advice> {
    const MOST: usize = 3;
    let synonym = usual_word_for(name).filter(|word| known.contains(word));
    let guesses: IndexSet<&str> = match synonym.or_else(|| closest(name, known.iter().copied())) {
        Some(meant) => [meant].into(),
        None => known
            .iter()
            .copied()
            .filter(|other| other.split('_').any(|part| part == name))
            .take(MOST)
            .collect(),
    };
    (!guesses.is_empty()).then(|| Advice::guessing(&Vec::from_iter(guesses)))
}

/// Patter's word for what goes by another elsewhere.
fn usual_word_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "len" | "length" => "size",
        "rank" => "value",
        "reverse" => "reversed",
        "sorted" => "sort",
        "unique" => "distinct",
        "index" | "index_of" | "pos" | "place" => "position",
        "total" => "sum",
        "print" | "echo" | "tell" => "say",
        "gather" | "collect" => "pickup",
        "mix" => "shuffle",
        "turn" | "turnover" => "flip",
        "weave" => "faro",
        "pack" | "cards" => "deck",
        "new" => "standard",
        "tamariz" => "mnemonica",
        _ => return None,
    })
}

/// For the words of card books that fit where a name may stand.
fn advice_on(word: &str) -> Option<&'static str> {
    Some(match word {
        "half" | "halfway" | "middle" => {
            "give the number of cards, as in `cut 26` or `cut size(deck) / 2`; `cut any 20..32` \
             leaves it to the spectator"
        }
        "some" | "several" | "few" => {
            "the spectator's count is `any`, as in `take any to packet` or \
             `take any 2..6 to packet`"
        }
        "any" => {
            "the spectator's count needs its range here, as in `deal any 2..4 piles`; the function \
             is called with brackets, as `any(…)`"
        }
        "once" | "twice" | "thrice" | "again" => {
            "a move is done once; to do it twice, write `repeat 2 { … }`"
        }
        "well" | "thoroughly" | "randomly" => {
            "`shuffle` mixes the deck fully, and `cut anywhere` cuts it at random"
        }
        "shuffle" => "`riffle` is a whole move, and so is `shuffle`: write one of the two",
        "over" => "`flip` alone turns the deck over, and `flip deck[1]` its top card",
        "top" | "bottom" => "the top card is `deck[1]`, and the bottom one `deck[-1]`",
        "ace" | "jack" | "queen" | "king" => {
            "a card is written like `AS` or `QH`; `value(…)` is 1 for an ace, and 11, 12 or 13 \
             for a jack, queen or king"
        }
        _ => return None,
    })
}
