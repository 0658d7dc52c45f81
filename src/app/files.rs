//! Dialogs, reading and writing, each on a thread of its own so that the window never waits.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use crate::analysis::census::Census;
use crate::export::{Document, Order, Output};
use crate::pattern::PatternFile;
use crate::pattern::format::{self, Writer};
use crate::player::Command;
use crate::rule::Rule;
use crate::scene::Deck;

/// A dialog that ends sooner than this was never on screen. rfd tells no failure from a Cancel.
const SHORTEST_DIALOG: Duration = Duration::from_millis(300);
const NO_DIALOG: &str = "no file dialog opened: install xdg-desktop-portal or zenity. Meanwhile you can \
                         drop a file on the window, or copy and paste";
const PATTERN_TITLE: &str = "Save as .rle, .rle.gz or .cells";

/// What to do next.
pub enum Outcome {
    Obey(Command),
    Say(String),
    OpenDeck(PathBuf, Arc<Deck>),
    SaveDeck(PathBuf),
    Export(Order),
}

pub struct Files {
    window: Arc<Window>,
    sender: mpsc::Sender<Outcome>,
    outcomes: mpsc::Receiver<Outcome>,
    /// Held by the dialog that is open.
    dialog: Arc<()>,
    saves: Vec<JoinHandle<()>>,
}

impl Files {
    pub fn new(window: Arc<Window>) -> Self {
        let (sender, outcomes) = mpsc::channel();
        Self { window, sender, outcomes, dialog: Arc::default(), saves: Vec::new() }
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        self.outcomes.try_iter().collect()
    }

    /// Waits for what is being saved, and answers what the user has yet to be told.
    pub fn finish(mut self) -> Vec<String> {
        for save in self.saves.drain(..) {
            _ = save.join();
        }
        let said = |outcome| if let Outcome::Say(text) = outcome { Some(text) } else { None };
        self.outcomes().into_iter().filter_map(said).collect()
    }

    fn spawn(&self, job: impl FnOnce() -> Option<Outcome> + Send + 'static) -> JoinHandle<()> {
        let (sender, window) = (self.sender.clone(), Arc::downgrade(&self.window));
        std::thread::spawn(move || {
            if let Some((outcome, window)) = job().zip(window.upgrade()) {
                _ = sender.send(outcome);
                window.request_redraw();
            }
        })
    }

    pub fn load(&self, path: PathBuf) {
        self.spawn(move || Some(load(&path)));
    }

    pub fn paste(&self, text: Option<String>, then: fn(Arc<PatternFile>) -> Command) {
        self.spawn(move || {
            let Some(text) = text else {
                return Some(Outcome::Say("there is no text to paste".into()));
            };
            Some(match format::read(text.as_bytes()) {
                Ok(file) => Outcome::Obey(then(file.into())),
                Err(error) => Outcome::Say(format!("cannot paste: {error}")),
            })
        });
    }

    pub fn save(&mut self, path: PathBuf, file: Box<PatternFile>) {
        let job = self.spawn(move || Some(save(&path, &file)));
        self.saves.retain(|save| !save.is_finished());
        self.saves.push(job);
    }

    pub fn choose_file(&self) {
        self.ask(
            |dialog| dialog.set_title("Open a pattern, a deck or an exported picture").pick_file(),
            |path| load(&path),
        );
    }

    pub fn choose_destination(&self, rule: Rule) {
        let name = if rule.is_3d() { "pattern.rle3" } else { "pattern.rle" };
        self.ask_where(PATTERN_TITLE, name.into(), |path| Outcome::Obey(Command::Save(path)));
    }

    pub fn save_object(&self, name: &str, file: Box<PatternFile>) {
        self.ask_where(PATTERN_TITLE, format!("{name}.rle").into(), move |path| save(&path, &file));
    }

    pub fn choose_deck_destination(&self) {
        self.ask_where("Save the deck", "talk.toml".into(), Outcome::SaveDeck);
    }

    /// The order's path is the name to suggest.
    pub fn choose_export(&self, order: Order) {
        self.ask_where("Export", order.path.clone(), move |path| {
            Outcome::Export(Order { path, ..order })
        });
    }

    pub fn save_census(&self, census: Arc<Census>) {
        self.ask_where("Save the census", "census.csv".into(), move |path| {
            let saved = Output::save(&path, |out| census.write_csv(out));
            Outcome::Say(
                saved.map_or_else(
                    |error| error.to_string(),
                    |()| format!("saved {}", name_of(&path)),
                ),
            )
        });
    }

    fn ask_where(
        &self,
        title: &str,
        suggestion: PathBuf,
        then: impl FnOnce(PathBuf) -> Outcome + Send + 'static,
    ) {
        let name = name_of(&suggestion);
        self.ask(
            |dialog| dialog.set_title(title).set_file_name(name).save_file(),
            move |path| completed(path, &suggestion).map_or_else(Outcome::Say, then),
        );
    }

    fn ask<Answer: Future<Output = Option<FileHandle>> + Send + 'static>(
        &self,
        open: impl FnOnce(AsyncFileDialog) -> Answer,
        then: impl FnOnce(PathBuf) -> Outcome + Send + 'static,
    ) {
        if Arc::strong_count(&self.dialog) > 1 {
            return;
        }
        let (held, asked) = (self.dialog.clone(), Instant::now());
        // Some platforms make a dialog only on the main thread.
        let answer = open(AsyncFileDialog::new().set_parent(&*self.window));
        self.spawn(move || {
            let chosen = pollster::block_on(answer);
            drop(held);
            match chosen {
                Some(file) => Some(then(file.path().into())),
                None => (asked.elapsed() < SHORTEST_DIALOG).then(|| Outcome::Say(NO_DIALOG.into())),
            }
        });
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

fn load(path: &Path) -> Outcome {
    match Document::read(path, File::open(path)) {
        Ok(Document::Pattern(file)) => Outcome::Obey(Command::Load(file.into())),
        Ok(Document::Picture(deck)) if !deck.pages.is_empty() => {
            Outcome::Obey(Command::Show(deck.pages[0].scene.clone()))
        }
        Ok(Document::Picture(_)) => Outcome::Say(format!("{} carries no scene", name_of(path))),
        Ok(Document::Deck(deck)) => Outcome::OpenDeck(path.into(), deck.into()),
        Err(problem) => Outcome::Say(format!("cannot open {}: {problem}", name_of(path))),
    }
}

/// Gives a name with no extension that of the suggestion. The dialog has not asked whether a file of
/// that fuller name may be replaced.
fn completed(mut path: PathBuf, suggestion: &Path) -> Result<PathBuf, String> {
    let is_extension = |it: &std::ffi::OsStr| it.to_string_lossy().starts_with(char::is_alphabetic);
    if path.extension().is_some_and(is_extension) {
        return Ok(path);
    }
    path.add_extension(suggestion.extension().unwrap_or_default());
    if path.exists() {
        return Err(format!(
            "nothing was saved: to replace {}, choose it by its whole name",
            name_of(&path)
        ));
    }
    Ok(path)
}

fn save(path: &Path, file: &PatternFile) -> Outcome {
    Outcome::Say(write(path, file).unwrap_or_else(|error| error.to_string()))
}

/// Answers what to tell the user.
fn write(path: &Path, file: &PatternFile) -> Result<String, Box<dyn std::error::Error>> {
    let writer = Writer::for_path(path, &file.rule.unwrap_or(Rule::LIFE))?;
    Output::save(path, |out| writer.write(file, out))?;
    let warning = writer.warning(file).map(|warning| format!(", but {warning}"));
    Ok(format!("saved {}{}", name_of(path), warning.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_name_gets_an_extension_but_replaces_nothing_unasked() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("old.gif"), "").unwrap();
        let complete = |name| {
            completed(folder.path().join(name), Path::new("vida.gif")).map(|it| name_of(&it))
        };
        for (typed, meant) in
            [("new", "new.gif"), ("v1.2", "v1.2.gif"), ("old.gif", "old.gif"), ("a.mp4", "a.mp4")]
        {
            assert_eq!(complete(typed).as_deref(), Ok(meant));
        }
        assert!(complete("old").unwrap_err().contains("old.gif"));
    }
}
