//! Presentation keys, used while the controls are hidden, and their state: a typed number, the laser and the timer.

use std::time::Duration;

use egui::{Color32, CursorIcon, Event, Key, Pos2, Ui};
use glam::DVec2;
use web_time::Instant;

use super::Controls;
use super::overview::OverviewState;
use crate::player::{Command, SlideCommand, WindowCommand};
use crate::view::Viewport;
use crate::words::{Message, ToMessage, message};

/// A typed slide number is discarded unless Enter follows within this time.
const TIMEOUT: Duration = Duration::from_secs(5);
const LASER: Color32 = Color32::from_rgb(255, 40, 40);

#[derive(Default)]
pub struct Clicker {
    typed: Option<(usize, Instant)>,
    pub overview: Option<OverviewState>,
    pub has_laser: bool,
    /// The laser's position: the last pixel of the audience's screen that the pointer was over.
    aim: Option<DVec2>,
    /// When the talk began.
    pub began: Option<Instant>,
}

/// Returns each key and its effect, for the help card.
pub fn keys() -> [(Message, Message); 5] {
    [
        (message!("key-arrows"), message!("keys-turn")),
        (message!("key-number-enter"), message!("keys-jump")),
        (message!("key-home-end"), message!("keys-ends")),
        ("O".message(), message!("overview")),
        ("L".message(), message!("laser")),
    ]
}

impl Clicker {
    pub fn on_command(&mut self, command: &Command) {
        self.has_laser ^= *command == WindowCommand::ToggleLaser;
        if *command == WindowCommand::ToggleOverview {
            self.overview = self.overview.is_none().then(OverviewState::default);
        } else if matches!(command, Command::Slide(_)) {
            self.overview = None;
        }
    }

    /// Starts the timer with the talk. It keeps running if the talk is left, as by a clicker's stray Escape.
    pub fn update_talk(&mut self, is_presenting: bool) {
        self.began = self.began.or(is_presenting.then(Instant::now));
        self.has_laser &= is_presenting;
    }

    /// The slide number typed so far.
    pub fn typed(&self) -> Option<usize> {
        self.typed.filter(|it| it.1.elapsed() < TIMEOUT).map(|it| it.0)
    }

    /// Handles the presentation keys, and removes them from this frame's input.
    pub fn take_keys(&mut self, context: &egui::Context, controls: &mut Controls) {
        let has_focus = context.memory(|memory| memory.focused().is_some());
        context.input_mut(|input| {
            input.events.retain(|event| match *event {
                Event::Key { key, physical_key, pressed: true, repeat, modifiers }
                    if !modifiers.command && !modifiers.alt =>
                {
                    // On an AZERTY keyboard, the digit keys type symbols.
                    let digit = [Some(key), physical_key]
                        .into_iter()
                        .find_map(|it| it?.name().parse().ok());
                    let is_for_focused = key == Key::Enter && has_focus && self.typed().is_none();
                    is_for_focused || !self.press(key, digit, repeat, controls)
                }
                _ => true,
            });
        });
    }

    /// Returns whether the key was handled. A key that is held down acts only once.
    fn press(
        &mut self,
        key: Key,
        digit: Option<usize>,
        is_repeat: bool,
        controls: &mut Controls,
    ) -> bool {
        use SlideCommand::{GoToSlide, NextSlide, PreviousSlide};
        let (typed, slides) = (self.typed(), &controls.player.slides);
        let last = slides.count().saturating_sub(1);
        self.typed = digit.map(|digit| (typed.unwrap_or(0) % 100_000 * 10 + digit, Instant::now()));
        let command: Option<Command> = match (key, typed, &mut self.overview) {
            _ if digit.is_some() => None,
            (Key::Enter, Some(number), _) => {
                Some(GoToSlide(number.saturating_sub(1).min(last)).into())
            }
            (Key::Escape | Key::Backspace, Some(_), _) => None,
            (Key::Enter, _, Some(chosen)) => Some(GoToSlide(chosen.place(slides)).into()),
            (Key::Escape, _, Some(_)) | (Key::O, ..) => Some(WindowCommand::ToggleOverview.into()),
            (Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown, _, Some(chosen)) => {
                chosen.move_by(key, slides);
                None
            }
            (Key::ArrowRight | Key::ArrowDown | Key::Enter, ..) => Some(NextSlide.into()),
            (Key::ArrowLeft | Key::ArrowUp | Key::Backspace, ..) => Some(PreviousSlide.into()),
            (Key::Home, ..) => Some(GoToSlide(0).into()),
            (Key::End, ..) => Some(GoToSlide(last).into()),
            (Key::L, ..) => Some(WindowCommand::ToggleLaser.into()),
            _ => return false,
        };
        controls.commands.extend(command.filter(|_| !is_repeat));
        true
    }

    /// Call for each window. `hovering` is the pixel of the audience's screen under the pointer in that window.
    pub fn aim_laser(&mut self, ui: &Ui, hovering: Option<DVec2>) {
        let is_moved = |event: &Event| matches!(event, Event::PointerMoved(_) | Event::PointerGone);
        if ui.input(|input| input.events.iter().any(is_moved)) {
            self.aim = hovering;
        }
        if self.has_laser && hovering.is_some() {
            ui.set_cursor_icon(CursorIcon::None);
        }
    }

    pub fn paint_laser(&self, ui: &Ui, viewport: &Viewport) {
        let Some(aim) = self.aim.filter(|_| self.has_laser) else { return };
        let at = Pos2::from(aim.as_vec2().to_array()) / ui.pixels_per_point();
        let unit = viewport.unit() as f32 / ui.pixels_per_point();
        let glow = egui::Rect::from_center_size(at, egui::Vec2::splat(3.4 * unit));
        ui.painter().add(
            egui::epaint::RectShape::filled(glow, 1.7 * unit, LASER.gamma_multiply(0.8))
                .with_blur_width(3.0 * unit),
        );
        ui.painter().circle_filled(at, 0.95 * unit, LASER);
        ui.painter().circle_filled(at, 0.45 * unit, Color32::from_rgb(255, 225, 220));
    }
}
