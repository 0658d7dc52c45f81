//! Decides which file the open world is saved to, so that no world takes the place of one that is worth keeping.

use std::sync::Arc;

use async_lock::Mutex;

use super::saved_worlds::{self, Kind, WorldFile, Writer};
use crate::player::Provenance;
use crate::scene::Scene;

/// Where a scene that is about to be shown comes from.
pub enum Origin {
    Link,
    /// It is saved to the same file again, unless another window is doing that.
    Saved(WorldFile),
    /// It is the open world itself, made again on another device.
    Same,
}

#[derive(Default)]
pub struct WorldSaver {
    /// There is none before the first world, or with no folder for it.
    pub file: Option<WorldFile>,
    pub writer: Option<Arc<Mutex<Writer>>>,
    /// What was last seen of the worlds.
    seen: Option<Provenance>,
    expected: Option<(Arc<Scene>, Origin)>,
}

/// What has become of the worlds since they were last looked at.
pub enum Change {
    /// They have been edited, or replaced by what may have their file.
    Within,
    /// The world in view needs this other file.
    To(Option<WorldFile>),
}

impl WorldSaver {
    pub fn expect(&mut self, scene: Arc<Scene>, origin: Origin) {
        self.expected = Some((scene, origin));
    }

    /// The file of the world that is open or on its way, if it has one yet.
    pub fn id(&self, is_waiting: bool) -> Option<&str> {
        match &self.expected {
            Some((_, Origin::Saved(file))) if is_waiting => Some(&file.id),
            _ => self.file.as_ref().filter(|_| !is_waiting).map(|it| it.id.as_str()),
        }
    }

    pub fn kind(&self) -> Kind {
        self.file.as_ref().map_or(Kind::Seen, |it| it.kind)
    }

    /// After [`Change::To`], the caller finishes with the old file and then calls [`Self::turn_to`].
    pub fn look_at(&mut self, now: Provenance) -> Option<Change> {
        let before = self.seen.replace(now.clone());
        let is_same_world =
            before.as_ref().is_some_and(|it| it.lineages.contains(&now.lineages[0]));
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
            Some(Change::To(saved_worlds::folder().ok().map(|it| WorldFile::new(&it, kind))))
        };
        match (origin, &mut self.file) {
            (None, file) if is_same_world => {
                file.iter_mut().filter(|_| is_changed).for_each(|it| it.kind = it.kind.max(least));
                is_changed.then_some(Change::Within)
            }
            (Some(Origin::Same), Some(_)) => Some(Change::Within),
            (None, Some(WorldFile { kind: Kind::Seen, .. })) if least == Kind::Seen => {
                Some(Change::Within)
            }
            (Some(Origin::Saved(file)), _) if !file.is_in_use() => Some(Change::To(Some(file))),
            (Some(Origin::Saved(file)), _) => fresh(file.kind.min(Kind::Seen)),
            (Some(Origin::Link), _) if !now.is_drawn_on => fresh(Kind::Given),
            _ => fresh(least),
        }
    }

    /// Returns the writer of the file that is left.
    pub fn turn_to(&mut self, file: Option<WorldFile>) -> Option<Arc<Mutex<Writer>>> {
        self.file = file.clone();
        std::mem::replace(&mut self.writer, file.map(|it| Mutex::new(Writer::to(it)).into()))
    }
}
