// The light that falls on a point: from a key light, from the sky, and from the cubes and floor around.
//
// All but the key light is ambient. It is either *estimated* without noise, from a cell's neighbours and from how
// full the space further out is, or *traced* with one ray that bounces once.

@group(0) @binding(5) var fullness: texture_3d<f32>;
@group(0) @binding(6) var smooth_sampler: sampler;

// Converts a 2D `offset` to a vector perpendicular to `way`.
fn perpendicular(way: vec3f, offset: vec2f) -> vec3f {
    let across = normalize(cross(way, vec3f(0.02, 0.71, 0.7)));
    return across * offset.x + cross(across, way) * offset.y;
}

// The sky is brightest above and on the side away from the key light. From below, it stands for the floor's bounce.
fn sky_light(way: vec3f) -> vec3f {
    return STUDIO.sky * (0.4 + select(0.2, 0.1, !is_dark()) * way.z + 0.14 * dot(way, lens.right));
}

// What a mirror shows where it shows no cube: a softbox round the sun, a bright horizon, and the floor.
fn surroundings_seen(way: vec3f, key_light: vec3f) -> vec3f {
    let softbox = smoothstep(0.55, 0.9, dot(way, key_light));
    let horizon = exp2(-14 * way.z * way.z) * (0.55 + 0.45 * dot(way, lens.right));
    // Flat faces mirror only a few directions, so the floor has streaks that sweep across them.
    let streaks = 0.5 + 0.5 * sin(13 * way.z + 9 * dot(way, lens.right));
    let floor = (0.55 + 0.45 * dot(way.xy, key_light.xy)) * saturate(-3 * way.z) * streaks;
    return STUDIO.sky * (0.05 + smoothstep(0, 0.9, way.z) * (0.4 + streaks) + 1.1 * horizon) + STUDIO.sun * (1.8 * softbox + 1.3 * floor * floor);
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

// Whatever blocks the sky is assumed to have the point's own `colour`, and to be partly sunlit.
fn estimated_light(point: vec3f, normal: vec3f, colour: vec4f) -> vec3f {
    let around = surroundings(point, normal);
    let bounced = albedo(colour) * (0.06 + 0.5 * around.x);
    return mix(bounced, sky_light(normal), around.x) + around.y * 2 * emitted(vec4f(colour.rgb, 1), MEAN_EDGE);
}

fn traced_light(point: vec3f, normal: vec3f, to_light: vec3f, random: vec2f) -> vec3f {
    let turn = 6.2831853 * random.y;
    let way = perpendicular(normal, sqrt(random.x) * vec2f(cos(turn), sin(turn))) + normal * sqrt(1 - random.x);
    let hit = march(point, way, 0);
    if hit.found == 0 {
        return sky_light(way) + (sky_light(way) - sky_light(vec3f())) / 2;
    }
    let there = point + way * hit.distance + hit.normal * LIFT;
    let colour = colour_at(hit, there);
    let sun = STUDIO.sun * saturate(dot(hit.normal, to_light)) * sunlight(there, hit.normal, to_light);
    return albedo(colour) * (sun + estimated_light(there, hit.normal, colour)) + 1.5 * emitted(colour, MEAN_EDGE);
}
