//! The window's title.

use crate::pattern::{Edges, SizeText};
use crate::player::Player;

/// Screen readers and task bars show it. It has no numbers while they would change every frame.
pub fn title(player: &Player) -> String {
    let status = player.status();
    let size = if status.edges == Edges::Grow {
        "on the plane".into()
    } else {
        SizeText(status.size).to_string()
    };
    let state = match (player.is_playing(), player.is_working()) {
        (_, true) => "working".into(),
        (true, _) => "running".into(),
        _ => format!(
            "paused at generation {}, population {}",
            status.generation, status.measurement.population
        ),
    };
    let fate = player.chronicle().settled.map(|it| format!(" ({it})")).unwrap_or_default();
    let talk = player.talk();
    let verb = if talk.is_blank {
        "Blank at"
    } else if talk.is_presenting {
        "Presenting"
    } else {
        "At"
    };
    let slide = (talk.slides() > 0)
        .then(|| format!("{verb} slide {} of {}: ", talk.place + 1, talk.slides()));
    format!("{}{} {size}, {state}{fate} - Vida", slide.unwrap_or_default(), status.rule.title())
}
