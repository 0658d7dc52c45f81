//! The window's icon: a glider.

use glam::{Vec2, Vec3};
use winit::window::Icon;

use crate::scene::PaletteName;
use crate::view::{Palette, Rgb};

/// The cells of the logo: x, y, and whether the cell is newborn.
pub const GLIDER: [(u8, u8, bool); 5] =
    [(1, 0, true), (2, 1, false), (0, 2, true), (1, 2, false), (2, 2, false)];
const SIDE: u32 = 64;
const CELL: f32 = 15.0;

/// The fraction of a pixel that a rounded square covers. `offset` is from the square's centre to the pixel.
fn coverage(offset: Vec2, half_side: f32, radius: f32) -> f32 {
    let distance = (offset.abs() - (half_side - radius)).max(Vec2::ZERO).length() - radius;
    (0.5 - distance).clamp(0.0, 1.0)
}

pub fn icon() -> Option<Icon> {
    let palette = Palette::named(PaletteName::Dark);
    let ink = |colour: Rgb| Vec3::from(colour.bytes().map(f32::from));
    let pixel = |index: u32| {
        let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5 - SIDE as f32 / 2.0;
        let colour = GLIDER.into_iter().fold(ink(palette.dead), |under, (x, y, is_new)| {
            let cell = (Vec2::new(x.into(), y.into()) - 1.0) * CELL;
            under.lerp(
                ink(if is_new { palette.newborn } else { palette.survivor }),
                coverage(at - cell, 6.5, 2.5),
            )
        });
        colour.extend(255.0 * coverage(at, SIDE as f32 / 2.0, 13.0)).to_array().map(|it| it as u8)
    };
    Icon::from_rgba((0..SIDE * SIDE).flat_map(pixel).collect(), SIDE, SIDE).ok()
}
