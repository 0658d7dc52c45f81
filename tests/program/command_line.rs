use serde_json::json;

use crate::{Folder, assert_fails};

const GLIDER: &str = "#N Mine\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

#[test]
fn the_summary_has_the_fields_of_the_contract() {
    let mut summary =
        Folder::new().json("run --pattern r-pentomino --size 1024 --generations 1200");
    assert!(summary["adapter"].take().is_string() && summary["seconds"].take().is_f64());
    let expected = json!({
        "rule": "B3/S23", "size": [1024, 1024], "edges": "torus", "seed": null, "generation": 1200,
        "population": 116, "settled": null, "adapter": null, "seconds": null,
    });
    assert_eq!(summary, expected);
}

#[test]
fn a_pattern_passes_through_pipes() {
    let mut command = Folder::new().vida("run - --size 20x10 --generations 4 --output -");
    let moved = "#CXRLE Pos=0,0 Gen=4\n#N Mine\nx = 3, y = 3, rule = B3/S23:T20,10\nbo$2bo$3o!\n";
    command.current_dir(".").write_stdin(GLIDER).assert().success().stdout(moved);
}

#[test]
fn a_reported_seed_gives_the_same_soup_and_a_saved_run_goes_on_unchanged() {
    let folder = Folder::new();
    for world in [
        "--size 150x70 --edges wall --rule b36s23",
        "--size 20x9x12 --rule 4/4/5/M",
        "--size 30 --edges open --rule 345/2/4",
        "--size 30 --edges grow --rule B017/S1",
    ] {
        let soup = format!("run --soup 12% {world}");
        let seed = folder.json(&format!("{soup} --generations 99 --output whole"))["seed"].take();
        folder.output(&format!("{soup} --seed {seed} --generations 43 --output half"));
        assert_eq!(folder.json("run half --generations 56 --output half")["generation"], 99);
        assert_eq!(folder.read("half"), folder.read("whole"));
    }
}

#[test]
fn a_pattern_with_no_size_runs_on_the_plane() {
    let summary = Folder::new().json("run --pattern bellota --generations 5206");
    assert_eq!((&summary["edges"], &summary["population"]), (&json!("grow"), &json!(633)));
}

#[test]
fn the_r_pentomino_settles_into_its_known_census() {
    let folder = Folder::new();
    let files = "--output ash.rle --populations ash.csv";
    let summary =
        folder.json(&format!("run --pattern r-pentomino --until settled --census {files}"));
    assert_eq!(summary["settled"], json!({"kind": "ships", "generation": 1103, "period": 2}));
    assert_eq!((&summary["generation"], &summary["population"]), (&json!(1103), &json!(116)));
    let expected = [
        ("xs4_33", "block", 8),
        ("xq4_153", "glider", 6),
        ("xp2_7", "blinker", 4),
        ("xs6_696", "beehive", 4),
        ("xs5_253", "boat", 1),
        ("xs6_356", "ship", 1),
        ("xs7_2596", "loaf", 1),
    ];
    let expected =
        expected.map(|(code, name, count)| json!({"apgcode": code, "name": name, "count": count}));
    assert_eq!(summary["census"], json!(expected));
    assert!(
        folder.read("ash.rle").contains("Gen=1103")
            && folder.read("ash.csv").ends_with("\n1103,116\n")
    );

    let capped = folder.json("run --pattern r-pentomino --until settled --generations 9 --census");
    assert_eq!((&capped["settled"], &capped["generation"]), (&json!(null), &json!(9)));
    assert_eq!(capped["census"], json!([{"apgcode": "unsettled", "name": null, "count": 1}]));
}

#[test]
fn a_settled_census_has_nothing_unsettled() {
    let folder = Folder::new();
    let flags = "--until settled --census";
    let ships = folder.json(&format!("run --patch 16 --seed 9 --edges grow {flags}"));
    assert!(ships["settled"]["kind"] == "ships" && !ships.to_string().contains("unsettled"));
    let gone = folder.json(&format!("run --pattern glider --size 32 --edges open {flags}"));
    assert_eq!((&gone["settled"]["kind"], &gone["census"]), (&json!("extinct"), &json!([])));
}

#[test]
fn a_series_gives_the_line_that_each_seed_would_alone() {
    let (folder, run) =
        (Folder::new(), "run --size 40 --patch 12 --symmetry D4 --until settled --census");
    let lines = folder.output(&format!("{run} --seeds 7..9"));
    assert_eq!(lines.lines().count(), 3);
    for (line, seed) in lines.lines().zip(7..) {
        let mut pair =
            [serde_json::from_str(line).unwrap(), folder.json(&format!("{run} --seed {seed}"))];
        pair.iter_mut().for_each(|summary| _ = summary["seconds"].take());
        assert_eq!(pair[0], pair[1]);
    }
    folder.assert_refuses(&format!("{run} --seeds 9..7"), "such as 1..100");
    folder.assert_refuses(&format!("{run} --rule 2/0/3"), "background");
}

#[test]
fn the_name_of_the_output_chooses_its_format() {
    let folder = Folder::with_file("mine.rle", GLIDER);
    folder.output("run mine.rle --generations 0 --output packed.rle.gz");
    folder.output("run packed.rle.gz --generations 4 --output plain.cells");
    assert_eq!(folder.read("plain.cells"), "!Name: Mine\n!#CXRLE Pos=0,0 Gen=4\n.O.\n..O\nOOO\n");
    folder.assert_refuses("run mine.rle --generations 0 --output a.lif", "use .rle");
}

#[test]
fn a_world_that_outgrows_its_memory_is_saved_as_far_as_it_got() {
    let folder = Folder::with_file("dot.rle", "x = 1, y = 1, rule = B1/S1\no!");
    let run = "run dot.rle --memory 300K --generations 999 --output end.rle --populations end.csv";
    folder.assert_refuses(run, "stopped at generation 336");
    assert!(folder.read("end.rle").starts_with("#CXRLE Pos=-336,-336 Gen=336"));
    assert_eq!(folder.read("end.csv").lines().count(), 1 + 337);
}

#[test]
fn populations_have_a_row_for_every_generation() {
    let folder = Folder::with_file("beacon.rle", "#CXRLE Gen=10\nx = 4, y = 4\n2o$2o$2b2o$2b2o!");
    folder.output("run beacon.rle --size 9 --generations 5000 --populations beacon.csv");
    let rows = (10..=5010).map(|generation| format!("{generation},{}\n", 8 - generation % 2 * 2));
    assert!(
        folder.read("beacon.csv") == format!("generation,population\n{}", String::from_iter(rows))
    );
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_older_file() {
    let folder = Folder::with_file("old.rle", GLIDER);
    folder.write("bad.rle", "x = 3, y = 3\nbo$2b?o!");
    for (arguments, status, cause) in [
        ("--rule B9/S", 2, "only 8 neighbours"),
        ("--size 0", 2, "whole numbers from 1"),
        ("--soup 35", 2, "35%"),
        ("--size 900000", 2, "the largest that fits is"),
        ("--size 4096 --memory 1M", 2, "2048×2048"),
        ("missing.rle", 2, "missing.rle: cannot be read"),
        ("bad.rle", 2, "bad.rle: line 2"),
        ("old.rle --size 2", 2, "3×3"),
        ("old.rle --rule 4555", 2, "is 3D"),
        ("--size 9x9x9 --edges grow", 2, "need a 2D world"),
        ("--pattern acron", 2, "the nearest is acorn"),
        ("--populations nowhere/p.csv", 1, "cannot write nowhere/p.csv"),
    ] {
        let arguments = format!("run --generations 1 --output old.rle {arguments}");
        assert_fails(&mut folder.vida(&arguments), status, cause);
    }
    assert_eq!((folder.read("old.rle").as_str(), folder.file_count()), (GLIDER, 2));
}

#[test]
#[cfg(target_os = "linux")]
fn what_the_machine_lacks_is_named() {
    let folder = Folder::new();
    assert_fails(&mut folder.vida(""), 1, "no display");
    let mut command = folder.vida("run --generations 1");
    assert_fails(command.env("WGPU_BACKEND", "metal"), 1, "no graphics adapter");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_written_is_refused_before_the_gpu_is_opened() {
    let folder = Folder::new();
    for file in ["--output nowhere/a.rle", "--populations nowhere/a.csv"] {
        let mut command = folder.vida(&format!("run --generations 1 {file}"));
        assert_fails(command.env("WGPU_BACKEND", "metal"), 1, "cannot write nowhere/a.");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_run_saves_a_generation_from_which_it_goes_on_unbroken() {
    // A gun never settles, a torus cannot jump, and HashLife needs minutes for the counter.
    let (gun, counter) =
        ("--pattern gosper-gun", "/usr/share/golly/Patterns/HashLife/hexadecimal.mc.gz");
    for (world, end, file) in [
        (gun, "--generations 999999999 --populations p.csv", "o.rle"),
        ("--pattern gosper-gun --size 300", "--generations 999999999", "o.rle"),
        (gun, "--until settled", "o.rle"),
        (counter, "--generations 999999999", "o.mc"),
    ] {
        let folder = Folder::new();
        let mut run = folder.process(&format!("run {world} {end} --output {file}"));
        let run = run.stderr(std::process::Stdio::piped()).spawn().unwrap();
        crate::eventually("the draft", || (folder.file_count() > 0).then_some(()));
        assert_cmd::Command::new("sh")
            .args(["-c", &format!("sleep 2; kill -INT {}", run.id())])
            .unwrap();
        let outcome = run.wait_with_output().unwrap();
        let reached =
            folder.json(&format!("run {file} --generations 0"))["generation"].as_u64().unwrap();
        let said = String::from_utf8_lossy(&outcome.stderr);
        assert!(
            said.contains(&format!("at generation {reached}, which is saved in {file}")),
            "{said}"
        );
        assert_eq!(outcome.status.code(), Some(130));
        if end.contains("p.csv") {
            assert!(
                folder.read("p.csv").lines().last().unwrap().starts_with(&format!("{reached},"))
            );
        }
        folder
            .output(&format!("run {world} --generations {} --output unbroken.{file}", reached + 7));
        folder.output(&format!("run {file} --generations 7 --output resumed.{file}"));
        assert!(
            folder.read(&format!("unbroken.{file}")) == folder.read(&format!("resumed.{file}"))
        );
    }
}

#[test]
fn an_adapter_is_chosen_by_number_or_name() {
    let folder = Folder::new();
    let name = folder.json("run --size 8 --generations 0")["adapter"].take();
    let name = name.as_str().unwrap();
    // Under Wine, the first adapter in the list does not work.
    let list = folder.output("list adapters");
    let (number, _) = list.lines().find_map(|it| it.split_once(&format!("  {name}"))).unwrap();
    let part = name.split(' ').next().unwrap().to_uppercase();
    for choice in [number, &part] {
        let summary = folder.json(&format!("run --size 8 --generations 0 --adapter {choice}"));
        assert_eq!(summary["adapter"], name);
    }
    for unknown in ["99", "abacus"] {
        folder.assert_refuses(&format!("run --generations 0 --adapter {unknown}"), name);
    }
}

#[test]
fn it_has_a_version_completions_and_plain_help() {
    let folder = Folder::new();
    assert_eq!(folder.output("--version").trim(), concat!("vida ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.output(&format!("completions {shell}")).contains("populations"), "{shell}");
    }
    let help = folder.vida("run --help").env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1").unwrap();
    let help = String::from_utf8_lossy(&help.stdout);
    assert!(help.contains("Examples:") && !help.contains('\x1b'));
}

#[test]
fn every_view_renders_a_picture_of_its_own() {
    let folder = Folder::new();
    let render = |view| {
        let scene = "--size 48 --seed 1 --generations 9 --resolution 97x61";
        folder.output(&format!("render {scene} --view {view} --output {view}.png"));
        let bytes = folder.bytes(&format!("{view}.png"));
        let reader = png::Decoder::new(std::io::Cursor::new(&bytes)).read_info().unwrap();
        assert_eq!(reader.info().size(), (97, 61));
        bytes
    };
    let pictures = ["flat", "stack", "sphere", "torus", "3d", "flat"].map(render);
    assert_eq!(std::collections::HashSet::from(pictures).len(), 5);
}

#[test]
fn lists_name_what_is_built_in() {
    for (what, entry) in [("rules", "B3678/S34678"), ("patterns", "acorn"), ("palettes", "light")] {
        assert!(Folder::new().output(&format!("list {what}")).contains(entry));
    }
}

#[test]
fn the_benchmark_finds_its_baselines_in_agreement() {
    let report = Folder::new().json("bench --quick");
    assert_eq!((&report["same_cells"], &report["omissions"]), (&true.into(), &json!([])));
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.len() >= 18);
    for finding in findings {
        assert!(finding["figure"].as_f64() > Some(0.0), "{finding}");
    }
    let timings = report["calibration"].as_array().unwrap();
    assert!(timings.iter().any(|timing| timing["shape"] == report["shape"]));
}
