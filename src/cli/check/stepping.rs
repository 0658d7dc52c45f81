//! Soups whose cells are known, under every family of rule, kind of edge and shape of kernel.

use std::sync::Arc;

use glam::{IVec3, UVec3};

use pollster::FutureExt;

use super::Test;
use crate::gpu::{Gpu, Shape};
use crate::pattern::{Edges, Pattern, PatternFile, library};
use crate::rule::{Dimensions, Rule};
use crate::scene::{Setup, Soup, Start};
use crate::world::{Kernel, World, WorldError};

/// A soup, and the population and fingerprint that the plain reference gives it.
#[derive(Clone, Copy)]
pub struct Known {
    pub name: &'static str,
    rule: &'static str,
    size: [u32; 3],
    edges: Edges,
    pub generations: u64,
    pub cells: (u64, u64),
}

/// Its sides end in the middle of a texel, and its passes are all of the deepest kind.
const LIFE: Known = Known {
    name: "Life",
    rule: "B3/S23",
    size: [300, 270, 1],
    edges: Edges::Torus,
    generations: 96,
    cells: (7825, 0xa7335867f78b9c93),
};
const SMALL: Known = Known { size: [200, 70, 1], ..LIFE };
const SOLID: Known = Known { size: [140, 13, 11], generations: 3, ..LIFE };

#[rustfmt::skip]
pub const SOUPS: [Known; 14] = [
    Known { name: "Life, in passes of every depth", generations: 104, cells: (7708, 0x9378a4534eee8c64), ..LIFE },
    Known { name: "another B/S rule", rule: "B3678/S34678", cells: (1016, 0x706cd9c40e7f2cbf), ..SMALL },
    Known { name: "a B0 rule", rule: "B017/S1", cells: (8608, 0xacd09a30e1be69b8), ..SMALL },
    Known { name: "a Generations rule", rule: "345/2/4", cells: (907, 0x4cc03611019b509b), ..SMALL },
    Known { name: "a Hensel rule", rule: "B2-a/S12", cells: (568, 0x4e9cb4152c4d9fd8), ..SMALL },
    Known { name: "a hexagonal rule", rule: "B2/S34H", cells: (369, 0xded43ffe9ae89429), ..SMALL },
    Known { name: "a von Neumann rule", rule: "B2/S013V", cells: (4238, 0xf2d1c87e549cf836), ..SMALL },
    Known { name: "3D Life", rule: "3D4..9/6..8", cells: (1782, 0x4361f72bc191c2f5), ..SOLID },
    Known { name: "a 3D rule with decay", rule: "4-7/6-8/10/M", cells: (14177, 0x768021e370690973), ..SOLID },
    Known { name: "a 3D rule with six neighbours", rule: "1,2/1,3/5/N", cells: (17544, 0x5563445a2e494293), ..SOLID },
    Known { name: "a torus of whole texels", size: [256, 64, 1], cells: (1687, 0x5c0c9a14b45201f4), ..LIFE },
    Known { name: "a torus that just overhangs a texel", size: [131, 64, 1], cells: (815, 0xf8446bc25b5789a0), ..LIFE },
    Known { name: "walls", edges: Edges::Wall, cells: (1163, 0x41f1edc9770c36b8), ..SMALL },
    Known { name: "walls in 3D", rule: "3D4..9/6..8", edges: Edges::Wall, cells: (5046, 0xd31bf2570115d217), ..SOLID },
];

pub fn tests(gpu: &Gpu) -> Vec<(String, Test)> {
    let mut tests: Vec<(String, Test)> = Vec::new();
    for known in SOUPS {
        tests.push((known.name.into(), Box::new(move |gpu| known.test(gpu, gpu.shape()))));
    }
    let banded = |gpu: &Gpu| {
        let mut gpu = gpu.clone();
        gpu.capacity.texture_side = 128;
        LIFE.test(&gpu, gpu.shape())
    };
    tests.push(("a world in several textures".into(), Box::new(banded)));
    tests.push(("open edges".into(), Box::new(|gpu| fly(gpu, 40, Edges::Open))));
    tests.push(("a world that grows".into(), Box::new(|gpu| fly(gpu, 40, Edges::Grow))));
    tests.push(("sleeping tiles".into(), Box::new(|gpu| fly(gpu, 8192, Edges::Torus))));
    for shape in Shape::candidates(gpu.capacity.class) {
        tests.push((format!("the kernel {shape}"), Box::new(move |gpu| LIFE.test(gpu, shape))));
    }
    tests
}

/// It does not depend on the order of the cells, nor on anything that the GPU computes.
fn fingerprint(pattern: &Pattern) -> u64 {
    let hash = |(cell, state): (IVec3, u8)| {
        let mix = |hash: u64, part: i32| {
            (hash ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        [cell.x, cell.y, cell.z, state.into()].into_iter().fold(1, mix)
    };
    pattern.cells().map(hash).fold(0, u64::wrapping_add)
}

fn compare(world: &World, (population, known): (u64, u64)) -> Result<Option<String>, WorldError> {
    let counted = world.cells().measure(&world.gpu).block_on()?.population;
    let cells = world.cells().read(&world.gpu).block_on()?;
    Ok(if counted != population {
        Some(format!("the population is {counted}, and should be {population}"))
    } else {
        (fingerprint(&cells) != known).then(|| "the cells are wrong".into())
    })
}

impl Known {
    pub fn setup(self) -> Setup {
        let dimensions = if self.size[2] > 1 { Dimensions::Three } else { Dimensions::Two };
        let rule = Rule::parse(self.rule, dimensions).expect("a valid spelling");
        let start = Start::Soup(Soup::even(0.3, 1));
        Setup { rule, size: self.size.into(), edges: self.edges, start }
    }

    /// The first half is in long passes, if the shape has them.
    fn test(self, gpu: &Gpu, shape: Shape) -> Result<Option<String>, WorldError> {
        let setup = self.setup();
        let kernel = Kernel::new(setup.rule, setup.edges, setup.size.x, shape);
        let mut world = World::start(gpu, &setup, kernel.into(), &Default::default()).block_on()?;
        world.stay_awake();
        world.step(self.generations / 2).block_on()?;
        world.keep_to_strips();
        world.step(self.generations.div_ceil(2)).block_on()?;
        compare(&world, self.cells)
    }
}

/// A glider goes a cell down and to the right in every four generations, or off an open board. A block
/// stays where it is.
fn fly(gpu: &Gpu, side: u32, edges: Edges) -> Result<Option<String>, WorldError> {
    const CELLS: i32 = 480;
    let [glider, block] =
        ["glider", "block"].map(|name| library::find(name).expect("built in").file().pattern);
    let [mut pattern, mut arrived] = [(); 2].map(|()| block.moved(IVec3::new(-9, -9, 0)));
    pattern.add(&glider);
    if edges != Edges::Open {
        arrived.add(&glider.moved(IVec3::new(CELLS, CELLS, 0)));
    }
    let start = Start::Cells(Arc::new(PatternFile { pattern, ..PatternFile::default() }));
    let size = UVec3::new(side, side, 1);
    let mut world =
        World::create(gpu, &Setup { rule: Rule::LIFE, size, edges, start }).block_on()?;
    world.step(4 * CELLS as u64).block_on()?;
    compare(&world, (arrived.population(), fingerprint(&arrived)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Reference;

    #[test]
    fn what_is_known_is_what_the_reference_gives() {
        let cells = |known: &Known| {
            let mut reference = Reference::seeded_as(&known.setup());
            reference.step(known.generations);
            let end = reference.pattern();
            assert!(end.population() > 50, "{} dies out", known.name);
            (known.name, (end.population(), fingerprint(&end)))
        };
        let all = [&[LIFE][..], &SOUPS].concat();
        let stated = all.iter().map(|known| (known.name, known.cells));
        assert_eq!(Vec::from_iter(all.iter().map(cells)), Vec::from_iter(stated));
    }
}
