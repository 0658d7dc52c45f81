//! `vida` and `vida present`.

use std::path::Path;

use super::arguments::{Arguments, GpuArguments, PresentArguments};
use super::source::{Input, link_in};
use super::{Failure, tell};
use crate::app::{self, Launch, Settings};
use crate::player::Notice;
use crate::scene::{Deck, Link, Slide, Talk};
use crate::words::{Language, message};

pub fn open(
    Arguments { world, look, reduced_motion, generations, .. }: &Arguments,
) -> Result<(), Failure> {
    let (path, flags) = (world.file.as_deref(), world.keys().over(&look.keys()));
    let flags = Slide { stop_after: generations.map(|_| 0), ..flags };
    let mut launch = launch(path, world.slide, flags, look.lang, &world.gpu)?;
    launch.scene = launch.scene.later(generations.unwrap_or(0));
    tell_notices(&launch);
    if let Some(soup) =
        launch.scene.setup.soup().filter(|_| world.keys().seed.is_none() && path.is_none())
    {
        tell(&format!("the seed is {}", soup.seed));
    }
    run(launch, *reduced_motion, &world.gpu)
}

pub fn present(arguments: &PresentArguments) -> Result<(), Failure> {
    let PresentArguments { slide, palette, lang, reduced_motion, ref gpu, .. } = *arguments;
    let flags = Slide { palette, ..Slide::default() };
    let launch = match arguments.deck.as_deref() {
        Some(path) => {
            let launch = launch(Some(path), slide, flags, lang, gpu)?;
            // Without a deck the tour would be presented, so a link to a single scene becomes a one-slide deck.
            let alone = || (Deck::of(launch.scene.clone()).into(), 0);
            Launch {
                deck: launch.deck.clone().or_else(|| link_in(Some(path)).map(|_| alone())),
                ..launch
            }
        }
        None => {
            let mut source = Input::open(None, None, flags, gpu)?.source;
            source.turn_to(Talk::Tour.deck().into(), slide).map_err(Failure::input)?;
            Launch::of(&source, Settings::load(), lang).map_err(Failure::input)?
        }
    };
    tell_notices(&launch);
    run(
        Launch {
            presents: true,
            monitor: arguments.monitor.clone(),
            rehearses: arguments.rehearse,
            ..launch
        },
        reduced_motion,
        gpu,
    )
}

fn launch(
    path: Option<&Path>,
    slide: Option<u32>,
    flags: Slide,
    language: Option<Language>,
    gpu: &GpuArguments,
) -> Result<Launch, Failure> {
    if let Some(text) = link_in(path) {
        let mut launch = Launch::of_link(text, slide, flags, Settings::load(), language);
        if Link::fragment_of(text).is_empty() {
            launch.notices.push(Notice::of_error(message!("link-without-scene")));
        }
        return Ok(launch);
    }
    let Input { source, is_deck_file, .. } = Input::open(path, slide, flags, gpu)?;
    let mut launch = Launch::of(&source, Settings::load(), language).map_err(Failure::input)?;
    launch.deck.take_if(|(deck, _)| !is_deck_file && deck.talk.is_none());
    Ok(Launch { deck_path: path.filter(|_| is_deck_file).map(Into::into), ..launch })
}

fn tell_notices(launch: &Launch) {
    launch.notices.iter().for_each(|notice| tell(&notice.text));
}

fn run(launch: Launch, reduced_motion: bool, gpu: &GpuArguments) -> Result<(), Failure> {
    let reduced_motion = reduced_motion || launch.reduced_motion;
    Ok(app::run(Launch { gpu: gpu.preference(), reduced_motion, tell, ..launch })?)
}
