//! A grid of all the slides, for jumping to one.

use egui::{Area, Id, Key, Order, ScrollArea, Sense, Vec2, vec2};

use super::Controls;
use super::slide_strip::thumbnail;
use crate::app::previews::Previews;
use crate::player::{SlideCommand, Slides};

const GAP: f32 = 18.0;
/// The minimum width of a thumbnail. The grid scrolls if the slides do not fit at that width.
const NARROWEST: f32 = 190.0;

/// The slide selected with the arrow keys, and the grid's number of columns.
#[derive(Default)]
pub struct OverviewState {
    place: Option<usize>,
    columns: usize,
    is_in_view: bool,
}

impl OverviewState {
    pub fn place(&self, slides: &Slides) -> usize {
        self.place.unwrap_or(slides.place)
    }

    pub fn move_by(&mut self, arrow: Key, slides: &Slides) {
        let by =
            if matches!(arrow, Key::ArrowUp | Key::ArrowDown) { self.columns as isize } else { 1 };
        let by = if matches!(arrow, Key::ArrowUp | Key::ArrowLeft) { -by } else { by };
        let moved = self.place(slides).checked_add_signed(by);
        self.place = moved.filter(|&it| it < slides.count()).or(self.place);
        self.is_in_view = false;
    }
}

pub fn show(
    context: &egui::Context,
    controls: &mut Controls,
    chosen: &mut OverviewState,
    previews: &mut Previews,
) {
    let (screen, slides) = (context.content_rect(), &controls.player.slides);
    let room = screen.shrink(2.0 * GAP);
    let tile = |columns: usize| {
        ((room.width() + GAP) / columns as f32 - GAP - 0.1) * vec2(1.0, 9.0 / 16.0)
    };
    let height =
        |columns: usize| slides.count().div_ceil(columns) as f32 * (tile(columns).y + GAP) - GAP;
    chosen.columns =
        (2..).find(|&it| height(it) <= room.height() || tile(it + 1).x < NARROWEST).unwrap_or(2);
    let area = Area::new(Id::unique("overview"))
        .order(Order::Foreground)
        .fixed_pos(screen.min)
        .fade_in(false);
    area.show(context, |ui| {
        ui.painter().rect_filled(screen, 0, controls.theme.card);
        ui.allocate_rect(screen, Sense::CLICK);
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(room.expand(6.0)));
        ScrollArea::vertical().auto_shrink(false).show(&mut ui, |ui| {
            ui.add_space(6.0 + ((room.height() - height(chosen.columns)) / 2.0).max(0.0));
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for row in Vec::from_iter(0..slides.count()).chunks(chosen.columns) {
                ui.horizontal(|ui| {
                    ui.add_space(6.0);
                    for &place in row {
                        let response = ui.allocate_response(tile(chosen.columns), Sense::click());
                        let is_chosen = place == chosen.place(slides);
                        thumbnail(ui, controls, previews, (place, is_chosen), &response);
                        if is_chosen && !std::mem::replace(&mut chosen.is_in_view, true) {
                            response.scroll_to_me(None);
                        }
                        controls
                            .commands
                            .extend(response.clicked().then_some(SlideCommand::GoToSlide(place)));
                    }
                });
            }
        });
    });
}
