//! One small soup for each rule in a list, with a batch for each rule family.

use glam::UVec3;

use crate::gpu::{Gpu, Work};
use crate::pattern::Edges;
use crate::rule::{Family, Rule};
use crate::scene::{Preset, Soup, SoupArea};
use crate::world::WorldError;
use crate::world::batch::{Batch, Report, Rules};

const SIDE: u32 = 96;
const SOLID_SIDE: u32 = 40;
/// The generation at which a soup is judged. It is earlier in 3D, where a soup soon fills its world.
const JUDGED_AT: u64 = 240;
const SOLID_JUDGED_AT: u64 = 24;
/// Most ash repeats after this many generations.
const ASH_PERIOD: u64 = 12;
/// The fraction of its cells that a lively world changes in a generation.
const LIVELY: std::ops::Range<f64> = 0.003..0.28;
/// A world whose changed cells are fewer than its population divided by this has frozen, but for a few cracks.
const MOSTLY_STILL: u32 = 16;

/// The worlds of one family.
pub struct Group {
    pub batch: Batch,
    /// For each slot of the batch, its rule and that rule's index in the whole list.
    pub rules: Vec<(Rule, usize)>,
}

pub struct SmallWorlds {
    gpu: Gpu,
    pub groups: Vec<Group>,
}

impl Group {
    pub fn is_3d(&self) -> bool {
        self.rules[0].0.is_3d()
    }

    /// Starts every world again from a soup.
    pub fn seed(&self, work: &mut Work, seed: u64) {
        let soup = |rule: &Rule| {
            let soup = Preset::of(rule).soup(seed);
            // The usual ball of a 3D rule would leave it no room to grow.
            let is_usual = soup == Preset::named(None).soup(seed);
            if is_usual { Soup { patch: SoupArea::Ball(SOLID_SIDE / 3), ..soup } } else { soup }
        };
        self.batch.seed(work, (0..).zip(self.rules.iter().map(|(rule, _)| soup(rule))));
    }
}

impl SmallWorlds {
    /// Seeds the worlds and steps them once, so that no shader remains to be compiled.
    pub async fn new(gpu: &Gpu, rules: &[Rule], seed: u64) -> Result<Self, WorldError> {
        let mut families = Vec::<(Family, Vec<_>)>::new();
        for (index, &rule) in rules.iter().enumerate() {
            let own = Family::of(&rule);
            match families
                .iter_mut()
                .find_map(|(family, rules)| Some((family.joined(own)?, family, rules)))
            {
                Some((joined, family, rules)) => {
                    *family = joined;
                    rules.push((rule, index));
                }
                None => families.push((own, vec![(rule, index)])),
            }
        }
        let mut groups = Vec::new();
        for (family, rules) in families {
            let size = if rules[0].0.is_3d() {
                UVec3::splat(SOLID_SIDE)
            } else {
                UVec3::new(SIDE, SIDE, 1)
            };
            let (shape, config) = ((size, Edges::Torus), gpu.kernel_config().shallow());
            let mut batch = Batch::new(gpu, Rules::Any(family), shape, rules.len() as u32, config)?;
            batch.set_rules((0..).zip(rules.iter().map(|it| it.0)));
            let (mut group, mut work) = (Group { batch, rules }, gpu.one_off_work());
            group.seed(&mut work, seed);
            group.batch.step(&mut work, 1);
            work.submit().wait().await?;
            groups.push(group);
        }
        Ok(Self { gpu: gpu.clone(), groups })
    }

    /// Returns, for each rule, whether its soup neither dies, freezes nor boils.
    pub async fn find_lively(mut self) -> Result<Vec<bool>, WorldError> {
        let mut verdicts = vec![false; self.groups.iter().map(|it| it.rules.len()).sum()];
        for group in &mut self.groups {
            let first = if group.is_3d() { SOLID_JUDGED_AT } else { JUDGED_AT };
            let mut reports = Vec::new();
            for goal in [first, first + ASH_PERIOD] {
                self.gpu.run_until_done(|work| group.batch.advance(work, goal)).await?;
                let mut work = self.gpu.one_off_work();
                let sent = group.batch.report_changes(&mut work);
                work.submit();
                reports.push(sent.wait().await?);
            }
            let cells = group.batch.board().volume() as f64;
            let is_lively = |earlier: &Report, now: &Report| {
                earlier.fingerprint != now.fingerprint
                    && now.changed > now.population / MOSTLY_STILL
                    && LIVELY.contains(&(f64::from(now.changed) / cells))
            };
            for (place, &(_, index)) in group.rules.iter().enumerate() {
                verdicts[index] = is_lively(&reports[0][place], &reports[1][place]);
            }
        }
        Ok(verdicts)
    }
}
