//! Finds the header and the cells among whatever else a file holds.

use std::borrow::Cow;

use super::body::Body;
use crate::pattern::format::line_kinds::{is_rle_cells, resembles_cells};
use crate::pattern::format::text::{self, Line};
use crate::pattern::format::unread::SEVERAL_PATTERNS;
use crate::pattern::format::{
    Canvas, Header, MOST_JUNK_LINES, Problem, ReadError, Stream, size_line,
};
use crate::pattern::{Edges, Pattern, PatternFile, Region};
use crate::words::message;

/// Whether a line is prose, rather than cells with a typo.
fn is_prose(line: &str) -> bool {
    let is_foreign = |c: &char| {
        c.is_lowercase() && !matches!(c, 'a' | 'b' | 'o' | 'p'..='z') || "[]`:".contains(*c)
    };
    let start = line.chars().take_while(|c| !"!#".contains(*c)).take(16);
    (start.filter(is_foreign).count() >= 2 || text::begins_with_word(line)) && !line.contains('$')
}

/// Joins the next line to the size line, if a line break has split a well-known rule between them.
fn rejoined(size_line: &str, next: &str) -> Option<String> {
    let names_rule = |line: &str| {
        let mut header = Header::default();
        let is_whole = header.read_size_line(line).is_ok_and(str::is_empty);
        is_whole && header.rule().is_some_and(|rule| rule.is_well_known())
    };
    let joined = (next.len() < 20).then(|| [size_line, next].concat())?;
    (!names_rule(size_line) && names_rule(&joined)).then_some(joined)
}

/// Restores the line breaks of a file whose lines were joined into a single comment.
pub fn restore_line_breaks(text: &str) -> Cow<'_, str> {
    let mut lines = text::lines(text);
    match (lines.next(), lines.next()) {
        (Some(only), None) if only.text.starts_with('#') => match size_line::find(only.text) {
            Some(at) => {
                format!("{}\n{}", only.text[..at].replace('#', "\n#"), &only.text[at..]).into()
            }
            None => text.into(),
        },
        _ => text.into(),
    }
}

/// Reads the header. Returns the first line of cells, which may be the rest of the size line.
fn read_header<'t>(
    lines: &mut (impl Iterator<Item = Line<'t>> + Clone),
    header: &mut Header,
) -> Result<Option<Line<'t>>, ReadError> {
    let contents = lines.clone().filter(|line| !line.text.starts_with('#')).take(MOST_JUNK_LINES);
    let size_line = contents.clone().find(|line| size_line::find(line.text).is_some());
    let first = size_line.or_else(|| { contents }.find(|line| is_rle_cells(line.text)));
    let first = first.ok_or(Problem::NotAPattern)?.number;
    while let Some(line) = lines.next() {
        let at_line = |problem: Problem| problem.at(line.number);
        if header.read_comment(line.text).map_err(at_line)? {
            // The size line may have run into the comment above it.
            if size_line.is_none() && size_line::find(line.text).is_some() {
                header.unread.look_for_rule(line);
            }
            continue;
        }
        let size = size_line::find(line.text).filter(|_| line.number == first);
        let mut left = line.text;
        if let Some(at) = size.or(size_line::is_part(line.text).then_some(0)) {
            header.unread.add(Line { text: &line.text[..at], ..line });
            let next = lines.clone().next().filter(|_| line.number >= first);
            if let Some(whole) = next.and_then(|next| rejoined(&line.text[at..], next.text)) {
                header.read_size_line(&whole).map_err(at_line)?;
                lines.next();
                continue;
            }
            left = header.read_size_line(&line.text[at..]).map_err(at_line)?;
        }
        if line.number < first {
            header.unread.add(Line { text: left, ..line });
        } else if !left.is_empty() && !left.starts_with('#') {
            return Ok(Some(Line { text: left, ..line }));
        }
    }
    Ok(None)
}

pub fn read(
    text: &str,
    rest: Stream,
    mut header: Header,
    canvas: Canvas,
) -> Result<PatternFile, ReadError> {
    let mut lines = text::lines(text);
    let first_cells = read_header(&mut lines, &mut header)?;
    let lines = first_cells.into_iter().chain(lines);
    let opening = lines.clone().filter(|line| !line.text.starts_with('#')).take(MOST_JUNK_LINES);
    let margin = read_margin(&header, &canvas)?;

    let mut body = Body::new(&header, canvas, opening.map(|line| line.text));
    // Prose ends the cells only after the last row has begun.
    let last_row =
        rest.is_over().then(|| text::line_count(&text[..text.rfind('$').map_or(0, |at| at + 1)]));
    let (mut is_over, mut has_second) = (false, false);
    let read_line = |line: Line| {
        if has_second {
            return Ok(false);
        }
        if line.text.starts_with('#') {
            header.keep_as_comment(line.text);
            if text::strip_prefix(line.text, "#r ").is_some() {
                header.unread.look_for_rule(line);
            } else if !is_over && !body.ended && resembles_cells(&line.text[1..]) {
                header.unread.add_cells(line);
            }
        } else if is_over || body.ended {
            has_second = size_line::find(line.text).is_some();
            header.unread.add(Line { text: if has_second { "" } else { line.text }, ..line });
        } else if last_row.is_some_and(|last| line.number >= last) && is_prose(line.text) {
            is_over = true;
            header.unread.add(line);
        } else {
            let before = body.cursor;
            let left = body.read_line(line.text)?;
            has_second = body.ended && size_line::find(left).is_some();
            header.unread.add(Line { text: if has_second { "" } else { left }, ..line });
            return Ok(body.cursor != before);
        }
        Ok(false)
    };
    rest.read_lines(text, lines, read_line)?;

    if !body.ended {
        header.notices.push(message!("no-final-mark"));
    }
    if has_second {
        header.notices.push(SEVERAL_PATTERNS);
    }
    let cells = body.finish();
    Ok(with_margin(header.finish(cells)?, margin)?)
}

/// Parses the margin cells of an open board from the header.
pub fn read_margin(header: &Header, canvas: &Canvas) -> Result<Pattern, Problem> {
    let mut margin = Body::new(header, Canvas::new(canvas.limits), [&*header.margin.1].into_iter());
    margin.read_line(&header.margin.1)?;
    Ok(margin.finish().into_moved(header.margin.0))
}

/// Adds the `margin` cells to a file. Refuses any cell that is on the wrong side of the board's edge.
pub fn with_margin(mut file: PatternFile, margin: Pattern) -> Result<PatternFile, Problem> {
    if !file.board_and_margin().1.is_empty() {
        return Err(Problem::OffBoard);
    }
    match file.world {
        Some((size, Edges::Open)) if margin.split(Region::centred(size)).0.is_empty() => {
            file.pattern.add(&margin)
        }
        _ if margin.is_empty() => {}
        _ => return Err(Problem::OffBoard),
    }
    Ok(file)
}
