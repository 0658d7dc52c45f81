// The shape of a cell: a square or a hexagon, with more or less round corners. `lattice.rs` says how
// hexagons lie. Lengths are in cell widths.

// Where a pixel is in its cell.
struct CellLocation {
    // A point that lies in the same lattice cell, and the pixel's offset from that cell's centre.
    cell: vec2f,
    within: vec2f,
    // The signed distance to the cell's body, and the pixel's width in that direction.
    outside: f32,
    pixel: f32,
    // The distance to the nearest grid line, in pixels.
    to_grid: f32,
}

const ROW_HEIGHT = 0.8660254;

fn on_hexagons(cells: vec2f) -> vec2f {
    return vec2f(cells.x - 0.5 * cells.y, ROW_HEIGHT * cells.y);
}

// The body is `inset` from the grid, and has corners of that `radius`.
fn locate_in_square(place: vec2f, footprint: vec2f, inset: f32, radius: f32) -> CellLocation {
    let within = fract(place) - 0.5;
    let corner = abs(within) - (0.5 - inset - radius);
    let outside = length(max(corner, vec2f())) + min(max(corner.x, corner.y), 0) - radius;
    let to_grid = (0.5 - abs(within)) / footprint;
    return CellLocation(place, within, outside, select(footprint.y, footprint.x, corner.x > corner.y), min(to_grid.x, to_grid.y));
}

fn locate_in_hexagon(place: vec2f, footprint: vec2f, inset: f32, radius: f32) -> CellLocation {
    // The nearest centre is that of the place's square, or of the next one across or down.
    let own = floor(place) + 0.5;
    let across = own + vec2f(sign(place.x - own.x), 0);
    let down = own + vec2f(0, sign(place.y - own.y));
    let other = select(down, across, length(on_hexagons(place - across)) < length(on_hexagons(place - down)));
    let centre = select(own, other, length(on_hexagons(place - other)) < length(on_hexagons(place - own)));

    let within = on_hexagons(place - centre);
    let reach = max(abs(within.x), dot(abs(within), vec2f(0.5, ROW_HEIGHT)));
    let outside = mix(reach, length(within), smoothstep(0.1, 0.45, radius)) - (0.5 - inset);
    let pixel = ROW_HEIGHT * max(footprint.x, footprint.y);
    return CellLocation(centre, within, outside, pixel, (0.5 - reach) / pixel);
}

fn locate_in_cell(place: vec2f, footprint: vec2f, cell_points: f32) -> CellLocation {
    let inset = max(0.035, min(0.75 / cell_points, 0.19));
    let radius = min(surface.corner, 0.5 - inset);
    if HAS_HEXAGONS == 1 {
        return locate_in_hexagon(place, footprint, 0.7 * inset, radius);
    }
    return locate_in_square(place, footprint, inset, radius);
}
