//! The browser's entry point, as `cli/` is the terminal's. Starts Vida from the page's URL.

use wasm_bindgen::prelude::*;

use crate::app::{self, Launch, Settings, Visit};
use crate::platform;
use crate::scene::{Deck, Link, Slide, Source};
use crate::words::{Language, Message, ToMessage};

/// `talk` is the deck embedded in the page, if any, and `language` is the page's language tag, or empty. `visit` is the
/// JSON of the [`Visit`] in the current entry of the tab's history.
#[wasm_bindgen]
pub fn start(address: &str, talk: Option<String>, language: &str, visit: &str) {
    std::panic::set_hook(Box::new(|panic| platform::show_failure(&panic.to_string(), false)));
    let settings = Settings::load();
    let language =
        settings.chosen_language().or(Link::language_of(address)).or(Language::of_tag(language));
    let spoken = language.unwrap_or_else(|| settings.language());
    let visit = Visit::from_json(visit);
    let run = |launch| app::run(launch).map_err(|error| error.message());
    if let Err(failure) = launch(address, talk, settings, language, visit).and_then(run) {
        platform::show_failure(&failure.sentence(spoken), false);
    }
}

fn launch(
    address: &str,
    talk: Option<String>,
    settings: Settings,
    language: Option<Language>,
    visit: Option<Visit>,
) -> Result<Launch, Message> {
    let sceneless = if Link::names_scene(address) { None } else { Link::read(address).ok() };
    let is_plain_visit = talk.is_none() && sceneless.as_ref().is_some_and(|link| !link.presents);
    let visit = visit.or_else(|| is_plain_visit.then(|| Visit::last(&settings)));
    let launch = match sceneless.zip(talk) {
        Some((link, talk)) => {
            let deck =
                Deck::read_within(talk, &platform::memory_limit).map_err(|it| it.message())?;
            let slide = link.slide.map(|number| number.clamp(1, deck.pages.len().max(1) as u32));
            let mut source = Source::default();
            source.turn_to(deck.into(), slide).map_err(|it| it.message())?;
            let launch = Launch::of(&source, settings, language).map_err(|it| it.message())?;
            Launch { presents: true, own_deck: source.deck, ..launch }
        }
        None => Launch::of_link(address, None, Slide::default(), settings, language),
    };
    Ok(match visit {
        Some(visit) => launch.resuming(visit),
        None => launch,
    })
}
