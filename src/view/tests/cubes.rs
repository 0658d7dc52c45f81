//! The colourings, cuts, framing and light of the stack and the 3D view.

use std::collections::HashMap;

use super::*;
use crate::scene::{Axis, Deck, Fraction, Frame, Slice};

/// The colour of each cube shown, by its position relative to the volume's corner.
fn cubes_of(timeline: &Timeline, look: &Look) -> HashMap<IVec3, Rgb> {
    let offscreen = offscreen(timeline, look, RenderQuality::default());
    let (cubes, mut found) = (offscreen.viewer.cubes(look).unwrap(), HashMap::new());
    let colours = cubes.colours();
    cubes.read(|cell, index| _ = found.insert(cell, colours[usize::from(index)])).block().unwrap();
    found
}

/// Returns every generation from the start, and a timeline at the last one.
fn run(mut reference: Reference, generations: usize) -> (Vec<Reference>, Timeline) {
    let timeline = timeline(reference.setup(), generations as u64);
    let next = |_| {
        let then = reference.clone();
        reference.step(1);
        then
    };
    ((0..=generations).map(next).collect(), timeline)
}

fn solid(rule: &str, edges: Edges) -> Reference {
    let rule = Rule::parse(rule, Dimensions::Three).unwrap();
    Reference::random(rule, UVec3::new(37, 9, 10), edges, &mut Rng::with_seed(4))
}

/// The cell's position on the age ramp, from the generations since its last birth, quantized to 16 shades.
fn aged(past: &[Reference], cell: IVec3) -> f32 {
    let is_birth = |pair: &[Reference]| pair[0].get(cell) != 1 && pair[1].get(cell) == 1;
    let age = past.windows(2).rev().position(is_birth).unwrap_or(past.len() - 1);
    (15.0 * (age as f32 / 48.0).min(1.0).sqrt()).round() / 15.0
}

#[test]
fn in_3d_each_cube_has_the_colour_of_its_state_its_age_or_its_neighbours() {
    let palette = Palette::named(PaletteName::Dark);
    for (rule, edges, generations) in
        [("3-12/6-8/5/M", Edges::Torus, 55), ("0-4/1,3/2/N", Edges::Wall, 9)]
    {
        let (past, timeline) = run(solid(rule, edges), generations);
        let [.., before, now] = &past[..] else { panic!() };
        let neighbours = |cell: IVec3| {
            let around = Region::cell(cell).grown(UVec3::ONE).pieces(UVec3::ONE).map(|it| it.min);
            let reach = if now.rule.states() == 2 { 1 } else { 3 };
            around
                .filter(|&it| {
                    (1..=reach).contains(&it.manhattan_distance(cell)) && now.get(it) != 0
                })
                .count()
        };
        for colouring in [Colouring::State, Colouring::Age, Colouring::Neighbours] {
            let cubes =
                cubes_of(&timeline, &Look { view: View::Life3d, colouring, ..Look::default() });
            assert!(
                cubes.len() > 100 && cubes.len() as u64 == now.pattern().population(),
                "{rule}"
            );
            for (place, colour) in cubes {
                let cell = now.bounds.min + place;
                let expected = match (colouring, now.rule.states()) {
                    (Colouring::Age, _) => palette.ramp.at(aged(&past, cell)),
                    (Colouring::State, 2) => {
                        [palette.newborn, palette.survivor][usize::from(before.get(cell))]
                    }
                    (Colouring::State, _) => palette.ramp.at(f32::from(now.get(cell) - 1) / 3.0),
                    (_, 2) => palette.scale.at((2.0 * neighbours(cell) as f32 - 2.0) / 9.0),
                    _ => palette.scale.at(((neighbours(cell) / 2) as f32 - 2.0) / 9.0),
                };
                assert_eq!(colour, expected, "{colouring} of {cell} under {rule}");
            }
        }
    }
}

#[test]
fn the_stack_tells_ages_and_kinds_even_at_the_edge_of_its_region() {
    let palette = Palette::named(PaletteName::Dark);
    let [still, oscillating, moving, burning] = palette.kinds;
    let look = |colouring| {
        let stack = Stack { layers: 20, size: Some(UVec2::splat(10)) };
        let framing = Framing { centre: Some(DVec2::new(4.0, 3.0)), ..Framing::default() };
        Look { view: View::Stack, colouring, stack, framing, ..Look::default() }
    };
    for (name, start, kind) in [
        ("beehive", [0, 0], still),
        ("blinker", [3, 3], oscillating),
        ("pulsar", [0, 0], oscillating),
        ("pentadecathlon", [3, 3], oscillating),
        ("glider", [-10, -10], moving),
        ("lwss", [30, 3], moving),
        ("r-pentomino", [0, 0], burning),
    ] {
        let mut reference = Reference::empty(Rule::LIFE, flat(48, 48), Edges::Torus);
        let pattern = testing::built_in(name).moved(IVec3::new(start[0], start[1], 0));
        for (cell, _) in pattern.cells() {
            reference.set(Topology::torus(reference.bounds).wrap(cell), 1);
        }
        let (past, timeline) = run(reference, 60);
        let kinds = cubes_of(&timeline, &look(Colouring::Kind));
        // A chaotic region contains some short-lived objects, and an oscillator has cells that never change.
        let share = kinds.values().filter(|&&it| it == kind).count() as f64 / kinds.len() as f64;
        assert!(if kind == burning { share > 0.7 } else { share == 1.0 }, "{name}: {share}");
        for (place, colour) in cubes_of(&timeline, &look(Colouring::Age)) {
            let cell = place.with_z(0) + IVec3::new(-1, -2, 0);
            let age = aged(&past[..42 + place.z as usize], cell);
            assert_eq!(colour, palette.ramp.at(age), "{name}");
        }
    }
}

#[test]
fn a_slice_leaves_one_side_and_its_section_shows_the_bare_layer() {
    let reference = solid("4555", Edges::Torus);
    let timeline = timeline(reference.setup(), 0);
    let all =
        Vec::from_iter(reference.pattern().cells().map(|(cell, _)| cell - reference.bounds.min));
    let kept: [fn(&IVec3) -> bool; 3] = [|it| it.x >= 14, |it| it.y <= 5, |it| it.z <= 5];
    for (&axis, is_kept) in Axis::VARIANTS.iter().zip(kept) {
        let look = Look {
            view: View::Life3d,
            slice: Some(Slice { axis, depth: Fraction(0.4) }),
            ..Look::default()
        };
        let shown = HashSet::<_>::from_iter(cubes_of(&timeline, &look).into_keys());
        assert_eq!(shown, all.iter().copied().filter(is_kept).collect(), "{axis}");
        if axis == Axis::X {
            let (offscreen, picture) = shoot(&timeline, &look);
            let (_, corner, side) = offscreen.viewer.viewport.beside_section();
            for (y, z) in (0..9).flat_map(|y| (0..10).map(move |z| (y, z))) {
                let offset = DVec2::new(f64::from(y) - 4.0, 4.5 - f64::from(z)) * side / 10.8;
                let is_lit = colour_at(&picture, corner + side / 2.0 + offset)[2] > 100;
                assert_eq!(is_lit, shown.contains(&IVec3::new(14, y, z)), "{y}, {z}");
            }
        }
    }
}

fn finished(keys: &str, finish: RenderQuality) -> Picture {
    let deck = Deck::read(format!("version = 2\n[[slide]]\n{}", keys.replace("; ", "\n"))).unwrap();
    let scene = &deck.pages[0].scene;
    let timeline = timeline(scene.setup.clone(), scene.generations);
    take(&mut offscreen(&timeline, &scene.look, finish), &scene.look)
}

const TRANSPARENT: RenderQuality =
    RenderQuality { samples: Some(4), background: Background::Transparent, is_interactive: false };

#[test]
fn what_is_alive_spans_most_of_the_picture_and_is_never_cut_off() {
    for keys in [
        "rule = 'Snowflake'; generations = 9",
        "rule = 'Snowflake'; generations = 25; angle = [100, 70]",
        "rule = '4555'; size = '60x8x8'",
        "rule = '4555'; size = 20; orbit = true",
        "pattern = 'gosper-gun'; view = 'stack'; generations = 200",
        "pattern = 'glider'; view = 'stack'; generations = 40; region = 200",
        "pattern = 'pulsar'; view = 'stack'",
    ] {
        let picture = finished(keys, TRANSPARENT);
        // A shadow is black.
        let is_cube = |at: &DVec2| {
            colour_at(&picture, *at) != [0; 3]
                && picture.alphas.as_ref().unwrap()[(at.y as u32 * SIZE.x + at.x as u32) as usize]
                    > 150
        };
        let corners = |[low, high]: [DVec2; 2], at: DVec2| [low.min(at), high.max(at)];
        let [low, high] = pixels()
            .filter(is_cube)
            .fold([DVec2::MAX, DVec2::MIN], corners)
            .map(|it| it / SIZE.as_dvec2());
        assert!((high - low).max_element() >= 0.7, "{keys}: from {low} to {high}");
        assert!(
            low.min_element() > 0.03 && high.max_element() < 0.97,
            "{keys}: from {low} to {high}"
        );
    }
}

#[test]
fn a_transparent_picture_is_clear_around_its_cells_and_the_same_on_them() {
    for keys in [
        "rule = 'Crystal'; generations = 7",
        "size = 16; view = 'sphere'",
        "pattern = 'block'; grid = false",
    ] {
        let [clear, plain] =
            [TRANSPARENT, RenderQuality { background: Background::Backdrop, ..TRANSPARENT }]
                .map(|it| finished(keys, it));
        let alphas = clear.alphas.unwrap();
        assert!(
            plain.alphas.is_none() && alphas[..SIZE.x as usize].iter().all(|&it| it == 0),
            "{keys}"
        );
        // Only the halos of newborn cubes are missing.
        let opaque = Vec::from_iter((0..alphas.len()).filter(|&at| alphas[at] == 255));
        let error: f64 = opaque
            .iter()
            .map(|&at| f64::from(difference(clear.pixels[at], plain.pixels[at])))
            .sum();
        assert!(
            opaque.len() > 500 && error < 12.0 * opaque.len() as f64,
            "{keys}: {error} over {}",
            opaque.len()
        );
    }
}

#[test]
fn more_samples_converge() {
    let pictures = [1, 16, 96, 192].map(|samples| {
        let finish = RenderQuality { samples: Some(samples), ..RenderQuality::default() };
        finished("rule = 'Crystal'; generations = 7", finish)
    });
    let errors = pictures.each_ref().map(|it| total_difference(it, &pictures[3]));
    assert!(errors[0] > errors[1] && errors[1] > 2.0 * errors[2] && errors[2] > 0.0, "{errors:?}");
}

#[test]
fn a_cube_shows_through_another_only_if_that_is_translucent_and_a_round_one_lacks_its_corners() {
    let bays = Rule::parse("4555", Dimensions::Three).unwrap();
    let framing = Framing { angle: Some(DVec2::ZERO), frame: Frame::Box, ..Framing::default() };
    let look = Look { view: View::Life3d, framing, ..Look::default() };
    // The camera is at the end of the row with the greatest y.
    let [hollow, full] =
        [cells([[0, -2, 0], [0, 2, 0]]), cells([[0, -2, 0], [0, 0, 0], [0, 2, 0]])]
            .map(|it| timeline(testing::setup(bays, UVec3::splat(9), Edges::Wall, it), 0));
    let change = |look: &Look| {
        let centre = |timeline| colour_at(&shoot(timeline, look).1, CENTRE);
        difference(centre(&hollow), centre(&full))
    };
    assert!(change(&look) <= 2 && change(&Look { translucent: true, ..look.clone() }) > 8);
    let area = |shape| {
        let (_, picture) = shoot(&full, &Look { shape, ..look.clone() });
        picture.pixels.iter().filter(|it| it[2] > 90).count()
    };
    let share = area(CellShape::Round) as f64 / area(CellShape::Square) as f64;
    assert!((0.6..0.97).contains(&share), "{share}");
}
