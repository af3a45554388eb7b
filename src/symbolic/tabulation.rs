//! Answering questions during a [`CaseAnalysis`], and tabulating its results.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use super::attribute::{AttributeId, Tabulated};
use super::cases::{CaseAnalysis, includes};
use super::inquirer::Inquirer;
use super::pack::Pack;
use super::plain::Plain;
use super::question::{Lookup, Question};
use super::sum::{Joint, Linear, Sum, Term};
use crate::cards::table::{CardId, Side, Slot};

/// What an analysis comes to.
pub(crate) enum Tabulation {
    OfOne(Slot, Tabulated),
    OfSeveral(Sum),
}

impl<'a> Inquirer<'a> {
    #[inline]
    pub(crate) fn is_analysing(&self) -> bool {
        self.analysis.borrow().is_some()
    }

    /// What the case at hand assumes of a term. It breaks off if there would be too many cases.
    #[cold]
    pub(super) fn assumed(&self, pack: &Pack, term: Term) -> Lookup<&'a Plain> {
        let (term, mut analysis) = (self.followed(pack, term), self.analysis.borrow_mut());
        let CaseAnalysis { most_cards, cards, case, path, depth, results } =
            analysis.as_mut().expect("an analysis is under way");
        let attribute = self.attributes.get(term.attribute);
        let at = cards.iter().position(|&(card, _)| card == term.card()).unwrap_or_else(|| {
            cards.push((term.card(), term.attribute));
            cards.len() - 1
        });
        let most = match cards.len() {
            1 => self.tuning.largest_domain,
            _ => self.tuning.most_joint_cases,
        };
        if cards.len() > *most_cards
            || attribute.cells() > 2 * self.tuning.largest_domain
            || !attribute.shares_domain_with(self.attributes.get(cards[at].1))
        {
            return Break(Question::Deferred);
        }
        case.resize(cards.len(), Vec::new());
        if case[at].is_empty() {
            case[at].extend(0..attribute.cells());
        }
        let answer = |&cell: &usize| attribute.of_cell(cell, term.slot.side());
        let parts = case[at].iter().map(answer).dedup().sorted_unstable().dedup().collect_vec();
        if *depth == path.len() {
            path.push((0, parts.len()));
        }
        let taken = parts[path[*depth].0];
        case[at].retain(|cell| answer(cell) == taken);
        *depth += 1;
        self.spend(attribute.cells())?;
        let ahead = path.iter().map(|&(part, parts)| parts - part).fold(1, usize::saturating_mul);
        if results.len() + if cards.len() > 1 { ahead } else { 1 } > most {
            return Break(Question::Deferred);
        }
        Continue(&attribute.values()[taken as usize])
    }

    /// The results of a finished analysis. With several cards, `None` if any case fails.
    pub(crate) fn tabulation(&self, analysis: &CaseAnalysis) -> Option<Tabulation> {
        let slot = |card| Slot::new(card, Side::HIDDEN);
        if let [(card, input)] = analysis.cards[..] {
            let mut results = vec![None; self.attributes.get(input).cells()];
            for (case, result) in &analysis.results {
                case.iter().flatten().for_each(|&cell| results[cell] = result.as_ref());
            }
            let tabulated = self.attributes.by_cell(input, |cell| results[cell].cloned());
            return Some(Tabulation::OfOne(slot(card), tabulated));
        }
        // Cells that every case treats alike are one class, for which the first stands.
        let (mut classes, mut class_of) = (Vec::new(), Vec::new());
        for (at, &(_, input)) in analysis.cards.iter().enumerate() {
            let cases = || analysis.results.iter().filter_map(|(case, _)| case.get(at));
            let key = |cell| cases().map(|cells| includes(cells, cell)).collect_vec();
            let keys = (0..self.attributes.get(input).cells()).map(key).collect_vec();
            let firsts = (0..keys.len()).unique_by(|&cell| &keys[cell]).collect_vec();
            let class = |key: &Vec<bool>| firsts.iter().position(|&first| keys[first] == *key);
            class_of.push(keys.iter().map(class).collect::<Option<Vec<_>>>()?);
            classes.push(firsts);
        }
        let rows = classes.first()?.iter().map(|&cell| analysis.rows(&[cell], &classes));
        let rows: Vec<Plain> = rows.collect::<Option<_>>()?;
        let term = |(at, &(card, input)): (usize, &(CardId, AttributeId))| {
            let value = |class: usize| match at {
                0 => rows[class].clone(),
                _ => Plain::Number(class as i64),
            };
            let tabulated = self.attributes.by_cell(input, |cell| Some(value(class_of[at][cell])));
            Some(self.term(slot(card), tabulated.values?))
        };
        let terms = analysis.cards.iter().enumerate().map(term).collect::<Option<_>>()?;
        Some(Tabulation::OfSeveral(
            Linear { joints: vec![Joint { factor: 1, terms }], ..Linear::default() }.into(),
        ))
    }
}
