//! Splits a world into objects, and names them as Catagolue does.

mod apgcode;
mod classifier;
mod emitters;
mod figure;
mod islands;
mod parts;
mod scattered;
mod stepper;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, Write};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, IVec3, UVec3};
use rustc_hash::FxHashMap;

pub use apgcode::is_code_of_growth;
pub(super) use apgcode::{code as code_of, code_of_growth};
pub(super) use classifier::{Classifier, LONGEST_PERIOD};
pub(super) use emitters::grows_steadily;
pub(super) use figure::Figure;
pub(super) use islands::{clusters, pieces};
pub(super) use scattered::{ScatteredCells, is_compact};
pub(super) use stepper::{Cycle, Stepper};
pub(super) use table::{ClumpCache, PeriodicClump};

use super::course::Course;
use crate::pattern::format::Apgcode;
use crate::pattern::{Edges, Pattern, PatternFile, Region, Topology, objects};
use crate::platform::{Progress, Yielder};
use crate::rule::Rule;
use crate::words::{Count, Message, ToMessage, message};
use crate::world::{World, WorldError};

/// The code for cells that have not settled into an object.
const UNSETTLED: &str = "unsettled";
/// The [work](Stepper::work) spent looking for guns and puffers, at each gap. The window under the pointer gets less,
/// because it is counted several times a second.
const CENSUS_BUDGET: usize = 1 << 22;
const WINDOW_BUDGET: usize = 1 << 19;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct Unsuitable(Rule);

impl ToMessage for Unsuitable {
    fn message(&self) -> Message {
        message!("census-unsuited", rule = self.0.title())
    }
}

/// Checks that a census is possible under `rule`. It is not under B0 with decay.
pub fn suits(rule: &Rule) -> Result<(), Unsuitable> {
    if rule.background(0).is_none() { Err(Unsuitable(*rule)) } else { Ok(()) }
}

/// Whether `text` has only the characters that an apgcode can have.
pub fn is_code(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b"_-".contains(&it))
}

/// The generations of one period of an object, to be shown.
#[derive(Debug, Default, PartialEq)]
pub struct Phases {
    pub cells: Vec<Pattern>,
    /// How far the object moves in one period.
    pub shift: IVec3,
}

impl Phases {
    /// Runs `cells`, given as Catagolue spells them. `None` if they do not repeat within `max_period` generations.
    pub fn of(cells: &Pattern, rule: Rule, max_period: usize) -> Option<Self> {
        let figure = Figure::from_pattern(cells).trimmed();
        let cycle = ClumpCache::new(rule).stepper.cycle(&figure, Topology::PLANE, max_period)?;
        Some(Self::of_cycle(&cycle))
    }

    pub(super) fn of_cycle(cycle: &Cycle) -> Self {
        Self { cells: cycle.phases.iter().map(Figure::pattern).collect(), shift: cycle.shift }
    }

    pub fn still(cells: Pattern) -> Self {
        Self { cells: vec![cells], shift: IVec3::ZERO }
    }
}

/// Decodes an apgcode. If the code names no rule, the object gets the `present` rule if it repeats under that rule, and
/// otherwise Life.
pub fn object_of(code: &Apgcode, present: Rule) -> Result<PatternFile, Message> {
    let repeats = |file: &PatternFile| Phases::of(&file.pattern, present, LONGEST_PERIOD).is_some();
    let is_open = !code.has_rule() && suits(&present).is_ok();
    let own = code.file(Some(present)).ok().filter(|file| is_open && repeats(file));
    own.map_or_else(|| code.file(None), Ok)
}

/// Steps `cells` one generation on the plane, under a rule without B0.
pub fn next_generation(cells: &Pattern, rule: Rule) -> Pattern {
    Stepper::new(rule, false).run(&Figure::from_pattern(cells).trimmed(), 1).pattern()
}

/// An object in one phase and orientation. Coordinates are relative to the corner of that phase.
#[derive(Debug, PartialEq)]
pub struct Form {
    pub code: String,
    pub period: u32,
    /// How far it moves in a period.
    pub shift: IVec3,
    /// The box round its phases through one period.
    pub envelope: Region,
    /// Whether it is a gun or a puffer, and leaves something more in each period.
    pub emits: bool,
    pub(super) figure: Figure,
}

impl Form {
    pub fn population(&self) -> u64 {
        self.figure.population()
    }

    pub fn is_ship(&self) -> bool {
        self.shift != IVec3::ZERO && !self.emits
    }

    /// Its course from a phase whose corner is at `corner`.
    pub(super) fn course(&self, corner: IVec3) -> Course {
        Course::of(self.envelope.moved(corner), self.shift, self.period)
    }

    /// The same object under a symmetry of its rule.
    fn turned(&self, turn: DMat3) -> Self {
        let turn = DAffine3::from_mat3(turn);
        let figure = self.figure.transformed(turn);
        Self {
            code: self.code.clone(),
            shift: turn.transform_vector3(self.shift.as_dvec3()).as_ivec3(),
            envelope: self.envelope.mapped(turn).moved(-figure.frame.min),
            figure: figure.clone().moved(-figure.frame.min),
            ..*self
        }
    }

    /// Describes the object by its kind, and its period or population.
    pub fn in_words(&self) -> Message {
        match self.period {
            period if self.is_ship() => message!("object-ship", period),
            period if self.emits && self.shift == IVec3::ZERO => message!("object-gun", period),
            period if self.emits => message!("object-puffer", period),
            1 => message!(
                "object-still",
                cells = message!("cells", count = Count(self.figure.population()))
            ),
            period => message!("object-oscillator", period),
        }
    }

    /// Whether `cells` hold this form at `bounds`, with no other cell touching it.
    pub(super) fn stands_in(&self, cells: &Figure, bounds: Region, rim: UVec3) -> bool {
        let cells = cells.reframed(bounds.grown(rim)).moved(-bounds.min);
        let is_clear = |(cell, _)| {
            let around = Region::cell(cell).grown(rim);
            cells.reframed(around) == self.figure.reframed(around)
        };
        self.figure.cells().all(is_clear)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// The bounding box, which may reach over a joined side.
    pub bounds: Region,
    /// `None` for cells that have not settled.
    pub form: Option<Arc<Form>>,
}

impl Object {
    pub fn code(&self) -> &str {
        self.form.as_ref().map_or(UNSETTLED, |form| &form.code)
    }

    pub fn name(&self, rule: &Rule) -> Option<&'static str> {
        objects::name(self.code(), rule)
    }

    /// The same name as [`Self::name`], as a message for the interface.
    pub fn common_name(&self, rule: &Rule) -> Option<Message> {
        objects::common_name(self.code(), rule)
    }

    /// The object's cells, centred on the origin.
    pub fn pattern(&self) -> Pattern {
        self.form.as_ref().map(|form| form.figure.pattern().centred()).unwrap_or_default()
    }

    pub fn is_ship(&self) -> bool {
        self.form.as_ref().is_some_and(|form| form.is_ship())
    }

    /// Whether it is a ship or a puffer.
    pub fn moves(&self) -> bool {
        self.velocity() != DVec3::ZERO
    }

    /// The velocity in cells per generation.
    pub fn velocity(&self) -> DVec3 {
        self.form
            .as_ref()
            .map_or(DVec3::ZERO, |form| form.shift.as_dvec3() / f64::from(form.period))
    }

    /// The box round the object's phases, `generations` later (or earlier, if negative).
    pub fn reach_after(&self, generations: f64, topology: Topology) -> Region {
        let Some(form) = &self.form else { return self.bounds };
        let lag = f64::from(form.period) / 2.0;
        let reach = form.envelope.moved(self.bounds_after(generations - lag, topology).min);
        if topology.edges().is_twisted() {
            reach.mapped(topology.fold(reach.middle()))
        } else {
            reach
        }
    }

    /// The object's box `generations` later (or earlier), if nothing gets in its way. If a twisted side has flipped the
    /// object by then, this is the box of its copy beyond that side, which still matches `form`.
    pub fn bounds_after(&self, generations: f64, topology: Topology) -> Region {
        let corner = self.bounds.min.as_dvec3() + (self.velocity() * generations).round();
        Region { min: topology.reduce(corner + 0.5).floor().as_ivec3(), ..self.bounds }
    }
}

/// All the objects with one code, in reading order.
#[derive(Debug, PartialEq)]
pub struct Kind {
    pub name: Option<&'static str>,
    pub objects: Vec<Object>,
}

impl Kind {
    pub fn code(&self) -> &str {
        self.objects[0].code()
    }
}

#[derive(Debug, PartialEq)]
pub struct Census {
    pub generation: u64,
    pub rule: Rule,
    /// The commonest first.
    pub kinds: Vec<Kind>,
}

/// What the census needs to know about the world that some cells come from.
#[derive(Clone, Copy)]
pub struct WorldFacts {
    rule: Rule,
    topology: Topology,
    generation: u64,
    /// Whether the stored cells are the difference from a live background.
    is_background_alive: bool,
    /// The work that may go into looking for guns and puffers.
    budget: usize,
}

impl WorldFacts {
    pub fn of(world: &World) -> Self {
        Self::new(world.rule(), world.topology(), world.generation())
    }

    pub fn new(rule: Rule, topology: Topology, generation: u64) -> Self {
        let is_background_alive =
            topology.edges().is_planar() && rule.background(generation) == Some(true);
        Self { rule, topology, generation, is_background_alive, budget: CENSUS_BUDGET }
    }

    /// Returns the cells that differ from the background, and a stepper for them.
    pub(super) fn differing<'a>(&self, cells: &'a Pattern) -> (Cow<'a, Pattern>, Stepper) {
        let Self { rule, topology, mut is_background_alive, .. } = *self;
        let (mut cells, board) = (Cow::Borrowed(cells), topology.board());
        if rule.has_b0() && !topology.edges().is_planar() {
            is_background_alive = !rule.strobes() || 2 * cells.population() > board.volume();
            if is_background_alive {
                cells =
                    Cow::Owned(Figure::from_pattern(&cells).reframed(board).inverted().pattern());
            }
        }
        (cells, Stepper::new(rule, is_background_alive))
    }

    /// The same facts for the cells of one box.
    pub fn within(self, board: Region) -> Self {
        Self { topology: Topology::new(self.topology.edges(), board), ..self }
    }

    /// Returns a window of at most `side` cells across round `cell`, and the facts for the window alone. In 3D the
    /// window is a cube with a quarter of that side.
    pub fn around(self, cell: IVec3, side: u32) -> (Region, Self) {
        let size =
            if self.rule.is_3d() { UVec3::splat(side / 4) } else { UVec3::new(side, side, 1) };
        let window = Region::centred(size).moved(cell);
        let facts = Self { budget: WINDOW_BUDGET, ..self };
        if !self.topology.edges().is_joined() {
            return (window, facts);
        }
        let board = Region::centred(window.size.min(self.topology.board().size)).moved(cell);
        (board, Self { topology: Topology::torus(board), ..facts })
    }
}

impl Census {
    /// The world's rule must [suit](suits).
    pub async fn of(world: &World, progress: &Progress) -> Result<Self, WorldError> {
        let cells = world.cells().read(&world.gpu).await?;
        Ok(Self::of_cells(&cells, WorldFacts::of(world), progress).await)
    }

    /// Takes the census of a world that is known to end as ash and ships. Its population may repeat a little before the
    /// last object has formed, so this steps the world until every object has.
    pub async fn of_outcome(mut world: World, progress: &Progress) -> Result<Self, WorldError> {
        let first = world.generation();
        loop {
            let census = Self::of(&world, progress).await?;
            if census.objects().all(|object| object.form.is_some()) {
                return Ok(census);
            }
            world.step(1 + (world.generation() - first) / 2).await?;
        }
    }

    pub async fn of_cells(cells: &Pattern, facts: WorldFacts, progress: &Progress) -> Self {
        let WorldFacts { rule, topology, generation, .. } = facts;
        let (cells, stepper) = facts.differing(cells);
        let (edges, board) = (topology.edges(), topology.board());
        let classifier = Classifier { stepper, topology, progress, yielder: Yielder::default };
        let mut objects = classifier.classify((&*cells).into(), facts.budget).await;
        let is_on_board = |Object { bounds, form }: &Object| match form {
            Some(form) => {
                form.figure.cells().any(|(cell, _)| board.contains(Region::cell(bounds.min + cell)))
            }
            None => bounds.intersection(board).is_some(),
        };
        objects.retain(|object| edges != Edges::Open || is_on_board(object));
        objects
            .sort_by_key(|object| (object.bounds.min.z, object.bounds.min.y, object.bounds.min.x));

        let mut by_code = FxHashMap::<&str, Vec<Object>>::default();
        objects.iter().for_each(|it| by_code.entry(it.code()).or_default().push(it.clone()));
        let kind = |objects: Vec<Object>| Kind { name: objects[0].name(&rule), objects };
        let mut kinds: Vec<Kind> = by_code.into_values().map(kind).collect();
        kinds.sort_by_cached_key(|kind| (Reverse(kind.objects.len()), kind.code().to_owned()));
        Self { generation, rule, kinds }
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.kinds.iter().flat_map(|kind| &kind.objects)
    }

    pub fn total(&self) -> u64 {
        self.kinds.iter().map(|kind| kind.objects.len() as u64).sum()
    }

    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "apgcode,name,count,share")?;
        let total = self.total() as f64;
        self.kinds.iter().try_for_each(|kind| {
            let (name, count) = (kind.name.unwrap_or_default(), kind.objects.len());
            writeln!(out, "{},{name},{count},{:.8}", kind.code(), count as f64 / total)
        })
    }
}
