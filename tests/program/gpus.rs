//! The program as a discrete and an integrated GPU would run it.

use std::process::Command;

use serde_json::Value;

use crate::desktop::Desktop;
use crate::stand_in::on_stand_in;
use crate::{Folder, eventually};

/// Settings under which a world runs on flat out after it has settled.
const PLAY_ON: &str = "version = 1\nwhen-settled = 'play-on'\n";

const KINDS: [&str; 2] = ["discrete", "integrated"];

/// Runs the program on a GPU that claims to be of this `kind`. A private cache hides its calibration from other tests.
fn posing_as(kind: &str, folder: &Folder, arguments: &str) -> Command {
    let mut program = on_stand_in(folder, arguments);
    program.env("GPU_KIND", kind).env("XDG_CACHE_HOME", folder.path("cache"));
    program
}

fn on_instant_gpu(kind: &str, folder: &Folder, arguments: &str) -> Command {
    folder.write("log", "");
    let mut program = posing_as(kind, folder, arguments);
    program.env("GPU_INSTANT", "1").env("GPU_HZ", "60").env("GPU_LOG", folder.path("log"));
    program
}

/// Returns the numbers on each complete line of the log that begins with `word`.
fn logged(folder: &Folder, word: &str) -> Vec<Vec<u32>> {
    let numbers = |rest: &str| rest.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let log = folder.read("log");
    let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    lines.filter_map(|line| line.strip_prefix(word)).map(numbers).collect()
}

/// Checks each submission, and returns its counts of command buffers, dispatches, new buffers and new bind groups.
fn submissions_within_limits(folder: &Folder, what: &str) -> Vec<Vec<u32>> {
    let submissions = logged(folder, "submit");
    for submission in &submissions {
        let is_within =
            submission.iter().zip([1024, 2500, 128]).all(|(&count, most)| count <= most);
        assert!(is_within, "{what} submitted {submission:?}");
    }
    submissions
}

#[test]
fn submissions_are_bounded_and_steady_stepping_makes_nothing() {
    let folder = Folder::new();
    let runs = [
        "--pattern glider --size 8192 --generations 60000",
        "--size 128 --generations 900000",
        "--size 128 --generations 9000 --populations counts.csv",
        "--size 128x40000 --generations 12000",
        "--size 600 --edges open --generations 90000",
        "--rule 4555 --size 64 --generations 15000",
    ];
    for (kind, run) in KINDS.into_iter().flat_map(|kind| runs.map(|run| (kind, run))) {
        assert!(on_instant_gpu(kind, &folder, &format!("run {run}")).status().unwrap().success());
        let submissions = submissions_within_limits(&folder, run);
        // The last two submissions count the cells.
        let steady = &submissions[submissions.len() * 2 / 3..submissions.len() - 2];
        let made: u32 = steady.iter().map(|it| it[2] + it[3]).sum();
        assert!(steady.len() > 1 && made == 0, "{kind}, {run}: {steady:?}");
    }
}

#[test]
fn a_job_that_cannot_stop_is_split() {
    let folder = Folder::new();
    let arguments = "render --size 1x1048576 --generations 600 --view stack --layers 512 --resolution 64x64 --output a.png";
    assert!(on_instant_gpu("discrete", &folder, arguments).status().unwrap().success());
    assert!(submissions_within_limits(&folder, arguments).len() > 3);
}

#[test]
fn a_million_cells_take_a_dispatch_for_48_generations() {
    let folder = Folder::new();
    for kind in KINDS {
        let mut program = on_instant_gpu(kind, &folder, "run --size 1024 --generations 4800");
        assert!(program.status().unwrap().success());
        let dispatches: u32 = logged(&folder, "submit").iter().map(|it| it[1]).sum();
        assert!((100..110).contains(&dispatches), "{dispatches} as {kind}");
    }
}

#[test]
fn flat_out_every_view_keeps_to_the_limits() {
    let folder = Folder::new();
    folder.write("config/vida/settings.toml", PLAY_ON);
    let desktop = Desktop::of(on_instant_gpu("discrete", &folder, "--size 128 --speed max"));
    desktop.wait_for("running");
    for key in 1..=5 {
        desktop.xdotool(&format!("key {key}"));
        let before = logged(&folder, "present").len();
        eventually("frames", || (logged(&folder, "present").len() > before + 20).then_some(()));
    }
    assert!(submissions_within_limits(&folder, "the window").len() > 100);
}

#[test]
fn the_wait_for_the_display_does_not_blur_the_3d_view() {
    /// `VK_FORMAT_R16G16B16A16_SFLOAT`, the format in which samples are accumulated.
    const ACCUMULATOR: u32 = 97;
    let folder = Folder::new();
    let mut program = on_instant_gpu("discrete", &folder, "--view 3d --size 16 --orbit");
    // However slow this machine is, the wait is far longer than the drawing.
    program.env("GPU_HZ", "10");
    let desktop = Desktop::of(program);
    desktop.wait_for("running");
    let before = logged(&folder, "present").len();
    eventually("frames", || (logged(&folder, "present").len() > before + 30).then_some(()));
    let images =
        Vec::from_iter(logged(&folder, "image").into_iter().filter(|it| it[0] == ACCUMULATOR));
    assert!(
        // The small images are for the bloom.
        images.iter().all(|image| [[1280, 800], [230, 144]].iter().any(|it| image[1..] == *it))
            && !images.is_empty(),
        "{images:?}"
    );
}

fn checked(mut program: Command) -> (Option<i32>, Value) {
    let outcome = program.output().unwrap();
    (outcome.status.code(), serde_json::from_slice(&outcome.stdout).unwrap())
}

#[test]
fn the_check_passes_on_every_kind_of_adapter_and_fails_when_work_is_dropped() {
    let folder = Folder::new();
    let all = |report: &Value, passed: bool| {
        let checks = report["checks"].as_array().unwrap();
        let is_so = |check: &Value| check["passed"] == passed && check["name"].is_string();
        report["passed"] == passed && checks.len() > 20 && checks.iter().all(is_so)
    };
    let posing = KINDS.map(|kind| posing_as(kind, &folder, "check --json"));
    for program in posing.into_iter().chain([folder.process("check --json")]) {
        let (status, report) = checked(program);
        assert!(
            status == Some(0) && all(&report, true) && report["adapter"].is_string(),
            "{report}"
        );
    }
    let (status, report) = checked(on_instant_gpu("discrete", &folder, "check --json"));
    assert!(status == Some(1) && all(&report, false), "{report}");
}

#[test]
fn a_hunt_fails_when_work_is_dropped() {
    let folder = Folder::new();
    let ended = on_instant_gpu("discrete", &folder, "hunt --seeds 1..8").output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.code() == Some(1) && said.contains("did not do the work"), "{said}");
}

/// Runs the program under the Vulkan validation layers, which log their complaints to the file `objections`.
fn validated(folder: &Folder, arguments: &str) -> Command {
    let settings = format!(
        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n\
         khronos_validation.log_filename = {}\n\
         khronos_validation.report_flags = error,warn\n\
         khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n",
        folder.path("objections").display()
    );
    folder.write("vk_layer_settings.txt", settings);
    let mut program = posing_as("integrated", folder, arguments);
    program.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    program
}

#[test]
fn the_validation_layers_object_to_nothing() {
    let folder = Folder::new();
    for arguments in [
        "check",
        "run --size 64 --seed 5 --until settled --census --populations a.csv --output a.rle",
        "render --size 64 --butterfly 0,0 --trails --caption Life --frames 3 --resolution 64x64 --output a.gif",
    ] {
        assert!(validated(&folder, arguments).output().unwrap().status.success());
        assert_eq!(folder.read("objections"), "", "{arguments}");
    }
    folder.write("config/vida/settings.toml", PLAY_ON);
    let mut desktop = Desktop::of(validated(&folder, "--size 64 --speed max"));
    desktop.wait_for("running");
    desktop.xdotool(&format!("windowsize --sync {} 480 320", desktop.window));
    desktop.expect("key v sleep 1 key 2 sleep 1 key 3 sleep 1 key 4", "80×80×80");
    desktop.expect("sleep 1 key 1 key Left", "paused");
    assert_eq!(desktop.end("key ctrl+q"), Some(0));
    assert_eq!(folder.read("objections"), "");
}

#[test]
fn it_calibrates_behind_a_running_world_and_remembers_the_result() {
    let folder = Folder::new();
    let desktop = Desktop::of(posing_as("integrated", &folder, "--size 64"));
    desktop.wait_for("running");
    let record = eventually("a calibration", || {
        let mut files = std::fs::read_dir(folder.path("cache/vida")).ok()?.flatten();
        let file = files.find(|file| file.file_name().to_string_lossy().starts_with("shape-"))?;
        std::fs::read_to_string(file.path()).ok()
    });
    let adapter = folder.json("run --size 8 --generations 0")["adapter"].take();
    assert!(record.contains(adapter.as_str().unwrap()) && record.contains("depth = "), "{record}");
}
