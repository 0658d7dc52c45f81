//! Reads and writes pattern files. A file's format is detected from its contents. See `docs/formats.md`.

mod apgcode;
mod canvas;
mod catagolue_soup;
mod error;
mod foreign;
mod header;
mod line_kinds;
mod list;
mod macrocell;
mod mcell;
mod picture;
mod rle;
mod size_line;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod topology;
mod unread;
mod writer;

use std::io::Read;

pub use apgcode::{Apgcode, cells_of_code, layers_of};
use canvas::Canvas;
pub use catagolue_soup::CatagolueSoup;
use error::Problem;
pub use error::ReadError;
use header::Header;
pub use rle::snippet;
use stream::Stream;
pub use topology::{RuleInWorld, read_topology};
pub use writer::{FormatError, Writer};

use super::PatternFile;
use crate::platform;
use crate::rule::{Dimensions, Rule};

/// The most lines of junk, such as a title or forum text, that may precede a pattern.
const MOST_JUNK_LINES: usize = 200;

/// Returns the memory budget of a world in bytes, from which a file's limits are derived. It is called only for a large
/// file, since it may have to find an adapter.
pub type Budget<'a> = &'a dyn Fn() -> u64;

/// The budget for files that are known to be small.
pub const NO_BUDGET: Budget<'static> = &|| 0;

/// Settings that override a file's own. A file is not refused for a bad value that is overridden.
#[derive(Clone, Copy, Default)]
pub struct Overrides<'a> {
    /// The rule as the user typed it.
    pub rule: Option<&'a str>,
    pub has_size: bool,
    pub has_edges: bool,
}

#[derive(Clone, Copy)]
struct Limits<'a> {
    budget: Budget<'a>,
    /// The bytes of text that any file may have, whatever the budget. The file's cells may take twice as much.
    allowance: u64,
    /// Whether a macrocell file on the plane may have more tiles than the budget holds, and lie anywhere.
    is_for_hashlife: bool,
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    limits: Limits<'a>,
    overrides: Overrides<'a>,
}

impl<'a> Reader<'a> {
    pub fn within(budget: Budget<'a>) -> Self {
        let allowance = platform::HOST.reader_allowance;
        Self {
            limits: Limits { budget, allowance, is_for_hashlife: false },
            overrides: Overrides::default(),
        }
    }

    pub fn under(self, overrides: Overrides<'a>) -> Self {
        Self { overrides, ..self }
    }

    /// Lifts the limits on a pattern that HashLife can step as a quadtree. The caller must check its size before it
    /// uses the pattern in any other way.
    pub fn for_hashlife(self, is_for_hashlife: bool) -> Self {
        Self { limits: Limits { is_for_hashlife, ..self.limits }, ..self }
    }

    /// Refuses a file of `length` bytes if that is too long, before anything is read.
    pub fn check_length(self, length: u64) -> Result<(), ReadError> {
        Ok(stream::check_length(length, self.limits)?)
    }

    /// Reads any format.
    pub fn read(self, source: impl Read + 'a) -> Result<PatternFile, ReadError> {
        let (text, rest) = Stream::open(source, self.limits)?;
        foreign::refuse(&text, rest.is_over())?;
        if let Some(code) = Apgcode::find(&text).filter(|_| rest.is_over()) {
            let chosen = self.overrides.rule.and_then(|it| Rule::parse(it, Dimensions::Two).ok());
            return Ok(code.file(chosen).map_err(Problem::Code)?);
        }
        let (header, canvas) = (Header::new(&text, self.overrides), Canvas::new(self.limits));
        if text::lines(&text).take(MOST_JUNK_LINES).any(macrocell::is_signature) {
            return macrocell::read(&text, rest, header, canvas);
        }

        if text::lines(&text).take(MOST_JUNK_LINES).any(mcell::is_signature) {
            return mcell::read(&text, rest, header, canvas);
        }
        let text = rle::restore_line_breaks(&text);
        let contents = first_contents(&text);
        let is_rle = match contents.iter().position(|line| size_line::find(line).is_some()) {
            Some(at) => {
                contents.len() < at + 3
                    || !contents[at + 1..].iter().all(|it| line_kinds::is_row(it))
            }
            None => contents
                .iter()
                .any(|line| line_kinds::is_rle_cells(line) && line.contains(['$', '!'])),
        };
        if is_rle {
            return rle::read(&text, rest, header, canvas);
        }
        let text = picture::with_hashes_as_cells(&text);
        let contents = first_contents(&text);
        if contents.iter().any(|line| line_kinds::is_row(line)) {
            picture::read(&text, rest, header, canvas)
        } else if contents.iter().any(|line| list::cell(line).is_some())
            || contents.is_empty()
                && text::lines(&text).any(|line| header::is_life_1_header(line.text))
        {
            list::read(&text, rest, header, canvas)
        } else if rest.is_over() && text.trim().is_empty() {
            Err(Problem::Empty.into())
        } else {
            Err(Problem::NotAPattern.into())
        }
    }
}

/// The first lines that are not comments.
fn first_contents(text: &str) -> Vec<&str> {
    let contents = text::lines(text).filter(|line| !line.text.starts_with(['#', '!']));
    contents.take(MOST_JUNK_LINES).map(|line| line.text).collect()
}

#[cfg(test)]
pub fn read(bytes: &[u8]) -> Result<PatternFile, ReadError> {
    Reader::within(NO_BUDGET).read(bytes)
}
