//! What the player says and does when the world has settled.

use crate::analysis::{Fate, Settled, census};
use crate::player::{Context, ExploreCommand, Notice, PlaybackCommand, WorldCommand};
use crate::scene::Speed;
use crate::timeline::Timeline;
use crate::words::message;

/// What a soup does once it has settled.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum WhenSettled {
    /// Pauses any world, but only at maximum speed.
    #[default]
    PauseFlatOut,
    PlayOn,
    Pause,
    Reseed,
}

impl WhenSettled {
    pub fn react(self, context: &mut Context, settled: Settled) {
        let Some(chapter) = context.timeline().map(Timeline::chapter) else { return };
        // A drawn or cleared world often repeats from the start, which is not worth a notice.
        let was_always_so = settled.generation == chapter.first_generation;
        if was_always_so && (chapter.is_edited || settled.kind == Fate::Extinct) {
            return;
        }
        let (status, is_playing) = (context.status().clone(), context.playback.is_playing());
        let reseeds = self == Self::Reseed && status.is_plain_soup;
        let pauses = match self {
            Self::PauseFlatOut => context.viewing.look.speed == Speed::Max && !was_always_so,
            Self::Pause => status.start.soup().is_some(),
            Self::PlayOn | Self::Reseed => false,
        };
        let go_there = PlaybackCommand::Seek(settled.generation);
        let mut notice = Notice::from(message!("world-settled", settled));
        if reseeds && is_playing {
            WorldCommand::NewSoup.execute(context);
            context.playback.schedule.observe_next();
            notice = message!("soup-settled", settled).into();
        } else if pauses && is_playing {
            go_there.execute(context);
            context.world_mut().statistics.end_graph_at(settled.generation);
        } else if !was_always_so {
            notice = notice.offering(message!("go-there"), go_there);
        }
        let has_objects = settled.kind != Fate::Extinct && census::suits(&status.rule).is_ok();
        if has_objects && !reseeds && !was_always_so {
            notice = notice.offering(message!("take-census"), ExploreCommand::TakeCensus);
        }
        context.tell(notice);
    }
}
