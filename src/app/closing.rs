//! Finishes pending saves after the window is hidden.

use std::time::Duration;

use futures_lite::future;
use web_time::Instant;

use super::{App, AppStage};
use crate::platform;
use crate::player::Notice;
use crate::world::WorldError;

/// How long to wait for the world's queued changes, so that they are saved too.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

impl App {
    /// If `was_cut_off`, the window did not close normally, and the next one offers to resume its world.
    pub(super) async fn close(mut self, was_cut_off: bool) {
        self.screen.window.set_visible(false);
        self.presenting = Default::default();
        self.interface.window.previews = Default::default();
        self.player.set_hidden(false);
        self.stage = AppStage::Closing;
        self.files.keep_only_saves();
        self.save_settings();
        let deadline = Instant::now() + GRACE_PERIOD;
        loop {
            let (woken, now) = (platform::listen(), Instant::now());
            let is_gpu_ok = self.update_without_drawing(now).is_ok();
            if !is_gpu_ok || now >= deadline {
                self.player.cancel_reads(is_gpu_ok);
            }
            self.collect_tasks();
            let is_changing = is_gpu_ok && self.player.is_working() && now < deadline;
            if !is_changing && !self.files.is_saving() && !self.talk.is_saving() {
                break;
            }
            let due = self
                .player
                .next_update(now)
                .filter(|_| is_gpu_ok && self.player.playback().schedule.is_idle());
            let wait = due.unwrap_or(now + GRACE_PERIOD).saturating_duration_since(now);
            future::or(woken, platform::sleep(wait)).await;
        }
        if let Err(error) = self.autosave.close(&self.player, was_cut_off).await {
            self.notify(Notice::of_error(error));
        }
    }

    fn update_without_drawing(&mut self, now: Instant) -> Result<(), WorldError> {
        self.player.collect()?;
        let is_idle = self.player.playback().schedule.is_idle();
        if is_idle && self.player.next_update(now).is_some() {
            self.player.update(now)?;
        }
        Ok(())
    }
}
