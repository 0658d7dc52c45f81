// Finds the box around some cells of one column of texels.

// All the texels that have been noted, laid over each other; and how far they reach up and down.
var<private> noted: vec4u;
var<private> noted_rows: vec2i;

// A box is kept as how far it reaches from each side of the world, so that all zero is no box.
struct Reach {
    from_end: vec3i,
    from_start: vec3i,
}

fn note(cells: vec4u, y: i32) {
    noted |= cells;
    noted_rows = max(noted_rows, select(vec2i(), vec2i(band.size.y - y, y + 1), any(cells != vec4u())));
}

// Some cell must have been noted.
fn noted_reach(column: i32, z: i32) -> Reach {
    // An empty word gives a place outside the texel, on the side where it loses.
    let lows = vec4i(countTrailingZeros(noted) * 4 + LANES);
    let highs = (31 - vec4i(countLeadingZeros(noted))) * 4 + vec4i(LANES);
    let first = column * TEXEL + min(min(lows.x, lows.y), min(lows.z, lows.w));
    let last = column * TEXEL + max(max(highs.x, highs.y), max(highs.z, highs.w));
    return Reach(vec3i(band.size.x - first, noted_rows.x, band.size.z - z), vec3i(last + 1, noted_rows.y, z + 1));
}
