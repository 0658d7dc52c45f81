//! Converts a palette's colours to egui's colours and gradients.

use egui::{Color32, Mesh, Pos2};

use crate::view::Rgb;

pub fn colour(rgb: Rgb) -> Color32 {
    let [red, green, blue] = rgb.bytes();
    Color32::from_rgb(red, green, blue)
}

/// Returns a strip through the given cross-sections, blending from each one's colour to the next.
pub fn gradient(stops: impl IntoIterator<Item = ([Pos2; 2], Color32)>) -> Mesh {
    let mut mesh = Mesh::default();
    for (first, ([one, other], shade)) in (0..).step_by(2).zip(stops) {
        mesh.colored_vertex(one, shade);
        mesh.colored_vertex(other, shade);
        if first > 0 {
            mesh.add_triangle(first - 2, first - 1, first);
            mesh.add_triangle(first - 1, first, first + 1);
        }
    }
    mesh
}
