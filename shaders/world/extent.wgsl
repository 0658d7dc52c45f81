// Finds the bounding box of some cells in one column of texels.

// The bitwise OR of all texels passed to `note`, and their vertical extent in the form of a `Reach`.
var<private> noted: vec4u;
var<private> noted_rows: vec2i;

// A box, stored as how far it reaches from each side of the world. Boxes then merge by `max`, and all zero is no box.
struct Reach {
    from_end: vec3i,
    from_start: vec3i,
}

fn note(cells: vec4u, y: i32) {
    noted |= cells;
    noted_rows = max(noted_rows, select(vec2i(), vec2i(band.size.y - y, y + 1), any(cells != vec4u())));
}

// Returns the box of the noted cells, of which there must be at least one.
fn noted_reach(column: i32, z: i32) -> Reach {
    // An empty word gives a position outside the texel, which the `min` or `max` below discards.
    let lows = vec4i(countTrailingZeros(noted) * 4 + LANES);
    let highs = (31 - vec4i(countLeadingZeros(noted))) * 4 + vec4i(LANES);
    let first = column * TEXEL + min(min(lows.x, lows.y), min(lows.z, lows.w));
    let last = column * TEXEL + max(max(highs.x, highs.y), max(highs.z, highs.w));
    return Reach(vec3i(band.size.x - first, noted_rows.x, band.size.z - z), vec3i(last + 1, noted_rows.y, z + 1));
}
