//! Where a box of cells is on screen, in any view.

use glam::{DVec2, DVec3, IVec3};

use super::Viewer;
use crate::pattern::{Region, Topology};
use crate::scene::{Look, View};

/// The number of line segments per side of a box on a bent sheet, or among cubes.
const PIECES: u32 = 32;

/// A box of cells projected onto the screen, in pixels.
pub struct Projected {
    pub middle: DVec2,
    /// Polylines along the box's visible edges.
    pub edges: Vec<Vec<DVec2>>,
    /// The parts of `edges` that no cubes stand in front of.
    pub unhidden: Vec<Vec<DVec2>>,
    /// Falls from 1 to 0 as the box goes behind cubes, or round the back of a globe or a doughnut.
    pub visibility: f64,
}

/// Points round the square from (-1, -1) to (1, 1), with `pieces` segments per side. The last repeats the first.
fn outline(pieces: u32) -> impl Iterator<Item = DVec2> {
    let corner = |index: u32| {
        [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::new(-1.0, 1.0)]
            [index as usize % 4]
    };
    (0..=4 * pieces).map(move |at| {
        corner(at / pieces)
            .lerp(corner(at / pieces + 1), f64::from(at % pieces) / f64::from(pieces))
    })
}

impl Viewer {
    /// Projects `cells` moved by `way`, which may cross joined edges. In the stack, the box is on the newest layer.
    pub fn project(
        &self,
        look: &Look,
        topology: Topology,
        cells: Region,
        way: DVec3,
    ) -> Option<Projected> {
        let fold = topology.fold_at(cells.centre() + way);
        let mut middle = fold.transform_point3(cells.centre() + way);
        let half = fold.transform_vector3(cells.size.as_dvec3()).abs() / 2.0;
        if !look.view.is_voxels() {
            let corner = self.cameras.sheet.world().min.as_dvec3();
            return self.project_on_sheet((middle - corner).truncate(), half.truncate());
        }
        let held = self.contents(look.view)?;
        // The stack's region may reach over a side of a torus.
        let corner = held.key.region.min;
        middle = topology.cut_open_at(corner).reduce(middle) - corner.as_dvec3();
        if look.view == View::Stack {
            middle.z = f64::from(held.size.z) - 0.5;
        }
        let stage = self.stage(look);
        let eye = self.cameras.pose(look.view)?.eye(&stage);
        let pixel = |corner: DVec3| eye.pixel(&stage, middle + corner * half);
        let rings = [-1.0, 1.0].map(|z| Vec::from_iter(outline(1).map(|it| it.extend(z))));
        let posts = outline(1).skip(1).map(|it| vec![it.extend(-1.0), it.extend(1.0)]);
        let lines =
            rings.into_iter().rev().chain(posts).take(if look.view == View::Stack { 1 } else { 6 });
        let lines = Vec::from_iter(lines);
        let edges =
            lines.iter().filter_map(|line| line.iter().copied().map(pixel).collect()).collect();
        let is_seen = |corner: &DVec3| !self.depths.hide(middle + *corner * half, &held.key);
        let (mut unhidden, mut seen, mut all) = (Vec::new(), 0, 0);
        for line in &lines {
            let side = |&[from, to]: &[DVec3; 2]| {
                (0..PIECES).map(move |it| from.lerp(to, f64::from(it) / f64::from(PIECES)))
            };
            let points =
                Vec::from_iter(line.array_windows().flat_map(side).chain(line.last().copied()));
            let runs = points
                .split(|it| !is_seen(it))
                .filter(|it| it.len() > 1)
                .inspect(|it| seen += it.len());
            unhidden.extend(
                runs.filter_map(|run| run.iter().copied().map(pixel).collect::<Option<Vec<_>>>()),
            );
            all += points.len();
        }
        let is_inside = middle.cmpge(DVec3::ZERO).all() && middle.cmple(held.size.as_dvec3()).all();
        let visibility = (8.0 * seen as f64 / all as f64).min(1.0);
        Some(Projected {
            middle: pixel(DVec3::ZERO).filter(|_| is_inside)?,
            edges,
            unhidden,
            visibility,
        })
    }

    /// `place` is the box's centre relative to the world's corner, and `half` is half its size.
    fn project_on_sheet(&self, place: DVec2, half: DVec2) -> Option<Projected> {
        let (camera, viewport) = (&self.cameras.sheet, &self.viewport);
        let (sheet, corner) = (camera.sheet(viewport), camera.world().min.truncate().as_dvec2());
        let (offset, is_bent) = (camera.way_to(place + corner), sheet.is_bent());
        let (middle, facing) = sheet.project(viewport, offset);
        let is_off_sheet = !sheet.endless && place != place.clamp(DVec2::ZERO, sheet.world);
        // The near side of a doughnut can hide a part that faces the eye.
        let is_other_place = |seen: DVec2| {
            let turns = (seen - place) / sheet.world;
            (turns - turns.round()).length() > 0.05
        };
        if facing <= 0.0
            || is_off_sheet
            || sheet.bend.torus > 0.0 && sheet.pick(viewport, middle).is_some_and(is_other_place)
        {
            return None;
        }
        let points = Vec::from_iter(
            outline(if is_bent { PIECES } else { 1 })
                .map(|it| sheet.project(viewport, offset + it * half)),
        );
        let edges: Vec<Vec<_>> = points
            .split(|(_, facing)| *facing <= 0.0)
            .map(|line| line.iter().map(|it| it.0).collect())
            .collect();
        Some(Projected {
            middle,
            unhidden: edges.clone(),
            edges,
            visibility: (facing / 0.15).min(1.0),
        })
    }

    /// The cell of a 2D world that a mark placed at `pixel` would point at.
    pub fn markable_cell(&self, look: &Look, pixel: DVec2) -> Option<IVec3> {
        if !look.view.is_voxels() {
            return self.cell_at(pixel);
        }
        let (held, stage) = (self.contents(look.view)?, self.stage(look));
        let eye = self.cameras.pose(look.view)?.eye(&stage);
        let ray = eye.ray(&stage, pixel);
        let place = eye.position + ray * (f64::from(held.size.z) - 0.5 - eye.position.z) / ray.z;
        let cell = place.floor().as_ivec3().with_z(0);
        Region { min: IVec3::ZERO, size: held.size }
            .contains(Region::cell(cell))
            .then(|| (held.key.region.min + cell).with_z(0))
    }
}
