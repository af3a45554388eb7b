//! Taking a query apart, in front of the engines.
//!
//! **By claim.** A claim moves no card and sets no variable. So a slice without it has the same
//! performances, and they go on where it would have stopped them. If every claim is in some slice
//! that is proved, so is the routine: its first failure would be one of that claim's slice, or else
//! of a move, which all slices share. After `shuffle`, a claim about the total of the pack needs
//! nothing remembered, and one about its order needs everything; only apart is the first proved.
//!
//! Where the slice of an `assert` goes on to the end, those of other claims stop after their own.
//! An `odds` before a trick that only an over-approximation can prove would else be undecided.
//!
//! **By act.** An *act* runs from one `deck` statement to the next, where no variable or card is
//! carried over. Every performance of it begins in the same state, so it can be checked alone.

use std::mem::discriminant;
use std::ops::Range;

use itertools::Itertools;

use super::query::{Goal, Query};
use crate::base::tuning::Mechanisms;
use crate::compile::{ClaimId, Outline, Pc, Program};
use crate::machine::Executable;

pub(super) struct Slice {
    executable: Executable,
    outline: Outline,
    starts_at: Option<Pc>,
    covers_patter: bool,
}

impl Slice {
    /// The whole routine, with only some of its claims.
    pub(super) fn of_claims(query: Query, keeps: impl Fn(ClaimId) -> bool) -> Self {
        Self::new(query, with_claims(query, keeps))
    }

    /// The whole routine with its patter, and no claim.
    pub(super) fn of_patter(query: Query) -> Self {
        let mut program = with_claims(query, |_| false);
        program.cover_patter();
        Self { covers_patter: true, ..Self::new(query, program) }
    }

    pub(super) fn of_act(query: Query, act: Range<Pc>, keeps: impl Fn(ClaimId) -> bool) -> Self {
        let (mut program, start) = (with_claims(query, keeps), act.start);
        program.confine(query.entry, act);
        let is_first = start == program.routine(query.entry.0).code.start;
        Self { starts_at: (!is_first).then_some(start), ..Self::new(query, program) }
    }

    fn new(query: Query, program: Program) -> Self {
        Self {
            outline: Outline::of(&program, query.script.sources(), query.entry),
            executable: query.executable.with_program(program),
            starts_at: None,
            covers_patter: query.covers_patter,
        }
    }

    pub(super) fn query<'a>(&'a self, whole: Query<'a>, goal: Goal) -> Query<'a> {
        let &Self { ref executable, ref outline, starts_at, covers_patter } = self;
        Query { executable, outline, starts_at, covers_patter, goal, ..whole }
    }
}

fn with_claims(query: Query, keeps: impl Fn(ClaimId) -> bool) -> Program {
    let mut program = query.program().for_slicing();
    for (_, &(pc, _)) in query.outline.claims.iter().filter(|&(&claim, _)| !keeps(claim)) {
        program.skip_statement(query.program(), pc);
    }
    program
}

/// One act with a few of its claims. A routine is proved once all its obligations are.
pub(super) struct Obligation {
    pub(super) act: Range<Pc>,
    pub(super) claims: Vec<ClaimId>,
    /// Where it ends, which for at least one obligation of each act is where that does.
    pub(super) end: Pc,
}

/// The obligations of a query, and the runs of them that are worth a slice: each act, each kind of
/// claim in it, and each obligation alone. Two runs are either disjoint or nested.
pub(super) fn obligations(query: Query) -> (Vec<Obligation>, Vec<Range<usize>>) {
    let (acts, mut obligations, mut runs) = (acts(query), Vec::new(), Vec::new());
    let most = query.tuning.most_slices.div_ceil(acts.len());
    for act in acts {
        let (first, claims) =
            (obligations.len(), outline_of(query, act.clone()).claims.into_keys());
        let mut kinds = vec![claims.collect_vec()];
        let mut each = kinds[0].len();
        if query.tuning.allows(Mechanisms::CLAIM_SLICES) && each > 1 {
            let kind = |&claim: &ClaimId| {
                let kind = query.kind_of(claim);
                (!kind.is_of_one_performance()).then(|| discriminant(kind))
            };
            let of_kind = |own| kinds[0].iter().copied().filter(|it| kind(it) == own).collect();
            kinds = kinds[0].iter().map(kind).unique().map(of_kind).collect();
            each = each.div_ceil(most);
        }
        for claims in kinds {
            let first = obligations.len();
            let groups = claims.chunks(each.max(1)).map(<[_]>::to_vec).pad_using(1, |_| Vec::new());
            obligations.extend(groups.map(|claims| Obligation {
                end: end_of(query, &act, &claims),
                act: act.clone(),
                claims,
            }));
            runs.push(first..obligations.len());
        }
        runs.push(first..obligations.len());
    }
    runs.extend((0..obligations.len()).map(|at| at..at + 1));
    let runs = runs.into_iter().unique().filter(|run| run.len() < obligations.len()).collect();
    (obligations, runs)
}

/// The first statement of an act from which on none of these claims is reached.
fn end_of(query: Query, act: &Range<Pc>, claims: &[ClaimId]) -> Pc {
    // A `find` or `decide` may be an error because of an `odds` before it.
    let is_assert = |&claim: &ClaimId| query.kind_of(claim).is_of_one_performance();
    let is_covered = !claims.iter().any(is_assert)
        && outline_of(query, act.clone()).claims.keys().any(is_assert);
    let may_end =
        |pc: &Pc| is_covered && act.contains(pc) && query.outline.first_sought().is_none();
    let starts =
        query.program().outermost_statements(query.entry).into_iter().filter(may_end).collect_vec();
    let is_too_soon =
        |&start: &Pc| outline_of(query, start..act.end).claims.keys().any(|it| claims.contains(it));
    starts.get(starts.partition_point(is_too_soon)).copied().unwrap_or(act.end)
}

fn acts(query: Query) -> Vec<Range<Pc>> {
    let (program, tuning) = (query.program(), query.tuning);
    let code = program.routine(query.entry.0).code.clone();
    let starts = tuning.allows(Mechanisms::DECK_SLICES).then(|| program.fresh_starts(query.entry));
    let starts = starts.unwrap_or_default();
    let mut bounds = vec![code.start];
    for &start in starts.iter().step_by(starts.len().div_ceil(tuning.most_slices).max(1)) {
        // A set-up with no fork in it costs nothing, and stays with the act after it.
        let latest = outline_of(query, bounds[bounds.len() - 1]..start);
        if (latest.mixes || latest.find(program, |it| it.is_choice()).is_some())
            && are_independent(query, code.start..start, start..code.end)
        {
            bounds.push(start);
        }
    }
    bounds.into_iter().chain([code.end]).tuple_windows().map(|(start, end)| start..end).collect()
}

/// The visits of an `odds`, `deduce` or `reach` are judged together, so none may be in both.
fn are_independent(query: Query, earlier: Range<Pc>, later: Range<Pc>) -> bool {
    let (program, earlier, later) =
        (query.program(), outline_of(query, earlier), outline_of(query, later));
    let is_carried_over = |what: usize| {
        earlier.find(program, |it| it.outlasts_a_deck()[what]).is_some()
            && later.find(program, |it| it.looks_past_a_deck()[what]).is_some()
    };
    let mut shared = earlier.claims.keys().filter(|&claim| later.claims.contains_key(claim));
    !(0..3).any(is_carried_over)
        && shared.all(|&claim| query.kind_of(claim).is_of_one_performance())
}

fn outline_of(query: Query, code: Range<Pc>) -> Outline {
    Outline::of_part(query.program(), query.script.sources(), code)
}
