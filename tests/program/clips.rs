//! Deck files, and what `vida render` makes of them. The clips are checked with ffprobe.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::{Folder, assert_fails};

const DECK: &str = "version = 1
[[slide]]
pattern = 'glider'
caption = \"$(touch x) %{n} ':'\"
seconds = 1
[[slide]]
size = 32
generations = 9
view = 'sphere'
seconds = 0.5
";

/// Returns a clip's codec, pixel format, size, frame count and duration. Also checks a video's colour tags.
fn probe(folder: &Folder, name: &str) -> Value {
    let mut command = Command::new("ffprobe");
    command.args("-v error -count_frames -show_streams -show_format -of json".split(' '));
    let said = command.arg(folder.path(name)).output();
    let said = said.expect("ffprobe is needed: scripts/setup installs it").stdout;
    let facts: Value = serde_json::from_slice(&said).unwrap();
    if !name.ends_with("gif") {
        let tags = ["color_space", "color_primaries", "color_transfer", "color_range"];
        assert_eq!(
            tags.map(|key| &facts["streams"][0][key]),
            ["bt709", "bt709", "iec61966-2-1", "tv"]
        );
    }
    let keys = ["codec_name", "pix_fmt", "width", "height", "nb_read_frames"];
    json!([keys.map(|key| &facts["streams"][0][key]), facts["format"]["duration"]])
}

#[test]
fn clips_have_the_codec_size_frames_and_length_asked_for() {
    let folder = Folder::with_file("deck.toml", DECK);
    for (name, stream) in [
        ("-%d;$(a):b.mp4", json!(["h264", "yuv420p", 98, 64, "45"])),
        ("deck.webm", json!(["vp9", "yuv420p", 98, 64, "45"])),
        ("deck.gif", json!(["gif", "bgra", 97, 64, "45"])),
    ] {
        let said = folder.notices(&format!("render deck.toml --resolution 97x64 --output={name}"));
        assert_eq!(said.contains("even sides"), !name.ends_with("gif"));
        assert_eq!(probe(&folder, name), json!([stream, "1.500000"]));
    }
    assert_eq!(folder.file_count(), 4);
}

#[test]
fn a_missing_or_failing_ffmpeg_is_named_and_the_older_file_stays() {
    let folder = Folder::with_file("deck.toml", DECK);
    folder.write("old.mp4", "older");
    let render = || folder.vida("render deck.toml --resolution 64x64 --output old.mp4");
    assert_fails(render().env("PATH", folder.path("")), 1, "needs ffmpeg");
    std::os::unix::fs::symlink("/bin/false", folder.path("ffmpeg")).unwrap();
    assert_fails(render().env("PATH", folder.path("")), 1, "ffmpeg failed");
    assert_eq!((folder.read("old.mp4").as_str(), folder.file_count()), ("older", 3));
}

#[test]
fn a_video_that_runs_out_of_room_in_its_last_frames_leaves_the_older_file() {
    let folder = Folder::new();
    let cramped = "#!/bin/sh\ntrap '' XFSZ\nulimit -f 8\nPATH=$REAL_PATH exec ffmpeg \"$@\"";
    folder.write("ffmpeg", cramped);
    std::fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    for name in ["old.webm", "old.mp4"] {
        folder.write(name, "older");
        let mut render = folder
            .vida(&format!("render --size 99 --resolution 200x200 --frames 4 --output {name}"));
        render.env("REAL_PATH", std::env::var_os("PATH").unwrap()).env("PATH", folder.path(""));
        assert_fails(&mut render, 1, "File too large");
        assert_eq!(folder.read(name), "older");
    }
}

#[test]
fn a_picture_is_the_same_twice_and_reopens_its_world() {
    let folder = Folder::with_file("deck.toml", DECK);
    let [first, second] = ["a.png", "b.png"].map(|name| {
        let flags = "--slide 2 --generations 3 --resolution 96x64 --counters";
        folder.output(&format!("render deck.toml {flags} --output {name}"));
        folder.bytes(name)
    });
    assert!(first == second);
    let plain = folder.output("run --size 32 --seed 1 --generations 17 --output -");
    assert_eq!(folder.output("run a.png --generations 5 --output -"), plain);
    assert_eq!(folder.output("run deck.toml --slide 2 --generations 8 --output -"), plain);
}

#[test]
fn a_bad_deck_is_refused_before_any_window_opens() {
    let folder = Folder::with_file("deck.toml", DECK);
    folder.write("typo.toml", DECK.replace("sphere", "spere"));
    folder.write("later.toml", DECK.replace("version = 1", "version = 4"));
    folder.assert_refuses("present typo.toml", "typo.toml: line 9");
    folder.assert_refuses("present later.toml", "newer Vida");
    folder.assert_refuses("present deck.toml --slide 3", "the deck has 2");
}
