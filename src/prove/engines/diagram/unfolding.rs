//! From a script to a diagram, a layer at a time.
//!
//! The machine runs with no reduction that looks at several draws at once. At its first look at a
//! draw, the card becomes a copy of each class of its urn in turn, and the urn stays full. A state
//! is thus a function of the classes drawn, and holds no record of them that the script doesn't
//! keep. Whatever else a machine may ask, such as where in an urn a card lies, ends the attempt.

use std::mem;
use std::task::Poll;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::mdd::{Interner, Layer, Mdd, Node};
use crate::abstraction::{Abstraction, Encoder};
use crate::base::reductions::Reductions;
use crate::cards::table::CardId;
use crate::compile::{ClaimId, Instruction, Pc};
use crate::machine::{Answer, Event, Fork, Machine, Mode, Plain, Refinement, State, Ways};
use crate::outcome::{ChoiceKind, Stats};
use crate::prove::case::{Case, Inconclusive, Work};
use crate::prove::explore::work_of;
use crate::symbolic::Class;

/// The most nodes in a layer, which is enough for every subset of 13 values.
const WIDEST: usize = 20_000;
/// The most classes in all urns and choices together. This also ends a loop that goes on choosing
/// or shuffling.
const MOST_CLASSES: usize = 400;
/// How often a `while` may report a round between two draws, before it is taken to be endless.
pub(super) const MOST_ROUNDS: usize = 64;

/// The outcome of all the performances that fail or meet an error.
pub(super) const FAILURE: Node = 0;

/// Something that a performance has passed, and that the proof must tell of.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Mark {
    /// A claim, a mix or a `deck` statement.
    Visited(Pc),
    /// A choice, with its number of ways.
    Chose(Pc, u64),
    Odds(ClaimId, Plain),
}

/// What a performance gets from one layer.
#[derive(Clone, Copy)]
pub(super) enum Pick {
    Way(u64),
    Card(Class),
}

/// What an urn of the diagram stands for.
#[derive(Clone, PartialEq)]
enum Source {
    Choice(u64),
    /// A shuffle's urn, by how many others the performance drew from before it, with its classes
    /// and their sizes.
    Shuffle(usize, Vec<(Class, u32)>),
}

/// The diagram as the script made it, and what its parts mean.
#[derive(Default)]
pub(super) struct Unfolded {
    pub(super) mdd: Mdd,
    /// For each outcome, its marks in order. That of [`FAILURE`] means nothing.
    pub(super) histories: Interner<Vec<Mark>>,
    pub(super) choice_kinds: FxHashMap<Pc, ChoiceKind>,
    sources: Vec<Source>,
    /// By layer and node, whether it takes the layer's draw. The others wait for a later layer.
    takes: Vec<Vec<bool>>,
}

impl Unfolded {
    /// The choices and cards of the performance that takes these classes, one from each layer.
    pub(super) fn picks(&self, classes: &[usize]) -> Vec<Pick> {
        let (mut node, mut picks) = (self.mdd.root, Vec::new());
        for (layer, takes, &class) in itertools::izip!(&self.mdd.layers, &self.takes, classes) {
            picks.extend(takes[node as usize].then(|| match &self.sources[layer.urn] {
                Source::Choice(_) => Pick::Way(class as u64),
                Source::Shuffle(_, classes) => Pick::Card(classes[class].0),
            }));
            node = layer.children(node)[class];
        }
        picks
    }
}

/// A node of the diagram: an encoded state that waits for a draw or a choice, or an outcome.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Point {
    Waiting { key: Vec<u8>, past: Past, is_choice: bool },
    Ended(Node),
}

/// What a node knows beyond its state.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Past {
    /// Its marks so far, as an index into `histories`.
    history: usize,
    /// For each urn of the state that has been drawn from, the diagram's.
    urns: SmallVec<[Option<usize>; 2]>,
    /// How many urns have been drawn from.
    opened: usize,
}

/// What a machine needs in order to go on.
#[derive(Clone, Copy)]
enum Need {
    Choice(u64),
    /// A card for this draw, from this urn of the diagram.
    Draw(CardId, usize),
    /// The state was stored for a question that it no longer has.
    Nothing,
}

pub(super) struct Unfolding<'a> {
    case: Case<'a>,
    abstraction: Abstraction,
    machine: Machine<'a>,
    encoder: Encoder,
    saved: State,
    unfolded: Unfolded,
    /// The nodes of the last layer, and those that its edges so far lead to.
    nodes: Interner<Point>,
    children: Interner<Point>,
    pub(super) stats: Stats,
}

/// The machine that unfolds a case, or that follows one path of it again.
pub(super) fn machine(case: Case<'_>, mode: Mode) -> Machine<'_> {
    let reductions = case.reductions & (Reductions::URNS | Reductions::FORMULAS);
    Case { reductions, ..case }.machine(mode)
}

impl<'a> Unfolding<'a> {
    pub(super) fn new(case: Case<'a>) -> Self {
        let mut abstraction = Abstraction::blank();
        abstraction.learn(case.program(), [(Refinement::EveryOrder, 0)]);
        Self::with(case, abstraction, Stats::default())
    }

    fn with(case: Case<'a>, abstraction: Abstraction, stats: Stats) -> Self {
        let (encoder, saved, unfolded, nodes, children) = Default::default();
        let machine = machine(case, Mode::Lazy);
        Self { case, abstraction, machine, encoder, saved, unfolded, nodes, children, stats }
    }

    /// Does about so much work. The result is `None` if the script doesn't suit.
    pub(super) fn advance(&mut self, work: Work) -> Poll<Option<Unfolded>> {
        let enough = self.stats.work.saturating_add(work);
        while self.stats.work <= enough {
            match self.step() {
                Ok(Poll::Pending) => {}
                Ok(Poll::Ready(())) => return Poll::Ready(Some(mem::take(&mut self.unfolded))),
                Err(Inconclusive::Halted) => return Poll::Ready(None),
                Err(Inconclusive::Refine(refinements)) => {
                    self.abstraction.learn(self.case.program(), refinements);
                    if self.abstraction.is_total() {
                        return Poll::Ready(None);
                    }
                    self.stats.restarts += 1;
                    *self = Self::with(self.case, self.abstraction.clone(), self.stats);
                }
            }
        }
        Poll::Pending
    }

    fn step(&mut self) -> Result<Poll<()>, Inconclusive> {
        let done = self.unfolded.takes.last().map_or(0, Vec::len);
        if self.unfolded.histories.is_empty() {
            // No performance has this history, so its index is free for the failures.
            self.unfolded.histories.insert(vec![Mark::Chose(0, 0)]);
            let history = self.unfolded.histories.insert_full(Vec::new()).0;
            self.follow(&Past { history, ..Past::default() })?;
        } else if done < self.nodes.len() {
            self.expand(done)?;
        } else {
            return self.begin_layer();
        }
        Ok(Poll::Pending)
    }

    /// Choices go first, since a node that waits through a draw uses up a card of the urn.
    fn begin_layer(&mut self) -> Result<Poll<()>, Inconclusive> {
        self.nodes = mem::take(&mut self.children);
        self.stats.states += self.nodes.len() as u64;
        let is_choice = |point: &&Point| matches!(point, Point::Waiting { is_choice: true, .. });
        let waiting = self.nodes.iter().filter(|point| matches!(point, Point::Waiting { .. }));
        let Some(Point::Waiting { key, mut past, .. }) =
            waiting.min_by_key(|point| !is_choice(point)).cloned()
        else {
            return self.finish().map(Poll::Ready);
        };
        let urn = match self.stand_at(&key, &mut past)? {
            Need::Draw(_, urn) => urn,
            Need::Choice(ways) => self.add_urn(Source::Choice(ways))?,
            Need::Nothing => self.add_urn(Source::Choice(1))?,
        };
        let Unfolded { mdd, takes, .. } = &mut self.unfolded;
        let drawn = mdd.layers.iter().filter(|layer| layer.urn == urn).count();
        require(drawn < mdd.urns[urn].iter().sum::<u32>() as usize)?;
        mdd.layers.push(Layer { urn, classes: mdd.urns[urn].len(), edges: Vec::new() });
        takes.push(Vec::new());
        Ok(Poll::Pending)
    }

    fn finish(&mut self) -> Result<(), Inconclusive> {
        let Unfolded { mdd, histories, .. } = &mut self.unfolded;
        let last = mdd.layers.last_mut().ok_or(Inconclusive::Halted)?;
        for child in &mut last.edges {
            if let Point::Ended(outcome) = self.nodes[*child as usize] {
                *child = outcome;
            }
        }
        mdd.outcomes = histories.len();
        Ok(())
    }

    /// Gives a node of the last layer its edges.
    fn expand(&mut self, node: usize) -> Result<(), Inconclusive> {
        let at = self.unfolded.mdd.layers.len() - 1;
        let Layer { urn, classes, .. } = self.unfolded.mdd.layers[at];
        let (point, source) = (self.nodes[node].clone(), self.unfolded.sources[urn].clone());
        let (mut children, mut takes) = (Vec::new(), false);
        if let Point::Waiting { key, past, .. } = &point {
            let mut past = past.clone();
            let need = self.stand_at(key, &mut past)?;
            self.machine.save_proof_in(&mut self.saved);
            for class in 0..classes {
                self.machine.resume_proof_from(&self.saved);
                let State { pack, table, .. } = &mut self.machine.state;
                match (need, &source) {
                    (Need::Draw(card, own), Source::Shuffle(_, classes)) if own == urn => {
                        pack.draw_a_copy(card, classes[class].0, table)
                    }
                    (Need::Choice(own), &Source::Choice(ways)) if own == ways => {
                        self.machine.answer(Answer::Way(class as u64))
                    }
                    (Need::Nothing, _) => self.abstraction.decode(key, &mut self.machine),
                    _ => break,
                }
                children.push(self.follow(&past)?);
                takes = !matches!(need, Need::Nothing);
            }
        }
        if children.is_empty() {
            children = vec![self.children.insert_full(point).0 as Node; classes];
        }
        self.stats.work += 1;
        self.unfolded.mdd.layers[at].edges.extend(children);
        self.unfolded.takes[at].push(takes);
        require(self.children.len() <= WIDEST)
    }

    fn stand_at(&mut self, key: &[u8], past: &mut Past) -> Result<Need, Inconclusive> {
        self.abstraction.decode(key, &mut self.machine);
        self.stats.work += work_of(key);
        match self.machine.step() {
            Some(Event::Reveal(reveal)) => {
                let card = reveal.draw().ok_or(Inconclusive::Halted)?;
                Ok(Need::Draw(card, self.urn_of(card, past)?))
            }
            Some(Event::Fork(fork @ Fork { kind, ways: Ways::Even(ways) })) => {
                require(fork.is_choice() && kind != ChoiceKind::Repeat)?;
                let pc = self.machine.state.pc();
                self.unfolded.choice_kinds.insert(pc, kind);
                past.history = self.marked(past.history, vec![Mark::Chose(pc, ways)]);
                Ok(Need::Choice(ways))
            }
            Some(Event::Fork(_)) => Err(Inconclusive::Halted),
            Some(Event::Refine(refinement)) => Err(self.refine(refinement)),
            _ => Ok(Need::Nothing),
        }
    }

    /// The diagram's urn for a draw. It keeps the classes that it had at its first draw, since an
    /// abstraction only ever forgets more as the script goes on.
    fn urn_of(&mut self, card: CardId, past: &mut Past) -> Result<usize, Inconclusive> {
        let pack = &self.machine.state.pack;
        let own = pack.urn_of(card).ok_or(Inconclusive::Halted)?;
        past.urns.resize(pack.urns.len(), None);
        if let Some(urn) = past.urns[own as usize] {
            let size: u32 = self.unfolded.mdd.urns[urn].iter().sum();
            return require(pack.urns[own as usize].total() == size).map(|()| urn);
        }
        let source =
            Source::Shuffle(past.opened, pack.classes_in(own).ok_or(Inconclusive::Halted)?);
        let known = self.unfolded.sources.iter().position(|other| *other == source);
        let urn = known.map_or_else(|| self.add_urn(source), Ok)?;
        (past.urns[own as usize], past.opened) = (Some(urn), past.opened + 1);
        Ok(urn)
    }

    fn add_urn(&mut self, source: Source) -> Result<usize, Inconclusive> {
        let Unfolded { mdd, sources, .. } = &mut self.unfolded;
        mdd.urns.push(match &source {
            Source::Choice(ways) => vec![1; (*ways).min(MOST_CLASSES as u64 + 1) as usize],
            Source::Shuffle(_, classes) => classes.iter().map(|&(_, size)| size).collect(),
        });
        sources.push(source);
        require(mdd.urns.iter().map(Vec::len).sum::<usize>() <= MOST_CLASSES)?;
        Ok(sources.len() - 1)
    }

    /// Runs the machine until it needs something or ends, and gives that node of the next layer.
    fn follow(&mut self, past: &Past) -> Result<Node, Inconclusive> {
        self.case.spend(self.machine.laid())?;
        self.stats.ways += 1;
        self.stats.work += 1;
        self.machine.visited.clear();
        let (mut marks, mut rounds) = (Vec::new(), 0);
        let event = loop {
            match self.machine.run() {
                Event::Odds(claim, value) if marks.len() < WIDEST => {
                    marks.push(Mark::Odds(claim, value))
                }
                Event::Round if rounds < MOST_ROUNDS => rounds += 1,
                other => break other,
            }
        };
        self.stats.work += (marks.len() + rounds * self.machine.laid()) as Work;
        marks.extend(self.machine.visited.ones().map(|pc| Mark::Visited(pc as Pc)));
        let point = match event {
            Event::Fault(_) | Event::Refuted => Point::Ended(FAILURE),
            Event::End => Point::Ended(self.marked(past.history, marks) as Node),
            Event::Unknown | Event::Fork(_) => {
                let history = self.marked(past.history, marks);
                self.waiting(Past { history, ..past.clone() }, matches!(event, Event::Fork(_)))
            }
            Event::Refine(refinement) => return Err(self.refine(refinement)),
            _ => return Err(Inconclusive::Halted),
        };
        Ok(self.children.insert_full(point).0 as Node)
    }

    fn waiting(&mut self, mut past: Past, is_choice: bool) -> Point {
        let (program, mut key) = (self.case.program(), Vec::with_capacity(256));
        self.encoder.encode(&self.machine.state, program, &self.abstraction, &mut key);
        self.stats.work += work_of(&key);
        // A `deck` statement does away with all urns, and new ones take their indexes.
        let lays = |pc| matches!(program.instruction(pc as Pc), Instruction::Deck(_));
        if self.machine.visited.ones().any(lays) {
            past.urns.clear();
        }
        let carried = |&urn: &u32| past.urns.get(urn as usize).copied().flatten();
        let urns = self.encoder.urns_met().iter().map(carried).collect();
        Point::Waiting { key, past: Past { urns, ..past }, is_choice }
    }

    /// The history with these marks added. An `odds` counts each time that it is passed, and any
    /// other mark once.
    fn marked(&mut self, history: usize, mut marks: Vec<Mark>) -> usize {
        let histories = &mut self.unfolded.histories;
        marks.retain(|mark| matches!(mark, Mark::Odds(..)) || !histories[history].contains(mark));
        if marks.is_empty() {
            return history;
        }
        let all = histories[history].iter().cloned().chain(marks).sorted().collect_vec();
        self.stats.work += all.len() as Work;
        histories.insert_full(all).0
    }

    fn refine(&self, refinement: Refinement) -> Inconclusive {
        Inconclusive::Refine(vec![(refinement, self.machine.state.outermost_pc())])
    }
}

fn require(condition: bool) -> Result<(), Inconclusive> {
    condition.then_some(()).ok_or(Inconclusive::Halted)
}
