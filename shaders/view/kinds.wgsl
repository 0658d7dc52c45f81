// Classifies each cell of a stack by whether the cells around it are the same in another generation.
// Single cells of a moving object can repeat by chance, so the whole neighbourhood has to.

const STILL = 0u;
const OSCILLATING = 1u;
const MOVING = 2u;
const BURNING = 3u;

// Returns a mask of the 32 cells from column `x` on that are inside the ring's region.
fn in_region(x: i32, y: i32) -> u32 {
    let ends = vec2u(clamp(vec2i(-x, i32(ring.size.x) - x), vec2i(), vec2i(32)));
    let below = select((vec2u(1) << ends) - 1, vec2u(0xffffffffu), ends == vec2u(32));
    return select(0, below.y & ~below.x, u32(y) < ring.size.y);
}

fn cells_from(x: i32, y: i32, age: u32) -> u32 {
    let words = vec2u(clamp((x >> 5) + vec2i(0, 1), vec2i(), vec2i(i32(ring.words) - 1)));
    let row = min(u32(y), ring.size.y - 1);
    let shift = u32(x & 31);
    return (cells_ago(vec2u(words.x, row), age) >> shift) | ((cells_ago(vec2u(words.y, row), age) << 1) << (31 - shift));
}

// Returns those of `cells` whose neighbourhood of radius `reach` was the same `period` generations earlier, moved
// by `shift`. If the ring has no such earlier generation, a later one is used.
fn repeating(at: vec2u, age: u32, cells: u32, period: u32, shift: vec2i, reach: i32) -> u32 {
    let other = select(age - period, age + period, age + period < ring.held);
    var left = select(0, cells, other < ring.held);
    for (var y = i32(at.y) - reach; y <= i32(at.y) + reach && left != 0; y++) {
        // Two words, from 16 cells before this one to 16 after it.
        var differing = vec2u();
        for (var half = 0; half < 2; half++) {
            let x = 32 * (i32(at.x) + half) - 16;
            let both = in_region(x, y) & in_region(x + shift.x, y + shift.y);
            differing[half] = both & (cells_from(x, y, age) ^ cells_from(x + shift.x, y + shift.y, other));
        }
        for (var skipped = u32(16 - reach); skipped <= u32(16 + reach); skipped++) {
            left &= ~((differing.x >> skipped) | (differing.y << (32 - skipped)));
        }
    }
    return left;
}

// The number of pairs of period and displacement tried. Ships precede long periods, as a stream of them repeats too.
const CANDIDATES = 16;

fn shades_of_kind(at: vec2u, age: u32, cells: u32) -> vec4u {
    let ways = array(vec2i(1, 0), vec2i(0, 1), vec2i(-1, 0), vec2i(0, -1));
    var shades = vec4u();
    var left = cells;
    for (var candidate = 0; candidate < CANDIDATES && left != 0; candidate++) {
        let way = ways[(candidate + 2) % 4];
        // In order: still; period 2; moving at c/4, c/2 or c; a period that divides 24 or 30.
        let kind = select(select(OSCILLATING, MOVING, candidate >= 2 && candidate < 14), STILL, candidate == 0);
        let shift = select(way * select(2, 4, candidate >= 10), way + vec2i(-way.y, way.x), candidate < 6) * i32(kind == MOVING);
        let period = select(select(u32(candidate) + 1, u32(6 * candidate - 60), candidate >= 14), 4, kind == MOVING);
        let found = repeating(at, age, left, period, shift, 2);
        shades |= in_shade(found, kind);
        left ^= found;
    }
    return shades | in_shade(left, BURNING);
}
