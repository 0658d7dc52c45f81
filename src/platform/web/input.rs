//! Keyboard, clipboard and file events from `assets/web/input.js`. winit handles only the pointer here, since it does
//! not support a phone's keyboard, pasting or a Mac's Command key.

use std::path::PathBuf;

use egui::accesskit::{Action, ActionRequest, NodeId, TreeId};
use egui::{Event, Key, Modifiers, PointerButton};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::platform::{self, PageEvent};

#[wasm_bindgen(js_namespace = input)]
extern "C" {
    /// Takes the pending [`Report`]s, as a JSON list.
    fn take() -> String;
}

/// The scripts call this when they have something to report.
#[wasm_bindgen]
pub fn wake() {
    platform::notify();
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Report {
    Key(KeyReport),
    Text(String),
    Paste(String),
    File(PathBuf),
    Address(String, String),
    Back,
    Unstored,
    /// A screen reader has pressed the control with this id.
    Press(String),
    /// The pointer events come only from the presenter's tab, which winit does not manage.
    Pointer(Option<[f32; 2]>),
    Button([f32; 2], usize, bool),
    Wheel([f32; 2]),
}

#[derive(Deserialize)]
struct KeyReport {
    key: String,
    code: String,
    pressed: bool,
    repeat: bool,
    shift: bool,
    alt: bool,
    ctrl: bool,
    meta: bool,
}

impl KeyReport {
    fn events(self) -> Vec<Event> {
        let Self { pressed, repeat, shift, alt, ctrl, .. } = self;
        let mac_cmd = self.meta && platform::is_mac();
        let command = if platform::is_mac() { mac_cmd } else { ctrl };
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd, command };
        let physical_key = Key::from_name(self.code.trim_start_matches("Key"));
        let event = |key| match key {
            Key::C if pressed && modifiers.command_only() => Event::Copy,
            Key::X if pressed && modifiers.command_only() => Event::Cut,
            _ => Event::Key { key, physical_key, pressed, repeat, modifiers },
        };
        let key = Key::from_name(&self.key).or(physical_key);
        [Event::ModifiersChanged(modifiers)].into_iter().chain(key.map(event)).collect()
    }
}

fn press(id: u64) -> Event {
    Event::AccessKitActionRequest(ActionRequest {
        action: Action::Click,
        target_tree: TreeId::ROOT,
        target_node: NodeId(id),
        data: None,
    })
}

pub fn take_page_events() -> Vec<PageEvent> {
    events_of(&take()).collect()
}

pub(super) fn events_of(reports: &str) -> impl Iterator<Item = PageEvent> + use<> {
    let reports: Vec<Report> = serde_json::from_str(reports).expect("the scripts write these");
    let events = |report| match report {
        Report::Key(key) => key.events().into_iter().map(PageEvent::Input).collect(),
        Report::Text(text) => vec![PageEvent::Input(Event::Text(text))],
        Report::Paste(text) => vec![PageEvent::Input(Event::Paste(text))],
        Report::Press(id) => Vec::from_iter(id.parse().map(press).map(PageEvent::Input)),
        Report::Unstored => vec![PageEvent::Unstored],
        Report::Pointer(at) => vec![PageEvent::Input(
            at.map_or(Event::PointerGone, |it| Event::PointerMoved(it.into())),
        )],
        Report::Button(at, number, pressed) => {
            let button = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary]
                [number.min(2)];
            vec![PageEvent::Input(Event::PointerButton {
                pos: at.into(),
                button,
                pressed,
                modifiers: Modifiers::NONE,
            })]
        }
        Report::Wheel(delta) => {
            let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
            vec![PageEvent::Input(Event::MouseWheel {
                unit,
                delta: delta.into(),
                source: egui::MouseWheelSource::Unknown,
                phase,
                modifiers: Modifiers::NONE,
            })]
        }
        Report::File(path) => vec![PageEvent::File(path)],
        Report::Address(address, visit) => vec![PageEvent::Address(address, visit)],
        Report::Back => vec![PageEvent::Back],
    };
    reports.into_iter().flat_map(events)
}
