use glam::DVec2;

use super::*;

const DECK: &str = r#"version = 3

[[slide]]
caption = "Start"
size = 40
edges = "wall"
pattern = "glider"
centre = [1, 1]
drift = [0.25, 0.25]
zoom = 2
stop-after = 8

[[slide.mark]]
at = [0, 0]

# Closer
[[slide.step]]
generations = 4
show = [9, 9]

[[slide.step.mark]]
kind = "box"
at = [3, 3]

[[slide.step]]
caption = "End"
stamp = "block"
clear-marks = true
play = true

[[slide]]
size = 8
"#;

#[test]
fn each_step_lies_over_those_before() {
    let slide = Deck::read(DECK.into()).unwrap().pages.remove(0).scene;
    let facts = |it: &Scene| {
        let Framing { centre, zoom, .. } = it.look.framing;
        (
            it.caption.title.translate(Language::English).to_owned(),
            it.generations,
            it.marks.len(),
            centre,
            zoom,
            it.timing.stop_after,
        )
    };
    let [start, later] = [1.0, 4.0].map(|it| Some(DVec2::splat(it)));
    let expected = [
        ("Start".into(), 0, 1, start, Some(2.0), Some(8)),
        ("Start".into(), 12, 2, later, None, Some(0)),
        ("End".into(), 12, 0, later, None, None),
    ];
    assert_eq!(Vec::from_iter(slide.states().map(facts)), expected);
    assert_eq!(slide.steps[0].scene.marks[1].since, 8);
}

#[test]
fn a_mistake_in_a_step_or_a_mark_is_told_with_its_line() {
    for (right, wrong, line, cause) in [
        ("generations = 4", "size = 9", 18, "step 1: a step cannot have `size`"),
        ("zoom = 2", "stamp = 'block'", 10, "belongs under a [[slide.step]]"),
        ("generations = 4", "view = '3d'", 18, "another slide"),
        ("generations = 4", "rule = '4555'", 18, "another slide"),
        ("generations = 4", "genrations = 4", 18, "did you mean `generations`"),
        ("show = [9, 9]", "play = false", 19, "pauses after them"),
        ("show = [9, 9]", "ramp = -1", 19, "ramp"),
        ("show = [9, 9]", "ramp = 1", 19, "needs the `speed`"),
        ("show = [9, 9]", "pause = true", 19, "play = false"),
        ("[[slide.mark]]", "[slide.mark]", 13, "two brackets"),
        ("[[slide.mark]]", "[[mark]]", 13, "[[slide.mark]]"),
        ("at = [3, 3]", "at = [3, 3, 3]", 23, "step 1: mark 1: `at` takes 2 numbers"),
        ("at = [3, 3]", "text = 'Here'", 21, "needs the cell"),
        ("at = [0, 0]", "at = [0, 0]\nsize = 0", 15, "size"),
        ("\"box\"", "'circle'", 22, "spotlight"),
        ("\"block\"", "'blok'", 27, "block"),
        ("\"block\"", "'block'\nat = [20, 0]", 27, "does not fit there"),
        ("caption = \"End\"", "qr = 'yes'", 26, "an address"),
    ] {
        assert_refused_at(DECK.replace(right, wrong), line, cause);
    }
    let many = one_slide(2, &"[[slide.step]]\n".repeat(101));
    assert!(many.unwrap_err().to_string().contains("at most 100 steps"));
}

#[test]
fn steps_and_marks_are_revised_in_place_and_move_with_their_slide() {
    let deck = Deck::read(DECK.into()).unwrap();
    let moved = revised(&deck, Revision::Move { from: 0, to: 1 });
    assert!(moved.pages[1].scene == deck.pages[0].scene && moved.pages[0].scene.steps.is_empty());
    assert_eq!(revised(&moved, Revision::Move { from: 1, to: 0 }).text, DECK);

    let (first, second) = (Part { step: 1, ..slide(0) }, Part { step: 2, ..slide(0) });
    let step = Slide { generations: Some(3), ..Slide::default() };
    let longer = revised(&deck, Revision::AddSteps { after: first, steps: vec![step] });
    let marked = revised(
        &longer,
        Revision::AddMark(second, MarkKeys { at: Some(vec![5.0, 6.0]), ..MarkKeys::default() }),
    );
    let part = Part { mark: Some(0), ..second };
    let named = revised(
        &marked,
        Revision::Text { part, key: "text", language: Language::English, text: "Here".into() },
    );
    let state = named.pages[0].scene.at_step(2).unwrap();
    assert_eq!((state.generations, state.marks[2].text.translate(Language::English)), (15, "Here"));
    assert_eq!(revised(&named, Revision::Remove(second)).text, DECK);

    let replaced = revised(&deck, Revision::Replace(0, three().pages[1].scene.clone()));
    assert_eq!((replaced.pages[0].scene.steps.len(), replaced.pages[0].scene.marks.len()), (2, 1));
    assert!(replaced.text.contains("# Closer"));
}

#[test]
fn a_ramp_makes_as_many_generations_as_its_speeds_add_up_to() {
    for ([from, to], eases) in
        [([2.0, 200.0], false), ([50.0, 0.5], false), ([7.0, 7.0], false), ([2.0, 200.0], true)]
    {
        let ramp = Ramp {
            from: Speed::Paced(from),
            to: Speed::Paced(to),
            seconds: 3.0,
            eases,
            elapsed: 0.0,
        };
        let sum: f64 = (0..5000)
            .map(|tick| ramp.speed_after((f64::from(tick) + 0.5) / 1e3).recorded() / 1e3)
            .sum();
        assert!((ramp.generations_after(5.0) - sum).abs() < 0.01);
    }
}

#[test]
fn a_steps_zoom_counts_from_the_view_that_fits_and_older_decks_keep_their_meaning() {
    let shows = |version: u32, [first, second]: [u32; 2]| {
        let keys = format!("show = [70, 40]; step = [{{ zoom = {first} }}, {{ zoom = {second} }}]");
        let scene = scene_of_keys(version, &keys);
        [0, 1].map(|place| scene.steps[place].scene.look.framing.show.is_some())
    };
    assert_eq!([shows(3, [1, 2]), shows(3, [2, 1]), shows(2, [1, 2])], [[false; 2]; 3]);
    assert_eq!(shows(2, [2, 1]), [true; 2]);

    for keys in [
        "rule = 'majority'",
        "rule = 'Majority:T9,9'",
        "cells = \"x = 1, y = 1, rule = Majority\\no!\"",
        "step = [{ rule = 'Majority' }]",
    ] {
        let rules = [1, 2, 3].map(|version| {
            scene_of_keys(version, keys).states().last().unwrap().opening_rule().to_string()
        });
        assert_eq!(rules, ["B5678/S45678", "B5678/S45678", "B45678/S5678"], "{keys}");
    }
}

#[test]
fn a_glide_changes_the_speed_in_step_with_the_zoom_except_in_an_older_deck() {
    let ramp = |version: u32| {
        let step = "[[slide.step]]\nzoom = 0.1\nspeed = 100000\nglide = 8";
        let deck =
            Deck::read(format!("version = {version}\n[[slide]]\nspeed = 10\n{step}")).unwrap();
        Ramp::of(&deck.pages[0].scene.steps[0], Speed::Paced(10.0), None)
    };
    // The camera has come 5/32 of its way after a quarter of its time, and half after half.
    for (seconds, share) in [(0.0, 0.0), (2.0, 5.0 / 32.0), (4.0, 0.5), (8.0, 1.0)] {
        let decades = ramp(3).unwrap().speed_after(seconds).recorded().log10();
        assert!((decades - (1.0 + 4.0 * share)).abs() < 1e-9, "{decades} at {seconds}");
    }
    assert!(ramp(2).is_none());
}
