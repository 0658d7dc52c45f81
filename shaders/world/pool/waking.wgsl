// The rows of a pool that the next pass has to step. `src/world/pool/stepping.rs` explains which those are.

struct PoolPassUniforms {
    // The rule as data, for a kernel that serves a whole family.
    rule: vec4u,
    // The background before the pass and after it, as in `Strips`.
    background: vec2u,
    // Cells outside this box are beyond a wall.
    inside_first: vec2i,
    inside_end: vec2i,
    // Which of the two sets of counters this pass reads. It clears the other set, and fills it for the next pass.
    parity: u32,
    depth: i32,
    // A pass may be recorded in several dispatches, each of which steps an equal share of the strips.
    share: u32,
    shares: u32,
    // Tiles are cut into at most `most_parts` strips, until there are `fewest_strips` to keep the adapter busy.
    most_parts: u32,
    fewest_strips: u32,
    bin_capacity: u32,
    // Whether a strip may begin at its first row with a cell, because a stage's first state stands for empty rows.
    skips_empty_rows: u32,
    // Whether the world has only one texture for now, so that painting can make its occupancy exact.
    @size(8) lacks_spare: u32,
}

struct Waking {
    // Two sets of counters. Each has the number of awake tiles, and then the number of strips in each bin.
    counts: array<atomic<u32>, 2 * COUNTERS>,
    entries: array<WakingEntry>,
}

// Two unrelated arrays are interleaved: the awake rows of each slot, and the list of slots that have any.
struct WakingEntry {
    rows: atomic<u32>,
    listed: u32,
}

// Strips are sorted into bins by their length, since the lanes that run together all wait for the longest.
const BINS = 7u;
const COUNTERS = BINS + 1;

@group(0) @binding(3) var<uniform> pool_pass: PoolPassUniforms;
@group(0) @binding(6) var<storage, read_write> waking: Waking;

// The number of groups of rows that a change can spread over in a pass.
fn reach_in_groups(depth: i32) -> u32 {
    return u32(depth + GROUP_ROWS - 1) / GROUP_ROWS;
}

fn wake_rows(slot: u32, rows: u32, parity: u32) {
    if slot != 0 && rows != 0 && atomicOr(&waking.entries[slot].rows, rows) == 0 {
        waking.entries[atomicAdd(&waking.counts[COUNTERS * parity], 1)].listed = slot;
    }
}

fn any_of(masks: vec4u) -> u32 {
    return masks.x | masks.y | masks.z | masks.w;
}

// Returns the rows within `reach` groups of `changed`: in the tile above, in its own, and in the tile below.
fn spread(changed: u32, reach: u32) -> vec3u {
    let by = min(vec4u(1, 2, 3, 4), vec4u(reach));
    let rows = vec4u(changed);
    return vec3u(any_of(rows << (32 - by)), changed | any_of((rows << by) | (rows >> by)), any_of(rows >> (32 - by)));
}

fn one_of(three: vec3u, index: u32) -> u32 {
    return select(select(three.x, three.y, index == 1), three.z, index == 2);
}

// `changed` has three row masks: for changes near the tile's west side, anywhere in it, and near its east side.
fn wake_around(slot: u32, changed: vec3u, reach: u32, parity: u32) {
    let west = spread(changed.x, reach);
    let own = spread(changed.y, reach);
    let east = spread(changed.z, reach);
    // A bit for each tile to wake, four bits to a row of tiles. Most changes reach only two or three of the nine.
    const BITS = vec3u(0x1, 0x10, 0x100);
    var left = dot(min(west, vec3u(1)) + 2 * min(own, vec3u(1)) + 4 * min(east, vec3u(1)), BITS);
    loop {
        let row = min(countTrailingZeros(left) >> 2, 2);
        let column = countTrailingZeros(left) & 3;
        let rows = one_of(vec3u(one_of(west, row), one_of(own, row), one_of(east, row)), column);
        wake_rows(tiles[slot].around[3 * row + column], select(0, rows, left != 0), parity);
        left &= left - 1;
        continuing { break if left == 0; }
    }
}
