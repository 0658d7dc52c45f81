// Fills a cache from when each place last changed. A texel holds how strongly it glows, and that
// times how long ago it changed, from 0 to 1. Both are square roots, as in every cache.

struct Heat {
    // From the corner of the cache.
    grid: Grid,
    // Of the cache.
    level: u32,
    // Times count from the start.
    now: u32,
    is_settling_map: u32,
}

@group(0) @binding(0) var<uniform> heat: Heat;
@group(0) @binding(1) var<storage> changed: array<u32>;
@group(0) @binding(2) var<storage> latest: u32;

// In generations.
const AFTERGLOW = 14.0;

@fragment
fn from_changes(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let middle = (vec2i(texel.xy) << vec2u(heat.level)) + (1 << (heat.level - 1));
    let tile = (middle - heat.grid.corner) >> vec2u(heat.grid.level);
    var time = 0u;
    if has(heat.grid, tile) {
        time = changed[tile.y * heat.grid.size.x + tile.x];
    }
    var shares = vec2f(exp2(-f32(heat.now - min(time, heat.now)) / AFTERGLOW), 0);
    if heat.is_settling_map == 1 {
        shares = vec2f(1, 1 - f32(time) / f32(max(latest, 1)));
    }
    return vec4f(sqrt(select(shares, vec2f(), time == 0)), 0, 1);
}
