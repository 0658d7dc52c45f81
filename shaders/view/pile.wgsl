// Turns a history into a block of cells with the oldest generation at the bottom.

struct Pile {
    height: u32,
    hide_ash: u32,
}

@group(0) @binding(2) var<uniform> pile: Pile;
@group(0) @binding(3) var<storage, read_write> block: array<u32>;
// The same ring for a butterfly's world.
@group(0) @binding(4) var<storage> twin_layers: array<u32>;

// The cells that differ from two generations away.
fn changed(at: vec2i, age: u32) -> u32 {
    if any(vec2u(at) >= vec2u(ring.words, ring.size.y)) {
        return 0;
    }
    let other = select(age - 2, age + 2, age + 2 < ring.held);
    return recall(vec2u(at), age) ^ recall(vec2u(at), other);
}

// A moving thing has cells that happen to repeat, so a cell is ash only if all around it repeat too.
fn near_change(at: vec2i, age: u32) -> u32 {
    var words = vec3u();
    for (var y = -1; y <= 1; y++) {
        let row = at + vec2i(0, y);
        words |= vec3u(changed(row - vec2i(1, 0), age), changed(row, age), changed(row + vec2i(1, 0), age));
    }
    return words.y | (words.y << 1) | (words.y >> 1) | (words.x >> 31) | (words.z << 31);
}

@compute @workgroup_size(8, 8)
fn pile_up(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= ring.words || at.y >= ring.size.y {
        return;
    }
    let age = pile.height - 1 - at.z;
    var cells = recall(at.xy, age);
    if (pile.hide_ash == 1) & (ring.held >= 4) & (cells != 0) {
        cells &= near_change(vec2i(at.xy), age);
    }
    block[(at.z * ring.size.y + at.y) * ring.words + at.x] = cells;
}

// The cells in which the two worlds differ, standing on the oldest generation of the first.
@compute @workgroup_size(8, 8)
fn pile_up_difference(@builtin(global_invocation_id) at: vec3u) {
    if at.x < ring.words && at.y < ring.size.y {
        let age = pile.height - 1 - at.z;
        let differing = layers[index_in_ring(at.xy, age)] ^ twin_layers[index_in_ring(at.xy, age)];
        block[(at.z * ring.size.y + at.y) * ring.words + at.x] = differing | select(0, recall(at.xy, age), at.z == 0);
    }
}
