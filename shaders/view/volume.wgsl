// Reads the cubes that bricks.wgsl has packed, and their colours.

struct CameraUniforms {
    eye: vec3f,
    focal_length: f32,
    right: vec3f,
    down: vec3f,
    forward: vec3f,
    // The volume's size in cells.
    size: vec3i,
}

// See `paint.rs`.
struct Paint {
    colours: array<vec4f, 16>,
    origin: vec3f,
    is_by_place: u32,
    axes: vec3f,
}

@group(0) @binding(1) var<uniform> lens: CameraUniforms;
@group(0) @binding(2) var bricks: texture_3d<u32>;
@group(0) @binding(3) var<uniform> paint: Paint;
@group(0) @binding(7) var shades_low: texture_3d<u32>;
@group(0) @binding(8) var shades_high: texture_3d<u32>;
@group(0) @binding(9) var newborn: texture_3d<u32>;

// Shifts a brick's mask so that the bit of `child` is bit 0. Higher bits are not cleared.
fn bits_from(mask: vec2u, child: vec3u) -> u32 {
    return select(mask.x, mask.y, child.z >= 2) >> (child.x + 4 * child.y + 16 * (child.z & 1));
}

fn is_inside(cell: vec3i) -> bool {
    return all(vec3u(cell) < vec3u(lens.size));
}

fn is_solid(cell: vec3i) -> f32 {
    let at = vec3u(clamp(cell, vec3i(), lens.size - 1));
    let bit = bits_from(textureLoad(bricks, at >> vec3u(2), 0).xy, at & vec3u(3)) & 1;
    return f32(bit) * f32(is_inside(cell));
}

// Alpha is 1 if the cube is newborn.
fn colour_of(cell: vec3i) -> vec4f {
    let brick = vec3u(cell) >> vec3u(2);
    let child = vec3u(cell) & vec3u(3);
    let low = textureLoad(shades_low, brick, 0);
    let high = textureLoad(shades_high, brick, 0);
    let bits = vec4u(bits_from(low.xy, child), bits_from(low.zw, child), bits_from(high.xy, child), bits_from(high.zw, child));
    let by_place = 15 * saturate(length((vec3f(cell) + 0.5 - paint.origin) * paint.axes));
    let shade = select(f32(dot(bits & vec4u(1), vec4u(1, 2, 4, 8))), by_place, paint.is_by_place == 1);
    let colour = mix(paint.colours[u32(shade)], paint.colours[min(u32(shade) + 1, 15)], fract(shade));
    return vec4f(colour.rgb, f32(bits_from(textureLoad(newborn, brick, 0).xy, child) & 1));
}
