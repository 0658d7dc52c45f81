//! The file in which the window keeps its hunt of one kind of soup.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::analysis::hunt::{Findings, Soups};
use crate::platform::fs::{self, Lock};
use crate::platform::sleep;
use crate::words::{Message, Worded, message};

/// A hunt that has just been stopped takes a moment to let go of its file. It is asked so often, so far apart.
const PATIENCE: (u32, Duration) = (20, Duration::from_millis(100));

pub struct HuntFile {
    path: PathBuf,
    _lock: Lock,
}

impl HuntFile {
    /// Claims the file of those soups in that folder, and returns what it holds already.
    pub async fn open(folder: &Path, soups: Soups) -> Result<(Self, Findings), Message> {
        let Soups { rule, density, patch, symmetry } = soups;
        let path = folder
            .join(format!("{rule}_{density}_{patch}_{symmetry}.json").replace(['/', ':'], ""));
        let unwritable = |cause: std::io::Error| message!("cannot-write", path, cause);
        fs::create_dir_all(folder).map_err(unwritable)?;
        for _ in 0..PATIENCE.0 {
            if let Some(lock) = Lock::claim(&path).map_err(unwritable)? {
                let mut findings = Findings::none(soups);
                if fs::exists(&path) {
                    let in_file = |cause: Message| message!("in-file", name = path, cause);
                    let saved = Findings::read(&path).map_err(|it| in_file(it.message()))?;
                    findings.add(saved).map_err(|it| in_file(it.message()))?;
                }
                return Ok((Self { path, _lock: lock }, findings));
            }
            sleep(PATIENCE.1).await;
        }
        Err(message!("hunt-elsewhere"))
    }

    pub fn save(&self, findings: &Findings) -> Result<(), Message> {
        findings.save_for_window(&self.path).map_err(|it| it.message())
    }
}
