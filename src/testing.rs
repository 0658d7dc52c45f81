//! Shared helpers for unit tests: one adapter, seeded random inputs, and a simple reference implementation.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::{IVec3, UVec3};

use crate::gpu::{self, Gpu};
use crate::pattern::{Edges, Pattern, PatternFile, Region, State, library};
use crate::rule::{Counts, Dimensions, Neighbourhood, Rule};
use crate::scene::{Setup, Start};
use crate::world::World;

pub trait Blocking: Future + Sized {
    #[expect(clippy::disallowed_methods, reason = "a test is its own task")]
    fn block(self) -> Self::Output {
        pollster::block_on(self)
    }
}

impl<T: Future> Blocking for T {}

/// Returns the shared GPU. Panics if there is no adapter, so tests that need one fail.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(own_gpu);
    GPU.clone().with_budget(GPU.capacity.memory)
}

/// Opens a device that no other test uses. It has its own instance too: Mesa 22.3 can crash if two devices of one
/// instance work at once.
pub fn own_gpu() -> Gpu {
    Gpu::open(&gpu::headless_instance(), None, &Default::default())
        .block()
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Returns the shared GPU with a texture limit so small that modest worlds need several bands.
pub fn cramped_gpu(texture_side: u32) -> Gpu {
    let mut gpu = gpu();
    gpu.capacity.texture_side = texture_side;
    gpu
}

pub fn random_2d_rule(rng: &mut Rng) -> Rule {
    Rule::life_like(Counts(rng.u32(..512)), Counts(rng.u32(..512)))
}

/// A 2D rule with any neighbourhood and states: totalistic, with letters, or MAP.
pub fn random_rule_of_any_family(rng: &mut Rng) -> Rule {
    let (most, suffix) = [(8, ""), (8, ""), (4, "V"), (6, "H")][rng.usize(..4)];
    let has_letters = most == 8 && rng.u8(..3) > 0;
    let mut side = || {
        let item = |count: usize| {
            let all = &"ceaiknjqrytwz"[..[0, 2, 6, 10, 13][count.min(8 - count)]];
            let letters = String::from_iter(all.chars().filter(|_| has_letters && rng.bool()));
            rng.bool().then(|| format!("{count}{letters}"))
        };
        (0..=most).filter_map(item).collect::<String>()
    };
    let (survival, birth) = (side(), side());
    let states = [2, 2, 2, 3, 4, 7, 18, 256][rng.usize(..8)];
    let spelling = if rng.u8(..5) == 0 {
        format!(
            "MAP{}/{states}",
            String::from_iter((0..(2usize << most).div_ceil(6)).map(|_| rng.alphanumeric()))
        )
    } else {
        format!("{survival}/{birth}/{states}{suffix}")
    };
    Rule::parse(&spelling, Dimensions::Two).unwrap()
}

pub fn random_3d_rule(rng: &mut Rng) -> Rule {
    let neighbourhood = [Neighbourhood::Cube, Neighbourhood::Faces][rng.usize(..3) / 2];
    let mut counts = || Counts(rng.u32(..2 << neighbourhood.neighbours()));
    let (birth, survival) = (counts(), counts());
    let states = [2, 2, 3, 4, 5, 6, 10, 17, 256][rng.usize(..9)];
    Rule::totalistic(neighbourhood, birth, survival, states)
}

/// The bytes with a few of them changed, dropped or repeated.
pub fn mangle(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..5) {
        let at = rng.usize(..=bytes.len());
        let end = rng.usize(at..=bytes.len().min(at + 3));
        let new = match rng.u8(..4) {
            0 => vec![],
            1 => vec![rng.u8(..)],
            2 => bytes[at..end].repeat(rng.usize(2..12)),
            _ => vec![*rng.choice(b"0123456789-,./$!:=bBoS \n#").unwrap()],
        };
        bytes.splice(at..end, new);
    }
    bytes
}

pub fn flat(width: u32, height: u32) -> UVec3 {
    UVec3::new(width, height, 1)
}

/// Every way to join the sides with a twist.
pub const TWISTED: [Edges; 8] = [
    Edges::KLEIN,
    Edges::Sphere,
    Edges::Cross,
    Edges::ShiftedTorus { axis: 0, shift: 5 },
    Edges::ShiftedTorus { axis: 1, shift: -3 },
    Edges::Klein { axis: 1, is_shifted: false },
    Edges::Klein { axis: 0, is_shifted: true },
    Edges::Klein { axis: 1, is_shifted: true },
];

/// The size, made square if the edges need that.
pub fn fitted(size: UVec3, edges: Edges) -> UVec3 {
    if edges == Edges::Sphere { size.with_y(size.x) } else { size }
}

pub fn cells<const N: usize>(cells: [[i32; 3]; N]) -> Pattern {
    cells.into_iter().map(IVec3::from).collect()
}

pub fn built_in(name: &str) -> Pattern {
    library::find(name).unwrap().file().pattern
}

pub fn setup(rule: Rule, size: UVec3, edges: Edges, pattern: Pattern) -> Setup {
    let file = PatternFile { pattern, ..PatternFile::default() };
    Setup { rule, size, edges, start: Start::Cells(Arc::new(file)) }
}

/// Steps a sparse world's cells with the reference, from `generation` on, a piece at a time. On the plane they are the
/// cells that differ from the background.
pub fn stepped_sparsely(
    cells: &Pattern,
    rule: Rule,
    (edges, board): (Edges, Region),
    (generation, count): (u64, u64),
) -> Pattern {
    let [before, after] =
        [generation, generation + count].map(|it| State::from(rule.background(it) == Some(true)));
    let (reach, mut next) = (flat(count as u32, count as u32).with_z(0), Pattern::default());
    // A piece of a tube or a strip goes all the way across it.
    let (closed, across) = match edges {
        Edges::Tube { axis } => (Edges::Torus, Some(1 - usize::from(axis))),
        Edges::Strip { axis } => (Edges::Wall, Some(1 - usize::from(axis))),
        _ => (Edges::Torus, None),
    };
    let spanning = |region: Region| across.map_or(region, |axis| region.with_span_of(board, axis));
    let near = cells.patches(64).flat_map(|it| it.grown(reach).aligned(64).pieces(flat(64, 64)));
    let pieces = HashSet::<Region>::from_iter(near.map(spanning));
    for piece in pieces {
        let frame = spanning(piece.grown(reach));
        let mut reference =
            Reference { bounds: frame, ..Reference::empty(rule, frame.size, closed) };
        reference.states.fill(before);
        cells.split(frame).0.cells().for_each(|(cell, state)| reference.set(cell, state ^ before));
        reference.step(count);
        piece
            .pieces(UVec3::ONE)
            .for_each(|it| next.add_cells(it.min, 1, reference.get(it.min) ^ after));
    }
    next
}

/// A world stepped one cell at a time, by the definition. It shares no logic with the kernels.
#[derive(Clone)]
pub struct Reference {
    pub rule: Rule,
    pub bounds: Region,
    pub edges: Edges,
    states: Vec<State>,
}

impl Reference {
    /// Returns a reference with the initial cells that the GPU generates for `setup`.
    pub fn seeded_as(setup: &Setup) -> Self {
        let world = World::create(&gpu(), setup).block().unwrap();
        let start = world.cells().read(&gpu()).block().unwrap();
        let mut reference = Self::empty(setup.rule, setup.size, setup.edges);
        start.cells().for_each(|(cell, state)| reference.set(cell, state));
        reference
    }

    pub fn empty(rule: Rule, size: UVec3, edges: Edges) -> Self {
        let bounds = Region::centred(size);
        Self { rule, bounds, edges, states: vec![0; bounds.volume() as usize] }
    }

    pub fn random(rule: Rule, size: UVec3, edges: Edges, rng: &mut Rng) -> Self {
        let bounds = Region::centred(size);
        let mut state =
            |_| if rng.bool() { rng.u16(..rule.states()) as State } else { rng.u8(..2) };
        Self { rule, bounds, edges, states: (0..bounds.volume()).map(&mut state).collect() }
    }

    pub fn setup(&self) -> Setup {
        setup(self.rule, self.bounds.size, self.edges, self.pattern())
    }

    fn index(&self, cell: IVec3) -> Option<usize> {
        let (IVec3 { mut x, mut y, z }, IVec3 { x: w, y: h, z: d }) =
            (cell - self.bounds.min, self.bounds.size.as_ivec3());
        if !self.edges.is_joined() && !self.bounds.contains(Region::cell(cell)) {
            return None;
        }
        // One side is crossed at a time.
        while self.edges.is_twisted() && !((0..w).contains(&x) && (0..h).contains(&y)) {
            let [down, right] =
                [(y, h), (x, w)].map(|(at, side)| i32::from(at >= side) - i32::from(at < 0));
            let (back_x, back_y) = (x - right * w, y - down * h);
            (x, y) = match (self.edges, down != 0) {
                (Edges::ShiftedTorus { axis: 0, shift }, true) => (x + down * shift, back_y),
                (Edges::ShiftedTorus { axis: 1, shift }, false) => (back_x, y + right * shift),
                (Edges::Klein { axis: 0, is_shifted }, true) => {
                    (w - 1 - x - i32::from(is_shifted && w % 2 == 0), back_y)
                }
                (Edges::Klein { axis: 1, is_shifted }, false) => {
                    (back_x, h - 1 - y - i32::from(is_shifted && h % 2 == 0))
                }
                (Edges::Cross, true) => (w - 1 - x, back_y),
                (Edges::Cross, false) => (back_x, h - 1 - y),
                (Edges::Sphere, true) => (h - 1 - back_y, x),
                (Edges::Sphere, false) => (y, w - 1 - back_x),
                (_, true) => (x, back_y),
                (_, false) => (back_x, y),
            };
        }
        let at = IVec3::new(x, y, z).rem_euclid(IVec3::new(w, h, d)).as_uvec3();
        let size = self.bounds.size;
        Some(((at.z * size.y + at.y) * size.x + at.x) as usize)
    }

    pub fn get(&self, cell: IVec3) -> State {
        self.index(cell).map_or(0, |index| self.states[index])
    }

    pub fn set(&mut self, cell: IVec3, state: State) {
        if let Some(index) = self.index(cell) {
            self.states[index] = state;
        }
    }

    pub fn step(&mut self, generations: u64) {
        let around = Region::centred(UVec3::splat(3)).pieces(UVec3::ONE).map(|cell| cell.min);
        let is_neighbour = |offset: &IVec3| match self.rule.neighbourhood() {
            Neighbourhood::Moore => offset.z == 0 && *offset != IVec3::ZERO,
            Neighbourhood::VonNeumann => offset.z == 0 && offset.length_squared() == 1,
            Neighbourhood::Hexagonal => offset.z == 0 && offset.x != -offset.y,
            Neighbourhood::Cube => *offset != IVec3::ZERO,
            Neighbourhood::Faces => offset.length_squared() == 1,
        };
        let offsets: Vec<IVec3> = around.filter(is_neighbour).collect();
        // Each step reads a copy with a one-cell border, in which every neighbour is at a fixed index offset.
        let frame = self.bounds.grown(UVec3::new(1, 1, self.rule.is_3d().into()));
        let strides = UVec3::new(1, frame.size.x, frame.size.x * frame.size.y).as_ivec3();
        for _ in 0..generations {
            let copy = Vec::from_iter(frame.pieces(UVec3::ONE).map(|cell| self.get(cell.min)));
            let at = |cell: IVec3| copy[(cell - frame.min).dot(strides) as usize];
            let next = |cell: IVec3| {
                let live = || offsets.iter().filter(|&&by| at(cell + by) == 1);
                let lives = |own: usize| match self.rule.counts() {
                    Some(counts) => counts[own].contains(live().count() as u32),
                    // What a letter or a MAP table means is checked against Golly.
                    None => self.rule.is_alive_next(
                        live().map(|by| 1 << (3 * by.y + by.x + 4)).sum::<u32>() + 16 * own as u32,
                    ),
                };
                match at(cell) {
                    0 => State::from(lives(0)),
                    1 if lives(1) => 1,
                    state => ((u16::from(state) + 1) % self.rule.states()) as State,
                }
            };
            self.states = self.bounds.pieces(UVec3::ONE).map(|cell| next(cell.min)).collect();
        }
    }

    pub fn pattern(&self) -> Pattern {
        self.excerpt(self.bounds)
    }

    /// The cells of a region, which may wrap or reach beyond a wall.
    pub fn excerpt(&self, region: Region) -> Pattern {
        let mut pattern = Pattern::default();
        for cell in region.pieces(UVec3::ONE) {
            pattern.add_cells(cell.min, 1, self.get(cell.min));
        }
        pattern
    }
}
