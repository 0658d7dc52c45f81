// Fills a cache from when each tile last changed. A texel holds two values, whose meaning depends on the
// colouring. Both are stored as square roots, as in every cache.

struct HeatUniforms {
    // The tile grid, relative to the cache's corner.
    grid: Grid,
    // The cache's level: a texel is 2^level cells wide.
    level: u32,
    // The current time. All times are in generations since tracking started.
    now: u32,
    tint: u32,
    // The age beyond which the colour no longer changes.
    oldest: u32,
}

@group(0) @binding(0) var<uniform> heat: HeatUniforms;
@group(0) @binding(1) var<storage> changed: array<u32>;
@group(0) @binding(2) var<storage> latest: u32;

// In generations: the half-lives of the activity colouring's glow and of flames, and the lifetime of embers.
const AFTERGLOW = 14.0;
const FLAME = 7.0;
const EMBERS = 120.0;
// The generations between checks for changes. A place that always changes can seem this old.
const INTERVAL = 6.0;

@fragment
fn from_changes(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let middle = (vec2i(texel.xy) << vec2u(heat.level)) + (1 << (heat.level - 1));
    let tile = (middle - heat.grid.corner) >> vec2u(heat.grid.level);
    var time = 0u;
    if has(heat.grid, tile) {
        time = changed[tile.y * heat.grid.size.x + tile.x];
    }
    let since = f32(heat.now - min(time, heat.now));
    let calm = max(since - INTERVAL, 0);
    let age = saturate(calm / f32(heat.oldest));
    // Activity: the strength of the glow.
    var shares = vec2f(exp2(-since / AFTERGLOW), 0);
    // Settling: 1 for having changed, and how long ago.
    shares = select(shares, vec2f(1, 1 - f32(time) / f32(max(latest, 1))), heat.tint == SETTLING);
    // Automatic: the flames and the embers.
    let embers = saturate(1 - calm / EMBERS);
    shares = select(shares, vec2f(exp2(-calm / FLAME), embers * embers), heat.tint == AUTO);
    // Age: the strength of the trails, and how young the cells are.
    shares = select(shares, vec2f((1 - age) * (1 - age), 1 - sqrt(age)), heat.tint == AGE);
    return vec4f(sqrt(select(shares, vec2f(), time == 0)), 0, 1);
}
