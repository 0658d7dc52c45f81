// Locates the texels of a window on a pool, so that a shader for a dense world can work there. `band` describes the window.

// The slot of each tile of the window, row by row. It is 0, which is always empty, for a tile that is not stored.
@group(0) @binding(7) var<storage> page_table: array<u32>;

fn slot_at(column: i32, row: vec2i) -> u32 {
    return page_table[(row.x >> 7) * band.columns + column];
}

fn locate(column: i32, row: vec2i, plane: i32) -> vec2i {
    return slot_address(slot_at(column, row), row.x & (TILE_ROWS - 1), plane);
}

fn is_stored(column: i32, row: vec2i) -> bool {
    return slot_at(column, row) != 0;
}
