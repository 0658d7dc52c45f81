//! Files and flags that could be misread, lost or refused for the wrong reason.

use serde_json::json;

use crate::Folder;

#[test]
fn a_flag_overrides_what_the_file_would_be_refused_for() {
    let folder = Folder::new();
    for (rule, flags, cause) in [
        ("B3/S23:K0,20", "--edges torus --size 30x20", "a side of 0"),
        ("B3/S23:K30*,20*", "--edges torus", "Klein bottle"),
        ("WireWorld:S30", "--rule B3/S23History:T30,20", "WireWorld"),
    ] {
        folder.write("a.rle", format!("x = 3, y = 3, rule = {rule}\nbo$2bo$3o!"));
        folder.assert_refuses("run a.rle --generations 4", cause);
        let summary = folder.json(&format!("run a.rle --generations 4 {flags}"));
        let facts = ["rule", "size", "population"].map(|field| summary[field].clone());
        assert_eq!(facts, [json!("B3/S23"), json!([30, 20]), json!(5)]);
    }
}

#[test]
fn what_was_written_or_assumed_is_said() {
    let folder = Folder::new();
    for (flags, notice) in [
        ("--output x.stl", "the format is RLE, though the name ends in .stl"),
        ("--populations x.json", "the format is CSV, though the name ends in .json"),
        ("--rule 4,5/5", "Bays means a 3D rule"),
    ] {
        assert!(folder.notices(&format!("run --size 8 --generations 0 {flags}")).contains(notice));
    }
}

#[test]
fn a_file_and_a_built_in_pattern_are_not_taken_for_each_other() {
    let folder = Folder::new();
    folder.assert_refuses("run --pattern some/file.rle --generations 0", "as FILE");
    folder.assert_refuses("run glider --generations 0", "--pattern glider");
}

#[test]
fn no_output_takes_the_place_of_another_or_of_the_input() {
    let folder = Folder::with_file("same.rle", "3o!");
    for files in ["--size 8 --output same.rle", "same.rle"] {
        let run = format!("run {files} --generations 1 --populations ./same.rle");
        folder.assert_refuses(&run, "name the same file");
    }
    assert_eq!(folder.read("same.rle"), "3o!");
}

#[test]
#[cfg(unix)]
fn a_file_is_known_through_a_link_to_its_folder() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(&folder.0, folder.path("link")).unwrap();
    let run = "run --size 8 --generations 1 --output a --populations link/a";
    folder.assert_refuses(run, "name the same file");
}

#[test]
fn a_world_that_outgrew_its_budget_opens_within_that_budget() {
    let folder = Folder::with_file("dot.rle", "#CXRLE Pos=9,70\nx = 1, y = 1, rule = B1/S1\no!");
    for name in ["end.rle", "end.cells.gz"] {
        let run = format!("run dot.rle --memory 300K --generations 999 --output {name} --json");
        let outcome = folder.vida(&run).assert().code(2);
        let saved: serde_json::Value =
            serde_json::from_slice(&outcome.get_output().stdout).unwrap();
        let opened = folder.json(&format!("run {name} --memory 300K --generations 0"));
        assert_eq!(opened["population"], saved["population"]);
    }
}

#[test]
fn a_huge_file_that_is_no_pattern_is_refused_by_its_start_or_its_length() {
    let folder = Folder::new();
    for (name, flags, cause) in [
        ("a.rle", "", "binary data"),
        ("a.rle", "--memory 2M", "memory budget"),
        ("a.toml", "", "1 GiB"),
    ] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(5 << 30).unwrap();
        folder.assert_refuses(&format!("run {name} --generations 0 {flags}"), cause);
    }
}

#[test]
fn a_run_that_is_to_settle_does_not_calibrate_for_its_cap() {
    let folder = Folder::new();
    let mut run =
        folder.vida("run --size 32 --seed 1 --until settled --generations 999999999999999");
    run.env("XDG_CACHE_HOME", folder.path("cache")).assert().success();
    assert!(!folder.path("cache/vida").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn the_drafts_of_a_killed_export_go_with_the_next_and_those_of_a_living_one_stay() {
    let folder = Folder::new();
    let sequence = "render --size 8 --resolution 8 --frames 99999999 --output clip.png";
    let mut export = folder.process(sequence).spawn().unwrap();
    crate::eventually("some drafts", || {
        let hidden = std::fs::read_dir(&folder.0).ok()?.next()?.ok()?;
        (std::fs::read_dir(hidden.path()).ok()?.count() > 3).then_some(())
    });
    let save = || folder.output("run --size 8 --generations 0 --output a.rle");
    save();
    let beside_it = folder.file_count();
    export.kill().and_then(|()| export.wait()).unwrap();
    save();
    assert_eq!([beside_it, folder.file_count()], [2, 1]);
}
