//! Functions of one card, as interned lookup tables.
//!
//! `value(c) mod 2` of an unknown card is an *attribute*, with a row for each face in the pack. An
//! operation on it makes a new attribute, by running the ordinary operation on each value. Equal
//! attributes get one [`AttributeId`], so states that hold them can merge.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::face_set::FaceSet;
use super::plain::Plain;
use crate::cards::table::Side;
use crate::cards::{Face, Printing};

/// Attributes are numbered by the timing of threads, so nothing may be ordered by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct AttributeId(pub(crate) u32);

/// What an attribute has a row for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Domain {
    /// Each face of the pack, in order.
    Faces(Arc<[Face]>),
    /// Each place at the last `deck` statement.
    Homes,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attribute {
    domain: Domain,
    /// Distinct, in order, and all of one kind.
    values: Box<[Plain]>,
    /// Indexes into `values`: for a card that lies face down, and face up.
    rows: Box<[[u32; 2]]>,
    /// The playing faces of the domain.
    playing: FaceSet,
    /// For each value and side, the playing faces that give it.
    giving: Box<[[FaceSet; 2]]>,
    /// For each side, the value that all the numbered cards give, if they agree.
    of_numbered: [Option<u32>; 2],
    pub(super) reads_side: bool,
    /// Orders attributes alike on every run and every machine: an FNV hash.
    pub(super) fingerprint: u64,
    /// Each card's face and back, by its home. Empty unless this attribute is a pack's faces,
    /// and some card has a back of its own.
    pub(crate) printings: Box<[Printing]>,
}

/// The attribute of a function that may be undefined for some cards, as `suit` is for the joker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tabulated {
    /// Has a dummy value where the function is undefined. `None` if that is everywhere.
    pub(crate) values: Option<AttributeId>,
    /// True where the function is undefined. `None` if that is nowhere.
    pub(crate) gaps: Option<AttributeId>,
}

impl From<AttributeId> for Tabulated {
    fn from(values: AttributeId) -> Self {
        Self { values: Some(values), gaps: None }
    }
}

impl Attribute {
    fn new(domain: Domain, cells: &[[&Plain; 2]]) -> Self {
        let values: Box<[Plain]> =
            cells.iter().flatten().copied().dedup().sorted().dedup().cloned().collect();
        let index = |value: &Plain| values.partition_point(|lower| lower < value) as u32;
        let rows: Box<[_]> = cells.iter().map(|row| row.map(index)).collect();
        let faces = if let Domain::Faces(faces) = &domain { &faces[..] } else { &[] };
        let playing = &faces[..faces.partition_point(|face| face.is_playing())];
        let mut giving = vec![[FaceSet::default(); 2]; values.len()];
        for ((&face, row), side) in playing.iter().zip(&rows).cartesian_product(0..2) {
            giving[row[side] as usize][side] |= FaceSet::of([face]);
        }
        let numbered = &rows[playing.len()..];
        let numbers = values.iter().filter_map(Plain::number).map(i64::cast_unsigned);
        let parts = rows.as_flattened().iter().map(|&index| 1 + u64::from(index)).chain(numbers);
        Self {
            playing: FaceSet::of(playing.iter().copied()),
            giving: giving.into(),
            of_numbered: [0, 1]
                .map(|side| numbered.iter().map(|row| row[side]).all_equal_value().ok()),
            reads_side: rows.iter().any(|[down, up]| down != up),
            fingerprint: parts.fold(0, |hash, part| (hash ^ part).wrapping_mul(0x100_0000_01b3)),
            printings: Box::default(),
            domain,
            values,
            rows,
        }
    }

    pub(crate) fn values(&self) -> &[Plain] {
        &self.values
    }

    pub(crate) fn shares_domain_with(&self, other: &Self) -> bool {
        self.domain == other.domain
    }

    /// A *cell* is a row with one side: the face or the home of a card, and which way up it lies.
    pub(super) fn cells(&self) -> usize {
        2 * self.rows.len()
    }

    /// The index of the value for a card of this cell, which is read with this side.
    pub(super) fn of_cell(&self, cell: usize, side: Side) -> u32 {
        self.rows[cell / 2][column(side.given(Side::known(cell % 2 == 1)))]
    }

    pub(super) fn reads_homes(&self) -> bool {
        self.domain == Domain::Homes
    }

    /// The index of the value for a card that was laid at this place, from 1.
    pub(super) fn of_home(&self, home: u32, side: Side) -> u32 {
        self.rows[home as usize - 1][column(side)]
    }

    /// The index of the value for a face of the pack.
    #[inline]
    pub(crate) fn of_face(&self, face: Face, side: Side) -> u32 {
        let row = match &self.domain {
            Domain::Faces(faces) if !face.is_playing() => faces.partition_point(|&it| it < face),
            _ => self.playing.rank(face.code()),
        };
        self.rows[row][column(side)]
    }

    /// The same for a class of faces, if all those of the pack agree.
    #[inline]
    pub(super) fn of_class(&self, class: FaceSet, side: Side) -> Option<u32> {
        if class == FaceSet::NUMBERED {
            return self.of_numbered[column(side)];
        }
        let faces = class & self.playing;
        let index = self.rows[self.playing.rank(faces.first())][column(side)];
        self.giving[index as usize][column(side)].contains(faces).then_some(index)
    }

    /// The parts into which it splits a class of playing faces.
    pub(super) fn parts_of(&self, class: FaceSet, side: Side) -> Box<[FaceSet]> {
        let part = |code| {
            self.giving[self.of_face(Face::from_code(code), side) as usize][column(side)] & class
        };
        (class & self.playing).codes().map(part).sorted().dedup().collect()
    }
}

fn column(side: Side) -> usize {
    side.is_turned().into()
}

/// Every attribute that a script has needed so far. All threads share it.
#[derive(Debug, Default)]
pub(crate) struct Attributes {
    /// Can be read without the lock.
    by_id: boxcar::Vec<Arc<Attribute>>,
    interned: Mutex<IndexSet<Arc<Attribute>, FxBuildHasher>>,
}

impl Attributes {
    #[inline]
    pub(crate) fn get(&self, id: AttributeId) -> &Attribute {
        &self.by_id[id.0 as usize]
    }

    /// The attribute that gives each of these faces itself. The pack's others derive from it.
    pub(crate) fn faces(&self, faces: &[Face], printings: &[Printing]) -> AttributeId {
        let faces: Arc<[Face]> = faces.iter().copied().sorted_unstable().dedup().collect();
        let values = faces.iter().copied().map(Plain::Face).collect_vec();
        let cells = values.iter().map(|value| [value; 2]).collect_vec();
        let attribute = Attribute::new(Domain::Faces(faces), &cells);
        self.intern(Attribute { printings: printings.into(), ..attribute })
    }

    /// The attribute that gives each of so many cards the place at which it was laid.
    pub(crate) fn homes(&self, laid: usize) -> AttributeId {
        let values = (1..=laid as i64).map(Plain::Number).collect_vec();
        self.intern(Attribute::new(Domain::Homes, &values.iter().map(|it| [it; 2]).collect_vec()))
    }

    /// Applies a function to an attribute's value and to whether the card lies face up.
    pub(crate) fn map_with_side(
        &self,
        id: AttributeId,
        function: impl Fn(&Plain, bool) -> Option<Plain>,
    ) -> Tabulated {
        let source = self.get(id);
        let value = |cell| &source.values[source.of_cell(cell, Side::HIDDEN) as usize];
        self.by_cell(id, |cell| function(value(cell), cell % 2 == 1))
    }

    /// Applies a function to each value of an attribute, once.
    pub(crate) fn map(
        &self,
        id: AttributeId,
        function: impl FnMut(&Plain) -> Option<Plain>,
    ) -> Tabulated {
        let source = self.get(id);
        let results = source.values.iter().map(function).collect_vec();
        let cells = source.rows.iter().map(|row| row.map(|index| results[index as usize].as_ref()));
        self.partial(&source.domain, cells)
    }

    /// Combines two attributes of one card and one domain, each read with its own side.
    pub(crate) fn zip(
        &self,
        operands: [(AttributeId, Side); 2],
        function: impl Fn(&Plain, &Plain) -> Option<Plain>,
    ) -> Tabulated {
        self.by_cell(operands[0].0, |cell| {
            let [left, right] = operands.map(|(id, side)| {
                let source = self.get(id);
                &source.values[source.of_cell(cell, side) as usize]
            });
            function(left, right)
        })
    }

    /// Tabulates a function of cells over the domain of `input`. Read it with [`Side::HIDDEN`].
    pub(super) fn by_cell(
        &self,
        input: AttributeId,
        function: impl Fn(usize) -> Option<Plain>,
    ) -> Tabulated {
        let input = self.get(input);
        let cells = (0..input.cells()).map(function).collect_vec();
        self.partial(&input.domain, cells.chunks(2).map(|row| [row[0].as_ref(), row[1].as_ref()]))
    }

    /// A value of another kind than the first counts as a gap, so that an attribute has one kind.
    fn partial<'a>(
        &self,
        domain: &Domain,
        cells: impl Iterator<Item = [Option<&'a Plain>; 2]> + Clone,
    ) -> Tabulated {
        let Some(first) = cells.clone().flatten().flatten().next() else {
            return Tabulated { values: None, gaps: None };
        };
        let cells = cells.map(|row| row.map(|cell| cell.filter(|value| value.has_kind_of(first))));
        let attribute = |cell: &dyn Fn(Option<&'a Plain>) -> &'a Plain| {
            let rows = cells.clone().map(|row| row.map(cell)).collect_vec();
            self.intern(Attribute::new(domain.clone(), &rows))
        };
        let is_gap =
            |cell: Option<_>| if cell.is_none() { &Plain::Bool(true) } else { &Plain::Bool(false) };
        Tabulated {
            values: Some(attribute(&|cell| cell.unwrap_or(first))),
            gaps: cells.clone().flatten().any(|cell| cell.is_none()).then(|| attribute(&is_gap)),
        }
    }

    fn intern(&self, attribute: Attribute) -> AttributeId {
        let attribute = Arc::new(attribute);
        let mut interned = self.interned.lock().unwrap_or_else(PoisonError::into_inner);
        let (index, is_new) = interned.insert_full(attribute.clone());
        if is_new {
            self.by_id.push(attribute);
        }
        AttributeId(index as u32)
    }
}
