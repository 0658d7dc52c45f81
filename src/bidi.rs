//! Lays out text that may have Hebrew or Arabic in it.
//!
//! egui shapes each word correctly, but places all words from left to right. So the text is broken into lines first,
//! and the words of each line are then reordered by Unicode's bidirectional algorithm.

use std::sync::Arc;

use egui::epaint::FontsView;
use egui::text::LayoutJob;
use egui::{Align, Galley};
use unicode_bidi::{BidiClass, BidiInfo, bidi_class};

use crate::platform;

/// Pairs of characters that are mirrored in right-to-left text.
const MIRRORED: [char; 12] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»', '‹', '›'];

pub fn is_right_to_left(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Whether the text has anything that egui would place wrongly.
pub fn is_needed(text: &str) -> bool {
    text.chars().any(|it| is_right_to_left(it) || is_arabic_digit(it))
}

/// Lays out a job, in the format of its first section if that [`is_needed`]. Right-to-left text is aligned right, unless it is centred.
pub fn lay_out(fonts: &mut FontsView, job: LayoutJob) -> Arc<Galley> {
    if !is_needed(&job.text) {
        return fonts.layout_job(job);
    }
    let format = job.sections[0].format.clone();
    let job_of = |text: String| LayoutJob::single_section(text, format.clone());
    let bidi = BidiInfo::new(&job.text, None);
    let mut lines = Vec::new();
    for paragraph in &bidi.paragraphs {
        let visual = |range| in_visual_order(&bidi, bidi.visual_runs(paragraph, range));
        let (mut start, mut end, mut width) = (paragraph.range.start, paragraph.range.start, 0.0);
        for word in job.text[paragraph.range.clone()].trim_end().split_inclusive(' ') {
            let word_width = fonts.layout_job(job_of(visual(end..end + word.len()))).size().x;
            if end > start && width + word_width > job.wrap.max_width {
                lines.push(visual(start..end));
                (start, width) = (end, 0.0);
            }
            (end, width) = (end + word.len(), width + word_width);
        }
        lines.push(if end > start { visual(start..end) } else { String::new() });
    }
    let text = Vec::from_iter(lines.iter().map(|it| it.trim())).join("\n");
    let is_from_right = job.halign == Align::Min && bidi.paragraphs[0].level.is_rtl();
    let halign = if is_from_right { Align::Max } else { job.halign };
    fonts.layout_job(LayoutJob { halign, ..job_of(text) })
}

fn is_arabic_digit(letter: char) -> bool {
    !letter.is_ascii() && letter.is_numeric() && ('\u{600}'..='\u{6ff}').contains(&letter)
}

/// Returns a line in left-to-right display order, except that letters within a right-to-left word keep their order.
fn in_visual_order(
    bidi: &BidiInfo,
    (levels, runs): (Vec<unicode_bidi::Level>, Vec<unicode_bidi::LevelRun>),
) -> String {
    let mut line = String::new();
    for run in runs {
        let letters = Vec::from_iter(bidi.text[run.clone()].chars());
        if levels[run.start].is_ltr() {
            for piece in letters.chunk_by(|a, b| is_arabic_digit(*a) && is_arabic_digit(*b)) {
                match piece {
                    [first, ..] if is_arabic_digit(*first) => {
                        line += &platform::shaped(String::from_iter(piece), false)
                    }
                    _ => line.extend(piece),
                }
            }
            continue;
        }
        // Accents and joiners stay after their base letter.
        let is_attached = |it: char| matches!(bidi_class(it), BidiClass::NSM | BidiClass::BN);
        let is_in_word = |it: char| is_right_to_left(it) || is_attached(it);
        let is_joined = |a: &char, b: &char| {
            is_attached(*b) || *a == '\u{200d}' || is_in_word(*a) && is_in_word(*b)
        };
        for piece in letters.chunk_by(is_joined).rev() {
            match MIRRORED.iter().position(|it| [*it] == piece) {
                Some(place) => line.push(MIRRORED[place ^ 1]),
                None if is_right_to_left(piece[0]) => {
                    line += &platform::shaped(String::from_iter(piece), true)
                }
                None => line.extend(piece),
            }
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use egui::{Color32, FontId};

    use super::*;
    use crate::fonts::with_fonts;

    /// Each row's letters as they stand from left to right.
    fn rows(text: &str, width: f32) -> Vec<String> {
        let job = LayoutJob::simple(text.into(), FontId::proportional(20.0), Color32::WHITE, width);
        let galley = with_fonts(|fonts| lay_out(fonts, job.clone()));
        let seen = |glyph: &&egui::epaint::text::Glyph| glyph.advance_width > 0.0;
        galley
            .rows
            .iter()
            .map(|row| row.glyphs.iter().filter(seen).map(|it| it.chr).collect())
            .collect()
    }

    fn backwards(text: &str) -> String {
        text.chars().rev().collect()
    }

    #[test]
    fn the_first_word_is_at_the_right_and_on_the_first_line() {
        let [game, life, of] = ["משחק", "החיים", "של"];
        let text = format!("{game} {life} {of}");
        assert_eq!(rows(&text, 500.0), [backwards(&text)]);
        assert_eq!(rows(&text, 125.0), [backwards(&format!("{game} {life}")), backwards(of)]);
        assert_eq!(
            rows(&format!("{game} (Vida 1970) {of}!"), 500.0),
            [format!("!{} (Vida 1970) {}", backwards(of), backwards(game))]
        );
        assert_eq!(
            rows(&format!("Life is {game} {life}."), 500.0),
            [format!("Life is {} {}.", backwards(life), backwards(game))]
        );
        assert_eq!(rows("سنة ١٩٧٠", 500.0), [format!("١٩٧٠ {}", backwards("سنة"))]);
    }
}
