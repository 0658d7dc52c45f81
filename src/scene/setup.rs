//! A world before its first step.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::{Size, Symmetry};
use crate::pattern::{Edges, Pattern, PatternFile, Region, Topology, library};
use crate::rule::Rule;
use crate::words::{Expected, message};

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub rule: Rule,
    /// The size in cells; a 2D world has depth 1. In an endless world, this is the area that the sphere view shows.
    pub size: UVec3,
    pub edges: Edges,
    pub start: Start,
}

impl Setup {
    /// The fixed benchmark world on which kernels are timed: a torus with half its cells alive.
    pub fn standard_soup(rule: Rule, size: UVec3) -> Self {
        Self { rule, size, edges: Edges::Torus, start: Start::Soup(Soup::even(0.5, 1)) }
    }

    /// Returns the board. Along an endless axis, it is moved to the pattern if it would not contain it.
    pub fn bounds(&self) -> Region {
        let board = Region::centred(self.size);
        let seeded = self.edges.is_endless().then(|| self.seeded()).flatten();
        let is_endless = self.edges.extent(board).size.cmpne(board.size);
        let astray = seeded.filter(|&seeded| !board.contains(seeded));
        astray.map_or(board, |it| {
            board.moved(IVec3::select(is_endless, it.centre().as_ivec3(), IVec3::ZERO))
        })
    }

    /// Roughly how many cells the world stores and steps at its start.
    pub fn workload(&self) -> u64 {
        match &self.start {
            Start::Cells(file) if self.edges.is_sparse() => file
                .pattern
                .tile_count()
                .saturating_mul(8 * Pattern::TILE_BYTES * 4)
                .min(self.bounds().volume()),
            _ => self.bounds().volume(),
        }
    }

    pub fn topology(&self) -> Topology {
        Topology::new(self.edges, self.bounds())
    }

    /// The comment lines of the pattern file, if any.
    pub fn comments(&self) -> &str {
        if let Start::Cells(file) = &self.start { &file.comments } else { "" }
    }

    /// Returns command-line flags that reproduce the setup. `None` unless it is a soup or a built-in pattern.
    pub fn flags(&self) -> Option<String> {
        let Self { rule, edges, .. } = *self;
        let size = Size::of(self.size, rule.dimensions());
        let start = match &self.start {
            Start::Soup(Soup { density, seed, patch, symmetry }) => {
                let patch = (*patch != SoupArea::Whole).then(|| format!(" --patch {patch}"));
                let symmetry =
                    (*symmetry != Symmetry::NONE).then(|| format!(" --symmetry {symmetry}"));
                format!(
                    "--soup {density}{} --seed {seed}",
                    String::from_iter(patch.into_iter().chain(symmetry))
                )
            }
            Start::Cells(file) => {
                let is_it = |entry: &&'static library::Entry| {
                    file.generation == 0 && entry.file().pattern == file.pattern
                };
                format!("--pattern {}", library::all().iter().find(is_it)?.id)
            }
        };
        Some(format!("--rule {rule} --size {size} --edges {edges} {start}"))
    }

    pub fn first_generation(&self) -> u64 {
        if let Start::Cells(file) = &self.start { file.generation } else { 0 }
    }

    pub fn soup(&self) -> Option<Soup> {
        match self.start {
            Start::Soup(soup) => Some(soup),
            Start::Cells(_) => None,
        }
    }

    /// The bounding box of the initial cells. `None` if there are none, or a soup fills the whole world.
    pub fn seeded(&self) -> Option<Region> {
        match &self.start {
            Start::Cells(file) => file.pattern.bounds(),
            Start::Soup(soup) if soup.patch == SoupArea::Whole => None,
            Start::Soup(soup) => Some(Region::centred(soup.size_in(self.size))),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Soup(Soup),
    /// A pattern that lies within the world.
    Cells(Arc<PatternFile>),
}

impl Start {
    pub fn nothing() -> Self {
        Self::Cells(Arc::default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    pub density: Fraction,
    pub seed: u64,
    pub patch: SoupArea,
    pub symmetry: Symmetry,
}

impl Soup {
    pub const EMPTY: Self = Self::even(0.0, 0);

    /// Returns a soup that fills the whole world, with no symmetry.
    pub const fn even(density: f64, seed: u64) -> Self {
        Self { density: Fraction(density), seed, patch: SoupArea::Whole, symmetry: Symmetry::NONE }
    }

    /// Returns the size of the box that the soup fills in the middle of a world of size `world`.
    pub fn size_in(&self, world: UVec3) -> UVec3 {
        self.symmetry.size_within(match self.patch {
            SoupArea::Whole => world,
            SoupArea::Cube(side) | SoupArea::Ball(side) => world.min(UVec3::splat(side)),
        })
    }
}

/// The part of a world that a soup fills, around its centre.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum SoupArea {
    #[strum(to_string = "whole")]
    Whole,
    /// A cube with this side, or a square in 2D.
    #[strum(to_string = "{0}")]
    Cube(u32),
    /// A ball or disc with this diameter, which is at most [`SoupArea::WIDEST_BALL`].
    #[strum(to_string = "ball:{0}")]
    Ball(u32),
}

impl SoupArea {
    /// The largest diameter, which keeps squared distances within 32 bits.
    pub const WIDEST_BALL: u32 = 16_384;
}

impl FromStr for SoupArea {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let (shape, side) = text.split_once(':').unwrap_or(("square", &text));
        match (shape, side.parse()) {
            _ if text == "whole" => Ok(Self::Whole),
            ("cube" | "square", Ok(side @ 1..)) => Ok(Self::Cube(side)),
            ("ball" | "disc", Ok(side @ 1..=Self::WIDEST_BALL)) => Ok(Self::Ball(side)),
            _ => Err(Expected(message!("value-patch"))),
        }
    }
}

/// A fraction from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction(pub f64);

impl FromStr for Fraction {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        let share = number.trim().parse().map(|number: f64| number / whole);
        let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
        share.map(Self).ok_or(Expected(message!("value-share")))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A seed short enough to read out, and to survive JSON readers that hold only doubles.
pub fn random_seed() -> u64 {
    fastrand::u32(..).into()
}
