//! The fonts for captions, panels and text that is converted to cells.

use std::collections::BTreeSet;

use egui::{Context, FontDefinitions, FontFamily, FontId, RawInput};

use crate::platform;
use crate::words::{Message, message};

/// The built-in fonts. Text falls back on the monospaced one, for arrows and maths signs.
pub fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let monospaced = fonts.families[&FontFamily::Monospace].first().cloned();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospaced);
    fonts
}

/// Creates an egui context, whose text falls back on the system's fonts last.
pub fn context() -> Context {
    let context = Context::default();
    context.set_fonts(definitions());
    platform::add_system_fonts(&context);
    context
}

/// Calls `work` with the fonts, for code that runs outside a UI frame.
pub fn with_fonts<T>(mut work: impl FnMut(&mut egui::epaint::FontsView) -> T) -> T {
    let (mut value, input) =
        (None, RawInput { max_texture_side: Some(4096), ..RawInput::default() });
    let mut output = context().run_ui(input, |ui| value = Some(ui.fonts_mut(&mut work)));
    output.textures_delta.clear();
    value.expect("a frame runs at least once")
}

/// Returns a warning if `texts` contain characters that no font has.
pub fn missing_letters<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<Message> {
    let letters = texts.into_iter().flat_map(str::chars);
    let mut unusual: BTreeSet<char> =
        letters.filter(|it| !it.is_ascii() && !it.is_whitespace()).collect();
    // A browser draws missing characters itself, and does not report whether it could.
    if unusual.is_empty() || !platform::HOST.knows_missing_letters {
        return None;
    }
    with_fonts(|fonts| unusual.retain(|&letter| !fonts.has_glyph(&FontId::default(), letter)));
    let listed: Vec<String> =
        unusual.iter().take(8).map(|&it| format!("{it} (U+{:04X})", u32::from(it))).collect();
    (!listed.is_empty()).then(|| message!("missing-letters", letters = listed.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_letters_that_no_font_has_are_named() {
        // The Hebrew and the Armenian are in DejaVu Sans, which `scripts/setup` installs.
        assert_eq!(missing_letters(["¿Qué? ¡Ñu! Жизнь, ζωή: 2 → 3 ≤ 4 × ∞", "חיים Կյանք"]), None);
        let warning = missing_letters(["Life → \u{10fffd}"]).unwrap();
        assert!(warning.to_string().ends_with(": \u{10fffd} (U+10FFFD)"), "{warning}");
    }
}
