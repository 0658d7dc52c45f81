//! A texture that caches part of a 2D world at one level of detail.

use glam::{UVec2, UVec3};
use strum::VariantArray;

use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{self, Binding, Gpu, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::scene::{Colouring, Look, Tracking};
use crate::timeline::{Changes, INTERVAL, Moment, RecentGenerations, Signals, Timeline};
use crate::view::ring::Ring;
use crate::world::{Block, Cells, Density, Grid, SquareWindow};

static CACHE: Shader = Shader::new(
    "cache",
    wgsl!("view/cover", "view/ring", "view/cache"),
    &[Ring::LAYOUT, AgeUniforms::LAYOUT],
);

static HEAT: Shader = Shader::new(
    "heat",
    wgsl!("view/cover", "world/grid", "view/tints", "view/heat"),
    &[Grid::LAYOUT, HeatUniforms::LAYOUT],
);

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

shared_struct! {
    pub struct Coverage {
        first: UVec2,
        size: UVec2,
        level: u32,
        last_mip: u32,
        _padding: [u32; 2],
    }
}

shared_struct! {
    struct HeatUniforms {
        grid: Grid,
        level: u32,
        now: u32,
        tint: u32,
        oldest: u32,
    }
}

shared_struct! {
    struct AgeUniforms {
        oldest: u32,
        trail: u32,
        shows_age: u32,
        _padding: u32,
    }
}

/// A sheet's colouring, numbered as in `tints.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tint {
    #[default]
    Cells,
    Activity,
    Settling,
    Difference,
    Auto,
    Age,
    Signals,
}

/// Everything that a cache's contents depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CacheKey {
    pub moment: Moment,
    trails: bool,
    /// A colouring that needs tracked changes is `Cells` here until they are available.
    pub tint: Tint,
    /// The state of the butterfly's world.
    pub butterfly: Option<Moment>,
    /// The period of the signals, or 0.
    pub period: u64,
}

impl CacheKey {
    pub fn of(timeline: &Timeline, look: &Look) -> Self {
        let butterfly = timeline.butterfly().map(|butterfly| butterfly.twin.now());
        let tracking = timeline.changes().filter(|it| it.checked > 0).map(|it| it.tracking);
        let (world, period) = (timeline.world(), timeline.signals().map_or(0, |it| it.period));
        let tint = match look.colouring.shown(look.view, &world.rule(), world.board().size) {
            _ if butterfly.is_some() => Tint::Difference,
            // Explain mode reads cell states from the cache, which this colouring would overwrite.
            Colouring::Age if !look.explain => Tint::Age,
            Colouring::Signals if period > 0 && !look.explain => Tint::Signals,
            _ if tracking != look.tracking() => Tint::Cells,
            Colouring::Activity => Tint::Activity,
            Colouring::Settling => Tint::Settling,
            Colouring::Auto | Colouring::Fire => Tint::Auto,
            _ => Tint::Cells,
        };
        let trails = look.trails && matches!(tint, Tint::Cells | Tint::Auto);
        Self { moment: timeline.now(), trails, tint, butterfly, period }
    }

    /// The number of generations that a level 0 cache reads, including the current one.
    fn depth(&self) -> u32 {
        match self.tint {
            Tint::Age => Colouring::OLDEST + 1,
            _ if self.trails => Look::TRAIL_LENGTH + 1,
            _ => 2,
        }
    }
}

/// The render passes that fill a cache, named by their input.
#[derive(Clone, Copy, strum::VariantArray)]
enum Fill {
    Codes,
    Shares,
    FinerMip,
    Difference,
    Changes,
}

impl Fill {
    fn pipeline(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let (entry, write_mask) = match self {
            Self::Codes => ((&CACHE, "from_codes"), wgpu::ColorWrites::ALL),
            Self::Shares => ((&CACHE, "from_shares"), wgpu::ColorWrites::ALL),
            Self::FinerMip => ((&CACHE, "from_finer"), wgpu::ColorWrites::ALL),
            Self::Difference => ((&CACHE, "from_difference"), wgpu::ColorWrites::BLUE),
            Self::Changes => ((&HEAT, "from_changes"), wgpu::ColorWrites::ALL),
        };
        pass::pipeline(gpu, entry, wgpu::ColorTargetState { write_mask, ..FORMAT.into() }, |_| {})
    }

    fn draw(self, pass: &mut RenderPass, bindings: &[Binding]) {
        pass.draw_fullscreen(&self.pipeline(&pass.gpu), bindings);
    }
}

pub fn compile(gpu: &Gpu) {
    gpu.compile(&CACHE);
    Fill::VARIANTS.iter().for_each(|fill| _ = fill.pipeline(gpu));
}

pub struct SheetCache {
    domain: Region,
    pub squares: SquareWindow,
    pub texture: wgpu::TextureView,
    mips: Vec<wgpu::TextureView>,
    pub shows: Option<CacheKey>,
    /// Only at level 0, where ages are shown: the recent generations, and a buffer for each cell's age code.
    recent: Option<(RecentGenerations, wgpu::Buffer)>,
    /// The density counts in progress: of the world's cells, and of a butterfly's difference or the signals.
    counting: [Option<(Density, CacheKey)>; 2],
}

impl SheetCache {
    pub fn new(gpu: &Gpu, domain: Region, squares: SquareWindow, most_mips: u32) -> Self {
        // Padded so that every mip is exactly half of the one before.
        let last_mip = (squares.size.max_element() / 4).max(1).ilog2().min(most_mips);
        let size = squares.size.map(|side| side.next_multiple_of(1 << last_mip)).extend(1);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = gpu.texture("surface cache", size, FORMAT, usage, |texture| {
            texture.mip_level_count = last_mip + 1
        });
        let mips = (0..=last_mip).map(|level| gpu::mip(&texture, level)).collect();
        Self { domain, squares, texture, mips, shows: None, recent: None, counting: [None, None] }
    }

    pub fn coverage(&self) -> Coverage {
        let SquareWindow { level, first, size } = self.squares;
        Coverage { first, size, level, last_mip: self.mips.len() as u32 - 1, ..Coverage::default() }
    }

    /// Continues bringing the cache up to date, and returns whether it is. The texture changes only then,
    /// all at once.
    pub fn refresh(&mut self, work: &mut Work, timeline: &Timeline, key: CacheKey) -> bool {
        if self.shows == Some(key) {
            return true;
        }
        let is_fine = self.squares.level == 0
            && (timeline.world().rule().states() == 2 || key.tint == Tint::Age);
        let input = if is_fine {
            self.classify(work, timeline, key.depth())
        } else {
            self.count(work, 0, timeline.world().cells(), key)
        };
        let Some(input) = input else { return false };
        let difference = match key.tint {
            Tint::Signals => timeline.signals().and_then(Signals::difference),
            _ => timeline.butterfly().and_then(|butterfly| butterfly.difference()),
        };
        let difference = match difference.map(|cells| self.count(work, 1, cells, key)) {
            Some(None) => return false,
            counted => counted.flatten(),
        };

        let ring = work.gpu.uniform(&Ring::present(self.squares.size, timeline));
        let shows_age = u32::from(key.tint == Tint::Age);
        let trail = if key.depth() > 2 { key.depth() } else { 0 };
        let oldest = self.recent.as_ref().map_or(0, |(recent, _)| recent.held() - 1);
        let ages = work.gpu.uniform(&AgeUniforms { oldest, trail, shows_age, _padding: 0 });
        let mut bindings = vec![Binding::Buffer(0, &ring)];
        let fill = if is_fine {
            bindings.extend([Binding::Buffer(2, &input), Binding::Buffer(3, &ages)]);
            Fill::Codes
        } else {
            bindings.push(Binding::Buffer(1, &input));
            Fill::Shares
        };
        self.fill(work, key, |pass| {
            fill.draw(pass, &bindings);
            if let Some(shares) = &difference {
                let bindings = [Binding::Buffer(0, &ring), Binding::Buffer(1, shares)];
                Fill::Difference.draw(pass, &bindings);
            }
        });
        true
    }

    /// Fills the cache with when each tile last changed, instead of with cells.
    pub fn show_changes(&mut self, work: &mut Work, changes: &Changes, key: CacheKey) {
        if self.shows == Some(key) {
            return;
        }
        // Use the current generation, so that the glow fades smoothly between checks for changes.
        let present = changes
            .since_start(key.moment.generation)
            .min(changes.checked.saturating_add(INTERVAL as u32));
        let tiles = changes.tiles.in_one_page(work, self.domain);
        let heat = work.gpu.uniform(&HeatUniforms {
            grid: tiles.grid.seen_from(self.domain.min),
            level: self.squares.level,
            now: if changes.tracking == Tracking::Lately { present } else { changes.checked },
            tint: key.tint as u32,
            oldest: Colouring::OLDEST,
        });
        let bindings = [
            Binding::Buffer(0, &heat),
            Binding::Buffer(1, &tiles.values),
            Binding::Buffer(2, &tiles.largest),
        ];
        self.fill(work, key, |pass| Fill::Changes.draw(pass, &bindings));
    }

    fn fill(&mut self, work: &mut Work, key: CacheKey, draw: impl FnOnce(&mut RenderPass)) {
        let size = self.squares.size;
        let mut pass = RenderPass::begin(work, pass::cleared(&self.mips[0]), None);
        pass.commands.set_scissor_rect(0, 0, size.x, size.y);
        draw(&mut pass);
        drop(pass);
        for pair in self.mips.windows(2) {
            let mut pass = RenderPass::begin(work, pass::cleared(&pair[1]), None);
            Fill::FinerMip.draw(&mut pass, &[Binding::Texture(1, &pair[0])]);
        }
        work.charge(2 * u64::from(size.element_product()));
        self.shows = Some(key);
        self.counting = [None, None];
    }

    fn classify(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        depth: u32,
    ) -> Option<wgpu::Buffer> {
        let min = self.domain.min + self.squares.first.extend(0).as_ivec3();
        let region = Region { min, size: self.squares.size.extend(1) };

        self.recent.take_if(|(recent, _)| (recent.region, recent.depth) != (region, depth));
        let (recent, codes) = self.recent.get_or_insert_with(|| {
            let codes = work.gpu.storage("codes", 32 * Block::plane_words(region.size));
            (RecentGenerations::new(&work.gpu, region, depth), codes)
        });
        if !recent.update(work, timeline) {
            return None;
        }
        let ring = Ring::of(recent, timeline);
        let uniform = work.gpu.uniform(&ring);
        let bindings = [
            Binding::Buffer(0, &uniform),
            Binding::Buffer(1, &recent.layers),
            Binding::Buffer(2, codes),
        ];
        work.run((&CACHE, "classify"), &bindings, UVec3::new(ring.words, ring.size.y, 1));
        Some(codes.clone())
    }

    fn count(
        &mut self,
        work: &mut Work,
        slot: usize,
        cells: &Cells,
        key: CacheKey,
    ) -> Option<wgpu::Buffer> {
        self.counting[slot].take_if(|(_, counted)| *counted != key);
        let start = || (Density::new(&work.gpu, self.domain, self.squares), key);
        let (density, _) = self.counting[slot].get_or_insert_with(start);
        density.count(work, cells).then(|| density.shares.clone())
    }
}
