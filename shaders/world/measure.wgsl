// Adds up the tallies of a world's strips.

struct MeasureUniforms {
    first: vec2i,
    end: vec2i,
    // The position of the first texel on the plane, in columns and rows.
    origin: vec2i,
    // The range of cells to count in each row.
    left: i32,
    right: i32,
    // The number of rows per invocation.
    height: i32,
    slot: u32,
    @size(8) knows_occupancy: u32,
}

@group(0) @binding(3) var<uniform> rows: MeasureUniforms;
// A count, and then a word for each tile, which is zero if the tile is empty.
@group(0) @binding(5) var<storage> occupancy: array<u32>;

fn is_empty(strip: Strip) -> bool {
    var cells = 1 - rows.knows_occupancy;
    for (var row = tile_row_at(strip.top); cells == 0 && row <= tile_row_at(strip.bottom - 1); row++) {
        cells = occupancy[1 + tile_number(vec2i(strip.column, row))];
    }
    return cells == 0;
}

@compute @workgroup_size(8, 8)
fn measure(@builtin(global_invocation_id) invocation: vec3u) {
    let column = i32(invocation.x);
    let top = rows.first.x + i32(invocation.y) * rows.height;
    let bottom = min(top + rows.height, rows.end.x);
    if column >= band.columns || top >= bottom || is_empty(Strip(column, top, bottom)) {
        return;
    }
    let z = rows.first.y + i32(invocation.z);
    let counted = first_cells(rows.right - column * TEXEL) & ~first_cells(rows.left - column * TEXEL);
    let tally = tally_of(Strip(column, top, bottom), z, counted, rows.origin);
    if tally.population > 0 {
        add_to_totals(rows.slot, tally, noted_reach(column, z));
    }
}
