use super::packing::pack;
use super::*;
use crate::scene::tests::{link_to, scene_of_keys, scene_of_link};
use crate::scene::{Notes, Scene};
use crate::words::{Language, ToMessage};

fn slide(keys: &str) -> Scene {
    scene_of_keys(2, keys)
}

#[test]
fn a_link_as_people_write_it_is_the_slide_with_those_keys() {
    for (link, keys) in [
        (
            "#pattern=acorn&generations=5206&stop-after=0",
            "pattern = 'acorn'\ngenerations = 5206\nstop-after = 0",
        ),
        (
            "https://a.example/b/#rule=B36/S23&size=512&seed=7&view=sphere",
            "rule = 'B36/S23'\nsize = 512\nseed = 7\nview = 'sphere'",
        ),
        (
            " #Rule=Day+%26+Night&soup=35%&trails&&\n",
            "rule = 'DayNight'\nsoup = 0.35\ntrails = true",
        ),
        ("<https://a.example/#size=9&amp;seed=3>", "size = 9\nseed = 3"),
        ("#cells=bo$2bo$3o!&centre=1,-2", "cells = 'bo$2bo$3o!'\ncentre = [1, -2]"),
        ("#caption.en=1%2B1&caption.es=¿Qué?", "caption.en = '1+1'\ncaption.es = '¿Qué?'"),
        ("#caption=<b>5</b>&detail=", "caption = '<b>5</b>'"),
    ] {
        assert!(Link::looks_like_link(link), "{link}");
        assert_eq!(scene_of_link(link), slide(keys), "{link}");
    }
    let presented = Link::read("#cells=3o!&present").unwrap();
    assert_eq!(presented.resolve(Slide::default(), None).unwrap().1, slide("cells = '3o!'"));
    assert!(presented.presents && presented.deck.is_some());
    assert!(!Link::read("#lang=es-MX").unwrap().has_scene);
    for other in ["#CXRLE Pos=0,0\n3o!", "#N x=1", "x = 3, y = 1\n3o!", "https://a.example\n3o!"] {
        assert!(!Link::looks_like_link(other), "{other}");
    }
}

#[test]
fn a_link_survives_mail_and_chat_programs() {
    let mut dropped = 0;
    let row = |length: u32| format!("cells = '{length}o${}bo$o!'", length * length % 97 + 1);
    for scene in (1..400)
        .map(row)
        .chain([".", " ", "-", "*"].map(|end| format!("caption = 'Life{end}'")))
        .map(|it| slide(&it))
    {
        let link = link_to(&scene);
        assert!(link.ends_with(|it: char| it.is_ascii_alphanumeric()), "{link}");
        // Links from early releases can end in a bare `_` or `-`, which chat programs drop.
        let cut =
            link.strip_suffix("%5F").or(link.strip_suffix("%2D")).filter(|it| it.contains("cells"));
        dropped += usize::from(cut.is_some());
        for again in [&*link].into_iter().chain(cut).map(scene_of_link) {
            assert!(again.setup == scene.setup && again.caption == scene.caption);
        }
    }
    assert!(dropped > 0);

    let scene = slide("cells = '3o$bo!'\ngenerations = 100");
    let link = link_to(&scene);
    let encoded = |text: &str| String::from_iter(form_urlencoded::byte_serialize(text.as_bytes()));
    let folded = |text: &str, width, fold| {
        Vec::from_iter(text.as_bytes().chunks(width).map(String::from_utf8_lossy)).join(fold)
    };
    let wrapped = |link: &str| format!("https://safe.example/?url={}&data=05%7C01", encoded(link));
    for changed in [
        link.replace('#', "%23"),
        format!("https://a.example/vida/%23{}", encoded(link.split_once('#').unwrap().1)),
        folded(&link, 37, " "),
        folded(&link, 40, "\r\n "),
        format!("> <{}>", folded(&link, 30, "\n> ")),
        folded(&link.replace('=', "=3D"), 75, "=\r\n"),
        wrapped(&link),
        wrapped(&wrapped(&link)),
        format!("https://filter.example/v3/__{}__;Iw!!key$", link.replace('#', "*")),
    ] {
        assert!(Link::looks_like_link(&changed), "{changed}");
        assert_eq!(scene_of_link(&changed), scene_of_link(&link), "{changed}");
    }
}

/// Python's `zlib` and `base64` packed these.
#[test]
fn the_first_version_of_packing_is_read() {
    assert_eq!(scene_of_link("#cells=v1.eJxLylcxSspXMc5XBAAQ4gLg"), slide("cells = 'bo$2bo$3o!'"));
    assert_eq!(
        scene_of_link("#slide=2&deck=v1.eJwrSy0qzszPU7BVMOSKji7OyUxJjY1FYhWnpqYAJc25ACabDTQ"),
        *Deck::read("version = 1\n[[slide]]\nseed = 7".into()).unwrap().pages[0].scene
    );
}

#[test]
fn every_scene_comes_back_from_its_link() {
    let site: Site = "https://a.example/vida/#old".parse().unwrap();
    let odd = [
        "cells = '''x = 3, y = 1, rule = /2/3\n.AB!'''\ncaption = \"a&b=c#d %20 + \\n é\"",
        "cells = '3o!'\nsize = '9x7'\nedges = 'open'\nzoom = 0.001\nspeed = 'max'",
        "rule = 'Builder'\nseed = '18446744073709551615'\ncut = 0.25\nangle = [10.5, -3]",
        "soup = 0.1\npatch = 'disc:40'\nsymmetry = 'D8'\nbutterfly = [1, -1]\ngrid = false",
    ];
    let odd = odd.map(slide);
    let tour = crate::scene::Talk::Tour.deck();
    for scene in tour.scenes().chain(&odd) {
        let link = site.link_to(scene, None, Notes::Included).unwrap();
        assert!(link.chars().all(|it| it.is_ascii_graphic() && !"\"'<>`".contains(it)), "{link}");
        let (copy, keys) = (scene_of_link(&link), |it| Slide::of(it, &Slide::default()));
        assert_eq!((keys(&copy), &copy.setup), (keys(scene), &scene.setup), "{link}");
    }
    let link =
        Link::read(&site.link_to_deck(&tour, 2, Some(Language::Spanish), Notes::Included).unwrap())
            .unwrap();
    assert!(link.deck.unwrap().scenes().eq(tour.scenes()));
    assert_eq!((link.slide, link.language), (Some(3), Some(Language::Spanish)));
    let acorn = slide("pattern = 'acorn'\ngenerations = 5206\nstop-after = 0");
    assert_eq!(
        site.link_to(&acorn, None, Notes::Private).unwrap(),
        "https://a.example/vida/#pattern=acorn&generations=5206&stop-after=0"
    );
}

#[test]
fn a_bad_link_names_its_fault() {
    let packed = |key: &str, text: &str| format!("#{key}={}", pack(text).unwrap());
    let deck = |slides: String| packed("deck", &format!("version = 1\n{slides}"));
    let whole = packed("cells", &"3o$2bo$".repeat(40));
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    std::io::Write::write_all(&mut bomb, &vec![b'b'; 5 << 20]).unwrap();
    let bomb =
        base64::Engine::encode(&base64::prelude::BASE64_URL_SAFE_NO_PAD, bomb.finish().unwrap());
    let heavy = format!("[[slide]]\ncells = '{}!'\n", "9000o64$".repeat(140));
    for (link, fault) in [
        ("#patern=acorn".into(), "did you mean `pattern`?"),
        ("#pattern=acron".into(), "the nearest is acorn"),
        ("#rule=B9/S".into(), "only 8 neighbours"),
        ("#size=big".into(), "size: expected N, WxH"),
        ("#generations=-1".into(), "generations: expected a whole number"),
        ("#seed=7?from=a".into(), "seed: expected a whole number"),
        ("#trails=maybe".into(), "trails: expected true or false"),
        ("#centre=1".into(), "centre: expected two numbers"),
        (deck(format!("k{} = 1\n", ".a".repeat(70)).repeat(9000)), "1,000 slides"),
        (deck(format!("[[slide]]\npattern = '{}'", "a".repeat(1 << 20))), "no built-in pattern"),
        (deck(format!("[[slide]]\n{} = 1", "a".repeat(1 << 20))), "unknown key"),
        ("#view=cube".into(), "is not one of flat"),
        ("#seed=1&seed=2".into(), "`seed` twice"),
        ("#lang=fr".into(), "en or es"),
        ("#cells=v2.AAAA".into(), "version 2"),
        (whole[..whole.len() - 4].into(), "cut short"),
        (format!("#cells=v1.{bomb}"), "4 MiB"),
        (format!("#caption={}", "a".repeat(LONGEST)), "2,000,000"),
        (format!("#caption={}", "a".repeat(1001)), "1,000 letters"),
        (packed("cells", &"60000o$".repeat(60_000)), "memory budget"),
        (deck(heavy.repeat(50)), "32 MiB"),
        (deck("[[slide]]\n".repeat(1001)), "1,000 slides"),
        (
            deck((0..990).map(|it| format!("[[slide]]\ntext = 'W{it}'\nwidth = 2000\n")).collect()),
            "too many or too large words",
        ),
        (deck("[[slide]]\n".repeat(300_000)), "1,000 slides"),
        (deck("[[slide]]\nsize = 0".into()), "line 3"),
        (deck("[[slide]]".into()) + "&slide=2", "no slide 2"),
    ] {
        let said = Link::read(&link).map(drop).map_err(|error| error.to_string());
        assert!(
            said.as_ref().is_err_and(|it| it.contains(fault) && it.len() < 400),
            "{fault}: {said:?}"
        );
    }
}

#[test]
fn words_that_many_slides_repeat_are_made_into_cells_once() {
    let slides = "[[slide]]\ntext = 'W'\nwidth = 2000\nthreshold = '0%'\n".repeat(990);
    let link = format!("#deck={}", pack(&format!("version = 2\n{slides}")).unwrap());
    let deck = Link::read(&link).unwrap().deck.unwrap();
    let cells = |place: usize| deck.pages[place].keys.loaded.as_ref().map(std::sync::Arc::as_ptr);
    assert!(cells(0).is_some() && cells(0) == cells(989));
}

#[test]
fn what_serde_passes_on_as_english_is_said_in_spanish_too() {
    for (link, fault) in
        [("#view=cube", "no es uno de"), ("#size=big", "se esperaba"), ("#sise=1", "¿querías")]
    {
        let said = Link::read(link).unwrap_err().message().translate(Language::Spanish);
        assert!(said.contains(fault), "{said}");
    }
}
