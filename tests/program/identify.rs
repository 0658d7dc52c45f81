//! `vida identify`, and apgcodes as patterns.

use serde_json::{Value, json};

use crate::Folder;

const FIELDS: [&str; 8] =
    ["kind", "period", "displacement", "heat", "volatility", "apgcode", "min_rule", "max_rule"];

/// The figures are LifeWiki's.
#[test]
fn its_fields_are_null_where_they_do_not_apply() {
    let folder = Folder::with_file("glider.cells", "!Name: Glider\r\n.O.\r\n..O\r\nOOO\r\n");
    let nothing = |kind| json!([kind, null, null, null, null, null, null, null]);
    for (arguments, expected) in [
        (
            "glider.cells",
            json!(["spaceship", 4, [1, 1], 4.0, null, "xq4_153", "B3/S23", "B3678/S0235678"]),
        ),
        (
            "--pattern blinker",
            json!(["oscillator", 2, [0, 0], 4.0, 0.8, "xp2_7", "B3/S2", "B345678/S02345678"]),
        ),
        (
            "xs4_33",
            json!(["still-life", 1, [0, 0], 0.0, 0.0, "xs4_33", "B/S3", "B345678/S012345678"]),
        ),
        ("--pattern diehard", nothing("dies")),
        ("--pattern r-pentomino", nothing("settles")),
        ("--pattern r-pentomino --generations 1000", nothing("unknown")),
    ] {
        let found = folder.json(&format!("identify {arguments}"));
        assert_eq!(
            Value::from_iter(FIELDS.map(|it| found.get(it).unwrap().clone())),
            expected,
            "{arguments}"
        );
    }
    let gun = folder.output("identify --pattern gosper-gun");
    assert!(gun.starts_with("Gosper glider gun: gun (B3/S23)") && gun.contains(" 30\n"), "{gun}");
}

#[test]
fn a_code_or_an_address_opens_its_object() {
    let folder = Folder::new();
    for (pattern, code) in [
        ("xq4_6frc", "xq4_6frc"),
        ("https://catagolue.hatsya.com/object/xp2_152c/b36s125", "xp2_152c"),
        ("xq1_03_3 --rule /2/3", "xq1_03_3"),
        ("xq4_66-996 --rule 4555", "xq4_66-996"),
    ] {
        let run = folder.json(&format!("run --pattern {pattern} --generations 7 --census"));
        assert_eq!(
            (&run["census"][0]["apgcode"], &run["census"][0]["count"]),
            (&json!(code), &json!(1)),
            "{pattern}"
        );
    }
    folder.assert_refuses("identify --pattern xs12_g8o65", "cut short");
}

/// The rules and periods are from the Life community's list of the smallest oscillator of each period.
#[test]
fn a_long_period_is_found_and_measured_over_all_its_phases() {
    let folder = Folder::new();
    let identified = |rule: &str, cells: &str| {
        folder.write("a.rle", format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        folder.json("identify a.rle")
    };
    let found = identified("B2-a3aeiq4einqr5jnq6cei8/S02cin3aekr4aceijrz5iq6e8", "o2$o2$o!");
    let fields = ["apgcode", "min_population", "max_population"].map(|it| found[it].clone());
    assert_eq!(json!(fields), json!(["xp5012_l", 3, 677]));
    assert!(found["heat"].is_f64() && found["bounding_box"][0].as_u64() > Some(64), "{found}");
    let found = identified("B2-a3aeiq4ceinqr5cjkn6ein8/S02cin3aekr4acez5-nqr6ekn8", "o2$o2$o!");
    assert_eq!(found["apgcode"], "xp15166_l");
    // AntiLife's glider is dead cells among live ones, and stays that only with B0 and S8.
    assert_eq!(identified("B0123478/S01234678", "bo$2bo$3o!")["min_rule"], "B047/S34678");
}

#[test]
fn a_long_row_of_objects_is_counted_one_by_one() {
    let folder = Folder::new();
    // Blocks stand alone, and a beacon's halves need each other.
    let beacons = ["2o4b", "o5b", "3bo2b", "2b2o2b"].map(|row| row.repeat(300)).join("$");
    for (cells, code, count) in
        [([&*"2ob".repeat(257); 2].join("$"), "xs4_33", 257), (beacons, "xp2_318c", 300)]
    {
        folder.write("row.rle", format!("x = 0, y = 0\n{cells}!"));
        let census = folder.json("run row.rle --generations 0 --census")["census"].take();
        assert_eq!(
            (&census[0]["apgcode"], &census[0]["count"]),
            (&json!(code), &json!(count)),
            "{census}"
        );
    }
}
