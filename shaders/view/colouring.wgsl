// The colour of a pixel of a sheet, from the shares of it that are alive, newborn and so on.
// `nearness` goes from 0 where cells are too small to see, to 1 where they are large.

const CELLS = 0u;
const ACTIVITY = 1u;
const DIFFERENCE = 3u;

fn cover_of(share: f32) -> f32 {
    return pow(max(share, 1e-9), style.share_power);
}

// Mixed as square roots, which is close to how the eye would.
fn blend(under: vec3f, over: vec3f, share: f32) -> vec3f {
    let root = mix(sqrt(under), sqrt(over), share);
    return root * root;
}

fn plain_colour(ground: vec3f, shares: vec3f, has_decay: bool, has_trails: bool) -> vec3f {
    let trail = select(0, saturate(shares.b / max(1 - shares.r, 1e-3)), has_trails);
    let part = saturate(shares.g / max(shares.r, 1e-6));
    var alive = mix(style.survivor.rgb, style.newborn.rgb, part);
    if has_decay {
        alive = mix(ramp(part), style.dead.rgb, 0.7 * part);
    }
    return mix(mix(ground, style.trail.rgb, trail), alive, cover_of(shares.r));
}

fn difference_colour(ground: vec3f, plain: vec3f, differing: f32) -> vec3f {
    return mix(blend(ground, plain, 0.5), style.difference.rgb, pow(max(differing, 1e-9), 0.7));
}

// On a light ground, what stands out is the dark end of the ramp.
fn hot_ramp(coolness: f32) -> vec3f {
    return ramp(select(0.62 - 0.62 * coolness, coolness, style.dead.g < 0.2));
}

fn activity_colour(ground: vec3f, alive: f32, glow: f32, nearness: f32) -> vec3f {
    let halo = blend(ground, hot_ramp(0.8 - mix(0.62, 0.35, nearness) * glow), sqrt(glow) * mix(0.95, 0.36, nearness));
    let ash = blend(style.dead.rgb, style.survivor.rgb, 0.42);
    return mix(halo, blend(ash, hot_ramp(0), smoothstep(0, 0.45, glow)), cover_of(alive));
}

// `warmth` is the share that has ever changed, and that times how long ago.
fn settling_colour(ground: vec3f, alive: f32, warmth: vec2f, nearness: f32) -> vec3f {
    let age = saturate(warmth.g / max(warmth.r, 1e-4));
    let strength = warmth.r * mix(1, 0.2, smoothstep(0.2, 1, age)) * mix(1, 0.85, nearness);
    let land = blend(ground, ramp(mix(0, 0.2, nearness) * (1 - age) + age), strength);
    let ink = select(style.survivor.rgb, blend(land, vec3f(1), 0.7), style.dead.g < 0.2);
    return mix(land, ink, alive * mix(0.25, 1, nearness));
}
