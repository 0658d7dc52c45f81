// Reads a history: a ring of layers of plain bits, one for each recent generation.

struct Ring {
    size: vec2u,
    words: u32,
    depth: u32,
    // The slot of the present.
    newest: u32,
    held: u32,
    // Layers to show inverted, so that a background that flashes stays dark: bit 0 for even ages,
    // and bit 1 for odd ones.
    inverted: u32,
    // Of a cell's decay; 0 with two states.
    last_step: u32,
}

@group(0) @binding(0) var<uniform> ring: Ring;
@group(0) @binding(1) var<storage> layers: array<u32>;

// Where 32 cells are as they were `age` generations ago.
fn index_in_ring(at: vec2u, age: u32) -> u32 {
    let slot = ring.newest - age + select(0, ring.depth, age > ring.newest);
    return (slot * ring.size.y + at.y) * ring.words + at.x;
}

fn recall(at: vec2u, age: u32) -> u32 {
    let cells = layers[index_in_ring(at, age)];
    return select(cells, ~cells, ((ring.inverted >> (age & 1)) & 1) == 1);
}
