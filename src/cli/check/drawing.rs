//! Draws a small world in each view, and compares it with a stored thumbnail.
//!
//! Adapters round and filter differently, so the comparison is loose. It finds a picture that is blank, upside down, or
//! missing a part. A change to a view needs new thumbnails, which a failure prints.

use glam::{UVec2, UVec3};

use pollster::FutureExt;

use super::Test;
use crate::export::{Offscreen, Picture};
use crate::gpu::Gpu;
use crate::pattern::Edges;
use crate::rule::{Dimensions, Rule};
use crate::scene::{Look, Setup, Soup, SoupArea, Start, View};
use crate::timeline::Timeline;
use crate::world::WorldError;

/// The side of a square, in pixels. A thumbnail holds the mean brightness of each square, in hexadecimal.
const SQUARE: u32 = 16;
const SQUARES: UVec2 = UVec2::new(8, 6);
/// The allowed difference, as a fraction of the thumbnail's own difference from uniform grey.
const TOLERANCE: f64 = 0.2;

/// The expected thumbnails, as Mesa's software driver draws them.
const THUMBNAILS: [(View, &str); 5] = [
    (
        View::Flat,
        "34171718183840251a1d1717181d341e20352e1730221717\
        17351b1717171717304c221b303b26162f331e1b3049461a",
    ),
    (
        View::Stack,
        "13193f416138161315195c8770601815161a51625d441a16\
        172054675d441d171f2c52695941271e212c334636332c20",
    ),
    (
        View::Sphere,
        "131624333129161315243f3f36592c1516443d3f333c2c16\
        163035322d241a1615212f2a2319181513161d1e1a181613",
    ),
    (
        View::Torus,
        "13161e24231b16131525482235332215165c251a273e2d16\
        16453d32326d2a16152031332d2218151316191b19181613",
    ),
    (
        View::Life3d,
        "1316254349281613153286877d7b1c151656677c6e642f16\
        1e6d82808276551c29446f5e6b4d1f1f2c2d3f383f2f2026",
    ),
];

pub fn tests(gpu: &Gpu) -> Vec<(String, Test)> {
    let test = |(view, expected): (View, &'static str)| {
        let test: Test = Box::new(move |gpu| {
            let drawn = thumbnail(&draw(gpu, view)?);
            let text = || String::from_iter(drawn.iter().map(|level| format!("{level:02x}")));
            Ok((!resembles(&drawn, &levels(expected))).then(|| format!("it looks like {}", text())))
        });
        (format!("the {view} view"), test)
    };
    let is_offered = |(view, _): &(View, _)| !view.is_voxels() || gpu.check_3d_textures().is_ok();
    THUMBNAILS.into_iter().filter(is_offered).map(test).collect()
}

fn draw(gpu: &Gpu, view: View) -> Result<Picture, WorldError> {
    let (rule, size, patch, generations) = match view {
        View::Life3d => {
            let rule = Rule::parse("4555", Dimensions::Three).expect("a valid spelling");
            (rule, UVec3::splat(16), SoupArea::Ball(9), 0)
        }
        _ => (Rule::LIFE, UVec3::new(32, 24, 1), SoupArea::Whole, 48),
    };
    let start = Start::Soup(Soup { patch, ..Soup::even(0.3, 1) });
    let mut timeline =
        Timeline::new(gpu, Setup { rule, size, edges: Edges::Torus, start }).block_on()?;
    timeline.reach(generations).block_on()?;
    let (look, mut offscreen) =
        (Look { view, ..Look::default() }, Offscreen::new(gpu, SQUARES * SQUARE)?);
    offscreen.set_up(&timeline, &look).block_on()?;
    offscreen.draw(&look).block_on()?;
    Ok(offscreen.read().block_on()?)
}

fn thumbnail(picture: &Picture) -> Vec<u8> {
    let mut sums = vec![0; SQUARES.element_product() as usize];
    for (index, pixel) in (0..).zip(&picture.pixels) {
        let square = UVec2::new(index % picture.size.x, index / picture.size.x) / SQUARE;
        sums[(square.y * SQUARES.x + square.x) as usize] +=
            pixel.map(u32::from).iter().sum::<u32>();
    }
    sums.into_iter().map(|sum| (sum / (3 * SQUARE * SQUARE)) as u8).collect()
}

fn levels(text: &str) -> Vec<u8> {
    let level = |at| u8::from_str_radix(&text[at..at + 2], 16).expect("hexadecimal");
    (0..text.len()).step_by(2).map(level).collect()
}

fn resembles(drawn: &[u8], expected: &[u8]) -> bool {
    let mean = expected.iter().map(|&level| f64::from(level)).sum::<f64>() / expected.len() as f64;
    let contrast: f64 = expected.iter().map(|&level| (f64::from(level) - mean).abs()).sum();
    let difference: f64 = drawn.iter().zip(expected).map(|(&a, &b)| f64::from(a.abs_diff(b))).sum();
    difference < TOLERANCE * contrast
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_passes_and_a_blank_an_upturned_or_another_picture_does_not() {
        for (index, (view, text)) in THUMBNAILS.into_iter().enumerate() {
            let expected = levels(text);
            let rows = || expected.chunks(SQUARES.x as usize);
            let wrong = [
                vec![expected[0]; expected.len()],
                rows().rev().flatten().copied().collect(),
                levels(THUMBNAILS[(index + 1) % THUMBNAILS.len()].1),
            ];
            assert!(
                resembles(&Vec::from_iter(expected.iter().map(|level| level + 1)), &expected),
                "{view}"
            );
            assert!(wrong.iter().all(|drawn| !resembles(drawn, &expected)), "{view}");
        }
    }
}
