//! What to run and how to show it, as plain data.

mod look;
mod presets;
mod request;
mod setup;

use serde::{Deserialize, Serialize};

pub use look::{Colouring, Framing, Look, PaletteName, Speed, Stack, View};
pub use presets::Preset;
pub use request::{Request, RequestError, RuleArgument, Size};
pub use setup::{Patch, Setup, Share, Soup, Start, Symmetry, random_seed};

/// All that it takes to make the same picture again, on any adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub setup: Setup,
    /// How many generations after its start the scene opens.
    pub generations: u64,
    pub look: Look,
}
