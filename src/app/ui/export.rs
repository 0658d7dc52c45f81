//! The panel's page for exports and links.

use std::sync::Arc;
use web_time::Instant;

use egui::{Ui, vec2};
use glam::UVec2;
use strum::VariantArray;

use super::{Controls, WindowState, look};

use super::theme::Theme;
use super::widgets::{
    GAP, TextField, buttons, chip, chip_width, choice_line, heading, plain_buttons, progress, row,
    slider_row,
};
use crate::export::{Export, ExportContext, Footage, Format, InvalidExport, Paper};
use crate::platform;
use crate::player::{Command, ExportKind, LookCommand, Slides, WindowCommand};
use crate::scene::{CellShape, Scene, Site, Switch, View};
use crate::view::{Background, RenderQuality};
use crate::words::{Count, Message, ToMessage, message};

pub struct ExportChoices {
    pub kind: ExportKind,
    paper: Option<Paper>,
    format: Format,
    model_format: Format,
    is_transparent: bool,
    millimetres: Option<u32>,
    /// Whether the speaker's notes go into a PDF, and whether they go into links and pages.
    has_notes: bool,
    pub hands_out_notes: bool,
    site: TextField,
    /// Whether a link has been made, or the site has been asked for.
    needs_site: bool,
    /// Whether voxel views are rendered with many samples.
    is_fine: bool,
    /// The output's height, in pixels.
    height: u32,
    seconds: u32,
    /// The time and value of the running export's first nonzero progress, for estimating the time left.
    first_progress: Option<(Instant, f32)>,
}

impl Default for ExportChoices {
    fn default() -> Self {
        Self {
            kind: ExportKind::Still,
            paper: None,
            needs_site: false,
            format: Format::Mp4,
            model_format: Format::Glb,
            is_transparent: false,
            millimetres: None,
            has_notes: false,
            hands_out_notes: false,
            site: TextField::default(),
            is_fine: false,
            height: 1080,
            seconds: 5,
            first_progress: None,
        }
    }
}

/// An on/off chip, sized as one of `count` in a line.
fn switch(ui: &mut Ui, theme: Theme, count: usize, is_on: &mut bool, name: Message) {
    ui.spacing_mut().item_spacing.x = GAP;
    let size = vec2(chip_width(ui.max_rect().width(), count), theme.row());
    *is_on ^= chip(ui, theme, size, &theme.translate(name), *is_on).clicked();
}

impl ExportChoices {
    pub fn on_command(&mut self, command: &Command) {
        self.needs_site |=
            *command == WindowCommand::CopyLink || *command == WindowCommand::CopyDeckLink;
    }

    pub fn ask_for_site(&mut self) {
        (self.needs_site, self.site.takes_focus) = (true, true);
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, window: &WindowState) {
        self.choices(ui, controls, window.export);
        let theme = controls.theme;
        heading(ui, theme, message!("hand-out"));
        let deck = (controls.player.slides.count() > 0).then_some(WindowCommand::CopyDeckLink);
        let commands = [Some(WindowCommand::CopyLink), deck, Some(WindowCommand::SavePage)];
        plain_buttons(ui, controls, commands.into_iter().flatten());
        if controls.player.slides.count() > 0 {
            ui.checkbox(&mut self.hands_out_notes, theme.translate(message!("with-notes")));
        }
        let has_code =
            controls.player.slides.deck.iter().flat_map(|it| it.scenes()).any(Scene::has_own_qr);
        if platform::own_site().is_none() && (self.needs_site || has_code) {
            let site = window.site.clone().unwrap_or_default().to_string();
            let typed = row(ui, theme, message!("site"), |ui| {
                self.site.show(ui, theme, message!("site"), site, str::parse::<Site>)
            });
            self.site.show_problem(ui, theme);
            controls.commands.extend(typed.map(WindowCommand::SetSite));
        }
    }

    fn choices(&mut self, ui: &mut Ui, controls: &mut Controls, share_done: Option<f32>) {
        use ExportKind::{Clip, Deck, Handout, Model, Move, Still};
        let theme = controls.theme;
        heading(ui, theme, message!("export-heading"));
        if let Some(share) = share_done {
            ui.colored_label(theme.faint, theme.translate(self.progress_message(share)));
            return progress(ui, controls, share, WindowCommand::CancelExport);
        }
        let kinds = Vec::from_iter(ExportKind::VARIANTS.iter().map(|&it| (it, it.title())));
        kinds.chunks(4).for_each(|line| choice_line(ui, theme, &mut self.kind, line));
        let look = controls.player.look();
        let obstacle = match self.kind {
            Model if !look.view.is_voxels() => Some(message!("model-needs-cubes")),
            Handout if !platform::HOST.writes_pdf => Some(message!("pdf-in-browser")),
            Model => return self.model(ui, controls),
            _ => None,
        };
        if let Some(obstacle) = obstacle {
            ui.colored_label(theme.faint, theme.sentence(obstacle));
            return;
        }
        if self.kind == Handout {
            let papers = [
                (None, message!("paper-screen")),
                (Some(Paper::A4), "A4".message()),
                (Some(Paper::Letter), message!("paper-letter")),
            ];
            row(ui, theme, message!("paper"), |ui| {
                choice_line(ui, theme, &mut self.paper, &papers)
            });
        } else if self.kind != Still {
            let formats = [
                (Format::Mp4, "MP4"),
                (Format::Webm, "WebM"),
                (Format::Gif, "GIF"),
                (Format::Png, "PNG"),
            ];
            let formats = &formats.map(|(format, name)| (format, name.message()));
            if theme.is_touch {
                choice_line(ui, theme, &mut self.format, formats)
            } else {
                row(ui, theme, message!("format"), |ui| {
                    choice_line(ui, theme, &mut self.format, formats)
                });
            }
        }
        let heights = [(360, "360"), (720, "720"), (1080, "1080"), (2160, "4K"), (4320, "8K")]
            .map(|(height, name)| (height, name.message()));
        row(ui, theme, message!("lines"), |ui| choice_line(ui, theme, &mut self.height, &heights));
        if matches!(self.kind, Clip | Move) {
            self.seconds = slider_row(ui, theme, (message!("length"), " s"), self.seconds, 1..=60)
                .unwrap_or(self.seconds);
        }
        if self.kind == Handout {
            ui.horizontal(|ui| switch(ui, theme, 1, &mut self.has_notes, message!("notes")));
        } else if self.kind == Deck {
            let deck = &controls.player.slides.deck;
            let scenes = deck.iter().flat_map(|deck| deck.scenes()).flat_map(Scene::states);
            let seconds = scenes.fold(0.0, |sum, scene| sum + scene.timing.seconds);
            row(ui, theme, message!("length"), |ui| ui.label(format!("{seconds:.0} s")));
        }
        ui.horizontal(|ui| {
            let count = 1 + usize::from(self.kind == Still) + usize::from(look.view.is_voxels());
            let mut has_legend = look.legend;
            switch(ui, theme, count, &mut has_legend, message!("legend"));
            controls
                .commands
                .extend((has_legend != look.legend).then_some(LookCommand::Toggle(Switch::Legend)));
            if self.kind == Still {
                switch(ui, theme, count, &mut self.is_transparent, message!("transparent"));
            }
            if look.view.is_voxels() {
                switch(ui, theme, count, &mut self.is_fine, message!("fine-light"));
            }
        });
        plain_buttons(ui, controls, [WindowCommand::Export]);
    }

    fn model(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let theme = controls.theme;
        let formats = [(Format::Glb, "GLB"), (Format::Stl, "STL"), (Format::Vox, "VOX")];
        let formats = formats.map(|(format, name)| (format, name.message()));
        row(ui, theme, message!("format"), |ui| {
            choice_line(ui, theme, &mut self.model_format, &formats)
        });
        let look = controls.player.look();
        if self.model_format != Format::Vox {
            let sizes = [60, 120, 200].map(|it| (Some(it), format!("{it} mm").message()));
            let sizes =
                Vec::from_iter([(None, message!("colouring-cells"))].into_iter().chain(sizes));
            row(ui, theme, message!("size"), |ui| {
                choice_line(ui, theme, &mut self.millimetres, &sizes)
            });
            let smooth =
                (LookCommand::ToggleShape(CellShape::Smooth), look.shape == CellShape::Smooth);
            let supports = (look.view == View::Stack).then(|| look::switch(Switch::Supports, look));
            buttons(ui, controls, [smooth].into_iter().chain(supports));
        }
        plain_buttons(ui, controls, [WindowCommand::Export]);
    }

    /// Records the export's progress. Call every frame, whichever page is shown.
    pub fn update(&mut self, share_done: Option<f32>) {
        let share = share_done.filter(|&share| share > 0.0);
        self.first_progress =
            share.map(|share| self.first_progress.unwrap_or((Instant::now(), share)));
    }

    fn progress_message(&self, share: f32) -> Message {
        match self.first_progress {
            Some((then, first)) if share > first + 0.005 => {
                let left = then.elapsed().mul_f32((1.0 - share).max(0.0) / (share - first));
                let left = match left.as_secs() {
                    seconds @ ..90 => message!("seconds", count = Count(seconds)),
                    seconds => message!("minutes", count = Count((seconds + 30) / 60)),
                };
                let percent = Message::Decimal(format!("{:.0}", 100.0 * share));
                message!("export-outlook", percent, left)
            }
            _ => message!("export-starting"),
        }
    }

    /// Builds the export that the choices describe. Its path is only a suggested file name.
    pub fn export_of(
        &self,
        mut scene: Arc<Scene>,
        slides: &Slides,
        setting: ExportContext,
    ) -> Result<Export, InvalidExport> {
        const FPS: u32 = 30;
        const FINE_SAMPLES: u32 = 256;
        let is_mesh = self.kind == ExportKind::Model && self.model_format != Format::Vox;
        // The switch stays on in the window when a model can no longer have supports.
        if self.kind == ExportKind::Model {
            Arc::make_mut(&mut scene).look.supports &= is_mesh && scene.look.view == View::Stack;
        }
        let is_transparent = self.is_transparent && self.kind == ExportKind::Still;
        let finish = RenderQuality {
            samples: self.is_fine.then_some(FINE_SAMPLES),
            background: if is_transparent { Background::Transparent } else { Background::Backdrop },
            is_interactive: false,
        };
        let frames = matches!(self.kind, ExportKind::Clip | ExportKind::Move)
            .then_some((self.seconds * FPS).into());
        let footage = match self.kind {
            ExportKind::Still | ExportKind::Clip | ExportKind::Model => Footage::Scene(scene),
            ExportKind::Loop => Footage::Loop(scene),
            ExportKind::Move => {
                let next = slides.slide(slides.place + 1).ok_or(InvalidExport::NoNextSlide)?;
                Footage::Move(scene, next.clone())
            }
            ExportKind::Deck if slides.count() == 0 => return Err(InvalidExport::NoDeck),
            ExportKind::Handout if slides.count() == 0 => Footage::Scene(scene),
            ExportKind::Deck | ExportKind::Handout => Footage::Slides(
                (0..slides.count()).filter_map(|at| slides.slide(at).cloned()).collect(),
            ),
        };
        let format = match self.kind {
            ExportKind::Still => Format::Png,
            ExportKind::Handout => Format::Pdf,
            ExportKind::Model => self.model_format,
            _ => self.format,
        };
        Ok(Export {
            footage,
            path: format!("vida.{format}").into(),
            resolution: UVec2::new(self.height * 16 / 9, self.height),
            fps: FPS.into(),
            frames,
            setting,
            notes: self.has_notes && format == Format::Pdf,
            paper: self.paper.filter(|_| format == Format::Pdf),
            finish,
            millimetres: self.millimetres.filter(|_| is_mesh),
        })
    }
}
