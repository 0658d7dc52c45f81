// Builds a slab of the stack view from the recent generations, with the oldest at the bottom.

// The layers of the butterfly's world, laid out like `layers`.
@group(0) @binding(4) var<storage> twin_layers: array<u32>;

fn age_of(at: vec3u) -> u32 {
    return shading.height - 1 - shading.bottom - at.z;
}

fn in_ring(at: vec3u) -> vec2u {
    // The last word of a slab may be all padding.
    return min(at.xy + shading.margin * vec2u(1, 6), vec2u(ring.words, ring.size.y) - 1);
}

fn cubes_at(at: vec3u) -> u32 {
    let cells = cells_ago(in_ring(at), age_of(at)) & real_cells(at.x);
    let may_be_ash = select(0, cells, (shading.hide_ash == 1) & (ring.held >= 4));
    return cells & ~repeating(in_ring(at), age_of(at), may_be_ash, 2, vec2i(), 1);
}

// Only the newest layer has newborn cubes.
fn newborn_at(at: vec3u) -> u32 {
    return select(0, ~cells_ago(in_ring(at), min(ring.held - 1, 1)), age_of(at) == 0);
}

@compute @workgroup_size(8, 8)
fn plain(@builtin(global_invocation_id) at: vec3u) {
    if is_in_slab(at) {
        store(at, cubes_at(at), vec4u(), newborn_at(at));
    }
}

@compute @workgroup_size(8, 8)
fn by_age(@builtin(global_invocation_id) at: vec3u) {
    if is_in_slab(at) {
        let cubes = cubes_at(at);
        store(at, cubes, shades_of_age(at.xy, age_of(at), cubes), newborn_at(at));
    }
}

@compute @workgroup_size(8, 8)
fn by_kind(@builtin(global_invocation_id) at: vec3u) {
    if is_in_slab(at) {
        let cubes = cubes_at(at);
        store(at, cubes, shades_of_kind(in_ring(at), age_of(at), cubes), newborn_at(at));
    }
}

// Shows the cells in which the two worlds differ. The main world's oldest layer is their base, in the last shade.
@compute @workgroup_size(8, 8)
fn by_difference(@builtin(global_invocation_id) at: vec3u) {
    if is_in_slab(at) {
        let age = age_of(at);
        let differing = layers[index_in_ring(at.xy, age)] ^ twin_layers[index_in_ring(at.xy, age)];
        let ground = select(0, cells_ago(at.xy, age), age + 1 == shading.height) & ~differing;
        let shades = in_shade(differing, age * (LAST_SHADE - 1) / shading.height) | in_shade(ground, LAST_SHADE);
        store(at, (differing | ground) & real_cells(at.x), shades, 0);
    }
}
