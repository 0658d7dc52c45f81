//! Every file that Vida saves can be opened again.

use std::path::Path;

use super::*;
use crate::gpu::{AdapterClass, Bytes, Capacity};
use crate::scene::{Request, Setup, Start};
use crate::world::World;

/// Comments that could be mistaken for cells or directives.
const COMMENTS: [&str; 12] = [
    "#N Näme",
    "#O Someone",
    "#C x = 3, y = 3, rule = B2/S",
    "#C bo$2bo!",
    "#C Rule: B36/S23",
    "#C rule:nonsense",
    "#C Name: not one",
    "#C #R B2/S",
    "#C version = 1",
    "#R 3 4",
    "#P 5 5",
    "#C",
];

pub fn written(name: &str, file: &PatternFile) -> (Vec<u8>, Option<String>) {
    let writer = Writer::for_path(Path::new(name), &file.rule.unwrap_or(Rule::LIFE)).unwrap();
    let mut bytes = Vec::new();
    writer.write(file, &mut bytes).unwrap();
    (bytes, writer.warning(file).map(|it| it.to_string()))
}

fn capacity(bytes: u64) -> Capacity {
    Capacity {
        class: AdapterClass::Discrete,
        memory: Bytes(bytes),
        texture_side: 8192,
        texture_bytes: 256 << 20,
        subgroup: None,
    }
}

fn random_file(rng: &mut Rng) -> PatternFile {
    let (rule, size) = match rng.u32(..5) {
        0 => (
            testing::random_3d_rule(rng),
            UVec3::new(rng.u32(1..90), rng.u32(1..40), rng.u32(1..20)),
        ),
        1 => (Rule::LIFE, flat(rng.u32(1..700), rng.u32(1..700))),
        _ => (testing::random_rule_of_any_family(rng), flat(rng.u32(1..400), rng.u32(1..300))),
    };
    let edges = Edges::NAMED
        .into_iter()
        .chain(testing::TWISTED)
        .filter(|edges| edges.need_unmet_by(&rule).is_none());
    let edges = rng.choice(Vec::from_iter(edges)).unwrap();
    let size = testing::fitted(size + UVec3::new(5, 5, 0), edges);
    let stored = match edges {
        Edges::Open => Region::centred(size).grown(UVec3::new(rng.u32(..5), 1, 0)),
        Edges::Grow => {
            Region::centred(size).moved(IVec3::new(rng.i32(-999..999), rng.i32(-999..999), 0))
        }
        _ => Region::centred(size),
    };
    let density = rng.choice([0.0, 0.0005, 0.02, 0.5, 1.0]).unwrap();
    let mut pattern = Pattern::default();
    for cell in stored.pieces(UVec3::ONE) {
        let state = if rng.bool() { 1 } else { rng.u16(1..rule.states()) as u8 };
        pattern.add_cells(cell.min, u64::from(rng.f64() < density), state);
    }
    let comments = (0..rng.u32(..4)).map(|_| format!("{}\n", rng.choice(COMMENTS).unwrap()));
    PatternFile {
        pattern,
        rule: Some(rule),
        world: (edges != Edges::Grow).then_some((size, edges)),
        comments: String::from_iter(comments).into(),
        generation: rng.u64(..u64::MAX),
        notices: Vec::new(),
    }
}

/// The least budget in which a file's world could have run.
fn least_budget(file: &PatternFile) -> u64 {
    let (size, edges) = file.world.unwrap_or((UVec3::ONE, Edges::Grow));
    let setup =
        Setup { rule: file.rule.unwrap(), size, edges, start: Start::Cells(file.clone().into()) };
    // A pool needs only the tiles that have cells, though it takes more where it can.
    let mut budgets = (1..).map(|columns| columns << 16);
    match edges.is_sparse() {
        true => budgets.find(|&it| World::check_fits(&capacity(it), &setup).is_ok()).unwrap(),
        false => 2 * World::first_bytes(&capacity(u64::MAX), &setup).unwrap(),
    }
}

#[test]
fn a_macrocell_file_holds_any_2d_world() {
    let mut rng = Rng::with_seed(2);
    let far = cells([[-(1 << 29), -(1 << 29), 0], [(1 << 29) - 1, (1 << 29) - 1, 0]]);
    let far = PatternFile { pattern: far, rule: Some(Rule::LIFE), ..PatternFile::default() };
    let files = (0..30)
        .map(|_| PatternFile { comments: "#N Näme\n#C Two\n".into(), ..random_file(&mut rng) });
    for file in files.chain([far]).filter(|it| !it.rule.unwrap().is_3d() && !it.pattern.is_empty())
    {
        for name in ["a.mc", "a.rle"] {
            let again = Reader::within(&|| 1 << 30).read(&written(name, &file).0[..]).unwrap();
            assert!(again == file, "{name}: {again:?}, and not {file:?}");
        }
    }
}

#[test]
fn any_world_opens_again_in_any_format_within_the_budget_that_it_ran_in() {
    let mut rng = Rng::with_seed(1);
    for case in 0..160 {
        let file = random_file(&mut rng);
        let is_plaintext =
            !file.rule.unwrap().is_3d() && file.rule.unwrap().states() == 2 && rng.bool();
        let name = [["a.rle", "a.RLE.gz", "a"], ["a.cells", "a.cells.gz", "a.CELLS"]]
            [usize::from(is_plaintext)][case % 3];
        let budget = least_budget(&file) * rng.choice([1, 1, 50]).unwrap();
        let (bytes, warning) = written(name, &file);
        assert_eq!(bytes.starts_with(b"\x1f\x8b"), case % 3 == 1);
        let again = limits::cramped(&|| budget).read(&bytes[..]);
        let mut again = again.unwrap_or_else(|error| panic!("case {case}, {name}: {error}"));
        if is_plaintext {
            // An empty board gets a notice in plaintext, and the rule is omitted if it is Life.
            again.notices.retain(|it| {
                !(file.board_and_margin().0.is_empty() && it.to_string().contains("no live cells"))
            });
            again.rule.get_or_insert(Rule::LIFE);
        }
        assert!(again == file && warning.is_none(), "case {case}, {name}: {again:?}");
        let (setup, _) = Request { file: Some(again), ..Request::default() }.resolve().unwrap();
        let fits = World::check_fits(&capacity(budget), &setup);
        assert!(fits.is_ok(), "case {case}, {name}: {fits:?}");
    }
}

#[test]
fn a_file_with_no_rule_keeps_its_states_when_it_is_written() {
    let text = parsed(".A$2.B$3C!").to_rle();
    assert!(text.ends_with("\n.A$2.B$3C!\n"), "{text}");
}

#[test]
fn a_name_that_promises_what_the_file_lacks_gets_a_warning() {
    let file = parsed("#CXRLE Pos=9,9 Gen=4\nx = 2, y = 1, rule = /2/3:T50,50\nAB!");
    assert!(Writer::for_path(Path::new("a.cells"), &file.rule.unwrap()).is_err());
    let wide =
        PatternFile { pattern: cells([[0, 0, 0], [50_000, 50_000, 0]]), ..PatternFile::default() };
    let solid = parsed("x = 1, y = 1, z = 1\no!");
    for (name, file, warning) in [
        ("a.stl", &file, "the format is RLE, though the name ends in .stl"),
        ("a.txt.gz", &solid, "the format is RLE3, though the name ends in .txt"),
        ("a.cells", &wide, "the format is RLE, as the pattern is too wide"),
    ] {
        assert!(written(name, file).1.unwrap().contains(warning), "{name}");
    }
    assert!(read(&written("a.cells", &wide).0).unwrap().pattern == wide.pattern);
    assert_eq!(written("a.cells", &parsed("bo$2bo$3o!")).1, None);
}

#[test]
fn a_directive_after_the_cells_stays_a_comment_when_it_is_saved() {
    for late in
        ["#R nonsense", "#r B2/S", "#CXRLE Gen=9", "#VIDA version=7", "#Life 1.06", "#C plain"]
    {
        let file = parsed(format!("x = 3, y = 1, rule = B3/S23\n3o!\n{late}\n"));
        let again = parsed(file.to_rle());
        assert_eq!((again.rule, again.generation), (file.rule, 0), "{late}");
        assert!(
            again.pattern == file.pattern && again.comments.trim_end().ends_with(late),
            "{late}"
        );
    }
}
