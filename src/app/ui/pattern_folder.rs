//! The files in the user's collection of patterns, for the library. A file is read only when its entry comes into view.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{ColorImage, TextureHandle, TextureOptions};

use super::library::{PICTURE, picture_of};
use crate::pattern::format::Reader;
use crate::pattern::{About, SizeText, collection};
use crate::platform::{Task, Tasks, fs};
use crate::rule::{Rule, simplify_name};
use crate::words::{Count, Message, ToMessage, message};

const MOST_READING: usize = 2;
/// The most previews that are kept. Beyond that, those in view are read again.
const MOST_PREVIEWS: usize = 1000;
/// The memory budget for reading a file only to preview it.
const BUDGET: u64 = 1 << 30;
const LONGEST_ABOUT: usize = 400;

pub struct Preview<Picture = TextureHandle> {
    pub picture: Picture,
    pub facts: Message,
    pub about: String,
    pub credit: String,
}

#[derive(Default)]
pub struct PatternFolder {
    listing: Option<Task<(Option<PathBuf>, Vec<PathBuf>)>>,
    pub folder: Option<PathBuf>,
    /// Each file, and its path from the folder in the form that a search compares.
    files: Vec<(PathBuf, String)>,
    /// `None` while the file is being read.
    previews: HashMap<PathBuf, Option<Result<Preview, Message>>>,
    reading: Tasks<(PathBuf, Result<Preview<ColorImage>, Message>)>,
}

fn read(path: &Path) -> Result<Preview<ColorImage>, Message> {
    let (source, length) = fs::open(path).map_err(|cause| message!("unreadable", cause))?;
    let reader = Reader::within(&|| BUDGET).for_hashlife(true);
    let file = reader
        .check_length(length)
        .and_then(|()| reader.read(source))
        .map_err(|it| it.message())?;
    let (about, pattern) = (About::read(&file.comments), &file.pattern);
    let (rule, size) = (
        file.rule.unwrap_or(Rule::LIFE).title(),
        SizeText(pattern.bounds().map(|it| it.size).unwrap_or_default()),
    );
    let words = about.name.iter().chain(&about.notes).flat_map(|it| it.split_whitespace());
    Ok(Preview {
        picture: picture_of(pattern, PICTURE),
        facts: message!("file-facts", rule, size, population = Count(pattern.population())),
        about: words.flat_map(|word| word.chars().chain([' '])).take(LONGEST_ABOUT).collect(),
        credit: about.authors.join(", "),
    })
}

impl PatternFolder {
    /// Looks for the folder and lists it afresh.
    pub fn list(&mut self) {
        self.previews.clear();
        self.listing = Some(Task::spawn(async |_| {
            let folder = collection::folders().into_iter().next();
            (folder.clone(), folder.map(|it| collection::files_in(&it)).unwrap_or_default())
        }));
    }

    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    /// Takes the results of the tasks, and asks for another frame while any are left.
    pub fn collect(&mut self, context: &egui::Context) {
        if let Some((folder, files)) = Task::take_ended(&mut self.listing) {
            self.folder = folder;
            let searchable = |path: PathBuf| {
                (path.clone(), simplify_name(&self.within(&path).to_string_lossy()))
            };
            self.files = files.into_iter().map(searchable).collect();
        }
        for (path, preview) in self.reading.take_ended() {
            let loaded = preview.map(|Preview { picture, facts, about, credit }| Preview {
                picture: context.load_texture("pattern", picture, TextureOptions::LINEAR),
                facts,
                about,
                credit,
            });
            self.previews.insert(path, Some(loaded));
        }
        if self.is_listing() || !self.reading.is_empty() {
            context.request_repaint_after_secs(0.03);
        }
    }

    /// Returns a path from the folder.
    pub fn within<'a>(&self, path: &'a Path) -> &'a Path {
        self.folder.as_ref().and_then(|it| path.strip_prefix(it).ok()).unwrap_or(path)
    }

    /// Returns the files whose paths have every word of `query`.
    pub fn search(&self, query: &str) -> Vec<PathBuf> {
        let words = Vec::from_iter(query.split_whitespace().map(simplify_name));
        let found =
            self.files.iter().filter(|(_, name)| words.iter().all(|word| name.contains(word)));
        found.map(|it| it.0.clone()).collect()
    }

    /// Returns a file's preview, or why Vida cannot open it. If that is not known yet, it starts to read the file.
    pub fn preview(
        &mut self,
        context: &egui::Context,
        path: &Path,
    ) -> Option<&Result<Preview, Message>> {
        if !self.previews.contains_key(path) {
            context.request_repaint_after_secs(0.03);
            if self.previews.len() > MOST_PREVIEWS {
                self.previews.retain(|_, preview| preview.is_none());
            }
            if self.previews.values().filter(|it| it.is_none()).count() < MOST_READING {
                let path = path.to_owned();
                self.previews.insert(path.clone(), None);
                self.reading.push(Task::spawn(async move |_| (path.clone(), read(&path))));
            }
        }
        self.previews.get(path)?.as_ref()
    }
}
