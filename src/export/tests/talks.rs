use glam::{DVec2, IVec3};

use super::*;
use crate::pattern::Pattern;
use crate::testing::built_in;
use crate::timeline::Timeline;

fn cells_of(scene: &Scene) -> Pattern {
    let mut timeline = Timeline::for_scene(&gpu(), scene).block().unwrap();
    timeline.reach_opening(scene, Cache::Unused, &Progress::default()).block().unwrap();
    timeline.snapshot().block().unwrap().pattern
}

fn still(keys: &str, size: UVec2) -> Picture {
    let mut offscreen = Offscreen::new(&gpu(), size).unwrap();
    let site = Some("https://a.example/vida/".parse().unwrap());
    let (slide, setting) = (
        slides(keys).remove(0),
        ExportContext { language: Language::English, site, cache: Cache::Unused },
    );
    offscreen.draw_still(slide.states().last().unwrap(), &setting, false).block().unwrap();
    offscreen.read().block().unwrap()
}

#[test]
fn a_clip_takes_the_steps_by_their_seconds_and_each_frame_reopens() {
    let slide = slides(
        "pattern = 'glider'; speed = 10; hold = 0; seconds = 0.3
        [[slide.step]]; generations = 2; seconds = 0.4
        [[slide.step]]; generations = 15; seconds = 0.2
        [[slide.step]]; stamp = 'block'; at = [-20, 0]; seconds = 0.2
        [[slide.step]]; play = true; speed = 20; seconds = 0.3",
    );
    let frames = frames_of(Footage::Slides(slide), None);
    let generations = Vec::from_iter(frames.iter().map(|it| it.1.opening_generation()));
    assert_eq!(generations, [0, 1, 2, 3, 4, 5, 5, 5, 6, 20, 20, 20, 22, 24]);
    let mut expected = built_in("glider").moved(IVec3::new(6, 6, 0));
    expected.add(&built_in("block").moved(IVec3::new(-20, 0, 0)));
    assert!(cells_of(&frames[13].1) == expected);
}

#[test]
fn slides_cross_fade_and_show_their_first_generation_before_they_run() {
    let keys = "size = 64; palette = 'light'; soup = 0.5; show = [20, 12]; grid = false; speed = 10; seconds = 2";
    let frames = frames_of(
        Footage::Slides(slides(&format!("{keys}; [[slide]]; {keys}; seed = 2; glide = 0"))),
        None,
    );
    let [last, whole] = [19, 25].map(|frame| &frames[frame].0);
    assert_eq!(Vec::from_iter(frames[27..31].iter().map(|it| it.1.generations)), [0, 0, 1, 2]);
    assert!(distance(&frames[20].0, last) < 1.0 && distance(last, whole) > 20.0);
    // In the middle of the fade, every channel lies between its values in the two slides.
    for (middle, (&from, &to)) in frames[22].0.iter().zip(last.iter().zip(whole)) {
        assert!((from.min(to).saturating_sub(2)..=from.max(to).saturating_add(2)).contains(middle));
    }
    assert!(distance(&frames[22].0, last).min(distance(&frames[22].0, whole)) > 5.0);
}

/// Returns the centroid of the pixels in which two pictures clearly differ.
fn middle_of_difference(a: &Picture, b: &Picture) -> DVec2 {
    let differs = |&at: &u32| {
        a.pixels[at as usize].iter().zip(b.pixels[at as usize]).any(|(a, b)| a.abs_diff(b) > 90)
    };
    let places = Vec::from_iter(
        (0..a.size.element_product())
            .filter(differs)
            .map(|at| UVec2::new(at % a.size.x, at / a.size.x).as_dvec2()),
    );
    assert!(!places.is_empty());
    places.iter().sum::<DVec2>() / places.len() as f64
}

#[test]
fn a_box_stands_round_its_cells_in_every_view() {
    let size = UVec2::new(480, 360);
    for (world, [x, y]) in [
        ("size = 24; view = 'flat'; centre = [11, 0]", [-10, 2]),
        ("size = 24; view = 'flat'; centre = [0, 0]; rule = 'B2/S3H'", [4, -3]),
        ("size = 32; view = 'sphere'; centre = [0, 0]", [3, -2]),
        ("size = 32; view = 'torus'; centre = [0, 0]", [3, -2]),
        (
            "size = 24; view = 'stack'; layers = 1; frame = 'box'; centre = [0, 0]; angle = [20, 50]",
            [4, -3],
        ),
    ] {
        let picture = |cell: &str, mark: &str| {
            still(
                &format!(
                    "{world}; zoom = 1; grid = false; cells = \"#CXRLE Pos={cell}\\nx = 1, y = 1\\no!\"; {mark}"
                ),
                size,
            )
        };
        let place = format!("{x},{y}");
        let plain = picture(&place, "");
        let cell =
            middle_of_difference(&plain, &still(&format!("{world}; grid = false; soup = 0"), size));
        let boxed = middle_of_difference(
            &plain,
            &picture(&place, &format!("mark = [{{ kind = 'box', at = [{place}] }}]")),
        );
        assert!(cell.distance(boxed) < 6.0, "{world}: {cell} against {boxed}");
    }
    let world = "rule = '4555'; size = 16; patch = 1; soup = 1; zoom = 0.5; pan = [2, 0, 1]";
    let plain = still(world, size);
    let cube = middle_of_difference(&plain, &still(&format!("{world}; generations = 1"), size));
    let boxed = middle_of_difference(
        &plain,
        &still(&format!("{world}; mark = [{{ kind = 'box', at = [0, 0, 0] }}]"), size),
    );
    assert!(cube.distance(boxed) < 8.0, "{cube} against {boxed}");
}

#[test]
fn a_mark_follows_its_ship_and_hides_behind_a_globe() {
    let (size, world) = (
        UVec2::new(320, 240),
        "pattern = 'glider'; size = 40; centre = [0, 0]; show = [40, 40]; stop-after = 0",
    );
    let marked = |mark: &str| {
        still(&format!("{world}; mark = [{{ kind = 'box', size = 5, {mark} }}]; [[slide.step]]; generations = 48"), size).pixels
    };
    assert!(
        marked("at = [0, 0], follow = true") == marked("at = [12, 12]")
            && marked("at = [12, 12]") != marked("at = [0, 0]")
    );
    let globe =
        |mark: &str| still(&format!("size = 40; soup = 0; view = 'sphere'; {mark}"), size).pixels;
    assert!(
        globe("mark = [{ at = [19, 0], text = 'Back' }]") == globe("")
            && globe("mark = [{ at = [1, 0], text = 'Front' }]") != globe("")
    );
}

#[test]
fn a_code_can_be_scanned_in_each_layout_and_palette() {
    for (keys, expected) in [
        ("qr = true; caption = 'Left out'", "https://a.example/vida/#pattern=acorn&generations=30"),
        (
            "qr = 'https://b.example/?a=ñ'; layout = 'side'; caption = 'Hi'; palette = 'light'",
            "https://b.example/?a=ñ",
        ),
        (
            "layout = 'title'; caption = 'Hi'; [[slide.step]]; qr = true",
            "https://a.example/vida/#pattern=acorn&generations=30",
        ),
    ] {
        let Picture { size, pixels, .. } =
            still(&format!("pattern = 'acorn'; generations = 30; {keys}"), UVec2::new(960, 540));
        let mut image = rqrr::PreparedImage::prepare_from_greyscale(
            size.x as usize,
            size.y as usize,
            |x, y| pixels[y * size.x as usize + x][1],
        );
        assert_eq!(image.detect_grids()[0].decode().unwrap().1, expected);
    }
}

#[test]
fn a_step_is_framed_alike_whether_it_is_taken_or_opened() {
    let slide = slides("pattern = 'glider'; generations = 8; stop-after = 0; [[slide.step]]; generations = 40; speed = 400").remove(0);
    let last = |footage, frames| frames_of(footage, Some(frames)).pop().unwrap();
    let opened = last(Footage::Scene(slide.steps[0].scene.clone()), 2).0;
    assert!(last(Footage::Scene(slide.clone()), 3).0 == opened);
    assert_eq!(last(Footage::Slides(vec![slide]), 1).1.generations, 48);
}
