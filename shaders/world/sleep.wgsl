// Finds the tiles that must be awake in the next pass.

struct Occupancy {
    // The number of tiles that are not empty.
    count: atomic<i32>,
    // A word for each tile, with a byte for each part: the reach of that part's cells in either texture.
    tiles: array<atomic<u32>>,
}

@group(0) @binding(4) var stepped: texture_2d<u32>;
@group(0) @binding(5) var<storage> awake_list: array<u32>;
@group(0) @binding(6) var<storage, read_write> next_awake_list: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> occupancy: Occupancy;
@group(0) @binding(8) var<storage, read_write> old_awake_list: array<u32>;
// The measurement of each tile, which is zero if it has to be taken again.
@group(0) @binding(9) var<storage, read_write> tallies: array<vec4u>;

// `review` gives each invocation one part of a tile, because a GPU is slow to read many rows in sequence.
const PARTS = 4;
const PART_ROWS = 16;

// A *reach* is a bit set of the tiles that some cells can affect within a pass: their own, and the neighbour on each
// side that they are near.
const OWN = 1u;
const WEST = 2u;
const EAST = 4u;
const NORTH = 8u;
const SOUTH = 16u;
const EVERY_SIDE = 31u;
// The depth of the deepest pass, and so the distance from a side that counts as near.
const NEAR = 16;

fn reach_of(cells: vec4u, y: i32, tile: Strip) -> u32 {
    // Each bit of this stands for four cells in a row.
    let fours = cells.x | cells.y | cells.z | cells.w;
    let across = select(0, WEST, (fours << (32 - NEAR / 4)) != 0) | select(0, EAST, (fours >> (32 - NEAR / 4)) != 0);
    let down = select(0, NORTH, y < tile.top + NEAR) | select(0, SOUTH, y >= tile.bottom - NEAR);
    return select(0, OWN | across | down, fours != 0);
}

fn add_to_list(number: i32) {
    let flag = 1u << u32(number % 32);
    if (atomicOr(&next_awake_list[flag_word(number)], flag) & flag) == 0 {
        let band_index = number / band_tiles();
        let place = i32(atomicAdd(&next_awake_list[band_index], 1));
        atomicStore(&next_awake_list[list_start(band_index) + place], u32(number));
    }
}

fn wake(tile: vec2i, reach: u32) {
    let first = tile - vec2i(i32((reach & WEST) != 0), i32((reach & NORTH) != 0));
    let last = tile + vec2i(i32((reach & EAST) != 0), i32((reach & SOUTH) != 0));
    // Where the last column echoes the first, the two are awake together.
    let has_echo = band.torus == 1 && band.size.x % TEXEL != 0;
    for (var y = first.y; y <= last.y && reach != 0; y++) {
        let row = wrap(band.index * band.tile_rows + y, band.count * band.tile_rows) * band.columns;
        for (var x = first.x; x <= last.x; x++) {
            let column = wrap(x, band.columns);
            add_to_list(row + column);
            if has_echo && (column == 0 || column == band.columns - 1) {
                add_to_list(row + band.columns - 1 - column);
            }
        }
    }
}

// Updates the count of occupied tiles after a tile's occupancy word has changed.
fn count_tile(before: u32, after: u32) {
    let change = i32(after != 0) - i32(before != 0);
    if change != 0 {
        atomicAdd(&occupancy.count, change);
    }
}

fn set_occupancy(number: i32, part: i32, reach: u32) {
    let shift = 8 * u32(part);
    let change = (atomicLoad(&occupancy.tiles[number]) & (0xffu << shift)) ^ (reach << shift);
    if change != 0 {
        let before = atomicXor(&occupancy.tiles[number], change);
        count_tile(before, before ^ change);
    }
}

// Compares the tiles that have just been stepped with their previous cells, and wakes every tile that a change can
// reach. It also clears the span's share of the awake list that the next review will fill.
@compute @workgroup_size(8, 8)
fn review(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let invocation = i32(64 * group.x + lane);
    let invocations = i32(64 * groups.x);
    if invocation == 0 {
        old_awake_list[band.index] = 0;
    }
    let first_flag = flag_word(tile_number(vec2i(0, tile_row_at(span.first.y))));
    let last_flag = flag_word(tile_number(vec2i(band.columns - 1, tile_row_at(span.end.y - 1))));
    for (var at = first_flag + invocation; at <= last_flag; at += invocations) {
        old_awake_list[at] = 0;
    }

    let part = invocation % PARTS;
    let share = share_of_list(awake_list[band.index], span.first.y, span.end.y);
    for (var at = share.x + invocation / PARTS; at < share.y; at += invocations / PARTS) {
        let number = i32(awake_list[at]);
        let tile = cells_of(tile_of(number));
        let top = tile.top + part * PART_ROWS;
        let bottom = min(top + PART_ROWS, tile.bottom);
        var changes = 0u;
        var cells = 0u;
        for (var plane = 0; plane < band.planes; plane++) {
            for (var y = top; y < bottom; y++) {
                let texel = address(tile.column, stored(vec2i(y, 0)), plane);
                let before = textureLoad(source, texel, 0);
                let after = textureLoad(stepped, texel, 0);
                changes |= reach_of(before ^ after, y, tile);
                cells |= reach_of(before | after, y, tile);
            }
        }
        set_occupancy(number, part, cells);
        if changes != 0 {
            tallies[number] = vec4u();
        }
        wake(tile_of(number), changes);
    }
}

// Wakes the tiles of a span and their neighbours, and marks the span's tiles as full.
@compute @workgroup_size(8, 8)
fn disturb(@builtin(global_invocation_id) invocation: vec3u) {
    let tile = vec2i(span.first.x, tile_row_at(span.first.y)) + vec2i(invocation.xy);
    if tile.x < span.end.x && tile.y <= tile_row_at(span.end.y - 1) {
        const full = EVERY_SIDE * 0x01010101;
        count_tile(atomicExchange(&occupancy.tiles[tile_number(tile)], full), full);
        tallies[tile_number(tile)] = vec4u();
        wake(tile, EVERY_SIDE);
    }
}

// Wakes every tile that is occupied or that some cell can reach.
@compute @workgroup_size(8, 8)
fn wake_occupied(@builtin(global_invocation_id) invocation: vec3u) {
    let tile = vec2i(invocation.xy);
    if tile.x < band.columns && tile.y < band.tile_rows {
        let parts = atomicLoad(&occupancy.tiles[tile_number(tile)]);
        wake(tile, (parts | (parts >> 8) | (parts >> 16) | (parts >> 24)) & EVERY_SIDE);
    }
}
