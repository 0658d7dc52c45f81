//! Maps positions beyond a world's border to cells on its board. `shaders/world/topology.wgsl` does the same on the
//! GPU.
//!
//! A world with joined sides can be *unfolded* into a tiling of the plane by copies of its board, some of them
//! reflected or rotated. To *fold* a place is to find the cell of the board that it is a copy of.
//!
//! ```text
//!     torus      Klein bottle   cross-surface
//!     b b b         d d d           q d q
//!     b b b         b b b           p b p
//!     b b b         d d d           q d q
//! ```

use glam::{BVec2, DAffine3, DMat2, DMat3, DVec2, DVec3, IVec2, IVec3, UVec3};

use super::{Edges, Region};
use crate::rule::Rule;
use crate::words::{Message, message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Topology {
    edges: Edges,
    board: Region,
}

/// The transform from a tile of the unfolded world to the board.
pub struct Gluing {
    /// A reflection or rotation about the tile's centre. The index is 1 for an odd column of tiles, plus 2 for an odd row.
    pub turns: [DMat2; 4],
    /// After the turn, x moves by this much for each row of tiles, and y for each column.
    pub shift: IVec2,
    /// An extra shift for an odd row or column of tiles.
    pub odd_shift: IVec2,
}

impl Topology {
    pub const PLANE: Self =
        Self { edges: Edges::Grow, board: Region { min: IVec3::ZERO, size: UVec3::ONE } };

    /// A tube becomes a torus, and a strip a walled world, whose board is as long as the plane.
    pub fn new(edges: Edges, board: Region) -> Self {
        match edges {
            Edges::Tube { .. } => Self { edges, board: edges.extent(board) },
            Edges::Strip { .. } => Self { edges: Edges::Wall, board: edges.extent(board) },
            _ => Self { edges, board },
        }
    }

    pub fn torus(board: Region) -> Self {
        Self::new(Edges::Torus, board)
    }

    pub fn edges(&self) -> Edges {
        self.edges
    }

    pub fn board(&self) -> Region {
        self.board
    }

    pub fn moved(self, by: IVec3) -> Self {
        if self.edges.is_planar() { self } else { Self { board: self.board.moved(by), ..self } }
    }

    /// Moves the board of a plain torus to begin at `min`. Other topologies cannot move their seams, and stay the same.
    pub fn cut_open_at(self, min: IVec3) -> Self {
        if self.edges == Edges::Torus { Self::torus(Region { min, ..self.board }) } else { self }
    }

    /// Returns the requirement of the edges that `rule` or the board's size fails, if any.
    pub fn unmet_need(&self, rule: &Rule) -> Option<Message> {
        let is_oblong = self.edges == Edges::Sphere && self.board.size.x != self.board.size.y;
        self.edges.need_unmet_by(rule).or(is_oblong.then_some(message!("needs-square")))
    }

    pub fn gluing(&self) -> Gluing {
        let mirror = |x: bool, y: bool| {
            DMat2::from_diagonal(DVec2::select(BVec2::new(x, y), DVec2::NEG_ONE, DVec2::ONE))
        };
        let (same, quarter_turn) = (DMat2::IDENTITY, DMat2::from_cols(DVec2::Y, DVec2::NEG_X));
        let size = self.board.size.truncate().as_ivec2();
        let mut gluing = Gluing { turns: [same; 4], shift: IVec2::ZERO, odd_shift: IVec2::ZERO };
        match self.edges {
            Edges::Torus
            | Edges::Wall
            | Edges::Open
            | Edges::Grow
            | Edges::Tube { .. }
            | Edges::Strip { .. } => {}
            Edges::ShiftedTorus { axis, shift } => {
                gluing.shift = IVec2::AXES[usize::from(axis)] * shift % size
            }
            Edges::Klein { axis, is_shifted } => {
                let [x, y] = [axis == 0, axis == 1];
                gluing.turns = [same, mirror(false, y), mirror(x, false), mirror(x, y)];
                // Golly shifts this way, though its manual's diagram shows the other. It never shifts an odd side.
                let axis = usize::from(axis);
                gluing.odd_shift[axis] = -i32::from(is_shifted && size[axis] % 2 == 0);
            }
            Edges::Cross => gluing.turns = [same, mirror(false, true), mirror(true, false), -same],
            Edges::Sphere => gluing.turns = [same, -quarter_turn, quarter_turn, -same],
        }
        gluing
    }

    /// Returns the isometry that maps `point` and its surroundings to the board: the identity unless the sides are
    /// joined.
    pub fn fold_at(&self, point: DVec3) -> DAffine3 {
        let (size, centre) = (self.board.size.as_dvec3(), self.board.centre());
        let tile_of = |point: DVec3| ((point - self.board.min.as_dvec3()) / size).floor();
        let tile = tile_of(point);
        if !self.edges.is_joined() || tile == DVec3::ZERO {
            return DAffine3::IDENTITY;
        }
        let (Gluing { turns, shift, odd_shift }, odd) =
            (self.gluing(), tile.rem_euclid(DVec3::splat(2.0)));
        let shift = DVec2::new(tile.y, tile.x) * shift.as_dvec2()
            + DVec2::new(odd.y, odd.x) * odd_shift.as_dvec2();
        let turn = DMat3::from_mat2(turns[(odd.x + 2.0 * odd.y) as usize]);
        let fold = DAffine3::from_mat3_translation(turn, centre + shift.extend(0.0))
            * DAffine3::from_translation(-centre - tile * size);
        // A shift may have taken the point off the board again.
        DAffine3::from_translation(-tile_of(fold.transform_point3(point)) * size) * fold
    }

    /// Like [`Self::fold_at`], for the centre of a cell.
    pub fn fold(&self, cell: IVec3) -> DAffine3 {
        self.fold_at(cell.as_dvec3() + 0.5)
    }

    /// Returns the board cell equivalent to `place` if the sides are joined, and otherwise `place` itself.
    #[inline]
    pub fn wrap(&self, place: IVec3) -> IVec3 {
        let cell = Region::cell(place);
        if self.edges.is_joined() && !self.board.contains(cell) {
            cell.mapped(self.fold(place)).min
        } else {
            place
        }
    }

    /// Returns an equivalent point near the board, in a tile with the same orientation.
    pub fn reduce(&self, point: DVec3) -> DVec3 {
        let (fold, min) = (self.fold_at(point), self.board.min.as_dvec3());
        match fold.matrix3 == DMat3::IDENTITY {
            true => fold.transform_point3(point),
            false => min + (point - min).rem_euclid(2.0 * self.board.size.as_dvec3()),
        }
    }

    /// The offset from one cell to another. On a plain torus it goes the short way round.
    pub fn way(&self, from: IVec3, to: IVec3) -> IVec3 {
        let around = self.cut_open_at(from + Region::centred(self.board.size).min);
        (if self.edges == Edges::Torus { around.wrap(to) } else { to }) - from
    }

    /// Cuts a box at every joined side. Returns each piece's position on the board, and the fold that maps it there.
    pub fn pieces(&self, region: Region) -> Vec<(Region, DAffine3)> {
        if !self.edges.is_joined() || self.board.contains(region) {
            return vec![(region, DAffine3::IDENTITY)];
        }
        let torus = Self::torus(self.board);
        let cut = |topology: Self, (region, before): (Region, DAffine3)| {
            let first = region.min - (torus.wrap(region.min) - torus.board.min);
            let tiles = Region::between(first, region.end()).pieces(torus.board.size);
            tiles.filter_map(move |tile| tile.intersection(region)).map(move |piece| {
                let fold = topology.fold(piece.min);
                (piece.mapped(fold), fold * before)
            })
        };
        // A shifted piece can still reach over a side, so the pieces are cut again.
        cut(*self, (region, DAffine3::IDENTITY)).flat_map(|piece| cut(torus, piece)).collect()
    }

    /// Returns the bounding box of the world's cells that `region` maps to.
    pub fn cover(&self, region: Region) -> Region {
        match self.edges {
            Edges::Open | Edges::Grow => region,
            Edges::Wall => region.intersection(self.board).unwrap_or(region),
            _ => self
                .pieces(region)
                .into_iter()
                .map(|it| it.0)
                .reduce(|a, b| a.union(b))
                .unwrap_or(region),
        }
    }

    /// Whether the unfolded world evolves as it would on the plane. That needs the rule to be symmetric under every
    /// reflection and rotation that joins the sides.
    pub fn unfolds_under(&self, rule: &Rule) -> bool {
        self.gluing()
            .turns
            .iter()
            .all(|&turn| turn == DMat2::IDENTITY || rule.is_symmetric_under(DMat3::from_mat2(turn)))
    }

    /// Whether cells that stay within a box evolve as they would on the plane.
    pub fn has_room_for(&self, cells: Region, rule: &Rule) -> bool {
        let reach = cells.grown(rule.range());
        match self.edges {
            _ if self.edges.is_planar() || self.board.contains(reach) => true,
            Edges::Wall => self.board.contains(cells),
            _ if reach.volume() > self.board.volume() || !self.unfolds_under(rule) => false,
            // The cells must not share a neighbour with a copy of themselves.
            _ => {
                let pieces = self.pieces(reach);
                let overlaps = |at: usize| {
                    pieces[..at].iter().any(|it| it.0.intersection(pieces[at].0).is_some())
                };
                !(0..pieces.len()).any(overlaps)
            }
        }
    }
}
