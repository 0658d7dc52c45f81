// Shades a slab of a 3D world.

// The slab's cells with a halo of one word, row and slice; and the slab's live cells in the previous generation.
@group(0) @binding(5) var<storage> source: array<u32>;
@group(0) @binding(6) var<storage> last: array<u32>;

// `at` is relative to the corner of `source`, including its halo.
fn plane_at(at: vec3u, plane: u32) -> u32 {
    return source[((at.z * shading.source_planes + plane) * (shading.size.y + 2) + at.y) * shading.source_words + at.x];
}

fn occupied(at: vec3u) -> u32 {
    var cells = 0u;
    for (var plane = 0u; plane < shading.source_planes; plane++) {
        cells |= plane_at(at, plane);
    }
    return cells;
}

fn cubes_at(at: vec3u) -> u32 {
    return occupied(at + 1) & real_cells(at.x);
}

fn newborn_at(at: vec3u) -> u32 {
    return plane_at(at + 1, 0) & ~last[(at.z * shading.size.y + at.y) * shading.words + at.x];
}

// Returns one of the four highest bit planes of the decay step, or 0 if the rule has fewer.
fn decay_plane(at: vec3u, index: u32) -> u32 {
    let plane = max(shading.source_planes, 5) - 4 + index;
    return select(0, plane_at(at + 1, min(plane, shading.source_planes - 1)), plane < shading.source_planes);
}

// With two states, the newborn have the first shade and the survivors the second.
@compute @workgroup_size(8, 8)
fn by_state(@builtin(global_invocation_id) at: vec3u) {
    if is_in_slab(at) {
        let newborn = newborn_at(at);
        let decay = vec4u(decay_plane(at, 0), decay_plane(at, 1), decay_plane(at, 2), decay_plane(at, 3));
        store(at, cubes_at(at), select(decay, in_shade(~newborn, 1), shading.source_planes == 1), newborn);
    }
}

@compute @workgroup_size(8, 8)
fn by_age(@builtin(global_invocation_id) at: vec3u) {
    if is_in_slab(at) {
        let cubes = cubes_at(at);
        let row = (shading.bottom + at.z) * shading.size.y + at.y;
        store(at, cubes, shades_of_age(vec2u(at.x, row), 0, cubes), newborn_at(at));
    }
}

// A count of 26 neighbours is halved to make a shade, and one of 6 is doubled.
@compute @workgroup_size(8, 8)
fn by_neighbours(@builtin(global_invocation_id) at: vec3u) {
    if !is_in_slab(at) {
        return;
    }
    let cubes = cubes_at(at);
    let has_faces_only = shading.neighbours == 6;
    var ones = 0u;
    var twos = vec4u();
    for (var row = select(0u, 9, cubes == 0); row < 9; row++) {
        let first = at + vec3u(0, row % 3, row / 3);
        let middle = occupied(first + vec3u(1, 0, 0));
        let words = vec3u((middle << 1) | (occupied(first) >> 31), middle, (middle >> 1) | (occupied(first + vec3u(2, 0, 0)) << 31));
        let counts = select(vec3(true, row != 4, true), vec3(row == 4, row % 2 == 1, row == 4), has_faces_only);
        let cells = select(vec3u(), words, counts);
        for (var index = 0; index < 3; index++) {
            let carry = ones & cells[index];
            ones ^= cells[index];
            twos ^= vec4u(carry, carry & twos.x, carry & twos.x & twos.y, carry & twos.x & twos.y & twos.z);
        }
    }
    store(at, cubes, select(twos, vec4u(0, ones, twos.xy), has_faces_only), newborn_at(at));
}
