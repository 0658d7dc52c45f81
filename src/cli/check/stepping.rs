//! Soups with known results, for every rule family, kind of edge and kernel configuration.

use std::sync::Arc;

use glam::{IVec3, UVec3};

use pollster::FutureExt;

use super::Test;
use crate::gpu::{Gpu, KernelConfig};
use crate::pattern::{Edges, PatternFile, Region, library};
use crate::rule::Rule;
use crate::scene::{Setup, Start};
pub use crate::world::known::KnownSoup;
use crate::world::known::{LIFE, compare, fingerprint, test_config};
use crate::world::{World, WorldError};

const SMALL: KnownSoup = KnownSoup { size: [200, 70, 1], ..LIFE };
const SOLID: KnownSoup = KnownSoup { size: [140, 13, 11], generations: 3, ..LIFE };

#[rustfmt::skip]
pub const SOUPS: [KnownSoup; 17] = [
    KnownSoup { name: "Life, in passes of every depth", generations: 104, cells: (7708, 0x9378a4534eee8c64), ..LIFE },
    KnownSoup { name: "another B/S rule", rule: "B3678/S34678", cells: (1016, 0x706cd9c40e7f2cbf), ..SMALL },
    KnownSoup { name: "a B0 rule", rule: "B017/S1", cells: (8608, 0xacd09a30e1be69b8), ..SMALL },
    KnownSoup { name: "a Generations rule", rule: "345/2/4", cells: (907, 0x4cc03611019b509b), ..SMALL },
    KnownSoup { name: "a Hensel rule", rule: "B2-a/S12", cells: (568, 0x4e9cb4152c4d9fd8), ..SMALL },
    KnownSoup { name: "a hexagonal rule", rule: "B2/S34H", cells: (369, 0xded43ffe9ae89429), ..SMALL },
    KnownSoup { name: "a von Neumann rule", rule: "B2/S013V", cells: (4238, 0xf2d1c87e549cf836), ..SMALL },
    KnownSoup { name: "3D Life", rule: "3D4..9/6..8", cells: (1782, 0x4361f72bc191c2f5), ..SOLID },
    KnownSoup { name: "a 3D rule with decay", rule: "4-7/6-8/10/M", cells: (14177, 0x768021e370690973), ..SOLID },
    KnownSoup { name: "a 3D rule with six neighbours", rule: "1,2/1,3/5/N", cells: (17544, 0x5563445a2e494293), ..SOLID },
    KnownSoup { name: "a torus of whole texels", size: [256, 64, 1], cells: (1687, 0x5c0c9a14b45201f4), ..LIFE },
    KnownSoup { name: "a torus that just overhangs a texel", size: [131, 64, 1], cells: (815, 0xf8446bc25b5789a0), ..LIFE },
    KnownSoup { name: "walls", edges: Edges::Wall, cells: (1163, 0x41f1edc9770c36b8), ..SMALL },
    KnownSoup { name: "walls in 3D", rule: "3D4..9/6..8", edges: Edges::Wall, cells: (5046, 0xd31bf2570115d217), ..SOLID },
    KnownSoup { name: "a MAP rule", rule: "MAPRRYXfhZofugWaH7oaIDogA/2", cells: (4890, 0xa38b82763704bb0b), ..SMALL },
    KnownSoup { name: "a Klein bottle", edges: Edges::KLEIN, generations: 104, cells: (1286, 0xe44b3d51056a1298), ..SMALL },
    KnownSoup { name: "a sphere", edges: Edges::Sphere, size: [70, 70, 1], cells: (558, 0x7c3b5fd4e0ac629b), ..LIFE },
];

pub fn tests(gpu: &Gpu) -> Vec<(String, Test)> {
    let mut tests: Vec<(String, Test)> = Vec::new();
    for known in SOUPS {
        tests.push((
            known.name.into(),
            Box::new(move |gpu| known.test(gpu, gpu.kernel_config()).block_on()),
        ));
    }
    let banded = |gpu: &Gpu| {
        let mut gpu = gpu.clone();
        gpu.capacity.texture_side = 128;
        LIFE.test(&gpu, gpu.kernel_config()).block_on()
    };
    tests.push(("a world in several textures".into(), Box::new(banded)));
    tests.push(("open edges".into(), Box::new(|gpu| fly_glider(gpu, 40, Edges::Open))));
    tests.push(("a world that grows".into(), Box::new(|gpu| fly_glider(gpu, 40, Edges::Grow))));
    tests.push(("two patterns far apart".into(), Box::new(run_far_apart)));
    tests.push(("sleeping tiles".into(), Box::new(|gpu| fly_glider(gpu, 8192, Edges::Torus))));
    for kernel_config in KernelConfig::candidates(&gpu.capacity) {
        tests.push((
            format!("the kernel {kernel_config}"),
            Box::new(move |gpu| test_config(gpu, kernel_config).block_on()),
        ));
    }
    tests
}

/// Checks that a block stays put while a glider moves one diagonal cell per four generations, or leaves an open board.
fn fly_glider(gpu: &Gpu, side: u32, edges: Edges) -> Result<Option<String>, WorldError> {
    const CELLS: i32 = 720;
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
    compare(&world, (arrived.population(), fingerprint(&arrived))).block_on()
}

/// Checks that two R-pentominoes 10⁸ cells apart end alike, each with its known 116 cells in generation 1,103.
fn run_far_apart(gpu: &Gpu) -> Result<Option<String>, WorldError> {
    const APART: IVec3 = IVec3::new(100_000_001, -77_777_777, 0);
    let mut pattern = library::find("r-pentomino").expect("built in").file().pattern;
    pattern.add(&pattern.moved(APART));
    let start = Start::Cells(Arc::new(PatternFile { pattern, ..PatternFile::default() }));
    let setup = Setup { rule: Rule::LIFE, size: UVec3::ONE, edges: Edges::Grow, start };
    let mut world = World::create(gpu, &setup).block_on()?;
    world.step(1103).block_on()?;
    let near = Region::centred(UVec3::new(2000, 2000, 1));
    let mut both = world.cells().read_region(gpu, near).block_on()?;
    both.add(&both.moved(APART));
    compare(&world, (2 * 116, fingerprint(&both))).block_on()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Reference;
    use crate::world::known::WIDE_LIFE;

    #[test]
    fn what_is_known_is_what_the_reference_gives() {
        let cells = |known: &KnownSoup| {
            let mut reference = Reference::seeded_as(&known.setup());
            reference.step(known.generations);
            let end = reference.pattern();
            assert!(end.population() > 50, "{} dies out", known.name);
            (known.name, (end.population(), fingerprint(&end)))
        };
        let all = [&[LIFE, WIDE_LIFE][..], &SOUPS].concat();
        let stated = all.iter().map(|known| (known.name, known.cells));
        assert_eq!(Vec::from_iter(all.iter().map(cells)), Vec::from_iter(stated));
    }
}
