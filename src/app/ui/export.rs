//! The panel's choices for an export.

use std::sync::Arc;
use std::time::Instant;

use egui::{Ui, vec2};
use glam::UVec2;
use indicatif::HumanDuration;

use super::Controls;
use super::theme::ROW_HEIGHT;
use super::widgets::{buttons, choice, heading, progress, row, slider_row};
use crate::export::{Format, Order, Take};
use crate::player::{Command, Talk};
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Still,
    Clip,
    Loop,
    Move,
    Deck,
}

pub struct ExportChoices {
    subject: Subject,
    format: Format,
    /// In pixels.
    height: u32,
    seconds: u32,
    /// When the export under way first got anywhere, and how far that was.
    under_way: Option<(Instant, f32)>,
}

impl Default for ExportChoices {
    fn default() -> Self {
        Self {
            subject: Subject::Still,
            format: Format::Mp4,
            height: 1080,
            seconds: 5,
            under_way: None,
        }
    }
}

fn chips<T: Copy + PartialEq>(
    ui: &mut Ui,
    controls: &Controls,
    value: &mut T,
    options: &[(T, &str)],
) {
    ui.horizontal(|ui| {
        let width = (ui.available_width() + 3.0) / options.len() as f32 - 3.05;
        choice(ui, controls.theme, vec2(width, ROW_HEIGHT), value, options);
    });
}

impl ExportChoices {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, share_done: Option<f32>) {
        use Subject::{Clip, Deck, Loop, Move, Still};
        let theme = controls.theme;
        heading(ui, theme, "Export");
        if let Some(share) = share_done {
            ui.colored_label(theme.faint, self.outlook(share));
            return progress(ui, controls, share, Command::CancelExport);
        }
        let subjects =
            [(Still, "Picture"), (Clip, "Clip"), (Loop, "Loop"), (Move, "Move"), (Deck, "Deck")];
        chips(ui, controls, &mut self.subject, &subjects);
        if self.subject != Still {
            let formats = [
                (Format::Mp4, "MP4"),
                (Format::Webm, "WebM"),
                (Format::Gif, "GIF"),
                (Format::Png, "PNGs"),
            ];
            row(ui, theme, "Format", |ui| chips(ui, controls, &mut self.format, &formats));
        }
        let heights = [(360, "360"), (720, "720"), (1080, "1080"), (2160, "4K"), (4320, "8K")];
        row(ui, theme, "Lines", |ui| chips(ui, controls, &mut self.height, &heights));
        if matches!(self.subject, Clip | Move) {
            self.seconds = slider_row(ui, theme, ("Length", " s"), self.seconds, 1..=60)
                .unwrap_or(self.seconds);
        }
        if self.subject == Deck {
            let scenes = controls.player.talk().deck.iter().flat_map(|deck| deck.scenes());
            let seconds = scenes.fold(0.0, |sum, scene| sum + scene.timing.seconds);
            row(ui, theme, "Length", |ui| ui.label(format!("{seconds:.0} s")));
        }
        buttons(ui, controls, [(Command::Export, false)]);
    }

    /// To be called for each frame, whichever page is shown.
    pub fn follow(&mut self, share_done: Option<f32>) {
        let share = share_done.filter(|&share| share > 0.0);
        self.under_way = share.map(|share| self.under_way.unwrap_or((Instant::now(), share)));
    }

    fn outlook(&self, share: f32) -> String {
        match self.under_way {
            Some((then, first)) if share > first + 0.005 => {
                let left = then.elapsed().mul_f32((1.0 - share).max(0.0) / (share - first));
                format!("{:.0}%, and about {} to go", 100.0 * share, HumanDuration(left))
            }
            _ => "Starting…".into(),
        }
    }

    /// Its path is only a name to suggest.
    pub fn order(&self, scene: Arc<Scene>, talk: &Talk) -> Result<Order, &'static str> {
        const FPS: u32 = 30;
        let frames = matches!(self.subject, Subject::Clip | Subject::Move)
            .then_some((self.seconds * FPS).into());
        let take = match self.subject {
            Subject::Still | Subject::Clip => Take::Scene(scene),
            Subject::Loop => Take::Loop(scene),
            Subject::Move => {
                let next = talk
                    .slide(talk.place + 1)
                    .ok_or("a move goes to the camera of the next slide, and there is none")?;
                Take::Move(scene, next.clone())
            }
            Subject::Deck if talk.slides() == 0 => return Err("no deck is open"),
            Subject::Deck => {
                Take::Slides((0..talk.slides()).filter_map(|at| talk.slide(at).cloned()).collect())
            }
        };
        let format = if self.subject == Subject::Still { Format::Png } else { self.format };
        let path = format!("vida.{format}").into();
        let resolution = UVec2::new(self.height * 16 / 9, self.height);
        Ok(Order { take, path, resolution, fps: FPS.into(), frames, language: talk.language })
    }
}
