//! Reads the files of Mirek Wojtowicz's MCell, whose cells are RLE on lines that begin with `#L`.

use glam::UVec3;

use super::rle::Body;
use super::text::{self, Line, strip_prefix, value};
use super::{Canvas, Header, Problem, ReadError, Stream};
use crate::pattern::PatternFile;
use crate::words::{excerpt, message};

pub fn is_signature(line: Line) -> bool {
    strip_prefix(line.text, "#MCell").is_some()
}

/// Returns a line's keyword in capitals, and the rest of it.
fn parts(line: &str) -> (String, &str) {
    let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (keyword.to_ascii_uppercase(), rest.trim())
}

/// Returns the rule as Golly would spell it, with the board as its suffix.
fn rule_of(text: &str) -> Result<String, Problem> {
    let field = |name| {
        text::lines(text).map(|line| parts(line.text)).find(|it| it.0 == name).map(|it| it.1)
    };
    let game = field("#GAME").unwrap_or("Life");
    let rule = match (&*game.to_lowercase(), field("#RULE")) {
        ("life" | "generations", rule) => rule.unwrap_or("23/3").into(),
        // The totals include the cell itself.
        ("vote for life", Some(totals)) => {
            let counts = |own| {
                totals
                    .chars()
                    .filter_map(move |it| char::from_digit(it.to_digit(10)?.checked_sub(own)?, 9))
            };
            format!("B{}/S{}", String::from_iter(counts(0)), String::from_iter(counts(1)))
        }
        _ => {
            return Err(Problem::OtherFormat(
                message!("format-mcell", game = excerpt(game)),
                message!("format-mcell-advice"),
            ));
        }
    };
    let Some(board) = field("#BOARD") else { return Ok(rule) };
    let (width, height) = board.split_once(['x', 'X']).ok_or_else(|| Problem::unreadable(board))?;
    let edges = if field("#WRAP").map_or(Ok(1), value::<u8>)? == 0 { 'P' } else { 'T' };
    Ok(format!("{rule}:{edges}{},{}", value::<u32>(width)?, value::<u32>(height)?))
}

pub fn read(
    text: &str,
    rest: Stream,
    mut header: Header,
    canvas: Canvas,
) -> Result<PatternFile, ReadError> {
    header.read_rule(&rule_of(text)?)?;
    header.has_signature = true;
    let has_two_states = header.states().count.is_none_or(|it| it == 2);
    let letter = |letter: char| match letter {
        // Under a two-state rule, the letters are only the cells' colours.
        'a'..='j' if has_two_states => ' ',
        'A'..='X' if has_two_states => 'A',
        'a'..='j' => (letter as u8 + (b'p' - b'a')).into(),
        other => other,
    };
    let mut body = Body::new(&header, canvas, [".A"].into_iter());
    rest.read_lines(text, text::lines(text), |line| {
        let (before, (keyword, contents)) = (body.cursor, parts(line.text));
        match &*keyword {
            "#L" => _ = body.read_line(&String::from_iter(contents.chars().map(letter)))?,
            "#D" => header.keep_as_comment(format!("#C {contents}").trim_end()),
            "#DIV" if !header.notices.contains(&message!("mcell-diversities")) => {
                header.notices.push(message!("mcell-diversities"))
            }
            _ if keyword.starts_with('#') => {}
            // A mail program may have broken a line of cells.
            _ if before != UVec3::ZERO
                && line.text.chars().all(|it| matches!(it, '0'..='9' | 'A'..='X' | '.' | '$')) =>
            {
                body.read_line(&String::from_iter(line.text.chars().map(letter)))?;
            }
            _ => header.unread.add(line),
        }
        Ok(body.cursor != before)
    })?;
    Ok(header.finish_2d(body.finish())?)
}
