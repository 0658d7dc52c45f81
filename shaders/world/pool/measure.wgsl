// Adds up the tallies of a pool's tiles. Each workgroup along y takes one part of every tile.

struct PoolMeasure {
    // The box of cells to count, and the box that their `Reach` is relative to.
    first: vec2i,
    end: vec2i,
    bounds_first: vec2i,
    bounds_end: vec2i,
    @size(16) totals_index: u32,
}

@group(0) @binding(3) var<uniform> counting: PoolMeasure;

@compute @workgroup_size(8, 8)
fn measure(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let slot = slot_of(group, lane);
    let rows = occupied_rows(slot) & part_mask(group.y, groups.y);
    if rows == 0 {
        return;
    }
    let position = tiles[slot].position;
    let first = counting.first - position;
    let end = counting.end - position;
    let span = rows_spanned(rows);
    let strip = Strip(i32(slot), max(span.x, first.y), min(span.y, end.y));
    let origin = vec2i((position.x >> 7) - i32(slot), position.y);
    let tally = tally_of(strip, 0, first_cells(end.x) & ~first_cells(first.x), origin);
    if tally.population > 0 {
        let in_tile = noted_reach(0, 0);
        let from_end = counting.bounds_end - (position + band.size.xy - in_tile.from_end.xy);
        let from_start = position + in_tile.from_start.xy - counting.bounds_first;
        add_to_totals(counting.totals_index, tally, Reach(vec3i(from_end, 1), vec3i(from_start, 1)));
    }
}
