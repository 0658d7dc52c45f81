//! Writes RLE, or RLE3 for a 3D rule, as Golly does.

use std::io::{self, Write};

use glam::{IVec3, UVec3};
use rayon::prelude::*;

use super::runs::Runs;
use crate::pattern::format::RuleInWorld;
use crate::pattern::{Edges, Pattern, PatternFile, Region, Shelf};
use crate::rule::Rule;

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
    let (mut text, mut cursor) = (Runs::default(), bounds.min);
    for shelves in pattern.shelves().chunks(2 * rayon::current_num_threads()) {
        let encoded: Vec<_> =
            shelves.par_iter().map(|it| rows_of(it, bounds.min.x, is_two_state)).collect();
        for (start, row) in encoded.into_iter().flatten() {
            if start.z > cursor.z {
                text.push(start.z - cursor.z, b"/");
                cursor.y = bounds.min.y;
            }
            text.push(start.y - cursor.y, b"$");
            text.0.extend(row.0);
            cursor = start;
        }
        text.write_whole_lines(out)?;
    }
    text.push(1, b"!");
    text.write_whole_lines(out)?;
    text.0.push(b'\n');
    out.write_all(&text.0)
}

/// Encodes each row of a shelf that has cells, from the column `left` on.
fn rows_of(shelf: &Shelf, left: i32, is_two_state: bool) -> Vec<(IVec3, Runs)> {
    let encoded = |row| match is_two_state {
        true => Runs::of_words(shelf.words(row), left),
        false => Runs::of_states(shelf.runs(row), left),
    };
    (0..Shelf::ROWS)
        .map(|row| (shelf.start_of(row), encoded(row)))
        .filter(|it| !it.1.0.is_empty())
        .collect()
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
