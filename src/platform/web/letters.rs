//! A page cannot read the system's fonts, so the browser draws each character that Vida's own fonts lack.

use std::cell::RefCell;

use egui::epaint::text::{GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest, RasterizedGlyph};
use egui::{ColorImage, vec2};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Letter;
    #[wasm_bindgen(js_namespace = page, js_name = drawLetter)]
    fn draw_letter(text: &str, size: f32) -> Option<Letter>;
    #[wasm_bindgen(method, getter)]
    fn pixels(this: &Letter) -> Vec<u8>;
    /// The bitmap's left, top, width and height, then the glyph's advance.
    #[wasm_bindgen(method, getter)]
    fn measures(this: &Letter) -> Vec<f32>;
}

/// The first code point of a Unicode private use plane.
const FIRST_STAND_IN: u32 = 0xf_0000;

thread_local! {
    /// The words that have a placeholder. The placeholder of word `i` is `FIRST_STAND_IN + i`.
    static WORDS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Replaces a Hebrew or Arabic word with one placeholder character for egui. The browser then draws the whole word,
/// joined and in the right order.
pub fn shaped(word: String, _is_right_to_left: bool) -> String {
    let place = WORDS.with_borrow_mut(|words| {
        words.iter().position(|it| *it == word).unwrap_or_else(|| {
            words.push(word.clone());
            words.len() - 1
        })
    });
    char::from_u32(FIRST_STAND_IN + place as u32).map_or(word, String::from)
}

fn rasterize(request: &GlyphRasterizerRequest) -> Option<RasterizedGlyph> {
    let place =
        request.cluster.chars().next().and_then(|it| u32::from(it).checked_sub(FIRST_STAND_IN));
    let word = place.and_then(|it| WORDS.with_borrow(|words| words.get(it as usize).cloned()));
    let letter = draw_letter(word.as_deref().unwrap_or(request.cluster), request.font_size_px)?;
    let ([left, top, width, height, advance_px], pixels) =
        (letter.measures().try_into().ok()?, letter.pixels());
    let is_color =
        pixels.chunks(4).any(|it| it[3] > 128 && it[..3].iter().any(|&level| level < 200));
    let image = ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &pixels);
    Some(RasterizedGlyph {
        bitmap: GlyphBitmap { image, offset_px: vec2(left, top), is_color },
        advance_px,
    })
}

pub fn add_system_fonts(context: &egui::Context) {
    context.add_glyph_rasterizer(GlyphRasterizer::new("browser", rasterize));
}
