//! Population, bounding box and fingerprint, taken on the GPU.

use std::collections::VecDeque;

use glam::{IVec2, IVec3, UVec3, Vec3Swizzles};

use super::cells::Slice;
use super::layout::{Band, TEXEL_CELLS};
use super::pool::{Pool, TILE_SIDE};
use super::{Cells, RowCursor};
use crate::gpu::{Binding, Gpu, GpuError, Readback, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;

pub(super) static MEASURE: Shader = Shader::new(
    "measure",
    wgsl!(
        "world/cells",
        "world/unpaged",
        "world/awake_list",
        "world/scramble",
        "world/extent",
        "world/tally",
        "world/totals",
        "world/measure"
    ),
    &[Band::LAYOUT, MeasureUniforms::LAYOUT, Totals::LAYOUT],
);

pub(super) static POOL_MEASURE: Shader = Shader::new(
    "measure pool",
    wgsl!(
        "world/cells",
        "world/pool/slots",
        "world/awake_list",
        "world/scramble",
        "world/extent",
        "world/tally",
        "world/totals",
        "world/pool/measure"
    ),
    &[Band::LAYOUT, PoolMeasure::LAYOUT, Totals::LAYOUT],
);

/// The fewest and the most rows per invocation. The most makes the atomic operations negligible, and fewer are used
/// only where the adapter would idle.
const HEIGHTS: [u32; 2] = [8, 64];
const MOST_TILES: u32 = 4;
/// The most measurements in one readback. Each slot has bind groups of its own.
const SLOTS: usize = 32;

shared_struct! {
    struct MeasureUniforms {
        first: IVec2,
        end: IVec2,
        origin: IVec2,
        counted_first: IVec2,
        counted_end: IVec2,
        height: u32,
        slot: u32,
        may_keep_tallies: u32,
        _padding: [u32; 3],
    }
}

shared_struct! {
    struct PoolMeasure {
        first: IVec2,
        end: IVec2,
        bounds_first: IVec2,
        bounds_end: IVec2,
        totals_index: u32,
        _padding: [u32; 3],
    }
}

shared_struct! {
    struct Totals {
        population_low: u32,
        population_high: u32,
        fingerprint: [u32; 2],
        from_end: IVec3,
        from_start: IVec3,
    }
}

/// The totals of the visible cells and of all stored cells. Only an open world uses the second.
type Slot = [Totals; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measurement {
    /// The number of cells that are not dead.
    pub population: u64,
    pub bounds: Option<Region>,
    /// A hash of the cells. Two states of one world with equal hashes are almost surely the same.
    pub fingerprint: u64,
    /// The population and the fingerprint including the cells outside an open board.
    pub stored_population: u64,
    pub stored_fingerprint: u64,
}

/// A queue of labelled measurements, which are read back later in the order in which they were taken.
pub struct Measurements<Label> {
    totals: wgpu::Buffer,
    cursor: RowCursor,
    taken: Vec<PendingMeasurement<Label>>,
    sent: VecDeque<(Readback, Vec<PendingMeasurement<Label>>)>,
    arrived: VecDeque<(Label, Measurement)>,
}

struct PendingMeasurement<Label> {
    label: Label,
    bounds: Region,
    has_margin: bool,
    #[cfg(test)]
    made_up: Option<Measurement>,
}

impl<Label> Measurements<Label> {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            totals: gpu.storage("totals", (SLOTS * size_of::<Slot>()) as u64),
            cursor: RowCursor::default(),
            taken: Vec::new(),
            sent: VecDeque::new(),
            arrived: VecDeque::new(),
        }
    }

    /// Continues with the next measurement, and returns whether it is finished. Until then, `cells`
    /// must not change.
    pub fn measure(&mut self, work: &mut Work, cells: &Cells, label: Label) -> bool {
        let has_margin = cells.pool.is_some() && cells.visible() != cells.state();
        let parts = [cells.visible(), cells.state()];
        let parts = &parts[..=has_margin.into()];
        let is_done = work.reusing(&cells.bindings, |work| match &cells.pool {
            Some(pool) => self.measure_pool(work, (cells, pool), parts),
            None => self.measure_dense(work, cells),
        });
        if !is_done {
            return false;
        }
        self.cursor = RowCursor::default();
        self.taken.push(PendingMeasurement {
            label,
            bounds: cells.bounds(),
            has_margin,
            #[cfg(test)]
            made_up: work.gpu.simulation.as_ref().map(|it| super::tests::made_up(it, cells)),
        });
        if self.taken.len() == SLOTS {
            self.send(work);
        }
        true
    }

    /// Whether a measurement has been begun and not finished.
    pub fn is_under_way(&self) -> bool {
        self.cursor != RowCursor::default()
    }

    fn measure_pool(
        &mut self,
        work: &mut Work,
        (cells, pool): (&Cells, &Pool),
        parts: &[Region],
    ) -> bool {
        let (start, bounds, texture) = (self.cursor, cells.bounds(), &cells.bands[0]);
        let mut is_done = true;
        // There is one cursor, so the two parts of an open world are measured without stopping.
        for (index, part) in (2 * self.taken.len()..).zip(parts) {
            let uniform = work.gpu.uniform(&PoolMeasure {
                first: part.min.truncate(),
                end: part.end().truncate(),
                bounds_first: bounds.min.truncate(),
                bounds_end: bounds.end().truncate(),
                totals_index: index as u32,
                _padding: [0; 3],
            });
            let bindings = [
                texture.uniform(),
                texture.source(),
                Binding::Buffer(3, &uniform),
                Binding::Buffer(4, &self.totals),
                pool.tiles(),
            ];
            let (entry, cost) = (
                ((&POOL_MEASURE, "measure"), &bindings[..]),
                2 * TILE_SIDE * cells.layout.planes(),
            );
            self.cursor = start;
            let mut run =
                |work: &mut Work| pool.run_on_slots(work, entry, cost.into(), &mut self.cursor);
            if parts.len() == 1 { is_done = run(work) } else { work.without_quota(run) }
        }
        is_done
    }

    fn measure_dense(&mut self, work: &mut Work, cells: &Cells) -> bool {
        while let Some(slice) = self.cursor.take(&cells.layout, work, 2) {
            if let Some(region) = slice.region.intersection(cells.state().moved(-cells.corner)) {
                self.add_up(work, cells, Slice { region, ..slice }, 2 * self.taken.len() as u32);
            }
        }
        self.cursor.is_done(&cells.layout)
    }

    fn add_up(&self, work: &mut Work, cells: &Cells, Slice { band, region }: Slice, slot: u32) {
        let (texture, columns) = (&cells.bands[band], cells.layout.columns());
        let share_of = |count: u32| columns * count / work.gpu.kernel_config().fewest_invocations();
        // An invocation takes several rows, or several tiles.
        let (count, height) = match cells.records {
            None => (
                region.size.y,
                share_of(region.size.y * region.size.z).clamp(HEIGHTS[0], HEIGHTS[1]),
            ),
            Some(_) => {
                let tiles = texture.band.tile_rows_in(region.size.y);
                (tiles, share_of(tiles).clamp(1, MOST_TILES))
            }
        };
        let counted = cells.state().moved(-cells.corner);
        let rows = work.gpu.uniform(&MeasureUniforms {
            first: region.min.yz(),
            end: region.end().yz(),
            origin: cells.corner.truncate().div_euclid(IVec2::new(TEXEL_CELLS as i32, 1)),
            counted_first: counted.min.truncate(),
            counted_end: counted.end().truncate(),
            height,
            slot,
            may_keep_tallies: cells.records.as_ref().is_some_and(|it| it.may_keep_tallies).into(),
            _padding: [0; 3],
        });
        let mut bindings = vec![
            texture.uniform(),
            texture.source(),
            Binding::Buffer(3, &rows),
            Binding::Buffer(4, &self.totals),
        ];
        let mut entry = "measure";
        if let Some(records) = &cells.records {
            bindings.extend([
                Binding::Buffer(5, &records.occupancy),
                Binding::Buffer(6, &records.tallies),
            ]);
            entry = "measure_tiles";
        }
        work.run(
            (&MEASURE, entry),
            &bindings,
            UVec3::new(columns, count.div_ceil(height), region.size.z),
        );
    }

    /// Starts reading back the finished measurements, and discards an unfinished one.
    pub fn send(&mut self, work: &mut Work) {
        if !self.taken.is_empty() || self.is_under_way() {
            self.sent.push_back((work.read(&self.totals), std::mem::take(&mut self.taken)));
            work.encoder().clear_buffer(&self.totals, 0, None);
            self.cursor = RowCursor::default();
        }
    }

    /// Whether any measurement passed to [`Self::send`] has yet to be returned by [`Self::arrival`].
    pub fn is_waiting(&self) -> bool {
        !self.sent.is_empty() || !self.arrived.is_empty()
    }

    /// Takes the next measurement, if it has arrived.
    pub fn arrival(&mut self) -> Option<(Label, Measurement)> {
        while self.arrived.is_empty() {
            let slots = self.sent.front()?.0.try_values::<Slot>()?;
            let taken = self.sent.pop_front()?.1;
            self.arrived.extend(taken.into_iter().zip(&slots).map(|(it, slot)| it.interpret(slot)));
        }
        self.arrived.pop_front()
    }

    /// Takes all the measurements that have arrived.
    pub fn arrivals(&mut self) -> impl Iterator<Item = (Label, Measurement)> {
        std::iter::from_fn(|| self.arrival())
    }

    /// Waits until every sent measurement has arrived. Their work must have been submitted.
    pub async fn wait(&self) -> Result<(), GpuError> {
        for (readback, _) in &self.sent {
            readback.wait::<u8>().await?;
        }
        Ok(())
    }
}

impl<Label> PendingMeasurement<Label> {
    fn interpret(self, slot: &Slot) -> (Label, Measurement) {
        #[cfg(test)]
        if let Some(made_up) = self.made_up {
            return (self.label, made_up);
        }
        let wide = |[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
        let count = |totals: &Totals| wide([totals.population_low, totals.population_high]);
        let (visible, stored) = (&slot[0], &slot[usize::from(self.has_margin)]);
        let (min, end) =
            (self.bounds.end() - visible.from_end, self.bounds.min + visible.from_start);
        let measurement = Measurement {
            population: count(visible),
            bounds: (count(visible) > 0).then(|| Region::between(min, end)),
            fingerprint: wide(visible.fingerprint),
            stored_population: count(stored),
            stored_fingerprint: wide(stored.fingerprint),
        };
        (self.label, measurement)
    }
}

impl Cells {
    pub async fn measure(&self, gpu: &Gpu) -> Result<Measurement, GpuError> {
        let mut measurements = Measurements::new(gpu);
        gpu.run_until_done(|work| {
            measurements.measure(work, self, ()).then(|| measurements.send(work)).is_some()
        })
        .await?;
        measurements.wait().await?;
        Ok(measurements.arrival().expect("it has been waited for").1)
    }
}
