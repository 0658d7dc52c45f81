//! Runs the program on `vulkan_stand_in.rs`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::Folder;

/// The folder that holds the stand-in library, which is built on first use.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("vulkan-stand-in");
    std::fs::create_dir_all(&folder).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "tests/program/vulkan_stand_in.rs", "-o"]);
    assert!(rustc.arg(folder.join("libvulkan.so.1")).status().unwrap().success());
    folder
});

/// Runs the program on the stand-in driver, whose faults are triggered by files in `folder`.
pub fn on_stand_in(folder: &Folder, arguments: &str) -> Command {
    let real = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().unwrap();
    let mut program = folder.process(arguments);
    program.env("REAL_VULKAN", String::from_utf8(real.stdout).unwrap().trim());
    program.env("LD_LIBRARY_PATH", &*LIBRARY).env("WGPU_BACKEND", "vulkan");
    program.env("VULKAN_FAULTS", folder.path(""));
    program
}
