//! Catagolue's soups, whose cells are the 256 bits of the SHA-256 of a seed. `docs/formats.md` gives the layouts.

use glam::{IVec2, IVec3};
use sha2::{Digest, Sha256};

use crate::pattern::{Pattern, PatternFile};
use crate::rule::Rule;
use crate::words::{Message, excerpt, message};

const LONGEST_SEED: usize = 200;
/// Comes before the symmetry in a soup's comments.
const COMMENT: &str = "#C Catagolue's soup, with symmetry ";

/// What is added to the square of bits.
#[derive(Clone, Copy, PartialEq)]
enum Copies {
    None,
    /// Its mirror image above it.
    Above,
    HalfTurn,
    /// Its mirror images along both axes, and its half turn.
    Mirrors,
    /// The same, but the two mirror images are of the transposed square.
    Transposed,
}

/// A symmetry: its name, its copies, whether the square is first made symmetric about its diagonal, and the gaps in x and y
/// before the copies. With no gap, two copies share a row or a column.
type Layout = (&'static str, Copies, bool, [i32; 2]);

const LAYOUTS: [Layout; 20] = [
    ("C1", Copies::None, false, [0, 0]),
    ("C2_1", Copies::HalfTurn, false, [0, 0]),
    ("C2_2", Copies::HalfTurn, false, [1, 0]),
    ("C2_4", Copies::HalfTurn, false, [1, 1]),
    ("C4_1", Copies::Transposed, false, [0, 0]),
    ("C4_4", Copies::Transposed, false, [1, 1]),
    ("D2_+1", Copies::Above, false, [0, 0]),
    ("D2_+2", Copies::Above, false, [0, 1]),
    ("D2_x", Copies::None, true, [0, 0]),
    ("D4_+1", Copies::Mirrors, false, [0, 0]),
    ("D4_+2", Copies::Mirrors, false, [1, 0]),
    ("D4_+4", Copies::Mirrors, false, [1, 1]),
    ("D4_x1", Copies::Transposed, true, [0, 0]),
    ("D4_x4", Copies::Transposed, true, [1, 1]),
    ("D8_1", Copies::Mirrors, true, [0, 0]),
    ("D8_4", Copies::Mirrors, true, [1, 1]),
    ("8x32", Copies::None, false, [0, 0]),
    ("4x64", Copies::None, false, [0, 0]),
    ("2x128", Copies::None, false, [0, 0]),
    ("1x256", Copies::None, false, [0, 0]),
];

pub struct CatagolueSoup {
    seed: String,
    layout: Layout,
}

impl CatagolueSoup {
    /// `symmetry` is Catagolue's name for it. The names of its GPU censuses, which have G for C and H for D, do too.
    pub fn new(seed: &str, symmetry: &str) -> Result<Self, Message> {
        if !(1..=LONGEST_SEED).contains(&seed.len())
            || !seed.bytes().all(|it| it.is_ascii_graphic() && it != b'/')
        {
            return Err(message!("catagolue-seed", seed = excerpt(seed), most = LONGEST_SEED));
        }
        let name = symmetry.replace('G', "C").replace('H', "D");
        let layout = LAYOUTS.into_iter().find(|it| it.0 == name);
        let layout =
            layout.ok_or_else(|| message!("catagolue-symmetry", name = excerpt(symmetry)))?;
        Ok(Self { seed: seed.into(), layout })
    }

    /// The name of the symmetry in the comments of a soup's [file](Self::file).
    pub fn symmetry_in(comments: &str) -> Option<&str> {
        comments.split_once(COMMENT)?.1.lines().next()
    }

    /// The live cells, some of which may be listed twice. The square of bits has its corner at the origin.
    pub fn cells(&self) -> Vec<IVec3> {
        let (digest, (name, copies, is_diagonal, gaps)) = (Sha256::digest(&self.seed), self.layout);
        let width = name.split_once('x').and_then(|(_, it)| it.parse().ok()).filter(|&it| it > 16);
        let width: i32 = width.unwrap_or(16);
        let bits = (0..256).filter(|&at| digest[at as usize / 8] << (at % 8) >= 0x80);
        // Seeds from before apgsearch 4 begin otherwise, and Catagolue transposes their soups in this one symmetry.
        let is_transposed = name == "C2_2" && !self.seed.starts_with("l_");
        let mut cells = Vec::new();
        for bit in bits.map(|at| IVec2::new(at % width, at / width)) {
            let both = [bit, IVec2::new(bit.y, bit.x)];
            // Under a diagonal symmetry, each triangle of bits makes a whole square.
            let (square, second): (&[_], &[_]) = match is_diagonal {
                true if bit.x > bit.y => (&both, &[]),
                true if bit.x < bit.y => (&[], &both),
                _ if is_transposed => (&both[1..], &[]),
                _ => (&both[..1], &both[1..]),
            };
            let mirrored = if copies == Copies::Transposed { second } else { square };
            let mut add = |cells_to_copy: &[IVec2], flips: [bool; 2]| {
                let flipped =
                    |cell: IVec2| IVec2::select(flips.into(), -cell - IVec2::from(gaps), cell);
                cells.extend(cells_to_copy.iter().map(|&it| flipped(it).extend(0)));
            };
            add(square, [false, false]);
            if matches!(copies, Copies::Above | Copies::Mirrors | Copies::Transposed) {
                add(mirrored, [false, true]);
            }
            if matches!(copies, Copies::Mirrors | Copies::Transposed) {
                add(mirrored, [true, false]);
            }
            if !matches!(copies, Copies::None | Copies::Above) {
                add(square, [true, true]);
            }
        }
        cells
    }

    pub fn file(&self, rule: Rule) -> Result<PatternFile, Message> {
        if rule.is_3d() {
            return Err(message!("catagolue-flat", rule = rule.title()));
        }
        let mut pattern = Pattern::default();
        self.cells().into_iter().for_each(|cell| pattern.add_cells(cell, 1, 1));
        let comments = format!("#N {}\n{COMMENT}{}\n", self.seed, self.layout.0).into();
        Ok(PatternFile {
            pattern: pattern.centred(),
            rule: Some(rule),
            comments,
            ..PatternFile::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::format::read;

    /// The expected values are of python-lifelib 2.5.6's soups, which are the mirror images: the population, and the sum
    /// of x·y², counted from 1.
    #[test]
    fn every_layout_is_lifelibs() {
        for (seed, symmetry, population, sum) in [
            ("k_Vida1", "C1", 135, 112311),
            ("k_Vida1", "C2_1", 270, 1965344),
            ("k_Vida1", "C2_2", 270, 2039100),
            ("k_Vida1", "C2_4", 270, 2205324),
            ("k_Vida1", "C4_1", 524, 2835904),
            ("k_Vida1", "C4_4", 540, 3215091),
            ("k_Vida1", "D2_+1", 262, 768476),
            ("k_Vida1", "D2_+2", 270, 843589),
            ("k_Vida1", "D2_x", 138, 115751),
            ("k_Vida1", "D4_+1", 512, 2784352),
            ("k_Vida1", "D4_+2", 524, 2936934),
            ("k_Vida1", "D4_+4", 540, 3220107),
            ("k_Vida1", "D4_x1", 524, 2870208),
            ("k_Vida1", "D4_x4", 540, 3254064),
            ("k_Vida1", "D8_1", 520, 2816896),
            ("k_Vida1", "D8_4", 552, 3282246),
            ("k_Vida1", "8x32", 135, 57155),
            ("k_Vida1", "1x256", 135, 17527),
            ("l_Vida1", "C2_2", 276, 2010409),
        ] {
            let cells =
                CatagolueSoup::new(seed, symmetry).unwrap().file(Rule::LIFE).unwrap().pattern;
            let corner = cells.bounds().unwrap().min - 1;
            let weights = cells.cells().map(|(it, _)| it - corner).map(|it| it.x * it.y * it.y);
            assert_eq!((cells.population(), weights.sum()), (population, sum), "{symmetry}");
        }
    }

    #[test]
    fn the_address_of_a_soup_is_its_cells_under_its_rule() {
        let open =
            |path: &str| read(format!("https://catagolue.hatsya.com/hashsoup/{path}").as_bytes());
        let plain = CatagolueSoup::new("k_Vida1", "D2_+1").unwrap().file(Rule::LIFE).unwrap();
        for path in ["D2_+1/k_Vida1/b3s23", "D2_%2B1/k_Vida1/", "H2_+1/k_Vida1/B3S23#top"] {
            assert_eq!(open(path).unwrap(), plain, "{path}");
        }
        assert_eq!(open("C1/k_Vida1/b36s23").unwrap().rule.unwrap().to_string(), "B36/S23");
        for (path, cause) in [("C1", "no seed"), ("C1/a%0Ab/b3s23", "no seed"), ("iC1/k_1", "iC1")]
        {
            assert!(open(path).unwrap_err().to_string().contains(cause), "{path}");
        }
    }
}
