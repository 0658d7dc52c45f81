//! Anything that a parser drops or changes gets a notice, but ordinary junk around a pattern does not.

use super::*;

fn under(
    rule: &str,
    [has_size, has_edges]: [bool; 2],
    text: &str,
) -> Result<PatternFile, ReadError> {
    let overrides = Overrides { rule: Some(rule).filter(|it| !it.is_empty()), has_size, has_edges };
    Reader::within(NO_BUDGET).under(overrides).read(text.as_bytes())
}

#[test]
fn what_may_have_been_cells_or_a_rule_gets_a_notice() {
    let essay = "A sentence of a long essay.\n".repeat(20);
    for (text, notice) in [
        ("2o$2o!\nx = 1, y = 1\no!", "line 1 (\"2o$2o!\") looks like cells"),
        ("x = 3, y = 3\nbo$2bo!$3o!", "line 2 (\"$3o!\") looks like cells"),
        ("x = 3, y = 3\nbo$2b#o$\n3o!", "looks like cells"),
        ("x = 3, y = 3\nbo$\n#2bo$\n3o!", "line 3"),
        ("3o!\n.O.\nOOO", "line 2"),
        (".O.\n..O\n***", "line 3"),
        (".O.\n###\nOOO", "line 2"),
        (".O.\n#O.\nOOO", "line 2"),
        ("0 0\n\u{2212}1 0\n1 0", "line 2"),
        ("1 2 3\n0 0\n1 0", "line 1"),
        ("[M2]\n*$\n[M2]\n**$", "only the first"),
        ("x = 1, y = 1\no! x = 2, y = 1\n2o!", "only the first"),
        ("x = 0, y = 0\n!\n#C [[ RLE a 3o!\n#C PASTE a 0 0 ]]", "with PASTE"),
        ("x = 1, y = 1\no!\n[[ randomize ]]", "with RANDOMIZE"),
        ("Rule: B36/S23\nx = 1, y = 1\no!", "seems to give a rule"),
        ("A ship in B36/S23, at last\no$o!", "seems to give a rule"),
        ("x = 1, y = 1\no!\nrule = HighLife", "line 3"),
        ("x = 1, y = 1, rule = B3/S23\no!\n#r 23/36", "line 3"),
        ("#C Found x = 1, y = 1, rule = B2/S\no$o!", "seems to give a rule"),
        ("#r 23/36\nx = 1, y = 1, rule = Life\no!", "two rules"),
        (&format!("{essay}x = 1, y = 1\no!"), "most of the text"),
        ("Shopping\n3 4\nBread and milk", "most of the text"),
        ("....\n....", "no live cells"),
        ("x = 3, y = 1, rule = LifeHistory\n3B!", "no live cells"),
        ("x = 0, y = 0, rules = Life\n3o!", "looks like cells"),
        ("x = 1, y = 1, rule = 4,5/5\no!", "Bays means a 3D rule"),
        ("#CXRLE Gen=36893488147419103232\no!", "starts again from 0"),
        ("[M2]\n#G 1,000,000,000,000,000,000,000\n*$", "starts again from 0"),
    ] {
        let notices = parsed(text).notices;
        assert!(
            notices.iter().any(|it| it.to_string().contains(notice)),
            "{text:?} gave {notices:?}"
        );
    }
}

#[test]
fn ordinary_debris_gets_none() {
    let around = GLIDERS[..5]
        .iter()
        .map(|text| format!("Look what I found\n\nCode: Select all\n{text}\nThanks!"));
    let others = [
        "x = 3, y = 3\nbo$2bo$3o! Found in 1969, with period 4",
        "It works in B36/S23 too\nx = 1, y = 1, rule = B3/S23\no!",
        "#C Rule: B36/S23\nx = 1, y = 1, rule = B3/S23\no!\n#C [[ ZOOM 4 \"Paste it\" ]]",
        "P2 oscillator\nx = 3, y = 1\n3o!\n#C 2o$2o!",
        "x = 0, y = 0, rule = B3/S23\n!",
        "x = 1, y = 1, z = 1, rule = Clouds\no!",
    ];
    for text in around.chain(others.map(String::from)) {
        let notices = parsed(&text).notices;
        assert!(notices.is_empty(), "{text:?} gave {notices:?}");
    }
}

#[test]
fn a_row_of_hashes_among_dots_is_cells() {
    assert_eq!(parsed("....\n####\n....").pattern, parsed("4o!").pattern);
}

#[test]
fn a_file_is_not_refused_for_what_is_chosen_over_it() {
    let with = |rule: &str| format!("x = 3, y = 3, rule = {rule}\nbo$2bo$3o!");
    let (neither, size, edges) = ([false, false], [true, false], [false, true]);
    for rule in ["WireWorld", "B45/S34L", "B9/S"] {
        let file = under("Life", neither, &with(rule)).unwrap();
        assert!(
            file.pattern == glider() && file.rule.is_none() && file.notices.is_empty(),
            "{rule}"
        );
    }
    for (suffix, chosen, world) in [
        ("T30+5,20+1", edges, Some((flat(30, 20), Edges::Torus))),
        ("K20*,10*", edges, Some((flat(20, 10), Edges::Torus))),
        ("K0,20", edges, None),
        ("C0,20", size, Some((UVec3::ONE, Edges::Cross))),
    ] {
        let text = with(&format!("B3/S23:{suffix}"));
        assert_eq!(under("", chosen, &text).unwrap().world, world);
        assert!(under("Life", neither, &text).is_err());
    }
    assert!(under("", size, &with("B3/S23:Q20,10")).is_err());

    let states = |rule, text| {
        Vec::from_iter(under(rule, neither, text).unwrap().pattern.cells().map(|it| it.1))
    };
    assert_eq!(states("345/2/4", "x = 3, y = 1, rule = WireWorld\nBBC!"), [2, 2, 3]);
    assert_eq!(states("/2/3", "x = 3, y = 1, rule = Life\nAB!"), [1, 2]);
    assert_eq!(states("Life", "x = 3, y = 1, rule = LifeHistory\nACF!"), [1, 1]);
    assert_eq!(states("LifeHistory", "x = 3, y = 1\nABC!"), [1, 1]);
    assert!(under("LifeHistory", neither, "x = 3, y = 1\nAF!").is_err());
}

/// The 2D meanings are LifeViewer's.
#[test]
fn a_rules_name_means_what_the_files_author_meant() {
    for (header, rule) in [
        ("x = 1, y = 1, rule = Majority", "B45678/S5678"),
        ("x = 1, y = 1, rule = Vote", "B5678/S45678"),
        ("x = 1, y = 1, rule = Clouds", "B2e3aceij/S23-a4"),
        ("x = 1, y = 1, z = 1, rule = Clouds", "13-26/13-14,17-19/2/M"),
        ("3D version=1\nx=1 y=1 z=1 rule=Clouds", "13-26/13-14,17-19/2/M"),
    ] {
        let file = parsed(format!("{header}\no!"));
        assert_eq!(
            (file.rule, file.notices),
            (Rule::parse(rule, Dimensions::Two).ok(), Vec::new()),
            "{header}"
        );
    }
}
