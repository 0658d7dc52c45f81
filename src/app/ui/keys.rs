//! Which key gives which command.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use crate::pattern::Turn;
use crate::player::{Command, Tool};
use crate::scene::View;

/// These work even while a text field has the keyboard.
const NO_TEXT: [Key; 6] = [Key::F1, Key::F2, Key::F5, Key::F11, Key::PageUp, Key::PageDown];

pub struct Binding {
    /// The first is the one that is shown.
    keys: &'static [Key],
    modifiers: Modifiers,
    pub command: Command,
}

const fn bind(keys: &'static [Key], command: Command) -> Binding {
    Binding { keys, modifiers: Modifiers::NONE, command }
}

const fn control(keys: &'static [Key], command: Command) -> Binding {
    Binding { keys, modifiers: Modifiers::COMMAND, command }
}

const fn shifted(mut binding: Binding) -> Binding {
    binding.modifiers.shift = true;
    binding
}

pub static GROUPS: [(&str, &[Binding]); 7] = [
    (
        "Time",
        &[
            bind(&[Key::Space], Command::TogglePlay),
            bind(&[Key::ArrowRight], Command::Step),
            bind(&[Key::ArrowLeft], Command::StepBack),
            bind(&[Key::Plus, Key::Equals, Key::ArrowUp], Command::Faster),
            bind(&[Key::Minus, Key::ArrowDown], Command::Slower),
            bind(&[Key::R], Command::Reset),
        ],
    ),
    (
        "Patterns",
        &[
            bind(&[Key::N], Command::NewSoup),
            control(&[Key::Backspace], Command::Clear),
            bind(&[Key::L], Command::ToggleLibrary),
            control(&[Key::O], Command::ChooseFile),
            control(&[Key::S], Command::ChooseDestination),
            control(&[Key::R], Command::Resume),
            control(&[Key::V], Command::Paste),
            shifted(control(&[Key::V], Command::PasteAsStamp)),
        ],
    ),
    (
        "Editing",
        &[
            bind(&[Key::M], Command::SetTool(Tool::Move)),
            bind(&[Key::D], Command::SetTool(Tool::Draw)),
            bind(&[Key::E], Command::SetTool(Tool::Erase)),
            bind(&[Key::S], Command::SetTool(Tool::Select)),
            control(&[Key::A], Command::SelectAll),
            control(&[Key::C], Command::Copy),
            control(&[Key::X], Command::Cut),
            bind(&[Key::Delete, Key::Backspace], Command::Delete),
            shifted(bind(&[Key::N], Command::FillRandomly)),
            bind(&[Key::Z], Command::Turn(Turn::Clockwise)),
            shifted(bind(&[Key::Z], Command::Turn(Turn::Anticlockwise))),
            bind(&[Key::X], Command::Turn(Turn::LeftToRight)),
            bind(&[Key::Y], Command::Turn(Turn::TopToBottom)),
            bind(&[Key::Escape], Command::Cancel),
            control(&[Key::Z], Command::Undo),
            shifted(control(&[Key::Z], Command::Redo)),
            control(&[Key::Y], Command::Redo),
        ],
    ),
    (
        "View",
        &[
            bind(&[Key::Num1], Command::SetView(View::Flat)),
            bind(&[Key::Num2], Command::SetView(View::Stack)),
            bind(&[Key::Num3], Command::SetView(View::Sphere)),
            bind(&[Key::Num4], Command::SetView(View::Life3d)),
            bind(&[Key::Num5], Command::SetView(View::Torus)),
            bind(&[Key::F], Command::Fit),
            bind(&[Key::Num0, Key::Home], Command::ResetCamera),
            bind(&[Key::CloseBracket], Command::ZoomIn),
            bind(&[Key::OpenBracket], Command::ZoomOut),
            bind(&[Key::O], Command::ToggleOrbit),
        ],
    ),
    (
        "Explore",
        &[
            bind(&[Key::C], Command::TakeCensus),
            shifted(bind(&[Key::C], Command::CopyObject(None))),
            bind(&[Key::I], Command::ToggleGraph),
            bind(&[Key::V], Command::NextColouring),
            bind(&[Key::J], Command::NextActivePlace),
            bind(&[Key::K], Command::FollowShip),
            bind(&[Key::W], Command::ToggleButterfly),
        ],
    ),
    (
        "Talk",
        &[
            bind(&[Key::F2, Key::Insert], Command::AddSlide),
            bind(&[Key::F5], Command::Present),
            bind(&[Key::PageDown], Command::NextSlide),
            bind(&[Key::PageUp], Command::PreviousSlide),
            shifted(bind(&[Key::R], Command::RestoreSlide)),
            bind(&[Key::B, Key::Period], Command::ToggleBlank),
            shifted(bind(&[Key::E], Command::ToggleExplain)),
            shifted(bind(&[Key::I], Command::ToggleCounters)),
        ],
    ),
    (
        "Look",
        &[
            bind(&[Key::P], Command::NextPalette),
            bind(&[Key::T], Command::ToggleTrails),
            bind(&[Key::G], Command::ToggleGrid),
            bind(&[Key::A], Command::ToggleAsh),
            bind(&[Key::H], Command::TogglePanel),
            bind(&[Key::F11], Command::ToggleFullscreen),
            bind(&[Key::Questionmark, Key::F1], Command::ToggleHelp),
            control(&[Key::Q], Command::Quit),
        ],
    ),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Binding {
    pub fn shortcut(&self) -> String {
        match self.keys[0] {
            key @ (Key::ArrowLeft | Key::ArrowRight) => key.name().into(),
            key if self.modifiers.is_none() => key.symbol_or_name().into(),
            key => KeyboardShortcut::new(self.modifiers, key)
                .format(&egui::ModifierNames::NAMES, cfg!(target_os = "macos")),
        }
    }

    /// Whether holding the key down gives the command again and again.
    fn repeats(&self) -> bool {
        use Command::{Faster, Redo, Slower, Step, StepBack, Undo, ZoomIn, ZoomOut};
        matches!(self.command, Step | StepBack | Faster | Slower | ZoomIn | ZoomOut | Undo | Redo)
    }
}

pub fn shortcut_of(command: &Command) -> Option<String> {
    bindings().find(|binding| binding.command == *command).map(Binding::shortcut)
}

/// Takes this frame's bound key presses out of the input, in order. A text field keeps its own, and
/// a card or menu that is open keeps Escape.
pub fn pressed(context: &egui::Context, has_card: bool) -> Vec<Command> {
    let is_typing = context.text_edit_focused();
    let keeps_escape = has_card || egui::Popup::is_any_open(context);
    let mut commands = Vec::new();
    context.input_mut(|input| {
        // With Shift let go first, `?` comes up as `/`, and egui would take its next press for a repeat.
        if input.events.iter().any(|event| matches!(event, Event::Key { pressed: false, .. })) {
            input.keys_down.clear();
        }
        input.events.retain(|event| {
            let (key, repeat, modifiers) = match *event {
                Event::Key { key: Key::Escape, .. } if keeps_escape => return true,
                Event::Key { key, pressed: true, repeat, modifiers, .. } => {
                    (key, repeat, modifiers)
                }
                Event::Copy => (Key::C, false, Modifiers::COMMAND),
                Event::Cut => (Key::X, false, Modifiers::COMMAND),
                Event::Paste(_) | Event::PasteImage(_) => (Key::V, false, Modifiers::COMMAND),
                _ => return true,
            };
            let matches = |binding: &&Binding| {
                let is_free =
                    !is_typing || NO_TEXT.contains(&key) || binding.command == Command::Quit;
                is_free
                    && binding.keys.contains(&key)
                    && modifiers.matches_logically(binding.modifiers)
            };
            // A binding without Shift also answers with it, as some keyboards need that for digits.
            let found = bindings().filter(matches).max_by_key(|binding| binding.modifiers.shift);
            let Some(binding) = found else { return true };
            commands.extend((!repeat || binding.repeats()).then(|| binding.command.clone()));
            false
        });
    });
    commands
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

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
