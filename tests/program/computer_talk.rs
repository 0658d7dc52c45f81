//! Checks the claims of the talk `computer` that running it can confirm.

use crate::Folder;
use crate::searches::cells_in;

/// Counts the cells within `reach` of each place, once a step of a slide has run and then `generations` more.
fn counts<const N: usize>(
    (slide, step, generations): (u32, u32, u32),
    places: [(i64, i64); N],
    reach: i64,
) -> [usize; N] {
    let rle = Folder::new().output(&format!(
        "run computer --slide {slide} --step {step} --generations {generations} --output -"
    ));
    let cells = cells_in(&rle);
    places.map(|(x, y)| {
        cells.keys().filter(|it| (it.0 - x).abs().max((it.1 - y).abs()) <= reach).count()
    })
}

#[test]
fn the_wire_has_its_gap_and_each_gate_its_truth_table() {
    assert_eq!(counts((2, 1, 0), [(36, 36), (43, 43), (51, 51)], 3), [5, 0, 5]);
    for (moment, output, is_on) in [
        ((3, 0, 240), (-32, 57), false),
        ((3, 1, 0), (-32, 57), true),
        ((4, 0, 330), (22, 41), true),
        ((4, 1, 0), (22, 41), false),
        ((5, 0, 420), (20, 61), true),
        ((5, 1, 0), (20, 61), true),
        ((5, 2, 0), (20, 61), false),
    ] {
        assert_eq!(counts(moment, [output], 9)[0] > 0, is_on, "{moment:?}");
    }
}

#[test]
fn the_memory_is_set_and_cleared() {
    assert_eq!([0, 1, 2].map(|step| counts((6, step, 99), [(0, 0)], 50)[0]), [6, 11, 6]);
}

#[test]
fn the_primers_labels_are_on_its_only_ships() {
    let numbers: [i64; 22] = std::array::from_fn(|at| at as i64 + 2);
    let has_ship =
        counts((7, 3, 0), numbers.map(|it| (-157 + 60 * it - 1440, 120)), 8).map(|it| it > 0);
    assert_eq!(has_ship, numbers.map(|it| (2..it).all(|factor| it % factor != 0)));
}

#[test]
fn without_gollys_files_its_last_slides_say_where_to_get_them() {
    let folder = Folder::new();
    assert!(
        folder.json("run computer --slide 9 --generations 0")["population"].as_u64()
            > Some(5_000_000)
    );
    for (language, words) in [("en", "golly.sourceforge.io"), ("es", "metapixel-galaxy")] {
        let arguments = format!(
            "render computer --slide 9 --lang {language} --resolution 160x90 --output {language}.png"
        );
        folder.vida(&arguments).env("VIDA_PATTERNS", "nowhere").assert().success();
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(folder.bytes(&format!("{language}.png"))))
                .read_info()
                .unwrap();
        reader.finish().unwrap();
        assert!(reader.info().utf8_text.iter().any(|it| it.get_text().unwrap().contains(words)));
    }
}
