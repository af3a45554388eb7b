//! The sentence that says what a check showed, of which performances, and from what start.

use std::ops::Range;

use itertools::Itertools;

use super::one_line;
use super::text::{grouped, many};
use crate::base::wording::listed;
use crate::cards::named_stack;
use crate::diagnostic::{Code, Sources};
use crate::outcome::{ChoiceKind, Coverage, Covered, Proof, Scope, Staging, Verdict};
use crate::syntax::{self, TokenKind};

/// It opens with the verdict and a colon.
pub(crate) fn verdict_sentence(proof: &Proof, sources: &Sources) -> String {
    match proof.verdict {
        Verdict::Proved | Verdict::Passed => {
            let patter = " Its patter was only sampled, so a `say` or `show` might still fail.";
            let caveat = if proof.coverage.patter_was_sampled { patter } else { "" };
            let needs = proof.staging.as_ref().map(needs).unwrap_or_default();
            format!("Proved: {}.{needs}{caveat}", proved(proof, sources))
        }
        Verdict::Sampled => sampled(proof, sources),
        Verdict::Refuted | Verdict::Failed => format!("Refuted: {}.", refuted(proof, sources)),
        Verdict::Error => "Error: the script has a mistake, so nothing was settled.".to_owned(),
        Verdict::Undecided => undecided(proof, sources),
    }
}

/// " The performer needs nothing more than the look at line 3 and the question at line 9."
fn needs(Staging { looks, questions, secret_moves, .. }: &Staging) -> String {
    const MOST_LISTED: usize = 8;
    let kinds = [(looks, "look"), (questions, "question"), (secret_moves, "secret move")];
    let kinds = kinds.into_iter().filter_map(|(lines, deed)| {
        let first = lines.first()?;
        Some(match lines.len() {
            1 => format!("the {deed} at line {first}"),
            ..=MOST_LISTED => format!("the {deed}s at lines {}", listed(lines, "and")),
            count => format!("the {deed}s of {count} lines from line {first} on"),
        })
    });
    match listed(kinds, "and") {
        none if none.is_empty() => {
            " The performer needs nothing more: no look, question or secret move.".to_owned()
        }
        deeds => format!(" The performer needs nothing more than {deeds}."),
    }
}

fn sampled(proof: &Proof, sources: &Sources) -> String {
    let coverage = &proof.coverage;
    let (tried, start) =
        (many(coverage.samples.unwrap_or(0), "random performance"), start(coverage, sources));
    let caveat = "One that was not tried may still fail.";
    let unjudged = coverage.unjudged.iter().map(|&span| sources.line(span)).collect_vec();
    if unjudged.is_empty() {
        return format!("Sampled: nothing went wrong in {tried}, {start}. {caveat}");
    }
    format!(
        "Sampled: {tried} got to the end, {start}. {caveat} {} not judged by this sample.{}",
        claims_are(&unjudged),
        doubted(proof, sources).unwrap_or_default()
    )
}

/// The sentence about the claims that a sample contradicts, if there are any.
fn doubted(proof: &Proof, sources: &Sources) -> Option<String> {
    let doubts = proof.diagnostics.iter().filter(|warning| warning.code == Code::DoubtfulOdds);
    let lines = doubts.filter_map(|warning| Some(sources.line(warning.span()?))).collect_vec();
    (!lines.is_empty()).then(|| format!(" {} almost surely false.", claims_are(&lines)))
}

/// Tells what was proved, what was not, and what a sample made of the rest.
fn undecided(proof: &Proof, sources: &Sources) -> String {
    let lines = |verdict| {
        let claims = proof.claims.iter().filter(|claim| claim.verdict == verdict);
        claims.map(|claim| sources.line(claim.span)).collect_vec()
    };
    let (proved, open) = (lines(Verdict::Proved), lines(Verdict::Undecided));
    let mut text = "Undecided: the check stopped before it had an answer.".to_owned();
    if !proved.is_empty() {
        text += &format!(" {} proved.", claims_are(&proved));
    }
    if !open.is_empty() {
        text += &format!(" {} neither proved nor refuted.", claims_are(&open));
    }
    if let Some(sample) = &proof.sample {
        let tried = many(sample.performances, "random performance");
        let unjudged = sample.unjudged.iter().map(|&span| sources.line(span)).collect_vec();
        text += &doubted(proof, sources).unwrap_or_else(|| match unjudged.is_empty() {
            true => format!(" Nothing went wrong in {tried}, which is no proof."),
            false => {
                format!(" {tried} got to the end. {} not judged by them.", claims_are(&unjudged))
            }
        });
    }
    text
}

/// "The claims at lines 3 and 5 are".
fn claims_are(lines: &[usize]) -> String {
    const MOST_LISTED: usize = 8;
    match lines.iter().dedup().collect_vec().as_slice() {
        [line] if lines.len() == 1 => format!("The claim at line {line} is"),
        [line] => format!("The claims at line {line} are"),
        few if few.len() <= MOST_LISTED => {
            format!("The claims at lines {} are", listed(few, "and"))
        }
        _ => format!("{} claims, the first at line {}, are", grouped(lines.len() as u64), lines[0]),
    }
}

fn proved(proof: &Proof, sources: &Sources) -> String {
    let coverage = &proof.coverage;
    let start = start(coverage, sources);
    if coverage.stopped_at_witnesses {
        let goals = if proof.witnesses.len() == 1 { "the goal" } else { "each goal" };
        return format!(
            "{goals} can be reached {start}. This is a search, so some performances were not tried"
        );
    }
    let given = match (proof.solutions.as_ref().map_or(0, |it| it.found.len()), proof.rules.len()) {
        (0, 0) => "",
        (0, 1) => "with this rule, ",
        (0, _) => "with these rules, ",
        (1, 0) => "with this solution, ",
        (1, _) => "with this solution, decided as shown, ",
        (_, 0) => "with each of these solutions, ",
        _ => "with the first of these solutions, decided as shown, ",
    };
    // A goal and a chance don't hold of each performance, so they have a sentence of their own.
    let [goals, chances] = [Scope::Sometimes, Scope::Overall]
        .map(|scope| proof.claims.iter().filter(|claim| claim.scope == scope).count());
    let are_averages = !proof.odds.is_empty() && proof.odds.iter().all(|odds| odds.is_average);
    let others = [
        (goals == 1, "the goal can be reached in at least one way"),
        (goals > 1, "each goal can be reached in at least one way"),
        (chances > 0 && !are_averages, "the odds are as claimed"),
        (chances == 1 && are_averages, "the average is as claimed"),
        (chances > 1 && are_averages, "the averages are as claimed"),
    ];
    let others = others.iter().filter(|(is_so, _)| *is_so).map(|(_, words)| words).join(", and ");
    let claims = match (others.is_empty(), coverage.claims.saturating_sub(goals + chances)) {
        (true, 0) => "every move can be done".to_owned(),
        (true, 1) => "the claim holds".to_owned(),
        (true, 2) => "both claims hold".to_owned(),
        (true, count) => format!("all {} claims hold", grouped(count as u64)),
        (false, 0) => format!("{others}. Every move can be done"),
        (false, 1) => format!("{others}. The other claim holds"),
        (false, count) => format!("{others}. The other {} claims hold", grouped(count as u64)),
    };
    let caveat = if coverage.claims == 0 && proof.odds.is_empty() {
        ". No claim was put to the test"
    } else if proof.is_optimal {
        ". Nothing does better"
    } else {
        ""
    };
    format!("{given}{claims} {}{start}{caveat}", covered(&coverage.choices))
}

fn refuted(proof: &Proof, sources: &Sources) -> String {
    let Some(example) = &proof.counterexample else { return "the routine goes wrong".to_owned() };
    let line = sources.line(example.span);
    match (proof.diagnostics.first().map(|error| error.code), example.choices.len()) {
        (Some(Code::CannotDeduce), _) => {
            format!("at line {line}, two performances give the same clues and different answers")
        }
        (Some(Code::NoSolution), 0) => format!("the search at line {line} has no solution"),
        (Some(Code::NoSolution), _) => {
            format!("the search at line {line} has no solution. Its best try fails like this")
        }
        (Some(Code::NoRule), _) if example.look_alikes.is_some() => {
            format!(
                "at line {line}, two performances give the same clues and need different decisions"
            )
        }
        (Some(Code::NoRule), 0) => format!("there is no rule for the decision at line {line}"),
        (Some(Code::NoRule), _) => {
            format!("there is no rule for the decision at line {line}. One try fails like this")
        }
        (Some(Code::WrongOdds | Code::OutOfReach), 0) => {
            format!("the claim at line {line} is false")
        }
        (_, 0) => format!("the routine goes wrong at line {line}, before any free choice"),
        (_, 1) => format!("the routine goes wrong at line {line} after this choice"),
        _ => format!("the routine goes wrong at line {line} after these choices"),
    }
}

fn start(coverage: &Coverage, sources: &Sources) -> String {
    let deck = match coverage.start {
        Some(span) if speaks_for_itself(sources.text(span)) => {
            format!("`{}`", one_line(sources.text(span)))
        }
        Some(span) => format!("the deck of line {}", sources.line(span)),
        None => "a new deck".to_owned(),
    };
    // A sample doesn't tell which choices it met.
    let mixed = |choice: &Covered| {
        matches!(choice.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle | ChoiceKind::Overhand)
    };
    let unshuffled = coverage.samples.is_none() && !coverage.choices.iter().any(mixed);
    format!("from {deck}{}", if unshuffled { ", unshuffled" } else { "" })
}

/// Whether a `deck` statement is short, and leans on none of the script's own names.
fn speaks_for_itself(statement: &str) -> bool {
    const LONGEST: usize = 40;
    let is_own_name = |(bytes, kind): (Range<usize>, TokenKind)| {
        kind == TokenKind::Name && named_stack(&syntax::fold_name(&statement[bytes])).is_none()
    };
    statement.chars().count() <= LONGEST && !syntax::tokens(statement).into_iter().any(is_own_name)
}

/// "for every shuffle and each of 15 values of n, ".
fn covered(choices: &[Covered]) -> String {
    const MOST_COUNTED: usize = 2;
    const MOST_NAMED: usize = 5;
    let is_choose = |choice: &&Covered| choice.kind == ChoiceKind::Choose;
    let mut names = choices
        .iter()
        .filter(is_choose)
        .map(|choice| one_line(&choice.name))
        .unique()
        .collect_vec();
    let phrases = if names.len() <= MOST_COUNTED {
        // Choices of one name are told as one, which has a number of ways only if they agree on it.
        let usual = choices
            .iter()
            .map(|choice| (&choice.name, choice.ways))
            .into_grouping_map()
            .reduce(|usual, _, ways| usual.filter(|_| usual == ways));
        choices
            .iter()
            .map(|choice| phrase(&Covered { ways: usual[&choice.name], ..choice.clone() }))
            .unique()
            .collect_vec()
    } else {
        if names.len() > MOST_NAMED {
            names.splice(MOST_NAMED - 1.., ["the others".to_owned()]);
        }
        let others = choices.iter().filter(|choice| !is_choose(choice)).map(phrase).unique();
        others.chain([format!("all values of {}", listed(names, "and"))]).collect()
    };
    if phrases.is_empty() { String::new() } else { format!("for {}, ", listed(phrases, "and")) }
}

fn phrase(choice: &Covered) -> String {
    let name = one_line(&choice.name);
    match (choice.kind, choice.ways) {
        (ChoiceKind::Choose, Some(1)) => format!("the one value of {name}"),
        (ChoiceKind::Choose, Some(2)) => format!("both values of {name}"),
        (ChoiceKind::Choose, Some(ways)) => format!("each of {} values of {name}", grouped(ways)),
        (ChoiceKind::Choose, None) => format!("every value of {name}"),
        (ChoiceKind::Decide, _) => format!("every decision on {name}"),
        (ChoiceKind::Either, _) => "every branch of `either`".to_owned(),
        (ChoiceKind::Repeat, _) => "any number of rounds".to_owned(),
        (ChoiceKind::Cut, _) => "every cut".to_owned(),
        (ChoiceKind::Take, _) => "every number taken".to_owned(),
        (ChoiceKind::Deal, _) => "every number dealt".to_owned(),
        (ChoiceKind::Put, _) => "every place to put cards in".to_owned(),
        (ChoiceKind::Pickup, _) => "every order of pickup".to_owned(),
        (ChoiceKind::Shuffle, _) => "every shuffle".to_owned(),
        (ChoiceKind::Riffle, _) => "every riffle".to_owned(),
        (ChoiceKind::Overhand, _) => "every overhand shuffle".to_owned(),
    }
}
