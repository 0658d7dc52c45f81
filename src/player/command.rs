//! Everything that can be asked of the program. Keys, buttons and gestures all issue these.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, UVec3};

use crate::pattern::{Edges, Pattern, PatternFile, Turn};
use crate::rule::Rule;
use crate::scene::{
    Colouring, Deck, PaletteName, Revision, Scene, Setup, Soup, Speed, Stack, View,
};

/// What the left button or one finger does.
#[derive(Clone, Debug, PartialEq)]
pub enum Tool {
    Move,
    Draw,
    Erase,
    Select,
    /// Puts down a pattern that lies around the origin.
    Place(Arc<Pattern>),
    /// Flips a cell in a second world.
    Butterfly,
}

/// What a soup does once it has settled.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum WhenSettled {
    #[default]
    PlayOn,
    Pause,
    Reseed,
}

/// Positions and distances on screen are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePlay,
    Step,
    StepBack,
    /// Pauses at a generation.
    Seek(u64),
    PlaySlowly,
    Faster,
    Slower,
    SetSpeed(Speed),

    Reset,
    Clear,
    /// The last soup again, with another seed.
    NewSoup,
    Sow(Soup),
    Open(Setup),
    /// Opens a file in the world that its author meant.
    Load(Arc<PatternFile>),
    /// Takes a file up, to be put down in this world.
    Stamp(Arc<PatternFile>),
    /// Whichever of those two the user will have meant by pasting it.
    Receive(Arc<PatternFile>),
    Save(PathBuf),
    SetRule(Rule),
    SetSize(UVec3),
    SetEdges(Edges),
    /// That size, or what the cells need if they have spread since.
    Enlarge(UVec3, Edges),
    /// That size, whatever cells it cuts off.
    Crop(UVec3, Edges),

    SetView(View),
    SetPalette(PaletteName),
    NextPalette,
    SetColouring(Colouring),
    NextColouring,
    ToggleExplain,
    ToggleCounters,
    ToggleTrails,
    ToggleGrid,
    ToggleAsh,
    SetStack(Stack),
    /// In cells.
    SetFocus(DVec2),
    SetCut(f32),

    Fit,
    ResetCamera,
    ToggleOrbit,
    ZoomIn,
    ZoomOut,
    Zoom {
        factor: f64,
        about: DVec2,
    },
    Drag(DVec2),
    Pan(DVec2),

    SetTool(Tool),
    /// Its width in cells.
    SetBrush(u32),
    /// Where the pointer is, if it is over the world.
    Point(Option<DVec2>),
    Click(DVec2),
    /// Part of a drag, and whether it is the first.
    Stroke {
        path: Vec<DVec2>,
        begins: bool,
    },
    SelectAll,
    /// Drops the first of these: what is in hand, the selection, the spotlight, the butterfly.
    Cancel,
    Copy,
    Cut,
    Delete,
    FillRandomly,
    /// The pattern in hand, or else the selection.
    Turn(Turn),
    Undo,
    Redo,

    SetWhenSettled(WhenSettled),
    TakeCensus,
    CancelCensus,
    /// The next example of a kind in the census.
    Visit(usize),
    WatchForm(usize),
    CancelWatchForm,
    /// One of that kind, or else the object under the pointer.
    CopyObject(Option<usize>),
    /// The example of that kind, by itself.
    SaveObject(usize),
    /// Where the pointer has come to rest, if it has.
    Inspect(Option<DVec2>),
    NextActivePlace,
    FollowShip,
    ToggleButterfly,

    Show(Arc<Scene>),
    /// The scenes of a bookmark.
    TakeUp(Vec<Arc<Scene>>),
    /// At a slide, from 0.
    OpenDeck(Arc<Deck>, usize),
    /// A later state of the open deck. If it `restages`, a slide that has changed is shown again.
    UpdateDeck {
        deck: Arc<Deck>,
        place: usize,
        restages: bool,
    },
    GoToSlide(usize),
    NextSlide,
    PreviousSlide,
    RestoreSlide,
    Present,
    StopPresenting,
    ToggleBlank,
    // The player answers these three with the present scene.
    AddSlide,
    UpdateSlide,
    Export,

    SetReducedMotion(bool),

    // The window's own, which the player ignores.
    Paste,
    PasteAsStamp,
    ChooseFile,
    ChooseDestination,
    Resume,
    Revise(Revision),
    /// Puts back a deck as it was before a revision, unless there has been another.
    RestoreDeck {
        before: Arc<Deck>,
        after: Arc<Deck>,
    },
    ChooseDeckDestination,
    CancelExport,
    ExportCensus,
    ToggleGraph,
    ToggleLibrary,
    TogglePanel,
    ToggleHelp,
    ToggleFullscreen,
    Quit,
}

impl Command {
    /// Whether the user meant something by it, and did not only move the pointer.
    pub fn is_deed(&self) -> bool {
        !matches!(self, Self::Point(_) | Self::Inspect(_))
    }
}
