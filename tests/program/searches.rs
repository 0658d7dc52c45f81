//! `vida sweep` and `vida hunt`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::Folder;

const HEADING: &str = "rule,soup,seed,generation,population,changed";

/// Parses RLE, and returns the letter of each live or decaying cell by position.
pub fn cells_in(rle: &str) -> BTreeMap<(i64, i64), char> {
    let corner = rle.split_once("Pos=").map_or("0,0", |it| it.1.split_whitespace().next().unwrap());
    let [left, top] = [0, 1].map(|at| corner.split(',').nth(at).unwrap().parse::<i64>().unwrap());
    let (mut cells, mut x, mut y, mut count) = (BTreeMap::new(), left, top, 0);
    for letter in rle.lines().filter(|line| !line.starts_with(['#', 'x'])).flat_map(str::chars) {
        let run = count.max(1);
        count = letter.to_digit(10).map_or(0, |digit| 10 * count + i64::from(digit));
        match letter {
            '0'..='9' | '!' => {}
            '$' => (x, y) = (left, y + run),
            _ => {
                cells.extend(
                    (x..x + run).map(|x| ((x, y), letter)).filter(|_| !"b.".contains(letter)),
                );
                x += run;
            }
        }
    }
    cells
}

#[test]
fn each_row_of_a_sweep_agrees_with_a_run() {
    let folder = Folder::with_file(
        "rules.txt",
        "\u{feff}rule\r\n\"Star Wars\"\r\n\r\nB0/S8 # it flashes once\r\n",
    );
    for (world, rules, rows) in [
        ("--size 70x33", "--rule Life --rules rules.txt --soup 20%..40%:20%", 6),
        ("--size 40 --edges wall", "--rule HighLife --seeds 4..5", 2),
        ("--size 20 --edges grow", "--rule Life --rule /2/3 --soup 0.5", 2),
    ] {
        let table = folder.output(&format!("sweep {world} {rules} --generations 21"));
        assert_eq!((table.lines().next(), table.lines().count()), (Some(HEADING), 1 + rows));
        for row in table.lines().skip(1) {
            let [rule, soup, seed, "21", population, changed] =
                row.split(',').collect::<Vec<_>>()[..]
            else {
                panic!("{row}")
            };
            let run = format!(
                "run {world} --rule {rule} --soup {soup} --seed {seed} --output - --generations"
            );
            let [before, after] =
                [20, 21].map(|it| cells_in(&folder.output(&format!("{run} {it}"))));
            let places = BTreeSet::from_iter(before.keys().chain(after.keys()));
            let differing = places.into_iter().filter(|it| before.get(it) != after.get(it)).count();
            assert_eq!(
                [population, changed],
                [after.len().to_string(), differing.to_string()],
                "{row}"
            );
        }
    }
    let solid = folder.output("sweep --rule 4555 --soup 20% --generations 3");
    let population =
        &folder.json("run --rule 4555 --size 32 --soup 20% --seed 1 --generations 3")["population"];
    assert!(solid.contains(&format!("\n\"3D4,5/5\",0.2,1,3,{population},")), "{solid}");
}

#[test]
fn all_rules_are_swept_and_mapped_and_mistakes_are_named() {
    let folder = Folder::new();
    folder.output(
        "sweep --rules all --size 3 --soup 100% --generations 1 --output all.csv --plot all.png",
    );
    // Every cell has eight neighbours, and stays only under S8.
    let table = folder.read("all.csv");
    assert_eq!(table.lines().count(), 1 + (1 << 18));
    assert!(table.lines().skip(1).all(|row| row.ends_with(if row.contains("8,1,1,1,") {
        ",9,0"
    } else {
        ",0,9"
    })));
    assert!(folder.bytes("all.png").starts_with(b"\x89PNG"));

    folder.write("rules.txt", "Life\nB9/S\n");
    for (arguments, cause) in [
        ("--rules rules.txt", "rules.txt, line 2"),
        ("--rules missing.txt", "cannot be read"),
        ("--soup 5%..95%", "5%..95%:5%"),
        ("--rule 4555 --edges grow", "2D"),
        ("--output a --plot a", "the same file"),
    ] {
        folder.assert_refuses(&format!("sweep {arguments}"), cause);
    }
}

fn timeless(mut hunt: Value) -> Value {
    assert!(hunt["seconds"].take().is_f64());
    hunt
}

#[test]
fn hunts_are_those_of_single_runs_and_add_up() {
    let folder = Folder::new();
    let run = folder
        .json("run --patch 16 --edges grow --symmetry C2_1 --seed 7 --until settled --census");
    let hunt = folder.json("hunt --symmetry C2_1 --seeds 7..7");
    let with_seed = |mut kind: Value| {
        kind["seeds"] = json!([7]);
        kind
    };
    assert_eq!(
        hunt["census"],
        Value::from_iter(run["census"].as_array().unwrap().iter().cloned().map(with_seed))
    );
    assert_eq!(hunt["longest"], json!([{ "seed": 7, "generation": run["settled"]["generation"] }]));
    assert_eq!(
        (&hunt["rule"], &hunt["soups"], &hunt["unsettled"]),
        (&json!("B3/S23"), &json!(1), &json!([]))
    );

    for part in [
        "1..60 --output a.json",
        "61..100 --output b.json",
        "60..61 --output c.json",
        "200..200 --soup 50% --output d.json",
    ] {
        folder.output(&format!("hunt --seeds {part}"));
    }
    assert_eq!(
        timeless(folder.json("hunt --merge a.json b.json")),
        timeless(folder.json("hunt --seeds 1..100"))
    );
    folder.write("other.json", "{\"precious\": true}");
    folder.write("later.json", "{\"version\": 3}");
    for (arguments, cause) in [
        ("--merge a.json c.json", "seed 60"),
        ("--merge a.json d.json", "differ in their soup: 0.35 and 0.5"),
        ("--merge later.json", "later version"),
        ("--seeds 1..9 --rule HighLife --output a.json", "B36/S23"),
        ("--seeds 1..9 --output other.json", "no hunt"),
        ("--seeds 1..1000000 --rule Seeds", "explodes"),
        ("--seeds 1..9 --rule 4555 --patch 33", "32"),
        ("--seeds 1..9 --rule 4555 --catagolue k_", "2D"),
        ("--seeds 1..9 --symmetry mirror --catagolue k_", "D2_+1"),
        ("--seeds 1..9 --catagolue k_ --output a.json", "catagolue"),
        ("--seeds 1..9 --patch 900", "256"),
    ] {
        folder.assert_refuses(&format!("hunt {arguments}"), cause);
    }
    assert_eq!(folder.read("other.json"), "{\"precious\": true}");
}

/// The first soup's cells, and its ash at generation 1,000, are as Catagolue has them.
#[test]
fn a_soup_of_catagolues_opens_by_its_seed_its_address_or_a_link_and_is_hunted() {
    let (folder, seed) = (Folder::new(), "n_GcpqZ62YqD3310086454");
    let page = format!("https://catagolue.hatsya.com/hashsoup/C1/{seed}/b3s23");
    folder.write("deck.toml", format!("version = 3\n[[slide]]\ncatagolue = '{seed}'"));
    let link = folder.output(&format!("link {page}"));
    assert!(link.contains(&format!("catagolue={seed}")), "{link}");
    for source in [
        &format!("--catagolue {seed}"),
        &format!("--catagolue {page}"),
        &page,
        "deck.toml",
        link.trim(),
    ] {
        let population =
            |at| folder.json(&format!("run {source} --generations {at}"))["population"].take();
        assert_eq!([0, 1000].map(population), [138, 57], "{source}");
    }
    let hunt = folder.json("hunt --catagolue n_GcpqZ62YqD33 --seeds 10086454..10086454");
    let is_it = |it: &&Value| it["apgcode"].as_str().unwrap().starts_with("xp46_");
    assert_eq!(hunt["census"].as_array().unwrap().iter().find(is_it).unwrap()["rare"], true);
    for (arguments, cause) in [
        ("--catagolue k_1 --seed 3", "only one"),
        ("--catagolue k_1 --symmetry full", "D8_1"),
        ("--catagolue https://example.org/", "hashsoup"),
        (&format!("--catagolue {page} --symmetry C2_1"), "symmetry already"),
    ] {
        folder.assert_refuses(&format!("run {arguments} --generations 0"), cause);
    }
    folder.assert_refuses(&format!("hunt --catagolue {page} --seeds 0..3"), "slashes");
}

#[test]
fn a_hunt_ends_with_the_command_that_opens_its_soups() {
    let folder = Folder::new();
    for (soups, seed) in [
        ("--seeds 50..50 --rule 4555 --patch 8", "50"),
        ("--seeds 3..3 --rule HighLife --patch 9 --soup 60% --symmetry mirror", "3"),
        ("--seeds 3..3 --catagolue k_a --symmetry D2_+1", "k_a3"),
    ] {
        let said = folder.output(&format!("hunt {soups} --output {seed}.json"));
        let flags = said.rsplit_once(": vida ").unwrap().1.trim().replace("SEED", seed);
        let hunt: Value = serde_json::from_str(&folder.read(&format!("{seed}.json"))).unwrap();
        let run = folder.json(&format!("run {flags} --until settled"));
        assert_eq!(run["generation"], hunt["longest"][0]["generation"], "{flags}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hunt_that_is_killed_goes_on_from_its_file() {
    let folder = Folder::new();
    let mut endless =
        folder.process("hunt --seeds 1..1000000000 --output hunt.json").spawn().unwrap();
    crate::eventually("a save", || folder.path("hunt.json").exists().then_some(()));
    endless.kill().and_then(|()| endless.wait()).unwrap();
    let saved: Value = serde_json::from_str(&folder.read("hunt.json")).unwrap();
    let last = saved["seeds"].as_array().unwrap().last().map_or(0, |run| run[1].as_u64().unwrap());
    let seeds = format!("hunt --seeds 1..{}", last + 10);
    assert_eq!(
        timeless(folder.json(&format!("{seeds} --output hunt.json"))),
        timeless(folder.json(&seeds))
    );
}
