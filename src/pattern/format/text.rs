//! Splits a text into lines and values.

use std::str::FromStr;

use super::Problem;

/// A line without surrounding whitespace or e-mail quote marks.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The line number, from 1.
    pub number: usize,
    /// The number of bytes trimmed from the start.
    pub indent: usize,
    pub text: &'a str,
}

/// Splits at any kind of line ending: LF, CRLF or CR.
fn all_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

pub fn line_count(text: &str) -> usize {
    all_lines(text).count()
}

/// The lines that are not blank.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let is_blank =
        |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a' | '\0');
    (1..)
        .zip(all_lines(text))
        .map(move |(number, whole)| {
            let text = whole.trim_start_matches(|c| is_blank(c) || c == '>');
            Line { number, indent: whole.len() - text.len(), text: text.trim_end_matches(is_blank) }
        })
        .filter(|line| !line.text.is_empty())
}

/// Whether a line begins with a capitalised word, which cells never do.
pub fn begins_with_word(line: &str) -> bool {
    let mut letters = line.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.take(2).filter(|c| c.is_lowercase()).count() == 2
}

/// Strips a prefix, ignoring ASCII case.
pub fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn value<T: FromStr>(text: &str) -> Result<T, Problem> {
    text.trim().parse().map_err(|_| Problem::unreadable(text))
}

/// Parses comma-separated values.
pub fn values<T: FromStr>(text: &str) -> Result<Vec<T>, Problem> {
    text.split(',').map(value).collect()
}
