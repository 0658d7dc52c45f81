//! Lets a pass skip the tiles of a 2D world in which nothing happens.
//!
//! A pass computes each cell from the cells within its depth. If the last pass changed none of those around a tile, an
//! identical pass will not change the tile, and both textures already hold its next state. Ash repeats within a deep
//! pass, so it sleeps just as empty space does. Before a different pass, every tile is woken unless it and its
//! surroundings are empty.
//!
//! ```text
//!   awake list ──▶ step those tiles ──▶ review: compare both textures ──▶ next awake list
//! ```
//!
//! The GPU maintains the awake list. The CPU only reads back its length, a little late, and the cells never depend on
//! that estimate. While so many tiles are awake that a *plain* pass over every cell costs less, the CPU makes plain
//! passes, and occasionally tries the awake list again.

use glam::UVec3;

use super::cells::{BandTexture, Cells};
use super::kernel::Kernel;
use super::layout::{Band, Layout, TILE_HEIGHT};
use super::span::Span;
use crate::gpu::{Binding, Gpu, Readback, Shader, Work, wgsl};

pub(super) static SLEEP: Shader = Shader::new(
    "sleep",
    wgsl!("world/cells", "world/unpaged", "world/awake_list", "world/span", "world/sleep"),
    &[Band::LAYOUT, Span::LAYOUT],
);

/// The number of plain passes between two trials of the awake list.
const PASSES_BETWEEN_TRIALS: u32 = 96;
/// Invocations per tile in the review dispatch, and its cost per row.
const PARTS: u32 = 4;
const REVIEW_COST: u32 = 8;
/// Roughly how many tiles one occupied tile keeps awake.
const SPREAD: u32 = 3;
/// The most tiles for one invocation, however wrong the forecast, because drivers cut long loops short.
const MOST_TILES_EACH: u32 = 64;

/// The settings of a pass. Under one rule, equal settings and equal cells give equal results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PassKey {
    pub depth: u32,
    pub is_background_alive: bool,
}

/// A pass whose tiles are on the awake list, and are reviewed afterwards.
#[derive(Clone, Copy)]
pub(super) struct SparsePass {
    /// The estimated number of tiles that it steps.
    pub awake: u32,
    /// Whether every tile is known to be awake, so that a plain pass can step them.
    pub is_whole: bool,
    pub strip_height: u32,
    pub step_cost: u64,
    pub review_cost: u64,
}

impl SparsePass {
    fn of(kernel: &Kernel, awake: u32, depth: u32) -> Self {
        let (step_cost, strip_height) = kernel.awake_list_cost(awake, depth);
        let part = TILE_HEIGHT / PARTS * REVIEW_COST * kernel.rule.planes();
        let review_cost = kernel.config.cost(awake * PARTS, part.into());
        Self { awake, is_whole: false, strip_height, step_cost, review_cost }
    }
}

/// What the GPU knows about each tile of a world that sleeps.
#[derive(Clone)]
pub(super) struct TileRecords {
    /// A count, and then a word for each tile, which is zero if the tile is empty.
    pub occupancy: wgpu::Buffer,
    /// Each tile's last measurement, which is cleared when the tile changes. See `measure.wgsl`.
    pub tallies: wgpu::Buffer,
    /// False while a pass is unfinished, since its review may have cleared the tallies of changes that are yet to show.
    pub may_keep_tallies: bool,
}

/// Whether stepping `awake` tiles and reviewing them, which takes another dispatch, is faster than a plain pass. The
/// deepest pass decides for every depth, since a plain pass in between would wake every tile.
fn awake_list_pays(kernel: &Kernel, layout: &Layout, awake: u32) -> bool {
    let depth = kernel.depths().next().unwrap_or(1);
    let reviews = layout.bands.len() as u64 * kernel.config.dispatch_cost();
    let sparse = SparsePass::of(kernel, awake, depth);
    sparse.step_cost + sparse.review_cost + reviews < kernel.plain_cost(layout, depth)
}

/// What the awake list and the occupancy buffer are known to say about the present cells.
#[derive(Clone, Copy, PartialEq)]
enum AwakeListState {
    Nothing,
    /// The occupancy is valid, and tiles that are not on the awake list are the same in both textures.
    Occupancy,
    /// As `Occupancy`, and the list also has every tile that another pass with this key may change.
    After(PassKey),
}

/// The CPU's estimate of the numbers of awake and occupied tiles.
#[derive(Clone, Copy)]
struct Forecast {
    /// The number of awake tiles, which holds only for passes with that key.
    awake: Option<(PassKey, u32)>,
    occupied: u32,
}

/// A forecast that is being read back from the GPU.
struct PendingForecast {
    counts: Readback,
    key: PassKey,
    added_since: u32,
}

pub(super) struct Sleep {
    /// The coming pass's list; the next pass's, which the review fills; and a third, which the review clears.
    awake_lists: [wgpu::Buffer; 3],
    occupancy: wgpu::Buffer,
    tallies: wgpu::Buffer,
    bands: u32,
    tiles: u32,
    list_state: AwakeListState,
    forecast: Forecast,
    report: Option<PendingForecast>,
    until_trial: u32,
}

impl Sleep {
    /// Returns the state for unknown cells, or `None` if the world is 3D or too small to gain from sleeping.
    pub fn new(gpu: &Gpu, layout: &Layout, kernel: &Kernel) -> Option<Self> {
        let (bands, tiles) = (layout.bands.len() as u32, layout.tiles());
        let header_bytes = 4 * u64::from(bands + tiles.div_ceil(32));
        (!kernel.rule.is_3d() && awake_list_pays(kernel, layout, 0)).then(|| Self {
            awake_lists: [(); 3]
                .map(|()| gpu.storage("awake_list", header_bytes + 4 * u64::from(tiles))),
            occupancy: gpu.storage("occupancy", 4 * u64::from(1 + tiles)),
            tallies: gpu.storage("tallies", 16 * u64::from(tiles)),
            bands,
            tiles,
            list_state: AwakeListState::Nothing,
            forecast: Forecast { awake: None, occupied: tiles },
            report: None,
            until_trial: 0,
        })
    }

    /// Call this for a world whose textures have never been written.
    pub fn assume_empty(&mut self) {
        self.list_state = AwakeListState::Occupancy;
        self.forecast.occupied = 0;
    }

    /// Delays the next trial of the awake list, as for a world that is sure to be busy for a while.
    pub fn postpone_trial(&mut self) {
        self.until_trial = PASSES_BETWEEN_TRIALS;
    }

    /// Tries the awake list at the next pass, as for a world that may have become much calmer.
    pub fn hasten_trial(&mut self) {
        self.until_trial = 0;
    }

    pub fn forget_rule(&mut self) {
        self.hasten_trial();
        if self.list_state != AwakeListState::Nothing {
            self.list_state = AwakeListState::Occupancy;
        }
        self.forecast.awake = None;
        self.report = None;
    }

    /// Returns the records for a pass that has just begun, unless they are out of date.
    pub fn records(&self) -> Option<TileRecords> {
        (self.list_state != AwakeListState::Nothing).then(|| TileRecords {
            occupancy: self.occupancy.clone(),
            tallies: self.tallies.clone(),
            may_keep_tallies: false,
        })
    }

    pub fn awake_list(&self) -> &wgpu::Buffer {
        &self.awake_lists[0]
    }

    /// Wakes the tiles around `span`. Call this for every texel that is written other than by a pass.
    pub fn disturb(&self, work: &mut Work, texture: &BandTexture, span: Span) {
        if self.list_state != AwakeListState::Nothing {
            self.wake_span(work, texture, span);
        }
    }

    /// Raises the forecast as if all of `span` were alive, until the GPU reports the real counts.
    pub fn expect_life(&mut self, span: Span) {
        let tiles = (span.size().x + 2) * (span.size().y / TILE_HEIGHT + 3);
        let Forecast { awake, occupied } = &mut self.forecast;
        let counts = [occupied].into_iter().chain(awake.as_mut().map(|(_, awake)| awake));
        for count in counts.chain(self.report.as_mut().map(|report| &mut report.added_since)) {
            *count = (*count + tiles).min(self.tiles);
        }
    }

    fn wake_span(&self, work: &mut Work, texture: &BandTexture, span: Span) {
        let uniform = work.gpu.uniform(&span);
        let bindings = [
            texture.uniform(),
            Binding::Buffer(3, &uniform),
            Binding::Buffer(6, self.awake_list()),
            Binding::Buffer(7, &self.occupancy),
            Binding::Buffer(9, &self.tallies),
        ];
        let tile_rows = texture.band.tile_rows_in(span.size().y);
        work.run((&SLEEP, "disturb"), &bindings, span.size().with_y(tile_rows));
    }

    /// Prepares the awake list for a pass, or returns `None` if the pass should be a plain one.
    pub fn begin_pass(
        &mut self,
        work: &mut Work,
        (cells, kernel): (&Cells, &Kernel),
        key: PassKey,
    ) -> Option<SparsePass> {
        self.receive_report();
        let Forecast { awake, occupied } = self.forecast;
        let woken = if kernel.keeps_emptiness() { SPREAD * occupied } else { self.tiles };
        let woken = woken.min(self.tiles);
        let steady = awake.filter(|awake| awake.0 == key).map_or(woken, |awake| awake.1);
        if !awake_list_pays(kernel, &cells.layout, steady) && self.until_trial > 0 {
            self.list_state = AwakeListState::Nothing;
            self.until_trial -= 1;
            return None;
        }
        self.postpone_trial();
        if self.list_state == AwakeListState::After(key) {
            return Some(SparsePass::of(kernel, steady, key.depth));
        }
        let knows_emptiness =
            self.list_state != AwakeListState::Nothing && kernel.keeps_emptiness();
        for texture in &cells.bands {
            if knows_emptiness {
                self.wake_occupied(work, texture);
            } else {
                self.wake_span(work, texture, Span::holding(texture.band.region()));
            }
        }
        work.charge(self.tiles.into());
        self.list_state = AwakeListState::Occupancy;
        let awake = if knows_emptiness { woken } else { self.tiles };
        Some(SparsePass { is_whole: !knows_emptiness, ..SparsePass::of(kernel, awake, key.depth) })
    }

    fn wake_occupied(&self, work: &mut Work, texture: &BandTexture) {
        let bindings = [
            texture.uniform(),
            Binding::Buffer(6, self.awake_list()),
            Binding::Buffer(7, &self.occupancy),
        ];
        let tiles = UVec3::new(texture.band.columns, texture.band.tile_rows, 1);
        work.run((&SLEEP, "wake_occupied"), &bindings, tiles);
    }

    fn receive_report(&mut self) {
        let Some(PendingForecast { counts, key, added_since }) = &self.report else { return };
        let Some(counts) = counts.try_values::<u32>() else { return };
        let [occupied, awake] = [counts[0], counts[1..].iter().sum()]
            .map(|count| (count + added_since).min(self.tiles));
        self.forecast = Forecast { awake: Some((*key, awake)), occupied };
        self.report = None;
    }

    /// Returns the number of tiles to size a dispatch for, when it covers `rows` rows of a band.
    pub fn tiles_for(&self, band: &Band, rows: u32, awake: u32) -> u32 {
        let in_band =
            (awake + awake / 8).div_ceil(self.bands).max(band.tiles().div_ceil(MOST_TILES_EACH));
        (u64::from(in_band) * u64::from(rows)).div_ceil(band.extent.y.into()) as u32
    }

    /// Reviews the share of the stepped tiles that corresponds to the rows of `span`, and adds to the next awake list.
    pub fn review(
        &self,
        work: &mut Work,
        [before, after]: [&BandTexture; 2],
        span: Span,
        tiles: u32,
    ) {
        let uniform = work.gpu.uniform(&span);
        let bindings = [
            before.uniform(),
            before.source(),
            Binding::Buffer(3, &uniform),
            after.source_at(4),
            Binding::Buffer(5, &self.awake_lists[0]),
            Binding::Buffer(6, &self.awake_lists[1]),
            Binding::Buffer(7, &self.occupancy),
            Binding::Buffer(8, &self.awake_lists[2]),
            Binding::Buffer(9, &self.tallies),
        ];
        work.run((&SLEEP, "review"), &bindings, UVec3::new((tiles * PARTS).div_ceil(8), 8, 1));
    }

    /// Ends a sparse pass: rotates the awake lists, and requests a new forecast unless one is pending.
    pub fn end_pass(&mut self, work: &mut Work, key: PassKey) {
        self.awake_lists.rotate_left(1);
        self.list_state = AwakeListState::After(key);
        if self.report.is_none() {
            let bytes = 4 * u64::from(self.bands);
            let counts = work.read_with(4 + bytes, |encoder, staging| {
                encoder.copy_buffer_to_buffer(&self.occupancy, 0, staging, 0, 4);
                encoder.copy_buffer_to_buffer(&self.awake_lists[0], 0, staging, 4, bytes);
            });
            self.report = Some(PendingForecast { counts, key, added_since: 0 });
        }
    }
}
