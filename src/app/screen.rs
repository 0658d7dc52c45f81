//! The main window, its GPU, and egui's input and output.

use std::sync::Arc;

use glam::UVec2;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Fullscreen, Window};

use super::icon::icon;
use super::passes::{Passes, has_urgent};
use super::swap_chain::{Frame, SwapChain};
use super::{AppError, tuning};
use crate::fonts;
use crate::gpu::{self, Gpu, Preference};
use crate::overlay::{Layer, Painter};
use crate::platform::{self, ScreenReader, Task};

const FIRST_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 800.0);
/// The largest fraction of the screen that a new window takes, to leave room for a title bar and a task bar.
const SCREEN_SHARE: f64 = 0.88;
const SMALLEST_SIZE: LogicalSize<f64> = LogicalSize::new(480.0, 320.0);

/// A window, and what it takes to open a GPU for it.
#[derive(Clone)]
struct GpuOpener {
    window: Arc<Window>,
    display: OwnedDisplayHandle,
    preference: Preference,
}

/// A GPU that can draw to a window.
pub struct Connection {
    opener: GpuOpener,
    gpu: Gpu,
    instance: wgpu::Instance,
    swap_chain: SwapChain,
    painter: Painter,
}

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    opener: GpuOpener,
    pub instance: wgpu::Instance,
    swap_chain: SwapChain,
    input: egui_winit::State,
    passes: Passes,
    /// Must be created before the window is first shown, so it is carried over when the GPU is replaced.
    pub reader: Option<ScreenReader>,
    pub painter: Painter,
    title: String,
}

fn cannot_open(cause: impl ToString) -> AppError {
    AppError::Window(cause.to_string())
}

/// Explains why the event loop could not be created.
pub fn explain(error: &winit::error::EventLoopError) -> AppError {
    let mut names = platform::DISPLAY_VARIABLES.iter().flat_map(std::env::var);
    match names.find(|name| !name.is_empty()) {
        _ if platform::DISPLAY_VARIABLES.is_empty() => cannot_open(error),
        Some(name) => {
            cannot_open(format!("the display {name} does not answer, or its libraries are missing"))
        }
        None => AppError::NoDisplay,
    }
}

/// Makes an invisible window, and starts opening a GPU for it.
pub fn open(
    event_loop: &ActiveEventLoop,
    preference: Preference,
) -> Result<Task<Result<Connection, AppError>>, AppError> {
    let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
    let room = monitor.map(|it| it.size().to_logical::<f64>(it.scale_factor()));
    let size = room.filter(|room| room.width > 1.0).map_or(FIRST_SIZE, |room| {
        LogicalSize::new(
            FIRST_SIZE.width.min(SCREEN_SHARE * room.width),
            FIRST_SIZE.height.min(SCREEN_SHARE * room.height),
        )
    });
    let attributes = Window::default_attributes()
        .with_title("Vida")
        .with_inner_size(size)
        .with_min_inner_size(SMALLEST_SIZE)
        .with_window_icon(icon())
        .with_visible(false);
    let window =
        event_loop.create_window(platform::adapt_window(attributes)).map_err(cannot_open)?;
    Ok(GpuOpener { window: window.into(), display: event_loop.owned_display_handle(), preference }
        .connect())
}

impl GpuOpener {
    fn connect(self) -> Task<Result<Connection, AppError>> {
        let display = Box::new(self.display.clone());
        let instance =
            gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        // Some systems make a surface only on the window's thread.
        let surface = instance.create_surface(self.window.clone());
        Task::spawn(async move |_| {
            let gpu = Gpu::open(&instance, surface.as_ref().ok(), &self.preference).await?;
            let surface = surface.map_err(cannot_open)?;
            tuning::recall(&gpu);
            let swap_chain = SwapChain::new(&gpu, surface, wgpu::PresentMode::AutoVsync);
            let swap_chain =
                swap_chain.ok_or_else(|| cannot_open("the adapter cannot draw to it"))?;
            let painter = Painter::new(&gpu, swap_chain.format());
            Ok(Connection { opener: self, gpu, instance, swap_chain, painter })
        })
    }
}

impl Screen {
    /// Each `Screen` gets a new egui context, because a context's textures belong to one GPU.
    pub fn new(Connection { opener, gpu, instance, mut swap_chain, painter }: Connection) -> Self {
        let (window, side) = (opener.window.clone(), Some(gpu.capacity.texture_side as usize));
        let (context, scale) = (fonts::context(), Some(window.scale_factor() as f32));
        let input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, side);
        swap_chain.resize(pixels_of(&window));
        Self {
            window,
            gpu,
            opener,
            instance,
            swap_chain,
            input,
            passes: Passes::default(),
            reader: None,
            painter,
            title: String::new(),
        }
    }

    /// Starts opening another GPU. This screen can no longer draw afterwards.
    pub fn reconnect(&mut self) -> Task<Result<Connection, AppError>> {
        self.swap_chain.drop_surface();
        self.opener.clone().connect()
    }

    pub fn size(&self) -> UVec2 {
        self.swap_chain.size()
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.swap_chain.format()
    }

    pub fn is_minimised(&self) -> bool {
        let size = self.window.inner_size();
        size.width == 0 || size.height == 0 || platform::is_hidden(&self.window)
    }

    pub fn toggle_fullscreen(&self) {
        let is_windowed = platform::fullscreen(&self.window).is_none();
        platform::set_fullscreen(&self.window, is_windowed.then_some(Fullscreen::Borderless(None)));
    }

    pub fn set_title(&mut self, title: String) {
        if self.title != title {
            platform::set_title(&self.window, &title);
            self.title = title;
        }
    }

    pub fn clipboard(&mut self) -> impl Future<Output = Option<String>> + use<> {
        platform::clipboard(&mut self.input)
    }

    /// The future returns whether copying was allowed.
    pub fn set_clipboard(&mut self, text: String) -> impl Future<Output = bool> + use<> {
        platform::set_clipboard(&mut self.input, text)
    }

    /// The events that the next pass will get.
    pub fn pending_input(&mut self) -> &mut Vec<egui::Event> {
        &mut self.input.egui_input_mut().events
    }

    /// Passes an event to egui, and returns whether that calls for a frame.
    pub fn take_event(&mut self, event: &WindowEvent) -> bool {
        if matches!(event, WindowEvent::Resized(_)) && self.is_on_wayland() {
            // Weston would leave room for a frame that is only hidden, and push the picture aside.
            self.window.set_decorations(self.window.fullscreen().is_none());
        }
        self.reader.iter_mut().for_each(|it| it.take_event(&self.window, event));
        self.input.on_window_event(&self.window, event).repaint
    }

    pub fn has_urgent_input(&self) -> bool {
        self.size().min_element() > 0 && has_urgent(&self.input.egui_input().events)
    }

    fn is_on_wayland(&self) -> bool {
        self.opener
            .display
            .display_handle()
            .is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_)))
    }

    /// Returns `None` if the window cannot be drawn just now.
    pub fn next_frame(&mut self) -> Result<Option<Frame>, AppError> {
        let create_surface = || self.instance.create_surface(self.window.clone()).ok();
        Ok(self.swap_chain.next_frame(|| pixels_of(&self.window), create_surface)?)
    }

    pub fn lay_out(&mut self, show: impl FnMut(&mut egui::Ui)) -> Layer {
        let input = self.begin_pass();
        let (layer, output) = self.passes.frame(self.input.egui_ctx(), input, show);
        self.end_pass(output);
        layer
    }

    pub fn run_undrawn(&mut self, show: impl FnMut(&mut egui::Ui)) {
        let input = self.begin_pass();
        let output = self.passes.run(self.input.egui_ctx(), input, show);
        self.end_pass(output.platform_output);
    }

    fn begin_pass(&mut self) -> egui::RawInput {
        let mut input = self.input.take_egui_input(&self.window);
        // In a browser a hidden input element takes the focus during typing, but egui must still count as focused.
        input.focused |= platform::HOST.has_own_text_field;
        let pixels = egui::Vec2::from(self.size().as_vec2().to_array());
        let points = pixels / egui_winit::pixels_per_point(self.input.egui_ctx(), &self.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        input
    }

    fn end_pass(&mut self, mut output: egui::PlatformOutput) {
        self.reader.iter_mut().for_each(|it| it.show(self.input.egui_ctx(), &mut output));
        self.input.handle_platform_output(&self.window, output);
    }

    pub fn present(&mut self, frame: Frame) {
        self.window.pre_present_notify();
        self.swap_chain.present(frame);
    }
}

fn pixels_of(window: &Window) -> UVec2 {
    <[u32; 2]>::from(platform::inner_size(window)).into()
}
