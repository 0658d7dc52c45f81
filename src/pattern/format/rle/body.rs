//! The cells of an RLE file: `bo$2bo$3o!`.

use std::hint::select_unpredictable;

use glam::UVec3;

use crate::pattern::format::header::States;
use crate::pattern::format::{Canvas, Header, Problem};
use crate::pattern::{Pattern, max_span};

/// The number of state letters, `A` to `X`. Each successive prefix from `p` adds this many to the state.
pub const LETTERS: u32 = 24;

/// Turns lines of cells into a pattern whose first cell is at the origin.
pub struct Body<'a> {
    states: States,
    is_3d: bool,
    canvas: Canvas<'a>,
    pub cursor: UVec3,
    count: Option<u32>,
    prefix: u32,
    max_span: u32,
    /// Whether capitals are states, and not `b` and `o` in another case.
    many_states: bool,
    /// Whether the whole text was lowercased, including the state letters.
    is_lowered: bool,
    pub ended: bool,
}

impl<'a> Body<'a> {
    /// `opening` is the first lines of cells, from which the meaning of the letters is guessed.
    pub fn new<'t>(
        header: &Header,
        canvas: Canvas<'a>,
        opening: impl Iterator<Item = &'t str>,
    ) -> Self {
        let opening: String =
            opening.flat_map(str::chars).take_while(|&c| c != '!').take(4096).collect();
        let looks_multistate = opening.contains(['.', 'A']) && !opening.contains(['o', 'O', 'b']);
        // If the rule has too few states to reach the letter `O`, then `O` can only mean `o`.
        let meaning = header.states();
        let states = meaning.count.unwrap_or(2);
        let is_plain =
            states <= 15 && opening.contains(['o', 'O']) && !opening.contains(['.', 'A']);
        let many_states = looks_multistate || states > 2 && !is_plain || meaning.marks.is_some();
        let has_capitals = opening.contains(|c: char| c.is_ascii_uppercase());
        Self {
            states: meaning,
            is_3d: header.is_3d,
            canvas,
            cursor: UVec3::ZERO,
            count: None,
            prefix: 0,
            max_span: max_span(header.dimensions()),
            many_states,
            is_lowered: many_states
                && states <= 15
                && !has_capitals
                && !opening.contains('o')
                && opening.contains(['.', 'a']),
            ended: false,
        }
    }

    /// Reads a line of cells. Returns the text after the final `!` or after a `#`.
    pub fn read_line<'t>(&mut self, line: &'t str) -> Result<&'t str, Problem> {
        let mut letters = line.chars();
        loop {
            if !self.many_states && self.count.is_none() {
                letters =
                    letters.as_str()[self.read_short_runs(letters.as_str().as_bytes())?..].chars();
            }
            let Some(c) = letters.next() else { break };
            match if self.is_lowered { c.to_ascii_uppercase() } else { c } {
                '0'..='9' => {
                    let count = self
                        .count
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add(c as u32 - '0' as u32);
                    self.count = Some(self.within_world(count)?);
                }
                'p'..='y' if self.many_states && self.prefix == 0 => {
                    self.prefix = (c as u32 - 'o' as u32) * LETTERS;
                }
                c @ 'A'..='X' if self.many_states => {
                    let state = std::mem::take(&mut self.prefix) + c as u32 - 'A' as u32 + 1;
                    self.run(state)?;
                }
                _ if c.is_whitespace() => {}
                _ if self.prefix != 0 => return Err(Problem::Unexpected(c)),
                'b' | 'B' | '.' => self.run(0)?,
                // Some collections mark cells of interest with x, y and z.
                'o' | 'O' | 'A' | 'a' | '*' | 'x' | 'y' | 'z' => self.run(1)?,
                '$' => {
                    let rows = self.take_count();
                    self.cursor =
                        UVec3::new(0, self.within_world(self.cursor.y + rows)?, self.cursor.z);
                }
                '/' if self.is_3d => {
                    let slices = self.take_count();
                    self.cursor = UVec3::Z * self.within_world(self.cursor.z + slices)?;
                }
                '!' => {
                    self.ended = true;
                    break;
                }
                '#' => break,
                _ => return Err(Problem::Unexpected(c)),
            }
        }
        Ok(letters.as_str())
    }

    /// Reads the runs of fewer than ten `b`s or `o`s that `text` begins with, and returns their length. They are most of a
    /// soup and cannot be predicted, so they are read without a branch.
    fn read_short_runs(&mut self, text: &[u8]) -> Result<usize, Problem> {
        let (mut cells, mut filled, mut count, mut read) = (0u64, 0, 0, 0);
        for &letter in text {
            let (digit, is_alive) = (u32::from(letter.wrapping_sub(b'0')), letter == b'o');
            let is_count = (digit.wrapping_sub(1) < 9) & (count == 0);
            if !(is_count | is_alive | (letter == b'b')) {
                break;
            }
            let length = select_unpredictable(is_count, 0, count.max(1));
            cells |= ((u64::from(is_alive) << length) - u64::from(is_alive)) << filled;
            (filled, count, read) =
                (filled + length, select_unpredictable(is_count, digit, 0), read + 1);
            if filled > u64::BITS - 10 {
                self.add_word(std::mem::take(&mut cells), std::mem::take(&mut filled))?;
            }
        }
        self.count = (count > 0).then_some(count);
        self.add_word(cells, filled).map(|()| read)
    }

    fn add_word(&mut self, cells: u64, length: u32) -> Result<(), Problem> {
        let end = self.within_world(self.cursor.x + length)?;
        self.canvas.add_word(self.cursor.as_ivec3(), cells)?;
        self.cursor.x = end;
        Ok(())
    }

    pub fn finish(self) -> Pattern {
        self.canvas.finish()
    }

    fn take_count(&mut self) -> u32 {
        self.count.take().unwrap_or(1)
    }

    fn within_world(&self, length: u32) -> Result<u32, Problem> {
        if length <= self.max_span { Ok(length) } else { Err(Problem::TooLong(self.max_span)) }
    }

    fn run(&mut self, number: u32) -> Result<(), Problem> {
        let (state, length) = (self.states.of_number(number)?, self.take_count());
        let end = self.within_world(self.cursor.x + length)?;
        self.canvas.add_run(self.cursor.as_ivec3(), length, state)?;
        self.cursor.x = end;
        Ok(())
    }
}
