//! wgpu and egui's renderer panic in a few calls when the device has been lost. Those calls are
//! guarded, so that the loss is a failure like any other.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::Gpu;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Keeps guarded panics off the terminal, since each is reported as an error.
pub fn hush_guarded_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            report(panic);
        }
    }));
}

impl Gpu {
    /// A panic in `call` becomes this device's failure.
    pub fn guard<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let was_guarded = IS_GUARDED.replace(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(call));
        IS_GUARDED.set(was_guarded);
        let note = |panic: Box<dyn std::any::Any + Send>| {
            let message =
                panic.downcast_ref::<String>().map_or("the device was lost", String::as_str);
            self.fail(message.split_whitespace().collect::<Vec<_>>().join(" "));
        };
        outcome.map_err(note).ok()
    }
}
