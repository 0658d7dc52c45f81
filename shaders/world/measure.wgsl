// Adds up the tallies of a world's strips or, if it sleeps, of its tiles.

struct MeasureUniforms {
    first: vec2i,
    end: vec2i,
    // The position of the first texel on the plane, in columns and rows.
    origin: vec2i,
    // The cells to count in the whole world, which leave out a ghost border.
    counted_first: vec2i,
    counted_end: vec2i,
    // The number of rows, or of tiles, per invocation.
    height: i32,
    slot: u32,
    @size(16) may_keep_tallies: u32,
}

@group(0) @binding(3) var<uniform> rows: MeasureUniforms;
// A count, and then a word for each tile, which is zero if the tile is empty.
@group(0) @binding(5) var<storage> occupancy: array<u32>;
// The last tally of each tile: two words of fingerprint, the population plus one, and a byte for each side of its box.
// It is zero if the tile has changed since.
@group(0) @binding(6) var<storage, read_write> tallies: array<vec4u>;

fn counted_cells(column: i32) -> vec4u {
    return first_cells(rows.counted_end.x - column * TEXEL) & ~first_cells(rows.counted_first.x - column * TEXEL);
}

@compute @workgroup_size(8, 8)
fn measure(@builtin(global_invocation_id) invocation: vec3u) {
    let column = i32(invocation.x);
    let top = rows.first.x + i32(invocation.y) * rows.height;
    let bottom = min(top + rows.height, rows.end.x);
    if column >= band.columns || top >= bottom {
        return;
    }
    let z = rows.first.y + i32(invocation.z);
    let tally = tally_of(Strip(column, top, bottom), z, counted_cells(column), rows.origin);
    if tally.population > 0 {
        add_to_totals(rows.slot, tally, noted_reach(column, z));
    }
}

const BYTE_SHIFTS = vec4u(0, 8, 16, 24);

// The x and y of a `Reach` that ends just short of a tile on every side. A tile's box is stored relative to this.
fn reach_short_of(tile: Strip) -> vec4i {
    let corner = vec2i(tile.column * TEXEL, tile.top);
    return vec4i(band.size.xy - corner - vec2i(TEXEL, tile.bottom - tile.top), corner);
}

fn packed_tally(tile: Strip) -> vec4u {
    noted = vec4u();
    noted_rows = vec2i();
    let tally = tally_of(tile, 0, counted_cells(tile.column), rows.origin);
    let reach = noted_reach(tile.column, 0);
    let sides = vec4u(vec4i(reach.from_end.xy, reach.from_start.xy) - reach_short_of(tile)) << BYTE_SHIFTS;
    return vec4u(tally.fingerprint, tally.population + 1, sides.x | sides.y | sides.z | sides.w);
}

// Measures the tiles whose first counted row is among the rows. It reads only those that have changed.
@compute @workgroup_size(8, 8)
fn measure_tiles(@builtin(global_invocation_id) invocation: vec3u) {
    let column = i32(invocation.x);
    let first = tile_row_at(rows.first.x) + i32(invocation.y) * rows.height;
    let end = min(first + rows.height, tile_row_at(rows.end.x - 1) + 1);
    var total = Tally();
    var reach = vec4i();
    for (var row = first; row < end && column < band.columns; row++) {
        let number = tile_number(vec2i(column, row));
        let whole = cells_of(vec2i(column, row));
        let tile = Strip(column, max(whole.top, rows.counted_first.y), min(whole.bottom, rows.counted_end.y));
        if tile.top < rows.first.x || occupancy[1 + number] == 0 {
            continue;
        }
        var packed = tallies[number];
        if packed.z == 0 {
            packed = packed_tally(tile);
            tallies[number] = packed * rows.may_keep_tallies;
        }
        total = Tally(total.population + packed.z - 1, total.fingerprint + packed.xy);
        let sides = vec4i((vec4u(packed.w) >> BYTE_SHIFTS) & vec4u(0xff)) + reach_short_of(tile);
        reach = max(reach, select(vec4i(), sides, packed.z > 1));
    }
    if total.population > 0 {
        add_to_totals(rows.slot, total, Reach(vec3i(reach.xy, 1), vec3i(reach.zw, 1)));
    }
}
