//! Many worlds at once: with a rule each, and in a hunt.

use pollster::FutureExt;

use super::Test;
use super::stepping::SOUPS;
use crate::analysis::hunt::{Findings, Hunt, Soups};
use crate::analysis::sweep;
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::scene::{Share, Symmetry};
use crate::world::WorldError;

/// What `vida run --until settled --census` gives for seeds 1 to 8 at 50%: the objects in all, and the longest life.
const HUNTED: (u64, u64) = (283, 1800);

pub fn tests() -> Vec<(String, Test)> {
    vec![
        ("many worlds with a rule each".into(), Box::new(rule_each)),
        ("a hunt".into(), Box::new(hunt)),
    ]
}

/// Two 2D rules together, one with decay, and one in 3D.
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
    let soups = Soups {
        rule: Rule::LIFE,
        density: Share(0.5),
        patch: Soups::USUAL_PATCH,
        symmetry: Symmetry::NONE,
    };
    let mut hunt = Hunt::new(gpu, Findings::none(soups), 1..=8, false);
    while hunt.go_on().block_on()? {}
    let findings = hunt.findings();
    let found = (findings.objects(), findings.longest.first().map_or(0, |it| it.generation));
    Ok((found != HUNTED)
        .then(|| format!("it found {} objects, and a life of {} generations", found.0, found.1)))
}
