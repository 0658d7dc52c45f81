//! Cells on the CPU, the files that hold them, and the built-in patterns.

mod about;
mod cells;
pub mod collection;
mod edges;
pub mod format;
mod geometry;
pub mod library;
mod linking;
pub mod objects;
pub mod quadtree;
mod raster;
mod topology;
mod transform;
mod velocity;

use std::borrow::Cow;
use std::sync::Arc;

use glam::UVec3;

pub use about::About;
pub use cells::{Pattern, Shelf, State};
pub use edges::Edges;
pub use geometry::{CellText, FURTHEST, Region, SizeText, max_side, max_span};
pub use raster::{RasterOptions, is_image};
pub use topology::{Gluing, Topology};
pub use transform::{Thumbnail, Turn};
pub use velocity::Velocity;

use crate::rule::Rule;
use crate::words::Message;

/// A pattern with the metadata of its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PatternFile {
    pub pattern: Pattern,
    pub rule: Option<Rule>,
    /// The bounded world that the pattern lives in.
    pub world: Option<(UVec3, Edges)>,
    pub generation: u64,
    /// Whole comment lines, each with its `#` and letter and its line end.
    pub comments: Arc<str>,
    /// Notices for the user about how the file was read.
    pub notices: Vec<Message>,
}

impl PatternFile {
    /// Splits the cells into those on the board and those outside it, in the *margin* of an open world.
    pub fn board_and_margin(&self) -> (Cow<'_, Pattern>, Pattern) {
        match self.world {
            Some((size, Edges::Open)) => {
                let (board, margin) = self.pattern.split(Region::centred(size));
                (Cow::Owned(board), margin)
            }
            _ => (Cow::Borrowed(&self.pattern), Pattern::default()),
        }
    }

    /// Returns the file in the format that suits a deck or a link: macrocell if that is far shorter, or else RLE.
    pub fn to_text(&self) -> String {
        let is_repetitive = self.pattern.stored_tree().is_some_and(|it| it.is_repetitive());
        self.written_by(if is_repetitive {
            format::Writer::MACROCELL
        } else {
            format::Writer::default()
        })
    }

    /// Returns the file as RLE, or as RLE3 for a 3D rule.
    pub fn to_rle(&self) -> String {
        self.written_by(format::Writer::default())
    }

    fn written_by(&self, writer: format::Writer) -> String {
        let mut text = Vec::new();
        writer.write(self, &mut text).expect("writing to memory cannot fail");
        String::from_utf8(text).expect("it is made of texts")
    }
}
