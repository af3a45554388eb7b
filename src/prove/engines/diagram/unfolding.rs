//! From a script to a diagram, a layer at a time.
//!
//! The machine runs with no reduction that looks at several draws at once. At its first look at a
//! draw, the card becomes a copy of each class of its urn in turn, and the urn stays full. A state
//! is thus a function of the classes drawn, and holds no record of them that the script doesn't
//! keep. Whatever else a machine may ask, such as where in an urn a card lies, ends the attempt.

use std::mem;

use itertools::Itertools;
use smallvec::SmallVec;

use super::mdd::{Interner, Layer, Mdd, Vertex};
use crate::abstraction::{Abstraction, Encoder};
use crate::base::tuning::Mechanisms;
use crate::cards::table::CardId;
use crate::compile::{ClaimId, Instruction, Pc};
use crate::machine::{Answer, Event, Fork, Machine, Mode, Plain, Refinement, State, Ways};
use crate::outcome::{ChoiceKind, Stats};
use crate::prove::engines::engine::Turn;
use crate::prove::explore::run_to_a_fork;
use crate::prove::query::{Attempt, Query, Stop, require};
use crate::symbolic::UrnClass;

const STEPS_PER_EDGE: usize = 32;
const NO_DRAW: Stop = Stop::GaveUp("it needs more than the next draw of a shuffle");

/// The outcome of all the performances that fail or meet an error.
pub(super) const FAILURE: Vertex = 0;

/// Something that a performance has passed, and that the proof must tell of.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Mark {
    /// A claim, a mix or a `deck` statement.
    Visited(Pc),
    /// A choice, with its kind and its number of ways.
    Chose(Pc, ChoiceKind, u64),
    Odds(ClaimId, Plain),
}

/// What a performance gets from one layer.
#[derive(Clone, Copy)]
pub(super) enum Drawn {
    Way(u64),
    Card(UrnClass),
}

/// What an urn of the diagram stands for.
#[derive(Clone, PartialEq)]
enum UrnOrigin {
    Choice(u64),
    /// A shuffle's urn, by how many others the performance drew from before it, with its classes
    /// and their sizes.
    Shuffle(usize, Vec<(UrnClass, u32)>),
}

/// The diagram as the script made it, and what its parts mean.
#[derive(Default)]
pub(super) struct Unfolded {
    pub(super) mdd: Mdd,
    /// For each outcome, its marks, sorted. That of [`FAILURE`] means nothing.
    pub(super) histories: Interner<Vec<Mark>>,
    sources: Vec<UrnOrigin>,
    /// By layer and node, whether it takes the layer's draw. The others wait for a later layer.
    takes: Vec<Vec<bool>>,
}

impl Unfolded {
    /// The choices and cards of the performance that takes these classes, one from each layer.
    pub(super) fn picks(&self, classes: &[usize]) -> Vec<Drawn> {
        let (mut node, mut picks) = (self.mdd.root, Vec::new());
        for (layer, takes, &class) in itertools::izip!(&self.mdd.layers, &self.takes, classes) {
            picks.extend(takes[node as usize].then(|| match &self.sources[layer.urn] {
                UrnOrigin::Choice(_) => Drawn::Way(class as u64),
                UrnOrigin::Shuffle(_, classes) => Drawn::Card(classes[class].0),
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
    Ended(Vertex),
}

/// What a node knows beyond its state.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Past {
    /// Its marks so far, as an index into `histories`.
    history: usize,
    /// For each urn of the state that has been drawn from, its index in the diagram.
    urns: SmallVec<[Option<usize>; 2]>,
    /// How many urns have been drawn from.
    opened: usize,
}

/// What a machine needs in order to go on.
#[derive(Clone, Copy)]
enum Input {
    Choice(u64),
    /// A card for this draw, from this urn of the diagram.
    Draw(CardId, usize),
    /// The state was stored for a question that it no longer has.
    Nothing,
}

pub(super) struct Unfolding<'a> {
    query: Query<'a>,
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

/// The machine that unfolds a query, or that follows one path of it again.
pub(super) fn machine(query: Query<'_>, mode: Mode) -> Machine<'_> {
    let reductions = query.reductions & (Mechanisms::URNS | Mechanisms::FORMULAS);
    Query { reductions: reductions | Mechanisms::DIAGRAM, ..query }.machine(mode)
}

impl<'a> Unfolding<'a> {
    pub(super) fn new(query: Query<'a>) -> Self {
        Self::with(query, Abstraction::initial(query.tuning, &[Refinement::EveryOrder]))
    }

    fn with(query: Query<'a>, abstraction: Abstraction) -> Self {
        Self {
            query,
            abstraction,
            machine: machine(query, Mode::Lazy),
            encoder: Encoder::default(),
            saved: State::default(),
            unfolded: Unfolded::default(),
            nodes: Interner::default(),
            children: Interner::default(),
            stats: Stats::default(),
        }
    }

    /// Gives the diagram once it is whole.
    pub(super) fn advance(&mut self, turn: Turn) -> Attempt<Option<Unfolded>> {
        let Query { tuning, .. } = self.query;
        while turn.left() > 0 {
            let before = self.machine.fuel().spent();
            self.machine.fuel().allow(turn.fuel.left());
            let is_whole = self.unfold_further();
            turn.fuel.charge(self.machine.fuel().spent() - before);
            match is_whole {
                Ok(true) => return Ok(Some(mem::take(&mut self.unfolded))),
                Err(Stop::Refine(refinements)) => {
                    self.abstraction.learn(self.query.program(), tuning, refinements);
                    require(!self.abstraction.is_total(), "it needs all of the state")?;
                    let stats = Stats { restarts: self.stats.restarts + 1, ..self.stats };
                    *self = Self { stats, ..Self::with(self.query, self.abstraction.clone()) };
                }
                other => _ = other?,
            }
        }
        Ok(None)
    }

    fn unfold_further(&mut self) -> Attempt<bool> {
        let done = self.unfolded.takes.last().map_or(0, Vec::len);
        if self.unfolded.histories.is_empty() {
            // No performance has this history, so its index is free for the failures.
            self.unfolded.histories.insert(vec![Mark::Visited(Pc::MAX)]);
            let history = self.unfolded.histories.insert_full(Vec::new()).0;
            self.follow(&Past { history, ..Past::default() })?;
        } else if done < self.nodes.len() {
            self.expand(done)?;
        } else {
            return self.begin_layer();
        }
        Ok(false)
    }

    /// Choices go first, since a node that waits through a draw uses up a card of the urn.
    fn begin_layer(&mut self) -> Attempt<bool> {
        self.nodes = mem::take(&mut self.children);
        self.stats.states += self.nodes.len() as u64;
        let is_choice = |point: &&Point| matches!(point, Point::Waiting { is_choice: true, .. });
        let waiting = self.nodes.iter().filter(|point| matches!(point, Point::Waiting { .. }));
        let Some(Point::Waiting { key, mut past, .. }) =
            waiting.min_by_key(|point| !is_choice(point)).cloned()
        else {
            return self.finish().map(|()| true);
        };
        let urn = match self.stand_at(&key, &mut past)? {
            Input::Draw(_, urn) => urn,
            Input::Choice(ways) => self.add_urn(UrnOrigin::Choice(ways))?,
            Input::Nothing => self.add_urn(UrnOrigin::Choice(1))?,
        };
        let Unfolded { mdd, takes, .. } = &mut self.unfolded;
        let drawn = mdd.layers.iter().filter(|layer| layer.urn == urn).count();
        require(
            drawn < mdd.urns[urn].iter().sum::<u32>() as usize,
            "performances draw out of step",
        )?;
        mdd.layers.push(Layer { urn, classes: mdd.urns[urn].len(), edges: Vec::new() });
        takes.push(Vec::new());
        Ok(false)
    }

    fn finish(&mut self) -> Attempt<()> {
        let Unfolded { mdd, histories, .. } = &mut self.unfolded;
        let last = mdd.layers.last_mut().ok_or(Stop::GaveUp("no card is looked at"))?;
        for child in &mut last.edges {
            if let Point::Ended(outcome) = self.nodes[*child as usize] {
                *child = outcome;
            }
        }
        mdd.outcomes = histories.len();
        Ok(())
    }

    /// Gives a node of the last layer its edges.
    fn expand(&mut self, node: usize) -> Attempt<()> {
        let at = self.unfolded.mdd.layers.len() - 1;
        let Layer { urn, classes, .. } = self.unfolded.mdd.layers[at];
        let (point, source) = (self.nodes[node].clone(), self.unfolded.sources[urn].clone());
        let (mut children, mut takes) = (Vec::new(), false);
        if let Point::Waiting { key, past, .. } = &point {
            let mut past = past.clone();
            let need = self.stand_at(key, &mut past)?;
            self.machine.save_in(&mut self.saved);
            for class in 0..classes {
                self.machine.resume_from(&self.saved);
                let State { pack, table, .. } = &mut self.machine.state;
                match (need, &source) {
                    (Input::Draw(card, own), UrnOrigin::Shuffle(_, classes)) if own == urn => {
                        pack.draw_a_copy(card, classes[class].0, table)
                    }
                    (Input::Choice(own), &UrnOrigin::Choice(ways)) if own == ways => {
                        self.machine.answer(Answer::Way(class as u64))
                    }
                    (Input::Nothing, _) => self.abstraction.decode(key, &mut self.machine),
                    _ => break,
                }
                children.push(self.follow(&past)?);
                takes = !matches!(need, Input::Nothing);
            }
        }
        if children.is_empty() {
            children = vec![self.children.insert_full(point).0 as Vertex; classes];
        }
        self.machine.fuel().spend(STEPS_PER_EDGE)?;
        self.unfolded.mdd.layers[at].edges.extend(children);
        self.unfolded.takes[at].push(takes);
        require(self.children.len() <= self.query.tuning.widest_layer, "a layer is too wide")
    }

    fn stand_at(&mut self, key: &[u8], past: &mut Past) -> Attempt<Input> {
        self.abstraction.decode(key, &mut self.machine);
        self.machine.fuel().spend(key.len())?;
        match self.machine.step() {
            Some(Event::Reveal(reveal)) => {
                let card = reveal.draw().ok_or(NO_DRAW)?;
                Ok(Input::Draw(card, self.urn_of(card, past)?))
            }
            Some(Event::Fork(fork @ Fork { kind, ways: Ways::Even(ways) })) => {
                require(fork.is_choice() && kind != ChoiceKind::Repeat, "a fork has no chances")?;
                past.history = self
                    .marked(past.history, vec![Mark::Chose(self.machine.state.pc, kind, ways)])?;
                Ok(Input::Choice(ways))
            }
            Some(event @ (Event::Fork(_) | Event::Refine(_) | Event::Exhausted)) => {
                Err(Stop::at(event, &self.machine))
            }
            _ => Ok(Input::Nothing),
        }
    }

    /// The diagram's urn for a draw. It keeps the classes that it had at its first draw, since an
    /// abstraction only ever forgets more as the script goes on.
    fn urn_of(&mut self, card: CardId, past: &mut Past) -> Attempt<usize> {
        let pack = &self.machine.state.pack;
        let own = pack.urn_of(card).ok_or(NO_DRAW)?;
        past.urns.resize(pack.urns.len(), None);
        if let Some(urn) = past.urns[own as usize] {
            let size: u32 = self.unfolded.mdd.urns[urn].iter().sum();
            return require(
                pack.urns[own as usize].total() == size,
                "a card is taken out of its urn",
            )
            .map(|()| urn);
        }
        let source = UrnOrigin::Shuffle(past.opened, pack.classes_in(own).ok_or(NO_DRAW)?);
        let known = self.unfolded.sources.iter().position(|other| *other == source);
        let urn = known.map_or_else(|| self.add_urn(source), Ok)?;
        (past.urns[own as usize], past.opened) = (Some(urn), past.opened + 1);
        Ok(urn)
    }

    fn add_urn(&mut self, source: UrnOrigin) -> Attempt<usize> {
        let (Unfolded { mdd, sources, .. }, most) =
            (&mut self.unfolded, self.query.tuning.most_classes);
        mdd.urns.push(match &source {
            UrnOrigin::Choice(ways) => vec![1; (*ways).min(most as u64 + 1) as usize],
            UrnOrigin::Shuffle(_, classes) => classes.iter().map(|&(_, size)| size).collect(),
        });
        sources.push(source);
        require(
            mdd.urns.iter().map(Vec::len).sum::<usize>() <= most,
            "there are too many kinds of card and choice",
        )?;
        Ok(sources.len() - 1)
    }

    /// Runs the machine until it needs something or ends, and gives that node of the next layer.
    fn follow(&mut self, past: &Past) -> Attempt<Vertex> {
        self.machine.fuel().spend(STEPS_PER_EDGE + self.machine.laid() / 2)?;
        self.stats.ways += 1;
        self.machine.visited.clear();
        let mut marks = Vec::new();
        let event = run_to_a_fork(&mut self.machine, |_, passed| {
            if let Event::Odds(claim, value) = passed {
                marks.push(Mark::Odds(claim, value));
            }
        });
        marks.extend(self.machine.visited.ones().map(|pc| Mark::Visited(pc as Pc)));
        let point = match event {
            Event::Fault(_) | Event::Refuted => Point::Ended(FAILURE),
            Event::End => Point::Ended(self.marked(past.history, marks)? as Vertex),
            Event::Unknown | Event::Fork(_) => {
                let history = self.marked(past.history, marks)?;
                self.waiting(Past { history, ..past.clone() }, matches!(event, Event::Fork(_)))?
            }
            other => return Err(Stop::at(other, &self.machine)),
        };
        Ok(self.children.insert_full(point).0 as Vertex)
    }

    fn waiting(&mut self, mut past: Past, is_choice: bool) -> Attempt<Point> {
        let (program, mut key) = (self.query.program(), Vec::with_capacity(256));
        self.encoder.encode(&self.machine.state, program, &self.abstraction, &mut key);
        self.machine.fuel().spend(key.len())?;
        // A `deck` statement does away with all urns, and new ones take their indexes.
        let lays = |pc| matches!(program.instruction(pc as Pc), Instruction::Deck(_));
        if self.machine.visited.ones().any(lays) {
            past.urns.clear();
        }
        let carried = |&urn: &u32| past.urns.get(urn as usize).copied().flatten();
        let urns = self.encoder.urns.iter().map(carried).collect();
        Ok(Point::Waiting { key, past: Past { urns, ..past }, is_choice })
    }

    /// The history with these marks added. An `odds` counts each time that it is passed, and any
    /// other mark once.
    fn marked(&mut self, history: usize, mut marks: Vec<Mark>) -> Attempt<usize> {
        let histories = &mut self.unfolded.histories;
        marks.retain(|mark| matches!(mark, Mark::Odds(..)) || !histories[history].contains(mark));
        if marks.is_empty() {
            return Ok(history);
        }
        let all = histories[history].iter().cloned().chain(marks).sorted().collect_vec();
        self.machine.fuel().spend(STEPS_PER_EDGE * all.len())?;
        Ok(histories.insert_full(all).0)
    }
}
