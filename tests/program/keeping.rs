//! No command destroys what the user has made, or hands out what is private.

use std::io::read_to_string;

use base64::prelude::*;
use flate2::read::{GzDecoder, ZlibDecoder};
use serde_json::{Value, json};

use crate::{Folder, eventually};

const HUNT: &str = include_str!("../released/second/files/hunt.json");

/// A hunt of one soup that left one block.
fn hunt_of(seed: u64) -> Value {
    let mut hunt: Value = serde_json::from_str(HUNT).unwrap();
    let own = json!({
        "seeds": [[seed, seed]], "soups": 1, "objects": 1, "unsettled": [],
        "census": [{ "apgcode": "xs4_33", "count": 1, "seeds": [seed] }],
        "longest": [{ "seed": seed, "generation": 9 }],
    });
    hunt.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    hunt
}

#[test]
fn a_merge_keeps_the_hunt_that_its_output_holds() {
    let folder = Folder::new();
    (1..=3).for_each(|seed| folder.write(&format!("{seed}.json"), hunt_of(seed).to_string()));
    for _ in 0..2 {
        assert_eq!(
            folder.json("hunt --merge 1.json 2.json --output all.json")["seeds"],
            json!([[1, 2]])
        );
    }
    assert_eq!(folder.json("hunt --merge 2.json --output 3.json")["seeds"], json!([[2, 3]]));
    folder.write("notes.json", "[]");
    for (output, cause) in [("3.json", "would be lost"), ("notes.json", "no hunt")] {
        let before = folder.read(output);
        folder.assert_refuses(&format!("hunt --merge all.json --output {output}"), cause);
        assert_eq!(folder.read(output), before);
    }
    assert_eq!(folder.file_count(), 5);
}

#[test]
fn a_hunt_that_contradicts_itself_is_refused() {
    let folder = Folder::new();
    let block =
        |count: u64, seeds: Value| json!({ "apgcode": "xs4_33", "count": count, "seeds": seeds });
    for (field, value, cause) in [
        ("census", json!([block(1, json!([8]))]), "census"),
        ("census", json!([block(1, json!([]))]), "census"),
        ("census", json!([block(0, json!([7]))]), "census"),
        ("census", json!([block(1, json!([7])), block(1, json!([7]))]), "apgcode"),
        ("unsettled", json!([8]), "unsettled"),
        ("unsettled", json!([7]), "longest"),
        ("longest", json!([{ "seed": 8, "generation": 1 }]), "longest"),
        ("rule", json!("2/0/3"), "rule"),
        ("seconds", json!(-1), "seconds"),
    ] {
        let mut hunt = hunt_of(7);
        hunt[field] = value;
        folder.write("hunt.json", hunt.to_string());
        folder.assert_refuses("hunt --merge hunt.json", &format!("“{cause}” cannot be right"));
    }
}

#[test]
fn a_second_hunt_is_refused_the_file_that_the_first_is_writing() {
    let folder = Folder::new();
    let mut first =
        folder.process("hunt --seeds 1..1000000000 --output hunt.json").spawn().unwrap();
    eventually("the lock", || folder.path(".hunt.json.lock").exists().then_some(()));
    let outcome = folder.vida("hunt --seeds 2000000000..2000000001 --output ./hunt.json").output();
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(
        String::from_utf8_lossy(&outcome.unwrap().stderr).contains("another hunt is writing it")
    );
}

#[test]
fn a_sweep_that_is_killed_keeps_its_rows_and_each_world_has_its_own_label() {
    let folder = Folder::new();
    let sweep = "sweep --size 16 --generations 2 --seeds 1..1000000000 --output rows.csv";
    let mut endless = folder.process(sweep).spawn().unwrap();
    eventually("some rows", || folder.path("rows.csv").exists().then_some(()));
    endless.kill().and_then(|()| endless.wait()).unwrap();
    assert!(
        folder
            .read("rows.csv")
            .starts_with(&folder.output("sweep --size 16 --generations 2 --seeds 1..9"))
    );

    let rows =
        folder.output("sweep --rule Life:T16,16 --rule Life:P16,16 --rule Life --generations 2");
    let labels = rows.lines().skip(1).map(|row| row.split(",0.35").next().unwrap());
    assert!(labels.eq(["\"B3/S23:T16,16\"", "\"B3/S23:P16,16\"", "B3/S23"]), "{rows}");
}

#[test]
fn no_output_replaces_the_picture_or_the_deck_that_it_is_made_from() {
    let (folder, picture) = (Folder::new(), "P1 3 3 011 110 010");
    ["p.png", "clip-0002.png"].iter().for_each(|name| folder.write(name, picture));
    folder.write("talk.txt", "version = 3\n[[slide]]\n[[slide]]\nimage = 'p.png'");
    for command in [
        "render --image p.png --output ./p.png",
        "render talk.txt --output p.png",
        "render --size 9 --move-to talk.txt --output p.png",
        "render --image clip-0002.png --frames 3 --output clip.png",
        "run --image p.png --generations 1 --populations p.png",
        "run talk.txt --generations 1 --output talk.txt",
    ] {
        folder.assert_refuses(command, "would be replaced");
    }
    assert_eq!((folder.read("p.png"), folder.file_count()), (picture.into(), 3));
}

#[test]
fn what_is_handed_out_has_no_comments_or_paths_and_notes_only_if_they_are_asked_for() {
    let folder = Folder::new();
    folder.write("SECRET/logo.pbm", "P1 3 3 011 110 010");
    folder.write(
        "talk.toml",
        "version = 2 # SECRET
        [[slide]]
        cells = '''#C From SECRET/old.png\n3o!'''
        notes.es = 'NOTE one'
        step = [{ notes = 'NOTE two', caption = 'Shown' }]
        # SECRET
        [[slide]]
        image = 'SECRET/logo.pbm'",
    );
    ["vida.js", "vida.wasm", "picture.png"].iter().for_each(|name| folder.write(name, ""));
    folder.write("index.html", include_str!("../../assets/web/index.html"));
    let of_link = |arguments: &str| {
        let link = folder.output(&format!("link {arguments}"));
        let letters =
            link.trim().split_once("v1.").unwrap().1.replace("%5F", "_").replace("%2D", "-");
        read_to_string(ZlibDecoder::new(&BASE64_URL_SAFE_NO_PAD.decode(letters).unwrap()[..]))
            .unwrap()
    };
    let of_page = |flags: &str| {
        folder.output(&format!("render talk.toml --site . --output talk.html {flags}"));
        let page = folder.read("talk.html");
        let letters = page.split_once("\"talk.toml\":\"").unwrap().1.split('"').next().unwrap();
        read_to_string(GzDecoder::new(&BASE64_STANDARD.decode(letters).unwrap()[..])).unwrap()
    };
    for flags in ["", "--slide 1", "--palette light", "--notes", "--notes --slide 1"] {
        for text in [of_link(&format!("talk.toml {flags}")), of_page(flags)] {
            let notes = if flags.contains("--notes") { 2 } else { 0 };
            assert!(
                !text.contains("SECRET")
                    && text.contains("Shown")
                    && text.matches("NOTE").count() == notes,
                "{text}"
            );
        }
    }
    folder.output("render talk.toml --resolution 32 --output slide.png");
    let text = of_link("slide.png --notes");
    assert!(!text.contains("SECRET") && !text.contains("NOTE"), "{text}");
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::with_file(
        "wordy.toml",
        format!("version = 3\n[[slide]]\ncaption = '{}'", "word ".repeat(200_000)),
    );
    folder.assert_refuses("render wordy.toml --output a.png", "at most 10,000 letters");
    for flags in ["--generations", "--stop-after"] {
        folder.assert_refuses(&format!("link {flags} 9223372036854775808"), "can be at most");
    }
    folder.assert_refuses("run --rule /2/3 --generations 1 --output a.cells", "two states");
    if cfg!(unix) {
        for command in ["sweep --rules", "hunt --merge", "run --generations 0 --image"] {
            folder.assert_refuses(&format!("{command} /dev/zero"), "longer than 64 MiB");
        }
    }
}
