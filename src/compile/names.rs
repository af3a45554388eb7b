//! What to say about a name that means nothing where it stands.

use indexmap::IndexSet;

use super::declarations::Namespace;
use super::piles::Mentions;
use super::{Compiler, MOST_ERRORS, builtins};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::syntax;
use crate::syntax::tree::Name;

impl<'a> Compiler<'a> {
    pub(super) fn unknown_value(&self, name: &str, mentions: &Mentions, piles: &IndexSet<String>) -> Diagnostic {
        let builtin: Vec<String> = builtins::value_names().chain(["piles".to_owned(), "order".to_owned()]).collect();
        let known = mentions.neighbours.iter().chain(piles).chain(&builtin).map(String::as_str);
        let help = if self.routine_names().any(|routine| routine == name) {
            format!("`{name}` is a function or a move: call it with brackets, as `{name}(…)`")
        } else if let Some(meant) = closest(name, known.chain(self.declarations.names_of(Namespace::Values))) {
            format!("did you mean `{meant}`?")
        } else if self.declarations.variables.contains(name) {
            format!(
                "a variable lasts from its `let` to the end of its block, and functions, moves and tests don't see \
                 the script's: declare `{name}` earlier, pass it as a parameter, or make it a `const`"
            )
        } else {
            format!(
                "give it a value with `let {name} = …`, or make it a pile by moving cards there: `take 5 to {name}`"
            )
        };
        Diagnostic::error(Code::UnknownName, format!("nothing is called `{name}`"))
            .label(mentions.first, "not a variable, a constant or a pile")
            .help(help)
    }

    pub(super) fn unknown_function(&mut self, name: &Name) {
        let text = &name.text;
        self.report_unknown(name, format!("there is no function called `{text}`"), |this| {
            if this.scope.variable(text).is_some() || this.piles.mentions.contains_key(text) {
                return format!("`{text}` is a value; one of its entries is written `{text}[1]`");
            }
            match usual_word_for(text).or_else(|| closest(text, this.routine_names())) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("declare it with `function {text}(x) = …`"),
            }
        });
    }

    pub(super) fn unknown_move(&mut self, name: &Name) {
        let text = &name.text;
        self.report_unknown(name, format!("there is no statement or move called `{text}`"), |this| {
            let statements = syntax::forms().iter().map(|form| form.word);
            if let Some(form) = syntax::forms().iter().find(|form| form.word == text) {
                format!("`{text}` is written like this: `{}`", form.forms.join("`, `"))
            } else if this.scope.variable(text).is_some() {
                format!("`{text}` is a variable: see it with `show {text}`")
            } else if let Some(meant) = closest(text, statements.chain(this.declarations.names_of(Namespace::Routines)))
            {
                format!("did you mean `{meant}`?")
            } else {
                format!("declare it with `move {text} {{ … }}`")
            }
        });
    }

    pub(super) fn cannot_assign(&mut self, name: &'a Name) {
        let text = &name.text;
        if let Some(constant) = self.declared(Namespace::Values, text) {
            return self.diagnostics.push(
                Diagnostic::error(Code::BadConstant, format!("`{text}` is a constant, and can't be changed"))
                    .label(name.span, "changed here")
                    .label(constant.statement.span, "declared here")
                    .help("declare it with `let` to make it a variable"),
            );
        }
        self.report_unknown(name, format!("there is no variable called `{text}`"), |this| {
            match closest(text, this.scope.visible().map(|(name, _)| name)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!(
                    "a new variable begins with `let`: `let {text} = …`. Cards go to a pile with `put` or `take`"
                ),
            }
        });
    }

    /// Looking for what was meant takes time, so it is done only for the errors that will be shown.
    fn report_unknown(&mut self, name: &Name, message: String, help: impl FnOnce(&Self) -> String) {
        let error = Diagnostic::error(Code::UnknownName, message).label(name.span, "unknown here");
        let error = if self.diagnostics.len() < 10 * MOST_ERRORS { error.help(help(self)) } else { error };
        self.diagnostics.push(error);
    }

    fn routine_names(&self) -> impl Iterator<Item = &'a str> {
        self.declarations.names_of(Namespace::Routines).chain(builtins::function_names().map(|name| name as &str))
    }
}

/// Patter's word for a function that goes by another elsewhere.
fn usual_word_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "len" | "length" => "size",
        "rank" => "value",
        "reverse" => "reversed",
        "sorted" => "sort",
        "unique" => "distinct",
        "index" | "index_of" | "pos" | "place" => "position",
        "total" => "sum",
        _ => return None,
    })
}
