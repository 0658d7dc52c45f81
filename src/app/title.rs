//! The window's title.

use crate::pattern::{Edges, SizeText};
use crate::player::Player;
use crate::words::{Message, ToMessage, message};

pub fn size_label(edges: Edges, size: glam::UVec3) -> Message {
    if edges == Edges::Grow { message!("title-on-plane") } else { SizeText(size).message() }
}

/// Screen readers and task bars show the title, so it omits counts while they would change every frame.
pub fn title(player: &Player) -> String {
    let (status, slides) = (player.status(), &player.slides);
    let translate = |message: Message| message.translate(slides.language);
    let size = translate(size_label(status.edges, status.size));
    let (generation, population) = (status.generation, status.measurement.population);
    let state = translate(
        match (player.is_playing(), player.is_working() && !player.is_playing_in_leaps()) {
            // A single step is a replay too, but too short to mention.
            (_, true) => match player.replay().filter(|replay| replay.goal - replay.first > 1) {
                Some(replay) => message!("title-working-towards", goal = replay.goal),
                None => message!("working"),
            },
            (true, _) => message!("running"),
            _ => message!("title-paused", generation, population),
        },
    );
    let fate = player.statistics().settled.map(|it| format!(" ({})", translate(it.message())));
    let (number, count) = (slides.place + 1, slides.count());
    let slide = translate(match (slides.is_blank, slides.is_presenting) {
        (true, _) => message!("title-blank", number, count),
        (_, true) => message!("title-presenting", number, count),
        _ => message!("title-at-slide", number, count),
    });
    let steps = slides.slide(slides.place).map_or(0, |it| it.steps.len());
    let step = (slides.step > 0).then(|| {
        format!(", {}", translate(message!("presenter-step", number = slides.step, count = steps)))
    });
    let slide = if count > 0 { slide + &step.unwrap_or_default() + ": " } else { String::new() };
    format!("{slide}{} {size}, {state}{} - Vida", status.rule.title(), fate.unwrap_or_default())
}
