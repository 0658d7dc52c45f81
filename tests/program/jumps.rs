//! Far generations on the plane, and pattern files that slides name.

use assert_cmd::Command;

use crate::Folder;

const GOLLY: &str = "/usr/share/golly/Patterns";

#[test]
fn far_generations_agree_with_gollys_hashlife() {
    for (name, generations) in [
        ("HashLife/metapixel-galaxy.mc.gz", 35_328),
        ("HashLife/metacatacryst.mc", 3 << 18),
        ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 11_040),
    ] {
        let folder = Folder::new();
        // bgolly does not centre an RLE file, so both programs start from a macrocell file.
        folder.output(&format!("run {GOLLY}/{name} --generations 0 --output start.mc"));
        folder.output(&format!("run {GOLLY}/{name} --generations {generations} --output vida.mc"));
        let arguments =
            format!("-q -q -a HashLife -i {generations} -m {generations} -o golly.mc start.mc");
        Command::new("bgolly").args(arguments.split(' ')).current_dir(&folder.0).assert().success();
        let nodes = |file: &str| {
            let text = folder.output(&format!("run {file} --generations 0 --output again.mc"));
            assert!(text.contains("population"));
            String::from_iter(folder.read("again.mc").lines().filter(|it| !it.starts_with('#')))
        };
        assert!(nodes("vida.mc") == nodes("golly.mc"), "{name}");
    }
}

#[test]
fn cells_that_no_world_could_hold_are_counted_saved_and_run_further_with_no_adapter() {
    let (folder, periods) = (Folder::new(), 1u64 << 57);
    let population = |arguments: String| {
        let outcome = folder
            .vida(&(arguments + " --json"))
            .env("VK_ICD_FILENAMES", "none")
            .env("WGPU_BACKEND", "vulkan")
            .assert()
            .success();
        serde_json::from_slice::<serde_json::Value>(&outcome.get_output().stdout).unwrap()["population"].clone()
    };
    assert_eq!(
        population(format!(
            "run --pattern gosper-gun --generations {} --output far.mc",
            30 * periods
        )),
        36 + 5 * periods
    );
    assert_eq!(population(format!("run far.mc --generations {}", 30 * periods)), 36 + 10 * periods);
    folder.assert_refuses("run far.mc --generations 0 --output far.rle", "tiles");
    folder.assert_refuses("run far.mc --generations 0 --census", "tiles");
    folder.assert_refuses("run far.mc --generations 0 --size 100", "spans more");
    folder.assert_refuses("render far.mc --output far.png", "spans more");
}

#[test]
fn a_slide_names_a_file_beside_its_deck_or_in_the_collection_and_a_link_has_its_cells() {
    let slide = |name: &str| format!("[[slide]]\nfile = '{name}'\n");
    let deck =
        format!("version = 3\n{}{}", slide("own/a.rle"), slide("HashLife/metapixel-galaxy.mc.gz"));
    let folder = Folder::with_file("talk/deck.toml", deck);
    folder.assert_refuses("run talk/deck.toml --generations 0", "line 3");
    folder.write("talk/own/a.rle", "3o!");
    folder.assert_refuses(
        "run talk/deck.toml --generations 0 --output talk/own/a.rle",
        "would be replaced",
    );
    let link = folder
        .vida("link talk/deck.toml")
        .env("VIDA_SITE", "https://a.example/")
        .assert()
        .success();
    let link = String::from_utf8_lossy(&link.get_output().stdout).into_owned();
    assert!(link.len() < 100_000);
    // bgolly counts this many cells in the galaxy.
    for (number, population) in [(1, 3), (2, 7_408_195)] {
        assert_eq!(
            Folder::new().json(&format!("run {link} --slide {number} --generations 0"))["population"],
            population
        );
    }
    folder.assert_refuses(
        "run https://a.example/#file=talk/own/a.rle --generations 0",
        "by its name",
    );
}

#[test]
fn converting_a_census_and_identifying_need_no_adapter() {
    let folder = Folder::with_file("a.rle", "x = 9, y = 2, rule = B3/S23:T20,10\n2o4b3o$2o!");
    for (arguments, expected) in [
        ("run a.rle --generations 0 --output b.cells --json", "\"size\":[20,10]"),
        ("run b.cells --generations 0 --census", "blinker"),
        ("run --pattern 4555-glider --generations 0 --output -", "3D version=1"),
        ("identify --pattern acorn", "5,206"),
    ] {
        let outcome = folder
            .vida(arguments)
            .env("VK_ICD_FILENAMES", "none")
            .env("WGPU_BACKEND", "vulkan")
            .assert()
            .success();
        assert!(
            String::from_utf8_lossy(&outcome.get_output().stdout).contains(expected),
            "{arguments}"
        );
    }
}
