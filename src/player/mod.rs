//! A scene in motion. It takes commands, and never waits for the GPU.

mod bookmark;
mod chronicle;
mod clock;
mod command;
mod drawing;
mod editing;
mod errand;
mod exploring;
mod job;
mod labels;
mod lineage;
mod lookout;
mod notice;
mod obey;
#[cfg(test)]
pub mod rig;
mod run;
mod schedule;
mod talk;
#[cfg(test)]
mod tests;
mod turns;

use std::collections::VecDeque;
use std::time::Instant;

pub use bookmark::{Bookmark, Place};
pub use chronicle::Chronicle;
use clock::Clock;
pub use command::{Command, Tool, WhenSettled};
pub use editing::BRUSHES;
use editing::Editor;
pub use exploring::Explorer;
pub use job::Job;
use lookout::Lookout;
pub use notice::{Event, Notice};
use run::Run;
pub use run::Status;
use schedule::Schedule;
pub use talk::Talk;

use crate::analysis::census::Object;
use crate::gpu::Gpu;
use crate::scene::{Language, Look, Scene, View};
use crate::view::{Pick, Viewer, Viewport};

pub struct Player {
    pub gpu: Gpu,
    look: Look,
    viewer: Viewer,
    /// The 2D world and the 3D one, once each has been asked for.
    runs: [Option<Run>; 2],
    /// There is one while playing.
    clock: Option<Clock>,
    schedule: Schedule,
    /// Whether the views and the counts are of the present.
    pub is_observed: bool,
    /// Whether the world may step again unobserved.
    is_pressing_on: bool,
    is_hidden: bool,
    /// Whether something that a panel shows has changed since the last frame.
    has_news: bool,
    reduced_motion: bool,
    /// With no room made for a caption.
    viewport: Viewport,
    talk: Talk,
    editor: Editor,
    explorer: Explorer,
    lookout: Lookout,
    picks: VecDeque<(Pick, Tool)>,
    events: Vec<Event>,
    /// When the last frame was drawn, if the cameras were still moving then.
    animated: Option<Instant>,
}

impl Player {
    /// It starts playing, unless motion is reduced.
    pub fn new(
        gpu: &Gpu,
        scene: Scene,
        format: wgpu::TextureFormat,
        viewport: Viewport,
        reduced_motion: bool,
    ) -> Self {
        let mut runs = [None, None];
        let index = usize::from(scene.setup.rule.is_3d());
        runs[index] = Some(Run::awaiting(&scene.setup));
        let (look, mut talk) = (scene.look.clone(), Talk::default());
        talk.show(scene.into());
        Self {
            gpu: gpu.clone(),
            look,
            viewer: Viewer::new(gpu, format, viewport),
            runs,
            clock: (!reduced_motion).then(|| Clock::start(Instant::now())),
            schedule: Schedule::new(gpu),
            is_observed: false,
            is_pressing_on: false,
            is_hidden: false,
            has_news: true,
            reduced_motion,
            viewport,
            talk,
            editor: Editor::default(),
            explorer: Explorer::default(),
            lookout: Lookout::default(),
            picks: VecDeque::new(),
            events: Vec::new(),
            animated: None,
        }
    }

    fn index(&self) -> usize {
        usize::from(self.look.view == View::Life3d)
    }

    fn run(&self) -> &Run {
        self.runs[self.index()].as_ref().expect("a view is chosen only with its world")
    }

    fn run_mut(&mut self) -> &mut Run {
        self.runs[self.index()].as_mut().expect("a view is chosen only with its world")
    }

    pub fn look(&self) -> &Look {
        &self.look
    }

    pub fn viewer(&self) -> &Viewer {
        &self.viewer
    }

    pub fn status(&self) -> &Status {
        &self.run().status
    }

    pub fn chronicle(&self) -> &Chronicle {
        &self.run().chronicle
    }

    pub fn talk(&self) -> &Talk {
        &self.talk
    }

    pub fn explorer(&self) -> &Explorer {
        &self.explorer
    }

    /// The generation that the world is at, or on its way to.
    pub fn destination(&self) -> u64 {
        self.run().destination()
    }

    /// What the pointer rests on.
    pub fn object_at_pointer(&self) -> Option<&Object> {
        self.lookout.named.as_ref().filter(|_| !self.look.view.is_voxels()).map(|seen| &seen.object)
    }

    pub fn is_following(&self) -> bool {
        self.lookout.velocity().is_some()
    }

    pub fn tool(&self) -> &Tool {
        self.editor.tool(self.look.view)
    }

    pub fn brush(&self) -> u32 {
        self.editor.brush
    }

    pub fn is_playing(&self) -> bool {
        self.clock.is_some()
    }

    pub fn is_orbiting(&self) -> bool {
        self.look.orbit && !self.reduced_motion && self.look.view != View::Flat
    }

    pub fn reduces_motion(&self) -> bool {
        self.reduced_motion
    }

    /// Whether the world is being made, changed or caught up.
    pub fn is_working(&self) -> bool {
        let run = self.run();
        let is_waiting = self.talk.is_waiting() || self.explorer.is_searching() || self.is_saving();
        run.is_away() || run.is_catching_up() || !run.orders.is_empty() || is_waiting
    }

    pub fn is_saving(&self) -> bool {
        self.runs.iter().flatten().any(Run::is_saving)
    }

    /// Generations a second.
    pub fn rate(&self) -> Option<f64> {
        self.clock.as_ref()?.rate()
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn tell(&mut self, notice: impl Into<Notice>) {
        self.events.push(Event::Notice(notice.into()));
        self.has_news = true;
    }

    pub fn set_viewport(&mut self, viewport: Viewport) {
        self.viewport = viewport;
        self.fit_stage();
    }

    fn fit_stage(&mut self) {
        let lines =
            self.talk.shown.as_ref().map_or(0, |scene| scene.caption.lines(self.talk.language));
        self.viewer.viewport = self.viewport.above(lines);
    }

    pub fn set_language(&mut self, language: Language) {
        self.talk.language = language;
    }

    /// While it is hidden, nothing steps or draws.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            self.restart_clock();
        }
    }

    fn restart_clock(&mut self) {
        self.clock = self.clock.take().map(|_| Clock::start(Instant::now()));
    }
}
