//! A script with many tests, as several scripts with a few each.
//!
//! A check copies and analyses the whole program, so each test would otherwise pay for all others.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::load::{Environment, Given, translate};
use super::loaded::{Rejected, Script};
use crate::diagnostic::{Source, Sources};
use crate::resolve::{Body, Definition, Resolution};
use crate::syntax::tree::{Block, StatementKind, Tree};

pub(crate) struct Batches {
    pub(crate) whole: Script,
    source: Arc<Source>,
    /// For each batch, its tests and the declarations that they need. Empty if one is enough.
    blocks: Vec<Block>,
}

impl Batches {
    /// How many tests make a batch.
    pub(crate) const SIZE: usize = 32;

    pub(crate) fn load(source: Source, environment: Environment) -> Result<Self, Rejected> {
        let source = Arc::new(source);
        let (compiled, blocks) = translate(source.clone(), Given::default(), environment, blocks)?;
        Ok(Self { whole: compiled.link(|_| None, environment.budget)?, source, blocks })
    }

    /// A script with just the tests of one batch. `None` where the whole must serve.
    pub(crate) fn get(&self, batch: usize, environment: Environment) -> Option<Script> {
        let tree = Some(Tree { statements: self.blocks.get(batch)?.clone(), ..Tree::default() });
        let given = Given { tree, piles: &self.whole.pile_names()[1..], observer: None };
        let (compiled, ()) =
            translate(self.source.clone(), given, environment, |_, _, _| ()).ok()?;
        let constants: FxHashMap<_, _> = self.whole.executable().constant_values().collect();
        compiled.link(|span| constants.get(&span).copied().cloned(), environment.budget).ok()
    }
}

fn blocks(tree: &Tree, resolution: &Resolution, _: &Sources) -> Vec<Block> {
    let (statements, routines) = (&tree.statements, &resolution.routines);
    let is_a_test = |&id: &usize| matches!(routines[id].body, Body::Test { .. });
    let tests: Vec<_> = (0..routines.len()).filter(is_a_test).collect();
    let uses = statements.iter().positions(|it| matches!(it.kind, StatementKind::Use(_)));
    let uses: Vec<_> = uses.collect();
    let block = |tests: &[usize]| {
        let (mut pending, mut needed) = (tests.to_vec(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            let references = needed.insert(id).then(|| routines[id].references.values());
            pending.extend(references.into_iter().flatten().filter_map(|it| match *it {
                Definition::Constant(id) | Definition::Function(id) | Definition::Move(id) => {
                    Some(id as usize)
                }
                _ => None,
            }));
        }
        let spans = needed.into_iter().map(|id| routines[id].span);
        let own =
            spans.filter_map(|span| statements.binary_search_by_key(&span, |it| it.span).ok());
        own.chain(uses.iter().copied()).sorted().map(|at| statements[at].clone()).collect()
    };
    tests.chunks(Batches::SIZE).filter(|_| tests.len() > Batches::SIZE).map(block).collect()
}
