// Colours a pixel of a sheet, from the fractions of it that are alive, newborn and so on.
// `nearness` goes from 0 where cells are too small to see, to 1 where they are large.

// The least opacity of a dot (see `dots.wgsl`).
const DOT = 0.3;
// The least opacity of an area that is filled with cells.
const FILLED = 0.68;

// The cells under a pixel.
struct PixelCells {
    // The fractions that are alive, newborn and in trails.
    shares: vec3f,
    // The pixel's coverage by dots: those of live cells, and those of a butterfly's difference.
    dots: vec2f,
    // From 0 where every cell can be seen, to 1 where a pixel holds many.
    distance: f32,
    // From very far away, 1 within an area that is filled with cells, however thinly. It is drawn brighter than a line
    // or a dot, so that a metapixel which is on looks on.
    filled: f32,
}

// The opacity of the cells' colour in a pixel. Zoomed in, it is the fraction that is alive. Zoomed out, it starts
// at `least` wherever there are any cells, and rises steadily with that fraction.
fn cover_of(life: PixelCells, least: f32) -> f32 {
    let share = saturate(life.shares.r);
    let near = pow(max(share, 1e-9), style.share_power);
    let sparseness = 1 - share;
    let far = max(mix(least * life.dots.x, 1, 1 - sparseness * sparseness * sparseness), FILLED * life.filled);
    return mix(near, max(far, near), life.distance);
}

fn plain_colour(ground: vec3f, life: PixelCells, has_decay: bool, has_trails: bool) -> vec3f {
    let shares = life.shares;
    let trail = select(0, saturate(shares.b / max(1 - shares.r, 1e-3)), has_trails);
    let part = saturate(shares.g / max(shares.r, 1e-6));
    var alive = mix(style.survivor.rgb, style.newborn.rgb, part);
    if has_decay {
        alive = mix(ramp(part), style.dead.rgb, style.last_fade * part);
    }
    // Dense areas shift towards white, which restores the contrast that the dots take away.
    alive = mix(alive, vec3f(1), select(0, 0.4, is_dark()) * life.distance * smoothstep(0.04, 0.6, shares.r));
    return mix(mix(ground, style.trail.rgb, trail), alive, cover_of(life, select(2.4 * DOT, DOT, is_dark())));
}

fn difference_colour(ground: vec3f, plain: vec3f, life: PixelCells) -> vec3f {
    let cover = mix(2 * DOT * life.dots.y * life.distance, 1, pow(max(life.shares.b, 1e-9), 0.7));
    return mix(blend(ground, plain, 0.5), style.difference.rgb, cover);
}

// `nearby` is the number of cells around the pixel that differ from a period ago.
fn signals_colour(ground: vec3f, life: PixelCells, nearby: f32, nearness: f32) -> vec3f {
    let glow = 1 - exp(-nearby / 3);
    let halo = blend(ground, style.newborn.rgb, mix(0.6, 0.2, nearness) * glow * glow * glow);
    let clockwork = mix(halo, blend(style.dead.rgb, style.survivor.rgb, 0.42), cover_of(life, DOT));
    // Close up, a cell that has died since then is only a trace.
    let strength = mix(1, mix(0.16, 1, saturate(life.shares.r / max(life.shares.b, 1e-6))), nearness);
    let cover = max(2 * DOT * life.dots.y * life.distance, pow(max(life.shares.b, 1e-9), 0.6));
    return mix(clockwork, style.newborn.rgb, cover * strength);
}

// The colour of activity. A light palette reverses the ramp, so that the hottest is dark and stands out.
fn hot_ramp(coolness: f32) -> vec3f {
    return ramp(select(0.5 - 0.5 * coolness, coolness, is_dark()));
}

// `youth` is how young the live cells are, and `trail` is how recently the dead ones died.
fn age_colour(ground: vec3f, life: PixelCells, youth: f32, trail: f32) -> vec3f {
    return mix(mix(ground, style.trail.rgb, trail), ramp(1 - youth), cover_of(life, DOT));
}

// The activity (*fire*) at a place. Flames are recent changes, and embers are their slowly fading afterglow.
struct Fire {
    flames: f32,
    embers: f32,
    // The flames averaged over a wide area, and the fraction of nearby cells that are alive.
    haze: f32,
    crowd: f32,
}

// Rises to 1 where the whole area is active. Only dense spots then stand out, as when the eye adapts to glare.
fn glare_of(fire: Fire) -> f32 {
    return smoothstep(0.35, 1, fire.haze);
}

// The background under active cells. Zooming in cools its hue, since a dimmed flame would only look brown.
fn fire_ground(ground: vec3f, fire: Fire, farness: f32) -> vec3f {
    let glare = glare_of(fire);
    let blaze = sqrt(fire.flames) * smoothstep(0.06 * glare, 0.4 + 0.22 * glare, fire.crowd);
    let warmth = (0.33 * sqrt(fire.embers) + 0.15 * fire.flames) * (1 - 0.42 * glare) + (0.36 + 0.12 * glare) * blaze;
    let halo = blend(ground, hot_ramp(0.6), 0.3 * fire.haze * (1 - glare) * farness);
    return blend(halo, hot_ramp(1.02 - warmth * mix(0.5, 1, farness)), smoothstep(-0.12, 0.8, warmth) * saturate(8 * warmth) * farness);
}

// A cell's colour: a bright spark where there is activity, and dim ash elsewhere.
fn fire_cell(fire: Fire) -> vec3f {
    let ash = blend(style.dead.rgb, style.survivor.rgb, 0.42);
    let heat = fire.flames * mix(0.45, 1, smoothstep(0.1, 0.5, fire.crowd));
    return blend(ash, hot_ramp(0.3 - 0.36 * heat), smoothstep(0, 0.3, fire.flames));
}

fn activity_colour(ground: vec3f, life: PixelCells, glow: f32, nearness: f32) -> vec3f {
    let halo = blend(ground, hot_ramp(0.8 - mix(0.62, 0.35, nearness) * glow), sqrt(glow) * mix(0.95, 0.36, nearness));
    let ash = blend(style.dead.rgb, style.survivor.rgb, 0.42);
    return mix(halo, blend(ash, hot_ramp(0), smoothstep(0, 0.45, glow)), cover_of(life, DOT));
}

// `warmth` is the fraction that has ever changed, and that fraction times how long ago it last did.
fn settling_colour(ground: vec3f, life: PixelCells, warmth: vec2f, nearness: f32) -> vec3f {
    let age = saturate(warmth.g / max(warmth.r, 1e-4));
    let strength = warmth.r * mix(1, 0.2, smoothstep(0.2, 1, age)) * mix(1, 0.85, nearness);
    let land = blend(ground, ramp(mix(0, 0.2, nearness) * (1 - age) + age), strength);
    let ink = select(style.survivor.rgb, blend(land, vec3f(1), 0.7), is_dark());
    // Dots appear only where the changed area is too small to see.
    let dots = DOT * life.dots.x * life.distance * (1 - smoothstep(0, 0.3, warmth.r));
    return mix(land, ink, max(life.shares.r * mix(0.25, 1, nearness), dots));
}
