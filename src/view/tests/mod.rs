mod cubes;
mod posters;
mod sheets;

use std::collections::HashSet;

use fastrand::Rng;
use glam::UVec2;
use strum::VariantArray;

use super::*;
use crate::export::{Offscreen, Picture};
use crate::pattern::Edges;
use crate::pattern::{Pattern, Topology};
use crate::rule::{Dimensions, Rule};
use crate::scene::{CellShape, PaletteName, Stack, Tracking};
use crate::testing::{self, Blocking, Reference, cells, flat, gpu};
use crate::world::{Brush, Edit, WorldError};

const SIZE: UVec2 = UVec2::new(160, 120);
const CENTRE: DVec2 = DVec2::new(80.0, 60.0);

fn timeline(setup: Setup, generations: u64) -> Timeline {
    let mut timeline = Timeline::new(&gpu(), setup).block().unwrap();
    gpu().try_run_until_done(|work| timeline.advance(work, generations)).block().unwrap();
    timeline
}

fn life(size: UVec3, pattern: Pattern) -> Setup {
    testing::setup(Rule::LIFE, size, Edges::Torus, pattern)
}

fn soup(size: UVec3, seed: u64) -> Reference {
    Reference::random(Rule::LIFE, size, Edges::Torus, &mut Rng::with_seed(seed))
}

fn advance_and_prepare(timeline: &mut Timeline, generations: u64) {
    let step = |work: &mut Work| {
        Ok::<_, WorldError>(timeline.advance(work, generations)? && timeline.prepare(work)?)
    };
    gpu().try_run_until_done(step).block().unwrap();
}

fn zoomed(centre: DVec2, zoom: f64) -> Look {
    let framing = Framing { centre: Some(centre), zoom: Some(zoom), ..Framing::default() };
    Look { framing, ..Look::default() }
}

fn offscreen(timeline: &Timeline, look: &Look, finish: RenderQuality) -> Offscreen {
    let mut offscreen = Offscreen::with_quality(&gpu(), SIZE, finish).unwrap();
    offscreen.set_up(timeline, look).block().unwrap();
    offscreen
}

fn take(offscreen: &mut Offscreen, look: &Look) -> Picture {
    offscreen.draw(look).block().unwrap();
    offscreen.read().block().unwrap()
}

fn shoot(timeline: &Timeline, look: &Look) -> (Offscreen, Picture) {
    let mut offscreen = offscreen(timeline, look, RenderQuality::default());
    let picture = take(&mut offscreen, look);
    (offscreen, picture)
}

fn toggle(timeline: &mut Timeline, cell: IVec3) {
    let mut work = gpu().one_off_work();
    timeline
        .edit(&mut work, Edit::Cells(Brush::Toggle, cells([cell.into()]).into()), false)
        .unwrap();
    work.submit();
}

fn colour_at(picture: &Picture, pixel: DVec2) -> [u8; 3] {
    picture.pixels[pixel.y as usize * SIZE.x as usize + pixel.x as usize]
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

fn total_difference(a: &Picture, b: &Picture) -> f64 {
    a.pixels.iter().zip(&b.pixels).map(|(&a, &b)| f64::from(difference(a, b))).sum()
}

fn pixels() -> impl Iterator<Item = DVec2> {
    (0..SIZE.element_product()).map(|at| UVec2::new(at % SIZE.x, at / SIZE.x).as_dvec2() + 0.5)
}

/// Toggles `cell` with the camera still, and returns the centre of the pixels that change.
fn place_of(cell: IVec3, timeline: &mut Timeline, look: &Look) -> (Offscreen, DVec2) {
    let (mut offscreen, before) = shoot(timeline, look);
    toggle(timeline, cell);
    offscreen.refresh(timeline, look).block().unwrap();
    let after = take(&mut offscreen, look);
    let is_lit = |&at: &DVec2| difference(colour_at(&before, at), colour_at(&after, at)) > 50;
    let lit: Vec<DVec2> = pixels().filter(is_lit).collect();
    assert!(!lit.is_empty(), "{cell} lights nothing in {}", look.view);
    (offscreen, lit.iter().sum::<DVec2>() / lit.len() as f64)
}

fn pick(offscreen: &mut Offscreen, view: View, pixel: DVec2) -> Picked {
    let mut work = gpu().one_off_work();
    let pick = offscreen.viewer.pick(&mut work, &Look { view, ..Look::default() }, pixel).unwrap();
    work.submit().wait().block().unwrap();
    loop {
        gpu().poll();
        if let Some(picked) = pick.try_result() {
            return picked;
        }
    }
}

#[test]
fn the_flat_view_puts_each_cell_on_its_pixels() {
    let mut reference = soup(flat(13, 10), 1);
    let (timeline, before) = (timeline(reference.setup(), 1), reference.clone());
    reference.step(1);
    let (offscreen, picture) = shoot(&timeline, &Look::default());
    let (palette, cell_pixels) = (Palette::named(PaletteName::Dark), 0.94 * 120.0 / 10.0);
    for cell in reference.bounds.pieces(UVec3::ONE) {
        let pixel = CENTRE + (cell.centre() - reference.bounds.centre()).truncate() * cell_pixels;
        let expected = match (before.get(cell.min), reference.get(cell.min)) {
            (_, 0) => palette.dead,
            (0, _) => palette.newborn,
            _ => palette.survivor,
        };
        assert!(difference(colour_at(&picture, pixel), expected.bytes()) <= 1, "{}", cell.min);
        assert_eq!(offscreen.viewer.cell_at(pixel), Some(cell.min));
    }
}

#[test]
fn on_every_sheet_a_cell_lights_its_place_and_is_picked_there() {
    for view in [View::Flat, View::Sphere, View::Torus] {
        // In the large world, the neighbours of the focus are across both seams.
        for (side, focus, zoom) in [(32, [3, 2], 2.5), (9000, [4499, -10], 900.0)] {
            let (size, focus) = (flat(side, side), IVec3::new(focus[0], focus[1], 0));
            let look = Look { view, ..zoomed(focus.truncate().as_dvec2() + 0.5, zoom) };
            let mut timeline = timeline(life(size, Pattern::default()), 0);
            for offset in [IVec3::ZERO, IVec3::X, IVec3::NEG_Y] {
                let cell = Topology::torus(Region::centred(size)).wrap(focus + offset);
                let (offscreen, pixel) = place_of(cell, &mut timeline, &look);
                let along = (pixel - CENTRE).map(|by| (by / 5.0).round().clamp(-1.0, 1.0));
                assert_eq!(along.as_ivec2(), offset.truncate(), "{view} of {side} at {pixel}");
                assert_eq!(offscreen.viewer.cell_at(pixel), Some(cell), "{view} of {side}");
            }
        }
    }
}

#[test]
fn the_plane_is_drawn_and_picked_far_from_its_window() {
    let setup = testing::setup(Rule::LIFE, flat(32, 32), Edges::Grow, Pattern::default());
    let mut timeline = timeline(setup, 0);
    for cell in [IVec3::new(40, -50, 0), IVec3::new(-5000, 900, 0)] {
        let look = zoomed(cell.truncate().as_dvec2() + 0.5, 3.0);
        let (offscreen, pixel) = place_of(cell, &mut timeline, &look);
        assert!(pixel.distance(CENTRE) < 1.0, "{pixel}");
        assert_eq!(offscreen.viewer.cell_at(pixel), Some(cell), "{pixel}");
    }
}

#[test]
fn each_state_has_its_own_colour() {
    let mut pattern = Pattern::default();
    (0..5).for_each(|state| pattern.add_cells(IVec3::X * (i32::from(state) - 2), 1, state));
    let rule = Rule::parse("/2/5", Dimensions::Two).unwrap();
    let setup = testing::setup(rule, flat(5, 1), Edges::Wall, pattern);
    let (_, picture) = shoot(&timeline(setup, 0), &Look::default());
    let colours =
        [-2.0, -1.0, 0.0, 1.0, 2.0].map(|x| colour_at(&picture, CENTRE + DVec2::X * x * 30.0));
    for (state, colour) in colours.iter().enumerate() {
        assert!(
            colours[..state].iter().all(|other| difference(*colour, *other) > 40),
            "{colours:?}"
        );
    }
}

#[test]
fn the_selection_and_the_ghost_are_drawn_on_their_cells_across_the_seam() {
    let (mut offscreen, plain) =
        shoot(&timeline(life(flat(10, 10), Pattern::default()), 0), &Look::default());
    let ghost = cells([[0, 0, 0], [1, 1, 0]]).thumbnail(8).into();
    let selection = Some(Region { min: IVec3::new(4, -3, 0), size: flat(2, 1) });
    offscreen.viewer.marks =
        Marks { selection, spotlight: None, ghost: Some((ghost, IVec3::new(0, 4, 0))) };
    let marked = take(&mut offscreen, &Look::default());
    let is_marked = |cell: &Region| {
        let pixel = CENTRE + cell.centre().truncate() * 0.94 * 12.0;
        difference(colour_at(&plain, pixel), colour_at(&marked, pixel)) > 20
    };
    let found =
        Region::centred(flat(10, 10)).pieces(UVec3::ONE).filter(is_marked).map(|cell| cell.min);
    assert_eq!(Pattern::from_iter(found), cells([[4, -3, 0], [-5, -3, 0], [0, 4, 0], [1, -5, 0]]));
}

#[test]
fn in_both_volumes_a_cell_lights_its_place_and_is_picked_there() {
    let bays = Rule::parse("4555", Dimensions::Three).unwrap();
    for (view, rule, size) in
        [(View::Stack, Rule::LIFE, flat(9, 9)), (View::Life3d, bays, UVec3::splat(9))]
    {
        // From straight above, x runs right and y down.
        let framing = Framing { angle: Some(DVec2::new(0.0, 89.0)), ..Framing::default() };
        let look = Look { view, framing, ..Look::default() };
        for cell in [IVec3::ZERO, IVec3::new(3, 0, 0), IVec3::new(0, -3, 0)] {
            let setup = testing::setup(rule, size, Edges::Torus, Pattern::default());
            let (mut offscreen, pixel) = place_of(cell, &mut timeline(setup, 0), &look);
            let along = (pixel - CENTRE).map(|by| (by / 5.0).round().clamp(-1.0, 1.0));
            assert_eq!(along.as_ivec2(), cell.signum().truncate(), "{view} at {pixel}");
            assert_eq!(pick(&mut offscreen, view, pixel), Picked::Cube { cell, face: IVec3::Z });
        }
    }
}

#[test]
fn zoomed_out_a_pixel_shows_the_density_wherever_the_camera_is() {
    // One cell in four is alive: sampling single cells would give black or white.
    let size = flat(4200, 3000);
    let mut pattern = Pattern::default();
    for piece in Region::centred(size).pieces(UVec3::new(64, 2, 1)) {
        pattern.add_cells(piece.min, 0x5555_5555_5555_5555 >> (64 - piece.size.x), 1);
    }
    let (timeline, mut greys) = (timeline(life(size, pattern), 0), Vec::new());
    for (zoom, x) in [(1.0, 0.0), (1.7, 0.3), (3.1, 1.0)] {
        let look = Look { palette: PaletteName::Mono, ..zoomed(DVec2::X * x, zoom) };
        let (_, picture) = shoot(&timeline, &look);
        let middle = pixels().filter(|pixel| pixel.distance(CENTRE) < 40.0);
        greys.extend(middle.map(|pixel| colour_at(&picture, pixel)[1]));
    }
    greys.sort_unstable();
    // In sRGB, a quarter of white is 137.
    let (least, most) = (greys[0], greys[greys.len() - 1]);
    assert!(most - least <= 4 && least > 137 && most < 235, "from {least} to {most}");
}

#[test]
fn a_lone_glider_in_a_billion_cells_is_a_clear_dot() {
    let timeline = timeline(life(flat(32_768, 32_768), testing::built_in("glider")), 0);
    let mut offscreen = Offscreen::new(&gpu(), SIZE).unwrap();
    for view in [View::Flat, View::Sphere] {
        let framing = Framing { show: Some(DVec2::splat(34_000.0)), ..Framing::default() };
        let look = Look { view, framing, ..Look::default() };
        offscreen.set_up(&timeline, &look).block().unwrap();
        for &palette in PaletteName::NAMED {
            let picture = take(&mut offscreen, &Look { palette, ..look.clone() });
            let ground = colour_at(&picture, CENTRE + 7.0);
            let is_lit = |&at: &DVec2| difference(colour_at(&picture, at), ground) > 60;
            let lit = pixels().filter(|at| at.distance(CENTRE) < 6.0).filter(is_lit).count();
            assert!((4..=49).contains(&lit), "{lit} pixels in {palette} on {view}");
        }
    }
}

#[test]
fn more_cells_are_never_dimmer_than_fewer() {
    // Each 64×64 square has `count` cells, and covers about a pixel.
    let pictures = [0, 1, 5, 64, 130, 400, 1024, 2048, 4096].map(|count| {
        let (size, mut pattern) = (flat(6400, 6400), Pattern::default());
        for square in Region::centred(flat(1024, 1024)).pieces(flat(64, 64)) {
            for (row, left) in (0..64).map(|row| (row, count - 64 * row)).filter(|it| it.1 > 0) {
                pattern.add_cells(square.min + IVec3::Y * row, u64::MAX >> (64 - left.min(64)), 1);
            }
        }
        let framing = Framing { show: Some(DVec2::splat(7680.0)), ..Framing::default() };
        let look = Look { framing, ..Look::default() };
        let (mut offscreen, _) = shoot(&timeline(life(size, pattern), 0), &look);
        let middle = |&palette| {
            let [red, green, blue] =
                colour_at(&take(&mut offscreen, &Look { palette, ..look.clone() }), CENTRE);
            0.21 * f64::from(red) + 0.72 * f64::from(green) + 0.07 * f64::from(blue)
        };
        Vec::from_iter(PaletteName::NAMED.iter().map(middle))
    });
    for (index, palette) in PaletteName::NAMED.iter().enumerate() {
        let contrasts = pictures.each_ref().map(|it| (it[index] - pictures[0][index]).abs());
        // Dithering can add or remove one level.
        assert!(contrasts.is_sorted_by(|a, b| *a <= b + 1.0), "{palette}: {contrasts:?}");
        assert!(contrasts[1] > 60.0 && contrasts[8] > contrasts[1] + 20.0, "{contrasts:?}");
    }
}

#[test]
fn a_background_that_the_rule_flashes_stays_dark() {
    let rule = Rule::parse("B017/S1", Dimensions::Two).unwrap();
    for (side, generation) in [(40, 1), (40, 2), (5000, 1), (5000, 2)] {
        let setup = testing::setup(rule, flat(side, side), Edges::Torus, Pattern::default());
        let (_, picture) =
            shoot(&timeline(setup, generation), &Look { grid: false, ..Look::default() });
        let dead = Palette::named(PaletteName::Dark).dead.bytes();
        assert!(difference(colour_at(&picture, CENTRE), dead) <= 1, "{side} at {generation}");
    }
}

#[test]
fn the_stack_shows_each_generation_at_its_height_and_can_hide_ash() {
    let glider = testing::built_in("glider").moved(IVec3::new(-14, -14, 0));
    let blinker = cells([[5, 6, 0], [6, 6, 0], [7, 6, 0]]);
    let mut reference = Reference::empty(Rule::LIFE, flat(32, 32), Edges::Torus);
    glider.cells().chain(blinker.cells()).for_each(|(cell, _)| reference.set(cell, 1));
    let timeline = timeline(reference.setup(), 30);
    reference.step(30 - 12);
    let layers = [(); 12].map(|()| {
        reference.step(1);
        reference.clone()
    });

    for (hide_ash, cut, height) in [(false, 0.0, 12), (true, 0.0, 12), (false, 0.5, 6)] {
        let stack = Stack { layers: 12, size: None };
        let look = Look { view: View::Stack, stack, cut, hide_ash, ..Look::default() };
        let (mut offscreen, picture) = shoot(&timeline, &look);
        let is_cube = |&at: &DVec2| colour_at(&picture, at).iter().any(|&level| level > 110);
        let mut seen = HashSet::new();
        for pixel in pixels().filter(is_cube) {
            if let Picked::Cube { cell, .. } = pick(&mut offscreen, View::Stack, pixel) {
                assert_eq!(layers[cell.z as usize].get(cell.with_z(0)), 1, "{cell}");
                seen.insert((cell.z, Topology::torus(reference.bounds).wrap(cell).x > 0));
            }
        }
        let count = |is_blinker| seen.iter().filter(|seen| seen.1 == is_blinker).count();
        assert_eq!((count(false), count(true)), (height, if hide_ash { 0 } else { height }));
    }
}

#[test]
fn what_burns_glows_and_ash_does_not_on_every_sheet_and_from_afar() {
    for (side, zoom) in [(64, 1.0), (3000, 0.6)] {
        // The patterns are far enough apart that the glow of one does not reach the other.
        let mut pattern =
            testing::built_in("pulsar").moved(IVec3::X * side as i32 / -20 - IVec3::X * 12);
        let burning = IVec3::X * side as i32 / 20 + IVec3::X * 8;
        pattern.add(&testing::built_in("pentadecathlon").moved(burning));
        let mut timeline = Timeline::new(&gpu(), life(flat(side, side), pattern)).block().unwrap();
        timeline.track_changes(Tracking::Always, 0).block().unwrap();
        advance_and_prepare(&mut timeline, 30);
        for view in [View::Flat, View::Sphere] {
            for colouring in [Colouring::Activity, Colouring::Settling] {
                let look = Look { view, colouring, ..zoomed(DVec2::ZERO, zoom) };
                let (_, picture) = shoot(&timeline, &look);
                let is_warm = |&at: &DVec2| matches!(colour_at(&picture, at), [red, _, blue] if red > 60 && red - 20 > blue);
                let warm: Vec<DVec2> = pixels().filter(is_warm).collect();
                let case = format!("{colouring:?} on a {view} of {side}");
                assert!(!warm.is_empty() && warm.iter().all(|at| at.x > CENTRE.x - 2.0), "{case}");
            }
        }
    }
}

#[test]
fn a_butterflys_difference_has_its_own_colour_and_in_the_stack_is_a_cone() {
    let gnarl = Rule::parse("Gnarl", Dimensions::Two).unwrap();
    let mut timeline =
        timeline(testing::setup(gnarl, flat(32, 32), Edges::Torus, cells([[-15, 14, 0]])), 0);
    timeline.release_butterfly(IVec3::ZERO).block().unwrap();
    advance_and_prepare(&mut timeline, 6);
    let is_green = |[red, green, blue]: [u8; 3]| green > red && green > blue && green > 100;

    let (offscreen, picture) = shoot(&timeline, &Look::default());
    let green = pixels().filter(|&at| is_green(colour_at(&picture, at)));
    let found = Pattern::from_iter(green.filter_map(|at| offscreen.viewer.cell_at(at)));
    let bounds = found.bounds().unwrap();
    assert!(bounds.contains(Region::centred(flat(13, 13))) && bounds.size.x <= 15);

    let (mut offscreen, picture) = shoot(&timeline, &Look { view: View::Stack, ..Look::default() });
    let mut heights = HashSet::new();
    for pixel in pixels().filter(|&at| is_green(colour_at(&picture, at))).step_by(3) {
        if let Picked::Cube { cell, .. } = pick(&mut offscreen, View::Stack, pixel) {
            let cell_in_world = Topology::torus(Region::centred(flat(32, 32))).wrap(cell);
            let from_axis = cell_in_world.truncate().abs().max_element();
            assert!(from_axis <= cell.z, "{cell}");
            heights.insert(cell.z);
        }
    }
    assert!(heights.len() >= 4, "{heights:?}");
}

#[test]
fn explaining_colours_each_cell_by_what_awaits_it() {
    let mut reference = soup(flat(6, 5), 3);
    let (timeline, before) = (timeline(reference.setup(), 0), reference.clone());
    reference.step(1);
    let (_, picture) = shoot(&timeline, &Look { explain: true, ..Look::default() });
    let [_, survives, lonely, crowded] = Palette::named(PaletteName::Dark).fates();
    let mut seen = HashSet::new();
    for cell in before.bounds.pieces(UVec3::ONE).filter(|cell| before.get(cell.min) == 1) {
        let square = Region { min: cell.min - IVec3::new(1, 1, 0), size: flat(3, 3) };
        let neighbours = before.excerpt(square).population() - 1;
        let fate = if neighbours < 2 { lonely } else { crowded };
        let fate = if reference.get(cell.min) == 1 { survives } else { fate }.bytes();
        let beside_digit = (cell.centre() - before.bounds.centre()).truncate() + DVec2::X * 0.3;
        let shown = colour_at(&picture, CENTRE + beside_digit * 0.94 * 120.0 / 5.0);
        assert!(difference(shown, fate) <= 2, "{}", cell.min);
        seen.insert(fate);
    }
    assert_eq!(seen.len(), 3);
}

/// A driver may crash on one shader variant alone, and only when that is first used.
#[test]
fn every_kind_of_pipeline_draws_something() {
    let setup =
        |rule| Reference::random(rule, flat(6, 6), Edges::Torus, &mut Rng::with_seed(1)).setup();
    let assert_drawn = |timeline: &Timeline, look: Look| {
        let picture = take(&mut offscreen(timeline, &look, RenderQuality::watched(&gpu())), &look);
        let lit = picture.pixels.iter().filter(|it| it.iter().any(|&level| level > 120));
        assert!(lit.count() > 100, "{look:?}");
    };
    let timelines = [Rule::LIFE, Rule::parse("B2/S34H", Dimensions::Two).unwrap()]
        .map(|it| timeline(setup(it), 0));
    for (timeline, view) in timelines.iter().flat_map(|it| [(it, View::Flat), (it, View::Sphere)]) {
        for explain in [false, true] {
            assert_drawn(timeline, Look { view, explain, ..Look::default() });
        }
    }
    for (shape, translucent) in
        [(CellShape::Square, false), (CellShape::Round, false), (CellShape::Auto, true)]
    {
        let look = Look { view: View::Stack, shape, translucent, ..Look::default() };
        assert_drawn(&timelines[0], look);
    }
}
