//! The colourings, hexagons and palettes of the flat world.

use glam::{Mat3, Vec3};

use super::*;

/// A timeline that tracks the changes that `look` needs.
fn staged(setup: Setup, generations: u64, look: &Look) -> Timeline {
    let mut timeline =
        Timeline::for_scene(&gpu(), &Scene::of(setup, look.clone())).block().unwrap();
    timeline.reach(generations).block().unwrap();
    timeline
}

/// A look centred on the origin, with cells `pixels` wide.
fn at_scale(pixels: f64) -> Look {
    let framing = Framing {
        centre: Some(DVec2::ZERO),
        show: Some(SIZE.as_dvec2() / pixels),
        ..Framing::default()
    };
    Look { framing, grid: false, ..Look::default() }
}

/// Converts to CIELAB, where a distance of 2 is about the least that can be seen.
fn lab(light: Vec3) -> Vec3 {
    let to_xyz = Mat3::from_cols_array(&[
        0.4339, 0.2126, 0.0177, 0.3762, 0.7152, 0.1095, 0.1899, 0.0722, 0.8728,
    ]);
    let curve = |it: f32| if it > 0.008856 { it.cbrt() } else { 7.787 * it + 16.0 / 116.0 };
    let Vec3 { x, y, z } = (to_xyz * light.max(Vec3::ZERO)).map(curve);
    Vec3::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
}

#[test]
fn from_afar_what_burns_glows_a_ship_leaves_a_trail_and_ash_is_dim() {
    // The glider comes from the top left, and is at the origin after 200 generations.
    let mut pattern = testing::built_in("glider").moved(IVec3::new(-50, -50, 0));
    pattern.add(&testing::built_in("pulsar").moved(IVec3::new(-50, 30, 0)));
    pattern.add(&testing::built_in("pentadecathlon").moved(IVec3::new(50, -30, 0)));
    let look = at_scale(1.0);
    let (_, picture) = shoot(&staged(life(flat(256, 256), pattern), 200, &look), &look);
    let reddest = |place: [f64; 2], radius| {
        let near = pixels().filter(|at| at.distance(CENTRE + DVec2::from(place)) < radius);
        near.map(|at| colour_at(&picture, at)[0]).max().unwrap()
    };
    assert!(reddest([50.0, -30.0], 8.0) > 200 && reddest([0.0, 0.0], 3.0) > 200);
    assert!(reddest([-50.0, 30.0], 10.0) < 30);
    let [behind, ahead, long_ago] = [-14.0, 14.0, -42.0].map(|along| reddest([along, along], 2.0));
    assert!(behind > 40 && ahead < 25 && long_ago < 15, "{behind}, {ahead}, {long_ago}");
}

#[test]
fn the_automatic_colouring_is_the_cells_close_up_and_has_no_step_on_the_way_out() {
    let reference = soup(flat(128, 128), 1);
    let timeline = staged(reference.setup(), 40, &Look::default());
    let change = |pixels: f64| {
        let [auto, cells] = [Colouring::Auto, Colouring::Cells]
            .map(|colouring| shoot(&timeline, &Look { colouring, ..at_scale(pixels) }).1);
        total_difference(&auto, &cells) / auto.pixels.len() as f64
    };
    let changes = Vec::from_iter((0..12).map(|step| change(2.5 * 0.92f64.powi(step))));
    let far = changes[11];
    assert!(changes[0] == 0.0 && far > 30.0, "{changes:?}");
    assert!(changes.windows(2).all(|pair| (pair[1] - pair[0]).abs() < far / 3.0), "{changes:?}");
}

#[test]
fn the_fire_is_the_same_however_a_generation_is_reached() {
    let reference = soup(flat(160, 120), 2);
    let look = at_scale(1.0);
    let mut stepwise = staged(reference.setup(), 0, &look);
    (0..=400).step_by(5).for_each(|goal| stepwise.reach(goal).block().unwrap());
    let mut rewound = staged(reference.setup(), 700, &look);
    rewound.seek(400).block().unwrap();
    rewound.reach(400).block().unwrap();
    let [at_once, stepwise, rewound] =
        [staged(reference.setup(), 400, &look), stepwise, rewound].map(|it| shoot(&it, &look).1);
    for other in [stepwise, rewound] {
        assert!(at_once.pixels.iter().zip(other.pixels).all(|(&a, b)| difference(a, b) <= 1));
    }
}

#[test]
fn by_age_a_cell_shows_how_long_it_has_lived_or_been_dead() {
    let mut reference = soup(flat(20, 14), 5);
    let look = Look { colouring: Colouring::Age, ..at_scale(8.0) };
    let (_, picture) = shoot(&staged(reference.setup(), 70, &look), &look);
    let past = [(); 70].map(|()| {
        reference.step(1);
        reference.clone()
    });
    let (palette, mut seen) = (Palette::named(PaletteName::Dark), HashSet::new());
    for cell in reference.bounds.pieces(UVec3::ONE) {
        let state = reference.get(cell.min);
        let age = past.iter().rev().take_while(|then| then.get(cell.min) == state).count() - 1;
        let share = (age as f32 / 48.0).min(1.0);
        let expected = match state {
            0 => Rgb::of_linear(
                palette.dead.linear().lerp(palette.trail.linear(), (1.0 - share).powi(2)),
            ),
            _ => palette.ramp.at(share.sqrt()),
        };
        let shown = colour_at(&picture, CENTRE + 8.0 * cell.centre().truncate());
        assert!(difference(shown, expected.bytes()) <= 5, "{} of age {age}: {shown:?}", cell.min);
        seen.insert((state, age));
    }
    assert!(seen.len() > 20, "{seen:?}");
}

#[test]
fn the_neighbours_of_a_hexagon_are_the_six_around_it_and_each_is_picked_there() {
    // From one cell, this rule gives birth to all its neighbours.
    let rule = Rule::parse("B1/SH", Dimensions::Two).unwrap();
    let mut reference = Reference::empty(rule, flat(16, 16), Edges::Torus);
    reference.set(IVec3::ZERO, 1);
    let framing = Framing {
        centre: Some(DVec2::splat(0.5)),
        show: Some(DVec2::new(8.0, 1.0)),
        ..Framing::default()
    };
    let (offscreen, picture) =
        shoot(&timeline(reference.setup(), 1), &Look { framing, ..Look::default() });
    reference.step(1);
    let (palette, mut picked) = (Palette::named(PaletteName::Dark), Pattern::default());
    for side in 0..6 {
        let way = DVec2::from_angle(f64::from(side) * std::f64::consts::FRAC_PI_3);
        assert!(difference(colour_at(&picture, CENTRE + 20.0 * way), palette.newborn.bytes()) <= 1);
        // Towards its corner a hexagon reaches further than towards its side.
        let corner = DVec2::from_angle(std::f64::consts::FRAC_PI_6).rotate(way);
        assert_eq!(offscreen.viewer.cell_at(CENTRE + 11.0 * corner), Some(IVec3::ZERO));
        picked.add_cells(offscreen.viewer.cell_at(CENTRE + 11.0 * way).unwrap(), 1, 1);
    }
    assert_eq!(picked, reference.pattern());
    for pixel in pixels().filter(|&at| colour_at(&picture, at)[0] > 200) {
        assert_eq!(reference.get(offscreen.viewer.cell_at(pixel).unwrap()), 1, "{pixel}");
    }
}

#[test]
fn a_repeating_torus_fills_the_picture_and_every_copy_is_picked() {
    let reference = soup(flat(5, 4), 1);
    let (offscreen, picture) =
        shoot(&timeline(reference.setup(), 0), &Look { repeat: true, ..at_scale(5.0) });
    for pixel in pixels() {
        let cell = Topology::torus(reference.bounds)
            .wrap(((pixel - CENTRE) / 5.0).floor().as_ivec2().extend(0));
        assert_eq!(colour_at(&picture, pixel)[2] > 128, reference.get(cell) == 1, "{pixel}");
        assert_eq!(offscreen.viewer.cell_at(pixel), Some(cell));
    }
}

#[test]
fn every_state_of_a_generations_rule_shows_in_every_palette() {
    let cell_of = |state: u8| IVec3::new(i32::from(state % 10) - 5, i32::from(state / 10), 0);
    for states in [3, 8, 40] {
        let mut pattern = Pattern::default();
        for state in 0..states {
            pattern.add_cells(cell_of(state), 1, state);
        }
        let rule = Rule::parse(&format!("/2/{states}"), Dimensions::Two).unwrap();
        let timeline = timeline(testing::setup(rule, flat(16, 12), Edges::Wall, pattern), 0);
        for &palette in PaletteName::NAMED {
            let (_, picture) = shoot(&timeline, &Look { palette, ..at_scale(10.0) });
            let colour = |state: u8| {
                let middle = cell_of(state).truncate().as_dvec2() + 0.5;
                let [r, g, b] = colour_at(&picture, CENTRE + 10.0 * middle);
                lab(Rgb(u32::from_be_bytes([0, r, g, b])).linear().truncate())
            };
            for state in 1..states {
                let contrast = colour(state).distance(colour(0));
                assert!(contrast > 25.0, "state {state} of {states} in {palette}: {contrast}");
            }
        }
    }
}

#[test]
fn the_colour_blind_palette_keeps_its_colours_apart_in_every_simulated_deficiency() {
    // Machado, Oliveira and Fernandes (2009), at full severity: protan, deutan and tritan, row by row.
    let deficiencies = [
        [
            0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116,
            1.051998,
        ],
        [
            0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.011820, 0.042940,
            0.968881,
        ],
        [
            1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367,
            0.303900,
        ],
    ];
    let closest = |name| {
        let palette = Palette::named(name);
        let steps = |colour: &dyn Fn(f32) -> Rgb| [0.0, 0.25, 0.5, 0.75, 1.0].map(colour).to_vec();
        let shown_together = [
            vec![palette.newborn, palette.survivor, palette.trail],
            vec![palette.difference, palette.ash()],
            vec![palette.fire(0.0), palette.fire(0.5), palette.ash()],
            palette.kinds.to_vec(),
            palette.fates().to_vec(),
            steps(&|share| palette.ramp.at(share)),
            steps(&|share| palette.scale.at(share)),
            steps(&|share| palette.state(share)),
        ];
        let mut least = f32::INFINITY;
        for (rows, colours) in
            deficiencies.iter().flat_map(|it| shown_together.iter().map(move |set| (it, set)))
        {
            let seen = |colour: &Rgb| {
                lab(Mat3::from_cols_array(rows).transpose() * colour.linear().truncate())
            };
            let seen = Vec::from_iter(colours.iter().chain([&palette.dead]).map(seen));
            for (index, one) in seen.iter().enumerate() {
                least =
                    seen[..index].iter().map(|other| one.distance(*other)).fold(least, f32::min);
            }
        }
        least
    };
    let [safe, usual] = [PaletteName::ColourBlind, PaletteName::Dark].map(closest);
    assert!(safe > 12.0 && usual < safe, "{safe}, against {usual}");
}

#[test]
fn a_focus_a_hair_short_of_a_cell_shows_the_same_as_one_on_its_corner() {
    let plane = testing::setup(Rule::LIFE, flat(9, 9), Edges::Grow, cells([[0, 0, 0], [1, 2, 0]]));
    let (timeline, look) = (timeline(plane, 0), Look::default());
    let (mut offscreen, _) = shoot(&timeline, &look);
    offscreen.viewer.marks.selection = Some(Region::centred(flat(5, 5)));
    offscreen.viewer.cameras.sheet.set_focus(DVec2::ZERO);
    let on_corner = take(&mut offscreen, &look);
    offscreen.viewer.cameras.sheet.track(DVec2::splat(-1e-15));
    let short = take(&mut offscreen, &look);
    assert!(pixels().all(|at| difference(colour_at(&on_corner, at), colour_at(&short, at)) < 40));
}

#[test]
fn signals_are_bright_where_the_clockwork_is_dim() {
    // Far from a pulsar, whose period is 3, a glider is the only thing that does not repeat.
    let mut cells = testing::built_in("pulsar").moved(IVec3::new(-20, 0, 0));
    cells.add(&testing::built_in("glider").moved(IVec3::new(15, -5, 0)));
    let mut timeline = timeline(life(flat(64, 48), cells), 0);
    timeline.track_signals(None).block().unwrap();
    assert_eq!(timeline.signals().unwrap().period, 3);
    let look = Look { colouring: Colouring::Signals, ..Look::default() };
    for generation in [20, 9] {
        timeline.go_to(generation).block().unwrap();
        let (offscreen, picture) = shoot(&timeline, &look);
        let bright = pixels().filter(|&at| colour_at(&picture, at)[0] > 200);
        let found = Pattern::from_iter(bright.filter_map(|at| offscreen.viewer.cell_at(at)));
        assert!(
            found.bounds().is_some_and(|it| it.min.x > 10 && it.size.max_element() <= 5),
            "{found:?}"
        );
    }
}

#[test]
fn from_afar_a_thinly_filled_area_is_brighter_than_a_dense_line() {
    // Like a metapixel: ships 23 and 46 cells apart, beside a wall of machinery.
    let (ship, mut cells) = (testing::built_in("lwss"), Pattern::default());
    for place in Region::centred(flat(1600, 1600)).pieces(flat(23, 46)) {
        cells.add(&ship.moved(place.min));
    }
    for place in Region::centred(flat(80, 1600)).moved(IVec3::X * 1600).pieces(flat(8, 8)) {
        cells.add(&testing::built_in("block").moved(place.min));
    }
    for colouring in [Colouring::Cells, Colouring::Auto] {
        let framing = Framing { show: Some(DVec2::splat(6000.0)), ..Framing::default() };
        let look = Look { colouring, framing, ..Look::default() };
        let (offscreen, picture) =
            shoot(&staged(life(flat(4096, 4096), cells.clone()), 18, &look), &look);
        let brightness = |at| colour_at(&picture, at).map(u32::from).iter().sum::<u32>();
        let on_line =
            pixels().filter(|&at| offscreen.viewer.cell_at(at).is_some_and(|it| it.x > 1300));
        assert!(brightness(CENTRE) > on_line.map(brightness).max().unwrap() + 30, "{colouring}");
    }
}
