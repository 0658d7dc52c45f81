//! The panel's page for the hunt: its finds, with the most remarkable first.

use egui::Ui;
use rustc_hash::FxHashMap;

use super::objects::ObjectRow;
use super::widgets::{chip, issue};
use super::{Controls, object_card};
use crate::analysis::hunt::SoupParams;
use crate::player::{Exhibit, ExploreCommand, Player};
use crate::scene::Symmetry;
use crate::words::{Count, Message, ToMessage, message};

#[derive(Default)]
pub struct GalleryPage {
    /// The row of each find, by its code.
    rows: FxHashMap<String, usize>,
    /// The code of the find that was clicked last.
    opened: Option<String>,
}

pub fn progress(player: &Player) -> Option<Message> {
    let gallery = player.explorer.hunting.gallery.as_ref()?;
    let (soups, kinds) = (
        Count(gallery.findings.soup_count()),
        Count(gallery.exhibits.iter().filter(|it| it.count.is_some()).count() as u64),
    );
    let SoupParams { rule, density, symmetry, .. } = gallery.findings.soups;
    let percent = (100.0 * density.0).round() as u64;
    let mut which = vec![rule.title().message(), message!("soup-density", percent)];
    which.extend((symmetry != Symmetry::NONE).then(|| symmetry.group().message()));
    Some(message!("hunt-so-far", soups, kinds, which = Message::List(which)))
}

impl GalleryPage {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let (hunting, theme) = (&controls.player.explorer.hunting, controls.theme);
        let name = if hunting.is_running() { message!("stop") } else { message!("hunt") };
        let button = chip(
            ui,
            theme,
            egui::vec2(ui.available_width(), theme.row()),
            &theme.translate(name),
            hunting.is_running(),
        );
        issue(button, controls, ExploreCommand::ToggleHunt.into());
        ui.label(theme.hint(progress(controls.player).unwrap_or(message!("hunt-about"))));
        let Some(gallery) = &hunting.gallery else { return };

        // The finds hold still, and new ones go last, while the pointer is over them or one of them is open.
        let is_open = self.opened.as_ref().is_some_and(|it| object_card::is_of(controls, it));
        let list = ui.clip_rect().with_min_y(ui.cursor().top().max(ui.clip_rect().top()));
        if !ui.rect_contains_pointer(list) && !is_open {
            self.rows.clear();
        }
        let mut finds = Vec::from_iter(gallery.exhibits.iter().enumerate());
        finds.sort_by_cached_key(|(_, it)| {
            let next = self.rows.len();
            *self.rows.entry(it.code.clone()).or_insert(next)
        });
        ui.spacing_mut().item_spacing.y = 2.0;
        for (place, exhibit) in finds {
            ui.push_id(&exhibit.code, |ui| {
                let is_last = self.opened.as_ref() == Some(&exhibit.code);
                if is_open && is_last {
                    return object_card::in_list(ui, controls, None);
                }
                let is_shown = is_last
                    && controls.player.status().start == gallery.findings.soups.setup(exhibit.seed);
                if find(ui, controls, exhibit, is_shown).clicked() {
                    self.opened = Some(exhibit.code.clone());
                    controls.commands.push(ExploreCommand::OpenFind(place));
                }
            });
        }
    }
}

fn find(ui: &mut Ui, controls: &Controls, exhibit: &Exhibit, is_shown: bool) -> egui::Response {
    let theme = controls.theme;
    let seed = message!("soup-seed", seed = &exhibit.code);
    let row = || ObjectRow {
        phases: exhibit.phases.clone(),
        words: [
            theme.sentence(&exhibit.title),
            if exhibit.count.is_some() { exhibit.code.clone() } else { theme.translate(seed) },
        ],
        figures: [exhibit.count.map(|it| Count(it).message()), exhibit.remark.map(|it| it.label())]
            .map(|it| it.map(|it| theme.translate(it)).unwrap_or_default()),
        is_flagged: exhibit.remark.is_some(),
    };
    let action = message!("open-find", seed = exhibit.seed);
    ObjectRow::show(ui, controls, is_shown, row).on_hover_text(theme.translate(action))
}
