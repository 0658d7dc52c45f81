//! The player's turns: taking in what has finished, giving the GPU more, and drawing.
//!
//! Its owner calls [`Player::poll`] until the GPU is free, then takes turns between
//! [`Player::update`] and drawing a frame. An update steps the world for a few milliseconds and then
//! *observes* it: counts it, and reads it into the views' caches. Either may take several updates,
//! and the world does not step again until it has been observed. Flat out, a world that is slow to
//! observe steps for several updates first.

use std::time::{Duration, Instant};

use super::errand::News;
use super::lineage::Framed;
use super::run::Run;
use super::schedule::Task;
use super::{Command, Event, Player, Tool};
use crate::gpu::{GpuError, Work};
use crate::pattern::Region;
use crate::scene::{Colouring, Framing, Speed, Timing, View};
use crate::view::{Motion, ORBIT_RATE};
use crate::world::WorldError;

/// A frame that comes later than this after the one before does not make the cameras jump.
const LONGEST_FRAME: f64 = 0.25;
/// How often a job on another thread is asked whether it has ended.
const JOB_POLL: Duration = Duration::from_millis(30);

impl Player {
    /// Takes in what has finished, and answers whether the GPU is free.
    pub fn poll(&mut self) -> Result<bool, WorldError> {
        self.gpu.check()?;
        let is_free = !self.schedule.is_busy();
        self.talk.prepare(&self.gpu);
        if let Some(news) = self.run_mut().welcome() {
            self.hear(news)?;
        }
        self.hear_other_world();
        if let Some(generation) = self.run_mut().take_revision().filter(|_| self.index() == 0) {
            self.forget_from(generation);
        }
        self.has_news |= self.run_mut().collect();
        if let Some(caveat) = self.run_mut().take_caveat() {
            self.tell(caveat);
        }
        match self.run_mut().inquire() {
            Ok(None) => {}
            Ok(Some(settled)) => self.announce(settled),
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

    /// The world that is out of view stands still, but its errand must end if that is a save, or before
    /// a slide can take its place.
    fn hear_other_world(&mut self) {
        let index = 1 - self.index();
        let Some(other) = &mut self.runs[index] else { return };
        if !other.is_saving() && !self.talk.is_waiting() {
            return;
        }
        match other.welcome() {
            Some(Ok(News::Snapshot(path, file))) => {
                self.events.push(Event::Snapshot(path, file));
                self.has_news = true;
            }
            Some(Err(error)) => self.tell(error),
            _ => {}
        }
    }

    fn hear(&mut self, news: Result<News, WorldError>) -> Result<(), WorldError> {
        self.has_news = true;
        self.is_observed = false;
        self.is_pressing_on = false;
        self.restart_clock();
        let index = self.index();
        match news {
            Ok(News::Done(Framed::Afresh)) => self.frame_afresh(None),
            Ok(News::Done(Framed::AsBefore)) => {}
            Ok(News::Remark(notice)) => self.tell(notice),
            Ok(News::Copied(text, cells)) => {
                self.editor.copied = Some(cells);
                self.events.push(Event::Copied(text));
            }
            Ok(News::Snapshot(path, file)) => self.events.push(Event::Snapshot(path, file)),
            Ok(News::Captured(mut scene, command)) => {
                // Another slide's words are not those of a new one.
                let is_another = command == Command::AddSlide && self.talk.slides() > 0;
                if let Some(shown) = self.talk.shown.as_ref().filter(|_| !is_another) {
                    scene.caption = shown.caption.clone();
                }
                self.events.push(Event::Captured(scene, command));
            }
            Err(error) if self.run().timeline().is_some() => self.tell_of_failure(error),
            Err(error) if self.runs[1 - index].is_some() => {
                self.tell(error);
                self.runs[index] = None;
                self.look.view = [View::Life3d, View::Flat][index];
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
        if matches!(error, WorldError::Gpu(_) | WorldError::NoRoom { .. }) {
            self.look.colouring = Colouring::Cells;
        }
        self.tell(error);
    }

    pub(super) fn frame_afresh(&mut self, occupied: Option<Region>) {
        let Some(timeline) = self.runs[self.index()].as_ref().and_then(Run::timeline) else {
            return;
        };
        self.viewer.open(timeline, occupied, &self.look, true);
        if !timeline.world().rule().is_3d() {
            self.editor.selection = None;
            let is_slide = self.talk.shown.is_some() && self.talk.slides() > 0;
            if timeline.setup().seeded().is_none()
                && self.look.framing == Framing::default()
                && !is_slide
            {
                self.viewer.cameras.sheet.cover(&self.viewer.viewport);
            }
        }
        self.look.framing = Framing::default();
    }

    /// Gives the GPU its next work. Call it only when that is free.
    pub fn update(&mut self, now: Instant) -> Result<(), WorldError> {
        if self.is_hidden {
            return Ok(());
        }
        self.stage(now)?;
        self.grant_wishes();
        self.schedule.set_flat_out(self.is_playing() && self.look.speed == Speed::Max);
        if self.viewer.cameras.is_moving(self.look.view) && self.lookout.velocity().is_none() {
            self.schedule.forgive_debt();
        }
        self.finish_other_save();
        let (mut work, has_orders) = (self.schedule.work(Task::Step), self.is_working());
        if let Err(refusal) = self.run_mut().obey(&mut work) {
            self.tell(refusal);
        }
        let is_ready = self.is_observed || std::mem::take(&mut self.is_pressing_on);
        let may_play = is_ready && !self.run().is_catching_up() && !self.talk.is_blank;
        let clock = self.clock.as_mut().filter(|_| may_play);
        let due = clock.map_or(0, |clock| clock.due(now, self.look.speed));
        let due = self.due_before_stop(due);
        match self.run_mut().advance(&mut work, due) {
            Ok(made) => {
                if let Some(clock) = &mut self.clock
                    && may_play
                {
                    clock.pay(now, made);
                }
            }
            Err(stop) => {
                self.clock = None;
                self.tell_of_failure(stop);
            }
        }
        self.schedule.submit(Task::Step, work);
        if due > 0 && !has_orders && self.schedule.is_steppings_turn() {
            self.is_observed = false;
            self.is_pressing_on = true;
            return Ok(());
        }

        let mut work = self.schedule.work(Task::Observe);
        self.keep_pace();
        let observed = self.observe(&mut work);
        if !self.run().is_catching_up() {
            self.look_out(&mut work, now);
        }
        self.schedule.submit(Task::Observe, work);
        self.is_observed = match observed {
            Err(error @ (GpuError::OutOfMemory | GpuError::NoVolumes)) => {
                self.tell(error.to_string());
                self.obey(Command::SetView(View::Flat));
                false
            }
            other => other?,
        };
        Ok(())
    }

    /// Carries out the orders of the world that is out of view, as far as its last save.
    fn finish_other_save(&mut self) {
        let index = 1 - self.index();
        let Some(other) = self.runs[index].as_mut().filter(|run| run.is_saving()) else { return };
        let mut work = self.schedule.work(Task::Step);
        let outcome = other.obey(&mut work).and_then(|()| other.advance(&mut work, 0));
        self.schedule.submit(Task::Step, work);
        if let Err(error) = outcome {
            self.tell(error);
        }
    }

    /// A slide may pause by itself, once.
    fn due_before_stop(&mut self, due: u64) -> u64 {
        let now = self.run().timeline().map(|timeline| timeline.now().generation);
        let Some((stop, now)) = self.talk.stop.zip(now) else { return due };
        if now >= stop {
            self.talk.stop = None;
            self.clock = None;
            self.has_news = true;
        }
        due.min(stop.saturating_sub(now))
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
        let has_job = self.chronicle().is_inquiring()
            || self.explorer.is_busy()
            || self.talk.has_job()
            || self.lookout.has_job();
        let times = [
            (is_behind || !self.picks.is_empty()).then_some(now),
            has_job.then_some(now + JOB_POLL),
            self.next_look(now).filter(|_| !has_job).map(|(_, due)| due),
            self.clock
                .as_ref()
                .filter(|_| !self.talk.is_blank)
                .map(|clock| clock.next_due(self.look.speed)),
        ];
        times.into_iter().flatten().min().filter(|_| !self.is_hidden)
    }

    pub fn wants_frame(&self) -> bool {
        let is_moving = self.is_orbiting() || self.is_fading() || self.viewer.is_stale(&self.look);
        !self.is_hidden && (self.has_news || is_moving && !self.talk.is_blank)
    }

    fn is_fading(&self) -> bool {
        self.talk.shown.is_some() && self.talk.age < Timing::FADE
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
        let view = self.look.view;
        let viewport = self.viewer.viewport;
        let orbiting = self.is_orbiting();
        // The camera holds still under a pointer that is aiming at cubes.
        let may_follow = !self.reduced_motion && (self.is_playing() || *self.tool() == Tool::Move);
        self.viewer.follow(view, self.status().measurement.bounds, may_follow);
        self.viewer.cameras.animate(
            view,
            &viewport,
            motion,
            if orbiting { ORBIT_RATE * seconds } else { 0.0 },
        );
        // The titles of this frame were laid out before it, so one more is needed once they are whole.
        let was_fading = self.is_fading();
        self.talk.age += motion.seconds;
        self.animated =
            (orbiting || was_fading || self.viewer.cameras.is_moving(view)).then_some(now);

        self.viewer.marks = self.marks();
        let mut work = self.schedule.work(Task::Draw);
        self.viewer.draw(&mut work, target, &self.look);
        overlay(&mut work);
        self.schedule.submit(Task::Draw, work);
        self.has_news = was_fading;
    }
}
