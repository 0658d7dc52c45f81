// The 3D baseline: one cell per texel and per invocation, on a cubic torus with two states.

@group(0) @binding(0) var source: texture_2d_array<u32>;
@group(0) @binding(1) var destination: texture_storage_2d_array<r32uint, write>;

@compute @workgroup_size(8, 8)
fn step_once(@builtin(global_invocation_id) at: vec3u) {
    if any(at >= vec3u(SIDE)) {
        return;
    }
    var total = 0u;
    for (var cell = 0; cell < CELLS; cell++) { // unroll
        const offset = vec3u(cell % 3, cell / 3 % 3, cell / 9);
        let neighbour = (at + offset + SIDE - 1) % SIDE;
        total += textureLoad(source, neighbour.xy, neighbour.z, 0).x;
    }
    let own = textureLoad(source, at.xy, at.z, 0).x;
    let counts = select(u32(BIRTH), u32(SURVIVAL), own == 1);
    textureStore(destination, at.xy, at.z, vec4u((counts >> (total - own)) & 1));
}
