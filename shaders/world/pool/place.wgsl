// Replaces whole tiles of a two-state pool, in both of its textures. Each workgroup along y takes one part of every tile.

struct TilePlacement {
    slot: u32,
    // The tile's index among `sources`.
    source: u32,
    // The row mask of its cells.
    rows: u32,
}

@group(0) @binding(3) var<storage> placements: array<TilePlacement>;
// The rows of each different tile, in plain order.
@group(0) @binding(4) var<storage> sources: array<vec4u>;
@group(0) @binding(5) var spare: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(8, 8)
fn place(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let index = 64 * group.x + lane;
    if index >= arrayLength(&placements) {
        return;
    }
    let tile = placements[index];
    let part = part_mask(group.y, groups.y);
    let stale = atomicAnd(&occupancy[tile.slot], ~part);
    atomicOr(&occupancy[tile.slot], tile.rows & part);
    let span = rows_spanned((stale | tile.rows) & part);
    for (var y = span.x; y < span.y; y++) {
        let words = sources[TILE_ROWS * i32(tile.source) + y];
        let cells = interleaved(words.x)
            | (interleaved(words.y) << vec4u(8))
            | (interleaved(words.z) << vec4u(16))
            | (interleaved(words.w) << vec4u(24));
        store(i32(tile.slot), vec2i(y, 0), 0, cells);
        textureStore(spare, slot_address(tile.slot, y, 0), cells);
    }
}
