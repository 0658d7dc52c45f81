//! Tests the GPU on the first visit in a browser, which has no `vida check` and meets the most varied drivers.

use super::{storage, tuning};
use crate::gpu::Gpu;
use crate::platform::Folder;
use crate::text;
use crate::words::{Message, message};
use crate::world::known::LIFE;

/// Returns a warning if the GPU gets a known soup wrong. A GPU that has passed is not tested again.
pub async fn check_once(gpu: &Gpu) -> Option<Message> {
    let (path, key) = (storage::path_of(Folder::Cache, "checked.txt").ok()?, tuning::key(gpu));
    if text::read_file(&path).is_ok_and(|it| it == key) {
        return None;
    }
    // Device failures are handled when the player runs into them.
    if LIFE.test(gpu, gpu.kernel_config()).await.ok()?.is_some() {
        return Some(message!("gpu-wrong"));
    }
    _ = storage::write(&path, &key);
    None
}
