//! How the interface's own state follows commands, and which command closes what is open.

use super::Interface;
use super::explore::Study;
use super::panel::PanelPage;
use crate::platform::Device;
use crate::player::{
    AtlasCommand, Command, EditCommand, ExploreCommand, PanelPlace, SlideCommand, Tool,
    WindowCommand,
};

impl Interface {
    /// Updates the interface's own state for any command, including those that the player executes.
    pub fn on_command(&mut self, command: &Command) {
        use SlideCommand::{NextSlide, Present, PreviousSlide, RestoreSlide};
        let toggled = match self.window.device {
            _ if self.is_presenting => &mut self.shows_controls,
            Device::Phone => &mut self.shows_sheet,
            _ => &mut self.hides_panel,
        };
        *toggled ^= *command == WindowCommand::TogglePanel;
        self.shows_controls &=
            !matches!(command, Command::Slide(Present | NextSlide | PreviousSlide | RestoreSlide));
        self.shows_help ^= *command == WindowCommand::ToggleHelp;
        self.shows_about ^= *command == WindowCommand::ToggleAbout;
        self.scrubber.shows_graph ^= *command == WindowCommand::ToggleGraph;
        // A presentation hides the graph's card.
        self.shows_controls |= self.is_presenting
            && *command == WindowCommand::ToggleGraph
            && self.scrubber.shows_graph;
        self.shows_all_keys &= self.shows_help;
        if let Some(study) = Study::for_command(command) {
            self.open_page(PanelPage::Explore);
            self.panel.explore.open(study);
        }
        match *command {
            Command::Window(WindowCommand::ToggleSection(section)) => {
                self.panel.set_up.toggle(section)
            }
            Command::Window(WindowCommand::Reveal(place)) => self.reveal(place),
            // A finger has to unfold the tools itself, since they take the counters' place.
            Command::Edit(
                EditCommand::Stroke { .. }
                | EditCommand::SetTool(Tool::Draw | Tool::Erase | Tool::Select),
            ) => self.shows_tools |= self.window.device == Device::Desktop,
            _ => {}
        }
        // These commands act on the world, which a phone's sheet would hide.
        self.shows_sheet &= !matches!(
            command,
            Command::Slide(Present)
                | Command::Window(
                    WindowCommand::ToggleLibrary
                        | WindowCommand::ToggleRecent
                        | WindowCommand::Ask(_)
                )
                | Command::Explore(
                    ExploreCommand::WatchForm(_)
                        | ExploreCommand::Isolate(_)
                        | ExploreCommand::FollowShip
                )
                | Command::Edit(EditCommand::ToggleButterfly | EditCommand::Stamp(_))
        );
        if matches!(command, Command::Slide(SlideCommand::PlaceMark(_))) {
            self.early_keys.await_field();
        }
        self.library.on_command(command);
        self.recent.on_command(command);
        self.palette.on_command(command);
        self.clicker.on_command(command);
        self.panel.talk.on_command(command);
        self.panel.export.on_command(command);
        self.notices.on_command(command);
        self.hints.on_command(command);
        self.marks.on_command(command);
    }

    fn open_page(&mut self, page: PanelPage) {
        (self.hides_panel, self.shows_sheet, self.panel.page) = (false, true, page);
        self.shows_controls |= self.is_presenting;
    }

    fn reveal(&mut self, place: PanelPlace) {
        self.open_page(if let PanelPlace::Section(_) = place {
            PanelPage::SetUp
        } else {
            PanelPage::Export
        });
        match place {
            PanelPlace::Section(section) => self.panel.set_up.reveal(section),
            PanelPlace::Export(kind) => self.panel.export.kind = kind,
            PanelPlace::Site => self.panel.export.ask_for_site(),
        }
    }

    pub(super) fn has_card(&self) -> bool {
        self.close_card_command().is_some()
    }

    /// Returns the command that closes the open modal card, if any.
    fn close_card_command(&self) -> Option<Command> {
        let cards = [
            (self.shows_help, WindowCommand::ToggleHelp),
            (self.shows_about, WindowCommand::ToggleAbout),
            (self.library.is_open(), WindowCommand::ToggleLibrary),
            (self.recent.is_open(), WindowCommand::ToggleRecent),
        ];
        let card = cards.into_iter().find_map(|(is_open, command)| is_open.then_some(command));
        self.palette.question().map(WindowCommand::Ask).or(card).map(Command::from)
    }

    /// Returns the command for the Back button of a phone or tablet, if a card or the sheet is open.
    pub fn back_command(&self) -> Option<Command> {
        let sheet = (self.window.device == Device::Phone && self.shows_panel())
            .then(|| WindowCommand::TogglePanel.into());
        let atlas = self.shows_atlas.then(|| AtlasCommand::Toggle.into());
        self.close_card_command()
            .or(atlas)
            .or(sheet)
            .filter(|_| self.window.device != Device::Desktop)
    }
}
