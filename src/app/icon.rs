//! The window's icon: a glider.

use glam::{IVec2, Vec2, Vec3};
use winit::window::Icon;

use crate::pattern::library;

const SIDE: u32 = 64;
const CELL: f32 = 15.0;
const GROUND: Vec3 = Vec3::new(16.0, 20.0, 34.0);
const LIFE: Vec3 = Vec3::new(88.0, 220.0, 205.0);

/// How much of the pixel at `offset` from its centre a rounded square covers.
fn coverage(offset: Vec2, half_side: f32, radius: f32) -> f32 {
    let distance = (offset.abs() - (half_side - radius)).max(Vec2::ZERO).length() - radius;
    (0.5 - distance).clamp(0.0, 1.0)
}

pub fn icon() -> Option<Icon> {
    let glider = library::find("glider").ok()?.file().pattern.centred();
    let cells: Vec<IVec2> = glider.cells().map(|(cell, _)| cell.truncate()).collect();
    let pixel = |index: u32| {
        let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5 - SIDE as f32 / 2.0;
        let life: f32 =
            cells.iter().map(|cell| coverage(at - cell.as_vec2() * CELL, 6.5, 2.5)).sum();
        let alpha = 255.0 * coverage(at, SIDE as f32 / 2.0, 13.0);
        GROUND.lerp(LIFE, life).extend(alpha).to_array().map(|channel| channel as u8)
    };
    Icon::from_rgba((0..SIDE * SIDE).flat_map(pixel).collect(), SIDE, SIDE).ok()
}
