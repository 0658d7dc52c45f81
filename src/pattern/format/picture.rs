//! Formats that draw their cells, a row to a line: plaintext, and Life 1.05 with its `#P` blocks.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::{I64Vec2, I64Vec3, IVec3};

use super::header::is_life_1_header;
use super::line_kinds::{ALIVE, is_cell, is_row};
use super::list::{self, RelativeCells};
use super::text::{self, Line, strip_prefix};
use super::{Canvas, Header, Problem, ReadError, RuleInWorld, Stream, rle, size_line};
use crate::pattern::{Edges, PatternFile, Region, max_side};
use crate::rule::{Dimensions, Rule};
use crate::words::message;

/// Plaintext comment labels, each with the letter of the equivalent RLE header line.
const LABELS: [(&str, char); 3] = [("Name:", 'N'), ("Author:", 'O'), ("Rule:", 'R')];
/// RLE directives that a plaintext file can hold in a comment.
const DIRECTIVES: [&str; 2] = ["#CXRLE ", "#VIDA "];
/// Whether a line would be a row if `#` were a live cell.
fn is_hashed_row(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| b"#. ".contains(&byte))
}

/// Replaces `#` with `O` in a picture drawn with `#` and dots. A line of only `#` stays a comment if it is wider than
/// the picture, or is above the picture and narrower.
pub fn with_hashes_as_cells(text: &str) -> Cow<'_, str> {
    let is_dotted = |line: &&str| line.contains('.') && is_hashed_row(line);
    let lines = || text::lines(text).map(|line| line.text);
    let has_other_marks = lines().any(|line| is_row(line) && line.contains(ALIVE));
    let widths = lines().filter(|_| !has_other_marks).filter(is_dotted).map(str::len);
    let Some(width) = widths.max() else { return text.into() };
    let mut has_begun = false;
    let redraw = |whole: &'_ str| {
        let line = text::lines(whole).next().map_or("", |line| line.text);
        has_begun |= is_dotted(&line);
        let fits = line.len() == width && width > 1 || has_begun && line.len() <= width;
        if is_hashed_row(line) && fits { whole.replace('#', "O") } else { whole.into() }
    };
    text.split_inclusive(['\n', '\r']).map(redraw).collect::<String>().into()
}

/// Returns the error for a line that is not a valid row, and whether the line was probably meant as a row.
fn row_error(line: &str) -> (Problem, bool) {
    let letter = line.chars().find(|&c| !is_cell(c) && !c.is_whitespace()).unwrap_or_default();
    let cells = line.chars().filter(|&c| is_cell(c)).count();
    let looks_like_row = 2 * cells >= line.chars().count() && !text::begins_with_word(line);
    (Problem::Unexpected(letter), looks_like_row)
}

/// How the rows are laid out on the page.
struct RowLayout {
    /// The indent that all rows share. `None` unless spaces stand for dead cells.
    indent: Option<usize>,
    is_double_spaced: bool,
}

impl RowLayout {
    fn of<'a>(rows: impl Iterator<Item = Line<'a>> + Clone) -> Self {
        let has_dots = rows.clone().any(|row| row.text.contains('.'));
        let gaps = rows.clone().zip(rows.clone().skip(1)).map(|(a, b)| b.number - a.number);
        Self {
            is_double_spaced: gaps.clone().count() > 1 && { gaps }.all(|gap| gap == 2),
            indent: rows.map(|row| row.indent).min().filter(|_| !has_dots),
        }
    }
}

/// Restores the line breaks of a picture whose rows were joined with spaces into one line.
fn restore_line_breaks(text: &str) -> Cow<'_, str> {
    let mut rows = text::lines(text).filter(|line| is_row(line.text));
    match (rows.next(), rows.next()) {
        (Some(only), None)
            if only.text.contains('.') && only.text.split(' ').any(|word| word.len() > 1) =>
        {
            text.replacen(only.text, &only.text.replace(' ', "\n"), 1).into()
        }
        _ => text.into(),
    }
}

pub fn read(
    text: &str,
    rest: Stream,
    mut header: Header,
    mut canvas: Canvas,
) -> Result<PatternFile, ReadError> {
    let text = &*restore_line_breaks(text);
    // Next to a picture drawn with `O`, a line of asterisks is only decoration.
    let draws_with = |marks: &[char]| {
        text::lines(text)
            .any(|line| line.text.contains('.') && line.text.contains(marks) && is_row(line.text))
    };
    let has_ornaments = text.contains('*') && draws_with(&['O', 'o']) && !draws_with(&['*']);
    let is_ornament = |line: &str| has_ornaments && line.chars().all(|c| c == '*' || c == ' ');
    let rows = text::lines(text).filter(|line| is_row(line.text) && !is_ornament(line.text));
    let style = RowLayout::of(rows.clone());
    let mut anchor = RelativeCells::default();
    let numbers = rows.map(|row| row.number);
    let first = numbers.clone().next().unwrap_or(0);
    let within = first..if rest.is_over() { numbers.last().unwrap_or(0) } else { usize::MAX };
    // In plaintext a blank line is an empty row, and in Life 1.05 it is nothing.
    let mut counts_blanks = !style.is_double_spaced;
    let mut cursor = I64Vec2::ZERO;
    let mut is_placed = false;
    let mut previous_line = 0;
    // Returns whether the line was part of the pattern. The stream refuses a file with too many other lines.
    let read_line = |line: Line| {
        if counts_blanks && line.number > within.start {
            cursor.y = cursor.y.saturating_add((line.number - previous_line - 1) as i64);
        }
        previous_line = line.number;
        counts_blanks &= !is_life_1_header(line.text);
        let is_within = within.contains(&line.number);
        if is_ornament(line.text) && !is_within {
            header.unread.add_cells(line);
        } else if is_row(line.text) {
            read_row(line, &style, &mut |x| {
                anchor.add(&mut canvas, cursor.saturating_add(I64Vec2::X * x))
            })?;
            cursor.y = cursor.y.saturating_add(1);
            return Ok(line.number - first <= max_side(Dimensions::Two) as usize
                || line.text.contains(ALIVE));
        } else if let Some(place) = block_position(line.text) {
            cursor = place.unwrap_or_default();
            counts_blanks = false;
            is_placed |= place.is_some();
            return Ok(true);
        } else {
            let is_beside = line.number + 1 == first || line.number - 1 == within.end;
            read_comment(line, &mut header, is_within, is_beside)?;
        }
        Ok(false)
    };
    rest.read_lines(text, text::lines(text), read_line)?;
    if style.is_double_spaced {
        header.notices.push(message!("blank-rows"));
    }
    // A position in a comment gives the picture's top left corner.
    let corner = header.position.or(is_placed.then_some(I64Vec3::ZERO));
    header.position =
        anchor.position().zip(corner).map(|(first, corner)| first.saturating_add(corner));
    let margin = rle::read_margin(&header, &canvas)?;
    Ok(rle::with_margin(header.finish_2d(canvas.finish())?, margin)?)
}

/// Reads a line that is not a row. `is_within`: it lies between rows. `is_beside`: it adjoins the first or last row.
fn read_comment(
    line: Line,
    header: &mut Header,
    is_within: bool,
    is_beside: bool,
) -> Result<(), Problem> {
    let size = size_line::find(line.text).or(size_line::is_part(line.text).then_some(0));
    if let Some(comment) = line.text.strip_prefix('!') {
        header.has_signature |= comment.starts_with("Name:");
        if DIRECTIVES.iter().any(|it| comment.starts_with(it)) {
            header.read_comment(comment)?;
        } else if comment.starts_with('#') {
            header.keep_as_comment(comment);
        } else {
            header.read_comment(&as_rle_comment(comment))?;
        }
    } else if let Some(at) = size.filter(|_| !line.text.starts_with('#')) {
        let left = header.read_size_line(&line.text[at..])?;
        header.unread.add(Line { text: left, ..line });
    } else if header.read_comment(line.text)? {
        let is_drawn = line.text.chars().all(|c| c == '#' || is_cell(c)) && line.text != "#O";
        if is_drawn && (is_within || is_beside && line.text.len() > 1) {
            header.unread.add_cells(line);
        }
    } else {
        let (problem, looks_like_row) = row_error(line.text);
        if looks_like_row || is_within {
            return Err(problem);
        }
        header.unread.add(line);
    }
    Ok(())
}

fn read_row(
    row: Line,
    style: &RowLayout,
    add: &mut impl FnMut(i64) -> Result<(), Problem>,
) -> Result<(), Problem> {
    // A row may have a space after each cell.
    let widest = max_side(Dimensions::Two);
    if row.text.len() > 2 * widest as usize {
        return Err(Problem::TooWide(widest));
    }
    let first = style.indent.map_or(0, |indent| (row.indent - indent) as i64);
    let cells = row.text.chars().filter(|c| style.indent.is_some() || !c.is_whitespace());
    (first..)
        .zip(cells)
        .filter(|(_, c)| *c != '.' && ALIVE.contains(c))
        .try_for_each(|(x, _)| add(x))
}

/// Reads `#P x y`, whose numbers may be missing.
fn block_position(line: &str) -> Option<Option<I64Vec2>> {
    match strip_prefix(line, "#P")?.trim() {
        "" => Some(None),
        place => list::cell(place).map(Some),
    }
}

fn label_of(comment: &str) -> Option<(char, &str)> {
    let after = |(label, letter)| Some((letter, strip_prefix(comment.trim(), label)?));
    LABELS.into_iter().find_map(after)
}

fn as_rle_comment(comment: &str) -> String {
    let (letter, text) = label_of(comment).unwrap_or(('C', comment));
    format!("#{letter} {}", text.trim()).trim_end().into()
}

/// Writes a two-state file as plaintext. What the rows cannot show goes in comment lines.
pub fn write(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    let (pattern, margin) = file.board_and_margin();
    for comment in file.comments.lines() {
        let (mark, text) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        match mark {
            "#N" => writeln!(out, "!Name: {text}")?,
            "#O" => writeln!(out, "!Author: {text}")?,
            "#C" | "#c" if label_of(text).is_none() && !text.starts_with('#') => {
                writeln!(out, "!{text}")?
            }
            // Any other comment keeps its `#` prefix, so that it cannot be mistaken for a label.
            _ => writeln!(out, "!{comment}")?,
        }
    }
    let bounds = pattern.bounds().unwrap_or(Region::cell(IVec3::ZERO));
    let rule = RuleInWorld { rule: file.rule.unwrap_or(Rule::LIFE), world: file.world };
    if rule.rule != Rule::LIFE || !rule.suffix().is_empty() {
        writeln!(out, "!Rule: {rule}")?;
    }
    let is_open = matches!(file.world, Some((_, Edges::Open)));
    if is_open || file.generation > 0 || bounds != Region::centred(bounds.size) {
        let mut lines = Vec::new();
        rle::write_directives(file, bounds, &margin, &mut lines)?;
        String::from_utf8_lossy(&lines).lines().try_for_each(|line| writeln!(out, "!{line}"))?;
    }
    let mut runs = pattern.runs().peekable();
    for y in bounds.min.y..bounds.end().y {
        let mut row = vec![b'.'; bounds.size.x as usize];
        while let Some(run) = runs.next_if(|run| run.first.y == y) {
            row[(run.first.x - bounds.min.x) as usize..][..run.length as usize].fill(b'O');
        }
        row.push(b'\n');
        out.write_all(&row)?;
    }
    Ok(())
}
