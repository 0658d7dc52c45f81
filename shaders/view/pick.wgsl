// Finds the cube that the ray through the centre of the stage meets, or how far the cubes are all over the picture.

@group(0) @binding(4) var<storage, read_write> picked: Hit;

@compute @workgroup_size(1)
fn pick() {
    picked = march(lens.eye, ray_through(vec2f()), TOP_LEVEL);
}

// xy is the first texel's offset from the stage's centre, z is a texel's side in pixels, and w is the texels in a row.
@group(0) @binding(5) var<uniform> map: vec4f;
@group(0) @binding(6) var<storage, read_write> distances: array<f32>;

@compute @workgroup_size(8, 8)
fn measure_depths(@builtin(global_invocation_id) texel: vec3u) {
    let index = texel.y * u32(map.w) + texel.x;
    if texel.x < u32(map.w) && index < arrayLength(&distances) {
        let hit = march(lens.eye, ray_through(map.xy + vec2f(texel.xy) * map.z), TOP_LEVEL);
        distances[index] = select(1e30, hit.distance, hit.found == 1);
    }
}
