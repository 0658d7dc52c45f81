//! At its first visit, a page tests the GPU. It has no `vida check`, and meets the most varied drivers.

use super::{storage, tuning};
use crate::gpu::Gpu;
use crate::platform::Folder;
use crate::text;
use crate::words::{Message, message};
use crate::world::known::LIFE;

/// Returns what to tell the user, if the GPU gets a known soup wrong. One that has passed is not tested again.
pub async fn check_once(gpu: &Gpu) -> Option<Message> {
    let (path, key) = (storage::path_of(Folder::Cache, "checked.txt").ok()?, tuning::key(gpu));
    if text::read_file(&path).is_ok_and(|it| it == key) {
        return None;
    }
    // A failure of the device is dealt with where the player meets it.
    if LIFE.test(gpu, gpu.kernel_config()).await.ok()?.is_some() {
        return Some(message!("gpu-wrong"));
    }
    _ = storage::write(&path, &key);
    None
}
