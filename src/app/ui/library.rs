//! The card that shows the built-in patterns.

use std::collections::HashMap;

use egui::{
    Align, Color32, ColorImage, Id, Label, Layout, Modal, Rect, RichText, ScrollArea, Sense,
    TextEdit, TextureHandle, TextureOptions, Ui, UiBuilder, Vec2, vec2,
};
use strum::VariantArray;

use super::Controls;
use super::icons::close_button;
use super::slide_strip::WHOLE_TEXTURE;
use super::theme::{RADIUS, Theme};
use super::widgets::{chip, heading, named_chip, set_accessible_name};
use crate::overlay::colour;
use crate::pattern::Pattern;
use crate::pattern::library::{self, Category, Entry};
use crate::player::{Command, EditCommand, WindowCommand, WorldCommand};
use crate::view::Palette;
use crate::words::{Message, message};

const CATEGORIES_WIDTH: f32 = 124.0;
const LEAST_ENTRY_WIDTH: f32 = 380.0;
const LEAST_TEXT_WIDTH: f32 = 180.0;
/// On a narrower card the categories lie above the patterns, and not beside them.
const ROOMY_WIDTH: f32 = 520.0;
/// The side of a thumbnail, and the maximum size of a cell in it, in points.
const PICTURE: f32 = 104.0;
const LARGEST_CELL: f32 = 12.0;

#[derive(Default)]
pub struct Library {
    is_open: bool,
    has_just_opened: bool,
    query: String,
    category: Option<Category>,
    pictures: HashMap<&'static str, TextureHandle>,
}

impl Library {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn on_command(&mut self, command: &Command) {
        match command {
            Command::Window(WindowCommand::ToggleLibrary) => {
                (self.is_open, self.has_just_opened) = (!self.is_open, true)
            }
            Command::World(WorldCommand::Load(_)) | Command::Edit(EditCommand::Stamp(_)) => {
                self.is_open = false
            }
            _ => {}
        }
    }

    pub fn show(&mut self, context: &egui::Context, controls: &mut Controls) {
        if !self.is_open {
            return;
        }
        let (theme, screen) = (controls.theme, context.content_rect().size());
        // A phone has little room for margins.
        let (padding, margin) =
            if screen.min_elem() < ROOMY_WIDTH { (10.0, 8.0) } else { (20.0, 22.0) };
        let size = (screen - Vec2::splat(2.0 * (padding + margin))).min(vec2(1000.0, 860.0));
        let is_roomy = size.x >= ROOMY_WIDTH;
        let modal = Modal::new(Id::unique("library")).frame(theme.card().inner_margin(padding));
        let modal = modal.show(context, |ui| {
            ui.set_width(size.x);
            ui.set_height(size.y);
            let is_entered = ui.horizontal(|ui| self.head(ui, controls, is_roomy)).inner;
            let mut found = library::search(&self.query);
            found.retain(|entry| self.category.is_none_or(|it| it == entry.kind));
            if is_entered && let Some(first) = found.first() {
                controls.commands.push(WorldCommand::Load(first.file().into()));
            }
            ui.add_space(6.0);
            if !is_roomy {
                let strip = ScrollArea::horizontal().id_salt("categories");
                strip.show(ui, |ui| ui.horizontal(|ui| self.categories(ui, theme)));
            }
            ui.horizontal_top(|ui| {
                if is_roomy {
                    let column = ScrollArea::vertical().id_salt("categories");
                    ui.vertical(|ui| column.show(ui, |ui| self.categories(ui, theme)));
                    ui.add_space(8.0);
                }
                let groups = ScrollArea::vertical()
                    .id_salt(("entries", self.category, &self.query))
                    .auto_shrink(false);
                ui.vertical(|ui| groups.show(ui, |ui| self.groups(ui, controls, &found)));
            });
        });
        if modal.should_close() {
            controls.commands.push(WindowCommand::ToggleLibrary);
        }
    }

    /// Shows the title, search field and close button. Returns whether Enter was pressed in the field.
    fn head(&mut self, ui: &mut Ui, controls: &mut Controls, is_roomy: bool) -> bool {
        let theme = controls.theme;
        if is_roomy {
            let size = vec2(CATEGORIES_WIDTH + 8.0, theme.row());
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_width(size.x);
                ui.label(theme.title(message!("library")));
            });
        }
        let field = TextEdit::singleline(&mut self.query)
            .hint_text(theme.translate(message!("search-hint")));
        let width = ui.available_width() - theme.target(30.0) - 24.0;
        let field = ui.add(field.margin(theme.field_margin()).desired_width(width));
        set_accessible_name(&field, theme, message!("search"));
        if close_button(ui, theme).clicked() {
            controls.commands.push(WindowCommand::ToggleLibrary);
        }
        if std::mem::take(&mut self.has_just_opened) {
            self.query.clear();
            // An on-screen keyboard would hide the patterns.
            if !theme.is_touch {
                field.request_focus();
            }
        }
        if field.changed() {
            self.category = None;
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }

    fn categories(&mut self, ui: &mut Ui, theme: Theme) {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        for category in [None].into_iter().chain(Category::VARIANTS.iter().copied().map(Some)) {
            let name = theme.translate(category.map_or(message!("kind-all"), Category::plural));
            let size = vec2(CATEGORIES_WIDTH, theme.row());
            if chip(ui, theme, size, &name, category == self.category).clicked() {
                self.category = category;
            }
        }
    }

    fn groups(&mut self, ui: &mut Ui, controls: &mut Controls, found: &[&'static Entry]) {
        let theme = controls.theme;
        if found.is_empty() {
            let name = library::nearest(&self.query).name();
            ui.colored_label(theme.faint, theme.translate(message!("no-match", name)));
        }
        let room = ui.available_width() - 12.0;
        // Touch-sized buttons make an entry taller, so it can be narrower.
        let least = LEAST_ENTRY_WIDTH - if theme.is_touch { 60.0 } else { 0.0 };
        let across = (room / least).max(1.0) as usize;
        for group in found.chunk_by(|a, b| a.kind == b.kind) {
            heading(ui, theme, group[0].kind.plural());
            for line in group.chunks(across) {
                ui.horizontal(|ui| {
                    for entry in line {
                        let height = PICTURE + if theme.is_touch { 48.0 } else { 24.0 };
                        let size = vec2((room + 6.0) / across as f32 - 6.0, height);
                        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                        if ui.is_rect_visible(rect) {
                            self.entry(ui, controls, entry, rect);
                        }
                    }
                });
            }
        }
    }

    fn entry(&mut self, ui: &mut Ui, controls: &mut Controls, entry: &'static Entry, rect: Rect) {
        let theme = controls.theme;
        ui.painter().rect_filled(rect, 10, theme.card.lerp_to_gamma(theme.well, 0.5));
        let inside = rect.shrink(10.0);
        let frame = Rect::from_min_size(inside.min, Vec2::splat(PICTURE));
        let first = || picture(ui.ctx(), &entry.file().pattern, PICTURE);
        paint_picture(ui, controls, self.pictures.entry(&entry.id).or_insert_with(first), frame);

        let text = inside.with_min_x(frame.right() + 12.0);
        let part = |ui: &mut Ui, name, layout| {
            ui.new_child(UiBuilder::new().id_salt((&entry.id, name)).max_rect(text).layout(layout))
        };
        let words = &mut part(ui, "words", Layout::top_down(Align::Min));
        words.spacing_mut().item_spacing.y = 2.0;
        words.add(Label::new(RichText::new(theme.translate(entry.name())).size(15.0)).truncate());
        words.add(Label::new(theme.hint(entry.claim()).color(theme.accent)).truncate());
        if text.width() > LEAST_TEXT_WIDTH {
            words.add(Label::new(RichText::new(theme.translate(entry.about())).small()).wrap());
        }
        let foot = &mut part(ui, "foot", Layout::right_to_left(Align::Max));
        foot.spacing_mut().item_spacing.x = 3.0;
        let mut button = |label: Message, is_main| {
            let label = theme.translate(label);
            let name = format!("{label} {}", theme.translate(entry.name()));
            let width = if theme.is_touch { 76.0 } else { 22.0 + 5.5 * label.len() as f32 };
            named_chip(foot, theme, vec2(width, theme.target(22.0)), (&label, &name), is_main)
                .clicked()
                .then(|| entry.file().into())
        };
        controls.commands.extend(button(message!("stamp"), false).map(EditCommand::Stamp));
        controls.commands.extend(button(message!("open"), true).map(WorldCommand::Load));
        // With touch-sized buttons, the credit only fits under the picture.
        let left = if theme.is_touch { inside.left() } else { text.left() };
        let rest = inside.with_min_x(left).with_max_x(foot.cursor().right());
        let credit = Label::new(theme.hint(entry.credit()));
        let layout = Layout::bottom_up(Align::Min);
        ui.new_child(UiBuilder::new().max_rect(rest).layout(layout)).add(credit.truncate());
    }
}

/// Makes a thumbnail of white cells on transparency, at two pixels per point, with gaps between large cells.
pub fn picture(context: &egui::Context, cells: &Pattern, points: f32) -> TextureHandle {
    let side = 2 * points as u32;
    let thumbnail = cells.thumbnail(side);
    let cell =
        ((side - 24) / thumbnail.size.max_element()).clamp(1, 2 * LARGEST_CELL as u32) as usize;
    let gap = if cell >= 6 { 1 + cell / 12 } else { 0 };
    let [width, height] = thumbnail.size.to_array().map(|cells| cells as usize * cell);
    let pixel = |at: usize| {
        let (x, y) = (at % width, at / width);
        let shade = thumbnail.shades[y / cell * (width / cell) + x / cell];
        Color32::from_white_alpha(if x % cell < gap || y % cell < gap { 0 } else { shade })
    };
    let image = ColorImage::new([width, height], (0..width * height).map(pixel).collect());
    context.load_texture("pattern", image, TextureOptions::LINEAR)
}

/// Paints a [`picture`] centred in `frame`, in the palette's colours.
pub fn paint_picture(ui: &Ui, controls: &Controls, picture: &TextureHandle, frame: Rect) {
    let palette = Palette::named(controls.player.look().palette);
    ui.painter().rect_filled(frame, RADIUS, colour(palette.dead));
    let scale = ((frame.width() - 12.0) / picture.resolution_vec2().max_elem()).min(0.5);
    let place = Rect::from_center_size(frame.center(), picture.resolution_vec2() * scale);
    ui.painter().image(picture.id(), place, WHOLE_TEXTURE, colour(palette.survivor));
}
