// Does for a pool what `density.wgsl` does for a dense world. Each tile adds its cells to the squares that it overlaps,
// so an empty square costs nothing until the counts are divided. The window does not wrap.

// Two words for each square: counts while they are added up, and afterwards the bits of two `f32`.
@group(0) @binding(4) var<storage, read_write> sums: array<atomic<u32>>;

fn count_row(slot: i32, y: i32, position: vec2i) {
    let row = vec2i(y, 0);
    let window = uniforms.first << vec2u(uniforms.level);
    let window_end = min((uniforms.first + uniforms.size) << vec2u(uniforms.level), uniforms.domain);
    let is_row_inside = position.y + y >= window.y && position.y + y < window_end.y;
    var cells = occupied(slot, row) & first_cells(window_end.x - position.x) & ~first_cells(window.x - position.x);
    while is_row_inside && any(cells != vec4u()) {
        let firsts = vec4i(countTrailingZeros(cells) * 4 + LANES);
        let x = min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
        let square = (position + vec2i(x, y)) >> vec2u(uniforms.level);
        let taken = cells & first_cells(((square.x + 1) << uniforms.level) - position.x);
        let at = square - uniforms.first;
        let index = 2 * (at.y * uniforms.size.x + at.x);
        atomicAdd(&sums[index], count_cells(taken));
        for (var plane = 1; plane < band.planes; plane++) {
            atomicAdd(&sums[index + 1], count_cells(load(slot, row, plane) & taken) << u32(plane - 1));
        }
        cells ^= taken;
    }
}

// Each workgroup along y takes one part of every tile.
@compute @workgroup_size(8, 8)
fn count_tiles(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let slot = slot_of(group, lane);
    let position = tiles[min(slot, slots.end - 1)].position - uniforms.corner;
    let at = (position >> vec2u(uniforms.level)) - uniforms.first;
    let last = ((position + TILE_ROWS - 1) >> vec2u(uniforms.level)) - uniforms.first;
    let is_seen = all(last >= vec2i()) && all(at < uniforms.size);
    let span = rows_spanned(select(0, occupied_rows(slot) & part_mask(group.y, groups.y), is_seen));
    for (var y = span.x; y < span.y; y++) {
        count_row(i32(slot), y, position);
    }
}

@compute @workgroup_size(8, 8)
fn divide(@builtin(global_invocation_id) invocation: vec3u) {
    let at = vec2i(invocation.xy);
    let index = 2 * (at.y * uniforms.size.x + at.x);
    if all(at < uniforms.size) && atomicLoad(&sums[index]) != 0 {
        let side = 1 << uniforms.level;
        let size = vec2f(min(vec2i(side), uniforms.domain - (uniforms.first + at) * side));
        let shares = vec2f(vec2u(atomicLoad(&sums[index]), atomicLoad(&sums[index + 1]))) / (size.x * size.y);
        atomicStore(&sums[index], bitcast<u32>(shares.x));
        atomicStore(&sums[index + 1], bitcast<u32>(shares.y));
    }
}
