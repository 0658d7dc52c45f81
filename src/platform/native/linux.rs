//! Linux desktops, such as GNOME and KDE.

use std::sync::LazyLock;

use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Window, WindowAttributes};
use x11_dl::xrandr::Xrandr;

use super::prints;

/// Whether the default file system is case-insensitive.
pub const IGNORES_CASE: bool = false;
/// At least one of these environment variables must name a display.
pub const DISPLAY_VARIABLES: &[&str] = &["WAYLAND_DISPLAY", "DISPLAY"];

/// Queries the RandR extension. Until then, Xlib drops the events that tell winit of monitors being plugged in or out.
#[expect(unsafe_code)]
pub fn finish_window_setup(window: &Window) {
    static RANDR: LazyLock<Option<Xrandr>> = LazyLock::new(|| Xrandr::open().ok());
    if let Ok(RawDisplayHandle::Xlib(handle)) = window.display_handle().map(|it| it.as_raw())
        && let Some((display, randr)) = handle.display.zip(RANDR.as_ref())
    {
        // SAFETY: the display is open for as long as its window, and the library is never unloaded.
        unsafe { (randr.XRRQueryExtension)(display.as_ptr().cast(), &mut 0, &mut 0) };
    }
}

pub fn reduces_motion() -> bool {
    prints(&["gsettings", "get", "org.gnome.desktop.interface", "enable-animations"], "false")
        || prints(&["kreadconfig6", "--group", "KDE", "--key", "AnimationDurationFactor"], "0")
}

pub fn monitor_name(monitor: &MonitorHandle) -> Option<String> {
    monitor.name()
}

/// Desktops group windows, and find their icons, by this name.
pub fn adapt_window(attributes: WindowAttributes) -> WindowAttributes {
    winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "vida", "vida")
}

pub fn hide_console(_: &mut std::process::Command) {}
