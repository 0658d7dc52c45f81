//! The worlds of one page of the atlas, running.

use web_time::Instant;

use crate::analysis::atlas::{Group, Page, SmallWorlds};
use crate::gpu::{Gpu, Work};
use crate::rule::Rule;
use crate::scene::Soup;
use crate::view::{Palette, Tiles, Tiling};
use crate::world::WorldError;

/// How the worlds of a group run.
struct Pace {
    generations_a_second: f64,
    /// The age, in generations, at which the worlds are reseeded.
    lifetime: u64,
    /// The age at which the worlds are shown, frozen, when motion is reduced.
    still: u64,
}

const FLAT: Pace = Pace { generations_a_second: 15.0, lifetime: 450, still: 100 };
const SOLID: Pace = Pace { generations_a_second: 2.5, lifetime: 20, still: 16 };
/// The rotation speed of the 3D worlds, in radians per second.
const TURN_RATE: f64 = 0.35;
/// The most seconds that one frame advances the worlds by.
const LONGEST_FRAME: f64 = 0.3;

pub struct AtlasWall {
    pub rules: Vec<Rule>,
    pub has_more: bool,
    groups: Vec<Group>,
    /// The tiles of each group.
    tiles: Vec<Tiles>,
    /// How long the worlds have run. `noted` is when that was last updated.
    seconds: f64,
    noted: Option<Instant>,
}

fn pace_of(group: &Group) -> Pace {
    if group.is_3d() { SOLID } else { FLAT }
}

impl AtlasWall {
    pub async fn of(
        gpu: &Gpu,
        page: &Page,
        format: wgpu::TextureFormat,
        is_still: bool,
    ) -> Result<Self, WorldError> {
        let began = Instant::now();
        let (rules, has_more) = page.rules(gpu).await?;
        let (mut groups, mut tiles, mut work) =
            (SmallWorlds::new(gpu, &rules, 0).await?.groups, Vec::new(), gpu.one_off_work());
        for group in &mut groups {
            let age = if is_still { pace_of(group).still } else { 1 };
            group.batch.step(&mut work, age - 1);
            let added = tiles.push_mut(Tiles::new(gpu, format, &group.batch, &group.rules));
            added.refresh(&mut work, &group.batch, age);
        }
        work.submit().wait().await?;
        log::info!("a page of the atlas took {:?}", began.elapsed());
        Ok(Self { rules, has_more, groups, tiles, seconds: 0.0, noted: None })
    }

    /// The soup that a rule's tile starts from.
    pub fn start_of(&self, rule: Rule) -> Option<Soup> {
        let mut all = self.groups.iter().flat_map(|it| it.rules.iter().zip(&it.starts));
        all.find(|it| it.0.0 == rule).map(|it| it.1.soup)
    }

    pub fn note_time(&mut self, now: Instant, is_still: bool) {
        let passed =
            self.noted.replace(now).filter(|_| !is_still).map(|then| (now - then).as_secs_f64());
        self.seconds += passed.unwrap_or(0.0).min(LONGEST_FRAME);
    }

    /// Steps as far as is due, and draws.
    pub fn draw(
        &mut self,
        work: &mut Work,
        target: &wgpu::TextureView,
        tiling: &Tiling,
        palette: &Palette,
    ) {
        for (group, tiles) in self.groups.iter_mut().zip(&mut self.tiles) {
            let Pace { generations_a_second, lifetime, .. } = pace_of(group);
            let due = group.age()..(self.seconds * generations_a_second) as u64;
            for generation in due.clone() {
                if generation.is_multiple_of(lifetime) {
                    group.seed(work, generation);
                }
                group.batch.step(work, 1);
            }
            if !due.is_empty() {
                tiles.refresh(work, &group.batch, (due.end - 1) % lifetime + 1);
            }
        }
        tiling.draw(work, target, palette, &self.tiles, (0.6 + self.seconds * TURN_RATE) as f32);
    }
}
