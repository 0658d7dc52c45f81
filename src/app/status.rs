//! The status text that describes the world to screen readers in a browser.

use super::App;
use crate::platform;
use crate::player::Player;
use crate::words::{Count, Message, message};

#[derive(Default)]
pub struct SpokenStatus {
    /// The status from when the world settled. It is reused, so that later generations are not each announced.
    settled: Option<Message>,
}

impl SpokenStatus {
    fn of_world(&mut self, player: &Player) -> Option<Message> {
        let status = player.status();
        let [generation, population] =
            [status.generation, status.measurement.population].map(Count);
        let counts = message!("status", generation, population);
        let has_settled = player.statistics().settled.is_some();
        self.settled.take_if(|_| !has_settled || !player.is_playing());
        match (player.is_playing(), has_settled) {
            _ if player.is_working() => None,
            (true, true) => Some(self.settled.get_or_insert(counts).clone()),
            (true, false) => Some(message!("running")),
            // The last step may not have been counted yet.
            (false, _) => Some(counts).filter(|_| status.generation == player.destination()),
        }
    }
}

impl App {
    pub(super) fn show_status(&mut self) {
        let (slides, notices) = (&self.player.slides, &self.interface.notices);
        let world = self.status.of_world(&self.player).filter(|_| !self.files.is_reading());
        let said = notices.error.iter().chain(&world).map(|it| it.sentence(slides.language));
        // A slide's caption is announced like a notice.
        let caption =
            slides.shown.as_ref().map(|it| it.caption.title.translate(slides.language).into());
        let notice = notices.latest().map(|it| it.sentence(slides.language)).or(caption);
        let status = Vec::from_iter(said).join(". ");
        platform::show_status(&status, &notice.unwrap_or_default(), slides.language);
        self.note_visit();
    }
}
