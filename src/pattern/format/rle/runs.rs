//! Spells runs of cells as RLE, and breaks that into lines.

use std::io::{self, Write};

use super::body::LETTERS;
use crate::pattern::State;
use crate::pattern::cells::CellRun;

const LINE_LENGTH: usize = 70;

/// RLE with no line breaks.
#[derive(Default)]
pub struct Runs(pub Vec<u8>);

impl Runs {
    pub fn push(&mut self, count: i32, letters: &[u8]) {
        if count > 1 {
            write!(self.0, "{count}").expect("writing to memory cannot fail");
        }
        self.0.extend(letters.iter().filter(|_| count > 0));
    }

    /// Spells a row of a two-state pattern that begins at `left`, given the x and the bits of its words.
    pub fn of_words(words: impl Iterator<Item = (i32, u64)>, left: i32) -> Self {
        // The run that has not ended yet begins at `start`, and is alive if `carry` is 1.
        let (mut runs, mut start, mut end, mut carry) = (Self::default(), left, left, 0);
        for (x, bits) in words.filter(|it| it.1 != 0) {
            if carry == 1 && x != end {
                runs.push(end - start, b"o");
                (start, carry) = (end, 0);
            }
            let (mut ends, mut letter) = (bits ^ (bits << 1 | carry), b"bo"[carry as usize]);
            // A soup's runs are short, and their lengths cannot be predicted. So they are spelled without a branch.
            let (mut short, mut length) = ([0; 256], 0u8);
            while ends != 0 {
                let at = x + ends.trailing_zeros() as i32;
                let count = at - start;
                if (1..10).contains(&count) {
                    short[usize::from(length)] = b'0' + count as u8;
                    length += u8::from(count > 1);
                    short[usize::from(length)] = letter;
                    length += 1;
                } else {
                    runs.0.extend(&short[..std::mem::take(&mut length).into()]);
                    runs.push(count, &[letter]);
                }
                (start, ends, letter) = (at, ends & (ends - 1), letter ^ b'b' ^ b'o');
            }
            runs.0.extend(&short[..length.into()]);
            (end, carry) = (x + 64, bits >> 63);
        }
        runs.push((end - start) * carry as i32, b"o");
        runs
    }

    /// Spells a row that begins at `left`, with a letter for each state.
    pub fn of_states(row: impl Iterator<Item = CellRun>, left: i32) -> Self {
        let (mut runs, mut row, mut end) = (Self::default(), row.peekable(), left);
        while let Some(CellRun { first, length, state }) = row.next() {
            runs.push(first.x - end, b".");
            end = first.x + length as i32;
            while let Some(next) = row.next_if(|it| (it.first.x, it.state) == (end, state)) {
                end += next.length as i32;
            }
            let (prefix, letter) = ((state - 1) / LETTERS as State, (state - 1) % LETTERS as State);
            runs.push(end - first.x, &[b'o' + prefix, b'A' + letter][usize::from(prefix == 0)..]);
        }
        runs
    }

    /// Writes and removes all but the last line. A line never ends within a run.
    pub fn write_whole_lines(&mut self, out: &mut impl Write) -> io::Result<()> {
        let (mut rest, mut lines) =
            (&self.0[..], Vec::with_capacity(self.0.len() + self.0.len() / 32));
        while rest.len() > LINE_LENGTH {
            let last =
                rest[..LINE_LENGTH].iter().rposition(|it| !matches!(it, b'0'..=b'9' | b'p'..=b'y'));
            let (line, after) = rest.split_at(last.expect("no run is as long as a line") + 1);
            lines.extend(line);
            lines.push(b'\n');
            rest = after;
        }
        self.0 = rest.into();
        out.write_all(&lines)
    }
}
