//! Everything that can be asked of the program. Keys, buttons and gestures all issue these.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, UVec3};

use super::WhenSettled;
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
    /// One of that kind, or else the object under the pointer.
    CopyObject(Option<usize>),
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
    pub fn label(&self) -> &'static str {
        match self {
            Self::TogglePlay => "Play or pause",
            Self::Step => "One generation on",
            Self::StepBack => "One generation back",
            Self::Seek(_) => "Generation",
            Self::PlaySlowly => "Play slowly",
            Self::Faster => "Faster",
            Self::Slower => "Slower",
            Self::SetSpeed(_) => "Speed",
            Self::Reset => "Reset",
            Self::Clear => "Clear",
            Self::NewSoup | Self::Sow(_) => "New soup",
            Self::Open(_) | Self::Load(_) => "Open",
            Self::Stamp(_) => "Stamp",
            Self::Receive(_) | Self::Paste => "Paste",
            Self::PasteAsStamp => "Paste into this world",
            Self::Save(_) | Self::ChooseDestination => "Save…",
            Self::Resume | Self::TakeUp(_) => "Resume the last window",
            Self::ChooseFile => "Open…",
            Self::ToggleLibrary => "Library",
            Self::SetRule(_) => "Rule",
            Self::SetSize(_) | Self::Enlarge(..) | Self::Crop(..) => "Size",
            Self::SetEdges(Edges::Torus) => "Torus",
            Self::SetEdges(Edges::Wall) => "Wall",
            Self::SetEdges(Edges::Open) => "Open",
            Self::SetEdges(Edges::Grow) => "Grow",
            Self::SetView(View::Flat) => "Flat",
            Self::SetView(View::Stack) => "Stack",
            Self::SetView(View::Sphere) => "Sphere",
            Self::SetView(View::Life3d) => "3D",
            Self::SetView(View::Torus) => "Doughnut",
            Self::SetPalette(name) => name.into(),
            Self::NextPalette => "Next palette",
            Self::SetColouring(Colouring::Cells) => "Cells",
            Self::SetColouring(Colouring::Activity) => "Activity",
            Self::SetColouring(Colouring::Settling) => "Settling map",
            Self::NextColouring => "Next colouring",
            Self::ToggleTrails => "Trails",
            Self::ToggleGrid => "Grid",
            Self::ToggleAsh => "Hide still lifes and blinkers",
            Self::SetStack(_) => "Stack",
            Self::SetFocus(_) => "Centre",
            Self::SetCut(_) => "Cut",
            Self::Fit => "Fit",
            Self::ResetCamera => "Reset the camera",
            Self::ToggleOrbit => "Orbit",
            Self::ZoomIn => "Zoom in",
            Self::ZoomOut => "Zoom out",
            Self::Zoom { .. } => "Zoom",
            Self::Drag(_) | Self::Pan(_) | Self::Point(_) | Self::SetTool(Tool::Move) => "Move",
            Self::Click(_) | Self::Stroke { .. } | Self::SetTool(Tool::Draw) => "Draw",
            Self::SetTool(Tool::Erase) => "Erase",
            Self::SetTool(Tool::Select) => "Select",
            Self::SetTool(Tool::Place(_)) => "Place a glider",
            Self::SetBrush(_) => "Brush",
            Self::SelectAll => "Select all",
            Self::Cancel => "Cancel",
            Self::Copy => "Copy",
            Self::Cut => "Cut",
            Self::Delete => "Delete",
            Self::FillRandomly => "Random fill",
            Self::Turn(Turn::Clockwise) => "Turn right",
            Self::Turn(Turn::Anticlockwise) => "Turn left",
            Self::Turn(Turn::LeftToRight) => "Mirror",
            Self::Turn(Turn::TopToBottom) => "Flip",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::SetWhenSettled(WhenSettled::PlayOn) => "Play on",
            Self::SetWhenSettled(WhenSettled::Pause) => "Pause",
            Self::SetWhenSettled(WhenSettled::Reseed) => "Reseed",
            Self::TakeCensus => "Take a census",
            Self::CancelCensus | Self::CancelExport => "Stop",
            Self::Visit(_) => "Next example",
            Self::WatchForm(_) => "Watch it form",
            Self::CopyObject(Some(_)) => "Copy RLE",
            Self::CopyObject(None) | Self::Inspect(_) => "Copy the object",
            Self::ExportCensus => "CSV…",
            Self::NextActivePlace => "Next active place",
            Self::FollowShip => "Follow a ship",
            Self::ToggleButterfly | Self::SetTool(Tool::Butterfly) => "Butterfly",
            Self::ToggleGraph => "Population graph",
            Self::Show(_) | Self::GoToSlide(_) | Self::UpdateDeck { .. } => "Show",
            Self::OpenDeck(..) => "The tour",
            Self::NextSlide => "Next slide",
            Self::PreviousSlide => "Previous slide",
            Self::RestoreSlide => "Restore the slide",
            Self::Present => "Present",
            Self::StopPresenting => "Stop presenting",
            Self::ToggleBlank => "Blank the screen",
            Self::AddSlide => "Add a slide",
            Self::UpdateSlide => "Update",
            Self::Revise(Revision::Move { from, to }) if to < from => "Earlier",
            Self::Revise(Revision::Move { .. }) => "Later",
            Self::Revise(Revision::Remove(_)) => "Remove",
            Self::Revise(_) | Self::RestoreDeck { .. } => "Change the deck",
            Self::ChooseDeckDestination => "Save as…",
            Self::Export => "Export…",
            Self::ToggleExplain => "Explain",
            Self::ToggleCounters => "Counters",
            Self::SetReducedMotion(_) => "Reduce motion",
            Self::TogglePanel => "Show or hide the panel",
            Self::ToggleHelp => "Keys",
            Self::ToggleFullscreen => "Full screen",
            Self::Quit => "Quit",
        }
    }
}
