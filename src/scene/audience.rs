//! Removes private data from a scene or deck that is shared as a link, a page or a picture.
//!
//! A shared copy has no TOML comments, no paths on the speaker's computer, and no notes unless they were asked for.

use std::sync::Arc;

use toml::{Table, Value};

use super::{Deck, Scene, Start, TranslatableText};
use crate::pattern::PatternFile;

/// Whether the speaker's notes are shared too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notes {
    Private,
    Included,
}

impl Notes {
    pub fn included_if(is_asked: bool) -> Self {
        if is_asked { Self::Included } else { Self::Private }
    }
}

/// Whether `line` is the comment in which a saved deck may name the image file that its cells were made from.
fn names_picture(line: &str) -> bool {
    let name = line.strip_prefix("#C From ").unwrap_or_default().trim_end().to_lowercase();
    ["png", "jpg", "jpeg", "pbm", "pgm", "ppm", "pnm"]
        .contains(&name.rsplit('.').next().unwrap_or_default())
}

fn without_picture_names(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !names_picture(line)).collect()
}

impl Scene {
    pub fn for_audience(&self, notes: Notes) -> Self {
        let mut scene = self.clone();
        if let Start::Cells(file) = &mut scene.setup.start
            && file.comments.lines().any(names_picture)
        {
            let comments = without_picture_names(&file.comments).into();
            *file = PatternFile { comments, ..PatternFile::clone(file) }.into();
        }
        if notes == Notes::Private {
            scene.notes = TranslatableText::default();
            for step in &mut scene.steps {
                (step.keys.notes, Arc::make_mut(&mut step.scene).notes) = Default::default();
            }
        }
        scene
    }
}

impl Deck {
    pub fn text_for_audience(&self, notes: Notes) -> String {
        // Parsing into a plain `Table` drops the comments.
        let mut deck: Table = self.portable_text().parse().expect("it has been read before");
        for slide in tables_in(&mut deck, "slide") {
            if let Some(Value::String(cells)) = slide.get_mut("cells") {
                *cells = without_picture_names(cells);
            }
            if notes == Notes::Private {
                slide.remove("notes");
                tables_in(slide, "step").for_each(|step| _ = step.remove("notes"));
            }
        }
        deck.to_string()
    }
}

fn tables_in<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    table
        .get_mut(key)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter_map(Value::as_table_mut)
}
