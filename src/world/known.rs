//! Tests an adapter on a soup whose cells are known.

use glam::IVec3;

use super::{Kernel, World, WorldError};
use crate::gpu::{Gpu, KernelConfig};
use crate::pattern::{Edges, Pattern};
use crate::rule::{Dimensions, Rule};
use crate::scene::{Setup, Soup, Start};

/// A soup, and the population and fingerprint that the CPU reference gives it after `generations`.
#[derive(Clone, Copy)]
pub struct KnownSoup {
    pub name: &'static str,
    pub rule: &'static str,
    pub size: [u32; 3],
    pub edges: Edges,
    pub generations: u64,
    pub cells: (u64, u64),
}

/// A Life soup whose rows end in the middle of a texel, and which takes only passes of full depth.
pub const LIFE: KnownSoup = KnownSoup {
    name: "Life",
    rule: "B3/S23",
    size: [300, 270, 1],
    edges: Edges::Torus,
    generations: 96,
    cells: (7825, 0xa7335867f78b9c93),
};

/// A Life soup that is wide enough for a shuffled pass.
pub const WIDE_LIFE: KnownSoup =
    KnownSoup { size: [2048, 43, 1], cells: (8434, 0x21afade367fe538b), ..LIFE };

/// Runs the soups that every configuration must get right, and describes any wrong result.
pub async fn test_config(gpu: &Gpu, config: KernelConfig) -> Result<Option<String>, WorldError> {
    let shuffled =
        if config.subgroup.is_some() { WIDE_LIFE.test(gpu, config).await? } else { None };
    Ok(LIFE.test(gpu, config).await?.or(shuffled))
}

/// Hashes a pattern on the CPU, independently of the order of its cells and of the GPU's own fingerprint.
pub fn fingerprint(pattern: &Pattern) -> u64 {
    let hash = |(cell, state): (IVec3, u8)| {
        let mix = |hash: u64, part: i32| {
            (hash ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        [cell.x, cell.y, cell.z, state.into()].into_iter().fold(1, mix)
    };
    pattern.cells().map(hash).fold(0, u64::wrapping_add)
}

/// Compares a world with the expected population and fingerprint, and describes any difference.
pub async fn compare(
    world: &World,
    (population, known): (u64, u64),
) -> Result<Option<String>, WorldError> {
    let counted = world.cells().measure(&world.gpu).await?.population;
    let cells = world.cells().read(&world.gpu).await?;
    Ok(if counted != population {
        Some(format!("the population is {counted}, and should be {population}"))
    } else {
        (fingerprint(&cells) != known).then(|| "the cells are wrong".into())
    })
}

impl KnownSoup {
    pub fn setup(self) -> Setup {
        let dimensions = if self.size[2] > 1 { Dimensions::Three } else { Dimensions::Two };
        let rule = Rule::parse(self.rule, dimensions).expect("a valid spelling");
        let start = Start::Soup(Soup::even(0.3, 1));
        Setup { rule, size: self.size.into(), edges: self.edges, start }
    }

    /// Runs the soup and describes any wrong result. The first half uses long passes, if `config` has them.
    pub async fn test(self, gpu: &Gpu, config: KernelConfig) -> Result<Option<String>, WorldError> {
        let setup = self.setup();
        let kernel = Kernel::new(setup.rule, setup.edges, setup.size.x, config);
        let mut world = World::start(gpu, &setup, kernel.into(), &Default::default()).await?;
        world.stay_awake();
        world.step(self.generations / 2).await?;
        world.disable_long_passes();
        world.step(self.generations.div_ceil(2)).await?;
        compare(&world, self.cells).await
    }
}
