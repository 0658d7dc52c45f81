//! Life 1.06: the coordinates of a live cell on each line.

use glam::{I64Vec2, I64Vec3};

use super::text::{self, Line};
use super::{Canvas, Header, Problem, ReadError, Stream};
use crate::pattern::{PatternFile, Region, max_span};
use crate::rule::Dimensions;

/// Reads `3 -4`, `3,-4` or `(3, -4)`.
pub fn cell(line: &str) -> Option<I64Vec2> {
    let is_separator = |c: char| c.is_whitespace() || ",;()".contains(c);
    let mut words = line.split(is_separator).filter(|word| !word.is_empty());
    let cell = I64Vec2::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    words.next().is_none().then_some(cell)
}

/// Draws cells relative to the first one, since they may all be far from the origin.
#[derive(Default)]
pub struct RelativeCells {
    first: Option<I64Vec2>,
    /// The least and the greatest offset from the first cell.
    offsets: [I64Vec2; 2],
}

impl RelativeCells {
    pub fn add(&mut self, canvas: &mut Canvas, cell: I64Vec2) -> Result<(), Problem> {
        let offset = cell.saturating_sub(*self.first.get_or_insert(cell));
        let [least, greatest] = [self.offsets[0].min(offset), self.offsets[1].max(offset)];
        let most = max_span(Dimensions::Two);
        if greatest.saturating_sub(least).max_element() >= most.into() {
            return Err(Problem::TooWide(most));
        }
        self.offsets = [least, greatest];
        canvas.add_run(offset.as_ivec2().extend(0), 1, 1)
    }

    pub fn position(&self) -> Option<I64Vec3> {
        self.first.map(|first| first.extend(0))
    }
}

pub fn read(
    text: &str,
    rest: Stream,
    mut header: Header,
    mut canvas: Canvas,
) -> Result<PatternFile, ReadError> {
    let (mut anchor, mut count) = (RelativeCells::default(), 0);
    let read_line = |line: Line| {
        if let Some(cell) = cell(line.text.split('#').next().unwrap_or_default()) {
            anchor.add(&mut canvas, cell)?;
            count += 1;
            // Once there are more lines than cells in the bounding box, they must be duplicates.
            return Ok(count <= Region::centred(canvas.size()).volume());
        }
        if header.read_comment(line.text)? {
            return Ok(false);
        }
        if line.text.starts_with(|c: char| c.is_ascii_digit() || c == '-') && count > 0 {
            return Err(Problem::unreadable(line.text));
        }
        if line.text.contains(char::is_numeric) && !line.text.contains(char::is_alphabetic) {
            header.unread.add_cells(line);
        }
        header.unread.add(line);
        Ok(false)
    };
    rest.read_lines(text, text::lines(text), read_line)?;
    header.position = anchor.position();
    Ok(header.finish_2d(canvas.finish())?)
}
