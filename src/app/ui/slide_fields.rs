//! The fields of the chosen slide or step.

use egui::{Ui, vec2};
use strum::VariantArray;

use super::Controls;
use super::widgets::{
    GAP, TextField, buttons, chip, chip_width, choice_line, heading, issue, named_chip,
    plain_buttons, slider_row, small_caps,
};
use crate::player::{SlideCommand, WindowCommand};
use crate::scene::{Layout, MarkKeys, MarkKind, Part, Qr, Revision, Scene};
use crate::words::{Message, message};

pub struct SlideFields {
    /// The fields for the caption, its detail and the notes.
    words: [TextField; 3],
    marks: Vec<TextField>,
    address: TextField,
    /// Whether a mark has been placed but has no text field yet.
    pub has_placed: bool,
    /// The kind of mark that the next click or drag on the world places.
    pub placing: Option<MarkKind>,
}

impl Default for SlideFields {
    fn default() -> Self {
        Self {
            words: [TextField::default(), TextField::of_lines(2), TextField::of_lines(4)],
            marks: Vec::new(),
            address: TextField::default(),
            has_placed: false,
            placing: None,
        }
    }
}

fn set(part: Part, key: &'static str, value: Option<impl Into<toml::Value>>) -> WindowCommand {
    WindowCommand::Revise(Revision::Set { part, key, value: value.map(Into::into) })
}

fn name_of(kind: MarkKind) -> Message {
    match kind {
        MarkKind::Label => message!("mark-label"),
        MarkKind::Arrow => message!("mark-arrow"),
        MarkKind::Box => message!("mark-box"),
        MarkKind::Spotlight => message!("mark-spotlight"),
    }
}

impl SlideFields {
    /// The notes are left out if the audience `is_watching`.
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, is_watching: bool) {
        let (slides, theme) = (&controls.player.slides, controls.theme);
        let (part, language) = (slides.part(), slides.language);
        let Some((page, scene)) =
            slides.deck.as_ref().and_then(|it| it.pages.get(part.slide)).zip(slides.state(part))
        else {
            return;
        };
        steps(ui, controls, page.scene.steps.len());
        ui.push_id(part, |ui| {
            let all = [
                (message!("caption"), "caption", &scene.caption.title),
                (message!("detail"), "detail", &scene.caption.detail),
                (message!("notes"), "notes", &scene.notes),
            ];
            for (field, (label, key, words)) in
                self.words.iter_mut().zip(all).take(3 - usize::from(is_watching))
            {
                heading(ui, theme, label.clone());
                field.hint = if key == "detail" {
                    theme.translate(message!("markdown-hint"))
                } else {
                    String::new()
                };
                let typed = field.show_live(ui, theme, label, words.translate(language));
                controls.commands.extend(typed.map(|text| {
                    WindowCommand::Revise(Revision::Text { part, key, language, text })
                }));
            }
            layout(ui, controls, part, scene);
            self.address(ui, controls, part, &scene.caption.qr);
            let keys =
                part.step.checked_sub(1).map_or(&page.keys, |place| &page.scene.steps[place].keys);
            self.marks(ui, controls, part, keys.mark.as_deref().unwrap_or_default());
        });

        ui.add_space(8.0);
        let seconds = scene.timing.seconds.round() as u32;
        let length = slider_row(ui, theme, (message!("in-a-clip"), " s"), seconds, 1..=30);
        controls.commands.extend(length.map(|seconds| set(part, "seconds", Some(seconds))));
    }

    fn address(&mut self, ui: &mut Ui, controls: &mut Controls, part: Part, qr: &Qr) {
        let (theme, name) = (controls.theme, message!("qr-code"));
        let address = match qr {
            Qr::Off => return,
            Qr::Own(_) => String::new(),
            Qr::Address(address) => address.to_string(),
        };
        heading(ui, theme, name.clone());
        self.address.hint = theme.translate(message!("qr-own"));
        let parse = |text: &str| {
            if text.is_empty() {
                Ok(true.into())
            } else {
                text.parse::<Qr>().map(|_| toml::Value::from(text))
            }
        };
        let typed = self.address.show(ui, theme, name, address, parse);
        self.address.show_problem(ui, theme);
        controls.commands.extend(typed.map(|value| set(part, "qr", Some(value))));
    }

    fn marks(&mut self, ui: &mut Ui, controls: &mut Controls, part: Part, marks: &[MarkKeys]) {
        let (theme, language) = (controls.theme, controls.player.slides.language);
        heading(ui, theme, message!("marks"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let size =
                vec2(chip_width(ui.available_width(), MarkKind::VARIANTS.len()), theme.row());
            for &kind in MarkKind::VARIANTS {
                let (name, is_chosen) =
                    (theme.translate(name_of(kind)), self.placing == Some(kind));
                if chip(ui, theme, size, &name, is_chosen).clicked() {
                    self.placing = (!is_chosen).then_some(kind);
                }
            }
        });
        if let Some(kind) = self.placing {
            let is_point = matches!(kind, MarkKind::Label | MarkKind::Arrow);
            let hint =
                if is_point { message!("mark-hint-point") } else { message!("mark-hint-area") };
            ui.label(theme.hint(hint).color(theme.accent));
        }
        // Focus a new mark's field, so that typing its text does not trigger shortcuts.
        let takes_focus = self.marks.len() < marks.len() && std::mem::take(&mut self.has_placed);
        self.marks.resize_with(marks.len(), TextField::default);
        self.marks.last_mut().into_iter().for_each(|field| field.takes_focus = takes_focus);
        for (place, (mark, field)) in marks.iter().zip(&mut self.marks).enumerate() {
            let (part, name) =
                (Part { mark: Some(place), ..part }, name_of(mark.kind.unwrap_or_default()));
            ui.push_id(place, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = GAP;
                    let (square, text) =
                        (egui::Vec2::splat(theme.row()), mark.text.clone().unwrap_or_default());
                    let room = vec2(ui.available_width() - 2.0 * (square.x + GAP) - 0.1, square.y);
                    field.hint = theme.translate(&name);
                    let typed = ui
                        .allocate_ui(room, |ui| {
                            field.show_live(ui, theme, name, text.translate(language))
                        })
                        .inner;
                    controls.commands.extend(typed.map(|text| {
                        WindowCommand::Revise(Revision::Text { part, key: "text", language, text })
                    }));
                    let follows = mark.follow == Some(true) || mark.drift.is_some();
                    let mut button = |symbol, name: Message, is_lit| {
                        let name = theme.translate(name);
                        let response = named_chip(ui, theme, square, (symbol, &name), is_lit);
                        response.on_hover_text(name).clicked()
                    };
                    if button("↘", message!("mark-follow"), follows) {
                        controls.commands.extend([
                            set(part, "drift", None::<bool>),
                            set(part, "follow", (!follows).then_some(true)),
                        ]);
                    }
                    if button("×", message!("mark-remove"), false) {
                        controls.commands.push(WindowCommand::Revise(Revision::Remove(part)));
                    }
                })
            });
        }
    }
}

/// Shows the buttons that stay visible below the scrolling fields.
pub fn actions(ui: &mut Ui, controls: &mut Controls) {
    let part = controls.player.slides.part();
    let Some(scene) = controls.player.slides.state(part) else { return };
    let (waits, has_code) = (scene.timing.stop_after == Some(0), scene.caption.qr != Qr::Off);
    let pause = (part.step == 0).then(|| (set(part, "stop-after", (!waits).then_some(0)), waits));
    let code = (set(part, "qr", Some(!has_code).filter(|&it| it || part.step > 0)), has_code);
    buttons(ui, controls, pause.into_iter().chain([code]));
    let update = (part.step == 0).then_some(WindowCommand::UpdateSlide);
    let remove = WindowCommand::Revise(Revision::Remove(part));
    plain_buttons(ui, controls, update.into_iter().chain([remove]));
}

/// Shows a button for the slide's start, one for each step, and one that adds a step.
fn steps(ui: &mut Ui, controls: &mut Controls, count: usize) {
    let (theme, size) = (controls.theme, egui::Vec2::splat(controls.theme.row()));
    ui.label(small_caps(message!("steps"), theme));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
        for number in 0..=count {
            let (text, name) = match number {
                0 => ("•".into(), theme.translate(message!("step-opening"))),
                _ => (number.to_string(), theme.translate(message!("step-number", number))),
            };
            let response =
                named_chip(ui, theme, size, (&text, &name), number == controls.player.slides.step);
            controls.commands.extend(
                response.on_hover_text(&name).clicked().then_some(SlideCommand::GoToStep(number)),
            );
        }
        let response =
            named_chip(ui, theme, size, ("+", &theme.translate(message!("add-step"))), false);
        issue(response, controls, WindowCommand::AddStep.into());
    });
}

fn layout(ui: &mut Ui, controls: &mut Controls, part: Part, scene: &Scene) {
    let (theme, mut chosen) = (controls.theme, scene.caption.layout);
    let options = [
        (Layout::Caption, message!("layout-caption")),
        (Layout::Title, message!("layout-title")),
        (Layout::Side, message!("layout-side")),
    ];
    heading(ui, theme, message!("layout"));
    choice_line(ui, theme, &mut chosen, &options);
    controls.commands.extend(
        (chosen != scene.caption.layout).then(|| set(part, "layout", Some(<&str>::from(chosen)))),
    );
}
