// The light that falls on a point: from a key light, from the sky, and from the cubes and floor around.
//
// All but the key light is ambient. It is either *estimated* without noise, from a cell's neighbours and from how
// full the space further out is, or *traced* with one ray that bounces once.

@group(0) @binding(5) var fullness: texture_3d<f32>;
@group(0) @binding(6) var smooth_sampler: sampler;

// The key light's radius, in radians.
const LIGHT_SPREAD = 0.1;
const SUN = vec3f(1.5, 1.4, 1.24);
const SKY = vec3f(0.8, 0.88, 1.05);
// The light that a newborn cube emits, as a multiple of its colour.
const GLOW = 0.55;

// Converts a 2D `offset` to a vector perpendicular to `way`.
fn perpendicular(way: vec3f, offset: vec2f) -> vec3f {
    let across = normalize(cross(way, vec3f(0.02, 0.71, 0.7)));
    return across * offset.x + cross(across, way) * offset.y;
}

// The sky is brightest above and on the side away from the key light. From below, it stands for the floor's bounce.
fn sky_light(way: vec3f) -> vec3f {
    return SKY * (0.4 + select(0.2, 0.1, !is_dark()) * way.z + 0.14 * dot(way, lens.right));
}

fn emitted(colour: vec4f) -> vec3f {
    return colour.a * GLOW * select(0.4, 1, is_dark()) * colour.rgb * sqrt(colour.rgb);
}

fn sunlight(point: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    if dot(normal, to_light) <= 0 {
        return 0;
    }
    return f32(1 - march(point, to_light, 0).found);
}

// Returns how much sky is not blocked by cubes 4 to 32 cells away, and how much of that space is newborn.
fn surroundings(point: vec3f, normal: vec3f) -> vec2f {
    let padded = vec3f(textureDimensions(fullness) * 4);
    var blocked = 0.0;
    var glow = 0.0;
    for (var step = 0u; step < STEPS_OUT; step++) { // unroll
        let mip = f32((1u << step) - 1);
        let reach = 4 * exp2(mip);
        let at = point + normal * reach * 0.9;
        let inside = saturate(min(at, vec3f(lens.size) - at) / reach + 0.5);
        let shares = textureSampleLevel(fullness, smooth_sampler, at / padded, mip).rg * inside.x * inside.y * inside.z;
        // This is a square root with a soft start, which hides the texels.
        blocked += shares.r * inverseSqrt(shares.r + 0.015);
        glow += shares.g / (1 + mip);
    }
    return vec2f(exp2(-1.7 * blocked), glow);
}

// The ambient occlusion of a point on a face (1 is open), from the eight cells around the one in front of it.
// `within` is its offset from the face's centre along `u` and `v`.
fn corner_openness(front: vec3i, u: vec3i, v: vec3i, within: vec2f) -> f32 {
    let sides = vec4f(is_solid(front - u), is_solid(front + u), is_solid(front - v), is_solid(front + v));
    let diagonals = vec4f(
        is_solid(front - u - v),
        is_solid(front + u - v),
        is_solid(front - u + v),
        is_solid(front + u + v),
    );
    let blocked = (sides.xyxy + sides.zzww + max(diagonals, sides.xyxy * sides.zzww)) / 3;
    let along_u = mix(blocked.xz, blocked.yw, within.x + 0.5);
    return 1 - 0.75 * mix(along_u.x, along_u.y, within.y + 0.5);
}

// Whatever blocks the sky is assumed to have the point's own `colour`, and to be partly sunlit.
fn estimated_light(point: vec3f, normal: vec3f, colour: vec3f) -> vec3f {
    let around = surroundings(point, normal);
    let bounced = colour * (0.06 + 0.5 * around.x);
    return mix(bounced, sky_light(normal), around.x) + around.y * 2 * emitted(vec4f(colour, 1));
}

fn traced_light(point: vec3f, normal: vec3f, to_light: vec3f, random: vec2f) -> vec3f {
    let turn = 6.2831853 * random.y;
    let way = perpendicular(normal, sqrt(random.x) * vec2f(cos(turn), sin(turn))) + normal * sqrt(1 - random.x);
    let hit = march(point, way, 0);
    if hit.found == 0 {
        return sky_light(way) + (sky_light(way) - sky_light(vec3f())) / 2;
    }
    let there = point + way * hit.distance + hit.normal * 0.004;
    let colour = colour_of(hit.cell);
    let sun = SUN * saturate(dot(hit.normal, to_light)) * sunlight(there, hit.normal, to_light);
    return colour.rgb * (sun + estimated_light(there, hit.normal, colour.rgb)) + 1.5 * emitted(colour);
}
