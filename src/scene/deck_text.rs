//! Writes scenes as the text of a deck.

use toml_edit::{DocumentMut, Table};

use super::deck::CAPTIONS;
use super::key_value::KeyTable;
use super::{Deck, Look, Notes, Scene, Setup, Slide, Start};
use crate::pattern::{Edges, PatternFile};

pub(super) const HEADING: &str = "\n[[slide]]\n";

impl Deck {
    pub fn text_of<'a>(scenes: impl IntoIterator<Item = &'a Scene>) -> String {
        let slides = scenes.into_iter().map(|scene| slide_text(scene, &Slide::default()));
        [Self::empty().text].into_iter().chain(slides).collect()
    }

    /// Returns the first part of a one-slide deck for sharing. It holds the cells, which may be long, and is the same
    /// for every scene with this `setup`.
    pub fn beginning_of(setup: &Setup) -> String {
        let scene = Scene::of(setup.clone(), Look::default()).for_audience(Notes::Private);
        Self::empty().text + HEADING + &cells_of(&scene.setup)
    }

    /// Returns the text that follows [`Self::beginning_of`].
    pub fn ending_of(scene: &Scene) -> String {
        tables_of(Slide::of(&scene.for_audience(Notes::Private), &Slide::default()), "slide", "")
    }
}

/// Returns the text of one slide, for a deck with these `defaults`.
pub(super) fn slide_text(scene: &Scene, defaults: &Slide) -> String {
    HEADING.to_owned() + &tables_of(Slide::of(scene, defaults), "slide", &cells_of(&scene.setup))
}

/// Returns the TOML of the table at `path`: its `keys`, the extra lines in `more`, then its marks and steps.
pub(super) fn tables_of(mut keys: Slide, path: &str, more: &str) -> String {
    let marks = keys.mark.take().into_iter().flatten();
    let marks = marks.map(|mark| format!("\n[[{path}.mark]]\n{}", lines_of(&mark)));
    let steps = keys.step.take().into_iter().flatten();
    let steps =
        steps.map(|step| format!("\n[[{path}.step]]\n{}", tables_of(step, "slide.step", "")));
    [lines_of(&keys), more.into()].into_iter().chain(marks).chain(steps).collect()
}

pub(super) fn lines_of(keys: &impl KeyTable) -> String {
    let mut entries = keys.entries();
    entries.sort_by_key(|(key, _)| rank(key));
    DocumentMut::from(Table::from_iter(entries)).to_string()
}

/// Returns a key's sort order within a slide. Captions come first.
pub(super) fn rank(key: &str) -> usize {
    CAPTIONS.iter().position(|&first| first == key).unwrap_or(CAPTIONS.len())
}

/// The line of a slide that holds its cells, unless it starts from a soup.
fn cells_of(setup: &Setup) -> String {
    let line = |text| format!("cells = {}\n", toml::Value::String(text));
    cells_text(setup).map(line).unwrap_or_default()
}

pub(super) fn cells_text(setup: &Setup) -> Option<String> {
    let Start::Cells(file) = &setup.start else { return None };
    let (rule, world) =
        (Some(setup.rule), (setup.edges != Edges::Grow).then_some((setup.size, setup.edges)));
    Some(if (file.rule, file.world) == (rule, world) {
        file.to_text()
    } else {
        PatternFile { rule, world, ..PatternFile::clone(file) }.to_text()
    })
}
