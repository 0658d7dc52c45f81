// The explain mode: each cell shows its neighbour count, coloured by what happens to it next.

struct ExplainUniforms {
    // One bit for each of the 512 3×3 neighbourhoods: whether its centre is alive in the next generation.
    lives: array<vec4u, 4>,
    // The colours for birth, survival, death by loneliness and death by crowding.
    fates: array<vec4f, 4>,
    // The mask of the cells in a 3×3 square that count as neighbours.
    ring: u32,
    // The fewest neighbours with which a cell survives. A death with fewer is from loneliness.
    fewest: u32,
    topology: TopologyUniform,
}

// Never branch on one of these values alone: Mesa 22's software driver crashes as it inlines it.
@group(0) @binding(7) var<uniform> explain: ExplainUniforms;

// The pixel's cell is the centre of `square`, whose bits are the live cells in reading order. `outside` is the
// signed distance to the cell's rounded outline, and `pixel` is a pixel's width, both in cells.
fn explained(ground: vec3f, square: u32, within: vec2f, outside: f32, pixel: f32) -> vec3f {
    let count = countOneBits(square & explain.ring);
    let is_alive = (square & 16) != 0;
    let lives = ((explain.lives[square >> 7][(square >> 5) & 3] >> (square & 31)) & 1) == 1;
    let death = select(explain.fates[3], explain.fates[2], count < explain.fewest).rgb;
    let fate = select(death, select(explain.fates[0], explain.fates[1], is_alive).rgb, lives);

    let body = saturate(0.5 - outside / pixel);
    var colour = ground;
    var ink = blend(ground, explain.fates[2].rgb, select(0.0, 0.85, count > 0));
    if is_alive {
        colour = mix(ground, fate, body);
        ink = style.dead.rgb;
    } else if lives {
        let rim = saturate(0.5 + (outside + 0.06) / pixel);
        colour = mix(ground, blend(ground, fate, mix(0.16, 1, rim)), body);
        ink = fate;
    }
    let size = select(0.32, 0.44, is_alive || lives);
    let stroke = (distance_to_digit(within / size, count) - 0.085) * size;
    return mix(colour, ink, saturate(0.5 - stroke / pixel) * f32(is_alive || count > 0));
}
