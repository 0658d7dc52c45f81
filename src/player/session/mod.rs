//! The worlds that are open, a 2D one and a 3D one, and which is shown.

mod history;
mod loan;
mod statistics;
mod status;
mod world;

pub use history::{CameraPolicy, WorldHistory};
pub use loan::Purpose;
pub use statistics::Statistics;
pub use status::{Replay, Status};
pub use world::OpenWorld;

use crate::gpu::Gpu;
use crate::pattern::Edges;
use crate::platform::Task;
use crate::rule::{Dimensions, Family};
use crate::scene::Setup;
use crate::timeline::Timeline;

pub struct Session {
    /// The 2D world, then the 3D one. Each is `None` until it is first asked for.
    worlds: [Option<OpenWorld>; 2],
    pub shown: Dimensions,
    /// The rule family, edges and width of the latest stand-in kernel, and the task that compiles it.
    pub stand_in: Option<((Family, Edges, u32), Task<()>)>,
}

fn index(dimensions: Dimensions) -> usize {
    usize::from(dimensions == Dimensions::Three)
}

impl Session {
    pub fn new(setup: &Setup) -> Self {
        let mut session =
            Self { worlds: [None, None], shown: setup.rule.dimensions(), stand_in: None };
        session.world_for(setup);
        session
    }

    pub fn shown(&self) -> &OpenWorld {
        self.world(self.shown).expect("a view is chosen only with its world")
    }

    pub fn shown_mut(&mut self) -> &mut OpenWorld {
        self.world_mut(self.shown).expect("a view is chosen only with its world")
    }

    /// The hidden world, which does not play.
    pub fn other(&self) -> Option<&OpenWorld> {
        self.worlds[1 - index(self.shown)].as_ref()
    }

    pub fn other_mut(&mut self) -> Option<&mut OpenWorld> {
        self.worlds[1 - index(self.shown)].as_mut()
    }

    pub fn world(&self, dimensions: Dimensions) -> Option<&OpenWorld> {
        self.worlds[index(dimensions)].as_ref()
    }

    pub fn world_mut(&mut self, dimensions: Dimensions) -> Option<&mut OpenWorld> {
        self.worlds[index(dimensions)].as_mut()
    }

    /// Returns the world with the same dimensions as `setup`, creating a placeholder if there is none.
    pub fn world_for(&mut self, setup: &Setup) -> &mut OpenWorld {
        self.worlds[index(setup.rule.dimensions())]
            .get_or_insert_with(|| OpenWorld::placeholder(setup))
    }

    pub fn open(&mut self, setup: Setup, gpu: &Gpu) -> &mut OpenWorld {
        let (world, gpu) = (self.world_for(&setup), gpu.clone());
        world.change(Purpose::Change, async move |history| {
            let fresh = Timeline::new(&gpu, setup).await?;
            history.push(fresh, CameraPolicy::Reset).await.map(|()| None)
        });
        world
    }

    pub fn close(&mut self, dimensions: Dimensions) {
        self.worlds[index(dimensions)] = None;
    }

    /// Drops the hidden world if it is only a placeholder for a scene that will now never come.
    pub fn close_other_if_empty(&mut self) {
        self.worlds[1 - index(self.shown)]
            .take_if(|it| it.timeline().is_none() && !it.is_working());
    }

    pub fn is_saving(&self) -> bool {
        self.worlds.iter().flatten().any(OpenWorld::is_saving)
    }

    pub fn is_working(&self) -> bool {
        self.shown().is_working() || self.is_saving()
    }
}
