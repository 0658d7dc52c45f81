//! Writes a deck as a PDF. The world is an image, and the words are selectable text.

use std::io::Write;
use std::sync::Arc;

use egui::Vec2;

use super::pages::Pages;
use super::{Export, ExportError, Footage, InvalidExport, Offscreen};
use crate::gpu::Gpu;
use crate::overlay::caveats;
use crate::platform::{Output, Pdf, Progress};
use crate::scene::{PaletteName, Qr, Scene, TranslatableText, markdown};
use crate::words::{Count, Language, Message, message};

impl Export {
    pub(super) async fn write_handout(
        &self,
        gpu: &Gpu,
        progress: &Progress,
        mut tell: impl FnMut(Message),
    ) -> Result<Message, ExportError> {
        let slides = match (&self.footage, self.frames) {
            (Footage::Scene(scene), None) => std::slice::from_ref(scene),
            (Footage::Slides(scenes), None) => scenes,
            _ => return Err(InvalidExport::PdfOfClip.into()),
        };
        Offscreen::check_size(gpu, self.resolution)?;
        let (mut pages, mut output) = (
            Pages::new(Pdf::new().ok_or(InvalidExport::PdfInBrowser)?, self.paper),
            Output::create(&self.path)?,
        );
        let (mut offscreen, language) =
            (Offscreen::with_quality(gpu, self.resolution, self.finish)?, self.setting.language);
        caveats(slides.iter().map(Arc::as_ref), language, self.setting.site.as_ref())
            .into_iter()
            .for_each(&mut tell);
        let size = Vec2::from(self.resolution.as_vec2().to_array());
        for (place, slide) in slides.iter().enumerate() {
            progress.set(place as u64, slides.len() as u64);
            let mut state = state_to_print(slide);
            if self.paper.is_some() {
                state.look.palette = PaletteName::Light;
            }
            let drawn = offscreen.draw_still(&state, &self.setting, true).await;
            let lines = drawn.map_err(|error| InvalidExport::Slide(place + 1, error))?;
            let mut png = Vec::new();
            offscreen
                .read()
                .await?
                .write_png(None, &mut png)
                .expect("writing to memory cannot fail");
            let notes = self.notes.then(|| notes_of(slide, language));
            pages.add_slide((png, size), lines, notes.as_deref());
        }
        let (pdf, count) = pages.finish();
        output.write(|out| out.write_all(&pdf.finish()?))?;
        Output::finish_all([output])?;
        Ok(message!("written-pdf", path = self.path, count = Count(count)))
    }
}

/// Returns the state of a slide to print: after the last step that sets marks or a view before the caption changes. It
/// shows the slide's last QR code.
fn state_to_print(slide: &Scene) -> Scene {
    let own = slide.steps.iter().take_while(|it| it.scene.caption.title == slide.caption.title);
    let last = own.filter(|it| it.keys.mark.is_some() || it.keys.view.is_some()).last();
    let mut state = last.map_or(slide, |it| &it.scene).clone();
    state.caption.qr = slide
        .states()
        .map(|it| it.caption.qr.clone())
        .filter(|it| *it != Qr::Off)
        .last()
        .unwrap_or_default();
    state
}

/// Returns the slide's notes, followed by any caption, detail and notes that each step sets, as Markdown.
fn notes_of(slide: &Scene, language: Language) -> String {
    let mut paragraphs = vec![slide.notes.translate(language).trim().to_owned()];
    for (number, step) in (1u32..).zip(&slide.steps) {
        let text = |it: &Option<TranslatableText>| {
            it.as_ref().map_or("", |it| it.translate(language)).trim().to_owned()
        };
        let mut said = vec![
            markdown::escape(&text(&step.keys.caption)),
            text(&step.keys.detail),
            text(&step.keys.notes),
        ];
        said.retain(|it| !it.is_empty());
        let said = said.join("\n");
        let after_digits = said.trim_start_matches(|it: char| it.is_ascii_digit());
        if after_digits != said
            && [". ", ") "].iter().any(|it| after_digits.trim_start_matches('\\').starts_with(it))
        {
            // The speaker has numbered it already.
            paragraphs.push(said);
        } else if !said.is_empty() {
            let gap = if markdown::parse(&said)[0].depth > 0 { '\n' } else { ' ' };
            paragraphs.push(format!(
                "{}:{gap}{said}",
                message!("step-number", number).translate(language)
            ));
        }
    }
    paragraphs.retain(|it| !it.is_empty());
    paragraphs.join("\n\n")
}
