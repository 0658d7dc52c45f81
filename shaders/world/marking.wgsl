// A number for each small square of a 2D world, and the largest of those numbers. The squares are stored in *pages*,
// which are grids of one size.

struct MarkUniforms {
    // The pages' size and level. Its corner is unused.
    grid: Grid,
    // For `resample`, the pages to take the numbers from.
    old_grid: Grid,
    // For a dense world, the rows to read.
    top: i32,
    bottom: i32,
    value: u32,
}

// Where something lies in a page: its first cell relative to the page's corner, and the page's number.
struct PagePlace {
    cell: vec2i,
    @size(8) page: i32,
}

@group(0) @binding(3) var<uniform> marking: MarkUniforms;
@group(0) @binding(4) var<storage, read_write> values: array<atomic<u32>>;
@group(0) @binding(5) var<storage> places: array<PagePlace>;
@group(0) @binding(6) var<storage, read_write> largest: atomic<u32>;

fn raise(page: i32, square: vec2i, value: u32) {
    let size = marking.grid.size;
    if has(marking.grid, square) {
        atomicMax(&values[(page * size.y + square.y) * size.x + square.x], value);
    }
}

fn raise_largest(value: u32) {
    if atomicLoad(&largest) < value {
        atomicMax(&largest, value);
    }
}

// Raises each square that has one of `cells`, which are four rows of a texel merged by OR, with their first cell at
// `place`. One bit of the four words is four cells in a row.
fn mark_cells(cells: vec4u, place: PagePlace) {
    let level = marking.grid.level;
    var fours = cells.x | cells.y | cells.z | cells.w;
    raise_largest(select(0, marking.value, fours != 0));
    while fours != 0 {
        let square = (place.cell + vec2i(4 * i32(countTrailingZeros(fours)), 0)) >> vec2u(level);
        raise(place.page, square, marking.value);
        fours &= ~low_bits((((square.x + 1) << level) - place.cell.x) >> 2);
    }
}
