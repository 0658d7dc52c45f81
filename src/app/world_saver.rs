//! Decides which file the open world is saved to, so that a new world never overwrites one worth keeping.

use std::sync::Arc;

use async_lock::Mutex;

use super::saved_worlds::{self, Kind, WorldFile, WorldWriter};
use crate::player::Provenance;
use crate::scene::Scene;

/// Where a scene that is about to be shown comes from.
pub enum Origin {
    Link,
    /// A saved world. It keeps its file, unless another window is saving to that file.
    Saved(WorldFile),
    /// The open world itself, recreated on a new GPU device.
    Same,
}

#[derive(Default)]
pub struct WorldSaver {
    /// `None` before the first world opens, or if there is no folder to save in.
    pub file: Option<WorldFile>,
    pub writer: Option<Arc<Mutex<WorldWriter>>>,
    /// The provenance passed to the last call of [`Self::observe`].
    seen: Option<Provenance>,
    /// A scene that is about to be shown, and where it comes from.
    expected: Option<(Arc<Scene>, Origin)>,
}

/// How the open worlds have changed since the last call of [`WorldSaver::observe`].
pub enum WorldChange {
    /// The worlds were edited, or replaced by ones that may overwrite the same file.
    SameFile,
    /// The visible world needs this other file.
    NewFile(Option<WorldFile>),
}

impl WorldSaver {
    pub fn expect(&mut self, scene: Arc<Scene>, origin: Origin) {
        self.expected = Some((scene, origin));
    }

    /// The file id of the open world or, if `is_waiting`, of the world being loaded. `None` if it has no file yet.
    pub fn id(&self, is_waiting: bool) -> Option<&str> {
        match &self.expected {
            Some((_, Origin::Saved(file))) if is_waiting => Some(&file.id),
            _ => self.file.as_ref().filter(|_| !is_waiting).map(|it| it.id.as_str()),
        }
    }

    pub fn kind(&self) -> Kind {
        self.file.as_ref().map_or(Kind::Seen, |it| it.kind)
    }

    /// After [`WorldChange::NewFile`], the caller finishes saving the old file and then calls [`Self::switch_to`].
    pub fn observe(&mut self, now: Provenance) -> Option<WorldChange> {
        let before = self.seen.replace(now.clone());
        let is_same_world =
            before.as_ref().is_some_and(|it| it.world_ids.contains(&now.world_ids[0]));
        let is_changed = before
            .as_ref()
            .is_none_or(|it| now.chapters.iter().any(|chapter| !it.chapters.contains(chapter)));
        let least = if now.is_drawn_on {
            Kind::Drawn
        } else if now.is_slide {
            Kind::Given
        } else {
            Kind::Seen
        };
        let is_expected =
            |scene: &Arc<Scene>| now.scene.as_ref().is_some_and(|it| Arc::ptr_eq(it, scene));
        let origin = self
            .expected
            .take_if(|_| !is_same_world)
            .filter(|it| is_expected(&it.0))
            .map(|it| it.1);
        let fresh = |kind| {
            let file = saved_worlds::folder().ok().map(|it| WorldFile::new(&it, kind));
            Some(WorldChange::NewFile(file))
        };
        match (origin, &mut self.file) {
            (None, file) if is_same_world => {
                file.iter_mut().filter(|_| is_changed).for_each(|it| it.kind = it.kind.max(least));
                is_changed.then_some(WorldChange::SameFile)
            }
            (Some(Origin::Same), Some(_)) => Some(WorldChange::SameFile),
            (None, Some(WorldFile { kind: Kind::Seen, .. })) if least == Kind::Seen => {
                Some(WorldChange::SameFile)
            }
            (Some(Origin::Saved(file)), _) if !file.is_in_use() => {
                Some(WorldChange::NewFile(Some(file)))
            }
            (Some(Origin::Saved(file)), _) => fresh(file.kind.min(Kind::Seen)),
            (Some(Origin::Link), _) if !now.is_drawn_on => fresh(Kind::Given),
            _ => fresh(least),
        }
    }

    /// Returns the writer of the previous file.
    pub fn switch_to(&mut self, file: Option<WorldFile>) -> Option<Arc<Mutex<WorldWriter>>> {
        self.file = file.clone();
        std::mem::replace(&mut self.writer, file.map(|it| Mutex::new(WorldWriter::to(it)).into()))
    }
}
