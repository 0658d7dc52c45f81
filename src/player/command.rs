//! Everything that can be asked of the program. Keys, buttons and gestures all give one of these.

use std::path::PathBuf;
use std::sync::Arc;

use super::{
    AtlasCommand, CameraCommand, EditCommand, ExploreCommand, LookCommand, PanelPlace,
    PlaybackCommand, Section, SlideCommand, UndoCommand, WorldCommand,
};
use crate::pattern::RasterOptions;
use crate::scene::{Deck, Revision, Site, Talk};
use crate::words::{Message, ToMessage, message};

macro_rules! sum_of_parts {
    ($($part:ident($command:ty),)+) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Command {
            $($part($command),)+
        }

        impl Command {
            /// The command's text on a button and in the list of keys. Empty if it appears in neither.
            pub fn label(&self) -> Message {
                match self {
                    $(Self::$part(command) => command.label(),)+
                }
            }
        }

        $(impl From<$command> for Command {
            fn from(command: $command) -> Self {
                Self::$part(command)
            }
        }

        impl PartialEq<$command> for Command {
            fn eq(&self, other: &$command) -> bool {
                matches!(self, Self::$part(command) if command == other)
            }
        })+
    };
}

sum_of_parts! {
    Playback(PlaybackCommand),
    World(WorldCommand),
    Undo(UndoCommand),
    Look(LookCommand),
    Camera(CameraCommand),
    Edit(EditCommand),
    Explore(ExploreCommand),
    Slide(SlideCommand),
    Atlas(AtlasCommand),
    Window(WindowCommand),
}

impl Command {
    /// Whether the command puts something on the clipboard, perhaps after a delay.
    pub fn copies(&self) -> bool {
        use ExploreCommand::{CopyIdentified, CopyObject, CopyPatch};
        matches!(
            self,
            Self::Edit(EditCommand::Copy | EditCommand::Cut)
                | Self::Explore(CopyObject | CopyPatch | CopyIdentified)
                | Self::Window(WindowCommand::CopyLink | WindowCommand::CopyDeckLink)
        )
    }

    /// Whether the command is a deliberate action, as opposed to pointer movement or layout.
    pub fn is_user_action(&self) -> bool {
        !matches!(
            self,
            Self::Edit(EditCommand::Point(_))
                | Self::Explore(ExploreCommand::Inspect(_))
                | Self::Atlas(AtlasCommand::SetTiling(_))
        )
    }
}

/// Commands that need files, the clipboard or the panels. The player ignores them: see `app/commands.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum WindowCommand {
    Paste,
    PasteAsStamp,
    ChooseFile,
    OpenFile(PathBuf),
    OpenTalk(Talk),
    /// Chooses the folder of pattern files that the library shows.
    ChoosePatternFolder,
    /// Opens text as cells. `OpenImage` does the same for the bytes of a picture.
    OpenText(String),
    OpenImage(Arc<[u8]>, RasterOptions),
    /// Opens the object that an apgcode or a Catagolue URL encodes.
    OpenCode(String),
    ChooseDestination,
    /// Saves whatever the object's card describes.
    SaveObject,
    ExportCensus,
    Resume,
    /// Toggles the list of recently saved decks and worlds.
    ToggleRecent,
    OpenRecent(PathBuf),
    RemoveRecent(PathBuf),
    /// Restores a removed file from its text.
    RestoreRecent(PathBuf, Arc<str>),
    AddSlide,
    AddStep,
    UpdateSlide,
    Revise(Revision),
    /// Restores a deck to its state before a revision, unless it has been revised again since.
    RestoreDeck {
        before: Arc<Deck>,
        after: Arc<Deck>,
    },
    ChooseDeckDestination,

    CopyLink,
    CopyDeckLink,
    /// Sets the website that copied links point to.
    SetSite(Site),
    SavePage,
    Export,
    CancelExport,
    /// Opens the command palette.
    Ask(Question),
    /// Toggles the card with a pattern's name, author and comments.
    ToggleAbout,
    ToggleGraph,
    ToggleLibrary,
    TogglePanel,
    ToggleHelp,
    /// Folds or unfolds a section of the panel.
    ToggleSection(Section),
    /// Opens the panel at a place.
    Reveal(PanelPlace),
    ToggleFullscreen,
    /// Toggles the presenter's screen, and starts the talk if it has not started.
    TogglePresenter,
    SwapScreens,
    ToggleOverview,
    ToggleLaser,
    Quit,
}

/// What the command palette is opened for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Anything,
    Destination,
    StepSize,
}

impl WindowCommand {
    fn label(&self) -> Message {
        match self {
            Self::Paste => message!("paste"),
            Self::PasteAsStamp => message!("paste-as-stamp"),
            Self::OpenFile(_) => Message::NOTHING,
            Self::OpenTalk(talk) => talk.message(),
            Self::ChoosePatternFolder => message!("choose-folder"),
            Self::ChooseFile => message!("open-file"),
            Self::ChooseDestination | Self::SaveObject => message!("save"),
            Self::ExportCensus => message!("save-csv"),
            Self::Resume => message!("resume-window"),
            Self::ToggleRecent => message!("recent"),
            Self::OpenRecent(_) | Self::RemoveRecent(_) | Self::RestoreRecent(..) => {
                Message::NOTHING
            }
            Self::AddSlide => message!("add-slide"),
            Self::UpdateSlide => message!("update-slide"),
            Self::Revise(Revision::Move { from, to }) if to < from => message!("slide-earlier"),
            Self::Revise(Revision::Move { .. }) => message!("slide-later"),
            Self::Revise(Revision::Remove(_)) => message!("remove-slide"),
            Self::Revise(Revision::Set { key: "stop-after", .. }) => message!("start-paused"),
            Self::Revise(Revision::Set { key: "qr", .. }) => message!("qr-code"),
            Self::OpenText(_) | Self::OpenCode(_) | Self::OpenImage(..) => Message::NOTHING,
            Self::AddStep => message!("add-step"),
            Self::TogglePresenter => message!("presenter-screen"),
            Self::SwapScreens => message!("swap-screens"),
            Self::ToggleOverview => message!("overview"),
            Self::ToggleLaser => message!("laser"),
            Self::Revise(_) | Self::SetSite(_) | Self::RestoreDeck { .. } => Message::NOTHING,
            Self::ChooseDeckDestination => message!("save-as"),
            Self::CopyLink => message!("copy-link"),
            Self::CopyDeckLink => message!("copy-deck-link"),
            Self::SavePage => message!("save-page"),
            Self::Export => message!("export"),
            Self::CancelExport => message!("stop"),
            Self::Ask(Question::Anything) => message!("find-anything"),
            Self::Ask(Question::Destination) => message!("go-to"),
            Self::Ask(Question::StepSize) => message!("choose-step-size"),
            Self::ToggleAbout => message!("about-pattern"),
            Self::ToggleGraph => message!("population-graph"),
            Self::ToggleLibrary => message!("library"),
            Self::TogglePanel => message!("toggle-panel"),
            Self::ToggleSection(section) => section.title(),
            Self::Reveal(place) => place.title(),
            Self::ToggleHelp => message!("keys"),
            Self::ToggleFullscreen => message!("full-screen"),
            Self::Quit => message!("quit"),
        }
    }
}

/// Returns the choice after `now`, wrapping round, for commands that cycle through a setting.
pub fn next_in<T: PartialEq + Copy>(all: &[T], now: T) -> T {
    *all.iter().skip_while(|&&it| it != now).nth(1).unwrap_or(&all[0])
}
