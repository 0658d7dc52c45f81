//! Population, bounding box and fingerprint, taken on the GPU.

use glam::{IVec2, IVec3, UVec3, Vec3Swizzles};

use super::cells::Slice;
use super::layout::{Band, TEXEL_CELLS};
use super::{Cells, Sweep};
use crate::gpu::{Binding, Gpu, GpuError, Readback, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;

static MEASURE: Shader = Shader::new(
    "measure",
    wgsl!("world/cells", "world/roster", "world/scramble", "world/measure"),
    &[Band::LAYOUT, Rows::LAYOUT, Totals::LAYOUT],
);

/// Enough rows for an invocation that its atomic operations hardly count.
const HEIGHT: u32 = 64;

shared_struct! {
    struct Rows {
        first: IVec2,
        end: IVec2,
        origin: IVec2,
        left: i32,
        right: i32,
        height: u32,
        slot: u32,
        knows_occupancy: u32,
        _padding: u32,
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

/// Of the visible cells, and of all that are stored. Only an open world has both.
type Slot = [Totals; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measurement {
    /// Cells that are not dead.
    pub population: u64,
    pub bounds: Option<Region>,
    /// If two of one world differ, so do its cells. Otherwise they are almost surely the same.
    pub fingerprint: u64,
    /// The same, with an open world's margin.
    pub stored_population: u64,
    pub stored_fingerprint: u64,
}

/// Measurements of one world that are made one after another, and read together.
pub struct Survey {
    totals: wgpu::Buffer,
    /// The world's bounds at each measurement so far, and whether it had a margin.
    taken: Vec<(Region, bool)>,
    sweep: Sweep,
    readback: Option<Readback>,
}

impl Survey {
    /// With room for `count` measurements.
    pub fn new(gpu: &Gpu, count: u32) -> Self {
        let totals = gpu.storage("totals", u64::from(count) * size_of::<Slot>() as u64);
        Self { totals, taken: Vec::new(), sweep: Sweep::default(), readback: None }
    }

    pub fn is_complete(&self) -> bool {
        self.readback.is_some()
    }

    /// Goes on with the next measurement, and answers whether it is finished. Until then, `cells`
    /// must not change.
    pub fn measure(&mut self, work: &mut Work, cells: &Cells) -> bool {
        let has_margin = cells.visible() != cells.bounds();
        let parts = [cells.visible(), cells.bounds()].map(|part| part.moved(-cells.corner));
        while let Some(slice) = self.sweep.take(&cells.layout, work, 2) {
            for (slot, part) in (2 * self.taken.len()..).zip(&parts[..=has_margin.into()]) {
                if let Some(region) = slice.region.intersection(*part) {
                    self.add_up(work, cells, Slice { region, ..slice }, slot as u32);
                }
            }
        }
        if !self.sweep.is_done(&cells.layout) {
            return false;
        }
        self.sweep = Sweep::default();
        self.taken.push((cells.bounds(), has_margin));
        if (self.taken.len() * size_of::<Slot>()) as u64 == self.totals.size() {
            self.close(work);
        }
        true
    }

    fn add_up(&self, work: &mut Work, cells: &Cells, Slice { band, region }: Slice, slot: u32) {
        let rows = work.gpu.uniform(&Rows {
            first: region.min.yz(),
            end: region.end().yz(),
            origin: cells.corner.truncate().div_euclid(IVec2::new(TEXEL_CELLS as i32, 1)),
            left: region.min.x,
            right: region.end().x,
            height: HEIGHT,
            slot,
            knows_occupancy: cells.occupancy.is_some().into(),
            _padding: 0,
        });
        let nothing = work.gpu.nothing.clone();
        let bindings = [
            cells.bands[band].description(),
            cells.bands[band].source(),
            Binding::Buffer(3, &rows),
            Binding::Buffer(4, &self.totals),
            Binding::Buffer(5, cells.occupancy.as_ref().unwrap_or(&nothing)),
        ];
        let strips = region.size.y.div_ceil(HEIGHT);
        let invocations = UVec3::new(cells.layout.columns(), strips, region.size.z);
        work.run((&MEASURE, "measure"), &bindings, invocations);
    }

    /// Makes it complete with the measurements that it has.
    pub fn close(&mut self, work: &mut Work) {
        self.readback = Some(work.read(&self.totals));
    }

    /// The measurements, once all are made and have arrived.
    pub fn try_results(&self) -> Option<Vec<Measurement>> {
        Some(self.interpret(self.readback.as_ref()?.try_get()?))
    }

    /// Waits for a complete survey's measurements.
    pub fn results(&self) -> Result<Vec<Measurement>, GpuError> {
        Ok(self.interpret(self.readback.as_ref().expect("a complete survey").wait()?))
    }

    fn interpret(&self, slots: Vec<Slot>) -> Vec<Measurement> {
        let wide = |[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
        let count = |totals: &Totals| wide([totals.population_low, totals.population_high]);
        let measurement = |(slot, &(world, has_margin)): (&Slot, &(Region, bool))| {
            let (visible, stored) = (&slot[0], &slot[usize::from(has_margin)]);
            let (min, end) = (world.end() - visible.from_end, world.min + visible.from_start);
            Measurement {
                population: count(visible),
                bounds: (count(visible) > 0).then(|| Region::between(min, end)),
                fingerprint: wide(visible.fingerprint),
                stored_population: count(stored),
                stored_fingerprint: wide(stored.fingerprint),
            }
        };
        slots.iter().zip(&self.taken).map(measurement).collect()
    }
}

impl Cells {
    /// This waits for the GPU.
    pub fn measure(&self, gpu: &Gpu) -> Result<Measurement, GpuError> {
        let mut survey = Survey::new(gpu, 1);
        gpu.finish(|work| survey.measure(work, self))?;
        Ok(survey.results()?[0])
    }
}
