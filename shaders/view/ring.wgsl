// Reads a ring buffer of recent generations. Each is a layer with one bit per cell.

struct Ring {
    size: vec2u,
    words: u32,
    depth: u32,
    // The slot of the current generation.
    newest: u32,
    held: u32,
    // Layers to show inverted, so that a background that flashes stays dark: bit 0 for even ages,
    // and bit 1 for odd ones.
    inverted: u32,
    // The last decay step, or 0 for a rule with two states.
    last_step: u32,
}

@group(0) @binding(0) var<uniform> ring: Ring;
@group(0) @binding(1) var<storage> layers: array<u32>;

// The index in `layers` of a word of 32 cells, `age` generations ago.
fn index_in_ring(at: vec2u, age: u32) -> u32 {
    let slot = ring.newest - age + select(0, ring.depth, age > ring.newest);
    return (slot * ring.size.y + at.y) * ring.words + at.x;
}

fn cells_ago(at: vec2u, age: u32) -> u32 {
    let cells = layers[index_in_ring(at, age)];
    return select(cells, ~cells, ((ring.inverted >> (age & 1)) & 1) == 1);
}
