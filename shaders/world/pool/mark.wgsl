// Raises each square that has a live cell of a pool to at least `value`. `places` has an entry for each slot, and each
// workgroup along y takes one part of every tile.

@compute @workgroup_size(8, 8)
fn mark(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) groups: vec3u,
) {
    let slot = slot_of(group, lane);
    for (var rows = occupied_rows(slot) & part_mask(group.y, groups.y); rows != 0; rows &= rows - 1) {
        let top = rows_spanned(rows).x;
        var cells = vec4u();
        for (var y = top; y < top + GROUP_ROWS; y++) {
            cells |= load(i32(slot), vec2i(y, 0), 0);
        }
        mark_cells(cells, PagePlace(places[slot].cell + vec2i(0, top), places[slot].page));
    }
}
