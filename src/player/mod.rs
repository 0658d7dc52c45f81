//! A scene in motion. It takes commands, and never waits for the GPU.
//!
//! Its owner calls [`Player::poll`] until the GPU is free, then takes turns between
//! [`Player::update`] and drawing a frame. An update steps the world for a few milliseconds and then
//! *observes* it: counts it, and reads it into the views' caches. Either may take several updates,
//! and the world does not step again until it has been observed.

mod chronicle;
mod clock;
mod command;
mod drawing;
mod editing;
mod errand;
mod exploring;
mod job;
mod lineage;
mod lookout;
mod notice;
mod obey;
#[cfg(test)]
pub mod rig;
mod run;
mod schedule;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use glam::UVec3;

pub use chronicle::Chronicle;
use clock::Clock;
pub use command::{Command, Tool};
pub use editing::BRUSHES;
use editing::Editor;
use errand::News;
pub use exploring::{Explorer, WhenSettled};
use lineage::Framed;
use lookout::Lookout;
pub use notice::{Event, Notice};
use run::Run;
pub use run::Status;
use schedule::{Schedule, Task};

use crate::analysis::census::Object;
use crate::gpu::{Gpu, GpuError, Work};
use crate::pattern::{Edges, Region};
use crate::scene::{Colouring, Framing, Look, Scene, View};
use crate::view::{Motion, Pick, Viewer, Viewport};
use crate::world::WorldError;

/// A frame that comes later than this after the one before does not make the cameras jump.
const LONGEST_FRAME: f64 = 0.1;
/// How often a job on another thread is asked whether it has ended.
const JOB_POLL: Duration = Duration::from_millis(30);
/// A pattern on the plane opens with at least this much in view, since it is about to spread.
const FIRST_VIEW: UVec3 = UVec3::new(64, 48, 1);

pub struct Player {
    gpu: Gpu,
    look: Look,
    viewer: Viewer,
    /// The 2D world and the 3D one, once each has been asked for.
    runs: [Option<Run>; 2],
    /// There is one while playing.
    clock: Option<Clock>,
    schedule: Schedule,
    is_observed: bool,
    is_hidden: bool,
    /// Whether something that a panel shows has changed since the last frame.
    has_news: bool,
    reduced_motion: bool,
    orbiting: bool,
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
        runs[index] = Some(Run::new(scene.setup, scene.generations));
        Self {
            gpu: gpu.clone(),
            look: scene.look,
            viewer: Viewer::new(gpu, format, viewport),
            runs,
            clock: (!reduced_motion).then(|| Clock::start(Instant::now())),
            schedule: Schedule::new(gpu),
            is_observed: false,
            is_hidden: false,
            has_news: true,
            reduced_motion,
            orbiting: false,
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

    pub fn explorer(&self) -> &Explorer {
        &self.explorer
    }

    /// The generation that the world is at, or on its way to.
    pub fn destination(&self) -> u64 {
        self.run().destination()
    }

    /// What the pointer rests on.
    pub fn object_at_pointer(&self) -> Option<&Object> {
        self.lookout.named.as_ref().map(|seen| &seen.object)
    }

    pub fn is_following(&self) -> bool {
        self.lookout.pursued().is_some()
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
        self.orbiting && !self.reduced_motion && self.look.view != View::Flat
    }

    pub fn reduces_motion(&self) -> bool {
        self.reduced_motion
    }

    /// Whether the world is being made, changed or caught up.
    pub fn is_working(&self) -> bool {
        let run = self.run();
        run.is_away() || run.is_catching_up() || !run.orders.is_empty()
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
        self.viewer.viewport = viewport;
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

    /// Takes in what has finished, and answers whether the GPU is free.
    pub fn poll(&mut self) -> Result<bool, WorldError> {
        self.gpu.check()?;
        let is_free = !self.schedule.is_busy();
        if let Some(generation) = self.run_mut().take_revision().filter(|_| self.index() == 0) {
            self.forget_from(generation);
        }
        self.has_news |= self.run_mut().collect();
        if let Some(news) = self.run_mut().welcome() {
            self.hear(news)?;
        }
        match self.run_mut().inquire() {
            Ok(settled) => settled.into_iter().for_each(|settled| self.announce(settled)),
            Err(halt) => self.tell(format!("cannot tell whether the world has settled: {halt}")),
        }
        self.hear_explorer().unwrap_or_else(|halt| self.tell(halt.to_string()));
        self.hear_lookout();
        while let Some(picked) = self.picks.front().and_then(|(pick, _)| pick.try_get()) {
            if let Some((_, tool)) =
                self.picks.pop_front().filter(|_| self.look.view == View::Life3d)
            {
                self.sculpt(&tool, picked);
            }
        }
        Ok(is_free)
    }

    fn hear(&mut self, news: Result<News, WorldError>) -> Result<(), WorldError> {
        (self.has_news, self.is_observed) = (true, false);
        self.restart_clock();
        let index = self.index();
        match news {
            Ok(News::Done(Framed::Afresh)) => self.frame_afresh(),
            Ok(News::Done(Framed::AsBefore)) => {}
            Ok(News::Remark(notice)) => self.tell(notice),
            Ok(News::Copied(text, cells)) => {
                self.editor.copied = Some(cells);
                self.events.push(Event::Copied(text));
            }
            Ok(News::Snapshot(path, file)) => self.events.push(Event::Snapshot(path, file)),
            Err(error) if self.run().timeline().is_some() => self.tell_of_failure(error),
            Err(error) if self.runs[1 - index].is_some() => {
                self.tell(error);
                (self.runs[index], self.look.view) = (None, [View::Life3d, View::Flat][index]);
            }
            Err(error) => return Err(error),
        }
        // A selection does not outlive the part of the world that it was on.
        let status = self.status();
        let is_lost = |selection| index == 0 && status.size_to_hold(selection) != status.size;
        if self.editor.selection.is_some_and(is_lost) {
            self.editor.selection = None;
        }
        Ok(())
    }

    /// A colouring that may have been the cause is given up, or it would be tried for ever.
    fn tell_of_failure(&mut self, error: WorldError) {
        if matches!(error, WorldError::Gpu(_)) {
            self.look.colouring = Colouring::Cells;
        }
        self.tell(error);
    }

    fn frame_afresh(&mut self) {
        let Some(timeline) = self.runs[self.index()].as_ref().and_then(Run::timeline) else {
            return;
        };
        let (world, mut subject) = (timeline.world(), timeline.setup().seeded());
        if world.edges() == Edges::Grow {
            let around =
                |it: Region| it.union(Region::centred(FIRST_VIEW).moved(it.centre().as_ivec3()));
            subject = subject.map(around);
        }
        self.viewer.open(world, subject, &self.look);
        if !world.rule().is_3d() {
            self.editor.selection = None;
            if subject.is_none() && self.look.framing == Framing::default() {
                self.viewer.cameras.sheet.cover(&self.viewer.viewport);
            }
        }
        self.look.framing = Framing::default();
    }

    /// Gives the GPU its next work. Call it only when that is free.
    pub fn update(&mut self, now: Instant) -> Result<(), GpuError> {
        if self.is_hidden {
            return Ok(());
        }
        self.grant_wishes();
        let mut work = self.schedule.work(Task::Step);
        if let Err(refusal) = self.run_mut().obey(&mut work) {
            self.tell(refusal);
        }
        let may_play = self.is_observed && !self.run().is_catching_up();
        let clock = self.clock.as_mut().filter(|_| may_play);
        let due = clock.map_or(0, |clock| clock.due(now, self.look.speed));
        match self.run_mut().advance(&mut work, due) {
            Ok(made) => {
                self.clock.iter_mut().filter(|_| may_play).for_each(|clock| clock.pay(now, made))
            }
            Err(stop) => {
                self.clock = None;
                self.tell_of_failure(stop);
            }
        }
        self.schedule.submit(Task::Step, work);

        let mut work = self.schedule.work(Task::Observe);
        self.keep_pace();
        let observed = self.observe(&mut work);
        if !self.run().is_catching_up() {
            self.look_out(&mut work, now);
        }
        self.schedule.submit(Task::Observe, work);
        self.is_observed = match observed {
            Err(error @ GpuError::OutOfMemory) => {
                self.tell(error.to_string());
                self.obey(Command::SetView(View::Flat));
                false
            }
            other => other?,
        };
        Ok(())
    }

    /// The view comes before the count, so that an edit shows at once however large the world is.
    fn observe(&mut self, work: &mut Work) -> Result<bool, GpuError> {
        let index = self.index();
        let Some(run) = &mut self.runs[index] else { return Ok(false) };
        if run.is_catching_up() {
            run.survey(work);
            return Ok(false);
        }
        let Some(timeline) = run.timeline_mut() else { return Ok(false) };
        match timeline.prepare(work) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(error) => {
                self.tell_of_failure(error);
                return Ok(false);
            }
        }
        Ok(self.viewer.refresh(work, timeline, &self.look)? && run.survey(work))
    }

    /// When to poll and update again, if nothing else happens first.
    pub fn next_update(&self, now: Instant) -> Option<Instant> {
        let is_behind =
            !self.is_observed || self.is_working() || self.chronicle().watch.is_waiting();
        let has_job =
            self.chronicle().is_inquiring() || self.explorer.is_busy() || self.lookout.has_job();
        let times = [
            (is_behind || !self.picks.is_empty()).then_some(now),
            has_job.then_some(now + JOB_POLL),
            self.next_look(now).filter(|_| !has_job).map(|(_, due)| due),
            self.clock.as_ref().map(|clock| clock.next_due(self.look.speed)),
        ];
        times.into_iter().flatten().min().filter(|_| !self.is_hidden)
    }

    pub fn wants_frame(&self) -> bool {
        !self.is_hidden && (self.has_news || self.is_orbiting() || self.viewer.is_stale(&self.look))
    }

    /// Draws the world, then lets `overlay` draw over it, and submits both.
    pub fn draw(
        &mut self,
        now: Instant,
        target: &wgpu::TextureView,
        overlay: impl FnOnce(&mut Work),
    ) {
        let seconds =
            self.animated.map_or(1.0 / 60.0, |then| (now - then).as_secs_f64().min(LONGEST_FRAME));
        let motion = if self.reduced_motion { Motion::INSTANT } else { Motion { seconds } };
        let (view, viewport, orbiting) = (self.look.view, self.viewer.viewport, self.is_orbiting());
        // The camera holds still under a pointer that is aiming at cubes.
        let may_follow = !self.reduced_motion && (self.is_playing() || *self.tool() == Tool::Move);
        self.viewer.follow(view, self.status().measurement.bounds, may_follow);
        self.viewer.cameras.animate(view, &viewport, motion, orbiting);
        self.animated = (orbiting || self.viewer.cameras.is_moving(view)).then_some(now);

        self.viewer.marks = self.marks();
        let mut work = self.schedule.work(Task::Draw);
        self.viewer.draw(&mut work, target, &self.look);
        overlay(&mut work);
        self.schedule.submit(Task::Draw, work);
        self.has_news = false;
    }
}
