//! macOS.

use display_info::DisplayInfo;
use objc2::{MainThreadMarker, sel};
use objc2_app_kit::{NSApplication, NSView, NSWindow};
use winit::monitor::MonitorHandle;
use winit::platform::macos::MonitorHandleExtMacOS;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

use super::prints;

/// Whether the usual file system takes names that differ in letter case for the same.
pub const IGNORES_CASE: bool = true;
/// The environment variables of which one must name a display.
pub const DISPLAY_VARIABLES: &[&str] = &[];

/// winit's Quit, and so Cmd+Q, ends the program unasked. This has it close the window instead, which
/// asks first if an export would be lost.
#[expect(unsafe_code)]
pub fn fit_in(window: &Window) {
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

/// The name in System Settings, and then winit's, which is only a model's number.
pub fn monitor_name(monitor: &MonitorHandle) -> Option<String> {
    let displays = DisplayInfo::all().unwrap_or_default();
    let display = displays.into_iter().find(|display| display.id == monitor.native_id());
    let name = monitor.name()?;
    Some(display.map_or_else(|| name.clone(), |it| format!("{}, {name}", it.friendly_name)))
}

/// A new window would otherwise become a tab of one that fills a screen, and the audience would see the notes.
pub fn adapt_window(attributes: WindowAttributes) -> WindowAttributes {
    if let Some(main) = MainThreadMarker::new() {
        NSWindow::setAllowsAutomaticWindowTabbing(false, main);
    }
    attributes
}

pub fn hide_console(_: &mut std::process::Command) {}
