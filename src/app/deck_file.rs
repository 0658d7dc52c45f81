//! The open deck's file. Each change in the window is saved at once, and each on disk is read.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::files::name_of;
use super::home;
use crate::export::Output;
use crate::gpu::Gpu;
use crate::scene::{Deck, DeckError, Revision};
use crate::world::World;

const POLL: Duration = Duration::from_millis(400);

pub struct DeckFile {
    pub path: PathBuf,
    /// When it was last seen to have been written, and its length then.
    stamp: Option<(SystemTime, u64)>,
    pub due: Instant,
}

/// Refuses a deck with a slide that the adapter has no room for.
pub fn check_fits(gpu: &Gpu, deck: &Deck) -> Result<(), DeckError> {
    (1..).zip(&deck.pages).try_for_each(|(number, page)| {
        let refusal =
            |error| DeckError { line: page.line, problem: format!("slide {number}: {error}") };
        World::check_fits(gpu, &page.scene.setup).map_err(refusal)
    })
}

fn stamp_of(path: &Path) -> Option<(SystemTime, u64)> {
    path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

impl DeckFile {
    pub fn at(path: PathBuf) -> Self {
        Self { stamp: stamp_of(&path), path, due: Instant::now() }
    }

    /// A name that is free, among the user's documents or else the program's own data.
    pub fn fresh() -> Result<Self, String> {
        let documents =
            directories::UserDirs::new().and_then(|it| it.document_dir().map(Path::to_owned));
        let own = || Some(home::folders()?.data_dir().to_owned());
        let folder = documents.or_else(own).ok_or("there is no home folder to save a deck in")?;
        // If the folder cannot be made, saving says so.
        _ = std::fs::create_dir_all(&folder);
        let mut names = (1..).map(|number| folder.join(format!("vida-talk-{number}.toml")));
        Ok(Self::at(names.find(|path| !path.exists()).expect("numbers do not run out")))
    }

    /// The deck as it is on disk, if someone else has changed it.
    pub fn reread(&mut self, gpu: &Gpu) -> Option<Result<Arc<Deck>, String>> {
        self.due = Instant::now() + POLL;
        // An editor may take a file away for a moment as it saves.
        let stamp = stamp_of(&self.path).filter(|&stamp| Some(stamp) != self.stamp)?;
        self.stamp = Some(stamp);
        Some(self.read(gpu))
    }

    fn read(&self, gpu: &Gpu) -> Result<Arc<Deck>, String> {
        let text = std::fs::read_to_string(&self.path).map_err(|error| error.to_string());
        let deck = |text| Deck::read(text).and_then(|deck| check_fits(gpu, &deck).map(|()| deck));
        let deck = text.and_then(|text| deck(text).map_err(|error| error.to_string()));
        deck.map(Arc::new).map_err(|problem| format!("{}: {problem}", name_of(&self.path)))
    }

    /// Changes what is on disk, which is `known` unless it has been edited. An edit with a mistake
    /// in it is not overwritten.
    pub fn revise(
        &mut self,
        gpu: &Gpu,
        known: &Arc<Deck>,
        revision: &Revision,
    ) -> Result<Arc<Deck>, String> {
        let present = if self.path.exists() { self.read(gpu)? } else { known.clone() };
        let deck = present.revised(revision).map_err(|error| error.problem)?;
        self.save(&deck).map(|()| deck.into())
    }

    pub fn holds(&self, deck: &Deck) -> bool {
        std::fs::read_to_string(&self.path).is_ok_and(|text| text == deck.text)
    }

    pub fn save(&mut self, deck: &Deck) -> Result<(), String> {
        Output::save(&self.path, |out| out.write_all(deck.text.as_bytes()))
            .map_err(|it| it.to_string())?;
        self.stamp = stamp_of(&self.path);
        Ok(())
    }
}
