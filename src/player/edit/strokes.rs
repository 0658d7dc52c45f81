//! Turns clicks and strokes into cells.

use glam::{DVec2, IVec3, UVec3};

use crate::pattern::{Pattern, Region, State, Topology};
use crate::scene::View;
use crate::view::{Lattice, Viewer};

/// A stroke is sampled at this spacing in pixels, since it may curve over the surface or leave it.
const STRIDE: f64 = 16.0;

/// Returns the cells that a round brush of this width and state covers along a path.
pub fn brushed(
    path: impl IntoIterator<Item = IVec3>,
    (width, state): (u32, State),
    lattice: Lattice,
) -> Pattern {
    let middle = Region::centred(UVec3::new(width, width, 1));
    let tip = middle.grown(UVec3::new(width / 4, width / 4, 0));
    let row = |y: i32| {
        let is_inside = |x: &i32| {
            let from_centre = Region::cell(IVec3::new(*x, y, 0)).centre() - middle.centre();
            lattice.drawn(from_centre.truncate()).length() <= f64::from(width) / 2.0
        };
        let bits = (tip.min.x..tip.end().x).filter(is_inside).map(|x| 1 << (x - tip.min.x));
        (tip.min.with_y(y), bits.sum::<u64>())
    };
    let rows: Vec<_> = (tip.min.y..tip.end().y).map(row).collect();
    let mut cells = Pattern::default();
    for cell in path {
        rows.iter().for_each(|&(offset, bits)| cells.add_cells(cell + offset, bits, state));
    }
    cells
}

/// Returns the unbroken line of cells under a drag over the 2D surface.
pub fn traced(viewer: &Viewer, path: &[DVec2]) -> Vec<IVec3> {
    let pixels = path.windows(2).flat_map(|pair| {
        let steps = (pair[0].distance(pair[1]) / STRIDE).ceil().max(1.0) as u32;
        (0..=steps).map(move |step| pair[0].lerp(pair[1], f64::from(step) / f64::from(steps)))
    });
    let picked: Vec<Option<IVec3>> = pixels.map(|pixel| viewer.cell_at(pixel)).collect();
    let camera = &viewer.cameras.sheet;
    let is_endless = camera.sheet(&viewer.viewport).endless;
    let sheet = if is_endless { Topology::PLANE } else { Topology::torus(camera.world()) };
    let joined =
        picked.windows(2).filter_map(|pair| Some((pair[0].or(pair[1])?, pair[1].or(pair[0])?)));
    joined.flat_map(|(from, to)| line(from, to, sheet, camera.lattice())).collect()
}

/// Returns the straight line between the cells under two pixels. On a globe or a doughnut it goes the short way round.
pub fn straight(viewer: &Viewer, ends: [DVec2; 2], view: View) -> Vec<IVec3> {
    let ([Some(from), Some(to)], camera) = (ends.map(|it| viewer.reach(it)), &viewer.cameras.sheet)
    else {
        return Vec::new();
    };
    let sheet = if view == View::Flat { Topology::PLANE } else { Topology::torus(camera.world()) };
    line(from, to, sheet, camera.lattice()).collect()
}

/// Returns the cells of the line between `from` and `to`, going the short way round `sheet`.
fn line(from: IVec3, to: IVec3, sheet: Topology, lattice: Lattice) -> impl Iterator<Item = IVec3> {
    let by = sheet.way(from, to);
    let steps = lattice.steps(by.truncate()).max(1);
    // The tiny offset keeps the line from running exactly along a border between cells.
    let place = move |step| {
        by.truncate().as_dvec2() * f64::from(step) / f64::from(steps)
            + DVec2::new(0.5 + 1e-6, 0.5 + 3e-6)
    };
    let at = move |step| lattice.cell_at(place(step)).extend(0);
    (0..=steps).map(move |step| sheet.wrap(from + at(step)))
}
