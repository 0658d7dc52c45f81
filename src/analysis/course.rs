//! The path of an object on the plane, for predicting collisions.

use glam::{DVec2, IVec3, UVec3};

use crate::pattern::Region;

/// A box that moves steadily, and holds an object and its neighbouring cells at all times.
#[derive(Clone, Copy)]
pub struct Course {
    min: DVec2,
    end: DVec2,
    pub velocity: DVec2,
}

impl Course {
    /// The course of an object whose next period lies in `envelope`.
    pub fn of(envelope: Region, shift: IVec3, period: u32) -> Self {
        let swept = envelope.union(envelope.moved(-shift)).grown(UVec3::ONE);
        let [min, end] = [swept.min, swept.end()].map(|corner| corner.truncate().as_dvec2());
        Self { min, end, velocity: shift.truncate().as_dvec2() / f64::from(period) }
    }

    /// The course of cells that stay in `bounds`.
    pub fn still(bounds: Region) -> Self {
        Self::of(bounds, IVec3::ZERO, 1)
    }

    pub fn after(self, generations: u64) -> Self {
        let way = self.velocity * generations as f64;
        Self { min: self.min + way, end: self.end + way, ..self }
    }

    /// Whether the two may collide. Objects with equal velocities are assumed not to touch now, and so never meet.
    pub fn may_meet(&self, other: &Self) -> bool {
        self.velocity != other.velocity && self.overlaps_within(other, f64::INFINITY)
    }

    /// Whether the boxes overlap now, or will within `generations`.
    pub fn overlaps_within(&self, other: &Self, generations: f64) -> bool {
        let closing = self.velocity - other.velocity;
        // On an axis along which they do not close, the times are infinite.
        let times =
            [other.min - self.end + 0.5, other.end - self.min - 0.5].map(|gap| gap / closing);
        let (from, until) =
            (times[0].min(times[1]).max_element(), times[0].max(times[1]).min_element());
        from.max(0.0) <= until.min(generations) && from < f64::INFINITY
    }
}
