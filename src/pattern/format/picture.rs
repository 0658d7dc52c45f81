//! Formats that draw their cells, a row to a line: plaintext, and Life 1.05 with its `#P` blocks.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::{I64Vec2, IVec3};

use super::header::{Header, find_size, is_life, strip_prefix};
use super::list::{self, Anchor};
use super::text::{self, Line};
use super::{Canvas, Problem, ReadError};
use crate::pattern::{Pattern, PatternFile, Region};

const ALIVE: [char; 5] = ['O', 'o', '*', 'X', 'x'];

fn is_cell(c: char) -> bool {
    c == '.' || ALIVE.contains(&c)
}

pub fn is_row(line: &str) -> bool {
    line.chars().all(|c| is_cell(c) || c.is_whitespace())
}

/// What is wrong with a line that is no row, and whether it is close enough to have been meant as one.
fn slip(line: &str) -> (Problem, bool) {
    let slip = line.chars().find(|&c| !is_cell(c) && !c.is_whitespace()).unwrap_or_default();
    let cells = line.chars().filter(|&c| is_cell(c)).count();
    (Problem::Unexpected(slip), 2 * cells >= line.chars().count() && !text::begins_with_word(line))
}

/// How the rows are laid out on the page.
struct Style {
    /// Where spaces stand for dead cells, the indent that all rows share.
    indent: Option<usize>,
    is_double_spaced: bool,
}

impl Style {
    fn of<'a>(rows: impl Iterator<Item = Line<'a>> + Clone) -> Self {
        let has_dots = rows.clone().any(|row| row.text.contains('.'));
        let gaps = rows.clone().zip(rows.clone().skip(1)).map(|(a, b)| b.number - a.number);
        Self {
            is_double_spaced: gaps.clone().count() > 1 && { gaps }.all(|gap| gap == 2),
            indent: rows.map(|row| row.indent).min().filter(|_| !has_dots),
        }
    }
}

/// Puts back the line breaks of rows that have become the words of a single line.
fn unfolded(text: &str) -> Cow<'_, str> {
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

pub fn read(text: &str, mut canvas: Canvas) -> Result<PatternFile, ReadError> {
    let text = &*unfolded(text);
    // Beside a picture drawn in O, a line of stars is an ornament.
    let draws_with = |marks: &[char]| {
        text::lines(text)
            .any(|line| line.text.contains('.') && line.text.contains(marks) && is_row(line.text))
    };
    let has_ornaments = text.contains('*') && draws_with(&['O', 'o']) && !draws_with(&['*']);
    let is_ornament = |line: &str| has_ornaments && line.chars().all(|c| c == '*' || c == ' ');
    let rows = text::lines(text).filter(|line| is_row(line.text) && !is_ornament(line.text));
    let style = Style::of(rows.clone());
    let mut header = Header::default();
    let mut anchor = Anchor::default();
    let numbers = rows.map(|row| row.number);
    let within = numbers.clone().next().unwrap_or(0)..numbers.last().unwrap_or(0);
    // In plaintext a blank line is an empty row, and in Life 1.05 it is nothing.
    let mut counts_blanks = !style.is_double_spaced;
    let mut cursor = I64Vec2::ZERO;
    let mut is_placed = false;
    let mut before = 0;
    for line in text::lines(text) {
        let at_line = |problem: Problem| problem.at(line.number);
        if counts_blanks && line.number > within.start {
            cursor.y = cursor.y.saturating_add((line.number - before - 1) as i64);
        }
        before = line.number;
        counts_blanks &= !is_life(line.text);
        if is_ornament(line.text) && !within.contains(&line.number) {
            continue;
        } else if is_row(line.text) {
            read_row(line, &style, &mut |x| {
                anchor.add(&mut canvas, cursor.saturating_add(I64Vec2::X * x))
            })
            .map_err(at_line)?;
            cursor.y = cursor.y.saturating_add(1);
        } else if let Some(place) = block_position(line.text) {
            cursor = place.unwrap_or_default();
            counts_blanks = false;
            is_placed |= place.is_some();
        } else if let Some(comment) = line.text.strip_prefix('!') {
            header.read_remark(&as_rle_comment(comment)).map_err(at_line)?;
        } else if let Some(at) = find_size(line.text).filter(|_| !line.text.starts_with('#')) {
            header.read_size_line(&line.text[at..]).map_err(at_line)?;
        } else if !header.read_remark(line.text).map_err(at_line)? {
            let (problem, is_close) = slip(line.text);
            if is_close || within.contains(&line.number) {
                return Err(at_line(problem));
            }
        }
    }
    if style.is_double_spaced {
        header.notices.push("the blank line after every row was not read as an empty row".into());
    }
    header.position = anchor.position().filter(|_| is_placed);
    Ok(header.finish_flat(canvas.finish())?)
}

fn read_row(
    row: Line,
    style: &Style,
    add: &mut impl FnMut(i64) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let first = style.indent.map_or(0, |indent| (row.indent - indent) as i64);
    let cells = row.text.chars().filter(|c| style.indent.is_some() || !c.is_whitespace());
    (first..).zip(cells).filter(|(_, c)| ALIVE.contains(c)).try_for_each(|(x, _)| add(x))
}

/// Reads `#P x y`, whose numbers may be missing.
fn block_position(line: &str) -> Option<Option<I64Vec2>> {
    match strip_prefix(line, "#P")?.trim() {
        "" => Some(None),
        place => list::cell(place).map(Some),
    }
}

fn as_rle_comment(comment: &str) -> String {
    let labelled = [("Name:", 'N'), ("Author:", 'O'), ("Rule:", 'R')]
        .into_iter()
        .find_map(|(label, letter)| Some((letter, strip_prefix(comment.trim(), label)?)));
    let (letter, text) = labelled.unwrap_or(('C', comment));
    format!("#{letter} {}", text.trim()).trim_end().into()
}

/// Writes the live cells as plaintext.
pub fn write(file: &PatternFile, pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    for comment in &file.comments {
        let (mark, text) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        match mark {
            "#N" => writeln!(out, "!Name: {text}")?,
            "#O" => writeln!(out, "!Author: {text}")?,
            "#C" | "#c" => writeln!(out, "!{text}")?,
            _ => writeln!(out, "!{}", comment.trim_start_matches('#').trim_start())?,
        }
    }
    let bounds = pattern.bounds().unwrap_or(Region::cell(IVec3::ZERO));
    let mut runs = pattern.runs().filter(|run| run.state == 1).peekable();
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
