//! Tells whether a line holds cells, as RLE or as a row of plaintext.

use super::text;

pub const ALIVE: [char; 5] = ['O', 'o', '*', 'X', 'x'];

pub fn is_cell(c: char) -> bool {
    c == '.' || ALIVE.contains(&c)
}

pub fn is_row(line: &str) -> bool {
    // The common characters are skipped bytewise first, which is faster on a large file.
    let usual = line.bytes().take_while(|&byte| byte == b'.' || byte == b'O').count();
    line[usual..].chars().all(|c| is_cell(c) || c.is_whitespace())
}

/// Whether a line consists of RLE cells. Uncommon state letters count only if the line also has a `$`.
pub fn is_rle_cells(line: &str) -> bool {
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

/// Whether a line is almost certainly cells, in RLE or plaintext.
pub fn resembles_cells(line: &str) -> bool {
    let is_rle = line.contains(|c: char| "$!".contains(c) || c.is_ascii_digit())
        && line.split('!').next().is_some_and(|cells| cells.contains(['o', 'O', 'A']))
        && is_rle_cells(line);
    is_rle || line.contains('.') && line.contains(ALIVE) && is_row(line)
}
