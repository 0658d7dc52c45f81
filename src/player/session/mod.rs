//! The worlds that are open, a 2D one and a 3D one, and which is shown.

mod history;
mod loan;
mod statistics;
mod status;
mod world;

pub use history::{Framed, WorldHistory};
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
    /// The 2D one first. Each is there once it has been asked for.
    worlds: [Option<OpenWorld>; 2],
    pub shown: Dimensions,
    /// The kind of world for which a stand-in has last been compiled, and the task that does so.
    pub stand_in: Option<((Family, Edges, u32), Task<()>)>,
}

fn index(dimensions: Dimensions) -> usize {
    usize::from(dimensions == Dimensions::Three)
}

impl Session {
    pub fn awaiting(setup: &Setup) -> Self {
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

    /// The one that is out of view. It stands still.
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

    /// The one whose place a world with that setup takes.
    pub fn world_for(&mut self, setup: &Setup) -> &mut OpenWorld {
        self.worlds[index(setup.rule.dimensions())]
            .get_or_insert_with(|| OpenWorld::awaiting(setup))
    }

    pub fn open(&mut self, setup: Setup, gpu: &Gpu) -> &mut OpenWorld {
        let (world, gpu) = (self.world_for(&setup), gpu.clone());
        world.change(Purpose::Change, async move |history| {
            history.push(Timeline::new(&gpu, setup).await?, Framed::Afresh).await.map(|()| None)
        });
        world
    }

    pub fn close(&mut self, dimensions: Dimensions) {
        self.worlds[index(dimensions)] = None;
    }

    /// Drops the world out of view if it was only awaiting a scene, which will now never come.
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
