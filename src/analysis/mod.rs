//! What becomes of a world: when it settles, what it leaves, and where it still burns.
//!
//! A [`Watch`] rides along with the stepping and never waits. All else waits for the GPU, and works
//! on a copy of the timeline's past, so that it can run on another thread while the world plays.

mod activity;
pub mod census;
mod graph;
mod monitor;
mod origin;
mod sampler;
mod scout;
mod settling;
#[cfg(test)]
mod tests;

pub use activity::active_places;
pub use graph::Graph;
pub use monitor::{Halt, Monitor};
pub use origin::first_appearance;
pub use sampler::Sample;
pub use settling::{Fate, Settled, Watch, run_until_settled};
