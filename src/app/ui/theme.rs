//! The interface's colours, measures and language. They follow the world's palette and the device.

use egui::{Color32, CornerRadius, FontId, Frame, RichText, Shadow, Stroke, TextStyle, Vec2, vec2};

use crate::overlay::colour;
use crate::platform::Device;
use crate::scene::PaletteName;
use crate::view::{Palette, Rgb};
use crate::words::{Language, ToMessage};

pub const PADDING: f32 = 14.0;
/// The minimum side of a touch target.
pub const TARGET: f32 = 44.0;
pub const RADIUS: u8 = 6;

#[derive(Clone, Copy, PartialEq)]
pub struct Theme {
    is_light: bool,
    pub language: Language,
    pub is_touch: bool,
    pub card: Color32,
    /// The fill of a control at rest, and under the pointer.
    pub well: Color32,
    pub hover: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub warning: Color32,
}

impl Theme {
    pub fn of(name: PaletteName, language: Language, device: Device) -> Self {
        let palette = Palette::named(name);
        let is_light = palette.is_light();
        let text = colour(Rgb(if is_light { 0x14161c } else { 0xeef1f8 }));
        let towards_text = |share| colour(palette.dead).lerp_to_gamma(text, share);
        Self {
            is_light,
            language,
            is_touch: device != Device::Desktop,
            card: towards_text(if is_light { 0.0 } else { 0.035 }),
            well: towards_text(if is_light { 0.06 } else { 0.1 }),
            hover: towards_text(if is_light { 0.12 } else { 0.17 }),
            text,
            faint: towards_text(0.66),
            accent: colour(palette.survivor),
            warning: colour(Rgb(if is_light { 0xb3261e } else { 0xff9d8a })),
        }
    }

    pub fn translate(&self, message: impl ToMessage) -> String {
        message.message().translate(self.language)
    }

    pub fn sentence(&self, message: impl ToMessage) -> String {
        message.message().sentence(self.language)
    }

    /// Small, faint text.
    pub fn hint(&self, message: impl ToMessage) -> RichText {
        RichText::new(self.translate(message)).small().color(self.faint)
    }

    /// The title of a card.
    pub fn title(&self, message: impl ToMessage) -> RichText {
        RichText::new(self.translate(message)).size(19.0)
    }

    /// Returns `side`, enlarged to [`TARGET`] on a touch screen.
    pub fn target(&self, side: f32) -> f32 {
        if self.is_touch { side.max(TARGET) } else { side }
    }

    /// The height of a line of controls.
    pub fn row(&self) -> f32 {
        self.target(26.0)
    }

    /// The margin of a text field that is as high as a row.
    pub fn field_margin(&self) -> Vec2 {
        vec2(8.0, if self.is_touch { 15.0 } else { 5.0 })
    }

    fn shadow(&self) -> Shadow {
        let color = Color32::from_black_alpha(if self.is_light { 28 } else { 110 });
        Shadow { offset: [0, 4], blur: 18, spread: 0, color }
    }

    pub fn card(&self) -> Frame {
        let frame = Frame::new().fill(self.card).stroke(Stroke::new(1.0, self.well));
        frame.corner_radius(12).inner_margin(PADDING - 1.0).shadow(self.shadow())
    }

    pub fn apply(&self, context: &egui::Context, reduced_motion: bool) {
        context.set_theme(if self.is_light { egui::Theme::Light } else { egui::Theme::Dark });
        context.global_style_mut(|style| {
            for (text, size) in
                [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5)]
            {
                style.text_styles.insert(text, FontId::proportional(size));
            }
            style.animation_time = if reduced_motion { 0.0 } else { 0.1 };
            style.interaction.selectable_labels = false;
            style.spacing.item_spacing = vec2(6.0, 6.0);
            style.spacing.button_padding = vec2(8.0, 4.0);
            style.spacing.interact_size = Vec2::splat(self.row());
            style.spacing.combo_height = 420.0;

            let visuals = &mut style.visuals;
            visuals.window_fill = self.card;
            visuals.window_stroke = Stroke::new(1.0, self.hover);
            visuals.popup_shadow = self.shadow();
            visuals.menu_corner_radius = CornerRadius::same(8);
            visuals.extreme_bg_color = self.well;
            visuals.weak_text_color = Some(self.faint);
            visuals.selection.bg_fill = self.card.lerp_to_gamma(self.accent, 0.35);
            visuals.selection.stroke = Stroke::new(1.0, self.text);
            // A blinking cursor would keep a paused window drawing.
            visuals.text_cursor.blink = false;
            let widgets = &mut visuals.widgets;
            for (widget, fill) in [
                (&mut widgets.noninteractive, self.card),
                (&mut widgets.inactive, self.well),
                (&mut widgets.hovered, self.hover),
                (&mut widgets.active, self.hover),
                (&mut widgets.open, self.hover),
            ] {
                widget.bg_fill = fill;
                widget.weak_bg_fill = fill;
                widget.bg_stroke = Stroke::NONE;
                widget.fg_stroke = Stroke::new(1.2, self.text);
                widget.corner_radius = RADIUS.into();
            }
        });
    }
}
