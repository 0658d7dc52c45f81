//! File dialogs, reads and writes. Each runs as a task that returns a callback for the window's thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use web_time::Instant;

use super::App;
use crate::analysis::census;
use crate::export::{Document, ExportError, OpenError};
use crate::pattern::format::{Apgcode, FormatError, Reader, Writer};
use crate::pattern::{About, PatternFile, RasterOptions, collection};
use crate::platform::{self, Output, OutputError, Task, Tasks};
use crate::player::{
    CaptureFor, EditCommand, Notice, PlaybackCommand, SlideCommand, WindowCommand, WorldCommand,
};
use crate::rule::Rule;
use crate::scene::{Link, Scene, Slide};
use crate::words::{Message, ToMessage, format_despite_name, message};
use crate::world::WorldError;

const PATTERN_TITLE: Message = message!("save-pattern-title");
/// The most characters in the file name suggested for a census object.
const LONGEST_NAME: usize = 60;

/// A callback to run on the window's thread once a task has ended.
type FollowUp = Box<dyn FnOnce(&mut App) + Send>;

#[derive(Default)]
pub struct Files {
    /// The open dialog, or the scene capture that precedes an export's dialog. Only one runs at a time.
    dialog: Option<Task<FollowUp>>,
    reads: Tasks<FollowUp>,
    /// A window that is closing waits for these.
    saves: Tasks<FollowUp>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum SaveError {
    WouldReplace(String),
    World(#[from] WorldError),
    Dialog(#[from] platform::NoDialog),
    Format(#[from] FormatError),
    Page(#[from] ExportError),
    NoSite,
    Output(#[from] OutputError),
}

impl ToMessage for SaveError {
    fn message(&self) -> Message {
        match self {
            Self::WouldReplace(name) => message!("would-replace", name),
            Self::World(cause) => message!("nothing-saved", cause),
            Self::Dialog(error) => error.message(),
            Self::NoSite => message!("no-site-here"),
            Self::Page(error) => error.message(),
            Self::Format(error) => error.message(),
            Self::Output(error) => error.message(),
        }
    }
}

impl Files {
    pub fn is_saving(&self) -> bool {
        !self.saves.is_empty()
    }

    pub fn is_reading(&self) -> bool {
        !self.reads.is_empty()
    }

    pub fn keep_only_saves(&mut self) {
        self.dialog = None;
        // Leak the reads: the program waits at exit for dropped tasks, and a read may take long.
        std::mem::forget(std::mem::take(&mut self.reads));
    }

    pub fn take_ended(&mut self) -> Vec<FollowUp> {
        let chosen = Task::take_ended(&mut self.dialog);
        chosen.into_iter().chain(self.reads.take_ended()).chain(self.saves.take_ended()).collect()
    }
}

/// Spawns a task that runs `work`, and returns a callback that passes its value to `then`.
fn task<T: Send + 'static>(
    work: impl AsyncFnOnce() -> T + Send + 'static,
    then: impl FnOnce(&mut App, T) + Send + 'static,
) -> Task<FollowUp> {
    Task::spawn(async move |_| {
        let value = work().await;
        Box::new(move |app: &mut App| then(app, value)) as FollowUp
    })
}

impl App {
    /// Runs `work` in the background and passes its value to `then`. A closing window does not wait for it.
    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        work: impl AsyncFnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        self.files.reads.push(task(work, then));
    }

    /// Like [`Self::spawn`], for a result that the user's next key or click is meant for.
    pub(super) fn spawn_awaited<T: Send + 'static>(
        &mut self,
        work: impl AsyncFnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        self.type_ahead.begin_wait(Instant::now());
        self.spawn(work, then);
    }

    pub(super) fn open_file(&mut self, path: PathBuf) {
        let (budget, source) = (self.screen.gpu.capacity.memory.0, path.clone());
        let open = async move || Document::open(&source, &Slide::default(), &|| budget);
        self.spawn(open, |app, document| app.show_document(path, document));
    }

    fn show_document(&mut self, path: PathBuf, document: Result<Document, OpenError>) {
        match document {
            Ok(Document::Pattern(file)) => self.execute(WorldCommand::Load(file.into())),
            Ok(Document::Picture(deck)) => match deck.pages.first() {
                Some(page) => self.execute(SlideCommand::Show(page.scene.clone())),
                None => self.report(message!("carries-no-scene", name = name_of(&path))),
            },
            Ok(Document::Image(bytes)) => self.open_image(bytes.into(), RasterOptions::default()),
            Ok(Document::Deck(deck)) => self.open_deck(path, deck.into()),
            Err(error) => self.report(message!("cannot-open", name = name_of(&path), error)),
        }
    }

    pub(super) fn open_text(&mut self, text: String) {
        self.spawn(
            async move || RasterOptions::default().text(&text),
            |app, file| _ = app.open_traced(file),
        );
    }

    pub(super) fn open_image(&mut self, bytes: Arc<[u8]>, tracing: RasterOptions) {
        let offer = |tracing| WindowCommand::OpenImage(bytes.clone(), tracing);
        let notice = Notice::from(message!("image-opened"))
            .offering(
                message!("dither"),
                offer(RasterOptions { dithers: !tracing.dithers, ..tracing }),
            )
            .offering(
                message!("invert"),
                offer(RasterOptions { inverts: !tracing.inverts, ..tracing }),
            );
        self.spawn(
            async move || tracing.image(&bytes),
            |app, file| {
                if app.open_traced(file) {
                    app.notify(notice)
                }
            },
        );
    }

    /// Loads cells traced from text or an image, paused so that the shape can be seen. Returns false on error.
    fn open_traced(&mut self, file: Result<PatternFile, Message>) -> bool {
        let Ok(file) = file.map_err(|error| self.report(error)) else { return false };
        self.execute(WorldCommand::Load(file.into()));
        self.execute(PlaybackCommand::Seek(0));
        true
    }

    /// Opens the object that an apgcode describes, or picks it up as a stamp.
    pub(super) fn open_code(&mut self, code: Apgcode, as_stamp: bool) {
        let rule = self.player.status().rule;
        self.spawn(
            async move || census::object_of(&code, rule),
            move |app, file| match file {
                Ok(file) if as_stamp => app.execute(EditCommand::Stamp(file.into())),
                Ok(file) => app.execute(WorldCommand::Load(file.into())),
                Err(problem) => app.report(problem),
            },
        );
    }

    pub(super) fn paste(&mut self, as_stamp: bool) {
        let command = if as_stamp { EditCommand::Stamp } else { EditCommand::Receive };
        let (text, budget) = (self.screen.clipboard(), self.screen.gpu.capacity.memory.0);
        self.spawn_awaited(
            async || text.await,
            move |app, text| match text {
                None => app.notify(message!("nothing-to-paste")),
                Some(text) if let Some(code) = Apgcode::find(&text) => {
                    app.open_code(code, as_stamp)
                }
                Some(text) if Link::looks_like_link(&text) => app.follow_link(text),
                Some(text) => {
                    let read = async move || Reader::within(&|| budget).read(text.as_bytes());
                    app.spawn_awaited(read, move |app, file| match file {
                        Ok(file) => app.execute(command(file.into())),
                        Err(error) => app.report(message!("cannot-paste", error)),
                    });
                }
            },
        );
    }

    /// Copies `text` to the clipboard, then shows `confirmation`.
    pub(super) fn copy(&mut self, text: String, confirmation: impl Into<Notice>) {
        let confirmation = confirmation.into();
        let is_allowed = self.screen.set_clipboard(text);
        self.spawn(
            async || is_allowed.await,
            |app, is_allowed| match is_allowed {
                true => app.notify(confirmation),
                false => app.report(message!("clipboard-refused")),
            },
        );
    }

    pub(super) fn choose_file(&mut self) {
        self.pick_file(message!("open-title"), None, Self::open_file);
    }

    pub(super) fn choose_pattern_folder(&mut self) {
        if self.files.dialog.is_none() {
            let choice = platform::choose_folder(
                &self.screen.window,
                &self.translate(message!("choose-folder")),
            );
            let choose =
                async || Ok(choice.wait().await?.map(|it| collection::choose(&it)).transpose()?);
            self.files.dialog =
                Some(task(choose, |app, chosen: Result<_, SaveError>| match chosen {
                    Ok(_) => app.interface.list_pattern_folder(),
                    Err(error) => app.notify(Notice::of_error(error)),
                }));
        }
    }

    pub(super) fn save_world(&mut self) {
        let name = if self.player.status().rule.is_3d() { "pattern.rle3" } else { "pattern.rle" };
        self.pick_file(PATTERN_TITLE, Some(name.into()), |app, path| {
            let snapshot = app.player.snapshot();
            app.save(async move || write_pattern(&path, &snapshot.wait().await?));
        });
    }

    pub(super) fn save_object(&mut self) {
        let Some(file) = self.player.explorer.identifying.file(self.player.status()) else {
            return;
        };
        let name = String::from_iter(
            About::read(&file.comments).title().unwrap_or_default().chars().take(LONGEST_NAME),
        );
        self.pick_file(PATTERN_TITLE, Some(format!("{name}.rle").into()), |app, path| {
            app.save(async move || write_pattern(&path, &file));
        });
    }

    pub(super) fn save_census(&mut self) {
        let Some(census) = self.player.explorer.census.clone() else { return };
        self.pick_file(message!("save-census-title"), Some("census.csv".into()), |app, path| {
            app.save(async move || {
                Output::save(&path, |out| census.write_csv(out))?;
                Ok(saved_notice(&path, format_despite_name(&path, "CSV", &["csv"])))
            });
        });
    }

    pub(super) fn save_settings(&mut self) {
        let Some(save) = self.settings.take_save() else { return };
        self.files.saves.push(task(
            async || save(),
            |app, saved| {
                saved.unwrap_or_else(|error| app.report(message!("settings-not-saved", error)));
            },
        ));
    }

    /// Runs `write` in the background and shows the message that it returns. A closing window waits for it.
    pub(super) fn save(
        &mut self,
        write: impl AsyncFnOnce() -> Result<Message, SaveError> + Send + 'static,
    ) {
        self.files.saves.push(task(write, |app, said| {
            app.notify(said.map_or_else(Notice::of_error, Notice::from))
        }));
    }

    /// Captures the current state as a scene, and passes that to `then`.
    pub(super) fn capture(&mut self, purpose: CaptureFor, then: fn(&mut Self, Arc<Scene>)) {
        let scene = self.player.capture(purpose);
        let follow_up = move |app: &mut Self, scene: Result<Scene, _>| match scene {
            Ok(scene) => then(app, scene.into()),
            Err(error) => app.report(message!("moment-not-kept", error)),
        };
        let task = task(async || scene.wait().await, follow_up);
        match purpose {
            CaptureFor::Export => _ = self.files.dialog.get_or_insert(task),
            _ => self.files.saves.push(task),
        }
    }

    pub(super) fn add_step(&mut self) {
        let steps = self.player.capture_steps();
        self.interface.open_talk_page();
        self.files.saves.push(task(
            async || steps.wait().await,
            |app, steps| match steps {
                Ok(Some(revision)) => app.execute(WindowCommand::Revise(revision)),
                Ok(None) => app.report(message!("no-step-leads-here")),
                Err(error) => app.report(message!("moment-not-kept", error)),
            },
        ));
    }

    /// Shows a save dialog if there is a `suggestion`, and otherwise an open dialog. Passes the chosen path to `then`.
    pub(super) fn pick_file(
        &mut self,
        title: Message,
        suggestion: Option<PathBuf>,
        then: impl FnOnce(&mut Self, PathBuf) + Send + 'static,
    ) {
        if self.files.dialog.is_some() {
            return;
        }
        let name = suggestion.as_deref().map(name_of);
        let choice = platform::choose_file(&self.screen.window, &self.translate(title), name);
        let choose = async || match (choice.wait().await?, suggestion) {
            (Some(path), Some(suggestion)) => add_extension(path, &suggestion).map(Some),
            (path, _) => Ok(path),
        };
        self.files.dialog = Some(task(choose, |app, choice| match choice {
            Ok(Some(path)) => then(app, path),
            Ok(None) => {}
            Err(error) => app.notify(Notice::of_error(error)),
        }));
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// Adds the suggestion's extension to a path that has none. Fails if the resulting file exists, because the dialog has
/// not asked whether to replace it.
fn add_extension(mut path: PathBuf, suggestion: &Path) -> Result<PathBuf, SaveError> {
    let is_extension = |it: &std::ffi::OsStr| it.to_string_lossy().starts_with(char::is_alphabetic);
    if path.extension().is_some_and(is_extension) {
        return Ok(path);
    }
    path.add_extension(suggestion.extension().unwrap_or_default());
    if platform::fs::exists(&path) {
        return Err(SaveError::WouldReplace(name_of(&path)));
    }
    Ok(path)
}

/// Saves a pattern, and returns the message to show.
fn write_pattern(path: &Path, file: &PatternFile) -> Result<Message, SaveError> {
    let writer = Writer::for_path(path, &file.rule.unwrap_or(Rule::LIFE))?;
    Output::save(path, |out| writer.write(file, out))?;
    Ok(saved_notice(path, writer.warning(file)))
}

pub fn saved_notice(path: &Path, warning: Option<Message>) -> Message {
    match (name_of(path), warning) {
        (name, None) => message!("saved", name),
        (name, warning) => message!("saved-but", name, warning),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_name_gets_an_extension_but_replaces_nothing_unasked() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("old.gif"), "").unwrap();
        let complete = |name| {
            add_extension(folder.path().join(name), Path::new("vida.gif")).map(|it| name_of(&it))
        };
        for (typed, meant) in
            [("new", "new.gif"), ("v1.2", "v1.2.gif"), ("old.gif", "old.gif"), ("a.mp4", "a.mp4")]
        {
            assert_eq!(complete(typed).unwrap(), meant);
        }
        assert!(complete("old").unwrap_err().to_string().contains("old.gif"));
    }
}
