//! `vida render`.

use std::path::Path;
use std::sync::Arc;

use super::arguments::RenderArguments;
use super::headless::Headless;
use super::progress::{self, MONITOR};
use super::source::Source;
use super::{Failure, tell};
use crate::export::{Format, Order, Take};
use crate::scene::{Language, Scene, Slide};

pub fn render(arguments: &RenderArguments) -> Result<(), Failure> {
    let RenderArguments { world, look, output, .. } = arguments;
    let format = Format::of(output)?;
    let source = Source::open(world.file.as_deref(), world.slide, world.keys().over(&look.keys()))?;
    let scene = |place| {
        let scene = source.scene(place)?;
        let generations = scene.generations.saturating_add(arguments.generations);
        Ok::<_, Failure>(Arc::new(Scene { generations, ..scene }))
    };
    let slides = source.deck.as_ref().map_or(1, |deck| deck.pages.len());
    let is_whole_deck = slides > 1
        && world.slide.is_none()
        && (format != Format::Png || arguments.frames.is_some());
    if slides > 1
        && world.slide.is_none()
        && (!is_whole_deck || arguments.loops || arguments.move_to.is_some())
    {
        tell(&format!("this is slide 1 of {slides}: --slide chooses another"));
    }
    let first = scene(source.place)?;
    let seed = first
        .setup
        .soup()
        .filter(|_| source.deck.is_none())
        .map(|soup| format!(", seed {}", soup.seed));
    let take = match &arguments.move_to {
        Some(target) => Take::Move(first, destination(&source, target)?),
        None if arguments.loops => Take::Loop(first),
        None if is_whole_deck => Take::Slides((0..slides).map(scene).collect::<Result<_, _>>()?),
        None => Take::Scene(first),
    };

    let RenderArguments { resolution, fps, frames, .. } = *arguments;
    let language = look.lang.unwrap_or_else(Language::of_locale);
    let order = Order { take, path: output.clone(), resolution, fps, frames, language };
    progress::catch_interrupts();
    let written = Headless::open(&world.gpu)?.persevere(Some(output), |gpu| {
        Ok(progress::with_bar(|bar| {
            order.carry_out(gpu, &MONITOR, |it| bar.suspend(|| tell(&it)))
        })?)
    })?;
    tell(&format!("wrote {written}{}", seed.unwrap_or_default()));
    Ok(())
}

/// A slide of the source's deck, or the first of another file.
fn destination(source: &Source, target: &Path) -> Result<Arc<Scene>, Failure> {
    let number = target.to_str().and_then(|text| text.parse::<usize>().ok());
    let Some((number, deck)) = number.zip(source.deck.as_ref()) else {
        return Source::open(Some(target), None, Slide::default())?.scene(0).map(Arc::new);
    };
    let page = number.checked_sub(1).and_then(|place| deck.pages.get(place));
    let missing =
        || Failure::Input(format!("there is no slide {number}: the deck has {}", deck.pages.len()));
    page.map(|page| page.scene.clone()).ok_or_else(missing)
}
