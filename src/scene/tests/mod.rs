mod cells;
mod steps;

use super::*;
use crate::pattern::format::NO_BUDGET;
use crate::words::Language;

const THREE: &str = r#"# My talk
version = 3

[defaults]
palette = "light"

# The opening
[[slide]]
caption = "¿One?"
pattern = "glider"

[[slide]]
# Both languages
caption.en = "Two"
caption.es = "Dos"
size = 64   # small
# Sparse
soup = "30%" # for now

[[slide]]
caption = "Three"
cells = "3o!"
palette = "ember"
"#;

fn three() -> Deck {
    Deck::read(THREE.into()).unwrap()
}

/// Reads a deck of one slide, whose keys are separated by line breaks or by "; ".
fn one_slide(version: u32, keys: &str) -> Result<Deck, DeckError> {
    Deck::read(format!("version = {version}\n[[slide]]\n{}", keys.replace("; ", "\n")))
}

pub(super) fn scene_of_keys(version: u32, keys: &str) -> Scene {
    Scene::clone(&one_slide(version, keys).unwrap().pages[0].scene)
}

pub(super) fn scene_of_link(link: &str) -> Scene {
    let link = Link::read(link).unwrap_or_else(|error| panic!("{link}: {error}"));
    link.resolve(Slide::default(), None).unwrap().1
}

pub(super) fn link_to(scene: &Scene) -> String {
    let site: Site = "https://a.example/vida/".parse().unwrap();
    site.link_to(scene, None, Notes::Private).unwrap()
}

fn revised(deck: &Deck, revision: Revision) -> Deck {
    deck.revised(&revision, NO_BUDGET).unwrap()
}

#[track_caller]
fn assert_refused_at(text: String, line: usize, cause: &str) {
    let error = Deck::read(text).unwrap_err();
    assert!(error.line == line && error.problem.to_string().contains(cause), "{cause}: {error}");
}

fn slide(slide: usize) -> Part {
    Part { slide, ..Part::default() }
}

fn titles(deck: &Deck) -> Vec<&str> {
    deck.pages.iter().map(|page| page.scene.caption.title.translate(Language::Spanish)).collect()
}

#[test]
fn slides_take_the_defaults_and_a_soup_is_always_the_same() {
    let deck = three();
    let palettes: Vec<_> = deck.pages.iter().map(|page| page.scene.look.palette).collect();
    assert_eq!(palettes, [PaletteName::Light, PaletteName::Light, PaletteName::Ember]);
    assert_eq!(titles(&deck), ["¿One?", "Dos", "Three"]);
    assert_eq!(deck.pages[1].scene.setup.soup().unwrap().seed, 1);
}

#[test]
fn a_mistake_is_told_with_its_line() {
    for (right, wrong, line, cause) in [
        ("version = 3", "version = 4\nlasers = true", 2, "newer Vida"),
        ("version = 3", "", 1, "version = 3"),
        ("\"light\"", "\"lite\"", 5, "lite"),
        ("\"glider\"", "\"glidr\"", 10, "glider"),
        ("\"glider\"", "\"glider", 10, "string"),
        ("pattern =", "patern =", 10, "`patern`: did you mean `pattern`?"),
        ("\"Three\"", "“Three”", 21, "curly quotes"),
        ("\"Three\"", "\"Three”", 21, "curly quotes"),
        ("size = 64", "size\u{a0}= 64", 16, "no-break space"),
        ("\"glider\"", "\"ships/glider.rle\"", 10, "name of a file"),
        ("size = 64", "layers = \"many\"", 16, "many"),
        ("size = 64", "rule = \"B3/S23:K9*,9*\"", 16, "Klein bottle"),
        ("size = 64", "size = 0", 16, "from 1"),
        ("size = 64", "zoom = nan", 16, "zoom"),
        ("size = 64", "rule = \"B9/S\"", 16, "9"),
        ("\"30%\"", "\"130%\"", 18, "percentage"),
        ("\"3o!\"", "\"\"", 22, "not a pattern"),
        ("cells = \"3o!\"", "cells = \"3o!\"\nseed = 3", 20, "slide 3"),
    ] {
        assert_refused_at(THREE.replace(right, wrong), line, cause);
    }
}

#[test]
fn a_value_can_be_written_as_its_flag_would_be() {
    for (plain, as_flags) in [
        ("palette = 'colour-blind'; view = 'sphere'", "palette = 'Colour-Blind'; view = 'SPHERE'"),
        ("edges = 'wall'; colouring = 'activity'", "edges = 'Wall'; colouring = 'Activity'"),
        (
            "view = '3d'; generations = 40; zoom = 0.5",
            "view = '3D'; generations = '40'; zoom = '.5'",
        ),
        ("centre = [8, -1.5]; butterfly = [-2, 3]", "centre = '8, -1.5'; butterfly = '-1.5,3'"),
        ("trails = true; stop-after = 0", "trails = 'True'; stop-after = '0'"),
    ] {
        assert_eq!(scene_of_keys(1, plain), scene_of_keys(1, as_flags), "{as_flags}");
    }
    let deck = Deck::read(THREE.replace("\"light\"", "\"Light\"").replace(".es", ".ES")).unwrap();
    assert_eq!((deck.pages[0].scene.look.palette, titles(&deck)[1]), (PaletteName::Light, "Dos"));
}

#[test]
fn a_flag_mends_a_slide_that_would_be_refused_and_leaves_the_others() {
    let flags = Slide { rule: Some("HighLife".into()), ..Slide::default() };
    for wrong in
        ["cells = \"x = 3, y = 1, rule = WireWorld\\n3o!\"", "cells = '3o!'\nrule = 'Life:K0,9'"]
    {
        let text = THREE.replace("cells = \"3o!\"", wrong);
        assert!(Deck::read(text.clone()).is_err());
        let deck = Deck::read_under(text, &flags, None, NO_BUDGET).unwrap();
        assert!(deck.scenes().map(|it| it.setup.rule.title()).eq(["Life", "Life", "HighLife"]));
    }
}

#[test]
fn a_deck_tells_what_was_amiss_in_its_cells() {
    let deck = Deck::read(THREE.replace("3o!", "o$o")).unwrap();
    let notices = Vec::from_iter(deck.notices());
    assert!(
        matches!(&notices[..], [(2, notice)] if notice.to_string().starts_with("slide 3: the pattern has no final"))
    );
}

#[test]
fn revisions_keep_the_comments_and_the_other_slides() {
    let deck = three();
    let moved = revised(&deck, Revision::Move { from: 0, to: 2 });
    assert_eq!(titles(&moved), ["Dos", "Three", "¿One?"]);
    assert!(moved.text.contains("# The opening\n[[slide]]\ncaption = \"¿One?\""));
    assert_eq!(revised(&moved, Revision::Move { from: 2, to: 0 }).text, THREE);

    let (language, text) = (Language::Spanish, "¡\"Otro\"!".to_owned());
    let caption = Revision::Text { part: slide(1), key: "caption", language, text };
    let captioned = revised(&deck, caption);
    assert_eq!(titles(&captioned)[1], "¡\"Otro\"!");
    assert!(captioned.text.contains("\"Two\"") && captioned.text.contains("# small"));

    let set = |key, value: Option<i64>| Revision::Set {
        part: slide(1),
        key,
        value: value.map(Into::into),
    };
    let waiting = revised(&deck, set("stop-after", Some(0)));
    let short = revised(&waiting, set("seconds", Some(2)));
    assert_eq!(
        short.pages[1].scene.timing,
        Timing { stop_after: Some(0), seconds: 2.0, ..deck.pages[1].scene.timing }
    );
    assert_eq!(revised(&waiting, set("stop-after", None)).text, deck.text);

    let last = deck.pages[2].scene.clone();
    let replaced = revised(&deck, Revision::Replace(1, last.clone()));
    assert!(titles(&replaced)[1] == "Dos" && replaced.pages[1].scene.look == last.look);
    for comment in ["# Both languages", "# small", "# Sparse", "# for now"] {
        assert!(replaced.text.contains(comment), "{}", replaced.text);
    }
    let longer = revised(&deck, Revision::Insert(0, deck.pages[1].scene.clone()));
    assert_eq!(titles(&longer), ["Dos", "¿One?", "Dos", "Three"]);
    assert_eq!(revised(&longer, Revision::Remove(slide(0))).text, THREE);
    assert!(deck.revised(&Revision::Remove(slide(3)), NO_BUDGET).is_err());
}

#[test]
fn each_slide_of_the_tour_speaks_both_languages_and_can_be_written_out() {
    for page in Talk::Tour.deck().pages {
        let scene = &page.scene;
        assert!(page.notices.is_empty());
        for words in scene.states().flat_map(|it| [&it.caption.title, &it.notes]) {
            assert_ne!(words.translate(Language::English), words.translate(Language::Spanish));
        }
        let copy = Deck::read(Deck::text_of([&**scene])).unwrap().pages.remove(0).scene;
        let facts = |it: &Scene| {
            let cells = if let Start::Cells(file) = &it.setup.start { Some(file) } else { None };
            let Setup { rule, edges, .. } = it.setup;
            let world = (rule, edges, it.setup.soup(), cells.map(|file| file.pattern.clone()));
            (
                world,
                it.generations,
                it.look.clone(),
                it.caption.clone(),
                it.timing,
                it.marks.clone(),
                it.steps.len(),
            )
        };
        assert!(facts(&copy) == facts(scene), "line {}", page.line);
    }
}

#[test]
fn a_deck_of_version_1_keeps_its_looks_and_says_so_once_it_gains_a_slide() {
    let slides = [
        "size = 64",
        "rule = 'B2/S34H'",
        "view = 'stack'\nzoom = 2",
        "rule = 'Coral 3D'",
        "rule = '445'\nangle = [5, 6]",
        "colouring = 'activity' # kept",
    ];
    let text =
        |version| format!("version = {version}\n[[slide]]\n{}\n", slides.join("\n[[slide]]\n"));
    let looks = |deck: &Deck| Vec::from_iter(deck.scenes().map(|scene| scene.look.clone()));
    let [first, second] = [1, 2].map(|version| Deck::read(text(version)).unwrap());
    let [plain, hexagonal, stack, coral, swarm, burning] = &looks(&first)[..] else { panic!() };
    assert_eq!((plain.colouring, burning.colouring), (Colouring::Cells, Colouring::Activity));
    assert_eq!((hexagonal.shape, swarm.shape), (CellShape::Square, CellShape::Square));
    assert_eq!((stack.framing.frame, stack.framing.zoom), (Frame::Box, Some(2.0)));
    assert_eq!((coral.cut, coral.framing.angle), (0.0, Some([-30.0, 24.0].into())));
    assert_eq!(swarm.framing.angle, Some([5.0, 6.0].into()));
    let coral = &looks(&second)[3];
    assert_eq!(
        (coral.colouring, coral.cut, coral.framing.frame),
        (Colouring::Auto, 0.5, Frame::Cells)
    );

    let added = Revision::Insert(slides.len(), second.pages[3].scene.clone());
    let raised = revised(&first, added);
    assert!(raised.text.starts_with("version = 3\n") && raised.text.contains("# kept"));
    assert_eq!(looks(&raised), [looks(&first), vec![coral.clone()]].concat());
}

#[test]
fn every_key_of_a_look_is_written_and_read_again() {
    for keys in [
        "repeat = true; shape = 'round'; legend = true; colouring = 'age'",
        "view = 'stack'; colouring = 'kind'; slice = 'X: 25%'; translucent = true; frame = 'box'",
        "rule = 'Amoeba 3D'; cut = 0; depth-of-field = true; colouring = 'neighbours'",
        "rule = '445'; shape = 'auto'; slice = 'z'",
        "rule = 'Lantern'",
    ] {
        let deck = one_slide(2, keys).unwrap();
        let again = Deck::read(Deck::text_of(deck.scenes())).unwrap();
        assert!(deck.scenes().eq(again.scenes()), "{keys}");
    }
}

#[test]
fn a_colouring_that_a_view_lacks_is_refused_with_those_that_it_has() {
    for (keys, cause) in [
        ("colouring = 'kind'", "it has auto, cells, fire, age, activity, settling"),
        ("view = 'stack'; colouring = 'height'", "it has generation, age, kind"),
        (
            "rule = '4555'; colouring = 'activity'",
            "it has state, age, neighbours, distance, height",
        ),
        ("rule = '4555'; size = 300; colouring = 'age'", "only up to 256×256×256"),
        ("slice = 'w:3'", "such as y:50%"),
    ] {
        let error = one_slide(2, keys).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_rule_that_had_no_name_in_the_first_release_keeps_its_start_in_old_decks_and_in_links() {
    let start = |scene: &Scene| (scene.setup.size.x, scene.setup.soup().unwrap().patch);
    let scene = |version, rule| scene_of_keys(version, &format!("rule = '{rule}'"));
    let (generic, own) = ((128, SoupArea::Ball(32)), (129, SoupArea::Cube(2)));
    for (version, rule, expected) in [
        (1, "2/1/8/M", generic),
        (2, "2/1/8/M", generic),
        (2, "Reliquary", own),
        (3, "2/1/8/M", own),
    ] {
        assert_eq!(start(&scene(version, rule)), expected, "{rule} in version {version}");
    }
    assert_eq!(start(&scene_of_link("#rule=2/1/8/M")), generic);
    assert_eq!(start(&scene_of_link(&link_to(&scene(3, "2/1/8/M")))), own);
}

#[test]
fn any_revision_raises_an_old_deck_to_the_present_version_with_the_same_scenes() {
    let text = "version = 2\n[[slide]]\nrule = 'Majority'\nshow = [9, 9]\nstep = [{ play = true }, { zoom = 2 }]\n\
        [[slide]]\nrule = '2/1/8/M'\n";
    let old = Deck::read(text.into()).unwrap();
    let new = revised(&old, Revision::Move { from: 0, to: 0 });
    assert!(new.text.starts_with("version = 3") && new.scenes().eq(old.scenes()), "{}", new.text);
}

#[test]
fn every_kind_of_edges_survives_a_deck_and_a_link() {
    for edges in crate::testing::TWISTED {
        let scene = scene_of_keys(3, &format!("size = 40; edges = '{edges}'; rule = 'MAP+xYXfg'"));
        let link = link_to(&scene);
        assert_eq!(Deck::read(Deck::text_of([&scene])).unwrap().pages[0].scene.setup.edges, edges);
        // In a link that is typed, a plus stands for itself.
        for link in [link.clone(), link.replace("%2B", "+")] {
            assert_eq!(scene_of_link(&link).setup, scene.setup, "{link}");
        }
    }
}

#[test]
fn a_new_slide_names_the_pattern_or_the_words_that_made_its_cells() {
    for (keys, line) in [
        ("pattern = 'gosper-gun'", "pattern = \"gosper-gun\""),
        ("text = 'Hola'", "text = \"Hola\""),
    ] {
        let scene = scene_of_keys(3, &format!("{keys}; step-by = 30"));
        let deck =
            revised(&one_slide(3, "size = 8").unwrap(), Revision::Insert(1, scene.clone().into()));
        assert!(deck.text.contains(line) && !deck.text.contains("cells ="), "{}", deck.text);
        assert_eq!(
            (&deck.pages[1].scene.setup, deck.pages[1].scene.look.step_by),
            (&scene.setup, 30)
        );
    }
}

#[test]
fn old_decks_and_links_keep_their_literal_text_and_markdown_survives_a_link() {
    let shown = |text: &TranslatableText| {
        Vec::from_iter(
            markdown::parse(text.translate(Language::English)).iter().map(markdown::Line::text),
        )
    };
    let keys = "size = 8; detail = '2*3*4'; notes.en = '- a'; [[slide.step]]; detail = '1. _b_'";
    let raised = revised(
        &one_slide(2, keys).unwrap(),
        Revision::Insert(1, scene_of_keys(3, "size = 8").into()),
    );
    for old in [
        &scene_of_keys(1, "size = 8; detail = '2*3*4'; notes = '- a'"),
        &scene_of_link("#detail=2*3*4&notes=-+a"),
        &raised.pages[0].scene,
    ] {
        assert_eq!([shown(&old.caption.detail), shown(&old.notes)], [["2*3*4"], ["- a"]]);
        assert_eq!(shown(&scene_of_link(&link_to(old)).caption.detail), ["2*3*4"]);
    }
    assert_eq!(shown(&raised.pages[0].scene.steps[0].scene.caption.detail), ["1. _b_"]);
    let new = scene_of_keys(3, "size = 8; detail = '2*3*4'");
    assert_eq!(shown(&scene_of_link(&link_to(&new)).caption.detail), ["234"]);
}

#[test]
fn words_in_an_old_deck_or_a_link_keep_their_cells() {
    let old = scene_of_keys(3, "text = 'Hola'; threshold = 0.5").setup;
    assert!(
        scene_of_keys(2, "text = 'Hola'").setup == old && scene_of_link("#text=Hola").setup == old
    );
    assert!(scene_of_keys(3, "text = 'Hola'").setup != old);
}
