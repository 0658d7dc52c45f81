//! Recovery from a driver that fails, and from being killed or interrupted.

use crate::desktop::Desktop;
use crate::stand_in::on_stand_in;
use crate::{Folder, assert_fails, eventually};

/// Opens a paused window, draws a cell beside a block, and waits for the autosave.
fn with_drawn_work(folder: &Folder) -> Desktop {
    let world = "--reduced-motion --pattern block --size 64 --show 64,64 --centre 16,16";
    let mut program = on_stand_in(folder, world);
    program.stderr(std::fs::File::create(folder.path("said")).unwrap());
    let desktop = Desktop::of(program);
    desktop.wait_for("population 4 ");
    desktop.expect("mousemove 800 400 sleep 0.3 click 1", "population 5 ");
    eventually("the autosave", || {
        let files = std::fs::read_dir(folder.path("data/vida/windows")).ok()?.flatten();
        let decks = files.filter(|file| file.path().extension().is_some_and(|it| it == "toml"));
        let mut texts = decks.filter_map(|deck| std::fs::read_to_string(deck.path()).ok());
        texts.find(|text| text.contains("$o!") || text.contains("bo!"))
    });
    desktop
}

#[test]
fn drawn_work_outlasts_a_lost_surface_and_a_device_lost_in_mid_frame() {
    let folder = Folder::new();
    let mut desktop = with_drawn_work(&folder);
    for fault in ["surface", "device"] {
        desktop.expect("key Right", "generation 1, population 4 ");
        desktop.expect("key Right", "generation 2, population 4 ");
        folder.write(fault, "");
        desktop.xdotool("mousemove_relative 9 9");
        eventually(fault, || (!folder.path(fault).exists()).then_some(()));
        // The window resumes from its last save, at generation 0, 1 or 2, with all its history.
        desktop.xdotool("sleep 1");
        desktop.wait_for("paused");
        desktop.xdotool("key Left key Left");
        desktop.wait_for("generation 0, population 5 ");
        desktop.expect("key Right", "generation 1, population 4 ");
        desktop.expect("key Left", "generation 0, population 5 ");
    }
    assert_eq!(desktop.end("key ctrl+q"), Some(0));
    let said = folder.read("said");
    assert!(said.contains("the graphics driver failed") && !said.contains("panicked"), "{said}");
}

#[test]
fn drawn_work_outlasts_a_kill_an_interrupt_and_a_quit() {
    let folder = Folder::new();
    drop(with_drawn_work(&folder));

    let mut second = Desktop::open(&folder, "--reduced-motion --pattern pulsar");
    second.wait_for("population 48 ");
    second.expect("sleep 1 key ctrl+r", "generation 0, population 5 ");
    second.expect("key ctrl+z", "population 48 ");
    second.expect("key Right", "population 56 ");
    assert_eq!(second.interrupt(), Some(130));

    let mut third = Desktop::open(&folder, "--reduced-motion --size 8");
    third.wait_for("paused");
    third.expect("sleep 1 key ctrl+r", "generation 1, population 56 ");
    third.expect("key Right", "population 72 ");
    assert_eq!(third.end("key ctrl+q"), Some(0));

    let fourth = Desktop::open(&folder, "--reduced-motion --size 8");
    fourth.wait_for("paused");
    fourth.expect("sleep 1 key ctrl+r", "generation 2, population 72 ");
}

#[test]
fn a_failed_allocation_is_named_and_leaves_the_older_file() {
    let folder = Folder::with_file("memory", "20000000");
    for (arguments, file) in [
        ("run --size 16384 --generations 1", "old.rle"),
        ("render --size 64 --resolution 3840x2160", "old.png"),
    ] {
        folder.write(file, "older");
        let program = on_stand_in(&folder, &format!("{arguments} --output {file}"));
        assert_fails(&mut program.into(), 1, "ran out of memory");
        assert_eq!(folder.read(file), "older");
    }
}

#[test]
fn a_command_starts_again_on_a_new_device() {
    let folder = Folder::new();
    for (arguments, file) in [
        ("run --pattern r-pentomino --generations 99 --output a.rle --populations a.csv", "a.csv"),
        ("render --pattern glider --frames 3 --resolution 64x64 --output a.gif", "a.gif"),
    ] {
        folder.output(arguments);
        let unbroken = folder.bytes(file);
        std::fs::remove_file(folder.path(file)).unwrap();
        folder.write("device", "");
        assert_fails(&mut on_stand_in(&folder, arguments).into(), 0, "starting again");
        assert_eq!(folder.bytes(file), unbroken);
    }
}
