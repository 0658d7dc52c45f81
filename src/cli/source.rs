//! Opens the starting point that the arguments name: a file, a link or nothing.

use std::cell::LazyCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pollster::FutureExt;

use super::arguments::GpuArguments;
use super::progress::Bar;
use super::{Failure, tell};
use crate::export::{self, Document};
use crate::pattern::format::{Apgcode, NO_BUDGET};
use crate::pattern::library;
use crate::platform::Output;
use crate::scene::{Deck, Link, Look, Scene, Slide, Source, Talk, check_generations};
use crate::words::{Language, ToMessage, message};

#[derive(Default)]
pub struct Input {
    pub source: Source,
    /// Whether the deck came from a deck file, and not from a picture or a link.
    pub is_deck_file: bool,
    /// The language that a link asks for.
    pub language: Option<Language>,
    /// The deck, and the pictures and patterns that it names, which no output may overwrite.
    files_read: Vec<PathBuf>,
}

/// Returns the FILE argument's text if it is a link and not a file name.
pub fn link_in(path: Option<&Path>) -> Option<&str> {
    path.filter(|path| !path.exists())?.to_str().filter(|text| Link::looks_like_link(text))
}

/// Returns the built-in talk that the FILE argument names, if no file has that name.
pub fn talk_in(path: &Path) -> Option<Talk> {
    path.to_str().filter(|_| !path.is_file())?.parse().ok()
}

impl Input {
    pub fn open(
        path: Option<&Path>,
        slide: Option<u32>,
        flags: Slide,
        gpu: &GpuArguments,
    ) -> Result<Self, Failure> {
        Self::open_for(false, path, slide, flags, gpu)
    }

    /// Like [`Self::open`]. If `is_for_hashlife`, a macrocell file is accepted even if no world could hold it.
    pub fn open_for(
        is_for_hashlife: bool,
        path: Option<&Path>,
        slide: Option<u32>,
        flags: Slide,
        gpu: &GpuArguments,
    ) -> Result<Self, Failure> {
        let mut input = Self::read(is_for_hashlife, path, slide, flags, gpu)?;
        let Source { deck, flags, .. } = &input.source;
        input.files_read.extend(flags.image.as_deref().map(PathBuf::from));
        input.files_read.extend(deck.iter().flat_map(|deck| deck.sources()));
        input.files_read.extend(path.filter(|_| input.is_deck_file).map(PathBuf::from));
        Ok(input)
    }

    /// Rejects an output that would overwrite an input image or deck, directly or with one of its numbered frames.
    pub fn check_output(&self, output: &Path) -> Result<(), Failure> {
        let is_replaced = |source: &&PathBuf| {
            let frame = export::frame_number(source).map(|number| export::numbered(output, number));
            frame
                .as_deref()
                .into_iter()
                .chain([output])
                .any(|it| Output::is_same_file([source, it]))
        };
        self.files_read.iter().find(is_replaced).map_or(Ok(()), |source| {
            Err(Failure::Input(format!(
                "{} is read, and would be replaced: write to another file",
                source.display()
            )))
        })
    }

    fn read(
        is_for_hashlife: bool,
        path: Option<&Path>,
        slide: Option<u32>,
        flags: Slide,
        gpu: &GpuArguments,
    ) -> Result<Self, Failure> {
        let flags =
            flags.with_cells_read(Some(Path::new("")), NO_BUDGET).map_err(Failure::input)?;
        let mut source = Source { flags, ..Source::default() };
        if let Some(text) = link_in(path) {
            let refusal = |error: &dyn ToMessage| Failure::input(message!("bad-link", error));
            let link = Link::read(text).map_err(|it| refusal(&it))?;
            if !link.has_scene {
                return Err(Failure::input(message!("link-without-scene")));
            }
            source.follow(&link, slide).map_err(|it| refusal(&it))?;
            let language = link.language;
            return Ok(Self { source, language, ..Self::default() });
        }
        let Some(path) = path else { return Ok(Self { source, ..Self::default() }) };
        if let Some(talk) = talk_in(path) {
            source.turn_to(talk.deck().into(), slide).map_err(Failure::input)?;
            return Ok(Self { source, ..Self::default() });
        }
        if let Some(code) =
            path.to_str().filter(|text| !path.exists() && Apgcode::find(text).is_some())
        {
            source.base.pattern = Some(code.into());
            return Ok(Self { source, ..Self::default() });
        }
        let name = if path == Path::new("-") {
            "standard input".into()
        } else {
            path.display().to_string()
        };
        if !path.exists() && library::find(&name).is_ok() {
            return Err(Failure::Input(format!(
                "{name}: cannot be read, as there is no such file: for the built-in pattern, give --pattern {name}"
            )));
        }
        let budget = LazyCell::new(|| gpu.preference().budget().block_on());
        let budget = || *budget;
        let reader = source.flags.reader(&budget).for_hashlife(is_for_hashlife);
        let open = || Document::open_with(path, reader, &source.flags, &budget);
        let document = if Output::is_stream(path) {
            open()
        } else {
            Bar::spinner("reading").during(|_| open())
        };
        let refusal = |problem: &dyn Display| Failure::Input(format!("{name}: {problem}"));
        let document = document.map_err(|it| refusal(&it))?;
        let is_deck_file = matches!(document, Document::Deck(_)) && path != Path::new("-");
        match document {
            Document::Pattern(_) if slide.is_some() => {
                return Err(refusal(&"a pattern has no slides"));
            }
            Document::Image(_) => return Err(refusal(&message!("picture-without-scene"))),
            Document::Pattern(file) => source.base.loaded = Some(file.into()),
            Document::Picture(deck) | Document::Deck(deck) => {
                source.turn_to(deck.into(), slide).map_err(|it| refusal(&it))?
            }
        }
        Ok(Self { source, is_deck_file, ..Self::default() })
    }

    /// Resolves the slide at index `place` to a scene, and prints any notices about it.
    pub fn scene(&self, place: usize) -> Result<Scene, Failure> {
        let (scene, notices) =
            self.source.resolve(place, &Look::default()).map_err(Failure::input)?;
        notices.iter().for_each(tell);
        Ok(scene)
    }

    /// Like `scene`, but after the first `step` steps of the slide, if that is given.
    pub fn scene_at(&self, place: usize, step: Option<usize>) -> Result<Scene, Failure> {
        let slide = self.scene(place)?;
        let Some(number) = step else { return Ok(slide) };
        let missing = Failure::input(message!("no-such-step", number, count = slide.steps.len()));
        Ok(Scene {
            steps: Vec::new(),
            ..Scene::clone(Arc::new(slide).at_step(number).ok_or(missing)?)
        })
    }

    /// Like `scene`, but opening `generations` later. Fails if a link or a deck cannot hold that generation.
    pub fn later_scene(&self, place: usize, generations: u64) -> Result<Scene, Failure> {
        let scene = self.scene(place)?.later(generations);
        check_generations("generations", scene.generations).map_err(Failure::input)?;
        Ok(scene)
    }

    /// Returns a deck of all the slides, or only the current one if `is_chosen`, each opening `generations` later. If
    /// neither that nor a flag changes the slides, this is the original deck.
    pub fn deck(&self, is_chosen: bool, generations: u64) -> Result<Arc<Deck>, Failure> {
        let Source { deck, place, flags, .. } = &self.source;
        let places = match deck.as_ref().filter(|_| !is_chosen) {
            Some(deck) if generations == 0 && flags.is_empty() => return Ok(deck.clone()),
            Some(deck) => 0..deck.pages.len(),
            None => *place..place + 1,
        };
        let scenes = places.map(|place| self.later_scene(place, generations));
        let text = Deck::text_of(&scenes.collect::<Result<Vec<_>, _>>()?);
        Ok(Deck::read_within(text, NO_BUDGET).map_err(Failure::input)?.into())
    }
}
