//! Shows a window's controls to the system's screen reader, through AccessKit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_channel::{Receiver, Sender};
use egui::Event;
use egui::accesskit::{
    ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, TreeUpdate,
};
use egui_winit::accesskit_winit::Adapter;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::platform;

pub struct ScreenReader {
    adapter: Adapter,
    is_listening: Arc<AtomicBool>,
    input: Receiver<Event>,
}

/// AccessKit calls this on any thread.
#[derive(Clone)]
struct ReaderHandler {
    is_listening: Arc<AtomicBool>,
    input: Sender<Event>,
}

impl ReaderHandler {
    fn send(&self, event: Event) {
        _ = self.input.try_send(event);
        platform::notify();
    }
}

impl ActivationHandler for ReaderHandler {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.is_listening.store(true, Ordering::Relaxed);
        // Any input triggers a frame, which then supplies the tree.
        self.send(Event::Text(String::new()));
        None
    }
}

impl ActionHandler for ReaderHandler {
    fn do_action(&mut self, request: ActionRequest) {
        self.send(Event::AccessKitActionRequest(request));
    }
}

impl DeactivationHandler for ReaderHandler {
    fn deactivate_accessibility(&mut self) {
        self.is_listening.store(false, Ordering::Relaxed);
    }
}

impl ScreenReader {
    /// The window must not have been shown yet.
    pub fn new(event_loop: &ActiveEventLoop, window: &Window) -> Self {
        let ((sender, input), is_listening) =
            (async_channel::unbounded(), Arc::<AtomicBool>::default());
        let handler = ReaderHandler { is_listening: is_listening.clone(), input: sender };
        let adapter = Adapter::with_direct_handlers(
            event_loop,
            window,
            handler.clone(),
            handler.clone(),
            handler,
        );
        Self { adapter, is_listening, input }
    }

    pub fn take_event(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
    }

    /// Takes the screen reader's pending requests.
    pub fn take_input(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.input.try_recv().ok()).collect()
    }

    /// Sends the accessibility tree. Call this after each pass. egui builds the tree only while a reader listens.
    pub fn show(&mut self, context: &egui::Context, output: &mut egui::PlatformOutput) {
        match (self.is_listening.load(Ordering::Relaxed), output.accesskit_update.take()) {
            (true, Some(tree)) => self.adapter.update_if_active(|| tree),
            (true, None) => {
                context.enable_accesskit();
                context.request_repaint();
            }
            (false, _) => context.disable_accesskit(),
        }
    }
}
