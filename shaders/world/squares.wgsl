// A window on a grid of squares, 2^level cells a side, whose cells are being counted. The squares are aligned to the
// corner of a domain, so the last in each direction may be cut short.

struct DensityUniforms {
    // The window of squares, which may wrap.
    first: vec2i,
    size: vec2i,
    // The domain, relative to the world's corner. Any part of it outside the world counts as dead.
    corner: vec2i,
    domain: vec2i,
    // The rows of the window that this dispatch covers.
    top: i32,
    bottom: i32,
    level: u32,
}

@group(0) @binding(3) var<uniform> uniforms: DensityUniforms;
