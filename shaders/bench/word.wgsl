// The 2D baseline: one 32-cell word per invocation and one generation per pass, on a torus whose width is a multiple of
// 32. It has the same circuit as the real kernel.

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var destination: texture_storage_2d<r32uint, write>;

fn word(at: vec2u) -> u32 {
    return textureLoad(source, at % vec2u(WORDS, HEIGHT), 0).x;
}

fn row_sum(x: u32, y: u32, own: u32) -> Kept {
    let west = (own << 1) | (word(vec2u(x + WORDS - 1, y)) >> 31);
    let east = (own >> 1) | (word(vec2u(x + 1, y)) << 31);
    return keep(west, own, east);
}

@compute @workgroup_size(8, 8)
fn step_once(@builtin(global_invocation_id) at: vec3u) {
    if at.x >= WORDS || at.y >= HEIGHT {
        return;
    }
    let own = word(at.xy);
    let above = row_sum(at.x, at.y + HEIGHT - 1, word(vec2u(at.x, at.y + HEIGHT - 1)));
    let below = row_sum(at.x, at.y + 1, word(vec2u(at.x, at.y + 1)));
    let next = combine(above, row_sum(at.x, at.y, own), below, State(own));
    textureStore(destination, at.xy, vec4u(next[0]));
}
