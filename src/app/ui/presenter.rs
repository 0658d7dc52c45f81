//! The presenter's screen: the live slide, what comes next, the notes, and the time.
//!
//! ```text
//!   Slide 3 of 12                 4:05      17:42
//!   ┌ live ────────────────┐      ┌ next ────────┐
//!   └──────────────────────┘      └──────────────┘
//!   notes
//!   previous  next  overview  laser  blank  tools  end
//! ```

use egui::epaint::RectShape;
use egui::{
    Align2, Color32, Rect, Role, ScrollArea, Sense, StrokeKind, TextureId, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};
use glam::UVec2;
use web_time::Instant;

use super::clicker::Clicker;
use super::slide_strip::{WHOLE_TEXTURE, picture};
use super::theme::RADIUS;
use super::widgets::{chip, issue, paint_text};
use super::{Controls, WindowState};
use crate::overlay::RichText;
use crate::platform;
use crate::player::{Command, SlideCommand, WindowCommand};
use crate::scene::markdown;
use crate::words::{Message, message};

pub struct PresenterLayout {
    /// The unit of all sizes: a hundredth of the height, or less in a narrow window.
    unit: f32,
    head: Rect,
    pub live: Rect,
    next: Rect,
    notes: Rect,
    foot: Rect,
}

impl PresenterLayout {
    /// `audience` is the size of the audience's screen. With `has_tools`, the live slide takes most of the room.
    pub fn of(stage: Rect, audience: UVec2, has_tools: bool) -> Self {
        let unit = (stage.height().min(stage.width() / 1.5) / 100.0).max(1.0);
        let room = stage.shrink(3.0 * unit);
        let head = room.with_max_y(room.top() + 8.0 * unit);
        let foot = room.with_min_y(room.bottom() - (5.0 * unit).max(28.0));
        let shape = vec2(audience.x as f32, audience.y as f32);
        let most = room.size() * if has_tools { vec2(0.93, 0.7) } else { vec2(0.6, 0.52) };
        let live = Rect::from_min_size(
            head.left_bottom() + vec2(0.0, 1.5 * unit),
            shape * (most / shape).min_elem().max(1e-3),
        );
        let beside = vec2(room.right() - live.right() - 3.0 * unit, live.height() - 5.0 * unit);
        let size = vec2(16.0, 9.0) * (beside / vec2(16.0, 9.0)).min_elem();
        let next = if has_tools {
            Rect::NOTHING
        } else {
            Rect::from_min_size(pos2(room.right() - size.x, live.top()), size)
        };
        let notes = room.with_min_y(live.bottom() + 3.0 * unit).with_max_y(foot.top() - 2.0 * unit);
        Self { unit, head, live, next, notes, foot }
    }
}

pub fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    (layout, live): (&PresenterLayout, TextureId),
    clicker: &mut Clicker,
    window: &mut WindowState,
) {
    let (slides, theme, unit) = (&controls.player.slides, controls.theme, layout.unit);
    ui.painter().rect_filled(ui.ctx().content_rect(), 0, theme.card);
    head(ui, controls, layout, clicker);
    let slide = RectShape::filled(layout.live, RADIUS, Color32::WHITE);
    ui.painter().add(slide.with_texture(live, WHOLE_TEXTURE));
    let edge = if slides.is_blank { theme.warning } else { theme.accent };
    ui.painter().rect_stroke(layout.live, RADIUS, (2.0, edge), StrokeKind::Outside);

    if layout.next.is_positive() {
        let next = controls.player.next_part();
        match next {
            Some(part) => picture(ui, controls, &mut window.previews, part, layout.next),
            None => _ = ui.painter().rect_filled(layout.next, RADIUS, theme.well),
        }
        ui.painter().rect_stroke(layout.next, RADIUS, (1.0, theme.hover), StrokeKind::Outside);
        let label = match next {
            None => message!("presenter-end"),
            Some(part) if part == slides.part() => message!("presenter-next-start"),
            Some(part) if part.slide == slides.place => {
                message!("presenter-next-step", number = part.step)
            }
            Some(part) => message!("presenter-next-slide", number = part.slide + 1),
        };
        let at = layout.next.left_bottom() + vec2(0.0, 1.4 * unit);
        paint_text(ui, at, Align2::LEFT_TOP, &theme.translate(label), 2.8 * unit, theme.faint);
    }

    let notes =
        slides.state(slides.part()).map_or("", |it| it.notes.translate(slides.language).trim());
    let notes = markdown::parse(notes);
    let lay_out =
        |size| RichText::new(ui.painter(), &notes, size, false, layout.notes.width() - 12.0);
    let size = [4.2, 3.7, 3.2, 2.7, 2.3]
        .map(|it| (it * unit).round())
        .into_iter()
        .find(|&it| lay_out(it).size.y <= layout.notes.height());
    let text = lay_out(size.unwrap_or(2.0 * unit));
    if layout.notes.is_positive() {
        let mut ui = ui.new_child(UiBuilder::new().max_rect(layout.notes));
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();

        ScrollArea::vertical()
            .id_salt(slides.part())
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(&mut ui, |ui| {
                let (rect, response) = ui.allocate_exact_size(text.size, Sense::hover());
                response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text.text()));
                text.paint(ui.painter(), rect.min, theme.text, 0.0);
            });
    }
    foot(ui, controls, layout, (clicker, window));
}

fn head(
    ui: &Ui,
    controls: &Controls,
    &PresenterLayout { unit, head, .. }: &PresenterLayout,
    clicker: &mut Clicker,
) {
    let (slides, theme) = (&controls.player.slides, controls.theme);
    let write = |at, align, text: String, size: f32, ink| {
        paint_text(ui, at, align, &text, size * unit, ink)
    };
    let place = match clicker.typed() {
        Some(number) => message!("presenter-go-to", number),
        None => message!("presenter-slide", number = slides.place + 1, count = slides.count()),
    };
    let end =
        write(head.left_center(), Align2::LEFT_CENTER, theme.translate(place), 4.6, theme.text)
            .right();
    let steps = slides.slide(slides.place).map_or(0, |it| it.steps.len());
    for step in 0..steps.min(16) {
        let ink = if step < slides.step { theme.accent } else { theme.hover };
        let centre = pos2(end + (3.5 + 2.6 * step as f32) * unit, head.center().y);
        ui.painter().circle_filled(centre, 0.8 * unit, ink);
    }

    let [hour, minute] = platform::time_of_day();
    let clock = format!("{hour}:{minute:02}");
    let clock = write(head.right_center(), Align2::RIGHT_CENTER, clock, 4.6, theme.faint);
    let elapsed = clicker.began.map(|it| it.elapsed()).unwrap_or_default();
    let time = format!("{}:{:02}", elapsed.as_secs() / 60, elapsed.as_secs() % 60);
    let at = clock.left_center() - vec2(6.0 * unit, 0.0);
    let timer = write(at, Align2::RIGHT_CENTER, time, 7.0, theme.accent);
    let response = ui.interact(timer, ui.scope_id().with("timer"), Sense::click());
    let name = theme.translate(message!("presenter-timer"));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    if response.on_hover_text(name).clicked() {
        clicker.began = Some(Instant::now());
    }
    ui.ctx().request_repaint_after_secs(1.02 - elapsed.subsec_millis() as f32 / 1e3);
}

fn foot(
    ui: &mut Ui,
    controls: &mut Controls,
    layout: &PresenterLayout,
    (clicker, window): (&Clicker, &WindowState),
) {
    let theme = controls.theme;
    let is_blank = controls.player.slides.is_blank;
    let has_tools = !layout.next.is_positive();
    let mut all: Vec<(Message, Command, bool)> = vec![
        (message!("presenter-previous"), SlideCommand::PreviousSlide.into(), false),
        (message!("presenter-next"), SlideCommand::NextSlide.into(), false),
        (message!("overview"), WindowCommand::ToggleOverview.into(), false),
        (message!("laser"), WindowCommand::ToggleLaser.into(), clicker.has_laser),
        (message!("presenter-blank"), SlideCommand::ToggleBlank.into(), is_blank),
        (message!("presenter-tools"), WindowCommand::TogglePanel.into(), has_tools),
    ];
    if window.can_swap {
        all.push((message!("swap-screens"), WindowCommand::SwapScreens.into(), false));
    }
    all.push((message!("presenter-stop"), SlideCommand::StopPresenting.into(), false));
    let size = vec2(
        ((layout.foot.width() + 6.0) / all.len() as f32 - 6.05).clamp(1.0, 132.0),
        layout.foot.height(),
    );
    ui.new_child(UiBuilder::new().max_rect(layout.foot)).horizontal(|ui| {
        for (name, command, is_lit) in all {
            issue(chip(ui, theme, size, &theme.translate(name), is_lit), controls, command);
        }
    });
}
