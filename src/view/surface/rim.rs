//! Chooses the triangles of a bent sheet to draw: those that face the eye, and those near the outline.

use super::sheet::{Vertex, triangles};

/// The number of shells that the cells near the outline are drawn with.
pub const SHELLS: u32 = 5;
/// The greatest cosine towards the eye at which a triangle has shells, as in `relief.wgsl`, and atmosphere.
const RIM: f32 = 0.24;
const AIR_RIM: f32 = 0.42;

/// Returns the indices for the sheet, for its shells and for its atmosphere. If the sheet `is_closed`, its far side is left out.
pub fn indices(mesh: &[Vec<Vertex>], is_closed: bool) -> [Vec<u32>; 3] {
    let (across, mut lists) = (mesh[0].len(), [Vec::new(), Vec::new(), Vec::new()]);
    let facings = Vec::from_iter(mesh.iter().flatten().map(Vertex::facing));
    for corners in triangles(across, mesh.len()) {
        let corners = corners.map(|(x, y)| (y * across + x) as u32);
        let [a, b, c] = corners.map(|it| facings[it as usize]);
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        let is_within = |rim: f32| least < rim && most > -rim;
        for (list, is_in) in
            lists.iter_mut().zip([most > -0.05 || !is_closed, is_within(RIM), is_within(AIR_RIM)])
        {
            list.extend(corners.into_iter().filter(|_| is_in));
        }
    }
    lists
}
