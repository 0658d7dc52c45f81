//! The side panel, and its page for setting up: rule, world, soup and look.

use std::sync::Arc;

use egui::{ComboBox, Rect, Sense, Ui, Vec2, vec2};
use glam::{DVec2, UVec2};
use strum::VariantArray;

use super::explore::ExplorePage;
use super::export::ExportChoices;
use super::rule_editor::RuleEditor;
use super::scrubber::Scrubber;
use super::talk::TalkPage;
use super::theme::{PADDING, Theme};
use super::widgets::{
    TextField, buttons, chip_width, choice, heading, plain_buttons, relayout_if_new_or_resized,
    row, scroll_area, set_accessible_name, slider_row,
};
use super::{Controls, WindowState, look, phone};
use crate::app::icon::GLIDER;
use crate::overlay::colour;
use crate::pattern::{Edges, Pattern, SizeText, library};

use crate::player::{CameraCommand, EditCommand, LookCommand, Tool, WindowCommand, WorldCommand};
use crate::rule::Rule;
use crate::scene::{Fraction, Size, Soup, SoupArea, Stack, Switch, Symmetry, SymmetryGroup, View};
use crate::view::Palette;
use crate::words::{Expected, Message, message};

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
    rule: RuleEditor,
    words: TextField,
    size: TextField,
    seed: TextField,
    patch: TextField,
    centre: TextField,
    /// A cache of the last rule shown and its built-in glider, which only some 3D rules have.
    glider: Option<(Rule, Option<Arc<Pattern>>)>,
}

impl Panel {
    pub fn width(&self) -> f32 {
        if self.page == PanelPage::Talk { TALK_WIDTH } else { WIDTH }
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
        let (theme, view) = (controls.theme, controls.player.look().view);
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
                ui.scope(|ui| {
                    if scrubber.is_none() || !phone::is_mostly_keyboard(ui.ctx()) {
                        ui.horizontal(|ui| self.tabs(ui, controls));
                    }
                });
                if scrubber.is_none() {
                    ui.add_space(2.0);
                    let views =
                        View::VARIANTS.iter().map(|&it| (LookCommand::SetView(it), it == view));
                    buttons(ui, controls, views);
                }
            });
            let height = (size.y - 2.0 * PADDING - head.response.rect.height() - 6.0).max(20.0);
            scroll_area(height).id_salt(self.page).auto_shrink([false, true]).show(ui, |ui| {
                ui.set_max_width(width);
                match self.page {
                    PanelPage::SetUp => self.set_up(ui, controls),
                    PanelPage::Explore => {
                        if let Some(scrubber) = scrubber {
                            scrubber.shows_graph = true;
                            let size = vec2(width, scrubber.height(theme));
                            let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                            scrubber.show(ui, controls, rect);
                        }
                        self.explore.show(ui, controls)
                    }
                    PanelPage::Talk => self.talk.show(ui, controls, window, height),
                    PanelPage::Export => self.export.show(ui, controls, window),
                }
            });
        });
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

    fn set_up(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let theme = controls.theme;
        let view = controls.player.look().view;
        if view.is_voxels() {
            heading(ui, theme, LookCommand::SetView(view).label());
            if view == View::Stack {
                self.stack(ui, controls);
            }
            look::voxel_controls(ui, controls);
        }
        heading(ui, theme, message!("patterns"));
        let files = [
            WindowCommand::ToggleLibrary,
            WindowCommand::ChooseFile,
            WindowCommand::ToggleRecent,
            WindowCommand::Paste,
            WindowCommand::ChooseDestination,
            WindowCommand::CopyLink,
        ];
        plain_buttons(ui, controls, files);
        let typed = |text: &str| Ok::<_, Message>(text.to_owned());
        let words = row(ui, theme, message!("as-words"), |ui| {
            self.words.show(ui, theme, message!("as-words"), String::new(), typed)
        });
        controls.commands.extend(words.map(WindowCommand::OpenText));
        heading(ui, theme, message!("rule"));
        self.rule.show(ui, controls);
        heading(ui, theme, message!("world"));
        self.world(ui, controls);
        heading(ui, theme, message!("look"));
        look::show(ui, controls);
    }

    fn world(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let theme = controls.theme;
        let player = controls.player;
        let status = controls.player.status();
        let parse_size = |text: &str| match text.parse::<Size>()? {
            size if size.dimensions().is_none_or(|it| it == status.rule.dimensions()) => {
                Ok(size.cells(status.rule.dimensions()))
            }
            _ if status.rule.is_3d() => Err(Expected(message!("value-size-3d"))),
            _ => Err(Expected(message!("value-size-2d"))),
        };
        let label =
            if status.edges == Edges::Grow { message!("world-window") } else { message!("size") };
        let size = row(ui, theme, label, |ui| {
            let current = SizeText(status.size).to_string();
            self.size.show(ui, theme, message!("size"), current, parse_size)
        });
        self.size.show_problem(ui, theme);
        controls.commands.extend(size.map(WorldCommand::SetSize));
        let mut label = message!("edges");
        for some in Edges::NAMED.chunks(4) {
            let offered = some
                .iter()
                .filter(|it| !status.rule.is_3d() || it.need_unmet_by(&status.rule).is_none());
            let offered = Vec::from_iter(
                offered.map(|&it| (WorldCommand::SetEdges(it), it.name() == status.edges.name())),
            );
            if !offered.is_empty() {
                row(ui, theme, std::mem::replace(&mut label, Message::NOTHING), |ui| {
                    buttons(ui, controls, offered)
                });
            }
        }

        let soup = self.soup(ui, controls);
        controls.commands.extend(soup.map(WorldCommand::SetSoup));
        row(ui, theme, Message::NOTHING, |ui| {
            plain_buttons(ui, controls, [WorldCommand::NewSoup, WorldCommand::Clear])
        });

        if let Some(tool) = self.glider(status.rule).map(Tool::Place) {
            let is_in_hand = tool == *player.tool();
            row(ui, theme, Message::NOTHING, |ui| {
                buttons(ui, controls, [(EditCommand::SetTool(tool), is_in_hand)])
            });
        }
    }

    /// Shows the soup's controls, and returns the new soup if one was changed.
    fn soup(&mut self, ui: &mut Ui, controls: &Controls) -> Option<Soup> {
        let (theme, soup) = (controls.theme, controls.player.status().soup);
        let percent = (soup.density.0 * 100.0).round() as u32;
        let density = slider_row(ui, theme, (message!("density"), "%"), percent, 0..=100);
        let parse_seed =
            |text: &str| text.parse().map_err(|_| Expected(message!("value-whole-number")));
        let seed = row(ui, theme, message!("seed"), |ui| {
            self.seed.show(ui, theme, message!("seed"), soup.seed.to_string(), parse_seed)
        });
        self.seed.show_problem(ui, theme);

        let mut symmetry = soup.symmetry;
        let patch = row(ui, theme, message!("patch"), |ui| {
            let field = |ui: &mut Ui| {
                let whole = theme.translate(message!("patch-whole"));
                let shown = if soup.patch == SoupArea::Whole {
                    whole.clone()
                } else {
                    soup.patch.to_string()
                };
                let parse =
                    |text: &str| if text == whole { Ok(SoupArea::Whole) } else { text.parse() };
                self.patch.show(ui, theme, message!("patch"), shown, parse)
            };
            let patch = ui.allocate_ui(vec2(72.0, theme.row()), field);
            patch.response.on_hover_text(theme.translate(message!("patch-hint")));
            let name = |it| symmetry_name(it, theme);
            let menu = ComboBox::from_id_salt("symmetry").width(ui.available_width()).truncate();
            let menu = menu.selected_text(name(symmetry)).show_ui(ui, |ui| {
                for (option, _) in Symmetry::all() {
                    ui.selectable_value(&mut symmetry, option, name(option));
                }
            });
            set_accessible_name(&menu.response, theme, message!("symmetry"));
            patch.inner
        });
        self.patch.show_problem(ui, theme);

        let density = density.map_or(soup.density, |percent| Fraction(f64::from(percent) / 100.0));
        let (seed, patch) = (seed.unwrap_or(soup.seed), patch.unwrap_or(soup.patch));
        Some(Soup { density, seed, patch, symmetry }).filter(|&asked| asked != soup)
    }

    fn glider(&mut self, rule: Rule) -> Option<Arc<Pattern>> {
        self.glider.take_if(|(known, _)| *known != rule);
        let find = || {
            let entry = library::all().iter().find(|entry| rule.is_3d() && entry.rule == rule);
            entry.map(|entry| Arc::new(entry.file().pattern))
        };
        self.glider.get_or_insert_with(|| (rule, find())).1.clone()
    }

    fn stack(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let (theme, stack) = (controls.theme, controls.player.look().stack);
        let cameras = &controls.player.viewing().viewer.cameras;
        let side = cameras.stack_region(&stack).size.truncate().max_element();
        let status = controls.player.status();
        let widest = if status.edges.is_endless() { u32::MAX } else { status.size.max_element() };
        let widest = widest.clamp(16, Stack::WIDEST);
        let layers =
            slider_row(ui, theme, (message!("layers"), ""), stack.layers, 1..=Stack::MOST_LAYERS);
        let side = slider_row(ui, theme, (message!("region"), ""), side, 8..=widest);
        let taller = layers.map(|layers| Stack { layers, ..stack });
        let wider = side.map(|side| Stack { size: Some(UVec2::splat(side)), ..stack });
        controls.commands.extend(taller.or(wider).map(LookCommand::SetStack));

        let parse = |text: &str| {
            let cell = text
                .split_once(',')
                .and_then(|(x, y)| Some([x.trim().parse::<i32>().ok()?, y.trim().parse().ok()?]));
            cell.map(|cell| DVec2::from(cell.map(f64::from)))
                .ok_or(Expected(message!("value-cell")))
        };
        let focus = cameras.sheet.focus().round().as_ivec2();
        let centre = row(ui, theme, message!("centre"), |ui| {
            let current = format!("{}, {}", focus.x, focus.y);
            self.centre.show(ui, theme, message!("centre"), current, parse)
        });
        self.centre.show_problem(ui, theme);
        controls.commands.extend(centre.map(CameraCommand::SetFocus));

        buttons(ui, controls, [look::switch(Switch::HideAsh, controls.player.look())]);
    }
}

fn symmetry_name(symmetry: Symmetry, theme: Theme) -> String {
    let name = theme.translate(match symmetry.group {
        SymmetryGroup::None => return theme.translate(message!("symmetry-none")),
        SymmetryGroup::Mirror => message!("symmetry-mirror"),
        SymmetryGroup::Mirrors => message!("symmetry-mirrors"),
        SymmetryGroup::HalfTurn => message!("symmetry-half-turn"),
        SymmetryGroup::QuarterTurn => message!("symmetry-quarter-turn"),
        SymmetryGroup::Full => message!("symmetry-full"),
        SymmetryGroup::Diagonal => message!("symmetry-diagonal"),
        SymmetryGroup::Diagonals => message!("symmetry-diagonals"),
    });
    format!("{name} · {}", symmetry.group())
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
