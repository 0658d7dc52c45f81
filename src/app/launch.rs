//! The options that a window opens with, and the errors that end it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec3;

use super::visit::{LoadedVisit, Visit};
use super::{Settings, deck_file};
use crate::gpu::{Capacity, GpuError, Preference};
use crate::overlay::caveats;
use crate::platform::{self, Device};
use crate::player::Notice;
use crate::rule::Rule;
use crate::scene::{
    Deck, DeckError, Link, PaletteName, Preset, RequestError, Scene, Setup, Slide, Source, Start,
    random_seed,
};

use crate::words::{Language, Message, ToMessage, message};
use crate::world::{World, WorldError};

/// The default world size on a phone, where it makes a cell two or three points wide.
const PHONE_WORLD: UVec3 = UVec3::new(384, 384, 1);

pub struct Launch {
    pub scene: Scene,
    /// The deck that `scene` belongs to, and the index of its slide.
    pub deck: Option<(Arc<Deck>, usize)>,
    /// An earlier visit to restore instead of `scene`.
    pub loaded_visit: Option<LoadedVisit>,
    /// Whether `scene` comes from a link, and so must not overwrite any of the user's saved worlds.
    pub is_link: bool,
    /// Whether to open the default soup if `scene` cannot be shown. Links do.
    pub has_fallback: bool,
    pub deck_path: Option<PathBuf>,
    /// The deck embedded in the page, if the page is a talk exported as one HTML file.
    pub own_deck: Option<Arc<Deck>>,
    pub language: Language,
    /// Overrides the palette of every slide.
    pub palette: Option<PaletteName>,
    pub presents: bool,
    /// Whether the presenter's screen opens even with one monitor.
    pub rehearses: bool,
    pub monitor: Option<String>,
    pub settings: Settings,
    /// Notices to show once the window is open.
    pub notices: Vec<Notice>,
    pub gpu: Preference,
    pub reduced_motion: bool,
    /// Prints a line on the terminal.
    pub tell: fn(&str),
}

/// The default scene, shown when nothing else is asked for.
pub fn default_scene(settings: &Settings) -> Scene {
    let mut scene = Scene::of(Preset::setup(Rule::LIFE, random_seed()), settings.look());
    if platform::device() == Device::Phone {
        scene.setup.size = PHONE_WORLD;
    }
    scene
}

impl Launch {
    fn showing(scene: Scene, settings: Settings, language: Option<Language>) -> Self {
        Self {
            scene,
            deck: None,
            loaded_visit: None,
            is_link: false,
            has_fallback: false,
            deck_path: None,
            own_deck: None,
            language: language.unwrap_or_else(|| settings.language()),
            palette: None,
            presents: false,
            rehearses: false,
            monitor: None,
            notices: Vec::new(),
            gpu: Preference::default(),
            reduced_motion: settings.reduced_motion(),
            settings,
            tell: |line| log::info!("{line}"),
        }
    }

    /// If `language` is `None`, the settings or the system choose it.
    pub fn of(
        source: &Source,
        settings: Settings,
        language: Option<Language>,
    ) -> Result<Self, RequestError> {
        let (scene, notices) = match source.resolve(source.place, &settings.look()) {
            Ok((scene, notices)) => (scene, Vec::from_iter(notices.into_iter().map(Notice::from))),
            Err(error) => match &error {
                RequestError::DoesNotFit { world, enlarged, .. } => {
                    let empty = Setup { size: *world, start: Start::nothing(), ..**enlarged };
                    (Scene::of(empty, settings.look()), vec![Notice::from(error)])
                }
                _ => return Err(error),
            },
        };
        Ok(Self::showing(scene, settings, language).with(source, notices))
    }

    /// Adds the source's deck, the scene's `notices`, and the warnings about the deck's other slides.
    fn with(self, source: &Source, notices: impl IntoIterator<Item = Notice>) -> Self {
        let mut notices = Vec::from_iter(notices.into_iter().map(Notice::of_world));
        let of_others = source.deck.iter().flat_map(|deck| deck.notices());
        notices.extend(of_others.filter(|(place, _)| *place != source.place).map(|it| it.1.into()));
        let scenes = source.deck.iter().flat_map(|deck| deck.scenes()).chain([&self.scene]);
        notices.extend(
            caveats(scenes, self.language, self.settings.link_site().as_ref())
                .into_iter()
                .map(Notice::from),
        );
        let deck = source.deck.clone().map(|deck| (deck, source.place));
        Self { deck, notices, palette: source.flags.palette, ..self }
    }

    /// A bad link opens the default soup, with a notice. `slide` and `flags` override the link's own values.
    pub fn of_link(
        text: &str,
        slide: Option<u32>,
        flags: Slide,
        settings: Settings,
        language: Option<Language>,
    ) -> Self {
        let language = language.or(settings.chosen_language()).or(Link::language_of(text));
        let usual = Self {
            is_link: Link::names_scene(text),
            ..Self::showing(default_scene(&settings), settings, language)
        };
        let follow = |link: Link| {
            let is_blank = !link.has_scene && flags.is_empty();
            let resolved = (!is_blank).then(|| link.resolve(flags, slide)).transpose()?;
            Ok((resolved, link.presents))
        };
        match Link::read(text).and_then(follow) {
            Ok((Some((source, scene, notices)), presents)) => {
                Self { scene, presents, has_fallback: true, ..usual }
                    .with(&source, notices.into_iter().map(Notice::from))
            }
            Ok((None, presents)) => Self { presents, ..usual },
            Err(error) => {
                Self { notices: vec![Notice::of_error(message!("bad-link", error))], ..usual }
            }
        }
    }

    pub(super) fn check_fits(&self, capacity: &Capacity) -> Result<(), AppError> {
        World::check_fits(capacity, &self.scene.setup)?;
        let Some((deck, _)) = &self.deck else { return Ok(()) };
        let name = self.deck_path.as_ref().map_or(message!("the-deck"), ToMessage::message);
        deck_file::check_fits(capacity, deck).map_err(|cause| AppError::Deck { name, cause })
    }

    /// Switches to the default soup, with a notice of the error.
    pub(super) fn fall_back(&mut self, error: AppError) {
        self.scene = default_scene(&self.settings);
        (self.deck, self.deck_path, self.loaded_visit, self.presents) = (None, None, None, false);
        self.notices = vec![Notice::of_error(message!("cannot-show-scene", error))];
    }

    /// Resumes an earlier browser visit, if its world or its deck still exists.
    #[allow(dead_code, reason = "only a page resumes unasked")]
    pub fn resuming(mut self, visit: Visit) -> Self {
        let mut problems = Vec::new();
        let loaded_visit = visit.read(
            || self.deck.as_ref().map(|it| it.0.clone()),
            |it| problems.push(Notice::of_error(it)),
        );
        if let Some(visit) = loaded_visit {
            let slide = visit.deck.as_ref().and_then(|it| it.scenes().nth(visit.place.slide));
            let first = visit.world.as_ref().map(|it| &*it.scenes[0]).or(slide);
            self.scene = first.unwrap_or(&self.scene).clone();
            (self.deck, self.presents, self.has_fallback) = (None, false, true);
            self.loaded_visit = Some(visit);
        }
        self.notices.extend(problems);
        self
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum AppError {
    NoDisplay,
    Window(String),
    DisplayLost,
    Deck { name: Message, cause: DeckError },
    NoMonitor { wanted: String, known: Vec<String> },
    Interrupted,
    World(#[from] WorldError),
}

impl ToMessage for AppError {
    fn message(&self) -> Message {
        match self {
            Self::NoDisplay => message!("no-display"),
            Self::Window(cause) => message!("cannot-open-window", cause),
            Self::DisplayLost => message!("display-lost"),
            Self::Deck { name, cause } => message!("in-file", name, cause),
            Self::NoMonitor { wanted, known } => {
                message!("no-monitor", wanted, known = known.join(", "))
            }
            Self::Interrupted => message!("interrupted"),
            Self::World(error) => error.message(),
        }
    }
}

impl From<GpuError> for AppError {
    fn from(error: GpuError) -> Self {
        Self::World(error.into())
    }
}
