//! The codes of diagnostics. They are public, so none may change its name.

macro_rules! codes {
    ($($variant:ident $name:literal,)*) => {
        /// What kind of thing went wrong. The names are public and never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Code {
            $($variant,)*
        }

        impl Code {
            #[cfg(test)]
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    // The script or the call is wrong.
    Syntax "syntax",
    Unclosed "unclosed",
    ReservedName "reserved-name",
    UnknownName "unknown-name",
    Misplaced "misplaced",
    WrongArguments "wrong-arguments",
    WrongKind "wrong-kind",
    BadConstant "bad-constant",
    UseCycle "use-cycle",
    UnreadableFile "unreadable-file",
    UnwritableFile "unwritable-file",
    BadStackFile "bad-stack-file",
    BadOption "bad-option",
    TooLarge "too-large",
    NoOdds "no-odds",
    LateFind "late-find",
    NotKnown "not-known",

    // A claim is false.
    FalseClaim "false-claim",
    WrongOrder "wrong-order",
    WrongOdds "wrong-odds",
    CannotDeduce "cannot-deduce",
    OutOfReach "out-of-reach",
    NoSolution "no-solution",
    NoRule "no-rule",

    // A performance can't go on.
    TooFewCards "too-few-cards",
    NoSuchPosition "no-such-position",
    NoSuchCard "no-such-card",
    ImpossibleMove "impossible-move",
    ImpossibleValue "impossible-value",
    PileLeftOver "pile-left-over",
    EndlessLoop "endless-loop",

    Undecided "undecided",
    Internal "internal",

    // Warnings.
    SimilarPile "similar-pile",
    BackwardRange "backward-range",
    UnevenDeal "uneven-deal",
    OneCard "one-card",
    WholeDivision "whole-division",
    DeclaredTwice "declared-twice",
    NeverReached "never-reached",
    EmptyAll "empty-all",
    DoubtfulOdds "doubtful-odds",
    NothingToDeduce "nothing-to-deduce",
    SuspectStack "suspect-stack",
    NotUnicode "not-unicode",
}

#[cfg(test)]
mod tests {
    use super::Code;

    fn headings<'a>(text: &'a str, mark: &str) -> Vec<&'a str> {
        text.lines().filter_map(|line| line.strip_prefix(mark)).collect()
    }

    #[test]
    fn every_code_has_a_snapshot_and_an_entry_in_the_manual() {
        let mut names: Vec<&str> = Code::ALL.iter().map(|code| code.name()).collect();
        assert_eq!(headings(include_str!("../../docs/diagnostics.md"), "### "), names);
        // No script is known that earns this one.
        names.retain(|&name| name != Code::Internal.name());
        assert_eq!(headings(include_str!("../../tests/it/diagnostics/mistakes.txt"), "== "), names);
    }
}
