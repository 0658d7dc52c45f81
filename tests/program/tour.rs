//! Checks the claims of the tour that running it can confirm.

use std::collections::HashSet;

use serde_json::Value;

use crate::Folder;
use crate::searches::cells_in;

const TOUR: &str = include_str!("../../assets/talks/tour.toml");

/// Returns a folder that holds the tour, and the number of the slide that contains all the `statements`.
fn slide_saying(statements: &[&str]) -> (Folder, usize) {
    let folder = Folder::with_file("tour.toml", TOUR);
    let number =
        TOUR.split("[[slide]]").position(|slide| statements.iter().all(|it| slide.contains(it)));
    (folder, number.unwrap_or_else(|| panic!("no slide says {statements:?}")))
}

fn facts((folder, slide): &(Folder, usize), flags: &str) -> Value {
    folder.json(&format!("run tour.toml --slide {slide} {flags}"))
}

fn count_of(name: &str, facts: &Value) -> u64 {
    let kind = facts["census"].as_array().unwrap().iter().find(|it| it["name"] == name);
    kind.map_or(0, |it| it["count"].as_u64().unwrap())
}

/// Returns the live cells after a slide's `step` and some further `generations`.
fn cells((folder, slide): &(Folder, usize), step: u32, generations: u32) -> HashSet<(i64, i64)> {
    let rle = folder.output(&format!(
        "run tour.toml --slide {slide} --step {step} --generations {generations} --output -"
    ));
    cells_in(&rle).into_keys().collect()
}

fn within(cells: &HashSet<(i64, i64)>, (x, y): (i64, i64), reach: i64) -> HashSet<(i64, i64)> {
    cells.iter().copied().filter(|it| (it.0 - x).abs().max((it.1 - y).abs()) <= reach).collect()
}

#[test]
fn each_arrow_of_the_four_rules_points_at_a_cell_with_that_count_and_that_fate() {
    for (at, count, fate) in [
        ((-2, -1), 1, [true, false]),
        ((0, 0), 4, [true, false]),
        ((1, 0), 2, [true, true]),
        ((0, -1), 3, [false, true]),
    ] {
        let (slide, place) =
            (slide_saying(&["Four rules"]), format!("\"arrow\", at = [{}, {}]", at.0, at.1));
        assert!(TOUR.lines().any(|line| line.contains(&place) && line.contains(&format!("\"{count} neighbour"))));
        let [now, next] = [0, 1].map(|generations| cells(&slide, 0, generations));
        assert_eq!(within(&now, at, 1).len() - usize::from(fate[0]), count);
        assert_eq!([now.contains(&at), next.contains(&at)], fate);
    }
}

#[test]
fn the_small_shapes_are_what_they_are_called_and_do_what_is_said() {
    let slide =
        slide_saying(&["Block", "Beehive", "every second generation, and the pulsar every third"]);
    let census = facts(&slide, "--generations 0 --census");
    assert_eq!(
        ["block", "beehive", "blinker", "pulsar"].map(|name| count_of(name, &census)),
        [1; 4]
    );
    let generations = [0, 1, 2, 3].map(|it| cells(&slide, 0, it));
    for (at, reach, period) in
        [((-21, 0), 2, 1), ((-11, 0), 3, 1), ((-1, 0), 2, 2), ((16, 0), 7, 3)]
    {
        let first = within(&generations[0], at, reach);
        assert!(
            !first.is_empty()
                && (1..4).find(|&it| within(&generations[it], at, reach) == first) == Some(period)
        );
    }

    let slide =
        slide_saying(&["After four generations it is itself again, one cell down and one across"]);
    assert_eq!(
        cells(&slide, 1, 0),
        cells(&slide, 0, 0).iter().map(|(x, y)| (x + 1, y + 1)).collect()
    );
    let slide = slide_saying(&["five more cells every thirty generations"]);
    assert_eq!(cells(&slide, 2, 300).len(), cells(&slide, 2, 0).len() + 50);
}

#[test]
fn the_gate_fires_until_b_is_taken_away() {
    let slide = slide_saying(&["Take B away, and the output stops", "at = [20, 38]"]);
    for generations in [300, 315, 900] {
        let [both, one] = [0, 1].map(|step| cells(&slide, step, generations));
        assert!(!within(&both, (20, 38), 8).is_empty() && within(&one, (20, 38), 8).is_empty());
        assert!(within(&one, (-4, -29), 10).is_empty() && !within(&one, (-48, -29), 10).is_empty());
    }
}

#[test]
fn five_cells_and_a_million_end_as_it_says() {
    let slide = slide_saying(&["1,103 generations to settle", "116 cells, and six gliders"]);
    let end = facts(&slide, "--step 1 --generations 0 --census");
    assert!(end["generation"] == 1103 && end["population"] == 116 && count_of("glider", &end) == 6);
    assert_eq!(facts(&slide, "--until settled")["settled"]["generation"], 1103);

    let slide = slide_saying(&[
        "1,024,000 cells",
        "1280x800",
        "generation 10,267",
        "6,762 objects",
        "three cells in a hundred",
        "at = [235, -206]",
    ]);
    assert_eq!(facts(&slide, "--until settled")["settled"]["generation"], 10_267);
    let ash = facts(&slide, "--step 2 --generations 0 --census");
    let objects: u64 =
        ash["census"].as_array().unwrap().iter().map(|it| it["count"].as_u64().unwrap()).sum();
    assert_eq!(
        (objects, count_of("pulsar", &ash), (ash["population"].as_u64().unwrap() + 5120) / 10_240),
        (6762, 1, 3)
    );
    assert!(
        2 * ["block", "blinker", "beehive"].map(|it| count_of(it, &ash)).iter().sum::<u64>()
            > objects
    );
    // A pulsar has 48, 56 and 72 cells in turn.
    let mut phases = [0, 1, 2].map(|it| within(&cells(&slide, 2, it), (235, -206), 7).len());
    phases.sort();
    assert_eq!(phases, [48, 56, 72]);
}

#[test]
fn the_other_rules_are_as_it_says() {
    let maze = facts(
        &slide_saying(&["from 1 to 5 neighbours", "Birth is as before"]),
        "--step 2 --generations 0",
    );
    assert_eq!(maze["rule"], "B3/S12345");
    // M is Moore's neighbourhood, of all the cubes that touch.
    assert!(
        facts(&slide_saying(&["26 neighbours"]), "--generations 0")["rule"]
            .as_str()
            .unwrap()
            .ends_with("/M")
    );
}
