//! The panel's rule editor: a menu of names, a field for the rule string, and toggles for counts and letters.

use egui::{ComboBox, RichText, Ui, Vec2, vec2};

use super::theme::Theme;
use super::widgets::{GAP, TextField, chip, named_chip, plain_buttons, row, set_accessible_name};
use super::{Controls, letters, presets};
use crate::player::{AtlasCommand, WorldCommand};
use crate::rule::{Condition, NAMED_RULES, Neighbourhood, ParsedRule, Rule};
use crate::words::{Expected, Message, ToMessage, message};

const TOGGLES_IN_A_ROW: usize = 9;

#[derive(Default)]
pub struct RuleEditor {
    spelling: TextField,
    /// The last rule typed. Its notice is shown while it remains the current rule.
    typed: Option<ParsedRule>,
    states: TextField,
    shows_letters: bool,
}

impl RuleEditor {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let (rule, theme) = (controls.player.status().rule, controls.theme);
        let mut chosen = None;
        ui.horizontal(|ui| {
            let menu = ComboBox::from_id_salt("rules").width(116.0).height(520.0).truncate();
            let menu = ui.allocate_ui(vec2(116.0, theme.row()), |ui| {
                let name = rule.name().map_or(message!("custom-rule"), ToMessage::message);
                let contents = if rule.is_3d() { presets::menu } else { named_rules };
                menu.selected_text(theme.translate(name))
                    .show_ui(ui, |ui| contents(ui, controls, rule))
            });
            set_accessible_name(&menu.inner.response, theme, message!("named-rules"));
            let read = |text: &str| Rule::read(text, rule.dimensions());
            if let Some(reading) =
                self.spelling.show(ui, theme, message!("rule"), rule.to_string(), read)
            {
                chosen = Some(self.typed.insert(reading).rule);
            }
        });
        self.spelling.show_problem(ui, theme);
        let typed = self.typed.as_ref().filter(|typed| typed.rule == rule);
        if let Some(notice) = typed.and_then(|typed| typed.notice.as_ref()) {
            ui.label(theme.hint(notice).color(theme.warning));
        }

        let has_letters =
            rule.neighbourhood() == Neighbourhood::Moore && rule.conditions().is_some();
        let states = row(ui, theme, message!("count-of-states"), |ui| {
            let states = self.states(ui, theme, rule.states());
            let name = theme.translate(message!("letters"));
            let size = vec2(ui.available_width(), theme.row());
            if has_letters && chip(ui, theme, size, &name, self.shows_letters).clicked() {
                self.shows_letters ^= true;
            }
            states.map(|states| rule.with_states(states))
        });
        self.states.show_problem(ui, theme);
        for (side, condition) in rule.conditions().into_iter().flatten().enumerate() {
            let label = if side == 0 { message!("born") } else { message!("survives") };
            let mut toggled = toggles(ui, controls, label.clone(), rule, condition);
            if self.shows_letters && has_letters {
                toggled = toggled.or(letters::show(ui, theme, (label, side == 1), condition));
            }
            chosen = chosen.or(toggled.map(|it| rule.with_condition(side, it)));
        }
        controls.commands.extend(chosen.or(states).map(WorldCommand::SetRule));
        ui.label(theme.hint(rule.in_words()));
        plain_buttons(ui, controls, [AtlasCommand::Toggle]);
    }

    fn states(&mut self, ui: &mut Ui, theme: Theme, states: u16) -> Option<u16> {
        ui.spacing_mut().item_spacing.x = GAP;
        let is_possible = |states: &u16| (2..=Rule::MAX_STATES).contains(states);
        let step = |ui: &mut Ui, sign, name: Message, to: u16| {
            named_chip(ui, theme, Vec2::splat(theme.row()), (sign, &theme.translate(name)), false)
                .clicked()
                .then_some(to)
        };
        let fewer = step(ui, "−", message!("fewer-states"), states - 1);
        let parse = |text: &str| {
            text.parse().ok().filter(is_possible).ok_or(Expected(message!("value-states")))
        };
        let field = |ui: &mut Ui| {
            self.states.show(ui, theme, message!("count-of-states"), states.to_string(), parse)
        };
        let typed = ui.allocate_ui(vec2(44.0, theme.row()), field).inner;
        let more = step(ui, "+", message!("more-states"), states + 1);
        typed.or(fewer).or(more).filter(is_possible)
    }
}

fn named_rules(ui: &mut Ui, controls: &mut Controls, current: Rule) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.set_min_width(300.0);
    for named in NAMED_RULES.iter().filter(|named| !named.rule().is_3d()) {
        let rule = named.rule();
        let entry = egui::Button::selectable(rule == current, named.name)
            .right_text(RichText::new(rule).small().weak());
        if ui.add(entry).on_hover_text(controls.theme.translate(named.character())).clicked() {
            controls.commands.push(WorldCommand::SetRule(rule));
        }
    }
}

fn toggles(
    ui: &mut Ui,
    controls: &Controls,
    label: Message,
    rule: Rule,
    condition: Condition,
) -> Option<Condition> {
    const GAP: f32 = 2.0;
    let mut toggled = None;
    let theme = controls.theme;
    row(ui, theme, label.clone(), |ui| {
        let room = ui.available_width() + GAP;
        let most = ((room / (theme.target(0.0) + GAP + 0.05)) as usize).max(1);
        let across = TOGGLES_IN_A_ROW.div_ceil(TOGGLES_IN_A_ROW.div_ceil(most));
        let size = vec2(room / across as f32 - GAP - 0.05, theme.target(20.0));
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.spacing_mut().interact_size.y = 0.0;
        ui.vertical(|ui| {
            ui.add_space(3.0);
            let all: Vec<u32> = (0..=rule.neighbourhood().neighbours()).collect();
            for line in all.chunks(across) {
                ui.horizontal(|ui| {
                    for &count in line {
                        // A dot marks a count for which only some Hensel letters are in the rule.
                        let dot = if condition.has_letters(count) { "·" } else { "" };
                        let text = format!("{count}{dot}");
                        let name = theme.translate(message!("toggle-count", label, count));
                        let is_lit = condition.counts().contains(count);
                        if named_chip(ui, theme, size, (&text, &name), is_lit).clicked() {
                            toggled = Some(condition.toggled(count));
                        }
                    }
                });
            }
        });
    });
    toggled
}
