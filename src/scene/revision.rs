//! Edits to a deck. They are applied to its text, so that its comments are preserved.

use std::sync::Arc;

use glam::DVec3;
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table, value};

use super::deck::VERSION;
use super::deck_text::{HEADING, cells_text, lines_of, rank, slide_text, tables_of};
use super::key_value::KeyTable;
use super::slide_cells::TRACING_KEYS;
use super::{Deck, DeckError, MarkKeys, Scene, Slide};
use crate::pattern::format::Budget;
use crate::words::{Language, Message, message};

/// The keys that a slide keeps when its scene is replaced.
const KEPT_ON_REPLACE: [&str; 7] = ["caption", "detail", "notes", "layout", "qr", "mark", "step"];

/// A slide, one of its steps, or a mark of either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Part {
    /// The slide's index, from 0.
    pub slide: usize,
    /// The step's number from 1, or 0 for the slide itself.
    pub step: usize,
    pub mark: Option<usize>,
}

/// One edit to a deck. Slides are indexed from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Revision {
    Insert(usize, Arc<Scene>),
    /// Replaces a slide's scene. The slide keeps its text, marks, steps and timing.
    Replace(usize, Arc<Scene>),
    Remove(Part),
    Move {
        from: usize,
        to: usize,
    },
    Text {
        part: Part,
        key: &'static str,
        language: Language,
        text: String,
    },
    /// Sets a key, or removes it if `value` is `None`.
    Set {
        part: Part,
        key: &'static str,
        value: Option<toml::Value>,
    },
    AddSteps {
        after: Part,
        steps: Vec<Slide>,
    },
    AddMark(Part, MarkKeys),
    /// Gives a mark the `at`, `size` and `offset` of these keys.
    MoveMark(Part, MarkKeys),
}

impl Revision {
    /// Whether this revision completely supersedes `earlier` when it directly follows it.
    pub fn overwrites(&self, earlier: &Self) -> bool {
        let target = |revision: &Self| match *revision {
            Self::Text { part, key, language, .. } => Some((part, key, Some(language))),
            Self::Set { part, key, .. } => Some((part, key, None)),
            _ => None,
        };
        target(self).is_some_and(|it| Some(it) == target(earlier))
    }
}

fn table_of(lines: &str) -> Table {
    let mut table = lines.parse::<DocumentMut>().expect("keys are written as TOML").into_table();
    table.decor_mut().set_prefix("\n");
    table
}

/// Edits the array of tables under `key`, which may be inline or absent.
fn edit_list<T>(table: &mut Table, key: &str, edit: impl FnOnce(&mut Vec<Table>) -> T) -> T {
    let list = table.remove(key).and_then(|item| item.into_array_of_tables().ok());
    let mut list = Vec::from_iter(list.into_iter().flatten());
    let outcome = edit(&mut list);
    if !list.is_empty() {
        table.insert(key, ArrayOfTables::from_iter(list).into());
    }
    outcome
}

/// Calls `edit` with the list that contains `part`, and its index there. `None` if the part does not exist.
fn edit_part(
    slides: &mut Vec<Table>,
    part: Part,
    edit: impl FnOnce(&mut Vec<Table>, usize),
) -> Option<()> {
    fn descend(
        list: &mut Vec<Table>,
        at: usize,
        rest: &[(&str, usize)],
        edit: impl FnOnce(&mut Vec<Table>, usize),
    ) -> Option<()> {
        let table = list.get_mut(at)?;
        let Some((&(key, inner), rest)) = rest.split_first() else {
            edit(list, at);
            return Some(());
        };
        edit_list(table, key, |list| descend(list, inner, rest, edit))
    }
    let path = [part.step.checked_sub(1).map(|it| ("step", it)), part.mark.map(|it| ("mark", it))];
    descend(slides, part.slide, &Vec::from_iter(path.into_iter().flatten()), edit)
}

/// Gives all tables the same position, since `toml_edit` would otherwise write them in their original order.
fn reset_positions(table: &mut Table) {
    table.set_position(Some(isize::MAX));
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => reset_positions(inner),
            Item::ArrayOfTables(list) => list.iter_mut().for_each(reset_positions),
            _ => {}
        }
    }
}

impl Deck {
    pub fn revised(&self, revision: &Revision, budget: Budget) -> Result<Self, DeckError> {
        let text = self.edited(|document, slides| {
            set(document, "version", value(VERSION as i64));
            slides
                .iter_mut()
                .zip(&self.pages)
                .for_each(|(slide, page)| upgrade(slide, &page.upgrade));
            self.revise(slides, revision)
        });
        Self::read_under(text?, &Slide::default(), self.folder.as_deref(), budget)
    }

    /// Returns the deck's text with each `image` or `file` key replaced by its cells, so that the deck opens anywhere.
    pub fn portable_text(&self) -> String {
        let carry = |_: &mut Table, slides: &mut Vec<Table>| {
            for (slide, page) in
                slides.iter_mut().zip(&self.pages).filter(|it| it.1.keys.names_file())
            {
                slide.retain(|key, _| {
                    !["image", "file"].contains(&key) && !TRACING_KEYS.contains(&key)
                });
                slide["cells"] = value(cells_text(&page.scene.setup)?);
            }
            Some(())
        };
        let names_files = self.pages.iter().any(|page| page.keys.names_file());
        names_files.then(|| self.edited(carry).ok()).flatten().unwrap_or_else(|| self.text.clone())
    }

    fn edited(
        &self,
        edit: impl FnOnce(&mut Table, &mut Vec<Table>) -> Option<()>,
    ) -> Result<String, DeckError> {
        let failure = |problem: Message| DeckError { line: 1, problem };
        let mut document: DocumentMut =
            self.text.parse().map_err(|error| failure(Message::Verbatim(format!("{error}"))))?;
        let mut slides = edit_list(&mut document, "slide", std::mem::take);
        edit(&mut document, &mut slides).ok_or(failure(message!("slide-gone")))?;
        slides.iter_mut().for_each(reset_positions);
        edit_list(&mut document, "slide", |list| *list = slides);
        Ok(document.to_string())
    }

    fn revise(&self, slides: &mut Vec<Table>, revision: &Revision) -> Option<()> {
        let slide_of = |scene: &Scene, before: Option<&Slide>| {
            let keys = Slide::of(scene, &self.defaults);
            let text = match keys.naming_cells(&scene.setup, before) {
                Some(named) => HEADING.to_owned() + &tables_of(named, "slide", ""),
                None => slide_text(scene, &self.defaults),
            };
            edit_list(&mut table_of(&text), "slide", Vec::pop)
        };
        match *revision {
            Revision::Insert(at, ref scene) => {
                slides.insert(at.min(slides.len()), slide_of(scene, None)?)
            }
            Revision::Replace(at, ref scene) => {
                let page = self.pages.get(at)?;
                let timed = Scene { timing: page.scene.timing, ..Scene::clone(scene) };
                overwrite(slides.get_mut(at)?, slide_of(&timed, Some(&page.keys))?);
                // Move each drifting mark to its current position.
                for (place, mark) in
                    scene.marks.iter().enumerate().filter(|it| it.1.drift != DVec3::ZERO)
                {
                    let moved = table_of(&lines_of(
                        &mark.keys(&scene.setup.rule, scene.opening_generation()),
                    ));
                    let part = Part { slide: at, step: 0, mark: Some(place) };
                    edit_part(slides, part, |list, at| {
                        set(&mut list[at], "at", moved["at"].clone())
                    });
                }
            }
            Revision::Move { from, to } => {
                slides.get(from.max(to))?;
                let slide = slides.remove(from);
                slides.insert(to, slide);
            }
            Revision::Remove(part) => edit_part(slides, part, |list, at| drop(list.remove(at)))?,
            Revision::Text { part, key, language, ref text } => {
                edit_part(slides, part, |list, at| {
                    let table = &mut list[at];
                    match table.get_mut(key).and_then(Item::as_table_like_mut) {
                        Some(translations) => _ = translations.insert(language.code(), text.into()),
                        // An empty text is kept in a step, which would otherwise inherit the previous text.
                        None if text.is_empty() && (part.step == 0 || part.mark.is_some()) => {
                            _ = table.remove(key)
                        }
                        None => table[key] = text.into(),
                    }
                    table.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
                })?
            }
            Revision::Set { part, key, value: ref new } => edit_part(slides, part, |list, at| {
                match new.as_ref().and_then(|it| it.to_string().parse().ok()) {
                    Some(item) => set(&mut list[at], key, item),
                    None => _ = list[at].remove(key),
                }
            })?,
            Revision::AddSteps { after, ref steps } => {
                add_steps(slides.get_mut(after.slide)?, after.step, steps.clone())
            }
            Revision::AddMark(part, ref mark) => edit_part(slides, part, |list, at| {
                edit_list(&mut list[at], "mark", |marks| marks.push(table_of(&lines_of(mark))))
            })?,
            Revision::MoveMark(part, ref mark) => edit_part(slides, part, |list, at| {
                let moved = table_of(&lines_of(mark));
                for key in ["at", "size", "offset"] {
                    match moved.get(key) {
                        Some(item) => set(&mut list[at], key, item.clone()),
                        None => _ = list[at].remove(key),
                    }
                }
            })?,
        }
        Some(())
    }
}

/// Writes an upgrade from `migration.rs` into the table of a slide or a step.
fn upgrade(table: &mut Table, keys: &Slide) {
    for (key, new) in (Slide { step: None, ..keys.clone() }).entries() {
        set(table, &key, new.into());
    }
    let steps = keys.step.as_deref().unwrap_or_default();
    if steps.iter().any(|it| !it.is_empty()) {
        edit_list(table, "step", |list| {
            list.iter_mut().zip(steps).for_each(|(table, keys)| upgrade(table, keys))
        });
    }
}

/// Inserts `steps` after step number `after`. Steps that count generations or stamp cells need the world at an exact
/// generation. So a slide that played freely is paused, and a step that played freely gets a generation count.
fn add_steps(slide: &mut Table, after: usize, mut steps: Vec<Slide>) {
    let is_exact = steps.iter().any(|it| it.generations.is_some() || it.changes_cells());
    if is_exact && after == 0 {
        slide.entry("stop-after").or_insert(value(0));
    }
    edit_list(slide, "step", |list| {
        let plays = |step: &&mut Table| {
            is_exact
                && step.get("play").and_then(Item::as_bool) == Some(true)
                && !step.contains_key("generations")
        };
        if let Some(before) = list.get_mut(after.wrapping_sub(1)).filter(plays)
            && !steps[0].changes_cells()
            && steps[0].rule.is_none()
            && let Some(generations) = steps[0].generations.take()
        {
            before.remove("play");
            before["generations"] = value(generations as i64);
            steps[0].play = Some(false);
        }
        let at = after.min(list.len());
        list.splice(at..at, steps.into_iter().map(|step| table_of(&tables_of(step, "step", ""))));
    })
}

/// Replaces a slide's keys with those of `new`, except for `KEPT_ON_REPLACE`. Comments of removed keys move above it.
fn overwrite(slide: &mut Table, new: Table) {
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or("").to_owned();
    let mut above = text(slide.decor().prefix());
    let stays = |key: &str| new.contains_key(key) || KEPT_ON_REPLACE.contains(&key);
    for (key, item) in slide.iter().filter(|(key, _)| !stays(key)) {
        let before = slide.key(key).and_then(|key| key.leaf_decor().prefix());
        let beside = item.as_value().and_then(|value| value.decor().suffix());
        let comments = [text(before), text(beside)].into_iter().filter(|it| it.contains('#'));
        above.extend(comments.map(|comment| format!("{}\n", comment.trim())));
    }
    slide.decor_mut().set_prefix(above);
    slide.retain(|key, _| stays(key));
    for (key, item) in new.into_iter().filter(|(key, _)| !KEPT_ON_REPLACE.contains(&key.as_str())) {
        set(slide, &key, item);
    }
}

/// Sets a key, keeping any comment beside the old value.
fn set(slide: &mut Table, key: &str, item: Item) {
    let decor = slide.get(key).and_then(Item::as_value).map(|old| old.decor().clone());
    slide[key] = item;
    if let Some((value, decor)) = slide[key].as_value_mut().zip(decor) {
        *value.decor_mut() = decor;
    }
}
