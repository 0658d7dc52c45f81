use std::io::Write;
use std::path::Path;

use fastrand::Rng;
use glam::IVec3;

use super::*;
use crate::pattern::{Pattern, Region};
use crate::rule::{Dimensions, Rule};
use crate::testing::{self, Reference, cells, flat};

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

fn assert_glider(bytes: &[u8]) {
    let file = read(bytes).unwrap_or_else(|error| panic!("{}: {error}", bytes.escape_ascii()));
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
            utf16(text.into(), u16::to_le_bytes),
            gzipped(text.as_bytes()),
            [text.as_bytes(), b"#C caf\xe9\n"].concat(),
        ];
        saved.iter().for_each(|bytes| assert_glider(bytes));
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
            assert_eq!(
                read(changed.as_bytes()).unwrap(),
                read(text.as_bytes()).unwrap(),
                "{changed}"
            );
        }
    }
}

#[test]
fn a_file_says_its_rule_and_place_and_a_guess_gets_a_notice() {
    let highlife = Some(Rule::parse("HighLife", Dimensions::Two).unwrap());
    for text in ["#r 23/36\no!", "#Life 1.05\n#R 23/36\n*", "[M2]\n#R B36/S23\n*$"] {
        assert_eq!(read(text.as_bytes()).unwrap().rule, highlife, "{text}");
    }
    for text in [
        "#CXRLE Pos=5,-7\no!",
        "#Life 1.05\n#P 5 -7\n*",
        "#Life 1.06\n5 -7",
        "[M2]\n.....*$\n4 0 1 0 0",
    ] {
        assert_eq!(read(text.as_bytes()).unwrap().pattern, cells([[5, -7, 0]]), "{text}");
    }
    for (text, notice) in [
        ("x = 1, y = 1, rule = LifeHistory\nA!", "odd states"),
        ("x = 1, y = 1\no", "cut short"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "only the first"),
    ] {
        assert!(read(text.as_bytes()).unwrap().notices[0].contains(notice), "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    for (text, cause) in [
        ("", "not a pattern file"),
        ("Dear reader", "not a pattern file"),
        ("<html>\n<body>Not found</body>\n</html>", "not a pattern file"),
        ("#MCell 4.20\n#L 3A", "MCell"),
        ("x = 1, y = 1, rule = WireWorld\nC!", "WireWorld"),
        ("x = 1, y = 1, rule = B3/S23:K8,8*\no!", "Klein bottle"),
        ("x = 1, y = 1, rule = B3/S23:T8+1,8\no!", "shifted torus"),
        ("x = 1, y = 1, rule = B3/S23:T0,9\no!", "endless tube"),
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
fn a_few_bytes_cannot_claim_billions_of_cells() {
    let solid = |top: u32| {
        let levels = (4..=top).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
        format!("[M2]\n{}\n{}", "********$".repeat(8), String::from_iter(levels))
    };
    assert!(refusal("x = 1, y = 1\n99999999999o!").contains("longer than any world"));
    assert!(refusal("#Life 1.06\n0 0\n2000000000 0").contains("spans more than any world"));
    assert!(refusal(solid(90)).contains("spans more than any world"));
    assert!(refusal(solid(20)).contains("fills more than"));
    assert!(refusal("1000000o64$".repeat(1000)).contains("fills more than"));
    assert!(refusal(gzipped(&[b'o'; 1 << 20]).repeat(1000)).contains("unpacks to more than"));
}

#[test]
fn the_text_is_gollys() {
    let world = Some((flat(20, 10), Edges::Wall));
    let file = PatternFile { pattern: glider(), world, generation: 7, ..PatternFile::default() };
    let expected = "#CXRLE Pos=-1,-1 Gen=7\nx = 3, y = 3, rule = B3/S23:P20,10\nbo$2bo$3o!\n";
    assert_eq!(String::from(file), expected);

    let text = "3D version=1 size=40 pos=19,18,18 gen=0\nx=2 y=4 z=4 rule=3D4,7/5,8\n\
                $bo$bo/bo$bo$bo$2o/2o$bo$bo$bo/$bo$bo!\n";
    let file = read(text.as_bytes()).unwrap();
    assert_eq!(file.pattern.bounds().unwrap().min, IVec3::new(-1, -2, -2));
    assert_eq!(String::from(file), text);
}

fn written(name: &str, file: &PatternFile) -> (Vec<u8>, Option<String>) {
    let writer = Writer::for_path(Path::new(name), &file.rule.unwrap_or(Rule::LIFE)).unwrap();
    let mut bytes = Vec::new();
    writer.write(file, &mut bytes).unwrap();
    (bytes, writer.warning(file))
}

#[test]
fn rle_reads_back_whole() {
    let mut rng = Rng::with_seed(1);
    for case in 0..200 {
        let (rule, depth, edges) = match case % 5 {
            0 => (
                testing::random_3d_rule(&mut rng),
                rng.u32(1..5),
                [Edges::Torus, Edges::Wall][case % 2],
            ),
            edges => (
                testing::random_rule_of_any_family(&mut rng),
                1,
                <Edges as strum::VariantArray>::VARIANTS[edges - 1],
            ),
        };
        let size = UVec3::new(rng.u32(1..200), rng.u32(1..70), depth);
        let margin =
            if edges == Edges::Open { UVec3::new(rng.u32(..9), 2, 0) } else { UVec3::ZERO };
        let file = PatternFile {
            pattern: Reference::random(rule, size + margin, edges, &mut rng).pattern(),
            rule: Some(rule),
            world: (edges != Edges::Grow).then_some((size, edges)),
            generation: rng.u64(..),
            comments: vec!["#N Näme".into(), "#C x = 3".into()],
            notices: Vec::new(),
        };
        let (bytes, warning) = written(["a.rle", "a.RLE.gz", "a"][case % 3], &file);
        assert!(read(&bytes).unwrap() == file && warning.is_none(), "{}", String::from(file));
        assert_eq!(bytes.starts_with(b"\x1f\x8b"), case % 3 == 1);
    }
}

#[test]
fn a_file_with_no_rule_keeps_its_states_when_it_is_written() {
    let text = String::from(read(b".A$2.B$3C!").unwrap());
    assert!(text.ends_with("\n.A$2.B$3C!\n"), "{text}");
}

#[test]
fn plaintext_reads_back_and_warns_of_what_it_loses() {
    let mut rng = Rng::with_seed(3);
    for case in 0..200 {
        let bounds = Region::centred(flat(rng.u32(1..90), rng.u32(1..12)));
        let sparseness = rng.u32(1..99);
        let cells =
            bounds.pieces(UVec3::ONE).map(|cell| cell.min).filter(|_| rng.u32(..sparseness) == 0);
        let comments =
            ["#N Näme", "#O Someone", "#C x = 3, y = 3", "#C bo$2bo!"].map(String::from).into();
        let file = PatternFile {
            pattern: Pattern::from_iter(cells).centred(),
            comments,
            ..PatternFile::default()
        };
        let (bytes, warning) = written(["a.cells", "a.cells.gz"][case % 2], &file);
        assert_eq!((read(&bytes).unwrap(), warning), (file, None));
    }
    let file = read(b"#CXRLE Pos=9,9 Gen=4\nx = 2, y = 1, rule = /2/3:T50,50\nAB!").unwrap();
    let lost = "the rule /2/3, decaying cells, the world (50\u{d7}50, torus), the position, the generation";
    assert!(written("a.cells", &file).1.unwrap().contains(lost));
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
                    file.rule.is_none_or(|it| u16::from(file.pattern.top_state()) < it.states)
                ),
                Err(_) => refused += 1,
            }
        }
        assert!((1..3000).contains(&refused));
    }
}

#[test]
fn a_directive_after_the_cells_stays_a_comment_when_it_is_saved() {
    for late in
        ["#R nonsense", "#r B2/S", "#CXRLE Gen=9", "#VIDA version=7", "#Life 1.06", "#C plain"]
    {
        let file = read(format!("x = 3, y = 1, rule = B3/S23\n3o!\n{late}\n").as_bytes()).unwrap();
        let again = read(String::from(file.clone()).as_bytes()).unwrap();
        assert_eq!((again.rule, again.generation), (file.rule, 0), "{late}");
        assert!(again.pattern == file.pattern && again.comments[0].ends_with(late), "{late}");
    }
}
