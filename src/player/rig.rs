//! A player with a texture for a window, for the tests of the player and the interface.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::{Command, Event, Notice, Player};
use crate::gpu::Gpu;
use crate::pattern::Pattern;
use crate::scene::{Look, Scene, Setup};
use crate::testing::gpu;
use crate::view::Viewport;
use crate::world::WorldError;

pub struct Rig {
    pub player: Player,
    target: wgpu::TextureView,
    /// The player's time, which runs at 60 turns a second however long they take.
    now: Instant,
    pub frames: u32,
}

impl Rig {
    pub const SIZE: UVec2 = UVec2::new(160, 120);

    /// Paused at its start, with motion reduced.
    pub fn new(setup: Setup) -> Self {
        Self::on(&gpu(), setup)
    }

    pub fn on(gpu: &Gpu, setup: Setup) -> Self {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let scene = Scene::of(setup, Look::default());
        let mut rig = Self {
            player: Player::new(gpu, scene, format, Viewport::whole(Self::SIZE), true),
            target: gpu.texture(Self::SIZE.extend(1), format, usage, |_| {}),
            now: Instant::now(),
            frames: 0,
        };
        rig.settle();
        rig
    }

    /// An update and a frame, if either is wanted. It answers whether one was.
    pub fn turn(&mut self) -> bool {
        self.try_turn().unwrap()
    }

    pub fn try_turn(&mut self) -> Result<bool, WorldError> {
        self.wait()?;
        self.now = self.now.max(Instant::now()) + Duration::from_secs(1) / 60;
        self.player.update(self.now)?;
        self.wait()?;
        let wants_frame = self.player.wants_frame();
        if wants_frame {
            self.player.draw(self.now, &self.target, |_| {});
            self.frames += 1;
        }
        Ok(wants_frame || self.player.next_update(self.now).is_some())
    }

    fn wait(&mut self) -> Result<(), WorldError> {
        let is_elsewhere = |player: &Player| {
            let has_job = player.chronicle().is_inquiring() || player.explorer.has_job();
            player.run().is_away()
                || player.runs.iter().flatten().any(|run| run.is_away() && run.is_saving())
                || has_job
                || player.lookout.has_job()
                || player.talk.has_job()
        };
        while !self.player.poll()? || is_elsewhere(&self.player) {
            std::thread::sleep(Duration::from_micros(200));
        }
        Ok(())
    }

    /// Takes turns until a paused player has nothing more to do.
    pub fn settle(&mut self) {
        assert!((0..5000).any(|_| !self.turn()), "it never comes to rest");
    }

    pub fn obey(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            self.player.obey(command);
            self.settle();
        }
    }

    /// What the player has said since it was last asked.
    pub fn notices(&mut self) -> Vec<Notice> {
        let notice = |event| if let Event::Notice(notice) = event { Some(notice) } else { None };
        self.player.take_events().into_iter().filter_map(notice).collect()
    }

    pub fn cells(&self) -> Pattern {
        self.player.run().timeline().unwrap().world().cells().read(&self.player.gpu).unwrap()
    }
}
