//! A stand-in for `libvulkan.so.1` that passes every call on, and fails as a driver can.
//!
//! `faults.rs` compiles it by itself. `REAL_VULKAN` names the real library, and a file in the folder
//! `VULKAN_FAULTS` asks for a fault:
//!
//! | File | Fault |
//! |---|---|
//! | `device` | The next submission loses the device, and removes the file |
//! | `surface` | The next frame loses the surface, and removes the file |
//! | `memory` | Allocations of more bytes than the file says fail, for as long as it is there |

#![expect(unsafe_code, reason = "it is a C library")]

use std::ffi::{CStr, CString, c_char};
use std::mem::transmute;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

const OUT_OF_DEVICE_MEMORY: i32 = -2;
const DEVICE_LOST: i32 = -4;
const SURFACE_LOST: i32 = -1_000_000_000;

/// No call that is changed here has more than six arguments, and each of those travels in a register.
type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;
type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;

/// Until another device is made.
static IS_LOST: AtomicBool = AtomicBool::new(false);
static WAIT_FOR_QUEUE: OnceLock<usize> = OnceLock::new();
static DEVICE_LOOKUP: OnceLock<usize> = OnceLock::new();

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> usize;
    fn dlsym(library: usize, name: *const c_char) -> usize;
}

fn fault(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("VULKAN_FAULTS").unwrap()).join(name)
}

fn takes(name: &str) -> bool {
    std::fs::remove_file(fault(name)).is_ok()
}

/// Answers `$real` in a wrapper whose result is `$outcome`.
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
            let $arguments = [a, b];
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
    let size = unsafe { (request as *const u64).add(2).read() };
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
        b"vkQueueSubmit" => wrapped!(real, |call, [queue, _]| {
            let result = call();
            // A device that is lost runs nothing, so its memory may be freed at once.
            if IS_LOST.load(SeqCst) || takes("device") {
                unsafe { transmute::<usize, Call>(*WAIT_FOR_QUEUE.wait())(queue, 0, 0, 0, 0, 0) };
                IS_LOST.store(true, SeqCst);
            }
            unless_lost(result)
        }),
        b"vkQueueWaitIdle" => *WAIT_FOR_QUEUE.get_or_init(|| real),
        b"vkQueuePresentKHR" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkDeviceWaitIdle" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkWaitForFences" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkWaitSemaphores" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkGetSemaphoreCounterValue" => wrapped!(real, |call, _| unless_lost(call())),
        b"vkAcquireNextImageKHR" => wrapped!(real, |call, _| if takes("surface") {
            SURFACE_LOST
        } else {
            unless_lost(call())
        }),
        b"vkAllocateMemory" => wrapped!(real, |call, [_, request]| if is_too_large(request) {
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
