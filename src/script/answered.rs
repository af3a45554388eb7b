//! The REPL's entries without the questions that they have asked, so that a new question doesn't
//! pay for the old ones.

use std::sync::Arc;

use super::load::{Environment, Given, translate};
use super::loaded::{Rejected, Script};
use crate::diagnostic::{FileId, Source};
use crate::syntax;
use crate::syntax::tree::{Block, ExprKind, StatementKind, Tree};

/// Loads a script without the body's questions that stand before this byte. It must have no `find`
/// or `decide`, whose answers depend on every claim.
pub(crate) fn load_asking_from(
    start: usize,
    source: Arc<Source>,
    environment: Environment,
) -> Result<Script, Rejected> {
    let tree = syntax::read_from(&source, FileId::SCRIPT, 0).map(|mut statements| {
        drop_questions(&mut statements, start);
        Tree { statements, ..Tree::default() }
    });
    let given = Given { tree, ..Given::default() };
    let (compiled, ()) = translate(source, given, environment, |_, _, _| ())?;
    compiled.link(|_| None, environment.budget)
}

fn drop_questions(block: &mut Block, end: usize) {
    use StatementKind as S;
    block.retain_mut(|statement| {
        let inside = |block: &mut Block| drop_questions(block, end);
        match &mut statement.kind {
            _ if statement.span.bytes().start >= end => {}
            S::Odds(_) | S::Reach(_) => return false,
            // The performer may go on to use a variable that has been deduced.
            S::Deduce { target, .. } => return matches!(target.kind, ExprKind::Name(_)),
            S::If { branches, otherwise } => {
                branches.iter_mut().map(|(_, body)| body).chain(otherwise).for_each(inside);
            }
            S::Either(branches) => branches.iter_mut().for_each(inside),
            S::Repeat { body, .. }
            | S::While { body, .. }
            | S::For { body, .. }
            | S::RepeatAny(body)
            | S::Staged { body, .. } => inside(body),
            _ => {}
        }
        true
    });
}
