//! The file in which the window saves its hunt of one kind of soup.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::analysis::hunt::{Findings, SoupParams};
use crate::platform::fs::{self, Lock};
use crate::platform::sleep;
use crate::words::{Message, ToMessage, message};

/// A hunt that has just been stopped takes a moment to unlock its file, so locking is retried.
const LOCK_ATTEMPTS: u32 = 20;
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(100);

pub struct HuntFile {
    path: PathBuf,
    _lock: Lock,
}

impl HuntFile {
    /// Locks the file for `soups` in `folder`, and returns it with the findings that it already holds.
    pub async fn open(folder: &Path, soups: SoupParams) -> Result<(Self, Findings), Message> {
        let SoupParams { rule, density, patch, symmetry, root } = &soups;
        let root = root.as_deref().unwrap_or_default();
        let name = format!("{root}{rule}_{density}_{patch}_{symmetry}.json");
        let path = folder.join(name.replace(['/', ':'], ""));
        let unwritable = |cause: std::io::Error| message!("cannot-write", path, cause);
        fs::create_dir_all(folder).map_err(unwritable)?;
        for _ in 0..LOCK_ATTEMPTS {
            if let Some(lock) = Lock::claim(&path).map_err(unwritable)? {
                let mut findings = Findings::none(soups);
                if fs::exists(&path) {
                    let in_file = |cause: Message| message!("in-file", name = path, cause);
                    let saved = Findings::read(&path).map_err(|it| in_file(it.message()))?;
                    findings.add(saved).map_err(|it| in_file(it.message()))?;
                }
                return Ok((Self { path, _lock: lock }, findings));
            }
            sleep(LOCK_RETRY_DELAY).await;
        }
        Err(message!("hunt-elsewhere"))
    }

    pub fn save(&self, findings: &Findings) -> Result<(), Message> {
        findings.save_for_window(&self.path).map_err(|it| it.message())
    }
}
