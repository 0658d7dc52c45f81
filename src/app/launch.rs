//! What a window is opened with, and why it may fail.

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

use crate::words::{Language, Message, Worded, message};
use crate::world::{World, WorldError};

/// A cell of it is two or three points wide on a phone's screen.
const PHONE_WORLD: UVec3 = UVec3::new(384, 384, 1);

pub struct Launch {
    pub scene: Scene,
    /// The deck that it is a slide of, and which.
    pub deck: Option<(Arc<Deck>, usize)>,
    /// An earlier visit, to return to in its place.
    pub returns: Option<LoadedVisit>,
    /// Whether it comes from a link, and so takes the place of none of the user's worlds.
    pub is_link: bool,
    /// Whether the usual soup takes its place if it cannot be shown, as it does a link's.
    pub has_fallback: bool,
    pub deck_path: Option<PathBuf>,
    /// The deck that the page itself holds, if it is a talk in one file.
    pub own_deck: Option<Arc<Deck>>,
    pub language: Language,
    /// For every slide, in place of its own.
    pub palette: Option<PaletteName>,
    pub presents: bool,
    /// Whether the presenter's screen opens even with one monitor.
    pub rehearses: bool,
    pub monitor: Option<String>,
    pub settings: Settings,
    /// To show once the window is up.
    pub notices: Vec<Notice>,
    pub gpu: Preference,
    pub reduced_motion: bool,
    /// Says a line on the terminal.
    pub tell: fn(&str),
}

/// What a window shows when nothing else is asked for.
pub fn usual_scene(settings: &Settings) -> Scene {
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
            returns: None,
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

    /// With no `language`, it is that of the settings or the system.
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

    /// Adds the source's deck, and all there is to tell besides the scene's own `notices`.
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

    /// A bad link opens the usual soup, with a notice. The `slide` and `flags` lie over its own.
    pub fn of_link(
        text: &str,
        slide: Option<u32>,
        flags: Slide,
        settings: Settings,
        language: Option<Language>,
    ) -> Self {
        let language = language.or(Link::language_of(text));
        let usual = Self {
            is_link: Link::names_scene(text),
            ..Self::showing(usual_scene(&settings), settings, language)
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
        let name = self.deck_path.as_ref().map_or(message!("the-deck"), Worded::message);
        deck_file::check_fits(capacity, deck).map_err(|cause| AppError::Deck { name, cause })
    }

    /// Opens the usual soup, and says why.
    pub(super) fn fall_back(&mut self, error: AppError) {
        self.scene = usual_scene(&self.settings);
        (self.deck, self.deck_path, self.returns, self.presents) = (None, None, None, false);
        self.notices = vec![Notice::of_error(message!("cannot-show-scene", error))];
    }

    /// Goes on from a visit, as a page does, if its world or its deck is still there.
    #[allow(dead_code, reason = "only a page resumes unasked")]
    pub fn resuming(mut self, visit: Visit) -> Self {
        let mut problems = Vec::new();
        let returns = visit.read(
            || self.deck.as_ref().map(|it| it.0.clone()),
            |it| problems.push(Notice::of_error(it)),
        );
        if let Some(returns) = returns {
            let slide = returns.deck.as_ref().and_then(|it| it.scenes().nth(returns.place.slide));
            let first = returns.world.as_ref().map(|it| &*it.scenes[0]).or(slide);
            self.scene = first.unwrap_or(&self.scene).clone();
            (self.deck, self.presents, self.has_fallback) = (None, false, true);
            self.returns = Some(returns);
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

impl Worded for AppError {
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
