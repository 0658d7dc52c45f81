//! `vida link`, a link as FILE, and a talk as a page. `tests/web/` opens both in a browser.

use crate::{Folder, assert_fails};

const TALK: &str = "version = 1\n[[slide]]\npattern = 'pulsar'\n[[slide]]\ncells = '5o!'\n";

#[test]
fn a_link_gives_the_cells_of_its_flags_or_its_file() {
    let folder = Folder::with_file("talk.toml", TALK);
    folder.write("row.rle", "x = 10, y = 1, rule = B36/S23:T40,30\n10o!");
    let end = "--generations 20 --output -";
    for world in
        ["--size 50 --seed 9 --rule 345/2/4", "--pattern acorn", "row.rle", "talk.toml --slide 2"]
    {
        let link = folder.output(&format!("link {world}"));
        let cells = |start: &str| folder.output(&format!("run {start} {end}"));
        assert_eq!(cells(&link), cells(world), "{link}");
    }
    let deck = folder.output("link talk.toml");
    assert_eq!(folder.json(&format!("run {deck} --slide 2 --generations 0"))["population"], 5);
    assert!(folder.output("link --size 9").contains("seed="));
}

/// On other systems this would change the user's real settings, as no environment variable moves their folder.
#[cfg(target_os = "linux")]
#[test]
fn the_site_is_remembered_and_a_bad_link_or_site_is_refused() {
    let folder = Folder::new();
    let link = "https://a.example/vida/#pattern=acorn&generations=5206&stop-after=0&lang=es\n";
    let flags = "link --pattern acorn --generations 5206 --stop-after 0 --lang es";
    assert!(folder.output(flags).starts_with("http://localhost:8000/#"));
    assert_eq!(folder.output(&format!("{flags} --base https://a.example/vida/")), link);
    assert_eq!(folder.output(flags), link);
    folder.assert_refuses("link --base javascript:alert(1)", "expected an address");
    folder.assert_refuses("run #sise=9 --generations 1", "did you mean `size`?");
    folder.assert_refuses("run https://a.example/a.rle --generations 1", "no scene");
}

#[test]
fn a_page_needs_a_site_and_says_how_to_get_one() {
    let folder = Folder::with_file("talk.toml", TALK);
    folder.assert_refuses("render talk.toml --site none --output talk.html", "scripts/web --build");
    assert!(!folder.path("talk.html").exists());
}

#[test]
fn an_installed_program_finds_the_site_beside_it() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("bin")).unwrap();
    ["vida.wasm", "picture.png"]
        .iter()
        .for_each(|name| folder.write(&format!("share/vida/web/{name}"), ""));
    folder.write("share/vida/web/vida.js", "the installed script");
    folder.write("share/vida/web/index.html", include_str!("../../assets/web/index.html"));
    let program = folder.path(&format!("bin/vida{}", std::env::consts::EXE_SUFFIX));
    std::fs::copy(env!("CARGO_BIN_EXE_vida"), &program).unwrap();
    let mut command = std::process::Command::new(program);
    command.args(["render", "--pattern", "glider", "--output", "talk.html"]).current_dir(&folder.0);
    // Another test's child may still hold the copy open for writing.
    assert!(crate::eventually("the copy to run", || command.status().ok()).success());
    assert!(folder.read("talk.html").contains("the installed script"));
}

#[test]
fn the_terminal_speaks_english_whatever_the_language() {
    let folder = Folder::new();
    let mut command = folder.vida("render --rule B9/S --lang es --output a.png");
    assert_fails(command.env("LANG", "es_ES.UTF-8"), 2, "a cell has only 8 neighbours");
}
