//! Cached slides, which `assets/web/files.js` keeps in the browser's cache storage.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = files)]
extern "C" {
    #[wasm_bindgen(js_name = loadCached, catch)]
    async fn load_cached(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = storeCached, catch)]
    async fn store_cached(name: &str, bytes: Uint8Array) -> Result<(), JsValue>;
}

pub async fn load(name: &str) -> Option<Vec<u8>> {
    Some(load_cached(name).await.ok()?.dyn_into::<Uint8Array>().ok()?.to_vec())
}

pub async fn store(name: &str, bytes: &[u8]) {
    _ = store_cached(name, bytes.into()).await;
}
