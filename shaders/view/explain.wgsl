// The explain mode: each cell shows how many neighbours it has, in the colour of what awaits it.

struct ExplainUniforms {
    // A bit for each of the 512 squares of cells: whether its centre is alive next.
    lives: array<vec4u, 4>,
    // To be born, to survive, to die of loneliness, to die of crowding.
    fates: array<vec4f, 4>,
    // The cells of a square that are neighbours.
    ring: u32,
    // With fewer neighbours, a death is from loneliness.
    fewest: u32,
    topology: TopologyUniform,
}

// Never branch on one of these values alone: Mesa 22's software driver crashes as it inlines it.
@group(0) @binding(7) var<uniform> explain: ExplainUniforms;

// The pixel's cell is the centre of `square`, whose bits are the live cells in reading order. It is
// `outside` its rounded outline by that much, where a pixel is `pixel` wide.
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
    let stroke = (to_digit(within / size, count) - 0.085) * size;
    return mix(colour, ink, saturate(0.5 - stroke / pixel) * f32(is_alive || count > 0));
}
