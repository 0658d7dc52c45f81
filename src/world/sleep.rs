//! Lets the tiles of a 2D world in which nothing happens sit out a pass.
//!
//! A pass is a function of the cells within its depth. If the last pass changed none of those round
//! a tile, the same pass again will not change the tile, and both textures already hold its future.
//! Ash repeats within a deep pass, so it sleeps like emptiness. Before a different pass, all but
//! emptiness is woken.
//!
//! ```text
//!   roster ──▶ step those tiles ──▶ review: compare both textures ──▶ next roster
//! ```
//!
//! The GPU keeps the roster, and the cells never depend on what the CPU thinks of it. The CPU only
//! hears, a little late, how long it is. While most tiles are awake it makes plain passes over
//! everything, which cost half as much for each tile, and now and then tries a roster again.

use glam::UVec3;

use super::cells::{BandTexture, Cells};
use super::kernel::Kernel;
use super::layout::{Band, Layout, TILE_HEIGHT};
use super::span::Span;
use crate::gpu::{Binding, Gpu, Readback, Shader, Work, wgsl};

static SLEEP: Shader = Shader::new(
    "sleep",
    wgsl!("world/cells", "world/roster", "world/span", "world/sleep"),
    &[Band::LAYOUT, Span::LAYOUT],
);

/// Plain passes between two trials of a roster.
const PATIENCE: u32 = 96;
/// How much more a tile costs on a roster, where it has its own overlap and is reviewed.
const SURCHARGE: u32 = 2;
/// About how many tiles the cells of one keep awake.
const SPREAD: u32 = 3;
/// The most tiles for one invocation, however wrong the forecast: drivers cut long loops short.
const MOST_TURNS: u32 = 64;

/// Passes of one rule that agree in this are the same function of the stored cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stride {
    pub depth: u32,
    pub is_background_alive: bool,
}

/// What the roster and the occupancy say of the present cells.
#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    Nothing,
    /// Which tiles are empty; and those off the roster are the same in both textures.
    Occupancy,
    /// That, and which tiles another such pass may change.
    After(Stride),
}

/// In tiles.
#[derive(Clone, Copy)]
struct Forecast {
    /// While passes keep to that stride.
    awake: Option<(Stride, u32)>,
    occupied: u32,
}

/// A forecast on its way from the GPU.
struct Report {
    counts: Readback,
    stride: Stride,
    added_since: u32,
}

pub(super) struct Sleep {
    /// For the coming pass, and for the one after it.
    rosters: [wgpu::Buffer; 2],
    occupancy: wgpu::Buffer,
    /// Of a roster's counts and flags.
    header_bytes: u64,
    bands: u32,
    tiles: u32,
    knowledge: Knowledge,
    forecast: Forecast,
    report: Option<Report>,
    until_trial: u32,
}

/// With fewer tiles than this, a plain pass takes no longer than a dispatch does.
fn overhead(kernel: &Kernel) -> u32 {
    kernel.shape.invocations / 4
}

impl Sleep {
    /// For cells of which nothing is known, unless they have nothing to gain.
    pub fn new(gpu: &Gpu, layout: &Layout, kernel: &Kernel) -> Option<Self> {
        let (bands, tiles) = (layout.bands.len() as u32, layout.tiles());
        let header_bytes = 4 * u64::from(bands + tiles.div_ceil(32));
        (!kernel.rule.is_3d() && tiles > 2 * overhead(kernel)).then(|| Self {
            rosters: [(); 2].map(|()| gpu.storage("roster", header_bytes + 4 * u64::from(tiles))),
            occupancy: gpu.storage("occupancy", 4 * u64::from(1 + tiles)),
            header_bytes,
            bands,
            tiles,
            knowledge: Knowledge::Nothing,
            forecast: Forecast { awake: None, occupied: tiles },
            report: None,
            until_trial: 0,
        })
    }

    /// For a world whose textures have never been written.
    pub fn know_emptiness(&mut self) {
        self.knowledge = Knowledge::Occupancy;
        self.forecast.occupied = 0;
    }

    /// For a world that is sure to be busy for a while.
    pub fn put_off_trial(&mut self) {
        self.until_trial = PATIENCE;
    }

    /// For a world that may have become much calmer.
    pub fn hasten_trial(&mut self) {
        self.until_trial = 0;
    }

    pub fn forget_rule(&mut self) {
        self.hasten_trial();
        if self.knowledge != Knowledge::Nothing {
            self.knowledge = Knowledge::Occupancy;
        }
        self.forecast.awake = None;
        self.report = None;
    }

    pub fn occupancy(&self) -> Option<wgpu::Buffer> {
        (self.knowledge != Knowledge::Nothing).then(|| self.occupancy.clone())
    }

    pub fn roster(&self) -> &wgpu::Buffer {
        &self.rosters[0]
    }

    /// To be called for the texels that anything but a pass writes.
    pub fn disturb(&self, work: &mut Work, texture: &BandTexture, span: Span) {
        if self.knowledge != Knowledge::Nothing {
            self.wake_span(work, texture, span);
        }
    }

    /// Until the GPU tells otherwise, takes it that there is life all over those texels.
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
            texture.description(),
            Binding::Buffer(3, &uniform),
            Binding::Buffer(6, self.roster()),
            Binding::Buffer(7, &self.occupancy),
        ];
        let tile_rows = span.size().y.div_ceil(texture.band.extent.y / texture.band.tile_rows) + 1;
        work.run((&SLEEP, "disturb"), &bindings, span.size().with_y(tile_rows));
    }

    /// Makes the roster ready for a pass, and answers about how many tiles are on it. It answers
    /// nothing if the pass is to be a plain one.
    pub fn begin_pass(
        &mut self,
        work: &mut Work,
        (cells, kernel): (&Cells, &Kernel),
        stride: Stride,
    ) -> Option<u32> {
        self.hear_report();
        let Forecast { awake, occupied } = self.forecast;
        let roused = if kernel.keeps_emptiness() { SPREAD * occupied } else { self.tiles };
        let roused = roused.min(self.tiles);
        let steady = awake.filter(|awake| awake.0 == stride).map_or(roused, |awake| awake.1);
        if SURCHARGE * steady + overhead(kernel) >= self.tiles && self.until_trial > 0 {
            self.knowledge = Knowledge::Nothing;
            self.until_trial -= 1;
            return None;
        }
        self.put_off_trial();
        work.encoder().clear_buffer(&self.rosters[1], 0, Some(self.header_bytes));
        if self.knowledge == Knowledge::After(stride) {
            return Some(steady);
        }
        let knows_emptiness = self.knowledge != Knowledge::Nothing && kernel.keeps_emptiness();
        for texture in &cells.bands {
            if knows_emptiness {
                self.rouse(work, texture);
            } else {
                self.wake_span(work, texture, Span::holding(texture.band.region()));
            }
        }
        work.charge(self.tiles.into());
        self.knowledge = Knowledge::Occupancy;
        Some(if knows_emptiness { roused } else { self.tiles })
    }

    fn rouse(&self, work: &mut Work, texture: &BandTexture) {
        let bindings = [
            texture.description(),
            Binding::Buffer(6, self.roster()),
            Binding::Buffer(7, &self.occupancy),
        ];
        let tiles = UVec3::new(texture.band.columns, texture.band.tile_rows, 1);
        work.run((&SLEEP, "rouse"), &bindings, tiles);
    }

    fn hear_report(&mut self) {
        let Some(Report { counts, stride, added_since }) = &self.report else { return };
        let Some(counts) = counts.try_get::<u32>() else { return };
        let [occupied, awake] = [counts[0], counts[1..].iter().sum()]
            .map(|count| (count + added_since).min(self.tiles));
        self.forecast = Forecast { awake: Some((*stride, awake)), occupied };
        self.report = None;
    }

    /// What a layer costs with so many tiles awake, given its cost in a plain pass.
    pub fn layer_cost(&self, plain: u64, awake: u32) -> u64 {
        1 + plain * u64::from(SURCHARGE * awake) / u64::from(self.tiles)
    }

    /// How many tiles to make room for in a dispatch over those rows of a band.
    pub fn tiles_for(&self, band: &Band, rows: u32, awake: u32) -> u32 {
        let in_band =
            (awake + awake / 8).div_ceil(self.bands).max(band.tiles().div_ceil(MOST_TURNS));
        (u64::from(in_band) * u64::from(rows)).div_ceil(band.extent.y.into()) as u32
    }

    /// Reviews the tiles that have just been stepped for those rows.
    pub fn review(
        &self,
        work: &mut Work,
        [before, after]: [&BandTexture; 2],
        span: Span,
        tiles: u32,
    ) {
        let uniform = work.gpu.uniform(&span);
        let bindings = [
            before.description(),
            before.source(),
            Binding::Buffer(3, &uniform),
            after.source_at(4),
            Binding::Buffer(5, &self.rosters[0]),
            Binding::Buffer(6, &self.rosters[1]),
            Binding::Buffer(7, &self.occupancy),
        ];
        work.run((&SLEEP, "review"), &bindings, UVec3::new(tiles.div_ceil(8), 8, 1));
    }

    /// Ends a pass that was made on the roster.
    pub fn end_pass(&mut self, work: &mut Work, stride: Stride) {
        self.rosters.reverse();
        self.knowledge = Knowledge::After(stride);
        if self.report.is_none() {
            let bytes = 4 * u64::from(self.bands);
            let counts = work.read_with(4 + bytes, |encoder, staging| {
                encoder.copy_buffer_to_buffer(&self.occupancy, 0, staging, 0, 4);
                encoder.copy_buffer_to_buffer(&self.rosters[0], 0, staging, 4, bytes);
            });
            self.report = Some(Report { counts, stride, added_since: 0 });
        }
    }
}
