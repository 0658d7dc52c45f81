//! Caches the `KernelConfig` that calibration chose, for each adapter and driver.

use std::hash::BuildHasher;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::storage;
use crate::gpu::{Gpu, GpuError, KernelConfig};
use crate::platform::Folder;
use crate::text;
use crate::words::message;
use crate::world::WorldError;
use crate::world::calibration::{self, KernelTiming};

#[derive(Serialize, Deserialize)]
struct CachedConfig {
    /// Names Vida's version, the adapter and the driver.
    key: String,
    #[serde(rename = "shape")]
    kernel_config: KernelConfig,
}

pub(super) fn key(gpu: &Gpu) -> String {
    format!("Vida {} on {}, {}", env!("CARGO_PKG_VERSION"), gpu.name(), gpu.driver())
}

fn path(gpu: &Gpu) -> Option<PathBuf> {
    let name = format!("shape-{:016x}.toml", rustc_hash::FxBuildHasher.hash_one(key(gpu)));
    storage::path_of(Folder::Cache, &name).ok()
}

/// Applies the cached config. A missing or invalid cache file is ignored.
pub fn recall(gpu: &Gpu) {
    let text = path(gpu).and_then(|path| text::read_file(&path).ok());
    let candidates = KernelConfig::candidates(&gpu.capacity);
    if let Some(record) = text.and_then(|text| toml::from_str::<CachedConfig>(&text).ok())
        && record.key == key(gpu)
        && candidates.contains(&record.kernel_config)
    {
        gpu.set_kernel_config(record.kernel_config);
    }
}

/// Calibrates, applies the fastest config, and tries to cache it.
pub async fn calibrate(gpu: &Gpu) -> Result<Vec<KernelTiming>, WorldError> {
    let timings = calibration::calibrate(gpu).await?;
    let wrong = || GpuError::Driver(message!("wrong-cells"));
    let kernel_config = calibration::winner(&timings).ok_or_else(wrong)?;
    log::info!("calibration chose {kernel_config}");
    gpu.set_kernel_config(kernel_config);
    let text =
        toml::to_string(&CachedConfig { key: key(gpu), kernel_config }).expect("plain fields");
    _ = path(gpu).map(|path| storage::write(&path, &text));
    Ok(timings)
}
