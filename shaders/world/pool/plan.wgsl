// Prepares a pass over a pool: wakes rows, and turns the awake rows into strips.

// Each strip is its slot, and three bytes: its first and its end row, and its first input row plus 16.
@group(0) @binding(5) var<storage, read_write> planned: array<vec2u>;
@group(0) @binding(7) var<storage> painted: array<u32>;

// Wakes every row that has a cell within reach.
@compute @workgroup_size(8, 8)
fn wake_occupied(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = slot_of(group, lane);
    let rows = occupied_rows(slot);
    if rows != 0 {
        wake_around(slot, vec3u(rows), reach_in_groups(pool_pass.depth), pool_pass.parity);
    }
}

// Adds the new cells of some painted tiles to their occupancy, and wakes the rows around their old and new cells.
@compute @workgroup_size(8, 8)
fn review_paint(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = 2 * group.x + lane / 32;
    let slot = select(0, painted[min(index, arrayLength(&painted) - 1)], index < arrayLength(&painted));
    let bit = lane % 32;
    var cells = vec4u();
    for (var y = 0; y < GROUP_ROWS; y++) {
        cells |= occupied(i32(slot), vec2i(GROUP_ROWS * i32(bit) + y, 0));
    }
    let rows = u32(any_of(cells) != 0) << bit;
    let changed = (atomicOr(&occupancy[slot], rows) | rows) & (1u << bit);
    atomicAnd(&occupancy[slot], rows | ~(pool_pass.lacks_spare << bit));
    if changed != 0 {
        wake_around(slot, vec3u(changed), reach_in_groups(pool_pass.depth), pool_pass.parity);
    }
}

// The occupancy of three tiles side by side, which begin at `first` in a tile's neighbourhood.
fn occupancy_across(slot: u32, first: i32) -> u32 {
    return atomicLoad(&occupancy[tiles[slot].around[first]])
        | atomicLoad(&occupancy[tiles[slot].around[first + 1]])
        | atomicLoad(&occupancy[tiles[slot].around[first + 2]]);
}

fn plan_tile(slot: u32, most_groups: i32) {
    let depth = pool_pass.depth;
    let is_empty_above = occupancy_across(slot, 0) >> (32 - reach_in_groups(depth)) == 0;
    let beside = occupancy_across(slot, 3);
    var rows = atomicExchange(&waking.entries[slot].rows, 0);
    loop {
        let taken = rows & low_bits(i32(countTrailingZeros(rows)) + most_groups);
        let span = rows_spanned(taken);
        let earliest = span.x - depth;
        let first_cell = rows_spanned(beside & ~low_bits(earliest >> 2)).x;
        let may_skip = (pool_pass.skips_empty_rows == 1) & ((earliest >= 0) | is_empty_above);
        let start = select(earliest, clamp(first_cell, earliest, span.x + depth), may_skip);

        let longest = GROUP_ROWS * most_groups + 2 * depth;
        let bin = min(u32(f32(BINS) * f32(longest - (span.y + depth - start)) / f32(longest)), BINS - 1);
        let place = atomicAdd(&waking.counts[COUNTERS * pool_pass.parity + 1 + bin], 1);
        planned[bin * pool_pass.bin_capacity + place] = vec2u(slot, u32(span.x | (span.y << 8) | ((start + 16) << 16)));
        rows ^= taken;
        continuing { break if rows == 0; }
    }
}

// Only the GPU knows how many tiles are awake, so an invocation may have several to plan, or none.
@compute @workgroup_size(8, 8)
fn plan(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let invocation = 64 * group.x + lane;
    if invocation < COUNTERS {
        atomicStore(&waking.counts[COUNTERS * (1 - pool_pass.parity) + invocation], 0);
    }
    let awake = atomicLoad(&waking.counts[COUNTERS * pool_pass.parity]);
    let wanted_parts = max(u32(2 * f32(pool_pass.fewest_strips) / f32(max(awake, 1))), 1);
    let parts = min(1u << firstLeadingBit(wanted_parts), pool_pass.most_parts);
    for (var at = invocation; at < awake; at += 64 * groups.x) {
        plan_tile(waking.entries[at].listed, 32 >> firstLeadingBit(parts));
    }
}
