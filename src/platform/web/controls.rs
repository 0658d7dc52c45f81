//! Tells the page which controls are drawn on its canvas: see `assets/web/controls.js`.

use egui::OutputCommand;
use egui::accesskit::{Node, NodeId, Role, Toggled};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::window::write_clipboard;

#[wasm_bindgen(js_namespace = controls)]
extern "C" {
    /// `controls` is a JSON list of [`Control`]s. `is_typing` is whether a text field has focus.
    fn show(controls: &str, is_typing: bool);
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Control<'a> {
    id: String,
    role: &'static str,
    label: &'a str,
    /// Left, top, width and height, in points.
    bounds: [f64; 4],
    is_pressed: Option<bool>,
    /// The text of a field.
    value: Option<&'a str>,
    is_multiline: bool,
    has_focus: bool,
}

fn control(id: NodeId, node: &Node, focus: NodeId) -> Option<Control<'_>> {
    let role = match node.role() {
        Role::Button | Role::ComboBox => "button",
        Role::Slider => "slider",
        Role::TextInput | Role::MultilineTextInput => "textbox",
        _ => return None,
    };
    // In the frame that only measures a card, its controls are disabled and out of place.
    let bounds = node.bounds().filter(|_| !node.is_disabled())?;
    Some(Control {
        id: id.0.to_string(),
        role,
        label: node.label()?,
        bounds: [bounds.x0, bounds.y0, bounds.width(), bounds.height()].map(f64::round),
        is_pressed: node.toggled().map(|it| it == Toggled::True),
        value: node.value().filter(|_| role == "textbox"),
        is_multiline: node.role() == Role::MultilineTextInput,
        has_focus: id == focus,
    })
}

pub struct ScreenReader;

impl ScreenReader {
    pub fn new(_: &ActiveEventLoop, _: &Window) -> Self {
        Self
    }

    pub fn take_event(&mut self, _: &Window, _: &WindowEvent) {}

    /// Always empty: a screen reader's requests arrive as page events.
    pub fn take_input(&mut self) -> Vec<egui::Event> {
        Vec::new()
    }

    /// Sends the controls and any copied text to the page. Call this after each pass.
    pub fn show(&mut self, context: &egui::Context, output: &mut egui::PlatformOutput) {
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command {
                _ = write_clipboard(text);
            }
        }
        let Some(tree) = &output.accesskit_update else {
            context.enable_accesskit();
            return context.request_repaint();
        };
        let controls = tree.nodes.iter().filter_map(|(id, node)| control(*id, node, tree.focus));
        let json = serde_json::to_string(&Vec::from_iter(controls)).expect("plain fields");
        show(&json, context.text_edit_focused());
    }
}
