//! The everyday words by which the palette finds actions, and the places in the panel that have settings and exports.

use crate::player::{
    Command, ExploreCommand, ExportKind, PanelPlace, PlaybackCommand, Section, SlideCommand,
    WindowCommand, WorldCommand,
};
use crate::words::{Message, message};

/// Returns the other words for a command, with commas between them.
pub fn of(command: &Command) -> Option<Message> {
    Some(match command {
        Command::Window(WindowCommand::Reveal(PanelPlace::Section(section))) => match section {
            Section::Rule => message!("also-rule"),
            Section::World => message!("also-world"),
            Section::Look => message!("also-look"),
            Section::Cubes => message!("also-cubes"),
            Section::Files => message!("also-files"),
        },
        Command::Window(WindowCommand::Reveal(PanelPlace::Export(kind))) => match kind {
            ExportKind::Still => message!("also-picture"),
            ExportKind::Clip => message!("also-clip"),
            ExportKind::Loop => message!("also-loop"),
            ExportKind::Move => message!("also-move"),
            ExportKind::Deck => message!("also-deck"),
            ExportKind::Handout => message!("also-handout"),
            ExportKind::Model => message!("also-model"),
        },
        Command::Window(WindowCommand::Reveal(PanelPlace::Site)) => message!("also-site"),
        Command::Window(WindowCommand::CopyLink) => message!("also-link"),
        Command::Window(WindowCommand::SavePage) => message!("also-page"),
        Command::Window(WindowCommand::ChooseFile) => message!("also-open"),
        Command::Window(WindowCommand::ChooseDestination) => message!("also-save"),
        Command::Window(WindowCommand::ToggleLibrary) => message!("also-library"),
        Command::Window(WindowCommand::ToggleHelp) => message!("also-help"),
        Command::Slide(SlideCommand::Present) => message!("also-present"),
        Command::World(WorldCommand::NewSoup) => message!("also-soup"),
        Command::World(WorldCommand::Clear) => message!("also-clear"),
        Command::World(WorldCommand::Reset) => message!("also-reset"),
        Command::Playback(PlaybackCommand::Faster | PlaybackCommand::Slower) => message!("speed"),
        Command::Explore(ExploreCommand::TakeCensus) => message!("also-census"),
        Command::Explore(ExploreCommand::ToggleHunt) => message!("also-hunt"),
        _ => return None,
    })
}
