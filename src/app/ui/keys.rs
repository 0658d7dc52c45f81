//! The key bindings.

use std::sync::LazyLock;

use egui::{Event, Key, ModifierNames, Modifiers};

use crate::pattern::Turn;
use crate::platform;
use crate::player::{
    AtlasCommand, CameraCommand, Command, EditCommand, ExploreCommand, LookCommand,
    PlaybackCommand, Question, SlideCommand, Target, Tool, UndoCommand, WindowCommand,
    WorldCommand,
};
use crate::scene::{Switch, View};
use crate::words::{Message, ToMessage, message};

/// Keys that work even while a text field has focus.
const WORK_WHILE_TYPING: [Key; 7] =
    [Key::F1, Key::F2, Key::F4, Key::F5, Key::F11, Key::PageUp, Key::PageDown];

pub struct KeyBinding {
    /// Alternative keys. The help and tooltips show the first.
    keys: &'static [Key],
    modifiers: Modifiers,
    pub command: Command,
}

fn bind(keys: &'static [Key], command: impl Into<Command>) -> KeyBinding {
    KeyBinding { keys, modifiers: Modifiers::NONE, command: command.into() }
}

fn control(keys: &'static [Key], command: impl Into<Command>) -> KeyBinding {
    KeyBinding { modifiers: Modifiers::COMMAND, ..bind(keys, command) }
}

fn shifted(mut binding: KeyBinding) -> KeyBinding {
    binding.modifiers.shift = true;
    binding
}

/// macOS keeps F11 for showing the desktop.
fn full_screen() -> KeyBinding {
    let usual = bind(&[Key::F11], WindowCommand::ToggleFullscreen);
    let modifiers = Modifiers::COMMAND.plus(Modifiers::CTRL);
    if platform::is_mac() { KeyBinding { keys: &[Key::F], modifiers, ..usual } } else { usual }
}

pub static GROUPS: LazyLock<[(Message, Vec<KeyBinding>); 7]> = LazyLock::new(|| {
    // A browser has its own ways to reload and to close, on the same keys.
    let is_reserved =
        |it: &KeyBinding| it.command == WindowCommand::Resume || it.command == WindowCommand::Quit;
    let mut groups = groups();
    if platform::HOST.reserves_keys {
        groups.iter_mut().for_each(|group| group.1.retain(|it| !is_reserved(it)));
    }
    groups
});

#[rustfmt::skip]
fn groups() -> [(Message, Vec<KeyBinding>); 7] {
    [
        (message!("help-time"), vec![
            bind(&[Key::Space], PlaybackCommand::TogglePlay),
            bind(&[Key::ArrowRight], PlaybackCommand::Step),
            bind(&[Key::ArrowLeft], PlaybackCommand::StepBack),
            bind(&[Key::Plus, Key::Equals, Key::ArrowUp], PlaybackCommand::Faster),
            bind(&[Key::Minus, Key::ArrowDown], PlaybackCommand::Slower),
            bind(&[Key::R], WorldCommand::Reset),
            control(&[Key::G], WindowCommand::Ask(Question::Destination)),
            shifted(control(&[Key::G], WindowCommand::Ask(Question::StepSize))),
        ]),
        (message!("patterns"), vec![
            control(&[Key::K], WindowCommand::Ask(Question::Anything)),
            bind(&[Key::N], WorldCommand::NewSoup),
            control(&[Key::Backspace], WorldCommand::Clear),
            bind(&[Key::L], WindowCommand::ToggleLibrary),
            control(&[Key::O], WindowCommand::ChooseFile),
            shifted(control(&[Key::O], WindowCommand::ToggleRecent)),
            control(&[Key::S], WindowCommand::ChooseDestination),
            shifted(bind(&[Key::L], WindowCommand::CopyLink)),
            control(&[Key::R], WindowCommand::Resume),
            control(&[Key::V], WindowCommand::Paste),
            shifted(control(&[Key::V], WindowCommand::PasteAsStamp)),
        ]),
        (message!("help-editing"), vec![
            bind(&[Key::M], EditCommand::SetTool(Tool::Move)),
            bind(&[Key::D], EditCommand::SetTool(Tool::Draw)),
            bind(&[Key::E], EditCommand::SetTool(Tool::Erase)),
            bind(&[Key::S], EditCommand::SetTool(Tool::Select)),
            control(&[Key::A], EditCommand::SelectAll),
            control(&[Key::C], EditCommand::Copy),
            control(&[Key::X], EditCommand::Cut),
            bind(&[Key::Delete, Key::Backspace], EditCommand::Delete),
            shifted(bind(&[Key::N], EditCommand::FillRandomly)),
            bind(&[Key::Z], EditCommand::Turn(Turn::Clockwise)),
            shifted(bind(&[Key::Z], EditCommand::Turn(Turn::Anticlockwise))),
            bind(&[Key::X], EditCommand::Turn(Turn::LeftToRight)),
            bind(&[Key::Y], EditCommand::Turn(Turn::TopToBottom)),
            bind(&[Key::U], EditCommand::Advance),
            shifted(bind(&[Key::M], EditCommand::NextStampMode)),
            bind(&[Key::Escape], EditCommand::Cancel),
            control(&[Key::Z], UndoCommand::Undo),
            shifted(control(&[Key::Z], UndoCommand::Redo)),
            control(&[Key::Y], UndoCommand::Redo),
        ]),
        (message!("help-view"), vec![
            bind(&[Key::Num1], LookCommand::SetView(View::Flat)),
            bind(&[Key::Num2], LookCommand::SetView(View::Stack)),
            bind(&[Key::Num3], LookCommand::SetView(View::Sphere)),
            bind(&[Key::Num4], LookCommand::SetView(View::Life3d)),
            bind(&[Key::Num5], LookCommand::SetView(View::Torus)),
            bind(&[Key::F], CameraCommand::Fit),
            bind(&[Key::Num0, Key::Home], CameraCommand::ResetCamera),
            bind(&[Key::CloseBracket], CameraCommand::ZoomIn),
            bind(&[Key::OpenBracket], CameraCommand::ZoomOut),
            bind(&[Key::O], LookCommand::Toggle(Switch::Orbit)),
        ]),
        (message!("page-explore"), vec![
            bind(&[Key::Q, Key::F6], ExploreCommand::Identify),
            shifted(bind(&[Key::W], ExploreCommand::WatchForm(Target::Pointed))),
            shifted(bind(&[Key::Q], ExploreCommand::Isolate(Target::Pointed))),
            bind(&[Key::C], ExploreCommand::TakeCensus),
            shifted(bind(&[Key::C], ExploreCommand::CopyObject)),
            bind(&[Key::I], WindowCommand::ToggleGraph),
            bind(&[Key::V], LookCommand::NextColouring),
            bind(&[Key::J], ExploreCommand::NextActivePlace),
            bind(&[Key::K], ExploreCommand::FollowShip),
            bind(&[Key::W], EditCommand::ToggleButterfly),
            shifted(bind(&[Key::A], AtlasCommand::Toggle)),
            shifted(bind(&[Key::H], ExploreCommand::ToggleHunt)),
        ]),
        (message!("page-talk"), vec![
            bind(&[Key::F2, Key::Insert], WindowCommand::AddSlide),
            shifted(bind(&[Key::F2], WindowCommand::AddStep)),
            bind(&[Key::F5], SlideCommand::Present),
            bind(&[Key::F4], WindowCommand::TogglePresenter),
            shifted(bind(&[Key::F4], WindowCommand::SwapScreens)),
            bind(&[Key::PageDown], SlideCommand::NextSlide),
            bind(&[Key::PageUp], SlideCommand::PreviousSlide),
            shifted(bind(&[Key::R], SlideCommand::RestoreSlide)),
            bind(&[Key::B, Key::Period], SlideCommand::ToggleBlank),
            shifted(bind(&[Key::E], LookCommand::Toggle(Switch::Explain))),
            shifted(bind(&[Key::I], LookCommand::Toggle(Switch::Counters))),
        ]),
        (message!("look"), vec![
            bind(&[Key::P], LookCommand::NextPalette),
            bind(&[Key::T], LookCommand::Toggle(Switch::Trails)),
            bind(&[Key::G], LookCommand::Toggle(Switch::Grid)),
            bind(&[Key::A], LookCommand::Toggle(Switch::HideAsh)),
            bind(&[Key::H], WindowCommand::TogglePanel),
            full_screen(),
            bind(&[Key::Questionmark, Key::F1], WindowCommand::ToggleHelp),
            control(&[Key::Q], WindowCommand::Quit),
        ]),
    ]
}

pub fn bindings() -> impl Iterator<Item = &'static KeyBinding> {
    GROUPS.iter().flat_map(|(_, bindings)| bindings)
}

impl KeyBinding {
    pub fn shortcut(&self) -> Message {
        let key = match self.keys[0] {
            Key::Space => message!("key-space"),
            Key::ArrowLeft => message!("key-left"),
            Key::ArrowRight => message!("key-right"),
            Key::Backspace => message!("key-backspace"),
            Key::Delete => message!("key-delete"),
            Key::PageUp => message!("key-page-up"),
            Key::PageDown => message!("key-page-down"),
            key => key.symbol_or_name().message(),
        };
        with_modifiers(self.modifiers, key)
    }

    /// Whether holding the key down repeats the command.
    fn repeats(&self) -> bool {
        use PlaybackCommand::{Faster, Slower, Step, StepBack};
        matches!(
            self.command,
            Command::Playback(Step | StepBack | Faster | Slower)
                | Command::Camera(CameraCommand::ZoomIn | CameraCommand::ZoomOut)
                | Command::Undo(_)
                | Command::Edit(EditCommand::Advance)
        )
    }
}

pub fn with_modifiers(modifiers: Modifiers, key: Message) -> Message {
    let key = if modifiers.shift { message!("key-shift", key) } else { key };
    let held =
        ModifierNames::NAMES.format(&Modifiers { shift: false, ..modifiers }, platform::is_mac());
    if held.is_empty() { key } else { message!("key-held", held, key) }
}

pub fn shortcut_of(command: &Command) -> Option<Message> {
    bindings().find(|binding| binding.command == *command).map(KeyBinding::shortcut)
}

/// On an AZERTY keyboard, the digit keys type symbols. Returns the digit if the symbol has no binding.
fn intended_key(typed: Key, place: Option<Key>) -> Key {
    let is_digit = |key: &Key| key.name().chars().all(|letter| letter.is_ascii_digit());
    let is_bound = bindings().any(|binding| binding.keys.contains(&typed));
    place.filter(|place| is_digit(place) && !is_bound).unwrap_or(typed)
}

/// Removes this frame's bound key presses from the input, and returns their commands in order. A focused text field
/// keeps the keys that it uses, and an open card or menu keeps Escape.
pub fn pressed(context: &egui::Context, has_card: bool) -> Vec<Command> {
    let is_typing = context.text_edit_focused();
    let keeps_escape = has_card || egui::Popup::is_any_open(context);
    let keeps_arrows = is_slider_focused(context) || egui::Popup::is_any_open(context);
    let mut commands = Vec::new();
    context.input_mut(|input| {
        // If Shift is released first, `?` is released as `/`, and egui would treat the next `?` as a repeat.
        if input.events.iter().any(|event| matches!(event, Event::Key { pressed: false, .. })) {
            input.keys_down.clear();
        }
        input.events.retain(|event| {
            let (key, repeat, modifiers) = match *event {
                Event::Key { key: Key::Escape, .. } if keeps_escape => return true,
                Event::Key {
                    key: Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown,
                    ..
                } if keeps_arrows => return true,
                Event::Key { key, physical_key, pressed: true, repeat, modifiers } => {
                    (intended_key(key, physical_key), repeat, modifiers)
                }
                Event::Copy => (Key::C, false, Modifiers::COMMAND),
                Event::Cut => (Key::X, false, Modifiers::COMMAND),
                Event::Paste(_) | Event::PasteImage(_) => (Key::V, false, Modifiers::COMMAND),
                _ => return true,
            };
            let matches = |binding: &&KeyBinding| {
                let is_free = !is_typing
                    || WORK_WHILE_TYPING.contains(&key)
                    || matches!(
                        binding.command,
                        Command::Window(WindowCommand::Quit | WindowCommand::Ask(_))
                    );
                is_free
                    && binding.keys.contains(&key)
                    && modifiers.matches_logically(binding.modifiers)
            };
            // A binding without Shift also works with it, as some keyboards need that for digits.
            let found = bindings().filter(matches).max_by_key(|binding| binding.modifiers.shift);
            let Some(binding) = found else { return true };
            commands.extend((!repeat || binding.repeats()).then(|| binding.command.clone()));
            false
        });
    });
    commands
}

/// The key in egui's memory under which a focused slider stores its id.
pub fn focused_slider() -> egui::Id {
    egui::Id::unique("slider")
}

/// Whether a slider has focus, and so takes the arrow keys.
pub fn is_slider_focused(context: &egui::Context) -> bool {
    let focused = context.memory(|memory| memory.focused());
    focused.is_some() && focused == context.data(|data| data.get_temp(focused_slider()))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn an_azerty_keyboard_has_its_digits_and_keeps_its_minus_and_letters() {
        assert_eq!(intended_key(Key::Quote, Some(Key::Num4)), Key::Num4);
        assert_eq!(intended_key(Key::Minus, Some(Key::Num6)), Key::Minus);
        assert_eq!(intended_key(Key::Comma, Some(Key::M)), Key::Comma);
    }

    #[test]
    fn no_key_has_two_commands() {
        let mut taken = HashSet::new();
        for binding in bindings() {
            for key in binding.keys {
                assert!(taken.insert((key, binding.modifiers)), "{key:?}");
            }
        }
    }
}
