//! Finds the header and the cells among whatever else a file holds.

use std::borrow::Cow;

use super::body::Body;
use crate::pattern::format::header::{self, Header, continues_size, find_size};
use crate::pattern::format::{Canvas, MOST_DEBRIS, Problem, ReadError, text};
use crate::pattern::{Edges, PatternFile, Region};

/// Whether a line could only be cells. Letters beyond the usual ones need a `$` to vouch for them.
pub fn is_cells(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let has_rows = cells.contains('$');
    let fits = |c: char| match c {
        '0'..='9' | 'b' | 'o' | 'B' | 'O' | 'A' | '.' | '$' => true,
        'C'..='X' | 'p'..='z' | '/' => has_rows,
        _ => c.is_whitespace(),
    };
    (has_rows || !text::begins_with_word(line))
        && cells.chars().all(fits)
        && !cells.chars().all(|c| c.is_ascii_digit())
}

/// Whether a line is words, and not cells with a slip in them.
fn is_prose(line: &str) -> bool {
    let is_foreign = |c: &char| {
        c.is_lowercase() && !matches!(c, 'a' | 'b' | 'o' | 'p'..='z') || "[]`:".contains(*c)
    };
    let start = line.chars().take_while(|c| !"!#".contains(*c)).take(16);
    (start.filter(is_foreign).count() >= 2 || text::begins_with_word(line)) && !line.contains('$')
}

/// The size line with the next joined on, if it takes both to spell a well-known rule.
fn rejoined(size_line: &str, next: &str) -> Option<String> {
    let names_rule = |line: &str| {
        let mut header = Header::default();
        let is_whole = header.read_size_line(line).is_ok_and(str::is_empty);
        is_whole && header.rule.is_some_and(|rule| rule.name().is_some())
    };
    let joined = (next.len() < 20).then(|| [size_line, next].concat())?;
    (!names_rule(size_line) && names_rule(&joined)).then_some(joined)
}

/// Puts back the line breaks of a file that has become a single comment.
pub fn unfolded(text: &str) -> Cow<'_, str> {
    let mut lines = text::lines(text);
    match (lines.next(), lines.next()) {
        (Some(only), None) if only.text.starts_with('#') => match find_size(only.text) {
            Some(at) => {
                format!("{}\n{}", only.text[..at].replace('#', "\n#"), &only.text[at..]).into()
            }
            None => text.into(),
        },
        _ => text.into(),
    }
}

pub fn read(text: &str, canvas: Canvas) -> Result<PatternFile, ReadError> {
    let contents =
        || text::lines(text).filter(|line| !line.text.starts_with('#')).take(MOST_DEBRIS);
    let size_line = contents().find(|line| find_size(line.text).is_some());
    let first = size_line.or_else(|| contents().find(|line| is_cells(line.text)));
    let first = first.ok_or(Problem::NotAPattern)?.number;

    let mut header = Header::default();
    let mut lines = text::lines(text);
    let mut first_cells = None;
    while first_cells.is_none()
        && let Some(line) = lines.next()
    {
        let at_line = |problem: Problem| problem.at(line.number);
        if header.read_remark(line.text).map_err(at_line)? || line.number < first {
            continue;
        }
        let size = find_size(line.text).filter(|_| line.number == first);
        let cells = match size.or(continues_size(line.text).then_some(0)) {
            Some(at) => {
                match lines.clone().next().and_then(|next| rejoined(&line.text[at..], next.text)) {
                    Some(whole) => {
                        header.read_size_line(&whole).map_err(at_line)?;
                        lines.next();
                        continue;
                    }
                    None => header.read_size_line(&line.text[at..]).map_err(at_line)?,
                }
            }
            None => line.text,
        };
        first_cells = (!cells.is_empty() && !cells.starts_with('#'))
            .then_some(text::Line { text: cells, ..line });
    }

    let mut lines = first_cells.into_iter().chain(lines);
    let opening = lines.clone().filter(|line| !line.text.starts_with('#')).take(MOST_DEBRIS);
    let mut body = Body::new(&header, canvas.clone(), opening.map(|line| line.text));
    let (mut comments, mut has_second) = (Vec::new(), false);
    let mut is_over = false;
    while let Some(line) = lines.next() {
        if line.text.starts_with('#') {
            comments.extend((!has_second).then(|| header::inert(line.text)));
        } else if is_over || body.ended {
            has_second |= find_size(line.text) == Some(0);
        } else if is_prose(line.text) && !lines.clone().any(|later| later.text.contains('$')) {
            is_over = true;
        } else {
            body.read_line(line.text).map_err(|problem| problem.at(line.number))?;
        }
    }
    let (ended, cells) = (body.ended, body.finish());
    let mut margin = Body::new(&header, canvas, [header.margin.1.as_str()].into_iter());
    margin.read_line(&header.margin.1)?;
    let margin = margin.finish().into_moved(header.margin.0);

    header.comments.extend(comments);
    if !ended {
        header.notices.push("the pattern has no final \"!\", so it may have been cut short".into());
    }
    if has_second {
        header.notices.push("there are several patterns, and only the first was read".into());
    }
    let mut file = header.finish(cells)?;
    if !file.board_and_margin().1.is_empty() {
        return Err(Problem::OffBoard.into());
    }
    match file.world {
        Some((size, Edges::Open)) if margin.split(Region::centred(size)).0.is_empty() => {
            file.pattern.add(&margin)
        }
        _ if margin.is_empty() => {}
        _ => return Err(Problem::OffBoard.into()),
    }
    Ok(file)
}
