//! The panel's fields for the world's size, edges and soup, and for the stack.

use std::sync::Arc;

use egui::{ComboBox, Ui, vec2};
use glam::{DVec2, UVec2};

use super::theme::Theme;
use super::widgets::{TextField, buttons, plain_buttons, row, set_accessible_name, slider_row};
use super::{Controls, look};
use crate::pattern::{Edges, Pattern, SizeText, library};
use crate::player::{CameraCommand, EditCommand, LookCommand, Tool, WorldCommand};
use crate::rule::Rule;
use crate::scene::{Fraction, Size, Soup, SoupArea, Stack, Switch, Symmetry, SymmetryGroup};
use crate::words::{Expected, Message, message};

#[derive(Default)]
pub struct WorldFields {
    size: TextField,
    seed: TextField,
    patch: TextField,
    centre: TextField,
    /// A cache of the last rule shown and its built-in glider, which only some 3D rules have.
    glider: Option<(Rule, Option<Arc<Pattern>>)>,
}

impl WorldFields {
    pub fn world(&mut self, ui: &mut Ui, controls: &mut Controls, has_clear: bool) {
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
        if has_clear {
            row(ui, theme, Message::NOTHING, |ui| {
                plain_buttons(ui, controls, [WorldCommand::Clear])
            });
        }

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

    pub fn stack(&mut self, ui: &mut Ui, controls: &mut Controls) {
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
