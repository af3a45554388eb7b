//! What a check found, cut to fit a page: problems, look-alikes, odds, cribs, ways and solutions.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::chart::Chart;
use super::picture::Picture;
use super::problem::Problem;
use super::quota::{FINDING_BYTES, Quota, Truncated};
use crate::cards::{CardView, PileView, TableView};
use crate::diagnostic::{Diagnostic, Sources};
use crate::outcome::{
    Choice, ChoiceKind, Crib, LookAlikes, Performance, Proof, RuleTable, Solution, SoughtStack,
    Verdict, Witness,
};
use crate::render::choices::mix_in_words;
use crate::render::rule_card::{RuleCard, side_by_side};
use crate::render::{in_words, spreadsheet};

/// In Base64. A page offers no larger spreadsheet.
const SPREADSHEET_BYTES: usize = 350_000;
/// In characters. The page's script deals a grid's columns onto a few cards if one is too narrow.
const WIDEST_GRID: usize = 200;

pub(super) struct Results {
    pub(super) problems: Truncated<Problem>,
    /// Those that lead to the failure.
    pub(super) choices: Truncated<String>,
    pub(super) twins: Option<LookAlikePair>,
    pub(super) charts: Truncated<Chart>,
    /// The figures of all the charts, as CSV in Base64.
    pub(super) spreadsheet: String,
    pub(super) offers_spreadsheet: bool,
    pub(super) cribs: Truncated<PocketCard>,
    pub(super) ways: Truncated<WitnessSection>,
    pub(super) solutions: Truncated<SolutionSection>,
    /// Whether the search stopped before it had tried every candidate.
    pub(super) maybe_more: bool,
}

/// Two performances that the clues can't tell apart, each with its target and its table.
pub(super) struct LookAlikePair {
    pub(super) target: String,
    pub(super) pair: [(String, Picture); 2],
    pub(super) clues: Truncated<(String, String)>,
}

pub(super) struct PocketCard {
    /// What a grid decides, which its titles don't say.
    pub(super) subject: Option<String>,
    pub(super) clues: Vec<String>,
    pub(super) targets: Vec<String>,
    pub(super) rows: Truncated<(Vec<String>, Vec<String>)>,
    /// The rows after so many can't win.
    pub(super) hopeful: usize,
}

pub(super) struct WitnessSection {
    pub(super) statement: String,
    pub(super) choices: Truncated<String>,
}

pub(super) struct SolutionSection {
    pub(super) values: Truncated<(String, String)>,
    pub(super) stacks: Truncated<StackPicture>,
}

pub(super) struct StackPicture {
    /// The cards that may change places are marked.
    pub(super) picture: Picture,
    pub(super) has_free_cards: bool,
}

impl Results {
    pub(super) fn has_charts(&self, of_averages: bool) -> bool {
        self.charts.kept.iter().any(|chart| chart.is_average == of_averages)
    }

    pub(super) fn of_performance(
        performance: &Performance,
        cribs: &[Crib],
        sources: &Sources,
    ) -> Self {
        Self {
            problems: problems(&performance.diagnostics, false, sources),
            cribs: pocket_cards(cribs, &performance.rules),
            solutions: Quota(FINDING_BYTES)
                .fit(performance.solution.as_slice(), SolutionSection::new),
            ..Self::of_proof(&Proof::new(Verdict::Passed), sources)
        }
    }

    pub(super) fn of_proof(proof: &Proof, sources: &Sources) -> Self {
        let counterexample = proof.counterexample.as_ref();
        let look_alikes =
            counterexample.and_then(|counterexample| counterexample.look_alikes.as_deref());
        let has_steps = look_alikes.is_some_and(|it| it.pair[0].replay.is_some())
            || counterexample.is_some_and(|one| one.replay.is_some());
        let found = proof.solutions.as_ref().map_or(&[][..], |solutions| &solutions.found);
        let choices =
            counterexample.filter(|_| look_alikes.is_none()).map_or(&[][..], |one| &one.choices);
        let spreadsheet = BASE64_STANDARD.encode(spreadsheet(proof, sources));
        let mut performances = Quota(FINDING_BYTES);
        Self {
            problems: problems(&proof.diagnostics, !has_steps, sources),
            choices: performances.fit(choices, choice),
            twins: look_alikes
                .map(|look_alikes| LookAlikePair::new(&mut performances, look_alikes)),
            ways: performances.fit(&proof.witnesses, |quota, witness| {
                WitnessSection::new(quota, witness, sources)
            }),
            charts: Quota(FINDING_BYTES)
                .fit(&proof.odds_and_estimates(), |quota, odds| Chart::new(quota, odds, sources)),
            offers_spreadsheet: spreadsheet.len() <= SPREADSHEET_BYTES,
            spreadsheet,
            cribs: pocket_cards(&proof.cribs, &proof.rules),
            solutions: Quota(FINDING_BYTES).fit(found, SolutionSection::new),
            maybe_more: proof.solutions.as_ref().is_some_and(|solutions| !solutions.complete),
        }
    }
}

fn problems(diagnostics: &[Diagnostic], pictured: bool, sources: &Sources) -> Truncated<Problem> {
    Quota(FINDING_BYTES)
        .fit(diagnostics, |quota, diagnostic| Problem::new(diagnostic, pictured, sources, quota))
}

/// Leaves out the order that a shuffle gave, which the picture of the table shows.
fn choice(quota: &mut Quota, choice: &Choice) -> String {
    match choice.kind {
        ChoiceKind::Shuffle | ChoiceKind::Riffle => quota.text(&mix_in_words(choice)),
        _ => quota.text(&in_words(choice)),
    }
}

fn named_value(quota: &mut Quota, (name, value): &(String, String)) -> (String, String) {
    (quota.text(name), quota.text(value))
}

impl LookAlikePair {
    fn new(quota: &mut Quota, LookAlikes { target, clues, pair }: &LookAlikes) -> Self {
        Self {
            target: quota.text(target),
            pair: pair
                .each_ref()
                .map(|one| (quota.text(&one.target), quota.picture(&one.table, &[]))),
            clues: quota.fit(clues, named_value),
        }
    }
}

fn pocket_cards(cribs: &[Crib], rules: &[RuleTable]) -> Truncated<PocketCard> {
    let cards = side_by_side(rules).into_iter().map(|rules| RuleCard::of(&rules, WIDEST_GRID));
    let cards: Vec<_> = cards.chain(cribs.iter().map(RuleCard::of_crib)).collect();
    Quota(FINDING_BYTES).fit(&cards, PocketCard::new)
}

impl PocketCard {
    fn new(quota: &mut Quota, card: &RuleCard) -> Self {
        let texts = |quota: &mut Quota, texts: &[String], most: usize| -> Vec<String> {
            texts.iter().take(most).map(|text| quota.text(text)).collect()
        };
        let targets = texts(quota, &card.targets, usize::MAX);
        let clues = quota.fit(&card.clues, |quota, clue| quota.text(clue)).kept;
        let rows = quota.fit(&card.rows, |quota, (values, answers)| {
            (texts(quota, values, clues.len()), texts(quota, answers, targets.len()))
        });
        let subject = card.subject.as_ref().map(|it| quota.text(it));
        Self { subject, clues, targets, rows, hopeful: card.rows.len() - card.hopeless }
    }
}

impl WitnessSection {
    fn new(quota: &mut Quota, witness: &Witness, sources: &Sources) -> Self {
        let statement = quota.text(sources.text(witness.span));
        Self { statement, choices: quota.fit(&witness.words, |quota, words| quota.text(words)) }
    }
}

impl SolutionSection {
    fn new(quota: &mut Quota, solution: &Solution) -> Self {
        Self {
            stacks: quota.fit(&solution.stacks, StackPicture::new),
            values: quota.fit(&solution.values, named_value),
        }
    }
}

impl StackPicture {
    fn new(quota: &mut Quota, stack: &SoughtStack) -> Self {
        let cards = (1..)
            .zip(&stack.cards)
            .map(|(home, card)| CardView { back: card.back, face: card.face, face_up: true, home })
            .collect();
        let table = TableView {
            piles: vec![PileView { name: stack.name.clone(), number: None, cards, width: None }],
        };
        let free = if stack.free.len() > 1 { &stack.free[..] } else { &[] };
        Self { picture: quota.picture(&table, free), has_free_cards: !free.is_empty() }
    }
}
