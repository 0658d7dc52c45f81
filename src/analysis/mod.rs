//! What becomes of a world: when it settles, what it leaves, and where it still changes.
//!
//! A [`Detector`] samples the world as it is stepped, and never waits. Everything else is async, and works on a copy of
//! the timeline's past, so that a task can run it while the world plays.

mod activity;
pub mod atlas;
mod bisect;
pub mod census;
mod course;
mod following;
mod graph;
pub mod hunt;
pub mod identify;
mod isolation;
mod origin;
mod sampler;
mod settling;
pub mod sweep;
#[cfg(test)]
mod tests;

pub use activity::active_places;
pub use following::{census_around, follow_ships, objects_at, ship_velocity};
pub use graph::Graph;
pub use isolation::{Predecessor, isolate};
pub use origin::first_appearance;
pub use sampler::Sample;
pub use settling::{Detector, Fate, Settled, SettlingRun};
