//! Checks of batches of worlds: a sweep with a different rule in each world, and a hunt.

use pollster::FutureExt;

use super::Test;
use super::stepping::SOUPS;
use crate::analysis::hunt::{Findings, Hunt, SoupParams};
use crate::analysis::sweep;
use crate::gpu::Gpu;
use crate::world::WorldError;

/// The total objects and the longest life that `vida run --until settled --census` gives for seeds 1 to 8 at 50%.
const EXPECTED_HUNT: (u64, u64) = (283, 1800);

pub fn tests() -> Vec<(String, Test)> {
    vec![
        ("many worlds with a rule each".into(), Box::new(rule_each)),
        ("a hunt".into(), Box::new(hunt)),
    ]
}

/// Sweeps two plain 2D rules together with a Generations rule, and then a 3D rule.
fn rule_each(gpu: &Gpu) -> Result<Option<String>, WorldError> {
    for known in [&SOUPS[1..4], &SOUPS[7..8]] {
        let setups = Vec::from_iter(known.iter().map(|it| it.setup()));
        let outcomes = sweep::run(gpu, &setups, known[0].generations, false, &Default::default())
            .block_on()?;
        if let Some((wrong, _)) =
            known.iter().zip(outcomes).find(|(known, it)| it.population != known.cells.0)
        {
            return Ok(Some(format!("the population is wrong under {}", wrong.name)));
        }
    }
    Ok(None)
}

fn hunt(gpu: &Gpu) -> Result<Option<String>, WorldError> {
    let mut hunt = Hunt::new(gpu, Findings::none(SoupParams::USUAL), 1..=8, false)?;
    while hunt.advance().block_on()? {}
    let findings = hunt.findings().block_on()?;
    let found = (findings.objects(), findings.longest.first().map_or(0, |it| it.generation));
    Ok((found != EXPECTED_HUNT)
        .then(|| format!("it found {} objects, and a life of {} generations", found.0, found.1)))
}
