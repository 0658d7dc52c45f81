//! The side panel: its head, which chooses a page, and the page.

use egui::{Rect, Sense, Ui, Vec2, vec2};
use strum::VariantArray;

use super::explore::{ExplorePage, Study};
use super::export::ExportChoices;
use super::scrubber::Scrubber;
use super::set_up::SetUpPage;
use super::talk::TalkPage;
use super::theme::PADDING;
use super::widgets::{buttons, chip_width, choice, relayout_if_new_or_resized, scroll_area};
use super::{Controls, WindowState, command_palette, phone};
use crate::app::icon::GLIDER;
use crate::overlay::colour;
use crate::player::LookCommand;
use crate::scene::View;
use crate::view::Palette;
use crate::words::message;

const WIDTH: f32 = 288.0;
/// The Talk page is wider, for its strip of slides.
const TALK_WIDTH: f32 = 440.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub enum PanelPage {
    #[default]
    SetUp,
    Explore,
    Talk,
    Export,
}

#[derive(Default)]
pub struct Panel {
    pub page: PanelPage,
    pub explore: ExplorePage,
    pub talk: TalkPage,
    pub export: ExportChoices,
    pub set_up: SetUpPage,
}

impl Panel {
    pub fn width(&self) -> f32 {
        if self.page == PanelPage::Talk { TALK_WIDTH } else { WIDTH }
    }

    /// The study that has the whole panel, if one has.
    pub fn study(&self) -> Option<Study> {
        self.explore.study().filter(|_| self.page == PanelPage::Explore)
    }

    /// `scrubber` is `Some` when the panel is a phone's sheet, which holds the graph but not the view buttons.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        window: &mut WindowState,
        size: Vec2,
        scrubber: Option<&mut Scrubber>,
    ) {
        let (theme, is_sheet) = (controls.theme, scrubber.is_some());
        // The scroll bar lies in the padding at the right.
        let mut card = theme.card();
        card.inner_margin.right = 2;
        card.show(ui, |ui| {
            ui.set_width(size.x - PADDING - 3.0);
            // Rows divide up the width that they are given. If that came from the content, rounding to pixels would
            // widen it on every frame.
            let width = size.x - 2.0 * PADDING;
            let head = ui.scope(|ui| {
                ui.set_max_width(width);
                self.head(ui, controls, is_sheet);
            });
            let height = (size.y - 2.0 * PADDING - head.response.rect.height() - 6.0).max(20.0);
            // A sheet stands on the dock, so its tabs would move if its height followed the page.
            let page = scroll_area(height)
                .id_salt((self.page, self.study()))
                .auto_shrink([false, !is_sheet]);
            page.show(ui, |ui| {
                ui.set_max_width(width);
                match self.page {
                    PanelPage::SetUp => self.set_up.show(ui, controls, is_sheet),
                    PanelPage::Explore => {
                        self.explore.show(ui, controls, is_sheet);
                        if let Some(scrubber) = scrubber.filter(|_| self.study().is_none()) {
                            scrubber.shows_graph = true;
                            let size = vec2(width, scrubber.height(theme));
                            let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                            scrubber.show(ui, controls, rect);
                        }
                    }
                    PanelPage::Talk => self.talk.show(ui, controls, window, height),
                    PanelPage::Export => self.export.show(ui, controls, window),
                }
            });
        });
    }

    fn head(&mut self, ui: &mut Ui, controls: &mut Controls, is_sheet: bool) {
        if let Some(study) = self.study() {
            return self.explore.head(ui, controls.theme, study);
        }
        ui.scope(|ui| {
            if !is_sheet || !phone::is_mostly_keyboard(ui.ctx()) {
                ui.horizontal(|ui| self.tabs(ui, controls));
            }
        });
        if !is_sheet {
            command_palette::search_box(ui, controls);
            let view = controls.player.look().view;
            buttons(
                ui,
                controls,
                View::VARIANTS.iter().map(|&it| (LookCommand::SetView(it), it == view)),
            );
        }
    }

    fn tabs(&mut self, ui: &mut Ui, controls: &Controls) {
        let theme = controls.theme;
        logo(ui, controls);
        let pages = [
            (PanelPage::SetUp, message!("page-set-up")),
            (PanelPage::Explore, message!("page-explore")),
            (PanelPage::Talk, message!("page-talk")),
            (PanelPage::Export, message!("page-export")),
        ];
        // The tabs keep their positions when the panel widens.
        let room = if theme.is_touch {
            ui.available_width()
        } else {
            ui.available_width().min(WIDTH - 2.0 * PADDING - 28.0)
        };
        let width = chip_width(room, pages.len());
        let before = self.page;
        choice(ui, theme, vec2(width, theme.row()), &mut self.page, &pages);
        relayout_if_new_or_resized(ui, self.page != before);
    }
}

/// Draws the logo, a glider.
fn logo(ui: &mut Ui, controls: &Controls) {
    let palette = Palette::named(controls.player.look().palette);
    let (rect, _) = ui.allocate_exact_size(vec2(22.0, 20.0), Sense::hover());
    for (x, y, is_new) in GLIDER {
        let cell = Rect::from_min_size(rect.min + 7.0 * vec2(x.into(), y.into()), Vec2::splat(6.0));
        let ink = if is_new { palette.newborn } else { palette.survivor };
        ui.painter().rect_filled(cell, 1, colour(ink));
    }
}
