//! The user's persistent settings. See `docs/formats.md`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;
use std::time::Duration;

use toml::{Table, Value};
use web_time::Instant;

use super::storage::{self, StorageError};
use crate::platform::{self, Folder, fs};
use crate::player::{
    AtlasCommand, Command, EditCommand, ExploreCommand, LookCommand, PlaybackCommand, Player,
    Section, SlideCommand, WhenSettled,
};
use crate::rule::Rule;
use crate::scene::{Look, Site, Speed, Switch};
use crate::text;
use crate::words::{Language, Message};

const VERSION: i64 = 1;
const MOST_DECKS: usize = 20;
/// Settings are saved once they have stayed unchanged for this long.
const QUIET_TIME: Duration =
    Duration::from_millis(if platform::HOST.warns_before_closing { 500 } else { 100 });

#[derive(Default)]
pub struct Settings {
    path: Option<PathBuf>,
    table: Table,
    /// The speed in the file when it was loaded.
    first_speed: Speed,
    /// The error from loading the file, if any.
    pub problem: Option<StorageError>,
    /// The settings changed since the last save.
    changes: Table,
    /// When to save the changes.
    pub due: Option<Instant>,
}

/// A missing file gives an empty table.
fn read(path: &Path) -> Result<Table, StorageError> {
    let damaged = |damage: String| StorageError::Damaged {
        path: path.into(),
        damage: Message::Verbatim(damage),
    };
    let text = text::read_file(path).or_else(|cause| match cause.kind() {
        ErrorKind::NotFound => Ok(String::new()),
        ErrorKind::InvalidData => Err(damaged(cause.to_string())),
        _ => Err(StorageError::Unreadable { path: path.into(), cause }),
    })?;
    let table: Table = toml::from_str(&text).map_err(|it| damaged(it.message().trim().into()))?;
    match table.get("version").map(Value::as_integer) {
        None | Some(Some(..=VERSION)) => Ok(table),
        _ => Err(StorageError::Newer(path.into())),
    }
}

impl Settings {
    pub fn load() -> Self {
        Self::load_from(storage::path_of(Folder::Settings, "settings.toml").ok())
    }

    fn load_from(path: Option<PathBuf>) -> Self {
        let (table, problem) = match path.as_deref().map_or(Ok(Table::new()), read) {
            Ok(table) => (table, None),
            Err(StorageError::Damaged { path, damage }) => {
                (Table::new(), Some(storage::set_aside(path, damage)))
            }
            Err(problem) => (Table::new(), Some(problem)),
        };
        let settings = Self { path, table, problem, ..Self::default() };
        Self { first_speed: settings.look().speed, ..settings }
    }

    /// Returns `None` if the value is missing or does not parse.
    fn get<T: FromStr>(&self, key: &str) -> Option<T> {
        match self.table.get(key)? {
            Value::String(text) => text.parse().ok(),
            other => other.to_string().parse().ok(),
        }
    }

    pub fn reduced_motion(&self) -> bool {
        self.get("reduced-motion").unwrap_or_else(platform::reduces_motion)
    }

    /// The language that the user has chosen. It holds over a link's.
    pub fn chosen_language(&self) -> Option<Language> {
        self.get("language")
    }

    /// The chosen language, or else the system's.
    pub fn language(&self) -> Language {
        self.chosen_language().unwrap_or_else(Language::of_locale)
    }

    /// The site that the user has chosen for links.
    pub fn site(&self) -> Option<Site> {
        self.get("site")
    }

    /// The site for links: the page that Vida is running in, or else [`Self::site`].
    pub fn link_site(&self) -> Option<Site> {
        platform::own_site().and_then(|it| it.parse().ok()).or(self.site())
    }

    pub fn set_site(&mut self, site: &Site) {
        self.set("site", site.to_string().into());
    }

    /// The deck last open in the browser. Only version 1 of the browser storage has this key.
    pub fn deck(&self) -> Option<PathBuf> {
        self.get("deck")
    }

    /// The paths of recently opened decks, newest first.
    pub fn recent_decks(&self) -> Vec<PathBuf> {
        let all = self.table.get("recent-decks").and_then(Value::as_array).into_iter().flatten();
        all.filter_map(|it| Some(it.as_str()?.into())).collect()
    }

    pub fn note_deck(&mut self, path: &Path) {
        let (path, others) = (fs::absolute(path), self.recent_decks());
        if others.first() != Some(&path) {
            self.set_recent_decks(
                [&path].into_iter().chain(others.iter().filter(|it| **it != path)),
            );
        }
    }

    pub fn forget_deck(&mut self, path: &Path) {
        self.set_recent_decks(self.recent_decks().iter().filter(|it| *it != path));
    }

    fn set_recent_decks<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) {
        let paths = Vec::from_iter(paths.take(MOST_DECKS).map(|it| it.display().to_string()));
        self.set("recent-decks", paths.into());
    }

    pub fn brush(&self) -> u32 {
        self.get("brush").unwrap_or(1)
    }

    /// The favourite rules, without any that this version cannot parse.
    pub fn favourites(&self) -> Vec<Rule> {
        let all = self.table.get("favourite-rules").and_then(Value::as_array).into_iter().flatten();
        all.filter_map(|rule| rule.clone().try_into().ok()).collect()
    }

    /// The sections of the panel that were left unfolded.
    pub fn unfolded(&self) -> Vec<Section> {
        let all = self.table.get("unfolded").and_then(Value::as_array).into_iter().flatten();
        all.filter_map(|it| it.as_str()?.parse().ok()).collect()
    }

    pub fn set_unfolded(&mut self, sections: &[Section]) {
        self.set("unfolded", Vec::from_iter(sections.iter().map(Section::to_string)).into());
    }

    /// Returns whether the hints for a first visit are still to be shown, and notes that they have been.
    pub fn take_hints(&mut self) -> bool {
        let is_first =
            self.path.is_some() && self.problem.is_none() && self.get("hinted") != Some(true);
        if is_first {
            self.set("hinted", true.into());
        }
        is_first
    }

    pub fn when_settled(&self) -> WhenSettled {
        self.get("when-settled").unwrap_or_default()
    }

    pub fn look(&self) -> Look {
        Look {
            palette: self.get("palette").unwrap_or_default(),
            speed: self.get("speed").unwrap_or_default(),
            trails: self.get("trails").unwrap_or(false),
            grid: self.get("grid") != Some(false),
            ..Look::default()
        }
    }

    /// Records the setting that an executed command changed. Values from command-line flags are never recorded.
    pub fn note(&mut self, command: &Command, player: &Player) {
        use {LookCommand as Look, PlaybackCommand as Playback};
        let look = player.look();
        let (key, value): (_, Value) = match *command {
            Command::Look(Look::SetReducedMotion(reduced)) => ("reduced-motion", reduced.into()),
            Command::Look(Look::SetPalette(_) | Look::NextPalette) => {
                ("palette", look.palette.to_string().into())
            }
            Command::Look(Look::Toggle(Switch::Trails)) => ("trails", look.trails.into()),
            Command::Look(Look::Toggle(Switch::Grid)) => ("grid", look.grid.into()),
            Command::Playback(Playback::SetSpeed(_) | Playback::Faster | Playback::Slower) => {
                // At maximum speed, or the speeds on the way to it, the next soup would settle before it was seen.
                let speeds = [look.speed, self.first_speed, Speed::default()];
                let pace = speeds.into_iter().find_map(|speed| match speed {
                    Speed::Paced(pace) => Some(pace),
                    Speed::Max => None,
                });
                ("speed", pace.expect("the usual speed is a pace").into())
            }
            Command::Explore(ExploreCommand::SetWhenSettled(then)) => {
                ("when-settled", then.to_string().into())
            }
            Command::Atlas(AtlasCommand::ToggleFavourite(_)) => (
                "favourite-rules",
                Vec::from_iter(player.atlas.page.favourites.iter().map(Rule::to_string)).into(),
            ),
            Command::Edit(EditCommand::SetBrush(_)) => ("brush", player.editor.brush.into()),
            Command::Slide(SlideCommand::SetLanguage(language)) => {
                ("language", language.code().into())
            }
            _ => return,
        };
        self.set(key, value);
    }

    fn set(&mut self, key: &str, value: Value) {
        self.table.insert(key.into(), value.clone());
        self.changes.insert(key.into(), value);
        self.due = Some(Instant::now() + QUIET_TIME);
    }

    /// Returns a closure that saves the changes, if there are any. It merges them into the file's current contents, so
    /// keys from a later version or another window are kept. An unreadable file is left alone.
    pub fn take_save(&mut self) -> Option<impl FnOnce() -> Result<(), StorageError> + use<>> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        self.due.take()?;
        let (path, changes) = (self.path.clone(), std::mem::take(&mut self.changes));
        Some(move || {
            let (path, _alone) = (path.ok_or(StorageError::NoFolder)?, ONE_AT_A_TIME.lock());
            let mut table = read(&path)?;
            table.insert("version".into(), VERSION.into());
            table.extend(changes);
            storage::write(&path, &table.to_string())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::{Edges, Pattern};
    use crate::player::testing::{TestPlayer, commands};
    use crate::scene::PaletteName;
    use crate::testing::{flat, setup};

    #[test]
    fn a_choice_is_kept_and_nothing_else_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("vida/settings.toml");
        let load = || Settings::load_from(Some(path.clone()));
        let mut player =
            TestPlayer::new(setup(Rule::LIFE, flat(8, 8), Edges::Torus, Pattern::default()));
        let mut choose = |mut settings: Settings, command: Command| {
            player.execute(command.clone());
            settings.note(&command, &player);
            settings.take_save().unwrap()()
        };
        // Each `Settings` acts as another window, opened before any of the changes.
        let commands = commands![
            LookCommand::NextPalette,
            PlaybackCommand::Faster,
            LookCommand::Toggle(Switch::Grid),
            EditCommand::SetBrush(8),
            AtlasCommand::ToggleFavourite(Rule::LIFE)
        ];
        for (settings, command) in commands.map(|command| (load(), command)) {
            choose(settings, command).unwrap();
        }
        let (palette, speed) = (PaletteName::Light, Speed::Paced(60.0));
        assert_eq!(load().look(), Look { palette, speed, grid: false, ..Look::default() });
        assert_eq!((load().brush(), load().favourites()), (8, vec![Rule::LIFE]));
        choose(load(), PlaybackCommand::SetSpeed(Speed::Max).into()).unwrap();
        assert_eq!(load().look().speed, speed);

        std::fs::write(&path, "version = 1\nreduced-motion = true\nlater = 3\n").unwrap();
        assert!(load().reduced_motion());
        choose(load(), LookCommand::SetReducedMotion(false).into()).unwrap();
        assert!(!load().reduced_motion());
        assert!(std::fs::read_to_string(&path).unwrap().contains("later = 3"));

        std::fs::write(&path, "version = 2\n").unwrap();
        assert!(
            load().problem.is_some()
                && choose(load(), LookCommand::Toggle(Switch::Trails).into()).is_err()
        );
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "version = 2\n");

        for (number, damaged) in (1..).zip([&b"not toml"[..], b"\xff\0"]) {
            std::fs::write(&path, damaged).unwrap();
            assert!(load().problem.unwrap().to_string().contains("set aside"));
            choose(load(), LookCommand::Toggle(Switch::Trails).into()).unwrap();
            let aside = path.with_extension(format!("toml.damaged-{number}"));
            assert_eq!(std::fs::read(aside).unwrap(), damaged);
            assert!(load().problem.is_none());
        }

        let utf16 = "\u{feff}brush = 16\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        std::fs::write(&path, Vec::from_iter(utf16)).unwrap();
        assert_eq!(load().brush(), 16);
    }
}
