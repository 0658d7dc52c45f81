// Feeds the strips that `plan.wgsl` has listed to the pipeline of `step_2d.wgsl`, and wakes rows for the next pass.

@group(0) @binding(5) var<storage> planned: array<vec2u>;

// The strip's first input row, and the rows of its tile that are within any walls.
var<private> first_input: i32;
var<private> rows_inside: vec2i;
// What has been written of the strip so far: the masks for `wake_around`, and the rows with cells in either texture.
var<private> changed: vec3u;
var<private> rows_with_cells: u32;

// The slots of the three rows of tiles around a strip.
struct Reader {
    north: vec3u,
    middle: vec3u,
    south: vec3u,
    y: i32,
}

fn slots_across(slot: i32, first: i32) -> vec3u {
    return vec3u(tiles[slot].around[first], tiles[slot].around[first + 1], tiles[slot].around[first + 2]);
}

fn reader_for(strip: Strip) -> Reader {
    return Reader(slots_across(strip.column, 0), slots_across(strip.column, 3), slots_across(strip.column, 6), first_input);
}

fn next_row(reader: Reader) -> Reader {
    return Reader(reader.north, reader.middle, reader.south, reader.y + 1);
}

fn read_words(reader: Reader, plane: i32) -> array<u32, 5> {
    let row = select(select(reader.middle, reader.north, reader.y < 0), reader.south, reader.y >= TILE_ROWS);
    let y = reader.y & (TILE_ROWS - 1);
    let west = textureLoad(source, slot_address(row.x, y, plane), 0) >> vec4u(32 - HALO_CELLS / 4);
    let texel = textureLoad(source, slot_address(row.y, y, plane), 0);
    let east = textureLoad(source, slot_address(row.z, y, plane), 0);
    return array(texel.x, texel.y, texel.z, texel.w, halo_of(nibbles_of(west), nibbles_of(east)));
}

fn write_texel(strip: Strip, y: i32, plane: i32, cells: vec4u) {
    let texel = slot_address(u32(strip.column), y, plane);
    let before = textureLoad(source, texel, 0);
    textureStore(destination, texel, cells);
    // Each bit of this stands for four cells in a row.
    let fours = any_of(before ^ cells);
    const far = 32 - (DEPTH + 3) / 4;
    let bit = 1u << u32(y >> 2);
    changed |= select(vec3u(), vec3u(bit), vec3u(fours << far, fours, fours >> far) != vec3u());
    rows_with_cells |= select(0, bit, any_of(before | cells) != 0);
}

fn backgrounds() -> vec2u {
    return pool_pass.background;
}

fn row_mask(row: vec2i) -> u32 {
    return select(0, ALL, row.x >= rows_inside.x && row.x < rows_inside.y);
}

fn cells_inside(strip: Strip) -> array<u32, 5> {
    let x = tiles[strip.column].position.x;
    let first = pool_pass.inside_first.x - x;
    let end = pool_pass.inside_end.x - x;
    let own = first_cells(end) & ~first_cells(first);
    let east = low_bits(min(end - TEXEL, HALO_CELLS)) & ~low_bits(first - TEXEL);
    let west = low_bits(end + HALO_CELLS) & ~low_bits(first + HALO_CELLS);
    return array(own.x, own.y, own.z, own.w, east | (west << HALO_CELLS));
}

// Returns the index in `planned` of a strip, counting through the bins in turn, and then the number of strips.
fn find_strip(number: u32) -> vec2u {
    var index = 0u;
    var total = 0u;
    for (var bin = 0u; bin < BINS; bin++) {
        index = select(index, bin * pool_pass.bin_capacity + number - total, number >= total);
        total += atomicLoad(&waking.counts[COUNTERS * pool_pass.parity + 1 + bin]);
    }
    return vec2u(index, total);
}

// Only the GPU knows how many strips there are, so an invocation may have several to step, or none.
@compute @workgroup_size(WORKGROUP)
fn step_tiles(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
    take_rule(pool_pass.rule);
    // The dispatches of a pass take turns at the strips, so each gets its part of every bin.
    var number = (pool_pass.share * groups.x) * WORKGROUP + invocation.x;
    var found = find_strip(number);
    if number >= found.y {
        return;
    }
    loop {
        let record = planned[found.x];
        let strip = Strip(i32(record.x), i32(record.y & 0xff), i32((record.y >> 8) & 0xff));
        first_input = i32(record.y >> 16) - 16;
        if WALL == 1 {
            rows_inside = vec2i(pool_pass.inside_first.y, pool_pass.inside_end.y) - tiles[record.x].position.y;
        }
        changed = vec3u();
        rows_with_cells = 0;
        step_from(strip, first_input, strip.bottom - strip.top);

        let stepped = low_bits(strip.bottom / GROUP_ROWS) & ~low_bits(strip.top / GROUP_ROWS);
        atomicXor(&occupancy[record.x], (atomicLoad(&occupancy[record.x]) ^ rows_with_cells) & stepped);
        wake_around(record.x, changed, reach_in_groups(DEPTH), 1 - pool_pass.parity);
        number += pool_pass.shares * groups.x * WORKGROUP;
        found = find_strip(number);
        continuing { break if number >= found.y; }
    }
}
