//! Binary STL, binary glTF and MagicaVoxel's format.

use std::io::{self, Write};

use glam::Vec3;
use serde_json::json;

use super::mesh::Triangle;
use super::{CubeGrid, Mesh};
use crate::view::Rgb;

fn write_words(out: &mut impl Write, words: impl IntoIterator<Item = u32>) -> io::Result<()> {
    words.into_iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))
}

fn tag(name: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*name)
}

fn write_point(out: &mut impl Write, point: Vec3) -> io::Result<()> {
    write_words(out, point.to_array().map(f32::to_bits))
}

/// Stores each triangle's colour in its attribute bytes, as VisCAM, SolidView and MeshLab expect.
pub fn write_stl(mesh: &Mesh, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{:80}", "Made by Vida")?;
    write_words(out, [mesh.count as u32])?;
    for Triangle { corners, colour } in mesh.triangles() {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
        let levels = mesh.grid.colours[usize::from(colour)].bytes();
        let colour = levels.into_iter().fold(1, |bits, level| bits << 5 | u16::from(level >> 3));
        [normal].into_iter().chain(corners).try_for_each(|point| write_point(out, point))?;
        out.write_all(&colour.to_le_bytes())?;
    }
    Ok(())
}

/// In glTF, y is up and vertex colours are linear.
pub fn write_glb(mesh: &Mesh, out: &mut impl Write) -> io::Result<()> {
    const STRIDE: u64 = 16;
    let (corners, size, length) = (3 * mesh.count, mesh.size(), STRIDE * 3 * mesh.count);
    let scene = json!({
        "asset": { "version": "2.0", "generator": "Vida" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Cells", "mesh": 0 }],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "COLOR_0": 1 }, "material": 0 },
        ] }],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.6 } }],
        "buffers": [{ "byteLength": length }],
        "bufferViews": [
            { "buffer": 0, "byteLength": length, "byteStride": STRIDE, "target": 34962 },
        ],
        "accessors": [
            {
                "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": corners,
                "min": [0, 0, -size.y], "max": [size.x, size.z, 0],
            },
            {
                "bufferView": 0, "byteOffset": 12, "componentType": 5121, "normalized": true,
                "type": "VEC4", "count": corners,
            },
        ],
    })
    .to_string();
    let padded = scene.len().next_multiple_of(4);
    write_words(
        out,
        [tag(b"glTF"), 2, 28 + padded as u32 + length as u32, padded as u32, tag(b"JSON")],
    )?;
    write!(out, "{scene:padded$}")?;
    write_words(out, [length as u32, tag(b"BIN\0")])?;
    let levels = |colour: &Rgb| colour.linear().to_array().map(|it| (255.0 * it).round() as u8);
    let colours = Vec::from_iter(mesh.grid.colours.iter().map(levels));
    for Triangle { corners, colour } in mesh.triangles() {
        for Vec3 { x, y, z } in corners {
            write_point(out, Vec3::new(x, z, 0.0 - y))?;
            out.write_all(&colours[usize::from(colour)])?;
        }
    }
    Ok(())
}

pub fn write_vox(grid: &CubeGrid, out: &mut impl Write) -> io::Result<()> {
    let [size, cubes, palette] = [12, 4 + 4 * grid.count as u32, 4 * 256];
    write_words(out, [tag(b"VOX "), 150, tag(b"MAIN"), 0, 3 * 12 + size + cubes + palette])?;
    write_words(out, [tag(b"SIZE"), size, 0].into_iter().chain(grid.size().to_array()))?;
    write_words(out, [tag(b"XYZI"), cubes, 0, grid.count as u32])?;
    for (cell, colour) in grid.cubes() {
        let [x, y, z] = (cell - grid.corner()).to_array().map(|it| it as u8);
        // The format's palette indices start at 1.
        out.write_all(&[x, y, z, colour + 1])?;
    }
    write_words(out, [tag(b"RGBA"), palette, 0])?;
    let colours = grid.colours.iter().map(|it| it.bytes()).chain(std::iter::repeat([0; 3]));
    colours.take(256).try_for_each(|[red, green, blue]| out.write_all(&[red, green, blue, 255]))
}
