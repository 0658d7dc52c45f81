//! The stage: the area that the controls leave for the world. While slides are composed, it has a projector's shape.

use egui::{Pos2, Rect, StrokeKind, Ui, Vec2, vec2};
use glam::{DVec2, UVec2};

use super::panel::PanelPage;
use super::theme::Theme;
use super::{Interface, MARGIN, TOOLBAR, phone, transport};
use crate::overlay::{Change, MarkShape, Titles};
use crate::platform::Device;
use crate::player::Player;
use crate::scene::PaletteName;
use crate::view::{Background, Viewport};
use crate::words::Language;

/// In a narrower window, the panel covers the world instead of pushing it aside.
pub const ROOMY_WIDTH: f32 = 760.0;
/// The fraction of the window's width that the atlas takes, and the minimum width left for the world.
const ATLAS_SHARE: f32 = 0.63;
const LEAST_BESIDE_ATLAS: f32 = 400.0;
/// A smaller window, which a tiling window manager can force, shows only the world.
const ROOM_FOR_CARDS: DVec2 = DVec2::new(300.0, 220.0);
const SLIDE_SHAPE: Vec2 = vec2(16.0, 9.0);

impl Interface {
    /// Whether the Talk page is open, and no audience is watching.
    pub(super) fn is_composing(&self) -> bool {
        self.shows_panel()
            && self.panel.page == PanelPage::Talk
            && !self.is_presenting
            && !self.window.has_presenter
    }

    /// Returns the area that the controls leave for the world, in points.
    pub(super) fn stage(&self, screen: Vec2) -> Rect {
        let whole = Rect::from_min_size(Pos2::ZERO, screen);
        let theme = self.theme(PaletteName::default(), Language::default());
        match (self.is_clicker_mode(), self.window.device) {
            (true, Device::Desktop) => whole,
            (true, _) => phone::beside_slide_bar(whole),
            (false, Device::Phone) => phone::stage(whole, self.shows_panel()),
            (false, _) => {
                let below = MARGIN + transport::height(&self.scrubber, theme);
                whole.with_min_x(self.inset(screen.x)).with_max_y(screen.y - below)
            }
        }
    }

    /// Returns the width, in points, that the panel or atlas takes from the stage of a window this wide.
    pub(super) fn inset(&self, width: f32) -> f32 {
        let lies_over = width < ROOMY_WIDTH || self.window.device == Device::Phone;
        match self.shows_panel() {
            _ if lies_over => 0.0,
            _ if self.shows_atlas => (ATLAS_SHARE * width).min(width - LEAST_BESIDE_ATLAS).round(),
            true => MARGIN + self.panel.width(),
            false => 0.0,
        }
    }

    pub fn viewport(
        &mut self,
        size: UVec2,
        pixels_per_point: f64,
        is_presenting: bool,
    ) -> Viewport {
        self.is_presenting = is_presenting;
        let screen = Vec2::from((size.as_dvec2() / pixels_per_point).as_vec2().to_array());
        let mut stage = self.stage(screen);
        if self.is_composing() {
            stage.max.x -= if self.window.device == Device::Desktop { TOOLBAR } else { 0.0 };
            let room = (stage.size() - Vec2::splat(2.0 * MARGIN)).max(SLIDE_SHAPE);
            stage = Rect::from_center_size(
                stage.center(),
                SLIDE_SHAPE * (room / SLIDE_SHAPE).min_elem(),
            );
        }
        if stage.size() == screen || self.window.has_presenter || is_cramped(size, pixels_per_point)
        {
            return Viewport { pixels_per_point, ..Viewport::whole(size) };
        }
        let pixels = |it: Vec2| DVec2::new(it.x.into(), it.y.into()) * pixels_per_point;
        let centre = pixels(stage.center().to_vec2()).round();
        let stage = pixels(stage.size()).max(DVec2::ONE);
        let grain = if self.is_composing() {
            Viewport::grain_of(stage)
        } else {
            Viewport::whole(size).grain
        };
        Viewport { size, centre, stage, pixels_per_point, grain }
    }

    pub(super) fn paint_titles(
        &self,
        ui: &Ui,
        player: &Player,
        viewport: &Viewport,
        has_tools: bool,
    ) -> Vec<MarkShape> {
        let has_tools = has_tools && !self.is_composing();
        let (status, slides) = (player.status(), &player.slides);
        let (leaving, is_step) = (slides.transition.leaving.as_deref(), slides.transition.is_step);
        // The legend would be too small to read above a phone's sheet.
        let offers_legend = has_tools && self.shows_panel() && self.window.device != Device::Phone;
        let titles = Titles {
            scene: slides.shown.as_deref(),
            change: Change { leaving, is_step, presence: slides.transition.presence() },
            viewer: &player.viewing().viewer,
            language: slides.language,
            site: &self.window.site.clone().unwrap_or_default(),
            look: player.look(),
            rule: status.rule,
            has_legend: player.look().legend || offers_legend,
            background: Background::Backdrop,
            generation: status.generation,
            population: status.measurement.population,
        };
        // Move the titles down, below a phone's counters and tool button.
        let has_counters = self.window.device == Device::Phone && has_tools;
        let top = DVec2::Y
            * f64::from(if has_counters { phone::TOP * ui.pixels_per_point() } else { 0.0 });
        titles.paint(
            ui.painter(),
            &Viewport {
                centre: viewport.centre + top / 2.0,
                stage: viewport.stage - top,
                ..*viewport
            },
        )
    }
}

/// Outlines a slide's stage, and dims the world round it, which the audience will not see.
pub fn frame(ui: &Ui, theme: Theme, viewport: &Viewport) {
    let [centre, size] = [viewport.centre, viewport.stage]
        .map(|it| Vec2::from(it.as_vec2().to_array()) / ui.pixels_per_point());
    let (slide, screen) = (Rect::from_center_size(centre.to_pos2(), size), ui.ctx().content_rect());
    let beside = Rect::from_x_y_ranges(screen.x_range(), slide.y_range());
    for outside in [
        screen.with_max_y(slide.top()),
        screen.with_min_y(slide.bottom()),
        beside.with_max_x(slide.left()),
        beside.with_min_x(slide.right()),
    ] {
        ui.painter().rect_filled(outside, 0, theme.well.gamma_multiply(0.88));
    }
    ui.painter().rect_stroke(slide, 0, (1.0, theme.faint), StrokeKind::Outside);
}

pub(super) fn is_cramped(size: UVec2, pixels_per_point: f64) -> bool {
    (size.as_dvec2() / pixels_per_point).cmplt(ROOM_FOR_CARDS).any()
}
