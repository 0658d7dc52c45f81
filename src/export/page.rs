//! A talk as one web page, which holds the whole site and plays offline.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::*;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{ExportError, InvalidExport};
use crate::platform::{Output, Yielder, fs};
use crate::scene::{Deck, Notes};
use crate::words::Language;

const SCRIPT: &str = r#"<script src="vida.js"></script>"#;
/// The attribute on those lines of `index.html` that refer to files which only a hosted site has.
const HOSTED: &str = "data-hosted";

pub fn is_page(path: &Path) -> bool {
    let is_html = |it: &std::ffi::OsStr| ["html", "htm"].iter().any(|x| it.eq_ignore_ascii_case(x));
    path.extension().is_some_and(is_html)
}

/// Writes a deck as one HTML file. `site` defaults to the installed web site, and `language` to the reader's own.
///
/// The page embeds the site's files too, so that it can itself export a talk. All the user's content is in base64, so
/// it cannot be mistaken for markup.
pub async fn write_page(
    path: &Path,
    site: Option<&Path>,
    (deck, notes): (&Deck, Notes),
    language: Option<Language>,
) -> Result<(), ExportError> {
    let site = &site.map_or_else(fs::usual_site, Into::into);
    let no_site = |cause| InvalidExport::NoSite { site: site.clone(), cause };
    let mut files = BTreeMap::from([("talk.toml", deck.text_for_audience(notes).into_bytes())]);
    for name in ["index.html", "vida.js", "vida.wasm", "picture.png"] {
        files.insert(name, fs::site_file(site, name).await.map_err(no_site)?);
    }
    let [index, script] = ["index.html", "vida.js"].map(|it| String::from_utf8_lossy(&files[it]));
    let lines = index.split_inclusive('\n').filter(|line| !line.contains(HOSTED));
    let index = String::from_iter(lines);
    let foreign = || no_site(io::Error::other("its index.html is not Vida's"));
    let (head, foot) = index.split_once(SCRIPT).ok_or_else(foreign)?;

    let mut packed = BTreeMap::new();
    for (name, bytes) in &files {
        packed.insert(name, pack(bytes).await.expect("writing to memory cannot fail"));
    }
    let packed = serde_json::to_string(&packed).expect("plain texts");
    let code = language.map(Language::code).unwrap_or_default();
    let data =
        format!(r#"<script id="site" type="application/json" lang="{code}">{packed}</script>"#);
    Ok(Output::save(path, |out| write!(out, "{head}{data}\n<script>{script}</script>{foot}"))?)
}

async fn pack(bytes: &[u8]) -> io::Result<String> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let mut yielder = Yielder::default();
    for piece in bytes.chunks(1 << 16) {
        packer.write_all(piece)?;
        yielder.tick().await;
    }
    Ok(BASE64_STANDARD.encode(packer.finish()?))
}
