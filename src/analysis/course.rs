//! The path of an object through empty space, for predicting collisions.

use glam::{DVec3, IVec3, UVec3};

use crate::pattern::Region;

/// A box that moves steadily, and holds an object and its neighbouring cells at all times.
#[derive(Clone, Copy)]
pub struct Course {
    pub min: DVec3,
    pub end: DVec3,
    pub velocity: DVec3,
}

impl Course {
    /// The course of an object whose next period lies in `envelope`.
    pub fn of(envelope: Region, shift: IVec3, period: u32) -> Self {
        let swept = envelope.union(envelope.moved(-shift)).grown(UVec3::ONE);
        let [min, end] = [swept.min, swept.end()].map(|corner| corner.as_dvec3());
        Self { min, end, velocity: shift.as_dvec3() / f64::from(period) }
    }

    /// Whether any ship among `objects` may collide with one of `others`.
    pub fn may_any_meet(objects: &[Self], others: &[Self]) -> bool {
        let mut ships = objects.iter().filter(|it| it.velocity != DVec3::ZERO);
        ships.any(|ship| others.iter().any(|it| ship.may_meet(it)))
    }

    /// Whether the two may collide. Objects with equal velocities are assumed not to touch now, and so never meet.
    fn may_meet(&self, other: &Self) -> bool {
        let closing = self.velocity - other.velocity;
        // On an axis along which they do not close, the times are infinite.
        let times =
            [other.min - self.end + 0.5, other.end - self.min - 0.5].map(|gap| gap / closing);
        let (from, until) =
            (times[0].min(times[1]).max_element(), times[0].max(times[1]).min_element());
        closing != DVec3::ZERO && from.max(0.0) <= until && from < f64::INFINITY
    }
}
