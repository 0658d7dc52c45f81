//! The layout of cells on a sheet: squares or hexagons.
//!
//! Hexagons are squares whose rows have been pushed half a cell each to the left, and closer together.
//! The north-east and south-west neighbours then no longer touch, as in Golly's hexagonal rules.

use glam::{DVec2, IVec2};

use crate::rule::{Neighbourhood, Rule};
use crate::scene::{CellShape, Look};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lattice {
    #[default]
    SquareWindow,
    Hexagons,
}

impl Lattice {
    /// Voxel views always use squares.
    pub fn of(rule: &Rule, look: &Look) -> Self {
        let is_hexagonal =
            rule.neighbourhood() == Neighbourhood::Hexagonal && !look.view.is_voxels();
        if is_hexagonal && look.shape != CellShape::Square {
            Self::Hexagons
        } else {
            Self::SquareWindow
        }
    }

    /// How far each row is shifted left of the row above, in cells.
    pub fn shear(self) -> f64 {
        if self == Self::Hexagons { 0.5 } else { 0.0 }
    }

    pub fn row_height(self) -> f64 {
        (1.0 - self.shear().powi(2)).sqrt()
    }

    /// Converts an offset in cells to an offset as drawn, in cell widths.
    pub fn drawn(self, cells: DVec2) -> DVec2 {
        DVec2::new(cells.x - self.shear() * cells.y, self.row_height() * cells.y)
    }

    /// The width and height of a box of cells as drawn.
    pub fn drawn_size(self, size: DVec2) -> DVec2 {
        self.drawn(size * DVec2::new(1.0, -1.0)).abs()
    }

    /// The cell whose centre is nearest.
    pub fn cell_at(self, place: DVec2) -> IVec2 {
        let square = place.floor().as_ivec2();
        let distance = |cell: &IVec2| self.drawn(cell.as_dvec2() + 0.5 - place).length();
        let near =
            [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|it| square + it);
        near.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(square)
    }

    /// The length of an offset, in moves between neighbouring cells.
    pub fn steps(self, cells: IVec2) -> i32 {
        let across = if self == Self::Hexagons { (cells.x - cells.y).abs() } else { 0 };
        cells.abs().max_element().max(across)
    }
}
