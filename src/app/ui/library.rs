//! The card that shows the built-in patterns, and the user's pattern files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::text::LayoutJob;
use egui::{
    Align, Color32, ColorImage, Id, Label, Layout, Modal, Rect, RichText, ScrollArea, Sense,
    TextEdit, TextStyle, TextureHandle, TextureOptions, Ui, UiBuilder, Vec2, vec2,
};
use strum::VariantArray;

use super::Controls;
use super::icons::close_button;
use super::pattern_folder::PatternFolder;
use super::slide_strip::WHOLE_TEXTURE;
use super::theme::{RADIUS, Theme};
use super::widgets::{chip, heading, named_chip, set_accessible_name};
use crate::overlay::colour;
use crate::pattern::library::{self, Category, Entry};
use crate::pattern::{Pattern, collection};
use crate::platform;
use crate::player::{Command, EditCommand, WindowCommand, WorldCommand};
use crate::view::Palette;
use crate::words::{Message, message};

const CATEGORIES_WIDTH: f32 = 124.0;
const LEAST_ENTRY_WIDTH: f32 = 380.0;
const LEAST_TEXT_WIDTH: f32 = 180.0;
/// On a narrower card the categories lie above the patterns, and not beside them.
const ROOMY_WIDTH: f32 = 520.0;
/// The side of a thumbnail, and the maximum size of a cell in it, in points.
pub const PICTURE: f32 = 104.0;
const LARGEST_CELL: f32 = 12.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
enum Page {
    /// All the built-in patterns, and during a search the files too.
    #[default]
    All,
    Category(Category),
    Files,
}

/// What an entry shows.
struct Card<'a> {
    picture: Option<&'a TextureHandle>,
    name: Message,
    facts: Message,
    about: Message,
    credit: Message,
    /// The labels of its buttons, from the right. The last is the main one.
    buttons: &'a [Message],
}

#[derive(Default)]
pub struct Library {
    is_open: bool,
    has_just_opened: bool,
    query: String,
    page: Page,
    folder: PatternFolder,
    pictures: HashMap<&'static str, TextureHandle>,
}

impl Library {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn list_folder(&mut self) {
        if platform::HOST.has_folders {
            self.folder.list();
        }
    }

    pub fn on_command(&mut self, command: &Command) {
        match command {
            Command::Window(WindowCommand::ToggleLibrary) => {
                (self.is_open, self.has_just_opened) = (!self.is_open, true);
                if self.is_open {
                    self.list_folder();
                }
            }
            Command::World(WorldCommand::Load(_))
            | Command::Window(WindowCommand::OpenFile(_))
            | Command::Edit(EditCommand::Stamp(_)) => self.is_open = false,
            _ => {}
        }
    }

    pub fn show(&mut self, context: &egui::Context, controls: &mut Controls) {
        if !self.is_open {
            return;
        }
        self.folder.collect(context);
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
            found.retain(|entry| [Page::All, Page::Category(entry.kind)].contains(&self.page));
            let has_files =
                self.page == Page::Files || self.page == Page::All && !self.query.trim().is_empty();
            let files = if has_files { self.folder.search(&self.query) } else { Vec::new() };
            match (found.first(), files.first()) {
                (Some(first), _) if is_entered => {
                    controls.commands.push(WorldCommand::Load(first.file().into()))
                }
                (_, Some(first)) if is_entered => {
                    controls.commands.push(WindowCommand::OpenFile(first.clone()))
                }
                _ => {}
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
                    .id_salt(("entries", self.page, &self.query))
                    .auto_shrink(false);
                ui.vertical(|ui| groups.show(ui, |ui| self.groups(ui, controls, &found, &files)));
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
        if field.changed() && self.page != Page::Files {
            self.page = Page::All;
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }

    fn categories(&mut self, ui: &mut Ui, theme: Theme) {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        let categories = Category::VARIANTS.iter().map(|&it| (Page::Category(it), it.plural()));
        let files = platform::HOST.has_folders.then_some((Page::Files, message!("kind-files")));
        for (page, name) in
            [(Page::All, message!("kind-all"))].into_iter().chain(categories).chain(files)
        {
            let size = vec2(CATEGORIES_WIDTH, theme.row());
            if chip(ui, theme, size, &theme.translate(name), page == self.page).clicked() {
                self.page = page;
            }
        }
    }

    fn groups(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        found: &[&'static Entry],
        files: &[PathBuf],
    ) {
        let theme = controls.theme;
        if self.page == Page::Files {
            self.folder_row(ui, controls, files.is_empty());
        } else if found.is_empty() && files.is_empty() {
            let name = library::nearest(&self.query).name();
            ui.colored_label(theme.faint, theme.translate(message!("no-match", name)));
        }
        for group in found.chunk_by(|a, b| a.kind == b.kind) {
            heading(ui, theme, group[0].kind.plural());
            grid(ui, theme, group, |ui, entry, rect| self.entry(ui, controls, entry, rect));
        }
        for group in files.chunk_by(|a, b| a.parent() == b.parent()) {
            let name = self.folder.within(&group[0]).parent().map(|it| it.display().to_string());
            heading(
                ui,
                theme,
                name.filter(|it| !it.is_empty()).map_or(message!("kind-files"), Message::Verbatim),
            );
            grid(ui, theme, group, |ui, path, rect| self.file_entry(ui, controls, path, rect));
        }
    }

    fn folder_row(&self, ui: &mut Ui, controls: &mut Controls, is_empty: bool) {
        let (theme, command) = (controls.theme, Command::from(WindowCommand::ChoosePatternFolder));
        ui.horizontal(|ui| {
            if chip(ui, theme, vec2(150.0, theme.row()), &theme.translate(command.label()), false)
                .clicked()
            {
                controls.commands.push(command);
            }
            let path = self.folder.folder.as_ref().map(|it| it.display().to_string());
            ui.add(Label::new(theme.hint(Message::Verbatim(path.unwrap_or_default()))).truncate());
        });
        if is_empty && !self.folder.is_listing() {
            let hint = if self.folder.folder.is_some() {
                message!("no-pattern-files")
            } else {
                message!("no-pattern-folder")
            };
            ui.colored_label(theme.faint, theme.translate(hint));
        }
    }

    fn entry(&mut self, ui: &mut Ui, controls: &mut Controls, entry: &'static Entry, rect: Rect) {
        let first = || picture(ui.ctx(), &entry.file().pattern, PICTURE);
        let card = Card {
            picture: Some(self.pictures.entry(&entry.id).or_insert_with(first)),
            name: entry.name(),
            facts: entry.claim(),
            about: entry.about(),
            credit: entry.credit(),
            buttons: &[message!("stamp"), message!("open")],
        };
        match card.show(ui, controls, Id::unique(&entry.id), rect) {
            Some(0) => controls.commands.push(EditCommand::Stamp(entry.file().into())),
            Some(_) => controls.commands.push(WorldCommand::Load(entry.file().into())),
            None => {}
        }
    }

    fn file_entry(&mut self, ui: &mut Ui, controls: &mut Controls, path: &Path, rect: Rect) {
        let text = |text: &str| Message::Verbatim(text.into());
        let name = text(collection::stem_of(path).unwrap_or_default());
        let blank = Card {
            picture: None,
            name,
            facts: text(""),
            about: text(""),
            credit: text(""),
            buttons: &[message!("open")],
        };
        let card = match self.folder.preview(ui.ctx(), path) {
            Some(Ok(it)) => Card {
                picture: Some(&it.picture),
                facts: it.facts.clone(),
                about: text(&it.about),
                credit: text(&it.credit),
                ..blank
            },
            Some(Err(problem)) => Card { about: problem.clone(), buttons: &[], ..blank },
            None => blank,
        };
        if card.show(ui, controls, Id::unique(path), rect).is_some() {
            controls.commands.push(WindowCommand::OpenFile(path.into()));
        }
    }
}

/// Lays out entries in as many columns as fit, and shows those that are in view.
fn grid<T>(ui: &mut Ui, theme: Theme, entries: &[T], mut show: impl FnMut(&mut Ui, &T, Rect)) {
    let room = ui.available_width() - 12.0;
    // Touch-sized buttons make an entry taller, so it can be narrower.
    let least = LEAST_ENTRY_WIDTH - if theme.is_touch { 60.0 } else { 0.0 };
    let across = (room / least).max(1.0) as usize;
    let size = vec2(
        (room + 6.0) / across as f32 - 6.0,
        PICTURE + if theme.is_touch { 48.0 } else { 24.0 },
    );
    for line in entries.chunks(across) {
        ui.horizontal(|ui| {
            for entry in line {
                let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                if ui.is_rect_visible(rect) {
                    show(ui, entry, rect);
                }
            }
        });
    }
}

impl Card<'_> {
    /// Returns the index of the button that was clicked.
    fn show(self, ui: &mut Ui, controls: &Controls, id: Id, rect: Rect) -> Option<usize> {
        let (theme, inside) = (controls.theme, rect.shrink(10.0));
        ui.painter().rect_filled(rect, 10, theme.card.lerp_to_gamma(theme.well, 0.5));
        let frame = Rect::from_min_size(inside.min, Vec2::splat(PICTURE));
        match self.picture {
            Some(picture) => paint_picture(ui, controls, picture, frame),
            None => _ = ui.painter().rect_filled(frame, RADIUS, theme.well),
        }
        let (text, name) = (inside.with_min_x(frame.right() + 12.0), theme.translate(self.name));
        let part = |ui: &mut Ui, name, layout| {
            ui.new_child(UiBuilder::new().id_salt((id, name)).max_rect(text).layout(layout))
        };
        let words = &mut part(ui, "words", Layout::top_down(Align::Min));
        words.spacing_mut().item_spacing.y = 2.0;
        words.add(Label::new(RichText::new(&name).size(15.0)).truncate());
        words.add(Label::new(theme.hint(self.facts).color(theme.accent)).truncate());
        if text.width() > LEAST_TEXT_WIDTH {
            let font = TextStyle::Small.resolve(words.style());
            let mut about = LayoutJob::simple(
                theme.translate(self.about),
                font,
                Color32::PLACEHOLDER,
                text.width(),
            );
            about.wrap.max_rows = 3;
            let about = words.painter().layout_job(about);
            words.add(Label::new(about));
        }
        let foot = &mut part(ui, "foot", Layout::right_to_left(Align::Max));
        foot.spacing_mut().item_spacing.x = 3.0;
        let mut clicked = None;
        for (index, label) in self.buttons.iter().enumerate() {
            let (label, is_main) =
                (theme.translate(label.clone()), index + 1 == self.buttons.len());
            let size = vec2(
                if theme.is_touch { 76.0 } else { 22.0 + 5.5 * label.len() as f32 },
                theme.target(22.0),
            );
            if named_chip(foot, theme, size, (&label, &format!("{label} {name}")), is_main)
                .clicked()
            {
                clicked = Some(index);
            }
        }
        // With touch-sized buttons, the credit only fits under the picture.
        let left = if theme.is_touch { inside.left() } else { text.left() };
        let rest = inside.with_min_x(left).with_max_x(foot.cursor().right());
        let layout = Layout::bottom_up(Align::Min);
        ui.new_child(UiBuilder::new().max_rect(rest).layout(layout))
            .add(Label::new(theme.hint(self.credit)).truncate());
        clicked
    }
}

/// Makes a thumbnail of white cells on transparency, at two pixels per point, with gaps between large cells.
pub fn picture(context: &egui::Context, cells: &Pattern, points: f32) -> TextureHandle {
    context.load_texture("pattern", picture_of(cells, points), TextureOptions::LINEAR)
}

pub fn picture_of(cells: &Pattern, points: f32) -> ColorImage {
    let side = 2 * points as u32;
    let mut thumbnail = cells.thumbnail(side);
    // A few lone pixels would be lost, so a sparse pattern gets larger ones.
    if thumbnail.level > 0
        && thumbnail.shades.iter().filter(|&&it| it > 0).count() < side as usize / 4
    {
        thumbnail = cells.thumbnail(side / 4);
    }
    let cell =
        ((side - 24) / thumbnail.size.max_element()).clamp(1, 2 * LARGEST_CELL as u32) as usize;
    let gap = if cell >= 6 { 1 + cell / 12 } else { 0 };
    let [width, height] = thumbnail.size.to_array().map(|cells| cells as usize * cell);
    let pixel = |at: usize| {
        let (x, y) = (at % width, at / width);
        let shade = thumbnail.shades[y / cell * (width / cell) + x / cell];
        Color32::from_white_alpha(if x % cell < gap || y % cell < gap { 0 } else { shade })
    };
    ColorImage::new([width, height], (0..width * height).map(pixel).collect())
}

/// Paints a [`picture`] centred in `frame`, in the palette's colours.
pub fn paint_picture(ui: &Ui, controls: &Controls, picture: &TextureHandle, frame: Rect) {
    let palette = Palette::named(controls.player.look().palette);
    ui.painter().rect_filled(frame, RADIUS, colour(palette.dead));
    let scale = ((frame.width() - 12.0) / picture.resolution_vec2().max_elem()).min(0.5);
    let place = Rect::from_center_size(frame.center(), picture.resolution_vec2() * scale);
    ui.painter().image(picture.id(), place, WHOLE_TEXTURE, colour(palette.survivor));
}
