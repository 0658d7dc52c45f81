//! A virtual file system, which `assets/web/files.js` keeps in the browser's storage or in memory.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use winit::window::Window;

use super::text_of;
use crate::platform::{Folder, NoDialog, Task};

#[wasm_bindgen(js_namespace = files)]
extern "C" {
    #[wasm_bindgen(js_name = read, catch)]
    fn read_file(path: &str) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(js_name = write, catch)]
    fn write_file(path: &str, bytes: &[u8]) -> Result<(), JsValue>;
    fn remove(path: &str);
    /// In milliseconds since the Unix epoch.
    fn modified(path: &str) -> Option<f64>;
    fn paths() -> Vec<String>;
    fn choose();
    #[wasm_bindgen(js_name = ofSite, catch)]
    async fn of_site(name: &str) -> Result<JsValue, JsValue>;
    fn length(path: &str) -> f64;
}

#[wasm_bindgen(js_namespace = locks)]
extern "C" {
    #[wasm_bindgen(js_name = take)]
    fn take_lock(path: &str);
    #[wasm_bindgen(js_name = release)]
    fn release_lock(path: &str);
    #[wasm_bindgen(js_name = isHeld)]
    fn is_lock_held(path: &str) -> bool;
}

fn failure(error: JsValue) -> io::Error {
    io::Error::other(text_of(error))
}

pub fn folder(folder: Folder) -> Option<PathBuf> {
    Some(PathBuf::from(match folder {
        Folder::Settings => "/settings",
        Folder::Documents => "/documents",
        Folder::LocalData => "/data",
        Folder::Cache => "/cache",
    }))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_file(&path.to_string_lossy()).map_err(failure)?.ok_or(io::ErrorKind::NotFound.into())
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_file(&path.to_string_lossy(), bytes).map_err(failure)
}

pub fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    read(path).map(|bytes| (bytes.len() as u64, bytes)).map(|it| (Cursor::new(it.1), it.0))
}

pub fn exists(path: &Path) -> bool {
    stamp(path).is_some()
}

pub fn stamp(path: &Path) -> Option<(Duration, u64)> {
    let path = path.to_string_lossy();
    modified(&path).map(|time| (Duration::from_millis(time as u64), length(&path) as u64))
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    paths().into_iter().map(PathBuf::from).filter(|path| path.parent() == Some(folder)).collect()
}

pub fn absolute(path: &Path) -> PathBuf {
    path.into()
}

pub fn golly_patterns() -> Option<PathBuf> {
    None
}

pub fn own_documents() -> Vec<PathBuf> {
    folder(Folder::Documents).iter().flat_map(|it| list(it)).collect()
}

pub fn create_dir_all(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    remove(&path.as_ref().to_string_lossy());
    Ok(())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    write(to, &read(from)?).and_then(|()| remove_file(from))
}

/// The path is unused: a page fetches files from the site that served it.
pub fn usual_site() -> PathBuf {
    PathBuf::new()
}

pub async fn site_file(_site: &Path, name: &str) -> io::Result<Vec<u8>> {
    let bytes = of_site(name).await.map_err(failure)?;
    Ok(Uint8Array::from(bytes).to_vec())
}

/// A Web Lock. It has no file, and is released when its tab closes.
pub struct Lock(String);

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let name = path.to_string_lossy().into_owned();
        take_lock(&name);
        Ok(Self(name))
    }

    pub fn is_held(path: &Path) -> bool {
        is_lock_held(&path.to_string_lossy())
    }

    pub fn claim(file: &Path) -> io::Result<Option<Self>> {
        (!Self::is_held(file)).then(|| Self::take(file)).transpose()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        release_lock(&self.0);
    }
}

/// Saving needs no dialog: the file is downloaded under the suggested `name`. A file to open arrives later as if it had
/// been dropped, since a browser may never report that its picker was closed.
pub fn choose_file(
    _: &Window,
    _title: &str,
    name: Option<String>,
) -> Task<Result<Option<PathBuf>, NoDialog>> {
    if name.is_none() {
        choose();
    }
    Task::spawn(async |_| Ok(name.map(PathBuf::from)))
}

/// A browser has no folders to choose from.
pub fn choose_folder(_: &Window, _title: &str) -> Task<Result<Option<PathBuf>, NoDialog>> {
    Task::spawn(async |_| Ok(None))
}
