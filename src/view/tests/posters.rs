//! What a picture for a poster needs: the same look at any size, styles, a sun, smooth shapes and relief.

use image::{RgbImage, imageops};

use super::*;
use crate::export::ExportContext;
use crate::scene::Deck;
use crate::timeline::Cache;
use crate::words::Language;

fn still(keys: &str, size: UVec2, samples: u32) -> (Offscreen, Picture) {
    let deck = Deck::read(format!("version = 3\n[[slide]]\n{}", keys.replace("; ", "\n"))).unwrap();
    let quality = RenderQuality { samples: Some(samples), ..RenderQuality::default() };
    let mut offscreen = Offscreen::with_quality(&gpu(), size, quality).unwrap();
    let context = ExportContext { language: Language::English, site: None, cache: Cache::Unused };
    offscreen.draw_still(&deck.pages[0].scene, &context, false).block().unwrap();
    let picture = offscreen.read().block().unwrap();
    (offscreen, picture)
}

fn small(keys: &str) -> Picture {
    still(keys, SIZE, 4).1
}

fn mean_difference(a: &Picture, b: &Picture) -> f64 {
    total_difference(a, b) / a.pixels.len() as f64
}

#[test]
fn a_larger_picture_is_the_same_picture_in_every_view() {
    let reduced = |keys: &str, side: u32| {
        let pixels = still(keys, UVec2::splat(side), 1).1.pixels.into_flattened();
        let image = imageops::thumbnail(&RgbImage::from_raw(side, side, pixels).unwrap(), 45, 45);
        Picture {
            size: UVec2::splat(45),
            pixels: image.pixels().map(|it| it.0).collect(),
            alphas: None,
        }
    };
    let soup = "size = 600; seed = 3; generations = 300";
    for keys in [
        &format!("{soup}; show = [340, 340]")[..],
        &format!("{soup}; show = [60, 60]"),
        &format!("{soup}; view = 'sphere'"),
        &format!("{soup}; view = 'doughnut'"),
        "pattern = 'glider'",
        "pattern = 'acorn'; generations = 50; view = 'stack'",
        "rule = 'Lantern'; generations = 20",
    ] {
        let difference = mean_difference(&reduced(keys, 360), &reduced(keys, 1080));
        assert!(difference < 3.0, "{keys}: {difference}");
    }
}

#[test]
fn fire_shows_at_any_zoom() {
    let [auto, cells, fire] = ["auto", "cells", "fire"]
        .map(|it| small(&format!("size = 24; generations = 30; colouring = '{it}'")));
    assert!(auto.pixels == cells.pixels && mean_difference(&fire, &cells) > 20.0);
}

#[test]
fn each_style_and_shape_looks_different_and_the_sun_lights_its_own_side() {
    let stack = "pattern = 'r-pentomino'; generations = 12; view = 'stack'";
    let kinds = [
        "",
        "style = 'clay'",
        "style = 'neon'",
        "style = 'metal'",
        "shape = 'smooth'",
        "supports = true",
        "shape = 'smooth'; supports = true",
    ];
    // The last sample is traced, so both pipelines of each kind are used.
    let pictures = kinds.map(|it| still(&format!("{stack}; {it}"), SIZE, 17).1);
    for (index, picture) in pictures.iter().enumerate() {
        assert!(
            pictures[..index].iter().all(|it| mean_difference(it, picture) > 0.7),
            "{}",
            kinds[index]
        );
    }
    for keys in [
        "size = 64; soup = 1; view = 'sphere'",
        "cells = 'o!'; view = 'stack'; shape = 'smooth'; zoom = 8; angle = [0, 0]",
    ] {
        let [left, right] = [-80, 80].map(|around| {
            let picture = small(&format!("{keys}; light = [{around}, 20]"));
            let lean = |at: DVec2| {
                (at - CENTRE).x * f64::from(*colour_at(&picture, at).iter().max().unwrap())
            };
            pixels().filter(|at| at.distance(CENTRE) < 45.0).map(lean).sum::<f64>()
        });
        assert!(left < 0.0 && right > 0.0, "{keys}: {left}, {right}");
    }
}

#[test]
fn a_newborn_cube_keeps_the_shading_of_its_faces() {
    let (mut offscreen, picture) = still(
        "cells = 'o!'; view = 'stack'; colouring = 'age'; zoom = 5; angle = [-45, 30]",
        SIZE,
        4,
    );
    let mut faces = std::collections::HashMap::<_, Vec<u8>>::new();
    for at in pixels().step_by(23) {
        if let Picked::Cube { face, .. } = pick(&mut offscreen, View::Stack, at) {
            faces.entry(face).or_default().push(colour_at(&picture, at)[1]);
        }
    }
    let mut levels = Vec::from_iter(faces.into_values().map(|mut it| {
        it.sort_unstable();
        it[it.len() / 2]
    }));
    levels.sort_unstable();
    assert!(levels.len() == 3 && levels[2] - levels[0] > 40, "{levels:?}");
}

#[test]
fn own_colours_are_the_ones_that_are_drawn() {
    let picture = small(
        "size = 4; pattern = 'block'; generations = 1; grid = false; palette = ['#0b1f3a', 'fc0', '#e4572e']",
    );
    assert!(difference(colour_at(&picture, CENTRE + 9.0), [0xe4, 0x57, 0x2e]) <= 1);
    assert!(difference(colour_at(&picture, CENTRE + 40.0), [0x0b, 0x1f, 0x3a]) <= 1);
}

#[test]
fn cells_and_an_atmosphere_stand_out_from_a_globes_outline() {
    let [(offscreen, full), (_, empty)] =
        [1, 0].map(|it| still(&format!("size = '48x24'; soup = {it}; view = 'sphere'"), SIZE, 1));
    let is_off_globe = |at: DVec2| offscreen.viewer.cell_at(at).is_none();
    let outside = (0..80)
        .map(|x| CENTRE - DVec2::X * f64::from(x) + 0.5)
        .find(|&at| is_off_globe(at))
        .unwrap()
        - DVec2::X;
    assert!(difference(colour_at(&full, outside), colour_at(&empty, outside)) > 40);
    assert!(
        difference(colour_at(&empty, outside), colour_at(&empty, outside - DVec2::X * 8.0)) > 10
    );
}

#[test]
fn cubes_hide_the_marks_behind_them_and_a_title_leaves_words_clear() {
    let ball = "rule = '4555'; size = 24; soup = 1; patch = 'ball:16'";
    let marked = |at: &str| {
        small(&format!("{ball}; mark = [{{ kind = 'box', at = [{at}], size = 3, text = 'A' }}]"))
    };
    assert!(marked("0, 0, 0").pixels == small(ball).pixels);
    assert!(marked("0, 0, 8").pixels != small(ball).pixels);

    let picture = still(
        "text = 'HHH'; grid = false; layout = 'title'; caption = 'HHHH'; palette = 'ember'",
        UVec2::new(320, 180),
        1,
    )
    .1;
    let rows = |is_it: fn(&[u8; 3]) -> bool| {
        Vec::from_iter(
            (0..)
                .zip(picture.pixels.chunks(320))
                .filter(|it| it.1.iter().any(is_it))
                .map(|it| it.0),
        )
    };
    let (words, title): (Vec<u32>, _) =
        (rows(|it| it[0] > 240 && it[2] < 60), rows(|it| it[2] > 240));
    assert!(words.len() > 20 && words.last() < title.first());
}
