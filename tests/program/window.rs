//! The real window, used as a person would.

use crate::desktop::Desktop;
use crate::{Folder, eventually};

fn number_after(word: &str, title: &str) -> Option<u64> {
    title.split_once(word)?.1.split([' ', ',']).nth(1)?.parse().ok()
}

#[test]
fn it_runs_pauses_steps_draws_resizes_and_quits() {
    let folder = Folder::new();
    let world = "--size 64 --seed 5";
    let mut desktop = Desktop::open(&folder, world);
    desktop.wait_for("running");
    let paused =
        number_after("generation", &desktop.expect("sleep 1 key space", "paused")).unwrap();
    let title = desktop.act("key Right", |title| number_after("generation", title) > Some(paused));
    let generation = number_after("generation", &title).unwrap();
    let headless = folder.json(&format!("run {world} --generations {generation}"));
    assert_eq!(number_after("population", &title), headless["population"].as_u64());

    desktop.expect("key ctrl+BackSpace", "population 0 ");
    desktop.expect("mousemove 800 300 sleep 0.3 click 1", "population 1 ");
    desktop.expect("click 1", "population 0 ");
    // The world is 673 pixels wide, so this crosses 28 cells and touches 29.
    let stroke = "mousemove 649 400 sleep 0.3 mousedown 1 mousemove 943 400 mouseup 1";
    desktop.expect(stroke, "population 29 ");

    // With the panel hidden, the middle of the smaller window is on the world.
    desktop.expect("key h key ctrl+BackSpace", "population 0 ");
    desktop.xdotool(&format!("windowsize --sync {} 500 400", desktop.window));
    desktop.expect("sleep 1 mousemove 250 165 sleep 0.3 click 1", "population 1 ");
    desktop.expect("key 4", "80×80×80");
    desktop.xdotool(&format!("windowsize --sync {} 1 1", desktop.window));
    desktop.expect("sleep 1 key 1", "population 1 ");

    assert_eq!(desktop.end("key ctrl+q"), Some(0));
}

#[test]
fn it_copies_pastes_undoes_and_remembers_its_settings() {
    let folder = Folder::new();
    let mut desktop =
        Desktop::open(&folder, "--pattern pulsar --size 64 --reduced-motion --palette ember");
    desktop.wait_for("population 48 ");
    desktop.expect("key ctrl+a key ctrl+x", "population 0 ");
    desktop.expect("mousemove 800 400 key --delay 0 ctrl+v click 1", "population 48 ");
    desktop.expect("key ctrl+z", "population 0 ");
    desktop.xdotool("key l sleep 1 type bellota");
    desktop.expect("key Return", "on the plane, paused at generation 0, population 7 ");

    assert_eq!(desktop.end("key t sleep 0.5 key ctrl+q"), Some(0));
    assert_eq!(
        folder.read("config/vida/settings.toml"),
        "hinted = true\ntrails = true\nversion = 1\n"
    );
}

#[test]
fn it_says_when_a_soup_has_settled_and_scrubs_back() {
    let (folder, world) = (Folder::new(), "--size 48 --seed 5");
    let settled = folder.json(&format!("run {world} --until settled"))["generation"].take();
    let desktop = Desktop::open(&folder, &format!("{world} --speed max"));
    let title = desktop.wait_for("from generation");
    let said = title.split_once("from generation ").unwrap().1.split([' ', ')']).next().unwrap();
    assert_eq!(said.replace(',', ""), settled.to_string());
    desktop.wait_for(&format!("paused at generation {settled},"));
    desktop.xdotool("key i key v sleep 1 mousemove 800 718 sleep 0.3 mousedown 1 sleep 1");
    desktop.expect("mousemove 9 718", "paused at generation 0,");
}

#[test]
fn a_clicker_drives_the_tour_and_each_slide_comes_back_the_same() {
    let folder = Folder::new();
    let tour = include_str!("../../assets/talks/tour.toml");
    folder.write("tour.toml", tour);
    let steps = Vec::from_iter(
        tour.split("[[slide]]").skip(1).map(|it| it.matches("[[slide.step]]").count()),
    );
    let slides = steps.len();
    let desktop = Desktop::open(&folder, "present --reduced-motion");
    let reach = |action: &str, slide: usize, step: usize| {
        let facts =
            folder.json(&format!("run tour.toml --slide {slide} --step {step} --generations 0"));
        let (generation, population) = (&facts["generation"], &facts["population"]);
        let taken =
            if step > 0 { format!(", step {step} of {}", steps[slide - 1]) } else { String::new() };
        let parts = [
            format!("Presenting slide {slide} of {slides}{taken}:"),
            format!("at generation {generation}, population {population} "),
        ];
        desktop.act(action, |title| parts.iter().all(|part| title.contains(part)));
    };
    reach(&format!("windowsize --sync {} 320 240", desktop.window), 1, 0);
    desktop.expect("key Right", "step 1 of 1: Life on the plane, running");
    reach("key Left", 1, 0);
    reach("key 2 Return", 2, 0);
    for (step, action) in (1..).zip([
        "key Right",
        "key Down",
        "key Next",
        "mousemove 99 99 sleep 0.3 click 1",
        "key Next",
    ]) {
        reach(action, 2, step);
    }
    reach("key Next", 3, 0);
    reach("key Prior", 2, 5);
    reach("key Up", 2, 4);
    reach("key End", slides, 0);
    desktop.expect("key period", "Blank");
    reach("key b", slides, 0);
    desktop.expect("key Escape key Escape", &format!("At slide {slides} of"));
    reach("key F5", slides, 0);
    reach("key 7 Return Next", 7, 1);
    reach("key Home", 1, 0);
}

#[test]
fn the_presenters_screen_takes_the_clicker_and_closes_without_ending_the_talk() {
    let folder = Folder::new();
    let desktop = Desktop::open(&folder, "present --rehearse --slide 2 --reduced-motion");
    let find = || desktop.xdotool("search --onlyvisible --name Presenter");
    let presenter =
        eventually("the presenter's screen", || Some(find()).filter(|id| !id.is_empty()));
    desktop.expect(&format!("windowfocus --sync {presenter} key Next"), "step 1 of");
    desktop.xdotool("key F4");
    eventually("its end", || find().is_empty().then_some(()));
    desktop.expect(&format!("windowfocus --sync {} key Next", desktop.window), "step 2 of");
}

#[test]
fn a_key_saves_a_slide_and_an_edit_on_disk_is_shown() {
    let folder = Folder::new();
    let desktop = Desktop::open(&folder, "--size 64 --seed 5 --reduced-motion");
    desktop.wait_for("paused");
    desktop.expect("key ctrl+BackSpace", "population 0 ");
    desktop.expect("mousemove 800 300 sleep 0.3 click 1", "population 1 ");
    desktop.expect("key F2", "slide 1 of 1");
    let deck = "data/vida/vida-talk-1.toml";
    assert_eq!(folder.json(&format!("run {deck} --generations 0"))["population"], 1);
    desktop.expect("key Right shift+F2", "step 1 of 1");
    assert_eq!(folder.json(&format!("run {deck} --step 1 --generations 0"))["generation"], 1);
    folder.write(deck, "version = 1\n[[slide]]\npattern = 'pulsar'");
    desktop.wait_for("population 48 ");
}

#[test]
fn a_long_replay_is_called_off_and_the_talk_goes_on() {
    let folder = Folder::new();
    let slides = ["size = 64", "size = 48\ngenerations = 3000000000000", "size = 32"];
    folder.write("talk.toml", format!("version = 1\n[[slide]]\n{}", slides.join("\n[[slide]]\n")));
    let desktop = Desktop::open(&folder, "present talk.toml --reduced-motion --palette Light");
    desktop.wait_for("64×64, paused");
    desktop.expect("key Next", "working towards generation 3000000000000");
    desktop.expect("sleep 3 key Escape", "Presenting slide 2 of 3: Life 48×48, paused");
    desktop.expect("key Next", "32×32, paused");
}

#[test]
fn it_opens_copies_and_pastes_a_link_and_speaks_spanish() {
    let folder = Folder::new();
    let mut desktop =
        Desktop::open(&folder, "https://a.example/#pattern=pulsar&stop-after=0&lang=es");
    desktop.wait_for("en pausa en la generación 0, población 48 ");
    desktop.expect("key Right", "generación 1, población 56 ");
    desktop.expect("key shift+l sleep 2 key ctrl+BackSpace", "población 0 ");
    desktop.expect("key ctrl+v", "generación 1, población 56 ");
    assert_eq!(desktop.end("key ctrl+q"), Some(0));

    folder.write("config/vida/settings.toml", "language = 'es'");
    Desktop::open(&folder, "#size=1000000").wait_for("Life 1024×1024, en marcha");
}

/// The flags are the ones that Vida records in a saved object.
#[test]
fn it_opens_at_a_generation_and_the_palette_leads_on() {
    let (folder, world) =
        (Folder::new(), "--rule B3/S23 --size 64x48 --edges torus --soup 0.35 --seed 5");
    let desktop =
        Desktop::open(&folder, &format!("{world} --generations 900 --centre -7,3 --show 50,50"));
    let population = |generation| {
        folder.json(&format!("run {world} --generations {generation}"))["population"].take()
    };
    desktop.wait_for(&format!("paused at generation 900, population {} ", population(900)));
    for (keys, text, title) in [
        ("ctrl+g", "+2,000", format!("generation 2900, population {} ", population(2900))),
        ("ctrl+k", "xp15_4r4z4r4", "on the plane, paused at generation 0, population 12 ".into()),
    ] {
        desktop.xdotool(&format!("key {keys} sleep 1 type {text}"));
        desktop.expect("key Return", &title);
    }
    desktop.xdotool("key ctrl+shift+g sleep 1 type 30");
    desktop.expect("key Return sleep 1 key Right", "generation 30, population 12 ");
}

/// All the keys arrive within one frame.
#[test]
fn what_is_typed_at_once_after_a_field_opens_is_no_shortcut() {
    let folder = Folder::new();
    let mut desktop = Desktop::open(&folder, "--pattern block --reduced-motion");
    desktop.wait_for("population 4 ");
    desktop.expect("key --delay 0 ctrl+k p e n t a d e c a t h l o n Return", "population 12 ");
    desktop.expect("key --delay 0 l p u l s a r Return", "population 48 ");
    assert_eq!(desktop.end("key ctrl+q"), Some(0));
    assert_eq!(folder.read("config/vida/settings.toml"), "hinted = true\nversion = 1\n");
}

#[test]
fn a_drawing_outlasts_the_next_world_and_opens_from_recent() {
    let folder = Folder::new();
    let mut desktop = Desktop::open(&folder, "--soup 0 --size 64 --reduced-motion");
    desktop.wait_for("population 0 ");
    desktop.expect("mousemove 800 300 sleep 0.3 click 1", "population 1 ");
    desktop.expect("key --delay 0 l p u l s a r Return", "population 48 ");
    assert_eq!(desktop.end("key ctrl+q"), Some(0));

    let desktop = Desktop::open(&folder, "#pattern=block&stop-after=0");
    desktop.wait_for("population 4 ");
    // Tab reaches the dialog's Close button first, and then the drawing.
    desktop.expect("key --delay 0 ctrl+shift+o Tab Tab Return", "population 1 ");
}
