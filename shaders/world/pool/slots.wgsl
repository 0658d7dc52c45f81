// What a pool knows about each of its slots. In a shader that includes this file, a `column` is a slot, and a row's y is
// relative to that slot's tile.
//
// A *row mask* has a bit for each group of four rows of a tile, the top group in the lowest bit.

struct Tile {
    // The tile's first cell on the plane.
    position: vec2i,
    // The slots of the 3×3 tiles around it, in reading order, or 0 for those that are not stored.
    around: array<u32, 9>,
}

// The slots that a dispatch covers.
struct SlotRange {
    first: u32,
    @size(12) end: u32,
}

@group(0) @binding(8) var<storage> tiles: array<Tile>;
// A row mask for each slot. A row whose bit is clear is empty, in both of a world's textures.
@group(0) @binding(9) var<storage, read_write> occupancy: array<atomic<u32>>;
@group(0) @binding(10) var<uniform> slots: SlotRange;

const GROUP_ROWS = 4;
const OWN = 4;

fn locate(column: i32, row: vec2i, plane: i32) -> vec2i {
    return slot_address(u32(column), row.x, plane);
}

// The slot of an invocation, in a dispatch whose workgroups take 64 slots each along x.
fn slot_of(group: vec3u, lane: u32) -> u32 {
    return slots.first + 64 * group.x + lane;
}

// The occupancy of a slot, or 0 if the dispatch does not cover it.
fn occupied_rows(slot: u32) -> u32 {
    return select(0, atomicLoad(&occupancy[min(slot, slots.end - 1)]), slot < slots.end);
}

// The row mask of one of `parts` equal parts of a tile.
fn part_mask(part: u32, parts: u32) -> u32 {
    return low_bits(i32(32 / parts)) << (part * (32 / parts));
}

// The first row of a row mask, and the row after its last.
fn rows_spanned(mask: u32) -> vec2i {
    return GROUP_ROWS * vec2i(vec2u(countTrailingZeros(mask), 32 - countLeadingZeros(mask)));
}
