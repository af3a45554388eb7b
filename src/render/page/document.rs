//! The whole page, as `templates/document.html` needs it.

use askama::Template;

use super::artwork::designs;
use super::findings::Results;
use super::heading::Heading;
use super::listing::SourceListing;
use super::problem::sentence;
use super::quota::{CLAIM_BYTES, Quota, Truncated};
use super::step_list::{ListItem, StepList};
use super::text::clip;
use crate::base::wording::counted;
use crate::diagnostic::{FileId, Sources};
use crate::outcome::Proof;
use crate::perform::as_in_a_book;
use crate::render::{grouped, verdict_sentence};

/// What every page says of itself.
pub(crate) const SIGNATURE: &str = "Made with Patter";

const STYLE: &str = concat!(
    include_str!("style/page.css"),
    include_str!("style/table.css"),
    include_str!("style/player.css"),
    include_str!("style/sheet.css"),
    include_str!("style/findings.css"),
    include_str!("style/chart.css"),
    include_str!("style/print.css"),
);

/// Each after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("script/dom.js"),
    include_str!("script/layout.js"),
    include_str!("script/card.js"),
    include_str!("script/felt.js"),
    include_str!("script/sheet.js"),
    include_str!("script/crib.js"),
    include_str!("script/listing.js"),
    include_str!("script/follower.js"),
    include_str!("script/player.js"),
    include_str!("script/main.js"),
];

/// Displayed, it is the whole page. `as_report` is the part that the playground shows.
#[derive(Template)]
#[template(path = "document.html", config = "src/render/page/askama.toml", blocks = ["report"])]
pub(crate) struct Document {
    heading: Heading,
    /// Its name, and what it comes to.
    verdict: Option<(&'static str, String)>,
    claims: Truncated<Claim>,
    /// The witnesses that have no walkthrough.
    unplayed: usize,
    findings: Results,
    step_lists: Vec<StepList>,
    listing: SourceListing,
}

struct Claim {
    line: usize,
    text: String,
    verdict: &'static str,
}

impl Document {
    pub(super) fn new(
        sources: &Sources,
        proof: Option<&Proof>,
        findings: Results,
        step_lists: Vec<StepList>,
    ) -> Self {
        let script = &sources[FileId::SCRIPT];
        let endings = step_lists.iter().filter_map(|list| list.step_rows().next_back());
        let steps = endings.chain(step_lists.iter().flat_map(StepList::step_rows));
        let cited: Vec<usize> =
            steps.filter_map(|entry| Some(entry.place.as_ref()?.line)).collect();
        let listing = SourceListing::new(script, &cited);
        let verdict = proof.map(|proof| {
            let whole = verdict_sentence(proof, sources);
            (
                proof.verdict.name(),
                clip(&sentence(whole.split_once(": ").map_or(&whole, |(_, rest)| rest))),
            )
        });
        let claims = proof.map_or(&[][..], |proof| &proof.claims);
        let claims = Quota(CLAIM_BYTES).fit(claims, |quota, claim| Claim {
            line: sources.line(claim.span),
            text: quota.text(sources.text(claim.span)),
            verdict: claim.verdict.name(),
        });
        let unplayed =
            proof.map_or(0, |proof| proof.witnesses.len().saturating_sub(step_lists.len()));
        Self {
            heading: Heading::of(script),
            verdict,
            claims,
            unplayed,
            findings,
            step_lists,
            listing,
        }
    }

    /// In a staged routine's notes, the cribs follow the method.
    fn is_notes(&self) -> bool {
        self.verdict.is_none() && self.step_lists.iter().any(|list| list.effect.is_some())
    }

    /// Offers the spreadsheet however large it is, for a report that is not to be saved.
    #[cfg(feature = "playground")]
    pub(crate) fn offer_any_spreadsheet(&mut self) {
        self.findings.offers_spreadsheet = true;
    }

    /// Tells the verdict on a test that is marked `fails`, in place of that on its routine.
    #[cfg(feature = "playground")]
    pub(crate) fn expect_failure(&mut self, verdict: crate::outcome::Verdict) {
        use crate::outcome::Verdict::{Failed, Passed, Proved, Refuted};

        let (verdict, how) = match verdict {
            Refuted | Failed => (Passed, "and it does"),
            Proved => (Failed, "but nothing in it goes wrong"),
            _ => return,
        };
        let meaning = self.verdict.take().map(|(_, meaning)| meaning).unwrap_or_default();
        let meaning = format!("This test is marked `fails`, {how}. {meaning}");
        self.verdict = Some((verdict.name(), meaning));
    }
}

/// The modules as one, in which they share a scope and so need no imports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    itertools::join(lines.filter(|line| !line.starts_with("import ")), "\n")
}

/// "4,996 steps", or nothing for none.
fn amount(count: &usize, noun: &str) -> Option<String> {
    (*count > 0).then(|| counted(grouped(*count as u64), noun))
}
