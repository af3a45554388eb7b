//! Case analysis: tabulating an expression by running it once for each case.
//!
//! While an analysis is under way, a question about an unknown card is no fork. It splits the faces
//! that the card is still assumed to have by their answers, and the run goes on with one part. The
//! next run takes another, depth first. `if color(c) == red then value(c) else 0` takes 14 runs,
//! which together say what it gives for every face.

use super::attribute::AttributeId;
use super::plain::Plain;
use crate::cards::table::CardId;

/// For each card, the cells (face or home, and side) that it may be in. Empty means any.
type Case = Vec<Vec<usize>>;

#[derive(Default)]
pub(crate) struct CaseAnalysis {
    pub(super) most_cards: usize,
    /// The cards asked about, each with the first attribute asked, which fixes its domain.
    pub(super) cards: Vec<(CardId, AttributeId)>,
    pub(super) case: Case,
    /// For each split on the way to this case, the part that is taken and how many there are.
    pub(super) path: Vec<(usize, usize)>,
    /// How much of the path this run has followed.
    pub(super) depth: usize,
    /// `None` where the expression fails.
    pub(super) results: Vec<(Case, Option<Plain>)>,
}

impl CaseAnalysis {
    pub(crate) fn of_at_most(most_cards: usize) -> Self {
        Self { most_cards, ..Self::default() }
    }

    /// Takes the result of a run, and gives whether another is needed.
    pub(crate) fn note(&mut self, result: Option<Plain>) -> bool {
        self.results.push((std::mem::take(&mut self.case), result));
        while self.path.pop_if(|(part, parts)| *part + 1 == *parts).is_some() {}
        self.depth = 0;
        self.path.last_mut().map(|(part, _)| *part += 1).is_some()
    }

    /// A card that a run has not asked about may be anything.
    pub(super) fn result_at(&self, cells: &[usize]) -> Option<&Plain> {
        let holds = |case: &Case| case.iter().zip(cells).all(|(own, it)| includes(own, *it));
        self.results.iter().find(|(case, _)| holds(case))?.1.as_ref()
    }

    /// The results for each class of the cards after these, as lists within lists.
    pub(super) fn rows(&self, cells: &[usize], classes: &[Vec<usize>]) -> Option<Plain> {
        let Some(next) = classes.get(cells.len()) else { return self.result_at(cells).cloned() };
        let row = |&cell: &usize| self.rows(&[cells, &[cell]].concat(), classes);
        next.iter().map(row).collect::<Option<_>>().map(Plain::List)
    }
}

pub(super) fn includes(cells: &[usize], cell: usize) -> bool {
    cells.is_empty() || cells.binary_search(&cell).is_ok()
}
