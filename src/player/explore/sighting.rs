//! An object that was seen at some generation, and whether it is still there.

use crate::analysis::census::{Census, Object};
use crate::analysis::census_around;
use crate::pattern::{Region, Topology};
use crate::player::Context;
use crate::world::{World, WorldError};

/// The side of the smallest and of the largest window in which an object is looked for again.
const SIDES: [u32; 2] = [160, 1024];

/// An object, and the generation at which it was seen.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub object: Object,
    pub generation: u64,
    /// Whether the object had only just formed. In earlier generations, its future place is highlighted.
    pub is_new: bool,
}

impl Sighting {
    pub fn of(object: Object, generation: u64) -> Self {
        Self { object, generation, is_new: false }
    }

    pub fn of_place(bounds: Region, generation: u64) -> Self {
        Self::of(Object { bounds, form: None }, generation)
    }

    pub(super) fn place_at(&self, generation: u64, context: &Context) -> Region {
        self.place_on(context.status().topology(), generation)
    }

    fn place_on(&self, topology: Topology, generation: u64) -> Region {
        let generation = if self.is_new { generation.max(self.generation) } else { generation };
        self.object.reach_after(generation as f64 - self.generation as f64, topology)
    }

    /// The side of a window that would hold the object, as an argument for [`census_around`].
    fn needed_side(&self) -> u32 {
        let size = self.place_on(Topology::PLANE, self.generation).size;
        if size.z > 1 { 4 * (size.max_element() + 8) } else { size.max_element() + 64 }
    }

    pub(super) fn window_side(&self) -> u32 {
        self.needed_side().clamp(SIDES[0], SIDES[1])
    }

    /// Whether the census of a window has the object at its expected place.
    pub(super) fn is_among(&self, census: &Census, topology: Topology) -> bool {
        let place = self.place_on(topology, census.generation);
        // A window's census may not name a gun, what is larger than the window, or what is still forming.
        let may_be_nameless = self.is_new || self.object.form.as_ref().is_some_and(|it| it.emits);
        let is_it = |it: &Object| {
            it.code() == self.object.code()
                || it.form.is_none() && may_be_nameless
                || self.needed_side() > SIDES[1]
        };
        self.is_new && census.generation <= self.generation
            || census.objects().any(|it| is_it(it) && it.bounds.intersection(place).is_some())
    }

    pub(super) async fn is_in(&self, world: &World) -> Result<bool, WorldError> {
        let topology = world.topology();
        let middle = self.place_on(topology, world.generation()).middle();
        let census = census_around(world, middle, self.window_side()).await?;
        Ok(census.is_some_and(|it| self.is_among(&it, topology)))
    }
}
