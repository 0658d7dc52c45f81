// A number for each square tile of a 2D world, and the largest of those numbers.

// Coordinates are relative to the corner of the world that is read.
struct MarkUniforms {
    grid: Grid,
    // For `carry`, the grid to take the numbers from.
    old_grid: Grid,
    // For `mark`, the rows to read.
    top: i32,
    bottom: i32,
    value: u32,
}

@group(0) @binding(3) var<uniform> marking: MarkUniforms;
@group(0) @binding(4) var<storage, read_write> tiles: array<u32>;
@group(0) @binding(5) var<storage> old_tiles: array<u32>;
@group(0) @binding(6) var<storage, read_write> largest: atomic<u32>;

// Raises each tile that has a live cell to at least `value`. An invocation takes four rows of a column, where one bit
// of the four words is four cells in a row. All invocations that write to a tile write the same value.
@compute @workgroup_size(8, 8)
fn mark(@builtin(global_invocation_id) invocation: vec3u) {
    let grid = marking.grid;
    let column = i32(invocation.x);
    let top = (marking.top & ~3) + 4 * i32(invocation.y);
    var cells = vec4u();
    for (var y = max(top, marking.top); y < min(top + 4, marking.bottom) && column < band.columns; y++) {
        cells |= load(column, vec2i(y, 0), 0);
    }
    cells &= real_cells(column);
    var fours = cells.x | cells.y | cells.z | cells.w;
    if fours != 0 && atomicLoad(&largest) < marking.value {
        atomicMax(&largest, marking.value);
    }
    while fours != 0 {
        let x = column * TEXEL + 4 * i32(countTrailingZeros(fours));
        let tile = (vec2i(x, top) - grid.corner) >> vec2u(grid.level);
        if has(grid, tile) {
            let index = tile.y * grid.size.x + tile.x;
            tiles[index] = max(tiles[index], marking.value);
        }
        let end = grid.corner.x + ((tile.x + 1) << grid.level);
        fours &= ~low_bits((end - column * TEXEL) >> 2);
    }
}

// Fills the tiles from those of another grid, leaving out numbers above `value`.
@compute @workgroup_size(8, 8)
fn carry(@builtin(global_invocation_id) invocation: vec3u) {
    let grid = marking.grid;
    let old = marking.old_grid;
    let tile = vec2i(invocation.xy);
    if !has(grid, tile) {
        return;
    }
    let middle = grid.corner + (tile << vec2u(grid.level)) + (1 << (grid.level - 1));
    let was = (middle - old.corner) >> vec2u(old.level);
    if has(old, was) && old_tiles[was.y * old.size.x + was.x] <= marking.value {
        let value = old_tiles[was.y * old.size.x + was.x];
        tiles[tile.y * grid.size.x + tile.x] = value;
        if atomicLoad(&largest) < value {
            atomicMax(&largest, value);
        }
    }
}
