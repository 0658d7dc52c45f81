//! `vida link`.

use super::arguments::LinkArguments;
use super::source::Input;
use super::{Failure, print, tell};
use crate::app::Settings;
use crate::scene::{Notes, Slide};
use crate::words::message;

pub fn link(arguments: &LinkArguments) -> Result<(), Failure> {
    let LinkArguments { world, look, base, generations, stop_after, notes } = arguments;
    let notes = Notes::included_if(*notes);
    let flags = Slide { stop_after: *stop_after, ..world.keys().over(&look.keys()) };
    let input = Input::open(world.file.as_deref(), world.slide, flags, &world.gpu)?;
    let mut settings = Settings::load();
    settings.problem.iter().for_each(tell);
    let named = base.clone().or_else(|| settings.site());
    let site = named.clone().unwrap_or_default();
    let (place, language) = (input.source.place, look.lang.or(input.language));
    let slides = input.source.deck.as_ref().map_or(1, |deck| deck.pages.len());
    let link = if slides > 1 && world.slide.is_none() {
        site.link_to_deck(&*input.deck(false, *generations)?, place, language, notes)
    } else {
        site.link_to(&input.later_scene(place, *generations)?, language, notes)
    };
    print(&link.map_err(|error| Failure::input(message!("no-link", error)))?)?;

    if named.is_none() {
        tell("this leads to the site that scripts/web serves here: --base names a public one");
    }
    base.iter().for_each(|base| settings.set_site(base));
    if let Some(Err(error)) = settings.take_save().map(|save| save()) {
        tell(&message!("settings-not-saved", error));
    }
    Ok(())
}
