//! Decompresses and decodes a file's text in bounded memory.
//!
//! The first part, the *opening*, is held whole, so that a parser can look ahead and tolerate mangled files. Nearly
//! every file ends within it. The rest is read a piece at a time and must be mostly cells, which stops a gzip bomb or
//! an endless stream but admits the largest world that Vida can save.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

use super::text::{self, Line};
use super::{Limits, Problem, ReadError};

/// The ratio of the opening's length to a piece's. A piece is still longer than any row of cells.
const PIECES: u64 = 8;
/// A byte of the memory budget holds four cells, and the longest RLE has just over a byte for each.
const BYTES_PER_BUDGET_BYTE: u64 = 5;

pub struct Stream<'a> {
    source: Box<dyn Read + 'a>,
    is_gzipped: bool,
    /// What has been read of the next line.
    carried: Vec<u8>,
    is_over: bool,
    limits: Limits<'a>,
}

pub fn check_length(length: u64, Limits { budget, allowance, .. }: Limits) -> Result<(), Problem> {
    let most = || budget().saturating_mul(BYTES_PER_BUDGET_BYTE).saturating_add(allowance);
    if length > allowance && length > most() { Err(Problem::LongFile(most())) } else { Ok(()) }
}

impl<'a> Stream<'a> {
    /// Returns the opening, and the stream of the remaining text.
    pub fn open(source: impl Read + 'a, limits: Limits<'a>) -> Result<(String, Self), Problem> {
        let source = Box::new(source);
        let mut stream =
            Self { source, is_gzipped: false, carried: Vec::new(), is_over: false, limits };
        // A web server may have gzipped the file a second time.
        for _ in 0..2 {
            let mut magic = Vec::new();
            stream.read_into(&mut magic, 2)?;
            let is_packed = magic == b"\x1f\x8b";
            let whole = Cursor::new(magic).chain(stream.source);
            stream.source =
                if is_packed { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) };
            stream.is_gzipped |= is_packed;
        }
        stream.source = Box::new(crate::text::decoder(stream.source));
        Ok((stream.next_piece(limits.allowance)?, stream))
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    fn read_into(&mut self, bytes: &mut Vec<u8>, most: u64) -> Result<u64, Problem> {
        let problem: fn(io::Error) -> _ =
            if self.is_gzipped { Problem::Gzip } else { Problem::Unreadable };
        self.source.by_ref().take(most).read_to_end(bytes).map(|it| it as u64).map_err(problem)
    }

    /// Reads about `length` bytes, ending at a line break unless one line is longer than that.
    fn next_piece(&mut self, length: u64) -> Result<String, Problem> {
        let mut piece = std::mem::take(&mut self.carried);
        self.is_over = self.read_into(&mut piece, length)? < length;
        let last = |end: u8| piece.iter().rposition(|&byte| byte == end);
        if !self.is_over
            && let Some(at) = last(b'\n').or_else(|| last(b'\r'))
        {
            self.carried = piece.split_off(at + 1);
        }
        // Only a line that is longer than the piece can be cut in the middle of a character.
        Ok(String::from_utf8(piece)
            .unwrap_or_else(|cut| String::from_utf8_lossy(cut.as_bytes()).into_owned()))
    }

    /// Calls `read` with the `unread` lines of the `opening`, then all later lines. `read` returns whether a line was
    /// cells.
    pub fn read_lines<'t>(
        mut self,
        opening: &str,
        unread: impl Iterator<Item = Line<'t>>,
        mut read: impl FnMut(Line) -> Result<bool, Problem>,
    ) -> Result<(), ReadError> {
        for line in unread {
            read(line).map_err(|problem| problem.at(line.number))?;
        }
        let mut before = if self.is_over { 0 } else { text::line_count(opening) };
        let (mut length, mut junk) = (opening.len() as u64, 0u64);
        while !self.is_over {
            let piece = self.next_piece(self.limits.allowance / PIECES)?;
            let mut cells = 0;
            for line in text::lines(&piece) {
                let line = Line { number: before + line.number, ..line };
                if read(line).map_err(|problem| problem.at(line.number))? {
                    cells += line.indent + line.text.len() + "\r\n".len();
                }
            }
            before += text::line_count(&piece);
            length += piece.len() as u64;
            junk += piece.len().saturating_sub(cells) as u64;
            if junk > self.limits.allowance {
                return Err(Problem::TooMuchJunk(self.limits.allowance).into());
            }
            check_length(length, self.limits)?;
        }
        Ok(())
    }
}
