//! Reads the keys that give a slide's initial cells: `cells`, `file`, `text` or `image`.

use std::path::Path;
use std::sync::Arc;

use super::request::bad_key;
use super::slide::within;
use super::{Look, RequestError, RuleArgument, Scene, Setup, Slide, Start, Symmetry};
use crate::pattern::format::{Budget, CatagolueSoup, Overrides, Reader};
use crate::pattern::{About, PatternFile, RasterOptions, collection, library};
use crate::platform::fs;
use crate::text;
use crate::words::{Message, ToMessage, message};

/// The largest image file in bytes. No image within the pixel limit needs more.
const LONGEST_IMAGE: u64 = 1 << 29;
/// The keys that control how `text` and `image` are converted to cells.
pub(super) const TRACING_KEYS: [&str; 4] = ["width", "threshold", "dither", "invert"];

/// A cache of the texts that a deck's slides have converted to cells. Slides often repeat a text, and converting is
/// slow.
#[derive(Default)]
pub(super) struct TracedWords(Vec<(String, RasterOptions, Arc<PatternFile>)>);

impl TracedWords {
    fn cells_of(
        &mut self,
        text: &str,
        tracing: RasterOptions,
    ) -> Result<Arc<PatternFile>, Message> {
        if let Some((.., file)) = self.0.iter().find(|it| it.0 == text && it.1 == tracing) {
            return Ok(file.clone());
        }
        let file = Arc::new(tracing.text(text)?);
        self.0.push((text.into(), tracing, file.clone()));
        Ok(file)
    }
}

impl Slide {
    /// Returns a pattern reader for which these keys override the file's own settings.
    pub fn reader<'a>(&'a self, budget: Budget<'a>) -> Reader<'a> {
        let rule = self.rule.as_ref();
        let has_world = rule.is_some_and(|rule| rule.topology().is_some());
        let overrides = Overrides {
            rule: rule.map(RuleArgument::name),
            has_size: has_world || self.size.is_some(),
            has_edges: has_world || self.edges.is_some(),
        };
        Reader::within(budget).under(overrides)
    }

    /// Reads the initial cells into `loaded`, ready for resolving. An `image` or a `file` is looked for from `folder`. It is refused
    /// if there is no folder, so that a link or a saved picture cannot make Vida read a file.
    pub fn with_cells_read(
        self,
        folder: Option<&Path>,
        budget: Budget,
    ) -> Result<Self, RequestError> {
        self.with_cells_read_in_deck(folder, budget, &mut TracedWords::default())
    }

    /// Returns these keys with others that name the cells of `setup`, if there are any: those of the slide as it was
    /// `before`, a built-in pattern, a soup of Catagolue's, or words.
    pub(super) fn naming_cells(&self, setup: &Setup, before: Option<&Self>) -> Option<Self> {
        let Start::Cells(file) = &setup.start else { return None };
        let name = About::read(&file.comments).name;
        let kept = || {
            let Self {
                pattern, text, image, file, width, threshold, dither, invert, loaded, ..
            } = before?.clone();
            let keys = Self {
                pattern,
                text,
                image,
                file,
                width,
                threshold,
                dither,
                invert,
                loaded,
                ..Self::default()
            };
            let has_any = keys.keys().next().is_some();
            has_any.then_some(keys)
        };
        let built_in = || {
            let id = library::find(name?).ok()?.id.as_str();
            Some(Self { pattern: Some(id.into()), ..Self::default() })
        };
        let of_catagolue = || Self::of_catagolue_soup(file);
        let words = || {
            let loaded = Some(RasterOptions::default().text(name?).ok()?.into());
            Some(Self { text: name.map(Into::into), loaded, ..Self::default() })
        };
        let facts = |it: &Setup| (it.rule, it.size, it.edges, it.first_generation());
        let is_same = |keys: &Self| {
            keys.resolve(&Look::default()).is_ok_and(|(Scene { setup: again, .. }, _)| {
                facts(&again) == facts(setup)
                    && matches!(&again.start, Start::Cells(it) if it.pattern == file.pattern)
            })
        };
        let sources: [&dyn Fn() -> Option<Self>; 4] = [&kept, &built_in, &of_catagolue, &words];
        sources.into_iter().filter_map(|source| Some(source()?.over(self))).find(is_same)
    }

    /// Returns the keys that name the soup of Catagolue's that `file` came from, if it did.
    pub(super) fn of_catagolue_soup(file: &PatternFile) -> Option<Self> {
        let symmetry = CatagolueSoup::symmetry_in(&file.comments)?.parse().ok();
        let symmetry = symmetry.filter(|&it| it != Symmetry::NONE);
        let catagolue = Some(About::read(&file.comments).name?.into());
        Some(Self { catagolue, symmetry, ..Self::default() })
    }

    pub(super) fn names_file(&self) -> bool {
        self.image.is_some() || self.file.is_some()
    }

    pub(super) fn tracing(&self) -> RasterOptions {
        RasterOptions {
            width: self.width,
            threshold: self.threshold.map(|it| it.0),
            dithers: self.dither == Some(true),
            inverts: self.invert == Some(true),
        }
    }

    pub(super) fn with_cells_read_in_deck(
        mut self,
        folder: Option<&Path>,
        budget: Budget,
        traced: &mut TracedWords,
    ) -> Result<Self, RequestError> {
        within("width", self.width.map(f64::from), 1.0, 8192.0)?;
        let tracing = self.tracing();
        let stray = self.keys().map(|key| &*key.name).find(|key| TRACING_KEYS.contains(key));
        if let Some(name) = &self.file {
            let file = read_pattern(name, folder, self.reader(budget));
            let file =
                file.map_err(|cause| RequestError::Key("file", message!("in-file", name, cause)))?;
            if self.loaded.replace(file.into()).is_some() {
                return Err(RequestError::TwoStarts);
            }
        }
        let file = match (self.cells.take(), &self.text, &self.image, stray) {
            (_, None, None, Some(key)) => {
                return bad_key(key, message!("key-of-picture", key));
            }
            (None, None, None, _) => return Ok(self),
            (Some(cells), None, None, _) => {
                self.reader(budget).read(cells.as_bytes()).map_err(RequestError::Cells)?.into()
            }
            (None, Some(text), None, _) => {
                traced.cells_of(text, tracing).map_err(|it| RequestError::Key("text", it))?
            }
            (None, None, Some(name), _) => {
                let file = read_image(name, folder, tracing);
                file.map_err(|cause| RequestError::Key("image", message!("in-file", name, cause)))?
                    .into()
            }
            _ => return Err(RequestError::TwoStarts),
        };
        if self.loaded.replace(file).is_some() { Err(RequestError::TwoStarts) } else { Ok(self) }
    }
}

fn read_pattern(name: &str, folder: Option<&Path>, reader: Reader) -> Result<PatternFile, Message> {
    let folder = folder.ok_or(message!("file-without-folder"))?;
    let path = collection::find(name, Some(folder)).ok_or(message!("file-not-found"))?;
    let (source, length) = fs::open(&path).map_err(|cause| message!("unreadable", cause))?;
    reader.check_length(length).and_then(|()| reader.read(source)).map_err(|it| it.message())
}

fn read_image(
    name: &str,
    folder: Option<&Path>,
    tracing: RasterOptions,
) -> Result<PatternFile, Message> {
    let path = folder.ok_or(message!("image-without-folder"))?.join(name);
    let bytes = text::read_bytes(&path, LONGEST_IMAGE);
    tracing.image(&bytes.map_err(|cause| message!("unreadable", cause))?)
}
