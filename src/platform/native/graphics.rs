//! Polling, panic handling and memory queries for native graphics drivers.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use wgpu::ErrorFilter;

use super::yield_now;

const POLL_INTERVAL: Duration = Duration::from_micros(250);

thread_local! {
    static IS_SHIELDED: Cell<bool> = const { Cell::new(false) };
}

/// Waits for GPU work to finish, or for a moment. Only `poll` notices finished work. Its argument says whether to block
/// in the driver.
///
/// While one thread blocks there, wgpu lets no other present a frame, and a wait with a timeout can panic if another
/// thread polls. So on a device that `presents`, this sleeps instead.
#[expect(clippy::disallowed_methods, reason = "the task has a thread of its own")]
pub async fn wait_for_gpu(presents: bool, poll: impl FnOnce(bool), _ended: impl Future) {
    if presents {
        std::thread::sleep(POLL_INTERVAL);
    }
    poll(!presents);
    yield_now().await;
}

/// Runs `call`, and returns `None` if it panics. Recovery follows wgpu's device-lost callback, but native wgpu also
/// panics if it first meets the loss in a poll, a frame or egui's upload.
#[expect(clippy::disallowed_methods, reason = "a browser has no such panics")]
pub fn catch_gpu_panic<T>(call: impl FnOnce() -> T) -> Option<T> {
    let was_shielded = IS_SHIELDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_SHIELDED.set(was_shielded);
    outcome.ok()
}

/// Sends the panics that [`catch_gpu_panic`] catches to the log instead of the terminal.
pub fn log_shielded_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_SHIELDED.get() { log::warn!("{panic}") } else { report(panic) }
    }));
}

/// The errors that [`wgpu::Device::push_error_scope`] can catch. The one that can cause the others is last.
pub const ERROR_FILTERS: &[ErrorFilter] =
    &[ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];

/// The platform's limit on the bytes used for cells, whatever the adapter.
pub fn memory_limit() -> u64 {
    u64::MAX
}

/// The computer's memory in bytes, or 0 if that is not known.
pub fn system_memory() -> u64 {
    let memory = sysinfo::MemoryRefreshKind::nothing().with_ram();
    let system =
        sysinfo::System::new_with_specifics(sysinfo::RefreshKind::nothing().with_memory(memory));
    system.map_or(0, |it| it.total_memory())
}

/// The adapter's video memory in bytes, from Vulkan, since wgpu does not report it. Returns `None` for a driver with no
/// memory budget extension, such as Mesa's software driver, whose figure is made up.
#[cfg(any(windows, target_os = "linux"))]
#[expect(unsafe_code)]
pub fn adapter_memory(adapter: &wgpu::Adapter) -> Option<u64> {
    /// `VK_MEMORY_HEAP_DEVICE_LOCAL_BIT`.
    const ON_THE_CARD: u32 = 1;
    // SAFETY: the adapter is only queried, and outlives the query.
    let adapter = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    if !adapter.physical_device_capabilities().supports_extension(c"VK_EXT_memory_budget") {
        return None;
    }
    let instance = adapter.shared_instance().raw_instance();
    // SAFETY: the physical device is that instance's own.
    let memory =
        unsafe { instance.get_physical_device_memory_properties(adapter.raw_physical_device()) };
    let heaps = memory.memory_heaps_as_slice().iter();
    heaps.filter(|heap| heap.flags.as_raw() & ON_THE_CARD != 0).map(|heap| heap.size).max()
}

#[cfg(not(any(windows, target_os = "linux")))]
pub fn adapter_memory(_: &wgpu::Adapter) -> Option<u64> {
    None
}

pub async fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    instance.enumerate_adapters(wgpu::Backends::all()).await
}
