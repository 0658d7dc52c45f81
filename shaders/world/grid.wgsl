// Square tiles over a 2D world.

struct Grid {
    // The first cell of the first tile.
    corner: vec2i,
    size: vec2i,
    // A tile is 2^level cells a side, and at least 4.
    @size(16) level: u32,
}

fn has(grid: Grid, tile: vec2i) -> bool {
    return all(vec2u(tile) < vec2u(grid.size));
}
