//! macOS.

use display_info::DisplayInfo;
use objc2::{MainThreadMarker, sel};
use objc2_app_kit::{NSApplication, NSView, NSWindow};
use winit::monitor::MonitorHandle;
use winit::platform::macos::MonitorHandleExtMacOS;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

use super::prints;

/// Whether the default file system is case-insensitive.
pub const IGNORES_CASE: bool = true;
/// Empty, since no environment variable is needed to find the display.
pub const DISPLAY_VARIABLES: &[&str] = &[];

/// Makes the Quit menu item, and so Cmd+Q, close the window, which warns first if an export would be lost. winit's own
/// item ends the program without warning.
#[expect(unsafe_code)]
pub fn finish_window_setup(window: &Window) {
    let Ok(RawWindowHandle::AppKit(handle)) = window.window_handle().map(|it| it.as_raw()) else {
        return;
    };
    // SAFETY: the view is the window's, which is open, and this is the main thread.
    let target = unsafe { handle.ns_view.cast::<NSView>().as_ref() }.window();
    let menu = MainThreadMarker::new().and_then(|main| {
        NSApplication::sharedApplication(main).mainMenu()?.itemAtIndex(0)?.submenu()
    });
    for item in menu.iter().flat_map(|menu| menu.itemArray()) {
        if item.action() == Some(sel!(terminate:)) {
            // SAFETY: `performClose:` is an action that every window answers.
            unsafe {
                item.setAction(Some(sel!(performClose:)));
                item.setTarget(target.as_deref().map(AsRef::as_ref));
            }
        }
    }
}

pub fn reduces_motion() -> bool {
    prints(&["defaults", "read", "com.apple.universalaccess", "reduceMotion"], "1")
}

/// The name in System Settings, followed by winit's name, which is only a model number.
pub fn monitor_name(monitor: &MonitorHandle) -> Option<String> {
    let displays = DisplayInfo::all().unwrap_or_default();
    let display = displays.into_iter().find(|display| display.id == monitor.native_id());
    let name = monitor.name()?;
    Some(display.map_or_else(|| name.clone(), |it| format!("{}, {name}", it.friendly_name)))
}

/// Turns off tabbing. A new window would become a tab of the full-screen one, and the audience would see the notes.
pub fn adapt_window(attributes: WindowAttributes) -> WindowAttributes {
    if let Some(main) = MainThreadMarker::new() {
        NSWindow::setAllowsAutomaticWindowTabbing(false, main);
    }
    attributes
}

pub fn hide_console(_: &mut std::process::Command) {}
