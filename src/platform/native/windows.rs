//! Windows.

#![expect(unsafe_code, reason = "it calls the Windows API")]

use std::io::IsTerminal;

use display_info::DisplayInfo;
use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    SPI_GETCLIENTAREAANIMATION, SystemParametersInfoW,
};
use winit::monitor::MonitorHandle;
use winit::window::{Window, WindowAttributes};

/// Whether the default file system is case-insensitive.
pub const IGNORES_CASE: bool = true;
/// Empty, since no environment variable is needed to find the display.
pub const DISPLAY_VARIABLES: &[&str] = &[];

/// Closes the console that a double click has opened. Vida stays a console program, since a shell
/// would not wait for any other kind, nor get its exit status.
pub fn finish_window_setup(_: &Window) {
    let mut processes = [0; 2];
    // SAFETY: the buffer holds the two ids that the call may write.
    let is_alone = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } == 1;
    if is_alone && std::io::stderr().is_terminal() {
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            // SAFETY: Rust looks these up at each use, and takes null for a stream that is closed.
            unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
        }
        // SAFETY: nothing refers to the console any more.
        unsafe { FreeConsole() };
    }
}

/// Whether *Animation effects* is off in the accessibility settings.
pub fn reduces_motion() -> bool {
    let mut animates = 1i32;
    // SAFETY: this query writes one BOOL.
    unsafe { SystemParametersInfoW(SPI_GETCLIENTAREAANIMATION, 0, (&raw mut animates).cast(), 0) };
    animates == 0
}

/// The name in Settings, followed by winit's name, such as `\\.\DISPLAY2`.
pub fn monitor_name(monitor: &MonitorHandle) -> Option<String> {
    let name = monitor.name()?;
    let displays = DisplayInfo::all().unwrap_or_default();
    let display = displays.into_iter().find(|display| display.name == name);
    Some(display.map_or_else(|| name.clone(), |it| format!("{}, {name}", it.friendly_name)))
}

pub fn adapt_window(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

/// Stops a child process from opening its own console when Vida has none.
pub fn hide_console(command: &mut std::process::Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
}
