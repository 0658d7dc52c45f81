//! A stand-in for `libvulkan.so.1` that passes every call on, poses as a real GPU, and fails as a
//! driver can. `stand_in.rs` and `scripts/kernel-cost` compile it by itself.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `REAL_VULKAN` | The real library |
//! | `GPU_KIND` | `discrete` or `integrated`: what the adapter says that it is |
//! | `GPU_INSTANT` | Dispatches and draws are dropped: a GPU of endless speed, whose cells are wrong |
//! | `GPU_HZ` | Presenting waits for the next refresh of such a display |
//! | `GPU_LOG` | A file that gets a line of numbers for each submission, frame and new image |
//! | `GPU_SHADERS` | A folder that gets each shader's SPIR-V |
//! | `VULKAN_FAULTS` | A folder in which these files ask for a fault: |
//!
//! | File | Fault |
//! |---|---|
//! | `device` | The next submission loses the device, and removes the file |
//! | `surface` | The next frame loses the surface, and removes the file |
//! | `memory` | Allocations of more bytes than the file says fail, for as long as it is there |

#![expect(unsafe_code, reason = "it is a C library")]

use std::ffi::{CStr, CString, c_char};
use std::io::Write;
use std::mem::transmute;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

const OUT_OF_DEVICE_MEMORY: i32 = -2;
const DEVICE_LOST: i32 = -4;
const SURFACE_LOST: i32 = -1_000_000_000;

/// The type of every wrapped function: none has more than six arguments, and each is passed in a register.
type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;
type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;

/// Whether the device is lost. Creating another device clears this.
static IS_LOST: AtomicBool = AtomicBool::new(false);
static WAIT_FOR_QUEUE: OnceLock<usize> = OnceLock::new();
static DEVICE_LOOKUP: OnceLock<usize> = OnceLock::new();
static IS_INSTANT: LazyLock<bool> = LazyLock::new(|| setting("GPU_INSTANT").is_some());
/// Counts since the last submission.
static DISPATCHES: AtomicU32 = AtomicU32::new(0);
static BUFFERS: AtomicU32 = AtomicU32::new(0);
static BIND_GROUPS: AtomicU32 = AtomicU32::new(0);

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> usize;
    fn dlsym(library: usize, name: *const c_char) -> usize;
}

fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

fn fault(name: &str) -> PathBuf {
    setting("VULKAN_FAULTS").map(|folder| PathBuf::from(folder).join(name)).unwrap_or_default()
}

/// A field of a C struct, by its offset in bytes on a 64-bit system.
fn field<T>(address: usize, offset: usize) -> *mut T {
    (address + offset) as *mut T
}

fn log(line: String) {
    if let Some(path) = setting("GPU_LOG") {
        let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
        file.write_all((line + "\n").as_bytes()).unwrap();
    }
}

fn counted(counter: &AtomicU32, call: impl Fn() -> i32) -> i32 {
    counter.fetch_add(1, SeqCst);
    call()
}

/// `properties` is the address of a `VkPhysicalDeviceProperties`.
fn disguise(properties: usize) {
    if let Some(kind) = setting("GPU_KIND") {
        unsafe { *field::<u32>(properties, 16) = if kind == "discrete" { 2 } else { 1 } };
    }
}

/// `module` is the address of a `VkShaderModuleCreateInfo`.
fn keep_shader(module: usize) {
    static KEPT: AtomicU32 = AtomicU32::new(0);
    if let Some(folder) = setting("GPU_SHADERS") {
        let code =
            unsafe { std::slice::from_raw_parts::<u8>(*field(module, 32), *field(module, 24)) };
        std::fs::write(format!("{folder}/{:03}.spv", KEPT.fetch_add(1, SeqCst)), code).unwrap();
    }
}

fn wait_for_refresh() {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    if let Some(rate) = setting("GPU_HZ").and_then(|rate| rate.parse::<f64>().ok()) {
        let left = 1.0 - (FIRST.elapsed().as_secs_f64() * rate).fract();
        std::thread::sleep(Duration::from_secs_f64(left / rate));
    }
}

fn take_fault(name: &str) -> bool {
    std::fs::remove_file(fault(name)).is_ok()
}

/// Returns the address of a wrapper round the function `$real`. The wrapper evaluates `$outcome`.
macro_rules! wrapped {
    ($real:expr, |$call:ident, $arguments:pat_param| $outcome:expr) => {{
        static REAL: OnceLock<usize> = OnceLock::new();
        unsafe extern "C" fn wrapper(
            a: usize,
            b: usize,
            c: usize,
            d: usize,
            e: usize,
            f: usize,
        ) -> i32 {
            let $call = || unsafe { transmute::<usize, Call>(*REAL.wait())(a, b, c, d, e, f) };
            let $arguments = [a, b, c];
            $outcome
        }
        REAL.get_or_init(|| $real);
        wrapper as Call as usize
    }};
}

fn unless_lost(result: i32) -> i32 {
    if IS_LOST.load(SeqCst) { DEVICE_LOST } else { result }
}

/// `request` is the address of a `VkMemoryAllocateInfo`.
fn is_too_large(request: usize) -> bool {
    let size = unsafe { *field::<u64>(request, 16) };
    let most = std::fs::read_to_string(fault("memory")).ok();
    most.and_then(|most| most.trim().parse().ok()).is_some_and(|most| size > most)
}

fn stand_in(name: *const c_char, real: usize) -> usize {
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        _ if real == 0 => 0,
        b"vkGetDeviceProcAddr" => {
            DEVICE_LOOKUP.get_or_init(|| real);
            device_lookup as Lookup as usize
        }
        b"vkCreateDevice" => wrapped!(real, |call, _| {
            IS_LOST.store(false, SeqCst);
            call()
        }),
        b"vkQueueSubmit" => wrapped!(real, |call, [queue, _, submission]| {
            let [dispatches, buffers, groups] =
                [&DISPATCHES, &BUFFERS, &BIND_GROUPS].map(|it| it.swap(0, SeqCst));
            let commands: u32 = unsafe { *field(submission, 40) };
            log(format!("submit {commands} {dispatches} {buffers} {groups}"));
            let result = call();
            // A device that is lost runs nothing, so its memory may be freed at once.
            if IS_LOST.load(SeqCst) || take_fault("device") {
                unsafe { transmute::<usize, Call>(*WAIT_FOR_QUEUE.wait())(queue, 0, 0, 0, 0, 0) };
                IS_LOST.store(true, SeqCst);
            }
            unless_lost(result)
        }),
        b"vkQueueWaitIdle" => *WAIT_FOR_QUEUE.get_or_init(|| real),
        b"vkQueuePresentKHR" => wrapped!(real, |call, _| {
            let result = call();
            wait_for_refresh();
            log("present".into());
            unless_lost(result)
        }),
        b"vkGetPhysicalDeviceProperties" => wrapped!(real, |call, [_, properties, _]| {
            let result = call();
            disguise(properties);
            result
        }),
        b"vkCreateShaderModule" => wrapped!(real, |call, [_, module, _]| {
            keep_shader(module);
            call()
        }),
        b"vkCreateImage" => wrapped!(real, |call, [_, image, _]| {
            let [format, width, height]: [u32; 3] = unsafe { *field(image, 24) };
            log(format!("image {format} {width} {height}"));
            call()
        }),
        b"vkCreateBuffer" => wrapped!(real, |call, _| counted(&BUFFERS, call)),
        b"vkUpdateDescriptorSets" => wrapped!(real, |call, _| counted(&BIND_GROUPS, call)),
        b"vkCmdDispatch" => {
            wrapped!(real, |call, _| counted(&DISPATCHES, || if *IS_INSTANT { 0 } else { call() }))
        }
        b"vkCmdDraw" => wrapped!(real, |call, _| if *IS_INSTANT { 0 } else { call() }),
        b"vkDeviceWaitIdle" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkWaitForFences" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkWaitSemaphores" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkGetSemaphoreCounterValue" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkAcquireNextImageKHR" => wrapped!(real, |call, _| if take_fault("surface") {
            SURFACE_LOST
        } else {
            unless_lost(call())
        }),
        b"vkAllocateMemory" => wrapped!(real, |call, [_, request, _]| if is_too_large(request) {
            OUT_OF_DEVICE_MEMORY
        } else {
            call()
        }),
        _ => real,
    }
}

unsafe extern "C" fn device_lookup(device: usize, name: *const c_char) -> usize {
    stand_in(name, unsafe { transmute::<usize, Lookup>(*DEVICE_LOOKUP.wait())(device, name) })
}

#[cfg_attr(not(test), unsafe(export_name = "vkGetInstanceProcAddr"))]
#[cfg_attr(test, expect(dead_code, reason = "the tests include it only for the linters"))]
unsafe extern "C" fn instance_lookup(instance: usize, name: *const c_char) -> usize {
    const LAZILY: i32 = 1;
    let path = CString::new(std::env::var("REAL_VULKAN").unwrap()).unwrap();
    let real = unsafe { dlsym(dlopen(path.as_ptr(), LAZILY), c"vkGetInstanceProcAddr".as_ptr()) };
    stand_in(name, unsafe { transmute::<usize, Lookup>(real)(instance, name) })
}
