//! Writes RLE, or RLE3 for a 3D rule, as Golly does.

use std::io::{self, Write};

use glam::{IVec3, UVec3};

use super::body::LETTERS;
use crate::pattern::format::RuleInWorld;
use crate::pattern::{Edges, Pattern, PatternFile, Region, State};
use crate::rule::Rule;

const LINE_LENGTH: usize = 70;

pub fn write(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    let rule = file.rule.unwrap_or(Rule::LIFE);
    let (pattern, margin) = file.board_and_margin();
    let bounds = pattern.bounds().unwrap_or(Region { min: IVec3::ZERO, size: UVec3::ZERO });
    if rule.is_3d() {
        write_3d_header(file, rule, bounds, out)?;
    } else {
        write_directives(file, bounds, &margin, out)?;
        out.write_all(file.comments.as_bytes())?;
        let rule = RuleInWorld { rule, world: file.world };
        writeln!(out, "x = {}, y = {}, rule = {rule}", bounds.size.x, bounds.size.y)?;
    }
    write_cells(&pattern, bounds, rule, out)
}

/// Writes the position and generation of a 2D file, and its board and margin if the edges are open.
pub fn write_directives(
    file: &PatternFile,
    bounds: Region,
    margin: &Pattern,
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "#CXRLE Pos={},{} Gen={}", bounds.min.x, bounds.min.y, file.generation)?;
    write_open_board(file, out)?;
    let Some(bounds) = margin.bounds() else { return Ok(()) };
    writeln!(out, "#VIDA margin={},{}", bounds.min.x, bounds.min.y)?;
    let mut cells = Vec::new();
    write_cells(margin, bounds, file.rule.unwrap_or(Rule::LIFE), &mut cells)?;
    String::from_utf8_lossy(&cells).lines().try_for_each(|line| writeln!(out, "#VIDA cells={line}"))
}

/// Writes the size of the board, if the edges are open. Other programs take the line for a comment, and use the plane.
pub fn write_open_board(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    let Some((size, Edges::Open)) = file.world else { return Ok(()) };
    writeln!(out, "#VIDA version=1 edges=open size={},{}", size.x, size.y)
}

/// Returns RLE for the clipboard, without a position line, as forums and wikis expect it.
pub fn snippet(pattern: Pattern, rule: Rule) -> String {
    let text = PatternFile { pattern, rule: Some(rule), ..PatternFile::default() }.to_rle();
    text.split_once('\n').map_or("", |(_position, rest)| rest).into()
}

fn write_cells(
    pattern: &Pattern,
    bounds: Region,
    rule: Rule,
    out: &mut impl Write,
) -> io::Result<()> {
    let is_two_state = rule.states() == 2 && pattern.top_state() <= 1;
    let mut tokens = Tokens { out, line: Vec::new(), pending: (0, Token::End), is_two_state };
    let mut cursor = bounds.min;
    for run in pattern.runs() {
        if run.first.z > cursor.z {
            tokens.push(run.first.z - cursor.z, Token::Slice)?;
            cursor = bounds.min.with_z(run.first.z);
        }
        if run.first.y > cursor.y {
            tokens.push(run.first.y - cursor.y, Token::Row)?;
            cursor.x = bounds.min.x;
        }
        tokens.push(run.first.x - cursor.x, Token::Cell(0))?;
        tokens.push(run.length as i32, Token::Cell(run.state))?;
        cursor = run.first + IVec3::X * run.length as i32;
    }
    tokens.push(1, Token::End)?;
    tokens.write_pending()?;
    tokens.end_line()
}

fn write_3d_header(
    file: &PatternFile,
    rule: Rule,
    bounds: Region,
    out: &mut impl Write,
) -> io::Result<()> {
    write!(out, "3D version=1")?;
    if let Some((size, _)) = file.world {
        write!(out, " size={}", size.x)?;
        if size != UVec3::splat(size.x) {
            write!(out, ",{},{}", size.y, size.z)?;
        }
    }
    let corner = file.world.map_or(IVec3::ZERO, |(size, _)| Region::centred(size).min);
    let IVec3 { x, y, z } = bounds.min - corner;
    write!(out, " pos={x},{y},{z} gen={}", file.generation)?;
    if let Some((_, edges @ Edges::Wall)) = file.world {
        write!(out, " edges={edges}")?;
    }
    writeln!(out)?;
    out.write_all(file.comments.as_bytes())?;
    writeln!(out, "x={} y={} z={} rule={rule}", bounds.size.x, bounds.size.y, bounds.size.z)
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Cell(State),
    Row,
    Slice,
    End,
}

/// Joins equal tokens into runs and runs into lines.
struct Tokens<'a, Out> {
    out: &'a mut Out,
    line: Vec<u8>,
    pending: (i32, Token),
    is_two_state: bool,
}

impl<Out: Write> Tokens<'_, Out> {
    fn push(&mut self, count: i32, token: Token) -> io::Result<()> {
        if token == self.pending.1 {
            self.pending.0 += count;
        } else if count > 0 {
            self.write_pending()?;
            self.pending = (count, token);
        }
        Ok(())
    }

    fn write_pending(&mut self) -> io::Result<()> {
        let (count, token) = self.pending;
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        match token {
            Token::Cell(state) if self.is_two_state => self.line.push(b"bo"[usize::from(state)]),
            Token::Cell(0) => self.line.push(b'.'),
            Token::Cell(state) => {
                let (prefix, letter) = ((state - 1) / LETTERS as u8, (state - 1) % LETTERS as u8);
                self.line.extend((prefix > 0).then_some(b'o' + prefix));
                self.line.push(b'A' + letter);
            }
            Token::Row => self.line.push(b'$'),
            Token::Slice => self.line.push(b'/'),
            Token::End => self.line.push(b'!'),
        }
        if self.line.len() > LINE_LENGTH {
            self.out.write_all(&self.line[..start])?;
            self.out.write_all(b"\n")?;
            self.line.drain(..start);
        }
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }
}
