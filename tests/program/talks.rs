//! Steps, words and pictures as cells, PDFs and the cache of slides, from the command line.

use std::process::Command;

use crate::Folder;

const DECK: &str = "version = 3
[[slide]]
caption = '¿Qué es la Vida? חיים'
notes = 'Breathe first.'
pattern = 'r-pentomino'
generations = 100
step = [{ generations = 1003, mark = [{ at = [0, 0], text = 'Ash' }] }, { stamp = 'block', at = [900, 0], caption = 'Later' }]
[[slide]]
layout = 'side'
caption = 'Second'
text = 'Hola'";

#[test]
fn a_step_is_picked_for_a_run_or_a_picture() {
    let folder = Folder::with_file("talk.toml", DECK);
    folder.output("render talk.toml --step 2 --resolution 64x48 --output step.png");
    for (source, population) in
        [("talk.toml --step 1", 116), ("talk.toml --step 2", 120), ("step.png", 120)]
    {
        let facts = folder.json(&format!("run {source} --generations 0"));
        assert!(
            facts["generation"] == 1103 && facts["population"] == population,
            "{source}: {facts}"
        );
    }
    folder.assert_refuses("run talk.toml --step 3 --generations 0", "no step 3: the slide has 2");
}

#[test]
fn flags_make_the_cells_that_a_slides_keys_do() {
    let folder = Folder::new();
    folder.write("talk/logo.pbm", "P1 3 3 011 110 010");
    folder.write("talk/talk.toml", format!("{DECK}\n[[slide]]\nimage = 'logo.pbm'"));
    let cells = |source: &str| folder.output(&format!("run {source} --generations 0 --output -"));
    assert_eq!(cells("--text Hola"), cells("talk/talk.toml --slide 2"));
    assert_eq!(cells("--image talk/logo.pbm"), cells("talk/talk.toml --slide 3"));
    assert_eq!(folder.json("run --image talk/logo.pbm --generations 1103")["population"], 116);
    folder.assert_refuses("run talk/logo.pbm --generations 0", "--image");
    folder.assert_refuses("run --image gone.png --generations 0", "gone.png");
    folder.assert_refuses("run --dither --generations 0", "--image");
}

#[test]
fn a_pdf_has_a_page_for_each_slide_with_real_text() {
    let folder = Folder::with_file("talk.toml", DECK);
    let pages = |flags: &str| {
        folder.output(&format!("render talk.toml --resolution 640x360 --output talk.pdf {flags}"));
        let read = Command::new("pdftotext").arg(folder.path("talk.pdf")).arg("-").output();
        let text = read.expect("pdftotext is needed: scripts/setup installs it").stdout;
        Vec::from_iter(String::from_utf8(text).unwrap().split_terminator('\x0c').map(String::from))
    };
    let [plain, noted] = ["", "--notes"].map(pages);
    assert_eq!(pages("--each-step").len(), 4);
    assert!(plain[0].matches(|it| ('א'..='ת').contains(&it)).count() == 4, "{plain:?}");
    assert!(plain.len() == 2 && plain[1].trim() == "Second", "{plain:?}");
    assert!(
        ["¿Qué es la Vida?", "חיים", "Ash"].iter().all(|it| plain[0].matches(it).count() == 1),
        "{plain:?}"
    );
    assert!(
        !plain[0].contains("Breathe")
            && noted[0].contains("Breathe first.")
            && noted[0].contains("Later"),
        "{noted:?}"
    );
    folder.assert_refuses("render talk.toml --notes --output talk.gif", "only a PDF");
}

#[test]
fn one_frame_of_each_takes_the_steps_of_a_single_slide() {
    let folder = Folder::with_file(
        "talk.toml",
        "version = 3\n[[slide]]\nsize = 9\nstep = [{ generations = 1 }, { grid = false }]",
    );
    folder.output("render talk.toml --resolution 32 --frames 1 --output talk.png");
    assert!(folder.path("talk-0003.png").exists() && folder.file_count() == 4);
}

#[test]
fn a_handout_has_each_letter_once_and_in_its_order() {
    let folder = Folder::new();
    let slide = "caption = \"I \\u2764\\uFE0F Life\"\nnotes = 'משחק החיים של'\nstep = [{ caption = '1. Loneliness' }]";
    folder.write("talk.toml", format!("version = 3\n[[slide]]\nsize = 9\n{slide}"));
    folder.output("render talk.toml --resolution 640x360 --notes --output talk.pdf");
    let words =
        Command::new("pdftotext").args(["-bbox", "talk.pdf", "-"]).current_dir(&folder.0).output();
    let words = String::from_utf8(words.unwrap().stdout).unwrap();
    assert!(
        words.matches('\u{2764}').count() == 1
            && words.contains("Loneliness")
            && !words.contains("Step"),
        "{words}"
    );
    // pdftotext lists a word's letters from left to right.
    let left_of = |word: &str| {
        let line = words.lines().find(|it| it.contains(&String::from_iter(word.chars().rev())));
        line.unwrap_or_else(|| panic!("{word} in {words}"))
            .split('"')
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert!(
        left_of("משחק") > left_of("החיים")
            && left_of("החיים") > left_of("של")
            && left_of("של") > 480.0
    );
}

#[test]
fn a_handout_for_paper_has_light_numbered_pages_of_several_slides() {
    let long = String::from_iter((0..150).map(|line| format!("- **Point** {line}\\n")));
    let slides = (0..4)
        .map(|it| format!("[[slide]]\nsize = 9\ncaption = 'Slide {}'\n", ['A', 'B', 'C', 'D'][it]));
    let folder = Folder::with_file(
        "talk.toml",
        format!("version = 3\n{}notes = \"{long}\"", String::from_iter(slides)),
    );
    let poppler = |tool: &str, arguments: &str| {
        let output = Command::new(tool).args(arguments.split(' ')).current_dir(&folder.0).output();
        output.expect("poppler is needed: scripts/setup installs it").stdout
    };
    let pages = |flags: &str| {
        folder.output(&format!("render talk.toml --resolution 320x180 --output talk.pdf {flags}"));
        let text = String::from_utf8(poppler("pdftotext", "-layout talk.pdf -")).unwrap();
        Vec::from_iter(
            text.split_terminator('\x0c').map(|it| Vec::from_iter(it.split_whitespace()).join(" ")),
        )
    };
    assert_eq!(pages("--paper a4"), ["1 Slide A 2 Slide B 3 Slide C 1", "4 Slide D 2"]);
    assert!(String::from_utf8(poppler("pdfinfo", "talk.pdf")).unwrap().contains("(A4)"));
    let greys = poppler("pdftoppm", "-gray -r 20 -l 1 talk.pdf");
    assert!(greys.iter().filter(|&&it| it > 200).count() > greys.len() * 4 / 5);

    let noted = pages("--paper Letter --notes");
    assert!(String::from_utf8(poppler("pdfinfo", "talk.pdf")).unwrap().contains("(letter)"));
    assert!(noted.len() > 3 && noted.concat().matches("• Point ").count() == 150, "{noted:?}");
    folder.assert_refuses("render talk.toml --paper a4 --output talk.gif", "only a PDF");
    folder.assert_refuses("render talk.toml --paper a3 --output talk.pdf", "a4 or letter");
}
