mod limits;
mod saving;
mod silence;

use std::io::Write;

use fastrand::Rng;
use glam::{IVec3, UVec3};

use super::*;
use crate::pattern::{Edges, Pattern, Region};
use crate::rule::{Dimensions, Rule};
use crate::testing::{self, cells, flat};

/// One glider in each format, with a name where it can have one.
const GLIDERS: [&str; 6] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "!Name: Glider\n.O.\n..O\nOOO\n",
    "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 1 0 2 0\n",
    "[M2]\n#R LifeHistory\n1 0 1 0 2\n1 0 0 3 0\n1 1 5 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
];

fn glider() -> Pattern {
    cells([[0, -1, 0], [1, 0, 0], [-1, 1, 0], [0, 1, 0], [1, 1, 0]])
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn parsed(bytes: impl AsRef<[u8]>) -> PatternFile {
    let bytes = bytes.as_ref();
    read(bytes).unwrap_or_else(|error| panic!("{}: {error}", bytes.escape_ascii()))
}

fn assert_glider(bytes: &[u8]) {
    let file = parsed(bytes);
    assert_eq!(file.pattern.centred(), glider(), "{}", bytes.escape_ascii());
    assert_eq!(file.rule.unwrap_or(Rule::LIFE), Rule::LIFE, "{}", bytes.escape_ascii());
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref())
        .map(drop)
        .expect_err(&bytes.as_ref().escape_ascii().to_string())
        .to_string()
}

#[test]
fn every_format_survives_every_editor() {
    let utf16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for text in GLIDERS {
        let saved: [Vec<u8>; 14] = [
            text.into(),
            text.trim_end().into(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \t\n").into(),
            text.replace('\n', "\n\n").into(),
            text.lines().map(|line| format!("> {line}\n")).collect::<String>().into(),
            text.to_uppercase().into(),
            text.to_lowercase().into(),
            format!("Look what I found\n\nCode: Select all\n{text}\nThanks for reading").into(),
            utf16(format!("\u{feff}{text}"), u16::to_be_bytes),
            utf16(format!("\u{feff}{text}"), u16::to_le_bytes),
            gzipped(text.as_bytes()),
            [text.as_bytes(), b"#C caf\xe9\n"].concat(),
        ];
        saved.iter().for_each(|bytes| assert_glider(bytes));
        let unmarked: Vec<u8> = utf16(text.into(), u16::to_le_bytes);
        assert!(refusal(unmarked).contains("UTF-16 with no byte-order mark"));
    }
}

#[test]
fn untidy_files_give_the_same_cells() {
    for text in [
        "x=3,y=3,rule=23/3\nbob$2bo$3o!",
        "x = 3, y = 3\nbo$2b\no$3\no!",
        "x = 3,\ny = 3,\nrule = B3/S23\nbo$2bo$3o!",
        "bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#N Glider #C A ship x = 3, y = 3, rule = B3/S23bo$2bo$3o!",
        "x = 1, y = 1\nb o $ 2 b o $\n#C the last row\n3o",
        "#r 23/3\nx = 3, y = 3\n.A$2.A$3A! and so on",
        "x = 3, y = 3, rule = LifeHistory\nBA$2BC$3A!",
        "[code]x = 3, y = 3\n.O$..O$OOO![/code]",
        "x = 3, y = 3, rule = B3/S2\n3\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/\nS23\nbo$2bo$3o!",
        "Bob\nbo$2bo$3o\nBob",
        "x = 3, y = 3\nbo$2bo$3o\nTop",
        "!Name: Glider\n.O. ..O OOO",
        "Glider\n******\n.O.\n..O\nOOO\n* * *\nCool.",
        ".*\n..*\n***",
        ".#.\n..#\n###",
        "######\n# Glider\n#\n.#\n..#\n###",
        "y = 3, x = 3\nbo$2bo$3o!",
        " O\n  O\nOOO",
        ". X .\n. . X\nX X X",
        "#Life 1.05\n#P\n.*\n..*\n***",
        "9000000001, 0\n9000000002, 1\n9000000000, 2\n9000000001, 2\n9000000002, 2",
    ] {
        assert_glider(text.as_bytes());
    }
}

#[test]
fn states_survive_a_change_of_case() {
    for text in
        ["x = 3, y = 3, rule = 345/2/4\n.A$2.B$3C!", "x = 3, y = 3, rule = /2/3\nbo$2bo$3o!"]
    {
        for changed in [text.to_lowercase(), text.to_uppercase()] {
            assert_eq!(parsed(&changed), parsed(text), "{changed}");
        }
    }
}

#[test]
fn a_file_says_its_rule_and_place_and_a_guess_gets_a_notice() {
    let highlife = Some(Rule::parse("HighLife", Dimensions::Two).unwrap());
    for text in [
        "rule = B36/S23, x = 1, y = 1\no!",
        "[code]rule=HighLife x=1 y=1\no!",
        "x = 1, rule = 23/36, y = 1\no!",
        "Rule = B36/S23\nx = 1, y = 1\no!",
        "y = 1, x = 1, rule = 23/36\no!",
        "rule = B36/S23\n.O.",
        "#r 23/36\no!",
        "#Life 1.05\n#R 23/36\n*",
        "[M2]\n#R B36/S23\n*$",
    ] {
        assert_eq!(parsed(text).rule, highlife, "{text}");
    }
    for text in [
        "#CXRLE Pos=5,-7\no!",
        "#Life 1.05\n#P 5 -7\n*",
        "#Life 1.06\n5 -7",
        "[M2]\n.....*$\n4 0 1 0 0",
    ] {
        assert_eq!(parsed(text).pattern, cells([[5, -7, 0]]), "{text}");
    }
    for (text, notice) in [
        ("x = 1, y = 1, rule = LifeHistory\nA!", "odd states"),
        ("x = 1, y = 1\no", "cut short"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "only the first"),
    ] {
        assert!(parsed(text).notices[0].to_string().contains(notice), "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    for (text, cause) in [
        ("", "it is empty"),
        (" \r\n", "it is empty"),
        ("Dear reader", "not a pattern file"),
        ("<html>\n<body>Not found</body>\n</html>", "not a pattern file"),
        ("P4\n4 3\n@ p", "a picture"),
        ("P1\n# A comment\n2 2\n0 1\n1 0\n", "a picture"),
        ("GIF89a\n1 1", "a picture"),
        ("\x01\x02\x03\x04\n3 4\n", "binary data"),
        ("x = 3, y = 1, rule = LifeHistory\n2AF!", "state 6"),
        ("x = 3, y = 1, rule = B36/S23Super\n2AF!", "--rule B36/S23 "),
        ("rule = WireWorld\nx = 1, y = 1\no!", "WireWorld"),
        ("#r B3/S23\nx = 1, y = 1, z = 2\no/o!", "the file is 3D"),
        ("#MCell 4.20\n#GAME Margolus\n#L 3A", "MCell file of the family Margolus"),
        ("x = 1, y = 1, rule = WireWorld\nC!", "WireWorld"),
        ("x = 1, y = 1, rule = B3/S23:K8*,8*\no!", "Klein bottle"),
        ("x = 1, y = 1, rule = B3/S23:T8+1,8+1\no!", "a shift belongs on one side"),
        ("x = 1, y = 1, rule = B3/S23:K0,9\no!", "a side of 0"),
        ("x = 3, y = 1\n\no?o!", "line 3: unexpected '?'"),
        (".O.\n.?O\nOOO", "line 2: unexpected '?'"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3"),
        ("x=1 y=1 z=1 rule=4/4/3/M\nC!", "state 3"),
        ("3D version=2 size=9\nx=1 y=1 z=1\no!", "version 2"),
        ("#VIDA version=1 edges=open size=2,2\nx = 3, y = 1\n3o!", "do not match the open board"),
    ] {
        assert!(refusal(text).contains(cause), "{text:?} gave: {}", refusal(text));
    }
    assert!(refusal(&gzipped(GLIDERS[0].as_bytes())[..30]).contains("cut short"));
}

#[test]
fn the_text_is_gollys() {
    let world = Some((flat(20, 10), Edges::Wall));
    let file = PatternFile { pattern: glider(), world, generation: 7, ..PatternFile::default() };
    let expected = "#CXRLE Pos=-1,-1 Gen=7\nx = 3, y = 3, rule = B3/S23:P20,10\nbo$2bo$3o!\n";
    assert_eq!(file.to_rle(), expected);

    let text = "3D version=1 size=40 pos=19,18,18 gen=0\nx=2 y=4 z=4 rule=3D4,7/5,8\n\
                $bo$bo/bo$bo$bo$2o/2o$bo$bo$bo/$bo$bo!\n";
    let file = parsed(text);
    assert_eq!(file.pattern.bounds().unwrap().min, IVec3::new(-1, -2, -2));
    assert_eq!(file.to_rle(), text);
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = Rng::with_seed(2);
    let others = [
        "#CXRLE Pos=-1,-1 Gen=7\nx = 3, y = 3, rule = B2-a/S12:P20,10\nbo$2bo$3o!\n",
        "#VIDA version=1 edges=open size=9,9\n#VIDA margin=7,7\n#VIDA cells=AB!\nx=1,y=1,rule=/2/3\nB!",
        "3D version=1 size=4,5,6 pos=1,1,1 edges=wall\nx=2 y=4 z=4 rule=4/4/30/M\n$.pA$2B/3A!",
    ];
    let samples = GLIDERS.iter().chain(&others).map(|text| text.as_bytes().to_vec());
    for sample in samples.chain([gzipped(GLIDERS[0].as_bytes())]) {
        let mut refused = 0;
        for _ in 0..3000 {
            match read(&testing::mangle(&sample, &mut rng)) {
                Ok(file) => assert!(
                    file.rule.is_none_or(|it| u16::from(file.pattern.top_state()) < it.states())
                ),
                Err(_) => refused += 1,
            }
        }
        assert!((1..3000).contains(&refused));
    }
}

#[test]
fn mcell_files_of_the_families_that_run_are_read() {
    for (mcell, rle) in [
        ("#MCell 4.20\n#L .A$..A$3A", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"),
        (
            "#MCell 4.00\r\n#GAME Life\r\n#RULE 23/36\r\n#L AC$\r\n#L .B\r\n",
            "x = 2, y = 2, rule = B36/S23\n2o$bo!",
        ),
        (
            "#MCell 3.00\n#GAME Generations\n#RULE 2/13/30\n#BOARD 9x8\n#WRAP 0\n#D Two\n#L 2BaA",
            "#C Two\nx = 3, y = 1, rule = 2/13/30:P9,8\n2BpA!",
        ),
        (
            "#MCell 4.00\n#GAME Vote for life\n#RULE 56789\n#BOARD 9x8\n#WRAP 1\n#L A",
            "x = 1, y = 1, rule = B5678/S45678:T9,8\no!",
        ),
    ] {
        let [own, expected] = [mcell, rle].map(|it| read(it.as_bytes()).unwrap());
        assert_eq!(PatternFile { rule: own.rule.or(Some(Rule::LIFE)), ..own }, expected, "{mcell}");
    }
}
