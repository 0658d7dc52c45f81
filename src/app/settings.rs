//! What the user has chosen for good, and what the system prefers. See `docs/formats.md`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::str::FromStr;

use toml::{Table, Value};

use super::home;
use crate::export::Output;
use crate::player::{Command, Player, WhenSettled};
use crate::scene::{Look, Speed};

const VERSION: i64 = 1;

pub struct Settings {
    path: Option<PathBuf>,
    table: Table,
    /// What was wrong with the file.
    pub problem: Option<String>,
    /// What has been chosen since the last save.
    changes: Table,
}

enum Unread {
    Damaged(String),
    /// It is not this program's to touch.
    Foreign(String),
}

/// A file that is not there has no settings.
fn read(path: &Path) -> Result<Table, Unread> {
    let foreign =
        |cause: &str| Unread::Foreign(format!("{} was left unread: {cause}", path.display()));
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes.map_err(|error| foreign(&error.to_string()))?,
    };
    let table: Table =
        toml::from_slice(&bytes).map_err(|it| Unread::Damaged(it.message().trim().into()))?;
    match table.get("version").map(Value::as_integer) {
        None | Some(Some(..=VERSION)) => Ok(table),
        _ => Err(foreign("it is from a newer version of Vida")),
    }
}

impl Settings {
    pub fn load() -> Self {
        Self::load_from(home::folders().map(|folders| folders.config_dir().join("settings.toml")))
    }

    fn load_from(path: Option<PathBuf>) -> Self {
        let (table, problem) = match path.as_deref().map(|path| (path, read(path))) {
            Some((_, Ok(table))) => (table, None),
            Some((path, Err(Unread::Damaged(damage)))) => {
                (Table::new(), Some(home::set_aside(path, &damage)))
            }
            Some((_, Err(Unread::Foreign(problem)))) => (Table::new(), Some(problem)),
            None => (Table::new(), None),
        };
        Self { path, table, problem, changes: Table::new() }
    }

    /// A value that makes no sense counts as none.
    fn get<T: FromStr>(&self, key: &str) -> Option<T> {
        match self.table.get(key)? {
            Value::String(text) => text.parse().ok(),
            other => other.to_string().parse().ok(),
        }
    }

    pub fn reduced_motion(&self) -> bool {
        self.get("reduced-motion").unwrap_or_else(system_reduces_motion)
    }

    pub fn brush(&self) -> u32 {
        self.get("brush").unwrap_or(1)
    }

    pub fn when_settled(&self) -> WhenSettled {
        self.get("when-settled").unwrap_or_default()
    }

    pub fn look(&self) -> Look {
        Look {
            palette: self.get("palette").unwrap_or_default(),
            speed: self.get("speed").unwrap_or_default(),
            trails: self.get("trails").unwrap_or(false),
            hide_grid: self.get("grid") == Some(false),
            ..Look::default()
        }
    }

    /// Notes what a command that the player has obeyed chose, and answers whether it was anything
    /// to remember. What a flag chose is never noted.
    pub fn note(&mut self, command: &Command, player: &Player) -> bool {
        let look = player.look();
        let (key, value): (_, Value) = match command {
            Command::SetReducedMotion(reduced) => ("reduced-motion", (*reduced).into()),
            Command::SetPalette(_) | Command::NextPalette => {
                ("palette", look.palette.to_string().into())
            }
            Command::SetSpeed(_) | Command::Faster | Command::Slower => (
                "speed",
                if let Speed::Paced(pace) = look.speed { pace.into() } else { "max".into() },
            ),
            Command::ToggleTrails => ("trails", look.trails.into()),
            Command::ToggleGrid => ("grid", (!look.hide_grid).into()),
            Command::SetWhenSettled(then) => ("when-settled", then.to_string().into()),
            Command::SetBrush(_) => ("brush", player.brush().into()),
            _ => return false,
        };
        self.changes.insert(key.into(), value);
        true
    }

    /// Adds the changes to the file as it is now, so that keys from a later version or another
    /// window are kept. A file that cannot be read is left alone.
    pub fn save(&mut self) -> Result<(), String> {
        let changes = std::mem::take(&mut self.changes);
        if changes.is_empty() {
            return Ok(());
        }
        let path =
            self.path.as_ref().ok_or("settings are not saved, as there is no home folder")?;
        let mut table = read(path).map_err(|unread| match unread {
            Unread::Damaged(damage) => {
                format!("settings are not saved, as their file is damaged: {damage}")
            }
            Unread::Foreign(problem) => format!("settings are not saved, as {problem}"),
        })?;
        table.insert("version".into(), VERSION.into());
        table.extend(changes);
        // If the folder cannot be made, creating the file says so.
        _ = path.parent().map(std::fs::create_dir_all);
        Output::save(path, |out| write!(out, "{table}")).map_err(|error| error.to_string())
    }
}

fn system_reduces_motion() -> bool {
    // A command, and how its answer ends when motion should be reduced.
    let questions: &[(&[&str], &str)] = if cfg!(target_os = "macos") {
        &[(&["defaults", "read", "com.apple.universalaccess", "reduceMotion"], "1")]
    } else if cfg!(windows) {
        &[(&["reg", "query", r"HKCU\Control Panel\Desktop\WindowMetrics", "/v", "MinAnimate"], "0")]
    } else {
        &[
            (&["gsettings", "get", "org.gnome.desktop.interface", "enable-animations"], "false"),
            (&["kreadconfig6", "--group", "KDE", "--key", "AnimationDurationFactor"], "0"),
        ]
    };
    questions.iter().any(|(command, wanted)| {
        let answer =
            process::Command::new(command[0]).args(&command[1..]).stdin(Stdio::null()).output();
        answer.is_ok_and(|answer| {
            String::from_utf8_lossy(&answer.stdout).split_whitespace().last() == Some(wanted)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::{Edges, Pattern};
    use crate::player::rig::Rig;
    use crate::rule::Rule;
    use crate::scene::PaletteName;
    use crate::testing::{flat, setup};

    #[test]
    fn a_choice_is_kept_and_nothing_else_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("vida/settings.toml");
        let load = || Settings::load_from(Some(path.clone()));
        let mut rig = Rig::new(setup(Rule::LIFE, flat(8, 8), Edges::Torus, Pattern::default()));
        let mut choose = |mut settings: Settings, command: Command| {
            rig.player.obey(command.clone());
            assert!(settings.note(&command, &rig.player));
            settings.save()
        };
        // Each is like another window, opened before any of the choices.
        let commands =
            [Command::NextPalette, Command::Faster, Command::ToggleGrid, Command::SetBrush(8)];
        for (settings, command) in commands.map(|command| (load(), command)) {
            choose(settings, command).unwrap();
        }
        let (palette, speed) = (PaletteName::Light, Speed::Paced(60.0));
        assert_eq!(load().look(), Look { palette, speed, hide_grid: true, ..Look::default() });
        assert_eq!(load().brush(), 8);

        std::fs::write(&path, "version = 1\nreduced-motion = true\nlater = 3\n").unwrap();
        assert!(load().reduced_motion());
        choose(load(), Command::SetReducedMotion(false)).unwrap();
        assert!(!load().reduced_motion());
        assert!(std::fs::read_to_string(&path).unwrap().contains("later = 3"));

        std::fs::write(&path, "version = 2\n").unwrap();
        assert!(load().problem.is_some() && choose(load(), Command::ToggleTrails).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "version = 2\n");

        for (number, damaged) in (1..).zip([&b"not toml"[..], b"\xff\0"]) {
            std::fs::write(&path, damaged).unwrap();
            assert!(load().problem.unwrap().contains("set aside"));
            choose(load(), Command::ToggleTrails).unwrap();
            let aside = path.with_extension(format!("toml.damaged-{number}"));
            assert_eq!((std::fs::read(aside).unwrap(), load().problem), (damaged.into(), None));
        }
    }
}
