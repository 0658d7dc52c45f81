// A box of cells in a buffer, in plain order: by z, then plane, then y, then 32 cells to a word.

struct Placement {
    // The position of the block's first cell in the world.
    first: vec3i,
    words: i32,
    size: vec3i,
    planes: i32,
    // The block's offset in its buffer, in words.
    start: i32,
    // How an edit combines with the world.
    brush: u32,
}

@group(0) @binding(4) var<uniform> placement: Placement;

fn index_in_block(word: i32, row: vec2i, plane: i32) -> i32 {
    let slice = row.y * placement.planes + plane;
    return placement.start + (slice * placement.size.y + row.x) * placement.words + word;
}
