//! A player with a texture for a window, for the tests of the player and the interface.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use glam::UVec2;
use web_time::Instant;

use super::{Command, Event, Notice, Player};
use crate::gpu::Gpu;
use crate::pattern::Pattern;
use crate::platform;
use crate::scene::{Look, Scene, Setup};
use crate::testing::{Blocking, gpu};
use crate::view::Viewport;
use crate::world::WorldError;

/// Builds an array of `Command`s from commands of different types.
macro_rules! commands {
    ($($command:expr),* $(,)?) => { [$($crate::player::Command::from($command)),*] };
}
pub(crate) use commands;

pub struct TestPlayer {
    player: Player,
    target: wgpu::TextureView,
    /// The player's clock, which advances 1/60 s per turn however long the turn takes.
    now: Instant,
    pub frames: u32,
    _exit: Exit,
}

/// When dropped, waits for the tasks that the player has dropped.
struct Exit;

impl Drop for Exit {
    fn drop(&mut self) {
        platform::before_exit(async {});
    }
}

impl Deref for TestPlayer {
    type Target = Player;

    fn deref(&self) -> &Player {
        &self.player
    }
}

impl DerefMut for TestPlayer {
    fn deref_mut(&mut self) -> &mut Player {
        &mut self.player
    }
}

impl TestPlayer {
    pub const SIZE: UVec2 = UVec2::new(160, 120);

    /// Returns a player that is paused at its start, with motion reduced.
    pub fn new(setup: Setup) -> Self {
        Self::on(&gpu(), setup)
    }

    pub fn on(gpu: &Gpu, setup: Setup) -> Self {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let scene = Scene::of(setup, Look::default());
        let mut player = Self {
            player: Player::new(gpu, scene, format, Viewport::whole(Self::SIZE), true),
            target: gpu.texture("screen", Self::SIZE.extend(1), format, usage, |_| {}),
            now: Instant::now(),
            frames: 0,
            _exit: Exit,
        };
        // Small worlds settle at once, and most tests of flat out need them to run on.
        player.player.explorer.when_settled = super::WhenSettled::PlayOn;
        player.settle();
        player
    }

    /// Runs an update and a frame, each after every task has got as far as it can. Returns whether either was wanted.
    pub fn turn(&mut self) -> bool {
        self.try_turn(true).unwrap()
    }

    /// Takes a turn. If `awaits_tasks` is false, waits only for the player's own GPU work, as a window would.
    pub fn try_turn(&mut self, awaits_tasks: bool) -> Result<bool, WorldError> {
        self.wait(awaits_tasks)?;
        self.now += Duration::from_secs(1) / 60;
        self.player.update(self.now)?;
        self.wait(awaits_tasks)?;
        let wants_frame = self.wants_frame();
        if wants_frame {
            self.player.animate(self.now);
            self.player.draw(&self.target, |_| {});
            self.frames += 1;
        }
        Ok(wants_frame || self.next_update(self.now).is_some())
    }

    fn wait(&mut self, awaits_tasks: bool) -> Result<(), WorldError> {
        loop {
            let woken = platform::listen();
            self.collect()?;
            if self.playback().schedule.is_idle() && !(awaits_tasks && self.has_running_task()) {
                return Ok(());
            }
            woken.block();
        }
    }

    /// Whether some task will finish without a further update.
    fn has_running_task(&self) -> bool {
        let Player { context, editor, explorer, slides, atlas, minimap, .. } = &self.player;
        let (world, other) = (context.world(), context.session.other());
        let may_need_world = world.is_working()
            || explorer.is_searching()
            || explorer.census_progress().is_some()
            || explorer.identifying.progress().is_some()
            || slides.marking.is_working()
            || !editor.copying.is_empty();
        let is_queued =
            world.has_work() || other.is_some_and(|it| it.has_readers() && it.has_work());
        may_need_world && !is_queued
            || other.is_some_and(|it| it.is_lent())
            || world.statistics.confirming.is_some() && world.timeline().is_some()
            || explorer.tracker.sampling.is_some()
            || world.timeline().is_some_and(|it| it.has_running_jump())
            || atlas.is_working()
            || minimap.reading.is_some()
            || slides.preloader.loading.is_some()
            || context.viewing.compiling.is_some()
    }

    /// Takes turns until a paused player has nothing more to do.
    pub fn settle(&mut self) {
        assert!((0..5000).any(|_| !self.turn()), "it never comes to rest");
    }

    /// Executes the commands, and settles after each.
    pub fn run(&mut self, commands: impl IntoIterator<Item: Into<Command>>) {
        for command in commands {
            self.execute(command);
            self.settle();
        }
    }

    /// Returns the notices since the last call.
    pub fn notices(&mut self) -> Vec<Notice> {
        let notice = |event| if let Event::Notice(notice) = event { Some(notice) } else { None };
        self.take_events().into_iter().filter_map(notice).collect()
    }

    pub fn cells(&self) -> Pattern {
        let world = self.context.timeline().unwrap().world();
        world.cells().read(&world.gpu).block().unwrap()
    }
}
