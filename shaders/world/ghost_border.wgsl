// Fills the ghost border. Not every adapter can read and write one texture in a dispatch, so `gather` leaves
// the new texels in a buffer and `commit` stores them.

struct GhostTexels {
    // The number of rows to fill above the board, and below it.
    rows: i32,
    @size(12) count: i32,
}

@group(0) @binding(3) var<uniform> ghosts: GhostTexels;
// For each texel and plane, four words in plain order.
@group(0) @binding(5) var<storage, read_write> gathered: array<u32>;

// Returns the column and row of a border texel. Texels above and below the board are numbered first, then the first
// column, and then the last columns.
fn texel_of(index: i32) -> vec2i {
    let height = topology.size.y;
    let row = index / band.columns;
    let across = vec2i(index % band.columns, row - ghosts.rows + select(0, height, row >= ghosts.rows));
    let rest = max(index - 2 * ghosts.rows * band.columns, 0);
    let beside = vec2i(select(band.columns - rest / height, 0, rest < height), rest % height);
    return select(beside, across, row < 2 * ghosts.rows) + vec2i(0, topology.first.y);
}

@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) invocation: vec3u) {
    let index = i32(8 * invocation.y + invocation.x);
    let quarter = i32(invocation.z);
    let texel = texel_of(index);
    for (var plane = 0; plane < band.planes && index < ghosts.count; plane++) {
        let word = word_from(vec3i(texel.x * TEXEL + 32 * quarter, texel.y, 0), plane);
        let at = 4 * (index * band.planes + plane) + quarter;
        gathered[at] = (gathered[at] & ~word.owned) | word.cells;
    }
}

@compute @workgroup_size(8, 8)
fn commit(@builtin(global_invocation_id) invocation: vec3u) {
    let index = i32(8 * invocation.y + invocation.x);
    let texel = texel_of(index);
    let row = vec2i(texel.y, 0);
    for (var plane = 0; plane < band.planes && index < ghosts.count && owns(row); plane++) {
        let at = 4 * (index * band.planes + plane);
        let low = interleaved(gathered[at]) | (interleaved(gathered[at + 1]) << vec4u(8));
        let high = interleaved(gathered[at + 2]) | (interleaved(gathered[at + 3]) << vec4u(8));
        store(texel.x, row, plane, low | (high << vec4u(16)));
    }
}
