// Fills a pool from one or two others, whose tiles may be in other slots. `occupancy` is that of the pool being filled.
// Each workgroup along y takes one part of every tile.

// For each slot to fill, the slots of the same tile in the two sources.
@group(0) @binding(3) var<storage> sources: array<vec2u>;
@group(0) @binding(4) var other: texture_2d<u32>;
@group(0) @binding(5) var<storage> source_occupancy: array<u32>;
@group(0) @binding(6) var<storage> other_occupancy: array<u32>;
// The first and the end cell of the box to compare, which leaves out a tube's ghost cells.
@group(0) @binding(7) var<uniform> compared: vec4i;

// Copies the tiles of the first source to a pool that is still empty.
@compute @workgroup_size(8, 8)
fn gather(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let slot = slot_of(group, lane);
    if slot >= slots.end {
        return;
    }
    let rows = source_occupancy[sources[slot].x] & part_mask(group.y, groups.y);
    let span = rows_spanned(rows);
    atomicOr(&occupancy[slot], rows);
    for (var y = span.x; y < span.y; y++) {
        for (var plane = 0; plane < band.planes; plane++) {
            store(i32(slot), vec2i(y, 0), plane, load(i32(sources[slot].x), vec2i(y, 0), plane));
        }
    }
}

// Writes a live cell wherever the two sources differ, and clears what the last comparison left.
@compute @workgroup_size(8, 8)
fn subtract(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let slot = slot_of(group, lane);
    if slot >= slots.end {
        return;
    }
    let pair = sources[slot];
    let part = part_mask(group.y, groups.y);
    let stale = atomicAnd(&occupancy[slot], ~part);
    let span = rows_spanned((source_occupancy[pair.x] | other_occupancy[pair.y] | stale) & part);
    let box = compared - tiles[slot].position.xyxy;
    let counted = first_cells(box.z) & ~first_cells(box.x);
    var rows = 0u;
    for (var y = span.x; y < span.y; y++) {
        var differing = vec4u();
        for (var plane = 0; plane < band.planes; plane++) {
            differing |= load(i32(pair.x), vec2i(y, 0), plane) ^ textureLoad(other, slot_address(pair.y, y, plane), 0);
        }
        differing &= select(vec4u(), counted, y >= box.y && y < box.w);
        store(i32(slot), vec2i(y, 0), 0, differing);
        rows |= u32(any(differing != vec4u())) << u32(y >> 2);
    }
    atomicOr(&occupancy[slot], rows);
}
