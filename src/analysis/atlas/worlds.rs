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
/// The starts that are tried for a 3D rule after its preset's, and the share of its world that a start which blooms
/// has filled after [`BLOOMS_AT`] generations.
const SOLID_STARTS: [(SoupArea, f64); 5] = [
    (SoupArea::Cube(2), 1.0),
    (SoupArea::Cube(3), 1.0),
    (SoupArea::Cube(1), 1.0),
    (SoupArea::Ball(12), 0.35),
    (SoupArea::Ball(30), 0.5),
];
const BLOOM: std::ops::Range<f64> = 0.012..0.3;
const BLOOMS_AT: u64 = 16;
/// Most ash repeats after this many generations.
const ASH_PERIOD: u64 = 12;
/// The fraction of its cells that a lively world changes in a generation.
const LIVELY: std::ops::Range<f64> = 0.003..0.28;
/// A world whose changed cells are fewer than its population divided by this has frozen, but for a few cracks.
const MOSTLY_STILL: u32 = 16;

/// The soup that a world starts from. In 3D, `form` is a hash of what that grows into, and `miss` is 0 if it blooms.
#[derive(Clone, Copy)]
pub struct TileStart {
    pub soup: Soup,
    pub form: u64,
    pub miss: f64,
}

/// The worlds of one family.
pub struct Group {
    pub batch: Batch,
    /// For each slot of the batch, its rule and that rule's index in the whole list.
    pub rules: Vec<(Rule, usize)>,
    pub starts: Vec<TileStart>,
    seeded_at: u64,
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
        self.batch.seed(work, (0..).zip(self.starts.iter().map(|it| Soup { seed, ..it.soup })));
    }

    /// Gives each 3D world the first start in which it blooms, or else the one that comes nearest to that.
    async fn choose_starts(&mut self, gpu: &Gpu) -> Result<(), WorldError> {
        let (own, cells) = (self.starts.clone(), self.batch.board().volume() as f64);
        let mut best = own.clone();
        for start in [None].into_iter().chain(SOLID_STARTS.map(Some)) {
            let other = start.map(|(patch, density)| Soup { patch, ..Soup::even(density, 0) });
            self.starts =
                own.iter().map(|&it| TileStart { soup: other.unwrap_or(it.soup), ..it }).collect();
            let (mut work, goal) = (gpu.one_off_work(), self.batch.generation() + BLOOMS_AT);
            self.seed(&mut work, 0);
            work.submit();
            let reports = self.report_at(gpu, goal).await?;
            for (place, (best, report)) in best.iter_mut().zip(reports).enumerate() {
                let share = f64::from(report.population) / cells;
                let is_usual =
                    other.is_none() && Preset::of(&self.rules[place].0) == Preset::named(None);
                let miss = (share.max(1e-9) / share.clamp(BLOOM.start, BLOOM.end)).ln().abs()
                    + f64::from(is_usual);
                if miss < best.miss {
                    *best = TileStart { form: report.fingerprint, miss, ..self.starts[place] };
                }
            }
        }
        self.starts = best;
        Ok(())
    }

    async fn report_at(&mut self, gpu: &Gpu, generation: u64) -> Result<Vec<Report>, WorldError> {
        gpu.run_until_done(|work| self.batch.advance(work, generation)).await?;
        let mut work = gpu.one_off_work();
        let sent = self.batch.report_changes(&mut work);
        work.submit();
        Ok(sent.wait().await?)
    }

    /// The generations since the worlds were first seeded with their starts.
    pub fn age(&self) -> u64 {
        self.batch.generation() - self.seeded_at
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
            let starts = rules
                .iter()
                .map(|(rule, _)| TileStart {
                    soup: Preset::of(rule).soup(seed),
                    form: 0,
                    miss: f64::INFINITY,
                })
                .collect();
            let mut group = Group { batch, rules, starts, seeded_at: 0 };
            if group.is_3d() {
                group.choose_starts(gpu).await?;
            }
            group.seeded_at = group.batch.generation();
            let mut work = gpu.one_off_work();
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
                reports.push(group.report_at(&self.gpu, group.seeded_at + goal).await?);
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
